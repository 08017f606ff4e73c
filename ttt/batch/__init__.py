"""Many games at once, on NumPy arrays. Needs the ``numpy`` extra.

On 3×3 a state is one packed integer. With any other `rules` it is a ``(rows, cols)`` grid of 0, 1
and 2. Either way it is of a game that X began. States come as a list or an integer array of any
shape, type, stride or byte order. A `Board`, or a list of them, can stand in for states, and brings
its own rules. A game whose position is more than its marks, such as Ultimate, must come that way.
Floats and bools raise `TypeError`, and a bad state raises `ValueError` naming its index.

>>> checkwin([0, 88666]).tolist()
[0, 1]
"""

# A missing NumPy must be explained before it is imported.
# ruff: noqa: E402
from ttt._runtime.checks import at_least, require_extra

require_extra(__name__, "numpy", "numpy")

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt._runtime.control import Deadline, cores, results_from
from ttt.backends import REFUSED
from ttt.backends.chosen import bulk, core
from ttt.batch.stepping import SelfPlay, Step, games, observe, play, symmetries
from ttt.batch.storage import (
    PACKED,
    Array,
    Grids,
    States,
    Storage,
    check_cells,
    integers,
    position_table,
    read_states,
    run,
)
from ttt.board import Board, positions
from ttt.player import Player, as_player
from ttt.rules import Rules, require_standard
from ttt.solver import analyze, has_prover, result_for, solve
from ttt.states import CELLS, NONE, STATES, O, X

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = [
    "SelfPlay",
    "Step",
    "ai_move",
    "best_move",
    "checkwin",
    "checkwin_player",
    "games",
    "index",
    "observe",
    "pack",
    "play",
    "symmetries",
    "unpack",
    "value",
    "values",
]


def checkwin(states: States, *, rules: Rules | None = None) -> NDArray[np.int8]:
    """Return `ttt.core.checkwin` of each arrangement: 0 in play, 1 X, 2 O, 3 drawn."""
    storage, array = read_states(states, rules, arrangements=True)
    return storage.checkwin(array)


def checkwin_player(states: States, player: int | str) -> NDArray[np.int32]:
    """Return `ttt.core.checkwin_player` of each 3×3 state."""
    array = _packed(states, "checkwin_player", "batch.checkwin", arrangements=True)
    table = _arrangement_table(core.checkwin_player, as_player(player), np.int32)
    return PACKED.look_up(table, array, PACKED.board_state)


def ai_move(states: States, player: int | str) -> NDArray[np.int8]:
    """Return `ttt.core.ai_move` of each 3×3 state, or -1 for a full board."""
    array = _packed(states, "ai_move", "agents.hard()", arrangements=True)
    table = _arrangement_table(_classic_move, as_player(player), np.int8)
    return PACKED.look_up(table, array, PACKED.board_state)


def best_move(states: States) -> NDArray[np.int8]:
    """Return `ttt.best_move` of each reachable 3×3 state, or -1 where the game is over."""
    array = _packed(states, "best_move", "ttt.best_move or agents.engine()")
    return PACKED.look_up(position_table(_best_move, np.int8), array, PACKED.board)


def index(states: States) -> NDArray[np.int32]:
    """Return `Board.index` of each reachable 3×3 state."""
    array = _packed(states, "index", "Board.state")
    return PACKED.look_up(position_table(_index, np.int32), array, PACKED.board)


def pack(cells: ArrayLike) -> NDArray[np.uint32]:
    """Return the states for a ``(..., 9)`` or ``(..., 3, 3)`` array of 0, 1 and 2."""
    array = integers(cells, "cells")
    if array.shape[-1:] != (CELLS,) and array.shape[-2:] != (3, 3):
        raise ValueError(f"cells must have the shape (..., 9) or (..., 3, 3), not {array.shape}")
    states = np.empty(array.shape[: -1 if array.shape[-1] == CELLS else -2], np.uint32)
    run(bulk.pack, [(array, np.int8)], [states], states.shape, check_cells)
    return states


def unpack(states: States) -> NDArray[np.int8]:
    """Return the cells of each state, as a ``(..., 9)`` array of 0, 1 and 2."""
    array = _packed(states, "unpack", "Board.to_list", arrangements=True)
    cells = np.empty((*array.shape, CELLS), np.int8)
    run(bulk.unpack, [(array, np.uint32)], [cells], array.shape, PACKED.board_state)
    return cells


