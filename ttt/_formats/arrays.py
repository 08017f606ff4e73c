"""Reads a packed state from a grid of numbers, or from an environment's observation."""

from collections.abc import Sequence
from typing import Any

from ttt._runtime.checks import integer, short_repr
from ttt.errors import InvalidBoardError
from ttt.player import Player
from ttt.rules import Rules
from ttt.states import NONE, O, X, packed


def as_state(value: Any, rules: Rules) -> int:
    """Return an integer as it is, and pack a grid."""
    rows = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(rows, list | tuple):
        return integer(value, "state")
    marks = _cells_of_grid(rows, rules)
    for cell, mark in enumerate(marks):
        if not isinstance(mark, Player) and integer(mark, "a cell") not in (NONE, X, O):
            raise InvalidBoardError(f"cell {cell} must be 0, 1 or 2, not {short_repr(mark)}")
    return packed(marks)


def observed_state(planes: Any, rules: Rules) -> int:
    """Return the state of a game that X began, from the mover's marks and the other side's."""
    rows = planes.tolist() if hasattr(planes, "tolist") else planes
    if not isinstance(rows, list | tuple):
        hint = "; pass its 'observation'" if isinstance(rows, dict) else ""
        raise TypeError(f"planes must be an array or a list, not {type(rows).__name__}{hint}")
    cells = _cells_of_grid(rows, rules)
    for number, cell in enumerate(cells):
        if not isinstance(cell, list | tuple) or list(cell) not in ([0, 0], [1, 0], [0, 1]):
            raise InvalidBoardError(f"cell {number} must be observed as [0, 0], [1, 0] or [0, 1]")
    own, others = ([int(cell[plane]) for cell in cells] for plane in (0, 1))
    # X has the extra mark or, if the counts are equal, is to move.
    x_marks, o_marks = (others, own) if sum(others) > sum(own) else (own, others)
    return packed([X * x + O * o for x, o in zip(x_marks, o_marks, strict=True)])


def _cells_of_grid(rows: Sequence[Any], rules: Rules) -> list[Any]:
    widths = [len(row) if isinstance(row, list | tuple) else None for row in rows]
    if widths != [rules.cols] * rules.rows:
        raise InvalidBoardError(
            f"under {rules} a grid must have {rules.rows} rows of {rules.cols} cells; "
            "give the rules of its game"
        )
    return [cell for row in rows for cell in row]
