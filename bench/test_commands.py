"""Puzzles, grading a class, and files of boards and games."""

import compileall
import subprocess
import sys
from random import Random

import pytest

import ttt

BOT = "def play(rows):\n    return sum(rows, []).index(0)\n"


@pytest.fixture(autouse=True, scope="module")
def bytecode():
    compileall.compile_dir(ttt.__path__[0], quiet=1)


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, check=True)


@pytest.mark.once
def test_puzzles(race):
    def work():
        return ttt.puzzles(ttt.Rules(6, 6, 4), 1000, seed=0)

    race("puzzles 6,6,4", "ttt", work, rounds=1)


@pytest.fixture
def homework(tmp_path):
    for number in range(30):
        (tmp_path / f"bot{number}.py").write_text(BOT)
    return tmp_path


@pytest.mark.once
def test_class(race, homework):
    def work():
        words = "audit", "*.py:play", "--marks", "0,1,2", "--move-time", "1"
        rows = python("-m", "ttt", *words, cwd=homework).stdout.splitlines()[1:]
        assert [row.split()[-1] for row in rows] == [b"0"] * 30  # none has an error

    race("grading a class", "ttt", work, rounds=1)


@pytest.mark.once
def test_class_tournament(race, homework):
    def work():  # a forfeit would fail the command
        words = "tournament", "*.py:play", "--marks", "0,1,2", "--games", "10"
        python("-m", "ttt", *words, cwd=homework)

    race("a class's tournament", "ttt", work, rounds=1)


def test_file(race, tmp_path):
    rows = [",".join("bxo"[mark or 0] for mark in board) for board in ttt.positions()] * 20
    (tmp_path / "boards.csv").write_text("\n".join(rows))

    def work():
        said = python("-m", "ttt", "analyze", "--file", "boards.csv", "--csv", cwd=tmp_path).stdout
        assert len(said.splitlines()) == 1 + len(rows)

    race("file", "ttt", work, items=len(rows), rounds=2)


def test_records(race, tmp_path):
    game, random = ttt.Game(ttt.Board(ttt.Rules(15, 15))), Random(0)
    while len(game.moves) < 60:
        game.push(random.choice(game.board.legal_moves))
    ttt.write_games(tmp_path / "games.sgf", [game] * 1000)

    def work():
        assert sum(len(read.moves) == 60 for read in ttt.read_games(tmp_path / "games.sgf")) == 1000

    race("records", "ttt", work, items=1000, rounds=2)
