"""Text, colour and large marks in a curses window, whatever the terminal and the locale can do."""

import curses
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from math import hypot
from unicodedata import east_asian_width

from ttt.player import Player
from ttt.tui._layout import Box

DEFAULT_COLORS = {"x": curses.COLOR_CYAN, "o": curses.COLOR_YELLOW, "cursor": curses.COLOR_BLUE}

_TERMINALS_OWN = -1
_GRAPHICS = "┌┬┐├┼┤└┴┘─│╔╗╚╝╤╧╟╢═║·░"
_TO_ASCII = str.maketrans(_GRAPHICS, "+++++++++-|##########.:")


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
                self._window.addstr(y, x, cut(text, right - x), style)

    def fill(self, box: Box, rows: Sequence[str] = (), style: int = 0) -> None:
        """Paint a whole box, with `rows` in its middle."""
        above = (box.height - len(rows)) // 2
        for y in range(box.height):
            text = rows[y - above] if 0 <= y - above < len(rows) else ""
            self.write(box.top + y, box.left, f"{text:^{box.width}}", style, box)

    def _encodable(self, text: str) -> str:
        encoding = self._window.encoding
        return text.encode(encoding, "backslashreplace").decode(encoding)


def width_of(text: str) -> int:
    """Return the columns that text takes. A Chinese character or an emoji takes two."""
    return len(text) + (0 if text.isascii() else sum(east_asian_width(c) in "WF" for c in text))


def longest_within(width: int, *texts: str) -> str:
    """Return the first of `texts` that fits, or else the last."""
    return next((text for text in texts if width_of(text) <= width), texts[-1])


def cut(text: str, width: int) -> str:
    text = text[: max(width, 0)]
    while text and width_of(text) > width:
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
def figure(player: Player, height: int, *, blocks: bool) -> list[str]:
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
