"""Where the board, the panel and the status line go in a window of any size.

On the screen a board's layers lie side by side, so a cell's *place* is its row within its layer
and its column counted across all the layers.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ttt._formats.moves import has_numbered_cells
from ttt.rules import Rules

LABEL_WIDTH = 3

_GAP = 2
_NARROWEST_PANEL, _WIDEST_PANEL = 12, 28
_PANEL_HEIGHT, _LOWEST_PANEL_BELOW = 13, 7
_NARROWEST_WINDOW_WITH_PANEL = 36
_ORDINARY_WIDTH = 80
_LOWEST_WINDOW_WITH_FOOTER, _LOWEST_WINDOW_WITH_LONG_FOOTER = 4, 10
_SMALLEST_WINDOW_WITH_LABELS = 6, 12

# The height, width and border of a cell.
_SQUARISH = [(4, 11, 1), (4, 9, 1), (3, 7, 1), (2, 6, 1), (2, 5, 1)]
_FLAT_WITH_NUMBERS = [(1, 5, 1), (1, 3, 1), (1, 2, 1), (1, 4, 0), (1, 3, 0), (1, 2, 0)]
_FLAT = [(1, 3, 1), (1, 3, 0), (1, 2, 0)]


class Box(NamedTuple):
    top: int
    left: int
    height: int
    width: int

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def right(self) -> int:
        return self.left + self.width

    def holds(self, y: int, x: int) -> bool:
        return self.top <= y < self.bottom and self.left <= x < self.right


class Axis(NamedTuple):
    """The rows or the columns of places. Each of the `groups` has a grid of its own."""

    groups: list[range]
    size: int  # of a cell
    border: int  # 1 with grid lines, 0 without
    starts: list[int]  # of each cell, if the whole board is in view
    origin: int = 0  # any room before it is for the labels
    shown: range = range(0)

    @classmethod
    def of(cls, groups: list[range], size: int, border: int, gap: int) -> "Axis":
        pitch, between = size + border, gap + border
        starts = [border + i * pitch + n * between for n, group in enumerate(groups) for i in group]
        return cls(groups, size, border, starts)

    @property
    def length(self) -> int:
        return self.starts[-1] + self.size + self.border

    def position(self, index: int) -> int:
        return self.origin + self.border + self.starts[index] - self.starts[self.shown.start]

    def span(self, indexes: range) -> tuple[int, int]:
        """Return where some rows or columns begin, with their border, and how far they reach."""
        start = self.position(indexes[0]) - self.border
        return start, self.position(indexes[-1]) + self.size + self.border - start

    def shown_groups(self) -> list[range]:
        first, stop = self.shown.start, self.shown.stop
        parts = (range(max(group.start, first), min(group.stop, stop)) for group in self.groups)
        return list(filter(None, parts))

    def scrolled(self, origin: int, room: int, first: int, wanted: Sequence[int]) -> "Axis":
        """Show the cells from `first` on, but move as little as shows each `wanted` one in turn."""
        count = len(self.starts)

        def last(first: int) -> int:
            return max(bisect_right(self.starts, self.starts[first] + room - self.size) - 1, first)

        first, margin = min(first, count - 1), min(2, last(0) // 2)  # a cell and its neighbours
        for index in wanted:
            first = min(first, max(index - margin, 0))
            while first < index and last(first) < min(index + margin, count - 1):
                first += 1
        while first and last(first - 1) == count - 1:
            first -= 1
        return self._replace(origin=origin, shown=range(first, last(first) + 1))


class Layout(NamedTuple):
    rules: Rules
    rows: Axis
    cols: Axis
    panel: Box | None
    status: Box

    @property
    def is_ruled(self) -> bool:
        return bool(self.rows.border)

    def cells(self, rows: range | None = None, cols: range | None = None) -> dict[int, Box]:
        """Return the box of each cell in these rows and columns, or else of each one in view."""
        size = self.rows.size, self.cols.size
        return {
            cell_at(self.rules, row, col): Box(
                self.rows.position(row), self.cols.position(col), *size
            )
            for row in rows or self.rows.shown
            for col in cols or self.cols.shown
        }

    def grids(self) -> Iterator[tuple[range, range, Box]]:
        """Yield the rows, the columns and the box of each layer or block that is in view."""
        for rows in self.rows.shown_groups():
            for cols in self.cols.shown_groups():
                (top, height), (left, width) = self.rows.span(rows), self.cols.span(cols)
                yield rows, cols, Box(top, left, height, width)


def place_of(rules: Rules, cell: int) -> tuple[int, int]:
    row, col = divmod(cell, rules.cols)
    layer, row = divmod(row, rules.rows // rules.layers)
    return row, layer * rules.cols + col


def cell_at(rules: Rules, row: int, col: int) -> int:
    layer, col = divmod(col, rules.cols)
    return (layer * (rules.rows // rules.layers) + row) * rules.cols + col


def arrange(
    rules: Rules,
    window: Box,
    *,
    panel: bool,
    is_wordy: bool,
    corner: tuple[int, int],
    wanted: Sequence[int],
) -> Layout:
    """Return the largest board that fits. If none does, scroll from `corner` to `wanted` cells.

    In a narrow window, a status line that `is_wordy` gets several rows.
    """
    height, width = window.height, window.width
    has_footer = height >= _LOWEST_WINDOW_WITH_FOOTER
    lowest, narrowest = _SMALLEST_WINDOW_WITH_LABELS
    top = left = 0
    if not has_numbered_cells(rules) and height >= lowest and width >= narrowest:
        top, left = 2 if rules.gravity else 1, LABEL_WIDTH
    footer_rows = 1 if has_footer else 0
    if is_wordy and width < _ORDINARY_WIDTH and height >= _LOWEST_WINDOW_WITH_LONG_FOOTER:
        footer_rows = 3
    room = height - top - footer_rows
    # Layers side by side need the whole width, and leave room for the panel below.
    is_beside = panel and rules.layers == 1 and width >= _NARROWEST_WINDOW_WITH_PANEL
    kept = _panel_width(width) + _GAP if is_beside else 0
    rows, cols = _largest(rules, room, width - left - kept) or _axes(rules, 1, 2 if left else 1, 0)

    places = [place_of(rules, cell) for cell in wanted]
    rows = rows.scrolled(top, room, corner[0], [row for row, _ in places])
    cols = cols.scrolled(left, width - left, corner[1], [col for _, col in places])
    bottom, right = sum(rows.span(rows.shown)), sum(cols.span(cols.shown))
    beside = Box(0, right + _GAP, bottom, width - right - _GAP)
    if not has_footer:
        return Layout(rules, rows, cols, None, beside)

    box, lowest_row = None, height - max(footer_rows, 2)  # the footer comes first
    if panel and beside.width >= _NARROWEST_PANEL:
        box = beside._replace(height=max(bottom, min(lowest_row, _PANEL_HEIGHT)))
    elif panel and width >= _NARROWEST_PANEL and lowest_row - bottom > _LOWEST_PANEL_BELOW:
        box = Box(bottom + 1, 0, min(lowest_row - bottom - 1, _PANEL_HEIGHT), width)
    bottom = box.bottom if box else bottom
    return Layout(rules, rows, cols, box, Box(bottom, 0, height - bottom, width))


def _panel_width(window_width: int) -> int:
    return min(_NARROWEST_PANEL + max(window_width - _ORDINARY_WIDTH, 0), _WIDEST_PANEL)


def _largest(rules: Rules, height: int, width: int) -> tuple[Axis, Axis] | None:
    """Return the largest cells that fit. A board that is too tall for any has no grid lines."""
    large = [(tall, 2 * tall + 3, 1) for tall in range(height * rules.layers // rules.rows, 4, -1)]
    for size in large + _SQUARISH + (_FLAT_WITH_NUMBERS if has_numbered_cells(rules) else _FLAT):
        rows, cols = _axes(rules, *size)
        if cols.length <= width and (rows.length <= height or not rows.border):
            return rows, cols
    return None


def _axes(rules: Rules, height: int, width: int, border: int) -> tuple[Axis, Axis]:
    def groups(count: int, size: int) -> list[range]:
        return [range(start, min(start + size, count)) for start in range(0, count, size)]

    rows = groups(rules.rows // rules.layers, rules.block_size or rules.rows)
    if rules.layers > 1:  # each layer has row numbers of its own
        cols, gap = groups(rules.cols * rules.layers, rules.cols), LABEL_WIDTH
    else:
        cols, gap = groups(rules.cols, rules.block_size or rules.cols), 1
    return Axis.of(rows, height, border, 1 - border), Axis.of(cols, width, border, gap)
