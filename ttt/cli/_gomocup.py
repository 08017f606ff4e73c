"""``ttt gomocup``, which is also ``pbrain-ttt``: the engine's side of Gomocup's protocol."""

import io
import math
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from random import SystemRandom
from time import perf_counter

from ttt import __version__, cli
from ttt._runtime.checks import short_repr
from ttt.agents.engines import Analyst, SearchLimits
from ttt.agents.programs import (
    ENCODING,
    FIVE,
    LINE_END,
    POINT,
    cell_at,
    free_cell,
    lines_in,
    point_of,
)
from ttt.board import new_board
from ttt.cli._arguments import Parser
from ttt.player import Player
from ttt.rules import LONGEST_SIDE, Rules
from ttt.solver import LEAST_MEMORY, has_prover
from ttt.states import packed

_OWN, _OTHER = Player.X, Player.O  # which are also the protocol's 1 and 2

_COMMANDS_UNTIL_DONE = ("BOARD", "SWAP2BOARD")
_MOVES_TO_PLAN_FOR = 15
_SECONDS_FOR_THE_PIPES = 0.004
_BYTES_FOR_PYTHON = 32 << 20


def main() -> int:
    return cli.main(["gomocup", *sys.argv[1:]])


def configure_gomocup(parser: Parser) -> None:
    parser.epilog = "It reads the manager's commands from standard input, and plays five in a row."


def gomocup_command(arguments: Namespace) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=ENCODING, errors="replace", newline="\n")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")
    for answer in _Brain(lines_in(iter(partial(sys.stdin.read, 1), ""))).answers():
        print(answer, end=LINE_END, flush=True)
    return 0


