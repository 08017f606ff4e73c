"""What the solver returns."""

from typing import Any, NamedTuple, TypeVar

from ttt.board import Board
from ttt.player import Player


class Outcome(NamedTuple):
    """Where one move leads: the `winner` (``None`` for a draw), in `plies`, that move counted.

    Outcomes order as the mover prefers them: a quick loss, a slower one, a draw of any length, a
    slow win, and then a quicker one.
    """

    winner: Player | None
    plies: int

    @property
    def value(self) -> int:
        """+1 if the mover wins, 0 for a draw and -1 if the mover loses."""
        # Here the winner makes the last move, and the odd plies are the mover's.
        return 0 if self.winner is None else 1 if self.plies % 2 else -1

    def __lt__(self, other: object) -> bool:
        return _merit(self) < _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __le__(self, other: object) -> bool:
        return _merit(self) <= _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return _merit(self) > _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return _merit(self) >= _merit(other) if isinstance(other, Outcome) else NotImplemented


class _LoserMovesLast(Outcome):
    """An outcome whose `value` is not the one that its plies suggest. It is the same tuple."""

    __slots__ = ()

    @property
    def value(self) -> int:
        return -super().value

    def __repr__(self) -> str:
        return repr(Outcome(*self))


def outcome_for(mover: Player, winner: Player | None, plies: int) -> Outcome:
    outcome = Outcome(winner, plies)
    return outcome if outcome.value == result_for(mover, winner) else _LoserMovesLast(*outcome)


def _merit(outcome: Outcome) -> tuple[int, int]:
    return outcome.value, -outcome.value * outcome.plies


class Solution(NamedTuple):
    """The `winner` (``None`` for a draw), the `plies` left, and the `best_moves` that give both.

    Every move that keeps a draw is a best move. Where drawn games differ in length, `plies` is the
    length of the one in which both sides always make their lowest best move.
    """

    winner: Player | None
    plies: int
    best_moves: tuple[int, ...]


_Result = TypeVar("_Result", bound=Outcome | int | None)


class _ByMove(dict[int, _Result]):
    __slots__ = ("board",)

    board: Board

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _repr_html_(self) -> str:
        from ttt._render.notebook import moves_html

        labels = {
            move: (result.value, result.plies) if isinstance(result, Outcome) else (result, None)
            for move, result in self.items()
        }
        return moves_html(self.board, labels)


def with_html(board: Board, results: dict[int, _Result]) -> dict[int, _Result]:
    """Return a copy that a notebook shows as a coloured board. It pickles as a plain `dict`."""
    copy = _ByMove(results)
    copy.board = board
    return copy


def solution_from(board: Board, outcomes: dict[int, Outcome]) -> Solution:
    best = max(outcomes.values(), default=Outcome(board.winner, 0))
    return Solution(*best, tuple(move for move, outcome in outcomes.items() if outcome >= best))


def result_for(player: Player, winner: Player | None) -> int:
    """Return +1 for a win, 0 for a draw and -1 for a loss."""
    return 0 if winner is None else 1 if winner is player else -1
