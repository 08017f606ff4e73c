"""Many games of one side against an agent, on the C stepper."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ttt import batch
from ttt._runtime.checks import at_least, short_repr
from ttt.agents.networks import legal_in_game
from ttt.agents.protocol import Agent
from ttt.batch.arrays import Array
from ttt.batch.stepping import Step, View, advance, as_actions, replace_games
from ttt.batch.storage import storage_of
from ttt.board import Board, x_first_state
from ttt.envs import _interface
from ttt.envs._interface import Observation, RulesLike
from ttt.envs.opponent import Opponent, boards_of
from ttt.envs.streams import Seeds, Streams, seed_of_each
from ttt.errors import IllegalMoveError
from ttt.player import Player
from ttt.rules import STANDARD

_AUTORESET_MODES = {mode.value.lower(): mode for mode in AutoresetMode}
_EMPTY = 0, 1, 0  # what fills the view of an empty board


class TicTacToeVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """A game that has ended restarts in the next step, in the same, or only when it is reset."""

    metadata = {**_interface.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    # Release 1.0's pickles have neither of these.
    _rules = STANDARD
    _most_steps: int | None = None

    def __init__(
        self,
        num_envs: int = 1,
        opponent: Agent | str | None = None,
        side: int | str = "X",
        render_mode: str | None = None,
        *,
        rules: RulesLike = STANDARD,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
    ) -> None:
        self.num_envs = n = at_least(1, num_envs, "num_envs")
        self.render_mode = _interface.checked_render_mode(render_mode)
        self.metadata = {**self.metadata, "autoreset_mode": _checked_mode(autoreset_mode)}
        self._rules = _interface.checked_rules(rules)
        if max_episode_steps not in (None, -1):  # -1 is Gymnasium's word for no limit
            self._most_steps = at_least(1, max_episode_steps, "max_episode_steps")
        self.single_observation_space = _interface.observation_space(self._rules)
        self.single_action_space = _interface.action_space(self._rules)
        self.observation_space = batch_space(self.single_observation_space, n)
        self.action_space = batch_space(self.single_action_space, n)
        self._opponent = Opponent(opponent, side, self._rules)
        self._streams = Streams(n)
        self._states = storage_of(self._rules).empty_boards(n)
        self._ended = np.ones(n, np.bool_)  # and still to restart
        self._o_began, self._steps = np.zeros(n, np.bool_), np.zeros(n, np.int64)
        self._planes, self._masks = (
            np.zeros((n, *view.shape), np.int8) for view in batch.observe(Board(self._rules))
        )
        self._has_reset = False

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved)
        if "_planes" not in saved:  # from release 1.0 or 1.1
            self._planes, masks = batch.observe(self._states, rules=self._rules)
        if "_streams" not in saved:  # from release 1.0
            n = self.num_envs
            self._streams = Streams(n)
            self._streams.seed(self.np_random.integers(1 << 63, size=n).tolist())
            self._o_began, self._steps = np.zeros(n, np.bool_), np.zeros(n, np.int64)
            self._masks = masks * ~self._ended[:, None]

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """When a game that has ended restarts."""
        mode: AutoresetMode = self.metadata["autoreset_mode"]
        return mode

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        chosen = _games_to_reset(options, self.num_envs)
        if not (self._has_reset or chosen.all()):
            raise ResetNeeded("the first reset() must start every game")
        seeds = seed_of_each(seed, self.num_envs)
        seeds = [each if is_chosen else None for each, is_chosen in zip(seeds, chosen, strict=True)]
        board = _interface.given_board(options, self._rules)
        opponent_is_next = None if board is None else self._opponent.is_next_on(board)
        self._streams.seed(seeds)
        if seeds[0] is not None:
            super().reset(seed=seeds[0])
            self._opponent.seed(self.np_random)

        board, games = board or Board(self._rules), np.flatnonzero(chosen)
        view = View(self._planes, self._masks, self._states)
        replace_games(view, games, self._start(games, board, opponent_is_next))
        self._ended[games], self._steps[games] = False, 0
        self._o_began[games], self._has_reset = board.first is Player.O, True
        return self._show(view), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self._has_reset:
            raise ResetNeeded("call reset() first")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded(f"game {self._ended.argmax()} has ended: reset it, with a reset_mask")
        same_step, playing = self.autoreset_mode is AutoresetMode.SAME_STEP, ~self._ended
        own = self._move(as_actions(actions, self.num_envs) * playing)
        illegal, waiting = own.reward < 0, playing & ~own.done

        # The opponent answers, and in the same call opens the games that are known to restart.
        restarting = own.done if same_step else self._ended
        fresh, asked = restarting.nonzero()[0], waiting.copy()
        asked[fresh] = self._opponent.begins(partial(self._streams.draw, fresh))
        answer = self._answer(np.arange(self.num_envs), own, self._o_began & waiting, asked)
        view = View(answer.observation, answer.action_mask, answer.final_state)
        replace_games(view, fresh[~asked[fresh]], _EMPTY)

        steps, terminated = self._steps + playing, own.done | answer.done
        truncated = playing & (steps >= (self._most_steps or np.inf))
        ended = terminated | truncated
        last = self._last_view(endings := ended.nonzero()[0], own, answer)
        if same_step:
            info, restarting = _with_endings(illegal, ended, _observation(last)), ended
            if len(late := (ended & waiting).nonzero()[0]):
                replace_games(view, late, self._start(late, Board(self._rules)))
        else:
            info = {"illegal": illegal, "_illegal": playing}
            replace_games(view, endings, last)

        going_on = ~restarting
        self._steps, self._o_began = steps * going_on, self._o_began & going_on
        self._ended = ended & going_on
        return self._show(view), own.reward - answer.reward, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which moves may be played in each game."""
        return self._masks.astype(np.bool_)

    def render(self) -> Any:
        boards = boards_of(storage_of(self._rules), self._states, self._o_began)
        return tuple(_interface.rendered(board, self.render_mode) for board in boards)

    def _move(self, moves: Array) -> Step:
        """Return the learner's step. A game that had ended shows the empty board."""
        ended, states = self._ended.nonzero()[0], self._states.copy()
        states[ended] = 0
        step = advance(storage_of(self._rules), states, moves, forfeit=True)
        replace_games(step, ended, _EMPTY)
        return step

    def _answer(self, games: Array, view: View | Step, o_began: Array, asked: Array) -> Step:
        """Return the opponent's step. A game that is not `asked` is empty, and takes move 0."""
        storage = storage_of(self._rules)
        moves = self._opponent.moves(
            storage, view, o_began, asked, lambda: self._streams.draw(games[asked])
        )
        try:
            return advance(storage, view.state, moves, forfeit=False)
        except IllegalMoveError:
            boards = boards_of(storage, view.state, o_began)
            for move, board, game in zip(moves.tolist(), boards, games, strict=True):
                legal_in_game(move, board, game)
            raise

    def _start(self, games: Array, board: Board, opponent_is_next: bool | None = None) -> View:
        """Return these games at the learner's first turn. By default, `side` says who begins."""
        states = storage_of(self._rules).states([x_first_state(board)])
        arrays = *batch.observe(states, rules=self._rules), states
        view = View(*(array.repeat(len(games), axis=0) for array in arrays))
        opened = np.full(len(games), bool(opponent_is_next))
        if opponent_is_next is None:
            opened[:] = self._opponent.begins(partial(self._streams.draw, games))
        if count := int(opened.sum()):
            theirs = View(*(array[:count].copy() for array in view))
            o_began, asked = np.full(count, board.first is Player.O), np.ones(count, np.bool_)
            replace_games(view, opened, self._answer(games[opened], theirs, o_began, asked))
        return view

    def _last_view(self, games: Array, own: Step, answer: Step) -> View:
        """Return how these games ended, with the learner's marks first."""
        planes, masks = answer.observation.take(games, 0), answer.action_mask.take(games, 0)
        states, by_learner = answer.final_state.take(games, 0), own.done[games].nonzero()[0]
        if len(games):
            states[by_learner] = own.final_state.take(games[by_learner], 0)
            storage_of(self._rules).observe(states.ravel(), planes.ravel(), masks.ravel())
            masks[by_learner] = 0  # after an illegal move the board itself is not finished
            moved_last = by_learner[own.reward[games[by_learner]] >= 0]
            pairs = planes.view(np.int16)  # swapping their bytes is the quick way to swap planes
            pairs[moved_last] = pairs.take(moved_last, 0).byteswap()
        return View(planes, masks, states)

    def _show(self, view: View) -> Observation:
        self._planes, self._masks = view.observation.copy(), view.action_mask.copy()
        self._states = view.state
        if self.render_mode == "human":
            self.render()
        return _observation(view)


