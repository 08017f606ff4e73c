"""What ``ttt analyze`` and ``ttt review`` are given: one typed board or game, or a file of them."""

import io
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from typing import Any, cast

from ttt._formats.boards import EITHER
from ttt._formats.boards.diagrams import note_on_labels
from ttt._formats.tables import read_file
from ttt._formats.tables.plan import RefusalError
from ttt._formats.tables.readers import Options, reader_for
from ttt._formats.text import Text, blocks_of
from ttt._runtime.control import checkpoint
from ttt.cli._advice import advice
from ttt.cli._output import complain, progress
from ttt.game import Game
from ttt.rules import variant_name

_ROWS_A_CHECKPOINT = 16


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
