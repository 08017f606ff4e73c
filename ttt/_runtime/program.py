"""Talks with an outside program, a line at a time and against the clock."""

import codecs
import os
import re
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from typing import TYPE_CHECKING

from ttt._runtime.checks import escaped
from ttt._runtime.control import Deadline, checkpoint
from ttt._runtime.tasks import start_thread

if TYPE_CHECKING:
    from ttt._runtime.child import Child

ENCODING = "utf-8-sig"

_LONGEST_LINE = 1 << 16
_MOST_ANSWERS_KEPT = 100
_SECONDS_TO_LEAVE = 0.25
_SECONDS_BETWEEN_CHECKPOINTS = 0.02


def lines_in(pieces: Iterable[str]) -> Iterator[str]:
    """Yield each line that is not blank as soon as it ends, in CR or LF.

    Python's own reader would wait after a CR, to see if an LF follows.
    """
    rest = ""
    for piece in pieces:
        *lines, rest = (rest + piece).replace("\r", "\n").split("\n")
        rest = rest[:_LONGEST_LINE]
        yield from filter(None, map(str.strip, lines))
    yield from filter(None, [rest.strip()])


class Program:
    """Starts at once. Of what it prints, only the lines that match `answer` are heard.

    To stop, it is sent its `farewell`, if it has one, and soon after that is killed.
    """

    def __init__(self, command: list[str], answer: re.Pattern[str], farewell: str = "") -> None:
        from ttt._runtime.child import Child  # subprocess is slow to import

        self.name = escaped(os.path.basename(command[0]))
        self._child, self._owner = Child(command), os.getpid()
        self._answers = SimpleQueue[str]()
        # A pipe can block either way, and on Windows only a thread can wait for one with a limit.
        self._listener = start_thread(_listen, self._child, answer, self._answers)
        self.stop = partial(_stop, self._child, farewell, self._listener, self._owner, RLock())
        weakref.finalize(self, self.stop)

    @property
    def is_usable(self) -> bool:
        """Whether it has not been stopped, and is not one that a fork inherited."""
        return self._child.exit_code is None and os.getpid() == self._owner

    def drop_answers(self) -> None:
        """Forget what it has said since it was last asked."""
        for _ in range(self._answers.qsize()):
            self._answers.get()

    def ask(self, request: str, expected: re.Pattern[str], seconds: float) -> str:
        """Send some lines, and return the next answer that is `expected`."""
        deadline = Deadline(seconds)
        start_thread(_send, self._child, request)
        while deadline.remaining() > 0:
            checkpoint(0)
            is_listening = self._listener.is_alive()
            try:
                answer = self._answers.get(timeout=_SECONDS_BETWEEN_CHECKPOINTS * is_listening)
            except Empty:
                if is_listening:
                    continue
                self.stop()
                status = self._child.exit_code
                raise ChildProcessError(f"{self.name} died, with status {status}") from None
            if expected.fullmatch(answer):
                return answer
        raise TimeoutError(f"{self.name} is late: it gave no answer in {seconds:g} s")


def _listen(child: "Child", answer: re.Pattern[str], answers: "SimpleQueue[str]") -> None:
    # Not through the file's buffer, whose lock a fork would inherit and never see released.
    blocks = iter(partial(os.read, child.output.fileno(), _LONGEST_LINE), b"")
    with suppress(OSError), child.output:
        for line in lines_in(codecs.iterdecode(blocks, ENCODING, "replace")):
            if answer.fullmatch(line) and answers.qsize() < _MOST_ANSWERS_KEPT:
                answers.put(line)


def _send(child: "Child", text: str) -> None:
    with suppress(OSError, ValueError):  # it has gone, and the listener will tell
        child.input.write(text.encode())
        child.input.flush()


def _stop(child: "Child", farewell: str, listener: Thread, owner: int, lock: RLock) -> None:
    def take_leave() -> None:
        if farewell:
            _send(child, farewell)
        else:
            child.kill()
        listener.join()
        child.close_pipes()

    if os.getpid() == owner:  # and not a fork of it
        with lock:  # so that Python's exit waits for a thread that has begun to stop it
            if child.exit_code is None:
                try:
                    with suppress(OSError):  # no thread starts while Python shuts down
                        start_thread(take_leave).join(_SECONDS_TO_LEAVE)
                finally:
                    child.kill()
