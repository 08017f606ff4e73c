"""Proves results with the engine's searches, where the board or the rule is beyond the prover."""

import math
from collections import Counter
from collections.abc import Callable

from ttt._runtime.control import checkpoint
from ttt.backends.chosen import engine
from ttt.backends.common import LOGIT, MOST_FREE, PROVED, Search, SearchResult
from ttt.board import Board, cells_of
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.rules import Rules

_MOST_MEMORY = 32 << 20  # for each of the two searches

# Efforts are in milliseconds' worth of nodes, so the clock has no say in the result of an attempt.
# Alpha-beta gives up after each of these unless one side leads by so much, and a quiet position
# thus costs little.
_HURDLES = ((8, 0.5 * LOGIT), (32, LOGIT), (128, 2 * LOGIT), (512, 3 * LOGIT), (2048, PROVED))
_EXHAUSTIVE_EFFORT = 32
_GROWTH = 4  # of all those, from one attempt at a board to the next
_ENDGAME = 25  # with no more free cells, the exhaustive search is left to finish


class ThreatSearcher:
    """Runs searches on unfinished boards, keeps their tables, and counts their `nodes` together.

    Between slices of work it calls `check`, which stops the search by raising.
    """

    def __init__(self, check: Callable[[], None], memory: int | None = None) -> None:
        self.nodes = 0
        self._check = check
        self._memory = _MOST_MEMORY if memory is None else min(memory // 4, _MOST_MEMORY)
        self._searches: dict[tuple[Rules, bool], Search] = {}
        self._failures = Counter[Board]()

    def verdict(self, board: Board) -> tuple[Player | None, int | None]:
        """Return who wins, and a move that keeps a win or a draw.

        Raises `OutOfReachError` if this attempt proves nothing. The next one tries harder.
        """
        free, scale = len(board.legal_moves), _GROWTH ** self._failures[board]
        if free > _ENDGAME:
            found = self._run(board, [(scale * effort, lead) for effort, lead in _HURDLES])
            if abs(found.score) > PROVED:
                return _verdict(board, found)
        if free <= MOST_FREE:
            effort = scale * _EXHAUSTIVE_EFFORT if free > _ENDGAME else math.inf
            if (found := self._run(board, [(effort, math.inf)], exhaustive=True)).ranking:
                return _verdict(board, found)
        self._failures[board] += 1
        raise OutOfReachError(
            "no win by threats was found for either side; with a time limit the search goes on"
        )

    def _run(
        self, board: Board, hurdles: list[tuple[float, float]], exhaustive: bool = False
    ) -> SearchResult:
        nodes_before, pace = self.nodes, engine.NODES_PER_MILLISECOND

        def allowance(nodes: int, score: int) -> int:
            self.nodes = nodes_before + nodes
            checkpoint(self.nodes)
            self._check()
            is_quiet = any(nodes >= time * pace and abs(score) < lead for time, lead in hurdles)
            return 0 if is_quiet else pace

        if (key := (board.rules, exhaustive)) not in self._searches:
            new = engine.new_exhaustive_search if exhaustive else engine.new_search
            self._searches[key] = new(board.rules, self._memory)
        found = self._searches[key](cells_of(board), board.turn, self._failures[board], allowance)
        self.nodes = nodes_before + found.nodes
        return found


def _verdict(board: Board, found: SearchResult) -> tuple[Player | None, int | None]:
    if found.score < 0:
        return board.turn.other, None
    return board.turn if found.score else None, found.ranking[0]
