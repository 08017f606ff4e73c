import runpy

import pytest
from processes import ROOT, python

from ttt import Game

EXAMPLES = ROOT / "examples"

pytestmark = pytest.mark.once


def test_library():
    assert "X wins on (6, 7, 8)\nOn " in python(EXAMPLES / "library.py").stdout


def test_chat_bot():
    take_turn = runpy.run_path(str(EXAMPLES / "chat_bot.py"))["take_turn"]
    reply, saved = take_turn("b2", None)
    assert reply.startswith(f"I play {Game.from_json(saved).moves[1]}.")
    assert take_turn("4", saved) == ("Sorry, cell 4 (b2) is already taken by X.", saved)
    while saved:
        reply, saved = take_turn(take_turn("hint", saved)[0][-2], saved)
    assert reply.endswith(("You win!", "Draw."))


def test_a_player_that_answers_in_text_is_graded():
    report = python(EXAMPLES / "chat_bot.py", "grade").stdout
    assert all(part in report for part in ("blunders", "unreadable", "illegal", "Positions: 50"))


def test_q_learning_cannot_be_beaten():
    report = python(EXAMPLES / "q_learning.py").stdout
    assert "As X: cannot be beaten" in report
    assert "As O: cannot be beaten" in report


def test_self_play_learns():
    example = runpy.run_path(str(EXAMPLES / "self_play.py"))
    untrained = example["score"]()
    example["train"](1500)
    assert example["score"]() > max(untrained + 0.2, 0.8)
