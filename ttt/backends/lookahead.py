"""What a player who looks one move ahead sees of a board. Twin of ``csrc/mnk/lookahead.c``."""

from collections.abc import Iterable

from ttt.geometry import free_cells
from ttt.referee import line_index
from ttt.rules import Rules, cell_for_move
from ttt.states import O, X, packed

GROWTH = 3  # how much each mark adds to the pull of an open line


class Lookahead:
    """Kept up move by move."""

    def __init__(self, rules: Rules, cells: bytes) -> None:
        self._rules, self._index = rules, line_index(rules)
        self._cells, self._state = bytearray(cells), packed(cells)
        self._promise = {cell: 1 for cell, mark in enumerate(cells) if not mark}
        self._completions: dict[int, set[int]] = {X: set(), O: set()}  # of k or more in a row
        self._count(self._index.lines, +1)

    def promises(self, mover: int, sees_every_threat: bool = False) -> dict[int, int]:
        """Return, for each legal move, 1 and the pull of the open lines through its cell.

        Nothing pulls to a cell that would let the other side win on top of it. A player who
        `sees_every_threat` gives such a move 0, unless every move is one.
        """
        if not self._rules.gravity:
            return self._promise
        rules, dangers = self._rules, self._completions[mover ^ (X | O)]
        cells = {
            m: cell_for_move(rules, self._state, m) for m in free_cells(self._state, rules.cols)
        }
        safe = {m: self._promise[c] for m, c in cells.items() if c - rules.cols not in dangers}
        return {move: safe.get(move, 0 if safe and sees_every_threat else 1) for move in cells}

    def winning_moves(self, player: int) -> list[int]:
        if not self._completions[player]:
            return []
        rules, state = self._rules, self._state
        return [
            cell % rules.move_count
            for cell in sorted(self._completions[player] & self._promise.keys())
            if cell_for_move(rules, state, cell % rules.move_count) == cell
            and self._index.line_through(state | player << 2 * cell, player, cell)
        ]

    def play(self, move: int, player: int) -> None:
        lines, cell = self._index.lines, cell_for_move(self._rules, self._state, move)
        crossing = [lines[number] for number in self._index.through[cell]]
        self._count(crossing, -1)
        self._cells[cell] = player
        self._state |= player << 2 * cell
        del self._promise[cell]
        self._count(crossing, +1)

    def _count(self, lines: Iterable[tuple[int, ...]], sign: int) -> None:
        cells, promise = self._cells, self._promise
        for line in lines:
            marks = cells[line[0] : line[-1] + 1 : line[1] - line[0]]
            if X not in marks or O not in marks:
                free = [cell for cell in line if cell in promise]
                pull = sign * GROWTH ** (len(line) - len(free))
                for cell in free:
                    promise[cell] += pull
                if len(free) == 1:
                    self._completions[max(marks)].add(free[0])
