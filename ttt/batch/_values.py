"""Exact values in bulk: of positions, and of every move in them."""

import time
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ttt._runtime.checks import at_least
from ttt._runtime.control import Deadline
from ttt.batch._lookups import index
from ttt.batch.arrays import Array, States
from ttt.batch.storage import PACKED, Grids, position_table, read_states
from ttt.board import Board, new_board, positions
from ttt.player import Player
from ttt.rules import Rules
from ttt.solver import analyze, result_for, solve
from ttt.states import CELLS

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A board's state, first player and extra. A pickled `Board` would be parsed and checked again.
_Position: TypeAlias = tuple[int, Player, int]

# Positions differ greatly in work, so each worker should get many tasks.
_USUAL_TASKS, _LARGEST_TASK = 64, 1024


def value(
    states: States, *, rules: Rules | None = None, time_limit: float | None = None
) -> NDArray[np.int8]:
    """Return +1, 0 or -1 for the side to move under best play, for each reachable state.

    Where C has a solver for the game, it uses every core. It reaches as far as `ttt.prove`, and
    raises `TimeoutError` after `time_limit` seconds. `values` keeps what it has proved instead.
    """
    deadline = Deadline(time_limit)
    storage, array = read_states(states, rules)
    if storage is PACKED:
        return PACKED.look_up(position_table(_value_on_3x3, np.int8), array, PACKED.board)
    from ttt.proof import bulk, prove  # 3×3 needs none of the search

    if isinstance(storage, Grids):
        storage.require_reachable(array)
        cells, results = array.astype(np.int8, order="C"), np.empty(array.shape[:-2], np.int8)
        bulk.label(storage.rules, cells.ravel(), results.ravel(), deadline)
        return results
    found = [
        result_for(board.turn, prove(board, time_limit=deadline.remaining()).winner)
        for board in storage.boards(array)
    ]
    return np.array(found, np.int8).reshape(storage.leading_shape(array))


def values(
    states: States,
    *,
    rules: Rules | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
) -> NDArray[np.float32]:
    """Return each move's value for the mover, +1, 0 or -1, in the shape ``(n, moves)``.

    A value is NaN if the move is illegal or was not proved within `time_limit` seconds, which is
    for the whole call. The fullest boards go first, since they are the quickest.

    Where C has a solver for the game, it uses up to `threads` cores: by default, all. With an
    `executor`, the positions are shared among its workers instead, and each of its tasks uses
    `threads` or else one. The machines of a cluster must agree on the time of day.

    >>> values([Board.parse("OOX/X../...")]).tolist()
    [[nan, nan, nan, nan, 1.0, 1.0, -1.0, 1.0, 1.0]]
    """
    deadline = Deadline(time_limit)
    threads = None if threads is None else at_least(1, threads, "threads")
    storage, array = read_states(states, rules)
    if storage is PACKED:
        indexes = index(array)
        return _values_on_3x3().take(indexes, axis=0)
    from ttt.proof.bulk import move_values

    if isinstance(storage, Grids):
        storage.require_reachable(array)
    boards = storage.boards(array)
    if executor is None:
        found = np.array(move_values(boards, deadline, threads), np.float32)
    else:
        found = _on_executor(executor, storage.rules, boards, deadline, threads or 1)
    return found.reshape(*storage.leading_shape(array), storage.rules.move_count)


def _on_executor(
    executor: "Executor", rules: Rules, boards: Sequence[Board], deadline: Deadline, threads: int
) -> Array:
    from ttt._runtime.tasks import results_from

    # With a limit, the quick ones go first. Without, they go last, so the workers end together.
    marks = [board.state.bit_count() for board in boards]
    order = sorted(range(len(boards)), key=marks.__getitem__, reverse=deadline.is_set)
    size = min(1 + len(boards) // _USUAL_TASKS, _LARGEST_TASK)
    parts = [order[start : start + size] for start in range(0, len(order), size)]
    packed = [(board.state, board.first, board.extra) for board in boards]
    # A task cannot know how long it has waited, so it is told the time of day at which to stop.
    end = time.time() + deadline.remaining()
    tasks = [partial(_task, rules, [packed[row] for row in part], end, threads) for part in parts]
    found = np.empty((len(boards), rules.move_count), np.float32)
    for part, result in zip(parts, results_from(executor, tasks), strict=True):
        found[part] = result.reshape(len(part), -1)
    return found


def _task(rules: Rules, packed: list[_Position], end: float, threads: int) -> Array:
    from ttt.proof.bulk import move_values

    boards = [new_board(state, rules, first, extra) for state, first, extra in packed]
    return np.array(move_values(boards, Deadline(max(end - time.time(), 0)), threads), np.float32)


def _value_on_3x3(board: Board) -> int:
    return result_for(board.turn, solve(board).winner)


@cache
def _values_on_3x3() -> NDArray[np.float32]:
    """Return a row for each `Board.index`."""
    table = np.full((len(positions()), CELLS), np.nan, np.float32)
    for row, board in zip(table, positions(), strict=True):
        for move, outcome in analyze(board).items():
            row[move] = outcome.value
    return table
