"""A child process that answers in lines."""

import codecs
import os
import re
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest
from queue import Empty, SimpleQueue
from threading import Lock, RLock, Thread
from typing import TYPE_CHECKING

from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt.board import Board, cells_of, require_unfinished
from ttt.errors import IllegalMoveError
from ttt.rules import Rules, require_plain

if TYPE_CHECKING:
    from ttt._runtime.child import Child

ENCODING, LINE_END = "utf-8-sig", "\r\n"

_LONGEST_LINE = 1 << 16
_MOST_ANSWERS_KEPT = 100
_SECONDS_TO_LEAVE = 0.25
_SECONDS_BETWEEN_CHECKPOINTS = 0.02
_SECONDS_OF_REST = 0.01  # some programs drop what they hear just after they answer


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

    To stop, it is sent the `farewell` line, and soon after that is killed.
    """

    def __init__(self, command: list[str], answer: re.Pattern[str], farewell: str) -> None:
        from ttt._runtime.child import Child  # subprocess is slow to import

        self.name = escaped(os.path.basename(command[0]))
        self._child, self._owner = Child(command), os.getpid()
        self._rested_at = time.perf_counter()
        self._answers = SimpleQueue[str]()
        self._listener = _started(_listen, self._child, answer, self._answers)
        self.stop = partial(_stop, self._child, farewell, self._listener, self._owner, RLock())
        weakref.finalize(self, self.stop)

    @property
    def is_usable(self) -> bool:
        """Whether it has not been stopped, and is not one that a fork inherited."""
        return self._child.exit_code is None and os.getpid() == self._owner

    def drop_answers(self) -> None:
        """Forget what it has said since it was last asked."""
        self._rest()
        for _ in range(self._answers.qsize()):
            self._answers.get()

    def ask(self, lines: list[str], expected: re.Pattern[str], seconds: float) -> str:
        """Send the lines, and return the next answer that is `expected`."""
        self._rest()
        deadline = Deadline(seconds)
        _started(_send, self._child, lines)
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
                self._rested_at = time.perf_counter() + _SECONDS_OF_REST
                return answer
        raise TimeoutError(f"{self.name} is late: it gave no answer in {seconds:g} s")

    def _rest(self) -> None:
        time.sleep(max(self._rested_at - time.perf_counter(), 0))


def _started(work: Callable[..., None], *arguments: object) -> Thread:
    """A pipe can block either way, and on Windows only a thread can wait for one with a limit."""
    thread = Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _listen(child: "Child", answer: re.Pattern[str], answers: "SimpleQueue[str]") -> None:
    # Not through the file's buffer, whose lock a fork would inherit and never see released.
    blocks = iter(partial(os.read, child.output.fileno(), _LONGEST_LINE), b"")
    with suppress(OSError), child.output:
        for line in lines_in(codecs.iterdecode(blocks, ENCODING, "replace")):
            if answer.fullmatch(line) and answers.qsize() < _MOST_ANSWERS_KEPT:
                answers.put(line)


def _send(child: "Child", lines: list[str]) -> None:
    with suppress(OSError, ValueError):  # it has gone, and the listener will tell
        child.input.write("".join(line + LINE_END for line in lines).encode())
        child.input.flush()


def _stop(child: "Child", farewell: str, listener: Thread, owner: int, lock: RLock) -> None:
    def take_leave() -> None:
        _send(child, [farewell])
        listener.join()
        child.close_pipes()

    if os.getpid() == owner:  # and not a fork of it
        with lock:  # so that Python's exit waits for a thread that has begun to stop it
            if child.exit_code is None:
                try:
                    with suppress(RuntimeError):  # no thread starts while Python shuts down
                        _started(take_leave).join(_SECONDS_TO_LEAVE)
                finally:
                    child.kill()


FIVE = 5
POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})"

_SECONDS_TO_START = 60  # a network may have to load
_SECONDS_OF_GRACE = 1
_LONGEST_TIME = 2**31 - 1  # in milliseconds

# A program may print anything else at any time.
_REFUSAL = r"(ERROR|UNKNOWN)\b.*"
_READY, _MOVE, _CHOICE, _ANY_ANSWER = (
    re.compile(f"{answer}|{_REFUSAL}", re.IGNORECASE)
    for answer in ("OK", POINT, rf"(SUGGEST\s+)?{POINT}", rf"OK|(SUGGEST\s+)?{POINT}")
)


def gomocup(command: Sequence[str | os.PathLike[str]], time_limit: float = 1.0) -> "GomocupAgent":
    """Run a program that speaks Gomocup's protocol, as an agent for five in a row, or exactly five.

    The `command` is a list of words, and no shell reads it. The program is told to take
    `time_limit` seconds a move. Use the agent in a ``with`` block, at whose end the program stops.

    A move raises `ChildProcessError` if the program dies or refuses, `TimeoutError` if it is over a
    second late, and `IllegalMoveError` if its cell is not free. The next move starts it afresh.
    """
    if isinstance(command, str) or not isinstance(command, Sequence):
        raise TypeError(f"command must be a list of words, not {short_repr(command)}")
    if not command:
        raise ValueError("command must name a program")
    seconds = Deadline(time_limit).seconds
    if not 1000 * seconds <= _LONGEST_TIME:
        raise ValueError(f"time_limit must be under 24 days, not {short_repr(time_limit)}")
    return GomocupAgent([os.fsdecode(word) for word in command], seconds)


def require_five(rules: Rules) -> None:
    if rules.gravity:
        require_plain(rules, "a Gomocup program")
    if rules.k != FIVE:
        raise ValueError(f"a Gomocup program plays five in a row, not k={rules.k}")


class GomocupAgent:
    """The agent that `gomocup` returns. A copy, or a fork, runs a program of its own."""

    def __init__(self, command: list[str], seconds: float) -> None:
        self._command, self._seconds = command, seconds
        self._locks: dict[int, Lock] = {}  # by process, since a fork may inherit one that is held
        self._program = self._launched()
        self._known: Board | None = None  # to the program, just after its last move

    def __call__(self, board: Board) -> int:
        """Return the program's move. Raises `ValueError` unless five in a row wins."""
        require_five(require_unfinished(board).rules)
        with self._locks.setdefault(os.getpid(), Lock()):
            if not self._program.is_usable:
                self._program, self._known = self._launched(), None
            try:
                move = self._move(board)
            except BaseException:
                self._program.stop()  # or its answer might be taken for the next one
                raise
            self._known = board.play(move)
            return move

    def close(self) -> None:
        """Stop the program. So does the end of a ``with`` block, of the agent or of Python."""
        self._program.stop()

    def __enter__(self) -> "GomocupAgent":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return gomocup, (self._command, self._seconds)

    def __repr__(self) -> str:
        return f"<ttt agent gomocup {self._program.name}>"

    def _launched(self) -> "Program":
        return Program(self._command, _ANY_ANSWER, farewell="END")

    def _move(self, board: Board) -> int:
        rules = board.rules
        self._program.drop_answers()  # or a second one might be taken for this move
        reply = _only_move_between(self._known, board)
        if reply is None:
            # Some programs load a rule's network when they hear of it, and some forget it at START.
            rule = f"INFO rule {int(rules.exactly)}"
            self._ask([*[rule] * rules.exactly, _start(rules)], _READY, _SECONDS_TO_START)
            request = [rule, *_position(board)]
        else:
            request = [f"TURN {point_of(reply, rules)}"]
        clock = {
            "timeout_turn": round(1000 * self._seconds),
            "timeout_match": _LONGEST_TIME,  # not every program knows that 0 is no limit
            "time_left": _LONGEST_TIME,
        }
        request = [*(f"INFO {key} {value}" for key, value in clock.items()), *request]
        answer = self._ask(request, _CHOICE, self._seconds + _SECONDS_OF_GRACE)
        if not _MOVE.fullmatch(answer):
            _, suggestion = answer.split(maxsplit=1)
            answer = self._ask([f"PLAY {suggestion}"], _MOVE, _SECONDS_OF_GRACE)
        try:
            return free_cell(answer, board.rules, cells_of(board))
        except ValueError as error:
            raise IllegalMoveError(f"{self._program.name} made an illegal move: {error}") from None

    def _ask(self, lines: list[str], expected: re.Pattern[str], seconds: float) -> str:
        answer = self._program.ask(lines, expected, seconds)
        if re.fullmatch(_REFUSAL, answer, re.IGNORECASE):
            raise ChildProcessError(f"{self._program.name} refused to play: {short_repr(answer)}")
        return answer


