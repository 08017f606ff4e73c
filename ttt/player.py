"""The two sides."""

from enum import IntEnum

from ttt._runtime.checks import integer, short_repr

__all__ = ["Player"]


class Player(IntEnum):
    """X or O. Wherever an argument is a player, you may also give 1, 2, ``"x"`` or ``"O"``.

    >>> print(Player.X.other)
    O
    """

    X = 1
    O = 2

    @property
    def other(self) -> "Player":
        """The opponent."""
        return _OPPONENTS[self]

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else self.name, spec)

    def __repr__(self) -> str:
        return f"Player.{self.name}"

    @classmethod
    def _missing_(cls, value: object) -> "Player | None":
        return cls.__members__.get(value.upper()) if isinstance(value, str) else None


_OPPONENTS = {Player.X: Player.O, Player.O: Player.X}


def as_player(value: object, name: str = "player") -> Player:
    if isinstance(value, Player):
        return value
    key = value.upper() if isinstance(value, str) else integer(value, name)
    if key in (1, "X"):
        return Player.X
    if key in (2, "O"):
        return Player.O
    raise ValueError(
        f"{name} must be X or O, not {short_repr(value if isinstance(value, str) else key)}"
    )
