"""Reads lists of moves as people write them."""

import re
from collections.abc import Iterable
from typing import Any, TypeAlias

from ttt._formats.cells import normalised
from ttt._formats.labels import MoveLabels
from ttt.board import require_unfinished, why_illegal
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.rules import Rules

Word: TypeAlias = str | None  # one move as `MoveLabels` reads it, or what pads a short game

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


def split_moves(source: Any, rules: Rules, pair_brackets: str = "(") -> list[Word]:
    """Return the moves in a text or a list.

    Two numbers alone in one of the `pair_brackets` are a row and a column, and in other brackets
    they are two moves.
    """
    if isinstance(source, list):
        return _without_padding(list(map(one_move, source)))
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


def one_move(field: Any) -> Word:
    """Return the move in a field of a table."""
    text = normalised(str(field)).strip().lower()
    if number := _WHOLE_NUMBER.fullmatch(text):
        return number[1]
    if _BRACKETED.fullmatch(text):
        return f"({', '.join(re.findall('[0-9]+', text))})"
    return None if text in _PADDING else text


def pair_brackets_in(sources: Iterable[Any]) -> str:
    """Return the brackets that hold a row and a column, as the longer games of a file show."""
    texts = [source for source in sources if isinstance(source, str)]
    if any(re.match(r'[\s"]*\([0-9]+,\s*[0-9]+,', text) for text in texts):
        return ""
    if any(re.match(r'[\s"]*\[[0-9]+, ?[0-9]+\][\s,]*\[', text) for text in texts):
        return "(["
    return "("


def play_moves(game: Game, moves: Iterable[Word], labels: MoveLabels) -> Game:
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
    move = one_move(word)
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
