"""Tic-tac-toe's own variants, and every built-in game by name.

>>> named("qubic"), named("connect4")
(Cube(4), Rules(6, 7, 4, gravity=True))
"""

from ttt._runtime.checks import short_repr
from ttt.rules import Rules
from ttt.variants.cube import Cube
from ttt.variants.misere import Misere
from ttt.variants.ultimate import Ultimate

__all__ = ["Cube", "Misere", "Ultimate", "named", "names"]

_GAMES = {
    "tic-tac-toe": Rules(),
    "connect4": Rules(6, 7, gravity=True),
    "gomoku": Rules(15, 15),
    "misere": Misere(),
    "qubic": Cube(4),
    "ultimate": Ultimate(),
    "ultimate-codingame": Ultimate(most_boards=True),
}


def names() -> tuple[str, ...]:
    """Return the names of the built-in games."""
    return tuple(_GAMES)


def named(name: str) -> Rules:
    """Return the rules of a built-in game. Raises `ValueError`, listing the names, if none fits."""
    if not isinstance(name, str):
        raise TypeError(f"a game's name is text, not {type(name).__name__}")
    if name.lower() not in _GAMES:
        raise ValueError(
            f"there is no game named {short_repr(name)}; choose from {', '.join(_GAMES)}"
        )
    return _GAMES[name.lower()]
