"""The other side of a Gymnasium environment, playing from the environment's random numbers."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ttt import agents, batch
from ttt._runtime.checks import short_repr
from ttt.agents.protocol import Agent
from ttt.agents.wrapper import wrap
from ttt.backends.chosen import mnk
from ttt.backends.fast_paths import serves
from ttt.batch.stepping import Step, View
from ttt.batch.storage import Array, Storage
from ttt.board import Board, positions
from ttt.player import Player, as_player
from ttt.rules import STANDARD, Rules

# Gives a random number from [0, 1) for each game. That takes time, and many opponents need none.
Draw: TypeAlias = Callable[[], NDArray[np.float64]]


class Opponent:
    def __init__(self, opponent: Agent | str | None, learner_side: int | str, rules: Rules) -> None:
        if opponent is None:
            opponent = "classic" if "classic" in agents.names(rules) else "hard"
        self._name = opponent if isinstance(opponent, str) else None
        self._agent = wrap(opponent)
        self._agent.require_can_play(rules)
        try:
            self._side = None if learner_side == "random" else as_player(learner_side, "side")
        except ValueError:
            raise ValueError(
                f"side must be X, O or 'random', not {short_repr(learner_side)}"
            ) from None
        if self._side is not Player.X:
            _require_a_turn_after(Board(rules), "side='X'")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_agent": self._agent.agent}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _agent=wrap(saved["_agent"]))

    def seed(self, random: np.random.Generator) -> None:
        """A policy is sampled here, so only a named agent without one needs a seed."""
        if self._name and not self._agent.has_policy:
            self._agent = wrap(self._name, int(random.integers(1 << 63)))

    def begins(self, draw: Draw) -> NDArray[np.bool_] | bool:
        """Return whether the opponent is X, in some new games or in all."""
        return draw() < 0.5 if self._side is None else self._side is Player.O

    def is_next_on(self, board: Board) -> bool:
        """Return who moves on a given board. With no fixed side, the learner does."""
        if self._side in (None, board.turn):
            return False
        _require_a_turn_after(board, f"side='{board.turn}' or 'random'")
        return True

    def move(self, board: Board, uniform: float) -> int:
        return self._agent.move(board, uniform)

    def moves(
        self,
        storage: Storage,
        view: View | Step,
        o_began: Array,
        asked: Array,
        draw: Draw,
        filler: int,
    ) -> Array:
        """Return a move for each game that is `asked`, and `filler` for the others.

        A batched agent sees them all.
        """
        if self._agent.is_batched:
            return np.where(asked, self._agent.actions(view.observation, view.action_mask), filler)
        moves = np.full(len(asked), filler, np.int64)
        if self._agent.builtin == "random" and not serves("grid", storage.rules):
            totals = view.action_mask[asked].cumsum(axis=1)  # spares a `Board` for each game
            moves[asked] = (totals > draw()[:, None] * totals[:, -1:]).argmax(axis=1)
        else:
            moves[asked] = self._drawn_moves(storage, view.state[asked], o_began[asked], draw())
        return moves

    def _drawn_moves(
        self, storage: Storage, states: Array, o_began: Array, uniforms: NDArray[np.float64]
    ) -> NDArray[np.int64]:
        agent, rules = self._agent, storage.rules
        if agent.builtin and agent.has_policy and rules is STANDARD:
            bounds = _builtin_bounds(agent.builtin)[batch.index(states)]
        elif skill := agent.skill(rules):
            keys, moves = (uniforms * 2.0**64).astype(np.uint64), np.empty(len(states), np.int64)
            mnk.choose_moves(rules, skill, states.ravel(), keys, moves)
            return moves
        elif agent.has_policy:
            places: dict[Board, int] = {}  # a policy is asked once a position
            rows = [places.setdefault(b, len(places)) for b in storage.boards(states, o_began)]
            bounds = _bounds(list(map(agent.weights, places)), rules)[rows]
        else:
            boards = storage.boards(states, o_began)
            return np.array(list(map(self.move, boards, uniforms.tolist())), np.int64)
        drawn: NDArray[np.int64] = (bounds > uniforms[:, None]).argmax(axis=1)
        return drawn


def _require_a_turn_after(board: Board, remedy: str) -> None:
    if any(board.play(move).is_over for move in board.legal_moves):
        raise ValueError(
            f"the opponent is to move on {board.notation}, and could end the game before your "
            f"first step; make the environment with {remedy}"
        )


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
    agent = wrap(name)
    policies = [{0: 1} if board.is_over else agent.weights(board) for board in positions()]
    return _bounds(policies, Rules())
