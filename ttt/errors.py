"""The package's exceptions."""

__all__ = ["IllegalMoveError", "InvalidBoardError"]


class IllegalMoveError(ValueError):
    """The cell is taken or off the board, or the game is over. The message suits a player."""


class InvalidBoardError(ValueError):
    """The board cannot be read, or legal play cannot reach it. The message suits a player."""
