"""Line mode, and the game's options."""

import io
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from processes import environment

from ttt import Board, Rules, review
from ttt.agents.engines import Engine
from ttt.cli import main


def answers(output):
    return re.findall(r"^AI -> (\d+)$", output, re.MULTILINE)


@pytest.mark.parametrize(
    "typed", ["72386\n", "7 2 3\t8 6", "7\r\n2\r\n\r\n3\r\n8\r\n6\r\n", "\ufeffb3 C1 a2 86"]
)
def test_the_ways_to_write_moves(play, typed):
    output = play(typed)
    assert answers(output) == ["4", "1", "0", "5"]
    assert output.endswith("O O X\nX O O\nX X X\n\nYou win!\n")


@pytest.mark.parametrize(
    ("typed", "options", "log", "ending"),
    [
        ("013", [], "426", "You fail!"),
        ("01657", [], "4238", "Draw."),
        ("83497", ["--keys", "1-9"], "5216", "You win!"),
        ("29431", ["--keys", "numpad"], "5876", "You win!"),
        ("72386", ["--side", "o", "--first", "o"], "4105", "You win!"),
        ("03142", ["--opponent", "human"], "", "X wins!"),
    ],
)
def test_endings_and_options(play, typed, options, log, ending):
    output = play(typed, *options)
    assert answers(output) == list(log)
    assert output.splitlines()[-1] == ending


@pytest.mark.parametrize("options", [["--side", "o"], ["--first", "o"]])
def test_the_ai_begins(play, options):
    assert answers(play("", *options)) == ["4"]


def test_a_seed_decides_the_game(play):
    def game(seed):
        return play("012345678 r 876543210", "--opponent", "random", "--seed", seed)

    assert game("1") == game("1") != game("2")


def test_a_refused_move_is_explained_and_the_game_goes_on(play):
    output = play(b"u 7 4 9 z9 -1 \xff \x1b[2J 2386 0 a")
    assert "There is no move to take back.\n" in output
    assert "Cell 4 is already taken by O.\n" in output
    for word in ("9", "z9", "-1", "\ufffd", r"\x1b[2J"):
        assert f"'{word}' is not a cell: type 0-8 or a1-c3.\n" in output
    assert output.endswith("You win!\n" + "The game is over: r starts another.\n" * 2)


def test_commands(play):
    output = play("? 723 a 86 u 6 r q 4")
    assert "u takes back a turn" in output
    assert "loss in 2: 5 6\nwin in 3: 8\n" in output
    assert "Score: You 1, AI 0, drawn 0\n" in output
    assert answers(output) == ["4", "1", "0", "5"]


@pytest.mark.parametrize(("size", "name"), [("8x8", "h8"), ("3x21", "u3"), ("21x3", "c21")])
def test_digits_are_one_move_on_a_larger_board(play, size, name):
    output = play(f"12 {name} 99", "--size", size, "--opponent", "human")
    assert "Type 0-" in output
    assert output.count("X") == 2
    assert output.count("O") == 1
    assert f"or a1-{name}.\n" in output
    assert max(map(len, output.splitlines())) <= 80


def test_the_longest_line(play, monkeypatch, capsys):
    assert answers(play("7".ljust(64 * 1024) + "\r\n2")) == ["4", "1"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"7".ljust(64 * 1024 + 1))))
    assert main([]) == 1
    output, errors = capsys.readouterr()
    assert "64 KiB" in errors
    assert not answers(output)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--opponent nobody", "no opponent named 'nobody'; choose from classic,"),
        ("--opponent tricky --size 4x4", "tricky plays 3x3 only; choose from random,"),
        ("--opponent perfect --size 9", "perfect plays at most 64 cells; choose from random,"),
        ("--board X../.../... --size 4", "--size does not fit the board, which is 3x3"),
        ("--keys numpad --size 4x4", "numpad layout is for 3x3 only"),
        ("--opponent gomocup:engine", "plays five in a row, not k=3"),
        ("--keys abc", "invalid choice"),
        ("--side z", "choose x or o"),
        ("--size 27x9", "at most 26"),
    ],
)
def test_bad_usage(capsys, options, cause):
    with pytest.raises(SystemExit) as ending:
        main(options.split())
    assert ending.value.code == 2
    assert cause in capsys.readouterr().err


@pytest.mark.posix
@pytest.mark.parametrize("pipeline", ["{} </dev/null", "{} <&-", "yes 4 r | {} | head -n 1"])
def test_empty_and_closed_streams_end_it_quietly(pipeline):
    command = pipeline.format(f"'{sys.executable}' -m ttt")
    result = subprocess.run(command, shell=True, capture_output=True, timeout=20)
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.startswith(b"3 in a row wins")


