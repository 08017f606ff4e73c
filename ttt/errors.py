"""The package's exceptions."""

__all__ = [
    "IllegalMoveError",
    "InvalidBoardError",
    "InvalidRulesError",
    "OutOfReachError",
    "UnreadableMoveError",
]


class IllegalMoveError(ValueError):
    """The cell is taken or off the board, or the game is over. The message suits a player."""


class UnreadableMoveError(IllegalMoveError):
    """The text names no move at all."""


class InvalidBoardError(ValueError):
    """The board cannot be read, or legal play cannot reach it. The message suits a player."""


class OutOfReachError(TimeoutError):
    """The engine's search proved nothing, and the board or the rule is beyond any other."""


class InvalidRulesError(ValueError):
    """A method of a `Rules` subclass raised, or returned nonsense. The message names the method."""
