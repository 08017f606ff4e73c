"""Programs that embed the game: the example, and those on the docs page."""

import re

import pytest
from processes import ROOT
from terminal import Terminal, centre, painted

pytestmark = pytest.mark.once

PAGE = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
PROGRAMS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)

STUCK_AGENT = """
import curses, threading, ttt.tui
game = curses.wrapper(ttt.tui.run, agents={"o": lambda board: threading.Event().wait()})
print("moves:", game.moves)
"""

OWN_COLOURS = """
import curses
from ttt.tui import GameView

def main(screen):
    pairs = (4, 5 + GameView.COLOR_PAIRS)
    for pair in pairs:
        curses.init_pair(pair, curses.COLOR_MAGENTA, curses.COLOR_WHITE)
    colors = {"x": curses.COLOR_RED, "o": 9999, "cursor": curses.COLOR_GREEN}
    view = GameView(screen, agents={}, first_color_pair=5, colors=colors)
    view.game.push(1)
    view.game.push(2)
    view.draw()
    for x, pair in enumerate(pairs):
        screen.addstr(20, 70 + x, "@", curses.color_pair(pair))
    screen.getch()

curses.wrapper(main)
"""


def test_run_stays_responsive_and_returns_while_an_agent_is_stuck():
    with Terminal("-c", STUCK_AGENT) as terminal:
        terminal.sees("Your move")
        for key in "ur":
            terminal.send("0")
            terminal.sees("AI is thinking...")
            terminal.send(key)
            terminal.sees("Your move")
        terminal.click(*centre(5))
        terminal.sees("AI is thinking...")
        terminal.send("q")
        assert terminal.exit_code() == 0
        assert b"moves: (5,)" in terminal.output


def test_a_view_has_the_hosts_colours_and_keeps_to_its_own_pairs():
    with Terminal("-c", OWN_COLOURS) as terminal:
        terminal.sees("@@", "q quit")
        assert painted(terminal, "green") == [0]
        assert [terminal.at(*centre(cell)).fg for cell in (1, 2)] == ["red", "brown"]
        assert [terminal.at(20, x).fg for x in (70, 71)] == ["magenta"] * 2


@pytest.mark.parametrize("number", range(3))
def test_the_programs_on_the_docs_page(number):
    assert len(PROGRAMS) == 3
    with Terminal("-c", PROGRAMS[number]) as terminal:
        terminal.sees("Your move")
        terminal.send("4")
        terminal.sees("AI -> ")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_the_arcade():
    with Terminal(ROOT / "examples" / "arcade.py") as terminal:
        terminal.sees("ARCADE", "z undo", without=["r restart"])
        terminal.click(*centre(4))
        terminal.sees("X played 4", "O played")
        terminal.send("012345678")
        terminal.sees("Space plays on.", without=["Won 0, lost 0, drawn 0"])
        terminal.send("\t4")
        terminal.sees("X played d", "O played", without=["played 4"])
        terminal.resize(30, 120)
        terminal.until(lambda: "ARCADE" in terminal.row(0)[96:])
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_run_takes_bindings_and_tells_a_capital_from_its_small_letter():
    program = "import curses, ttt.tui; curses.wrapper(ttt.tui.run, bindings={'restart': 'R'})"
    with Terminal("-c", program) as terminal:
        terminal.sees("R restart", "n new game")
        terminal.send("7r2")
        terminal.sees("You -> 7", "You -> 2")
        terminal.send("R")
        terminal.sees("Your move", without=["You -> "])
