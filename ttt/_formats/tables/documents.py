"""JSON and JSON Lines, whose items are rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from operator import ge
from typing import Any

from ttt._formats.tables import names as header
from ttt._formats.tables.columns import most, proposals
from ttt._formats.tables.diagrams import may_be_rows, one_board_or_rows
from ttt._formats.tables.lines import is_comment
from ttt._formats.tables.plan import SAMPLED_ROWS, Plan, RefusalError, Row, Sheet
from ttt._formats.tables.readers import ABSENT, Reader
from ttt._formats.text import LONGEST_LINE, Line, Text, json_in

_View = tuple[Callable[[], Iterable[Any]], bool]

_MOST_COLUMNS = 2000
_LONGEST_TRIAL = 10_000
_ONLY_JSON = re.compile(r"(\[\s*)*\{|(\[\s*){4}")


def json_plans(text: Text, reader: Reader) -> tuple[list[Plan | RefusalError], bool]:
    """Return the plans that read JSON, and whether the file can be nothing else."""
    lines = list(filter(_is_written, text.top_lines()))
    start = (lines[0][1] if lines else text.top).lstrip()
    is_json = bool(_ONLY_JSON.match(start))
    is_list = lines[1:] and not is_json and not reader.options.moves and reader.holds(start)
    if is_list or not start.startswith(("{", "[")):
        return [], False

    def on_lines(is_trial: bool) -> Iterator[tuple[int, Any]]:
        written = lines if is_trial else filter(_is_written, text.lines())
        return ((number, json_in(line)) for number, line in written)

    def in_view(view: Callable[[], Iterable[Any]], is_trial: bool) -> Iterator[tuple[int, Any]]:
        if not is_trial:
            text.document()  # it may have seemed to end with its first line
        return enumerate(islice(view(), _LONGEST_TRIAL if is_trial else None), 1)

    top = [item for _, item in islice(on_lines(True), 2)]
    is_line = bool(top) and not isinstance(top[0], ValueError)
    # An indented document may have whole items on lines, but hardly at their very start.
    if top[1:] and (is_line or (lines[0][1][0] == "{" and isinstance(top[1], dict))):
        return proposals(_sheet("JSON Lines", on_lines, reader), reader), is_json
    if not (is_line or is_json or _begins_as_json(text.top.lstrip())):
        return [], False
    document, plans = top[0] if is_line else text.document(), []
    if is_line and _may_be_one_row(document, reader):  # more such lines may follow
        plans += proposals(_sheet("JSON Lines", on_lines, reader), reader)
    for view, stands in _views(document, reader):
        for plan in proposals(_sheet("JSON", partial(in_view, view), reader), reader):
            plans += [plan._replace(casts_doubt=ge) if stands and isinstance(plan, Plan) else plan]
    return plans, True


def _is_written(line: Line) -> bool:
    return line[1][:1] == "{" or (bool(line[1].strip()) and not is_comment(line[1]))


def _begins_as_json(top: str) -> bool:
    """Python and NumPy print lists that are not JSON, and a title may begin with a bracket."""
    whole_lines = top[: top.rfind("\n")].rstrip() if "\n" in top else top
    try:
        json.loads(whole_lines)
    except (ValueError, RecursionError) as error:
        return getattr(error, "pos", LONGEST_LINE) >= min(len(whole_lines), LONGEST_LINE // 2)
    return True


def _sheet(kind: str, items: Callable[[bool], Iterable[tuple[int, Any]]], reader: Reader) -> Sheet:
    """The items are objects, whose members are the fields, or lists of fields, or each a board."""
    top = [item for _, item in islice(items(True), SAMPLED_ROWS)]
    names: tuple[str, ...] = ()
    if most(isinstance(item, dict) for item in top if not isinstance(item, ValueError)):
        keys = (key for at in top if isinstance(at, dict) for key in islice(at, _MOST_COLUMNS))
        names = tuple(islice(dict.fromkeys(keys), _MOST_COLUMNS))
        names += tuple(at for at in ("k", "first") if not header.named(names, at))  # may come later
    defaults = [None if reader.options.moves or at in ("k", "first") else ABSENT for at in names]
    are_whole = not reader.options.columns and most(map(reader.holds, top))

    def rows(is_trial: bool) -> Iterator[Row]:
        for number, item in items(is_trial):
            if isinstance(item, ValueError):
                yield number, "", item
            elif names and isinstance(item, dict):
                yield number, item, list(map(item.get, names, defaults))
            elif names:
                yield number, item, ValueError("the item is not an object")
            else:
                is_whole = are_whole or not isinstance(item, list)
                yield number, item, [item] if is_whole else item[:_MOST_COLUMNS]

    return Sheet(kind, rows, *names)


def _may_be_one_row(value: Any, reader: Reader) -> bool:
    """Return whether a value has at most one board in it, though perhaps in several forms."""
    if not isinstance(value, list | dict) or reader.holds(value):
        return not _are_boards(value, reader)
    parts = list(islice(value.values() if isinstance(value, dict) else value, _MOST_COLUMNS))
    boards = list(filter(reader.holds, parts))
    if isinstance(value, list):
        is_flat = not any(isinstance(part, dict) for part in parts) and not _are(list, *parts)
        return is_flat and len(boards) <= 1 and len(value) < reader.cells + SAMPLED_ROWS
    if any(_are_boards(part, reader) for part in boards) or _is_keyed_by_board(value, reader):
        return False
    distinct = {tuple(map(reader.marks.meaning, reader.tokens([at]))) or repr(at) for at in boards}
    return len(distinct) <= 1 or bool(reader.options.columns or value.keys() & {"board", "moves"})


def _is_keyed_by_board(document: dict[str, Any], reader: Reader) -> bool:
    return not reader.options.moves and any(map(reader.holds, islice(document, SAMPLED_ROWS)))


def _are_boards(items: Any, reader: Reader) -> bool:
    """Return whether what could be the rows of one board are a board each."""
    grid = reader.grid(items) if isinstance(items, list) and not reader.options.moves else []
    height, width = len(grid), len(grid[0]) if grid else 0
    if not grid or len(items) != height or (height, width) == reader.options.size:
        return False
    if height == width and may_be_rows(width) and reader.is_legal(items):
        raise one_board_or_rows("a list in the JSON", height, width)
    return may_be_rows(width) or width == reader.cells


def _views(document: Any, reader: Reader) -> Iterator[_View]:
    """Yield each way to take a document as rows, and whether it stands against an equal one."""
    if is_row := _may_be_one_row(document, reader):
        yield lambda: [document], False
    if isinstance(document, list) and not (is_row and reader.holds(document)):
        yield lambda: document, False
    if not isinstance(document, dict) or isinstance(document.get("board"), str):
        return
    names, rows, values = document.get("columns", 0), document.get("data", 0), [*document.values()]
    inner = [value for value in values if isinstance(value, list | dict)]
    is_keyed = _is_keyed_by_board(document, reader)
    if _are(list, names, rows) and _are(list, *rows):  # pandas' "split"
        yield lambda: (dict(zip(map(str, names), row, strict=False)) for row in rows), False
        return
    if document.keys() == {"schema", "data"}:  # pandas' "table"
        inner = [rows]
    is_wrapper = len(inner) == 1 and not (is_row and reader.holds(inner[0]))
    if is_wrapper and not is_keyed and not document.keys() & {"k", "first"}:
        yield from _views(inner[0], reader)

    keys = list(islice(document, _MOST_COLUMNS))
    is_named = header.named(keys, "board", "moves") or header.name_cells(keys)
    are_lists = is_named and _are(list, *values) and len(set(map(len, values))) == 1
    are_objects = _are(dict, *values) and all(at.keys() == values[0].keys() for at in values)
    views: list[_View] = [(lambda: (_member(key, value) for key, value in document.items()), False)]
    if 0 < len(values) < _MOST_COLUMNS and (are_lists or are_objects) and not is_keyed:
        # Each member may be a column, which is how pandas saves a table by default.
        sides = [at for at in (keys, values[0]) if all(str(name).isdigit() for name in at)]
        if are_objects and len(sides) == 2 and all(may_be_rows(len(at)) for at in sides):
            raise RefusalError("rows and columns both have numbers for names: save it as a list")
        views.insert(not is_named or keys in sides, (lambda: _transposed(document), True))
    yield from views


def _are(kind: type, *values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _member(key: str, value: Any) -> dict[str, Any]:
    return {"key": key} | (value if isinstance(value, dict) else {"value": value})


def _transposed(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    first = next(iter(columns.values()))
    for row in first if isinstance(first, dict) else range(len(first)):
        yield {name: column[row] for name, column in columns.items()}
