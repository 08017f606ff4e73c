"""Finds the columns of a table that hold the board or the moves."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.cells import sign_of
from ttt._formats.notation import folded
from ttt._formats.tables.readers import Fields, Reader, is_blank, unquoted
from ttt._runtime.checks import short_repr
from ttt.rules import MOST_CELLS

# The number of a line, with its fields or the reason why it has none.
Record: TypeAlias = tuple[int, Fields | ValueError]

SAMPLED_ROWS = 100

_INDEX = re.compile(r"(?i)|#|unnamed: 0|(.*[ _]|game|row)?(id|idx|index|no\.?|number)")
_TURN = re.compile(r"(?i)(whose.?)?turn|(side|player)?.?to.?(move|play)|(next|current).?player")
_MAY_MATTER = re.compile(
    r"(?i)k|rules?|variant|(first|start|next).*|.*(player|(?<!re)turn|to.?(move|play)|win.?len).*"
)
_CELL_STEM = re.compile(r"(c|cell|sq|square|board|pos|position)[\W_]*")
_MOVE_STEM = re.compile(r"(m|mv|move|ply|turn|step|action|)[\W_]*")
_PAIR = re.compile(r"\D*([0-9]{1,2}?)([\W_]*(?:(?:y|c|col|r|row)_?)?)([0-9]{1,2})\W?")
_MIDDLE = ("m", "mid", "middle", "c", "center", "centre")
_BOTTOM = ("b", "bot", "bottom", "low", "lower")
_PLACES = {
    name: (row, col)
    for row, heights in enumerate([("t", "top", "u", "upper"), _MIDDLE, _BOTTOM])
    for col, sides in enumerate([("l", "left"), _MIDDLE, ("r", "right")])
    for height in heights
    for side in sides
    for name in (height + side, side + height)[: len(side)]  # rt is more likely a time
} | {"top": (0, 1), "left": (1, 0), "right": (1, 2), "bottom": (2, 1)}
_PLACES |= dict.fromkeys(["center", "centre", "middle"], (1, 1))
_COMPASS = {
    n: divmod(i, 3) for i, n in enumerate(["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"])
}


class Table(NamedTuple):
    """A file, cut into rows of fields. `sample` repeats the first of the `records`."""

    kind: str
    names: Sequence[str]  # none if there is no header
    sample: list[Record]
    records: Iterable[Record]
    skipped: int = 0  # the lines of titles and header

    @property
    def rows(self) -> list[Fields]:
        return [row for _, row in self.sample if isinstance(row, list) and not self.is_header(row)]

    def column(self, index: int) -> Fields:
        return [row[index] for _, row in self.sample if isinstance(row, list) and index < len(row)]

    def filled(self, index: int) -> Fields:
        return [field for field in self.column(index) if not is_blank(field)]

    def title(self, index: int) -> str:
        """Return a column's name, or its number if it has none."""
        return short_repr(self.names[index]) if any(self.names[index:][:1]) else str(index + 1)

    def is_header(self, fields: Fields) -> bool:
        """Files that were joined repeat their header."""
        if not any(self.names):
            return False
        words = (unquoted(str(field)).strip().lower() for field in fields if not is_blank(field))
        names = (name.lower() for name in self.names if name)
        return all(word == next(words, "") for word in names)

    def show(self, line: int) -> str:
        fields = dict(self.sample)[line]
        if isinstance(fields, ValueError):
            return f"Line {line} cannot be read"
        if len(fields) == 1 or fields[1:] == [None, None]:
            return f"Line {line} is {short_repr(str(fields[0]))}"
        given = [(i, str(field)) for i, field in enumerate(fields) if field is not None]
        parts = [f"{self.title(i)}: {short_repr(field)}" for i, field in given]
        shown = ", ".join([*parts[:9], "...", *parts[-2:]] if len(parts) > 12 else parts)
        return f"Line {line} has {len(parts)} columns ({shown})"


class Place(NamedTuple):
    """Where things are in a row."""

    data: Sequence[int]  # one column that holds it all, or one for each cell or move, in order
    is_grid: bool  # whether the header tells which cells are in one row
    has_pairs: bool  # whether it says that a move such as 0-2 is a row and a column
    settings: dict[int, str]  # the columns that give k, first and turn
    kept: list[int]
    width: int
    fewest: int  # in a row with fewer fields than this, a lost one may have moved the board

    def evened(self, fields: Fields) -> Fields:
        """Return a row at the table's width, unless its odd length may have moved the board."""
        if len(fields) < self.fewest or (self.fewest and any(fields[self.width :])):
            raise ValueError(
                f"the row has the wrong number of fields: {len(fields)}, not {self.width}"
            )
        return fields + [None] * (self.width - len(fields))

    def source(self, row: Fields, reader: Reader) -> Any:
        fields = list(map(unquoted, map(row.__getitem__, self.data)))
        if self.has_pairs:
            return [re.sub(r"^(\d+)-(\d+)$", r"(\1, \2)", str(field)) for field in fields]
        if self.is_grid:
            return folded(fields, reader.rules.cols)
        return fields if len(fields) > 1 else fields[0]


