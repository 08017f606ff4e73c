"""How long work is timed, watched and stopped. It runs in slices and reports between them."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from numbers import Real
from typing import TYPE_CHECKING

from ttt._runtime.checks import short_repr

if TYPE_CHECKING:
    from threading import Event

_watcher: ContextVar[Callable[[int], None] | None] = ContextVar("watcher", default=None)


class Deadline:
    """One time limit for a whole call, counted from now. ``None`` is no limit.

    Once `cancel` is set, no time remains.
    """

    def __init__(self, time_limit: float | None, cancel: "Event | None" = None) -> None:
        if time_limit is None:
            time_limit = math.inf
        if isinstance(time_limit, bool) or not isinstance(time_limit, float | Real):
            raise TypeError(f"time_limit must be a number of seconds, not {short_repr(time_limit)}")
        if not time_limit >= 0:
            raise ValueError(f"time_limit must be 0 or more seconds, not {short_repr(time_limit)}")
        if cancel is not None and not callable(getattr(cancel, "is_set", None)):
            raise TypeError(f"cancel must be a threading.Event, not {short_repr(cancel)}")
        self.cancel = cancel
        self.seconds = float(time_limit) if time_limit < 1e300 else math.inf
        self._end = time.monotonic() + self.seconds

    @property
    def is_set(self) -> bool:
        """Whether there is a limit in seconds."""
        return self.seconds < math.inf

    @property
    def is_cancelled(self) -> bool:
        return self.cancel is not None and self.cancel.is_set()

    def remaining(self) -> float:
        return 0.0 if self.is_cancelled else max(self._end - time.monotonic(), 0.0)

    def part(self, share: float) -> "Deadline":
        """Return a deadline for a share of the time that remains, with the same `cancel`."""
        return Deadline(share * self.remaining(), self.cancel)

    def check(self) -> None:
        if self.is_cancelled:
            raise TimeoutError("the search was cancelled before it had a result")
        if self.remaining() <= 0:
            raise TimeoutError(f"no result within the time limit of {self.seconds:g} s")


def checkpoint(done: int) -> None:
    """Tell this thread's watcher how much is done. The watcher may raise to stop the work."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(done)


@contextmanager
def watching(watcher: Callable[[int], None]) -> Iterator[None]:
    """Send this thread's checkpoints to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def as_step(done: int) -> Iterator[None]:
    """Report the work inside as one step, after `done` others, whatever it counts for itself."""
    checkpoint(done)
    outside = copy_context()
    with watching(lambda _: outside.copy().run(checkpoint, done)):
        yield
