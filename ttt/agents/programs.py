"""Agents that are outside programs, speaking Gomocup's protocol or CodinGame's."""

import codecs
import errno
import os
import re
import time
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest
from queue import Empty, SimpleQueue
from threading import Lock, RLock, Thread
from typing import TYPE_CHECKING

from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import Deadline, checkpoint, start_thread
from ttt.board import Board, cells_of, legal_move, require_unfinished
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.player import Player
from ttt.rules import STANDARD, Rules, require_plain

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


LINE_END = "\r\n"
FIVE = 5
POINT = r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})"

_SECONDS_TO_START = 60  # a network may have to load
_SECONDS_OF_GRACE = 1
_SECONDS_OF_REST = 0.01  # some programs drop what they hear just after they answer
_LONGEST_TIME = 2**31 - 1  # in milliseconds

# A program may print anything else at any time.
_REFUSAL = r"(ERROR|UNKNOWN)\b.*"
_OK = r"OK\b.*"
_READY, _MOVE, _CHOICE, _ANY_ANSWER = (
    re.compile(f"{answer}|{_REFUSAL}", re.IGNORECASE)
    for answer in (_OK, POINT, rf"(SUGGEST\s+)?{POINT}", rf"{_OK}|(SUGGEST\s+)?{POINT}")
)

CODINGAME_TIME_LIMIT = 0.1
CODINGAME_FIRST_MOVE_TIME = 1.0
NO_SET_UP = "a CodinGame program cannot be given a position: it plays from the empty board"
_SECONDS_FOR_A_BUSY_MACHINE = 0.1
_ANY_LINE, _ROW_AND_COLUMN = re.compile(".*"), re.compile(r"(-?[0-9]{1,9})\s+(-?[0-9]{1,9})(\s.*)?")


def gomocup(command: Sequence[str | os.PathLike[str]], time_limit: float = 1.0) -> "GomocupAgent":
    """Run a program that speaks Gomocup's protocol, as an agent for five in a row, or exactly five.

    The `command` is a list of words, and no shell reads it. The program is told to take
    `time_limit` seconds a move. Use the agent in a ``with`` block, at whose end the program stops.

    A move raises `ChildProcessError` if the program dies or refuses, `TimeoutError` if it is over a
    second late, and `IllegalMoveError` if its cell is not free. The next move starts it afresh.
    """
    return GomocupAgent(_checked_command(command), _checked_seconds(time_limit))


def codingame(
    command: Sequence[str | os.PathLike[str]], time_limit: float = CODINGAME_TIME_LIMIT
) -> "CodinGameAgent":
    """Run a program that was written for CodinGame, as an agent for ultimate tic-tac-toe or 3×3.

    The `command` is a list of words, and no shell reads it. Each game starts a new process. It has
    `time_limit` seconds a move, and at least a second for its first. Use the agent in a ``with``
    block, at whose end the program stops.

    A move raises `ChildProcessError` if the program dies, `TimeoutError` if it is over a tenth of a
    second late, and `IllegalMoveError` if its answer is not a legal move. The protocol cannot set
    up a position, so a board that does not follow from its game so far is a `ValueError`.
    """
    from shutil import which  # slow to load

    words = _checked_command(command)
    if which(words[0]) is None:
        raise FileNotFoundError(errno.ENOENT, "there is no such program that can be run", words[0])
    return CodinGameAgent(words, _checked_seconds(time_limit))


def _checked_command(command: Sequence[str | os.PathLike[str]]) -> list[str]:
    if isinstance(command, str) or not isinstance(command, Sequence):
        raise TypeError(f"command must be a list of words, not {short_repr(command)}")
    if not command:
        raise ValueError("command must name a program")
    return [os.fsdecode(word) for word in command]


def _checked_seconds(time_limit: float) -> float:
    seconds = Deadline(time_limit).seconds
    if not 1000 * seconds <= _LONGEST_TIME:
        raise ValueError(f"time_limit must be under 24 days, not {short_repr(time_limit)}")
    return seconds


def require_five(rules: Rules) -> None:
    if rules.gravity or type(rules) is not Rules:
        require_plain(rules, "a Gomocup program")
    if rules.k != FIVE:
        raise ValueError(f"a Gomocup program plays five in a row, not k={rules.k}")


def require_codingame(rules: Rules) -> None:
    from ttt.variants import Ultimate  # few matches need the variants

    if rules is not STANDARD and type(rules) is not Ultimate:
        raise ValueError(f"a CodinGame program plays ultimate tic-tac-toe or 3x3, not {rules}")


