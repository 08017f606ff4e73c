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

# In octal each digit is one row of the board, with the top row last.
_LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o124, 0o421)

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
    return _first_line(_cells_of(state, player))


def checkwin(state: int) -> int:
    """Return X or O for a line, else NONE while a cell is free, else DRAW."""
    if checkwin_player(state, X):
        return X
    if checkwin_player(state, O):
        return O
    return NONE if _cells_of(state, NONE) else DRAW


def priority_grid(state: int) -> tuple[int, ...]:
    """Return the classic AI's score for each cell."""
    free = _cells_of(state, NONE)
    scores = [0] * CELLS
    scores[_CENTRE] = 1
    for cell, favoured in enumerate(_FAVOURED):
        if not free >> cell & 1:
            for other in favoured:
                if free >> other & 1:
                    scores[other] += 2
    return tuple(scores)


def ai_move(state: int, player: int) -> int:
    """Return the classic AI's cell: win, else block, else the highest priority."""
    free = [cell for cell in range(CELLS) if get_player(state, cell) == NONE]
    for side in (player, other_player(player)):
        own = _cells_of(state, side)
        for cell in free:
            if _first_line(own | 1 << cell):
                return cell
    return max(free, key=priority_grid(state).__getitem__, default=_CENTRE)


def _cells_of(state: int, player: int) -> int:
    differs = state ^ player * X_BITS
    cells = ~(differs | differs >> 1) & X_BITS
    # Close the gaps between the bits, doubling the step each time.
    cells = (cells | cells >> 1) & 0x13333
    cells = (cells | cells >> 2) & 0x10F0F
    cells = (cells | cells >> 4) & 0x100FF
    return (cells | cells >> 8) & 0x1FF


def _first_line(cells: int) -> int:
    for line in _LINES:
        if cells & line == line:
            return line
    return 0
