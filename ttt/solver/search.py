"""Builds exact results from the answers to two questions: can the mover win, and can it not lose?

Each kind of `Searcher` answers them in its own way, and `ttt.solver` picks the kind.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from random import Random
from typing import Protocol, TypeAlias

from ttt._runtime.control import checkpoint
from ttt.backends import WIN, Buffer, NodeCallback, SearchResult, chosen
from ttt.backends.threads import usable_cores
from ttt.board import Board, cells_of
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.referee import mirrored_extra, symmetries_of
from ttt.rules import Rules, central_move, overrides
from ttt.solver import Outcome, outcome_for

DEFAULT_MEMORY = 256 << 20
MOST_IN_PLAY = 64  # cells, for a search to the end of the game to have any hope
_QUICK_PLIES = 6  # under gravity, such a win is found or ruled out at almost no cost
_TRIAL_GAMES = 4

# Who wins under best play, and a move that keeps a win or a draw.
Result: TypeAlias = tuple[Player | None, int | None]


class SearchPaused(Exception):
    """Stops a search that is to be taken up again, so the `Searcher` keeps its table."""


class _OutOfNodes(SearchPaused):
    """A block has used the nodes that `Searcher.at_most` gave it."""


class Searcher(ABC):
    """Runs searches on unfinished boards of the same rules, and counts their `nodes` together.

    They share one transposition table. Between slices of work it calls `check`, which stops the
    search by raising. A limit `within` is in plies from the board given, and ``None`` is no limit.
    """

    nodes_per_millisecond = 1000  # roughly, for budgets that must not depend on the clock
    most_cells_to_count_down = 30  # in `_plies_to_win`

    def __init__(
        self, check: Callable[[], None], memory: int | None = None, threads: int = 1
    ) -> None:
        self.nodes = 0
        self._check, self._threads = check, threads
        self._memory = DEFAULT_MEMORY if memory is None else memory
        self._most_nodes = math.inf
        self._failures = Counter[Board]()  # the tries at each board that have proved nothing

    @property
    def has_given_up(self) -> bool:
        return bool(self._failures)

    @abstractmethod
    def winning_move(self, board: Board, within: int | None = None) -> int | None:
        """Return a move that forces a win, if any does. It wins at once if any does."""

    @abstractmethod
    def saving_move(self, board: Board, within: int | None = None) -> int | None:
        """Return a move after which the opponent cannot force a win, if there is one."""

    @abstractmethod
    def close(self) -> None:
        """Free the table now."""

    def verdict(self, board: Board) -> Result:
        if (move := self.winning_move(board)) is not None:
            return board.turn, move
        if (move := self.saving_move(board)) is not None:
            return None, move
        return board.turn.other, None

    def attempt(self, board: Board) -> Result:
        """Return the `verdict`, or raise `OutOfReachError` where that may never come.

        The next attempt at the same board tries harder.
        """
        return self.verdict(board)

    def move_wins(self, board: Board, move: int, within: int) -> bool:
        after = board.play(move)
        if after.is_over or within == 1:
            return after.winner is board.turn
        return self.saving_move(after, within - 1) is None

    def move_loses(self, board: Board, move: int, within: int | None = None) -> bool:
        after = board.play(move)
        if after.is_over or within == 1:
            return after.winner is after.turn
        return self.winning_move(after, within and within - 1) is not None

    def outcome(self, board: Board) -> tuple[Player | None, int]:
        """Return the winner and the plies left, on a board that may be finished."""
        if board.is_over:
            return board.winner, 0
        if winner := self.verdict(board)[0]:
            return winner, self._plies_to_win(board, winner)
        if overrides(board.rules, "legal_moves"):
            return None, len(self.line(board, None, 0))
        return None, count_free(board)

    def outcomes(self, board: Board) -> dict[int, Outcome]:
        found: dict[int, Outcome] = {}
        for moves in mirrored_moves(board):
            for move in moves:
                # The line of a draw follows the lowest moves, which a mirror does not keep.
                if move == moves[0] or found[moves[0]].winner is None:
                    winner, plies = self.outcome(board.play(move))
                found[move] = outcome_for(board.turn, winner, plies + 1)
        return {move: found[move] for move in board.legal_moves}

    def solution(self, board: Board) -> tuple[Player | None, int, Iterator[int]]:
        """Return the winner, the plies left and the best moves, each searched as it is read.

        This is far cheaper than `outcomes`, as it never asks how bad a bad move is.
        """
        winner, plies = self.outcome(board)
        return winner, plies, self._best_moves(board, winner, plies)

    def line(self, board: Board, winner: Player | None, plies: int) -> list[int]:
        """Return the lowest best move of each position to the end, given the board's `outcome`."""
        line: list[int] = []
        while not board.is_over:
            line.append(next(self._best_moves(board, winner, plies - len(line))))
            board = board.play(line[-1])
        return line

    def slower_losses(self, board: Board, moves: Iterable[int]) -> Iterator[int]:
        """On a lost board, yield each of the moves that holds out longer than those before it."""
        plies = 1
        for move in moves:
            while not self.move_loses(board, move, plies):
                plies += 1
                yield move

    def quickest_win(self, board: Board) -> int:
        """On a won board, return a move that wins soonest."""
        wins = (self.winning_move(board, plies) for plies in count(1))
        return next(move for move in wins if move is not None)

    @contextmanager
    def at_most(self, nodes: float) -> Iterator[None]:
        """Leave the block once it has searched about so many nodes."""
        outer = self._most_nodes
        self._most_nodes = min(outer, self.nodes + nodes)
        try:
            yield
        except _OutOfNodes:
            if self.nodes > outer:
                raise
        finally:
            self._most_nodes = outer

    def _best_moves(self, board: Board, winner: Player | None, plies: int) -> Iterator[int]:
        def is_best(move: int) -> bool:
            if winner is board.turn:
                return self.move_wins(board, move, plies)
            if winner is None:
                return not self.move_loses(board, move)
            return plies == 1 or not self.move_loses(board, move, plies - 1)

        has_one = False
        for move in board.legal_moves:
            if (move == board.legal_moves[-1] and not has_one) or is_best(move):
                has_one = True
                yield move

    def _plies_to_win(self, board: Board, winner: Player) -> int:
        """Count up, since short wins are far cheaper to rule out than long ones.

        Under gravity most wins come as the board fills up, so there it soon counts down instead.
        """
        free = count_free(board)
        endings = range(1, free + 1)
        if not overrides(board.rules, "winner"):  # then the winner moves last
            endings = endings[winner is not board.turn :: 2]
        counts_down = board.rules.gravity and free <= self.most_cells_to_count_down
        while len(endings) > 1 and not (counts_down and endings[0] > _QUICK_PLIES):
            if self._wins_within(board, winner, endings[0]):
                return endings[0]
            endings = endings[1:]
        while len(endings) > 1 and self._wins_within(board, winner, endings[-2]):
            endings = endings[:-1]
        return endings[-1]

    def _wins_within(self, board: Board, player: Player, plies: int) -> bool:
        if player is board.turn:
            return self.winning_move(board, plies) is not None
        return self.saving_move(board, plies) is None

    def _report(self, nodes: int) -> None:
        """End a slice of work, after so many nodes in all."""
        self.nodes = nodes
        checkpoint(nodes)
        self._check()
        if nodes > self._most_nodes:
            raise _OutOfNodes


