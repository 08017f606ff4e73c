"""A board in one integer, two bits a cell, as in ``csrc/ttt.h``."""

from collections.abc import Sequence

from ttt._runtime.checks import integer, short_repr

NONE, X, O, DRAW = range(4)

CELLS = 9
STATES = 1 << 2 * CELLS
X_BITS = STATES // 3  # 01 in every cell
O_BITS = X_BITS << 1

_TWO_CELLS = {ord(f"{digit:x}"): chr(digit & 3) + chr(digit >> 2) for digit in range(16)}
_DIGITS = bytes.maketrans(bytes(range(4)), b"0123")


def unpacked(state: int, size: int) -> bytes:
    """Return what each of `size` cells holds."""
    return f"{state:0{(size + 1) // 2}x}"[::-1].translate(_TWO_CELLS).encode()[:size]


def packed(cells: Sequence[int]) -> int:
    """Return the state of cells that hold 0, 1 and 2."""
    return int(bytes(cells)[::-1].translate(_DIGITS), 4)


def swap_colours(state: int, cells: int = CELLS) -> int:
    x_bits = (1 << 2 * cells) // 3
    return (state & x_bits) << 1 | state >> 1 & x_bits


def within_18_bits(value: object, name: str) -> int:
    number = integer(value, name)
    if not 0 <= number < STATES:
        raise ValueError(f"{name} must fit 18 bits (0 to {STATES - 1}), not {short_repr(number)}")
    return number


def checked_state(value: object, name: str = "state") -> int:
    state = within_18_bits(value, name)
    for cell in range(CELLS):
        if state >> 2 * cell & 3 == 3:
            raise ValueError(f"{name} {state} has the invalid bits 11 in cell {cell}")
    return state
