"""Reads boards as people write them.

A source may be cut up in more than one way, and its digits may mean more than one thing. Every
reading is tried, and the source is accepted only if they come to exactly one legal board.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

from ttt._formats.boards.grids import Grid, Size, chosen_grids
from ttt._formats.boards.marks import Marks, NumberingError, normalised
from ttt._formats.boards.sources import check_length, grids_of
from ttt._runtime.checks import flag, integer
from ttt.errors import InvalidBoardError
from ttt.player import Player, as_player
from ttt.reachability import require_reachable
from ttt.rules import Rules
from ttt.states import packed, unpacked

EITHER = "either"  # as `first`: whoever can have begun, and X where both can

# Only one space goes with an option, because the others may be cells.
_LAST_OPTION = re.compile(
    r"(?:\r\n|\s)(?:(k|first) ?= ?([0-9]{1,9}|[a-z])|(gravity|exactly))\s*\Z", re.IGNORECASE
)
_NOTATION = re.compile(r"[XO.]{3,}(/[XO.]{3,}){2,}")
_NOTATION_CELLS = bytes.maketrans(b".XO", bytes([0, 1, 2]))
_LONGEST_OPTION = 24

_RulesOf = Callable[[int, int], Rules]  # of a board with so many rows and columns
_Parsed: TypeAlias = tuple[int, Rules, Player]  # the state, and who began


def read_board(
    source: object,
    k: int | None,
    first: int | str | None,
    marks: Sequence[object] | None,
    size: Size | None = None,
    gravity: bool = False,
    exactly: bool = False,
) -> _Parsed:
    """Read one board. A `size` takes the place of 3×3 as the one to expect."""
    is_either = isinstance(first, str) and first.lower() == EITHER
    try:
        options: dict[str, Any] = {
            "k": None if k is None else integer(k, "k"),
            "first": None if first is None or is_either else as_player(first, "first"),
            "gravity": flag(gravity, "gravity"),
            "exactly": flag(exactly, "exactly"),
        }
        signs = Marks(marks)
        if isinstance(source, str):
            check_length(source)
            source = _without_options(normalised(source), options)
    except (TypeError, ValueError) as error:
        raise InvalidBoardError(str(error)) from None

    starter = options.pop("first") or (None if is_either else Player.X)
    rules_of = partial(Rules, **options)
    if isinstance(source, str) and marks is None and _NOTATION.fullmatch(source):
        # Notation is a stored format, so no rule of thumb may get a say in it.
        rows = source.split("/")
        if len(set(map(len, rows))) == 1:
            return _from_notation(rows, rules_of, starter)
    grids = _grids(source, signs, size)
    return _only_legal_reading(grids, signs, rules_of, starter)


def written_grid(source: object, signs: Marks, size: Size | None) -> Grid:
    """Return the tokens in the cells of a source, legal or not, or none if it has no grid."""
    try:
        if isinstance(source, str):
            check_length(source)
            source = _without_options(normalised(source), {"k": None, "first": None})
        return _grids(source, signs, size)[0]
    except ValueError:
        return []


def _grids(source: object, signs: Marks, size: Size | None) -> list[Grid]:
    return chosen_grids(grids_of(source, signs, size), signs, size or (3, 3))


def _from_notation(rows: list[str], rules_of: _RulesOf, first: Player | None) -> _Parsed:
    try:
        rules = rules_of(len(rows), len(rows[0]))
    except ValueError as error:
        raise InvalidBoardError(str(error)) from None
    state = packed("".join(rows).encode().translate(_NOTATION_CELLS))
    return state, rules, _starter(state, rules, first)


def _starter(state: int, rules: Rules, first: Player | None) -> Player:
    """Return `first`, or with ``None`` whoever can have begun. Raise if play cannot lead here."""
    if first is None:
        cells = unpacked(state, rules.rows * rules.cols)
        lead = cells.count(Player.X) - cells.count(Player.O)
        has_x_won = not lead and any(rules._geometry.full_lines(state, Player.X))
        first = Player.O if lead < 0 or has_x_won else Player.X
    require_reachable(state, rules, first)
    return first


def _without_options(text: str, options: dict[str, Any]) -> str:
    """Move a trailing ``k=4``, ``gravity``, ``exactly`` and ``first=O`` into `options`."""
    while match := _LAST_OPTION.search(text, max(0, len(text.rstrip()) - _LONGEST_OPTION)):
        text = text[: match.start()]
        if match[3]:
            options[match[3].lower()] = True
            continue
        name, word = match[1].lower(), match[2]
        if name == "k" and not word.isdigit():
            raise ValueError(f"k must be a number, not {word}")
        value = int(word) if name == "k" else as_player(word, "first")
        if options[name] not in (None, value):
            raise ValueError(f"both {name}={value} and {name}={options[name]} are given")
        options[name] = value
    return text


def _only_legal_reading(
    grids: list[Grid], signs: Marks, rules_of: _RulesOf, first: Player | None
) -> _Parsed:
    legal: dict[_Parsed, str] = {}
    refusals: list[ValueError] = []
    for grid in grids:
        try:
            rules = rules_of(len(grid), len(grid[0]))
            readings = signs.readings([token for row in grid for token in row])
        except ValueError as error:
            refusals.append(error)
            continue
        for cells, assumption in readings:
            state = packed(cells)
            try:
                legal.setdefault((state, rules, _starter(state, rules, first)), assumption)
            except InvalidBoardError as error:
                refusals.append(ValueError(f"{error} (if {assumption})") if assumption else error)

    if not legal:
        kind = NumberingError if isinstance(refusals[0], NumberingError) else InvalidBoardError
        raise kind(str(refusals[0]))
    if len(legal) > 1:
        assumptions = list(dict.fromkeys(legal.values()))
        cause = (
            f"either {assumptions[0]} or {assumptions[1]}; write O for O and . for an empty cell"
            if len(assumptions) > 1 and all(assumptions)
            else "its spaces or bars can be read in two ways; write . for each empty cell"
        )
        raise InvalidBoardError(f"the board is ambiguous: {cause}")
    return next(iter(legal))
