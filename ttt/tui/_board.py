"""Fits a board of any rules into a window of any size, and paints it.

On the screen a board's layers lie side by side, so a cell's *place* is its row within its layer
and its column counted across all the layers.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from curses import A_BOLD, A_DIM, A_UNDERLINE
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from ttt._formats.notation import folded
from ttt._formats.options import MoveLabels, has_numbered_cells
from ttt._render import closed_blocks
from ttt.board import Board
from ttt.player import Player
from ttt.rules import Rules, cell_for_move
from ttt.tui._drawing import Box, Canvas, ColorPair, longest_within
from ttt.tui.analysis import Hint

_LABEL_WIDTH = 3
_GAP = 2
_NARROWEST_PANEL, _WIDEST_PANEL = 12, 28
_PANEL_HEIGHT, _PANEL_HEIGHT_BELOW = 13, 8
_NARROWEST_WINDOW_WITH_PANEL = 36
_ORDINARY_WIDTH = 80
_LOWEST_WINDOW_WITH_FOOTER, _LOWEST_WINDOW_WITH_LONG_FOOTER = 4, 10
_SMALLEST_WINDOW_WITH_LABELS = 6, 12

# The height, width and border of a cell.
_SQUARISH = [(4, 11, 1), (4, 9, 1), (3, 7, 1), (2, 6, 1), (2, 5, 1)]
_FLAT_WITH_NUMBERS = [(1, 5, 1), (1, 3, 1), (1, 2, 1), (1, 4, 0), (1, 3, 0), (1, 2, 0)]
_FLAT = [(1, 3, 1), (1, 3, 0), (1, 2, 0)]

_CURSORS = {None: ColorPair.CURSOR, Player.X: ColorPair.CURSOR_X, Player.O: ColorPair.CURSOR_O}
_HINT_COLORS = {1: ColorPair.GOOD, -1: ColorPair.BAD}
# The top, a row of cells, a line between rows and the bottom: each as left, fill, joint, right.
_PLAIN_GRID = "┌─┬┐", "│ ││", "├─┼┤", "└─┴┘"
_FRAMED_GRID = "╔═╤╗", "║ │║", "╟─┼╢", "╚═╧╝"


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
        top, left = 2 if rules.gravity else 1, _LABEL_WIDTH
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
    elif panel and width >= _NARROWEST_PANEL and lowest_row - bottom > _PANEL_HEIGHT_BELOW:
        box = Box(bottom + 1, 0, _PANEL_HEIGHT_BELOW, width)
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
    rows = folded(range(rules.rows // rules.layers), rules.block_size or rules.rows)
    if rules.layers > 1:  # each layer has row numbers of its own
        cols, gap = folded(range(rules.cols * rules.layers), rules.cols), _LABEL_WIDTH
    else:
        cols, gap = folded(range(rules.cols), rules.block_size or rules.cols), 1
    return Axis.of(rows, height, border, 1 - border), Axis.of(cols, width, border, gap)


class Position(NamedTuple):
    """A board, and all that is shown on it. Each number is a cell, even under gravity."""

    board: Board
    labels: MoveLabels
    is_lost: bool  # by a person, to an agent
    last_cell: int | None
    cursor: int | None
    hints: dict[int, Hint] | None
    starred: int | None  # the engine's choice
    mistakes: Collection[int] = ()
    good_cells: Collection[int] = ()

    @property
    def result_color(self) -> ColorPair:
        return ColorPair.LOST if self.is_lost or self.board.is_draw else ColorPair.WON


def cell_for(board: Board, move: int) -> int:
    """Return where to show a move: where its mark would go, or on the mark that is in its way."""
    return move if board[move] else cell_for_move(board.rules, board.state, move)


class BoardPainter:
    def __init__(self, canvas: Canvas, layout: Layout, position: Position) -> None:
        self._canvas, self._layout, self._position = canvas, layout, position
        self._board = board = position.board
        self._rules = rules = board.rules
        self._allowed = {cell_for(board, move) for move in board.legal_moves}
        free = {cell_for(board, move) for move in range(rules.move_count) if not board[move]}
        self._forbidden = set() if board.is_over else free - self._allowed
        # In ultimate, and any game like it, each block is a small board that can be won.
        won = {cells: code for cells, code in closed_blocks(board).items() if code in tuple(Player)}
        self._block_owners = {cell: Player(won[cells]) for cells in won for cell in cells}

    def paint(self) -> None:
        layout, last_cell = self._layout, self._position.last_cell
        if layout.cols.origin:
            self._paint_labels()
        for rows, cols, box in layout.grids():
            cells = layout.cells(rows, cols)
            if owner := self._block_owners.get(min(cells)):
                self._paint_won_block(box, owner, cells)
                continue
            self._paint_lines(rows, cols, box, is_open=not self._allowed.isdisjoint(cells))
            for cell, cell_box in cells.items():
                self._canvas.fill(cell_box, self._text(cell, cell_box), self._style(cell))
            if last_cell in cells:
                self._mark_last_move(last_cell, cells[last_cell])

    def _paint_labels(self) -> None:
        """Label the rows and columns, those of the cursor in bold, and point to any out of view."""
        canvas, rules, (_, rows, cols, _, _) = self._canvas, self._rules, self._layout
        labels, cursor = self._position.labels, self._position.cursor
        letters, numbers = labels.column_labels(rules), labels.row_labels(rules)
        cursor_col = None if cursor is None else place_of(rules, cursor)[1]
        # Between layers, a number stands close to the frame of its own layer.
        label_width = _LABEL_WIDTH if rules.layers > 1 and cols.border else _LABEL_WIDTH - 1
        for col in cols.shown:
            box = Box(0, cols.position(col), 1, cols.size)
            style = A_BOLD if col == cursor_col else A_DIM
            canvas.fill(box, [letters[col % rules.cols]], style)
            if rules.gravity and len(key := str(col + 1)) < cols.size + cols.border:
                canvas.fill(box._replace(top=1), [key], style)
            if rules.gravity or (col % rules.cols and col != cols.shown.start):
                continue
            for row in rows.shown:
                number = cell_at(rules, row, col) // rules.cols
                style = A_BOLD if cursor is not None and cursor // rules.cols == number else A_DIM
                y, x = rows.position(row) + (rows.size - 1) // 2, box.left - cols.border
                canvas.write(y, x - _LABEL_WIDTH, numbers[number].rjust(label_width), style)
        are_hidden = [
            hidden
            for axis in (rows, cols)
            for hidden in (axis.shown.start > 0, axis.shown.stop < len(axis.starts))
        ]
        arrows = "".join(arrow for arrow, hidden in zip("^v<>", are_hidden, strict=True) if hidden)
        canvas.write(0, 0, arrows[:_LABEL_WIDTH], A_BOLD)

    def _paint_lines(self, rows: range, cols: range, box: Box, is_open: bool) -> None:
        """Draw a grid. Among blocks, those where the next move may go have a bright frame."""
        canvas, layout = self._canvas, self._layout
        if not layout.is_ruled:
            self._paint_separators(box)
            return
        grid, style = _PLAIN_GRID, 0 if has_numbered_cells(self._rules) else A_DIM
        if self._rules.block_size and is_open:
            grid, style = _FRAMED_GRID, canvas.side_style(self._board.turn) | A_BOLD
        top, middle, between, bottom = (
            left + joint.join([fill * layout.cols.size] * len(cols)) + right
            for left, fill, joint, right in map(list, grid)
        )
        lines = [top, *([middle] * layout.rows.size + [between]) * len(rows)]
        canvas.fill(box, [*lines[:-1], bottom], style)

    def _paint_separators(self, box: Box) -> None:
        """Without grid lines, a single line parts a block from those above and to its left."""
        canvas, layout = self._canvas, self._layout
        is_below = box.top > layout.rows.origin
        is_beside = box.left > layout.cols.origin and self._rules.layers == 1
        if is_below:
            canvas.write(box.top - 1, box.left, "─" * box.width, A_DIM)
        if is_beside:
            canvas.fill(Box(box.top, box.left - 1, box.height, 1), "│" * box.height, A_DIM)
        if is_below and is_beside:
            canvas.write(box.top - 1, box.left - 1, "┼", A_DIM)

    def _paint_won_block(self, box: Box, owner: Player, cells: dict[int, Box]) -> None:
        """Draw one large mark in place of a small board."""
        canvas, position = self._canvas, self._position
        if self._layout.is_ruled:
            inner = box.width - 2
            sides = [f"│{' ' * inner}│"] * (box.height - 2)
            canvas.fill(box, [f"┌{'─' * inner}┐", *sides, f"└{'─' * inner}┘"], A_DIM)
            box = Box(box.top + 1, box.left + 1, box.height - 2, inner)
        else:
            self._paint_separators(box)
        style = canvas.side_style(owner)
        if owner is self._board.winner:
            style = canvas.styles[position.result_color]
        rows = _figure(owner, box.height, blocks=canvas.has_graphics)
        canvas.fill(box, rows if len(rows[0]) <= box.width else [str(owner)], style | A_BOLD)
        if position.cursor in cells and not self._board.is_over:
            canvas.fill(cells[position.cursor], (), canvas.styles[ColorPair.CURSOR])

    def _text(self, cell: int, box: Box) -> list[str]:
        if owner := self._board[cell]:
            return _figure(owner, box.height, blocks=self._canvas.has_graphics)
        room = box.width if self._layout.is_ruled else max(box.width - 1, 1)  # keeps cells apart
        if cell in self._forbidden:  # among blocks most cells are, so the others stand out instead
            return [] if self._rules.block_size else ["░" * room] * box.height
        rows = self._free_text(cell, room, box.height)
        if cell == self._position.starred:
            rows[-1] = longest_within(room, f"{rows[-1].rstrip(' .·?')}*", "*")
        return rows

    def _free_text(self, cell: int, room: int, height: int) -> list[str]:
        """Return as much of a free cell's number and hint as fits."""
        hints = self._position.hints
        hint = hints.get(cell) if hints else None
        if not has_numbered_cells(self._rules):
            if hint:
                return [longest_within(room, *hint.wordings())]
            if not self._layout.is_ruled:
                return ["."]
            return ["·" if self._rules.block_size and cell in self._allowed else " "]
        number = self._position.labels.label(cell, self._rules)
        if hints is None:
            return [number]
        wordings = hint.wordings() if hint else ("?",)
        if height > 1:
            return [number, longest_within(room, *wordings)]
        return [longest_within(room, f"{number} {wordings[-1]}", wordings[-1])]

    def _style(self, cell: int, *, with_cursor: bool = True) -> int:
        styles, board, position = self._canvas.styles, self._board, self._position
        owner = board[cell]
        if board.winner and cell in board.winning_line:  # in misère it is the loser's line
            color = position.result_color if owner is board.winner else ColorPair.LOST
            return styles[color] | A_BOLD
        if board.is_draw and has_numbered_cells(self._rules):
            return styles[position.result_color] | A_BOLD
        if with_cursor and cell == position.cursor and not board.is_over:
            return styles[_CURSORS[owner]] | A_BOLD
        if cell in position.mistakes:
            return styles[ColorPair.BAD] | A_BOLD
        if owner:
            return self._canvas.side_style(owner) | A_BOLD
        if cell in position.good_cells:
            return styles[ColorPair.WON] | A_BOLD
        style = A_BOLD if cell == position.starred else 0
        if position.hints and (hint := position.hints.get(cell)):
            return style | (styles[_HINT_COLORS[hint.value]] if hint.value else 0)
        return A_BOLD if self._rules.block_size and cell in self._allowed else style or A_DIM

    def _mark_last_move(self, cell: int, box: Box) -> None:
        """Give the cell a double frame, or brackets, or where there is room for neither a line."""
        canvas, layout, style = self._canvas, self._layout, self._style(cell)
        mover, (top, left, height, width) = self._board.turn.other, box
        middle = left + (width - 1) // 2
        if height == 1:
            canvas.write(top, middle, str(mover), style | A_UNDERLINE)
        if not layout.is_ruled or (self._rules.block_size and height == 1):
            # A dot leaves a blank on each side, while a number fills a narrow cell.
            if width > 2 or (width == 2 and layout.cols.origin):
                canvas.write(top, middle - 1, f"[{mover}]", style)
        elif not self._board.is_over:  # a result has a colour of its own
            style = self._style(cell, with_cursor=False)
            canvas.write(top - 1, left - 1, f"╔{'═' * width}╗", style)
            canvas.write(top + height, left - 1, f"╚{'═' * width}╝", style)
            for x in (left - 1, left + width):
                canvas.fill(Box(top, x, height, 1), "║" * height, style)


