"""Shares work among threads, in slices short enough for Ctrl-C to get through."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

from ttt._runtime.control import Deadline, checkpoint, cores
from ttt.backends import active

# Does the parts of the work that it is given, and yields every few milliseconds.
Worker = Callable[[Iterator[range]], Generator[None, None, None]]
_Advance = Callable[[int, int], bool]


def usable_cores() -> int:
    return 1 if active() == "python" else cores()  # only C lets go of the interpreter's lock


class Helpers:
    """Inside ``with``, runs each job on a thread. A job yields between slices of its work.

    Where no thread is to be had a job is left out, so the caller must be able to do without it.
    """

    def __init__(self, jobs: Iterable[Iterator[object]]) -> None:
        self._jobs = jobs
        self._threads: list[threading.Thread] = []
        self._failures: list[BaseException] = []
        self._is_dismissed = False

    def __enter__(self) -> "Helpers":
        try:
            for job in self._jobs:
                thread = threading.Thread(target=self._run, args=(job,), daemon=True)
                thread.start()
                self._threads.append(thread)
        except RuntimeError:
            pass
        except BaseException:  # Ctrl-C
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._is_dismissed = True
        for thread in self._threads:
            thread.join()

    def finishing(self) -> Iterator[None]:
        """Yield now and then until every job is done."""
        for thread in self._threads:
            while thread.is_alive():
                yield
                thread.join(0.01)

    def check(self) -> None:
        """Raise what any job has raised."""
        if self._failures:
            raise self._failures[0]

    def _run(self, job: Iterator[object]) -> None:
        try:
            for _ in job:
                if self._is_dismissed:
                    return
        except Exception as error:
            self._failures.append(error)


class Pace(NamedTuple):
    """How a search is cut into slices, in its own unit of effort.

    A slice is a small share of the search so far, so a short clock is kept closely, and a long
    search seldom waits for the interpreter's lock.
    """

    shortest: int
    longest: int
    growth: float
    slices_alone: int  # a shorter search is not worth a thread


def in_slices(advance: _Advance, threads: int, pace: Pace) -> Generator[None, None, None]:
    """Call ``advance(worker, effort)`` on each thread while it returns true, yielding between."""
    return _with_helpers(advance, threads, pace) if threads > 1 else _slices_of(advance, 0, pace)


def _with_helpers(advance: _Advance, threads: int, pace: Pace) -> Generator[None, None, None]:
    slices = _slices_of(advance, 0, pace)
    yield from islice(slices, pace.slices_alone)
    if advance(0, 0):
        with Helpers(_slices_of(advance, worker, pace) for worker in range(1, threads)):
            yield from slices


def _slices_of(advance: _Advance, worker: int, pace: Pace) -> Generator[None, None, None]:
    effort = float(pace.shortest)
    while advance(worker, int(effort)):
        effort = min(effort * pace.growth, pace.longest)
        yield


def share(
    worker: Worker,
    total: int,
    size: int,
    threads: int | None = None,
    deadline: Deadline | None = None,
) -> None:
    """Hand out ``range(total)``, `size` at a time, to a `worker` on each thread, this one too."""
    starts, lock, done = iter(range(0, total, size)), threading.Lock(), 0

    def parts() -> Iterator[range]:
        nonlocal done
        part = range(0)
        while True:
            with lock:
                done += len(part)
                start = next(starts, total)
            if not (part := range(start, min(start + size, total))):
                return
            yield part

    count = min(usable_cores(), threads or total, -(-total // size)) - 1
    with (
        closing(worker(parts())) as mine,
        Helpers(worker(parts()) for _ in range(count)) as helpers,
    ):
        for _ in chain(mine, helpers.finishing()):
            helpers.check()
            checkpoint(done)
            if deadline:
                deadline.check()
        helpers.check()
