"""Moves and observations for many games at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt._formats.moves import as_move
from ttt._runtime.checks import at_least, short_repr
from ttt.batch.arrays import SLICE, Array, States, as_buffer, integers, run
from ttt.batch.storage import Storage, read_states, storage_of
from ttt.board import Board
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules

_INT8, _FLOAT32, _BOOL = map(np.dtype, (np.int8, np.float32, np.bool_))


class Step(NamedTuple):
    """`n` games after a move. Where a game is `done`, the first three fields show its restart.

    `observation` is ``(n, rows, cols, 2)``: the marks of the side to move, then the other's.
    `action_mask` is ``(n, rows * cols)``, or ``(n, cols)`` under gravity. `reward` is for the side
    that just moved, and `final_state` is the state right after that move.
    """

    observation: NDArray[np.int8]
    action_mask: NDArray[np.int8]
    state: NDArray[np.integer[Any]]
    reward: NDArray[np.float32]
    done: NDArray[np.bool_]
    final_state: NDArray[np.integer[Any]]


class View(NamedTuple):
    """Positions, as the first three fields of a `Step` show them."""

    observation: Array
    action_mask: Array
    state: Array


def play(states: States, actions: ArrayLike, *, rules: Rules | None = None) -> Array:
    """Return each reachable X-first state after its action. The two arrays broadcast.

    Raises `IllegalMoveError`, naming the index, for an illegal action.
    """
    storage, before = read_states(states, rules, _state_of_x_first)
    moves = integers(actions, "actions")
    try:
        shape = np.broadcast_shapes(storage.leading_shape(before), moves.shape)
    except ValueError:
        raise ValueError(f"{moves.shape} actions do not fit {before.shape} states") from None
    after = np.empty(shape + storage.shape, storage.dtype)
    before, moves = np.broadcast_to(before, after.shape), np.broadcast_to(moves, shape)
    explain = partial(_check_move, storage)
    run(storage.play, [(before, storage.dtype), (moves, np.int64)], [after], shape, explain)
    return after


def observe(
    states: States, *, rules: Rules | None = None
) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Return ``(observation, action_mask)`` for reachable X-first states, as in a `Step`."""
    storage, array = read_states(states, rules)
    shape, rows, cols = storage.leading_shape(array), storage.rules.rows, storage.rules.cols
    observation = np.empty((*shape, rows, cols, 2), np.int8)
    mask = np.empty((*shape, storage.rules.move_count), np.int8)
    run(storage.observe, [(array, storage.dtype)], [observation, mask], shape, storage.board)
    return observation, mask


