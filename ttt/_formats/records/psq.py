"""Piskvork's records: a header with the size, a move a line, then names and a closing code."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from ttt._formats.records.replay import Players, Record, replayed, require_recordable, rules_of
from ttt._formats.text import Line, Text
from ttt._runtime.checks import escaped, short_repr
from ttt.game import Game
from ttt.rules import MOST_CELLS

HEADER = re.compile(r"\s*Piskvorky +([0-9]{1,9}) ?x ?([0-9]{1,9})")
_MOVE = re.compile(r"\s*([0-9]{1,9}), *([0-9]{1,9})(, *-?[0-9]+)?\s*")
_TIMED_MOVE = re.compile(r"(?<![:0-9])[0-9]+,[0-9]+,-?[0-9]")
# Fields with no word in them are no player's name, and the closing codes begin with 0 or -1.
_DAMAGED_MOVE = re.compile(
    r"(?!\s*(0|-1),[0-9]*[,\s]*$|.*[^\W\d]{2})(?=.*\d).*([,;\t]|\d \d).*|.*\0.*"
)
_START_OF_MOVE = re.compile(r"\s*[1-9][0-9]?")  # all that a cut may leave of one


def read(text: Text, k: int | None, exactly: bool) -> Iterator[Record]:
    start = 0

    def start_of_game(line: Line) -> int:  # files may have been joined
        nonlocal start
        return (start := line[0] if HEADER.match(line[1]) else start)

    for number, lines in groupby((at for at in text.lines() if at[1].strip()), start_of_game):
        try:
            yield number, _game(lines, k, exactly)
        except ValueError as error:
            yield number, error


def _game(lines: Iterator[Line], k: int | None, exactly: bool) -> Game:
    if not (header := HEADER.match(next(lines)[1])):
        raise ValueError("there is no size after Piskvorky")
    if _TIMED_MOVE.search(header.string):
        raise ValueError("a move stands in the header's line; begin a new line before it")
    width, height = int(header[1]), int(header[2])
    rules = rules_of(height, width, k, exactly)
    moves, is_closed = _moves(lines, width, height)
    game = replayed(moves, rules)
    if not (is_closed or game.board.is_over):
        raise ValueError("the moves seem cut short; if they are all there, end them with a line -1")
    return game


def _moves(lines: Iterator[Line], width: int, height: int) -> tuple[list[tuple[int, int]], bool]:
    """Return the moves, and whether a name or a code follows to show that they are all there."""
    moves, are_timed = list[tuple[int, int]](), False
    for number, line in islice(lines, MOST_CELLS + 1):
        move = _MOVE.fullmatch(line)
        if not move or (are_timed and not move[3]):
            has_more = any((later := _MOVE.fullmatch(text)) and later[3] for _, text in lines)
            if has_more or _DAMAGED_MOVE.fullmatch(line):
                raise ValueError(f"{short_repr(line)}, in line {number}, is not x,y,milliseconds")
            return moves, not _START_OF_MOVE.fullmatch(line)
        x, y, are_timed = int(move[1]), int(move[2]), bool(move[3])
        if not (1 <= x <= width and 1 <= y <= height):
            raise ValueError(f"{x},{y}, in line {number}, is off the board")
        moves.append((y - 1, x - 1))
    return moves, False


def written(game: Game, players: Players) -> str:
    require_recordable(game, ".psq", holds_more=False)
    rows, cols = game.start.rules.rows, game.start.rules.cols
    header = f"Piskvorky {cols}x{rows}, {cols // 2 + 1}:{rows // 2 + 1}, 0"
    moves = (f"{move % cols + 1},{move // cols + 1},0" for move in game.moves)
    names = (re.sub("[,;]", " ", escaped(name)) for name in players.values())
    return "\r\n".join([header, *moves, *names, "-1", ""])
