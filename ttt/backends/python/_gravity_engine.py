"""The engine under gravity: as ``csrc/engine/gravity.c``, with no table and a rougher estimate."""

from contextlib import suppress
from random import Random

from ttt.backends.common import PROVED, WIN, NodeCallback, SearchResult
from ttt.backends.python._columns import Position, Shape

_TEMPO, _HIGHEST_ESTIMATE = 100, 4000


def search(
    shape: Shape, cells: bytes, mover: int, seed: int, allowance: NodeCallback
) -> SearchResult:
    return _AlphaBeta(shape, allowance).deepen(shape.position_of(cells, mover), seed)


class _Stopped(Exception):
    """The allowance has ended."""


class _AlphaBeta:
    def __init__(self, shape: Shape, allowance: NodeCallback) -> None:
        self._shape, self._allowance = shape, allowance
        self._nodes = self._allowed_nodes = self._score = 0

    def deepen(self, root: Position, seed: int) -> SearchResult:
        shape = self._shape
        legal, moves = shape.playable(root.taken), shape.safe_moves(root)
        if (wins := legal & root.my_threats) or not moves:
            only = [shape.column_of(wins or legal & root.their_threats or legal)]
            return SearchResult(WIN - 1 if wins else 2 - WIN, only, only, 0)

        options = list(shape.following(root, moves))
        Random(seed).shuffle(options)
        options.sort(key=lambda option: self._estimate(option[1]))
        self._score, line = -self._estimate(options[0][1]), [options[0][0]]
        with suppress(_Stopped):
            for depth in range(root.free):
                self._score, line = self._best_of(options, -WIN, WIN, depth, 0)
                options.sort(key=lambda option: option[0] != line[0])
                if abs(self._score) > PROVED:
                    break
        return SearchResult(self._score, [column for column, _ in options], line, self._nodes)

    def _best_of(
        self, options: list[tuple[int, Position]], alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        best, best_line = -WIN, []
        for column, after in options:
            score, line = self._search(after, -beta, -max(alpha, best), depth, ply + 1)
            if -score > best:
                best, best_line = -score, [column, *line]
            if best >= beta:
                break
        return best, best_line

    def _search(
        self, position: Position, alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        if self._nodes >= self._allowed_nodes:
            if not (more := self._allowance(self._nodes, self._score)):
                raise _Stopped
            self._allowed_nodes = self._nodes + more
        self._nodes += 1
        if not (moves := self._shape.safe_moves(position)):
            return ply + 2 - WIN if position.free else 0, []
        if moves & moves - 1:  # a forced move costs no depth
            if depth == 0:
                return self._estimate(position), []
            depth -= 1
        options = list(self._shape.following(position, moves))
        options.sort(key=lambda option: -option[1].their_threats.bit_count())
        return self._best_of(options, alpha, beta, depth, ply)

    def _estimate(self, position: Position) -> int:
        mine, taken, my_threats, their_threats, free = position
        lead = _TEMPO + self._worth(mine, taken, my_threats, free % 2 == 1)
        lead -= self._worth(mine ^ taken, taken, their_threats, free % 2 == 0)
        return max(-_HIGHEST_ESTIMATE, min(lead, _HIGHEST_ESTIMATE))

    def _worth(self, marks: int, taken: int, threats: int, has_last_move: bool) -> int:
        """Count a side's open lines and threats, and again those on the rows that it would get."""
        shape = self._shape
        room, own_rows = shape.cells ^ taken | marks, shape.even if has_last_move else ~shape.even
        lines = sum(shape.line_starts(room, step).bit_count() for step in shape.steps[1:])
        return 40 * lines + 125 * threats.bit_count() + 125 * (threats & own_rows).bit_count()
