"""The real game, played through a terminal."""

import re
from contextlib import contextmanager

import pytest
from terminal import DOWN, LEFT, RIGHT, UP, Terminal, centre, painted, ttt

from ttt import variants

pytestmark = pytest.mark.once


@contextmanager
def started(*options, **settings):
    with ttt(*options, **settings) as terminal:
        terminal.sees("? help")
        yield terminal


def cursor_reaches(terminal, cell):
    terminal.until(lambda: painted(terminal, "blue") == [cell])


def shows_keys(terminal, keys):
    """Wait for the keys in the nine cells, where a dot stands for a cell without one."""

    def shown():
        middles = (terminal.at(*centre(cell)).data for cell in range(9))
        return "".join(char if char.isdigit() else "." for char in middles)

    terminal.until(lambda: shown() == keys)


def shows_score(terminal, you, ai, drawn):
    expected = [[str(count)] for count in (you, ai, drawn)]
    terminal.until(lambda: [terminal.row(y)[50:].split()[-1:] for y in (3, 4, 5)] == expected)


def test_the_first_screen():
    with started() as terminal:
        assert terminal.row(0).startswith("┌" + "┬".join(["─" * 15] * 3) + "┐ ")
        assert terminal.row(21).startswith("└" + "┴".join(["─" * 15] * 3) + "┘ ")
        shows_keys(terminal, "012345678")
        assert sum(terminal.at(y, x).bg == "blue" for y in range(22) for x in range(49)) == 15 * 6
        assert painted(terminal, "blue") == [0]
        terminal.sees("n new game")
        terminal.send(" ")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize(
    ("keys", "message", "colour", "cells", "score"),
    [
        ("72386", "You win!", "green", [6, 7, 8], (1, 0, 0)),
        ("013", "You fail!", "red", [2, 4, 6], (0, 1, 0)),
        ("01657", "Draw.", "red", list(range(9)), (0, 0, 1)),
    ],
)
def test_an_ending_is_coloured_and_scored_once(keys, message, colour, cells, score):
    with started() as terminal:
        terminal.send(keys)
        terminal.sees(message)
        assert painted(terminal, colour) == cells
        assert painted(terminal, "blue") == []
        shows_score(terminal, *score)
        terminal.send("u")
        shows_score(terminal, 0, 0, 0)
        terminal.send(keys[-1] + "\r")
        terminal.sees("The game is over")
        terminal.send("rr" + keys)
        shows_score(terminal, *(2 * count for count in score))


def test_the_pane_lists_both_sides_moves():
    with started() as terminal:
        terminal.send("72386")
        terminal.sees("You win!")
        log = [terminal.row(y)[50:].strip() for y in range(7, 12)]
        assert log == [
            *(f"You -> {x}   AI -> {o}" for x, o in ("74", "21", "30", "85")),
            "You -> 6",
        ]


def test_the_cursor_moves_and_stops_at_the_edges():
    with started() as terminal:
        walk = [(UP + LEFT + RIGHT, 1), (RIGHT * 3 + DOWN, 5), ("jjjh", 7), ("hhk", 3), ("l", 4)]
        for keys, cell in [*walk, ("\x1b[A", 1), ("\x1b[99;7~" + DOWN, 4)]:
            terminal.send(keys)
            cursor_reaches(terminal, cell)
        terminal.send("\r")
        shows_keys(terminal, ".123.5678")


@pytest.mark.parametrize(
    ("layout", "key", "answer", "keys_left"),
    [
        ("0-8", "4", "0", ".123.5678"),
        ("1-9", "5", "1", ".234.6789"),
        ("numpad", "5", "7", ".894.6123"),
    ],
)
def test_key_layouts(layout, key, answer, keys_left):
    with started("--keys", layout) as terminal:
        terminal.send(key + answer)
        terminal.sees(f"AI -> {answer}", f"Cell {answer} is already taken by O.")
        shows_keys(terminal, keys_left)
        cursor_reaches(terminal, 0)
        terminal.send("9" if layout == "0-8" else "0")
        terminal.sees("is off the board")


def test_a_click_marks_a_cell_and_a_grid_line_does_not():
    with started() as terminal:
        terminal.click(7, 16)
        terminal.click(5, 60)
        terminal.click(*centre(7))
        terminal.sees("AI -> 4")
        terminal.click(1, 47)
        shows_keys(terminal, "0..3.56.8")
        cursor_reaches(terminal, 2)
        terminal.click(*centre(4))
        terminal.sees("Cell 4 is already taken by O.")


