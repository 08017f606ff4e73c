"""Drives the searches beyond 3×3, and builds exact results from their yes-or-no answers."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count
from typing import Protocol

from ttt._runtime.control import checkpoint
from ttt.backends.chosen import connect4, prover
from ttt.backends.common import Buffer
from ttt.backends.fast_paths import MOST_SOLVABLE_CELLS
from ttt.backends.threads import usable_cores
from ttt.board import Board, cells_of
from ttt.player import Player
from ttt.referee import symmetries_of
from ttt.rules import Rules, central_move
from ttt.solver.results import Outcome

NO_LIMIT = MOST_SOLVABLE_CELLS
DEFAULT_MEMORY = 256 << 20

# For each player, turns a board's cells into the binary digits of its marks.
_DIGITS = {
    Player.X: bytes.maketrans(b"\0\1\2", b"010"),
    Player.O: bytes.maketrans(b"\0\1\2", b"001"),
}


class SearchPaused(Exception):
    """Stops a search that is to be taken up again, so the `Searcher` keeps its table."""


class Prover(Protocol):
    """What a `Searcher` asks of a backend. ``backends/python/_prover.py`` says what each does."""

    @property
    def nodes(self) -> int: ...
    @property
    def move(self) -> int | None: ...
    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]: ...
    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]: ...
    def close(self) -> None: ...


class Searcher:
    """Runs searches on unfinished boards of the same rules, and counts their `nodes` together.

    They share one transposition table. Between slices of work it calls `check`, which stops the
    search by raising.
    """

    an_extra_mark_can_harm = False

    def __init__(
        self, check: Callable[[], None], memory: int | None = None, threads: int = 1
    ) -> None:
        self.nodes = 0
        self._check = check
        self._memory = DEFAULT_MEMORY if memory is None else memory
        self._threads = min(threads, usable_cores()) if threads > 1 else 1
        self.prover: Prover | None = None  # made for the first question

    def new_prover(self, rules: Rules) -> Prover:
        return prover.Prover(rules, self._memory, self._threads)

    def winning_move(self, board: Board, within: int = NO_LIMIT) -> int | None:
        """Return a move that forces a win `within` so many of the mover's moves, if any does."""
        return self._ask(board, True, within)

    def saving_move(self, board: Board, within: int = NO_LIMIT) -> int | None:
        """Return a move that does not lose `within` so many of the opponent's, if there is one."""
        return self._ask(board, False, within)

    def verdict(self, board: Board) -> tuple[Player | None, int | None]:
        """Return who wins under best play, and a move that keeps a win or a draw."""
        if (move := self.winning_move(board)) is not None:
            return board.turn, move
        if not board.state and not self.an_extra_mark_can_harm:
            # Whoever begins cannot win, and the opponent would be beginning a mark behind.
            return None, central_move(board.rules)
        if (move := self.saving_move(board)) is not None:
            return None, move
        return board.turn.other, None

    def move_wins(self, board: Board, move: int, within: int) -> bool:
        """Return whether a move forces a win `within` so many of the mover's, itself counted."""
        after = board.play(move)
        if after.is_over or within == 1:
            return after.winner is not None
        return self.saving_move(after, within - 1) is None

    def move_loses(self, board: Board, move: int, within: int = NO_LIMIT) -> bool:
        """Return whether a move lets the opponent force a win `within` so many of its moves."""
        after = board.play(move)
        return not after.is_over and within > 0 and self.winning_move(after, within) is not None

    def outcome(self, board: Board) -> tuple[Player | None, int]:
        """Return the winner and the plies left, on a board that may be finished."""
        winner = board.winner if board.is_over else self.verdict(board)[0]
        if winner is None or board.is_over:
            return winner, 0 if board.is_over else free_cells(board)
        return winner, 2 * self._moves_to_win(board, winner) - (winner is board.turn)

    def outcomes(self, board: Board) -> dict[int, Outcome]:
        found = {}
        for moves in mirrored_moves(board):
            winner, plies = self.outcome(board.play(moves[0]))
            found.update(dict.fromkeys(moves, Outcome(winner, plies + 1)))
        return {move: found[move] for move in board.legal_moves}

    def solution(self, board: Board) -> tuple[Player | None, int, Iterator[int]]:
        """Return the winner, the plies left and the best moves, each searched as it is read.

        This is far cheaper than `outcomes`, as it never asks how bad a bad move is.
        """
        winner, plies = self.outcome(board)

        def is_best(move: int) -> bool:
            if winner is board.turn:
                return self.move_wins(board, move, within=(plies + 1) // 2)
            return not self.move_loses(board, move, plies // 2 - 1 if winner else NO_LIMIT)

        return winner, plies, filter(is_best, board.legal_moves)

    def close(self) -> None:
        """Free the table now."""
        if self.prover:
            self.prover.close()
            self.prover = None

    def _moves_to_win(self, board: Board, winner: Player) -> int:
        # Short wins are far cheaper to rule out than long ones, so counting up wastes little.
        return next(moves for moves in count(1) if self._wins_within(board, winner, moves))

    def _wins_within(self, board: Board, player: Player, moves: int) -> bool:
        if player is board.turn:
            return self.winning_move(board, moves) is not None
        return self.saving_move(board, moves) is None

    def _ask(self, board: Board, attacking: bool, within: int) -> int | None:
        self._check()
        if self.prover is None:
            self.prover = self.new_prover(board.rules)
        mine, theirs = bitboards(board, board.turn)

        nodes_before = self.nodes - self.prover.nodes
        try:
            with closing(self.prover.search(mine, theirs, attacking, within)) as slices:
                for _ in slices:
                    self._report(nodes_before + self.prover.nodes)
                    self._check()
            self._report(nodes_before + self.prover.nodes)
        except SearchPaused:
            raise
        except BaseException:
            self.close()
            raise
        return self.prover.move

    def _report(self, nodes: int) -> None:
        self.nodes = nodes
        checkpoint(nodes)


def bitboards(board: Board, player: Player) -> tuple[int, int]:
    """Return the player's marks and the other's, with bit i for cell i."""
    cells = cells_of(board)[::-1]
    return int(cells.translate(_DIGITS[player]), 2), int(cells.translate(_DIGITS[player.other]), 2)


def free_cells(board: Board) -> int:
    return len(board) - board.state.bit_count()


def mirrored_moves(board: Board) -> list[list[int]]:
    """Group the legal moves that mirror each other, and so have the same outcome."""
    marks = cells_of(board)
    mirrors = [
        cells
        for cells in symmetries_of(board.rules)
        if all(marks[old] == mark for old, mark in zip(cells, marks, strict=True))
    ]
    groups: dict[int, list[int]] = {}
    for move in board.legal_moves:
        groups.setdefault(min(cells[move] for cells in mirrors), []).append(move)
    return list(groups.values())


_QUICK = 3  # a win in so many moves is found or ruled out at almost no cost


class GravitySearcher(Searcher):
    an_extra_mark_can_harm = True

    def new_prover(self, rules: Rules) -> Prover:
        return connect4.Solver(rules, self._memory, self._threads)

    def _moves_to_win(self, board: Board, winner: Player) -> int:
        """Count down, since most wins come as the board fills up, and the table helps that way."""
        moves = (free_cells(board) + (winner is board.turn)) // 2
        for quick in range(1, min(_QUICK + 1, moves)):
            if self._wins_within(board, winner, quick):
                return quick
        while moves > _QUICK + 1 and self._wins_within(board, winner, moves - 1):
            moves -= 1
        return moves
