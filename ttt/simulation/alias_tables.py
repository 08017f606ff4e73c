"""Two 3×3 policies as alias tables, in which a move is one look-up."""

from array import array
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ttt.agents.builtin import weights_of
from ttt.board import Board
from ttt.player import Player
from ttt.states import DRAW

_NO_MOVE = 15


class AliasTable(NamedTuple):
    """Both policies as alias tables, laid out as ``csrc/bulk/playout.h`` describes."""

    slots: "array[int]"
    start: int


@lru_cache(maxsize=16)
def builtin_table(x_name: str, o_name: str, start: Board) -> AliasTable:
    """The built-in agents never learn, so their tables can be kept."""
    names = {Player.X: x_name, Player.O: o_name}
    return lay_out(start, lambda board: weights_of(names[board.turn], board))


def lay_out(start: Board, weigh: Callable[[Board], dict[int, int]]) -> AliasTable:
    """Read the policies on just the positions to which they can lead."""
    slots = array("I")
    for result in range(DRAW + 1):
        ended = result << 8 | _NO_MOVE << 4 | 1
        slots.extend((0, ended, ended))
    links: dict[int, int] = {}

    def link_to(board: Board) -> int:
        if board.is_over:
            return (board.winner or DRAW) << 8 | 1
        if board.state not in links:
            weights = {
                link_to(board.play(cell)) | cell << 4: weight
                for cell, weight in weigh(board).items()
            }
            links[board.state] = len(slots) // 3 << 8 | len(weights)
            slots.extend(_alias_slots(weights))
        return links[board.state]

    return AliasTable(slots, link_to(start))


def _alias_slots(weights: dict[int, int]) -> Iterator[int]:
    """Level the weights into equal slots of at most two links. Whole numbers keep it exact."""
    full = sum(weights.values())
    left = {link: weight * len(weights) for link, weight in weights.items()}
    while left:
        lightest = min(left, key=left.__getitem__)
        share = left.pop(lightest)
        if share == full:
            yield from (0, lightest, lightest)
        else:
            heaviest = max(left, key=left.__getitem__)
            left[heaviest] -= full - share
            yield from ((share << 32) // full, lightest, heaviest)
