"""``ttt review``."""

import sys
from argparse import Namespace
from functools import cache

from ttt._formats.tables import BadRow, Row
from ttt._runtime.control import as_step
from ttt.auditing.reviews import report, review
from ttt.cli import complain, progress, status_line, warn_of_time
from ttt.cli._arguments import Parser, chosen_rules, seconds
from ttt.cli._input import add_reading_options, file_rows, typed_row
from ttt.solver import may_take_long

_SECONDS = 10


def configure_review(parser: Parser) -> None:
    parser.usage = "%(prog)s (MOVES | --file PATH) [options]"
    parser.add_argument("moves", nargs="*", metavar="MOVES", help="as in 742130856, or b2 a1 c3")
    parser.add_argument(
        "--file", metavar="PATH", help="review each game in a file, or - for a pipe"
    )
    parser.add_argument(
        "--time-limit",
        type=seconds,
        metavar="S",
        help=f"seconds for each game (default: {_SECONDS})",
    )
    parser.add_json()
    parser.add_rows_from()
    parser.add_rules()
    add_reading_options(parser, only_games=True)


def review_command(arguments: Namespace) -> int:
    if bool(arguments.moves) == (arguments.file is not None):
        arguments.parser.error("give either the moves or --file")
    if arguments.size or arguments.game or arguments.moves:
        chosen_rules(arguments)  # a contradiction is reported before anything is read
    if arguments.file is not None:
        return _review_file(arguments)
    row = _typed_game(" ".join(arguments.moves), arguments)
    with progress("nodes"):
        text = _review(row, arguments)
    print(text)
    return 0


def _typed_game(moves: str, arguments: Namespace) -> Row:
    try:
        return typed_row(moves, arguments)
    except ValueError as error:
        if " " not in moves and "." in moves:
            raise ValueError(f"{error}; for a file, put --file before its name") from None
        raise


def _review_file(arguments: Namespace) -> int:
    status, reviewed, warn_once = 0, 0, cache(warn_of_time)
    with progress("games"):
        for row in file_rows(arguments, sys.stdout.flush):
            if isinstance(row, BadRow):
                complain(f"line {row.line}: {row.cause}")
                status = 1
                continue
            if arguments.time_limit is None and row.game and may_take_long(row.game.start):
                warn_once("game", _SECONDS)
            with as_step(reviewed):
                text = _review(row, arguments)
            if arguments.json:
                text = f'{{"line": {row.line}, {text[1:]}'
            elif reviewed:
                text = f"\nThe game in line {row.line}:\n{text}"
            status_line.clear()
            print(text, flush=True)
            reviewed += 1
    return status


def _review(row: Row, arguments: Namespace) -> str:
    assert row.game is not None  # only games are read
    found = review(row.game, time_limit=arguments.time_limit or _SECONDS)
    return found.to_json() if arguments.json else report(found, row.labels)
