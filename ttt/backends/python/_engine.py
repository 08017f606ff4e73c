"""The engine's searches, simpler and far weaker than those of ``csrc/engine``.

As there, a position counts as lost only when every move in it has been answered, and nothing
supposes that a mark helps its owner.
"""

from contextlib import suppress
from functools import partial
from random import Random
from typing import TypeAlias

from ttt.backends.common import PROVED, WIN, NodeCallback, Search, SearchResult
from ttt.backends.python import _gravity_engine
from ttt.backends.python._columns import Shape
from ttt.backends.python._tallies import Tallies
from ttt.rules import Rules

NODES_PER_MILLISECOND = 20

_WIDTH = 7  # the moves tried in a position, unless all of them lose
_FOURS_PAST_HORIZON = 4
_DEEPEST = 64
_HIGHEST_ESTIMATE = 4000
_BYTES_PER_ENTRY = 300

# From a position, its mover and whether that is attacking, to a successful move if there is one.
_Table: TypeAlias = dict[tuple[int, int, bool], int | None]


def new_search(rules: Rules, memory: int) -> Search:
    """Return a search for one thread at a time. In C it keeps a table of `memory` bytes."""
    if rules.gravity:
        return partial(_gravity_engine.search, Shape(rules))

    def search(cells: bytes, mover: int, seed: int, allowance: NodeCallback) -> SearchResult:
        return _AlphaBeta(Tallies(rules, cells, mover), allowance).deepen(seed)

    return search