def _packed(states: States, name: str, instead: str, *, arrangements: bool = False) -> Array:
    storage, array = read_states(states, None, arrangements=arrangements)
    require_standard(storage.rules, f"batch.{name}", instead)
    return array


@cache
def _arrangement_table(answer: Callable[[int, int], int], player: Player, dtype: Any) -> Array:
    marks = ([mark << 2 * cell for mark in (NONE, X, O)] for cell in range(CELLS))
    states = list(map(sum, product(*marks)))
    table = np.full(STATES, REFUSED, dtype)
    table[states] = [answer(state, player) for state in states]
    return table


def _classic_move(state: int, player: int) -> int:
    return -1 if state.bit_count() == CELLS else core.ai_move(state, player)


def _best_move(board: Board) -> int:
    return min(solve(board).best_moves, default=-1)


def _index(board: Board) -> int:
    return board.index


# Positions differ greatly in work, so each worker should get many tasks.
_USUAL_TASKS, _LARGEST_TASK = 32, 1024
# Each part gets fresh tables, and easy positions are proved twice as fast while those are small.
# Under a time limit only the positions of one part take turns, so it is larger.
_PART_PER_THREAD, _TIMED_PART = 512, 1 << 14
_OPEN = 2  # in place of a value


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
    from ttt.proof import label, prove  # 3×3 needs none of the search

    if isinstance(storage, Grids):
        storage.require_reachable(array)
        cells, results = array.astype(np.int8, order="C"), np.empty(array.shape[:-2], np.int8)
        label(storage.rules, cells.ravel(), results.ravel(), deadline)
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
    if isinstance(storage, Grids):
        storage.require_reachable(array)
    shape, array = storage.leading_shape(array), array.reshape(-1, *storage.shape)
    # The more marks, the quicker the proof.
    order = np.argsort(-np.count_nonzero(storage.exported(array), axis=(1, 2)), kind="stable")
    found = np.full((len(array), storage.rules.move_count), np.nan, np.float32)
    if executor is None:
        size = _TIMED_PART if deadline.is_set else _PART_PER_THREAD * (threads or cores())
        for rows in _parts(order, min(size, _TIMED_PART)):
            if deadline.remaining():
                found[rows] = _move_values(storage, array[rows], deadline, threads)
    else:
        parts = _parts(order, min(1 + len(order) // _USUAL_TASKS, _LARGEST_TASK))
        if not deadline.is_set:
            parts.reverse()  # with the quick ones last, the workers end together
        # A task cannot know how long it has waited, so it is told the time of day at which to stop.
        task = partial(_task, storage.rules, time.time() + deadline.remaining(), threads or 1)
        tasks = [partial(task, storage.portable(array[rows])) for rows in parts]
        for rows, result in zip(parts, results_from(executor, tasks), strict=True):
            found[rows] = result
    return found.reshape(*shape, storage.rules.move_count)


def _parts(rows: Array, size: int) -> list[Array]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _task(rules: Rules, end: float, threads: int, states: States) -> Array:
    storage, array = read_states(states, rules)
    return _move_values(storage, array, Deadline(max(end - time.time(), 0)), threads)


def _move_values(storage: Storage, states: Array, deadline: Deadline, threads: int | None) -> Array:
    """Return a row for each state, and NaN for what the time did not allow."""
    from ttt.proof import label, move_values  # 3×3 needs none of the search

    rules = storage.rules
    found = np.full((len(states), rules.move_count), np.nan, np.float32)
    open_rows = np.arange(len(states))
    if isinstance(storage, Grids) and has_prover(rules):
        # The prover takes a whole array without any Python between two positions.
        rows, moves = storage.observe(states)[1].nonzero()
        cells, results = storage.play(states[rows], moves), np.full(len(rows), _OPEN, np.int8)
        with suppress(TimeoutError):
            label(rules, cells.ravel(), results, deadline.part(1 / 2), threads)
        found[rows, moves] = np.where(results == _OPEN, np.nan, -results)
        open_rows = np.unique(rows[results == _OPEN])
    # This way takes turns among the moves, so that a hard one keeps no easy one waiting.
    rest = move_values(storage.boards(states[open_rows]), deadline, threads)
    found[open_rows] = np.fmax(found[open_rows], np.reshape(rest, (-1, rules.move_count)))
    return found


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