# The large X and O, side by side, for each height of cell.
_BLOCKS = {
    6: """
▄▄       ▄▄|   ▄▄▄▄▄   |
▀██▄   ▄██▀| ▄██▀▀▀██▄ |
  ▀██▄██▀  |██▀     ▀██|
  ▄██▀██▄  |██▄     ▄██|
▄██▀   ▀██▄| ▀██▄▄▄██▀ |
▀▀       ▀▀|   ▀▀▀▀▀   |""",
    5: """
▄▄     ▄▄|  ▄▄▄▄▄  |
 ▀█▄ ▄█▀ |▄█▀   ▀█▄|
   ███   |██     ██|
 ▄█▀ ▀█▄ |▀█▄   ▄█▀|
▀▀     ▀▀|  ▀▀▀▀▀  |""",
    4: """
▄▄   ▄▄|  ▄▄▄  |
 ▀█▄█▀ |▄█▀ ▀█▄|
 ▄█▀█▄ |▀█▄ ▄█▀|
▀▀   ▀▀|  ▀▀▀  |""",
    3: """
▀▄ ▄▀|▄▀▀▀▄|
 ▄▀▄ |█   █|
▀   ▀| ▀▀▀ |""",
    2: """
▀▄▄▀|▄▀▀▄|
▄▀▀▄|▀▄▄▀|""",
}

