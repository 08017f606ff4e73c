"""Plays many games between two agents: in the backend where it can, and else move by move."""

import os
import threading
from array import array
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import cycle, islice, product
from operator import add
from typing import NamedTuple

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import as_step, checkpoint, counting_from
from ttt.agents import weights_of
from ttt.agents.adapters import BOARDS_A_CALL, legal_in_game, observe
from ttt.agents.protocol import Agent, cause_of
from ttt.agents.wrapper import Response, WrappedAgent, wrap
from ttt.backends import Buffer, chosen, random_at
from ttt.backends.threads import share
from ttt.board import Board, as_board, cells_of, require_unfinished
from ttt.game import Game
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.solver import in_c
from ttt.states import DRAW, NONE

_EMPTY = Board()
_MOST_GAMES = 10**18  # the games' random numbers fit in one 64-bit stream
_GAMES_WORTH_A_TABLE = 1000  # with fewer, playing is quicker than reading a hosted bot's policy
_OTHER_STREAM = 1 << 63
_RESULTS = {Player.X: "X", Player.O: "O", None: "draw"}


class Tally(NamedTuple):
    """How many games ended in `x_wins`, `o_wins` and `draws`."""

    x_wins: int
    o_wins: int
    draws: int


def total_of(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def simulate(
    x: Agent | str,
    o: Agent | str,
    games: int,
    *,
    board: Board = _EMPTY,
    openings: Iterable[Board] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    record: Callable[[Game], object] | None = None,
) -> Tally:
    """Play two agents, or their names, against each other, and count the results.

    The games start from `board`, or from each of `openings` in turn. `record`, if given, is called
    with each `Game` in order. What an agent raises stops the match.

    `seed` alone decides the games of agents that have a `policy`, and of those given by name. Where
    C plays the games, it uses every core unless `threads` says fewer.

    >>> simulate("perfect", "perfect", 1000)
    Tally(x_wins=0, o_wins=0, draws=1000)
    """
    threads = None if threads is None else at_least(1, threads, "threads")
    return Match(x, o, games, starting_boards(board, openings), seed).tally(threads, record)


def starting_boards(board: Board, openings: Iterable[Board] | None) -> list[Board]:
    """Return the boards that the arguments `board` and `openings` stand for."""
    board = as_board(board)
    if openings is None:
        return [board]
    if isinstance(openings, Board | str) or not isinstance(openings, Iterable):
        raise TypeError(
            f"openings must be a list of Boards, as from ttt.openings, not {short_repr(openings)}"
        )
    starts = list(map(require_unfinished, openings))
    if not starts:
        raise ValueError("openings must hold at least one board")
    if any(start.rules is not starts[0].rules for start in starts):
        raise ValueError("the openings must all have the same rules")
    if board not in (_EMPTY, Board(starts[0].rules)):
        raise ValueError("games start from board or from openings, so give only one of them")
    return starts


class PlayedGame(NamedTuple):
    """The `moves` from `start` and the `winner`. If the loser forfeited, `forfeit` says why."""

    start: Board
    moves: Sequence[int]
    winner: Player | None
    forfeit: str = ""

    def as_game(self) -> Game:
        game = Game(self.start)
        for move in self.moves:
            game.push(move)
        if self.forfeit:
            game.tags.update(result=_RESULTS[self.winner], termination="forfeit")
        return game


class Match:
    """So many `games` between two agents. Game number `i` begins at ``starts[i % len(starts)]``.

    Each game has its own random numbers, so the order in which they are played does not matter.
    With `forfeit`, an agent that fails loses that game. Otherwise its error is raised.

    If the backend can play these games, `series` has a `BulkSeries` for each start. Otherwise it is
    empty, and the agents are asked move by move.
    """

    def __init__(
        self,
        x: Agent | str,
        o: Agent | str,
        games: int,
        starts: Sequence[Board],
        seed: int | None,
        *,
        forfeit: bool = False,
    ) -> None:
        self._count = at_least(0, games, "games")
        if self._count > _MOST_GAMES:
            raise ValueError(f"games must be at most 10**18, not {short_repr(games)}")
        self._starts, self._forfeit = starts[: self._count or 1], forfeit
        # Hashing keeps the streams of neighbouring seeds apart, and takes a seed of any size.
        seed = optional_seed(seed)
        material = os.urandom(16) if seed is None else hex(seed).encode()
        self._key = int.from_bytes(blake2b(material, digest_size=8).digest(), "little")
        self._agents = {Player.X: wrap(x, self._key + 1), Player.O: wrap(o, self._key + 2)}
        for agent, start in product(self._agents.values(), self._starts):
            if not start.is_over:
                agent.require_can_play(start)
        self.series = self._bulk_series()

    def tally(self, threads: int | None, record: Callable[[Game], object] | None) -> Tally:
        """Play the games, pass each to `record` if it is given, and count their results."""
        if self.series and record is None:
            return total_of(self.series_tallies(threads))
        counts = [0] * (DRAW + 1)
        for game in self.games():
            if record is not None:
                record(game.as_game())
            counts[game.winner or DRAW] += 1
        return Tally(*counts[1:])

    def series_tallies(self, threads: int | None) -> list[Tally]:
        """Play each of `series`, and count its results."""
        tallies, done = [], 0
        for series in self.series:
            with counting_from(done):
                tallies.append(series.tally(threads))
            done += series.size
        return tallies

    def games(self) -> Iterator[PlayedGame]:
        """Play the games, and yield them in order."""
        if self.series:
            in_turn = cycle([series.games() for series in self.series])
            games: Iterator[PlayedGame] = map(next, islice(in_turn, self._count))
        else:
            games = self._games_move_by_move()
        for done, game in enumerate(games, 1):
            yield game
            checkpoint(done)

    def play_into(self, moves: Buffer, results: Buffer) -> None:
        """Play the games into flat arrays: the moves padded with -1, and the `checkwin` codes."""
        if len(self.series) == 1:
            self.series[0].play_into(moves, results)
            return
        width = len(moves) // max(self._count, 1)
        for number, game in enumerate(self.games()):
            results[number] = game.winner or DRAW
            padded = [*game.moves, *[-1] * (width - len(game.moves))]
            for place, move in enumerate(padded, number * width):
                moves[place] = move

    def _bulk_series(self) -> list["BulkSeries"]:
        """Return a series for each start if the backend can play them all, and else none."""
        # After a failure, only the games that lead to that board are to be forfeited.
        failures = [agent.failures for agent in self._agents.values() if self._forfeit]
        # The agents may learn between matches, but within one a policy is read once a board.
        read_policy = cache(lambda board: self._agents[board.turn].weights(board))
        series = []
        with suppress(*failures):
            for number, start in enumerate(self._starts):
                if (path := self._fast_path(start, read_policy)) is None:
                    return []
                play, games_per_slice = path
                key = random_at(self._key ^ _OTHER_STREAM, number) if number else self._key
                games = len(range(number, self._count, len(self._starts)))
                series.append(BulkSeries(start, games, partial(play, key), games_per_slice))
            return series
        return []

    def _fast_path(
        self, start: Board, read_policy: Callable[[Board], dict[int, int]]
    ) -> tuple[Callable[..., list[int]], int] | None:
        """Return the backend's ``play(key, games, *records)``, and how many games suit one call.

        This is the one place that chooses how games are played.
        """
        (x, o), rules = self._agents.values(), start.rules
        if rules is STANDARD and x.has_policy and o.has_policy:
            if x.builtin and o.builtin:
                table = builtin_table(x.builtin, o.builtin, start)
            elif self._forfeit and self._count < _GAMES_WORTH_A_TABLE:
                return None
            else:
                table = lay_out(start, read_policy)
            return partial(chosen.bulk.play_games, *table), chosen.bulk.GAMES_PER_SLICE

        are_random = x.builtin == o.builtin == "random"
        if are_random and in_c("ultimate", rules) and not start.is_over:
            from ttt.backends.c import ultimate

            return partial(ultimate.play_games, start), ultimate.GAMES_PER_SLICE

        if (x_skill := x.skill(rules)) and (o_skill := o.skill(rules)) and not start.is_over:
            skills, cells = (x_skill, o_skill), rules.cell_count
            steps = cells if are_random else cells * (20 + cells // 4)
            play = partial(chosen.mnk.play_games, rules, cells_of(start), start.turn, skills)
            return play, 1 + chosen.mnk.STEPS_PER_SLICE // steps
        return None

    def _games_move_by_move(self) -> Iterator[PlayedGame]:
        """A batched agent gains by many games side by side, if its opponent can follow them."""
        agents = self._agents.values()
        is_batched = any(agent.is_batched for agent in agents)
        size = BOARDS_A_CALL if is_batched and not any(a.needs_whole_games for a in agents) else 1
        for first in range(0, self._count, size):
            with as_step(first):
                played = self._play(range(first, min(first + size, self._count)))
            yield from played

    def _play(self, numbers: range) -> list[PlayedGame]:
        """Play each game until a batched agent is to move, and then ask that about them all."""
        starts = self._starts
        waiting = games = [_GameInPlay(number, starts[number % len(starts)]) for number in numbers]
        while waiting := [game for game in waiting if self._play_on(game)]:
            side = waiting[0].board.turn
            self._ask_together(self._agents[side], [g for g in waiting if g.board.turn is side])
        return [game.finished() for game in games]

    def _play_on(self, game: "_GameInPlay") -> bool:
        """Return whether the game has come to a batched agent's turn, and not to its end."""
        key = None
        while not (game.board.is_over or game.forfeit):
            agent = self._agents[game.board.turn]
            if agent.is_batched:
                return True
            uniform = 0.0
            if agent.has_policy:  # drawn as C draws it, where C plays the same games
                key = key or random_at(self._key, game.number)
                uniform = (random_at(key, len(game.moves) + 1) >> 32) / 2**32
            try:
                move = agent.move(game.board, uniform)
            except agent.failures as error:
                if not self._forfeit:
                    raise
                game.fail(cause_of(error))
            else:
                game.push(move)
        return False

    def _ask_together(self, agent: WrappedAgent, games: list["_GameInPlay"]) -> None:
        boards = [game.board for game in games]
        if self._forfeit:
            answers: Iterable[Response] = agent.responses(boards)
        else:
            actions = agent.actions(*observe(boards)).tolist()
            answers = map(legal_in_game, actions, boards, [game.number for game in games])
        for game, answer in zip(games, answers, strict=True):
            if isinstance(answer, int):
                game.push(answer)
            else:
                game.fail(str(answer))


class _GameInPlay:
    def __init__(self, number: int, start: Board) -> None:
        self.number, self.start, self.board = number, start, start
        self.moves: list[int] = []
        self.forfeit = ""

    def push(self, move: int) -> None:
        self.moves.append(move)
        self.board = self.board.play(move)

    def fail(self, cause: str) -> None:
        place = f", on {self.board.notation}"
        self.forfeit = cause if place in cause else cause + place

    def finished(self) -> PlayedGame:
        winner = self.board.turn.other if self.forfeit else self.board.winner
        return PlayedGame(self.start, self.moves, winner, self.forfeit)


class BulkSeries(NamedTuple):
    """The games from one `start`, `size` in all, which the backend plays a slice at a time.

    ``play(numbers)`` returns how many of those games had each `checkwin` code, and
    ``play(numbers, moves, results)`` also fills those arrays.
    """

    start: Board
    size: int
    play: Callable[..., list[int]]
    games_per_slice: int

    def tally(self, threads: int | None) -> Tally:
        counts, lock = [0] * (DRAW + 1), threading.Lock()

        def work(slices: Iterator[range]) -> Generator[None, None, None]:
            for numbers in slices:
                found = self.play(numbers)
                with lock:
                    counts[:] = map(add, counts, found)
                yield

        share(work, self.size, self.games_per_slice, threads)
        return Tally(*counts[1:])

    def play_into(self, moves: Buffer, results: Buffer) -> None:
        width, _ = record_format(self.start)

        def work(slices: Iterator[range]) -> Generator[None, None, None]:
            for numbers in slices:
                first, end = numbers.start, numbers.stop
                self.play(numbers, moves[first * width : end * width], results[first:end])
                yield

        share(work, self.size, self.games_per_slice)

    def games(self) -> Iterator[PlayedGame]:
        width, _ = record_format(self.start)
        for moves, results in self._slices():
            for number, result in enumerate(results):
                row = moves[number * width : (number + 1) * width]
                winner = None if result == DRAW else Player(result)
                yield PlayedGame(self.start, row[: width - row.count(-1)], winner)

    def is_one_game(self) -> bool:
        """Return whether every game has the same moves."""
        width, _ = record_format(self.start)
        first = None
        for moves, results in self._slices():
            first = first or moves[:width]
            if moves != first * len(results):
                return False
            checkpoint(self.size)
        return True

    def _slices(self) -> Iterator[tuple["array[int]", "array[int]"]]:
        """The slices begin small, since the reader may need only the first few games."""
        width, type_code = record_format(self.start)
        done = 0
        while count := min(done + 2, self.games_per_slice, self.size - done):
            moves, results = array(type_code, [-1]) * (width * count), array("b", bytes(count))
            self.play(range(done, done + count), moves, results)
            yield moves, results
            done += count


def record_format(start: Board) -> tuple[int, str]:
    """Return how many places a game's moves take in an array, and their type code."""
    return (len(start), "b") if start.rules is STANDARD else (cells_of(start).count(NONE), "h")


# Two 3×3 policies are laid out as alias tables, in which a move is one look-up.

_NO_MOVE = 15


class AliasTable(NamedTuple):
    """Both policies as alias tables, laid out as ``csrc/bulk/playout.h`` describes."""

    slots: "array[int]"
    start: int


@lru_cache(maxsize=16)
def builtin_table(x_name: str, o_name: str, start: Board) -> AliasTable:
    """The built-in agents never learn, so their tables can be kept."""
    names = {Player.X: x_name, Player.O: o_name}
    return lay_out(start, lambda board: weights_of(names[board.turn], board))


def lay_out(start: Board, weigh: Callable[[Board], dict[int, int]]) -> AliasTable:
    """Read the policies on just the positions to which they can lead."""
    slots = array("I")
    for result in range(DRAW + 1):
        ended = result << 8 | _NO_MOVE << 4 | 1
        slots.extend((0, ended, ended))
    links: dict[int, int] = {}

    def link_to(board: Board) -> int:
        if board.is_over:
            return (board.winner or DRAW) << 8 | 1
        if board.state not in links:
            weights = {
                link_to(board.play(cell)) | cell << 4: weight
                for cell, weight in weigh(board).items()
            }
            links[board.state] = len(slots) // 3 << 8 | len(weights)
            slots.extend(_alias_slots(weights))
        return links[board.state]

    return AliasTable(slots, link_to(start))


def _alias_slots(weights: dict[int, int]) -> Iterator[int]:
    """Level the weights into equal slots of at most two links. Whole numbers keep it exact."""
    full = sum(weights.values())
    left = {link: weight * len(weights) for link, weight in weights.items()}
    while left:
        lightest = min(left, key=left.__getitem__)
        share = left.pop(lightest)
        if share == full:
            yield from (0, lightest, lightest)
        else:
            heaviest = max(left, key=left.__getitem__)
            left[heaviest] -= full - share
            yield from ((share << 32) // full, lightest, heaviest)
