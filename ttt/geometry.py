"""The lines and symmetries of a grid, and the questions that they answer about a packed state.

A set of cells is held as a state is, with bit ``2i`` for cell ``i``.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import compress, product
from typing import TypeAlias

from ttt.states import unpacked

Cells: TypeAlias = tuple[int, ...]
"""Some cells or moves, by their numbers."""

# Rows, columns, then the two diagonals. On 3×3 this is the order of the C core.
_DIRECTIONS = ((0, 1), (1, 0), (1, -1), (1, 1))
_FEW_CELLS = 32  # with more, the same cells are seldom taken twice
_IS_FREE = bytes([1]).ljust(256, b"\0")


@lru_cache(4)
def straight_lines(rows: int, cols: int, k: int) -> tuple[Cells, ...]:
    """Return every run of `k` cells in a row, a column or a diagonal."""
    cells, lines = tuple(range(rows * cols)), []
    for (down, right), row, col in product(_DIRECTIONS, range(rows), range(cols)):
        if row + down * (k - 1) < rows and 0 <= col + right * (k - 1) < cols:
            start, step = row * cols + col, down * cols + right
            lines.append(cells[start : start + k * step : step])
    return tuple(lines)


@lru_cache(16)
def grid_symmetries(height: int, width: int) -> tuple[Cells, ...]:
    """Return each turn and reflection of a grid: the identity, left to right, and the others."""
    rows, cols = range(height), range(width)
    grids = [
        [[row * width + col for col in cols[::right]] for row in rows[::down]]
        for down in (1, -1)
        for right in (1, -1)
    ]
    if height == width:
        grids += [[list(column) for column in zip(*grid, strict=True)] for grid in grids]
    return tuple(tuple(cell for row in grid for cell in row) for grid in grids)


def free_cells(state: int, count: int) -> Cells:
    """Return the cells without a mark, among the first `count`."""
    taken = (state | state >> 1) & (1 << 2 * count) // 3
    return (_cached_cells_outside if count <= _FEW_CELLS else _cells_outside)(taken, count)


def _cells_outside(taken: int, count: int) -> Cells:
    return tuple(compress(range(count), unpacked(taken, count).translate(_IS_FREE)))


_cached_cells_outside = lru_cache(1 << 13)(_cells_outside)


def landing_cell(state: int, column: int, rows: int, cols: int) -> int:
    """Return the lowest free cell of a column, under gravity. It is negative if there is none."""
    cell = (rows - 1) * cols + column
    while cell >= 0 and state >> 2 * cell & 3:
        cell -= cols
    return cell


def floating_cell(state: int, rows: int, cols: int) -> int | None:
    """Return a marked cell that has a free cell below it, if there is one."""
    above_floor = (1 << 2 * (rows - 1) * cols) // 3
    marked = state | state >> 1
    floating = marked & ~(marked >> 2 * cols) & above_floor
    return floating.bit_length() // 2 if floating else None


class LineIndex:
    """Finds full lines. With `exactly`, a line is not full if a mark next to its end extends it."""

    def __init__(self, lines: tuple[Cells, ...], cell_count: int, exactly: bool) -> None:
        self.lines = lines

        # A line is full if, of the cells that are `watched`, a player has just those `needed`.
        bits = [1 << 2 * cell for cell in range(cell_count)]
        needed = [sum(map(bits.__getitem__, line)) for line in lines]
        watched = needed.copy()
        if exactly:
            by_head = {line[:-1]: place for place, line in enumerate(lines)}
            for place, line in enumerate(lines):
                if (following := by_head.get(line[1:])) is not None:
                    watched[place] |= needed[following]
                    watched[following] |= needed[place]
        self._masks = list(zip(watched, needed, lines, strict=True))
        self._masks_through: list[list[tuple[int, int, Cells]]] = [[] for _ in bits]
        for masks in self._masks:
            for cell in masks[2]:
                self._masks_through[cell].append(masks)

    @cached_property
    def through(self) -> list[list[int]]:
        """For each cell, the places in `lines` of those that hold it."""
        places = {line: place for place, line in enumerate(self.lines)}
        return [[places[line] for *_, line in masks] for masks in self._masks_through]

    def full_lines(self, state: int, player: int) -> Iterator[Cells]:
        """Yield all of the player's full lines, in the order of `lines`."""
        marks = state >> player - 1
        return (line for watched, needed, line in self._masks if marks & watched == needed)

    def first_full_line(self, state: int) -> Cells:
        """Return the first line that either player has filled, or ``()``."""
        o_marks = state >> 1
        for watched, needed, line in self._masks:
            if state & watched == needed or o_marks & watched == needed:
                return line
        return ()

    def line_through(self, state: int, player: int, cell: int) -> Cells:
        """Return the first of the player's full lines that holds this cell, or ``()``."""
        marks = state >> player - 1
        for watched, needed, line in self._masks_through[cell]:
            if marks & watched == needed:
                return line
        return ()
