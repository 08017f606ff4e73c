"""A plain callable is not taken to be deterministic."""

import random
from collections import Counter

import numpy as np
import pytest

from ttt import Board, agents, audit, best_move
from ttt.cli import main

pytestmark = pytest.mark.once

CORNER = Board().play(0)
GENERATORS = {"random": random.random, "numpy": np.random.random}


@pytest.mark.parametrize("draw", GENERATORS.values(), ids=GENERATORS)
def test_a_draw_on_one_board_is_noticed_and_only_that_board_is_sampled(draw):
    calls = Counter()

    def bot(board):
        calls[board] += 1
        return 1 if board == CORNER and draw() < 1e-12 else best_move(board)

    assert "cannot be beaten" not in str(audit(bot, side="o"))
    assert calls.pop(CORNER) >= 20
    assert max(calls.values()) <= 3


def test_a_deterministic_bot_is_not_sampled():
    calls = []
    report = str(audit(lambda board: calls.append(board) or best_move(board), side="o"))
    assert "cannot be beaten" in report
    assert max(Counter(calls).values()) <= 3


def test_a_second_answer_to_one_board_is_noticed():
    calls = Counter()

    def bot(board):
        calls[board] += 1
        return 1 if board == CORNER and calls[board] % 2 == 0 else best_move(board)

    assert [blunder.board for blunder in audit(bot, side="o").blunders] == [CORNER]


def test_a_network_that_samples_is_noticed():
    generator = np.random.default_rng(0)
    noisy = agents.batched(lambda _, masks: (masks * generator.random(masks.shape)).argmax(axis=1))
    assert 0 < audit(noisy, boards=[CORNER]).accuracy < 1


def test_a_draw_in_a_hosted_bot_is_noticed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bot.py").write_text(
        "import ttt\ndef play(board):\n"
        "  if board.state == 1:\n"
        "    import numpy; numpy.random.random()\n"
        "  return ttt.best_move(board)"
    )
    main(["audit", "bot.py:play", "--side", "o", "--move-time", "30"])
    report = capsys.readouterr().out
    assert "sampled" in report
    assert "cannot be beaten" not in report
