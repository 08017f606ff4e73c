"""Reads boards as people write them.

A source may be cut up in more than one way, and its digits may mean more than one thing. Every
reading is tried, and the source is accepted only if they come to exactly one legal board.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ttt._formats.boards.grids import Grid, Size, chosen_grids
from ttt._formats.boards.marks import Marks, normalised
from ttt._formats.boards.sources import check_length, grids_of
from ttt._formats.notation import rules_from, split_words
from ttt._runtime.checks import flag, integer
from ttt.board import Board
from ttt.errors import InvalidBoardError
from ttt.player import Player, as_player
from ttt.rules import Rules
from ttt.states import packed, unpacked

EITHER = "either"  # as `first`: whoever can have begun, and X where both can

_NOTATION = re.compile(r"[XO.]{3,}(/[XO.]{3,}){2,}")
_NOTATION_CELLS = bytes.maketrans(b".XO", bytes([0, 1, 2]))

_RulesOf = Callable[[int, int], Rules]  # of a board with so many rows and columns
_BoardOf = Callable[[int, Rules], Board]  # with that state


def read_board(
    source: object,
    k: int | None,
    first: int | str | None,
    marks: Sequence[object] | None,
    size: Size | None = None,
    gravity: bool = False,
    exactly: bool = False,
    rules: Rules | None = None,
) -> Board:
    """Read one board. A `size`, or that of the `rules`, takes the place of 3×3 as the usual one."""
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
            source = split_words(normalised(source), options)
    except (TypeError, ValueError) as error:
        raise InvalidBoardError(str(error)) from None

    starter = options["first"] or (None if is_either else Player.X)
    rules_of = partial(rules_from, options=options, given=rules)
    board_of = partial(_reachable_board, first=starter, extra=options.get("extra", 0))
    if isinstance(source, str) and marks is None and _NOTATION.fullmatch(source):
        # Notation is a stored format, so no rule of thumb may get a say in it.
        rows = source.split("/")
        if len(set(map(len, rows))) == 1:
            return _from_notation(rows, rules_of, board_of)
    grids = _grids(source, signs, (rules.rows, rules.cols) if rules else size)
    return _only_legal_reading(grids, signs, rules_of, board_of)


def written_grid(source: object, signs: Marks, size: Size | None) -> Grid:
    """Return the tokens in the cells of a source, legal or not, or none if it has no grid."""
    try:
        if isinstance(source, str):
            check_length(source)
            source = split_words(normalised(source), {})
        return _grids(source, signs, size)[0]
    except ValueError:
        return []


def _grids(source: object, signs: Marks, size: Size | None) -> list[Grid]:
    return chosen_grids(grids_of(source, signs, size), signs, size or (3, 3))


def _from_notation(rows: list[str], rules_of: _RulesOf, board_of: _BoardOf) -> Board:
    try:
        rules = rules_of(len(rows), len(rows[0]))
    except ValueError as error:
        raise InvalidBoardError(str(error)) from None
    return board_of(packed("".join(rows).encode().translate(_NOTATION_CELLS)), rules)


def _reachable_board(state: int, rules: Rules, first: Player | None, extra: int) -> Board:
    """With no `first`, whoever can have begun did, and X where both can."""
    if first is not None:
        return Board.from_state(state, rules, first=first, extra=extra)
    cells = unpacked(state, rules.cell_count)
    lead = cells.count(Player.X) - cells.count(Player.O)
    if not lead:
        with suppress(InvalidBoardError):
            return _reachable_board(state, rules, Player.X, extra)
    return _reachable_board(state, rules, Player.X if lead > 0 else Player.O, extra)


def _only_legal_reading(
    grids: list[Grid], signs: Marks, rules_of: _RulesOf, board_of: _BoardOf
) -> Board:
    legal: dict[Board, str] = {}
    refusals: list[ValueError] = []
    for grid in grids:
        try:
            rules = rules_of(len(grid), len(grid[0]))
            readings = signs.readings([token for row in grid for token in row])
        except ValueError as error:
            refusals.append(error)
            continue
        for cells, assumption in readings:
            try:
                legal.setdefault(board_of(packed(cells), rules), assumption)
            except InvalidBoardError as error:
                refusals.append(ValueError(f"{error} (if {assumption})") if assumption else error)

    if not legal:
        raise InvalidBoardError(str(refusals[0]))
    if len(legal) > 1:
        assumptions = list(dict.fromkeys(legal.values()))
        cause = (
            f"either {assumptions[0]} or {assumptions[1]}; write O for O and . for an empty cell"
            if len(assumptions) > 1 and all(assumptions)
            else "its spaces or bars can be read in two ways; write . for each empty cell"
        )
        raise InvalidBoardError(f"the board is ambiguous: {cause}")
    return next(iter(legal))
