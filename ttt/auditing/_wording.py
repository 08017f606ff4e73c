"""The words that an audit's report and a review's share."""

from collections.abc import Sequence

from ttt._render.notebook import Frame
from ttt._render.text import beside, move_label
from ttt.board import Board

_MOVES_SHOWN = 8


def printed(part: str | Frame) -> str:
    """Return a paragraph, or a board with its remarks."""
    return beside(part.board, part.caption) if isinstance(part, Frame) else part


def any_of(board: Board, moves: Sequence[int]) -> str:
    names = [move_label(board, move) for move in moves]
    if len(names) > _MOVES_SHOWN:
        names[_MOVES_SHOWN - 1 :] = [f"{len(names) - _MOVES_SHOWN + 1} more"]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
