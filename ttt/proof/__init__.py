"""Who wins, proved on boards that are too large for `ttt.solve`."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple, TypeAlias

from ttt._runtime.control import Deadline
from ttt.backends.common import Buffer
from ttt.backends.threads import share, usable_cores
from ttt.board import Board, as_board, completing_moves
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.rules import STANDARD, Rules
from ttt.solver import analyze, result_for
from ttt.solver.choice import checked_limits, solver_for
from ttt.solver.results import with_html
from ttt.solver.search import DEFAULT_MEMORY, Searcher, SearchPaused, mirrored_moves

# Each round gives every open move a turn, so many times as long as in the round before.
_FIRST_TURN_SECONDS, _GROWTH = 0.001, 4

# Positions differ greatly in work, so each thread takes many small batches.
_BATCHES_PER_THREAD, _LARGEST_BATCH = 64, 1024


def proved_values(board: Board, time_limit: float | None = None) -> Iterator[tuple[int, int]]:
    """Yield ``(move, value)`` as each is proved, the easy ones first, until the time is up."""
    deadline = turn = Deadline(time_limit)
    if board.rules is STANDARD:
        yield from ((move, outcome.value) for move, outcome in analyze(board).items())
        return

    def check() -> None:
        if turn.remaining() <= 0:
            raise SearchPaused

    waiting, out_of_reach = [], []
    for moves in mirrored_moves(board):
        if (after := board.play(moves[0])).is_over:
            yield from ((move, result_for(board.turn, after.winner)) for move in moves)
        else:
            waiting.append((after, moves))

    judge, seconds = solver_for(board.rules, check), _FIRST_TURN_SECONDS
    while waiting:
        this_round, waiting = waiting, []
        for done, (after, moves) in enumerate(this_round):
            if (left := deadline.remaining()) <= 0:
                return
            to_come = len(this_round) - done
            turn = Deadline(min(seconds, left / to_come) if waiting or to_come > 1 else left)
            try:
                winner, _ = judge.verdict(after)
            except SearchPaused:
                waiting.append((after, moves))
            except OutOfReachError:
                out_of_reach.append((after, moves))
            else:
                yield from ((move, result_for(board.turn, winner)) for move in moves)
        seconds *= _GROWTH
        if deadline.is_set and not waiting:  # the time that is left goes to harder attempts
            waiting, out_of_reach = out_of_reach, []


def label(rules: Rules, cells: Buffer, results: Buffer, deadline: Deadline) -> None:
    """Fill `results` with +1, 0 or -1 for the side to move.

    Both buffers are flat and of int8. `cells` holds positions of at most 64 cells, finished or
    not, that a game which X began can reach.
    """
    cells, results, size = memoryview(cells), memoryview(results), rules.rows * rules.cols
    threads = usable_cores()
    judge = solver_for(rules, deadline.check, DEFAULT_MEMORY // threads)
    assert isinstance(judge, Searcher)

    def work(batches: Iterator[range]) -> Generator[None, None, None]:
        with closing(judge.new_prover(rules)) as search:
            for batch in batches:
                start, stop = batch.start, batch.stop
                yield from search.label(cells[start * size : stop * size], results[start:stop])
                yield

    batch_size = min(1 + len(results) // (threads * _BATCHES_PER_THREAD), _LARGEST_BATCH)
    share(work, len(results), batch_size, threads, deadline)


__all__ = ["Proof", "prove", "values"]

_Verdict: TypeAlias = tuple[Player | None, int | None]


class Proof(NamedTuple):
    """The `winner` (``None`` for a draw), a `move` that keeps that, and the `nodes` searched."""

    winner: Player | None
    move: int | None
    nodes: int


def prove(
    board: Board, *, time_limit: float | None = None, threads: int = 1, memory: int | None = None
) -> Proof:
    """Return who wins with best play, and one move that keeps that result.

    The move wins at once if any does, but otherwise need not be the quickest. It is ``None`` on a
    finished board. The search uses up to `threads` cores, and `memory` bytes in all: 256 MiB by
    default, and at least 64 KiB. These and the backend may change `move` and `nodes`, but never
    the winner.

    Raises `TimeoutError` after `time_limit` seconds, and `MemoryError` if an allocation fails.
    Beyond 64 cells, and under `exactly`, it uses the engine's search, and raises `OutOfReachError`
    if that decides nothing: at the time limit, or soon if there is none.

    >>> from ttt import Rules
    >>> prove(Board(Rules(4, 4, 3))).winner
    Player.X
    """
    board, deadline = as_board(board), Deadline(time_limit)
    memory, threads = checked_limits(memory, threads)
    if board.is_over:
        return Proof(board.winner, None, 0)
    judge = solver_for(board.rules, deadline.check, memory, threads)
    verdict = _persist(partial(judge.verdict, board), deadline)
    return proof_of(board, verdict, judge.nodes)


def values(board: Board, *, time_limit: float | None = None) -> dict[int, int | None]:
    """Return each legal move's value for the mover: +1, 0 or -1, or ``None`` if not proved.

    The moves share `time_limit`, and at the limit it returns what it has.

    >>> values(Board.parse("OOX/X../..."))
    {4: 1, 5: 1, 6: -1, 7: 1, 8: 1}
    """
    found: dict[int, int | None] = dict.fromkeys(as_board(board).legal_moves)
    found.update(proved_values(board, time_limit))
    return with_html(board, found)


def _persist(attempt: Callable[[], _Verdict], deadline: Deadline) -> _Verdict:
    """A time limit is there to be used, so what is out of reach is tried until it has passed."""
    has_failed = False
    while True:
        try:
            return attempt()
        except OutOfReachError:
            if not deadline.is_set:
                raise
            has_failed = True
        except TimeoutError as error:
            if has_failed:
                raise OutOfReachError(f"no win by threats for either side, and {error}") from None
            raise


def proof_of(board: Board, verdict: _Verdict, nodes: int) -> Proof:
    winner, move = verdict
    if move is None:  # every move loses, but a block is better advice than losing at once
        blocks = completing_moves(board, board.turn.other)
        move = next(blocks, board.legal_moves[0])
    return Proof(winner, move, nodes)