class SelfPlay:
    """`n` games at once, in which you move for both sides. A finished game restarts at once.

    With ``illegal="lose"``, a move on a taken cell or a full column loses, with the reward -1.

    >>> games = SelfPlay(2)
    >>> games.step([4, 0]).state.tolist()
    [256, 1]
    """

    def __init__(
        self, n: int, *, illegal: Literal["raise", "lose"] = "raise", rules: Rules = STANDARD
    ) -> None:
        if illegal not in ("raise", "lose"):
            raise ValueError(f"illegal must be 'raise' or 'lose', not {short_repr(illegal)}")
        self._forfeit = illegal == "lose"
        self._storage = storage_of(as_rules(rules))
        self._states = self._storage.empty_boards(at_least(0, n, "n"))
        self._starts: View | None = None  # without them, the kernel empties a finished game

    def reset(self, boards: States | None = None) -> Step:
        """Start every game again: from the empty board, from one board, or each from its own.

        `boards` are unfinished `Board`s or states that X began. Until the next `reset`, a finished
        game restarts from the one that it was given.
        """
        starts = self._read(Board(self._storage.rules) if boards is None else boards)
        self._states, self._starts = starts.state.copy(), None if boards is None else starts
        n = len(self._states)
        planes, masks, states = starts if boards is None else (array.copy() for array in starts)
        return Step(planes, masks, states, np.zeros(n, _FLOAT32), np.zeros(n, _BOOL), states.copy())

    def step(self, actions: ArrayLike) -> Step:
        """Play one move in each game. The arrays returned are yours, and are never overwritten.

        A bad action, shape or type raises before any game changes.
        """
        states = self._states
        step = advance(self._storage, states, as_actions(actions, len(states)), self._forfeit)
        if self._starts:
            done = np.flatnonzero(step.done)
            replace_games(step, done, [array[done] for array in self._starts])
        self._states[...] = step.state
        return step

    def _read(self, boards: States) -> View:
        """Return a position for each game. The stepper trusts them, so a bad one stops here."""
        n, rules = len(self._states), self._storage.rules
        storage, states = read_states(boards, rules, _state_of_x_first)
        if (shape := storage.leading_shape(states)) not in ((), (1,), (n,)):
            given = shape[0] if len(shape) == 1 else f"an array of the shape {states.shape}"
            raise ValueError(f"give one board, or one for each of {n} games, not {given}")
        states = states.reshape(-1, *storage.shape)
        planes, masks = observe(states, rules=rules)
        if not (is_open := masks.any(axis=1)).all():
            (over,) = storage.boards(states[[game := int(is_open.argmin())]])
            raise ValueError(f"at index {game}: the game is already over on {over.notation}")
        arrays = planes, masks, states.astype(storage.dtype, order="C")
        return View(*(array if len(array) == n else array.repeat(n, axis=0) for array in arrays))

    def __getstate__(self) -> dict[str, object]:
        return {
            "forfeit": self._forfeit,
            "states": self._states.tolist(),
            "rules": self._storage.rules,
            "starts": self._starts and self._starts.state.tolist(),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._forfeit = bool(saved["forfeit"])
        self._storage, self._states = read_states(saved["states"], saved.get("rules"))
        self._states = self._read(self._states).state
        self._starts = self._read(saved["starts"]) if saved.get("starts") else None


def replace_games(arrays: View | Step, games: Array, new: Sequence[ArrayLike]) -> None:
    """Overwrite the observation, mask and state of some games."""
    arrays.observation[games], arrays.action_mask[games], arrays.state[games] = new[:3]


def as_actions(actions: ArrayLike, n: int) -> Array:
    moves = integers(actions, "actions")
    if moves.shape != (n,):
        raise ValueError(f"actions must have the shape {(n,)}, not {moves.shape}")
    return moves


def advance(storage: Storage, states: Array, moves: Array, forfeit: bool) -> Step:
    """Return the step from contiguous states that are known to be reachable and unfinished."""
    # On a thousand games, the Python here takes about as long as the kernel.
    n, shape, dtype, rules = len(states), states.shape, states.dtype, storage.rules
    arrays = (
        np.empty((n, rules.rows, rules.cols, 2), _INT8),
        np.empty((n, rules.move_count), _INT8),
        np.empty(shape, dtype),
        np.empty(n, _FLOAT32),
        np.empty(n, _BOOL),
        np.empty(shape, dtype),
    )
    step = tuple.__new__(Step, arrays)
    if 0 < states.size <= SLICE and storage.step(
        forfeit, states, as_buffer(moves, np.int64), *arrays
    ):
        return step
    kernel = partial(storage.step, forfeit)
    explain = partial(_check_on_board if forfeit else _check_move, storage)
    run(kernel, [(states, storage.dtype), (moves, np.int64)], step, (n,), explain)
    return step


def _state_of_x_first(board: Board) -> int:
    if board.first is Player.O:
        raise ValueError(f"a state is of a game that X began, but O began {board!r}")
    return board.state


def _check_move(storage: Storage, *item: int) -> None:
    storage.board(*item[:-1]).play(item[-1])


def _check_on_board(storage: Storage, *item: int) -> None:
    as_move(item[-1], storage.rules)
