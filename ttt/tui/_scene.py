"""Everything that one frame shows. Each number is a cell, even where a move is a column."""

from collections.abc import Collection
from typing import NamedTuple

from ttt.board import Board
from ttt.rules import cell_for_move
from ttt.tui._canvas import ColorPair
from ttt.tui._hints import Hint
from ttt.tui.match import Match


class Scene(NamedTuple):
    match: Match
    board: Board  # in a review, an earlier one than the match's
    last_cell: int | None
    cursor: int | None
    hints: dict[int, Hint] | None
    notice: str
    reminders: tuple[str, ...]  # longest first; one may have several lines
    help: dict[str, str] | None
    starred: int | None = None  # the engine's choice
    mistakes: Collection[int] = ()
    doubts: Collection[int] = ()
    good_cells: Collection[int] = ()

    @property
    def result_ink(self) -> ColorPair:
        return ColorPair.LOST if self.match.lost or self.board.is_draw else ColorPair.WON


def cell_for(board: Board, move: int) -> int:
    """Return where to show a move: where its mark would go, or on the mark that is in its way."""
    return move if board[move] else cell_for_move(board.rules, board.state, move)
