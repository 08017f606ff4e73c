"""Tasks that mostly wait, for a server or for another process, several at a time."""

import os
from collections.abc import Callable, Generator, Sequence
from functools import partial
from threading import Condition, Thread
from typing import TypeVar

from ttt._runtime.control import checkpoint, watching

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_CHECKPOINTS = 0.05


class _Abandoned(KeyboardInterrupt):
    """Unwinds a task whose result nobody waits for, as Ctrl-C would."""


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def results_of(
    tasks: Sequence[Callable[[], _Result]], threads: int
) -> Generator[_Result, None, None]:
    """Start the tasks in order, and yield their results in order. Progress is the sum of theirs.

    What one raises is raised here at once. After that, or once this is closed, the others end at
    their next checkpoint. None is waited for, since it may never get there.
    """
    waiting, done = iter(enumerate(tasks)), [0] * len(tasks)
    results: dict[int, _Result] = {}
    errors: list[BaseException] = []
    changed = Condition()

    def note(number: int, amount: int) -> None:
        if errors:
            raise _Abandoned
        done[number] = amount

    def work() -> None:
        while not errors:
            with changed:
                number, task = next(waiting, (0, None))
            if task is None:
                return
            try:
                with watching(partial(note, number)):
                    results[number] = task()
            except BaseException as error:
                errors.append(error)
            with changed:
                changed.notify()

    try:
        for _ in range(min(threads, len(tasks))):
            Thread(target=work, daemon=True).start()
        for number in range(len(tasks)):
            while number not in results:
                with changed:
                    if errors:
                        raise errors[0]
                    if number not in results:
                        changed.wait(_SECONDS_BETWEEN_CHECKPOINTS)
                checkpoint(sum(done))
            yield results.pop(number)
    finally:
        errors.append(_Abandoned())
