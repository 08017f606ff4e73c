"""How long work is timed, watched, stopped and shared. It runs in slices, and reports on each."""

import errno
import math
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from functools import partial
from numbers import Real
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

from ttt._runtime.checks import short_repr

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future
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


# Several tasks run at a time: on threads, or on an executor that the user gives.

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_CHECKPOINTS = 0.05
_NO_THREAD = "cannot start a thread: the limit on memory or on processes is too low"


class _Abandoned(KeyboardInterrupt):
    """Unwinds a task whose result nobody waits for, as Ctrl-C would."""


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def start_thread(work: Callable[..., object], *arguments: object) -> Thread:
    """Start a thread that does not hold up Python's exit. Raises `OSError` if it cannot."""
    thread = Thread(target=work, args=arguments, daemon=True)
    try:
        thread.start()
    except RuntimeError:
        raise OSError(errno.EAGAIN, _NO_THREAD) from None
    return thread


def counting_from(done: int) -> AbstractContextManager[None]:
    """Report the progress inside a block as coming after so much that is `done`."""
    outside = copy_context()
    return watching(lambda amount: outside.copy().run(checkpoint, done + amount))


def results_of(
    tasks: Sequence[Callable[[], _Result]], threads: int
) -> Generator[_Result, None, None]:
    """Start the tasks in order, and yield their results in order. Progress is the sum of theirs.

    What one raises is raised here at once. After that, or once this is closed, the others end at
    their next checkpoint. None is waited for, since it may never get there.
    """
    # Slow to import. `ThreadPoolExecutor` would hold up Python's exit for a task that is stuck.
    from multiprocessing.pool import ThreadPool

    progress = [0] * len(tasks)
    results: dict[int, _Result] = {}
    errors: list[BaseException] = []
    finished = SimpleQueue[int]()

    def note(number: int, amount: int) -> None:
        if errors:
            raise _Abandoned
        progress[number] = amount

    def run(number: int) -> None:
        try:
            with watching(partial(note, number)):
                checkpoint(0)
                results[number] = tasks[number]()
        except BaseException as error:
            errors.append(error)
        finished.put(number)

    try:
        pool = ThreadPool(max(1, min(threads, len(tasks))))
    except (RuntimeError, AttributeError):  # the second, as it clears up after the first
        raise OSError(errno.EAGAIN, _NO_THREAD) from None
    with pool:
        try:
            pool.map_async(run, range(len(tasks)), chunksize=1)
            for number in range(len(tasks)):
                while number not in results:
                    _wait_for(finished)
                    if errors and number not in results:
                        raise errors[0]
                    checkpoint(sum(progress))
                yield results.pop(number)
        finally:
            errors.append(_Abandoned())


def results_from(executor: "Executor", tasks: Sequence[Callable[[], _Result]]) -> list[_Result]:
    """Return the results of tasks that can be pickled. Progress is the number that have finished.

    If one raises, a worker dies or Ctrl-C comes, those that have not started are cancelled.
    """
    if not callable(getattr(executor, "submit", None)):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {short_repr(executor)}"
        )
    futures: list[Future[_Result]] = []
    finished: SimpleQueue[Future[_Result]] = SimpleQueue()
    try:
        for task in tasks:
            futures.append(executor.submit(task))
            futures[-1].add_done_callback(finished.put)
        for done in range(len(futures)):
            while (future := _wait_for(finished)) is None:
                checkpoint(done)
            future.result()  # raises what the task raised
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def _wait_for(queue: "SimpleQueue[_Result]") -> _Result | None:
    """Wait only briefly, so that the caller can report progress and Windows can deliver Ctrl-C."""
    try:
        return queue.get(timeout=_SECONDS_BETWEEN_CHECKPOINTS)
    except Empty:
        return None
