"""Paints the board: its lines, its labels and its cells."""

from collections.abc import Collection
from curses import A_BOLD, A_DIM, A_UNDERLINE
from typing import NamedTuple

from ttt._formats.moves import MoveLabels, has_numbered_cells
from ttt.board import Board
from ttt.player import Player
from ttt.rules import cell_for_move
from ttt.tui._canvas import Canvas, ColorPair, figure, longest_within
from ttt.tui._layout import LABEL_WIDTH, Box, Layout, cell_at, place_of
from ttt.tui.analysis import Hint

_CURSORS = {None: ColorPair.CURSOR, Player.X: ColorPair.CURSOR_X, Player.O: ColorPair.CURSOR_O}
_HINT_COLORS = {1: ColorPair.GOOD, -1: ColorPair.BAD}
# The top, a row of cells, a line between rows and the bottom: each as left, fill, joint, right.
_PLAIN_GRID = "┌─┬┐", "│ ││", "├─┼┤", "└─┴┘"
_FRAMED_GRID = "╔═╤╗", "║ │║", "╟─┼╢", "╚═╧╝"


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
        small_boards = getattr(rules, "small_boards", None)
        self._block_results = small_boards(board) if small_boards and rules.block_size else []

    def paint(self) -> None:
        layout, last_cell = self._layout, self._position.last_cell
        if layout.cols.origin:
            self._paint_labels()
        for rows, cols, box in layout.grids():
            cells = layout.cells(rows, cols)
            if owner := self._owner_of_block(rows, cols):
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
                canvas.write(y, x - LABEL_WIDTH, numbers[number].rjust(LABEL_WIDTH - 1), style)
        are_hidden = [
            hidden
            for axis in (rows, cols)
            for hidden in (axis.shown.start > 0, axis.shown.stop < len(axis.starts))
        ]
        arrows = "".join(arrow for arrow, hidden in zip("^v<>", are_hidden, strict=True) if hidden)
        canvas.write(0, 0, arrows[:LABEL_WIDTH], A_BOLD)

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

    def _owner_of_block(self, rows: range, cols: range) -> Player | None:
        if not (self._block_results and (size := self._rules.block_size)):
            return None
        block = rows.start // size * (self._rules.cols // size) + cols.start // size
        result = self._block_results[block]
        return Player(result) if result in tuple(Player) else None

    def _paint_won_block(self, box: Box, owner: Player, cells: dict[int, Box]) -> None:
        """Draw one large mark in place of a small board."""
        canvas, position = self._canvas, self._position
        style = canvas.side_style(owner)
        if self._layout.is_ruled:
            inner = box.width - 2
            sides = [f"│{' ' * inner}│"] * (box.height - 2)
            canvas.fill(box, [f"┌{'─' * inner}┐", *sides, f"└{'─' * inner}┘"], style)
            box = Box(box.top + 1, box.left + 1, box.height - 2, inner)
        else:
            self._paint_separators(box)
        if owner is self._board.winner:
            style = canvas.styles[position.result_color]
        rows = figure(owner, box.height, blocks=canvas.has_graphics)
        canvas.fill(box, rows if len(rows[0]) <= box.width else [str(owner)], style | A_BOLD)
        if position.cursor in cells and not self._board.is_over:
            canvas.fill(cells[position.cursor], (), canvas.styles[ColorPair.CURSOR])

    def _text(self, cell: int, box: Box) -> list[str]:
        if owner := self._board[cell]:
            return figure(owner, box.height, blocks=self._canvas.has_graphics)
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
            return (
                styles[position.result_color if owner is board.winner else ColorPair.LOST] | A_BOLD
            )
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
