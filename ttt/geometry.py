"""The rules, as a few questions. Outside the 3×3 core, all Python asks them here.

A set of cells is held as a state is, with bit ``2i`` for cell ``i``. A *track* is a whole row,
column or diagonal. Runs are looked for within one track, so none wraps round an edge.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import TypeAlias

from ttt.states import X

Cells: TypeAlias = tuple[int, ...]
Track: TypeAlias = tuple[int, int]  # its cells, and the step from one to the next
_Additions: TypeAlias = list[list[tuple[int, int]]]

# Rows, columns, then the diagonals: on 3×3 this is the core's order.
_DIRECTIONS = ((0, 1), (1, 0), (1, -1), (1, 1))
_SHORT = 5  # beyond this, every k shares one list of tracks
_MOST_TALLIED_CELLS = 64


class Variant:
    """The plain game: a move marks any free cell, and `k` or more in a row wins.

    ``variants.py`` has the other games. No question costs much until it is asked, since a program
    may make thousands of `Rules`.
    """

    __slots__ = ("_crossings", "additions", "cols", "full", "k", "move_count", "rows", "size")

    def __init__(self, rows: int, cols: int, k: int) -> None:
        self.rows, self.cols, self.k, self.size = rows, cols, k, rows * cols
        self.move_count = self.size  # the moves count from 0, and each needs that cell to be free
        self._crossings: tuple[tuple[Track, ...], ...] = ()

    def legal_moves(self, state: int) -> Cells:
        """Return the moves of a game that nobody has won, rising."""
        return tuple([cell for cell in range(self.move_count) if not state >> 2 * cell & 3])

    def central_move(self) -> int:
        return (self.rows // 2 * self.cols + self.cols // 2) % self.move_count

    def cell_of(self, state: int, move: int) -> int:
        """Return the cell that a legal move fills."""
        return move

    def last_cell_of(self, state: int, move: int) -> int:
        """Return the cell that a move has just filled."""
        return move

    def floating_cell(self, state: int) -> int | None:
        """Return a marked cell that no move can have filled, if there is one."""
        return None

    def winning_starts(self, starts: int, step: int) -> int:
        """Return those that win, of the cells where `k` marks in a row begin."""
        return starts

    def winning_moves(self, state: int, player: int) -> Iterator[int]:
        """Yield the moves with which the player would complete a line, if it were next."""
        for move in self.legal_moves(state):
            cell = self.cell_of(state, move)
            if self.line_through(state | player << 2 * cell, player, cell):
                yield move

    def line_through(self, state: int, player: int, cell: int) -> Cells:
        """Return the player's first full line, given that only a mark on `cell` can make one."""
        if not self._crossings:
            self._crossings = _crossings(self.rows, self.cols, min(self.k, _SHORT))
        marks, k = state if player == X else state >> 1, self.k
        for track, step in self._crossings[cell]:
            if (marks & track).bit_count() >= k:
                runs, shift, length = marks & track, 2 * step, 1
                while runs and length < k:
                    runs &= runs >> shift
                    length += 1
                if runs and (runs := self.winning_starts(runs, step)):
                    start = (runs & -runs).bit_length() // 2
                    return tuple(range(start, start + k * step, step))
        return ()

    def tally(self, state: int) -> int:
        """Return each side's marks on each line, as fields of one integer that is never 0.

        From then on ``additions[player][cell]`` is what a mark adds to the state and to the tally.
        Nobody has a line unless the tally has a bit of `full`, as on a large board it always has.
        """
        tally, self.full, self.additions = _counters(self)
        while state and self.size <= _MOST_TALLIED_CELLS:
            cell, is_o = divmod(state.bit_length() - 1, 2)
            tally += self.additions[1 + is_o][cell][1]
            state ^= 1 << 2 * cell + is_o
        return tally

    def full_lines(self, state: int, player: int) -> Iterator[Cells]:
        """Yield all of the player's full lines, in the order of `lines`."""
        marks = state >> player - 1
        for step, starts in _starts(self):
            for i in range(self.k):
                starts &= marks >> 2 * step * i
            if starts:
                yield from _runs(self.winning_starts(starts, step), step, self.k)

    def lines(self) -> tuple[Cells, ...]:
        """Return every run of `k` cells."""
        return _lines(self)

    def lines_through(self) -> list[list[int]]:
        """Return, for each cell, the places in `lines` of those that hold it."""
        return _lines_through(self)

    def symmetries(self) -> tuple[Cells, ...]:
        """Return the old cell of each new cell, in each turn and reflection, the identity first."""
        return _symmetries(self.rows, self.cols)


def _runs(starts: int, step: int, k: int) -> Iterator[Cells]:
    while starts:
        start = (starts & -starts).bit_length() // 2
        yield tuple(range(start, start + k * step, step))
        starts &= starts - 1


