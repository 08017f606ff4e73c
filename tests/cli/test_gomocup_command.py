import io
import re
import subprocess
import sys

import pytest
from processes import ROOT, python

import ttt
from ttt.cli import main

POINT = r"\d+,\d+"
FOUR = ["BOARD", *(f"{x},{y},{y + 1}" for x in range(4) for y in (0, 1)), "DONE"]


@pytest.fixture
def answers(monkeypatch, capsys):
    def answers(*commands):
        text = "".join(f"{command}\r\n" for command in ["INFO timeout_turn 0", *commands])
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        assert main(["gomocup"]) == 0
        return capsys.readouterr().out.splitlines()

    return answers


def test_it_introduces_itself_and_stops_at_the_end(answers):
    assert answers("", "about", "END", "ABOUT") == [f'name="ttt", version="{ttt.__version__}"']


def test_x_is_the_column(answers):
    column = ["BOARD", *(f"{x},{y},{x + 1}" for y in range(4) for x in (0, 1)), "DONE"]
    assert answers("RECTSTART 9,3", *FOUR, "RECTSTART 3,9", *column) == ["OK", "4,0", "OK", "0,4"]


def test_a_game_goes_on_after_a_takeback_and_a_restart(answers):
    said = answers(
        "START 15", *FOUR, "TAKEBACK 4,0", "TAKEBACK 3,1", "TURN 9,9", "RESTART", "TURN 0,0"
    )
    assert said[:6] == ["OK", "4,0", "OK", "OK", "4,0", "OK"]
    assert re.fullmatch(POINT, said[6])


@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        (["PLAY 1,1"], "UNKNOWN command 'PLAY'"),
        (["\x1b[2J"], r"UNKNOWN command '\x1b[2J'"),
        (["SWAP2BOARD", "7,7", "8,7", "9,9", "DONE"], "UNKNOWN command 'SWAP2BOARD'"),
        (["START"], "not a whole number"),
        (["START 4"], "5 to 26"),
        (["START 27"], "5 to 26"),
        (["RECTSTART 15"], "width and a height"),
        (["RECTSTART 15,2"], "at least 3 rows"),
        (["TURN 3,0"], "3,0 is taken"),
        (["TURN 15,0"], "off the board"),
        (["TURN -1,0"], "off the board"),
        (["TURN 1," + "9" * 5000], "not a column and a row"),
        (["TAKEBACK 9,9"], "holds no mark"),
        (["INFO timeout_turn soon", "TURN 8,8"], "INFO timeout_turn: 'SOON' is not a whole number"),
        (["INFO rule 4", *FOUR, "INFO rule 0"], "not rule 4"),
        (["BOARD", "1,1,3", "2,2,1", "DONE"], "1 for mine"),
        (["BOARD", "1,1,1", "1,1,2", "DONE"], "1,1 is taken"),
        (["BOARD", "nonsense", "DONE"], "not a column and a row"),
        ([*FOUR[:-1], "4,1,2", "DONE"], "game is over"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_command_gets_one_refusal_and_changes_nothing(answers, commands, cause):
    ready = ["START 15", *FOUR, "TAKEBACK 4,0", "TAKEBACK 3,1"]
    refusal, move = answers(*ready, *commands, "TURN 9,9")[4:]
    assert refusal.startswith(("ERROR ", "UNKNOWN "))
    assert cause in refusal
    assert move == "4,0"


@pytest.mark.parametrize("command", ["BEGIN", "TURN 1,1", "RESTART", "TAKEBACK 1,1", "BOARD\nDONE"])
def test_nothing_is_played_before_start(answers, command):
    assert answers(command) == ["ERROR there is no board before START"]


def test_nothing_is_played_under_another_rule(answers):
    *said, move = answers("START 15", "INFO rule 4", "BEGIN", "TURN 7,7", "INFO rule 0", "TURN 7,7")
    assert [line.split()[0] for line in said] == ["OK", "ERROR", "ERROR"]
    assert re.fullmatch(POINT, move)


def test_a_note_that_was_put_right_is_no_complaint(answers):
    assert answers(
        "INFO rule 4", "INFO time_left ?", "INFO rule 1", "INFO time_left 9", "START 15"
    ) == ["OK"]


def test_rule_1_is_exactly_five(answers):
    six, five = ([f"{x},{y},1" for x in xs] for y, xs in [(0, (0, 1, 2, 4, 5)), (9, (0, 1, 2, 3))])
    threat = [f"{x},5,2" for x in (0, 1, 2, 3)]
    board = ["BOARD", *six, *threat, "14,14,2", "DONE"]
    assert answers("START 15", *board, "INFO rule 1", *board) == ["OK", "3,0", "4,5"]
    overline = ["BOARD", *six, "3,0,1", *five, "DONE"]
    said = answers("INFO rule 1", "START 15", *overline, "INFO rule 0", *overline)
    assert said == ["OK", "4,9", "ERROR the game is over"]


@pytest.mark.parametrize("size", [8, 15])
@pytest.mark.parametrize("side", [1, 2])
def test_a_board_may_hold_any_counts(answers, size, side):
    marks = [f"{x},2,{side}" for x in range(4)]
    assert answers(f"START {size}", "BOARD", *marks, "DONE") == ["OK", "4,2"]


def test_a_line_is_answered_as_soon_as_it_ends_in_any_way():
    command, pipe = [sys.executable, "-m", "ttt", "gomocup"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, cwd=ROOT) as brain:
        for line in (b"\xef\xbb\xbfSTART 15\r", b"RESTART\n", b"RESTART\r\n"):
            brain.stdin.write(line)
            assert brain.stdout.readline() == b"OK\r\n"


@pytest.mark.parametrize("limit", ["time_left 30", "time_left -5", "timeout_match 30"])
def test_the_time_for_the_match_overrules_that_for_a_move(answers, limit):
    notes = ["timeout_turn 99999999", limit, "max_memory 1", "folder C:\\My games"]
    said = answers("START 20", *(f"INFO {note}" for note in notes), "TURN 9,9")
    assert re.fullmatch(f"OK {POINT}", " ".join(said))


def test_the_script_is_the_same_command():
    script = "import sys; from ttt.cli._gomocup import main; sys.exit(main())"
    done = python("-c", script, stdin="\n".join(["START 15", *FOUR]))
    assert (done.returncode, done.stdout.split(), done.stderr) == (0, ["OK", "4,0"], "")
