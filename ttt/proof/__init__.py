"""Who wins, proved on boards that are too large for `ttt.solve`."""

import math
from array import array
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from threading import Event
from typing import NamedTuple

from ttt._runtime.control import Deadline, as_step, results_of
from ttt.backends import Buffer
from ttt.backends.threads import share, usable_cores
from ttt.board import Board, as_board, completing_moves, new_board
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.rules import STANDARD, Rules
from ttt.solver import (
    analyze,
    best_move,
    checked_limits,
    has_prover,
    is_quick_to_solve,
    result_for,
    solver_for,
    with_html,
)
from ttt.solver.lines import open_lines
from ttt.solver.search import (
    DEFAULT_MEMORY,
    BackendSearcher,
    Prover,
    Result,
    Searcher,
    SearchPaused,
    count_free,
    mirrored_moves,
)
from ttt.states import packed

__all__ = ["Proof", "best_line", "prove", "values"]

# Each round gives every open move a turn, so many times as long as in the round before.
FIRST_TURN_SECONDS, TURN_GROWTH = 0.001, 4

_NODES_TO_TIDY_A_LINE = 1500  # for each move, where the shortest line may be out of reach


class Proof(NamedTuple):
    """The `winner` (``None`` for a draw), a `move` that keeps that, and the `nodes` searched."""

    winner: Player | None
    move: int | None
    nodes: int


def prove(
    board: Board,
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
    cancel: Event | None = None,
) -> Proof:
    """Return who wins with best play, and one move that keeps that result.

    The move wins at once if any does, but otherwise need not be the quickest. It is ``None`` on a
    finished board. The search uses up to `threads` cores, and `memory` bytes in all: 256 MiB by
    default, and at least 64 KiB. These and the backend may change `move` and `nodes`, but never
    the winner.

    Raises `TimeoutError` after `time_limit` seconds or once `cancel` is set, and `MemoryError` if
    an allocation fails. In a game that no prover knows, with more than 25 cells in play, a search
    that decides nothing raises `OutOfReachError`: at the time limit, or soon if there is none.

    >>> from ttt import Rules
    >>> prove(Board(Rules(4, 4, 3))).winner
    Player.X
    """
    board, deadline = as_board(board), Deadline(time_limit, cancel)
    memory, threads = checked_limits(memory, threads)
    if board.is_over:
        return Proof(board.winner, None, 0)
    with closing(solver_for(board.rules, deadline.check, memory, threads)) as searcher:
        return proof_of(board, _settle(searcher, board, deadline), searcher.nodes)


def values(
    board: Board,
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
    cancel: Event | None = None,
) -> dict[int, int | None]:
    """Return each legal move's value for the mover: +1, 0 or -1, or ``None`` if not proved.

    The moves share `time_limit`. At the limit, or once `cancel` is set, it returns what it has.
    `threads` and `memory` are as in `prove`.

    >>> values(Board.parse("OOX/X../..."))
    {4: 1, 5: 1, 6: -1, 7: 1, 8: 1}
    """
    found: dict[int, int | None] = dict.fromkeys(as_board(board).legal_moves)
    found.update(proved_values(board, time_limit, cancel, *checked_limits(memory, threads)))
    return with_html(board, found)


def best_line(
    board: Board,
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
    cancel: Event | None = None,
) -> tuple[int, ...]:
    """Return proved play to the end of the game: every move keeps the result of best play.

    With at most 16 cells in play, and in Connect Four, each move is `ttt.best_move`. On larger
    boards the winner hurries and the loser holds out as far as a short search can tell. It reaches
    as far as `prove`, with the same arguments and errors.

    >>> best_line(Board.parse("XO./.../..."))
    (3, 6, 4, 2, 5)
    """
    board, deadline, line = as_board(board), Deadline(time_limit, cancel), []
    memory, threads = checked_limits(memory, threads)
    if board.rules is STANDARD:
        while not board.is_over:
            line.append(best_move(board))
            board = board.play(line[-1])
        return tuple(line)

    with closing(solver_for(board.rules, deadline.check, memory, threads)) as searcher:
        while not board.is_over and not is_quick_to_solve(board):
            # Once the result is proved, the search of what follows is sure to end.
            result = searcher.verdict(board) if line else _settle(searcher, board, deadline)
            line.append(_natural_move(searcher, board, result))
            board = board.play(line[-1])
        return (*line, *searcher.line(board, *searcher.outcome(board)))