def test_a_large_board_has_coordinates(play):
    output = play("z26 1 A2 b1", "--size", "26", "--opponent", "human")
    header, first, second, *_, last = output.splitlines()[-29:-2]
    assert header.split() == list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    assert (first[:8], second[:8], last[:4], last[-3:]) == (" 1 . O .", " 2[X]. .", "26 .", ". X")
    assert output.endswith("Cell B1 is already taken by O.\n")


def test_o_changes_the_opponent(play):
    output = play("0 o 4 o", "--opponent", "engine", "--side", "o", "--first", "o")
    assert re.findall("Opponent: (.*)", output) == ["human", "classic"]


def test_v_lists_the_mistakes(play):
    assert play("72386 v").splitlines()[-4:] == [
        "Move 4 of 9: AI -> 1 turns a draw into a loss. Good: 3 5 6 8",
        "Move 5 of 9: You -> 3 turns a win into a draw. Good: 8",
        "Move 6 of 9: AI -> 0 turns a draw into a loss. Good: 6 8",
        "3 mistakes in this game.",
    ]


def test_v_names_the_first_proved_loss_where_no_mistake_is_proved(play, monkeypatch):
    def unsure(game, time_limit):  # as on a large board, where few positions can be proved
        found = review(game)
        return replace(found, moves=tuple(move._replace(before=None) for move in found.moves))

    monkeypatch.setattr("ttt.review", unsure)
    assert play("72386 v").splitlines()[-3:] == [
        "You win!",
        "Move 4 of 9: AI -> 1 is proved to lose. It may have been too late already.",
        "0 mistakes proved, 0 doubted; 9 moves not proved.",
    ]


def test_v_calls_a_doubt_an_estimate(play, monkeypatch):
    def unsure(game, time_limit):
        found = review(game)
        moves = tuple(move._replace(before=None, after=None) for move in found.moves)
        return replace(found, moves=moves, doubts=moves[4:5])

    monkeypatch.setattr("ttt.review", unsure)
    assert play("72386 v").splitlines()[-2:] == [
        "Move 5 of 9: You -> 3 is doubtful: estimate +1.00 to +0.00. Try 8",
        "0 mistakes proved, 1 doubted; 9 moves not proved.",
    ]


def test_a_game_from_a_position(play):
    assert play("2", "--board", "XX./OO./...").endswith("You win!\n")
    assert answers(play("", "--board", "XX./OO./...", "--first", "o")) == ["5"]
    assert play("2", "--board", "XX../OO../..../....", "--k", "3").endswith("You win!\n")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--board XXX/OO./...", "the game is over"),
        ("--board XXX/X../...", "4"),
        ("--opponent absent.py:play", "cannot load 'absent.py:play'"),
    ],
)
def test_bad_input(capsys, options, cause):
    assert main(options.split()) == 1
    assert cause in capsys.readouterr().err


def test_an_opponent_from_a_module(play):
    assert answers(play("48", "--opponent", "fake_agents:first_free")) == ["0", "1"]


def test_a_bot_takes_no_input_and_leaves_the_output_alone(play, tmp_path):
    bot = tmp_path / "bot.py"
    bot.write_text("def play(board):\n    print('noise')\n    return input()")
    output = play("4\n0\nu", "--opponent", f"{bot}:play")
    assert output.count("AI could not move: EOFError") == 2
    assert "noise" not in output


def test_hints_beyond_64_cells(play):
    fours = Board.from_moves([f"{col}{row}" for col in "bcde" for row in (2, 4)], Rules(9, 9))
    assert play("a", "--board", fours.notation).endswith(
        "Engine: A2, a proved win\nloss: 71 cells\nwin: A2 F2\n"
    )


def test_the_engine_thinks_as_long_as_it_is_told(play, monkeypatch):
    times, deciding = [], Engine._deciding
    monkeypatch.setattr("ttt.tui.line_mode._ANALYSIS_SECONDS", 0)
    monkeypatch.setattr(
        Engine,
        "_deciding",
        lambda self, board: times.append(self._seconds) or deciding(self, board),
    )
    output = play("h8 a", "--size", 15, "--think", 0.01)
    assert re.search(r"Engine: [A-O]\d+, estimate [-+]0\.\d\d\n", output)
    assert times == [0.01, 0.01]


def test_a_closed_pipe_is_no_error():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "ttt"], env=environment(), **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        process.stdin.write(b"4 r " * 100)
        process.stdin.close()
        assert (process.stderr.read(), process.wait(20)) == (b"", 0)
