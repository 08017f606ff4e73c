"""``ttt audit``, ``ttt review`` and ``ttt tournament``, and the ways in which they call a bot."""

import io
import json
import os
import subprocess
import sys

import pytest
from fake_agents import first_free
from processes import environment

from ttt import Board, Game, Rules, audit, puzzles, review, simulate, tournament
from ttt.variants import Misere

pytestmark = pytest.mark.once


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_table_and_strict(ttt, tmp_path):
    (tmp_path / "bot.py").write_text("def play(rows): raise SyntaxError('\\x1b[2J')")
    result = ttt("audit", "perfect", "bot.py:play", "--puzzles", 5, "--strict")
    assert result.out.splitlines()[:3] == [
        "Agent        Accuracy  Exploitability  Blunders  Errors",
        "perfect       100.00%               -         0       0",
        "bot.py:play     0.00%               -         0       5  SyntaxError: \\x1b[2J (bot.py:1)",
    ]
    assert (result.status, result.out.count("--")) == (1, 0)
    assert ttt("audit", "perfect", "--strict", "--puzzles", 3, "--size", "3x4").status == 0
    assert ttt("audit", "classic", "--strict").status == 1


@pytest.mark.posix
def test_strict_outlives_its_reader():
    reader, writer = os.pipe()
    os.close(reader)
    words = "-m", "ttt", "audit", "perfect", "random", "--puzzles", "5", "--strict"
    with open(writer, "wb") as pipe:
        result = subprocess.run([sys.executable, *words], stdout=pipe, env=environment())
    assert result.returncode == 1


def test_a_side_gets_all_its_puzzles_and_moves_count_as_asked(ttt):
    assert "Positions: 20." in ttt("audit", "random", "--puzzles", 20, "--side", "o").out
    report = ttt("audit", "classic", "--side", "o", "--count-from", 1).out
    assert "The shortest: X 1, O 5, X 8, O 2, X 7," in report


def test_another_game(ttt, monkeypatch):
    grade = audit("hard", boards=puzzles(Misere(), 9, seed=0))
    assert ttt("audit", "hard", "--game", "misere", "--puzzles", 9).out == f"{grade}\n"
    monkeypatch.setattr("ttt.auditing.position_sets.MOST_POSITIONS", 100)
    refusal = ttt("audit", "random", "--game", "qubic")
    assert (refusal.status, "add --puzzles N" in refusal.err) == (2, True)


def test_a_bot_that_is_given_up_has_no_accuracy(ttt, tmp_path):
    source = (
        "import os, ttt\nplay = lambda b: os._exit(1) if b.legal_moves[2:] else ttt.best_move(b)"
    )
    (tmp_path / "bot.py").write_text(source)
    grade = json.loads(ttt("audit", "bot.py:play", "--move-time", 5, "--json").out)
    assert (grade["accuracy"], grade["blunders"], grade["unasked"] > 0) == (None, [], True)


@pytest.mark.parametrize(
    ("word", "signs"),
    [
        (" ,X,O", [" ", "X", "O"]),
        (",x,o", ["", "x", "o"]),
        ("-,X,O", ["-", "X", "O"]),
        ("None, X, O", [None, "X", "O"]),
        ("0,+1,-1.5", [0, 1, -1.5]),
        ("'0','1','2'", ["0", "1", "2"]),
    ],
)
def test_marks(ttt, tmp_path, word, signs):
    (tmp_path / "bot.py").write_text("def play(rows): raise Exception(rows)")
    result = ttt("audit", "bot.py:play", "--marks", word, "--puzzles", 1, "--json")
    assert str(puzzles(n=1, seed=0)[0].to_list(signs)) in result.out


