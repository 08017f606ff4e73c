"""Programs that were written for CodinGame."""

import json
import shlex
import sys

import pytest
from fake_agents import first_free, first_free_of_each
from processes import state_of

from ttt import Board, IllegalMoveError, Rules, agents, audit, simulate, tournament
from ttt.cli import main
from ttt.variants import Ultimate

pytestmark = pytest.mark.once

ULTIMATE = Board(Ultimate())
PATIENT = 30  # on a busy machine any program may be late

# Logs what it hears. Each turn it runs the next statement, or else plays the first legal move.
BOT = """
import os, sys, time
log, *steps = sys.argv[1:]
with open(log, "a", buffering=1) as file:
    print("process", os.getpid(), file=file)
    while True:
        last, moves = input(), [input() for _ in range(int(input()))]
        print(last, *moves, sep="|", file=file)
        exec(steps.pop(0) if steps else "print(moves[0], 'good luck')")
        sys.stdout.flush()
"""


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def program(log, *steps):
    return [sys.executable, "-Sc", BOT, str(log), *steps]


def processes(log):
    return [line.split()[1] for line in log.read_text().splitlines() if "process" in line]


def test_what_it_is_sent(log):
    with agents.codingame(program(log, "print('1 1')"), PATIENT) as agent:
        assert agent(ULTIMATE) == 10
        assert agent(ULTIMATE.play(10).play((3, 5))) == 6
        assert agent(Board().play(5)) == 4
    _, first, second, _, third = log.read_text().splitlines()
    assert first.split("|") == ["-1 -1", *(f"{cell // 9} {cell % 9}" for cell in range(81))]
    assert second == "3 5|0 6|0 7|0 8|1 6|1 7|1 8|2 6|2 7|2 8"
    assert third == "1 2|0 0|0 1|0 2|1 0|1 1|2 0|2 1|2 2"


@pytest.mark.parametrize("start", [Board(), ULTIMATE], ids=["3x3", "ultimate"])
def test_each_game_and_side_gets_a_process_which_ends(log, start):
    games, expected = [], []
    with agents.codingame(program(log), PATIENT) as agent:
        for opponent in (agent, agents.batched(first_free_of_each)):
            simulate(agent, opponent, 2, board=start, record=games.append)
    simulate(first_free, first_free, 4, board=start, record=expected.append)
    assert games == expected
    assert len(set(processes(log))) == 6
    assert sys.platform == "win32" or not any(map(state_of, processes(log)))


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        ("sys.exit(3)", ChildProcessError, "died, with status 3"),
        ("print('thinking...')", IllegalMoveError, "'thinking...', which is not a row"),
        ("print('8 8')", IllegalMoveError, "played 8 8: the rules do not allow"),
        ("print('9 0')", IllegalMoveError, "played 9 0: .* off the board"),
        ("time.sleep(60)", TimeoutError, "late"),
    ],
    ids=["dies", "chats", "elsewhere", "off", "stalls"],
)
def test_a_failure_says_which(log, monkeypatch, step, error, cause):
    monkeypatch.setattr("ttt.agents.programs.CODINGAME_FIRST_MOVE_TIME", PATIENT)
    limit = 0.01 if error is TimeoutError else PATIENT
    with agents.codingame(program(log, "time.sleep(0.15); print('0 0')", step), limit) as agent:
        assert agent(ULTIMATE) == 0
        with pytest.raises(error, match=cause):
            agent(ULTIMATE.play(0).play(1))


def test_what_the_protocol_cannot_do_is_refused_before_it_starts(log):
    agent, opened = agents.codingame(program(log)), Board.from_moves([0, 1])
    for call in (
        lambda: agent(opened),
        lambda: audit(agent),
        lambda: tournament({"bot": agent, "easy": "easy"}, openings=[opened], forfeit=True),
    ):
        with pytest.raises(ValueError, match="cannot be given a position"):
            call()
    with pytest.raises(ValueError, match="ultimate tic-tac-toe or 3x3"):
        agent(Board(Rules(9, 9)))
    with pytest.raises(FileNotFoundError, match="no such bot"):
        agents.codingame(["./no such bot"])
    assert not log.exists()


def test_the_command_rates_programs_and_forfeits_their_failures(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    python = shlex.quote(sys.executable)
    good, bad = (f"codingame:{python} -S bot.py log {step}" for step in ("", "1/0"))
    options = ["--game", "ultimate", "--games", "1", "--move-time", str(PATIENT), "--json"]
    assert main(["tournament", good, bad, "random", "codingame:nothing", *options]) == 1
    members = json.loads(capsys.readouterr().out)
    assert members["forfeits"] == {good: 0, bad: 4, "random": 0}
    assert "died, with status 1" in members["causes"][bad]
    assert "no such program" in members["left_out"]["codingame:nothing"]
    assert sys.platform == "win32" or not any(map(state_of, processes(tmp_path / "log")))
