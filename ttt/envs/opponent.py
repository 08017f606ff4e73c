"""The other side of a Gymnasium environment, playing from the environment's random numbers."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ttt import agents, batch
from ttt._runtime.checks import short_repr
from ttt.agents.asking import ask, find_agent
from ttt.agents.builtin import SKILLS, builtin_name, weights_of
from ttt.agents.networks import BatchedAgent, checked_actions
from ttt.agents.protocol import Agent, policy_of
from ttt.backends.chosen import mnk
from ttt.batch.arrays import Array
from ttt.batch.stepping import Step, View
from ttt.batch.storage import Storage
from ttt.board import Board, positions
from ttt.player import Player, as_player
from ttt.rules import STANDARD, Rules
from ttt.simulation.matches import draw_move
from ttt.states import swap_colours

# Gives a random number from [0, 1) for each game. That takes time, and many opponents need none.
Draw: TypeAlias = Callable[[], NDArray[np.float64]]


class Opponent:
    def __init__(self, opponent: Agent | str | None, learner_side: int | str, rules: Rules) -> None:
        names = agents.names(rules)
        if opponent is None:
            opponent = "classic" if "classic" in names else "hard"
        self._name = opponent if isinstance(opponent, str) else None
        self._agent = find_agent(opponent)
        if (name := builtin_name(self._agent)) and name not in names:
            weights_of(name, Board(rules))  # raises, and names its limit
        try:
            self._side = None if learner_side == "random" else as_player(learner_side, "side")
        except ValueError:
            raise ValueError(
                f"side must be X, O or 'random', not {short_repr(learner_side)}"
            ) from None

    def seed(self, random: np.random.Generator) -> None:
        """A policy is sampled here, so only a named agent without one needs a seed."""
        if self._name and not policy_of(self._agent):
            self._agent = agents.named(self._name, int(random.integers(1 << 63)))

    def begins(self, draw: Draw) -> NDArray[np.bool_] | bool:
        """Return whether the opponent is X, in some new games or in all."""
        return draw() < 0.5 if self._side is None else self._side is Player.O

    def is_next_on(self, board: Board) -> bool:
        """Return who moves on a given board. With no fixed side, the learner does."""
        if self._side in (None, board.turn):
            return False
        if any(board.play(move).is_over for move in board.legal_moves):
            raise ValueError(
                f"the opponent is to move on {board.notation}, and could end the game before your "
                f"first step; make the environment with side='{board.turn}' or 'random'"
            )
        return True

    def move(self, board: Board, uniform: float) -> int:
        return draw_move(self._agent, board, uniform)

    def moves(
        self, storage: Storage, view: View | Step, o_began: Array, asked: Array, draw: Draw
    ) -> Array:
        """Return a move for each game that is `asked`, or else 0. A batched agent sees them all."""
        if isinstance(self._agent, BatchedAgent):
            given = self._agent._function(view.observation, view.action_mask)
            return np.where(asked, checked_actions(given, len(asked)), 0)
        moves = np.zeros(len(asked), np.int64)
        moves[asked] = self._drawn_moves(storage, view.state[asked], o_began[asked], draw())
        return moves

    def _drawn_moves(
        self, storage: Storage, states: Array, o_began: Array, uniforms: NDArray[np.float64]
    ) -> NDArray[np.int64]:
        name = builtin_name(self._agent)
        if name and storage.rules is STANDARD:
            bounds = _builtin_bounds(name)[batch.index(states)]
        elif name in SKILLS:
            keys, moves = (uniforms * 2.0**64).astype(np.uint64), np.empty(len(states), np.int64)
            skill = SKILLS[name].in_floats()
            mnk.choose_moves(storage.rules, skill, states.ravel(), keys, moves)
            return moves
        elif policy_of(self._agent):
            places: dict[Board, int] = {}  # a policy is asked once a position
            rows = [places.setdefault(b, len(places)) for b in boards_of(storage, states, o_began)]
            bounds = _bounds([ask(self._agent, board) for board in places], storage.rules)[rows]
        else:
            boards = boards_of(storage, states, o_began)
            return np.array(list(map(self.move, boards, uniforms.tolist())), np.int64)
        drawn: NDArray[np.int64] = (bounds > uniforms[:, None]).argmax(axis=1)
        return drawn


def boards_of(storage: Storage, states: Array, o_began: Array) -> list[Board]:
    """Return the boards, with the colours of a game that O began swapped back."""
    boards = storage.boards(states)
    for i in np.flatnonzero(o_began):
        state = swap_colours(boards[i].state, len(boards[i]))
        boards[i] = Board.from_state(state, storage.rules, first=Player.O)
    return boards


def _bounds(policies: list[dict[int, int]], rules: Rules) -> NDArray[np.float64]:
    """Return each policy's running total of chance over the moves."""
    chances = np.zeros((len(policies), rules.move_count))
    for row, weights in zip(chances, policies, strict=True):
        total = sum(weights.values())
        row[list(weights)] = [weight / total for weight in weights.values()]
    totals = chances.cumsum(axis=1)
    bounds: NDArray[np.float64] = totals / totals[:, -1:]  # so the last is exactly 1
    return bounds


@cache
def _builtin_bounds(name: str) -> NDArray[np.float64]:
    # A finished board is never looked up, but it needs a row.
    policies = [{0: 1} if board.is_over else weights_of(name, board) for board in positions()]
    return _bounds(policies, Rules())
