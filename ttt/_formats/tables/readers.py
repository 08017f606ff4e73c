"""What the fields of a row mean: a board, or the moves of a game.

A reader first looks at a sample of the file, to `settle` what holds for every row. Where neither
the file nor an option settles something, reading a row raises `UnsettledError`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.boards import EITHER, read_board, written_grid
from ttt._formats.cells import Grid, Marks, Sign, Size, has_size, normalised, sign_of
from ttt._formats.notation import folded
from ttt._formats.options import MoveLabels, RulesOptions
from ttt._runtime.checks import short_repr
from ttt.board import Board, require_unfinished, why_illegal
from ttt.errors import IllegalMoveError, InvalidBoardError, InvalidRulesError
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules, has_extra
from ttt.states import packed

Fields: TypeAlias = list[Any]
Found: TypeAlias = tuple[Board, Game | None]
Word: TypeAlias = str | None  # one move as `MoveLabels` reads it, or what pads a short game

_PLAYERS: dict[Sign, Player] = {1: Player.X, 2: Player.O}
_QUOTED = re.compile(r"""\s*[b=]?(['"])(.*)\1\s*""", re.DOTALL)  # by Python, ARFF or Excel
_NOTATION = re.compile(r"[XO.]{3,}(/[XO.]{3,}){2,}(?=( gravity| exactly| \w+=\w+)*\Z)")
_BARRED_ROWS = re.compile(r"[^|]{3}\|[^|]{3}\|[^|]{3}")
_EMPTY_GAME = ' \t"[]()'
_GIVE_MARKS = (
    "give --marks EMPTY,X,O, such as 0,1,2 or 0,2,1 or 0,1,-1, "
    "and add --relative if the second sign is always the side to move"
)
# `Board.parse` speaks of its own arguments, and the command line has options for them.
_ADVICE = {
    "say first=O if O began": "give --first o or --first either",
    "say first=X if X began": "give --first x or --first either",
    "marks (empty, X, O)": "--marks EMPTY,X,O",
    "and . for empty": "and . for empty, or give --marks",
    "need / between the rows": "need / between the rows, or --size",
}


class Options(NamedTuple):
    """What the user said about the input. The fields are named after the command's options."""

    rules: RulesOptions = RulesOptions()
    first: Player | str | None = None
    marks: Sequence[str] | None = None
    relative: bool = False
    moves: bool = False
    count_from: int | None = None
    rows_from: str | None = None
    columns: str | None = None
    keep: Sequence[str] = ()
    keeps_games: bool = False  # and not only their last boards
    is_for_people: bool = False  # then a record is turned the way that its program draws it

    def labels(self, rows_from: str = "top") -> MoveLabels:
        return MoveLabels(self.count_from or 0, self.rows_from or rows_from)


class UnsettledError(ValueError):
    """The row has more than one meaning, and the message names the option that chooses."""


class Reader:
    """Reads boards. The `source` of one is a field, or a list with a field for each cell."""

    def __init__(self, options: Options) -> None:
        self.options, self.marks = options, Marks(options.marks)
        # With --k alone, the size may still come from each board's notation.
        self.rules = options.rules._replace(k=None).rules()
        self.size = self.rules.rows, self.rules.cols
        self.findings: list[str] = []  # for the user, where the file is not the usual way
        is_plain = not (options.moves or options.relative)
        self.checks_turns = is_plain and options.first in (None, EITHER)
        self._fault = ""  # why the file's numbers cannot be read
        self._keeps_zeros = self._is_numeric = False
        self._usual_empty: Sign = None
        self._orders: dict[str, list[int]] = {}
        self._meanings: dict[str, Any] = {}  # of the usual signs, as they are written

    def grid(self, source: Any) -> Grid:
        """Return the signs in a board's cells, legal or not, or nothing if it has no grid."""
        if isinstance(source, str) and (notation := _NOTATION.match(source)):
            return list(map(list, notation[0].split("/")))
        if isinstance(source, list) or (isinstance(source, str) and len(source) >= 9):
            return written_grid(_with_slashes(source), self.marks, self.size)
        return []

    def is_board(self, field: Any) -> bool:
        """Return whether one field is written as a whole board."""
        grid = self.grid(source := unquoted(field))
        is_sized = has_size(grid, self.size) or (bool(grid) and _tells_its_size(source))
        return is_sized and not is_blank(source) and self.marks.are_cells(chain(*grid))

    def is_cell(self, field: Any) -> bool:
        return self.marks.is_sign(unquoted(field))

    def is_letter(self, field: Any) -> bool:
        return self.is_cell(field) and not isinstance(sign_of(unquoted(field)), int)

    def side_named(self, field: Any) -> Player | None:
        """Only a letter names a side, since a number may as well count the moves."""
        return self._setting("first", field) if self.is_letter(field) else None

    def empty_signs(self, signs: set[Sign]) -> set[Sign]:
        """Return those that show an empty cell. Among letters, 0 may be typed for O."""
        is_o = not self.options.marks and self._has_letters(signs)
        return {sign for sign in signs if self.marks.is_empty(sign) and not (sign == 0 and is_o)}

    def are_settings(self, name: str, values: Fields) -> bool:
        """Return whether a column named k or first holds that, and not first names or a flag."""
        others = [sign_of(value) for value in values if self._setting(name, value) is None]
        return 2 * len(others) <= len(values) and 0 not in others

    def _setting(self, name: str, field: Any) -> Any:
        if name == "first":
            return _PLAYERS.get(self.marks.meaning(unquoted(field)))
        number = sign_of(unquoted(field))
        return number if isinstance(number, int) and number > 2 else None

    def _has_letters(self, signs: set[Sign]) -> bool:
        return any(self.marks.meaning(sign) in (1, 2) for sign in signs - {1, 2})

    def _has_numbers(self, signs: list[Sign]) -> bool:
        """Numbers beside letters, or those of the cells themselves, are not marks."""
        are_labels = signs in (list(range(len(signs))), list(range(1, len(signs) + 1)))
        has_numbers = any(isinstance(sign, int) for sign in signs)
        return has_numbers and not (self._has_letters(set(signs)) or are_labels)

    def settle(self, sample: list[Any]) -> None:
        written = [list(chain(*self.grid(source))) for source in sample]
        boards = [list(map(sign_of, tokens)) for tokens in written]
        marked = [signs for signs in map(set, boards) if len(signs) > 1]
        empties = Counter(chain.from_iterable(map(self.empty_signs, marked)))
        self._usual_empty = max(empties, key=lambda sign: (empties[sign], sign != ""), default=None)
        self._keeps_zeros = any(str(source).startswith("0") for source in sample)
        numeric = [] if self.options.marks else list(filter(self._has_numbers, boards))
        # Among boards in letters, a row of numbers is just a bad row.
        self._is_numeric = 2 * len(numeric) > len(list(filter(None, boards)))
        self._fault = "" if self.options.marks else _why_numbers_are_unsettled(numeric)
        listed = [pair for pair in zip(sample, boards, strict=True) if not _is_drawn(pair[0])]
        if self.rules.gravity:
            self._settle_order(listed)
        elif self.rules.cell_count == 42 and not (self.options.rules.game or self.options.rules.k):
            self._refuse_connect_four(listed)
        if not (self.options.relative or has_extra(self.rules) or len(self._orders) > 1):
            tokens = {str(token): token for token in chain(*written)}
            usual = filter(self._is_usual, tokens.values())
            self._meanings = {str(token): self.marks.meaning(token) for token in usual}

    def _is_usual(self, token: Any) -> bool:
        """Return whether the sample has shown what a sign means, whatever stands beside it."""
        sign = sign_of(token)
        if self._is_numeric:
            return not self._fault and sign in (self._usual_empty, 1, 2)
        is_known = self.marks.is_own(token) or not isinstance(sign, int)
        return is_known and (sign == self._usual_empty or self.marks.meaning(token) in (1, 2))

    def _plain_board(self, source: Any, first: object) -> Board | None:
        """Return a legal board in the usual signs, which needs no parsing and no checks."""
        cells: Any = source if isinstance(source, list | str) else ""
        if all(type(row) is list for row in cells) and has_size(cells, self.size):
            cells = chain(*cells)
        marks: Fields = list(map(self._meanings.get, map(str, cells)))
        if len(marks) == self.rules.cell_count and None not in marks and " " not in source:
            upright = list(chain(*self._upright(marks))) if self._orders else marks
            with suppress(InvalidBoardError):
                starter = Player.O if first is Player.O else Player.X
                return Board.from_state(packed(upright), self.rules, first=starter)
        return None

    def _refuse_connect_four(self, sample: list[tuple[Any, list[Sign]]]) -> None:
        """With --size alone its positions would be read as another game, perhaps upside down."""
        other = Reader(self.options._replace(rules=RulesOptions(gravity=True), rows_from=None))
        other._settle_order(sample)
        boards = [signs for _, signs in sample if len(signs) == 42]
        marks = sum(not self.marks.is_empty(sign) for sign in chain(*boards))
        if marks >= 8 and all(map(other._standing, boards)):
            raise ValueError(
                "the marks are stacked as in Connect Four: give --game connect4, "
                "or --k if this really is a game without gravity"
            )

    def _settle_order(self, sample: list[tuple[Any, list[Sign]]]) -> None:
        """Keep the orders of the cells under which the most boards have no floating mark."""
        rows, cols = self.size
        by_row = folded(list(range(rows * cols)), cols)
        by_column = [list(range(row, rows * cols, rows)) for row in range(rows)]
        grids = {"top": by_row, "bottom": by_row[::-1]}
        if not any(re.match(r"\s*[\[(]\s*[\[(]", str(source)) for source, _ in sample):
            grids |= {"top of each column": by_column, "bottom of each column": by_column[::-1]}
        self._orders = {name: list(chain(*grid)) for name, grid in grids.items()}
        standing = [
            name
            for _, signs in sample
            if len(signs) == rows * cols
            for name in self._standing(signs)
        ]
        best = [name for name in grids if standing.count(name) == max(map(standing.count, grids))]
        if self.options.rows_from in best:
            best = [self.options.rows_from]
        self._orders = {name: self._orders[name] for name in best}
        if len(best) == 1 and best != ["top"]:
            self.findings.append(f"cells from the {best[0]}")

    def _standing(self, signs: Fields) -> dict[str, tuple[Any, ...]]:
        """Return the cells in each order that leaves no mark above a free cell."""
        found = {}
        for name, order in self._orders.items():
            is_free = [self.marks.is_empty(signs[place]) for place in order]
            if all(map(bool.__ge__, is_free, is_free[self.rules.cols :])):
                found[name] = tuple(signs[place] for place in order)
        return found

    def _upright(self, signs: Fields) -> Grid:
        standing = self._standing(signs) if len(self._orders) > 1 else {}
        if len({tuple(map(sign_of, cells)) for cells in standing.values()}) > 1:
            raise UnsettledError(
                f"the cells may run from the {' or the '.join(standing)}: give --rows-from top "
                "or bottom if they run row by row, or list them in that order with --columns"
            )
        order = self._orders[next(iter(standing or self._orders))]
        return folded([signs[place] for place in order], self.rules.cols)

    def read(self, source: Any, **settings: Any) -> Found:
        """Return what a row holds. `settings` are its own fields for k, first and turn."""
        turn = self.side_named(settings.pop("turn")) if "turn" in settings else None
        options = self._with_settings(settings) if settings else self.options
        board = self._board(source, options)
        if turn in (None, board.turn) or board.is_over:
            return board, None
        if options.first == EITHER and board.turn is board.first:
            return self._board(source, options._replace(first=turn)), None
        cause = f"the row says that it is {turn}'s turn, but its board has {board.turn} to move"
        ignore = "--first x to ignore that column"
        if options.first == EITHER:
            # The column may name whoever has just moved, and then it must settle no row at all.
            raise UnsettledError(f"{cause}: mend the row, or give {ignore}")
        raise ValueError(f"{cause}: give --first either if O may have begun, or {ignore}")

    def _board(self, source: Any, options: Options) -> Board:
        if options.rules.k is None and (board := self._plain_board(source, options.first)):
            return board
        if not options.marks and isinstance(source, str) and _NOTATION.match(source):
            return self._parse(source, options, self.size)
        grid = self.grid(source)
        if not grid and re.fullmatch("[0-2]{1,8}", str(source)):
            kind = UnsettledError if self._is_numeric and not self._keeps_zeros else ValueError
            raise kind("the board is too short: if leading zeros were lost, save it as text")
        if not grid and is_blank(source):
            raise ValueError("the board is missing")
        signs = list(map(sign_of, chain(*grid)))
        if self._fault and self._has_numbers(signs):
            raise (UnsettledError if self._is_numeric else ValueError)(self._fault)
        self._require_one_empty_sign(set(signs), is_list=isinstance(source, list))
        if grid and not _tells_its_size(source):
            if not has_size(grid, self.size):
                raise ValueError(f"the board is {len(grid)}x{len(grid[0])}: give --game or --size")
            if has_extra(self.rules):
                raise UnsettledError(
                    f"under {self.rules} a position is more than its marks: "
                    "write the boards in notation, or give the games with --moves"
                )
            if self._orders and not _is_drawn(source):
                source = self._upright(list(chain(*grid)))
        return self._parse(_with_slashes(source), options, self.size)

    def _require_one_empty_sign(self, signs: set[Sign], is_list: bool) -> None:
        empties = self.empty_signs(signs)
        # Blanks are lost values, and a row of dashes is no board, unless the file uses that sign.
        is_suspect = is_list and ("" in empties or empties == signs)
        if is_suspect and empties and self._usual_empty is not None:
            empties.add(self._usual_empty)
        if len(empties) > 1:
            one, other, *_ = sorted(map(str, empties))
            if not one:
                raise ValueError(
                    f"a blank may be a lost value, since the file shows an empty cell as "
                    f"{short_repr(other)}: use one sign for every empty cell"
                )
            raise ValueError(
                f"{short_repr(one)} and {short_repr(other)} cannot both show an empty cell: "
                "use one of them, or give --marks if the other is a player's"
            )

    def read_typed(self, text: str) -> Found:
        """Return a board as `Board.parse` reads it, so that a diagram may have any size."""
        size = self.size if self.options.rules._replace(k=None).any_given else None
        return self._parse(text, self.options, size), None

    def is_legal(self, text: str) -> bool:
        with suppress(ValueError):
            return bool(self.read_typed(text))
        return False

    def _parse(self, source: Any, options: Options, size: Size | None) -> Board:
        given, first, marks, rules = options.rules, options.first, options.marks, None
        if given.game:
            rules = self._named_rules(given, self.grid(source) if _tells_its_size(source) else [])
        if options.relative and marks:
            first = Player.O if first is Player.O else Player.X
            marks = self._absolute_marks(source, marks, first)
        try:
            board = read_board(
                source, given.k, first, marks, size, given.gravity, given.exactly, rules
            )
        except InvalidBoardError as error:
            cause = str(error)
            for argument, option in _ADVICE.items():
                cause = cause.replace(argument, option)
            raise ValueError(cause) from None
        if given.size and (found := (board.rules.rows, board.rules.cols)) != self.size:
            raise ValueError("the board is {}x{}, not {}x{}".format(*found, *self.size))
        return board

    def _named_rules(self, given: RulesOptions, grid: Grid) -> Rules:
        """Return the rules of --game, at the size of a board that tells its own."""
        if not grid:
            return given.rules()
        size = len(grid), len(grid[0])
        try:
            return given.rules(size)
        except InvalidRulesError:
            raise
        except ValueError:
            given.rules()  # the options may be at fault by themselves
            fault = "the board is {}x{}, but --game is played on {}x{}"
            raise ValueError(fault.format(*size, *self.size)) from None

    def _absolute_marks(self, source: Any, marks: Sequence[str], first: Player) -> Sequence[str]:
        """Return the signs for empty, X and O, given those for empty, the mover and the other."""
        empty, mover, other = marks
        signs = list(map(sign_of, chain(*self.grid(source))))
        behind = signs.count(sign_of(other)) - signs.count(sign_of(mover))
        if not all(self.marks.is_own(sign) or self.marks.is_empty(sign) for sign in set(signs)):
            raise ValueError("with --relative, every cell must hold one of the signs of --marks")
        if behind < 0:
            raise ValueError(f"{mover} has more marks than {other}, so it is not the side to move")
        turn = first.other if behind else first
        return marks if turn is Player.X else (empty, other, mover)

    def _with_settings(self, settings: dict[str, Any]) -> Options:
        values: dict[str, Any] = {"k": self.options.rules.k, "first": self.options.first}
        for name, field in settings.items():
            if is_blank(field):
                continue
            if (value := self._setting(name, field)) is None:
                raise ValueError(f"{short_repr(field)} is no value for {name}")
            if values[name] not in (None, EITHER, value):
                raise ValueError(f"both {name}={value} and {name}={values[name]} are given")
            values[name] = value
        rules = self.options.rules._replace(k=values["k"])
        return self.options._replace(rules=rules, first=values["first"])


class GameReader(Reader):
    """Reads games. The `source` of one is a field, or a list with a field for each move."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._labels, self._pair_brackets = options.labels(), "("

    def is_cell(self, field: Any) -> bool:
        """Return whether the field pads a game, or is a move by either way to count."""
        word = _one_move(unquoted(field))
        return word is None or self._is_move(word, 0) or self._is_move(word, 1)

    def is_board(self, field: Any) -> bool:
        """Return whether one field is written as several moves, or as a list of one."""
        moves = self._moves(unquoted(field)) if isinstance(field, str | list | int) else []
        is_list = len(moves) > 1 or (bool(moves) and str(field)[0] == "[")
        return is_list and moves[0] is not None and all(map(self.is_cell, moves))

    def _is_move(self, word: str, count_from: int) -> bool:
        with suppress(IllegalMoveError):
            return MoveLabels(count_from).read(word, self.rules) >= 0
        return False

    def _moves(self, source: Any) -> list[Word]:
        with suppress(IllegalMoveError):
            return _split_moves(source, self.rules, self._pair_brackets)
        return []

    def settle(self, sample: list[Any]) -> None:
        """Find whether numbers count from 0 or 1, by a move that only one way allows."""
        self._pair_brackets = _pair_brackets_in(sample)
        if self.options.count_from is not None:
            return
        games = [moves for moves in map(self._moves, sample) if all(map(self.is_cell, moves))]
        words = set(filter(None, chain(*games)))
        from_0, from_1 = (any(not self._is_move(word, n) for word in words) for n in (1, 0))
        if self.rules.gravity and from_0 == from_1:
            self._fault = "the columns may count from 0 or from 1: give --count-from 0 or 1"
        elif self.rules.gravity and from_1:
            self._labels = self._labels._replace(count_from=1)
            self.findings.append("columns counted from 1")
        elif from_1 and not from_0:
            self._fault = "the moves seem to count from 1: give --count-from 1, or --size"

    def read(self, source: Any, **settings: Any) -> Found:
        options = self._with_settings(settings) if settings else self.options
        moves = _split_moves(source, self.rules, self._pair_brackets)
        if not moves and str(source).strip(_EMPTY_GAME):  # n/a or null is a game that was lost
            raise ValueError("the row has no moves")
        has_numbers = self._fault and any(word and not word[0].isalpha() for word in moves)
        if has_numbers and all(map(self.is_cell, moves)):
            raise UnsettledError(self._fault)
        rules = self.rules if options.rules.k is None else options.rules.rules()
        start = Board(rules, first=Player.O if options.first is Player.O else Player.X)
        game = _play_moves(Game(start), moves, self._labels)
        return game.board, game if options.keeps_games else None

    def read_typed(self, text: str) -> Found:
        self.settle([text])
        return self.read(text)


def reader_for(options: Options) -> Reader:
    return GameReader(options) if options.moves else Reader(options)


def _why_numbers_are_unsettled(boards: list[list[Sign]]) -> str:
    """0, 1 and 2 are empty, X and O only if the boards show that 1 begins."""
    leads = [signs.count(1) - signs.count(2) for signs in boards]
    strays = [others for signs in boards if (others := set(signs) - {0, 1, 2, "", "."})]
    if any(-1 in others for others in strays) or len(strays) > max(1, len(boards) / 20):
        cause = "the cells hold more than 0, 1 and 2"
    elif min(leads, default=0) < 0:
        cause = "some boards have more 2s than 1s, so either may be X"
    elif max(leads, default=0) == 0:
        cause = "no board has more 1s than 2s, so either may be X"
    elif 2 not in chain(*boards) and (
        max(leads) > 1 or len(boards) > len(set(map(tuple, boards))) > 2
    ):
        cause = "no board has a 2, so these may be moves in one-hot form, or one side's marks"
    else:
        return ""
    return f"{cause}: {_GIVE_MARKS}"


def _with_slashes(source: Any) -> Any:
    """In a field, `` X | O |   `` is three rows."""
    is_barred = isinstance(source, str) and _BARRED_ROWS.fullmatch(source)
    return source.replace("|", "/") if is_barred else source


def _tells_its_size(source: Any) -> bool:
    return isinstance(source, str) and "/" in source and "\n" not in source


def _is_drawn(source: Any) -> bool:
    """Notation and diagrams stand as they are drawn. Lists of cells may run another way."""
    return isinstance(source, str) and bool(re.match(r"[^\[(]*[/\n]", source))


def unquoted(field: Any) -> Any:
    match = isinstance(field, str) and len(field) > 1 and _QUOTED.fullmatch(field)
    return match[2] if match else field


def is_blank(field: Any) -> bool:
    return field is None or (isinstance(field, str) and not field.strip())


# Lists of moves, as people write them

_PADDING = {"", "?", "-", "--", "---", "-1", "-1.0", "na", "n/a", "#n/a", "nan", "none", "null"}
_WHOLE_NUMBER = re.compile(r"\+?([0-9]+)([.,]0+)?(e\+?0+)?")
_BRACKETED = re.compile(r"[(\[]\s*[0-9]{1,9}(?:[\s,]+[0-9]{1,9}){1,2}\s*[)\]]")
_BARE_PAIRS = re.compile(r"(?<![\d(\[,.])\d+,\d+[ ;]+\d+,\d+(?![\d,.]*[)\]])")
_WORD = re.compile(
    rf"""(?P<bracketed>{_BRACKETED.pattern})
    | (?P<turn>[0-9]+)[.)]+(?![0-9])
    | [^\s,;|_'"()\[\]]+ | [()\[\]]
    | (?P<blank>[,;\t|](?=(?:"")?[,;\t|]))""",
    re.VERBOSE,
)
_NUMBERED = re.compile(r"1[.)]\s*(?![0-9]+\.(?![0-9]))[^\s,]")
_RESULT = re.compile(r"\s(1-0|0-1|1/2-1/2|½-½|\*)\Z")
_NAME = re.compile(r"[a-z][0-9]{1,2}")
_NAMES = re.compile(rf"({_NAME.pattern}-?)+")
_DASHED_NUMBERS = re.compile(r"[0-9]{1,3}(-[0-9]{1,3}){2,}")  # two may be a row and a column
_ONE_DIGIT_EACH = re.compile(r"[0-9]( [0-9])*")


def _split_moves(source: Any, rules: Rules, pair_brackets: str) -> list[Word]:
    """Return the moves in a text or a list.

    Two numbers alone in one of the `pair_brackets` are a row and a column, and in other brackets
    they are two moves.
    """
    if isinstance(source, list):
        return _without_padding(list(map(_one_move, source)))
    text = "" if source is None else str(source).lower().strip(' \t,;"')
    if _ONE_DIGIT_EACH.fullmatch(text):  # the commonest way is spared the rest
        return list(text.split())
    if text[:1] + text[-1:] in ("[]", "()") and not _begins_with_a_cell(text, rules, pair_brackets):
        text = text[1:-1].strip()
    if "," in text and not rules.gravity and _BARE_PAIRS.search(text):
        raise IllegalMoveError(
            "sources disagree on the order in a bare pair: "
            "write (row, column), or a cell's number or name"
        )
    turn = 1 if _NUMBERED.match(text) else 0
    words = []
    for match in _WORD.finditer(_RESULT.sub("", text) if turn else text):
        if not (turn and match["turn"]):
            words.append("" if match["blank"] else match[0])
        elif match["turn"] == str(turn):
            turn += 1
        else:
            raise IllegalMoveError(f"the moves are numbered, and {turn}. is missing")
    moves = _without_padding([move for word in words for move in _run_together(word, words, rules)])
    kinds = {"(" if _BRACKETED.match(move) else move[0].isdigit() for move in moves if move}
    if len(kinds) > 1 and (turn or "(" in kinds):
        raise IllegalMoveError("numbered or bracketed moves must all be written in one way")
    return moves


def _one_move(field: Any) -> Word:
    """Return the move in a field of a table."""
    text = normalised(str(field)).strip().lower()
    if number := _WHOLE_NUMBER.fullmatch(text):
        return number[1]
    if _BRACKETED.fullmatch(text):
        return f"({', '.join(re.findall('[0-9]+', text))})"
    return None if text in _PADDING else text


def _pair_brackets_in(sources: Iterable[Any]) -> str:
    """Return the brackets that hold a row and a column, as the longer games of a file show."""
    texts = [source for source in sources if isinstance(source, str)]
    if any(re.match(r'[\s"]*\([0-9]+,\s*[0-9]+,', text) for text in texts):
        return ""
    if any(re.match(r'[\s"]*\[[0-9]+, ?[0-9]+\][\s,]*\[', text) for text in texts):
        return "(["
    return "("


def _play_moves(game: Game, moves: Iterable[Word], labels: MoveLabels) -> Game:
    """Play the moves, or raise `IllegalMoveError` with the move's name as the user knows it."""
    for number, word in enumerate(moves, 1):
        board = game.board
        try:
            if word is None:
                raise IllegalMoveError("it is missing")
            move = labels.read(word, board.rules)
            if move not in board.legal_moves:
                name = labels.label(move, board.rules)
                raise IllegalMoveError(why_illegal(require_unfinished(board), move, name))
        except IllegalMoveError as error:
            raise IllegalMoveError(f"move {number}: {error}") from None
        game.push(move)
    return game


def _begins_with_a_cell(text: str, rules: Rules, pair_brackets: str) -> bool:
    """Return whether the first bracket opens one move, rather than the list of them."""
    cell = _BRACKETED.match(text)
    if cell is None or cell.end() < len(text):
        return cell is not None
    is_cell = rules.layers > 1 or len(re.findall("[0-9]+", text)) == 2
    return is_cell and text[0] in pair_brackets and not rules.gravity


def _run_together(word: str, words: list[str], rules: Rules) -> list[Word]:
    """Where no move needs two digits each digit is one, and under gravity so is each letter."""
    move = _one_move(word)
    if move is None or len(move) == 1:
        return [move]
    if move.isascii() and move.isdigit() and rules.move_count <= 10:
        if len(words) > 1:
            raise IllegalMoveError("a run of digits is a whole game, so nothing may be beside it")
        return list(move)
    if rules.gravity and move.isalpha() and ord(max(move)) - ord("a") < rules.cols:
        return list(move)
    if _DASHED_NUMBERS.fullmatch(move):
        return list(move.split("-"))
    return _NAME.findall(move) if _NAMES.fullmatch(move) else [move]


def _without_padding(moves: list[Word]) -> list[Word]:
    while moves and moves[-1] is None:
        moves.pop()
    return moves
