"""Line mode, and the game's options."""

import io
import re
import subprocess
import sys

import pytest
from processes import environment

from ttt import Board, Rules, agents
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
        assert re.search(
            rf"'{re.escape(word)}' is (not a move|off the board): the cells are 0 to 8", output
        )
    assert output.endswith("You win!\n" + "You win! The game is over.\nThe game is over.\n")


def test_commands(play):
    output = play("? 723 a 86 u 6 r q 4")
    assert "u       take back a turn" in output
    assert "loss in 2: 5 6\nwin in 3: 8\n" in output
    assert "Score: You 1, AI 0, drawn 0\n" in output
    assert answers(output) == ["4", "1", "0", "5"]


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
        ("--opponent nobody", "no opponent named 'nobody'; choose from random, easy,"),
        ("--opponent tricky --size 4x4", "tricky plays 3x3 tic-tac-toe only; choose from random,"),
        (
            "--opponent perfect --size 9",
            "perfect does not play a game as large as this; choose from random,",
        ),
        ("--board X../.../... --size 4", "--size does not fit the board, which is 3x3"),
        ("--keys numpad --size 4x4", "numpad layout is for 3x3 only"),
        ("--opponent gomocup:engine", "plays five in a row, not k=3"),
        ("--open x --save y", "takes no --save"),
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


def test_o_changes_the_opponent(play):
    output = play("0 o 4 o", "--opponent", "tricky", "--side", "o", "--first", "o")
    assert re.findall(r"Opponent: (\w+)", output) == ["human", "random"]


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
        "Engine: a2, a proved win\nloss: 71 cells\nwin: a2 f2\n"
    )


def test_a_closed_pipe_is_no_error():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "ttt"], env=environment(), **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        process.stdin.write(b"4 r " * 100)
        process.stdin.close()
        assert (process.stderr.read(), process.wait(20)) == (b"", 0)


def marks(output):
    """Return how many marks of each side the last diagram has."""
    diagram = output.split("\n\n")[-2]
    return diagram.count("X"), diagram.count("O")


@pytest.mark.parametrize(
    ("game", "typed"),
    [("connect4", "10 44 0 8 d4 h ab"), ("gomoku", "225 p1 h h8h9 a16"), ("qubic", "64 a17 e1")],
)
def test_beyond_3x3_a_word_that_is_no_legal_move_plays_nothing(play, game, typed):
    output = play(f"{typed} u", game, "--opponent", "human")
    assert output.count(" is not a move") + output.count(" is off the board") == len(typed.split())
    assert output.endswith("There is no move to take back.\n")


def test_a_column_is_its_key_or_its_letter(play):
    output = play("4 d D A", "connect4", "--opponent", "human")
    assert output.split("\n\n")[-2].strip().splitlines() == [
        "1 2 3 4 5 6 7",
        "a b c d e f g",
        *[". . . . . . ."] * 3,
        ". . . X . . .",
        ". . . O . . .",
        "O . . X . . .",
    ]


def test_a_command_that_is_also_a_whole_move_asks_first(play):
    options = "--gravity", "--size", "4x20", "--opponent", "human"
    assert marks(play("b r n q n o 5 R", *options)) == (1, 1)
    assert marks(play("b r y", *options)) == (0, 0)


@pytest.mark.parametrize("letter", "oqruOQRU")
def test_a_name_with_a_space_in_it_is_no_command(play, letter):
    options = "--size", "3x21", "--opponent", "human"
    output = play(f"b1 {letter} 99 c1", *options)
    assert marks(output) == (1, 1)
    assert "Opponent" not in output


def test_rows_from_the_bottom(play):
    output = play("a1", "--size", "4", "--rows-from", "bottom", "--opponent", "human")
    assert output.endswith("2 . . . .\n1 X . . .\n\n")


def test_ultimate_marks_where_the_next_move_may_go(play):
    output = play("a1 e5", "ultimate", "--opponent", "human")
    assert "1 X + + | . . . | . . .\n2 + + + |" in output
    assert output.endswith("The rules do not allow cell e5 now.\n")


def test_the_menu(play):
    output = play("n 2 99 1 2", "--seed", 1)
    assert "  2  Connect Four: Drop your marks" in output
    assert "'99' is not in the menu: type 1 to 6." in output
    assert re.search("^AI -> [a-g]$", output, re.MULTILINE)


def test_v_lists_the_mistakes_of_a_game_that_is_not_over(play):
    *_, first, second, third, summary = play("723 v").splitlines()
    assert first.startswith("Move 4 of 6: AI -> 1. It turns a draw into a loss. Better: 3, 5, 6 or")
    assert second.startswith("Move 5 of 6: You -> 3. It turns a win into a draw. Better: 8.")
    assert third.startswith("Move 6 of 6: AI -> 0.")
    assert summary == "Not over after 6 moves. Mistakes: X 1, O 2."


def test_a_record_is_opened_past_its_damaged_games(play, tmp_path):
    good = '{"format": 1, "start": ".../.../...", "moves": [4, 1, 0], "x": "Ada"}\n'
    (record := tmp_path / "games.jsonl").write_text(
        before := good.replace(", 1, 0", "") + good.replace("1, 0", "4") + good
    )
    output = play("2 > 8 u > > 8 r", "--open", record)
    assert "  1  Ada - O: not finished, 1 move\n  2  Ada - O: not finished, 3 moves\n" in output
    assert "X is Ada, and O is O." in output
    assert "Move 2 of 3: O -> 1. It turns a draw into a loss." in output
    assert "Trying other moves after move 2: O to move" in output
    assert record.read_text() == before


@pytest.mark.parametrize(("text", "cause"), [("", "no game"), ("XO./.../...", "not SGF")])
def test_what_is_no_record_is_not_opened(tmp_path, capsys, text, cause):
    (path := tmp_path / "file").write_text(text)
    assert main(["--open", str(path)]) == 1
    assert cause in capsys.readouterr().err


def test_the_engine_thinks_as_long_as_it_is_told(play, monkeypatch):
    def engine(seconds, **options):
        times.append(seconds)
        return agents.engine(seconds, **options)

    times = []
    monkeypatch.setattr("ttt.tui.line_mode._ANALYSIS_SECONDS", 0)
    for module in ("match", "analysis"):
        monkeypatch.setattr(f"ttt.tui.{module}.engine", engine)
    output = play("h8 a", "--size", 15, "--think", 0.01)
    assert re.search(r"Engine: [a-o]\d+, estimate [-+]0\.\d\d\n", output)
    assert times == [0.01, 0.01]
