"""One side against an agent, for Gymnasium: in one game, or in many at once."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ttt import agents, batch
from ttt._runtime.checks import at_least, short_repr
from ttt.agents.adapters import legal_in_game
from ttt.agents.protocol import Agent
from ttt.agents.wrapper import wrap
from ttt.backends import random_at
from ttt.backends.chosen import mnk
from ttt.backends.fast_paths import serves
from ttt.batch.stepping import Step, View, as_actions, replace_games
from ttt.batch.storage import Array, Storage, storage_of
from ttt.board import Board, positions
from ttt.envs import _interface
from ttt.envs._interface import Observation, RulesLike
from ttt.errors import IllegalMoveError
from ttt.player import Player, as_player
from ttt.rules import STANDARD, Rules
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


_AUTORESET_MODES = {mode.value.lower(): mode for mode in AutoresetMode}

Seeds = int | list[int | None] | None


class TicTacToeVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """Many games of `TicTacToeEnv` at once. `autoreset_mode` says when a finished game restarts."""

    metadata = {**_interface.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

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
        self._most_steps: int | None = None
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
            np.zeros((n, *array.shape[1:]), np.int8) for array in _empty_game(self._rules)[0][:2]
        )
        self._has_reset = False

    def __getstate__(self) -> dict[str, Any]:
        storage = storage_of(self._rules)
        if storage.exports_as_it_is:
            return vars(self)
        return vars(self) | {"_states": storage.boards(self._states, self._o_began)}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        if "_planes" not in saved or "_most_steps" not in saved:
            from ttt._runtime.upgrades import vector_env_state

            saved = vector_env_state(saved)
        vars(self).update(saved)
        if isinstance(self._states, list):  # as boards, since each backend has its own layout
            self._states = storage_of(self._rules).states(self._states)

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
        seeds = _seed_of_each(seed, self.num_envs)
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
        mode = self.autoreset_mode
        if mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded(f"game {self._ended.argmax()} has ended: reset it, with a reset_mask")
        same_step, playing = mode is AutoresetMode.SAME_STEP, ~self._ended
        own, illegal = self._move(as_actions(actions, self.num_envs))
        waiting = playing & ~own.done

        # The opponent answers, and in the same call opens the games that are known to restart.
        restarting = own.done if same_step else self._ended
        fresh, asked = restarting.nonzero()[0], waiting.copy()
        asked[fresh] = self._opponent.begins(partial(self._streams.draw, fresh))
        answer = self._answer(np.arange(self.num_envs), own, self._o_began & waiting, asked)
        view = View(answer.observation, answer.action_mask, answer.final_state)
        replace_games(view, fresh[~asked[fresh]], _empty_game(self._rules)[0])

        steps, terminated = self._steps + playing, own.done | answer.done
        truncated = np.zeros(self.num_envs, np.bool_)
        if self._most_steps:
            truncated = playing & (steps >= self._most_steps)
        ended = terminated | truncated
        last = self._last_view(endings := ended.nonzero()[0], own, answer, illegal)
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
        boards = storage_of(self._rules).boards(self._states, self._o_began)
        return tuple(_interface.render(board, self.render_mode) for board in boards)

    # Whole arrays are quicker to step than a choice of their games. So a game in which nobody is to
    # move stands on the empty board and takes a filler move, which counts for nothing.

    def _move(self, moves: Array) -> tuple[Step, NDArray[np.bool_]]:
        """Return the learner's step, and which of its moves were illegal."""
        empty, filler = _empty_game(self._rules)
        ended, states, moves = self._ended.nonzero()[0], self._states.copy(), moves.copy()
        states[ended], moves[ended] = empty.state, filler
        step = Step(*storage_of(self._rules).step(states, moves, forfeit=True))
        replace_games(step, ended, empty)
        step.reward[ended], step.done[ended] = 0, False
        illegal = step.reward < 0
        if len(lost := illegal.nonzero()[0]):  # in some games a legal move can lose too
            illegal[lost] = self._masks[lost, moves[lost].astype(np.intp)] == 0
        return step, illegal

    def _answer(self, games: Array, view: View | Step, o_began: Array, asked: Array) -> Step:
        """Return the opponent's step in the games that are `asked`."""
        storage, (_, filler) = storage_of(self._rules), _empty_game(self._rules)
        moves = self._opponent.moves(
            storage, view, o_began, asked, lambda: self._streams.draw(games[asked]), filler
        )
        try:
            step = Step(*storage.step(view.state, moves, forfeit=False))
        except IllegalMoveError:
            boards = storage.boards(view.state, o_began)
            for move, board, game in zip(moves.tolist(), boards, games, strict=True):
                legal_in_game(move, board, game)
            raise
        np.multiply(step.reward, asked, out=step.reward)
        np.logical_and(step.done, asked, out=step.done)
        return step

    def _start(self, games: Array, board: Board, opponent_is_next: bool | None = None) -> View:
        """Return these games at the learner's first turn. By default, `side` says who begins."""
        view = View(*(array.repeat(len(games), axis=0) for array in _view_of(board)))
        opened = np.full(len(games), bool(opponent_is_next))
        if opponent_is_next is None:
            opened[:] = self._opponent.begins(partial(self._streams.draw, games))
        if count := int(opened.sum()):
            theirs = View(*(array[:count].copy() for array in view))
            o_began, asked = np.full(count, board.first is Player.O), np.ones(count, np.bool_)
            replace_games(view, opened, self._answer(games[opened], theirs, o_began, asked))
        return view

    def _last_view(self, games: Array, own: Step, answer: Step, illegal: Array) -> View:
        """Return how these games ended, with the learner's marks first."""
        states, by_learner = answer.final_state.take(games, 0), own.done[games].nonzero()[0]
        learners = games[by_learner]
        states[by_learner] = own.final_state.take(learners, 0)
        planes, masks = storage_of(self._rules).observe(states)
        masks[by_learner] = 0  # after an illegal move the board itself is not finished
        moved_last = by_learner[~illegal[learners]]
        pairs = planes.view(np.int16)  # swapping their bytes is the quick way to swap planes
        pairs[moved_last] = pairs.take(moved_last, 0).byteswap()
        return View(planes, masks, states)

    def _show(self, view: View) -> Observation:
        self._planes, self._masks = view.observation.copy(), view.action_mask.copy()
        self._states = view.state
        if self.render_mode == "human":
            self.render()
        return _observation(view)


