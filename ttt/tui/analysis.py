"""Hints and reviews, which are worked out in the background so that the screen never waits."""

from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import ttt
from ttt._formats.options import MoveLabels
from ttt._runtime.control import Deadline, watching
from ttt.agents.engines import Evaluation, engine
from ttt.agents.protocol import brief, cause_of
from ttt.board import Board
from ttt.errors import InvalidRulesError
from ttt.game import Game
from ttt.proof import proved_values
from ttt.rules import STANDARD
from ttt.solver import analyze, is_quick_to_solve

if TYPE_CHECKING:
    from ttt.auditing import Verdict

_Result = TypeVar("_Result")

_RESULTS = {1: "win", 0: "draw", -1: "loss"}
_SECONDS_FOR_EASY_PROOFS = 0.2
_REVIEW_SECONDS = 5.0


class _Cancelled(BaseException):
    """Unwinds a search, past any ``except Exception`` in the agent that called it."""


class Job(Generic[_Result]):
    """Starts `work` at once. Once it is done there is a `result`, or the cause of a `failure`."""

    def __init__(self, work: Callable[[], _Result], *, background: bool) -> None:
        self.result: _Result | None = None
        self.failure = ""
        self._done = Event()
        self._cancelled = False
        self._fault_in_rules: InvalidRulesError | None = None
        if background:
            # A daemon, because work that never reaches a checkpoint must not delay exit.
            Thread(target=self._run_watched, args=(work,), name="ttt", daemon=True).start()
        else:
            self._run(work, Exception)

    def is_done(self, patience: float = 0) -> bool:
        """Wait at most so many seconds for the work. A fault in the rules is raised here."""
        is_done = self._done.wait(patience)
        if self._fault_in_rules:
            raise self._fault_in_rules
        return is_done

    def cancel(self) -> None:
        """Stop the work at its next checkpoint."""
        self._cancelled = True

    def _run(self, work: Callable[[], _Result], failures: type[BaseException]) -> None:
        try:
            self.result = work()
        except InvalidRulesError as error:
            self._fault_in_rules = error
        except failures as error:
            # Ctrl-C never reaches another thread, so there an agent has raised it.
            is_interrupt = isinstance(error, KeyboardInterrupt)
            self.failure = "KeyboardInterrupt" if is_interrupt else brief(cause_of(error))
        self._done.set()

    def _run_watched(self, work: Callable[[], _Result]) -> None:
        with watching(self._stop_if_cancelled):
            self._run(work, BaseException)

    def _stop_if_cancelled(self, _done: int) -> None:
        if self._cancelled:
            raise _Cancelled


class Hint(NamedTuple):
    """A move's proved `value` for the side that makes it, and the `plies` to the end if known."""

    value: int
    plies: int | None = None

    def wordings(self) -> tuple[str, ...]:
        """Return the ways to say it, longest first."""
        result = _RESULTS[self.value]
        short = result, result[0].upper()
        return (f"{result} in {self.plies}", *short) if self.value and self.plies else short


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
        values = {move: hint.value for move, hint in hints.items()}
        if len(values) == len(self.board.legal_moves) or 1 in values.values():
            value = max(values.values())
            move = max([found.move, *values], key=lambda move: values.get(move) == value)
            return Evaluation(move, value, True, (move,), found.nodes)
        return None if values.get(found.move) == -1 else found

    def describe(self, advice: Evaluation, labels: MoveLabels) -> str:
        move = labels.label(advice.move, self.board.rules)
        if advice.proved:
            return f"Engine: {move}, a proved {_RESULTS[int(advice.score)]}"
        return f"Engine: {move}, estimate {advice.score:+.2f}"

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
                outcomes = analyze(board, time_limit=deadline.remaining())
                self.hints = {move: Hint(each.value, each.plies) for move, each in outcomes.items()}

    def _prove(self, seconds: float) -> None:
        for move, value in proved_values(self.board, seconds):
            self.hints = self.hints | {move: Hint(value)}


class Replay:
    """A review, which shows a copy of a game after `step` moves.

    The verdicts come once `job` is done. Other moves can be tried from any step: they go into a
    `variation`, and never into the game.
    """

    def __init__(self, game: Game) -> None:
        self.game = game = game.copy()
        self.step = min(1, len(game.moves))
        self.variation: Game | None = None
        self.job = Job(
            lambda: ttt.review(game, time_limit=_REVIEW_SECONDS),
            background=game.start.rules is not STANDARD,
        )

    @property
    def board(self) -> Board:
        return self.variation.board if self.variation else self.game.boards[self.step]

    @property
    def turning_points(self) -> dict[int, "Verdict"]:
        """The mistakes and the doubtful moves, by their numbers from 1."""
        from ttt.auditing.reviews import turning_points  # so that the game starts sooner

        return {} if self.job.result is None else turning_points(self.job.result)

    def signs(self) -> dict[int, str]:
        """Return ``?`` for each proved mistake on show and ``~`` for each doubt, by its number."""
        review, last = self.job.result, self.step if self.variation else len(self.game.moves)
        if review is None:
            return {}
        signs = dict.fromkeys(review.doubts, "~") | dict.fromkeys(review.mistakes, "?")
        verdicts = enumerate(review.moves[:last], 1)
        return {number: signs[verdict] for number, verdict in verdicts if verdict in signs}

    def go(self, moves: int) -> None:
        self.variation = None
        self.step = max(0, min(self.step + moves, len(self.game.moves)))

    def go_to_turning_point(self, direction: int) -> None:
        """Go to the next one that way, or else to that end of the game."""
        stops = 0, *self.turning_points, len(self.game.moves)
        self.go(direction)
        while self.step not in stops:
            self.go(direction)

    def branch(self) -> Game:
        """Return the variation, and begin one at this step if there is none."""
        if self.variation is None:
            self.variation = self.game.copy()
            for _ in self.game.moves[self.step :]:
                self.variation.pop()
        return self.variation

    def comment(self, step: int, labels: MoveLabels) -> list[str]:
        """Return sentences on the move that led to a step, the most important first."""
        from ttt.auditing.reviews import comment

        review = self.job.result
        return comment(review, step, labels) if review and step else [self.summary()]

    def summary(self) -> str:
        from ttt.auditing.reviews import summary

        if not self.job.is_done():
            return "Looking for mistakes..."
        review = self.job.result
        return summary(review) if review else f"The review stopped: {self.job.failure}"
