"""What needs PyTorch: ``pip install --group learning && pytest tests/learning``."""

import re
import runpy
from itertools import islice

import pytest
import torch
from processes import ROOT, python

import ttt
from ttt import Board, Rules

ALPHAZERO = ROOT / "examples" / "alphazero.py"


@pytest.fixture(autouse=True)
def one_seeded_thread():
    torch.manual_seed(0)
    torch.set_num_threads(1)


@pytest.fixture
def alphazero():
    return runpy.run_path(str(ALPHAZERO))


def test_alphazero_shows_its_progress(tmp_path):
    options = "--size 4 4 4 --exactly --minutes 0.01 --games 4"
    result = python(ALPHAZERO, *options.split(), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("as O against hard") >= 2
    assert "With its search, it scores" in result.stdout
    assert "+/-" in result.stdout
    assert (tmp_path / "alphazero.png").read_bytes().startswith(b"\x89PNG")


def test_alphazero_learns_the_best_moves(alphazero):
    network = alphazero["Network"](Rules())
    agent, exam = alphazero["greedy"](network), alphazero["graded_positions"](Rules())
    untrained = ttt.audit(agent, boards=exam).accuracy
    optimizer = torch.optim.AdamW(network.parameters(), alphazero["LEARNING_RATE"])
    for examples in islice(alphazero["self_play"](network), 3):
        alphazero["learn"](network, optimizer, *examples)
    assert ttt.audit(agent, boards=exam).accuracy > max(untrained + 0.2, 0.8)


@pytest.mark.parametrize(
    ("rules", "moves", "best"),
    [
        (Rules(), [0, 4, 1], 2),
        (Rules(4, 5, 4, gravity=True), [3, 0, 3, 1, 3], 3),
        (Rules(3, 5, 3, exactly=True), [0, 5, 1, 6, 3, 14], 7),  # X's 2 would make an overline
    ],
)
def test_the_search_blocks_a_threat_before_it_has_learnt_anything(alphazero, rules, moves, best):
    assert alphazero["player"](alphazero["Network"](rules))(Board.from_moves(moves, rules)) == best


def test_the_recipe_for_stable_baselines_learns(capsys):
    page = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    (recipe,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    shortened, changes = re.subn(r"learn\([\d_]+\)", "learn(80_000)", recipe)
    assert changes == 1
    exec(shortened, {})
    assert float(re.search(r"learnt .* ([\d.]+)%", capsys.readouterr().out)[1]) > 60