def find(table: Table, reader: Reader) -> Place:
    """Return where the board or the moves are, or raise `ValueError` with the way to say."""
    options, names, is_grid = reader.options, table.names, False
    if not table.rows:
        raise ValueError(table.sample[0][1])
    width = len(names) or usual_width(table.rows)
    if options.columns:
        data = _chosen(options.columns, names)
        if not options.moves and len(data) not in (1, reader.rules.cell_count):
            raise ValueError(f"--columns lists {len(data)} cells, not {reader.rules.cell_count}")
    elif options.moves:
        data = _move_columns(table, reader, width)
    elif not named(names, "board") and (grid := _grid_columns(table, reader)):
        data, is_grid = grid, True
    else:
        data = _board_columns(table, reader, width)
    kept = [_column_of(name, names) for name in options.keep]
    if (last := max(min(data), *kept, 0)) >= max(width, *map(len, table.rows)):
        raise ValueError(f"the file has no column {last + 1}")
    settings = _setting_columns(table, reader, data)
    end = max(*data, *settings, *kept, 0) + 1
    is_noticed = not any(map(reader.is_cell, table.filled(end)))
    fewest = end if is_noticed else max(width, end)
    if options.moves and end >= width and len(data) > 1:
        fewest = 1 if names else 0  # a short game has fewer fields
    elif list(data) == [0] and width > 1 and end == 1:
        fewest = 0
    has_pairs = options.moves and "row-col" in table.title(data[0]).lower()
    return Place(data, is_grid, has_pairs, settings, kept, max(width, end), fewest)


def _setting_columns(table: Table, reader: Reader, data: list[int]) -> dict[int, str]:
    """Return the columns that say, for each row, what k is, and who began or is to move."""
    settings = {
        index: name
        for name in ("k", "first")
        for index in named(table.names, name)[:1]
        if index not in data and reader.are_settings(name, table.filled(index))
    }
    if "first" not in settings.values() and reader.checks_turns:
        for index, name in enumerate(table.names):
            if _TURN.fullmatch(name) and most(map(reader.side_named, table.filled(index))):
                return settings | {index: "turn"}
    return settings


def _board_columns(table: Table, reader: Reader, width: int) -> list[int]:
    cells, row = reader.rules.cell_count, _whole_row(table, width)
    boards = named(table.names, "board")
    if len(boards) == 1:
        return boards
    boards = boards or [i for i in row if most(map(reader.is_board, table.filled(i)))]
    stems = {stem: found for stem, found in _stems(table.names).items() if "move" not in stem}
    groups = [found for found in stems.values() if len(found) == cells]
    if boards:  # numbered columns beside a board are more often the values of its moves
        groups = [g for g in groups if all(reader.is_cell(f) for i in g for f in table.filled(i))]
    # p0 to p8 may as well be a policy, so it counts only where nothing else can be the board.
    sure = [
        found for stem, found in stems.items() if found in groups and _CELL_STEM.fullmatch(stem)
    ]
    choices = sure or groups + [[index] for index in boards]
    if len(choices) > 1:
        titles = " or ".join(_span(table, choice) for choice in choices[:4])
        raise ValueError(f"the board may be in {titles}: choose with --columns")
    if choices:
        return choices[0]

    # Blank columns at the side are padding, unless a blank is how this file shows an empty cell.
    if reader.empty_signs({sign_of(unquoted(field)) for i in row for field in table.filled(i)}):
        used = [index for index in row if table.filled(index)]
        row = [index for index in row if used[0] <= index <= used[-1]]
    if len(row) in (1, cells):
        return row
    in_letters = groupby(
        row, lambda index: most(map(reader.is_letter, table.filled(index) or [""]))
    )
    runs = [run for is_it, group in in_letters if is_it and len(run := list(group)) >= cells]
    if len(runs) == 1 and len(runs[0]) == cells and any(map(table.filled, runs[0])):
        numbered = (found for found in stems.values() if set(runs[0]) <= set(found))
        return sorted(runs[0], key=next(numbered, runs[0]).index)
    raise ValueError(
        "no name says where the board is: give --columns NAME for one column that holds it, "
        f"--columns FIRST-LAST for the {cells} that hold its cells, "
        "--marks if its signs are unusual, or --moves if these are games"
    )


