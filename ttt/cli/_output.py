"""What commands say on standard error: complaints and progress."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from ttt._runtime.checks import escaped
from ttt._runtime.control import watching

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1


class _StatusLine:
    """The one line of progress, which is wiped before anything else is printed."""

    def __init__(self) -> None:
        self._width = 0

    def show(self, text: str) -> None:
        print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(text))

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':<{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


status_line = _StatusLine()


def complain(message: str) -> None:
    print_or_discard(f"ttt: {escaped(message)}", sys.stderr)


def print_or_discard(text: str, stream: TextIO | None = None) -> None:
    """Print a line, and go on even if its reader has gone, so that the exit code stays true."""
    stream = stream or sys.stdout
    status_line.clear()
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        discard(stream)


def is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None  # a name that no file may have is EINVAL too
    return isinstance(error, BrokenPipeError)


def discard(stream: TextIO) -> None:
    """Send the rest of a broken stream nowhere, or Python's last flush would fail again."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def warn_of_time(item: str, seconds: float) -> None:
    """For a file, where a default that suits one item adds up to hours."""
    complain(f"each {item} may take up to {seconds:g} s; --time-limit S sets that")


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[None]:
    """Show the work's checkpoints once it has taken a second, if standard error is a terminal."""
    start = time.monotonic()
    due = start + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")

    def update(done: int) -> None:
        nonlocal due
        now = time.monotonic()
        if now >= due:
            due = now + _SECONDS_BETWEEN_UPDATES
            amount = f"{done:,}" if total is None else f"{done:,} of {total:,}"
            status_line.show(f"{amount} {unit}, {now - start:.0f} s")

    try:
        with watching(update):
            yield
    finally:
        if time.monotonic() - start >= _QUIET_SECONDS:
            status_line.clear()
