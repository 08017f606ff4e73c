"""Work that must not hold up the screen."""

from collections.abc import Callable
from threading import Event, Thread
from typing import Generic, TypeVar

from ttt._runtime.checks import escaped
from ttt._runtime.control import watching
from ttt.agents.protocol import cause_of

_Result = TypeVar("_Result")
_LONGEST_CAUSE = 200


class _Cancelled(BaseException):
    """Unwinds a search, past any ``except Exception`` in the agent that called it."""


class Job(Generic[_Result]):
    """Starts `work` at once. When it is `done` there is a `result`, or the cause of a `failure`."""

    def __init__(self, work: Callable[[], _Result], *, background: bool) -> None:
        self.result: _Result | None = None
        self.failure = ""
        self.done = Event()
        self._cancelled = False
        if background:
            # A daemon, because work that never reaches a checkpoint must not delay exit.
            Thread(target=self._run_watched, args=(work,), name="ttt", daemon=True).start()
        else:
            self._run(work, Exception)

    def cancel(self) -> None:
        """Stop the work at its next checkpoint."""
        self._cancelled = True

    def _run(self, work: Callable[[], _Result], failures: type[BaseException]) -> None:
        try:
            self.result = work()
        except failures as error:
            # Ctrl-C never reaches another thread, so there an agent has raised it.
            cause = "KeyboardInterrupt" if isinstance(error, KeyboardInterrupt) else cause_of(error)
            self.failure = escaped(cause[:_LONGEST_CAUSE])
        self.done.set()

    def _run_watched(self, work: Callable[[], _Result]) -> None:
        with watching(self._stop_if_cancelled):
            self._run(work, BaseException)

    def _stop_if_cancelled(self, _done: int) -> None:
        if self._cancelled:
            raise _Cancelled