class _Brain:
    """The protocol's word for an engine. A command that is refused leaves the board as it was."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = iter(lambda: next(lines, "END").upper(), "END")
        self._shape: Rules | None = None
        self._cells = bytearray()
        self._analyst: Analyst | None = None
        self._info = {"TIMEOUT_TURN": 1000, "TIMEOUT_MATCH": 0, "MAX_MEMORY": 0, "RULE": 0}
        self._complaints: dict[str, str] = {}  # of INFO, which gets no answer, by its key

    def answers(self) -> Iterator[str]:
        commands: dict[str, Callable[[str], str]] = {
            "ABOUT": lambda _: f'name="ttt", version="{__version__}"',
            "START": self._start,
            "RECTSTART": self._start_oblong,
            "RESTART": lambda _: self._clear(self._started()),
            "BEGIN": lambda _: self._reply_to(self._cells),
            "TURN": self._turn,
            "BOARD": self._board,
            "TAKEBACK": self._take_back,
        }
        for line in self._lines:
            name, *words = line.split()
            text = " ".join(words)
            if name in _COMMANDS_UNTIL_DONE and not (text := self._lines_until_done()):
                return
            if name == "INFO":
                self._take_note(text)
            elif name in commands:
                yield self._obey(commands[name], text)
            else:
                yield f"UNKNOWN command {short_repr(name)}"

    def _lines_until_done(self) -> str:
        """Return them with the DONE, or nothing if the input ends first."""
        lines = []
        for line in self._lines:
            lines.append(line)
            if line == "DONE":
                return "\n".join(lines)
        return ""

    def _obey(self, command: Callable[[str], str], text: str) -> str:
        complaints, self._complaints = self._complaints, {}
        try:
            return f"ERROR {'; '.join(complaints.values())}" if complaints else command(text)
        except ValueError as error:
            return f"ERROR {error}"

    def _take_note(self, text: str) -> None:
        key, _, value = text.partition(" ")
        if key not in self._info and key != "TIME_LEFT":
            return
        self._complaints.pop(key, None)
        try:
            number = _number(value)
            if key != "TIME_LEFT" and number != self._info[key]:
                self._analyst = None  # whose table was made to fit
            self._info[key] = number
            if key == "RULE":
                self._is_exactly()
        except ValueError as error:
            self._complaints[key] = f"INFO {key.lower()}: {error}"

    def _is_exactly(self) -> bool:
        if (rule := self._info["RULE"]) not in (0, 1):
            raise ValueError(
                f"only rules 0, five or more, and 1, exactly five, are played, not rule {rule}"
            )
        return bool(rule)

    def _start(self, size: str) -> str:
        return self._clear(_five_in_a_row(_number(size), _number(size)))

    def _start_oblong(self, size: str) -> str:
        if not (match := re.fullmatch(POINT, size)):
            raise ValueError(f"{short_repr(size)} is not a width and a height, such as 20,15")
        return self._clear(_five_in_a_row(rows=int(match[2]), cols=int(match[1])))

    def _clear(self, rules: Rules) -> str:
        self._shape, self._cells, self._analyst = rules, bytearray(rules.rows * rules.cols), None
        self._info.pop("TIME_LEFT", None)
        return "OK"

    def _started(self) -> Rules:
        if self._shape is None:
            raise ValueError("there is no board before START")
        return self._shape

    def _turn(self, point: str) -> str:
        cells = self._cells.copy()
        cells[free_cell(point, self._started(), cells)] = _OTHER
        return self._reply_to(cells)

    def _board(self, lines: str) -> str:
        marks = [line.rpartition(",") for line in lines.split("\n")[:-1]]
        rules, cells = self._started(), bytearray(len(self._cells))
        for point, _, side in marks:
            cell = free_cell(point, rules, cells)
            if side.strip() not in ("1", "2"):
                raise ValueError(
                    f"a mark is 1 for mine or 2 for the other's, not {short_repr(side)}"
                )
            cells[cell] = int(side)
        return self._reply_to(cells)

    def _take_back(self, point: str) -> str:
        cell = cell_at(point, self._started())
        if not self._cells[cell]:
            raise ValueError(f"{point} holds no mark")
        self._cells[cell] = 0
        return "OK"

    def _reply_to(self, cells: bytearray) -> str:
        start, shape = perf_counter(), self._started()
        rules = Rules(shape.rows, shape.cols, FIVE, exactly=self._is_exactly())
        limits = SearchLimits(start, self._seconds(), memory=self._memory(rules))
        # A manager may set up any marks, so the first player is whoever makes it this one's turn.
        state = packed(cells)
        board = new_board(state, rules, _OTHER if state.bit_count() % 2 else _OWN)
        if board.is_over:
            raise ValueError("the game is over")
        self._analyst = self._analyst or Analyst(rules, limits)
        move = self._analyst.move(board, limits, SystemRandom().getrandbits(64))
        cells[move] = _OWN
        self._cells = cells
        if "TIME_LEFT" not in self._info and self._info["TIMEOUT_MATCH"]:
            self._info["TIME_LEFT"] = self._info["TIMEOUT_MATCH"]
        if "TIME_LEFT" in self._info:  # in case the manager does not say again
            self._info["TIME_LEFT"] -= math.ceil(1000 * (perf_counter() - start))
        return point_of(move, rules)

    def _seconds(self) -> float:
        left = self._info.get("TIME_LEFT", self._info["TIMEOUT_MATCH"] or math.inf)
        milliseconds = min(self._info["TIMEOUT_TURN"], left / _MOVES_TO_PLAN_FOR)
        return max(milliseconds / 1000 - _SECONDS_FOR_THE_PIPES, 0)

    def _memory(self, rules: Rules) -> int | None:
        """Return what each table may take, if the whole process is limited."""
        if not self._info["MAX_MEMORY"]:
            return None
        tables = 2 if has_prover(rules) else 1  # the prover has its own
        return max((self._info["MAX_MEMORY"] - _BYTES_FOR_PYTHON) // tables, LEAST_MEMORY)


def _number(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,20}", text):
        raise ValueError(f"{short_repr(text)} is not a whole number")
    return int(text)


def _five_in_a_row(rows: int, cols: int) -> Rules:
    if not FIVE <= max(rows, cols) <= LONGEST_SIDE:
        raise ValueError(f"the longer side must be 5 to {LONGEST_SIDE}, not {max(rows, cols)}")
    return Rules(rows, cols, FIVE)
