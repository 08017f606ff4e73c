"""Takes the terminal, reads its keyboard and mouse for one view, and gives it back."""

import curses
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

from ttt.agents.wrapper import wrap
from ttt.game import Game
from ttt.rules import STANDARD
from ttt.tui.controls import USUAL_BINDINGS, merged_bindings
from ttt.tui.match import Agents
from ttt.tui.view import GameView

_POLL_MS = 50
# Ctrl-C does not end a wait in the curses of Windows, so there no wait is long.
_IDLE_MS = 100 if sys.platform == "win32" else -1
_NO_KEY = -1
_ESCAPE = 27
_PRESS = curses.BUTTON1_PRESSED | curses.BUTTON1_CLICKED
_MOUSE_QUEUE_LENGTH = 8
_ARROWS = {
    ord("A"): curses.KEY_UP,
    ord("B"): curses.KEY_DOWN,
    ord("C"): curses.KEY_RIGHT,
    ord("D"): curses.KEY_LEFT,
}
# A signal can cut one wait short. Only input that has ended cuts every wait short.
_SHORT_WAITS_AT_END_OF_INPUT = 20


def run(
    window: "curses.window",
    game: Game | None = None,
    *,
    agents: Agents | None = None,
    bindings: Mapping[str, str] | None = None,
    **options: Any,
) -> Game:
    """Play in `window` until the player quits or the input ends, and return the game on show.

    This is the game of the ``ttt`` command, with every action on its usual key. The arguments are
    those of `GameView`, except for `on_quit`. ``curses.wrapper(run)`` is a whole program.
    """
    quits: list[Game] = []
    view = GameView(window, game, agents=agents, on_quit=quits.append, **options)
    with closing(view), _game_modes(window):
        while not quits:
            # Space quits the original game, and in every other it does what Enter does.
            is_original = view.game.start.rules is STANDARD
            space = {"quit": "q "} if is_original else {"mark": " "}
            view.bindings = merged_bindings(USUAL_BINDINGS | space, bindings or {})
            if view.update() and not all(wrap(agent).builtin for agent in view.agents.values()):
                window.clearok(True)  # a bot's C code or its children may have written anywhere
            view.draw()
            curses.doupdate()
            if (key := _next_key(view)) is None:
                break
            _pass_on(key, view)
    return view.game


def _pass_on(key: int, view: GameView) -> None:
    if key == curses.KEY_MOUSE:
        for y, x in _clicks():
            view.handle_click(y, x)
            view.update()
    elif not view.handle_key(key) and ord("a") <= key <= ord("z"):
        capital = chr(key).upper()  # no host wants the letter, so it may name a column
        if capital not in "".join(view.bindings.values()):
            view.handle_key(capital)


def can_draw() -> bool:
    """Return whether curses knows this terminal and can move its cursor."""
    if sys.platform == "win32":  # its curses has no terminal database to ask
        return True
    try:
        curses.setupterm()
    except curses.error:
        return False
    return bool(curses.tigetstr("cup"))


@contextmanager
def full_screen() -> Iterator["curses.window"]:
    os.environ.setdefault("ESCDELAY", "50")
    try:
        screen = curses.initscr()
        curses.noecho()
        curses.cbreak()
        with suppress(curses.error):
            curses.start_color()
        yield screen
    finally:
        with suppress(curses.error):  # after a hang-up there is no terminal to restore
            curses.endwin()


@contextmanager
def _game_modes(window: "curses.window") -> Iterator[None]:
    """Hide the cursor and turn the mouse on for a while, as far as the terminal can."""
    with suppress(curses.error):
        curses.use_default_colors()
    window.keypad(True)
    with ExitStack() as restore:
        restore.callback(window.timeout, -1)
        # A release that is not asked for makes ncurses wait for the next key, past any timeout.
        restore.callback(curses.mousemask, curses.mousemask(_PRESS | curses.BUTTON1_RELEASED)[1])
        restore.callback(_set_cursor, _set_cursor(0))
        curses.mouseinterval(0)
        yield


def _set_cursor(visibility: int) -> int:
    try:
        return curses.curs_set(visibility)
    except curses.error:
        return 1


def _next_key(view: GameView) -> int | None:
    """Return a key, `_NO_KEY` when the view is due an update, or ``None`` at the end of input."""
    window = view.window
    # Looking before waiting also reports a resize that came while the screen was being written.
    if (key := _read(window, 0)) != _NO_KEY:
        return key
    for _ in range(_SHORT_WAITS_AT_END_OF_INPUT):
        thinking, start = view.thinking, time.monotonic()
        key = _read(window, _POLL_MS if thinking else _IDLE_MS)
        if key != _NO_KEY or time.monotonic() - start > _POLL_MS / 2000:
            return key
    return None


def _read(window: "curses.window", milliseconds: int) -> int:
    window.timeout(milliseconds)
    key = window.getch()
    if key != _ESCAPE:
        return key
    # Curses passes on a sequence that it does not know, whose digits would mark cells.
    window.timeout(0)
    key = window.getch()
    if key not in (ord("["), ord("O")):
        if key != _NO_KEY:
            curses.ungetch(key)
        return _ESCAPE
    while ord(" ") <= (key := window.getch()) < ord("@"):
        pass
    return _ARROWS.get(key, 0)


def _clicks() -> list[tuple[int, int]]:
    """Return the places clicked, oldest first. One ``KEY_MOUSE`` can stand for several events."""
    places: list[tuple[int, int]] = []
    with suppress(curses.error):  # raised when no event is left
        for _ in range(_MOUSE_QUEUE_LENGTH):
            _, x, y, _, buttons = curses.getmouse()
            if buttons & _PRESS and (y, x) not in places:
                places.append((y, x))
    return places[::-1]