def _observation(view: View) -> Observation:
    return {"observation": view.observation, "action_mask": view.action_mask}


def _checked_mode(mode: object) -> AutoresetMode:
    name = str(getattr(mode, "value", mode))
    if known := _AUTORESET_MODES.get("".join(filter(str.isalpha, name.lower()))):
        return known
    choices = "'next-step', 'same-step' or 'disabled'"
    raise ValueError(f"autoreset_mode must be {choices}, not {short_repr(name)}")


def _games_to_reset(options: dict[str, Any] | None, n: int) -> NDArray[np.bool_]:
    if not options or options.get("reset_mask") is None:
        return np.ones(n, np.bool_)
    mask = np.asarray(options["reset_mask"])
    if mask.dtype != np.bool_:
        raise TypeError(f"reset_mask must be bools, not {mask.dtype}")
    if mask.shape != (n,):
        raise ValueError(f"reset_mask must have the shape {(n,)}, not {mask.shape}")
    return mask


def _with_endings(illegal: Array, ended: Array, last: Observation) -> dict[str, Any]:
    """Return a same-step `info`, laid out as by Gymnasium's own vector environments."""
    info: dict[str, Any] = {"illegal": np.zeros_like(illegal), "_illegal": ~ended}
    if ended.any():
        final = np.full(len(ended), None, object)
        final[ended] = [
            dict(zip(last, views, strict=True)) for views in zip(*last.values(), strict=True)
        ]
        info["final_obs"], info["_final_obs"] = final, ended.copy()
        info["final_info"] = {"illegal": illegal, "_illegal": ended.copy()}
        info["_final_info"] = ended.copy()
    return info