def test_undo_and_restart_when_the_ai_begins():
    with started("--side", "o") as terminal:
        terminal.send("u")
        terminal.sees("AI -> 4", "There is no move to take back.")
        for key in "ur":
            terminal.send("0")
            terminal.sees("AI -> 1")
            terminal.send(key)
            shows_keys(terminal, "0123.5678")
            terminal.sees("AI -> 4", without=["AI -> 1"])


def test_two_people():
    with started("--opponent", "human", "--first", "o") as terminal:
        terminal.sees("O to move")
        terminal.send("038u142")
        terminal.sees("O wins!", "O -> 0", "X -> 3", without=["-> 8"])
        assert painted(terminal, "green") == [0, 1, 2]


def test_analysis_follows_the_game_until_it_is_turned_off():
    def hints():
        return [terminal.row(y + 1)[x - 7 : x + 8].strip() for y, x in map(centre, (5, 6, 8))]

    with started() as terminal:
        terminal.send("a")
        terminal.until(lambda: hints() == ["draw"] * 3)
        terminal.send("723")
        terminal.until(lambda: hints() == ["loss in 2", "loss in 2", "win in 3"])
        terminal.send("a")
        terminal.until(lambda: hints() == [""] * 3)


def test_help_opens_and_enter_only_closes_it():
    with started() as terminal:
        terminal.send("?")
        terminal.sees("take back a turn", "hjkl", "Esc goes back")
        terminal.send("\rl")
        cursor_reaches(terminal, 1)
        terminal.sees("Tic-tac-toe", without=["hjkl", "AI ->"])


def test_a_small_window_gets_a_small_board():
    with started(rows=12, cols=40) as terminal:
        terminal.click(7, 10)
        terminal.send("2386")
        terminal.sees("You win!", "AI -> 5", "└──────┴──────┴──────┘")


def test_shrinking_to_one_row_and_back_keeps_the_game():
    with started() as terminal:
        terminal.send("72")
        terminal.sees("AI -> 1")
        terminal.resize(1, 80)
        terminal.sees("AI -> 1  Your move")
        terminal.send("3")
        terminal.sees("AI -> 0")
        terminal.resize(24, 80)
        shows_keys(terminal, ".....56.8")
        terminal.send("86")
        terminal.sees("You win!")


def test_the_game_answers_keys_and_quits_while_a_search_runs():
    with started("--size", "8x8", "--k", "5", "--opponent", "perfect") as terminal:
        terminal.send("a")
        terminal.sees("of 64 proved...")
        terminal.send("27\r")
        terminal.sees("AI is thinking...")
        terminal.send("\r")
        terminal.sees("Wait: AI is thinking.")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_the_last_move_is_framed():
    with started(NO_COLOR="1") as terminal:
        for key, answer in ("74", "21"):
            terminal.send(key)
            y, x = centre(int(answer))
            terminal.until(lambda y=y, x=x: terminal.row(y)[x - 8] == terminal.row(y)[x + 8] == "║")
        terminal.until(lambda: terminal.text.count("╔") == 1)


def test_v_steps_through_a_finished_game_and_its_mistakes():
    with started() as terminal:
        terminal.send("v")
        terminal.sees("There is no move to review yet.")
        terminal.send("72386v")
        terminal.sees(
            "Move 1 of 9: You -> 7. It keeps the draw.", "AI -> 1 ?", "You -> 3 ?", "AI -> 0 ?"
        )
        shows_keys(terminal, "0123456.8")
        for keys, words, good in [
            (DOWN, "Move 4 of 9: AI -> 1. It turns a draw into a loss.", [3, 5, 6, 8]),
            (RIGHT, "Move 5 of 9: You -> 3. It turns a win into a draw. Better: 8.", [8]),
            ("j", "Move 6 of 9: AI -> 0. It turns a draw into a loss.", [6, 8]),
            ("jjl", "Move 9 of 9", [6, 7, 8]),
            ("kkkkh", "The start.", []),
        ]:
            terminal.send(keys)
            terminal.sees(words)
            terminal.until(lambda good=good: painted(terminal, "green") == good)
        terminal.send("v")
        terminal.sees("You win!", without=["1 ?"])
        terminal.send("vr")
        terminal.sees("Your move")
        shows_score(terminal, 1, 0, 0)


