"""What a player calls each move, and types for it."""

from contextlib import suppress
from string import ascii_uppercase, digits

from ttt._formats.moves import as_cell, cell_name
from ttt._runtime.checks import short_repr
from ttt.errors import IllegalMoveError
from ttt.rules import Rules, central_move, require_standard

NUMBERINGS = ("0-8", "1-9", "numpad")

_MOST_NUMBERED_CELLS = 64  # among more, nobody finds a cell by its number


class Numbering:
    """One of `NUMBERINGS` on one board. Beyond 3×3 the first two simply count on.

    `labels` are the moves' numbers or, on a board that `has_coordinates`, names such as ``H8``.
    Either may be typed on any board. Under gravity there are only the columns' numbers, from 1.
    Where no cell shows its own label, `columns` stand above the board.
    """

    def __init__(self, numbering: str, rules: Rules) -> None:
        if numbering not in NUMBERINGS:
            raise ValueError(
                f"keys must be one of {', '.join(NUMBERINGS)}, not {short_repr(numbering)}"
            )
        moves = range(rules.move_count)
        lowest = 0 if numbering == "0-8" and not rules.gravity else 1
        self._rules, self.noun = rules, "column" if rules.gravity else "cell"
        self._numbers = [str(lowest + move) for move in moves]
        self.span = f"{lowest}-{self._numbers[-1]}"
        if numbering == "numpad" and not rules.gravity:
            require_standard(rules, "the numpad layout", "the keys 0-8 or 1-9")
            self._numbers = list("789456123")
        self.are_single_digits = len(self._numbers[-1]) == 1
        self.has_coordinates = len(moves) > _MOST_NUMBERED_CELLS
        self.labels, self.columns = self._numbers, self._numbers if rules.gravity else []
        if self.has_coordinates:
            self.columns = list(ascii_uppercase[: rules.cols])
            self.labels = [cell_name(cell, rules).upper() for cell in moves]
        self.centre = central_move(rules)

    def move(self, word: str) -> int:
        """Return the move for a key or a name such as ``b2``, or raise `IllegalMoveError`."""
        number = word.lstrip("0") or word[:1]
        if number in self._numbers:
            return self._numbers.index(number)
        if word[:1].isalpha() and not self._rules.gravity:
            with suppress(IllegalMoveError):
                return as_cell(word, self._rules)
        raise IllegalMoveError(f"{short_repr(word)} is not a {self.noun}")

    def extended(self, typed: str, digit: str) -> str:
        """Return what is typed after one more digit. A number at its full length starts again."""
        column = typed.rstrip(digits)
        highest = str(self._rules.rows) if column else self._numbers[-1]
        return (typed if len(typed) < len(column + highest) else column) + digit

    def choices(self) -> str:
        if self._rules.gravity:
            return f"a column, {self.span}"
        return f"{self.span} or a1-{cell_name(len(self.labels) - 1, self._rules)}"