def count_free(board: Board) -> int:
    return board.rules.cell_count - board.state.bit_count()


def has_in_play_at_most(cells: int, board: Board) -> bool:
    """Return whether the rest of the game is played on no more cells than that.

    Where the rules may keep cells out of play, a few random games show which ones they offer.
    """
    if count_free(board) <= cells:
        return True
    if board.rules.gravity or not overrides(board.rules, "legal_moves"):
        return False
    offered, random = set[int](), Random(0)
    for _ in range(_TRIAL_GAMES):
        position = board
        while not position.is_over:
            offered.update(position.legal_moves)
            if len(offered) > cells:
                return False
            position = position.play(random.choice(position.legal_moves))
    return True


def mirrored_moves(board: Board) -> list[list[int]]:
    """Group the legal moves that mirror each other, and so have the same result."""
    marks = cells_of(board)
    mirrors = [
        cells
        for cells in symmetries_of(board.rules)
        if all(marks[old] == mark for old, mark in zip(cells, marks, strict=True))
        and mirrored_extra(board, cells) == board.extra
    ]
    groups: dict[int, list[int]] = {}
    for move in board.legal_moves:
        groups.setdefault(min(cells[move] for cells in mirrors), []).append(move)
    return list(groups.values())


# These searchers put their questions to a backend: its prover, or its solver of one game.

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

    _search: Callable[[Board, int, NodeCallback], SearchResult] | None = None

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
