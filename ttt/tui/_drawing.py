"""Paints a match. It changes nothing."""

from curses import A_BOLD, A_DIM, A_UNDERLINE
from textwrap import wrap
from typing import NamedTuple

from ttt.agents._builtin import builtin_name
from ttt.agents._engine import Engine
from ttt.player import Player
from ttt.rules import STANDARD
from ttt.tui._canvas import Canvas, Ink
from ttt.tui._figures import figure
from ttt.tui._flow import Match
from ttt.tui._hints import Hint
from ttt.tui._layout import Box, Layout

_MARK_INKS = {Player.X: Ink.X, Player.O: Ink.O}
_CURSOR_INKS = {None: Ink.CURSOR, Player.X: Ink.CURSOR_X, Player.O: Ink.CURSOR_O}
_HINT_INKS = {"win": Ink.GOOD, "loss": Ink.BAD}
_WIDEST_SCORE = 22
_ROOMY_PANE_HEIGHT = 12
_REMINDERS = (
    "arrows move   Enter marks   u undo   r restart   a analyze   ? help   q quit",
    "u undo  r restart  ? help  q quit",
    "? help",
)


class Scene(NamedTuple):
    match: Match
    cursor: int
    hints: dict[int, Hint] | None
    notice: str
    shows_help: bool


