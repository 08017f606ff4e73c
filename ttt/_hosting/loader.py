"""Loads the bot that a command line names, into the process that will run it."""

import os
import random
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial, reduce
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from ttt import agents
from ttt._formats.moves import Move
from ttt._runtime.checks import short_repr
from ttt.agents.adapters import AdaptedAgent, requires_two
from ttt.agents.protocol import Agent, as_agent, cause_of
from ttt.board import Board

GOMOCUP = "gomocup:"

_NEEDED_LATER = ("inspect", "numbers", "traceback")  # to call a bot, and to tell how it failed

_folders: set[str] = set()


class Bot(NamedTuple):
    """An agent that is not built in, by `name`, and how to call it. No `style` means a `Board`."""

    name: str
    style: str | None
    marks: tuple[object, ...]
    count_from: int
    seed: str | None
    move_time: float
    think: float  # what a Gomocup program is told to take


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
        if bot.name.startswith(GOMOCUP):
            yield afterwards.enter_context(_outside_engine(bot))
            return
        source, path = source_and_path(bot.name)
        if not (path or (bot.style == "connectx" and source.endswith(".py"))):
            advice = f"name the callable too, as in {short_repr(source + ':play')}"
            kaggle = ", or for a Kaggle submission give --style connectx"
            raise ValueError(advice + kaggle * source.endswith(".py"))
        _import_from(os.path.dirname(os.path.abspath(source)))
        afterwards.callback(setattr, sys, "argv", sys.argv)
        sys.argv = [source]  # the command's options are not the bot's
        try:
            agent = _agent_in(source, path, bot) if path else _Submission(source, bot)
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


class _Submission:
    """A ConnectX file. Kaggle runs it afresh for each game, so its globals may hold that game."""

    def __init__(self, file: str, bot: Bot) -> None:
        self._load = partial(_agent_in, os.path.abspath(file), "", bot)
        self._agent = self._load()
        self._last: int | None = None  # the state that it was last asked about

    def __call__(self, board: Board) -> Move:
        last, state = self._last, board.state
        if last is not None and (last & ~state or (state ^ last).bit_count() != 2):
            self._agent = self._load()
        self._last = state
        return self._agent(board)


def _agent_in(source: str, path: str, bot: Bot) -> Agent:
    module = _module(source)
    if path:
        found = reduce(getattr, path.split("."), module)
    elif (found := next(filter(callable, reversed(vars(module).values())), None)) is None:
        raise ValueError("it defines no function")
    # A class is not an agent, but its instance is.
    return _adapted(as_agent(found() if isinstance(found, type) else found), bot)


def _adapted(agent: Any, bot: Bot) -> Agent:
    """An agent that this package made takes a `Board`, whatever the rest of the class takes."""
    is_ours = type(agent).__module__.startswith(agents.__name__)
    if is_ours or not (bot.style or bot.count_from or requires_two(agent)):
        return as_agent(agent)
    return AdaptedAgent(agent, bot.style, bot.marks, bot.count_from, bot.move_time)


def _outside_engine(bot: Bot) -> Any:
    """A file in the current folder comes before a program on the search path."""
    if not (path := bot.name.removeprefix(GOMOCUP)):
        raise ValueError(f"name the program too, as in {GOMOCUP}PATH")
    program = os.path.abspath(path) if os.path.isfile(path) else path
    try:
        return agents.gomocup([program], time_limit=bot.think)
    except OSError as error:
        raise ValueError(cannot_load(bot.name, str(error.strerror))) from None


def _import_from(folder: str) -> None:
    """Let a bot import its neighbours, and not those of one that an earlier command loaded here."""
    for name, module in list(sys.modules.items()) if _folders - {folder} else ():
        if os.path.dirname(getattr(module, "__file__", None) or "") in _folders - {folder}:
            del sys.modules[name]
    _folders.add(folder)
    for name in _NEEDED_LATER:  # or a neighbour such as token.py would be taken for a part of one
        import_module(name)
    sys.path[:0] = folder, os.getcwd()


def _module(source: str) -> Any:
    if not source.endswith(".py"):
        return import_module(source)
    # Named by its whole path, since a file and a library may share a stem.
    module = ModuleType(re.sub(r"\W", "_", source))
    module.__file__, sys.modules[module.__name__] = os.path.abspath(source), module
    with open(source, "rb") as file:
        exec(compile(file.read(), module.__file__, "exec"), vars(module))
    return module
