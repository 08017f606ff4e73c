"""Paints the board: its lines, its coordinates and its cells."""

from curses import A_BOLD, A_DIM, A_UNDERLINE

from ttt.player import Player
from ttt.tui._canvas import Canvas, ColorPair, longest_within
from ttt.tui._figures import figure
from ttt.tui._layout import Box, Layout
from ttt.tui._scene import Scene

_CURSOR_INKS = {None: ColorPair.CURSOR, Player.X: ColorPair.CURSOR_X, Player.O: ColorPair.CURSOR_O}
_HINT_INKS = {"win": ColorPair.GOOD, "loss": ColorPair.BAD}


def paint_board(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    if layout.size.border:
        _paint_lines(canvas, layout, A_DIM if scene.match.keys.columns else 0)
    if layout.grid.left:
        _paint_coordinates(canvas, layout, scene)
    cells = layout.cells(scene.board.rules)
    for cell, box in cells.items():
        if owner := scene.board[cell]:
            rows = figure(owner, box.height, blocks=canvas.has_blocks)
        else:
            rows = _free_cell_text(scene, cell, box, layout.size.border)
            if cell == scene.starred:
                rows[-1] = _starred(rows[-1], box.width - (not layout.size.border))
        canvas.fill(box, rows, _cell_style(canvas, scene, cell))
    if scene.last_cell in cells:
        _mark_last_move(canvas, layout, scene, scene.last_cell, cells[scene.last_cell])


def side_style(canvas: Canvas, side: Player) -> int:
    return canvas.inks[ColorPair.X if side is Player.X else ColorPair.O]


def _paint_lines(canvas: Canvas, layout: Layout, style: int) -> None:
    def across(left: str, fill: str, joint: str, right: str) -> str:
        return left + joint.join([fill * layout.size.width] * len(layout.cols)) + right

    row_of_cells = [across(*"│ ││")] * layout.size.height
    lines = [across(*"┌─┬┐"), *[*row_of_cells, across(*"├─┼┤")] * len(layout.rows)]
    lines[-1] = across(*"└─┴┘")
    canvas.fill(layout.grid, lines, style)


def _paint_coordinates(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    """Label the rows and columns, those of the cursor in bold, and point to any out of view."""
    rules, rows, cols, grid = scene.board.rules, layout.rows, layout.cols, layout.grid
    here = (None, None) if scene.cursor is None else divmod(scene.cursor, rules.cols)
    for row in rows if scene.match.keys.has_coordinates else ():
        top, _, height, _ = layout.box(row, cols.start)
        canvas.write(
            top + (height - 1) // 2, 0, f"{row + 1:2}", A_BOLD if row == here[0] else A_DIM
        )
    for col in cols:
        box = layout.box(rows.start, col)._replace(top=0, height=1)
        label = scene.match.keys.columns[col][1 - box.width :]  # keeps neighbours apart
        canvas.fill(box, [label], A_BOLD if col == here[1] else A_DIM)
    hidden = rows.start, rules.rows - rows.stop, cols.start, rules.cols - cols.stop
    arrows = "".join(arrow for arrow, count in zip("^v<>", hidden, strict=True) if count)
    canvas.write(0, 0, arrows[: grid.left], A_BOLD)


def _cell_style(canvas: Canvas, scene: Scene, cell: int) -> int:
    board, owner = scene.board, scene.board[cell]
    if board.is_draw or cell in board.winning_line:
        return canvas.inks[scene.result_ink] | A_BOLD
    if cell == scene.cursor and not board.is_over:
        return canvas.inks[_CURSOR_INKS[owner]] | A_BOLD
    if owner:
        return (
            canvas.inks[ColorPair.BAD] if cell in scene.mistakes else side_style(canvas, owner)
        ) | A_BOLD
    if cell in scene.good_cells:
        return canvas.inks[ColorPair.WON] | A_BOLD
    style = A_BOLD if cell == scene.starred else 0
    if scene.hints and (hint := scene.hints.get(cell)):
        return style | (canvas.inks[_HINT_INKS[hint.result]] if hint.result in _HINT_INKS else 0)
    return style or A_DIM


def _starred(text: str, room: int) -> str:
    return longest_within(room, f"{text.rstrip(' .?')}*", "*")


def _free_cell_text(scene: Scene, cell: int, box: Box, border: int) -> list[str]:
    """Return as much of the cell's key and hint as fits."""
    keys = scene.match.keys
    room = box.width if border else max(box.width - 1, 1)  # keeps neighbours apart
    hint = (scene.hints or {}).get(cell)
    if keys.columns:
        return [longest_within(room, *hint.wordings()) if hint else " " if border else "."]
    if scene.hints is None:
        return [keys.labels[cell] if len(keys.labels[-1]) <= room else "."]
    wordings = hint.wordings() if hint else ("?",)
    if box.height > 1:
        return [keys.labels[cell], longest_within(room, *wordings)]
    return [longest_within(room, f"{keys.labels[cell]} {wordings[-1]}", wordings[-1])]


def _mark_last_move(canvas: Canvas, layout: Layout, scene: Scene, cell: int, box: Box) -> None:
    """Give the cell a double frame, or brackets, or where there is room for neither a line."""
    mover, style = scene.board.turn.other, _cell_style(canvas, scene, cell)
    top, left, height, width = box
    middle = left + (width - 1) // 2
    if height == 1:
        canvas.write(top, middle, str(mover), style | A_UNDERLINE)
    if not layout.size.border:
        # Numbers fill a narrow cell, while a dot leaves a blank on each side.
        if width > 2 or (width == 2 and layout.grid.left):
            canvas.write(top, middle - 1, f"[{mover}]", style)
    elif not scene.board.is_over:  # a result has a colour of its own
        style = _cell_style(canvas, scene._replace(cursor=None), cell)
        canvas.write(top - 1, left - 1, f"╔{'═' * width}╗", style)
        canvas.write(top + height, left - 1, f"╚{'═' * width}╝", style)
        for x in (left - 1, left + width):
            canvas.fill(Box(top, x, height, 1), "║" * height, style)
