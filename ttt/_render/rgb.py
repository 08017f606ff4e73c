"""A board as an array of pixels, for the environments. Needs NumPy."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt._render import allowed_cells, closed_blocks, layout_of
from ttt.board import Board, cells_of
from ttt.states import DRAW, O, X

_PLAIN, _WINNING, _ALLOWED = (255, 255, 255), (200, 240, 200), (255, 244, 184)
_CLOSED = {X: (248, 200, 200), O: (196, 216, 246), DRAW: (220, 220, 220)}
_GRID, _X_INK, _O_INK = (136, 136, 136), (204, 51, 51), (34, 102, 187)
_USUAL_SIDE, _SMALLEST_CELL = 384, 20
_RADIUS, _STROKE = 0.27, 0.05  # as parts of a cell's side


def pixels(board: Board, height: int | None = None, width: int | None = None) -> NDArray[np.uint8]:
    """Return ``(height, width, 3)`` pixels. By default both are even, as video encoders need."""
    columns, rows, corners = layout_of(board.rules)
    # A gap is a quarter or a half of a cell, and must come to an even number of pixels too.
    unit = 2 if columns == board.rules.cols else 8
    longest = _USUAL_SIDE * min(board.rules.layers, 2)
    usual_side = int(max(longest / max(rows, columns), _SMALLEST_CELL)) // unit * unit
    height = height or round(rows * usual_side)
    width = width or max(round(height * columns / rows), 1)
    side = int(np.ceil(height / rows))

    papers = {cell: _CLOSED[code] for cells, code in closed_blocks(board).items() for cell in cells}
    papers |= dict.fromkeys(allowed_cells(board), _ALLOWED)
    papers |= dict.fromkeys(board.winning_line, _WINNING)
    picture = np.full((int(rows * side), int(columns * side), 3), _GRID, np.uint8)
    for cell, ((x, y), mark) in enumerate(zip(corners, cells_of(board), strict=True)):
        top, left = int(y * side), int(x * side)
        picture[top : top + side, left : left + side] = _tiles(side, papers.get(cell, _PLAIN))[mark]
    # Whole tiles may come to a few pixels too many, and those are dropped evenly.
    ys = np.arange(height) * picture.shape[0] // height
    xs = np.arange(width) * picture.shape[1] // width
    return picture.take(ys, axis=0).take(xs, axis=1)


@lru_cache(8)
def _tiles(side: int, paper: tuple[int, int, int]) -> NDArray[np.uint8]:
    """Return an empty cell, an X and an O."""
    y, x = np.abs((np.indices((side, side)) + 0.5) / side - 0.5)
    along = np.minimum((x + y) / 2, _RADIUS)
    # How far each pixel is from the middle of a stroke.
    distances = np.ones_like(x), np.hypot(x - along, y - along), np.abs(np.hypot(x, y) - _RADIUS)
    tiles = []
    for distance, ink in zip(distances, (paper, _X_INK, _O_INK), strict=True):
        cover = np.clip((_STROKE - distance) * side + 0.5, 0, 1)[..., None]
        tile = cover * ink + (1 - cover) * paper
        tile[[0, -1]] = tile[:, [0, -1]] = _GRID
        tiles.append(tile)
    return np.array(tiles).round().astype(np.uint8)
