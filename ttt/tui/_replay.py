"""Steps through a finished game, with its mistakes."""

from typing import TYPE_CHECKING

import ttt
from ttt.errors import IllegalMoveError
from ttt.rules import STANDARD
from ttt.tui._hints import RESULTS
from ttt.tui._job import Job
from ttt.tui.match import Match

if TYPE_CHECKING:
    from ttt.auditing import Verdict

_REVIEW_SECONDS = 5.0
_MOST_GOOD_MOVES_NAMED = 6


class Replay:
    """Shows the game after `step` moves. The verdicts come once `job` is done."""

    def __init__(self, match: Match) -> None:
        if not match.board.is_over:
            raise IllegalMoveError("The review comes after the game")
        self._match, game = match, match.game.copy()
        self.job = Job(
            lambda: ttt.review(game, time_limit=_REVIEW_SECONDS),
            background=game.board.rules is not STANDARD,
        )
        self.cells, self.boards = match.marked_cells, game.boards
        self.step = min(1, len(self.cells))

    @property
    def faults(self) -> dict[int, "Verdict"]:
        """The mistakes and the doubts, by the cell that each filled."""
        if (review := self.job.result) is None:
            return {}
        verdicts, faults = (
            zip(self.cells, review.moves, strict=True),
            review.mistakes + review.doubts,
        )
        return {cell: verdict for cell, verdict in verdicts if verdict in faults}

    @property
    def turning_points(self) -> list[int]:
        from ttt.auditing.reviews import turning_points  # so that the game starts sooner

        return [] if self.job.result is None else list(turning_points(self.job.result))

    def go(self, moves: int) -> None:
        self.step = max(0, min(self.step + moves, len(self.cells)))

    def go_to_turning_point(self, direction: int) -> None:
        """Go to the next one that way, or else to that end of the game."""
        stops = 0, *self.turning_points, len(self.cells)
        self.go(direction)
        while self.step not in stops:
            self.go(direction)

    def comment(self, step: int) -> str:
        from ttt.auditing.reviews import change_of_score

        if step == 0:
            return f"The start. {self.summary()}"
        cell = self.cells[step - 1]
        move = f"Move {step} of {len(self.cells)}: {self._match.entry(cell)}"
        if (review := self.job.result) is None:
            return f"{move}. {self.summary()}"
        _, _, before, after, good_moves = verdict = review.moves[step - 1]
        if step not in self.turning_points:
            if after is None:
                return f"{move}. Estimate for X: {review.scores[step]:+.2f}"
            return f"{move}. {self.summary()}"
        good = [self._match.keys.labels[good] for good in good_moves]
        if len(good) > _MOST_GOOD_MOVES_NAMED:
            good[_MOST_GOOD_MOVES_NAMED:] = ["..."]
        if verdict in review.mistakes:
            change = f"a {RESULTS[before]} into a {RESULTS[after]}"
            return f"{move} turns {change}.{' Good: ' * bool(good)}{' '.join(good)}"
        if verdict in review.doubts:
            fault = "is proved to lose" if after == -1 else "is doubtful"
            return f"{move} {fault}: estimate {change_of_score(review, step)}. Try {' '.join(good)}"
        return f"{move} is proved to lose. It may have been too late already."

    def summary(self) -> str:
        if not self.job.done.is_set():
            return "Looking for mistakes..."
        if (review := self.job.result) is None:
            return f"The review stopped: {self.job.failure}"
        count, doubts, unproved = len(review.mistakes), len(review.doubts), review.unproved
        mistakes = f"mistake{'s' * (count != 1)}"
        if unproved:
            return f"{count} {mistakes} proved, {doubts} doubted; {unproved} moves not proved."
        return f"{count or 'No'} {mistakes} in this game."
