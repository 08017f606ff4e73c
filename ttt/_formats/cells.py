"""What the sign in a cell means, and the ways in which rows may be cut into cells."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from numbers import Real
from typing import Any, TypeAlias

from ttt._formats.notation import folded
from ttt._runtime.checks import short_repr
from ttt.errors import InvalidBoardError
from ttt.player import Player
from ttt.rules import SHORTEST_SIDE
from ttt.states import NONE, O, X

# Signs

Sign: TypeAlias = Hashable
# What each cell holds, and what had to be assumed to read it so.
Reading: TypeAlias = tuple[list[int], str]

_USUAL: dict[Sign, int] = {
    **dict.fromkeys([*"._-b・·•∙⋅□▢◻◽▫⬜⬛☐–—−", "", "none", "null"], NONE),
    **dict.fromkeys("x×✕✖✗✘❌❎╳х", X),
    **dict.fromkeys("o○◯〇⭕◦⚪🅾оο", O),
}
_NUMBER = re.compile(r"([+\-−]?[0-9]{1,9})(\.0*|,0+)?(e\+?00)?")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\u20e3"))


def normalised(text: str) -> str:
    """Drop byte-order marks and emoji modifiers, and make wide letters and odd spaces plain."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_INVISIBLE))


def sign_of(token: object) -> Sign:
    """Return one value for every spelling of a sign: ``1``, ``1.0`` and ``"+1"`` are all 1."""
    if token is None:
        return ""
    if isinstance(token, str):
        return _sign_of_short_text(token) if len(token) < 32 else _sign_of_text(token)
    if isinstance(token, bool):
        return str(token).lower()
    if isinstance(token, int | Real):
        number: Any = token
        return int(number) if abs(number) < 10**9 and number == int(number) else short_repr(token)
    return (type(token).__name__,)  # equal to no sign


def _sign_of_text(token: str) -> Sign:
    text = normalised(token).strip().lower()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1].strip()
    match = _NUMBER.fullmatch(text)
    return int(match[1].replace("−", "-")) if match else text


_sign_of_short_text = lru_cache(256)(_sign_of_text)


class Marks:
    """The usual signs, and the caller's own for empty, X and O, which come first."""

    def __init__(self, marks: Any = None) -> None:
        self._own: dict[Sign, int] = {}
        if marks is not None:
            if not hasattr(marks, "__getitem__") or isinstance(marks, dict) or len(marks) != 3:
                raise ValueError("marks must be three signs: for empty, for X and for O")
            self._own = {sign_of(mark): meaning for meaning, mark in enumerate(marks)}
            if len(self._own) != 3 or any(isinstance(key, tuple) for key in self._own):
                raise ValueError("marks must be three different numbers or texts")
        self._known = {**_USUAL, **self._own} if self._own else _USUAL

    def is_sign(self, token: object, cells: int = 9) -> bool:
        """Return whether the token could be one cell of a board with so many."""
        key = sign_of(token)
        return key in self._known or (
            isinstance(key, int)
            and abs(key) <= max(99, cells)
            and not re.match(r"\s*0\d", str(token))
        )

    def are_cells(self, tokens: Iterable[object]) -> bool:
        """Return whether the tokens are written as a board's cells are, with one sign for empty."""
        keys = []
        for key in map(sign_of, tokens):
            if key not in self._known and (self._own or not isinstance(key, int)):
                return False
            keys.append(key)
        meanings = {self._known.get(key) for key in keys}
        empties = {key for key in keys if self._known.get(key) == NONE}
        numbers = {i: key for i, key in enumerate(keys) if isinstance(key, int) and not self._own}
        values = set(numbers.values())
        if not numbers:
            return len(empties) <= 1
        if not meanings & {X, O}:
            return values <= {-1, NONE, X, O} and len(empties | values & {NONE}) <= 1
        if values == {0} and O not in meanings:
            return len(empties) <= 1
        return _label_cells(numbers) and not empties

    def is_filler(self, char: str) -> bool:
        """Return whether the character may show an empty cell."""
        return self._known.get(sign_of(char), NONE if char.isdigit() else None) == NONE

    def is_empty(self, token: object) -> bool:
        key = sign_of(token)
        return self._known.get(key, None if self._own else key) == NONE

    def meaning(self, token: object) -> Sign:
        """Return 0, 1 or 2 for a known sign of empty, X or O, and any other sign as it is."""
        return self._known.get(sign := sign_of(token), sign)

    def is_own(self, token: object) -> bool:
        return sign_of(token) in self._own

    def split(self, text: str) -> list[str]:
        """Split text that has no separators: a character a cell, or a longer sign such as -1."""
        longer = sorted((str(key) for key in self._own if len(str(key)) > 1), key=len, reverse=True)
        if not longer:
            return list(text)
        return re.findall("|".join([*map(re.escape, longer), "."]), text, re.IGNORECASE | re.DOTALL)

    def readings(self, tokens: Sequence[object]) -> list[Reading]:
        """Return each way to read the cells, or raise `InvalidBoardError`."""
        cells = [NONE] * len(tokens)
        numbers: dict[int, int] = {}
        for cell, token in enumerate(tokens):
            key = sign_of(token)
            if self._own and isinstance(token, Player):
                cells[cell] = token
            elif key in self._known:
                cells[cell] = self._known[key]
            elif isinstance(key, int) and not self._own:
                numbers[cell] = key
            else:
                hint = (
                    "one of the given marks" if self._own else "a mark: use X, O, and . for empty"
                )
                raise InvalidBoardError(f"{short_repr(token)} is not {hint}")
        return _number_readings(cells, numbers) if numbers else [(cells, "")]


