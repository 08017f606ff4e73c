"""Chooses among the ways in which a source may be cut into rows and cells."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias

from ttt._formats.boards.marks import Marks
from ttt._runtime.checks import short_repr
from ttt.errors import InvalidBoardError
from ttt.rules import SHORTEST_SIDE

Grid: TypeAlias = list[list[Any]]
Size: TypeAlias = tuple[int, int]

# Groups of equally likely grids, the likeliest group first.
RankedGrids: TypeAlias = list[list[Grid]]


def chosen_grids(ranked: RankedGrids, signs: Marks, size: Size) -> list[Grid]:
    """Return every grid of the expected size, or else the likeliest that give any board."""
    groups = [[_folded(grid, size) for grid in group] for group in ranked]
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


def is_standard(grid: Grid) -> bool:
    return has_size(grid, (3, 3))


def has_size(grid: Grid, size: Size) -> bool:
    return [len(row) for row in grid] == [size[1]] * size[0]


def _folded(grid: Grid, size: Size) -> Grid:
    """Without rows, only the cells of the expected size make a board."""
    cells, cols = size[0] * size[1], size[1]
    if has_size(grid, (cells, 1)):
        grid = [[row[0] for row in grid]]
    if has_size(grid, (1, cells)):
        return [grid[0][start : start + cols] for start in range(0, cells, cols)]
    return grid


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


_SEPARATORS = "|,;\t"


def one_line_grids(line: str, signs: Marks) -> RankedGrids:
    """Return the grids of a board with no rows: nine cells, or three groups of three."""
    grids = list(chain(*cell_grids([line], signs)))
    for separator in (*_SEPARATORS, None):
        if len(rows := line.split(separator)) == 3:
            # Only the plainest cut: in ` X | O |   ` the spaces are padding, not cells.
            grids += filter(is_standard, cell_grids(rows, signs)[0])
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
    if any(map(is_standard, chain(*framed))):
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
        if is_standard(exact):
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
