"""PlayOK's gomoku records, which borrow chess's Portable Game Notation.

The tags ``Black`` and ``White`` and the result refer to the two seats. The players may swap
colours after the opening, which the words ``white``, ``black`` and ``--`` record.
"""

import re
from collections.abc import Iterator

from ttt._formats.options import RulesOptions
from ttt._formats.records.common import DRAW, Record, gomoku_rules, replay, try_reading, with_tags
from ttt._formats.text import LINE_TOO_LONG, LONGEST_LINE, Text
from ttt._runtime.checks import short_repr
from ttt.board import Board
from ttt.game import Game
from ttt.moves import as_cell
from ttt.rules import MOST_CELLS

SIGNATURE = re.compile(r'\s*\[[A-Z]\w* +"[^\n]*"\]')
# A value is quoted as the standard asks, or else has bare quotes but no brackets.
_TAG = re.compile(r'\[(\w+) +"((?:[^"\\]|\\.)*|[^\[\]]*)"\]')
_GOMOKU = re.compile(r"61,([0-9]{1,9})(,.*)?")
_WORD = re.compile(r"\{[^{}]*\}|[0-9]+\.{2,}|([0-9]+\.|\S+)")  # comments and "3..." give nothing
_MOVE_NUMBER = re.compile(r"[0-9]+\.")
_RESULTS = {"1-0", "0-1", "1/2-1/2", "*"}
_SWAP_WORDS = {"white", "black", "--"}
_TAG_NAMES = {"Date": "date", "Event": "event", "Site": "site", "Round": "round"}
_MOST_WORDS = 2 * MOST_CELLS  # more than any game has, with its numbers
_MOST_TAGS = 1000


class _Source:
    """The text of one game."""

    def __init__(self) -> None:
        self.line = 0
        self.tags: dict[str, str] = {}
        self.words: list[str] = []
        self.fault = ""


def read(text: Text, options: RulesOptions) -> Iterator[Record]:
    for source in _split_games(text):
        yield source.line, try_reading(_game, source, options)


def _split_games(text: Text) -> Iterator[_Source]:
    """A game ends with its result, or where the tags of the next one begin."""
    game = _Source()
    for number, line in text.lines():
        tags = {name: re.sub(r'\\(["\\])', r"\1", value) for name, value in _TAG.findall(line)}
        if tags and (game.words or tags.keys() & game.tags.keys() & {"Event", "GameType"}):
            yield game
            game = _Source()
        if line.strip():
            game.line = game.line or number
        if len(line) > LONGEST_LINE:
            game.fault = LINE_TOO_LONG
        if len(game.tags) > _MOST_TAGS:
            game.fault = f"a game has at most {_MOST_TAGS} tags"
        else:
            game.tags |= tags
        for word in filter(None, _WORD.findall(_TAG.sub("", line) if tags else line)):
            game.line = game.line or number
            if len(game.words) <= _MOST_WORDS:
                game.words.append(word.lower())
            if word in _RESULTS:
                yield game
                game = _Source()
    if game.tags or game.words or game.fault:
        yield game


def _game(source: _Source, options: RulesOptions) -> Game:
    if source.fault:
        raise ValueError(source.fault)
    kind = source.tags.get("GameType")
    if not (gomoku := _GOMOKU.fullmatch(kind or "")):
        found = "there is no GameType" if kind is None else f"GameType is {short_repr(kind)}"
        raise ValueError(f"{found}, and only PlayOK's gomoku, such as '61,15', is read")
    words = source.words
    result = words.pop() if words and words[-1] in _RESULTS else None
    if result is None and "Result" in source.tags:
        raise ValueError("the moves are cut short, since they do not end with the result")

    rules = gomoku_rules(int(gomoku[1]), int(gomoku[1]), "exactly", options)
    turns = _turns(words)
    game = replay((as_cell(word, rules) for word in turns if word not in _SWAP_WORDS), Board(rules))
    return with_tags(game, _tags(source.tags, result, _marks_by_seat(turns)), options)


def _turns(words: list[str]) -> list[str]:
    """Drop the move numbers. They show if a move was lost, which would swap the rest's colours."""
    number, since_number, turns = 0, list[str](), list[str]()
    for word in words:
        if _MOVE_NUMBER.fullmatch(word):
            expected = 2 if number else 0
            is_whole = len(since_number) == expected or not _SWAP_WORDS.isdisjoint(since_number)
            if word != f"{number + 1}." or not is_whole:
                raise ValueError(f"the moves before {short_repr(word)} do not fit their numbers")
            number, since_number = number + 1, []
        elif word in _SWAP_WORDS or word[0].isalpha():
            since_number.append(word)
            turns.append(word)
        else:
            raise ValueError(f"{short_repr(word)} is not the name of a cell")
    return turns


def _marks_by_seat(turns: list[str]) -> str:
    """Return "XO" or "OX". The seats alternate with every word, but colours only with stones."""
    marks, stones = "XO", 0
    for number, word in enumerate(turns):
        if word != "--":
            is_black = word == "black" if word in _SWAP_WORDS else stones % 2 == 0
            marks = "XO" if is_black == (number % 2 == 0) else "OX"
            stones += word not in _SWAP_WORDS
    return marks


def _tags(written: dict[str, str], result: str | None, marks: str) -> dict[str, str]:
    names = _TAG_NAMES | {"Black": marks[0].lower(), "White": marks[1].lower()}
    tags = {
        names.get(name, name): value
        for name, value in written.items()
        if name not in ("GameType", "Result") and value not in ("", "?")
    }
    results = {"1-0": marks[0], "0-1": marks[1], "1/2-1/2": DRAW}
    if result in results:
        tags["result"] = results[result]
    return tags