@pytest.mark.parametrize(
    ("options", "source"),
    [
        ("", "def play(board, sign): return board.legal_moves[sign != str(board.turn)]"),
        ("--count-from 1", "def play(board): return board.legal_moves[0] + 1"),
        ("--style flat --marks 0,1,-1", "def play(cells, sign): return cells.index(0)"),
        ("--style text --count-from 1", "def play(text): return str(text.find(' ') + 1)"),
        (
            "--marks 0,1,2",
            "import ttt\nplay = ttt.agents.adapt(lambda s: s.find(' '), style='text')",
        ),
    ],
)
def test_every_command_calls_a_bot_alike(ttt, tmp_path, monkeypatch, options, source):
    (tmp_path / "bot.py").write_text(source)

    def result(*words):
        return json.loads(ttt(*words, *options.split(), "--seed", 1, "--json").out)

    expected = audit(first_free, boards=puzzles(n=9, seed=1))
    assert result("audit", "bot.py:play", "--puzzles", 9) == json.loads(expected.to_json())
    tally = simulate("easy", first_free, 20, seed=1)._asdict()
    assert result("simulate", "easy", "bot.py:play", "--games", 20).items() >= tally.items()
    standings = tournament({"bot.py:play": first_free, "easy": "easy"}, 5, seed=1)
    assert result("tournament", "bot.py:play", "easy", "--games", 5)["elo"] == standings.elo
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0\n")))
    assert "AI -> 1" in ttt("--opponent", "bot.py:play", *options.split()).out


def test_a_later_command_gets_its_own_neighbours(ttt, tmp_path):
    for move in "04":
        (tmp_path / move).mkdir()
        (tmp_path / move / "neighbour.py").write_text(f"def play(board): raise KeyError({move})")
        (tmp_path / move / "bot.py").write_text("from neighbour import play")
        assert f"KeyError: {move}" in ttt("audit", f"{move}/bot.py:play", "--puzzles", 1).out


def test_review(ttt, tmp_path):
    game = Game()
    for move in "74213":
        game.push(move)
    (tmp_path / "saved").write_text(game.to_json(), "utf-16")
    numbered, from_1 = (
        ["1.", "b3", "b2", "2.", "c1", "b1", "3.", "a2"],
        ["85324", "--count-from", 1],
    )
    for words in (["74213"], ["7,4,2", "b1 3"], ["--file", "saved"], numbered):
        assert ttt("review", *words).out == f"{review(game)}\n"
    assert "Move 4: O plays 2." in ttt("review", *from_1).out
    assert ttt("review", 74213, "--json").out == f"{review(game).to_json()}\n"
    assert "which is 3x3" in ttt("review", "--file", "saved", "--size", 4).err
    larger = ttt("review", 10, "a1", "--size", "3x4", "--k", 3, "--first", "o", "--json")
    boards = [move["board"] for move in json.loads(larger.out)["moves"]]
    assert boards[1] == Board(Rules(3, 4, 3), first="O").play(10).notation


def test_tournament(ttt):
    words = "tournament", "easy", "hard", "--seed", 2, "--games", 30, "--first", "o"
    standings = tournament(["easy", "hard"], 30, board=Board(first="O"), seed=2)
    assert ttt(*words, "--threads", 1).out == f"{standings}\n"
    members = json.loads(ttt(*words, "--json").out)
    assert members["elo"] == standings.elo
    assert members["tallies"][0] == {
        "x": "easy",
        "o": "hard",
        **standings.tallies["easy", "hard"]._asdict(),
    }


@pytest.mark.parametrize("others", [(), ("easy",)])
def test_options_are_not_suggested_where_the_style_fixes_the_board(ttt, tmp_path, others):
    (tmp_path / "bot.py").write_text("def minimax(board): return None")
    words = "audit", "bot.py:minimax", *others, "--puzzles", 2, "--style"
    assert "--marks" in ttt(*words, "rows").out
    assert "--marks" not in ttt(*words, "cs50").out


@pytest.mark.parametrize("name", ["games.jsonl", "games.sgf"])
def test_a_review_blames_no_player_for_a_given_opening(ttt, name):
    ttt("tournament", "perfect", "tricky", "--openings", 18, "--games", 18, "--record", name)
    reviews = [
        json.loads(line) for line in ttt("review", "--file", name, "--json").out.splitlines()
    ]
    assert any(move["after"] < move["before"] for each in reviews for move in each["moves"])
    assert [(each["mistakes"], each["opening_moves"]) for each in reviews] == [([], 4)] * 36
    assert "Move " not in ttt("review", "--file", name).out
