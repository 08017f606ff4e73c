"""Two agents and a seed, made ready to play numbered games in the quickest way that suits them."""

import os
import threading
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from hashlib import blake2b
from operator import add
from random import Random
from typing import NamedTuple, TypeAlias

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt.agents.asking import ask, find_agent
from ttt.agents.builtin import SKILLS, builtin_move, builtin_name, weighted_choice
from ttt.agents.networks import BOARDS_A_CALL, BatchedAgent, moves_in_games
from ttt.agents.protocol import Agent, policy_of
from ttt.backends import chosen
from ttt.backends.common import Buffer
from ttt.backends.threads import share
from ttt.board import Board, as_board, cells_of
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.simulation.alias_tables import builtin_walk, lay_out
from ttt.states import DRAW, NONE

Played: TypeAlias = Iterable[tuple[list[int], Board]]  # the moves of each game, and its end


class Matchup(NamedTuple):
    """``play(games)`` returns their tally by `checkwin` code.

    ``play(games, moves, results)`` also fills those flat arrays, as `ttt.batch.games` has them.
    """

    play: Callable[..., list[int]]
    games_per_slice: int
    is_parallel: bool = True


def match_up(
    x: Agent | str, o: Agent | str, board: Board, seed: int | None, *, by_move: bool = False
) -> Matchup:
    """With `by_move`, no policy is read ahead of the game that needs it."""
    seed = optional_seed(seed)
    # Hashing keeps the streams of neighbouring seeds apart, and takes a seed of any size.
    material = os.urandom(16) if seed is None else hex(seed).encode()
    key = int.from_bytes(blake2b(material, digest_size=8).digest(), "little")
    agents = {Player.X: find_agent(x, key + 1), Player.O: find_agent(o, key + 2)}
    x_name, o_name = map(builtin_name, agents.values())

    if board.rules is STANDARD and not by_move and all(map(policy_of, agents.values())):
        if x_name and o_name:
            walk = builtin_walk(x_name, o_name, board)
        else:
            walk = lay_out(board, lambda board: ask(agents[board.turn], board))
        bulk = chosen.bulk
        return Matchup(partial(bulk.play_games, *walk, key), bulk.GAMES_PER_SLICE)

    if x_name in SKILLS and o_name in SKILLS and not board.is_over:
        skills, mnk = (SKILLS[x_name].in_floats(), SKILLS[o_name].in_floats()), chosen.mnk
        start = board.rules, cells_of(board), board.turn
        steps = len(board) if x_name == o_name == "random" else len(board) * (20 + len(board) // 4)
        return Matchup(
            partial(mnk.play_games, *start, skills, key), 1 + mnk.STEPS_PER_SLICE // steps
        )

    if any(isinstance(agent, BatchedAgent) for agent in agents.values()):
        play, size = partial(_side_by_side, agents, board, Random(key)), BOARDS_A_CALL
    else:
        play, size = partial(_one_game, agents, board, Random(key)), 1
    return Matchup(partial(_tally, play), size, is_parallel=False)


def record_format(start: Board) -> tuple[int, str]:
    """Return how many places a game's moves take in an array, and their type code."""
    return (len(start), "b") if start.rules is STANDARD else (cells_of(start).count(NONE), "h")


def played_games(
    matchup: Matchup, start: Board, games: range
) -> Iterator[tuple[int, Sequence[int]]]:
    """Play these games on the calling thread, and yield each one's `checkwin` code and moves."""
    width, code = record_format(start)
    for first in games[:: matchup.games_per_slice]:
        part = range(first, min(first + matchup.games_per_slice, games.stop))
        moves = array(code, [-1]) * (width * len(part))
        results = array("b", bytes(len(part)))
        matchup.play(part, moves, results)
        for i, result in enumerate(results):
            line = moves[i * width : (i + 1) * width]
            yield result, line[: width - line.count(-1)]


def _one_game(agents: dict[Player, Agent], board: Board, random: Random, _: range) -> Played:
    moves = []
    while not board.is_over:
        moves.append(draw_move(agents[board.turn], board, random.random()))
        board = board.play(moves[-1])
    return [(moves, board)]


def _side_by_side(
    agents: dict[Player, Agent], start: Board, random: Random, games: range
) -> Played:
    """Make a move in each game before the next in any, so that one agent is to move in all."""
    boards, turn = dict.fromkeys(games, start), start.turn
    played: dict[int, list[int]] = {game: [] for game in games}
    while going_on := {game: board for game, board in boards.items() if not board.is_over}:
        if isinstance(agent := agents[turn], BatchedAgent):
            moves = moves_in_games(agent, going_on)
        else:
            moves = [draw_move(agent, board, random.random()) for board in going_on.values()]
        for game, move in zip(going_on, moves, strict=True):
            played[game].append(move)
            boards[game] = boards[game].play(move)
        turn = turn.other
    return zip(played.values(), boards.values(), strict=True)


def _tally(play: Callable[[range], Played], games: range, *records: Buffer) -> list[int]:
    tally = [0] * 4
    for i, (played, board) in enumerate(play(games)):
        tally[result := board.winner or DRAW] += 1
        if records:
            moves, results = records
            width, results[i] = len(moves) // len(games), result
            for place, move in enumerate(played + [-1] * (width - len(played)), i * width):
                moves[place] = move
    return tally


def draw_move(agent: Agent, board: Board, uniform: float) -> int:
    """Return the agent's move, by a random number from [0, 1) if it has a policy."""
    if name := builtin_name(agent):
        return builtin_move(name, board, uniform)
    return weighted_choice(ask(agent, board), uniform)


_EMPTY = Board()
_MOST_GAMES = 10**18  # the games' random numbers fit in one 64-bit stream


class Tally(NamedTuple):
    """How many games ended in `x_wins`, `o_wins` and `draws`."""

    x_wins: int
    o_wins: int
    draws: int


def simulate(
    x: Agent | str,
    o: Agent | str,
    games: int,
    *,
    board: Board = _EMPTY,
    seed: int | None = None,
    threads: int | None = None,
) -> Tally:
    """Play two agents, or their names, against each other from `board`, and count the results.

    `random`, `easy`, `medium` and `hard` play in C, on every core unless `threads` says fewer, and
    `seed` alone decides their games. On 3×3 so do any two agents with a `policy`, which is read
    afresh on each call. Other matches are played in Python, on the calling thread.

    >>> simulate("perfect", "perfect", 1000)
    Tally(x_wins=0, o_wins=0, draws=1000)
    """
    games = at_least(0, games, "games")
    if games > _MOST_GAMES:
        raise ValueError(f"games must be at most 10**18, not {short_repr(games)}")
    if threads is not None:
        threads = at_least(1, threads, "threads")
    play, games_per_slice, is_parallel = match_up(x, o, as_board(board), seed)
    tally = [0] * 4
    lock = threading.Lock()

    def count(slices: Iterator[range]) -> Generator[None, None, None]:
        for numbers in slices:
            counts = play(numbers)
            with lock:
                tally[:] = map(add, tally, counts)
            yield

    share(count, games, games_per_slice, threads if is_parallel else 1)
    return Tally(*tally[1:])
