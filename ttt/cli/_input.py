"""What ``ttt analyze`` and ``ttt review`` are given: one typed board or game, or a file of them."""

import io
import os
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import cast

from ttt._formats.boards import EITHER, note_on_labels
from ttt._formats.cells import Marks
from ttt._formats.tables import BadRow, Row, read_file
from ttt._formats.tables.readers import Options, reader_for
from ttt._formats.text import Text, blocks_of
from ttt._runtime.checks import short_repr
from ttt.cli import complain
from ttt.cli._arguments import Parser, rules_options
from ttt.player import Player, as_player


def add_reading_options(parser: Parser, *, only_games: bool = False) -> None:
    """Add the options that say what the input means, apart from those that choose the rules."""
    add = parser.add_argument_group("reading").add_argument
    parser.set_defaults(only_games=only_games, marks=None, relative=False, keep=(), csv=False)
    if only_games:
        parser.add_first()
    else:
        add("--first", type=_first, metavar="x|o|either", help="who began (default: x)")
        add("--marks", type=_marks, metavar="EMPTY,X,O", help="the signs in cells, such as 0,1,-1")
        add(
            "--relative",
            action="store_true",
            help="the second sign of --marks is the side to move, and the third is the other side",
        )
        add("--moves", action="store_true", help="read games, and answer for their last boards")
        add("--keep", type=_names, metavar="COLUMNS", help="copy these columns to the answers")
    add(
        "--count-from",
        type=int,
        choices=(0, 1),
        metavar="0|1",
        help="the number of the first cell or column (default: 0)",
    )
    add("--columns", metavar="LIST", help="the columns to read, by name or number, such as 3-11")
    add(
        "--encoding", type=_encoding, metavar="NAME", help="the file's encoding (default: detected)"
    )


def _first(word: str) -> Player | str:
    try:
        return EITHER if word.lower() == EITHER else as_player(word)
    except ValueError:
        raise ArgumentTypeError(f"choose x, o or either, not {short_repr(word)}") from None


def _marks(word: str) -> list[str]:
    try:
        Marks(word.split(","))
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return word.split(",")


def _names(word: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in word.split(","))


def _encoding(word: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), word)
    except LookupError:
        raise ArgumentTypeError(f"there is no text encoding {short_repr(word)}") from None
    return word


def _options(arguments: Namespace) -> Options:
    moves = arguments.only_games or arguments.moves
    if arguments.relative and (moves or not arguments.marks):
        arguments.parser.error("--relative is for boards, and needs --marks, such as 0,1,-1")
    given = {name: value for name, value in vars(arguments).items() if name in Options._fields}
    given |= {"rules": rules_options(arguments), "moves": moves}
    is_for_people = not (arguments.json or arguments.csv)
    return Options(**given, keeps_games=arguments.only_games, is_for_people=is_for_people)


def typed_row(source: str, arguments: Namespace) -> Row:
    """Read the board or the game that was typed on the command line."""
    options = _options(arguments)._replace(keeps_games=True)
    reader = reader_for(options)
    board, game = reader.read_typed(source)
    if not (game or options.rows_from or board.rules.gravity):
        reader.findings += filter(None, [note_on_labels(source, reader.grid)])
    for finding in reader.findings:
        complain(finding)
    return Row(1, board, game, (), options.labels())


def file_rows(arguments: Namespace, before_waiting: Callable[[], object]) -> Iterator[Row | BadRow]:
    """Yield each row of ``--file``. Raises `ValueError` if the file is refused.

    `before_waiting` is called whenever a pipe may keep the next row waiting. It must write and
    flush every answer that is due, since the program at the other end may be waiting too.
    """
    path, options = arguments.file, _options(arguments)
    piped = cast(io.BufferedReader, sys.stdin.buffer) if path == "-" else None
    is_stored = not piped and os.path.isfile(path)

    def blocks() -> Iterator[bytes]:
        for block in blocks_of(stream):
            yield block
            if not is_stored:
                before_waiting()

    with nullcontext(piped) if piped else open(path, "rb") as stream:
        text = Text(blocks(), arguments.encoding)
        while is_stored and not text.is_top_ample:
            text.extend_top()
        yield from read_file(text, options, complain)
