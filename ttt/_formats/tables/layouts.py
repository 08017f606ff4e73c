"""Cuts a file into a `Table`: as rows of text, as diagrams, or as JSON."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import Any

from ttt._formats.boards import LONGEST_TEXT, are_labels, note_on_labels
from ttt._formats.cells import has_size
from ttt._formats.tables.columns import (
    SAMPLED_ROWS,
    Record,
    Table,
    most,
    named,
    names_the_data,
    usual_width,
)
from ttt._formats.tables.readers import Reader, unquoted
from ttt._formats.text import LINE_TOO_LONG, LONGEST_LINE, Line, Text, json_in

# Rows of text, as in CSV and ARFF

# Where two separators cut a file equally well, the earlier one is taken.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_BLANK = ' \t\xa0,;"'
_ODD_STARTS = f"{_BLANK}#%/`+="  # of blank rows and comments
_WORD = re.compile(r"""[^\s,;|"'()\[\]]+""")
_COMMENT = re.compile(r'\s*"?(#|%|//|```|\+-|==)')
_SPREADSHEET_ERROR = re.compile(r'\s*"?#[¿¡]?[A-ZÀ-ÝА-Я/]{2,}0?[!?]?(?![^\s,;|"])')
_RULE = re.compile(r"[:+| \t]*[-_=*~][-_=:+*~| \t]*")
_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{2}([0-9]{2})?")
_NUMBER = re.compile(r"\?|[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_ARFF_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)""")
_SPACED_FIELD = re.compile(
    r""" "[^"]*" | \[ [^\[\]]* (?: \[ [^\[\]]* \] [^\[\]]* )* \]
    | \S+ (?:\ (?:[a-z]+=\w+|gravity|exactly|misere|qubic|ultimate\S*))*  # notation has words""",
    re.VERBOSE,
)
_MORE_THAN_WORDS = re.compile(r'["\[=]| [a-z]{5}')
_SCORED_GAME = re.compile(r"[0-9]{3,} -?[0-9]{1,2}\s*")
_LINES_IN_A_FIELD = 128  # enough for the tallest diagram
_GAP_OR_ROW = "a blank row may be a gap or a row of empty cells: write . in each empty cell"


def delimited_table(text: Text, reader: Reader) -> Table:
    """Cut the text by the separator that fits its top best, and find its header."""
    top, options = text.top_lines(), reader.options
    arff = next((number for number, line in top if line.strip().lower()[:5] == "@data"), 0)
    lines = [line for line in top if line[0] > arff and line[1].strip(_BLANK)]
    plain = [line for line in lines if not _is_comment(line[1], reader)][:SAMPLED_ROWS]
    separator = _separator(plain or lines[:SAMPLED_ROWS])
    if arff:
        found = (_ARFF_ATTRIBUTE.match(line) for _, line in top[:arff])
        names, start = [unquoted(match[1]) for match in found if match], arff + 1
        names = names if names[1:] else []
    else:
        width = usual_width(row for _, row in _cut(plain[1:] or plain, separator))
        names, start = _header(lines, width, separator, reader)
    is_all_titles = bool(plain) and plain[-1][0] < start and not names_the_data(names, reader)
    if is_all_titles and text.is_top_complete:
        names, start = [], 1  # so that the rows show what is wrong
    body = [line for number, line in plain if number >= start]
    are_scored = most(bool(_SCORED_GAME.fullmatch(line)) for line in body)
    if options.moves and reader.rules.gravity and are_scored:
        separator, names = " ", ["moves", "score"]  # as in the tests of Connect Four solvers
    elif not names[1:] and (not options.columns or names_the_data(names, reader)):
        separator = "" if options.moves or _are_whole_boards(body, separator, reader) else separator

    def records(source: Iterable[Line]) -> Iterator[Record]:
        return _cut(dropwhile(lambda line: line[0] < start, source), separator, reader)

    # Dashes may be the empty board, or the frame of a diagram that is still to come.
    may_go_on = body and not text.is_top_complete and all(map(_RULE.fullmatch, body))
    sample = [] if may_go_on else list(islice(records(top), SAMPLED_ROWS))
    kind = "ARFF" if arff else f"a table with {_SEPARATORS[separator]}" if separator else "a list"
    return Table(kind, names, sample, records(text.lines()), start - 1)


