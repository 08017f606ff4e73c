"""Text with a board a row: a list, or a table, perhaps under titles and a header."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice

from ttt._formats.move_lists import BARE_PAIRS, BEGINS_A_GAME, NO_BARE_PAIRS
from ttt._formats.tables import names as header
from ttt._formats.tables.columns import MOST_LABELS, is_running, most
from ttt._formats.tables.fields import Cut, cut
from ttt._formats.tables.lines import are_column_numbers, is_comment, is_empty, is_rule, is_title
from ttt._formats.tables.plan import (
    SAMPLED_ROWS,
    AnotherHeaderError,
    RefusalError,
    Row,
    Sheet,
    line_range,
)
from ttt._formats.tables.readers import Reader, is_blank, unquoted, whole_number
from ttt._formats.text import LINE_TOO_LONG, LONGEST_LINE, Text
from ttt._runtime.checks import short_repr

_ODD_STARTS = ' \t\xa0,;"#%/`'  # of blank rows and comments
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}


def table_sheets(text: Text, reader: Reader) -> tuple[list[Sheet], bool]:
    """Return the text cut by each separator in it, and whether a header has settled which."""
    top = (line for line in text.top_lines() if not is_empty(line[1]) and not is_comment(line[1]))
    lines, are_games = dict(islice(top, SAMPLED_ROWS)), reader.options.moves
    # One column, perhaps in quotes, is a table with commas.
    separators = [s for s in _SEPARATORS if s in text.top] + [","] * ("," not in text.top)
    if are_games and most(bool(re.search("[,;\t|]", line)) for line in lines.values()):
        separators = [s for s in separators if s != " "]  # they part the moves
    # A list would read tabs as indentation, and a game's score as one more move.
    is_whole = BEGINS_A_GAME.match if are_games else lambda line: line.count("\t") < 8
    if most(bool(is_whole(line)) for line in lines.values()) and not reader.options.columns:
        separators.insert(0, "")
    tables = [Table(text, separator, reader) for separator in separators]
    sheets = {table: table.under_its_header() for table in tables}
    named = [sheet for table, sheet in sheets.items() if table.is_borne_out(sheet)]
    pairs = [number for number, line in lines.items() if are_games and BARE_PAIRS.search(line)]
    if not named and 2 * len(pairs) >= len(lines) > 0:
        cause = f"line {pairs[0]} is {short_repr(lines[pairs[0]])}: {NO_BARE_PAIRS}"
        raise RefusalError(cause, is_final=True)
    if are_games and re.match(r"\s*1[.)] .*\n\s*2[.)] ", "\n".join(lines.values())):
        raise RefusalError("the numbered lines may be turns or games: put a whole game on each")
    return named or list(sheets.values()), bool(named)


class Table:
    """Lines with one separator, or with none."""

    def __init__(self, text: Text, separator: str, reader: Reader) -> None:
        self._text, self._top = text, text.top_lines()
        self._separator, self._reader = separator, reader
        barred = [line.strip() for _, line in self._top if "|" in line and separator == "|"]
        self._is_framed = bool(barred) and all(  # as in Markdown
            line[0] == line[-1] == "|" and line.count("|") != reader.cells - 1 for line in barred
        )

    def sheet(self, kind: str, names: tuple[str, ...], start: int, *titles: int) -> Sheet:
        """Return the rows from line `start` on."""

        def rows(is_trial: bool) -> Iterator[Row]:
            source = self._top if is_trial else self._text.lines()
            lines, blank = dropwhile(lambda line: line[0] < start, source), list[int]()
            for row in cut(lines, self._separator, self._is_framed):
                number, text, fields = row
                may_be_odd = text[:1] in _ODD_STARTS  # spares most rows both tests
                if may_be_odd and is_empty(text):
                    if len(fields) >= self._reader.cells:
                        blank[1:] = [number]
                    continue
                if blank:
                    yield _blank_note(blank)
                if may_be_odd and is_comment(text) and not self._is_labelled(fields, len(names)):
                    continue
                yield (number, text, ValueError(LINE_TOO_LONG)) if len(text) > LONGEST_LINE else row
            if blank:
                yield _blank_note(blank)

        def excuse(number: int, fields: list[str]) -> str | None:
            """Files that were joined repeat their header. Under another, the plan holds no more."""
            own = tuple(unquoted(field or "").strip() for field in fields)
            if own == names:
                return f"skipped line {number} as the header again"
            is_header = len(own) > 1 and all(own[1:]) and is_title(",".join(own), self._reader)
            if names and is_header and self._name_board(own):
                raise AnotherHeaderError(f"line {number} is another header: split the file there")
            return None

        sheet = Sheet(kind, rows, *names)
        sheet.titles, sheet.excuse = titles, excuse
        return sheet

    def under_its_header(self) -> Sheet:
        """The titles and the header are all that stands above the first row meant as data."""
        lines = cut(self._top, self._separator, self._is_framed)
        rows = [row for row in islice(lines, 10 * SAMPLED_ROWS) if not is_empty(row[1])]
        plain = [row for row in rows if not is_comment(row[1])][:SAMPLED_ROWS]
        boards = (row for row in plain if self._shows_board(row[2]))
        first = next((row for row in boards if not self._underlines(row, plain)), None)
        first = first or next(chain(filter(self._is_data, plain), plain[1:]), None)
        above = [row for row in rows if row[0] < first[0]] if first else rows[:SAMPLED_ROWS]
        below = [row for row in plain if row[0] >= first[0]] if first else rows[-1:]
        data = [fields for *_, fields in below]
        headers = [(self._as_names(row, data), row[0]) for row in above[-20:] if self._separator]
        names, last = max(
            (at for at in headers[::-1] if at[0]),
            key=lambda at: (self._name_board(at[0]), bool(header.named(at[0], "k", "first"))),
            default=((), 0),
        )
        titles, start = [], 1
        for row in (row for row in above if row[0] == last or not is_comment(row[1])):
            is_below = row[0] > last and self._name_board(names) and not is_rule(row[1])
            if is_below or (row[0] != last and self._is_data(row)):
                break
            titles.append(row[0])
            start = row[0] + 1 + sum(field.count("\n") for field in row[2])
        kind = f"a list, with a {'game' if self._reader.options.moves else 'board'} a line"
        kind = f"a table with {_SEPARATORS[self._separator]}" if self._separator else kind
        return self.sheet(kind, names, start, *titles)

    def is_borne_out(self, sheet: Sheet) -> bool:
        """Return whether the header names the board, and is no title that happens to."""
        rows = sheet.sample if self._name_board(sheet.names) else []
        return bool(rows) and (header.name_cells(sheet.names) or any(map(self._shows_board, rows)))

    def _shows_board(self, fields: list[str]) -> bool:
        reader = self._reader
        count = 1 if reader.options.moves else reader.cells
        runs = (fields[i : i + count] for i in range(min(len(fields) - count + 1, MOST_LABELS)))
        is_shown = any(map(reader.holds, fields)) or any(map(reader.are_cells, runs))
        return is_shown and (reader.options.moves or not are_column_numbers(fields))

    def _is_data(self, row: Cut) -> bool:
        _, text, fields = row
        is_numbered = len(fields) > self._reader.cells and whole_number(fields[0]) == 0
        return (is_numbered and not are_column_numbers(fields)) or not is_title(text, self._reader)

    def _underlines(self, row: Cut, rows: list[Cut]) -> bool:
        """Dashes are the empty board, unless they underline a title or a Markdown header."""
        number, text, _ = row
        heading = next((above for at, above, _ in rows if at == number - 1), "")
        is_under = bool(heading) and not is_rule(heading) and is_rule(text)
        return is_under and (self._is_framed or (len(set(text)) == 1 and len(text) == len(heading)))

    def _as_names(self, row: Cut, data: list[list[str]]) -> tuple[str, ...]:
        """Return the row's names if it has one for about every field, as a title seldom has."""
        _, text, fields = row
        names = [unquoted(field).strip() for field in fields]
        if is_comment(text):  # NumPy writes a header as a comment
            name = names[0].lstrip("#%/ ")
            names[:1] = [name] if name or self._separator != " " else []
        is_short = all(len(fields) == len(names) + 1 and fields[-1] for fields in data)
        is_indented = self._separator == " " and text.startswith(" ")
        if is_short and (is_indented or is_running([fields[0] for fields in data])):
            names.insert(0, "")  # R and pandas give their row numbers no name
        width = Counter(map(len, data)).most_common(1)[0][0]
        filled = max(len(list(dropwhile(is_blank, fields[::-1]))) for fields in data)
        if len(names) != width if self._separator == " " else len(names) < filled - 1:
            boards = [] if self._reader.options.moves else header.named(names, "board")
            is_header = any(self._reader.holds(at) for i in boards for at in data[0][i : i + 1])
        elif self._name_board(tuple(names)):
            is_header = sum(map(bool, names)) > 1 or filled == 1
        else:
            is_text = not (is_comment(text) or is_rule(text) or self._is_data(row))
            has_numbers = any(whole_number(name) is not None for name in names)
            is_header = is_text and not has_numbers and 2 * sum(map(bool, names)) > filled
        return tuple(names) if is_header else ()

    def _name_board(self, names: tuple[str, ...]) -> bool:
        if choice := self._reader.options.columns:
            with suppress(ValueError):
                return bool(header.chosen(choice, names)) and any(map(str.isalpha, choice))
            return False
        if self._reader.options.moves:
            return bool(header.named(names, "moves") or any(header.stems(names)))
        return bool(header.named(names, "board")) or header.name_cells(names)

    def _is_labelled(self, fields: list[str], width: int) -> bool:
        """Return whether a line that begins as a comment does is a row all the same."""
        if self._reader.marks.is_own(fields[0].strip()[:1]):
            return self._shows_board(fields)
        has_label = self._separator != " " or bool(fields[0].strip("#%/"))
        return has_label and width in (0, len(fields)) and self._shows_board(["?!", *fields[1:]])


def _blank_note(blank: list[int]) -> Row:
    lines, blank[:] = blank[:], []
    return lines[0], "", f"skipped {line_range(lines)} as blank: for the empty board, write . in it"