_LETTERS = {
    4: """
XX     XX|  OOOOO  |
  XX XX  |OO     OO|
  XX XX  |OO     OO|
XX     XX|  OOOOO  |""",
    3: """
X   X| OOO |
  X  |O   O|
X   X| OOO |""",
}


@lru_cache(maxsize=8)
def _figure(player: Player, height: int, *, blocks: bool) -> list[str]:
    """Return the rows of a mark for a cell of that height. Without `blocks` they are ASCII."""
    if height > max(_BLOCKS):
        return _traced(player, height, " ▀▄█" if blocks else f"   {player}")
    art = _BLOCKS.get(height) if blocks else _LETTERS.get(min(height, 4))
    if art is None:
        return [str(player)]
    return [row.split("|")[player is Player.O] for row in art.splitlines()[1:]]


def _traced(player: Player, height: int, shades: str) -> list[str]:
    """Draw a mark in square dots, two to a character: none, the upper, the lower or both."""
    radius, stroke = round(height * 0.8), height / 4

    def is_inked(y: float, x: int) -> bool:
        if player is Player.O:
            return radius - stroke < hypot(y, x) <= radius + 0.3
        return abs(y) < radius and abs(abs(y) - abs(x)) < 0.8 * stroke

    return [
        "".join(
            shades[is_inked(y + 0.5, x) + 2 * is_inked(y + 1.5, x)]
            for x in range(-radius - 1, radius + 2)
        )
        for y in range(-height, height, 2)
    ]