def _are_whole_boards(lines: list[str], separator: str, reader: Reader) -> bool:
    """Return whether the separator is only part of each board, as in ``[1, 2, 0, ...]``."""
    rows, cells = [line.split(separator) for line in lines], reader.rules.cell_count
    if all(len(row) == cells and all(map(reader.is_cell, row)) for row in rows):
        return False
    # Alone on its line, `` X | O |   `` is one row of a diagram.
    others = [
        line for line in lines if (len(line), line[3::4]) == (11, "||") or not reader.is_board(line)
    ]
    has_labels = any(_holds_data(line.split(separator), reader) for line in others)
    return 2 * len(others) <= len(lines) and not has_labels


def _separator(lines: list[Line]) -> str:
    """Return the one that cuts the most rows into the same number of fields."""
    scores: dict[str, int] = {}
    open_quotes = sum(line.count('"') % 2 for _, line in lines)
    for separator in _SEPARATORS:
        rows = [fields for _, fields in _cut(lines, separator)]
        is_used = any(most(len(row) > 1 for row in part) for part in (rows, rows[-3:]))
        # Titles, notes and quoted diagrams have spaces too.
        if is_used and not (separator == " " and (scores or open_quotes > 1)):
            widths = [len(row) for row in rows if row[1:]]
            scores[separator] = widths.count(usual_width(row for row in rows if row[1:]))
    return max(scores, key=scores.__getitem__, default=",")


def _header(lines: list[Line], width: int, separator: str, reader: Reader) -> tuple[list[str], int]:
    """Return the names of the columns, if any, and the first line below the titles and header."""
    header: list[str] = []
    start, title, is_named = 1, "", False
    texts = dict(lines)
    for number, fields in _cut(lines, separator):
        line = texts[number]
        names = [unquoted(field).strip() for field in fields]
        is_remark = _is_comment(line, reader)
        if is_remark and (names[0] != "#" or separator == " "):  # NumPy's header is a comment
            names[:1] = filter(None, [names[0].lstrip("#%/ ")])
        fits = len(names) >= width - (width > 2) and (separator != " " or len(names) <= width)
        is_ruled = _RULE.fullmatch(line) and (len(line) == len(title) or not reader.is_board(line))
        if is_ruled and number == start > 1:
            pass  # it underlines the title
        elif is_named:
            break
        elif (fits or len(lines) == 1) and names_the_data(names, reader):
            header, is_named = names, True
        elif is_remark and _is_skipped(line, fields, reader):
            continue
        elif _holds_data(fields, reader) or not _is_title(line, reader):
            break
        elif fits and (len(names) >= width or separator != " ") and most(map(bool, names)):
            header = max(names, header, key=lambda row: sum(map(str.isidentifier, row)))
        start, title = number + 1 + "".join(fields).count("\n"), line
    if header and len(header) < width:
        # R and pandas give their row numbers no name, and others leave out that of a last label.
        rows = [
            row for number, row in islice(_cut(lines, separator), SAMPLED_ROWS) if number >= start
        ]
        numbers = {unquoted(row[0]) for row in rows if unquoted(row[0]).isdigit() and row[-1]}
        header = ["", *header] if len(numbers) == len(rows) else [*header, ""]
    return header, start


def _is_comment(line: str, reader: Reader) -> bool:
    """A spreadsheet's error, such as #N/A in any language, is a bad cell and no comment."""
    start = _COMMENT.match(line)
    return bool(start and not (reader.marks.is_own(start[1][0]) or _SPREADSHEET_ERROR.match(line)))


