"""Proves many positions at once, with one table and one thread for each core."""

import math
from array import array
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

from ttt._runtime.control import Deadline, as_step
from ttt._runtime.tasks import results_of
from ttt.backends.common import Buffer
from ttt.backends.threads import share, usable_cores
from ttt.board import Board, new_board
from ttt.errors import OutOfReachError
from ttt.player import Player
from ttt.proof import FIRST_TURN_SECONDS, TURN_GROWTH, MoveProver
from ttt.rules import Rules
from ttt.solver import result_for
from ttt.solver.choice import has_prover, solver_for
from ttt.solver.search import DEFAULT_MEMORY, BackendSearcher, Prover, count_free, mirrored_moves
from ttt.states import packed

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
