"""What ``ttt analyze`` and ``ttt review`` are given: one typed board or game, or a file of them."""

import io
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any, NamedTuple, cast

from ttt._formats.boards import EITHER
from ttt._formats.boards.diagrams import note_on_labels
from ttt._formats.boards.marks import Marks
from ttt._formats.moves import MoveLabels
from ttt._formats.tables import read_file
from ttt._formats.tables.plan import RefusalError
from ttt._formats.tables.readers import Options, reader_for
from ttt._formats.text import Text, blocks_of
from ttt._runtime.checks import short_repr
from ttt._runtime.control import checkpoint
from ttt.board import Board
from ttt.cli._advice import advice
from ttt.cli._arguments import Parser
from ttt.cli._output import complain, progress
from ttt.game import Game
from ttt.player import Player, as_player
from ttt.rules import variant_name

_ROWS_A_CHECKPOINT = 16


class Row(NamedTuple):
    """A board that was read, and the game that led to it if the input gives the moves."""

    line: int
    board: Board
    game: Game | None
    kept: tuple[Any, ...]  # the values of the columns that `--keep` names
    labels: MoveLabels


class BadRow(NamedTuple):
    line: int
    cause: str


def add_reading_options(parser: Parser, *, only_games: bool = False) -> None:
    """Add the options that say what the input means, apart from those that choose the rules."""
    add = parser.add_argument_group("reading").add_argument
    parser.set_defaults(only_games=only_games, marks=None, relative=False, keep=())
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
    parser.add_count_from()
    add("--columns", metavar="LIST", help="the columns to read, by name or place, such as 3-11")
    add("--encoding", type=_encoding, metavar="NAME", help="of the file (default: detected)")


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
    return options_of(arguments, moves=moves, keeps_games=True)


def _row(line: int, found: Any, arguments: Namespace) -> Row:
    labels = MoveLabels(arguments.count_from or 0, getattr(arguments, "rows_from", None) or "top")
    if isinstance(found, Game):
        return Row(line, found.board, found, (), labels)
    return Row(line, found, None, (), labels)


def typed_row(source: str, arguments: Namespace) -> Row:
    """Read the board or the game that was typed on the command line."""
    return _row(1, read_typed(source, _options(arguments)), arguments)


def file_rows(arguments: Namespace, before_waiting: Callable[[], object]) -> Iterator[Row | BadRow]:
    """Yield each row of `--file`. Raises `ValueError` if the file is refused.

    `before_waiting` is called whenever a pipe may keep the next row waiting. It must write and
    flush every answer that is due, since the program at the other end may be waiting too.
    """

    def blocks(stream: io.BufferedReader) -> Iterator[bytes]:
        for block in blocks_of(stream):
            yield block
            before_waiting()

    options = _options(arguments)
    piped = cast(io.BufferedReader, sys.stdin.buffer) if arguments.file == "-" else None
    with nullcontext(piped) if piped else open(arguments.file, "rb") as stream:
        for line, found in read_file(Text(blocks(stream), options.encoding), options):
            if isinstance(found, str):
                complain(found)
            elif isinstance(found, ValueError):
                yield BadRow(line, _with_hint(found))
            else:
                yield _row(line, found, arguments)


def options_of(arguments: Namespace, **fixed: Any) -> Options:
    given = {name: value for name, value in vars(arguments).items() if name in Options._fields}
    return Options(**given | fixed)


def read_typed(source: str, options: Options) -> Any:
    """Return the board, or the game if the options keep games."""
    # Only a run of digits is likely to come from a solver that counts columns from 1.
    if options.gravity and options.count_from is None and not re.fullmatch("[0-9]{2,}", source):
        options = options._replace(count_from=0)
    reader = reader_for(options).for_file([[source]])
    found = reader.read([source])
    if note := reader.assumption or note_on_labels(source, reader.grid):
        complain(note)
    return found


def answer_each(
    path: str, options: Options, answer: Callable[[int, Any], None], heading: str = ""
) -> int:
    """Call `answer` with each line's number and board or game. No fault stops the rest."""
    piped, status = cast(io.BufferedReader, sys.stdin.buffer) if path == "-" else None, 0
    with nullcontext(piped) if piped else open(path, "rb") as stream, progress("lines"):
        if heading:
            print(heading)
        text = Text(_flushing(blocks_of(stream)), options.encoding)
        try:
            for count, (number, found) in enumerate(read_file(text, options)):
                if not count % _ROWS_A_CHECKPOINT:
                    checkpoint(number)
                if isinstance(found, str):
                    complain(found)
                    continue
                try:
                    if isinstance(found, ValueError):
                        raise found
                    answer(number, _agreeing(found, options) if type(found) is Game else found)
                except (ValueError, TimeoutError) as error:
                    complain(f"line {number}: {_with_hint(error)}")
                    status = 1
        except ValueError as refusal:
            for line in _with_hint(refusal).split("\n"):
                complain(line)
            if isinstance(refusal, RefusalError) and (found := advice(refusal, text, options)):
                complain(found)
            return 1
    return status


def _agreeing(game: Game, options: Options) -> object:
    """A record has rules of its own, which no option may contradict."""
    rules, first = game.start.rules, game.start.first
    facts = (rules.rows, rules.cols), rules.k, first, rules.gravity, rules.exactly
    given = options.size, options.k, options.first, options.gravity, options.exactly
    if any(at not in (None, False, EITHER, fact) for at, fact in zip(given, facts, strict=True)):
        flags = f"--size {rules.rows}x{rules.cols} --k {rules.k} --first {first}"
        raise ValueError(f"the game has {flags} --{variant_name(rules)}".removesuffix(" --"))
    return game if options.keeps_games else game.board


def _flushing(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Before each wait the answers go out, for a writer that waits too."""
    for block in blocks:
        yield block
        sys.stdout.flush()


def _with_hint(error: Exception) -> str:
    return str(error) + "; --encoding may help" * ("\ufffd" in str(error))
