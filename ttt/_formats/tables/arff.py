"""ARFF, the format of Weka, OpenML and KEEL: a line an attribute, ``@data``, then the rows."""

import re

from ttt._formats.tables.plan import RefusalError, Sheet
from ttt._formats.tables.readers import Reader, unquoted
from ttt._formats.tables.tables import Table
from ttt._formats.text import Text

_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+('.*?'|".*?"|[^\s{]+)""", re.IGNORECASE | re.MULTILINE
)
_DATA = re.compile(r"^[ \t]*@data\b.*\n(?:\s*%.*\n)*\s*(.*)", re.IGNORECASE | re.MULTILINE)


def arff_sheet(text: Text, reader: Reader) -> Sheet | None:
    """Return the data of an ARFF file, or ``None`` for any other."""
    names = tuple(map(unquoted, _ATTRIBUTE.findall(text.top)))
    if not names:
        return None
    if not (data := _DATA.search(text.top)):
        raise RefusalError("the ARFF file has no line @data")
    if data[1].startswith("{"):
        raise RefusalError("the ARFF file is sparse: save it with every value", is_final=True)
    table = Table(text, next((s for s in ",\t" if s in data[1]), " "), reader)
    return table.sheet(
        "ARFF", names if names[1:] else (), text.top.count("\n", 0, data.start()) + 2
    )
