"""PettingZoo and Gymnasium environments. Needs the ``rl`` extra.

Importing this module registers ``ttt/TicTacToe-v0`` with Gymnasium, and with PettingZoo if that
has a registry.

>>> import gymnasium
>>> env = gymnasium.make("ttt.envs:ttt/TicTacToe-v0", opponent="classic", side="X")
>>> observation, info = env.reset(seed=0)
>>> env.step(6)[0]["action_mask"].tolist()
[1, 1, 1, 1, 0, 1, 0, 1, 1]
"""

# A missing extra must be explained before it is imported.
# ruff: noqa: E402
from ttt._runtime.checks import at_least, require_extra

require_extra(__name__, "rl", "gymnasium", "pettingzoo", "numpy")

from collections.abc import Iterator
from typing import Any

import gymnasium
import pettingzoo
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from ttt.board import Board
from ttt.envs import _interface
from ttt.envs._interface import Observation, RulesLike
from ttt.envs.gym import Opponent as Opponent
from ttt.envs.gym import Streams as Streams
from ttt.envs.gym import TicTacToeEnv as TicTacToeEnv
from ttt.envs.gym import TicTacToeVectorEnv as TicTacToeVectorEnv
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.solver import result_for

__all__ = ["aec_env"]

_TALLEST_SCREEN = 4096
_UNSCALED_HEIGHT, _UNSCALED_WIDTH = 86, 99  # of PettingZoo's picture of Connect Four


class TicTacToeAECEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """Follows PettingZoo's own games step for step, with their wrappers' work built in."""

    metadata = {**_interface.METADATA, "name": "ttt_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None,
        rules: RulesLike,
        screen_height: int | None,
        screen_scaling: int | None = None,
    ) -> None:
        self.render_mode = _interface.checked_render_mode(render_mode)
        self._rules = rules = _interface.checked_rules(rules)
        self.screen_height = _checked_size(screen_height, "screen_height", _TALLEST_SCREEN)
        most_scaling = _TALLEST_SCREEN // _UNSCALED_HEIGHT
        self.screen_scaling = _checked_size(screen_scaling, "screen_scaling", most_scaling)
        first = 0 if rules.gravity else 1  # PettingZoo's two games number their players differently
        self._names = {side: f"player_{number}" for number, side in enumerate(Player, first)}
        self._sides = {name: side for side, name in self._names.items()}
        self.possible_agents = names = list(self._sides)
        self.observation_spaces = {name: _interface.observation_space(rules) for name in names}
        self.action_spaces = {name: _interface.action_space(rules) for name in names}
        self._board: Board | None = None

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if "screen_scaling" not in saved:
            from ttt._runtime.upgrades import aec_env_state

            saved = aec_env_state(saved)
        self.__dict__ = saved

    @property
    def board(self) -> Board:
        """The position now."""
        if self._board is None:
            raise ResetNeeded("call reset() first")
        return self._board

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        board = _interface.given_board(options, self._rules)
        self._board = Board(self._rules) if board is None else board
        self._has_stepped = True
        self.agents = list(self._sides)
        self.agent_selection = self._names[self._board.turn]
        self.rewards: dict[str, float] = dict.fromkeys(self._sides, 0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self._sides, False)
        self.truncations = dict.fromkeys(self._sides, False)
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in self._sides}
        self._skip_agent_selection = None

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:  # type: ignore[override, unused-ignore]
        for _ in range(max_iter):
            if self._board is None:
                raise ResetNeeded("call reset() first")
            if not self.agents:
                return
            self._has_stepped = False
            yield self.agent_selection
            if not self._has_stepped:
                raise RuntimeError("call step() or reset() in each round of agent_iter()")

    def observe(self, agent: str) -> Observation:
        return _interface.observation(self.board, self._sides[agent], agent == self.agent_selection)

    def step(self, action: Any) -> None:
        board, mover = self.board, self.agent_selection
        self._has_stepped = True
        if not self.agents:
            EnvLogger.warn_step_after_terminated_truncated()
            return
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return

        move = _interface.checked_action(action, board)
        if move not in board.legal_moves:
            self._end({mover: -1})
            self.truncations = dict.fromkeys(self._sides, True)
            self._deads_step_first()
            return
        self._board = board = board.play(move)
        self.agent_selection = self._names[board.turn]
        if board.is_over:
            self._end({name: result_for(side, board.winner) for name, side in self._sides.items()})
        if self.render_mode == "human":
            self.render()

    def _end(self, rewards: dict[str, float]) -> None:
        self.rewards.update(rewards)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self._sides, True)

    def render(self) -> Any:
        if scaling := self.screen_scaling:
            size = scaling * _UNSCALED_HEIGHT, scaling * _UNSCALED_WIDTH
            return _interface.render(self.board, self.render_mode, *size)
        return _interface.render(self.board, self.render_mode, self.screen_height)

    def close(self) -> None:
        """There is nothing to release."""


def aec_env(
    render_mode: str | None = None,
    *,
    rules: RulesLike = STANDARD,
    screen_height: int | None = 1000,
    screen_scaling: int | None = None,
) -> TicTacToeAECEnv:
    """Return a replacement for PettingZoo's ``tictactoe_v3.env()``, on any `rules`.

    With ``rules="connect4"`` it replaces ``connect_four_v3.env()``. It has the same agent names,
    spaces, observations, masks, rewards and endings as those.

    The `render_mode` ``"ansi"`` returns text, and ``"human"`` prints it. ``"rgb_array"`` returns a
    picture that is `screen_height` pixels tall or, as in PettingZoo's Connect Four,
    `screen_scaling` times 86 by 99.
    """
    return TicTacToeAECEnv(render_mode, rules, screen_height, screen_scaling)


def _checked_size(size: int | None, name: str, most: int) -> int | None:
    if size is not None and (size := at_least(1, size, name)) > most:
        raise ValueError(f"{name} must be at most {most}")
    return size


# The environment checks its own use. A wrapper would cost time and hide `action_masks`.
gymnasium.register(
    "ttt/TicTacToe-v0",
    entry_point="ttt.envs:TicTacToeEnv",
    vector_entry_point="ttt.envs:TicTacToeVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
if hasattr(pettingzoo, "register"):
    pettingzoo.register("aec", "ttt/TicTacToe-v0", aec_env)