def point_of(cell: int, rules: Rules) -> str:
    return f"{cell % rules.cols},{cell // rules.cols}"


def cell_at(point: str, rules: Rules) -> int:
    if not (match := re.fullmatch(POINT, point.strip())):
        raise ValueError(f"{short_repr(point)} is not a column and a row, such as 7,7")
    col, row = map(int, match.groups())
    if not (0 <= col < rules.cols and 0 <= row < rules.rows):
        raise ValueError(f"{col},{row} is off the board")
    return row * rules.cols + col


def free_cell(point: str, rules: Rules, cells: bytes | bytearray) -> int:
    cell = cell_at(point, rules)
    if cells[cell]:
        raise ValueError(f"{point_of(cell, rules)} is taken")
    return cell


def _only_move_between(before: Board | None, after: Board) -> int | None:
    if before is None or before.rules is not after.rules:
        return None
    cell = ((before.state ^ after.state).bit_length() - 1) // 2
    return cell if cell in before.legal_moves and before.play(cell) == after else None


def _start(rules: Rules) -> str:
    is_square = rules.rows == rules.cols
    return f"START {rules.cols}" if is_square else f"RECTSTART {rules.cols},{rules.rows}"


def _position(board: Board) -> list[str]:
    """List the marks in turn, as in a game: some programs go by their order alone."""
    if not board.state:
        return ["BEGIN"]
    cells = cells_of(board)
    first, second = (
        [
            f"{point_of(cell, board.rules)},{1 if side is board.turn else 2}"
            for cell, mark in enumerate(cells)
            if mark == side
        ]
        for side in (board.first, board.first.other)
    )
    return ["BOARD", *filter(None, chain(*zip_longest(first, second))), "DONE"]
