"""Kaggle's submission files."""

import io
import json

import pytest
from fake_agents import first_free

from ttt import Board, Rules, audit, puzzles, simulate, tournament

pytestmark = pytest.mark.once

START = Board(Rules(6, 7, gravity=True))
KAGGLE = "--gravity", "--style", "connectx"

# It follows the game in a global, so it fails unless each game runs the file afresh.
SUBMISSION = """
from random import choice
turns = 0

def free(observation, configuration):
    return [c for c in range(configuration["columns"]) if observation.board[c] == 0]

def act(observation, configuration):
    global turns
    assert observation.step // 2 == turns
    turns += 1
    return free(observation, configuration)[0]

NAME = "leftmost"
if __name__ == "__main__":
    def main(): pass
"""


@pytest.fixture(autouse=True)
def submission(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "submission.py").write_text(SUBMISSION)


def test_a_submission_plays_as_it_is_written(ttt, monkeypatch):
    def result(*words):
        return json.loads(ttt(*words, *KAGGLE, "--games", 5, "--seed", 1, "--json").out)

    tally = simulate("easy", first_free, 5, board=START, seed=1)._asdict()
    assert result("simulate", "easy", "submission.py").items() >= tally.items()
    standings = tournament({"submission.py": first_free, "easy": "easy"}, 5, board=START, seed=1)
    members = result("tournament", "sub*.py", "easy")
    assert (members["elo"], members["causes"]) == (standings.elo, {})
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"4\n")))
    assert "O . . X . . ." in ttt("--opponent", "submission.py", *KAGGLE).out


@pytest.mark.parametrize("options", [(), ("--move-time", 9)])
def test_an_audit_runs_the_file_afresh_for_each_position(ttt, tmp_path, options):
    (tmp_path / "once.py").write_text("moves = [0]\ndef act(o): return moves.pop()")
    result = ttt("audit", "once.py", *KAGGLE, "--size", 4, "--puzzles", 9, "--json", *options)
    boards = puzzles(Rules(4, 4, gravity=True), 9, seed=0)
    assert result.out == audit(lambda board: 0, boards=boards).to_json() + "\n"


def test_a_named_callable_keeps_its_variables(ttt):
    words = "simulate", "submission.py:act", "easy", *KAGGLE, "--games"
    assert ttt(*words, 1).status == 0
    assert "AssertionError" in ttt(*words, 2).err


@pytest.mark.parametrize(("options", "told"), [((), "2 2 60"), (("--move-time", 3), "1.5 1.5 1.5")])
def test_it_is_told_its_time(ttt, tmp_path, options, told):
    (tmp_path / "clock.py").write_text(
        "def act(o, c): raise Exception(f'{c.timeout} {c.actTimeout} {o.remainingOverageTime}')"
    )
    assert f"Exception: {told} " in ttt("simulate", "clock.py", "easy", *KAGGLE, *options).err


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("submission.py --style connectx", 2, "add --gravity"),
        ("submission.py --style connectx --gravity --marks .,x,o", 2, "always 0, 1 and 2"),
        ("submission.py --gravity", 1, "or --style connectx"),
        ("empty.py --style connectx --gravity", 1, "defines no function"),
        ("located.py --style connectx --gravity", 1, "name '__file__' is not defined"),
        ("json: --style connectx --gravity", 1, "as in 'json:play'"),
    ],
)
def test_refusals(ttt, tmp_path, words, status, cause):
    (tmp_path / "empty.py").write_text("import os")
    (tmp_path / "located.py").write_text("HERE = __file__")
    result = ttt("simulate", "easy", *words.split())
    assert (result.status, cause in result.err) == (status, True)
