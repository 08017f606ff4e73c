"""Text and colour in a curses window, and the words that are painted round the board."""

import curses
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from curses import A_BOLD, A_DIM, A_UNDERLINE
from enum import Enum
from textwrap import TextWrapper, wrap
from typing import NamedTuple
from unicodedata import east_asian_width

from ttt._runtime.checks import escaped
from ttt.player import Player
from ttt.tui.controls import (
    ACTIONS,
    Menu,
    goal_of,
    has_digit_keys,
    recorded_result,
    title_of,
    typed_range,
)
from ttt.tui.match import Match

DEFAULT_COLORS = {"x": curses.COLOR_CYAN, "o": curses.COLOR_YELLOW, "cursor": curses.COLOR_BLUE}

_TERMINALS_OWN = -1
_GRAPHICS = "┌┬┐├┼┤└┴┘─│╔╗╚╝╤╧╟╢═║·░"
_TO_ASCII = str.maketrans(_GRAPHICS, "+++++++++-|##########.:")

_WIDEST_SCORE = 24
_ROOMY_PANEL_HEIGHT = 12
_NARROWEST_PANEL_IN_TWO_PARTS = 52
_ROOMY_MENU_HEIGHT = 14
_NARROWEST_FULL_FOOTER = 60

# The entries of a footer, each with its rank. The lowest ranks stay when there is little room.
Footer = Sequence[tuple[int, str]]
_MENU_FOOTER = (1, "arrows move"), (0, "Enter chooses"), (0, "Esc goes back")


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


class ColorPair(Enum):
    """A foreground and a background. A word stands for a colour that the host may choose."""

    X = "x", _TERMINALS_OWN
    O = "o", _TERMINALS_OWN
    GOOD = curses.COLOR_GREEN, _TERMINALS_OWN
    BAD = curses.COLOR_RED, _TERMINALS_OWN
    CURSOR = curses.COLOR_WHITE, "cursor"
    CURSOR_X = "x", "cursor"
    CURSOR_O = "o", "cursor"
    WON = curses.COLOR_WHITE, curses.COLOR_GREEN
    LOST = curses.COLOR_WHITE, curses.COLOR_RED


