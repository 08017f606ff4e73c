"""Poor terminals, and every way out."""

import os
import signal
import sys
import time
from pathlib import Path

import pytest
from terminal import Terminal, corners, ttt

pytestmark = pytest.mark.once

LEAVE_SCREEN, SHOW_CURSOR, MOUSE_OFF = b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l"
WITHOUT_CURSES = "import sys; sys.modules['_curses'] = None; import ttt.cli;"


def leave(terminal, way_out):
    terminal.waits()
    if way_out.startswith("SIG"):
        terminal.process.send_signal(signal.Signals[way_out])
    else:
        terminal.send(way_out)


@pytest.mark.parametrize("settings", [{"TERM": "vt100"}, {"NO_COLOR": "1"}], ids=str)
def test_without_colour_the_cursor_and_the_line_still_show(settings):
    def reversed_cells():
        return [cell for cell, corner in enumerate(corners(terminal)) if corner.reverse]

    with ttt(**settings) as terminal:
        terminal.until(lambda: reversed_cells() == [0])
        terminal.send("72386")
        terminal.sees("You win!")
        assert reversed_cells() == [6, 7, 8]
        characters = [terminal.at(y, x) for y in range(24) for x in range(80)]
        assert {colour for char in characters for colour in (char.fg, char.bg)} == {"default"}
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_the_c_locale_gets_ascii():
    with ttt(LC_ALL="C") as terminal:
        terminal.sees("Your move")
        terminal.send("72386")
        terminal.sees("You win!", "+---------------+", "XX     XX", "OOOOO")
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("arguments", "term"),
    [
        (["-m", "ttt"], "dumb"),
        (["-m", "ttt"], "no-such-terminal"),
        (["-m", "ttt"], None),
        (["-m", "ttt", "--plain"], "screen"),
        (["-c", WITHOUT_CURSES + "sys.exit(ttt.cli.main([]))"], "screen"),
    ],
)
def test_line_mode_serves_where_curses_cannot(arguments, term):
    with Terminal(*arguments, TERM=term) as terminal:
        terminal.sees("Your move:")
        terminal.send("72386\n")
        terminal.sees("You win!", "r plays again")
        terminal.send("\x04")
        assert terminal.exit_code() == 0
        assert b"\x1b" not in terminal.output


def test_embedding_without_curses_says_what_to_install():
    with Terminal("-c", WITHOUT_CURSES + "from ttt.tui import GameView") as terminal:
        assert b"windows-curses" in terminal.process.stderr.read()


@pytest.mark.parametrize(
    ("way_out", "code"),
    [("q", 0), ("\x03", 130), ("SIGTERM", 143), ("SIGHUP", 129), ("SIGQUIT", 131)],
)
def test_the_terminal_is_restored(way_out, code):
    with ttt() as terminal:
        terminal.sees("q quit")
        drawn = len(terminal.output)
        leave(terminal, way_out)
        assert terminal.exit_code() == code
        for sequence in (LEAVE_SCREEN, SHOW_CURSOR, MOUSE_OFF):
            assert sequence in terminal.output[drawn:]


def test_ctrl_c_in_line_mode():
    with ttt("--plain") as terminal:
        terminal.sees("Your move:")
        leave(terminal, "\x03")
        assert terminal.exit_code() == 130


def test_a_hang_up_ends_the_game():
    with ttt() as terminal:
        terminal.sees("q quit")
        terminal.hang_up()
        # The end of input and the signal race each other.
        assert terminal.exit_code() in (0, 129, -signal.SIGHUP)


@pytest.mark.parametrize("options", [[], ["--size", "8x8", "--opponent", "perfect", "--side", "o"]])
def test_a_closed_terminal_ends_the_game_without_any_signal(options):
    program = "import signal, ttt.cli; signal.signal(signal.SIGHUP, signal.SIG_IGN); ttt.cli.main()"
    with Terminal("-c", program, *options) as terminal:
        terminal.sees("q quit")
        terminal.hang_up()
        assert terminal.exit_code() == 0


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="needs Linux's /proc")
def test_waiting_for_a_key_never_wakes_the_process():
    def slept_through():
        before = status.read_text()
        time.sleep(0.3)  # several of the polls that a thinking agent needs
        return "State:\tS" in before and switches(before) == switches(status.read_text())

    def switches(text):
        return [line for line in text.splitlines() if "ctxt_switches" in line]

    with ttt("--size", "4x4", "--opponent", "easy", "--side", "o") as terminal:
        status = Path(f"/proc/{terminal.process.pid}/status")
        terminal.sees("AI -> ", "Your move")
        terminal.until(slept_through)


# Answers once. Then it is deaf to END, and to the end of its input.
STUBBORN_ENGINE = """
import os, sys, time
open(sys.argv[0] + ".pid", "w").write(str(os.getpid()))
print("noise", file=sys.stderr)
input()
print("MESSAGE noise\\nOK\\n0,0", flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize(
    ("options", "milliseconds"),
    [("", 1000), ("--think 40", 40_000), ("--think 40 --move-time 10", 5000)],
)
def test_an_outside_engine_is_told_how_long_to_think(tmp_path, options, milliseconds):
    engine, heard = tmp_path / "engine", tmp_path / "engine.heard"
    engine.write_text(
        '#!/bin/sh\nwhile read word rest; do echo "$rest" >>"$0.heard"\n'
        "case $word in START) echo OK;; DONE?) echo 0,0;; esac; done"
    )
    engine.chmod(0o755)
    with ttt("--size", "15", "--opponent", f"gomocup:{engine}", *options.split()) as terminal:
        terminal.sees("Your move")
        terminal.send("H8\r")
        terminal.sees("AI -> a1")
    assert f"timeout_turn {milliseconds}" in heard.read_text().splitlines()


@pytest.mark.parametrize(
    ("options", "way_out"), [([], "q"), ([], "\x03"), ([], "SIGHUP"), (["--plain"], "SIGTERM")]
)
def test_an_outside_engine_ends_with_the_game(tmp_path, options, way_out):
    engine = tmp_path / "engine"
    engine.write_text(f"#!{sys.executable}{STUBBORN_ENGINE}")
    engine.chmod(0o755)
    with ttt("--size", "15", "--opponent", f"gomocup:{engine}", *options) as terminal:
        terminal.sees("Your move")
        terminal.send("H8\r")
        terminal.sees("AI -> a1", without=["noise"])
        terminal.send("H9\r")
        terminal.sees("H9" if options else "h9")
        leave(terminal, way_out)
        terminal.exit_code()
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path(f"{engine}.pid").read_text()), 0)
