"""The packed 3×3 core: a whole board in one integer.

Cell ``i`` lives in bits ``2i`` and ``2i+1``: ``00`` empty, ``01`` X, ``10`` O. The functions take
any arrangement, whether or not play can reach it. `NONE`, `X`, `O` and `DRAW` are 0 to 3.

>>> state = set_player(0, 6, X)
>>> ai_move(state, O)
4

A wrong type raises `TypeError`. A state outside 18 bits or with a ``11`` cell, a cell outside 0–8
and a player that is not X or O raise `ValueError`.
"""

from typing import Final

from ttt import states as _states
from ttt._runtime.checks import integer, short_repr
from ttt.backends.chosen import core as _core
from ttt.player import as_player
from ttt.states import CELLS, STATES, X_BITS, checked_state

__all__ = [
    "DRAW",
    "NONE",
    "O",
    "X",
    "ai_move",
    "checkwin",
    "checkwin_player",
    "get_player",
    "other_player",
    "priority_grid",
    "set_player",
]

NONE: Final = _states.NONE
X: Final = _states.X
O: Final = _states.O
DRAW: Final = _states.DRAW

# A call costs as much as the C behind it, so each function tests for plain, valid integers in
# line, and calls the full checks only otherwise.


def get_player(state: int, cell: int) -> int:
    """Return what the cell holds: NONE, X or O."""
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    if type(cell) is not int or not 0 <= cell < CELLS:
        cell = _checked_cell(cell)
    return _core.get_player(state, cell)


def set_player(state: int, cell: int, player: int | str) -> int:
    """Return the state with that cell replaced. NONE clears it."""
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    if type(cell) is not int or not 0 <= cell < CELLS:
        cell = _checked_cell(cell)
    if type(player) is not int or not NONE <= player <= O:
        player = _checked_mark(player)
    return _core.set_player(state, cell, player)


def other_player(player: int | str) -> int:
    """Return O for X, and X for O."""
    if type(player) is not int or not X <= player <= O:
        player = as_player(player)
    return _core.other_player(player)


def checkwin_player(state: int, player: int | str) -> int:
    """Return the player's first full line as a mask (bit ``i`` is cell ``i``), or 0.

    Lines are tried in the order 7, 56, 448 (rows), 73, 146, 292 (columns), 84, 273 (diagonals).
    """
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    if type(player) is not int or not X <= player <= O:
        player = as_player(player)
    return _core.checkwin_player(state, player)


def checkwin(state: int) -> int:
    """Return X if X has a line, else O if O has one, else NONE while a cell is free, else DRAW."""
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    return _core.checkwin(state)


def ai_move(state: int, player: int | str) -> int:
    """Return the classic AI's cell: a win, else a block, else the best of `priority_grid`.

    Ties go to the lowest cell. A full board raises `ValueError`.
    """
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    if type(player) is not int or not X <= player <= O:
        player = as_player(player)
    if state.bit_count() == CELLS:
        raise ValueError("the board is full, so there is no move")
    return _core.ai_move(state, player)


def priority_grid(state: int) -> tuple[int, ...]:
    """Return the classic AI's nine scores, which decide when there is nothing to win or block."""
    if type(state) is not int or not 0 <= state < STATES or state & state >> 1 & X_BITS:
        state = checked_state(state)
    return _core.priority_grid(state)


def _checked_cell(value: object) -> int:
    cell = integer(value, "cell")
    if not 0 <= cell < CELLS:
        raise ValueError(f"cell must be 0 to 8, not {short_repr(cell)}")
    return cell


def _checked_mark(value: object) -> int:
    try:
        return int(as_player(value))
    except ValueError:
        if value == NONE:
            return NONE
        raise
