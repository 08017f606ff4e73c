"""Paints the words round the board: the panel, the status line, the footer, the help, a menu."""

from collections.abc import Sequence
from curses import A_BOLD, A_DIM, A_UNDERLINE
from textwrap import wrap
from typing import NamedTuple

from ttt.player import Player
from ttt.tui._canvas import Canvas, ColorPair, cut, longest_within, width_of
from ttt.tui._layout import Box
from ttt.tui.match import Match
from ttt.tui.menu import Menu, goal_of, title_of

_WIDEST_SCORE = 24
_ROOMY_PANEL_HEIGHT = 12
_NARROWEST_PANEL_IN_TWO_PARTS = 52
_ROOMY_MENU_HEIGHT = 14

# The entries of a footer, each with its rank. The lowest ranks stay when there is little room.
Footer = Sequence[tuple[int, str]]


class Status(NamedTuple):
    """The status line's `sentences`, the most important first."""

    sentences: Sequence[str]
    color: ColorPair | None = None
    is_urgent: bool = False  # then it rises over the board, and is never cut short


def paint_panel(canvas: Canvas, panel: Box, match: Match, tip: str) -> None:
    """Paint the title, the score and the moves. The `tip` stands in for moves yet to be made."""
    is_wide = panel.top > 0 and panel.width >= _NARROWEST_PANEL_IN_TWO_PARTS
    head = panel._replace(width=panel.width // 2 - 4) if is_wide else panel
    lines = _panel_lines(
        canvas, head, match, is_roomy=is_wide or panel.height >= _ROOMY_PANEL_HEIGHT
    )
    for y, (text, style) in enumerate(lines, head.top):
        canvas.write(y, head.left, text, style, head)
    if is_wide:
        rest = panel._replace(left=panel.width // 2, width=panel.width - panel.width // 2)
    else:
        rest = panel._replace(top=panel.top + len(lines), height=panel.height - len(lines))
    if match.game.moves:
        _paint_moves(canvas, rest, match)
    elif len(rows := wrap(tip, min(rest.width, _WIDEST_SCORE))) <= rest.height:
        for y, row in enumerate(rows, rest.top):
            canvas.write(y, rest.left, row, A_DIM, rest)


def _panel_lines(canvas: Canvas, box: Box, match: Match, is_roomy: bool) -> list[tuple[str, int]]:
    """Return the title and the score, as far as there is room. A review has its summary instead."""
    lines: list[tuple[str, int]] = []
    if is_roomy:
        goal = wrap(goal_of(match.rules), box.width, max_lines=2, placeholder="...")
        lines += [(title_of(match.rules), A_BOLD), *((row, A_DIM) for row in goal), ("", 0)]
    if box.height <= len(Player) + 2:
        return lines
    width, score = min(box.width, _WIDEST_SCORE), match.score()
    for side in Player if match.replay else (*Player, None):
        style = canvas.side_style(side) | A_BOLD if side else 0
        count = "" if match.replay else f" {score[side]}"
        room = width - len(count) if count else box.width
        name = cut(longest_within(room, *_score_names(match, side)), room)
        lines.append((name + count.rjust(width - width_of(name)), style))
    if match.replay and is_roomy:
        summary = wrap(match.replay.summary(), box.width, max_lines=4, placeholder="...")
        lines += [(row, 0) for row in summary]
    return [*lines, ("", 0)]


def _score_names(match: Match, side: Player | None) -> list[str]:
    """Return what to call a side in the score, longest first."""
    if side is None:
        return ["   Drawn"]
    if name := match.given_name(side):
        return [f"{side}  {name}"]
    if level := match.level(side):
        return [f"{side}  AI ({level})", f"{side}  {level}"]
    return [f"{side}  {'You' if match.agents else 'Player'}"]


def _paint_moves(canvas: Canvas, box: Box, match: Match) -> None:
    """List the moves, with a column for each side if both fit, and keep the current one in view."""
    replay, rules = match.replay, match.rules
    game = replay.variation or replay.game if replay else match.game
    current = replay.step if replay and not replay.variation else len(game.moves)
    signs = replay.signs() if replay else {}
    label_width = len(match.labels.label(rules.move_count - 1, rules))
    entry_width = len(" -> ") + label_width + len(" ? ")
    name_width = max(width_of(match.name(side)) for side in Player)
    has_names = 2 * (name_width + entry_width) - 1 <= box.width or name_width <= len("You")
    column = entry_width + (name_width if has_names else 1)
    columns = 2 if 2 * column - 1 <= box.width else 1
    first = max((current - 1) // columns + 1 - box.height, 0) * columns
    for place, move in enumerate(game.moves[first : first + box.height * columns]):
        number = first + place + 1
        side = game.start.turn if number % 2 else game.start.turn.other
        text = f"{side} -> {match.labels.label(move, rules)}"
        if has_names:
            text = longest_within(box.width - 2, match.entry(game, number), text)
        sign = signs.get(number, "")
        style = canvas.styles[ColorPair.BAD] if sign == "?" else canvas.side_style(side)
        if number == current:
            style |= A_BOLD | (A_UNDERLINE if replay else 0)
        y, x = box.top + place // columns, box.left + place % columns * column
        canvas.write(y, x, f"{text} {sign}".rstrip(), style, box)


def paint_status(canvas: Canvas, box: Box, status: Status, footer: Footer) -> None:
    """Paint the first two sentences, any others that leave the footer a line, and the footer."""
    if box.width < 1:
        return
    sentences, rows = status.sentences, max(box.height - 1, 1)
    versions = [wrap(" ".join(sentences[:n]), box.width) for n in range(len(sentences), 1, -1)]
    fitting = (lines for lines in versions if len(lines) <= rows)
    lines = next(fitting, wrap(" ".join(sentences[:2]), box.width) or [""])
    lines = lines[: canvas.box.height if status.is_urgent else box.height]
    top = min(box.top, canvas.box.height - len(lines))
    style = A_BOLD | (canvas.styles[status.color] if status.color else 0)
    for y, line in enumerate(lines, top):
        canvas.fill(Box(y, box.left, 1, box.width))
        canvas.write(y, box.left, line, style)
    y, indent = top + len(lines), 0
    if y == canvas.box.height:  # no row is left for the footer, so it shares the last one
        y, indent = y - 1, width_of(lines[-1]) + 3
    room = Box(y, box.left + indent, min(canvas.box.height - y, 2), box.width - indent)
    _paint_footer(canvas, room, footer)


def _paint_footer(canvas: Canvas, box: Box, footer: Footer) -> None:
    """Paint as many entries as fit, in their own order."""
    for highest in sorted((rank for rank, _ in footer), reverse=True):
        lines = [""]
        for entry in (text for rank, text in footer if rank <= highest):
            if lines[-1] and width_of(f"{lines[-1]}  {entry}") > box.width:
                lines.append("")
            lines[-1] = f"{lines[-1]}  {entry}".lstrip()
        if len(lines) <= box.height and max(map(width_of, lines)) <= box.width:
            for y, line in enumerate(lines, box.top):
                canvas.write(y, box.left, line, A_DIM)
            return


def paint_help(canvas: Canvas, panel: Box | None, entries: Sequence[tuple[str, str]]) -> None:
    """Paint the keys over the panel if they fit there, and otherwise over everything."""
    indent = max(width_of(keys) for keys, _ in entries) + 1
    width = indent + max(len(description) for _, description in entries)
    box = panel if panel and panel.height >= len(entries) and panel.width >= width else canvas.box
    canvas.fill(box)
    for y, (keys, description) in enumerate(entries, box.top):
        canvas.write(y, box.left, keys, A_BOLD, box)
        canvas.write(y, box.left + indent, description, 0, box)


def menu_rows(menu: Menu, window: Box) -> dict[int, int]:
    """Return which choice stands in each row of the window that has one."""
    top, below = (2, 4) if window.height >= _ROOMY_MENU_HEIGHT else (1, 3)
    if window.height < top + below + 3:
        top, below = (1, 0) if window.height > 2 else (0, 0)
    count = min(len(menu.choices), window.height - top - below)
    first = max(min(menu.selected - count // 2, len(menu.choices) - count), 0)
    return dict(enumerate(range(first, first + count), top))


def paint_menu(canvas: Canvas, menu: Menu, footer: Footer) -> None:
    """Explain every choice beside it if there is room, and otherwise the selected one below."""
    box, rows = canvas.box, menu_rows(menu, canvas.box)
    title = (
        f"{menu.subject}: {menu.title[0].lower()}{menu.title[1:]}" if menu.subject else menu.title
    )
    if min(rows) > 0:
        canvas.write(0, 0, longest_within(box.width, title, menu.title), A_BOLD)
    choices = [menu.choices[index] for index in rows.values()]
    indent = min(max(width_of(choice.name) for choice in choices) + 4, box.width)
    are_beside = indent + max(width_of(choice.explanation) for choice in choices) <= box.width
    for (y, index), choice in zip(rows.items(), choices, strict=True):
        is_selected = index == menu.selected
        style = canvas.styles[ColorPair.CURSOR] | A_BOLD if is_selected else 0
        canvas.fill(Box(y, 0, 1, indent - 1), (), style)
        canvas.write(y, 0, f"{'>' if is_selected else ' '} {choice.name}", style)
        if are_beside:
            canvas.write(y, indent, choice.explanation, 0 if is_selected else A_DIM)
    y = max(rows) + (2 if box.height >= _ROOMY_MENU_HEIGHT else 1)
    if not are_beside:
        for row, line in enumerate(wrap(menu.choices[menu.selected].explanation, box.width)[:2], y):
            canvas.write(row, 0, line)
        y += 2
    _paint_footer(canvas, Box(y, 0, min(box.height - y, 2), box.width), footer)
