"""PlayOK's gomoku records, which borrow chess's Portable Game Notation."""

import re
from collections.abc import Iterator

from ttt._formats.records.replay import Record, replayed, rules_of
from ttt._formats.text import Text
from ttt._runtime.checks import short_repr
from ttt.game import Game
from ttt.rules import MOST_CELLS

SIGNATURE = re.compile(r'\s*\[[A-Z]\w* +"[^\n]*"\]')
_TAG = re.compile(r'\[(\w+) +"(.*?)"\]')
_GOMOKU = re.compile(r"61,([0-9]{1,9})(,.*)?")
_WORD = re.compile(r"\{[^}]*\}|[0-9]+\.{2,}|([0-9]+\.|\S+)")
_NUMBER = re.compile(r"[0-9]+\.")
_RESULTS = {"1-0", "0-1", "1/2-1/2", "*"}
_SWAP = {"white", "black", "--"}
_MOST_WORDS = 2 * MOST_CELLS  # more than any game has, with its numbers


def read(text: Text, k: int | None, exactly: bool) -> Iterator[Record]:
    for number, tags, words in _games(text):
        try:
            yield number, _game(tags, words, k)
        except ValueError as error:
            yield number, error


def _games(text: Text) -> Iterator[tuple[int, dict[str, str], list[str]]]:
    """Yield each game's line, tags and words. It ends with its result, or at the next tag."""
    start, known, words = 0, dict[str, str](), list[str]()
    for number, line in text.lines():
        tags = dict(_TAG.findall(line)) if "[" in line else {}
        if tags and (words or ("GameType" in known and tags.keys() & {"Event", "GameType"})):
            yield start, known, words
            start, known, words = 0, {}, []
        known |= {name: tags[name] for name in ("GameType", "Result") if name in tags}
        start = start or (number if tags else 0)
        for word in filter(None, _WORD.findall(_TAG.sub("", line) if tags else line)):
            start = start or number
            if word in _RESULTS:
                yield start, known, [*words, word]
                start, known, words = 0, {}, []
            elif len(words) <= _MOST_WORDS:
                words.append(word)
    if start:
        yield start, known, words


def _game(tags: dict[str, str], words: list[str], k: int | None) -> Game:
    kind = tags.get("GameType")
    if not (gomoku := _GOMOKU.fullmatch(kind or "")):
        found = "there is no GameType" if kind is None else f"GameType is {short_repr(kind)}"
        raise ValueError(f"{found}, and only PlayOK's gomoku, such as '61,15', is read")
    if "Result" in tags and _RESULTS.isdisjoint(words[-1:]):
        raise ValueError("the moves are cut short, since they do not end with the result")
    return replayed(_moves(words), rules_of(int(gomoku[1]), int(gomoku[1]), k, exactly=True))


def _moves(words: list[str]) -> list[str]:
    """The numbers show whether a move was lost, which would exchange the sides of the rest."""
    turn, in_turn, moves = 0, list[str](), list[str]()
    for word in words:
        if _NUMBER.fullmatch(word):
            is_whole = len(in_turn) == 2 * bool(turn) or not _SWAP.isdisjoint(in_turn)
            if word != f"{turn + 1}." or not is_whole:
                raise ValueError(f"the moves before {short_repr(word)} do not fit their numbers")
            turn, in_turn = turn + 1, []
        elif word.lower() in _SWAP:
            in_turn.append(word.lower())
        elif word[0].isalpha():
            in_turn.append(word)
            moves.append(word)
        elif word not in _RESULTS:
            raise ValueError(f"move {len(moves) + 1}: {short_repr(word)} is not the name of a cell")
    return moves
