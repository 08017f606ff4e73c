"""Proves many positions at once, with one table and one thread for each core."""

import math
from array import array
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress

from ttt._runtime.control import Deadline, as_step
from ttt.backends.common import Buffer
from ttt.backends.threads import share, usable_cores
from ttt.board import Board, new_board, x_first_state
from ttt.player import Player
from ttt.proof import proved_values
from ttt.rules import STANDARD, Rules, cell_for_move
from ttt.solver import result_for
from ttt.solver.choice import has_prover, solver_for
from ttt.solver.provers import BackendSearcher, Prover
from ttt.solver.search import DEFAULT_MEMORY, free_cells
from ttt.states import packed, unpacked

# Positions differ greatly in work, so each thread takes many small batches.
_BATCHES_PER_THREAD, _LARGEST_BATCH = 64, 1024


def label(rules: Rules, cells: Buffer, results: Buffer, deadline: Deadline) -> None:
    """Fill `results` with +1, 0 or -1 for the side to move, or raise as `ttt.prove` does.

    Both buffers are flat and of int8. `cells` holds positions, finished or not, that a game which X
    began can reach. A position must be no more than its marks.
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
        with closing(_new_prover(rules, threads)) as prover:
            for batch in batches:
                start, stop = batch.start, batch.stop
                yield from prover.label(cells[start * size : stop * size], results[start:stop])
                yield

    threads = usable_cores()
    batch_size = min(1 + len(results) // (threads * _BATCHES_PER_THREAD), _LARGEST_BATCH)
    share(work, len(results), batch_size, threads, deadline)


def move_values(
    boards: Sequence[Board], deadline: Deadline, threads: int | None = None
) -> "array[float]":
    """Return each move's value for the mover, as float32, `rules.move_count` to a board.

    The boards have the same rules. A value is NaN if the move is illegal or was not proved in time.
    The fullest boards go first, since they are the quickest.
    """
    if not boards:
        return array("f")
    rules, width = boards[0].rules, boards[0].rules.move_count
    found = array("f", [math.nan]) * (len(boards) * width)
    order = sorted(range(len(boards)), key=lambda row: free_cells(boards[row]))

    if rules is STANDARD or not has_prover(rules):
        for done, row in enumerate(order):
            with as_step(done):
                for move, value in proved_values(
                    boards[row], deadline.remaining(), deadline.cancel
                ):
                    found[row * width + move] = value
        return found

    def work(batches: Iterator[range]) -> Generator[None, None, None]:
        with closing(_new_prover(rules, count)) as prover:
            for batch in batches:
                for row in order[batch.start : batch.stop]:
                    for move, cells in _following(boards[row]):
                        result = array("b", [0])
                        yield from prover.label(cells, result)
                        found[row * width + move] = -result[0]
                    yield

    count = min(threads or usable_cores(), usable_cores())
    with suppress(TimeoutError):
        share(work, len(boards), 1, count, deadline)
    return found


def _following(board: Board) -> Iterator[tuple[int, "array[int]"]]:
    """Yield each legal move and the cells after it, with the colours of a game that X began."""
    state, rules = x_first_state(board), board.rules
    cells = array("b", unpacked(state, rules.cell_count))
    for move in board.legal_moves:
        after = cells[:]
        after[cell_for_move(rules, state, move)] = 1 + state.bit_count() % 2
        yield move, after


def _new_prover(rules: Rules, threads: int) -> Prover:
    """Return a prover for one of so many threads."""
    searcher = solver_for(rules, lambda: None, DEFAULT_MEMORY // threads)
    assert isinstance(searcher, BackendSearcher)
    return searcher.new_prover(rules)
