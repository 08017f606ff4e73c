"""Asks the methods of `Rules`, and checks their answers, since a subclass may be anyone's."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from ttt._runtime.checks import integer, short_repr
from ttt.errors import InvalidRulesError
from ttt.geometry import Cells, LineIndex, free_cells
from ttt.player import Player
from ttt.rules import MOST_EXTRA, Rules, has_extra, overrides

if TYPE_CHECKING:
    from ttt.board import Board

_T = TypeVar("_T")

_MOST_LINES, _MOST_SYMMETRIES = 100_000, 10_000
_MOST_SMALL_CELLS = 15 * 15

# The fields of a board that are filled in from the answers of `winner` and `legal_moves`.
_RESULTS = ("winner", "legal_moves", "is_over", "is_draw")


def line_index(rules: Rules) -> LineIndex:
    return (_small_index if rules.cell_count <= _MOST_SMALL_CELLS else _large_index)(rules)


def _new_index(rules: Rules) -> LineIndex:
    lines = _ask(rules, "lines", _checked_lines) if overrides(rules, "lines") else rules.lines()
    return LineIndex(tuple(lines), rules.cell_count, rules.exactly)


# The index of a large board can take a megabyte, so fewer of those are kept.
_small_index, _large_index = lru_cache(64)(_new_index), lru_cache(4)(_new_index)


@lru_cache(32)
def symmetries_of(rules: Rules) -> tuple[Cells, ...]:
    if has_extra(rules) and not overrides(rules, "mirror_extra"):
        return tuple(Rules.symmetries(rules))
    if not overrides(rules, "symmetries"):
        return tuple(rules.symmetries())
    return _ask(rules, "symmetries", _checked_symmetries)


def winner_of(board: "Board") -> Player | None:
    return _ask(board.rules, "winner", _checked_winner, board)


def legal_moves_of(board: "Board") -> Cells:
    free = free_cells(board.state, board.rules.move_count)
    if type(board.rules).legal_moves is Rules.legal_moves:
        return free
    return _ask(board.rules, "legal_moves", lambda _, given: _among(free, given), board)


def extra_after(board: "Board", move: int) -> int:
    if type(board.rules).next_extra is Rules.next_extra:
        return 0
    return _ask(board.rules, "next_extra", _checked_extra, board, move)


def mirrored_extra(board: "Board", cells: Cells) -> int:
    return _ask(board.rules, "mirror_extra", _checked_extra, board.extra, cells)


class _Nonsense(Exception):
    """What a method must return, and what it did return."""


def _ask(rules: Rules, method: str, check: Callable[[Rules, Any], _T], *arguments: object) -> _T:
    try:
        return check(rules, getattr(rules, method)(*arguments))
    except _Nonsense as nonsense:
        raise InvalidRulesError(f"{type(rules).__name__}.{method} must return {nonsense}") from None
    except (InvalidRulesError, MemoryError):
        raise
    except Exception as error:
        raise InvalidRulesError(f"{type(rules).__name__}.{method} {_fault(error)}") from error


def _fault(error: Exception) -> str:
    from ttt.board import Board

    if isinstance(error, AttributeError) and type(error.obj) is Board and error.name in _RESULTS:
        return (
            "cannot play on the board or read its winner, legal_moves, is_over or is_draw, which "
            "are still being worked out; call self.winner(board) or self.legal_moves(board), or "
            "those of super()"
        )
    return f"raised {type(error).__name__}: {error}"


def _checked_winner(rules: Rules, given: object) -> Player | None:
    if given is None or type(given) is Player:
        return given
    raise _Nonsense(f"a Player or None, not {short_repr(given)}")


def _checked_extra(rules: Rules, given: object) -> int:
    with suppress(TypeError):
        if 0 <= (extra := integer(given, "extra")) <= MOST_EXTRA:
            return extra
    raise _Nonsense(f"an integer from 0 to {MOST_EXTRA:,}, not {short_repr(given)}")


def _among(free: Cells, given: object) -> Cells:
    moves = _numbers(given, len(free), "moves that are free, each once")
    legal = tuple(filter(set(moves).__contains__, free))
    if len(legal) < len(moves):
        culprit = next(move for move in moves if move not in free or moves.count(move) > 1)
        fault = "is there twice" if culprit in free else "is taken or off the board"
        raise _Nonsense(f"moves that are free, each once, but {short_repr(culprit)} {fault}")
    return legal


def _checked_lines(rules: Rules, given: object) -> tuple[Cells, ...]:
    wanted = f"up to {_MOST_LINES:,} tuples of different cells from 0 to {rules.cell_count - 1}"
    lines = [_numbers(at, rules.cell_count, wanted) for at in _items(given, _MOST_LINES, wanted)]
    if len(lines) > _MOST_LINES:
        raise _Nonsense(f"{wanted}, but there are more")
    for line in lines:
        if not line or len(set(line)) < len(line) or min(line) < 0 or max(line) >= rules.cell_count:
            raise _Nonsense(f"{wanted}, but one is {line}")
    return tuple(lines)


def _checked_symmetries(rules: Rules, given: object) -> tuple[Cells, ...]:
    from ttt.board import Board

    identity, wanted = tuple(range(rules.cell_count)), "permutations of the cells"
    items = _items(given, _MOST_SYMMETRIES, wanted)
    symmetries = tuple(_numbers(cells, rules.cell_count, wanted) for cells in items)
    if symmetries[:1] != (identity,) or len(symmetries) > _MOST_SYMMETRIES:
        raise _Nonsense(f"up to {_MOST_SYMMETRIES:,} {wanted}, the identity first")
    # A game with a `winner` of its own may make no use of the usual lines.
    uses_lines = overrides(rules, "lines") or not overrides(rules, "winner")
    lines = set(map(frozenset, line_index(rules).lines)) if uses_lines else set()
    openings, cols = set(Board(rules).legal_moves), rules.cols
    for cells in symmetries:
        if tuple(sorted(cells)) != identity:
            raise _Nonsense(f"{wanted}, but one is {cells}")
        if rules.gravity and any(cells[i] != i - i % cols + cells[i % cols] for i in identity):
            raise _Nonsense(f"{wanted} that move whole columns, unlike {cells}")
        if {frozenset(map(cells.__getitem__, line)) for line in lines} != lines:
            raise _Nonsense(f"{wanted} that take lines to lines, unlike {cells}")
        if {cells[move] for move in openings} != openings:
            raise _Nonsense(f"{wanted} that keep the first moves legal, unlike {cells}")
    return symmetries


def _items(given: object, most: int, wanted: str) -> tuple[Any, ...]:
    """Take one item too many at most, so that an endless iterator is refused too."""
    if not isinstance(given, Iterable) or isinstance(given, str | bytes):
        raise _Nonsense(f"{wanted}, not {short_repr(given)}")
    return tuple(islice(given, most + 1))


def _numbers(given: object, most: int, wanted: str) -> Cells:
    items = tuple(given) if type(given) in (tuple, list) else _items(given, most, wanted)  # type: ignore[arg-type]
    if set(map(type, items)) <= {int}:
        return items
    try:
        return tuple(integer(item, "each number") for item in items)
    except TypeError as error:
        raise _Nonsense(f"{wanted}: {error}") from None
