"""Which arrangements are states, and which of those legal play can reach."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from ttt._formats.moves import cell_name
from ttt._runtime.checks import integer, short_repr
from ttt.errors import InvalidBoardError
from ttt.geometry import Variant
from ttt.player import Player
from ttt.rules import Rules
from ttt.states import NONE, O, X, packed, unpacked

Grid: TypeAlias = Iterable[Iterable[Any]]


def as_state(value: Any, rules: Rules) -> int:
    """Return an integer as it is, and pack a grid."""
    rows = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(rows, list | tuple):
        return integer(value, "state")
    widths = [len(row) if isinstance(row, list | tuple) else None for row in rows]
    if widths != [rules.cols] * rules.rows:
        raise InvalidBoardError(
            f"under {rules} a grid must have {rules.rows} rows of {rules.cols} cells; "
            "give the rules of its game"
        )
    marks = [mark for row in rows for mark in row]
    for cell, mark in enumerate(marks):
        if not isinstance(mark, Player) and integer(mark, "a cell") not in (NONE, X, O):
            raise InvalidBoardError(f"cell {cell} must be 0, 1 or 2, not {short_repr(mark)}")
    return packed(marks)


def require_reachable(state: int, rules: Rules, first: Player) -> None:
    """Raise `InvalidBoardError`, naming the cause, unless play can lead to the state."""
    size = rules.rows * rules.cols
    if not 0 <= state < 1 << 2 * size:
        raise InvalidBoardError(
            f"a {rules.rows}x{rules.cols} state must fit {2 * size} bits, "
            f"and {short_repr(state)} does not"
        )
    cells = unpacked(state, size)
    if 3 in cells:
        raise InvalidBoardError(f"the state has the invalid bits 11 in cell {cells.index(3)}")
    variant = rules._geometry
    if (floating := variant.floating_cell(state)) is not None:
        raise InvalidBoardError(f"the mark on {cell_name(floating, rules)} floats over a free cell")

    second = first.other
    lead = cells.count(first) - cells.count(second)
    if lead not in (0, 1):
        x_marks = cells.count(Player.X)
        counts = f"X has {x_marks} mark{'s' * (x_marks != 1)} and O has {cells.count(Player.O)}"
        if lead == -1:
            raise InvalidBoardError(
                f"{second} has more marks, though {first} began ({counts}); "
                f"say first={second} if {second} began"
            )
        raise InvalidBoardError(f"{counts}, but the players take turns")

    last = first if lead else second
    winning = list(variant.full_lines(state, last))
    if any(variant.full_lines(state, last.other)):
        raise InvalidBoardError(
            "both players have a line" if winning else f"play went on after {last.other} won"
        )
    if winning:
        _require_last_move(state, variant, last, set(winning[0]).intersection(*winning))


def _require_last_move(state: int, variant: Variant, winner: Player, shared: set[int]) -> None:
    """Some mark that all of the winner's lines share must have come last."""
    cause = "its lines share no cell"
    for cell in shared:
        before = state ^ winner << 2 * cell
        if variant.floating_cell(before) is not None:
            cause = "no mark that completes its line is on top of a column"
        elif any(variant.full_lines(before, winner)):
            cause = "an overline was a line until then"
        else:
            return
    raise InvalidBoardError(f"{winner} had won before its last move: {cause}")
