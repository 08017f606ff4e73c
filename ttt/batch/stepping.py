"""Moves, observations and whole games, for many games at once."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ttt._runtime.checks import at_least, short_repr
from ttt.batch.storage import Array, States, integers, read_states, storage_of
from ttt.board import Board
from ttt.referee import symmetries_of
from ttt.rules import STANDARD, Rules, as_rules, has_extra

if TYPE_CHECKING:
    from ttt.agents import Agent

_EMPTY = Board()


class Step(NamedTuple):
    """`n` games after a move. Where a game is `done`, the first three fields show its restart.

    `observation` is ``(n, rows, cols, 2)``: the marks of the side to move, then the other's.
    `action_mask` is ``(n, rows * cols)``, or ``(n, cols)`` under gravity. `reward` is for the side
    that just moved, and `final_state` is the state right after that move. Beyond plain 3×3 a state
    is a grid of the marks, which in a game such as Ultimate is not the whole position.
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
    """Return each state after its action, in games that X began. The two arrays broadcast.

    Raises `IllegalMoveError`, naming the index, for an illegal action.
    """
    storage, before = read_states(states, rules, x_first=True)
    if has_extra(storage.rules):
        raise ValueError(
            f"under {storage.rules} a position is more than its marks, so batch.play cannot "
            "return it as a grid; use Board.play or SelfPlay"
        )
    moves = integers(actions, "actions")
    try:
        shape = np.broadcast_shapes(storage.leading_shape(before), moves.shape)
    except ValueError:
        raise ValueError(f"{moves.shape} actions do not fit {before.shape} states") from None
    before, moves = np.broadcast_to(before, shape + storage.shape), np.broadcast_to(moves, shape)
    return storage.exported(storage.play(before, moves))