class MoveProver:
    """Proves the values of moves, a short turn at a time, with one table for all of them."""

    def __init__(
        self, rules: Rules, deadline: Deadline, memory: int | None, threads: int = 1
    ) -> None:
        self._deadline = self._turn = deadline
        self._searcher = solver_for(rules, self._check, memory, threads)

    def value(self, board: Board, move: int, seconds: float) -> int | None:
        """Return the value for the mover, or ``None`` if the time was too short.

        Raises `OutOfReachError` as `Searcher.attempt` does.
        """
        if (after := board.play(move)).is_over:
            return result_for(board.turn, after.winner)
        if seconds := min(seconds, self._deadline.remaining()):
            self._turn = Deadline(seconds, self._deadline.cancel)
            with suppress(SearchPaused):
                return result_for(board.turn, self._searcher.attempt(after)[0])
        return None

    def close(self) -> None:
        self._searcher.close()

    def _check(self) -> None:
        if not self._turn.remaining():
            raise SearchPaused


def proved_values(
    board: Board,
    time_limit: float | None = None,
    cancel: Event | None = None,
    memory: int | None = None,
    threads: int = 1,
) -> Iterator[tuple[int, int]]:
    """Yield ``(move, value)`` as each is proved, the easy ones first, until the time is up."""
    deadline = Deadline(time_limit, cancel)
    if board.rules is STANDARD:
        yield from ((move, outcome.value) for move, outcome in analyze(board).items())
        return

    # The first round takes no time, and so settles just the moves that end the game.
    waiting, out_of_reach, seconds = mirrored_moves(board), list[list[int]](), 0.0
    with closing(MoveProver(board.rules, deadline, memory, threads)) as prover:
        while waiting:
            this_round, waiting = waiting, []
            for done, moves in enumerate(this_round):
                to_come = len(this_round) - done
                is_last = seconds and to_come == 1 and not waiting
                turn = math.inf if is_last else min(seconds, deadline.remaining() / to_come)
                try:
                    if (value := prover.value(board, moves[0], turn)) is None:
                        waiting.append(moves)
                    else:
                        yield from ((move, value) for move in moves)
                except OutOfReachError:
                    out_of_reach.append(moves)
            if not deadline.remaining():
                return
            seconds = seconds * TURN_GROWTH or FIRST_TURN_SECONDS
            if deadline.is_set and not waiting:  # the time that is left goes to harder attempts
                waiting, out_of_reach = out_of_reach, []


def proof_of(board: Board, result: Result, nodes: int) -> Proof:
    winner, move = result
    return Proof(winner, _last_stands(board, board.legal_moves)[0] if move is None else move, nodes)


def _settle(searcher: Searcher, board: Board, deadline: Deadline) -> Result:
    """A time limit is there to be used. Without one, a search that may never end is given up."""
    if not deadline.is_set:
        return searcher.attempt(board)
    try:
        return searcher.verdict(board)
    except TimeoutError as error:
        if searcher.has_given_up:
            raise OutOfReachError(f"no forced win for either side was found: {error}") from None
        raise


def _last_stands(board: Board, moves: Iterable[int]) -> list[int]:
    """Order the moves of a lost board: blocks come first, and a move that ends the game last."""
    blocks = set(completing_moves(board, board.turn.other))
    return sorted(moves, key=lambda move: (board.play(move).is_over, move not in blocks))


def _natural_move(searcher: Searcher, board: Board, result: Result) -> int:
    """Return a move that keeps a proved result, and does not dawdle or give up early."""
    winner, move = result
    if move is None:
        moves = _last_stands(board, open_lines(board).by_urgency(board.legal_moves))
        move = moves[0]
        with searcher.at_most(_NODES_TO_TIDY_A_LINE):
            for slower in searcher.slower_losses(board, moves):
                move = slower
    elif winner:
        with searcher.at_most(_NODES_TO_TIDY_A_LINE):
            return searcher.quickest_win(board)
    return move


