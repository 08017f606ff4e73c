"""The process of a hosted bot. It reads and writes pickles.

It is sent the bot, and then the first board. It replies why the bot cannot be loaded, or else
whether it has a policy. Then it replies once for each position in each `Request`. Every reply comes
with the seconds of processor time that it took.
"""

import io
import os
import pickle
import sys
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from ttt._hosting.loader import loaded, seed_globals
from ttt.agents.wrapper import DrawDetector, WrappedAgent, wrap
from ttt.board import Board, new_board
from ttt.errors import InvalidRulesError

OUT_OF_MEMORY = "MemoryError"

_SHARE_OF_MEMORY = 1 / 4


class Request(NamedTuple):
    """Some `positions`, each a state and an extra, and perhaps a `seed` to set before them."""

    positions: list[tuple[int, int]]
    seed: str | None
    by_policy: bool
    watch_draws: bool  # whether the last reply says if the bot drew random numbers


class InputError(SystemExit):
    """Gets past a bot's ``except Exception``, which would often ask again for ever."""


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> NoReturn:
        raise InputError("it reads input, and nobody is there to type")


class _Channel:
    """Takes the pipes to the command, and leaves the bot nothing to read or to print on."""

    def __init__(self) -> None:
        self._pid, self._since = os.getpid(), 0.0
        # The output stays open to the last, so that its end tells that this process has ended.
        self._input, self._output = open(os.dup(0), "rb"), open(os.dup(1), "wb", closefd=False)  # noqa: SIM115
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        if sys.platform != "win32":
            output = self._output.fileno()
            os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, output))
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()), "utf-8")
        sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")

    def receive(self) -> Any:
        message = pickle.load(self._input)
        self._since = _processor_time()
        return message

    def send(self, message: object) -> None:
        if os.getpid() != self._pid:  # the bot has forked, and both have returned
            os._exit(0)
        now = _processor_time()
        self._output.write(pickle.dumps((message, now - self._since)))
        self._output.flush()
        self._since = now


def serve() -> None:
    channel = _Channel()
    _limit_memory()
    bot = channel.receive()
    if bot.rules_file:  # the board's pickle names a class in it
        bot.rules_file.run()
    start = channel.receive()
    with ExitStack() as afterwards:
        try:
            agent = afterwards.enter_context(loaded(bot))
        except ValueError as error:
            channel.send(str(error))
            return
        wrapped = wrap(agent)
        mover = wrap(partial(agent))  # gives a move for one board at a time, and nothing else
        channel.send(wrapped.has_policy)
        with suppress(EOFError):
            while True:
                request = Request(*channel.receive())
                by_policy = request.by_policy and wrapped.has_policy
                _answer(wrapped if by_policy else mover, request, start, channel)


def _answer(agent: WrappedAgent, request: Request, start: Board, channel: _Channel) -> None:
    seed_globals(request.seed)
    detector = DrawDetector() if request.watch_draws else None
    try:
        boards = [new_board(s, start.rules, start.first, extra) for s, extra in request.positions]
        for count, response in enumerate(agent.responses(boards), 1):
            channel.send((response, detector and count == len(boards) and detector.has_drawn()))
    except InvalidRulesError as error:
        channel.send((error, False))
    except MemoryError:  # too little is left even to find the line
        channel.send((OUT_OF_MEMORY, False))


def _processor_time() -> float:
    """Return that of all threads, and of the children that have been waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _limit_memory() -> None:
    """Make it a `MemoryError` to take too much. Should the machine run out, a bot goes first."""
    if sys.platform == "linux":
        import resource

        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")
        with suppress(OSError, ValueError):
            used = int(Path("/proc/self/statm").read_text().split()[5])
            pages = used + int(_SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES"))
            most, limits = pages * resource.getpagesize(), resource.getrlimit(resource.RLIMIT_DATA)
            if not 0 <= limits[0] < most:
                resource.setrlimit(resource.RLIMIT_DATA, (most, limits[1]))
