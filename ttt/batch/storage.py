"""How an array holds states: one integer each on 3×3, and a grid of cells on any other size.

The choice is made here, once. A storage names its kernels, and the functions above use those.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeAlias

import numpy as np

from ttt._runtime.checks import short_repr
from ttt._runtime.control import Deadline
from ttt.backends.chosen import bulk, mnk
from ttt.backends.common import INDEX_SHIFT, O_TO_MOVE, REACHABLE, REFUSED, WON, Tables
from ttt.backends.fast_paths import require_solvable
from ttt.batch.arrays import Array, integers, run
from ttt.board import Board, cells_of, positions, x_first_state
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules
from ttt.solver import result_for, solve
from ttt.states import CELLS, NONE, STATES, O, X, checked_state, packed, unpacked

Kernel: TypeAlias = Callable[..., bool]
Explainer: TypeAlias = Callable[..., object]  # raises, given the numbers of a bad item


class Storage:
    rules: Rules
    shape: tuple[int, ...]  # of one state
    dtype: type[np.integer[Any]]
    checkwin: Kernel
    play: Kernel
    observe: Kernel
    step: Kernel

    def states(self, packed_states: Sequence[int]) -> Array:
        """Return an array of what `Board.state` gives."""
        raise NotImplementedError

    def state(self, *item: int) -> int:
        """Return the `Board.state` of one state's numbers, or say why they are no arrangement."""
        raise NotImplementedError

    def values(self, states: Array, deadline: Deadline) -> Array:
        raise NotImplementedError

    def board(self, *item: int) -> Board:
        return Board.from_state(self.state(*item), self.rules)

    def boards(self, states: Array) -> list[Board]:
        return [self.board(*state.ravel().tolist()) for state in states]

    def empty_boards(self, n: int) -> Array:
        return np.zeros((n, *self.shape), self.dtype)

    def leading_shape(self, states: Array) -> tuple[int, ...]:
        return states.shape[: states.ndim - len(self.shape)]

    def answer(self, kernel: Kernel, states: Array, dtype: Any, explain: Explainer) -> Array:
        """Return a kernel's one answer for each state."""
        answers = np.empty(self.leading_shape(states), dtype)
        run(kernel, [(states, self.dtype)], [answers], answers.shape, explain)
        return answers


class Packed(Storage):
    rules, shape, dtype = STANDARD, (), np.uint32

    def __init__(self) -> None:
        self.checkwin = bulk.checkwin

    @cached_property
    def play(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.play, _stepping_tables())

    @cached_property
    def observe(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.observe, _stepping_tables())

    @cached_property
    def step(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.step, _stepping_tables())

    def states(self, packed_states: Sequence[int]) -> Array:
        return np.array(packed_states, self.dtype)

    def state(self, *item: int) -> int:
        return checked_state(item[0])

    def board(self, *item: int) -> Board:
        return Board.from_state(item[0])

    def values(self, states: Array, deadline: Deadline) -> Array:
        return self.look_up(position_table(_value, np.int8), states, self.board)

    def look_up(self, table: Array, states: Array, explain: Explainer) -> Array:
        return self.answer(partial(bulk.look_up, table), states, table.dtype, explain)


class Grids(Storage):
    dtype = np.int8

    def __init__(self, rules: Rules) -> None:
        self.rules, self.shape = rules, (rules.rows, rules.cols)
        self.checkwin = partial(mnk.checkwin, rules, False)
        self.play = partial(mnk.play, rules)
        self.observe = partial(mnk.observe, rules)
        self.step = partial(mnk.step, rules)

    def states(self, packed_states: Sequence[int]) -> Array:
        size = self.rules.rows * self.rules.cols
        cells = bytearray().join(unpacked(state, size) for state in packed_states)
        return np.frombuffer(cells, self.dtype).reshape(-1, *self.shape)

    def state(self, *item: int) -> int:
        check_cells(*item)
        return packed(item)

    def values(self, states: Array, deadline: Deadline) -> Array:
        from ttt.proof import label  # 3×3 needs none of the search

        require_solvable(self.rules, "batch.value", "ttt.prove")
        check = partial(mnk.checkwin, self.rules, True)
        values = self.answer(check, states, np.int8, self.board)
        label(self.rules, states.astype(np.int8, order="C").ravel(), values.ravel(), deadline)
        return values


PACKED = Packed()


@lru_cache(64)
def storage_of(rules: Rules) -> Storage:
    return PACKED if rules is STANDARD else Grids(rules)


def read_states(
    states: Any, rules: Rules | None, state_of: Callable[[Board], int] = x_first_state
) -> tuple[Storage, Array]:
    """Take an array for these rules, or boards, which bring their own."""
    rules = None if rules is None else as_rules(rules)
    if isinstance(states, Board):
        storage, array = read_states([states], rules, state_of)
        return storage, array.reshape(storage.shape)
    if isinstance(states, list | tuple) and states and isinstance(states[0], Board):
        storage = storage_of(rules or states[0].rules)
        packed_states = []
        for i, board in enumerate(states):
            if not isinstance(board, Board):
                raise TypeError(f"at index {i}: expected a Board, not {type(board).__name__}")
            if board.rules is not storage.rules:
                raise ValueError(f"at index {i}: the board has {board.rules}, not {storage.rules}")
            packed_states.append(state_of(board))
        return storage, storage.states(packed_states)

    storage, array = storage_of(rules) if rules else PACKED, integers(states, "states")
    if storage.shape and array.shape[-2:] != storage.shape:
        if array.shape == (0,):
            return storage, storage.empty_boards(0)
        wanted = "(..., {}, {})".format(*storage.shape)
        raise ValueError(f"states must have the shape {wanted}, not {array.shape}")
    return storage, array


def check_cells(*marks: int) -> None:
    for cell, mark in enumerate(marks):
        if mark not in (NONE, X, O):
            raise ValueError(f"cell {cell} must be 0, 1 or 2, not {short_repr(mark)}")


@cache
def position_table(answer: Callable[[Board], int], dtype: Any, missing: int = REFUSED) -> Array:
    """Return a table by 3×3 state, for the games that X began."""
    table = np.full(STATES, missing, dtype)
    table[[board.state for board in positions()]] = list(map(answer, positions()))
    return table


@cache
def _stepping_tables() -> Tables:
    """Return the tables of ``csrc/bulk/selfplay.h``."""
    cells = np.frombuffer(b"".join(map(cells_of, positions())), np.int8)
    planes, masks = np.empty(2 * len(cells), np.int8), np.empty_like(cells)
    mnk.observe(STANDARD, cells, planes, masks)
    views = np.hstack([planes.reshape(-1, 2 * CELLS), masks.reshape(-1, CELLS)])
    return bulk.tables(position_table(_facts, np.uint32, 0), views)


def _facts(board: Board) -> int:
    legal = sum(1 << cell for cell in board.legal_moves)
    flags = O_TO_MOVE * (board.turn is Player.O) | WON * bool(board.winner) | REACHABLE
    return board.index << INDEX_SHIFT | flags | legal


def _value(board: Board) -> int:
    return result_for(board.turn, solve(board).winner)
