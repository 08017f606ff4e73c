"""The one way to ask an agent, whatever its kind. Matches, audits and views all go through it."""

import pickle
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from functools import partial
from itertools import groupby, islice
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ttt._runtime.control import as_step, checkpoint, results_of
from ttt.agents import (
    SKILLS,
    CarelessAgent,
    Weights,
    builtin_move,
    builtin_name,
    named,
    require_can_play,
    weighted_choice,
    weights_of,
)
from ttt.agents.adapters import BOARDS_A_CALL, BatchedAgent, checked_actions, observe
from ttt.agents.engines import Engine
from ttt.agents.programs import NO_SET_UP, CodinGameAgent, require_codingame
from ttt.agents.protocol import Agent, as_agent, cause_of, policy_of, read_move, read_policy
from ttt.backends.fast_paths import serves
from ttt.board import Board
from ttt.rules import Rules

if TYPE_CHECKING:
    from numpy.typing import NDArray

SAMPLES = 20  # calls per board, for an agent that turns out to be random

_BOARDS_ASKED_TWICE = 64
_BOARDS_PER_CHECKPOINT = 32


class Distribution(NamedTuple):
    """The whole-number `weights` of some moves, and whether they are `exact` or an estimate."""

    weights: Weights
    exact: bool


# A move, several, or the cause of a failure.
Response: TypeAlias = int | Distribution | str


class Survey(NamedTuple):
    """An agent's `responses` to `boards`, in order. A hosted bot that is given up on has fewer.

    `samples` is the most calls that a board was given. `is_random` says that an agent without a
    policy drew random numbers or answered a board in two ways, so its responses prove nothing.
    """

    boards: Sequence[Board]
    responses: list[Response]
    samples: int
    is_random: bool


def wrap(agent: "Agent | str", seed: int | None = None) -> "WrappedAgent":
    """Wrap an agent, or the built-in one of that name and seed. A wrapped one stays as it is."""
    if isinstance(agent, WrappedAgent):
        return agent
    return WrappedAgent(named(agent, seed) if isinstance(agent, str) else as_agent(agent))


