"""Both sides by turns, for PettingZoo."""

from typing import Any

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from ttt.board import Board
from ttt.envs import _interface
from ttt.envs._interface import Observation
from ttt.player import Player

_SIDES = {"player_1": Player.X, "player_2": Player.O}
_NAMES = {side: name for name, side in _SIDES.items()}


class TicTacToeAECEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """Follows ``tictactoe_v3.env()`` step for step, with its wrappers' work built in."""

    metadata = {**_interface.METADATA, "name": "ttt_v0", "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode = _interface.checked_render_mode(render_mode)
        self.possible_agents = list(_SIDES)
        self.observation_spaces = {name: _interface.observation_space() for name in _SIDES}
        self.action_spaces = {name: spaces.Discrete(9) for name in _SIDES}
        self._board: Board | None = None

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
        self._board = Board()
        self.agents = list(_SIDES)
        self.agent_selection = _NAMES[Player.X]
        self.rewards: dict[str, float] = dict.fromkeys(_SIDES, 0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(_SIDES, False)
        self.truncations = dict.fromkeys(_SIDES, False)
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in _SIDES}
        self._skip_agent_selection = None

    def observe(self, agent: str) -> Observation:
        return _interface.observation(self.board, _SIDES[agent], agent == self.agent_selection)

    def step(self, action: Any) -> None:
        board, mover = self.board, self.agent_selection
        if not self.agents:
            raise ResetNeeded("the game is over: call reset()")
        if self.terminations[mover]:
            self._was_dead_step(action)
            return

        cell = _interface.checked_action(action)
        if cell not in board.legal_moves:
            self._end({mover: -1})
            self.truncations = dict.fromkeys(_SIDES, True)
            self._deads_step_first()
            return
        self._board = board = board.play(cell)
        self.agent_selection = _NAMES[board.turn]
        if board.is_over:
            self._end({mover: 1, self.agent_selection: -1} if board.winner else {})
        if self.render_mode == "human":
            self.render()

    def _end(self, rewards: dict[str, float]) -> None:
        self.rewards.update(rewards)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(_SIDES, True)

    def render(self) -> str | None:
        return _interface.rendered(self.board, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


def aec_env(render_mode: str | None = None) -> TicTacToeAECEnv:
    """Return a replacement for PettingZoo's ``tictactoe_v3.env()``.

    It has the same agent names, spaces, observations, masks, rewards and endings. It renders as
    text: ``"ansi"`` returns it and ``"human"`` prints it.
    """
    return TicTacToeAECEnv(render_mode)
