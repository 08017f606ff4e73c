"""The mutable record of one game."""

import json
from copy import deepcopy
from typing import Any, TypeVar

from ttt._formats.notation import is_built_in
from ttt._runtime.checks import short_repr
from ttt.board import Board, as_board, legal_move
from ttt.errors import IllegalMoveError
from ttt.moves import Move
from ttt.rules import Rules

__all__ = ["Game"]

_FORMAT = 1
SAVE_MEMBERS = ("format", "start", "moves")
_LONGEST_SAVE = 64 * 1024


class Game:
    """The moves of one game, from `board` or from the empty 3×3 board.

    `tags` is a dict of everything else that a record or a save holds. The players' names are
    ``tags["x"]`` and ``tags["o"]``. Tags are saved with the game, but do not count in equality.

    >>> game = Game()
    >>> game.push("b2")
    >>> game.to_json()
    '{"format": 1, "start": ".../.../...", "moves": [4]}'
    """

    def __init__(self, board: Board | None = None) -> None:
        self._start = Board() if board is None else as_board(board)
        self.tags: dict[str, Any] = {}
        # One list of pairs, so that an interrupt cannot leave a move without its board.
        self._history: list[tuple[int, Board]] = []

    @property
    def start(self) -> Board:
        """The first board."""
        return self._start

    @property
    def boards(self) -> tuple[Board, ...]:
        """Every board, from `start` to `board`."""
        return (self._start, *(board for _, board in self._history))

    @property
    def board(self) -> Board:
        """The position now."""
        return self._history[-1][1] if self._history else self._start

    @property
    def moves(self) -> tuple[int, ...]:
        """The moves played so far: cells, or columns under gravity."""
        return tuple(move for move, _ in self._history)

    def push(self, move: Move) -> None:
        """Play a move. Raises `IllegalMoveError`, and changes nothing, if it is refused."""
        board = self.board
        number = move if type(move) is int else legal_move(board, move)  # `play` checks a number
        self._history.append((number, board.play(number)))

    def try_push(self, move: Move) -> bool:
        """Play a move if it is legal, and return whether it was."""
        try:
            self.push(move)
        except IllegalMoveError:
            return False
        return True

    def pop(self) -> int:
        """Take back the last move and return it. Raises `IndexError` if there is none."""
        if not self._history:
            raise IndexError("there is no move to take back")
        return self._history.pop()[0]

    def copy(self) -> "Game":
        """Return the same game, to be played on without changing this one."""
        copy = Game(self._start)
        copy._history, copy.tags = self._history.copy(), deepcopy(self.tags)
        return copy

    __copy__ = copy

    def to_json(self) -> str:
        """Return the game and its `tags` as text that `from_json` reads.

        Raises `ValueError` if a tag is not JSON, or if the tags make the text longer than 64 KiB.
        """
        if clash := next((name for name in SAVE_MEMBERS if name in self.tags), None):
            raise ValueError(f"a save has its own member {clash!r}, so no tag can have that name")
        members = {"format": _FORMAT, "start": self._start.notation, "moves": self.moves}
        text = tags_as_json(members | self.tags)
        if len(text) > _LONGEST_SAVE:  # it could not be read again
            raise ValueError("a saved game is at most 64 KiB, and this one's tags make it longer")
        return text

    @classmethod
    def from_json(cls, text: str | bytes, *, rules: Rules | None = None) -> "Game":
        """Read what `to_json` wrote, keeping any other members as `tags`.

        A save never names code to run, so a game of your own needs its `rules` again. Raises
        `ValueError` with the cause.
        """
        return game_from_json(cls, _parse_save(text), rules)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return self._start == other._start and self._history == other._history

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._start,), (self.moves, self.tags)

    def __setstate__(self, saved: tuple[tuple[int, ...], dict[str, Any]]) -> None:
        moves, self.tags = saved
        for move in moves:
            self.push(move)

    def __repr__(self) -> str:
        untagged, rules = Game(self._start), self._start.rules
        untagged._history = self._history
        given = "" if is_built_in(rules) else f", rules={rules!r}"
        return f"Game.from_json({untagged.to_json()!r}{given})"

    def _repr_html_(self) -> str:
        from ttt._render.notebook import game_html

        return game_html(self.boards, self.moves)


_Game = TypeVar("_Game", bound=Game)


def tags_as_json(tags: dict[str, Any]) -> str:
    try:
        return json.dumps(tags)
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"a game's tags must be values that JSON can hold: {error}") from None


def _parse_save(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"a saved game is text, not {type(text).__name__}")
    if len(text) > _LONGEST_SAVE:
        raise ValueError("a saved game is at most 64 KiB")
    try:
        return json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"a saved game is JSON, and this is not: {error}") from None


def game_from_json(kind: type[_Game], saved: Any, rules: Rules | None = None) -> _Game:
    """Return the game that a JSON value holds, or raise `ValueError`."""
    if isinstance(saved, dict) and "format" in saved:
        version = saved["format"]
        if type(version) is not int or version != _FORMAT:
            raise ValueError(f"this ttt reads saved games of format 1, not {short_repr(version)}")
    if not isinstance(saved, dict) or not saved.keys() >= set(SAVE_MEMBERS):
        raise ValueError("a saved game is an object with the keys format, start and moves")
    start, moves = saved["start"], saved["moves"]
    if not isinstance(start, str):
        raise ValueError(f"a saved game's start must be in notation, not {short_repr(start)}")
    if not isinstance(moves, list) or any(type(move) is not int for move in moves):
        raise ValueError("a saved game's moves must be a list of whole numbers")

    game = kind(Board.parse(start, rules=rules))
    if game.board.notation != start:
        wanted = "in notation" if rules is None else f"the notation of a board under {rules}"
        raise ValueError(f"a saved game's start must be {wanted}, not {short_repr(start)}")
    game.tags = {name: value for name, value in saved.items() if name not in SAVE_MEMBERS}
    for number, move in enumerate(moves, 1):
        try:
            game.push(move)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number} of the saved game: {error}") from None
    return game
