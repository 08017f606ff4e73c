"""Cuts lines into fields, as they arrive."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from ttt._formats.text import LONGEST_LINE, Line

Cut: TypeAlias = tuple[int, str, list[str]]  # a line's number, text and fields

_LINES_IN_A_FIELD = 128  # enough for the tallest diagram
_WORD = re.compile(
    r"""  "([^"]*)" | '([^']*)'
        | (1\.\s*(?:[a-z]\d|[(\[]\d+,\ ?\d+[)\]]).*  # numbered moves
        |  \S*[(\[][-\d\s,()\[\]]*[)\]]\S*)  # bracketed moves
        | (\S+(?:\s+(?:(?:k|first)\ ?=\ ?\S*|gravity\b|exactly\b))*)""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_PLAIN_WORDS = re.compile(r"""["'=(\[y]|1\.\s*[a-zA-Z]""")


def cut(lines: Iterable[Line], separator: str, is_framed: bool = False) -> Iterator[Cut]:
    """Yield each row. A quoted field with line ends in it belongs to the line where it began."""
    source, ahead, taken = iter(lines), deque[Line](), list[Line]()

    def next_line() -> str:
        """The reader is handed a row's first line, and takes more while a quote is open."""
        if begun:
            return begun.pop()
        if more := ahead.popleft() if ahead else next(source, None):
            taken.append(more)
        if not more or len(taken) == _LINES_IN_A_FIELD:
            raise csv.Error
        return _without_padding(more[1], separator) + "\n"

    begun: list[str] = []
    quoted = csv.reader(iter(next_line, None), delimiter=separator or ",", strict=True)
    while line := ahead.popleft() if ahead else next(source, None):
        number, text = line
        if not separator or len(text) > LONGEST_LINE:
            fields = [text]
        elif separator == " ":
            words = _WORD.finditer(text) if _NOT_PLAIN_WORDS.search(text) else None
            fields = [word[word.lastindex or 0] for word in words] if words else text.split()
        elif is_framed:
            fields = text.strip().removeprefix("|").removesuffix("|").split("|")
        elif '"' not in text:
            fields = text.split(separator)
        else:
            begun.append(_without_padding(text, separator) + "\n")
            taken.clear()
            try:
                fields = next(quoted)
            except csv.Error:  # a stray quote is text, and costs at most its own row
                ahead.extendleft(reversed(taken))
                fields = text.split(separator)
        yield number, text, fields


def _without_padding(text: str, separator: str) -> str:
    """Drop spaces between a quote and its separator. Any others may be cells."""
    if ' "' not in text and '" ' not in text:
        return text
    edge = re.escape(separator)
    return re.sub(rf'(?<![^{edge}]) +(?=")|(?<=") +(?![^{edge}])', "", text)
