"""Bots in processes of their own: what they may do, and what it costs them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from fake_agents import first_free
from homework import CLASS, as_meant, hand_in
from processes import environment

from ttt import (
    Rules,
    agents,
    audit,
    best_move,
    openings,
    positions,
    puzzles,
    read_games,
    simulate,
    tournament,
)

pytestmark = pytest.mark.once

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of descendants")

# It and its child hold a named pipe open, so that the pipe's end shows that both are gone.
STUBBORN = """
import resource, signal, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))  # in case it is left behind
signal.signal(signal.SIGTERM, signal.SIG_IGN)
def play(board):
    pipe = open("alive", "w")
    subprocess.Popen(["sleep", "100"], stdout=pipe, start_new_session=sys.platform == "linux")
    print("asked", file=pipe, flush=True)
    sum(range(10**18))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    def write(**sources):
        for name, source in sources.items():
            (tmp_path / f"{name}.py").write_text(f"import os, random, sys, ttt\n{source}")

    return write


@linux
@pytest.mark.c_only
def test_a_class_is_graded_in_one_command(ttt, tmp_path, four_cores):
    hand_in(tmp_path)
    options = "--style", "rows", "--move-time", 0.3, "--puzzles", 1, "--seed", 3, "--json"
    result = ttt("audit", "*/bot.py:play", *options)
    rows = {row.pop("agent").split("/")[0]: row for row in map(json.loads, result.out.splitlines())}
    assert (set(rows), len(rows), result.status, result.err) == (set(CLASS), 30, 0, "")
    for name, row in rows.items():
        if cost := CLASS[name].costs:
            assert cost in (row.get("error") or row["errors"][0]["cause"]), name
        else:
            expected = json.loads(audit(as_meant(name), boards=puzzles(n=1, seed=3)).to_json())
            assert {**row, "assumption": ""} == {**expected, "assumption": ""}, name
    assert rows["sleeps"]["kinds"]["late"] == rows["loops"]["kinds"]["late"] == 1
    children = Path("children").read_text().split()
    assert children
    assert not any(Path("/proc", pid).exists() for pid in children)


def test_one_crash_fails_one_position(ttt, tmp_path, write):
    (tmp_path / "ttt.py").write_text("raise SystemExit('not the package')")
    write(bot="def play(board): return os._exit(0) if board.state == 1 else ttt.best_move(board)")
    result = ttt("audit", "bot.py:play", "--move-time", 9, "--side", "o", "--samples", 2, "--json")
    grade = json.loads(result.out)
    assert [(error["board"], error["cause"]) for error in grade["errors"]] == [
        ("X../.../...", "Exit: its process ended with exit code 0")
    ]
    assert (grade["blunders"], grade["as_o"]["losing_lines"]) == ([], [[0]])


def test_what_was_not_asked_is_not_wrong(ttt, write):
    write(
        bot="ttt.best_move(ttt.Board())\n"
        "def play(b):\n  while b.state.bit_count() < 2: pass\n  return ttt.best_move(b)"
    )
    result = ttt("audit", "bot.py:play", "--move-time", 0.2, "--json", "--strict")
    grade = json.loads(result.out)
    assert (result.status, grade["unasked"], grade["kinds"]["late"]) == (1, 7, 3)
    assert (grade["as_x"], grade["as_o"], grade["exploitability"]) == (None, None, None)
    assert [error["reached"] for error in grade["errors"]] == [None] * 3
    assert grade["accuracy"] is None


@pytest.mark.parametrize(("seconds", "samples", "late"), [(0.21, 1, 1), (0.05, 5, 0)])
def test_the_limit_is_exact_and_is_for_each_answer(ttt, write, seconds, samples, late):
    write(
        bot="from time import process_time as now\ndef play(board):\n"
        f"  end = now() + {seconds}\n  while now() < end: pass\n  return board.legal_moves[0]"
    )
    options = "--move-time", 0.2, "--samples", samples, "--puzzles", 1, "--json"
    assert json.loads(ttt("audit", "bot.py:play", *options).out)["kinds"]["late"] == late


def test_a_side_that_was_asked_in_full_is_graded(ttt, write):
    write(bot="def play(b): return os._exit(1) if b.state in (1, 4, 1 << 16) else ttt.best_move(b)")
    report = ttt("audit", "bot.py:play", "--move-time", 9).out
    assert report.startswith("Not asked: 1 position,")
    assert [part in report for part in ("As O: can be", "As X", "Exploit")] == [True, False, False]


def test_a_policy_is_graded_and_played_by_it(ttt, write):
    write(bot="class Bot:\n  policy = ttt.agents.easy().policy\n  def __call__(self, b): 1 / 0")
    words, easy = ("--move-time", 9, "--json", "--seed", 0), agents.easy()
    grade = ttt("audit", "bot.py:Bot", "--puzzles", 9, *words).out
    assert grade == audit(easy, boards=puzzles(n=9, seed=0)).to_json() + "\n"
    tally = json.loads(ttt("simulate", "bot.py:Bot", "classic", *words).out)
    assert tally.items() >= simulate(easy, "classic", 1000, seed=0)._asdict().items()