def _grid_columns(table: Table, reader: Reader) -> list[int]:
    """Return the columns that are named by row and column, row by row, if there are any."""
    found, pairs = _named_places(table.names), _pairs(table.names)
    is_counted = any(len(stem) == len(pairs) for stem in _stems(table.names).values())
    if not found and len(pairs) == reader.rules.cell_count and not is_counted:
        found = pairs
        if pairs != sorted(pairs):  # sources disagree on which number of a pair is the row
            raise ValueError("the cells are not listed row by row: list them so with --columns")
    if not found:
        return []
    rows, cols = ({place[axis] for place, _ in found} for axis in (0, 1))
    if not len(found) == len(dict(found)) == len(rows) * len(cols):
        raise ValueError("the header does not name each cell once: list them with --columns")
    if (len(rows), len(cols)) != reader.size:
        raise ValueError(f"the header names {len(rows)}x{len(cols)} cells: give --game or --size")
    grid = folded([index for _, index in sorted(found)], len(cols))
    is_upturned = (
        reader.options.rows_from == "bottom" and table.names[grid[0][0]][-2:].lower() == "a1"
    )
    return [index for row in (grid[::-1] if is_upturned else grid) for index in row]


def _move_columns(table: Table, reader: Reader, width: int) -> list[int]:
    row = [index for index in _whole_row(table, width) if table.filled(index)] or [0]
    found = named(table.names, "moves")[:1] or _numbered_moves(table.names)
    if not found and len(row) > 1:
        raise ValueError(
            "no name says where the moves are: give --columns NAME for one column that holds "
            "them, or --columns FIRST-LAST for those that hold one each"
        )
    found = found or row
    # A column named moves may just as well say how many there were.
    are_single = all(
        re.fullmatch(r"(?i) *[a-z]?[0-9]{1,2}(\.0)? *", str(f)) for f in table.filled(found[0])
    )
    if len(found) == 1 < width and are_single:
        raise ValueError(f"{_span(table, found)} may hold counts or single moves: give --columns")
    starts = [re.match(r'[\s"]*([0-9]{1,9})([.)]?)[\s,;|"]', str(row[0])) for row in table.rows]
    is_numbered = width == 1 and _counts_up([int(start[1]) if start else -1 for start in starts])
    if is_numbered and starts[0] and len(starts) > (1 if starts[0][2] else 3):
        raise ValueError("the rows begin with their own numbers: give --columns for the moves")
    return found


def names_the_data(fields: Sequence[Any], reader: Reader) -> bool:
    """Return whether a row is a header that says where the board or the moves are."""
    names = [str(field).strip() for field in fields]
    wanted = [word for word in re.split("[,-]", reader.options.columns or "") if not word.isdigit()]
    if any(named(names, word) for word in wanted if word):
        return True
    if not reader.options.moves:
        has_cells = max(len(_pairs(names)), *map(len, _stems(names).values()), 0) >= 9
        is_named = named(names, "board") or has_cells or _named_places(names)
        return bool(is_named) and not any(map(reader.is_board, names))
    found = _numbered_moves(names)
    if found and not any(map(str.isalpha, names[found[0]])):
        # 0, 1, 2 is also a game, so bare numbers need an index column, or to be many.
        return found == sorted(found) and bool(len(found) >= 9 or _INDEX.fullmatch(names[0]))
    is_game = len(found) < sum(map(bool, names)) and all(map(reader.is_cell, names))
    return bool(named(names, "moves") or (found and not is_game))


def _named_places(names: Sequence[str]) -> list[tuple[tuple[int, int], int]]:
    """Return the row and column of each name such as a1, r0c0 and top-left, with its index."""
    plain = [re.sub(r"square|cell|pos(ition)?|field|[\W_]", "", name.lower()) for name in names]
    spelled: dict[str, tuple[int, int]] = {}
    lettered: dict[str, tuple[int, int]] = {}
    for name in plain:
        if re.fullmatch(r"(?=.*r)(?=.*c)((r|row|c|col|column)[0-9]{1,2}){2}", name):
            row, col = (re.findall(rf"{axis}\D*(\d+)", name)[0] for axis in "rc")
            spelled[name] = int(row), int(col)
    numbers = {name[1:] for name in plain if re.fullmatch("a[0-9]{1,2}", name)}
    for index, letter in enumerate(ascii_lowercase):
        present = [number for number in numbers if letter + number in plain]
        if 2 * len(present) <= len(numbers):
            break
        lettered |= {letter + number: (int(number), index) for number in present}
    for known in (_PLACES, _COMPASS, spelled, lettered):
        found = [(known[name], index) for index, name in enumerate(plain) if name in known]
        if len(dict(found)) >= 7 and len({col for (_, col), _ in found}) >= 3:
            return found
    return []


