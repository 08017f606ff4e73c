"""Loads the bot that a command line names, into the process that will run it."""

import math
import os
import random
import shlex
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import reduce
from importlib import import_module
from typing import Any, NamedTuple

from ttt import agents
from ttt._hosting import SourceFile
from ttt._runtime.checks import short_repr
from ttt.agents.adapters import (
    KAGGLE_MOVE_TIME,
    AdaptedAgent,
    Submission,
    require_connectx,
    requires_two,
)
from ttt.agents.programs import (
    CODINGAME_TIME_LIMIT,
    require_codingame,
    require_five,
)
from ttt.agents.protocol import Agent, as_agent, cause_of
from ttt.rules import Rules

GOMOCUP, CODINGAME = "gomocup:", "codingame:"
USUAL_MOVE_TIME = 30

_NEEDED_LATER = ("inspect", "numbers", "traceback")  # to call a bot, and to tell how it failed

_folders: set[str] = set()


class Bot(NamedTuple):
    """An agent that is not built in, by `name`, and how to call it. No `style` means a `Board`."""

    name: str
    style: str | None
    marks: tuple[object, ...]
    count_from: int
    seed: str | None
    move_time: float | None  # as the user gave it
    think: float  # what a Gomocup program is told to take, if the move time allows
    rules_file: SourceFile | None  # that of a game of the user's own, which may hold the bot too

    @property
    def seconds_allowed(self) -> float:
        """The processor time after which its process is stopped."""
        if self.name.startswith(CODINGAME):  # whose agent keeps the time itself
            return USUAL_MOVE_TIME + (self.move_time or 0)
        return self.move_time or (KAGGLE_MOVE_TIME if self.style == "connectx" else USUAL_MOVE_TIME)

    def require_can_play(self, rules: Rules) -> None:
        if self.name.startswith(GOMOCUP):
            require_five(rules)
        elif self.name.startswith(CODINGAME):
            require_codingame(rules)
        elif self.style == "connectx":
            require_connectx(rules)


def is_bot(name: str) -> bool:
    return ":" in name or name.endswith(".py")


def source_and_path(name: str) -> tuple[str, str]:
    """Split ``file.py:callable`` or ``module:callable``. A file alone has an empty path."""
    source, _, path = name.rpartition(":")
    return (name, "") if name.endswith(".py") else (source, path)


def cannot_load(name: str, cause: str) -> str:
    return f"cannot load {name!r}: {cause}"


@contextmanager
def loaded(bot: Bot) -> Iterator[Agent]:
    """Give a block the agent, or raise `ValueError`. What it prints goes to standard error."""
    with redirect_stdout(sys.stderr), ExitStack() as afterwards:
        seed_globals(bot.seed)
        if bot.name.startswith((GOMOCUP, CODINGAME)):
            yield afterwards.enter_context(_outside_program(bot))
            return
        source, path = source_and_path(bot.name)
        if not (path or (bot.style in ("connectx", "cs50") and source.endswith(".py"))):
            advice = f"name the callable too, as in {short_repr(source + ':play')}"
            if source.endswith(".py"):
                advice += ", or give --style cs50 or --style connectx"
            raise ValueError(advice)
        _import_from(os.path.dirname(os.path.abspath(source)))
        afterwards.callback(setattr, sys, "argv", sys.argv)
        sys.argv = [source]  # the command's options are not the bot's
        try:
            agent = _adapted(_callable_in(source, path, bot), bot)
        except BaseException as error:
            raise ValueError(cannot_load(bot.name, cause_of(error))) from None
        seed_globals(bot.seed)
        yield agent


def seed_globals(seed: str | None) -> None:
    """Seed the random numbers that a bot draws unless it has a generator of its own."""
    if seed is not None:
        random.seed(seed)
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(random.Random(seed).getrandbits(32))


def _callable_in(source: str, path: str, bot: Bot) -> Any:
    if not path and bot.style == "connectx":
        return Submission(source)
    found = reduce(getattr, (path or "minimax").split("."), _module(source, bot.rules_file))
    return found() if isinstance(found, type) else found  # an instance is the agent


def _adapted(agent: Any, bot: Bot) -> Agent:
    """An agent that this package made takes a `Board`, whatever the rest of the class takes."""
    is_ours = type(agent).__module__.startswith(agents.__name__) and type(agent) is not Submission
    if is_ours or not (bot.style or bot.count_from or requires_two(agent)):
        return as_agent(agent)
    return AdaptedAgent(agent, bot.style, bot.marks, bot.count_from, bot.seconds_allowed)


def _outside_program(bot: Bot) -> Any:
    protocol, _, command = bot.name.partition(":")
    is_gomocup = bot.name.startswith(GOMOCUP)
    if not command.strip():
        raise ValueError(f"name the program too, as in {protocol}:./bot")
    try:
        program, *options = [command] if is_gomocup else _words_of(command)
        # A file in the current folder comes before a program on the search path.
        words = [os.path.abspath(program) if os.path.isfile(program) else program, *options]
        if is_gomocup:
            return agents.gomocup(words, min(bot.think, (bot.move_time or math.inf) / 2))
        return agents.codingame(words, bot.move_time or CODINGAME_TIME_LIMIT)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ValueError(cannot_load(bot.name, str(cause))) from None


def _words_of(command: str) -> list[str]:
    """Split a command as a shell would, but keep the backslashes of a Windows path."""
    if os.path.isfile(command):
        return [command]
    return shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)


def _import_from(folder: str) -> None:
    """Let a bot import its neighbours, and not those of one that an earlier command loaded here."""
    for name, module in list(sys.modules.items()) if _folders - {folder} else ():
        if os.path.dirname(getattr(module, "__file__", None) or "") in _folders - {folder}:
            del sys.modules[name]
    _folders.add(folder)
    for name in _NEEDED_LATER:  # or a neighbour such as token.py would be taken for a part of one
        import_module(name)
    sys.path[:0] = folder, os.getcwd()


def _module(source: str, rules_file: SourceFile | None) -> Any:
    if not source.endswith(".py"):
        return import_module(source)
    file = SourceFile.at(source)
    if rules_file and file.path == rules_file.path:  # a second run would define a second game
        return sys.modules[rules_file.name]
    return file.run()