def paint(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    if layout.size.border:
        _paint_grid(canvas, layout, scene.match)
    for cell, box in layout.cells.items():
        _paint_cell(canvas, box, scene, cell, layout.size.border)
    if layout.pane:
        _paint_pane(canvas, layout.pane, scene.match)
    _paint_status(canvas, layout, scene)
    if scene.shows_help:
        _paint_help(canvas, layout.pane, scene.match)


def _paint_grid(canvas: Canvas, layout: Layout, match: Match) -> None:
    rules, size = match.board.rules, layout.size

    def across(left: str, fill: str, joint: str, right: str) -> str:
        return left + joint.join([fill * size.width] * rules.cols) + right

    row_of_cells = [across(*"│ ││")] * size.height
    lines = [across(*"┌─┬┐"), *[*row_of_cells, across(*"├─┼┤")] * rules.rows]
    lines[-1] = across(*"└─┴┘")
    for y, line in enumerate(lines):
        canvas.write(y, 0, line)


def _paint_cell(canvas: Canvas, box: Box, scene: Scene, cell: int, border: int) -> None:
    match = scene.match
    board, owner = match.board, match.board[cell]
    if board.is_draw or cell in board.winning_line:
        style = _result_style(canvas, match)
    elif cell == scene.cursor and not board.is_over:
        style = canvas.inks[_CURSOR_INKS[owner]] | A_BOLD
    elif owner:
        style = canvas.inks[_MARK_INKS[owner]] | A_BOLD
    elif scene.hints and (hint := scene.hints.get(cell)):
        style = canvas.inks[_HINT_INKS[hint.result]] if hint.result in _HINT_INKS else 0
    else:
        style = A_DIM

    if not owner:
        canvas.fill(box, _free_cell_text(scene, cell, box, border), style)
        return
    rows = figure(owner, box.height, blocks=canvas.has_blocks)
    canvas.fill(box, rows, style)
    if box.height == 1 and (cell,) == match.game.moves[-1:]:  # hard to spot among many letters
        canvas.write(box.top, box.left + (box.width - 1) // 2, rows[0], style | A_UNDERLINE)


def _free_cell_text(scene: Scene, cell: int, box: Box, border: int) -> list[str]:
    """Return as much of the cell's key and hint as fits."""
    labels = scene.match.keys.labels
    room = box.width if border else max(box.width - 1, 1)  # keeps neighbours apart
    if scene.hints is None:
        return [labels[cell] if len(labels[-1]) <= room else "."]
    wordings = scene.hints[cell].wordings() if cell in scene.hints else ("?",)
    if box.height > 1:
        return [labels[cell], _longest_within(room, *wordings)]
    return [_longest_within(room, f"{labels[cell]} {wordings[-1]}", wordings[-1])]


def _paint_pane(canvas: Canvas, pane: Box, match: Match) -> None:
    lines: list[tuple[str, int]] = []
    if pane.height >= _ROOMY_PANE_HEIGHT:
        k = match.board.rules.k
        goal = _longest_within(pane.width, f"{k} in a row wins", f"{k} in a row")
        lines += [("Tic-tac-toe", A_BOLD), (goal, A_DIM), ("", 0)]
    if pane.height > len(Player) + 2:
        width, score = min(pane.width, _WIDEST_SCORE), match.score()
        for side in (*Player, None):
            count = f" {score[side]}"
            name = _longest_within(width - len(count), *_names(match, side))
            style = canvas.inks[_MARK_INKS[side]] | A_BOLD if side else 0
            lines.append((name.ljust(width - len(count)) + count, style))
        lines.append(("", 0))
    log = match.log()[len(lines) - pane.height :]
    lines += [(entry, A_BOLD if entry == log[-1] else 0) for entry in log]
    for y, (text, style) in enumerate(lines, pane.top):
        canvas.write(y, pane.left, text, style, pane)


def _names(match: Match, side: Player | None) -> list[str]:
    """Return what to call a side in the score, longest first."""
    if side is None:
        return ["   Drawn"]
    if side not in match.agents:
        return [f"{side}  {'You' if match.agents else 'Player'}"]
    agent = match.agents[side]
    level = "engine" if isinstance(agent, Engine) else builtin_name(agent)
    return [f"{side}  AI ({level})", f"{side}  AI"] if level else [f"{side}  AI"]


def _paint_status(canvas: Canvas, layout: Layout, scene: Scene) -> None:
    match, box = scene.match, layout.status
    if box.width < 1:
        return
    text, style = scene.notice or match.status(), A_BOLD
    if match.failure:
        style |= canvas.inks[Ink.BAD]
    elif match.board.is_over and not scene.notice:
        style = _result_style(canvas, match)
    elif not (layout.pane or scene.notice) and (log := match.log()):
        text = _longest_within(box.width, f"{log[-1]}  {text}", text)

    lines = wrap(text, box.width)[: canvas.box.height if scene.notice else box.height]
    top = min(box.top, canvas.box.height - len(lines))  # a long notice rises over the board
    for y, line in enumerate(lines, top):
        canvas.fill(Box(y, box.left, 1, box.width))
        canvas.write(y, box.left, line, style)
    y, indent = top + len(lines), 0
    if y == canvas.box.height:  # no row is left for the reminder, so it shares the last one
        y, indent = y - 1, len(lines[-1]) + 3
    canvas.write(y, box.left + indent, _longest_within(box.width - indent, *_REMINDERS, ""), A_DIM)


def _paint_help(canvas: Canvas, pane: Box | None, match: Match) -> None:
    typed = "mark that cell" if match.board.rules is STANDARD else "pick, then Enter"
    entries = {
        "arrows hjkl": "move the cursor",
        "Enter click": "mark a cell",
        match.keys.span: typed,
        "u": "take back a turn",
        "r": "restart",
        "a": "analyze cells",
        "?": "close this help",
        "q Space": "quit",
    }
    lines = [f"{keys:<13}{action}" for keys, action in entries.items()]
    fits = pane and pane.height >= len(lines) and pane.width >= max(map(len, lines))
    box = pane if pane and fits else canvas.box
    canvas.fill(box)
    for y, (keys, line) in enumerate(zip(entries, lines, strict=True), box.top):
        canvas.write(y, box.left, line)
        canvas.write(y, box.left, keys, A_BOLD)


def _result_style(canvas: Canvas, match: Match) -> int:
    return canvas.inks[Ink.LOST if match.lost or match.board.is_draw else Ink.WON] | A_BOLD


def _longest_within(width: int, *texts: str) -> str:
    """Return the first of `texts` that fits, or else the last."""
    return next((text for text in texts if len(text) <= width), texts[-1])
