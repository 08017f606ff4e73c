"""Runs a program in a pseudo-terminal, and reads its screen as a person would."""

import os
import select
import struct
import subprocess
import sys
import time
from contextlib import suppress

import pyte
import pytest
from processes import state_of

if sys.platform != "win32":
    import fcntl
    import termios

PATIENCE = 20  # seconds; only a failing test waits this long
UP, DOWN, RIGHT, LEFT = "\x1bOA", "\x1bOB", "\x1bOC", "\x1bOD"

_INHERITED_SETTINGS = ("NO_COLOR", "LINES", "COLUMNS", "LANG", "LC_CTYPE")


class Terminal:
    """``python ARGUMENTS`` on a terminal of its own. A setting of ``None`` is left unset."""

    def __init__(self, *arguments, rows=24, cols=80, python=(sys.executable,), **settings):
        if sys.platform == "win32":
            pytest.skip("Windows has no pseudo-terminals of this kind")
        self.screen = pyte.Screen(cols, rows)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = os.openpty()
        self._set_size(rows, cols)
        self._first_modes = termios.tcgetattr(self._slave)
        # Unlike xterm's, this description uses no sequence that pyte lacks.
        settings = {"TERM": "screen", "LC_ALL": "C.UTF-8", **settings}
        environment = {**os.environ, **dict.fromkeys(_INHERITED_SETTINGS), **settings}
        self.process = subprocess.Popen(
            [*python, *map(str, arguments)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=subprocess.PIPE,
            env={name: value for name, value in environment.items() if value is not None},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        os.close(self._slave)
        if self._master is not None:
            os.close(self._master)

    @property
    def text(self):
        return "\n".join(self.row(y) for y in range(self.screen.lines))

    def row(self, y):
        return "".join(self.at(y, x).data for x in range(self.screen.columns))

    def at(self, y, x):
        return self.screen.buffer[y][x]

    def send(self, keys):
        os.write(self._master, keys.encode())

    def click(self, y, x):
        for button in (0, 3):  # press, release
            os.write(self._master, b"\x1b[M" + bytes([32 + button, 33 + x, 33 + y]))

    def waits(self):
        """Neither Python nor curses acts on a signal that comes just before it begins to wait."""
        self.until(lambda: state_of(self.process.pid) == "S")

    def resize(self, rows, cols):
        self.waits()
        self.screen.resize(rows, cols)
        self.screen.erase_in_display(2)  # what is seen from now on was drawn for the new size
        self._set_size(rows, cols)

    def hang_up(self):
        os.close(self._master)
        self._master = None

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting, at:\n{self.text}"
            if not self._read(0.01) and self.process.poll() is not None and not self._read(0):
                assert condition(), f"it ended, at:\n{self.text}\n{self.process.stderr.read()}"

    def sees(self, *texts, without=()):
        def shown():
            screen = self.text
            return all(t in screen for t in texts) and not any(t in screen for t in without)

        self.until(shown)

    def exit_code(self, errors=b""):
        """Wait for the end, which must restore the terminal's modes, and say `errors`."""
        self.until(lambda: self.process.poll() is not None)
        while self._read(0):
            pass
        assert self.process.stderr.read() == errors
        if self._master is not None:
            assert termios.tcgetattr(self._master) == self._first_modes
        return self.process.returncode

    def _set_size(self, rows, cols):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, cols, 0, 0))

    def _read(self, seconds):
        if select.select([] if self._master is None else [self._master], [], [], seconds)[0]:
            with suppress(OSError):
                data = os.read(self._master, 1 << 16)
                self.output += data
                self._stream.feed(data)
                return bool(data)
        return False


def ttt(*options, **settings):
    return Terminal("-m", "ttt", *options, **settings)


def centre(cell):
    """Return where a cell's key stands on the full-size 3×3 board."""
    row, col = divmod(cell, 3)
    return 3 + 7 * row, 8 + 16 * col


def corners(terminal):
    """Return each full-size cell's bottom-right character, which only its background touches."""
    return [terminal.at(y + 3, x + 7) for y, x in map(centre, range(9))]


def painted(terminal, colour):
    return [cell for cell, corner in enumerate(corners(terminal)) if corner.bg == colour]