# Many positions are proved at once, with one table and one thread for each core.

# Positions differ greatly in work, so each thread takes many small batches.
_BATCHES_PER_THREAD, _LARGEST_BATCH = 64, 1024


def label(
    rules: Rules, cells: Buffer, results: Buffer, deadline: Deadline, threads: int | None = None
) -> None:
    """Fill `results` with +1, 0 or -1 for the side to move, or raise as `ttt.prove` does.

    Both buffers are flat and of int8. `cells` holds positions, finished or not, that a game which X
    began can reach. A position must be no more than its marks. After a `TimeoutError`, each result
    is either final or untouched.
    """
    cells, results, size = memoryview(cells), memoryview(results), rules.cell_count
    if not has_prover(rules):
        with closing(solver_for(rules, deadline.check)) as searcher:
            settle = searcher.verdict if deadline.is_set else searcher.attempt
            for done in range(len(results)):
                state = packed(bytes(cells[done * size : (done + 1) * size]))
                board = new_board(state, rules, Player.X)
                with as_step(done):
                    winner = board.winner if board.is_over else settle(board)[0]
                results[done] = result_for(board.turn, winner)
        return

    def work(batches: Iterator[range]) -> Generator[None, None, None]:
        with closing(_new_prover(rules, count)) as prover:
            for batch in batches:
                start, stop = batch.start, batch.stop
                found = array("b", bytes(len(batch)))  # C writes provisional values there
                yield from prover.label(cells[start * size : stop * size], found)
                results[start:stop] = memoryview(found)
                yield

    count = min(threads or usable_cores(), usable_cores())
    batch_size = min(1 + len(results) // (count * _BATCHES_PER_THREAD), _LARGEST_BATCH)
    share(work, len(results), batch_size, count, deadline)


def move_values(
    boards: Sequence[Board], deadline: Deadline, threads: int | None = None
) -> "array[float]":
    """Return each move's value for the mover, as float32, `rules.move_count` to a board.

    The boards have the same rules. A value is NaN if the move is illegal or was not proved in time.
    """
    if not boards:
        return array("f")
    rules, width = boards[0].rules, boards[0].rules.move_count
    found = array("f", [math.nan]) * (len(boards) * width)

    def work(prover: MoveProver, rows: Iterator[int], seconds: float) -> list[int]:
        """Give each open move of the next rows a turn, and return the rows that stay open."""
        still_open, finished = dict[int, None](), 0
        for row in rows:
            if not deadline.remaining():
                break
            board, start = boards[row], row * width
            with as_step(finished):
                for moves in mirrored_moves(board):
                    if not math.isnan(found[start + moves[0]]):
                        continue
                    value = None
                    with suppress(OutOfReachError):
                        value = prover.value(board, moves[0], seconds)
                    if value is None:
                        still_open[row] = None
                    else:
                        for move in moves:
                            found[start + move] = value
            finished += row not in still_open
        return list(still_open)

    count = min(threads or len(boards), len(boards), usable_cores() if has_prover(rules) else 1)
    provers = [MoveProver(rules, deadline, DEFAULT_MEMORY // count) for _ in range(count)]
    # Under a time limit it goes in rounds, so that no hard move keeps the easy ones waiting.
    open_rows = sorted(range(len(boards)), key=lambda row: count_free(boards[row]))
    seconds = 0.0 if deadline.is_set else math.inf
    try:
        while open_rows and deadline.remaining():
            rows = iter(open_rows)
            tasks = [partial(work, prover, rows, seconds) for prover in provers]
            parts = list(results_of(tasks, count)) if count > 1 else [tasks[0]()]
            open_rows = [row for part in parts for row in part] if deadline.is_set else []
            fair_share = count * deadline.remaining() / (width * len(open_rows) or 1)
            seconds = max(seconds * TURN_GROWTH, fair_share, FIRST_TURN_SECONDS)
    finally:
        for prover in provers:
            prover.close()
    return found


def _new_prover(rules: Rules, threads: int) -> Prover:
    """Return a prover for one of so many threads."""
    searcher = solver_for(rules, lambda: None, DEFAULT_MEMORY // threads)
    assert isinstance(searcher, BackendSearcher)
    return searcher.new_prover(rules)