def _is_skipped(line: str, fields: list[str], reader: Reader) -> bool:
    """Return whether a line is blank or a comment. ``#1 seed,XO./.X./...`` is neither."""
    if not _is_comment(line, reader):
        return not line.strip(_BLANK)
    return not (fields[0].strip()[1:2].isalnum() and _holds_data(fields[1:], reader))


def _holds_data(fields: list[str], reader: Reader) -> bool:
    cells = list(filter(reader.is_cell, fields))
    has_cells = len(cells) >= reader.rules.cell_count and bool("".join(cells).strip())
    return has_cells or any(map(reader.is_board, fields))


def _is_title(line: str, reader: Reader) -> bool:
    """Return whether a line is mostly words, and so no attempt at a board or a game."""

    def is_marks(word: str) -> bool:
        marks = sum(char == "/" or reader.marks.meaning(char) in (0, 1, 2) for char in word)
        return 4 * marks >= 3 * len(word) and not _DATE.fullmatch(word)

    def is_data(word: str) -> bool:
        return bool(_NUMBER.fullmatch(word)) or is_marks(word) or reader.is_cell(word)

    words = _WORD.findall(line[:2000])
    if sum(map(reader.is_cell, words)) >= 9:
        return False
    if any((len(word) >= 8 and is_marks(word)) or reader.is_board(word) for word in words):
        return False
    return 2 * sum(map(is_data, words)) <= len(words) > 0


def _cut(lines: Iterable[Line], separator: str, reader: Reader | None = None) -> Iterator[Any]:
    """Yield each row's number and fields, as soon as the row has arrived.

    With a `reader`, blank rows and comments are left out.
    """
    source, returned = iter(lines), deque[Line]()
    begun, taken = list[str](), list[Line]()

    def next_line() -> str:
        """Give `csv` the first line of a row, and more only while a quote is open."""
        if not begun:
            more = returned.popleft() if returned else next(source, None)
            taken.extend(filter(None, [more]))
            if not more or len(taken) == _LINES_IN_A_FIELD:
                raise csv.Error
        line = begun.pop() if begun else taken[-1][1]
        # Spaces beside a quote are padding. Any others may be cells.
        return (padding.sub("", line) if ' "' in line or '" ' in line else line) + "\n"

    edge = re.escape(separator or ",")
    padding = re.compile(rf'(?<![^{edge}]) +(?=")|(?<=") +(?![^{edge}])')
    quoted = csv.reader(iter(next_line, None), delimiter=separator or ",", strict=True)
    while item := returned.popleft() if returned else next(source, None):
        number, line = item
        if len(line) > LONGEST_LINE:
            yield number, ValueError(LINE_TOO_LONG)
            continue
        if not separator:
            fields = [line]
        elif separator == " ":
            fields = _SPACED_FIELD.findall(line) if _MORE_THAN_WORDS.search(line) else line.split()
            fields = fields or [""]
        elif '"' not in line:
            fields = line.split(separator)
        else:
            begun.append(line)
            taken.clear()
            try:
                fields = next(quoted)
            except csv.Error:  # a stray quote is text, and costs at most its own row
                fields = line.split(separator)
                returned.extendleft(reversed(taken))
        if not (reader and line[:1] in _ODD_STARTS and _is_skipped(line, fields, reader)):
            yield number, fields


# Diagrams