def observe(
    states: States, *, rules: Rules | None = None
) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Return ``(observation, action_mask)`` for each reachable state, as in a `Step`."""
    storage, array = read_states(states, rules)
    return storage.observe(array)


def symmetries(
    observations: ArrayLike, policies: ArrayLike, *, rules: Rules = STANDARD
) -> tuple[Array, Array]:
    """Return both arrays under each of `Board.symmetries`, along a new first axis.

    `observations` is ``(..., rows, cols, 2)``. `policies` is ``(..., moves)``, and may hold
    anything that goes by move, such as masks or visits. Both keep their types.

    >>> from ttt import Board, batch
    >>> observations, masks = symmetries(*batch.observe(Board().play(0)))
    >>> observations.shape, masks.argmin(axis=1).tolist()
    ((8, 3, 3, 2), [0, 2, 6, 8, 0, 6, 2, 8])
    """
    rules = as_rules(rules)
    planes, by_move = np.asarray(observations), np.asarray(policies)
    if planes.shape[-3:] != (rules.rows, rules.cols, 2):
        wanted = f"(..., {rules.rows}, {rules.cols}, 2) under {rules}"
        raise ValueError(f"observations must have the shape {wanted}, not {planes.shape}")
    leading = planes.shape[:-3]
    if by_move.shape != (*leading, rules.move_count):
        wanted = f"{(*leading, rules.move_count)} under {rules}"
        raise ValueError(f"policies must have the shape {wanted}, not {by_move.shape}")

    by_cell, turns = planes.reshape(*leading, rules.cell_count, 2), symmetries_of(rules)
    return (
        np.stack([by_cell.take(cells, axis=-2).reshape(planes.shape) for cells in turns]),
        np.stack([by_move.take(cells[: rules.move_count], axis=-1) for cells in turns]),
    )


def games(
    x: "Agent | str",
    o: "Agent | str",
    n: int,
    *,
    seed: int | None = None,
    board: Board = _EMPTY,
    openings: Iterable[Board] | None = None,
) -> tuple[NDArray[np.signedinteger[Any]], NDArray[np.int8]]:
    """Return the games that `ttt.simulate` counts for these arguments, as ``(moves, results)``.

    `moves` has a row for each game, padded with -1. It is ``(n, 9)`` int8 on 3×3, and otherwise
    int16 with a place for each free cell. `results` holds `checkwin` codes. With `openings`, game
    ``i`` starts from ``openings[i % len(openings)]``, and its row holds the moves from there.
    """
    from ttt.simulation.matches import Match, record_format, starting_boards  # loads every agent

    n, starts = at_least(0, n, "n"), starting_boards(board, openings)
    match = Match(x, o, n, starts, seed)
    width, dtype = max(map(record_format, starts[: n or 1]))
    moves: NDArray[np.signedinteger[Any]] = np.empty((n, width), dtype)
    results = np.empty(n, np.int8)
    match.play_into(moves.reshape(-1), results)
    return moves, results


class SelfPlay:
    """`n` games at once, in which you move for both sides. A finished game restarts at once.

    An illegal move raises `IllegalMoveError`. With ``illegal="lose"`` it ends the game instead,
    with the reward -1.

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
        self._storage = storage_of(playable_rules(rules))
        self._states = self._storage.empty_boards(at_least(0, n, "n"))
        self._starts: View | None = None  # without them, a finished game restarts empty

    @property
    def boards(self) -> list[Board]:
        """Each game's position now. Unlike `Step.state`, this is all of it in every game."""
        return self._storage.boards(self._states)

    def reset(self, boards: States | None = None) -> Step:
        """Start every game again: from the empty board, from one board, or each from its own.

        `boards` are unfinished `Board`s or states that X began. Until the next `reset`, a finished
        game restarts from the one that it was given.
        """
        n, given = len(self._states), Board(self._storage.rules) if boards is None else boards
        starts = self._read(given, n)
        self._states, self._starts = starts.state.copy(), None if boards is None else starts
        planes, masks, states = starts if boards is None else (array.copy() for array in starts)
        states, rewards = self._storage.exported(states), np.zeros(n, np.float32)
        return Step(planes, masks, states, rewards, np.zeros(n, np.bool_), states.copy())

    def step(self, actions: ArrayLike) -> Step:
        """Play one move in each game. The arrays returned are yours, and are never overwritten.

        A bad action, shape or type raises before any game changes.
        """
        storage, states = self._storage, self._states
        arrays = storage.step(states, as_actions(actions, len(states)), self._forfeit)
        step = tuple.__new__(Step, arrays)  # twice as fast as calling the class
        if self._starts:
            done = np.flatnonzero(step.done)
            replace_games(step, done, [array[done] for array in self._starts])
        states[...] = step.state
        if storage.exports_as_it_is:
            return step
        state, final_state = storage.exported(step.state), storage.exported(step.final_state)
        return step._replace(state=state, final_state=final_state)

    def _read(self, boards: States, n: int) -> View:
        """Return a position for each game. The stepper trusts them, so a bad one stops here."""
        storage, states = read_states(boards, self._storage.rules, x_first=True)
        if (shape := storage.leading_shape(states)) not in ((), (1,), (n,)):
            given = shape[0] if len(shape) == 1 else f"an array of the shape {states.shape}"
            raise ValueError(f"give one board, or one for each of {n} games, not {given}")
        states = states.reshape(-1, *storage.shape)
        planes, masks = storage.observe(states)
        if not (is_open := masks.any(axis=1)).all():
            (over,) = storage.boards(states[[game := int(is_open.argmin())]])
            raise ValueError(f"at index {game}: the game is already over on {over.notation}")
        arrays = planes, masks, states.astype(storage.dtype, order="C")
        return View(*(array if len(array) == n else array.repeat(n, axis=0) for array in arrays))

    def __getstate__(self) -> dict[str, object]:
        def as_list(states: Array) -> object:  # a pickled array would need the same NumPy
            portable = self._storage.portable(states)
            return portable if isinstance(portable, list) else portable.tolist()

        return {
            "forfeit": self._forfeit,
            "states": as_list(self._states),
            "rules": self._storage.rules,
            "starts": self._starts and as_list(self._starts.state),
        }

    def __setstate__(self, saved: dict[str, Any]) -> None:
        self._forfeit, n = bool(saved["forfeit"]), len(saved["states"])
        self._storage = storage_of(saved.get("rules", STANDARD))
        self._states = self._read(saved["states"], n).state
        self._starts = self._read(saved["starts"], n) if saved.get("starts") else None


def playable_rules(rules: object) -> Rules:
    start = Board(as_rules(rules))
    if start.is_over:
        raise ValueError(f"under {start.rules} the game is over before the first move")
    return start.rules


def replace_games(arrays: View | Step, games: Array, new: Sequence[ArrayLike]) -> None:
    """Overwrite the observation, mask and state of some games."""
    if len(games):
        arrays.observation[games], arrays.action_mask[games], arrays.state[games] = new[:3]


def as_actions(actions: ArrayLike, n: int) -> Array:
    moves = integers(actions, "actions")
    if moves.shape != (n,):
        raise ValueError(f"actions must have the shape {(n,)}, not {moves.shape}")
    return moves
