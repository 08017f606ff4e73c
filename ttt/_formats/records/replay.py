"""What the gomoku formats share: a record names a size and stones, and the rest is understood."""

from collections.abc import Iterable
from typing import TypeAlias

from ttt._formats.moves import Move
from ttt.board import Board
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules

Record: TypeAlias = tuple[int, Game | ValueError]  # the line where it begins, and what it holds
Players: TypeAlias = dict[Player, str]  # their names, where known

_FIVE = 5


def rules_of(rows: int, cols: int, k: int | None, exactly: bool) -> Rules:
    return Rules(rows, cols, min(rows, cols, _FIVE) if k is None else k, exactly=exactly)


def replayed(moves: Iterable[Move], rules: Rules, first: Player = Player.X) -> Game:
    game = Game(Board(rules, first=first))
    for number, move in enumerate(moves, 1):
        try:
            game.push(move)
        except IllegalMoveError as error:
            advice = "; if a longer run does not win, read it with exactly"
            may_help = game.board.winner is not None and not rules.exactly
            raise ValueError(f"move {number}: {error}{advice * may_help}") from None
    return game


def require_recordable(game: Game, suffix: str, holds_more: bool) -> None:
    """With `holds_more`, the format can say that O began and that overlines do not win."""
    start, rules = game.start, game.start.rules
    k = rules_of(rules.rows, rules.cols, None, False).k
    faults = {
        "gravity": rules.gravity,
        f"k={rules.k}, only k={k}": rules.k != k,
        "a game that starts with marks on the board": start.state != 0,
        "the rule 'exactly'": rules.exactly and not holds_more,
        "a game that O began": start.first is Player.O and not holds_more,
    }
    for fault, is_so in faults.items():
        if is_so:
            raise ValueError(f"{suffix} cannot hold {fault}: use .jsonl")
