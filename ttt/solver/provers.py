"""The searchers that put their questions to a backend: its prover, or its solver of one game."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Protocol

from ttt._runtime.control import checkpoint
from ttt.backends import chosen
from ttt.backends.common import WIN, Buffer, NodeCallback, SearchResult
from ttt.backends.threads import usable_cores
from ttt.board import Board, cells_of
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.rules import Rules, central_move
from ttt.solver.search import Result, Searcher, SearchPaused, has_in_play_at_most

_ULTIMATE_ENDGAME = 30  # with no more cells in play, an attempt goes on to the result
_FIRST_ATTEMPT_NODES, _GROWTH = 100_000, 4
_LONGEST_GAME = 81

# For each player, turns a board's cells into the binary digits of its marks.
_DIGITS = {
    Player.X: bytes.maketrans(b"\0\1\2", b"010"),
    Player.O: bytes.maketrans(b"\0\1\2", b"001"),
}


class Prover(Protocol):
    """What is asked of a backend. ``backends/python/_prover.py`` says what each method does."""

    @property
    def nodes(self) -> int: ...
    @property
    def move(self) -> int | None: ...
    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]: ...
    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]: ...
    def close(self) -> None: ...


class BackendSearcher(Searcher):
    """For games of at most 64 cells, in which the winner makes the last move."""

    prover: Prover | None = None  # made for the first question

    @abstractmethod
    def new_prover(self, rules: Rules) -> Prover: ...

    def winning_move(self, board: Board, within: int | None = None) -> int | None:
        return self._ask(board, True, len(board) if within is None else (within + 1) // 2)

    def saving_move(self, board: Board, within: int | None = None) -> int | None:
        if within == 1:
            return board.legal_moves[0]
        return self._ask(board, False, len(board) if within is None else within // 2)

    def close(self) -> None:
        if self.prover:
            self.prover.close()
            self.prover = None

    def _usable_threads(self) -> int:
        return min(self._threads, usable_cores()) if self._threads > 1 else 1

    def _ask(self, board: Board, attacking: bool, attackers_moves: int) -> int | None:
        self._report(self.nodes)
        if self.prover is None:
            self.prover = self.new_prover(board.rules)
        mine, theirs = bitboards(board, board.turn)

        nodes_before = self.nodes - self.prover.nodes
        try:
            with closing(self.prover.search(mine, theirs, attacking, attackers_moves)) as slices:
                for _ in slices:
                    self._report(nodes_before + self.prover.nodes)
            self.nodes = nodes_before + self.prover.nodes
            checkpoint(self.nodes)
        except SearchPaused:
            raise
        except BaseException:
            self.close()
            raise
        return self.prover.move


class ProofNumberSearcher(BackendSearcher):
    """For games in which an extra mark never harms its owner."""

    def new_prover(self, rules: Rules) -> Prover:
        return chosen.prover.Prover(rules, self._memory, self._usable_threads())

    def verdict(self, board: Board) -> Result:
        if board.state:
            return super().verdict(board)
        # Strategy stealing: if whoever begins cannot win, nor can the opponent, a mark behind.
        move = self.winning_move(board)
        return (None, central_move(board.rules)) if move is None else (board.turn, move)


class GravitySearcher(BackendSearcher):
    most_cells_to_count_down = 64

    def new_prover(self, rules: Rules) -> Prover:
        from ttt.backends.c.connect4 import Solver

        return Solver(rules, self._memory, self._usable_threads())


class UltimateSearcher(Searcher):
    """Asks C whether the mover's score reaches a target. A win scores `WIN`, less its plies."""

    nodes_per_millisecond = 6000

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
        if has_in_play_at_most(_ULTIMATE_ENDGAME, board):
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
        if not self._search:
            from ttt.backends.c.ultimate import new_exact_search

            self._search = new_exact_search(self._memory)
        found = self._search(board, target, go_on)
        self.nodes = nodes_before + found.nodes
        return found.ranking[0] if found.score >= target else None


def bitboards(board: Board, player: Player) -> tuple[int, int]:
    """Return the player's marks and the other's, with bit i for cell i."""
    cells = cells_of(board)[::-1]
    return int(cells.translate(_DIGITS[player]), 2), int(cells.translate(_DIGITS[player.other]), 2)
