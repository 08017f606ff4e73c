"""Both sides by turns, for PettingZoo."""

from collections.abc import Iterator
from typing import Any

from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from ttt._runtime.checks import at_least
from ttt.board import Board
from ttt.envs import _interface
from ttt.envs._interface import Observation, RulesLike
from ttt.player import Player
from ttt.rules import STANDARD

_TALLEST_SCREEN = 4096


def _players(counted_from: int) -> tuple[dict[str, Player], dict[Player, str]]:
    """PettingZoo's two games number them differently."""
    sides = {f"player_{number}": side for number, side in enumerate(Player, counted_from)}
    return sides, {side: name for name, side in sides.items()}


class TicTacToeAECEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """Follows PettingZoo's own games step for step, with their wrappers' work built in."""

    metadata = {**_interface.METADATA, "name": "ttt_v0", "is_parallelizable": False}  # noqa: RUF012

    # Release 1.0's pickles have none of these.
    _rules = STANDARD
    screen_height: int | None = 1000
    _has_stepped = True
    _sides, _names = _players(counted_from=1)

    def __init__(
        self, render_mode: str | None, rules: RulesLike, screen_height: int | None
    ) -> None:
        self.render_mode = _interface.checked_render_mode(render_mode)
        self._rules = rules = _interface.checked_rules(rules)
        if screen_height is not None:
            screen_height = at_least(1, screen_height, "screen_height")
            if screen_height > _TALLEST_SCREEN:
                raise ValueError(f"screen_height must be at most {_TALLEST_SCREEN}")
        self.screen_height = screen_height
        if rules.gravity:
            self._sides, self._names = _players(counted_from=0)
        self.possible_agents = names = list(self._sides)
        self.observation_spaces = {name: _interface.observation_space(rules) for name in names}
        self.action_spaces = {name: _interface.action_space(rules) for name in names}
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
            self._end({mover: 1, self.agent_selection: -1} if board.winner else {})
        if self.render_mode == "human":
            self.render()

    def _end(self, rewards: dict[str, float]) -> None:
        self.rewards.update(rewards)
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self._sides, True)

    def render(self) -> Any:
        return _interface.rendered(self.board, self.render_mode, self.screen_height)

    def close(self) -> None:
        """There is nothing to release."""


def aec_env(
    render_mode: str | None = None, *, rules: RulesLike = STANDARD, screen_height: int | None = 1000
) -> TicTacToeAECEnv:
    """Return a replacement for PettingZoo's ``tictactoe_v3.env()``, on any `rules`.

    With ``Rules(6, 7, gravity=True)`` it replaces ``connect_four_v3.env()``.

    It has the same agent names, spaces, observations, masks, rewards and endings. ``"rgb_array"``
    renders a picture `screen_height` tall, ``"ansi"`` returns text and ``"human"`` prints it.
    """
    return TicTacToeAECEnv(render_mode, rules, screen_height)
