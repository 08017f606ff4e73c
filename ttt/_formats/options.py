"""What a user's options say about the rules, and about the labels of moves."""

import re
from typing import NamedTuple

from ttt._runtime.checks import short_repr
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.moves import as_move, column_letter, is_number, move_name
from ttt.rules import STANDARD, Rules, overrides, usual_size


class RulesOptions(NamedTuple):
    """The values of ``--game``, ``--size``, ``--k``, ``--gravity`` and ``--exactly``."""

    game: Rules | None = None
    size: tuple[int, int] | None = None
    k: int | None = None
    gravity: bool = False
    exactly: bool = False

    @property
    def any_given(self) -> bool:
        return self != RulesOptions()

    def rules(self, size: tuple[int, int] | None = None) -> Rules:
        """Return `game` as the other options adjust it. Raises `ValueError` if they contradict it.

        `size` is that of a board or a record, and serves where the options give none.
        """
        game, size = self.game, self.size or size
        if game is None:
            rows, cols = size or usual_size(self.gravity, self.exactly)
            return Rules(rows, cols, self.k, gravity=self.gravity, exactly=self.exactly)
        size = size or (game.rows, game.cols)
        if overrides(game, "__init__"):
            return self._with_own_arguments(game, size)
        if type(game) is Rules and self.gravity and not game.gravity:
            raise ValueError("--gravity does not fit --game, which names a game without gravity")
        # Gomoku is five in a row on any board, but tic-tac-toe's line grows with its board.
        k = self.k if self.k is not None or game.cell_count == STANDARD.cell_count else game.k
        gravity, exactly = self.gravity or game.gravity, self.exactly or game.exactly
        return type(game)(*size, k, gravity=gravity, exactly=exactly)

    def _with_own_arguments(self, game: Rules, size: tuple[int, int]) -> Rules:
        """Only a cube can be resized, among the classes that have arguments of their own."""
        from ttt.variants import Cube

        rows, cols = size
        if type(game) is Cube and rows in (cols, cols * cols):
            game = Cube(cols)
            size = game.rows, game.cols
        if conflict := self._replace(game=None, size=size).conflict(game):
            option, fact = conflict
            raise ValueError(f"{option} does not fit {game}, which {fact}")
        return game

    def conflict(self, rules: Rules) -> tuple[str, str] | None:
        """Return an option that these rules contradict, and how, as in ("--k", "has k=4")."""
        size = rules.rows, rules.cols
        if self.size not in (None, size, (rules.rows // rules.layers, rules.cols)):
            return "--size", f"is {rules.rows}x{rules.cols}"
        if self.k not in (None, rules.k):
            return "--k", f"has k={rules.k}"
        if self.gravity and not rules.gravity:
            return "--gravity", "has no gravity"
        if self.exactly and not rules.exactly:
            return "--exactly", "is won by a longer run too"
        if self.game is not None and not self._names(rules):
            return "--game", f"is played under {rules}"
        return None

    def _names(self, rules: Rules) -> bool:
        # Gomoku is played on several sizes, and with or without the rule on longer runs.
        size = None if self.game is STANDARD else (rules.rows, rules.cols)
        try:
            return self._replace(exactly=rules.exactly).rules(size) is rules
        except ValueError:
            return False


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