def _label_cells(numbers: dict[int, int]) -> bool:
    return {number - cell for cell, number in numbers.items()} in ({0}, {1})


def _number_readings(cells: list[int], numbers: dict[int, int]) -> list[Reading]:
    values = set(numbers.values())
    label_cells = _label_cells(numbers)

    if not any(cells):
        zeros, ones = map(list(numbers.values()).count, (0, 1))
        if zeros and values <= {0, 1} and len(numbers) < len(cells) and abs(zeros - ones) <= 1:
            raise InvalidBoardError(
                "the numbering is ambiguous: beside another sign for an empty cell, 0 may be a "
                "player; give marks (empty, X, O)"
            )
        if values <= {NONE, X, O}:
            return [([numbers.get(cell, NONE) for cell in range(len(cells))], "")]
        if label_cells and len(numbers) == len(cells):
            return [(cells, "")]
        raise InvalidBoardError(
            f"the numbering is ambiguous: 0, 1, 2 mean empty, X, O, and for "
            f"{min(values - {NONE, X, O})} you must give marks (empty, X, O)"
        )

    readings = []
    if label_cells:
        readings.append((cells, "0 is the number of its cell" if values == {0} else ""))
    if values == {0}:
        as_o = [O if cell in numbers else mark for cell, mark in enumerate(cells)]
        readings.append((as_o, "0 is typed for O"))
    if not readings:
        raise InvalidBoardError(
            "beside X and O, every digit must be its own cell's number, or every digit a 0 typed "
            "for O; otherwise give marks (empty, X, O)"
        )
    return readings


# Choosing among grids

Grid: TypeAlias = list[list[Any]]
Size: TypeAlias = tuple[int, int]

# Groups of equally likely grids, the likeliest group first.
RankedGrids: TypeAlias = list[list[Grid]]


def chosen_grids(ranked: RankedGrids, signs: Marks, size: Size) -> list[Grid]:
    """Return every grid of the expected size, or else the likeliest that give any board."""
    groups = [[_in_rows(grid, size) for grid in group] for group in ranked]
    grids = [grid for group in groups for grid in group]
    sized = [grid for grid in grids if has_size(grid, size)]
    if expected := [grid for grid in sized if _all_signs(grid, signs)]:
        return expected
    for group in groups:
        if fitting := [grid for grid in group if is_board(grid) and _all_signs(grid, signs)]:
            return fitting
    # Nothing is readable. A grid of the right shape lets the marks be blamed by name.
    if shaped := sized or list(filter(is_board, grids)):
        return shaped[:1]
    raise InvalidBoardError(_fault(grids[0] if grids else [], signs, size))


def _is_3x3(grid: Grid) -> bool:
    return has_size(grid, (3, 3))


def has_size(grid: Grid, size: Size) -> bool:
    return [len(row) for row in grid] == [size[1]] * size[0]


def _in_rows(grid: Grid, size: Size) -> Grid:
    """Without rows, only the cells of the expected size make a board."""
    cells, cols = size[0] * size[1], size[1]
    if has_size(grid, (cells, 1)):
        grid = [[row[0] for row in grid]]
    return folded(grid[0], cols) if has_size(grid, (1, cells)) else grid


def is_board(grid: Grid) -> bool:
    widths = {len(row) for row in grid}
    return len(widths) == 1 and min(len(grid), *widths) >= SHORTEST_SIDE


def _all_signs(grid: Grid, signs: Marks) -> bool:
    cells = sum(map(len, grid))
    return all(signs.is_sign(token, cells) for row in grid for token in row)


def _fault(grid: Grid, signs: Marks, size: Size) -> str:
    widths = [len(row) for row in grid]
    if not any(widths):
        return "there is no board"
    cells = sum(widths)
    if sum(isinstance(t, str) and len(t) == 9 and signs.are_cells(t) for t in grid[0]) > 1:
        return "several fields look like a board: give one"
    for row in grid:
        for token in row:
            if not signs.is_sign(token, cells):
                return f"{short_repr(token)} is not a mark: use X, O, and . for empty"
    if len(grid) == 1:
        counted = "1 cell does" if cells == 1 else f"{cells} cells do"
        if size == (3, 3) and cells > 9:
            return f"{counted} not make a board: more than nine cells need / between the rows"
        return f"{counted} not make a board: give {size[0] * size[1]}, or separate the rows with /"
    if len(grid) < SHORTEST_SIDE:
        return f"a board needs at least 3 rows, not {len(grid)}; write . for each empty cell"
    usual = Counter(widths).most_common(1)[0][0]
    for number, width in enumerate(widths, 1):
        if width != usual:
            fault = "short" if width < usual else "long"
            return f"row {number} is too {fault}: it has {width} of {usual} cells"
    return f"a board needs at least 3 rows and 3 columns, not {len(grid)}x{usual}"


