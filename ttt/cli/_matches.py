"""``ttt simulate`` and ``ttt tournament``."""

import json
import math
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ttt._hosting.loader import is_bot
from ttt._runtime.checks import escaped
from ttt.agents.protocol import RelayedError, brief, cause_of
from ttt.board import Board
from ttt.cli import complain, progress
from ttt.cli._arguments import Parser, count, first_board, require_free_path
from ttt.cli._bots import HELP, add_bot_options, bot_loader, expanded
from ttt.game import Game
from ttt.player import Player
from ttt.simulation import Standings, Tally, opening_games, simulate, tournament
from ttt.simulation.tournaments import entrants

_OPENING_MOVES = 4


def configure_simulate(parser: Parser) -> None:
    parser.add_argument("x", metavar="X", help=HELP)
    parser.add_argument("o", metavar="O", help=HELP)
    _add_match_options(parser, games=1000)


def simulate_command(arguments: Namespace) -> int:
    openings, games = _openings_and_games(arguments)
    names = {"x": arguments.x, "o": arguments.o}
    with _recorder(arguments, openings, games, **names) as record, progress("games", games):
        tally = _play(arguments, list(openings), games, record)

    if arguments.json:
        print(json.dumps({**names, "games": games, **tally._asdict()}))
        return 0
    labels = [f"X wins ({escaped(arguments.x)})", f"O wins ({escaped(arguments.o)})", "Draws"]
    width, digits = max(map(len, labels)), len(f"{games:,}")
    for label, number in zip(labels, tally, strict=True):
        print(f"{label:<{width}}  {number:>{digits},}  {number / games:7.2%}")
    return 0


def _play(
    arguments: Namespace, starts: list[Board], games: int, record: Callable[[Game], None] | None
) -> Tally:
    names = arguments.x, arguments.o
    bots = sum(map(is_bot, names))
    with bot_loader(arguments, names, starts[0], alone=bots < 2) as loader:
        x, o = (loader.load(name, str(side)) for name, side in zip(names, Player, strict=True))
        try:
            return simulate(
                x,
                o,
                games,
                openings=starts,
                seed=arguments.seed,
                threads=arguments.threads,
                record=record,
            )
        except RelayedError as error:
            culprit = f"{error.board.turn}'s agent, on {error.board.notation}"
            raise ValueError(f"the match stopped: {culprit}: {error}") from None
        except BaseException as error:
            if not bots or loader.hosted:  # then no bot runs in this process
                raise
            raise ValueError(f"the match stopped: {cause_of(error)}") from None


def configure_tournament(parser: Parser) -> None:
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=HELP)
    _add_match_options(parser, games=100)


def tournament_command(arguments: Namespace) -> int:
    names = expanded(arguments.agents)
    if len(names) < 2:
        arguments.parser.error("name at least two agents")
    openings, games = _openings_and_games(arguments)
    starts = list(openings)
    with (
        _recorder(arguments, openings, 2 * games) as record,
        bot_loader(arguments, names, starts[0], alone=False) as loader,
    ):
        field = entrants([(n, loader.host(n) if loader.is_hosted(n) else n) for n in names], starts)
        with progress("bots loaded", len(loader.hosted)):
            left_out = loader.load_hosted(arguments.threads)
        field = {name: agent for name, agent in field.items() if name not in left_out}
        if len(field) < 2:
            for cause in left_out.values():
                complain(brief(cause))
            raise ValueError("fewer than two agents are left")
        with progress("games", len(field) * (len(field) - 1) * games):
            standings = tournament(
                field,
                games,
                openings=starts,
                seed=arguments.seed,
                threads=arguments.threads,
                forfeit=True,
                record=record,
            )

    if arguments.json:
        print(json.dumps({"games": games, **_members(standings), "left_out": left_out}))
    else:
        print(standings)
        if left_out:
            print("\nLeft out:", *(f"  {brief(cause)}" for cause in left_out.values()), sep="\n")
    return int(bool(standings.causes or left_out))


def _members(standings: Standings) -> dict[str, object]:
    return {
        "elo": standings.elo,
        "margin": {name: m if m < math.inf else None for name, m in standings.margin.items()},
        "tallies": [{"x": x, "o": o, **t._asdict()} for (x, o), t in standings.tallies.items()],
        "repeated": standings.repeated,
        "forfeits": standings.forfeits,
        "causes": standings.causes,
    }


# What both commands share


def _add_match_options(parser: Parser, games: int) -> None:
    parser.set_defaults(default_games=games)
    parser.add_argument(
        "--games", type=count, metavar="N", help=f"games in each match (default: {games})"
    )
    parser.add_argument(
        "--openings", type=count, metavar="N", help="start the games from N even positions in turn"
    )
    parser.add_argument(
        "--opening-moves",
        type=count,
        metavar="N",
        help=f"the moves already made in each opening (default: {_OPENING_MOVES})",
    )
    parser.add_argument(
        "--threads", type=count, metavar="N", help="how many cores to use (default: all)"
    )
    parser.add_argument(
        "--record", metavar="PATH", help="write the games to a .sgf, .psq or .jsonl file"
    )
    parser.add_force()
    parser.add_argument("--seed", type=int, metavar="N", help="make the agents repeatable")
    parser.add_rules()
    parser.add_first()
    parser.add_json()
    add_bot_options(parser)


def _openings_and_games(arguments: Namespace) -> tuple[dict[Board, Game], int]:
    """Return the boards that games start from, each with its moves, and the games in a match."""
    empty, n = first_board(arguments), arguments.openings
    if arguments.opening_moves and not n:
        arguments.parser.error("--opening-moves needs --openings")
    require_free_path(arguments, arguments.record)  # before any work
    if not n:
        return {empty: Game(empty)}, arguments.games or arguments.default_games
    with progress("openings", n):
        found = opening_games(empty, n, arguments.opening_moves or _OPENING_MOVES, arguments.seed)
    return {game.board: game for game in found}, arguments.games or max(arguments.default_games, n)


@contextmanager
def _recorder(
    arguments: Namespace, openings: dict[Board, Game], games: int, **tags: str
) -> Iterator[Callable[[Game], None] | None]:
    """Yield what writes a game to ``--record``, having refused what would fail after the match."""
    if arguments.record is None:
        yield None
        return
    from ttt._formats.records import recording  # few matches are recorded

    def record(game: Game) -> None:
        """Most formats cannot begin with marks, so the opening is written as moves."""
        whole = openings[game.start].copy()
        for move in game.moves:
            whole.push(move)
        whole.tags = game.tags | tags
        if given := len(whole.moves) - len(game.moves):
            whole.tags["opening_moves"] = given  # so that a review blames no player for them
        write(whole)

    with recording(arguments.record, *[Game(first_board(arguments))] * min(games, 2)) as write:
        yield record