@cache
def _crossings(rows: int, cols: int, shortest: int) -> tuple[tuple[Track, ...], ...]:
    """Return the tracks through each cell that have at least `shortest` cells."""
    found: list[list[Track]] = [[] for _ in range(rows * cols)]
    for down, right in _DIRECTIONS:
        tracks: dict[int, list[int]] = {}
        for cell, (row, col) in enumerate(product(range(rows), range(cols))):
            tracks.setdefault(row * right - col * down, []).append(cell)  # the same along a track
        for cells in tracks.values():
            if len(cells) >= shortest:
                track = sum(1 << 2 * cell for cell in cells), down * cols + right
                for cell in cells:
                    found[cell].append(track)
    return tuple(map(tuple, found))


@lru_cache(64)
def _starts(variant: Variant) -> tuple[tuple[int, int], ...]:
    """Return each direction's step, with the cells from which a line stays on the board."""
    rows, cols, reach = variant.rows, variant.cols, variant.k - 1
    found = []
    for down, right in _DIRECTIONS:
        in_a_row = sum(1 << 2 * col for col in range(cols) if 0 <= col + reach * right < cols)
        starts = sum(in_a_row << 2 * cols * row for row in range(rows - reach * down))
        found.append((down * cols + right, starts))
    return tuple(found)


@lru_cache(16)
def _lines(variant: Variant) -> tuple[Cells, ...]:
    return tuple(run for step, starts in _starts(variant) for run in _runs(starts, step, variant.k))


@lru_cache(16)
def _lines_through(variant: Variant) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in range(variant.size)]
    for place, line in enumerate(variant.lines()):
        for cell in line:
            found[cell].append(place)
    return found


@cache
def _counters(variant: Variant) -> tuple[int, int, _Additions]:
    """Return the empty board's tally, its fields' top bits, which k marks reach, and what adds."""
    if variant.size > _MOST_TALLIED_CELLS:
        return 1, 1, _untallied(1 << variant.size.bit_length())  # so that sizes share it
    width = (variant.k - 1).bit_length() + 1
    half = width * len(variant.lines())
    ones = ((1 << 2 * half) - 1) // ((1 << width) - 1)
    for_x = [sum(1 << width * place for place in places) for places in variant.lines_through()]
    full = ones << width - 1
    return full - variant.k * ones, full, _additions(for_x, half)


@cache
def _untallied(cells: int) -> _Additions:
    return _additions([0] * cells, 0)


def _additions(for_x: list[int], shift_for_o: int) -> _Additions:
    cells = list(enumerate(for_x))
    return [
        [],
        [(1 << 2 * cell, added) for cell, added in cells],
        [(2 << 2 * cell, added << shift_for_o) for cell, added in cells],
    ]


@lru_cache(16)
def _symmetries(height: int, width: int) -> tuple[Cells, ...]:
    rows, cols = range(height), range(width)
    grids = [
        [[row * width + col for col in cols[::right]] for row in rows[::down]]
        for down in (1, -1)
        for right in (1, -1)
    ]
    if height == width:
        grids += [[list(column) for column in zip(*grid, strict=True)] for grid in grids]
    return tuple(tuple(cell for row in grid for cell in row) for grid in grids)


class Gravity(Variant):
    """Connect Four: a move is a column, and fills its lowest free cell. Row 0 is on top."""

    __slots__ = ("_lines_by_cell", "columns")

    def __init__(self, rows: int, cols: int, k: int) -> None:
        super().__init__(rows, cols, k)
        self.move_count = cols
        # Each column's bits of a state, and its cells from the bottom to one above the top.
        rising = [tuple(range(self.size - cols + col, -cols - 1, -cols)) for col in range(cols)]
        self.columns = [(sum(3 << 2 * cell for cell in cells[:-1]), cells) for cells in rising]
        self._lines_by_cell: list[list[tuple[int, Cells]]] = []

    def cell_of(self, state: int, move: int) -> int:
        marks, cells = self.columns[move]
        return cells[(state & marks).bit_count()]

    def last_cell_of(self, state: int, move: int) -> int:
        return self.cell_of(state, move) + self.cols

    def floating_cell(self, state: int) -> int | None:
        above_floor = (1 << 2 * (self.size - self.cols)) // 3
        marked = state | state >> 1
        floating = marked & ~(marked >> 2 * self.cols) & above_floor
        return floating.bit_length() // 2 if floating else None

    def line_through(self, state: int, player: int, cell: int) -> Cells:
        # So few lines cross a cell here that trying each is quicker than looking along the tracks.
        if not self._lines_by_cell:
            lines = [(sum(1 << 2 * each for each in line), line) for line in self.lines()]
            self._lines_by_cell = [[lines[i] for i in places] for places in self.lines_through()]
        marks = state >> player - 1
        for needed, line in self._lines_by_cell[cell]:
            if marks & needed == needed:
                return line
        return ()

    def symmetries(self) -> tuple[Cells, ...]:
        return super().symmetries()[:2]  # those that leave each mark in its row


class Exactly(Variant):
    """Gomoku as tournaments play it: a run longer than `k`, an overline, does not win."""

    __slots__ = ()

    def winning_starts(self, starts: int, step: int) -> int:
        return starts & ~(starts << 2 * step | starts >> 2 * step)
