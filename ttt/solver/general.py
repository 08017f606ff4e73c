"""The searcher for every game that no prover knows.

A search to the end of the game can lose itself in a large tree and miss a short win. So it takes
turns with a search for short wins, and each turn is longer than the last.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeAlias

from ttt.backends.common import LOGIT, MOST_FREE, PROVED, SearchResult
from ttt.board import Board
from ttt.errors import OutOfReachError
from ttt.solver.choice import engine_search_for
from ttt.solver.engine_searches import NODES_PER_MILLISECOND, BoardSearch, on_boards
from ttt.solver.lines import is_won_by_lines
from ttt.solver.negamax import Negamax
from ttt.solver.search import MOST_IN_PLAY, Result, Searcher, free_cells, has_in_play_at_most

_ENDGAME = 25  # with no more cells in play, an attempt goes on to the result

# Efforts are in milliseconds' worth of nodes, so the clock has no say in the result of an attempt.
# Alpha-beta gives up after each of these unless one side leads by so much, and a quiet position
# thus costs little.
_HURDLES = ((8, 0.5 * LOGIT), (32, LOGIT), (128, 2 * LOGIT), (512, 3 * LOGIT), (2048, PROVED))
_EXHAUSTIVE_EFFORT, _SHORT_EFFORT = 32, 8
_GROWTH = 4  # of all those, from one attempt at a board to the next

_NODES_A_SLICE = 16
_MOST_ENGINE_MEMORY = 32 << 20  # for each of the two searches in C

# The first of the values asked for that the mover can reach, or else -1, and a move that does.
_Reached: TypeAlias = tuple[int, int | None]


class GeneralSearcher(Searcher):
    """Knows a game only through `Board`, and through its lines if they decide it."""

    nodes_per_millisecond = NODES_PER_MILLISECOND

    def __init__(
        self, check: Callable[[], None], memory: int | None = None, threads: int = 1
    ) -> None:
        super().__init__(check, memory, threads)
        self._negamax: Negamax | None = None
        self._alpha_beta: BoardSearch | None = None
        self._engine_memory = min(self._memory // 4, _MOST_ENGINE_MEMORY)
        self._has_exhausted = False  # if one board's tree was small enough, the next may be too
        self._failures = Counter[Board]()

    def winning_move(self, board: Board, within: int | None = None) -> int | None:
        if within is None:
            return self._persist(board, [1])[1]
        return self._move_that_scores(board, max(free_cells(board) - within + 1, 1))

    def saving_move(self, board: Board, within: int | None = None) -> int | None:
        if within is None:
            return self._persist(board, [0])[1]
        return self._move_that_scores(board, min(within - free_cells(board), 0))

    def verdict(self, board: Board) -> Result:
        return _result(board, self._persist(board, [1, 0]))

    def attempt(self, board: Board) -> Result:
        if has_in_play_at_most(_ENDGAME, board):
            return self.verdict(board)
        if reached := self._try(board, [1, 0]):
            return _result(board, reached)
        raise OutOfReachError(
            "no win by threats was found for either side; with a time limit the search goes on"
        )

    def close(self) -> None:
        self._negamax = self._alpha_beta = None

    def _persist(self, board: Board, values: Sequence[int]) -> _Reached:
        while not (reached := self._try(board, values)):
            pass
        return reached

    def _try(self, board: Board, values: Sequence[int]) -> _Reached | None:
        scale = _GROWTH ** self._failures[board]
        effort = scale * _EXHAUSTIVE_EFFORT
        if free_cells(board) <= _ENDGAME or self._has_exhausted:
            reached = self._exhaust(board, values, effort) or self._seek_forced_win(board, scale)
        else:
            reached = self._seek_forced_win(board, scale)
            if not reached and has_in_play_at_most(MOST_IN_PLAY, board):
                reached = self._exhaust(board, values, effort)
            elif not reached and scale > 1:  # it can hardly finish, so it gets little time
                reached = self._exhaust(board, values, effort / _GROWTH**2)
        if not reached:
            self._failures[board] += 1
            self.has_given_up = True
        return reached

    def _exhaust(self, board: Board, values: Sequence[int], effort: float) -> _Reached | None:
        with self.at_most(effort * NODES_PER_MILLISECOND):
            tries = ((value, self._move_that_scores(board, value)) for value in values)
            reached = next((each for each in tries if each[1] is not None), (-1, None))
            self._has_exhausted = True
            return reached
        return None

    def _deepen(self, board: Board, scale: int) -> _Reached | None:
        """Look for a win of either side, one ply further at a time."""
        # A win in one is never missed, however many moves there are.
        with self.at_most(scale * _SHORT_EFFORT * NODES_PER_MILLISECOND + len(board.legal_moves)):
            for plies in range(1, free_cells(board) + 1):
                if (move := self.winning_move(board, plies)) is not None:
                    return 1, move
                if self.saving_move(board, plies) is None:
                    return -1, None
        return None

    def _seek_forced_win(self, board: Board, scale: int) -> _Reached | None:
        if not is_won_by_lines(board.rules) or free_cells(board) <= _ENDGAME:
            return self._deepen(board, scale)
        hurdles = [(scale * effort, lead) for effort, lead in _HURDLES]
        self._alpha_beta = self._alpha_beta or engine_search_for(board.rules, self._engine_memory)
        found = self._run(self._alpha_beta, board, hurdles)
        return _reached(found) if abs(found.score) > PROVED else None

    def _run(
        self, search: BoardSearch, board: Board, hurdles: Sequence[tuple[float, float]]
    ) -> SearchResult:
        nodes_before, pace = self.nodes, self.nodes_per_millisecond

        def callback(nodes: int, score: int) -> int:
            self._report(nodes_before + nodes)
            is_quiet = any(nodes >= time * pace and abs(score) < lead for time, lead in hurdles)
            return 0 if is_quiet else pace

        found = search(board, self._failures[board], callback)
        self.nodes = nodes_before + found.nodes
        return found

    def _move_that_scores(self, board: Board, target: int) -> int | None:
        self._report(self.nodes)
        if not self._negamax:
            memory = self._memory - 2 * self._engine_memory
            self._negamax = Negamax(board.rules, memory, self._visit)
        return self._negamax.move_that_scores(board, target)

    def _visit(self) -> None:
        self.nodes += 1
        if not self.nodes % _NODES_A_SLICE:
            self._report(self.nodes)


class ThreatSearcher(GeneralSearcher):
    """Uses the C engine's searches to learn who wins, and the general one to learn how soon."""

    nodes_per_millisecond = Searcher.nodes_per_millisecond

    _exhaustive: BoardSearch | None = None

    def close(self) -> None:
        super().close()
        self._exhaustive = None

    def _exhaust(self, board: Board, values: Sequence[int], effort: float) -> _Reached | None:
        if (free := free_cells(board)) > MOST_FREE:
            return super()._exhaust(board, values, effort)
        if not self._exhaustive:
            from ttt.backends.c.engine import new_exhaustive_search

            self._exhaustive = on_boards(new_exhaustive_search(board.rules, self._engine_memory))
        hurdles = [(effort, math.inf)] if free > _ENDGAME else []
        if not (found := self._run(self._exhaustive, board, hurdles)).ranking:
            return None
        value, move = _reached(found)
        return (value, move) if value >= values[-1] else (-1, None)


def _reached(found: SearchResult) -> _Reached:
    return (-1, None) if found.score < 0 else (min(found.score, 1), found.ranking[0])


def _result(board: Board, reached: _Reached) -> Result:
    value, move = reached
    return {1: board.turn, 0: None, -1: board.turn.other}[value], move
