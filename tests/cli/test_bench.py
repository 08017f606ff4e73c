import json
import sys

import pytest

from ttt import Board, Rules, solve
from ttt.cli import _bench
from ttt.cli._bench import alpha_beta, workloads

pytestmark = pytest.mark.once


class MadeUpWorker:
    """C takes 10 ns, or 1 ns in bulk. Python takes 30 ns, times `slowdown` in odd rounds."""

    slowdown = 1.0

    def __init__(self, backend):
        self.backend, self.asked = backend, []

    def time(self, name, seconds):
        self.asked.append(name)
        if self.backend == "c":
            return {"bulk checkwin": 1, "bulk of one": 900}.get(name, 10)
        return 30 * (self.slowdown if self.asked.count(name) % 2 else 1)

    def close(self):
        pass


@pytest.fixture
def made_up_times(monkeypatch):
    monkeypatch.setattr(_bench, "Worker", MadeUpWorker)


def test_each_backend_is_timed_in_a_process_of_its_own(ttt):
    (row,) = json.loads(ttt("bench", "-k", "ALPHA", "--json", "--seconds", 0.01).out)["results"]
    assert (row["name"], row["group"]) == ("alpha-beta Connect Four", "play")
    assert row["ratio"] == row["python_ns"] / row["c_ns"]


def test_every_workload_runs():
    assert all(workload.run() is not False for workload in workloads().values())


def test_the_alpha_beta_is_a_true_search():
    for board in (Board(), Board(Rules(3, 4)), Board.parse("X../.../..O"), Board().play(4).play(1)):
        value = {None: 0, board.turn: 1}.get(solve(board).winner, -1)
        assert alpha_beta(board, 12, -1, 1, {}) == value


def test_the_report_has_groups_bars_and_the_ladder(ttt, made_up_times):
    said = ttt("bench").out
    words = " ".join(said.split())
    assert all(sentence in words for sentence in _bench.GROUPS.values())
    assert "checkwin, a call 10 ns 30 ns 3.0x ## " in words
    assert "bulk checkwin, a state 1.00 ns 30 ns 30.0x ##### " in words
    assert "beats single C calls from 100 boards" in words
    assert max(map(len, said.splitlines())) < 80


def test_a_word_chooses_rows(ttt, made_up_times):
    found = json.loads(ttt("bench", "-k", "search", "--json").out)
    assert [row["name"] for row in found["results"]] == ["solving 3x3", "solving 3x4"]
    assert found["checkwin"] is None
    refused = ttt("bench", "-k", "chess")
    assert (refused.status, refused.out) == (1, "")
    assert "no row has 'chess'" in refused.err


@pytest.mark.parametrize(("slowdown", "steady"), [(1.0, True), (1.1, True), (1.3, False)])
def test_no_ratio_is_given_if_it_changes(ttt, made_up_times, monkeypatch, slowdown, steady):
    monkeypatch.setattr(MadeUpWorker, "slowdown", slowdown)
    result = ttt("bench", "-k", "ai_move")
    assert result.out.endswith("3.0x ##\n" if steady else "unsteady\n")
    assert ("varied too much" in result.err) is not steady


def test_a_time_without_an_end_is_refused(ttt, made_up_times):
    refused = ttt("bench", "--seconds", "inf")
    assert (refused.status, refused.out) == (2, "")


def test_without_c(ttt, made_up_times, monkeypatch):
    monkeypatch.setitem(sys.modules, "ttt.backends.c", None)
    result = ttt("bench")
    assert "only Python is timed" in result.err
    assert "bulk checkwin, a state - 30 ns -" in " ".join(result.out.split())
    assert "nothing to compare" in ttt("bench", __file__).err


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.setattr(_bench, "_FEWEST_SCRIPT_RUNS", 2)

    def write(code):
        (path := tmp_path / "mine.py").write_text(f"import os, sys\n{code}\n")
        return "bench", "--seconds", 0.001, path

    return write


@pytest.mark.parametrize(
    ("code", "same", "repeatable"),
    [
        ("assert sys.argv[1:] == ['-k', '-1']; print({'a', 'b', 'c', 'd'})", True, True),
        ("print(os.environ['TTT_BACKEND'])", False, True),
        ("print(os.urandom(9))", False, False),
    ],
)
def test_a_script_runs_on_both_backends(ttt, script, code, same, repeatable):
    found = json.loads(ttt(*script(code), "-k", -1, "--json").out)
    assert (found["same_output"], found["repeatable"], found["runs"]) == (same, repeatable, 2)
    assert found["ratio"] == found["python_seconds"] / found["c_seconds"]


def test_a_script_can_have_json_for_itself(ttt, script):
    said = ttt(*script("assert sys.argv[1:] == ['--json']"), "--", "--json").out
    assert "The output was the same" in said


def test_a_script_that_fails_gets_no_times(ttt, script):
    result = ttt(*script("if os.environ['TTT_BACKEND'] == 'python': sys.exit('oh\\x1b[2J')"))
    assert (result.status, result.out) == (1, "")
    assert "oh\\x1b[2J" in result.err
    assert "failed on the Python backend" in result.err
    assert "absent.py" in ttt("bench", "absent.py").err
