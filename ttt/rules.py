"""The rules of a game. A subclass of `Rules` is a new game."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import partial
from typing import TYPE_CHECKING, Any

from ttt._runtime.checks import flag, integer, short_repr
from ttt.errors import InvalidRulesError
from ttt.geometry import Cells, free_cells, grid_symmetries, landing_cell, straight_lines
from ttt.player import Player

if TYPE_CHECKING:
    from inspect import Signature

    from ttt.board import Board

__all__ = ["Rules"]

SHORTEST_SIDE, LONGEST_SIDE = 3, 26  # a column is named by one letter
MOST_CELLS = LONGEST_SIDE**2
MOST_EXTRA = 2**16 - 1

_FIELDS = ("rows", "cols", "k", "gravity", "exactly")


class _Interned(type):
    """Makes one object of each class and its arguments, so that `is` and `==` agree on rules."""

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        return _intern(object.__new__(cls), args, kwargs)  # type: ignore[arg-type]

    @property
    def __signature__(cls) -> "Signature":
        from inspect import signature  # slow to load

        return signature(partial(cls.__init__, None))  # type: ignore[misc]


class Rules(metaclass=_Interned):
    """A game in which two players take turns to mark a free cell, and `k` or more in a row wins.

    With `gravity` a move is a column, as in Connect Four. With `exactly`, a run longer than `k`
    does not win. `k` defaults to the shorter side, but to at most 4 with gravity, or 5 beyond 64
    cells. Raises `ValueError` unless there are 3 to 26 rows and columns, and `k` lies between 3
    and the longer side. Gravity does not go with `exactly`.

    >>> Rules(4, 5), Rules(15, 15), Rules(6, 7, gravity=True)
    (Rules(4, 5, 4), Rules(15, 15, 5), Rules(6, 7, 4, gravity=True))

    To define another game, override some of `lines`, `legal_moves`, `winner`, `symmetries` and
    `next_extra`. Inside them ``board[cell]``, `board.state`, `board.turn`, `board.extra` and
    `board.winning_line` work. Rules are equal when their class and arguments are.
    """

    __slots__ = {
        "_argument_names": None,
        "_call": None,
        "cell_count": "The number of cells.",
        "cols": "The number of columns.",
        "exactly": "Whether a run longer than `k` fails to win.",
        "gravity": "Whether a move is a column, in which the mark falls.",
        "k": "The marks in a row that win.",
        "move_count": "The number of different moves: the cells, or under gravity the columns.",
        "rows": "The number of rows.",
    }

    _argument_names: tuple[str, ...]
    _call: tuple[tuple[Any, ...], dict[str, Any]]  # as they were given

    layers: int = 1
    """The number of layers that the rows are split into, which are drawn side by side."""

    block_size: int | None = None
    """If this is set, the board is drawn as square blocks with so many cells a side."""

    def __init__(
        self,
        rows: int = 3,
        cols: int = 3,
        k: int | None = None,
        *,
        gravity: bool = False,
        exactly: bool = False,
    ) -> None:
        self.rows, self.cols = integer(rows, "rows"), integer(cols, "cols")
        self.gravity, self.exactly = flag(gravity, "gravity"), flag(exactly, "exactly")
        self.k = default_k(self.rows, self.cols, self.gravity) if k is None else integer(k, "k")
        self.cell_count = self.rows * self.cols
        self.move_count = self.cols if self.gravity else self.cell_count

    def lines(self) -> Iterable[Cells]:
        """Return the sets of cells that win: by default, every run of `k`."""
        return straight_lines(self.rows, self.cols, self.k)

    def legal_moves(self, board: "Board") -> Iterable[int]:
        """Return the moves allowed, rising: by default, the free cells or the open columns.

        The game is over when there are none. This is not asked once someone has won.
        """
        # Under gravity, a column is open while its cell in the top row is free.
        return free_cells(board.state, self.move_count)

    def winner(self, board: "Board") -> Player | None:
        """Return who has won, or ``None`` while nobody has: by default, whoever has a full line."""
        return board[board.winning_line[0]] if board.winning_line else None

    def symmetries(self) -> Iterable[Cells]:
        """Return the permutations of the cells that leave the game the same, the identity first.

        New cell ``i`` is old cell ``cells[i]``. A subclass that changes the game has only the
        identity, unless it overrides this method too.
        """
        turns = grid_symmetries(self.rows, self.cols)
        if type(self) is not Rules:
            return turns[:1]
        return turns[:2] if self.gravity else turns

    def next_extra(self, board: "Board", move: int) -> int:
        """Return `board.extra` as it is after a move on this board.

        Override this if a position is more than its marks, as when one move restricts the next.
        The number is from 0 to 65,535, and it is 0 on the empty board.
        """
        return 0

    def mirror_extra(self, extra: int, cells: Cells) -> int:
        """Return what `board.extra` becomes under one of the `symmetries`.

        The symmetries of a game with its own `next_extra` are used only if it has this too.
        """
        return extra

    def _why_unreachable(self, board: "Board") -> str:
        """A built-in game with too many orders of play to search says here what is amiss."""
        return ""

    def __init_subclass__(cls) -> None:
        # Symmetries that were written for a base class need not hold once anything is changed.
        for base in cls.__mro__:
            if "symmetries" in vars(base):
                break
            if any(not name.startswith("__") and name != "mirror_extra" for name in vars(base)):
                cls.symmetries = Rules.symmetries  # type: ignore[method-assign]
                break

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_call") and (name in Rules.__slots__ or name in self._argument_names):
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __reduce__(self) -> tuple[object, ...]:
        args, kwargs = self._call
        return partial(type(self), **kwargs) if kwargs else type(self), args

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __repr__(self) -> str:
        args, kwargs = self._call
        words = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
        return f"{type(self).__name__}({', '.join(words)})"


def default_k(rows: int, cols: int, gravity: bool = False) -> int:
    if gravity:
        return min(rows, cols, 4)
    return min(rows, cols) if rows * cols <= 64 else min(rows, cols, 5)


def overrides(rules: Rules, method: str) -> bool:
    return getattr(type(rules), method) is not getattr(Rules, method)


def has_extra(rules: Rules) -> bool:
    """Return whether a position is more than its marks."""
    return overrides(rules, "next_extra")


def _intern(rules: Rules, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Rules:
    """Initialise new rules, and return the first object that was made with such arguments."""
    kind = type(rules)
    _check_class(kind)
    if overrides(rules, "__init__"):
        given_args, given_kwargs = args, kwargs
        args, kwargs = tuple(map(_kept, args)), {name: _kept(kwargs[name]) for name in kwargs}
        Rules.__init__(rules)  # in case the subclass does not call it
        kind.__init__(rules, *args, **kwargs)
        bound = kind.__signature__.bind(*given_args, **given_kwargs)
        bound.apply_defaults()
        arguments = bound.arguments
    else:
        Rules.__init__(rules, *args, **kwargs)
        arguments = {name: getattr(rules, name) for name in _FIELDS}
        args = rules.rows, rules.cols, rules.k
        kwargs = {name: True for name in ("gravity", "exactly") if arguments[name]}
    key = kind, _hashable(list(arguments.values()))
    if key not in _interned:
        _check_size(rules)
        rules._argument_names, rules._call = tuple(arguments), (args, kwargs)
    return _interned.setdefault(key, rules)


def _kept(argument: object) -> object:
    """Copy an argument such as a list, or a later change to it would change the game."""
    try:
        hash(argument)
    except TypeError:
        from copy import deepcopy  # slow to load

        return deepcopy(argument)
    return argument


def _hashable(value: Any) -> object:
    """Return a key that is equal for equal arguments, even for lists, sets, dicts and arrays."""
    if isinstance(value, int | str | bytes):
        return value
    if isinstance(value, Mapping):
        return frozenset((key, _hashable(item)) for key, item in value.items())
    if isinstance(value, Set):
        return frozenset(value)
    if isinstance(value, Sequence):
        return tuple(map(_hashable, value))
    if hasattr(value, "tolist"):
        return _hashable(value.tolist())
    return (type(value), _hashable(vars(value))) if type(value).__hash__ is None else value


def _check_class(kind: type[Rules]) -> None:
    for name in _FIELDS:
        if getattr(kind, name) is not getattr(Rules, name):
            raise InvalidRulesError(
                f"{kind.__name__} must pass {name} to super().__init__, not set it in the class"
            )
    if kind.__eq__ is not Rules.__eq__:
        raise InvalidRulesError(
            f"{kind.__name__} must not define __eq__, as a dataclass does: write an __init__, "
            "and rules with equal arguments are equal"
        )


def _check_size(rules: Rules) -> None:
    rows, cols, k = rules.rows, rules.cols, rules.k
    size = f"{short_repr(rows)}x{short_repr(cols)}"
    if min(rows, cols) < SHORTEST_SIDE:
        raise ValueError(f"a board needs at least 3 rows and 3 columns, not {size}")
    if max(rows, cols) > LONGEST_SIDE:
        raise ValueError(f"a board has at most 26 rows and 26 columns, not {size}")
    if not SHORTEST_SIDE <= k <= max(rows, cols):
        raise ValueError(
            f"k must lie between 3 and the longer side of a {size} board, not {short_repr(k)}"
        )
    if rules.gravity and rules.exactly:
        raise ValueError("gravity and exactly do not combine")
    name = type(rules).__name__
    if rules.cell_count != rows * cols or rules.move_count != cols * (1 if rules.gravity else rows):
        raise InvalidRulesError(f"{name}.__init__ must pass its size to super().__init__")
    if type(rules.layers) is not int or rules.layers < 1 or rows % rules.layers:
        raise InvalidRulesError(f"{name}.layers must be a number that divides its {rows} rows")
    block = rules.block_size
    if block is not None and (type(block) is not int or block < 1 or rows % block or cols % block):
        raise InvalidRulesError(f"{name}.block_size must be a number that divides both sides")


_interned: dict[tuple[type, object], Rules] = {}

STANDARD = Rules()


def as_rules(value: object) -> Rules:
    if isinstance(value, type) and issubclass(value, Rules):
        raise TypeError(f"rules must be an object, not a class: write {value.__name__}()")
    if not isinstance(value, Rules):
        raise TypeError(f"rules must be a Rules, not {type(value).__name__}")
    return value


def usual_size(gravity: bool, exactly: bool) -> tuple[int, int]:
    """Return the rows and columns that a command takes when it is given none."""
    return (6, 7) if gravity else (15, 15) if exactly else (3, 3)


def variant_name(rules: Rules) -> str:
    """Return the class or the keyword that sets these rules apart, or nothing if they are plain."""
    if type(rules) is not Rules:
        return type(rules).__name__
    return "gravity" if rules.gravity else "exactly" if rules.exactly else ""


def require_plain(rules: Rules, feature: str, instead: str = "") -> None:
    if name := variant_name(rules):
        raise refusal(f"{feature} does not know the rule {name!r}", instead)


def require_standard(rules: Rules, feature: str, instead: str = "") -> None:
    if rules is not STANDARD:
        require_plain(rules, feature, instead)
        raise refusal(f"{feature} is for 3x3 only, not {rules.rows}x{rules.cols}", instead)


def refusal(cause: str, instead: str) -> ValueError:
    return ValueError(f"{cause}; use {instead}" if instead else cause)


def cell_for_move(rules: Rules, state: int, move: int) -> int:
    """Return the cell that a free move fills."""
    return landing_cell(state, move, rules.rows, rules.cols) if rules.gravity else move


def central_move(rules: Rules) -> int:
    return (rules.rows // 2 * rules.cols + rules.cols // 2) % rules.move_count
