"""``ttt tournament``."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import permutations
from threading import Event
from typing import NamedTuple

from ttt._hosting.hosted import HostedBot
from ttt._runtime.control import as_step, checkpoint
from ttt._runtime.tasks import cores, results_of
from ttt.agents.protocol import Agent, RelayedError, brief, policy_of
from ttt.board import Board
from ttt.cli._arguments import Parser, first_board
from ttt.cli._bots import HELP, BotLoader, expanded
from ttt.cli._output import complain, progress
from ttt.cli._simulate import add_match_options, played, recorder
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.simulation import Standings, Tally
from ttt.simulation.matches import match_up, played_games
from ttt.simulation.tournaments import entrants, pair_seed
from ttt.states import DRAW

_Pair = tuple[str, str]

_GAMES_WORTH_A_TABLE = 1000  # with fewer, it is quicker to play than to read a whole policy


class _PairResult(NamedTuple):
    """One pair's `tally`, and by name the games in it that were forfeited, and the first cause."""

    tally: Tally
    forfeits: Counter[str]
    causes: dict[str, str]
    games: list[Sequence[int]]  # those that were played out, if they are to be recorded


def configure(parser: Parser) -> None:
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=HELP)
    add_match_options(parser, games=100)


def run(arguments: Namespace) -> int:
    board, names = first_board(arguments), expanded(arguments.agents)
    if len(names) < 2:
        arguments.parser.error("name at least two agents")
    with (
        recorder(arguments, 2) as record,
        BotLoader(arguments, names, board, alone=False) as roster,
    ):
        entries = [(n, roster.host(n) if roster.is_hosted(n) else n) for n in names]
        field = entrants(entries, board)
        left_out = _load(roster.hosted, arguments.threads or cores())
        field = {name: agent for name, agent in field.items() if name not in left_out}
        if len(field) < 2:
            for cause in left_out.values():
                complain(brief(cause))
            raise ValueError("fewer than two agents are left")
        results = _play_all(field, board, arguments)
        if record:
            for pair in permutations(field, 2):
                for moves in results[pair].games:
                    record(pair, moves)

    standings = Standings({pair: results[pair].tally for pair in permutations(field, 2)})
    forfeits = {name: sum(result.forfeits[name] for result in results.values()) for name in field}
    causes = {
        name: cause for each in reversed(results.values()) for name, cause in each.causes.items()
    }
    if arguments.json:
        rows = [{"x": x, "o": o, **tally._asdict()} for (x, o), tally in standings.tallies.items()]
        members = {"games": arguments.games, "elo": standings.elo, "tallies": rows}
        print(json.dumps({**members, "forfeits": forfeits, "causes": causes, "left_out": left_out}))
    else:
        _print_table(standings, forfeits, causes, left_out)
    return int(bool(causes or left_out))


def _load(bots: list[HostedBot], threads: int) -> dict[str, str]:
    """Return why, for each bot that cannot be loaded."""

    def refusal(bot: HostedBot) -> str:
        try:
            bot.load()
        except ValueError as error:
            return str(error)
        finally:
            checkpoint(1)
        return ""

    refusals = results_of([partial(refusal, bot) for bot in bots], threads)
    with progress("bots loaded", len(bots)), closing(refusals):
        return {bot.name: cause for bot, cause in zip(bots, refusals, strict=True) if cause}


def _play_all(
    field: dict[str, Agent | str], board: Board, arguments: Namespace
) -> dict[_Pair, _PairResult]:
    """Play a match on each core.

    A bot may remember earlier games, so the order of its matches depends on the names alone.
    """
    ranks = {name: rank for rank, name in enumerate(sorted(field))}
    # In rounds, so that neighbours seldom wait for the same bot.
    pairs = sorted(
        permutations(ranks, 2),
        key=lambda p: (p[0] > p[1], (ranks[p[0]] + ranks[p[1]]) % len(ranks)),
    )

    def in_turn(pair: _Pair, earlier: list[Event], is_over: Event) -> _PairResult:
        try:
            for match in earlier:
                match.wait()
            return _play(pair, field, board, arguments)
        finally:
            is_over.set()

    tasks = []
    latest: dict[str, Event] = {}
    for pair in pairs:
        bots, is_over = [name for name in pair if not isinstance(field[name], str)], Event()
        tasks.append(partial(in_turn, pair, [latest[b] for b in bots if b in latest], is_over))
        latest.update(dict.fromkeys(bots, is_over))
    # Built-in agents share out a match among the cores themselves.
    results = results_of(tasks, min(arguments.threads or cores(), cores(), len(latest) or 1))
    with progress("games", len(pairs) * arguments.games), closing(results):
        return dict(zip(pairs, results, strict=True))


def _play(
    pair: _Pair, field: dict[str, Agent | str], board: Board, arguments: Namespace
) -> _PairResult:
    names, games = dict(zip(Player, pair, strict=True)), arguments.games
    (x, o), seed = (field[name] for name in pair), pair_seed(arguments.seed, *pair)
    for side, agent in zip(Player, (x, o), strict=True):
        if isinstance(agent, HostedBot) and seed is not None:
            agent.reseed(f"{seed:x}{side}")
    bots = [agent for agent in (x, o) if isinstance(agent, HostedBot)]
    kept: list[Sequence[int]] = []
    in_bulk = games >= _GAMES_WORTH_A_TABLE and board.rules is STANDARD
    if not bots or (in_bulk and all(map(policy_of, bots))):
        with suppress(RelayedError):  # then only the games that lead there are forfeited
            tally = played(x, o, arguments, seed, kept.append if arguments.record else None)
            checkpoint(games)
            return _PairResult(tally, Counter(), {}, kept)

    matchup, kept = match_up(x, o, board, seed, by_move=True), []
    counts, forfeits, causes = [0] * (DRAW + 1), Counter[str](), dict[str, str]()
    for game in range(games):
        try:
            with as_step(game):
                ((result, moves),) = played_games(matchup, board, range(game, game + 1))
            counts[result] += 1
            kept += [moves] if arguments.record else []
        except RelayedError as error:
            loser = error.board.turn
            counts[loser.other] += 1
            forfeits[names[loser]] += 1
            causes.setdefault(names[loser], f"{error}, on {error.board.notation}")
    checkpoint(games)
    return _PairResult(Tally(*counts[1:]), forfeits, causes, kept)


def _print_table(
    standings: Standings, forfeits: dict[str, int], causes: dict[str, str], left_out: dict[str, str]
) -> None:
    header, *rows = str(standings).splitlines()
    print(header + "  Forfeits" * bool(causes))
    for name, row in zip(standings.elo, rows, strict=True):
        more = f"  {forfeits[name]:8,}  {brief(causes.get(name, ''))}" if causes else ""
        print((row + more).rstrip())
    if left_out:
        print("\nLeft out:", *(f"  {brief(cause)}" for cause in left_out.values()), sep="\n")