class Streams:
    """Random numbers for each game, from its own seed. Thousands of generators would be slow."""

    def __init__(self, n: int) -> None:
        self._keys = np.random.default_rng().integers(1 << 64, size=n, dtype=np.uint64)
        self._drawn = np.zeros(n, np.uint64)

    def seed(self, seeds: list[int | None]) -> None:
        for game, seed in enumerate(seeds):
            if seed is not None:
                self._keys[game], self._drawn[game] = random_at(seed, 1), 0

    def draw(self, games: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return a number from [0, 1) for each of these games."""
        self._drawn[games] = places = self._drawn[games] + 1
        uniforms: NDArray[np.float64] = (random_at(self._keys[games], places) >> 11) / 2**53
        return uniforms


def _seed_of_each(seed: Seeds, n: int) -> list[int | None]:
    """Read seeds as Gymnasium's own vector environments do."""
    if seed is None:
        return [None] * n
    if not isinstance(seed, list | tuple) and not np.ndim(seed):
        first = at_least(0, seed, "seed")
        return list(range(first, first + n))
    seeds = list(seed)  # type: ignore[arg-type]
    if len(seeds) != n:
        raise ValueError(f"a list of seeds must have one for each of {n} games, not {len(seeds)}")
    return [None if each is None else at_least(0, each, "seed") for each in seeds]


def _view_of(board: Board) -> View:
    storage = storage_of(board.rules)
    states = storage.states([board])
    return View(*storage.observe(states), states)


@lru_cache(16)
def _empty_game(rules: Rules) -> tuple[View, int]:
    """Return the view of the empty board, and a move that is legal on it."""
    return _view_of(Board(rules)), Board(rules).legal_moves[0]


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


# Gives a random number from [0, 1) for each game. That takes time, and many opponents need none.
Draw: TypeAlias = Callable[[], NDArray[np.float64]]


class Opponent:
    """The other side, which plays from the environment's random numbers."""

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
