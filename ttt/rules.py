"""The rules of a game, and what each feature asks of them."""

from functools import partial
from typing import NoReturn, final

from ttt._runtime.checks import flag, integer, short_repr
from ttt.geometry import Exactly, Gravity, Variant

__all__ = ["Rules"]

SHORTEST_SIDE, LONGEST_SIDE = 3, 26  # a column is named by one letter
MOST_CELLS = LONGEST_SIDE**2
MOST_SOLVABLE_CELLS = 64  # the prover holds a board in one machine word
_CONNECT_FOUR, _GOMOKU = 4, 5


class Frozen:
    """Refuses assignment, while a read stays as fast as a plain slot."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __init_subclass__(cls) -> None:
        if any(Frozen in base.__bases__ for base in cls.__mro__[1:]):
            raise TypeError(f"{cls.__name__} cannot inherit from a class of shared values")

    def _fill(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)


@final
class Rules(Frozen):
    """An m,n,k game: `k` or more in a row wins.

    With `gravity` a move is a column, as in Connect Four. With `exactly`, a run longer than `k`
    does not win. `k` defaults to the shorter side, but to at most 4 with gravity, or 5 beyond 64
    cells.

    >>> Rules(4, 5), Rules(15, 15), Rules(6, 7, gravity=True)
    (Rules(4, 5, 4), Rules(15, 15, 5), Rules(6, 7, 4, gravity=True))

    Raises `ValueError` unless there are 3 to 26 rows and columns, and `k` lies between 3 and the
    longer side. Gravity needs ``cols * (rows + 1) <= 64``, and does not go with `exactly`.
    """

    __slots__ = {
        "_geometry": None,
        "cell_count": "The number of cells.",
        "move_count": "The number of moves that there can be: the cells, or the columns.",
        "cols": "The number of columns.",
        "exactly": "Whether a run longer than `k` fails to win.",
        "gravity": "Whether a move is a column, in which the mark falls.",
        "k": "The marks in a row that win.",
        "rows": "The number of rows.",
    }

    rows: int
    cols: int
    k: int
    cell_count: int
    move_count: int
    gravity: bool
    exactly: bool
    _geometry: Variant

    def __new__(
        cls,
        rows: int = 3,
        cols: int = 3,
        k: int | None = None,
        *,
        gravity: bool = False,
        exactly: bool = False,
    ) -> "Rules":
        rows, cols = integer(rows, "rows"), integer(cols, "cols")
        gravity, exactly = flag(gravity, "gravity"), flag(exactly, "exactly")
        k = default_k(rows, cols, gravity) if k is None else integer(k, "k")
        if known := _shared.get(key := (rows, cols, k, gravity, exactly)):
            return known
        _check(*key)
        variant = _variant_class(gravity, exactly)(rows, cols, k)
        rules = object.__new__(cls)
        rules._fill(rows=rows, cols=cols, k=k, gravity=gravity, exactly=exactly, _geometry=variant)
        rules._fill(cell_count=rows * cols, move_count=variant.move_count)
        return _shared.setdefault(key, rules)

    def __hash__(self) -> int:
        return hash((self.rows, self.cols, self.k)) ^ self.gravity ^ 2 * self.exactly

    def __reduce__(self) -> tuple[object, ...]:
        name = variant_name(self)
        return partial(Rules, **{name: True}) if name else Rules, (self.rows, self.cols, self.k)

    def __repr__(self) -> str:
        name = variant_name(self)
        return f"Rules({self.rows}, {self.cols}, {self.k}{name and f', {name}=True'})"


def _check(rows: int, cols: int, k: int, gravity: bool, exactly: bool) -> None:
    size = f"{short_repr(rows)}x{short_repr(cols)}"
    if min(rows, cols) < SHORTEST_SIDE:
        raise ValueError(f"a board needs at least 3 rows and 3 columns, not {size}")
    if max(rows, cols) > LONGEST_SIDE:
        raise ValueError(f"a board has at most 26 rows and 26 columns, not {size}")
    if not SHORTEST_SIDE <= k <= max(rows, cols):
        raise ValueError(
            f"k must lie between 3 and the longer side of a {size} board, not {short_repr(k)}"
        )
    if gravity and exactly:
        raise ValueError("gravity and exactly do not combine")
    if gravity and cols * (rows + 1) > MOST_SOLVABLE_CELLS:  # C keeps a spare bit a column
        raise ValueError(f"gravity needs cols * (rows + 1) <= 64, and {size} is larger")


def _variant_class(gravity: bool, exactly: bool) -> type[Variant]:
    if not (gravity or exactly):
        return Variant
    return Gravity if gravity else Exactly


def default_k(rows: int, cols: int, gravity: bool = False) -> int:
    if gravity:
        return min(rows, cols, _CONNECT_FOUR)
    return min(rows, cols) if rows * cols <= MOST_SOLVABLE_CELLS else min(rows, cols, _GOMOKU)


def usual_size(gravity: bool, exactly: bool) -> tuple[int, int]:
    """Return the rows and columns that a command takes when it is given none."""
    return (6, 7) if gravity else (15, 15) if exactly else (3, 3)


def variant_name(rules: Rules) -> str:
    """Return the keyword that these rules set, or nothing if they are plain."""
    return "gravity" if rules.gravity else "exactly" if rules.exactly else ""


# Equal rules are one object, so `is` and `==` agree.
_shared: dict[tuple[int, int, int, bool, bool], Rules] = {}

STANDARD = Rules()


def as_rules(value: object) -> Rules:
    if not isinstance(value, Rules):
        raise TypeError(f"rules must be a Rules, not {type(value).__name__}")
    return value


def fields_of(rules: Rules) -> dict[str, int]:
    return {name: getattr(rules, name) for name in ("rows", "cols", "k", "gravity", "exactly")}


def require_standard(rules: Rules, feature: str, instead: str = "") -> None:
    if rules is not STANDARD:
        require_plain(rules, feature, instead)
        raise _refusal(f"{feature} is for 3x3 only, not {rules.rows}x{rules.cols}", instead)


def require_plain(rules: Rules, feature: str, instead: str = "") -> None:
    if name := variant_name(rules):
        raise _refusal(f"{feature} does not know the rule {name!r}", instead)


def is_solvable(rules: Rules) -> bool:
    return rules.cell_count <= MOST_SOLVABLE_CELLS and not rules.exactly


def require_solvable(rules: Rules, feature: str, instead: str) -> None:
    if not is_solvable(rules):
        require_plain(rules, feature, instead)
        size = f"{rules.rows}x{rules.cols}"
        raise _refusal(f"{feature} is for at most {MOST_SOLVABLE_CELLS} cells, not {size}", instead)


def _refusal(cause: str, instead: str) -> ValueError:
    return ValueError(f"{cause}; use {instead}" if instead else cause)
