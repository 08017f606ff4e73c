"""Each move's result under best play, where it is proved, and the engine's move."""

from contextlib import suppress
from typing import NamedTuple

from ttt._runtime.control import Deadline
from ttt.agents.engines import Evaluation, engine
from ttt.board import Board
from ttt.proof import proved_values
from ttt.rules import STANDARD
from ttt.solver import analyze, is_quick_to_solve
from ttt.tui._job import Job

RESULTS: dict[int | None, str] = {1: "win", 0: "draw", -1: "loss"}

_VALUES = {result: value or 0 for value, result in RESULTS.items()}
_SECONDS_FOR_EASY_PROOFS = 0.2


class Hint(NamedTuple):
    """A move's `result` for the side that makes it, and the `plies` to the end if known."""

    result: str
    plies: int | None = None

    def wordings(self) -> tuple[str, ...]:
        """Return the ways to say it, longest first."""
        if self.plies is None or self.result == "draw":
            return self.result, self.result[0].upper()
        return f"{self.result} in {self.plies}", *Hint(self.result).wordings()


class Analysis:
    """Fills `hints` for one board: at once on 3×3, else in the background for up to `seconds`.

    There the engine also gives its `advice`, after it has had `think` seconds.
    """

    def __init__(self, board: Board, seconds: float, think: float) -> None:
        self.board = board
        # Replaced, never changed, so that another thread can read it and see that it is new.
        self.hints: dict[int, Hint] = {}
        self._evaluation: Evaluation | None = None
        self.job = Job(lambda: self._work(seconds, think), background=board.rules is not STANDARD)

    @property
    def advice(self) -> Evaluation | None:
        """The engine's move, unless a later proof speaks against it."""
        found, hints = self._evaluation, self.hints
        if found is None or found.proved:
            return found
        values = {move: _VALUES[hint.result] for move, hint in hints.items()}
        if len(values) == len(self.board.legal_moves) or 1 in values.values():
            value = max(values.values())
            move = max([found.move, *values], key=lambda move: values.get(move) == value)
            return Evaluation(move, value, True, (move,), found.nodes)
        return None if values.get(found.move) == -1 else found

    def _prove(self, seconds: float) -> None:
        for move, value in proved_values(self.board, seconds):
            self.hints = self.hints | {move: Hint(RESULTS[value])}

    def _work(self, seconds: float, think: float) -> None:
        board = self.board
        self._prove(_SECONDS_FOR_EASY_PROOFS)
        if board.rules is not STANDARD:
            self._evaluation = engine(think).search(board)
        deadline = Deadline(seconds)
        if len(self.hints) < len(board.legal_moves):
            self._prove(deadline.seconds)
        if is_quick_to_solve(board):
            with suppress(TimeoutError):
                outcomes = analyze(board, time_limit=max(deadline.remaining(), 0))
                self.hints = {
                    move: Hint(RESULTS[outcome.value], outcome.plies)
                    for move, outcome in outcomes.items()
                }
