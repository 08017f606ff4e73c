"""``ttt simulate``."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ttt._hosting.loader import is_bot
from ttt._runtime.checks import escaped
from ttt._runtime.control import checkpoint
from ttt.agents.protocol import Agent, RelayedError, cause_of
from ttt.cli._arguments import Parser, count, first_board
from ttt.cli._bots import HELP, BotLoader, add_bot_options
from ttt.cli._output import progress
from ttt.game import Game
from ttt.player import Player
from ttt.simulation import Tally, simulate
from ttt.simulation.matches import match_up, played_games
from ttt.states import DRAW

_Recorder = Callable[[Sequence[str], Sequence[int]], None]  # takes the players' names and moves


def configure(parser: Parser) -> None:
    parser.add_argument("x", metavar="X", help=HELP)
    parser.add_argument("o", metavar="O", help=HELP)
    add_match_options(parser, games=1000)


def run(arguments: Namespace) -> int:
    games, board, names = arguments.games, first_board(arguments), (arguments.x, arguments.o)
    bots = sum(map(is_bot, names))
    with (
        recorder(arguments, games) as record,
        progress("games", games),
        BotLoader(arguments, names, board, alone=bots < 2) as roster,
    ):
        x, o = (roster.load(name, str(side)) for name, side in zip(names, Player, strict=True))
        try:
            tally = played(x, o, arguments, arguments.seed, record and partial(record, names))
        except RelayedError as error:
            culprit = f"{error.board.turn}'s agent, on {error.board.notation}"
            raise ValueError(f"the match stopped: {culprit}: {error}") from None
        except BaseException as error:
            if not bots or roster.hosted:
                raise
            raise ValueError(f"the match stopped: {cause_of(error)}") from None

    if arguments.json:
        print(json.dumps({"x": arguments.x, "o": arguments.o, "games": games, **tally._asdict()}))
        return 0
    labels = [f"X wins ({escaped(arguments.x)})", f"O wins ({escaped(arguments.o)})", "Draws"]
    width, digits = max(map(len, labels)), len(f"{games:,}")
    for label, number in zip(labels, tally, strict=True):
        print(f"{label:<{width}}  {number:>{digits},}  {number / games:7.2%}")
    return 0


def played(
    x: Agent | str,
    o: Agent | str,
    arguments: Namespace,
    seed: int | None,
    keep: Callable[[Sequence[int]], None] | None,
) -> Tally:
    """Play a match, and hand each game's moves to `keep`. The games are the same without it."""
    board, games = first_board(arguments), arguments.games
    if keep is None:
        return simulate(x, o, games, board=board, seed=seed, threads=arguments.threads)
    counts = [0] * (DRAW + 1)
    for done, (result, moves) in enumerate(
        played_games(match_up(x, o, board, seed), board, range(games))
    ):
        keep(moves)
        counts[result] += 1
        checkpoint(done + 1)
    return Tally(*counts[1:])


@contextmanager
def recorder(arguments: Namespace, games: int) -> Iterator[_Recorder | None]:
    """Yield what writes a game to ``--record``, having refused what would fail after the match."""
    if arguments.record is None:
        yield None
        return
    from ttt._formats.records import recording  # few matches are recorded

    start = first_board(arguments)
    with recording(arguments.record, *[Game(start)] * min(games, 2)) as write:

        def record(names: Sequence[str], moves: Sequence[int]) -> None:
            game = Game(start)
            for move in moves:
                game.push(move)
            write(game, dict(zip(Player, names, strict=True)))

        yield record


def add_match_options(parser: Parser, games: int) -> None:
    parser.add_argument(
        "--games", type=count, default=games, metavar="N", help=f"a match (default: {games})"
    )
    parser.add_argument("--threads", type=count, metavar="N", help="default: one a core")
    parser.add_argument("--record", metavar="PATH", help="write the games: .sgf, .psq or .jsonl")
    parser.add_seed()
    parser.add_rules()
    parser.add_first()
    parser.add_json()
    add_bot_options(parser)