def new_exhaustive_search(rules: Rules, memory: int) -> Search:
    """Return a search that proves draws too, without gravity and to `MOST_FREE` free cells.

    Its score is `WIN`, 0 or its negative, and its one move keeps that. If stopped, it has no move.
    """
    table: _Table = {}

    def search(cells: bytes, mover: int, seed: int, allowance: NodeCallback) -> SearchResult:
        board = Tallies(rules, cells, mover)
        return _Exhaustive(board, allowance, table, memory // _BYTES_PER_ENTRY).settle()

    return search


class _Stopped(Exception):
    """The allowance has ended."""


class _Allowed:
    """A search that counts its nodes, and asks its allowance for more."""

    def __init__(self, board: Tallies, allowance: NodeCallback) -> None:
        self._board, self._allowance = board, allowance
        self._nodes = self._allowed_nodes = self._score = 0

    def _play(self, move: int) -> None:
        if self._nodes >= self._allowed_nodes:
            if not (more := self._allowance(self._nodes, self._score)):
                raise _Stopped
            self._allowed_nodes = self._nodes + more
        self._nodes += 1
        self._board.play(move)


class _AlphaBeta(_Allowed):
    def deepen(self, seed: int) -> SearchResult:
        board = self._board
        if wins := board.completions(board.mover):
            return SearchResult(WIN - 1, wins[:1], wins[:1], 0)
        ranking = board.completions(3 - board.mover)[:1] or sorted(board.defences() or board.free)
        Random(seed).shuffle(ranking)
        ranking = self._by_urgency(ranking)
        self._score, line = self._estimate(), ranking[:1]
        with suppress(_Stopped):
            for depth in range(1, min(len(board.free), _DEEPEST) + 1):
                self._score, line = self._best_of(ranking, -WIN, WIN, depth, 0)
                ranking.sort(key=lambda move: move != line[0])
                if abs(self._score) > PROVED:
                    break
        return SearchResult(self._score, ranking, line, self._nodes)

    def _search(self, alpha: int, beta: int, depth: int, ply: int) -> tuple[int, list[int]]:
        board = self._board
        if not board.free:
            return 0, []
        if wins := board.completions(board.mover):
            return WIN - ply - 1, wins[:1]
        if blocks := board.completions(3 - board.mover):
            if len(blocks) > 1:
                return ply + 2 - WIN, []
            return self._after(blocks[0], alpha, beta, depth, ply)  # which costs no depth
        if forks := board.forks(board.mover):
            return WIN - ply - 3, [min(forks)]
        if depth <= 0:
            return self._follow_fours(beta, depth, ply)
        return self._best_of(self._by_urgency(sorted(board.defences())), alpha, beta, depth, ply)

    def _best_of(
        self, moves: list[int], alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        best, best_line = ply + 1 - WIN, moves[:1]
        for rank, move in enumerate(moves):
            score, line = self._after(move, max(alpha, best), beta, depth - 1, ply)
            if score > best:
                best, best_line = score, line
            if best >= beta or best > PROVED or (rank + 1 >= _WIDTH and best > -PROVED):
                break
        return best, best_line

    def _follow_fours(self, beta: int, depth: int, ply: int) -> tuple[int, list[int]]:
        estimate = self._estimate()
        if estimate < beta and depth > -_FOURS_PAST_HORIZON:
            for move in sorted(self._board.fours(self._board.mover)):
                score, line = self._after(move, PROVED, PROVED + 1, depth - 1, ply)
                if score > PROVED:
                    return score, line
        return estimate, []

    def _after(
        self, move: int, alpha: int, beta: int, depth: int, ply: int
    ) -> tuple[int, list[int]]:
        self._play(move)
        score, line = self._search(-beta, -alpha, depth, ply + 1)
        self._board.undo(move)
        return -score, [move, *line]

    def _estimate(self) -> int:
        return max(-_HIGHEST_ESTIMATE, min(self._board.estimate(), _HIGHEST_ESTIMATE))

    def _by_urgency(self, moves: list[int]) -> list[int]:
        urgency, room = self._board.urgencies(), self._board.room
        return sorted(moves, key=lambda move: -urgency[move] - room(move))


class _Exhaustive(_Allowed):
    def __init__(self, board: Tallies, allowance: NodeCallback, table: _Table, room: int) -> None:
        super().__init__(board, allowance)
        self._table, self._room = table, room

    def settle(self) -> SearchResult:
        board = self._board
        try:
            score, move = WIN, self._successful_move(attacking=True)
            if move is None:
                score, move = 0, self._successful_move(attacking=False)
        except _Stopped:
            return SearchResult(0, [], [], self._nodes)
        if move is None:
            score, move = -WIN, min(board.completions(3 - board.mover) or board.free)
        return SearchResult(score, [move], [move], self._nodes)

    def _successful_move(self, attacking: bool) -> int | None:
        """Return a move that wins or, unless `attacking`, that does not lose."""
        board = self._board
        if wins := board.completions(board.mover):
            return wins[0]
        if blocks := board.completions(3 - board.mover):
            return blocks[0] if len(blocks) == 1 and self._succeeds(blocks[0], attacking) else None
        if forks := board.forks(board.mover):
            return min(forks)
        if (key := (board.state, board.mover, attacking)) not in self._table:
            move = self._search_moves(attacking)
            if len(self._table) >= self._room:
                self._table.clear()
            self._table[key] = move
        return self._table[key]

    def _search_moves(self, attacking: bool) -> int | None:
        board = self._board
        attacker = board.mover if attacking else 3 - board.mover
        # Erdős and Selfridge: if the defender is to move and the total is less than a full line,
        # it stays so while the defender takes the heaviest cell.
        total, weights = board.potential(attacker)
        heaviest = max(weights, key=weights.__getitem__)
        if total + attacking * weights[heaviest] < 1:
            return None if attacking else heaviest
        _, others = board.potential(3 - attacker)
        moves = sorted(board.defences(), key=lambda move: (-weights[move] - others[move], move))
        return next((move for move in moves if self._succeeds(move, attacking)), None)

    def _succeeds(self, move: int, attacking: bool) -> bool:
        if len(self._board.free) == 1:
            return not attacking
        self._play(move)
        reply = self._successful_move(not attacking)
        self._board.undo(move)
        return reply is None
