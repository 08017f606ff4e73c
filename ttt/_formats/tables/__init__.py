"""Reads a file of boards: as its signature says, or else by one plan that its rows confirm.

Tables, diagrams and JSON each propose plans from the top of the file, and `evidence` alone decides.
Nothing here prints. What the user should know comes as notes among the boards.
"""

from collections.abc import Iterator

from ttt._formats.records import format_of
from ttt._formats.tables.arff import arff_sheet
from ttt._formats.tables.columns import proposals
from ttt._formats.tables.diagrams import drawn_plans
from ttt._formats.tables.documents import json_plans
from ttt._formats.tables.evidence import Evidence, confirmed
from ttt._formats.tables.plan import Found, RefusalError
from ttt._formats.tables.readers import Options, reader_for
from ttt._formats.tables.tables import table_sheets
from ttt._formats.text import Text


def read_file(text: Text, options: Options) -> Iterator[Found]:
    """Yield the plan as a note, then each row's board, game or fault.

    It asks for more text only when it has nothing left to yield, so a pipe is answered line by
    line. Raises `ValueError`, whose text may have several lines, if the whole file is refused.
    """
    encoding = "" if text.encoding.lower().startswith("utf-8") else f", in {text.encoding}"
    while True:
        text.extend_top()
        if recorded := format_of(text):
            yield 0, f"reading {recorded.name}{encoding}"
            yield from recorded.read(text, options.k, options.exactly)
            return
        try:
            plan = evidence_for(text, options).plan
            break
        except RecursionError:
            raise ValueError("the JSON is nested too deeply") from None
        except RefusalError as refusal:
            if text.is_top_complete and text.seems_binary:
                raise ValueError("this is a binary file: save it as CSV text") from None
            if text.is_top_complete or refusal.is_final:
                raise
    yield 0, f"reading {plan.told(encoding)}"
    yield from plan.read()


def evidence_for(text: Text, options: Options) -> Evidence:
    """Return the plan that the top of the text confirms, with its evidence."""
    reader = reader_for(options)
    if declared := arff_sheet(text, reader):
        return confirmed(proposals(declared, reader))
    plans, is_only_json = json_plans(text, reader)
    if is_only_json:
        return confirmed(plans)
    sheets, is_named = table_sheets(text, reader)
    plans += [plan for sheet in sheets for plan in proposals(sheet, reader)]
    # A diagram's labels are single letters or numbers.
    has_header = is_named and any(len(at) > 1 and not at.isdigit() for at in sheets[0].names)
    if has_header or options.columns or options.moves:
        return confirmed(plans)
    drawn, go_first = drawn_plans(text, reader)
    return confirmed([*drawn, *plans] if go_first else [*plans, *drawn])
