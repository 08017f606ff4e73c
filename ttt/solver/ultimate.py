"""The exact search for ultimate tic-tac-toe, in C."""

from collections import Counter
from collections.abc import Callable

from ttt.backends.c import ultimate
from ttt.backends.common import WIN, NodeCallback, SearchResult
from ttt.board import Board
from ttt.errors import OutOfReachError
from ttt.solver.search import Result, Searcher, has_in_play_at_most

_ENDGAME = 30  # with no more cells in play, an attempt goes on to the result
_FIRST_ATTEMPT_NODES, _GROWTH = 100_000, 4
_LONGEST_GAME = 81


class UltimateSearcher(Searcher):
    """Asks whether the mover's score reaches a target. A win scores `WIN`, less its plies."""

    nodes_per_millisecond = ultimate.NODES_PER_MILLISECOND

    def __init__(
        self, check: Callable[[], None], memory: int | None = None, threads: int = 1
    ) -> None:
        super().__init__(check, memory, threads)
        self._search: Callable[[Board, int, NodeCallback], SearchResult] | None = None
        self._failures = Counter[Board]()

    def winning_move(self, board: Board, within: int | None = None) -> int | None:
        if within != 1 and (move := self.winning_move(board, 1)) is not None:
            return move
        return self._move_that_scores(board, WIN - min(within or _LONGEST_GAME, _LONGEST_GAME))

    def saving_move(self, board: Board, within: int | None = None) -> int | None:
        return self._move_that_scores(board, min(within or _LONGEST_GAME, _LONGEST_GAME) + 1 - WIN)

    def attempt(self, board: Board) -> Result:
        if has_in_play_at_most(_ENDGAME, board):
            return self.verdict(board)
        with self.at_most(_FIRST_ATTEMPT_NODES * _GROWTH ** self._failures[board]):
            return self.verdict(board)
        self._failures[board] += 1
        self.has_given_up = True
        raise OutOfReachError("a short search proved nothing; with a time limit the search goes on")

    def close(self) -> None:
        self._search = None

    def _move_that_scores(self, board: Board, target: int) -> int | None:
        def go_on(nodes: int, score: int) -> int:
            self._report(nodes_before + nodes)
            return self.nodes_per_millisecond

        nodes_before = self.nodes
        self._search = self._search or ultimate.new_exact_search(self._memory)
        found = self._search(board, target, go_on)
        self.nodes = nodes_before + found.nodes
        return found.ranking[0] if found.score >= target else None
