"""``ttt analyze``."""

import io
import os
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import Any, cast

from ttt._formats.boards import EITHER
from ttt._formats.boards.marks import Marks
from ttt._formats.tables.readers import Options
from ttt._runtime.checks import short_repr
from ttt.backends.fast_paths import is_solvable
from ttt.board import Board
from ttt.cli._answers import Answer, as_csv, as_json, as_text, columns, picture
from ttt.cli._arguments import Parser, chosen_rules, count, seconds
from ttt.cli._input import answer_each, options_of, read_typed
from ttt.cli._output import progress, status_line, warn_of_time
from ttt.player import Player, as_player
from ttt.proof import prove
from ttt.rules import STANDARD
from ttt.solver import analyze, is_quick_to_solve, may_take_long, solution_from, solve
from ttt.solver.choice import LEAST_MEMORY

_REMEMBERED = 1 << 14  # more than the 3×3 positions, whoever began
_SECONDS, _THREAT_SECONDS, _FOREVER = 60, 10, 1e9
_PROVING = 0.9  # the share of the time for a proof, where an estimate may follow


def configure(parser: Parser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("board", nargs="?", metavar="BOARD", help="such as XO./.X./..O")
    source.add_argument(
        "--file", metavar="PATH", help="boards or games in a file; - is standard input"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON Lines")
    output.add_argument("--csv", action="store_true", help="print the same columns as CSV")
    parser.add_rules()
    parser.add_argument("--first", type=_first, metavar="x|o|either", help="who began (default: x)")

    reading = parser.add_argument_group("reading").add_argument
    reading("--marks", type=_marks, metavar="EMPTY,X,O", help="such as 0,1,-1")
    reading("--moves", action="store_true", help="read games, and answer for their last boards")
    parser.add_count_from()
    reading("--columns", metavar="LIST", help="where a file has the board, as in after or 3-11")
    reading("--encoding", type=_encoding, metavar="NAME", help="a file's (default: detected)")

    search = parser.add_argument_group("searching").add_argument
    search(
        "--time-limit",
        type=seconds,
        metavar="S",
        help=f"a board (default: {_SECONDS}; beyond 64 cells or with --exactly, {_THREAT_SECONDS})",
    )
    search("--estimate", action="store_true", help="accept an estimate where nothing is proved")
    search("--threads", type=count, default=1, metavar="N", help="for a search (default: 1)")
    search("--memory", type=_memory, metavar="BYTES", help="for a search (default: 256M)")
    search("--certificate", metavar="PATH", help="write a proof for ttt verify; .gz compresses it")


def run(arguments: Namespace) -> int:
    if arguments.size:
        chosen_rules(arguments)
    if arguments.count_from is not None and not arguments.moves:
        arguments.parser.error("--count-from needs --moves")
    if arguments.certificate is not None and arguments.file is not None:
        arguments.parser.error("--certificate is for one board, not --file")
    options = options_of(arguments)
    is_text = not (arguments.json or arguments.csv)
    write = (
        as_text
        if is_text
        else partial(as_json if arguments.json else as_csv, scored=arguments.estimate)
    )
    heading = ",".join(columns(arguments.estimate)) * arguments.csv
    if arguments.file is not None:
        return _answer_file(options, write, heading, arguments)

    board = _given_board(options, arguments)
    with progress("nodes"):
        answer = _answer(board, arguments)
    print(picture(answer) if is_text else f"{heading}\n" * arguments.csv + write(answer) % 1)
    _require_proof(answer, arguments)
    return 0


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


def _memory(word: str) -> int:
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]{1,9})?) ?(?:([KMGT])I?)?B?", word.upper())
    amount = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if amount < LEAST_MEMORY:
        raise ArgumentTypeError(
            f"give at least {LEAST_MEMORY >> 10}K, as in 512M or 2G, not {short_repr(word)}"
        )
    return amount


def _encoding(word: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), word)
    except LookupError:
        raise ArgumentTypeError(f"there is no text encoding {short_repr(word)}") from None
    return word


def _given_board(options: Options, arguments: Namespace) -> Board:
    if options.columns or options.encoding:
        arguments.parser.error("--columns and --encoding need --file")
    if arguments.board is None:
        if not (options.size or arguments.gravity or arguments.exactly):
            arguments.parser.error("a BOARD, --file or --size is required")
        first = Player.O if options.first is Player.O else Player.X
        return Board(chosen_rules(arguments), first=first)
    try:
        return cast(Board, read_typed(arguments.board, options))
    except ValueError as error:
        if arguments.board == "-" or os.path.isfile(arguments.board):
            raise ValueError(
                f"to read a file, put --file before {short_repr(arguments.board)}"
            ) from error
        raise


def _answer_file(
    options: Options, write: Callable[[Answer], str], heading: str, arguments: Namespace
) -> int:
    @lru_cache(_REMEMBERED)
    def template(board: Board) -> tuple[str, Answer]:
        if board.rules is STANDARD:
            found = _answer(board, arguments)
        else:
            sys.stdout.flush()  # the search may be long
            if arguments.time_limit is None and may_take_long(board):
                warn("board", _time_limit(board, arguments))
            with progress("nodes"):
                found = _answer(board, arguments)
        return write(found) + "\n", found

    def answer(number: int, board: Any) -> None:
        row, found = template(board)
        if is_watched:
            status_line.clear()
        sys.stdout.write(row % number)
        if found.estimate:
            _require_proof(found, arguments)

    is_watched, warn = sys.stdout.isatty(), cache(warn_of_time)
    return answer_each(arguments.file, options, answer, heading=heading)


def _time_limit(board: Board, arguments: Namespace) -> float:
    usual = _SECONDS if is_solvable(board.rules) else _THREAT_SECONDS
    return float(min(arguments.time_limit or usual, _FOREVER))


def _answer(board: Board, arguments: Namespace) -> Answer:
    """Return a proof or, where the output can tell the two apart, else an estimate."""
    time_limit = _time_limit(board, arguments)
    only_proofs = (arguments.json or arguments.csv) and not arguments.estimate
    if only_proofs or arguments.certificate is not None:
        return _proved(board, arguments, time_limit)
    try:
        return _proved(board, arguments, _PROVING * time_limit)
    except TimeoutError:
        from ttt.agents import engine

        found = engine((1 - _PROVING) * time_limit).search(board)
    if not found.proved:
        return Answer(board, None, None, (found.move,), estimate=found)
    winner = board.turn if found.score > 0 else board.turn.other if found.score else None
    return Answer(board, winner, None, (found.move,))


def _proved(board: Board, arguments: Namespace, time_limit: float) -> Answer:
    limits = {"time_limit": time_limit, "threads": arguments.threads, "memory": arguments.memory}
    proof = None
    if arguments.certificate is not None:
        from ttt.proof.certificates import certify, require_certifiable

        require_certifiable(board.rules, "--certificate", "ttt analyze without it")
        proof = certify(board, arguments.certificate, **limits)
    if is_quick_to_solve(board):
        if arguments.json or arguments.csv or arguments.file is not None:
            return Answer(board, *solve(board, **limits))
        outcomes = analyze(board, **limits)
        return Answer(board, *solution_from(board, outcomes), outcomes)
    winner, move, _ = proof or prove(board, **limits)
    return Answer(board, winner, 0, ()) if move is None else Answer(board, winner, None, (move,))


def _require_proof(answer: Answer, arguments: Namespace) -> None:
    if answer.estimate and not arguments.estimate:
        sys.stdout.flush()
        raise TimeoutError(
            f"no proof within the time limit of {_time_limit(answer.board, arguments):g} s; "
            "--estimate accepts an estimate"
        )