def test_19x19_fits_an_ordinary_terminal_with_its_coordinates():
    with started("--size", "19", "--opponent", "human") as terminal:
        assert terminal.row(0).split()[:19] == list("abcdefghijklmnopqrs")
        assert [terminal.row(y).split()[0] for y in range(1, 20)] == list(map(str, range(1, 20)))
        terminal.send("\rS19\r100\rR\x7f\r")
        terminal.click(1, 4)
        terminal.sees("X -> j10", "O -> s19", "X -> f6", "O -> r6", "X -> a1", " 1 [X] .")


def test_a_hint_stars_the_engines_move_and_calls_it_an_estimate():
    with started("--size", "15", "--think", "0.01") as terminal:
        terminal.send("a")
        terminal.sees("Engine: ", ", estimate ", "*")
        column, row = re.search(r"Engine: (.)(\d+)", terminal.text).groups()
        assert terminal.at(int(row), terminal.row(0).index(column)).data == "*"


def test_a_board_taller_than_the_window_scrolls():
    with started("--size", "26", "--opponent", "human") as terminal:
        terminal.sees("v  a b", without=["26 ."])
        terminal.send("Z26\r")
        terminal.sees("^  a b", "26 .", ".[X]")
        terminal.send("k" * 15 + "\r")
        terminal.sees("O -> z11", "26 .")
        terminal.click(1, 3)
        terminal.sees("X -> a5", " 3 .")


BOT = """
import os, sys
print("noise")

def play(board):
    print("noise\\n" * 40)
    print("noise", file=sys.stderr)
    os.system("echo noise; echo noise >&2")
    assert sys.stdin.read() == ""
    return board.legal_moves[-1]
"""


def test_what_a_bot_prints_stays_off_the_screen(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    program = "import os, ttt.cli; os.dup2(1, 2); ttt.cli.main()"
    with Terminal("-c", program, "--opponent", f"{tmp_path}/bot.py:play") as terminal:
        terminal.sees("? help")
        terminal.send("0")
        terminal.sees("AI -> 8", "Tic-tac-toe", "q quit", without=["noise"])
        assert terminal.output.count(b"noise") == 1  # its child's, which is painted over


@pytest.mark.parametrize(("rows", "cols", "no_colour"), [(24, 80, None), (12, 40, "1")])
def test_every_game_is_started_from_the_menu_and_played(rows, cols, no_colour):
    with started(rows=rows, cols=cols, NO_COLOR=no_colour) as terminal:
        for _ in variants.names()[1:]:
            terminal.sees("n new game")
            for keys, words in [("n", "Choose a game"), (DOWN + "\r", "> easy"), ("\r", "> X")]:
                terminal.send(keys)
                terminal.sees(words)
            terminal.send("\r")
            terminal.sees("Your move", without=["AI -> "])
            terminal.send(" ")
            terminal.sees("AI -> ", "Your move")
            terminal.send("u")
        terminal.send("q")
        assert terminal.exit_code() == 0


def test_slips_on_a_wide_board_lose_nothing(tmp_path):
    save = tmp_path / "game.json"
    with started("--size", "19", "--opponent", "human", "--save", save) as terminal:
        terminal.send("j10\r")
        terminal.sees("X -> j10")
        before = save.read_bytes()
        for name in ("r5", "o5", "q5"):
            terminal.send(name)
            terminal.sees(f"Cell {name}: Enter marks it")
        terminal.send("z5\r")
        terminal.sees("'z5' is off the board")
        terminal.send("ry")
        terminal.sees("X to move", without=["j10"])
        terminal.send("qy")
        assert terminal.exit_code() == 0
    assert save.read_bytes() == before


def test_a_record_is_opened_with_its_rows_from_the_bottom_and_never_written(tmp_path):
    record = tmp_path / "games.sgf"
    record.write_text(before := "(;GM[4]SZ[15]PB[Ada]PW[Bo];B[hh];W[aa])(;GM[4]SZ[15];B[cc])")
    with ttt("--open", record) as terminal:
        terminal.sees("1. Ada - Bo", "2. X - O")
        terminal.send("\r" + RIGHT)
        terminal.sees("Move 2 of 2: Bo -> a15.", "15 [O]")
        terminal.send("A1\r")
        terminal.sees("Trying other moves", " 1 [X]")
        terminal.send("q")
        rules = b"ttt: using the rules of a 15x15 board, where 5 or more in a row win\n"
        assert terminal.exit_code(errors=rules) == 0
    assert (record.read_text(), list(tmp_path.iterdir())) == (before, [record])
