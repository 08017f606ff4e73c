"""The standard streams and the signals, as the ``ttt`` command needs them."""

import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from typing import NoReturn, TextIO

_FATAL_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGQUIT")
]


class Terminated(SystemExit):
    """A fatal signal arrived. Unlike a bot's own `sys.exit`, this must end the command."""


def is_terminal(stream: TextIO) -> bool:
    # On Windows NUL claims to be one too, but unlike the console it can seek.
    return stream.isatty() and not (sys.platform == "win32" and stream.seekable())


@contextmanager
def signals_as_exits() -> Iterator[None]:
    """Unwind on a fatal signal, so that the terminal is restored and an outside engine ended."""
    with ExitStack() as restore:
        is_main_thread = threading.current_thread() is threading.main_thread()
        for number in _FATAL_SIGNALS:
            if is_main_thread and signal.getsignal(number) is signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, _leave))
        yield


def _leave(number: int, _frame: object) -> NoReturn:
    raise Terminated(128 + number)


@contextmanager
def fatal_signals_delayed() -> Iterator[None]:
    """Let a short step finish before a fatal signal ends the process."""
    with ExitStack() as restore:
        if sys.platform != "win32":
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, _FATAL_SIGNALS)
            restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield


@contextmanager
def without_input() -> Iterator[None]:
    """Keep an agent that calls `input` from taking the player's keys."""
    source, sys.stdin = sys.stdin, io.StringIO()
    try:
        yield
    finally:
        sys.stdin = source


@contextmanager
def errors_off_the_screen() -> Iterator[None]:
    """Discard standard error, unless it has been sent somewhere other than the terminal."""
    with ExitStack() as restore:
        if is_terminal(sys.stderr):
            nothing = restore.enter_context(open(os.devnull, "w", encoding="utf-8"))
            restore.enter_context(redirect_stderr(nothing))
            terminal = os.dup(2)  # by number too, for C code and the programs that an agent starts
            restore.callback(os.close, terminal)
            restore.callback(os.dup2, terminal, 2)
            os.dup2(nothing.fileno(), 2)
        yield
