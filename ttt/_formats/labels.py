"""The labels of moves, as the options of a command or a view set them."""

import re
from typing import NamedTuple

from ttt._runtime.checks import short_repr
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.moves import as_move, column_letter, is_number, move_name
from ttt.rules import Rules


class MoveLabels(NamedTuple):
    """What people read and type for a move. Every command, message and view goes through this.

    On 3×3 a cell is its number, from `count_from`. Elsewhere a move is its name: ``h8``, or a
    column's letter under gravity. The rows of a name count from the top or from the bottom.
    """

    count_from: int = 0
    rows_from: str = "top"

    def label(self, move: int, rules: Rules) -> str:
        return str(move + self.count_from) if has_numbered_cells(rules) else self.name(move, rules)

    def name(self, move: int, rules: Rules) -> str:
        """Return the move's name, even on 3×3."""
        if rules.gravity:
            return column_letter(move)
        row, col = divmod(move, rules.cols)
        return column_letter(col) + self.row_labels(rules)[row]

    def column_labels(self, rules: Rules) -> list[str]:
        return list(map(column_letter, range(rules.cols)))

    def row_labels(self, rules: Rules) -> list[str]:
        """Return the number of each row, from the top one down."""
        numbers = [str(row + 1) for row in range(rules.rows)]
        return numbers if self.rows_from == "top" else numbers[::-1]

    def read(self, text: str, rules: Rules) -> int:
        """Return the move, legal or not, for a name or a number. Raises `IllegalMoveError`."""
        word = text.strip().lower()
        try:
            if is_number(word):
                return as_move(int(word) - self.count_from, rules)
            if not word[:1].isalpha():  # a row and a column, in brackets
                return as_move(re.sub("[0-9]{1,9}", self._from_zero, word), rules)
            move = as_move(word, rules)
        except UnreadableMoveError:
            fault = f"{short_repr(text)} is not a move"
            raise UnreadableMoveError(f"{fault}: {self.choices(rules)}") from None
        except IllegalMoveError:
            fault = f"{short_repr(text)} is off the board"
            raise IllegalMoveError(f"{fault}: {self.choices(rules)}") from None
        if rules.gravity or self.rows_from == "top":
            return move
        row, col = divmod(move, rules.cols)
        return (rules.rows - 1 - row) * rules.cols + col

    def _from_zero(self, number: re.Match[str]) -> str:
        return str(int(number[0]) - self.count_from)

    def choices(self, rules: Rules) -> str:
        if has_numbered_cells(rules):
            return f"the cells are {self.count_from} to {self.count_from + 8}"
        noun, first = ("columns", "a") if rules.gravity else ("cells", "a1")
        return f"the {noun} are {first} to {move_name(rules.move_count - 1, rules)}"


DEFAULT_LABELS = MoveLabels()


def has_numbered_cells(rules: Rules) -> bool:
    return rules.cell_count == 9 and not rules.gravity