def diagram_table(text: Text, reader: Reader) -> Table | None:
    """Return the diagrams as a table of one column, if the top has one of the expected size."""
    top = text.top_lines()
    if reader.options.moves or re.match(r"[\[\s]*\{", text.top):
        return None
    rows = [line for _, line in top[:SAMPLED_ROWS] if not _is_heading(line, reader)]
    # The first sign of a row may be its label, and dashes alone may be a grid line.
    signs = {
        sign
        for row in rows
        if not are_labels(_WORD.findall(row))
        for sign in _WORD.findall(row.strip()[1:])
    }
    shows_empty = any(reader.marks.is_empty(char) for char in set("".join(signs)) | signs)
    is_whole = text.has_ended and text.top.count("\n") <= len(top)  # a pipe may add to the last one
    sample = list(islice(_diagrams(top, reader, shows_empty, is_whole), SAMPLED_ROWS))
    for drawing in [row[0] for _, row in sample[:10] if isinstance(row, list)]:
        is_tall = drawing.count("\n") + 1 >= reader.rules.rows and "/" not in drawing
        grid = reader.grid(drawing) if is_tall else []
        cells = list(chain(*grid))
        if has_size(grid, reader.size) and 4 * sum(map(reader.is_cell, cells)) > 3 * len(cells):
            if not reader.options.rows_from and not reader.rules.gravity:
                reader.findings += filter(None, [note_on_labels(drawing, reader.grid)])
            return Table("diagrams", (), sample, _diagrams(text.lines(), reader, shows_empty, True))
        is_nine = has_size(grid, (9, 9)) and not (
            reader.options.rules.any_given or reader.options.columns
        )
        if is_nine and reader.is_legal(drawing):
            raise ValueError(
                "nine rows of nine cells may be one board, or nine: give --size 9, or --size 3"
            )
    return None


def _is_heading(line: str, reader: Reader) -> bool:
    has_word = re.search(r"[^\W\d_]{2}|[0-9]{4}", line) and not are_labels(_WORD.findall(line))
    is_title = has_word and not _is_comment(line, reader) and _is_title(line, reader)
    return bool(is_title or re.fullmatch(r" *\(?\d+[.):] *", line))


def _diagrams(
    lines: Iterable[Line], reader: Reader, shows_empty: bool, is_whole: bool
) -> Iterator[Record]:
    """A title ends a diagram, and so does a blank line or a comment once it has enough rows."""
    block: list[str] = []
    start, previous, fault = 0, "", None
    height, width = reader.size
    for number, line in lines:
        is_blank, is_heading = not line.strip(_BLANK), _is_heading(line, reader)
        is_row = not (is_blank or is_heading or _is_comment(line, reader))
        if is_blank and not shows_empty and len(line) >= width - 1:
            # Where empty cells have no sign, a row of them is a blank line of full width.
            is_row = len(block) <= height and not reader.is_board("\n".join(block))
        elif not block and len(set(line)) == 1 and len(line) == len(previous):
            is_row &= not _is_heading(previous, reader)  # it underlines the title
        if is_row and not block:
            start, fault = number, ValueError(_GAP_OR_ROW) if is_blank and previous else None
        if is_row and len(block) < 2 * _LINES_IN_A_FIELD:  # that is enough to be refused
            block.append(line[: LONGEST_TEXT + 1])
        elif block and not is_row and (is_heading or len(block) >= height or not shows_empty):
            yield start, fault or ["\n".join(block)]
            block = []
        previous = line
    if is_whole and (len(block) >= height or "".join(block).strip(_BLANK)):
        yield start, fault or ["\n".join(block)]


# JSON Lines and JSON documents, including pandas' orients

_MOST_COLUMNS = 2000
_DEEPEST_WRAPPER = 8
_DOCUMENT = re.compile(r'\s*((\[\s*)*[{"]|(\[\s*){4}|\[+ *\n|\[\[.*\], *\n)')


def json_table(text: Text, reader: Reader) -> Table | None:
    """Return the items of the JSON as rows, or ``None`` if the text is not JSON."""

    def values(lines: Iterable[Line]) -> Iterator[tuple[int, Any]]:
        for number, line in lines:
            if line[:1] == "{" or (line.strip() and not _is_comment(line, reader)):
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
    optional = {name.lower() for name in ("k", "first", *reader.options.keep)}
    absent = None if reader.options.moves else "(absent)"
    defaults = [None if name.lower() in optional else absent for name in names]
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
