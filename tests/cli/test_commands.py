import errno
import io
import json
import os
import re
import signal
import subprocess
import sys
from unittest.mock import Mock

import pytest
from processes import environment
from terminal import Terminal

from ttt import __version__, backends, simulate, variants

BOT = """
def first(board):
    print("thinking")
    return board.legal_moves[0]

def broken(board):
    raise KeyError("\\x1b[2J")

class Last:
    def __call__(self, board):
        return board.legal_moves[-1]

def cancelled(board):
    import asyncio
    raise asyncio.CancelledError
"""


@pytest.fixture
def bot(tmp_path, monkeypatch):
    (tmp_path / "my_bot.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("my_bot", None)


def test_version(ttt):
    facts = json.loads(ttt("--version", "--json").out)
    assert (facts["version"], facts["backend"]) == (__version__, backends.active())
    assert facts["vector"] in (("avx2", "portable") if facts["backend"] == "c" else ("none",))
    assert all(fact in ttt("--version").out for fact in facts.values())


def test_audit(ttt):
    assert "243 blunders" in ttt("audit", "classic").out
    report = json.loads(ttt("audit", "classic", "--side", "o", "--json").out)
    assert (report["as_x"], report["as_o"]["exact_odds"]["loss"]) == (None, "19/945")
    assert [7, 2, 3, 8, 6] in report["as_o"]["losing_lines"]
    assert report["blunders"][0].keys() == {"board", "move", "best_moves", "reached"}


def test_agents_are_found_in_the_current_folder(ttt, bot):
    assert json.loads(ttt("audit", "my_bot:first", "--json").out)["as_x"]["beatable"]
    tally = json.loads(ttt("simulate", "my_bot:first", "my_bot:Last", "--games", 3, "--json").out)
    assert tally["x_wins"] == 3


def test_an_agent_in_a_file_elsewhere_is_told_the_line_that_failed(ttt, bot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    report = ttt("audit", f"{tmp_path.name}/my_bot.py:broken").out
    assert "KeyError: '\\x1b[2J' (my_bot.py:7)" in report
    assert "blunder" not in report


def test_files_of_the_same_name_are_different_agents(ttt, bot, tmp_path):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "my_bot.py").write_text("from ttt import best_move as first")
    result = ttt("simulate", "my_bot.py:first", "new/my_bot.py:first", "--games", 3, "--json")
    assert json.loads(result.out)["o_wins"] == 3


def test_simulate(ttt):
    words = "simulate", "easy", "random", "--games", 500, "--seed", -3
    tally = simulate("easy", "random", 500, seed=-3)
    assert json.loads(ttt(*words, "--json").out).items() >= tally._asdict().items()
    assert f"{tally.x_wins / 500:.2%}" in ttt(*words).out
    larger = ttt("simulate", "perfect", "random", "--size", "3x4", "--games", 2, "--json")
    assert json.loads(larger.out)["x_wins"] == 2


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("audit nobody", 1, "no agent named"),
        ("audit no_module:f", 1, "No module named"),
        ("audit my_bot:missing", 1, "no attribute"),
        ("audit my_bot:__name__", 1, "callable"),
        ("simulate my_bot:broken random", 1, "KeyError"),
        ("simulate my_bot:broken random", 1, "(my_bot.py:7)"),
        ("audit absent/my_bot.py:first", 1, "No such file"),
        ("audit my_bot.py", 1, "my_bot.py:play"),
        ("audit ttt.agents:hard", 1, "parentheses"),
        ("analyze my_bot.py", 1, "put --file before"),
        ("simulate classic random --size 4x4", 1, "3x3 only, not 4x4; use the agent 'hard'"),
        ("tournament gomocup:./absent easy --gravity --k 5", 2, "the rule 'gravity'"),
        ("analyze .../.../... --gravity --json --certificate proof", 1, "ttt analyze without it"),
        ("analyze --file absent.csv", 1, "absent.csv: No such file"),
        ("simulate gomocup: easy --size 15", 1, "name the program too"),
        ("simulate gomocup:./absent easy --size 15", 1, "cannot load 'gomocup:./absent'"),
        ("analyze --file .", 1, "denied" if os.name == "nt" else "directory"),
        ("--plain --board O........", 1, "give --first O"),
        ("analyze XX.......", 1, "take turns"),
        ("analyze", 2, "required"),
        ("analyze ......... --json --csv", 2, "not allowed"),
        ("analyze ......... --marks 0,1", 2, "three signs"),
        ("analyze ......... --time-limit -1", 2, "above 0"),
        ("analyze ......... --verbose", 2, "unrecognized"),
        ("simulate easy easy --games 0", 2, "whole number"),
        ("simulate easy easy --size 27x9", 2, "at most 26"),
        ("audit easy --side \x1b[2J", 2, "x or o"),
        ("audit easy nobody", 1, "no agent named"),
        ("audit absent.py:play --move-time 9", 1, "No such file"),
        ("audit easy --size 4", 2, "--puzzles"),
        ("audit easy --puzzles 432", 1, "has 431"),
        ("audit easy --marks 0,1,1", 2, "three signs"),
        ("audit easy --move-time 0", 2, "above 0"),
        ("review", 2, "either"),
        ("review 4 --file saved", 2, "either"),
        ("review 404", 1, "move 3: cell 4 is already taken"),
        ("review game.json", 1, "put --file before"),
        ("review --file absent", 1, "No such file"),
        ("review --file my_bot.py", 1, "is not a move"),
        ("audit classic --gravity --puzzles 1", 1, "does not know the rule 'gravity'"),
        ("tournament easy", 2, "at least two"),
        ("tournament easy easy", 1, "twice"),
        ("tournament easy my_bot:missing", 1, "no attribute"),
        ("simulate easy my_bot:cancelled", 1, "stopped: CancelledError"),
        ("simulate my_bot:first my_bot:broken", 1, "O's agent, on X../.../...: KeyError"),
        ("simulate easy easy --style text --marks 0,1,-1", 2, "one character"),
        ("connect4 --game gomoku", 2, "only once"),
        ("--size 4 analyze", 2, "put analyze before"),
        ("analyse", 2, "no command 'analyse'; choose from analyze"),
    ],
)
def test_mistakes_get_their_cause(ttt, bot, words, status, cause):
    result = ttt(*words.split())
    assert (result.status, result.out) == (status, "")
    assert cause in result.err
    assert "\x1b" not in result.err


