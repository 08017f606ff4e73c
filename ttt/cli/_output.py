"""What commands say on standard error, and what they do when their reader has gone."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from ttt._runtime.checks import escaped
from ttt._runtime.control import watching

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1
_COUNT_FORMAT = "{n:,} {unit} [{elapsed}]"
_BAR_FORMAT = "{percentage:3.0f}%|{bar}| {n:,} of {total:,} {unit} [{elapsed}, {remaining} left]"


class _StatusLine:
    """The one line of progress, which is wiped before anything else is printed."""

    def __init__(self) -> None:
        self._width = 0

    def show(self, done: int, total: int | None, unit: str, seconds: float) -> None:
        # Both are slow to load. A live tqdm object would also start a thread and make a semaphore.
        from shutil import get_terminal_size

        from tqdm import tqdm

        text = tqdm.format_meter(
            done,
            total or 0,
            seconds,
            ncols=min(get_terminal_size().columns, 80) - 1,
            ascii=True,
            unit=unit,
            bar_format=_BAR_FORMAT if total and done <= total else _COUNT_FORMAT,
        )
        print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = max(self._width, len(text))

    def clear(self) -> None:
        if self._width:
            with suppress(OSError):  # the terminal may have hung up
                print(f"\r{'':<{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


status_line = _StatusLine()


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
            status_line.show(done, total, unit, now - start)

    try:
        with watching(update):
            yield
    finally:
        if time.monotonic() - start >= _QUIET_SECONDS:
            status_line.clear()


def complain(message: str) -> None:
    print_or_discard(f"ttt: {escaped(message)}", sys.stderr)


def warn_of_time(item: str, seconds: float) -> None:
    """Warn at the start of a file, where a default that suits one item adds up to hours."""
    complain(f"each {item} may take up to {seconds:g} s; --time-limit S sets that")


def print_or_discard(text: str, stream: TextIO | None = None) -> None:
    """Print a line, and go on even if its reader has gone, so that the exit code stays true."""
    stream = stream or sys.stdout
    status_line.clear()
    with _discarding_on_error(stream):
        print(text, file=stream, flush=True)


def flush_or_discard(stream: TextIO) -> None:
    with _discarding_on_error(stream):
        stream.flush()


@contextmanager
def _discarding_on_error(stream: TextIO) -> Iterator[None]:
    """Send the rest of a broken stream nowhere, or Python's last flush would fail again."""
    try:
        yield
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if not is_closed_pipe(error):
            raise


def is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None  # a name that no file may have is EINVAL too
    return isinstance(error, BrokenPipeError)
