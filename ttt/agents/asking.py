"""Takes any agent, and asks what it would play, for callers with their own random numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from operator import attrgetter

from ttt._runtime.control import as_step, checkpoint
from ttt.agents import named, names
from ttt.agents.builtin import Weights, builtin_name, weights_of
from ttt.agents.networks import BOARDS_A_CALL, BatchedAgent, ask_about, checked_actions
from ttt.agents.protocol import Agent, as_agent, cause_of, policy_of, read_move, read_policy
from ttt.agents.wrapper import Distribution as Distribution
from ttt.agents.wrapper import Response as Response
from ttt.board import Board


def find_agent(agent: Agent | str, seed: int | None = None) -> Agent:
    """Return the agent itself, or the built-in one of that name."""
    return named(agent, seed) if isinstance(agent, str) else as_agent(agent)


def require_able(agent: Agent | str, board: Board) -> None:
    """Refuse what is no agent, and the name of a built-in one that cannot play on this board."""
    found = find_agent(agent)
    if isinstance(agent, str) and agent not in (*names(board.rules), "engine"):
        found(board)  # it raises, naming its limit


def ask(agent: Agent, board: Board) -> Weights:
    """Return the weights of the agent's policy. An agent with none is asked for its move."""
    if name := builtin_name(agent):
        return weights_of(name, board)
    if policy := policy_of(agent):
        given = policy(board)
        with _blaming("policy", board):
            return read_policy(given, board)[0]
    move = agent(board)
    if type(move) is int and move in board.legal_moves:
        return {move: 1}
    with _blaming("agent", board):
        return {read_move(move, board): 1}


@contextmanager
def _blaming(culprit: str, board: Board) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise type(error)(f"{board.turn}'s {culprit}, on {board.notation}: {error}") from None


_BOARDS_PER_CHECKPOINT = 32


def responses_of(agent: Agent, boards: Iterable[Board], samples: int) -> Iterator[Response]:
    if isinstance(agent, BatchedAgent):
        return _in_batches(agent, boards, samples)
    return _one_by_one(agent, boards, samples)


def _in_batches(agent: BatchedAgent, boards: Iterable[Board], samples: int) -> Iterator[Response]:
    done = 0
    for _, alike in groupby(boards, attrgetter("rules")):
        while some := list(islice(alike, BOARDS_A_CALL)):
            with as_step(done):
                responses = _of_one_batch(agent, some, samples)
            done += len(some)
            yield from responses


def _of_one_batch(agent: BatchedAgent, boards: list[Board], samples: int) -> list[Response]:
    rounds = []
    for _ in range(samples):
        try:
            given = ask_about(agent, boards)
        except KeyboardInterrupt:
            raise
        except BaseException:  # asking again tells the boards on which it fails from the others
            return list(_one_by_one(agent, boards, samples))
        try:
            rounds.append(checked_actions(given, len(boards)).tolist())
        except (TypeError, ValueError) as error:
            return [cause_of(error)] * len(boards)
    actions = {board: iter(each) for board, *each in zip(boards, *rounds, strict=True)}
    return list(_one_by_one(lambda board: next(actions[board]), boards, samples))


def _one_by_one(agent: Agent, boards: Iterable[Board], samples: int) -> Iterator[Response]:
    policy, name = policy_of(agent), builtin_name(agent)
    asked_once = policy is None and samples == 1
    response: Response
    next_checkpoint = 0
    for done, board in enumerate(boards):
        if done == next_checkpoint:
            checkpoint(done)
            next_checkpoint += _BOARDS_PER_CHECKPOINT if asked_once else 1
        try:
            if asked_once:
                move = agent(board)
                plain = type(move) is int and move in board.legal_moves
                response = move if plain else read_move(move, board)  # type: ignore[assignment]
            elif name:
                response = Distribution(weights_of(name, board), exact=True)
            elif policy:
                response = Distribution(*read_policy(policy(board), board))
            else:
                counts = Counter(read_move(agent(board), board) for _ in range(samples))
                response = Distribution(dict(sorted(counts.items())), len(counts) == 1)
        except KeyboardInterrupt as stop:
            interrupted_at(stop, board, "the agent")
            raise
        except BaseException as error:
            response = cause_of(error)
        yield response


def interrupted_at(stop: KeyboardInterrupt, board: Board, asked: str) -> None:
    """Make Ctrl-C name the position, which is the one to look at if the agent never answers."""
    stop.args = (f"stopped while asking {asked} about {board.notation}",)
