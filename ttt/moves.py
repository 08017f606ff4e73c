"""Turns moves into text and back. A move is a cell, or under gravity a column."""

from typing import Any, SupportsIndex, TypeAlias, TypeGuard

from ttt._runtime.checks import integer, short_repr
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.rules import Rules

Move: TypeAlias = SupportsIndex | tuple[int, ...] | str
"""A cell's number (a column's under gravity), ``(row, col)``, or text such as ``"b2"``."""


def cell_name(cell: int, rules: Rules) -> str:
    """Return a name such as ``b1``: the column, then the row."""
    row, col = divmod(cell, rules.cols)
    return f"{column_letter(col)}{row + 1}"


def move_name(move: int, rules: Rules) -> str:
    return column_letter(move) if rules.gravity else cell_name(move, rules)


def _has_length(move: object, length: int) -> TypeGuard[Any]:
    """Return whether a move has so many parts, in a tuple, a list or an array."""
    if isinstance(move, tuple | list):
        return len(move) == length
    return getattr(move, "shape", None) == (length,)


def as_move(move: object, rules: Rules) -> int:
    """Return the number of a move, legal or not, or raise `IllegalMoveError` if there is none."""
    return _as_column(move, rules) if rules.gravity else as_cell(move, rules)


def as_cell(move: object, rules: Rules) -> int:
    """Return the number of a cell, or raise `IllegalMoveError` if the board has no such cell."""
    if isinstance(move, str):
        return _read(move, rules)
    if rules.layers > 1 and _has_length(move, 3):
        return _in_layer(move, rules)
    if _has_length(move, 2):
        row, col = integer(move[0], "row"), integer(move[1], "col")
        return _at(row, col, rules, f"({short_repr(row)}, {short_repr(col)})")
    try:
        cell = integer(move, "move")
    except TypeError:
        raise TypeError(
            f"a move is a cell number, (row, col) or text such as 'b2', not {type(move).__name__}"
        ) from None
    return _at(*divmod(cell, rules.cols), rules, f"cell {short_repr(cell)}")


def _in_layer(move: Any, rules: Rules) -> int:
    layer, row, col = map(integer, move, ("layer", "row", "col"))
    name, height = f"({', '.join(map(short_repr, (layer, row, col)))})", rules.rows // rules.layers
    return _at(layer * height + row if 0 <= row < height else -1, col, rules, name)


def _as_column(move: object, rules: Rules) -> int:
    choices = f"the columns are 0 to {rules.cols - 1}, or a to {column_letter(rules.cols - 1)}"
    if _has_length(move, 2):
        raise IllegalMoveError(f"under gravity a move is a column, not a pair: {choices}")
    if not isinstance(move, str):
        column = integer(move, "a column")
    elif is_number(text := move.strip().lower()):
        column = int(text)
    elif len(text) == 1 and "a" <= text <= "z":
        column = ord(text) - ord("a")
    else:
        raise UnreadableMoveError(f"{short_repr(move)} is not a move: {choices}")
    if not 0 <= column < rules.cols:
        name = text if isinstance(move, str) else short_repr(column)
        raise IllegalMoveError(f"column {name} is off the board: {choices}")
    return column


def column_letter(column: int) -> str:
    return chr(ord("a") + column)


def _read(move: str, rules: Rules) -> int:
    text = move.strip().lower()
    if text[:1] + text[-1:] in ("()", "[]"):
        parts = [part.strip() for part in text[1:-1].split(",")]
        if len(parts) in (2, 3 if rules.layers > 1 else 2) and all(map(is_number, parts)):
            return as_cell(list(map(int, parts)), rules)
    elif is_number(text):
        return as_cell(int(text), rules)
    elif "a" <= text[:1] <= "z" and text[1:].isdigit() and is_number(text[1:]):
        return _at(int(text[1:]) - 1, ord(text[0]) - ord("a"), rules, text)
    raise UnreadableMoveError(f"{short_repr(move)} is not a move: {_choices(rules)}")


def is_number(text: str) -> bool:
    return text.isascii() and len(text) < 10 and text.removeprefix("-").isdigit()


def _at(row: int, col: int, rules: Rules, name: str) -> int:
    if not (0 <= row < rules.rows and 0 <= col < rules.cols):
        raise IllegalMoveError(f"{name} is off the board: {_choices(rules)}")
    return row * rules.cols + col


def _choices(rules: Rules) -> str:
    last = rules.rows * rules.cols - 1
    return f"the cells are 0 to {last}, or a1 to {cell_name(last, rules)}"
