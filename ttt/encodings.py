"""Two more ways to pack a 3×3 board, with the same cell order as `ttt.core`.

| Bits | State | Occupancy | One-hot |
| ---- | ----- | --------- | ------- |
| 00   | empty | empty     | empty   |
| 01   | X     | empty     | O       |
| 10   | O     | X         | X       |
| 11   | --    | O         | --      |

>>> to_occupancy(131337), to_one_hot(131337)
(197134, 66054)

A wrong type raises `TypeError`. More than 18 bits, or bits marked ``--`` above, raise `ValueError`.
"""

from ttt.states import O_BITS, X_BITS, checked_state, swap_colours, within_18_bits

__all__ = ["from_occupancy", "from_one_hot", "to_occupancy", "to_one_hot"]


def to_occupancy(state: int) -> int:
    """Repack a state: the high bit of a cell says that it is taken, the low bit that O took it."""
    state = checked_state(state)
    return swap_colours(state) | state & O_BITS


def from_occupancy(packed: int) -> int:
    """Return the state for an occupancy packing. ``01`` reads as empty."""
    packed = within_18_bits(packed, "occupancy packing")
    taken = packed >> 1 & X_BITS
    return taken + (taken & packed)


def to_one_hot(state: int) -> int:
    """Repack a state: the high bit of a cell is X, the low bit O."""
    return swap_colours(checked_state(state))


def from_one_hot(packed: int) -> int:
    """Return the state for a one-hot packing."""
    return swap_colours(checked_state(packed, "one-hot packing"))
