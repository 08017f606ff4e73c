"""``ttt simulate``, and the options that it shares with ``ttt tournament``."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ttt._hosting.loader import is_bot
from ttt._runtime.checks import escaped
from ttt.agents.protocol import RelayedError, cause_of
from ttt.board import Board
from ttt.cli._arguments import Parser, count, first_board, require_free_path
from ttt.cli._bots import HELP, add_bot_options, bot_loader
from ttt.cli._output import progress
from ttt.game import Game
from ttt.player import Player
from ttt.simulation import Tally, simulate
from ttt.simulation.balanced import opening_games

_OPENING_MOVES = 4


def configure(parser: Parser) -> None:
    parser.add_argument("x", metavar="X", help=HELP)
    parser.add_argument("o", metavar="O", help=HELP)
    add_match_options(parser, games=1000)


def run(arguments: Namespace) -> int:
    openings, games = openings_and_games(arguments)
    with recorder(arguments, openings, games) as record, progress("games", games):
        tally = _play(arguments, list(openings), games, record)

    if arguments.json:
        print(json.dumps({"x": arguments.x, "o": arguments.o, "games": games, **tally._asdict()}))
        return 0
    labels = [f"X wins ({escaped(arguments.x)})", f"O wins ({escaped(arguments.o)})", "Draws"]
    width, digits = max(map(len, labels)), len(f"{games:,}")
    for label, number in zip(labels, tally, strict=True):
        print(f"{label:<{width}}  {number:>{digits},}  {number / games:7.2%}")
    return 0


def _play(
    arguments: Namespace, starts: list[Board], games: int, record: Callable[[Game], None] | None
) -> Tally:
    def record_with_names(game: Game) -> None:
        assert record
        game.tags.update(x=arguments.x, o=arguments.o)
        record(game)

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
                record=record and record_with_names,
            )
        except RelayedError as error:
            culprit = f"{error.board.turn}'s agent, on {error.board.notation}"
            raise ValueError(f"the match stopped: {culprit}: {error}") from None
        except BaseException as error:
            if not bots or loader.hosted:  # then no bot runs in this process
                raise
            raise ValueError(f"the match stopped: {cause_of(error)}") from None


def add_match_options(parser: Parser, games: int) -> None:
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


def openings_and_games(arguments: Namespace) -> tuple[dict[Board, Game], int]:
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
def recorder(
    arguments: Namespace, openings: dict[Board, Game], games: int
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
        whole.tags = game.tags
        if given := len(whole.moves) - len(game.moves):
            whole.tags["opening_moves"] = given  # so that a review blames no player for them
        write(whole)

    with recording(arguments.record, *[Game(first_board(arguments))] * min(games, 2)) as write:
        yield record
