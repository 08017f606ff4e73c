"""Piskvork's records, which Gomocup uses too.

The header ``Piskvorky 15x15, A:B, C`` gives the width and height, each player's level (0 is a
person), and which of the two began. Each move is a line of ``x,y,milliseconds``, from 1. Then may
come the two names, a closing code such as ``-1``, and Gomocup's ``2,Standard1``, which gives the
winner's colour and the league.
"""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice, takewhile
from typing import Any

from ttt._formats.options import RulesOptions
from ttt._formats.records.common import (
    DRAW,
    Record,
    contradicts,
    gomoku_rules,
    replay,
    require_gomoku,
    result_of,
    rule_named,
    try_reading,
)
from ttt._formats.text import Line, Text
from ttt._runtime.checks import escaped, short_repr
from ttt.board import Board
from ttt.game import Game
from ttt.player import Player
from ttt.rules import MOST_CELLS

HEADER = re.compile(
    r"\s*Piskvorky +([0-9]{1,9}) ?x ?([0-9]{1,9})(?:, *([0-9]{1,9}:[0-9]{1,9}), *([01])\b)?"
)
_MOVE = re.compile(r"\s*([0-9]{1,9}), *([0-9]{1,9})(?:, *(-?[0-9]{1,18}))?\s*")
_TIMED_MOVE = re.compile(r"(?<![:0-9])[0-9]+,[0-9]+,-?[0-9]")
_CODE = re.compile(r"-?[0-9]+|(0|-1),[0-9]+")
_LEAGUE = re.compile(r"(-?[0-9]), *([^\W\d].*)")
_WORD = re.compile(r"[^\W\d]{2}")
_SEPARATOR = re.compile(r"[,;\t]|\d \d")
_START_OF_MOVE = re.compile(r"[1-9][0-9]?")  # all that a cut may leave of one
_RESULTS = {"0": DRAW, "1": "X", "2": "O"}
_PEOPLE, _NO_NAME = "0:0", "?"
_MOST_CLOSING_LINES = 10


def read(text: Text, options: RulesOptions) -> Iterator[Record]:
    start = 0

    def start_of_game(line: Line) -> int:  # files may have been joined
        nonlocal start
        if HEADER.match(line[1]):
            start = line[0]
        return start

    filled = (line for line in text.lines() if line[1].strip())
    for number, lines in groupby(filled, start_of_game):
        yield number, try_reading(_game, lines, options)


def _game(lines: Iterator[Line], options: RulesOptions) -> Game:
    if not (header := HEADER.match(next(lines)[1])):
        raise ValueError("there is no size after Piskvorky")
    if _TIMED_MOVE.search(header.string):
        raise ValueError("a move stands in the header's line; begin a new line before it")
    cols, rows, levels = int(header[1]), int(header[2]), header[3]
    moves, times, closing = _moves(lines, rows, cols)

    tags, result = _closing_tags(closing, times)
    league = tags.get("league", "")
    # A league's name is no list of rules, so only a word for a rule counts in it.
    rules = gomoku_rules(rows, cols, rule_named(league) or "", options)
    first = Player.O if header[4] == "1" else Player.X
    game = replay(moves, Board(rules, first=first))
    if not game.board.is_over and (not closing or _START_OF_MOVE.fullmatch(" ".join(closing))):
        raise ValueError("the moves seem cut short; if they are all there, end them with a line -1")

    if result and not contradicts(game, result):  # the number is undocumented, so the board decides
        tags["result"] = result
    if levels not in (None, _PEOPLE):
        tags["levels"] = levels
    if any(times):
        tags["milliseconds"] = times
    game.tags = tags
    return game


