"""The functions of `ttt.core` in pure Python, with no argument checks. Twin of ``csrc/ttt.c``."""

from ttt.states import CELLS, DRAW, NONE, X_BITS, O, X

__all__ = [
    "ai_move",
    "checkwin",
    "checkwin_player",
    "get_player",
    "other_player",
    "priority_grid",
    "set_player",
]

_CENTRE = 4
_ROW_STARTS = 3 | 3 << 2 * 3 | 3 << 2 * 6
_TOP_RIGHT = 3 << 2 * 2
_CELL_BITS = tuple(3 << 2 * cell for cell in range(CELLS))

# In octal each digit is one row of the board, with the top row last.
_MASKS = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421)

# Each line as X would fill it in a state. Python is slow at turning a state into a mask, as C does.
_X_LINES = tuple(int(f"{mask:b}", 4) for mask in _MASKS)
_MASK_OF = dict(zip(_X_LINES, _MASKS, strict=True))

# The free cells that gain 2 when a cell is occupied. The original has two slips: cell 1 names 8
# for 7, and cell 2 names 5 for 4. They stay, because "classic" means move for move the same.
_FAVOURED = (
    (1, 2, 3, 4, 6, 8),
    (0, 2, 4, 8),
    (0, 1, 5, 5, 6, 8),
    (0, 4, 5, 6),
    (0, 1, 2, 3, 5, 6, 7, 8),
    (2, 3, 4, 8),
    (0, 2, 3, 4, 7, 8),
    (1, 4, 6, 8),
    (0, 2, 4, 5, 6, 7),
)


def get_player(state: int, cell: int) -> int:
    """Return what the cell holds."""
    return state >> 2 * cell & 3


def set_player(state: int, cell: int, player: int) -> int:
    """Return the state with that cell replaced."""
    shift = 2 * cell % 32  # a wild cell must not build a gigantic integer
    return state & ~(3 << shift) | player << shift


def other_player(player: int) -> int:
    """Return O for X, and X for O."""
    return player ^ (X | O)


def checkwin_player(state: int, player: int) -> int:
    """Return the mask of the player's first full line, or 0."""
    own = _cells_of(state, player)
    for line in _X_LINES:
        if own & line == line:
            return _MASK_OF[line]
    return 0


def checkwin(state: int) -> int:
    """Return X or O for a line, else NONE while a cell is free, else DRAW."""
    marks = state ^ (state & state >> 1 & X_BITS) * 3  # the invalid bits 11 are nobody's
    # Both players' bits survive in a line's first cell where its three cells agree.
    lines = (
        marks & marks >> 2 & marks >> 4 & _ROW_STARTS
        | marks & marks >> 6 & marks >> 12
        | marks & marks >> 4 & marks >> 8 & _TOP_RIGHT
        | marks & marks >> 8 & marks >> 16
    )
    if lines:
        return X if lines & X_BITS else O
    return DRAW if (state | state >> 1) & X_BITS == X_BITS else NONE


def priority_grid(state: int) -> tuple[int, ...]:
    """Return the classic AI's score for each cell."""
    scores = [0] * CELLS
    scores[_CENTRE] = 1
    is_free = [not state & bits for bits in _CELL_BITS]
    for cell, favoured in enumerate(_FAVOURED):
        if not is_free[cell]:
            for other in favoured:
                if is_free[other]:
                    scores[other] += 2
    return tuple(scores)


def ai_move(state: int, player: int) -> int:
    """Return the classic AI's cell: win, else block, else the highest priority."""
    free = _cells_of(state, NONE)
    for side in (player, other_player(player)):
        own, winning = _cells_of(state, side), 0
        for line in _X_LINES:
            missing = line & ~own
            if not missing & missing - 1:  # at most one cell; with none, as in C, any move wins
                winning |= missing or free
        if winning := winning & free:
            return (winning & -winning).bit_length() // 2
    cells = [cell for cell, bits in enumerate(_CELL_BITS) if free & bits]
    return max(cells, key=priority_grid(state).__getitem__, default=_CENTRE)


def _cells_of(state: int, player: int) -> int:
    """Return a state with an X wherever this one holds `player`."""
    differs = state ^ player * X_BITS
    return ~(differs | differs >> 1) & X_BITS
