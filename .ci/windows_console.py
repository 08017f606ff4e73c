"""Plays the game in Wine's console, from outside. ``check-windows`` runs this."""

import time

from terminal import Terminal

# Wine makes a console of a terminal only if standard error goes there too.
PYTHON = "sh", "-c", 'exec wine "$WINDOWS_PYTHON" "$@" 2>&1', "sh"

# Wine connects the keyboard only once a program has looked at it, and curses never does.
GAME = """
import ctypes, sys, ttt.cli
kernel = ctypes.windll.kernel32
keyboard, count = kernel.GetStdHandle(-10), ctypes.byref(ctypes.c_ulong())
kernel.PeekConsoleInputW(keyboard, ctypes.create_string_buffer(20), 1, count)
sys.exit(ttt.cli.main())
"""

# A terminal has no keypad of its own, so its Enter is put in as Windows would report it.
KEYPAD_ENTER = """
import ctypes, struct, threading, time
def press():
    time.sleep(3)
    key_event, enter, enhanced = 1, 13, 0x100
    record = struct.pack("HiHHHHI", key_event, True, 1, enter, 0x1C, enter, enhanced)
    kernel.WriteConsoleInputW(keyboard, record, 1, count)
threading.Thread(target=press).start()
"""

FROM_NUL = """
import subprocess, sys
sys.exit(subprocess.call([sys.executable, "-m", "ttt"], stdin=subprocess.DEVNULL))
"""


def game(*options, before=""):
    return Terminal("-c", before + GAME, *options, python=PYTHON, TERM="xterm")


def test_a_whole_game_with_its_review_and_its_save(tmp_path):
    with game("--save", tmp_path / "game.json") as terminal:
        terminal.sees("Your move", "┼")
        terminal.send("72386")
        terminal.sees("You win!", "█")
        terminal.send("vj")
        terminal.sees("It turns a draw into a loss")
        terminal.send("q")
        assert terminal.exit_code() == 0
    assert "[7, 4, 2, 1, 3, 0, 8, 5, 6]" in (tmp_path / "game.json").read_text()


def test_ctrl_c_needs_no_other_key():
    with game() as terminal:
        terminal.sees("Your move")
        time.sleep(1)
        terminal.send("\x03")
        assert terminal.exit_code() == 130


def test_the_keypads_enter_marks_a_cell():
    with game(before=KEYPAD_ENTER) as terminal:
        terminal.sees("You -> 0")


def test_input_from_nul_ends_the_game():
    with Terminal("-c", FROM_NUL, python=PYTHON) as terminal:
        assert terminal.exit_code() == 0
        terminal.sees("3 in a row wins", without=["Your move:"])
