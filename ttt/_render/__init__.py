"""Boards and reports as text, as pictures for notebooks, and as pixels for environments.

This module says where a picture puts each cell, and what it shows besides the marks.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ttt.board import Board
from ttt.geometry import Cells, free_cells
from ttt.rules import Rules
from ttt.states import NONE

_BETWEEN_LAYERS, _BETWEEN_BLOCKS = 0.5, 0.25


class Layout(NamedTuple):
    """A picture's size, and the top left corner of each cell as ``(x, y)``. A cell's side is 1."""

    width: float
    height: float
    corners: tuple[tuple[float, float], ...]


@lru_cache(16)
def layout_of(rules: Rules) -> Layout:
    """Set layers side by side, and leave a gap between blocks."""
    block, corners = rules.block_size or rules.cell_count, []
    for cell in range(rules.cell_count):
        layer, place = divmod(cell, rules.cell_count // rules.layers)
        y, x = (line + line // block * _BETWEEN_BLOCKS for line in divmod(place, rules.cols))
        layer_width = rules.cols + (rules.cols - 1) // block * _BETWEEN_BLOCKS
        corners.append((layer * (layer_width + _BETWEEN_LAYERS) + x, y))
    return Layout(corners[-1][0] + 1, corners[-1][1] + 1, tuple(corners))


def allowed_cells(board: Board) -> Cells:
    """Return where the next move must go, or nothing if it may go on any free cell."""
    if board.legal_moves == free_cells(board.state, board.rules.move_count):
        return ()
    return tuple(map(board.cell_of, board.legal_moves))


def closed_blocks(board: Board) -> dict[Cells, int]:
    """Return the cells of each small board that is won or drawn, with its `checkwin` code."""
    rules, side = board.rules, board.rules.block_size
    if side is None or not hasattr(rules, "small_boards"):
        return {}
    results: Sequence[int] = rules.small_boards(board)
    blocks: dict[int, list[int]] = {}
    for cell in range(rules.cell_count):
        row, col = divmod(cell, rules.cols)
        blocks.setdefault(row // side * (rules.cols // side) + col // side, []).append(cell)
    closed = (block for block in blocks if results[block] != NONE)
    return {tuple(blocks[block]): results[block] for block in closed}
