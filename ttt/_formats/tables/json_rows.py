"""JSON Lines and JSON documents, as tables. pandas' orients are among the shapes."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ttt._formats.tables.columns import SAMPLED_ROWS, Record, Table, named, names_the_data
from ttt._formats.tables.delimited import is_comment
from ttt._formats.tables.readers import Reader
from ttt._formats.text import Line, Text, json_in

_MOST_COLUMNS = 2000
_DEEPEST_WRAPPER = 8
_DOCUMENT = re.compile(r'\s*((\[\s*)*[{"]|(\[\s*){4}|\[+ *\n|\[\[.*\], *\n)')


def json_table(text: Text, reader: Reader) -> Table | None:
    """Return the items of the JSON as rows, or ``None`` if the text is not JSON."""

    def values(lines: Iterable[Line]) -> Iterator[tuple[int, Any]]:
        for number, line in lines:
            if line[:1] == "{" or (line.strip() and not is_comment(line, reader)):
                yield number, json_in(line)

    top = text.top_lines()
    sample = list(islice(values(top), SAMPLED_ROWS))
    first_line = dict(top)[sample[0][0]] if sample else text.top
    if first_line.lstrip()[:1] not in ("{", "["):
        return None
    head = [value for _, value in sample[:2]]
    is_line = bool(head) and not isinstance(head[0], ValueError)
    # An indented document may have whole items on its lines, but hardly at their very start.
    has_lines = head[1:] and (
        is_line or (first_line[0] == "{" and dict(top)[sample[1][0]][0] == "{")
    )
    if has_lines or (is_line and _is_one_row(head[0], reader)):
        return _table("JSON Lines", sample, values(text.lines()), reader)
    # Python and NumPy print lists that are not JSON, and a title may begin with a bracket.
    if not is_line and sample and not _DOCUMENT.match(text.top):
        return None
    if not text.is_top_ample:
        raise ValueError("the document has not arrived, and may yet prove to be a record")
    items = enumerate(_items(text.document(), reader, _DEEPEST_WRAPPER), 1)
    sample = list(islice(items, SAMPLED_ROWS))
    return _table("JSON", sample, chain(sample, items), reader)


def _table(
    kind: str, sample: list[tuple[int, Any]], items: Iterable[tuple[int, Any]], reader: Reader
) -> Table:
    """The items are objects, whose members are the fields, or lists of fields, or each a board."""
    top = [item for _, item in sample if not isinstance(item, ValueError)]
    objects = [item for item in top if isinstance(item, dict)]
    names: list[str] = []
    if 2 * len(objects) >= len(top) > 0:
        keys = chain.from_iterable(islice(item, _MOST_COLUMNS) for item in objects)
        names = list(islice(dict.fromkeys(keys), _MOST_COLUMNS))
        names += [name for name in ("k", "first") if not named(names, name)]  # they may come later
    is_whole = not reader.options.columns and (
        reader.options.moves or 2 * sum(map(reader.is_board, top)) >= len(top)
    )

    def records(source: Iterable[tuple[int, Any]]) -> Iterator[Record]:
        for number, item in source:
            if isinstance(item, ValueError):
                yield number, item
            elif names and isinstance(item, dict):
                yield number, [*map(item.get, names, defaults)]
            elif names:
                yield number, ValueError("the item is not an object")
            else:
                yield number, [item] if is_whole or not isinstance(item, list) else item or [None]

    # An absent cell must not pass for an empty one, though absent moves just end a short game.
    optional = names if reader.options.moves else ["k", "first", *reader.options.keep]
    defaults = [None if name in optional else "(absent)" for name in names]
    return Table(kind, names, list(records(sample)), records(items))


def _is_one_row(value: Any, reader: Reader) -> bool:
    """Return whether a value is one board or game with its labels, and not a collection."""
    if not isinstance(value, list | dict):
        return True
    parts = list(islice(value.values() if isinstance(value, dict) else value, _MOST_COLUMNS))
    boards = sum(map(reader.is_board, parts))
    nested = sum(isinstance(part, list | dict) for part in parts)
    if isinstance(value, list):
        if reader.options.moves:
            return all(map(reader.is_cell, parts))
        return reader.is_board(value) or (not nested and boards <= 1)
    if reader.options.moves and value.get("moves") == []:
        return True
    is_named = names_the_data(list(islice(value, _MOST_COLUMNS)), reader)
    if _is_keyed_by_board(value, reader) or (boards == len(parts) > 2 and not is_named):
        return False
    return bool(boards) or not nested or (is_named and nested < len(parts))


def _is_keyed_by_board(document: dict[str, Any], reader: Reader) -> bool:
    return not reader.options.moves and any(map(reader.is_board, islice(document, SAMPLED_ROWS)))


def _items(document: Any, reader: Reader, depth: int) -> Iterable[Any]:
    """Return the rows of a document."""
    if isinstance(document, dict):
        names, data = document.get("columns"), document.get("data")
        if _are(list, [names, data]) and _are(list, data):  # pandas' "split"
            return (dict(zip(map(str, names), row, strict=False)) for row in data)  # type: ignore
        if document.keys() == {"schema", "data"} and isinstance(data, list):  # pandas' "table"
            return data
    if _is_one_row(document, reader):
        return [document]
    if isinstance(document, list):
        return document
    if _is_keyed_by_board(document, reader):
        return ({"board": key, "key": key, "value": value} for key, value in document.items())
    if _has_a_member_per_column(document, reader):
        first = next(iter(document.values()))
        keys = first if isinstance(first, dict) else range(len(first))
        return ({name: column[key] for name, column in document.items()} for key in keys)
    inner = [value for value in document.values() if isinstance(value, list | dict)]
    if len(inner) == 1 and depth and not document.keys() & {"k", "first"}:
        return _items(inner[0], reader, depth - 1)
    return (
        {"key": key} | (value if isinstance(value, dict) else {"value": value})
        for key, value in document.items()
    )


def _has_a_member_per_column(document: dict[str, Any], reader: Reader) -> bool:
    """That is how pandas saves a table by default."""
    names, columns = list(islice(document, _MOST_COLUMNS)), list(document.values())
    if _are(list, columns):
        has_boards = any(reader.is_board(first) for column in columns for first in column[:1])
        return len(set(map(len, columns))) == 1 and (has_boards or names_the_data(names, reader))
    if not _are(dict, columns) or any(column.keys() != columns[0].keys() for column in columns):
        return False
    inner = list(islice(columns[0], _MOST_COLUMNS))
    if not all(map(str.isdigit, names)):
        return names_the_data(names, reader) or all(map(str.isdigit, inner))
    if not all(map(str.isdigit, inner)):
        return False
    cells = reader.rules.cell_count
    if (len(names) == cells) == (len(inner) == cells) and len(names) > 1:
        raise ValueError("both rows and columns have numbers for names: save the JSON as records")
    return len(inner) != cells


def _are(kind: type, values: Any) -> bool:
    return all(isinstance(value, kind) for value in values)
