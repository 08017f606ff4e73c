import gc
import pickle
import sys
import time

import pytest
from processes import ROOT, python, state_of

from ttt import Board, IllegalMoveError, Rules, agents
from ttt.variants import Misere

pytestmark = pytest.mark.once

GOMOKU = Board(Rules(15, 15))
GRACE = "ttt.agents.programs._SECONDS_OF_GRACE"

# Logs what it hears, and runs one of the given statements for each move.
SCRIPTED = """
import os, sys, time
log, *steps = sys.argv[1:]
sys.stdin.reconfigure(newline="")
for line in sys.stdin:
    with open(log, "a", newline="") as file:
        file.write(line)
    if "START" in line:
        print("MESSAGE 1,1\\nOK - ready", flush=True)
    elif line.split()[0] in ("BEGIN", "TURN", "DONE", "PLAY"):
        exec(steps.pop(0))
        sys.stdout.flush()
    elif line.split() == ["END"]:
        break
"""


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On a busy machine any program may be a second late."""
    monkeypatch.setattr(GRACE, 30)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.fixture
def scripted(log):
    return lambda *steps: agents.gomocup([sys.executable, "-Sc", SCRIPTED, log, *steps], 0.05)


def heard(log):
    return [line for line in log.read_text().splitlines() if not line.startswith("INFO")]


def test_it_plays_our_own_engine(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    board = Board.from_moves([20, 0, 21, 1, 22, 2, 23], Rules(6, 10, 5))
    with agents.gomocup([sys.executable, "-m", "ttt", "gomocup"], time_limit=0.01) as agent:
        assert agent(board) == 24
        assert agent(board.play(59)) == 24


@pytest.fixture
def time_to_leave(monkeypatch):
    """For tests that look for END in the log, which a program on a busy machine writes late."""
    monkeypatch.setattr("ttt.agents.programs._SECONDS_TO_LEAVE", 30)


def test_it_sends_one_move_where_it_can_and_else_the_board(scripted, log, time_to_leave):
    with scripted("print('7,7')", "print('DEBUG x\\n 2 , 0\\r')", "print('7,0')") as agent:
        assert agent(GOMOKU) == 112
        assert agent(GOMOKU.play(112).play(16)) == 2
        assert agent(Board.from_moves([3, 1, 2], GOMOKU.rules, first="O")) == 7
    assert heard(log) == [
        *("START 15", "BEGIN", "TURN 1,1"),
        *("RESTART", "BOARD", "2,0,2", "1,0,1", "3,0,2", "DONE", "END"),
    ]
    assert b"INFO timeout_turn 50\r\n" in log.read_bytes()


def test_other_rules_start_the_program_again(scripted, log, time_to_leave):
    with scripted("print('0,0')", "print('0,0')") as agent:
        agent(Board(Rules(15, 15, exactly=True)))
        agent(Board(Rules(5, 7, 5)))
    assert [line for line in log.read_text().splitlines() if "time" not in line] == [
        *("INFO rule 1", "START 15", "INFO rule 1", "BEGIN", "END"),
        *("RECTSTART 7,5", "INFO rule 0", "BEGIN", "END"),
    ]


def test_a_program_that_does_not_know_restart_is_started_again(log, time_to_leave):
    script = SCRIPTED.replace("OK - ready", 'OK" if "RE" not in line else "UNKNOWN')
    with agents.gomocup([sys.executable, "-Sc", script, log, "print('0,0')"]) as agent:
        assert agent(GOMOKU) == agent(GOMOKU) == 0
    assert heard(log) == ["START 15", "BEGIN", "RESTART", "END", "START 15", "BEGIN", "END"]


def test_a_suggestion_is_played(scripted, log, time_to_leave):
    with scripted("print('SUGGEST 3,1')", "print('3,1')") as agent:
        assert agent(GOMOKU) == 18
    assert heard(log) == ["START 15", "BEGIN", "PLAY 3,1", "END"]


def test_answers_may_end_in_cr_and_begin_with_a_byte_order_mark():
    script = r"import os; os.read(0, 99); os.write(1, b'\xef\xbb\xbfOK\r'); "
    script += r"os.read(0, 999); os.write(1, b'1,0\r'); os.read(0, 99)"
    with agents.gomocup([sys.executable, "-Sc", script]) as agent:
        assert agent(GOMOKU) == 1


def test_a_second_answer_is_not_taken_for_the_next(scripted):
    with scripted("os.write(1, b'0,0\\n5,5\\n')", "print('2,0')") as agent:
        assert agent(GOMOKU.play(agent(GOMOKU)).play(1)) == 2


@pytest.mark.posix
def test_a_fork_gets_a_program_of_its_own(scripted, log):
    agent = scripted("print('0,0')", "print('2,0')")
    script = f"""if True:
        import os, pickle
        agent, board = pickle.loads({pickle.dumps((agent, GOMOKU))})
        after = board.play(agent(board)).play(1)
        if not os.fork():
            print(agent(board.play(5)), flush=True)
            agent.close()
            os._exit(0)
        os.wait()
        print(agent(after))
    """
    agent.close()
    assert python("-Wignore", "-c", script).stdout.split() == ["0", "2"]


def test_a_program_gets_a_moment_to_start_listening_again(scripted):
    with scripted(
        "answered = time.perf_counter(); print('0,0')",
        "print('2,0' if time.perf_counter() - answered > 0.005 else 'ERROR not listening')",
    ) as agent:
        assert agent(GOMOKU.play(agent(GOMOKU)).play(1)) == 2


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        ("sys.exit(3)", ChildProcessError, "died, with status 3"),
        ("print('ERROR \\x1b[2J')", ChildProcessError, r"refused to play: 'ERROR \\x1b"),
        ("print('0,0')", IllegalMoveError, "0,0 is taken"),
        ("print('15,0')", IllegalMoveError, "15,0 is off the board"),
        ("while True: print('x' * 999); time.sleep(0.001)", TimeoutError, "late"),
    ],
    ids=["dies", "refuses", "taken", "off", "late"],
)
def test_a_failure_says_which_and_the_next_move_starts_afresh(scripted, log, step, error, cause):
    is_first_run = "open(log).read().count('START') == 1"
    with scripted(f"exec({step!r}) if {is_first_run} else print('1,0')") as agent:
        with pytest.MonkeyPatch.context() as patch:
            if error is TimeoutError:
                patch.setattr(GRACE, 0)
            with pytest.raises(error, match=cause):
                agent(GOMOKU.play(0))
        assert agent(GOMOKU.play(0)) == 1
    assert heard(log).count("START 15") == 2


def is_running(pid):
    return state_of(pid) not in ("", "Z")


@pytest.mark.posix
@pytest.mark.parametrize("ending", ["close", "drop", "exit", "kill"])
def test_neither_a_stubborn_program_nor_its_child_outlives_the_agent(scripted, log, ending):
    agent = scripted(
        "child = os.fork() or time.sleep(60)\n"
        "open(log + '.pids', 'w').write(f'{os.getpid()} {child}')\n"
        "print('0,0', flush=True)\n"
        "time.sleep(60)"
    )
    if ending in ("exit", "kill"):
        load = f"agent, board = pickle.loads({pickle.dumps((agent, GOMOKU))})"
        end = "os.kill(os.getpid(), 9)" if ending == "kill" else ""
        assert python("-c", f"import os, pickle; {load}; agent(board); {end}").stderr == ""
    else:
        agent(GOMOKU)
    if ending == "drop":
        del agent
        gc.collect()
    else:
        agent.close()
    pids, patience = log.with_suffix(".pids").read_text().split(), time.monotonic() + 10
    assert len(pids) == 2
    while any(map(is_running, pids)):
        assert time.monotonic() < patience


def test_boards_that_it_cannot_play_are_refused(scripted):
    with scripted() as agent:
        with pytest.raises(ValueError, match="five in a row, not k=3"):
            agent(Board())
        with pytest.raises(ValueError, match="Misere"):
            agent(Board(Misere(15, 15)))
        with pytest.raises(IllegalMoveError, match="over"):
            agent(Board.from_moves([0, 20, 1, 21, 2, 22, 3, 23, 4], GOMOKU.rules))


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (["engine --fast"], TypeError, "list of words"),
        ([[]], ValueError, "name a program"),
        ([["./no such engine"]], FileNotFoundError, "no such engine"),
        ([["engine"], -1], ValueError, "time_limit"),
        ([["engine"], None], ValueError, "time_limit"),
    ],
    ids=str,
)
def test_bad_arguments_name_their_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        agents.gomocup(*arguments)