class GomocupAgent:
    """The agent that `gomocup` returns. A copy, or a fork, runs a program of its own."""

    def __init__(self, command: list[str], seconds: float) -> None:
        self._command, self._seconds = command, seconds
        self._locks: dict[int, Lock] = {}  # by process, since a fork may inherit one that is held
        self._program = self._launched()
        self._known: Board | None = None  # to the program, just after its last move
        self._rested_at = 0.0

    def __call__(self, board: Board) -> int:
        """Return the program's move. Raises `ValueError` unless five in a row wins."""
        require_five(require_unfinished(board).rules)
        with self._locks.setdefault(os.getpid(), Lock()):
            if not self._program.is_usable:
                self._start_again()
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

    def _launched(self) -> Program:
        return Program(self._command, _ANY_ANSWER, farewell=f"END{LINE_END}")

    def _start_again(self) -> None:
        self._program.stop()
        self._program, self._known = self._launched(), None

    def _new_game(self, rules: Rules) -> None:
        """Many programs clear their board only on RESTART, and hear START only once."""
        if self._known is not None:
            if self._known.rules is rules:
                with suppress(ChildProcessError):  # a program need not know this command
                    self._ask(["RESTART"], _READY, _SECONDS_TO_START)
                    return
            self._start_again()
        # Some programs load a rule's network when they hear of it, so this comes before START too.
        rule = ["INFO rule 1"] if rules.exactly else []
        self._ask([*rule, _start(rules)], _READY, _SECONDS_TO_START)

    def _move(self, board: Board) -> int:
        rules = board.rules
        self._rest()
        self._program.drop_answers()  # or a second one might be taken for this move
        reply = _only_move_between(self._known, board)
        if reply is None:
            self._new_game(rules)
            request = [f"INFO rule {int(rules.exactly)}", *_position(board)]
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
        self._rest()
        answer = self._program.ask("".join(line + LINE_END for line in lines), expected, seconds)
        self._rested_at = time.perf_counter() + _SECONDS_OF_REST
        if re.fullmatch(_REFUSAL, answer, re.IGNORECASE):
            raise ChildProcessError(f"{self._program.name} refused to play: {short_repr(answer)}")
        return answer

    def _rest(self) -> None:
        time.sleep(max(self._rested_at - time.perf_counter(), 0))


class CodinGameAgent:
    """The agent that `codingame` returns. It follows one game at a time for each side."""

    def __init__(self, command: list[str], seconds: float) -> None:
        self._command, self._seconds = command, seconds
        # Each side's program, and the board just after its last move.
        self._games: dict[Player, tuple[Program, Board]] = {}

    def __call__(self, board: Board) -> int:
        """Return the program's move. Raises `ValueError` unless it has seen the whole game."""
        require_codingame(require_unfinished(board).rules)
        program, last_move, seconds = self._program_for(board)
        try:
            move = _codingame_move(program, board, last_move, seconds)
        except BaseException:
            program.stop()
            raise
        if (after := board.play(move)).is_over:
            program.stop()
        self._games[board.turn] = program, after
        return move

    def close(self) -> None:
        """Stop the program. So does the end of a ``with`` block, of the agent or of Python."""
        for program, _ in list(self._games.values()):
            program.stop()

    def __enter__(self) -> "CodinGameAgent":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return codingame, (self._command, self._seconds)

    def __repr__(self) -> str:
        return f"<ttt agent codingame {escaped(os.path.basename(self._command[0]))}>"

    def _program_for(self, board: Board) -> tuple[Program, int | None, float]:
        """Return the program for this game, the move that it has yet to hear, and its time."""
        program, known = self._games.get(board.turn, (None, None))
        last_move = _only_move_between(known, board)
        if program and program.is_usable and last_move is not None:
            return program, last_move, self._seconds
        if board.state.bit_count() > 1:
            raise ValueError(NO_SET_UP)
        if program:
            program.stop()
        last_move = _only_move_between(Board(board.rules, first=board.first), board)
        seconds = max(self._seconds, CODINGAME_FIRST_MOVE_TIME)
        return Program(self._command, _ANY_LINE), last_move, seconds


def _codingame_move(program: Program, board: Board, last_move: int | None, seconds: float) -> int:
    def place(cell: int | None) -> str:
        row, col = (-1, -1) if cell is None else divmod(cell, board.rules.cols)
        return f"{row} {col}\n"

    moves = board.legal_moves
    request = f"{place(last_move)}{len(moves)}\n{''.join(map(place, moves))}"
    answer = program.ask(request, _ANY_LINE, seconds + _SECONDS_FOR_A_BUSY_MACHINE)
    if not (found := _ROW_AND_COLUMN.fullmatch(answer)):
        raise UnreadableMoveError(
            f"{program.name} answered {short_repr(answer)}, which is not a row and a column"
        )
    try:
        return legal_move(board, (int(found[1]), int(found[2])))
    except IllegalMoveError as error:
        raise IllegalMoveError(f"{program.name} played {found[1]} {found[2]}: {error}") from None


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
