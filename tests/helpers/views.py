"""Drives a `GameView` in real curses windows that never reach a terminal."""

import os
import time
from functools import cache

import pytest

from ttt import Board, Game, Rules, variants

curses = pytest.importorskip("curses")

ALL_KEYS = {"review": "v", "opponent": "o", "new": "n"}


@cache
def _start_curses():
    output, (master, slave) = os.dup(1), os.openpty()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"TERM": "vt100", "LINES": "50", "COLUMNS": "150"}.items():
            patch.setenv(name, value)
        os.dup2(slave, 1)
        curses.initscr()
        curses.endwin()  # windows still work
        os.dup2(output, 1)
    for descriptor in (output, master, slave):
        os.close(descriptor)


def new_window(*size_and_place):
    _start_curses()
    return curses.newwin(*size_and_place)


def new_game(rules, moves=()):
    game = Game(Board(variants.named(rules) if isinstance(rules, str) else rules))
    for move in moves:
        game.push(move)
    return game


def new_view(game=None, size=(24, 80), **options):
    """`game` may also be rules, or the name of a built-in game."""
    from ttt.tui import GameView

    game = new_game(game) if isinstance(game, str | Rules) else game
    return GameView(new_window(*size), game, **options)


def text_of(window):
    rows = range(window.getmaxyx()[0])
    return "\n".join(window.instr(y, 0).decode(window.encoding) for y in rows)


def drawn(view):
    view.draw()
    return text_of(view.window)


def words(view):
    """Return the screen's text, however its lines are broken."""
    return " ".join(drawn(view).split())


def place_of(view, text):
    """Return the row and column where some text first stands."""
    rows = drawn(view).splitlines()
    return next((y, row.index(text)) for y, row in enumerate(rows) if text in row)


def press(view, keys):
    for key in keys:
        view.handle_key(key)
        view.update()


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def settle(view):
    until(lambda: (view.update(), not view.thinking)[1])