class Canvas:
    """A cleared window, in which text is cut to fit."""

    def __init__(self, window: "curses.window", first_pair: int, colors: Mapping[str, int]) -> None:
        self._window = window
        self.box = Box(0, 0, *window.getmaxyx())
        self.has_graphics = self._encodable(f"{_GRAPHICS}▀▄█") == f"{_GRAPHICS}▀▄█"
        self.styles = _styles(first_pair, colors)
        window.scrollok(False)  # or writing the last cell would scroll
        window.erase()

    def side_style(self, side: Player) -> int:
        return self.styles[ColorPair.X if side is Player.X else ColorPair.O]

    def write(self, y: int, x: int, text: str, style: int = 0, within: Box | None = None) -> None:
        box = within or self.box
        if box.holds(y, x) and self.box.holds(y, x):
            text = self._encodable(text if self.has_graphics else text.translate(_TO_ASCII))
            right = min(box.right, self.box.right)
            with suppress(curses.error):  # the bottom-right cell is drawn, and then raises
                self._window.addstr(y, x, _cut(text, right - x), style)

    def fill(self, box: Box, rows: Sequence[str] = (), style: int = 0) -> None:
        """Paint a whole box, with `rows` in its middle."""
        above = (box.height - len(rows)) // 2
        for y in range(box.height):
            text = rows[y - above] if 0 <= y - above < len(rows) else ""
            self.write(box.top + y, box.left, f"{text:^{box.width}}", style, box)

    def wrap(self, text: str, width: int) -> list[str]:
        """Break text into lines that `write` will not cut, even if it has wide characters."""
        text = self._encodable(text)
        return wrap(text, max(width - (_width_of(text) - len(text)), (width + 1) // 2))

    def _encodable(self, text: str) -> str:
        encoding = self._window.encoding
        return text.encode(encoding, "backslashreplace").decode(encoding)


def _width_of(text: str) -> int:
    """Return the columns that text takes. A Chinese character or an emoji takes two."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))


def longest_within(width: int, *texts: str) -> str:
    """Return the first of `texts` that fits, or else the last."""
    return next((text for text in texts if _width_of(text) <= width), texts[-1])


def _cut(text: str, width: int) -> str:
    text = text[: max(width, 0)]
    while text and _width_of(text) > width:
        text = text[:-1]
    return text


def _styles(first_pair: int, colors: Mapping[str, int]) -> dict[ColorPair, int]:
    """Set up the colour pairs. Without colour, reverse video stands for a background."""
    pair_count = getattr(curses, "COLOR_PAIRS", 0)  # it exists once the host has started colour
    if os.environ.get("NO_COLOR") or first_pair + len(ColorPair) > pair_count:
        return {p: 0 if p.value[1] == _TERMINALS_OWN else curses.A_REVERSE for p in ColorPair}
    palette = DEFAULT_COLORS | {part: n for part, n in colors.items() if n < curses.COLORS}
    for number, pair in enumerate(ColorPair, first_pair):
        foreground, background = (palette.get(color, color) for color in pair.value)
        if foreground == background != _TERMINALS_OWN:  # a mark under a cursor of its own colour
            foreground = curses.COLOR_BLACK if background else curses.COLOR_WHITE
        try:
            curses.init_pair(number, foreground, background)
        except (curses.error, ValueError):  # the host has not asked for default colours
            foreground = curses.COLOR_WHITE if foreground == _TERMINALS_OWN else foreground
            curses.init_pair(number, foreground, max(background, curses.COLOR_BLACK))
    return {pair: curses.color_pair(number) for number, pair in enumerate(ColorPair, first_pair)}


class Status(NamedTuple):
    """The status line's `sentences`, the most important first."""

    sentences: Sequence[str]
    color: ColorPair | None = None
    is_urgent: bool = False  # then it rises over the board, and is never cut short


def paint_panel(canvas: Canvas, panel: Box, match: Match, bindings: Mapping[str, str]) -> None:
    """Paint the title, the score and the moves. Before the first move, point to the menu."""
    is_wide = panel.top > 0 and panel.width >= _NARROWEST_PANEL_IN_TWO_PARTS
    head = panel._replace(width=panel.width // 2 - 4) if is_wide else panel
    is_roomy = is_wide or panel.height >= _ROOMY_PANEL_HEIGHT
    lines = _panel_lines(canvas, head, match, is_roomy)
    for y, (text, style) in enumerate(lines, head.top):
        canvas.write(y, head.left, text, style, head)
    if is_wide:
        rest = panel._replace(left=panel.width // 2, width=panel.width - panel.width // 2)
    else:
        rest = panel._replace(top=panel.top + len(lines), height=panel.height - len(lines))
    if match.game.moves:
        _paint_moves(canvas, rest, match)
    elif keys := bindings.get("new"):
        tip = f"Press {_key_name(keys[0])} to choose another game or opponent."
        rows = wrap(tip, min(rest.width, _WIDEST_SCORE))
        for y, row in enumerate(rows if len(rows) <= rest.height else [], rest.top):
            canvas.write(y, rest.left, row, A_DIM, rest)


def _panel_lines(canvas: Canvas, box: Box, match: Match, is_roomy: bool) -> list[tuple[str, int]]:
    """Return the title and the score, as far as there is room. A review has its summary instead."""
    lines: list[tuple[str, int]] = []
    paragraph = TextWrapper(box.width, max_lines=max(box.height // 4, 3), placeholder="...")
    if is_roomy:
        goal = paragraph.wrap(goal_of(match.rules))
        lines += [(title_of(match.rules), A_BOLD), *((row, A_DIM) for row in goal), ("", 0)]
    if box.height <= len(Player) + 2:
        return lines
    width, score = min(box.width, _WIDEST_SCORE), match.score()
    for side in Player if match.replay else (*Player, None):
        style = canvas.side_style(side) | A_BOLD if side else 0
        count = "" if match.replay else f" {score[side]}"
        room = width - len(count) if count else box.width
        name = _cut(longest_within(room, *_score_names(match, side)), room)
        lines.append((name + count.rjust(width - _width_of(name)), style))
    if match.replay and is_roomy:
        if not match.board.is_over and (result := recorded_result(match.game.tags)):
            lines.append((f"It is {result}.", A_DIM))
        lines += [(row, 0) for row in paragraph.wrap(match.replay.summary())]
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
    label_width = max(len(match.labels.label(move, rules)) for move in (0, rules.move_count - 1))
    entry_width = len(" -> ") + label_width + len(" ? ")
    name_width = max(_width_of(match.name(side)) for side in Player)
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
    versions = [
        canvas.wrap(" ".join(sentences[:n]), box.width) for n in range(len(sentences), 1, -1)
    ]
    fitting = (lines for lines in versions if len(lines) <= rows)
    lines = next(fitting, canvas.wrap(" ".join(sentences[:2]), box.width) or [""])
    lines = lines[: canvas.box.height if status.is_urgent else box.height]
    top = min(box.top, canvas.box.height - len(lines))
    style = A_BOLD | (canvas.styles[status.color] if status.color else 0)
    for y, line in enumerate(lines, top):
        canvas.fill(Box(y, box.left, 1, box.width))
        canvas.write(y, box.left, line, style)
    y, indent = top + len(lines), 0
    if y == canvas.box.height:  # no row is left for the footer, so it shares the last one
        y, indent = y - 1, _width_of(lines[-1]) + 3
    room = Box(y, box.left + indent, min(canvas.box.height - y, 2), box.width - indent)
    _paint_footer(canvas, room, footer)


def _paint_footer(canvas: Canvas, box: Box, footer: Footer) -> None:
    """Paint as many entries as fit, in their own order."""
    for highest in sorted((rank for rank, _ in footer), reverse=True):
        lines = [""]
        for entry in (text for rank, text in footer if rank <= highest):
            if lines[-1] and _width_of(f"{lines[-1]}  {entry}") > box.width:
                lines.append("")
            lines[-1] = f"{lines[-1]}  {entry}".lstrip()
        if len(lines) <= box.height and max(map(_width_of, lines)) <= box.width:
            for y, line in enumerate(lines, box.top):
                canvas.write(y, box.left, line, A_DIM)
            return


def paint_help(
    canvas: Canvas, panel: Box | None, match: Match, bindings: Mapping[str, str]
) -> None:
    """Paint the keys over the panel if they fit there, and otherwise over everything."""
    entries = _help_entries(match, bindings)
    indent = max(_width_of(keys) for keys, _ in entries) + 1
    width = indent + max(len(description) for _, description in entries)
    box = panel if panel and panel.height >= len(entries) and panel.width >= width else canvas.box
    del entries[box.height - 1 : -1]  # a low window still says how to quit, which comes last
    canvas.fill(box)
    for y, (keys, description) in enumerate(entries, box.top):
        canvas.write(y, box.left, keys, A_BOLD, box)
        canvas.write(y, box.left + indent, description, 0, box)
    if box.height > len(entries):
        canvas.write(min(y + 2, box.bottom - 1), box.left, "Esc goes back", A_DIM, box)


def footer_for(match: Match, bindings: Mapping[str, str], width: int) -> Footer:
    """Return the keys that matter most just now."""
    typed, replay = typed_range(match.labels, match.rules), match.replay
    moving, stepping = f"arrows {typed} Enter mark", "left/right step  up/down mistakes"
    if width < _NARROWEST_FULL_FOOTER:
        moving = f"{typed} mark" if has_digit_keys(match.rules) else f"{typed} Enter"
        stepping = "arrows step"
    words = {name: action.word for name, action in ACTIONS.items()}
    if replay and replay.variation:
        words["try"] = "back"
        ranking = ["try", moving, "undo", "hints", "help", "quit"]
    elif replay:
        words["review"] = "back"
        ranking = ["help", stepping, "review", "games", "try", "quit", "hints"]
    elif match.board.is_over:
        ranking = ["help", "new", "restart", "review", "quit", "games", "undo", "opponent"]
    else:
        ranking = ["help", "new", moving, "quit", "undo", "restart", "hints", "opponent", "review"]
    entries = {moving: moving, stepping: stepping}
    entries |= {name: f"{_key_name(keys[0])} {words[name]}" for name, keys in bindings.items()}
    return [(ranking.index(name), text) for name, text in entries.items() if name in ranking]


def _help_entries(match: Match, bindings: Mapping[str, str]) -> list[tuple[str, str]]:
    noun = "column" if match.rules.gravity else "cell"
    if match.replay and not match.replay.variation:
        entries = [("left right", "step by a move"), ("up down", "step by a mistake")]
    else:
        arrows = "arrows hjkl" if set("hjkl").isdisjoint("".join(bindings.values())) else "arrows"
        entries = [(arrows, "move the cursor"), ("Enter click", f"mark a {noun}")]
    typing = f"mark that {noun}" if has_digit_keys(match.rules) else "pick, then Enter"
    entries.append((typed_range(match.labels, match.rules), typing))
    for name, keys in bindings.items():
        entries.append((" ".join(map(_key_name, keys)), ACTIONS[name].description))
    return entries


def _key_name(key: str) -> str:
    return {" ": "Space", "\t": "Tab", "\x1b": "Esc"}.get(key, escaped(key))


def menu_rows(menu: Menu, window: Box) -> dict[int, int]:
    """Return which choice stands in each row of the window that has one."""
    top, below = (2, 4) if window.height >= _ROOMY_MENU_HEIGHT else (1, 3)
    if window.height < top + below + 3:
        top, below = (1, 0) if window.height > 2 else (0, 0)
    count = min(len(menu.choices), window.height - top - below)
    first = max(min(menu.selected - count // 2, len(menu.choices) - count), 0)
    return dict(enumerate(range(first, first + count), top))


def paint_menu(canvas: Canvas, menu: Menu) -> None:
    """Explain every choice beside it if there is room, and otherwise the selected one below."""
    box, rows = canvas.box, menu_rows(menu, canvas.box)
    title = f"{menu.subject}: {menu.title.lower()}" if menu.subject else menu.title
    if min(rows) > 0:
        canvas.write(0, 0, longest_within(box.width, title, menu.title), A_BOLD)
    choices = [menu.choices[index] for index in rows.values()]
    indent = min(max(_width_of(choice.name) for choice in choices) + 4, box.width)
    are_beside = indent + max(_width_of(choice.explanation) for choice in choices) <= box.width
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
    _paint_footer(canvas, Box(y, 0, min(box.height - y, 2), box.width), _MENU_FOOTER)
