"""Reads lists of moves as people write them."""

import re
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.boards.marks import NumberingError
from ttt._formats.moves import as_move
from ttt.errors import IllegalMoveError
from ttt.rules import Rules

# A number or a pair as it was written, or other text, or ``None`` for what pads a short game.
Written: TypeAlias = Any

BARE_PAIRS = re.compile(r"(?<![\d(\[,.])\d+,\d+[ ;]+\d+,\d+(?![\d,.]*[)\]])")
NO_BARE_PAIRS = (
    "sources disagree on the order in a bare pair: write (row, column), or a cell's number or name"
)

_PADDING = {"", "?", "-", "--", "---", "-1", "-1.0", "na", "n/a", "#n/a", "nan", "none", "null"}
_WHOLE = re.compile(r"\+?([0-9]{1,18})(\.0+)?([eE]\+?0+)?")
_PAIR = re.compile(r"[(\[]\s*([0-9]{1,9})[\s,]+([0-9]{1,9})\s*[)\]]")
_WORD = re.compile(rf"""{_PAIR.pattern}|[0-9]+[.)]+(?![0-9])|[^\s,;'"()\[\]]+|[()\[\]]""")
_NUMBERED = re.compile(r"1[.)]\s*(?![0-9]+\.(?![0-9]))[^\s,]")
BEGINS_A_GAME = re.compile(r"\s*([(\[]|1\.\s*[a-zA-Z(\[]|1\.\s+[0-9])")
_LIST_OF_THREE = re.compile(r"\s*\([0-9]+,\s*[0-9]+,")
_SQUARE_PAIRS = re.compile(r"\s*\[[0-9]+, ?[0-9]+\][\s,]*\[")
_ONE_DIGIT_EACH = re.compile(r"[0-9]( [0-9])*")
_SCORED = re.compile(r"[0-9]{2,}\s+-?[0-9]{1,2}")
_RESULT = re.compile(r"\s+(1-0|0-1|1/2-1/2|½-½|\*)\Z")
_NAME = re.compile(r"[a-z][0-9]{1,2}")
_NAMES = re.compile(rf"({_NAME.pattern}-?)+")


class MoveStyle(NamedTuple):
    """How some games are written. A game is one list or text, or a field for each move."""

    rules: Rules
    count_from: int | None = None  # not known, though 0 is taken where nothing speaks against it
    pair_brackets: str = "("  # two numbers alone in these are one move, and in others two

    def borne_out_by(self, games: list[list[Any]]) -> "MoveStyle":
        """Return the style with what these games show of their brackets and their way to count."""
        texts = [game[0] for game in games if isinstance(game[0], str)]
        style, numbers = self, set[int]()
        if any(map(_LIST_OF_THREE.match, texts)):
            style = style._replace(pair_brackets="")
        elif any(map(_SQUARE_PAIRS.match, texts)):
            style = style._replace(pair_brackets="([")
        for game in games:
            with suppress(IllegalMoveError):
                numbers.update(n for move in style.written(game) for n in _numbers_in(move))
        is_from_1 = self.rules.gravity and self.rules.cols in numbers
        shown = 0 if 0 in numbers else 1 if is_from_1 else None
        return style._replace(count_from=shown) if self.count_from is None else style

    def written(self, game: list[Any]) -> list[Written]:
        is_whole = len(game) == 1
        moves = (
            _split(game[0], self.rules, self.pair_brackets) if is_whole else [*map(one_move, game)]
        )
        while moves and moves[-1] is None:
            moves.pop()
        return moves

    def moves(self, game: list[Any]) -> list[int]:
        """Return the number of each move, legal or not. Raises `ValueError` with the cause."""
        written, moves = self.written(game), []
        is_unsettled = self.count_from is None and self.rules.gravity
        if is_unsettled and any(map(_numbers_in, written)) and all(map(self.is_move, written)):
            raise NumberingError("the columns may count from 0 or from 1: give --count-from")
        for number, move in enumerate(written, 1):
            try:
                moves.append(self._counted(move, self.count_from or 0))
            except (IllegalMoveError, TypeError) as error:
                if self.count_from is None and move is not None and all(map(self.is_move, written)):
                    advice = "the moves seem to count cells from 1: give --count-from 1, or --size"
                    raise NumberingError(f"move {number} is off the board; {advice}") from None
                raise IllegalMoveError(f"move {number}: {error}") from None
        return moves

    def is_game(self, field: object) -> bool:
        """Return whether one field is written as several moves, or as a list of one."""
        try:
            moves = self.written([field]) if isinstance(field, str | list) else []
        except IllegalMoveError:
            return False
        is_list = len(moves) > 1 or (bool(moves) and bool(BEGINS_A_GAME.match(str(field))))
        return is_list and moves[0] is not None and all(map(self.is_move, moves))

    def is_move(self, move: Written) -> bool:
        """Return whether it is padding, or on the board by either way to count."""
        for count_from in (0, 1):
            with suppress(IllegalMoveError, TypeError):
                return move is None or self._counted(move, count_from) >= 0
        return False

    def _counted(self, move: Written, count_from: int) -> int:
        if move is None:
            raise IllegalMoveError("it is missing")
        if type(move) is int and 0 <= move - count_from < self.rules.move_count:
            return move - count_from
        if not count_from or isinstance(move, str):
            return as_move(move, self.rules)
        try:
            lowered = tuple(n - 1 for n in move) if isinstance(move, tuple) else move - 1
            return as_move(lowered, self.rules)
        except IllegalMoveError:
            raise IllegalMoveError(f"counted from 1, {move} is off the board") from None


