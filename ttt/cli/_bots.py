"""The options of every command that takes bots, and where each bot runs."""

import ast
import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from glob import glob

from ttt._hosting import file_of
from ttt._hosting.hosted import BotLoader
from ttt._hosting.loader import USUAL_MOVE_TIME, Bot, is_bot, source_and_path
from ttt._runtime.checks import short_repr
from ttt.agents.adapters import MARKS, STYLES, checked_marks
from ttt.board import Board
from ttt.cli._arguments import Parser, seconds
from ttt.rules import STANDARD

HELP = (
    "a built-in agent's name, FILE.py:CALLABLE, MODULE:CALLABLE, gomocup:PATH or codingame:COMMAND"
)


def add_bot_options(parser: Parser) -> None:
    group = parser.add_argument_group("bots (built-in agents are not affected)")
    group.add_argument(
        "--style",
        choices=STYLES,
        metavar="|".join(STYLES),
        help="what a bot takes in place of a Board; with cs50 or connectx, FILE.py alone names it",
    )
    group.add_argument(
        "--marks",
        type=_marks,
        metavar="EMPTY,X,O",
        help="the signs that a bot expects (default: a space, X and O); implies --style rows",
    )
    group.add_argument(
        "--count-from",
        type=int,
        choices=(0, 1),
        default=0,
        metavar="0|1",
        help="the number that a bot gives the first cell, row or column (default: 0)",
    )
    group.add_argument(
        "--move-time",
        type=seconds,
        metavar="S",
        help=f"processor seconds for each move (default with several bots: {USUAL_MOVE_TIME})",
    )


def expanded(names: Sequence[str]) -> list[str]:
    """Return the names, and one a file for ``class/*.py:play``, which no shell can expand."""
    found = []
    for name in names:
        pattern, _ = source_and_path(name)
        is_pattern = pattern.endswith(".py") and not os.path.exists(pattern)
        files = sorted(glob(pattern)) if is_pattern else []
        found += [file + name.removeprefix(pattern) for file in files] or [name]
    return found


def bot_loader(
    arguments: Namespace, names: Sequence[str], start: Board, *, alone: bool, think: float = 1
) -> BotLoader:
    """Return what loads these agents for games from `start`, as the options say.

    Each bot gets a process of its own, unless it is `alone` and has no time limit. An outside
    program is told to `think` that many seconds, or half of that limit if it is less.
    """
    style = arguments.style or ("rows" if arguments.marks else None)
    if style == "connectx" and start.rules is STANDARD:
        arguments.parser.error("--style connectx is for Connect Four: add --gravity")
    seed = None if arguments.seed is None else hex(arguments.seed)
    try:
        marks = checked_marks(arguments.marks or MARKS, style)
        options = Bot(
            name="",
            style=style,
            marks=marks,
            count_from=arguments.count_from,
            seed=seed,
            move_time=arguments.move_time,
            think=think,
            rules_file=file_of(start.rules),
        )
        for name in filter(is_bot, names):
            options._replace(name=name).require_can_play(start.rules)
    except ValueError as error:
        arguments.parser.error(str(error))
    return BotLoader(options, start, hosts=arguments.move_time is not None or not alone)


def _marks(word: str) -> tuple[object, ...]:
    signs = tuple(map(_sign, word.split(",")))
    if len(signs) != 3 or len(set(signs)) != 3:
        raise ArgumentTypeError(
            f"give three signs that differ, as in 0,1,-1, not {short_repr(word)}"
        )
    return signs


def _sign(text: str) -> object:
    """Read ``None``, a number or quoted text as Python does. Anything else stands for itself."""
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        value = ast.literal_eval(text.strip())
        if value is None or isinstance(value, int | float | str):
            return value
    return text.strip() or text
