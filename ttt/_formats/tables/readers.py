"""What a field, or a run of fields, comes to as a board or as a game."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.boards import EITHER, read_board, written_grid
from ttt._formats.boards.grids import Grid, Size
from ttt._formats.boards.marks import Marks, NumberingError, Sign, sign_of
from ttt._formats.move_lists import MoveStyle, one_move
from ttt._runtime.checks import short_repr
from ttt.board import Board
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.player import Player, as_player
from ttt.rules import Rules, usual_size

Fields: TypeAlias = list[Any]

ABSENT = object()  # the field of an object that lacks the member
PLAYERS: dict[Sign, Player] = {1: Player.X, "x": Player.X, 2: Player.O, "o": Player.O}
_QUOTED = re.compile(r"""\s*[b=]?(['"])(.*)\1\s*""", re.DOTALL)  # by Python, ARFF or Excel
_ROWS_A_SLIP = 20
_BARRED_ROWS = re.compile(r"[^|]{3}\|[^|]{3}\|[^|]{3}")


class Options(NamedTuple):
    k: int | None = None
    first: Player | str | None = None
    marks: Sequence[str] | None = None
    size: Size | None = None
    gravity: bool = False
    exactly: bool = False
    columns: str | None = None
    moves: bool = False
    count_from: int | None = None
    encoding: str | None = None
    keeps_games: bool = False  # and not only their last boards


class UnreachableError(ValueError):
    """The row is written as a board or a game, but play cannot lead to it."""


class Reader:
    """Reads boards. `holds`, `is_cell` and `are_cells` judge only how they are written."""

    # What `for_file` finds.
    signs: Sequence[Sign] = ()  # the commonest first
    sides = 0  # how many have marks that are no numbers
    in_letters = True
    players = PLAYERS
    assumption = ""
    shows_empty = False
    _has_slips = False  # as a 7 among 0, 1 and 2, in so few rows that it is no count or score

    def __init__(self, options: Options) -> None:
        self.options, self.marks = options, Marks(options.marks)
        self.size = options.size or usual_size(options.gravity, options.exactly)
        self.cells = self.size[0] * self.size[1]
        self._expected = options.size or (None if self.cells == 9 else self.size)
        self._grid = partial(written_grid, signs=self.marks, size=self._expected)
        self._text_grid = lru_cache(1 << 8)(self._grid)

    def grid(self, source: object) -> Grid:
        """Return the tokens in a board's cells, legal or not, or nothing if it has no grid."""
        if isinstance(source, str) and len(source) >= 9 and not source.isspace():
            return self._text_grid(source)
        return self._grid(source) if isinstance(source, list) else []

    def tokens(self, fields: Fields) -> Fields:
        if len(fields) > 1:
            return list(map(unquoted, fields))
        return [token for row in self.grid(_key_as_rows(unquoted(fields[0]))) for token in row]

    def holds(self, field: object) -> bool:
        """Return whether one field is written as a whole board."""
        return bool(tokens := self.tokens([field])) and self.marks.are_cells(tokens)

    def is_cell(self, field: object) -> bool:
        return self.marks.is_sign(unquoted(field))

    def are_cells(self, fields: Fields) -> bool:
        return self.marks.are_cells(map(unquoted, fields)) and not all(map(is_blank, fields))

    def is_legal(self, source: object) -> bool:
        with suppress(ValueError):
            return self.read([source]) is not None
        return False

    def for_file(self, sample: list[Fields]) -> "Reader":
        """Return the reader that serves a whole file, given the fields of its top rows."""
        reader, rows = copy(self), list(map(self.tokens, sample))
        counts = Counter(sign_of(token) for row in rows for token in row)
        written = {sign_of(at) for row in rows if self.marks.are_cells(row) for at in row} - {""}
        letters = {sign for sign in written if not isinstance(sign, int)}
        reader.signs = [sign for sign, _ in counts.most_common()]
        reader.sides = len(set(map(self.marks.meaning, letters)) - {0})
        reader.in_letters = bool(reader.sides or (letters and letters == written))
        reader.shows_empty = any(map(self.marks.is_empty, written))
        strays = {sign for sign in counts if isinstance(sign, int)} - {0, 1, 2}
        slipped = sum(not strays.isdisjoint(map(sign_of, row)) for row in rows) if strays else 0
        is_rare = reader.sides > 0 or slipped <= max(1, len(rows) // _ROWS_A_SLIP)
        reader._has_slips = len(counts) > 3 and -1 not in counts and is_rare
        return reader

    def read(self, fields: Fields, cols: int = 0, is_key: bool = False, **own: Any) -> Board | Game:
        """Return the board in one field, or in one a cell, with the row's `own` k and first."""
        fields, (k, first) = list(map(unquoted, fields)), self._settings(**own)
        source = _key_as_rows(fields[0]) if is_key else fields[0]
        blanks = all if self.in_letters else any  # where 0 is empty, a blank is a lost value
        is_lost = cols and self.shows_empty and blanks(map(is_blank, fields))
        if is_lost or ABSENT in fields:
            raise ValueError("a cell is missing" if cols else "the board is missing")
        if cols:
            source = [fields[i : i + cols] for i in range(0, len(fields), cols)]
        elif re.fullmatch("[0-2]{1,8}", str(source)):
            raise ValueError(f"{short_repr(source)} has too few cells: were leading zeros dropped?")
        try:
            board = self._board(source, k, first)
        except NumberingError as error:
            cause = str(error).replace("marks (empty, X, O)", "--marks EMPTY,X,O")
            raise ValueError(cause) if self._has_slips else NumberingError(cause) from None
        except ValueError as error:
            if not (self.grid(source) and self.holds(source)):
                raise
            cause = str(error).partition("; say first=")[0]
            with suppress(ValueError):
                other = str(self._board(source, k, first or EITHER).first).lower()
                cause += f"; give --first {other} or --first either"
            raise UnreachableError(cause) from None
        if self.options.size not in (None, size := (board.rules.rows, board.rules.cols)):
            raise ValueError("the board is {}x{}, not {}x{}".format(*size, *self.size))
        return board

    def _board(self, source: object, k: int | None, first: Player | str | None) -> Board:
        _, _, marks, _, gravity, exactly, *_ = self.options
        return read_board(source, k, first, marks, self._expected, gravity, exactly)

    def _settings(self, k: Any = None, first: Any = None) -> tuple[int | None, Player | str | None]:
        options, number, player = self.options, whole_number(k), None
        if number is None and not is_blank(k):
            raise ValueError(f"k must be a number, not {short_repr(k)}")
        if not is_blank(first):
            player = self.players.get(sign_of(unquoted(first))) or as_player(str(first), "first")
        for name, own, given in (("k", number, options.k), ("first", player, options.first)):
            if own is not None and given not in (None, EITHER, own):
                raise ValueError(f"both {name}={own} and {name}={given} are given")
        return options.k if number is None else number, player or options.first


class GameReader(Reader):
    """Reads games. Its cells are moves."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._rules = partial(Rules, *self.size, gravity=options.gravity, exactly=options.exactly)
        self.style = MoveStyle(self._rules(options.k), options.count_from)

    def tokens(self, fields: Fields) -> Fields:
        return []

    def holds(self, field: object) -> bool:
        return self.style.is_game(unquoted(field))

    def is_cell(self, field: object) -> bool:
        return self.style.is_move(one_move(unquoted(field)))

    def are_cells(self, fields: Fields) -> bool:
        return one_move(unquoted(fields[0])) is not None and all(map(self.is_cell, fields))

    def for_file(self, sample: list[Fields]) -> "Reader":
        reader = copy(self)
        reader.style = self.style.borne_out_by([list(map(unquoted, row)) for row in sample])
        if reader.style.count_from and not self.style.count_from:
            reader.assumption = "columns counted from 1"
        return reader

    def read(self, fields: Fields, cols: int = 0, is_key: bool = False, **own: Any) -> Board | Game:
        k, first = self._settings(**own)
        game = Game(Board(self._rules(k), first=Player.O if first is Player.O else Player.X))
        for number, move in enumerate(self.style.moves(list(map(unquoted, fields))), 1):
            try:
                game.push(move)
            except IllegalMoveError as error:
                raise UnreachableError(f"move {number}: {error}") from None
        return game if self.options.keeps_games else game.board


def reader_for(options: Options) -> Reader:
    return GameReader(options) if options.moves else Reader(options)


def _key_as_rows(field: Any) -> Any:
    """Alone on a line, `` X | O |   `` is one row of a diagram. Beside other fields it is three."""
    is_barred = isinstance(field, str) and _BARRED_ROWS.fullmatch(field)
    return field.replace("|", "/") if is_barred else field


def unquoted(field: Any) -> Any:
    match = isinstance(field, str) and _QUOTED.fullmatch(field)
    return match[2] if match else field


def is_blank(field: object) -> bool:
    return field is None or (isinstance(field, str) and not field.strip())


def whole_number(field: object) -> int | None:
    sign = sign_of(unquoted(field))
    return sign if isinstance(sign, int) and sign >= 0 else None