def _split(source: object, rules: Rules, pair_brackets: str) -> list[Written]:
    if isinstance(source, list):
        return list(map(one_move, source))
    text = "" if source is None else str(source).strip().lower()
    if _ONE_DIGIT_EACH.fullmatch(text):  # the commonest way, so it is spared the rest
        return list(map(int, text.split()))
    pair = _PAIR.match(text)
    is_list = pair is None or (pair.end() == len(text) and text[0] not in pair_brackets)
    if is_list and text[:1] + text[-1:] in ("[]", "()"):
        text = text[1:-1].strip()
    if "," in text and not rules.gravity and BARE_PAIRS.search(text):
        raise IllegalMoveError(NO_BARE_PAIRS)
    if rules.gravity and _SCORED.fullmatch(text):
        raise IllegalMoveError("a run of digits is a whole game: leave out what follows it")

    turn = 1 if _NUMBERED.match(text) else None
    moves: list[Written] = []
    for match in _WORD.finditer(_RESULT.sub("", text) if turn else text):
        word = match[0]
        if match[1]:
            moves.append((int(match[1]), int(match[2])))
        elif turn and word[-1] in ".)" and word.rstrip(".)").isdigit():
            if word.rstrip(".)") != str(turn):
                raise IllegalMoveError(f"the moves are numbered, and {turn}. is missing")
            turn += 1
        else:
            moves += _run_together(word, rules)
    if (turn or pair) and len({type(move) for move in moves if move is not None}) > 1:
        raise IllegalMoveError("numbered or bracketed moves must all be written in one way")
    return moves


def _run_together(word: str, rules: Rules) -> list[Written]:
    """Where no move needs two digits each digit is one, and under gravity so is each letter."""
    run = word.removesuffix(".0")
    if run.isascii() and run.isdigit() and rules.move_count <= 10:
        return list(map(int, run))
    if word in _PADDING:
        return [None]
    if rules.gravity and word.isalpha() and ord(max(word)) - ord("a") < rules.cols:
        return list(word)
    return _NAME.findall(word) if _NAMES.fullmatch(word) else [one_move(word)]


def one_move(field: object) -> Written:
    if isinstance(field, list):
        return tuple(field)
    text = str(field).strip().lower()
    if number := _WHOLE.fullmatch(text):
        return int(number[1])
    if pair := _PAIR.fullmatch(text):
        return int(pair[1]), int(pair[2])
    return None if text in _PADDING else text


def _numbers_in(move: Written) -> list[int]:
    return [n for n in (move if isinstance(move, tuple) else [move]) if type(n) is int]
