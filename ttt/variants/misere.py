"""Tic-tac-toe turned round."""

from collections.abc import Iterable

from ttt.board import Board
from ttt.player import Player
from ttt.rules import Rules


class Misere(Rules):
    """Whoever completes a line loses. It takes the arguments of `Rules`.

    >>> Board.from_moves([0, 3, 1, 4, 2], Misere()).winner
    Player.O
    """

    def winner(self, board: Board) -> Player | None:
        """Return the opponent of whoever has a line."""
        owner = super().winner(board)
        return owner and owner.other

    def symmetries(self) -> Iterable[tuple[int, ...]]:
        """Return those of the usual game on this board."""
        return Rules(self.rows, self.cols, self.k, gravity=self.gravity).symmetries()
