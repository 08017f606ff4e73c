"""How an array holds positions, and which kernels work on it. `storage_of` makes the choice."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt._runtime.checks import short_repr
from ttt.backends import INDEX_SHIFT, O_TO_MOVE, REACHABLE, REFUSED, WON, Tables, active
from ttt.backends.chosen import bulk, mnk
from ttt.backends.fast_paths import serves
from ttt.board import Board, cells_of, new_board, positions, x_first_state
from ttt.errors import InvalidRulesError
from ttt.moves import as_move
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules, has_extra
from ttt.solver import in_c, result_for
from ttt.states import (
    CELLS,
    DRAW,
    NONE,
    STATES,
    O,
    X,
    checked_state,
    packed,
    swap_colours,
    unpacked,
)

Array: TypeAlias = NDArray[Any]
States: TypeAlias = ArrayLike | Board | Sequence[Board]
Kernel: TypeAlias = Callable[..., bool]
Explainer: TypeAlias = Callable[..., object]  # raises, given the numbers of a bad item
_Result = TypeVar("_Result")

_MARKS = frozenset([NONE, X, O])
_INT8, _FLOAT32, _BOOL = map(np.dtype, (np.int8, np.float32, np.bool_))

# The numbers in a slice, which is short enough for Ctrl-C to get through between two.
SLICE = 1 << 20 if active() == "c" else 1 << 13


def integers(values: ArrayLike, name: str) -> Array:
    """Return the values as an array. Python integers too large for any type stay objects."""
    if type(values) is np.ndarray and values.dtype.kind in "iu":
        return values
    if isinstance(values, np.ndarray) and np.any(getattr(values, "mask", False)):
        raise ValueError(f"{name} has masked entries")
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must have a regular shape: {error}") from None
    is_typed = not isinstance(values, list | tuple) and array.dtype != object
    if is_typed and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if is_typed:
        return array

    # NumPy turns [1, True] into integers and [-1, 2**63] into floats, so look at each type.
    objects = np.asarray(values, dtype=object)
    for kind in set(map(type, objects.flat)):
        if not issubclass(kind, int | np.integer) or kind is bool:
            raise TypeError(f"{name} must be integers, not {kind.__name__}")
    return array if array.dtype.kind in "iu" else objects


def as_buffer(array: Array, dtype: type[np.integer[Any]]) -> Array:
    """Return the array flat, aligned and of that type, copying only if need be."""
    if array.dtype == dtype and (flags := array.flags).c_contiguous and flags.aligned:
        return array.ravel()
    if not np.can_cast(array.dtype, dtype):
        # No kernel takes a negative number or a type's largest, so that stands in for a misfit.
        largest = np.iinfo(dtype).max
        if int(array.min()) < 0 or int(array.max()) > largest:
            return np.full(array.size, largest, dtype)
    return array.astype(dtype, order="C").ravel()


def run(
    kernel: Kernel,
    inputs: Sequence[tuple[Array, type[np.integer[Any]]]],
    outputs: Sequence[Array],
    shape: tuple[int, ...],
    explain: Explainer,
) -> None:
    """Run a kernel over `shape` items. `explain` takes one item's inputs, and raises if bad."""
    count = math.prod(shape)
    if not count:
        return
    most = max(SLICE * count // inputs[0][0].size, 1)
    if count <= most:  # the usual case, with the least ado
        buffers = [as_buffer(array, dtype) for array, dtype in inputs]
        if kernel(*buffers, *[array.ravel() for array in outputs]):
            return
    sources = [(array.reshape(count, -1), dtype) for array, dtype in inputs]
    targets = [array.reshape(count, -1) for array in outputs]

    def succeeds(part: slice) -> bool:
        buffers = [as_buffer(array[part], dtype) for array, dtype in sources]
        return kernel(*buffers, *[array[part].ravel() for array in targets])

    for start in range(0, count, most):
        if not succeeds(slice(start, start + most)):
            place = _first_failure(succeeds, start, min(start + most, count))
            item = [number for array, _ in sources for number in array[place].tolist()]
            try:
                explain(*map(int, item))
            except ValueError as error:
                raise _with_index(error, place, shape) from None
            raise RuntimeError("the array changed while it was being read")


def _first_failure(succeeds: Callable[[slice], bool], start: int, stop: int) -> int:
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (middle, stop) if succeeds(slice(start, middle)) else (start, middle)
    return start


def map_items(
    function: Callable[..., _Result], items: Iterable[Iterable[Any]], shape: tuple[int, ...]
) -> list[_Result]:
    """Call a function with the arguments in each item. An error names the item's index."""
    results: list[_Result] = []
    try:
        for item in items:
            results.append(function(*item))
    except InvalidRulesError:
        raise
    except ValueError as error:
        raise _with_index(error, len(results), shape) from None
    return results


def _with_index(error: ValueError, place: int, shape: tuple[int, ...]) -> ValueError:
    index = place if len(shape) == 1 else tuple(map(int, np.unravel_index(place, shape)))
    return type(error)(f"at index {index}: {error}") if shape else error


@lru_cache(64)
def storage_of(rules: Rules) -> "Storage":
    if serves("core", rules):
        return PACKED
    if in_c("ultimate", rules):
        return UltimateGrids(rules)
    return Grids(rules) if serves("grid", rules) else Storage(rules)


class Storage:
    """The general path: an array of `Board` objects, which serves any rules.

    A fast path overrides these methods. Its `states` may have any layout, since users only ever
    see what `exported` makes of them.
    """

    shape: tuple[int, ...] = ()  # of one state
    dtype: Any = object
    exports_as_it_is = False

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def imported(self, grids: Array, *, may_be_unreachable: bool = False) -> Array:
        """Return the states for a user's array of integers."""
        if has_extra(self.rules):
            raise ValueError(
                f"under {self.rules} a position is more than its marks, so a grid does not give "
                "the board; pass Boards, such as SelfPlay.boards"
            )

        def board_of(*cells: int) -> Board:
            if may_be_unreachable:
                return new_board(_state_of_cells(*cells), self.rules, Player.X)
            return Board.from_state(_state_of_cells(*cells), self.rules)

        grids = _checked_grids(grids, self.rules)
        shape, items = grids.shape[:-2], grids.reshape(-1, self.rules.cell_count).tolist()
        return self.states(map_items(board_of, items, shape)).reshape(shape)

    def exported(self, states: Array) -> Array:
        """Return the states as users see them: packed on 3×3, and otherwise grids."""
        grids = _grids((board.state for board in states.flat), self.rules)
        return grids.reshape(states.shape + grids.shape[1:])

    def states(self, boards: Sequence[Board], *, keep_colours: bool = False) -> Array:
        """Return a state for each board. If a state cannot say that O began, the colours swap."""
        return np.fromiter(boards, object, len(boards))  # `np.array` would unpack their cells

    def boards(self, states: Array, o_began: Array | None = None) -> list[Board]:
        """Undo `states`, given which of the games O began. The states must be reachable."""
        return list(states.flat)

    def portable(self, states: Array) -> Array | list[Board]:
        """Return what `read_states` reads back on either backend."""
        return states if self.exports_as_it_is else self.boards(states)

    def empty_boards(self, n: int) -> Array:
        return self.states([Board(self.rules)]).repeat(n, axis=0)

    def leading_shape(self, states: Array) -> tuple[int, ...]:
        return states.shape[: states.ndim - len(self.shape)]

    def checkwin(self, states: Array) -> Array:
        codes = [board.winner or (DRAW if board.is_over else NONE) for board in self.boards(states)]
        return np.array(codes, np.int8).reshape(self.leading_shape(states))

    def play(self, states: Array, moves: Array) -> Array:
        """Return each state after its move. The two arrays have the same leading shape."""
        plays = zip(states.flat, moves.ravel().tolist(), strict=True)
        return self.states(map_items(Board.play, plays, moves.shape)).reshape(moves.shape)

    def observe(self, states: Array) -> tuple[Array, Array]:
        """Return the observations and the masks."""
        movers = np.array([board.turn for board in states.flat], np.int8)
        sides = np.stack([movers, X + O - movers], axis=-1).reshape(*states.shape, 1, 1, 2)
        masks = np.zeros((states.size, self.rules.move_count), np.int8)
        for mask, board in zip(masks, states.flat, strict=True):
            mask[list(board.legal_moves)] = 1
        planes = (self.exported(states)[..., None] == sides).astype(np.int8)
        return planes, masks.reshape(*states.shape, self.rules.move_count)

    def step(self, states: Array, moves: Array, forfeit: bool) -> tuple[Array, ...]:
        """Return the fields of a `Step`, from contiguous states that are reachable and unfinished.

        With `forfeit`, an illegal move that is on the board loses, and otherwise it raises.
        """

        def step_one(board: Board, move: int) -> tuple[Board, int, bool]:
            if forfeit and as_move(move, self.rules) not in board.legal_moves:
                return board, -1, True
            after = board.play(move)
            return after, result_for(board.turn, after.winner), after.is_over

        steps = map_items(step_one, zip(states, moves.tolist(), strict=True), moves.shape)
        final_states = self.states([board for board, _, _ in steps])
        rewards = np.array([reward for _, reward, _ in steps], np.float32)
        done = np.array([is_done for _, _, is_done in steps], np.bool_)
        following = np.where(done, self.empty_boards(1), final_states)
        return *self.observe(following), following, rewards, done, final_states


class KernelStorage(Storage):
    """States of integers, on which the kernels of a backend work. A kernel only says if it failed.

    The culprit is then found by bisection, and a `Board` tells what is wrong with it.
    """

    exports_as_it_is = True
    checkwin_kernel: Kernel
    play_kernel: Kernel
    observe_kernel: Kernel
    step_kernel: Kernel

    def from_board_states(self, board_states: list[int]) -> Array:
        """Return an array of what `Board.state` gives."""
        return _grids(board_states, self.rules)

    def board_state(self, *item: int) -> int:
        """Return the `Board.state` of one state's numbers, or say why they are no arrangement."""
        return _state_of_cells(*item)

    def board(self, *item: int) -> Board:
        """Return the board for one state's numbers, or say why play cannot reach it."""
        return Board.from_state(self.board_state(*item), self.rules)

    def exported(self, states: Array) -> Array:
        return states

    def states(self, boards: Sequence[Board], *, keep_colours: bool = False) -> Array:
        if keep_colours:
            return self.from_board_states([board.state for board in boards])
        return self.from_board_states(list(map(x_first_state, boards)))

    def boards(self, states: Array, o_began: Array | None = None) -> list[Board]:
        boards = self._x_first_boards(states)
        for game in () if o_began is None else np.flatnonzero(o_began):
            state = swap_colours(boards[game].state, self.rules.cell_count)
            boards[game] = new_board(state, self.rules, Player.O, boards[game].extra)
        return boards

    def _x_first_boards(self, states: Array) -> list[Board]:
        items = states.reshape(-1, math.prod(self.shape)).tolist()
        return [new_board(self.board_state(*item), self.rules, Player.X) for item in items]

    def answer(self, kernel: Kernel, states: Array, dtype: Any, explain: Explainer) -> Array:
        """Return a kernel's one answer for each state."""
        answers = np.empty(self.leading_shape(states), dtype)
        run(kernel, [(states, self.dtype)], [answers], answers.shape, explain)
        return answers

    def checkwin(self, states: Array) -> Array:
        return self.answer(self.checkwin_kernel, states, np.int8, self.board_state)

    def play(self, states: Array, moves: Array) -> Array:
        after = np.empty(states.shape, self.dtype)
        inputs = [(states, self.dtype), (moves, np.int64)]
        run(self.play_kernel, inputs, [after], moves.shape, self._check_move)
        return after

    def observe(self, states: Array) -> tuple[Array, Array]:
        shape, rules = self.leading_shape(states), self.rules
        planes = np.empty((*shape, rules.rows, rules.cols, 2), np.int8)
        masks = np.empty((*shape, rules.move_count), np.int8)
        run(self.observe_kernel, [(states, self.dtype)], [planes, masks], shape, self.board)
        return planes, masks

    def step(self, states: Array, moves: Array, forfeit: bool) -> tuple[Array, ...]:
        # On a thousand games, the Python here takes about as long as the kernel.
        n, shape, dtype, rules = len(states), states.shape, states.dtype, self.rules
        arrays = (
            np.empty((n, rules.rows, rules.cols, 2), _INT8),
            np.empty((n, rules.move_count), _INT8),
            np.empty(shape, dtype),
            np.empty(n, _FLOAT32),
            np.empty(n, _BOOL),
            np.empty(shape, dtype),
        )
        is_one_slice = 0 < states.size <= SLICE
        if is_one_slice and self.step_kernel(forfeit, states, as_buffer(moves, np.int64), *arrays):
            return arrays
        kernel = partial(self.step_kernel, forfeit)
        explain = self._check_on_board if forfeit else self._check_move
        run(kernel, [(states, self.dtype), (moves, np.int64)], arrays, (n,), explain)
        return arrays

    def _check_move(self, *item: int) -> None:
        self.board(*item[:-1]).play(item[-1])

    def _check_on_board(self, *item: int) -> None:
        as_move(item[-1], self.rules)


class Packed(KernelStorage):
    """One integer for each 3×3 state. Its kernels look their answers up in tables."""

    dtype = np.uint32

    def __init__(self) -> None:
        super().__init__(STANDARD)
        self.checkwin_kernel = bulk.checkwin

    @cached_property
    def play_kernel(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.play, _stepping_tables())

    @cached_property
    def observe_kernel(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.observe, _stepping_tables())

    @cached_property
    def step_kernel(self) -> Kernel:  # type: ignore[override]
        return partial(bulk.step, _stepping_tables())

    def imported(self, grids: Array, *, may_be_unreachable: bool = False) -> Array:
        return grids

    def from_board_states(self, board_states: list[int]) -> Array:
        return np.array(board_states, self.dtype)

    def board_state(self, *item: int) -> int:
        return checked_state(item[0])

    def board(self, *item: int) -> Board:
        return Board.from_state(item[0])

    def look_up(self, table: Array, states: Array, explain: Explainer) -> Array:
        return self.answer(partial(bulk.look_up, table), states, table.dtype, explain)


class Grids(KernelStorage):
    """A byte for each cell, for lines on a grid of any size."""

    dtype = np.int8

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.shape = rules.rows, rules.cols
        self.checkwin_kernel = partial(mnk.checkwin, rules, False)
        self.play_kernel = partial(mnk.play, rules)
        self.observe_kernel = partial(mnk.observe, rules)
        self.step_kernel = partial(mnk.step, rules)

    def imported(self, grids: Array, *, may_be_unreachable: bool = False) -> Array:
        return _checked_grids(grids, self.rules)

    def require_reachable(self, states: Array) -> None:
        self.answer(partial(mnk.checkwin, self.rules, True), states, np.int8, self.board)


class UltimateGrids(KernelStorage):
    """Ultimate's 81 cells and then `Board.extra`. Users cannot give these, so all are reachable."""

    shape, dtype, exports_as_it_is = (82,), np.int8, False
    checkwin = Storage.checkwin

    def __init__(self, rules: Rules) -> None:
        from ttt.backends.c import ultimate

        super().__init__(rules)
        most_boards = serves("most-boards", rules)
        self.observe_kernel = partial(ultimate.observe, most_boards)
        self.step_kernel = partial(ultimate.step, most_boards)

    def exported(self, states: Array) -> Array:
        return states[..., :-1].copy().reshape(*states.shape[:-1], 9, 9)

    def states(self, boards: Sequence[Board], *, keep_colours: bool = False) -> Array:
        cells = super().states(boards, keep_colours=keep_colours).reshape(-1, 81)
        return np.column_stack([cells, np.array([board.extra for board in boards], np.int8)])

    def board(self, *item: int) -> Board:
        return new_board(packed(item[:-1]), self.rules, Player.X, item[-1])

    def _x_first_boards(self, states: Array) -> list[Board]:
        return [self.board(*item) for item in states.reshape(-1, 82).tolist()]


PACKED = Packed()


def read_states(
    states: Any, rules: Rules | None, *, x_first: bool = False, arrangements: bool = False
) -> tuple[Storage, Array]:
    """Take an array for these rules, or boards, which bring their own.

    With `x_first` a board that O began is refused. `arrangements` keep their colours, whoever
    began, and need not be reachable.
    """
    rules = None if rules is None else as_rules(rules)
    if isinstance(states, Board):
        storage, array = read_states([states], rules, x_first=x_first, arrangements=arrangements)
        return storage, array.reshape(storage.shape)
    if isinstance(states, list | tuple) and (
        isinstance(states[0], Board) if states else rules is not None
    ):
        storage = storage_of(rules or states[0].rules)
        for i, board in enumerate(states):
            if not isinstance(board, Board):
                raise TypeError(f"at index {i}: expected a Board, not {type(board).__name__}")
            if board.rules is not storage.rules:
                raise ValueError(f"at index {i}: the board has {board.rules}, not {storage.rules}")
            if x_first and board.first is Player.O:
                raise ValueError(f"a state is of a game that X began, but O began {board!r}")
        return storage, storage.states(states, keep_colours=arrangements)
    storage = storage_of(rules) if rules else PACKED
    return storage, storage.imported(integers(states, "states"), may_be_unreachable=arrangements)


def check_cells(*marks: int) -> None:
    if not _MARKS.issuperset(marks):
        cell = next(cell for cell, mark in enumerate(marks) if mark not in _MARKS)
        raise ValueError(f"cell {cell} must be 0, 1 or 2, not {short_repr(marks[cell])}")


def _state_of_cells(*marks: int) -> int:
    check_cells(*marks)
    return packed(marks)


def _checked_grids(array: Array, rules: Rules) -> Array:
    if array.shape == (0,):
        return _grids([], rules)
    if array.shape[-2:] != (rules.rows, rules.cols):
        wanted = f"(..., {rules.rows}, {rules.cols})"
        raise ValueError(f"states must have the shape {wanted}, not {array.shape}")
    return array


def _grids(board_states: Iterable[int], rules: Rules) -> Array:
    cells = bytearray().join(unpacked(state, rules.cell_count) for state in board_states)
    return np.frombuffer(cells, np.int8).reshape(-1, rules.rows, rules.cols)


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
    facts = board.index << INDEX_SHIFT | REACHABLE | sum(1 << cell for cell in board.legal_moves)
    return facts | (O_TO_MOVE if board.turn is Player.O else 0) | (WON if board.winner else 0)