class WrappedAgent:
    """Any `agent` behind one interface.

    `builtin` is its name if it is a built-in agent. If it `has_policy`, its `weights` are its
    chances. If it `is_batched`, it gains by being asked about many boards at once. If it
    `needs_whole_games`, it can follow only one at a time, from the empty board.
    """

    is_hosted = False  # in a process of its own
    failures: type[Exception] = Exception  # the errors that are its own fault

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._policy_name = builtin_name(agent)
        self.builtin = "engine" if isinstance(agent, Engine) else self._policy_name
        self.has_policy = policy_of(agent) is not None
        self.is_batched = isinstance(agent, BatchedAgent)
        self.needs_whole_games = isinstance(agent, CodinGameAgent)

    def __call__(self, board: Board) -> int:
        """Return its move, by its own random numbers. Raises `IllegalMoveError` if not legal."""
        return read_move(self.agent(board), board)

    def require_can_play(self, start: Rules | Board) -> None:
        """Raise `ValueError`, naming its limit, if it is known not to play games from here."""
        board = start if isinstance(start, Board) else Board(start)
        if self._policy_name:
            require_can_play(self._policy_name, board)
        if self.needs_whole_games:
            require_codingame(board.rules)
            if board.state:
                raise ValueError(NO_SET_UP)

    def for_match(self, seed: str | None) -> "WrappedAgent":
        """Return it as it plays one match of a tournament, whichever were played before."""
        return WrappedAgent(_fresh_copy(self.agent, seed))

    def skill(self, rules: Rules) -> tuple[float, float, int] | None:
        """Return what the backend's ``mnk`` functions need to play as this agent, if they can."""
        skill = SKILLS.get(self._policy_name or "")
        return skill.in_floats() if skill and serves("grid", rules) else None

    def weights(self, board: Board) -> Weights:
        """Return the weights of its policy. An agent with none is asked for its move."""
        if self._policy_name:
            return weights_of(self._policy_name, board)
        if not self.has_policy:
            return {self.move(board, 0): 1}
        given = self.agent.policy(board)  # type: ignore[attr-defined]
        with _blaming("policy", board):
            return read_policy(given, board)[0]

    def move(self, board: Board, uniform: float) -> int:
        """Return its move. The caller's random number, from [0, 1), samples a policy."""
        if self._policy_name:
            return builtin_move(self._policy_name, board, uniform)
        if self.has_policy:
            return weighted_choice(self.weights(board), uniform)
        move = self.agent(board)
        if type(move) is int and move in board.legal_moves:
            return move
        with _blaming("agent", board):
            return read_move(move, board)

    def actions(self, observations: Any, masks: Any) -> "NDArray[Any]":
        """Return a batched agent's integer for each game. They need not be legal moves."""
        return checked_actions(self._call_batched(observations, masks), len(masks))

    def survey(self, boards: Sequence[Board], samples: int = 1, workers: int = 1) -> Survey:
        """Ask about every board, `workers` at a time. What it raises becomes a response.

        An agent without a policy is called `samples` times a board. If that is 1 and the agent
        turns out to be random, it is sampled all the same.
        """
        if self.needs_whole_games:
            raise ValueError(NO_SET_UP)
        has_drawn = self._draw_detector()
        survey = Survey(boards, list(self.responses(boards, workers)), 1, is_random=False)
        if self.has_policy:
            return survey
        places = range(len(survey.responses))
        with as_step(len(boards)):
            if samples > 1:
                survey = self._sample(survey, places, samples, workers)
                return survey._replace(is_random=survey.is_random or has_drawn())
            if has_drawn():
                survey = self._sample_where_it_draws(survey, workers)
        return self.confirm(survey, places[:: 1 + len(places) // _BOARDS_ASKED_TWICE], workers)

    def confirm(self, survey: Survey, places: Iterable[int], workers: int = 1) -> Survey:
        """Ask again about the boards at these places. If an answer changes, sample every board."""
        boards, responses = survey.boards, survey.responses
        places = [place for place in places if isinstance(responses[place], int)]
        with as_step(len(boards)):
            again = list(self.responses([boards[place] for place in places], workers))
            if again == [responses[place] for place in places[: len(again)]]:
                return survey
            sampled = self._sample(survey, range(len(responses)), SAMPLES, workers)
        return sampled._replace(is_random=True)

    def _sample_where_it_draws(self, survey: Survey, workers: int) -> Survey:
        """Most bots draw only to break a tie, and some are slow, so the other boards are spared."""
        has_drawn = self._draw_detector()
        again = self.responses(survey.boards[: len(survey.responses)], workers, batch_size=1)
        places = [
            place
            for place, response in enumerate(again)
            # On threads, a draw cannot be traced to its board.
            if has_drawn() or workers > 1 or response != survey.responses[place]
        ]
        return self._sample(survey, places, SAMPLES, workers)._replace(is_random=True)

    def _sample(self, survey: Survey, places: Iterable[int], samples: int, workers: int) -> Survey:
        """Ask about these places until each has so many `samples`. One failure fails a board."""
        responses = survey.responses.copy()
        counts = {p: Counter([move]) for p in places if isinstance(move := responses[p], int)}
        for _ in range(samples - 1):
            asked = list(counts)
            answers = self.responses([survey.boards[place] for place in asked], workers)
            for place, response in zip(asked, list(answers), strict=False):
                if isinstance(response, int):
                    counts[place][response] += 1
                else:
                    responses[place] = response
                    del counts[place]
        for place, moves in counts.items():
            responses[place] = Distribution(dict(sorted(moves.items())), exact=len(moves) == 1)
        has_varied = any(len(moves) > 1 for moves in counts.values())
        return Survey(survey.boards, responses, samples, has_varied)

    def _draw_detector(self) -> Callable[[], bool]:
        return DrawDetector().has_drawn

    def responses(
        self, boards: Sequence[Board], workers: int = 1, batch_size: int = BOARDS_A_CALL
    ) -> Iterator[Response]:
        """Ask once about each board."""
        if self.is_batched:
            return self._in_batches(boards, batch_size)
        return self._one_by_one(boards) if workers == 1 else self._on_threads(boards, workers)

    def _one_by_one(self, boards: Sequence[Board]) -> Iterator[Response]:
        ask = self._distribution if self.has_policy else self.agent
        for done in range(0, len(boards), _BOARDS_PER_CHECKPOINT):
            checkpoint(done)
            for board in boards[done : done + _BOARDS_PER_CHECKPOINT]:
                try:
                    response: Any = ask(board)
                    if type(response) is not int or response not in board.legal_moves:
                        response = response if self.has_policy else read_move(response, board)
                except KeyboardInterrupt as stop:
                    interrupted_at(stop, board, "the agent")
                    raise
                except BaseException as error:
                    response = cause_of(error)
                yield response

    def _distribution(self, board: Board) -> Distribution:
        if self._policy_name:
            return Distribution(weights_of(self._policy_name, board), exact=True)
        return Distribution(*read_policy(self.agent.policy(board), board))  # type: ignore[attr-defined]

    def _on_threads(self, boards: Sequence[Board], workers: int) -> Iterator[Response]:
        tasks = [partial(next, self._one_by_one([board])) for board in boards]
        with closing(results_of(tasks, workers)) as results:
            for board in boards:
                try:
                    yield next(results)
                except KeyboardInterrupt as stop:
                    interrupted_at(stop, board, "the agent")
                    raise

    def _in_batches(self, boards: Sequence[Board], size: int) -> Iterator[Response]:
        done = 0
        for _, alike in groupby(boards, attrgetter("rules")):
            while batch := list(islice(alike, size)):
                with as_step(done):
                    responses = self._of_one_batch(batch)
                done += len(batch)
                yield from responses

    def _of_one_batch(self, boards: list[Board]) -> list[Response]:
        try:
            answer = self._call_batched(*observe(boards))
        except BaseException as error:
            cause_of(error)  # raises what is not the agent's fault
            # Asking again tells the boards on which it fails from the others.
            return list(self._one_by_one(boards))
        try:
            actions = iter(checked_actions(answer, len(boards)).tolist())
        except (TypeError, ValueError) as error:
            return [cause_of(error)] * len(boards)
        return list(WrappedAgent(lambda _: next(actions))._one_by_one(boards))

    def _call_batched(self, observations: Any, masks: Any) -> object:
        assert isinstance(self.agent, BatchedAgent)
        return self.agent._function(observations, masks)


def _fresh_copy(agent: Agent, seed: str | None) -> Agent:
    """Copy an agent of this package that changes as it plays, and seed the copy."""
    if isinstance(agent, CodinGameAgent):
        return copy(agent)
    if not isinstance(agent, Engine | CarelessAgent):
        return agent
    twin = copy(agent)
    twin._random = copy(agent._random) if seed is None else random.Random(seed)
    if isinstance(twin, CarelessAgent):
        twin._agent = _fresh_copy(twin._agent, seed and f"{seed} within")
    return twin


class DrawDetector:
    """Notices the use of the global generators of `random` and `numpy.random`."""

    def __init__(self) -> None:
        self._states = _generator_states()

    def has_drawn(self) -> bool:
        """Return whether either has been used since this was made or last asked."""
        before, self._states = self._states, _generator_states()
        if len(before) < len(self._states):  # NumPy's has been made meanwhile
            numpy = sys.modules["numpy.random"]
            is_unused = numpy.get_state()[2] == numpy.RandomState().get_state()[2]
            return before[0] != self._states[0] or not is_unused
        return before != self._states


def _generator_states() -> list[object]:
    states: list[object] = [random.getstate()]
    if get_state := getattr(sys.modules.get("numpy.random"), "get_state", None):
        states.append(pickle.dumps(get_state(legacy=False)))  # which holds an array
    return states


@contextmanager
def _blaming(culprit: str, board: Board) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"{board.turn}'s {culprit}, on {board.notation}: {error}") from None


def interrupted_at(stop: KeyboardInterrupt, board: Board, asked: str) -> None:
    """Make Ctrl-C name the position, which is the one to look at if the agent never answers."""
    stop.args = (f"stopped while asking {asked} about {board.notation}",)
