"""What a user said about the rules, which may be nothing, a part of them, or all."""

from typing import NamedTuple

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