def _pairs(names: Sequence[str]) -> list[tuple[tuple[int, int], int]]:
    """Return the same for names such as cell_0_1 and x1y0."""
    matches = [(i, pair) for i, name in enumerate(names) if (pair := _PAIR.fullmatch(name.lower()))]
    pairs = {
        (int(pair[3]), int(pair[1]))
        if re.search("[yr]", pair[2])
        else (int(pair[1]), int(pair[3])): i
        for i, pair in matches
    }
    return list(pairs.items())


def _stems(names: Sequence[str]) -> dict[str, list[int]]:
    """Return the columns of each name that counts from 0 or 1, such as c0, c1 and so on."""
    numbered = defaultdict(list)
    for index, name in enumerate(names):
        if match := re.fullmatch(r"([^0-9]*)([0-9]{1,3})([^0-9]*)", name.lower()):
            numbered[match[1] + match[3]].append((int(match[2]), index))
    return {
        stem: [index for _, index in sorted(found)]
        for stem, found in numbered.items()
        if len(found) > 1 and _counts_up(sorted(number for number, _ in found))
    }


def _numbered_moves(names: Sequence[str]) -> list[int]:
    """What follows the number may differ, as in ``Move 1-X`` and ``Move 2-O``."""
    stems = _stems([re.sub(r"(?<=[0-9])[\W_][^0-9]*\Z", "", name) for name in names])
    found = [columns for stem, columns in stems.items() if _MOVE_STEM.fullmatch(stem)]
    return found[0] if len(found) == 1 else []


def _whole_row(table: Table, width: int) -> list[int]:
    """Return every column but an index. pandas gives the index no name even if it holds boards."""
    aside = {i for i, name in enumerate(table.names) if _INDEX.fullmatch(name) or name == "k"}
    aside -= {
        i for i in aside if not table.names[i] and most(len(str(f)) > 8 for f in table.column(i))
    }
    return [index for index in range(width) if index not in aside] or [0]


def _chosen(choice: str, names: Sequence[str]) -> list[int]:
    """Return the columns in a list such as ``after`` or ``1,3-11``."""
    columns: list[int] = []
    for part in choice.split(","):
        ends = [part] if named(names, part) else part.split("-", 1)
        first, last = _column_of(ends[0], names), _column_of(ends[-1], names)
        columns += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        if len(columns) > MOST_CELLS or len(set(columns)) < len(columns):
            raise ValueError(f"--columns takes at most {MOST_CELLS} columns, each once")
    return columns


def _column_of(word: str, names: Sequence[str]) -> int:
    if re.fullmatch("[1-9][0-9]{0,4}", word.strip()):
        return int(word) - 1
    if len(found := named(names, word)) != 1 or not word.strip("0 "):
        raise ValueError(
            f"no one column is named {short_repr(word)}: give a name, or a number from 1"
        )
    return found[0]


def describe(table: Table, place: Place) -> list[str]:
    """Return which columns are read, and which are not though they may bear on the answer."""
    parts = [f"the data in {_span(table, place.data)}"] if place.width > 1 else []
    for index, name in enumerate(table.names):
        if _MAY_MATTER.fullmatch(name) and table.filled(index) and index not in place.data:
            use = f"{place.settings[index]} in" if index in place.settings else "ignored"
            parts.append(f"{use} column {short_repr(name)}")
    if table.skipped:
        lines = "line 1" if table.skipped == 1 else f"lines 1-{table.skipped}"
        parts.append(f"skipped {lines} as a title or header")
    return parts


def _span(table: Table, columns: Sequence[int]) -> str:
    first, last = table.title(columns[0]), table.title(columns[-1])
    return f"columns {first} to {last}" if columns[1:] else f"column {first}"


def named(names: Sequence[str], wanted: str) -> list[int]:
    return [index for index, name in enumerate(names) if name.lower() == wanted.strip().lower()]


def _counts_up(numbers: list[int]) -> bool:
    return any(numbers == list(range(start, start + len(numbers))) for start in (0, 1))


def usual_width(rows: Iterable[Fields]) -> int:
    return next(iter(Counter(map(len, rows)).most_common(1)), (0, 0))[0]


def most(answers: Iterable[object]) -> bool:
    """Return whether at least half are true, so that a bad row decides nothing."""
    found = list(map(bool, answers))
    return 2 * sum(found) >= len(found) > 0
