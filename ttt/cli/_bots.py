"""The options of every command that takes bots, and where each bot runs."""

import ast
import os
from argparse import ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from glob import glob

from ttt._hosting import hosted
from ttt._hosting.loader import GOMOCUP, Bot, source_and_path
from ttt._runtime.checks import short_repr
from ttt.agents.adapters import MARKS, STYLES, checked_marks
from ttt.agents.programs import require_five
from ttt.board import Board
from ttt.cli._arguments import Parser, seconds

HELP = "a built-in agent's name, module:callable, file.py:callable or gomocup:PATH"

_MOVE_TIME = 30


def add_bot_options(parser: Parser) -> None:
    group = parser.add_argument_group("bots (built-in agents are not affected)")
    group.add_argument(
        "--style",
        choices=STYLES,
        metavar="|".join(STYLES),
        help="hand a bot this in place of a Board; with connectx, file.py alone names a bot",
    )
    group.add_argument(
        "--marks",
        type=_marks,
        metavar="EMPTY,X,O",
        help="its signs (default: a space, X and O); alone, this means --style rows",
    )
    group.add_argument(
        "--count-from",
        type=int,
        choices=(0, 1),
        default=0,
        metavar="0|1",
        help="how the numbers that it returns count (default: 0)",
    )
    group.add_argument(
        "--move-time",
        type=seconds,
        metavar="S",
        help=f"its seconds of processor time a move (default with several: {_MOVE_TIME})",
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
) -> hosted.BotLoader:
    """Return what loads these agents for games from `start`, as the options say.

    Each bot gets a process of its own, unless it is `alone` and has no time limit. An outside
    program is told to `think` that many seconds, or half of that limit if it is less.
    """
    style = arguments.style or ("rows" if arguments.marks else None)
    try:
        marks = checked_marks(arguments.marks or MARKS, style)
        if any(name.startswith(GOMOCUP) for name in names):
            require_five(start.rules)
    except ValueError as error:
        arguments.parser.error(str(error))
    if style == "connectx" and not start.rules.gravity:
        arguments.parser.error("--style connectx is for Connect Four: add --gravity")
    seed = None if arguments.seed is None else hex(arguments.seed)
    move_time, has_limit = arguments.move_time or _MOVE_TIME, arguments.move_time is not None
    if has_limit:
        think = min(think, move_time / 2)
    options = Bot("", style, marks, arguments.count_from, seed, move_time, think)
    return hosted.BotLoader(options, start, hosts=has_limit or not alone)


BotLoader = bot_loader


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