# Cutting rows into cells

_SEPARATORS = "|,;\t"


def one_line_grids(line: str, signs: Marks) -> RankedGrids:
    """Return the grids of a board with no rows: nine cells, or three groups of three."""
    grids = list(chain(*cell_grids([line], signs)))
    for separator in (*_SEPARATORS, None):
        if len(rows := line.split(separator)) == 3:
            # Only the plainest cut: in ` X | O |   ` the spaces are padding, not cells.
            grids += filter(_is_3x3, cell_grids(rows, signs)[0])
    return [grids]


def cell_grids(rows: list[str], signs: Marks) -> RankedGrids:
    """Return the ways to cut these rows into cells."""
    separator = next((char for char in _SEPARATORS if any(char in row for row in rows)), None)
    ranked: RankedGrids = []
    if separator in (None, "\t"):  # a tab may be mere indentation
        words = [row.split() for row in rows]
        if all(len(row) <= 1 for row in words):
            words = [signs.split("".join(row)) for row in words]
        ranked += [[words], list(_with_spaces_as_cells([row.expandtabs() for row in rows], signs))]
    if separator is None:
        return ranked

    fields = [[field.strip() for field in row.split(separator)] for row in rows]
    # Where every cell shows, a blank field at the edge is indentation or a closing separator.
    shown = [row.strip().removesuffix(separator).split(separator) for row in rows]
    if all(len(row) > 1 and all(map(str.strip, row)) for row in shown) and len(shown[0]) in (3, 9):
        ranked.insert(0, [[[field.strip() for field in row] for row in shown]])
    if separator != "|" or not all(len(row) > 2 and row[0] == row[-1] == "" for row in fields):
        return [[fields], *ranked]

    # The outer bars are a frame, unless there is room for a cell beyond each.
    framed = _framed_grids([row.strip()[1:-1] for row in rows], signs)
    if all(row[0] == row[-1] == " " for row in rows):
        return [[fields], *framed]
    if any(map(_is_3x3, chain(*framed))):
        return framed
    return [*framed, [fields]]


def _framed_grids(rows: list[str], signs: Marks) -> RankedGrids:
    if any("|" in row for row in rows):
        return [[[[field.strip() for field in row.split("|")] for row in rows]]]
    if all(len(row) > 4 and row[0] == row[-1] == " " for row in rows):
        rows = [row[1:-1] for row in rows]
    if all(len(row) == 5 and row[1] == row[3] == " " for row in rows):
        rows = [row[::2] for row in rows]  # within a frame, leading spaces are no indentation
    return cell_grids(rows, signs)


def _with_spaces_as_cells(rows: list[str], signs: Marks) -> Iterator[Grid]:
    text = "".join(rows)
    if " " not in text:
        return
    shows_empty = any(map(signs.is_filler, text.replace(" ", "")))
    if len(rows) == 1:
        words = text.split()
        # In `    X O .` and `      210` the spaces indent or separate.
        if not shows_empty or 1 < len(words) < len("".join(words)):
            yield [list(text)]
        return
    if shows_empty:
        # Where empty cells show, a space is one only if that makes exactly 3×3.
        exact = [list(row) for row in rows]
        if _is_3x3(exact):
            yield exact
        return
    for cut in _without_margin(rows):
        yield [list(row) for row in cut]
        if len(cut[0]) % 2 and not any(row[1::2].strip() for row in cut):
            yield [list(row[::2]) for row in cut]  # every second space separates


def _without_margin(rows: list[str]) -> Iterator[list[str]]:
    """Yield the rows at one width, with each indentation that they may have removed."""
    width = max(map(len, rows))
    indent = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=width)
    spans = (3, 5) if len(rows) == 3 else ()  # "XO " and "X O  "
    if all(len(row) == width for row in rows):
        if not indent or width in (*spans, len(rows)):  # else the margin may be indentation
            yield rows
        if width in spans or any(row.endswith(" ") for row in rows):
            yield from ([r[-span:] for r in rows] for span in spans if 0 < width - span <= indent)
            return
    # Editors drop trailing spaces. A space that is left shows that spaces are cells here.
    for margin in {0, indent}:
        cut = [row[margin:] for row in rows]
        for span in spans:
            # If the margin had to be guessed, only a full row shows where the board begins.
            fits = width - margin == span or (width < span and not margin)
            filled = [row.ljust(span) for row in cut]
            is_cells = span == 3 or not any(row[1::2].strip() for row in filled)
            if fits and is_cells and any(" " in row for row in cut):
                yield filled
