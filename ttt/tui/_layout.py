"""Where the board, the pane and the status line go in a window of any size."""

from typing import NamedTuple

from ttt.rules import Rules


class Box(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    def holds(self, y: int, x: int) -> bool:
        return 0 <= y - self.top < self.height and 0 <= x - self.left < self.width


class CellSize(NamedTuple):
    height: int
    width: int
    border: int  # 1 with grid lines, 0 without

    def of_board(self, rows: int, cols: int) -> tuple[int, int]:
        height, width, border = self
        return rows * (height + border) + border, cols * (width + border) + border


class Layout(NamedTuple):
    size: CellSize
    cells: dict[int, Box]  # the cells in view
    pane: Box | None
    status: Box


_RULED = ((6, 15), (5, 13), (4, 11), (4, 9), (3, 7), (2, 6), (2, 5), (1, 5), (1, 3), (1, 2))
_SIZES = [CellSize(*size, 1) for size in _RULED] + [CellSize(1, width, 0) for width in (4, 3, 2, 1)]
_GAP = 2
_NARROWEST_PANE = 12
_PANE_HEIGHT = 13
_NARROWEST_WINDOW_WITH_PANE = 36
_LOWEST_WINDOW_WITH_FOOTER = 4


def arrange(rules: Rules, height: int, width: int, cursor: int) -> Layout:
    """Return the largest board that fits, or else the part of it that holds the cursor."""
    has_footer = height >= _LOWEST_WINDOW_WITH_FOOTER
    room = height - 1 if has_footer else height
    wants_pane = width >= _NARROWEST_WINDOW_WITH_PANE
    beside_pane = width - _GAP - _NARROWEST_PANE if wants_pane else width
    rows, cols = min(rules.rows, room), min(rules.cols, width)
    size = _largest(rows, cols, room, beside_pane) or _SIZES[-1]
    if rows < rules.rows:  # a part of a board has no frame
        size = size._replace(height=1, width=min(size.width, 4), border=0)

    first_row = _page_start(cursor // rules.cols, rows, rules.rows)
    first_col = _page_start(cursor % rules.cols, cols, rules.cols)
    cells = {
        (first_row + row) * rules.cols + first_col + col: Box(
            *size.of_board(row, col), size.height, size.width
        )
        for row in range(rows)
        for col in range(cols)
    }

    bottom, right = size.of_board(rows, cols)
    side = Box(0, right + _GAP, bottom, width - right - _GAP)
    if not has_footer:
        return Layout(size, cells, None, side)
    # A low board leaves the pane the rows that the two lines of the footer do not need.
    footer = max(bottom, min(height - 2, _PANE_HEIGHT))
    pane = side._replace(height=footer) if side.width >= _NARROWEST_PANE else None
    top = footer if pane else bottom
    return Layout(size, cells, pane, Box(top, 0, height - top, width))


def _largest(rows: int, cols: int, height: int, width: int) -> CellSize | None:
    for size in _SIZES:
        board_height, board_width = size.of_board(rows, cols)
        if board_height <= height and board_width <= width:
            return size
    return None


def _page_start(position: int, visible: int, total: int) -> int:
    return min(position - position % visible, total - visible)
