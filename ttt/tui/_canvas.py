"""Text and colour in a curses window, whatever the terminal and the locale can do."""

import curses
import os
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from unicodedata import east_asian_width

from ttt.tui._layout import Box

_DEFAULT = -1
_TO_ASCII = str.maketrans("┌┬┐├┼┤└┴┘─│╔╗╚╝═║", "+++++++++-|######")


class ColorPair(Enum):
    """A colour pair: its foreground, its background, and what stands for it without colour."""

    X = curses.COLOR_CYAN, _DEFAULT, curses.A_NORMAL
    O = curses.COLOR_YELLOW, _DEFAULT, curses.A_NORMAL
    GOOD = curses.COLOR_GREEN, _DEFAULT, curses.A_NORMAL
    BAD = curses.COLOR_RED, _DEFAULT, curses.A_NORMAL
    CURSOR = curses.COLOR_WHITE, curses.COLOR_BLUE, curses.A_REVERSE
    CURSOR_X = curses.COLOR_CYAN, curses.COLOR_BLUE, curses.A_REVERSE
    CURSOR_O = curses.COLOR_YELLOW, curses.COLOR_BLUE, curses.A_REVERSE
    WON = curses.COLOR_WHITE, curses.COLOR_GREEN, curses.A_REVERSE
    LOST = curses.COLOR_WHITE, curses.COLOR_RED, curses.A_REVERSE


class Canvas:
    """A cleared window, in which text is cut to fit."""

    def __init__(self, window: "curses.window", first_color_pair: int) -> None:
        self._window = window
        self.box = Box(0, 0, *window.getmaxyx())
        self.has_blocks = self._encodable("┼╔▀▄█") == "┼╔▀▄█"
        self.inks = _attributes(first_color_pair)
        window.scrollok(False)  # or writing the last cell would scroll
        window.erase()

    def write(self, y: int, x: int, text: str, style: int = 0, within: Box | None = None) -> None:
        box = within or self.box
        if box.holds(y, x) and self.box.holds(y, x):
            text = self._encodable(text if self.has_blocks else text.translate(_TO_ASCII))
            with suppress(curses.error):  # the bottom-right cell is drawn, and then raises
                self._window.addstr(y, x, _cut(text, box.left + box.width - x), style)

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


def _cut(text: str, width: int) -> str:
    text = text[:width]
    while width_of(text) > width:
        text = text[:-1]
    return text


def _attributes(first_pair: int) -> dict[ColorPair, int]:
    # COLOR_PAIRS exists only once the host has started colour.
    if os.environ.get("NO_COLOR") or first_pair + len(ColorPair) > getattr(
        curses, "COLOR_PAIRS", 0
    ):
        return {ink: ink.value[2] for ink in ColorPair}
    for pair, ink in enumerate(ColorPair, first_pair):
        foreground, background, _ = ink.value
        try:
            curses.init_pair(pair, foreground, background)
        except (curses.error, ValueError):  # the host has not asked for default colours
            curses.init_pair(pair, foreground, curses.COLOR_BLACK)
    return {ink: curses.color_pair(pair) for pair, ink in enumerate(ColorPair, first_pair)}
