"""One character for each key, however curses reports it."""

import curses

from ttt._runtime.checks import integer

ENTER, ERASE = "\n", "\x1b"
STEPS = {"h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1)}
DIGITS = frozenset("0123456789")

_NAMED_KEYS = {
    "KEY_LEFT": "h",
    "KEY_DOWN": "j",
    "KEY_UP": "k",
    "KEY_RIGHT": "l",
    "KEY_ENTER": ENTER,
    "KEY_BACKSPACE": ERASE,
    # The numeric keypad, which only the curses of Windows tells apart.
    "KEY_B1": "h",
    "KEY_C2": "j",
    "KEY_A2": "k",
    "KEY_B3": "l",
    "PADENTER": ENTER,
}
_NAMES = {getattr(curses, name): name for name in _NAMED_KEYS if hasattr(curses, name)}
_SYNONYMS = {**_NAMED_KEYS, "\r": ENTER, "\b": ERASE, "\x7f": ERASE}


def meaning_of(key: int | str) -> str:
    """Take a key from ``getch``, ``get_wch`` or ``getkey``."""
    if not isinstance(key, str):
        code = integer(key, "key")
        key = chr(code) if 0 <= code < 128 else _NAMES.get(code, "")
    return _SYNONYMS.get(key, key)