def test_a_failure_forfeits_one_game(ttt, write):
    write(
        good="def play(board): return board.legal_moves[0]",
        once="def play(board):\n  if not os.path.exists('fell'): open('fell', 'w'); os._exit(7)\n"
        "  return ttt.best_move(board)",
        picky="def play(board): return 1 / board.state and ttt.best_move(board)",
        unfinished="def play(board)",
    )
    result = ttt("tournament", "*.py:play", "classic", "--games", 3, "--json")
    members = json.loads(result.out)
    assert (result.status, list(members["left_out"])) == (1, ["unfinished.py:play"])
    assert list(members["forfeits"].values()) == [0, 1, 3 * 3, 0]
    assert "exit code 7" in members["causes"]["once.py:play"]
    tallies = {(row.pop("x"), row.pop("o")): tuple(row.values()) for row in members["tallies"]}
    assert {sum(tally) for tally in tallies.values()} == {3}
    assert tallies["picky.py:play", "classic"] == (0, 3, 0)
    assert tallies["classic", "picky.py:play"] == simulate("classic", best_move, 3)
    fair = tournament({"good.py:play": first_free, "classic": "classic"}, 3)
    assert tallies.items() >= fair.tallies.items()


def test_a_policy_that_fails_somewhere_forfeits_only_the_games_that_get_there(ttt, write):
    write(bot="def play(b): pass\nplay.policy = lambda b: {ttt.best_move(b): 1 / b.state}")
    members = json.loads(ttt("tournament", "bot.py:play", "classic", "--games", 1000, "--json").out)
    assert [(row["o_wins"], row["draws"]) for row in members["tallies"]] == [(1000, 0), (0, 1000)]
    assert members["forfeits"] == {"bot.py:play": 1000, "classic": 0}


@linux
def test_a_bot_may_take_only_a_share_of_the_memory(ttt, write):
    write(
        bot="from resource import *\ndef play(board):\n"
        "  used = int(open('/proc/self/statm').read().split()[5]) * getpagesize()\n"
        "  sys.exit(getrlimit(RLIMIT_DATA)[0] - used)"
    )
    grade = json.loads(ttt("audit", "bot.py:play", "--move-time", 9, "--puzzles", 1, "--json").out)
    most = int(grade["errors"][0]["cause"].split()[1])
    assert 0 < most < os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2


def test_a_bot_that_loops_does_not_stall_a_tournament(ttt, write):
    write(bot="def play(board):\n  os.mkdir(f'asked{os.getpid()}')\n  while True: pass", bad="(")
    result = ttt("tournament", "bot.py:play", "bad.py:play", "classic", "--move-time", 0.05)
    header, winner, loser, *_, left_out = result.out.splitlines()
    assert (header.split()[-1], winner.split()[-1], result.status) == ("Forfeits", "0", 1)
    assert " 200  TimeoutError: it " in loser
    if sys.platform == "linux":  # macOS and Wine tell no processor time
        assert loser.endswith("took more than 0.05 s of processor time, on .../.../...")
    assert "cannot load 'bad.py:play': SyntaxError" in left_out
    assert len(list(Path().glob("asked*"))) == 3 + 1


def test_a_seed_repeats_bots_that_draw_and_remember(ttt, write):
    write(
        a="def play(board): return random.choice(board.legal_moves)",
        b="def play(board, calls=[]):\n  calls.append(0)\n"
        "  return board.legal_moves[len(calls) % len(board.legal_moves)]",
    )

    def tallies(*names):
        said = ttt("tournament", *names, "--games", 30, "--seed", 1, "--json").out
        return {tuple(row.values()) for row in json.loads(said)["tallies"]}

    all_three = tallies("a.py:play", "b.py:play", "easy")
    assert all_three == tallies("easy", "b.py:play", "a.py:play") > tallies("a.py:play", "easy")
    for words in ("simulate a.py:play easy --seed 2", "audit a.py:play --puzzles 50"):
        assert ttt(*words.split()).out == ttt(*words.split(), "--move-time", 9).out


@pytest.mark.posix
@pytest.mark.parametrize(
    ("words", "stop", "status"),
    [
        ("audit bot.py:play --move-time 100", "SIGINT", 130),
        ("tournament bot.py:play easy", "SIGTERM", 143),
        ("simulate bot.py:play easy --move-time 100", "SIGKILL", -9),
    ],
)
def test_no_process_is_left_behind(tmp_path, words, stop, status):
    (tmp_path / "bot.py").write_text(STUBBORN)
    os.mkfifo("alive")
    command = [sys.executable, "-m", "ttt", *words.split()]
    with (
        subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as process,
        open("alive") as alive,
    ):
        assert alive.readline() == "asked\n"
        process.send_signal(signal.Signals[stop])
        assert process.wait() == status
        assert alive.read() == ""
        if stop == "SIGINT":
            fullest = next(b for b in positions() if len(b.legal_moves) == 1)
            assert f"bot.py:play about {fullest.notation}" in process.stderr.read()


