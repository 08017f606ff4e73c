"""One side against an agent, for Gymnasium."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ttt.agents.protocol import Agent
from ttt.board import Board
from ttt.envs import _interface
from ttt.envs._interface import Observation, RulesLike
from ttt.envs.opponent import Opponent
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.solver import result_for


class TicTacToeEnv(gymnasium.Env[Observation, Any]):
    """A Gymnasium environment in which you play `side` against `opponent`.

    A step is your move and the opponent's answer. An illegal move loses.
    """

    metadata = _interface.METADATA.copy()

    def __init__(
        self,
        opponent: Agent | str | None = None,
        side: int | str = "X",
        render_mode: str | None = None,
        *,
        rules: RulesLike = STANDARD,
    ) -> None:
        rules = _interface.checked_rules(rules)
        self.render_mode = _interface.checked_render_mode(render_mode)
        self.observation_space = _interface.observation_space(rules)
        self.action_space = _interface.action_space(rules)
        self._opponent = Opponent(opponent, side, rules)
        self._board, self._side, self._playing = Board(rules), Player.X, False

    @property
    def board(self) -> Board:
        """The position now."""
        return self._board

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        board = _interface.given_board(options, self._board.rules)
        opponent_is_next = board is not None and self._opponent.is_next_on(board)
        super().reset(seed=seed)
        if seed is not None:
            self._opponent.seed(self.np_random)
        if board is None:
            board = Board(self._board.rules)
            opponent_is_next = bool(self._opponent.begins(lambda: self.np_random.random(1)))
        if opponent_is_next:
            board = self._answered(board)
        self._board, self._side, self._playing = board, board.turn, True
        return self._show(), {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise ResetNeeded("no game is under way: call reset()")
        move = _interface.checked_action(action, self._board)
        illegal = move not in self._board.legal_moves
        if not illegal:
            self._board = self._answered(self._board.play(move))
        self._playing = not (illegal or self._board.is_over)
        reward = -1 if illegal else result_for(self._side, self._board.winner)
        return self._show(), float(reward), not self._playing, False, {"illegal": illegal}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which moves may be played."""
        return self._observation()["action_mask"].astype(np.bool_)

    def render(self) -> Any:
        return _interface.render(self._board, self.render_mode)

    def _answered(self, board: Board) -> Board:
        if board.is_over:
            return board
        return board.play(self._opponent.move(board, self.np_random.random()))

    def _observation(self) -> Observation:
        return _interface.observation(self._board, self._side, self._playing)

    def _show(self) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self._observation()
