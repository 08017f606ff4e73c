"""Paints a scene: the board, and the words around it. It changes nothing."""

from curses import A_BOLD, A_DIM, A_UNDERLINE
from textwrap import wrap

from ttt.player import Player
from ttt.rules import Rules
from ttt.tui._canvas import Canvas, ColorPair, longest_within, width_of
from ttt.tui._grid import paint_board, side_style
from ttt.tui._layout import Box, Layout
from ttt.tui._scene import Scene
from ttt.tui.match import Match

_WIDEST_SCORE = 22
_ROOMY_PANE_HEIGHT = 12


def paint(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    paint_board(canvas, layout, scene)
    if pane := layout.pane:
        used = _paint_score(canvas, pane, scene.match)
        _paint_log(canvas, pane._replace(top=pane.top + used, height=pane.height - used), scene)
    _paint_status(canvas, layout, scene)
    if scene.help:
        _paint_help(canvas, layout.pane, scene.help)


def _paint_score(canvas: Canvas, pane: Box, match: Match) -> int:
    """Paint the title and the score if there is room, and return the rows used."""
    lines: list[tuple[str, int]] = []
    if pane.height >= _ROOMY_PANE_HEIGHT:
        goal = longest_within(
            pane.width, f"{match.goal} wins", match.goal, match.goal.removesuffix(" in a row")
        )
        lines += [(_title(match.board.rules), A_BOLD), (goal, A_DIM), ("", 0)]
    if pane.height > len(Player) + 2:
        width, score = min(pane.width, _WIDEST_SCORE), match.score()
        for side in (*Player, None):
            count = f" {score[side]}"
            name = longest_within(width - len(count), *_names(match, side))
            while name and width_of(name + count) > width:
                name = name[:-1]
            style = side_style(canvas, side) | A_BOLD if side else 0
            lines.append((name + count.rjust(width - width_of(name)), style))
        lines.append(("", 0))
    for y, (text, style) in enumerate(lines, pane.top):
        canvas.write(y, pane.left, text, style, pane)
    return len(lines)


def _title(rules: Rules) -> str:
    if rules.gravity:
        return "Connect Four" if rules.k == 4 else f"Connect {rules.k}"
    return "Gomoku" if rules.k == 5 and min(rules.rows, rules.cols) > 5 else "Tic-tac-toe"


def _names(match: Match, side: Player | None) -> list[str]:
    """Return what to call a side in the score, longest first."""
    if side is None:
        return ["   Drawn"]
    if side in match.given_names:
        return [f"{side}  {match.name(side)}"]
    if side not in match.agents:
        return [f"{side}  {'You' if match.agents else 'Player'}"]
    level = match.level(side)
    return [f"{side}  AI ({level})", f"{side}  {level}"] if level else [f"{side}  AI"]


def _paint_log(canvas: Canvas, box: Box, scene: Scene) -> None:
    """List the moves as far as the one on show, a column for each side if both fit."""
    match, cells = scene.match, scene.match.marked_cells
    widest_name = max(width_of(match.name(side)) for side in Player)
    column = widest_name + len(f" -> {match.keys.labels[-1]} ? ")
    columns = 2 if 2 * column - 1 <= box.width else 1
    current = 0 if scene.last_cell is None else cells.index(scene.last_cell)
    first_row = max(current // columns + 1 - box.height, 0)
    for i, cell in enumerate(cells[first_row * columns :]):
        text, style = match.entry(cell), side_style(canvas, match.board[cell] or Player.X)
        text = longest_within(box.width - 2, text, f"{match.board[cell]} -> {match.label(cell)}")
        if cell in scene.mistakes:
            text, style = f"{text} ?", canvas.inks[ColorPair.BAD]
        elif cell in scene.doubts:
            text += " ~"
        if cell == scene.last_cell:
            style |= A_BOLD | (A_UNDERLINE if cell != cells[-1] else 0)
        canvas.write(box.top + i // columns, box.left + i % columns * column, text, style, box)


def _paint_status(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    match, box = scene.match, layout.status
    if box.width < 1:
        return
    text, style = scene.notice or match.status(), A_BOLD
    if match.failure:
        style |= canvas.inks[ColorPair.BAD]
    elif match.board.is_over and not scene.notice:
        style |= canvas.inks[scene.result_ink]
    elif not (layout.pane or scene.notice) and scene.last_cell is not None:
        text = longest_within(box.width, f"{match.entry(scene.last_cell)}  {text}", text)

    lines = wrap(text, box.width)[: canvas.box.height if scene.notice else box.height]
    top = min(box.top, canvas.box.height - len(lines))  # a long notice rises over the board
    for y, line in enumerate(lines, top):
        canvas.fill(Box(y, box.left, 1, box.width))
        canvas.write(y, box.left, line, style)
    y, indent = top + len(lines), 0
    if y == canvas.box.height:  # no row is left for the reminder, so it shares the last one
        y, indent = y - 1, width_of(lines[-1]) + 3
    for reminder in map(str.splitlines, scene.reminders):
        if y + len(reminder) <= canvas.box.height and indent + max(map(len, reminder)) <= box.width:
            for row, line in enumerate(reminder, y):
                canvas.write(row, box.left + indent, line, A_DIM)
            return


def _paint_help(canvas: Canvas, pane: Box | None, entries: dict[str, str]) -> None:
    lines = [f"{keys:<13}{action}" for keys, action in entries.items()]
    fits = pane and pane.height >= len(lines) and pane.width >= max(map(len, lines))
    box = pane if pane and fits else canvas.box
    canvas.fill(box)
    for y, (keys, line) in enumerate(zip(entries, lines, strict=True), box.top):
        canvas.write(y, box.left, line)
        canvas.write(y, box.left, keys, A_BOLD)