def _moves(lines: Iterator[Line], rows: int, cols: int) -> tuple[list[int], list[int], list[str]]:
    """Return the moves, the time of each, and the lines that follow them."""
    moves, times, are_timed = list[int](), list[int](), False
    for number, line in islice(lines, MOST_CELLS + 1):
        move = _MOVE.fullmatch(line)
        if not move or (are_timed and not move[3]):
            closing = [line, *(later for _, later in islice(lines, _MOST_CLOSING_LINES))]
            rest = chain(closing, (later for _, later in lines))
            has_more = any((move := _MOVE.fullmatch(later)) and move[3] for later in rest)
            if has_more or _is_damaged_move(line):
                raise ValueError(f"{short_repr(line)}, in line {number}, is not x,y,milliseconds")
            return moves, times, list(map(_trimmed, closing))
        x, y, are_timed = int(move[1]), int(move[2]), bool(move[3])
        if not (1 <= x <= cols and 1 <= y <= rows):
            raise ValueError(f"{x},{y}, in line {number}, is off the board")
        moves.append((y - 1) * cols + x - 1)
        times.append(int(move[3] or 0))
    return moves, times, []


def _trimmed(line: str) -> str:
    return line.rstrip(", \t").strip()  # a spreadsheet adds commas


def _is_damaged_move(line: str) -> bool:
    """Return whether a line has several numbers, and is neither a name nor a closing code."""
    if "\0" in line:
        return True
    if _WORD.search(line) or re.fullmatch(r"(0|-1)(,[0-9]+)?", _trimmed(line)):
        return False
    return bool(_SEPARATOR.search(line)) and any(map(str.isdigit, line))


def _closing_tags(closing: list[str], times: list[int]) -> tuple[dict[str, Any], str | None]:
    """Return the names and the league, and the result that stands before the league."""
    tags: dict[str, Any] = {}
    league = next(filter(None, map(_LEAGUE.fullmatch, reversed(closing))), None)
    if league:
        tags["league"] = league[2]
    names = takewhile(lambda line: not (_CODE.fullmatch(line) or _LEAGUE.fullmatch(line)), closing)
    for side, name in zip(_order_of_names(bool(league), times), names, strict=False):
        if name != _NO_NAME:
            tags[side] = name
    return tags, league and _RESULTS.get(league[1])


def _order_of_names(is_gomocup: bool, times: list[int]) -> str:
    """Gomocup first names whoever moved first after the set opening, whose stones take no time."""
    opening = next((number for number, time in enumerate(times) if time), 0)
    return "ox" if is_gomocup and opening >= 3 and opening % 2 else "xo"


def write(game: Game) -> str:
    require_gomoku(game, ".psq")
    rules, tags = game.start.rules, game.tags
    league = escaped(str(tags.get("league", "")))
    if not league[:1].isalpha() or rules.exactly != (rule_named(league) == "exactly"):
        league = ""
    if rules.exactly and not league:  # only the name of a league can say so
        raise ValueError(".psq cannot hold the rule 'exactly': use .sgf or .jsonl")
    levels = str(tags.get("levels"))
    if not re.fullmatch("[0-9]{1,9}:[0-9]{1,9}", levels):
        levels = _PEOPLE
    times = _times(game)

    lines = [f"Piskvorky {rules.cols}x{rules.rows}, {levels}, {int(game.start.first is Player.O)}"]
    for move, time in zip(game.moves, times, strict=True):
        lines.append(f"{move % rules.cols + 1},{move // rules.cols + 1},{time}")
    if "x" in tags or "o" in tags:
        lines += [_name_line(tags.get(side)) for side in _order_of_names(bool(league), times)]
    lines.append("-1")
    if league:
        result = next((code for code, name in _RESULTS.items() if name == result_of(game)), "-1")
        lines.append(f"{result},{league}")
    return "".join(f"{line}\r\n" for line in lines)


def _times(game: Game) -> list[int]:
    """Return each move's time, or zeros if the tag does not fit the moves."""
    times = game.tags.get("milliseconds")
    if isinstance(times, list) and list(map(type, times)) == [int] * len(game.moves):
        return times
    return [0] * len(game.moves)


def _name_line(name: object) -> str:
    line = _trimmed(escaped(str(name or ""))) or _NO_NAME
    is_misread = any(pattern.match(line) for pattern in (HEADER, _MOVE, _LEAGUE))
    if is_misread or _CODE.fullmatch(line) or _is_damaged_move(line):
        return f"player {line}"
    return line
