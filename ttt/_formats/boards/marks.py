"""What the sign in a cell means."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from numbers import Real
from typing import Any, TypeAlias

from ttt._runtime.checks import short_repr
from ttt.errors import InvalidBoardError
from ttt.player import Player
from ttt.states import NONE, O, X

Sign: TypeAlias = Hashable
# What each cell holds, and what had to be assumed to read it so.
Reading: TypeAlias = tuple[list[int], str]

_USUAL: dict[Sign, int] = {
    **dict.fromkeys([*"._-b・·•∙⋅□▢◻◽▫⬜⬛☐–—−", "", "none", "null"], NONE),
    **dict.fromkeys("x×✕✖✗✘❌❎╳х", X),
    **dict.fromkeys("o○◯〇⭕◦⚪🅾оο", O),
}
_NUMBER = re.compile(r"([+\-−]?[0-9]{1,9})(\.0*|,0+)?(e\+?00)?")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\u20e3"))


def normalised(text: str) -> str:
    """Drop byte-order marks and emoji modifiers, and make wide letters and odd spaces plain."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_INVISIBLE))


def sign_of(token: object) -> Sign:
    """Return one value for every spelling of a sign: ``1``, ``1.0`` and ``"+1"`` are all 1."""
    if token is None:
        return ""
    if isinstance(token, str):
        return _sign_of_short_text(token) if len(token) < 32 else _sign_of_text(token)
    if isinstance(token, bool):
        return str(token).lower()
    if isinstance(token, int | Real):
        number: Any = token
        return int(number) if abs(number) < 10**9 and number == int(number) else short_repr(token)
    return (type(token).__name__,)  # equal to no sign


def _sign_of_text(token: str) -> Sign:
    text = normalised(token).strip().lower()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        text = text[1:-1].strip()
    match = _NUMBER.fullmatch(text)
    return int(match[1].replace("−", "-")) if match else text


_sign_of_short_text = lru_cache(256)(_sign_of_text)


class Marks:
    """The usual signs, and the caller's own for empty, X and O, which come first."""

    def __init__(self, marks: Any = None) -> None:
        self._own: dict[Sign, int] = {}
        if marks is not None:
            if not hasattr(marks, "__getitem__") or isinstance(marks, dict) or len(marks) != 3:
                raise ValueError("marks must be three signs: for empty, for X and for O")
            self._own = {sign_of(mark): meaning for meaning, mark in enumerate(marks)}
            if len(self._own) != 3 or any(isinstance(key, tuple) for key in self._own):
                raise ValueError("marks must be three different numbers or texts")
        self._known = {**_USUAL, **self._own} if self._own else _USUAL

    def is_sign(self, token: object, cells: int = 9) -> bool:
        """Return whether the token could be one cell of a board with so many."""
        key = sign_of(token)
        return key in self._known or (
            isinstance(key, int)
            and abs(key) <= max(99, cells)
            and not re.match(r"\s*0\d", str(token))
        )

    def are_cells(self, tokens: Iterable[object]) -> bool:
        """Return whether the tokens are written as a board's cells are, with one sign for empty."""
        keys = []
        for key in map(sign_of, tokens):
            if key not in self._known and (self._own or not isinstance(key, int)):
                return False
            keys.append(key)
        meanings = {self._known.get(key) for key in keys}
        empties = {key for key in keys if self._known.get(key) == NONE}
        numbers = {i: key for i, key in enumerate(keys) if isinstance(key, int) and not self._own}
        values = set(numbers.values())
        if not numbers:
            return len(empties) <= 1
        if not meanings & {X, O}:
            return values <= {-1, NONE, X, O} and len(empties | values & {NONE}) <= 1
        if values == {0} and O not in meanings:
            return len(empties) <= 1
        return _label_cells(numbers) and not empties

    def is_filler(self, char: str) -> bool:
        """Return whether the character may show an empty cell."""
        return self._known.get(sign_of(char), NONE if char.isdigit() else None) == NONE

    def is_empty(self, token: object) -> bool:
        key = sign_of(token)
        return self._known.get(key, None if self._own else key) == NONE

    def meaning(self, token: object) -> Sign:
        """Return 0, 1 or 2 for a known sign of empty, X or O, and any other sign as it is."""
        return self._known.get(sign := sign_of(token), sign)

    def is_own(self, token: object) -> bool:
        return sign_of(token) in self._own

    def split(self, text: str) -> list[str]:
        """Split text that has no separators: a character a cell, or a longer sign such as -1."""
        longer = sorted((str(key) for key in self._own if len(str(key)) > 1), key=len, reverse=True)
        if not longer:
            return list(text)
        return re.findall("|".join([*map(re.escape, longer), "."]), text, re.IGNORECASE | re.DOTALL)

    def readings(self, tokens: Sequence[object]) -> list[Reading]:
        """Return each way to read the cells, or raise `InvalidBoardError`."""
        cells = [NONE] * len(tokens)
        numbers: dict[int, int] = {}
        for cell, token in enumerate(tokens):
            key = sign_of(token)
            if self._own and isinstance(token, Player):
                cells[cell] = token
            elif key in self._known:
                cells[cell] = self._known[key]
            elif isinstance(key, int) and not self._own:
                numbers[cell] = key
            else:
                hint = (
                    "one of the given marks" if self._own else "a mark: use X, O, and . for empty"
                )
                raise InvalidBoardError(f"{short_repr(token)} is not {hint}")
        return _number_readings(cells, numbers) if numbers else [(cells, "")]


def _label_cells(numbers: dict[int, int]) -> bool:
    return {number - cell for cell, number in numbers.items()} in ({0}, {1})


def _number_readings(cells: list[int], numbers: dict[int, int]) -> list[Reading]:
    values = set(numbers.values())
    label_cells = _label_cells(numbers)

    if not any(cells):
        zeros, ones = map(list(numbers.values()).count, (0, 1))
        if zeros and values <= {0, 1} and len(numbers) < len(cells) and abs(zeros - ones) <= 1:
            raise InvalidBoardError(
                "the numbering is ambiguous: beside another sign for an empty cell, 0 may be a "
                "player; give marks (empty, X, O)"
            )
        if values <= {NONE, X, O}:
            return [([numbers.get(cell, NONE) for cell in range(len(cells))], "")]
        if label_cells and len(numbers) == len(cells):
            return [(cells, "")]
        raise InvalidBoardError(
            f"the numbering is ambiguous: 0, 1, 2 mean empty, X, O, and for "
            f"{min(values - {NONE, X, O})} you must give marks (empty, X, O)"
        )

    readings = []
    if label_cells:
        readings.append((cells, "0 is the number of its cell" if values == {0} else ""))
    if values == {0}:
        as_o = [O if cell in numbers else mark for cell, mark in enumerate(cells)]
        readings.append((as_o, "0 is typed for O"))
    if not readings:
        raise InvalidBoardError(
            "beside X and O, every digit must be its own cell's number, or every digit a 0 typed "
            "for O; otherwise give marks (empty, X, O)"
        )
    return readings
