"""The package's exceptions."""

__all__ = [
    "IllegalMoveError",
    "InvalidBoardError",
    "InvalidRulesError",
    "OutOfReachError",
    "UnreadableMoveError",
]


class IllegalMoveError(ValueError):
    """The move is taken, off the board or against the rules, or the game is over."""


class UnreadableMoveError(IllegalMoveError):
    """The text names no move at all."""


class InvalidBoardError(ValueError):
    """The board cannot be read, or legal play cannot reach it. The message suits a player."""


class OutOfReachError(TimeoutError):
    """The position is too large for an exact search, and a shorter search proved nothing."""


class InvalidRulesError(ValueError):
    """A method of a `Rules` subclass raised, or returned nonsense. The message names the method."""