@pytest.mark.posix
@pytest.mark.c_only
@pytest.mark.parametrize(
    ("words", "answer", "said"),
    [
        (
            "simulate gomocup:engine random --size 9 --move-time 0.1",
            "ulimit -t 20; while :; do :; done",
            "Timeout",
        ),
        ("simulate gomocup:engine random --size 9", "echo 0,0", "0,0 is taken"),
    ],
)
def test_an_outside_engine_is_not_left_behind(ttt, tmp_path, words, answer, said):
    (tmp_path / "engine").write_text(
        "#!/bin/sh\nexec 3>alive\necho started >&3\nsleep 100 &\nwhile read word rest; do\n"
        f"case $word in START) echo OK;; BEGIN?|TURN|DONE?) {answer};; esac; done"
    )
    (tmp_path / "engine").chmod(0o755)
    os.mkfifo("alive")
    with open(os.open("alive", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as alive:
        result = ttt(*words.split())
        assert said in result.out + result.err
        assert alive.read(8) == b"started\n"
        os.set_blocking(alive.fileno(), True)
        assert alive.read() == b""


def test_a_neighbour_with_a_standard_name_spoils_nothing(ttt, write):
    names = "inspect", "token", "dis", "traceback", "linecache", "numbers"
    write(**dict.fromkeys(names, ""), ada="def play(board): return 1 / 0")
    result = ttt("audit", "ada.py:play", "--puzzles", 1, "--move-time", 30, "--json")
    assert json.loads(result.out)["errors"][0]["cause"].startswith("ZeroDivisionError")


@pytest.mark.parametrize("options", [[], ["--move-time", 30]])
def test_a_bot_does_not_see_the_commands_options(ttt, write, monkeypatch, options):
    monkeypatch.setattr(sys, "argv", ["ttt", "simulate"])
    write(ada="assert sys.argv == ['ada.py']\nplay = ttt.best_move")
    assert ttt("simulate", "ada.py:play", "easy", "--games", 1, *options).status == 0
    assert sys.argv == ["ttt", "simulate"]


@pytest.mark.posix
def test_a_signal_is_not_taken_for_the_error_of_a_bot_in_this_process(ttt, write):
    write(bot="import signal\ndef play(board): signal.raise_signal(signal.SIGTERM)")
    for words in ("audit bot.py:play", "simulate bot.py:play easy"):
        assert ttt(*words.split()).status == 128 + signal.SIGTERM


def test_a_file_alone_names_a_cs50_bot(ttt, write):
    write(
        tictactoe="def minimax(board):\n"
        "  return next((i, j) for i in range(3) for j in range(3) if board[i][j] is None)"
    )
    result = ttt("simulate", "tictactoe.py", "classic", "--style", "cs50", "--games", 1, "--json")
    assert json.loads(result.out).items() >= simulate(first_free, "classic", 1)._asdict().items()


def test_a_record_is_not_replaced_without_force_and_holds_forfeits(ttt, write):
    write(a="def play(board): return 1 / 0", b="def play(board): return 9")
    words = "tournament", "?.py:play", "--games", 1, "--record", "games.jsonl"
    Path("games.jsonl").write_text("precious")
    assert "--force" in ttt(*words).err
    assert Path("games.jsonl").read_text() == "precious"
    assert ttt(*words, "--force").status == 1
    assert [(game.tags["x"], game.tags["result"]) for game in read_games("games.jsonl")] == [
        ("a.py:play", "O"),
        ("b.py:play", "O"),
    ]


def test_openings_are_recorded_as_moves(ttt):
    options = "--openings", 3, "--opening-moves", 2, "--games", 3, "--seed", 1, "--json"
    members = json.loads(ttt("tournament", "classic", "easy", *options, "--record", "a.sgf").out)
    starts = openings(Rules(), 3, moves=2, seed=1)
    assert [game.boards[2] for game in read_games("a.sgf")] == starts * 2
    assert members["margin"] == tournament(["classic", "easy"], 3, openings=starts, seed=1).margin


@pytest.mark.parametrize("stem", ["own_game", "random", "code", "numpy", "my-game.v2"])
def test_a_hosted_bot_plays_the_very_game_of_any_file(ttt, tmp_path, stem):
    path = tmp_path / "games" / f"{stem}.py"
    path.parent.mkdir()
    path.write_text(
        "import ttt\nclass Own(ttt.Rules): pass\n"
        "def play(board): return board.legal_moves[0] if board.rules is Own() else None"
    )
    words = "simulate", f"{path}:play", "random", "--game", f"{path}:Own", "--games", 1
    result = ttt(*words, "--move-time", 9)
    assert (result.status, result.err) == (0, "")
    assert getattr(sys.modules.get(stem), "Own", None) is None or stem == "own_game"
