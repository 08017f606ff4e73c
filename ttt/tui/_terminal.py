"""Takes the whole terminal for the ``ttt`` command, and gives it back on every way out."""

import curses
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn

_FATAL_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT")


def can_draw() -> bool:
    """Return whether curses knows this terminal and can move its cursor."""
    if sys.platform == "win32":  # its curses has no terminal database to ask
        return True
    try:
        curses.setupterm()
    except curses.error:
        return False
    return bool(curses.tigetstr("cup"))


@contextmanager
def full_screen() -> Iterator["curses.window"]:
    os.environ.setdefault("ESCDELAY", "50")
    with ExitStack() as restore:
        for number in signal.Signals:
            if number.name in _FATAL_SIGNALS and signal.getsignal(number) is signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, _leave))
        restore.callback(_end_curses)
        screen = curses.initscr()
        curses.noecho()
        curses.cbreak()
        with suppress(curses.error):
            curses.start_color()
        yield screen


def _leave(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)


def _end_curses() -> None:
    with suppress(curses.error):  # after a hang-up there is no terminal to restore
        curses.endwin()
