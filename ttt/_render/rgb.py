"""A board as an array of pixels, for the environments. Needs NumPy."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt.board import Board, cells_of

_PAPER, _WON, _GRID = (255, 255, 255), (200, 240, 200), (136, 136, 136)
_X_INK, _O_INK = (204, 51, 51), (34, 102, 187)
_USUAL_SIDE, _SMALLEST_CELL = 384, 20
_RADIUS, _STROKE = 0.27, 0.05  # as parts of a cell's side


def pixels(board: Board, height: int | None = None) -> NDArray[np.uint8]:
    """Return ``(height, width, 3)`` pixels. By default both are even, as video encoders need."""
    rows, cols = board.rules.rows, board.rules.cols
    height = height or rows * max(_USUAL_SIDE // max(rows, cols) // 2 * 2, _SMALLEST_CELL)
    side, width = -(-height // rows), max(round(height * cols / rows), 1)
    kinds = np.array(list(cells_of(board)))
    kinds[list(board.winning_line)] += 3
    tiles = _tiles(side)[kinds.reshape(rows, cols)]
    picture: NDArray[np.uint8] = tiles.swapaxes(1, 2).reshape(rows * side, cols * side, 3)
    # Whole tiles may come to a few pixels too many, and those are dropped evenly.
    ys, xs = np.arange(height) * rows * side // height, np.arange(width) * cols * side // width
    return picture.take(ys, axis=0).take(xs, axis=1)


@lru_cache(4)
def _tiles(side: int) -> NDArray[np.uint8]:
    """Return an empty cell, an X and an O, and then the same on a winning line."""
    y, x = np.abs((np.indices((side, side)) + 0.5) / side - 0.5)
    along = np.minimum((x + y) / 2, _RADIUS)
    # How far each pixel is from the middle of a stroke.
    distances = np.ones_like(x), np.hypot(x - along, y - along), np.abs(np.hypot(x, y) - _RADIUS)
    tiles = []
    for paper in (_PAPER, _WON):
        for distance, ink in zip(distances, (paper, _X_INK, _O_INK), strict=True):
            cover = np.clip((_STROKE - distance) * side + 0.5, 0, 1)[..., None]
            tiles.append(cover * ink + (1 - cover) * paper)
            tiles[-1][[0, -1]] = tiles[-1][:, [0, -1]] = _GRID
    return np.array(tiles).round().astype(np.uint8)
