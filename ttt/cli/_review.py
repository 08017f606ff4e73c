"""``ttt review``."""

from argparse import Namespace
from functools import cache
from typing import cast

from ttt._formats.tables.readers import Options
from ttt.auditing import review
from ttt.cli._arguments import Parser, chosen_rules, seconds
from ttt.cli._input import answer_each, options_of, read_typed
from ttt.cli._output import progress, status_line, warn_of_time
from ttt.game import Game
from ttt.solver import may_take_long

_SECONDS = 10


def configure(parser: Parser) -> None:
    parser.add_argument("moves", nargs="*", metavar="MOVES", help="as in 742130856, or b2 a1 c3")
    parser.add_argument("--file", metavar="PATH", help="games in a file; - is standard input")
    parser.add_rules()
    parser.add_first()
    parser.add_count_from()
    parser.add_argument("--columns", metavar="LIST", help="where a file has the moves")
    parser.add_argument(
        "--time-limit", type=seconds, metavar="S", help=f"for a game (default: {_SECONDS})"
    )
    parser.add_json()


def run(arguments: Namespace) -> int:
    if bool(arguments.moves) == (arguments.file is not None):
        arguments.parser.error("give either the moves or --file")
    if arguments.size or arguments.moves:
        chosen_rules(arguments)
    options = options_of(arguments, moves=True, keeps_games=True)
    reviewed, warn = 0, cache(warn_of_time)

    def answer(line: int | None, game: Game) -> None:
        nonlocal reviewed
        if line is not None and arguments.time_limit is None and may_take_long(game.start):
            warn("game", _SECONDS)
        with progress("nodes"):
            result = review(game, time_limit=arguments.time_limit or _SECONDS)
        status_line.clear()
        if arguments.json:
            place = "{" if line is None else f'{{"line": {line}, '
            print(place + result.to_json()[1:], flush=True)
        else:
            print(f"\nThe game in line {line}:\n" * bool(reviewed) + str(result), flush=True)
        reviewed += 1

    if arguments.file is not None:
        return answer_each(arguments.file, options, answer)
    answer(None, _typed(" ".join(arguments.moves), options))
    return 0


def _typed(moves: str, options: Options) -> Game:
    try:
        return cast(Game, read_typed(moves, options))
    except ValueError as error:
        is_name = " " not in moves and "." in moves
        raise ValueError(f"{error}{'; for a file, put --file before its name' * is_name}") from None