def test_the_help_leads_with_every_game_and_then_the_commands(ttt):
    text = ttt("--help").out
    games = [f"ttt {name} " for name in variants.names()]
    places = [text.index(words) for words in (*games, "  analyze ", "--opponent", "--style")]
    assert places == sorted(places)


def test_a_games_name_starts_it(ttt, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"q\n")))
    result = ttt("connect4", "--plain", "--size", "4x5")
    assert (result.status, "a b c d e\n" in re.sub(r"[ |]+", " ", result.out)) == (0, True)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (MemoryError(), "not enough memory"),
        (ImportError("_native.so: failed to map segment from shared object"), "not enough memory"),
        (RuntimeError("can't start new thread"), "limit on memory"),
        (OSError(errno.EMFILE, "Too many open files", "module.py"), "ulimit -n"),
    ],
)
def test_a_shortage_is_reported_without_a_traceback(ttt, monkeypatch, error, cause):
    monkeypatch.setattr("ttt.cli._verify.verify", Mock(side_effect=error))
    result = ttt("verify", "proof")
    assert (result.status, result.err.count("\n"), cause in result.err) == (1, 1, True)


@pytest.mark.posix
def test_an_exit_code_survives_a_closed_pipe(ttt, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as closed, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", closed)
        assert ttt("analyze", "--game", "gomoku", "--time-limit", 0.01).status == 1


def test_the_help_lists_every_game(ttt):
    assert ",".join(variants.names()) in "".join(ttt("analyze", "--help").out.split())
    assert all(f"\n  ttt {name} " in ttt("--help").out for name in variants.names())


def start(*arguments, **streams):
    return subprocess.Popen([sys.executable, *arguments], env=environment(), **streams)


@pytest.mark.once
def test_a_closed_pipe_is_no_error(tmp_path):
    (tmp_path / "many").write_text("X........\n" * 50_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with start("-m", "ttt", "analyze", "--file", tmp_path / "many", **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.readline().startswith(b"ttt: reading a list")
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.posix
@pytest.mark.parametrize(
    ("words", "unit"),
    [
        (["simulate", "random", "random", "--games", "10" * 8], b"games"),
        (["analyze", "/".join(["." * 8] * 8) + " k=5"], b"nodes"),
    ],
)
def test_long_work_shows_progress_and_stops_on_ctrl_c(words, unit):
    screen, terminal = os.openpty()
    program = "from ttt import cli; cli._QUIET_SECONDS /= 10; exit(cli.main())"
    with start("-c", program, *words, stderr=terminal) as process:
        os.close(terminal)
        try:
            assert unit in os.read(screen, 200)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        finally:
            process.kill()
            os.close(screen)


@pytest.mark.posix
def test_ctrl_c_leaves_nothing_of_the_progress_line():
    program = "import os; from ttt import cli; os.dup2(1, 2); exit(cli.main())"
    with Terminal("-c", program, "simulate", "random", "random", "--games", "10" * 8) as terminal:
        terminal.sees("games")
        terminal.send("\x03")
        assert terminal.exit_code() == 130
        terminal.until(lambda: "games" not in terminal.text)
