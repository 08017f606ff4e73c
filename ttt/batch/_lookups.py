"""One answer for each state. On 3×3 each comes from a table, which is filled when first needed."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt.backends.chosen import bulk, core
from ttt.backends.common import REFUSED
from ttt.batch.arrays import Array, States, integers, run
from ttt.batch.storage import PACKED, check_cells, position_table, read_states
from ttt.board import Board
from ttt.player import Player, as_player
from ttt.rules import Rules, require_standard
from ttt.solver import solve
from ttt.states import CELLS, NONE, STATES, O, X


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
