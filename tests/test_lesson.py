"""The lesson's cells run, give the outputs that are stored, and bear out what its prose says."""

import ast
import json
from contextlib import redirect_stdout
from io import StringIO
from types import SimpleNamespace

import pytest
from processes import ROOT

import ttt

pytestmark = pytest.mark.once

NOTEBOOK = json.loads((ROOT / "examples/lesson.ipynb").read_text("utf-8"))
CELLS = [cell for cell in NOTEBOOK["cells"] if cell["cell_type"] == "code"]


def run_cell(source, names):
    """Return the value of a cell's last line, as a notebook does, and what the cell printed."""
    body = ast.parse(source).body
    last = ast.unparse(body.pop()) if isinstance(body[-1], ast.Expr) else "None"
    with redirect_stdout(StringIO()) as printed:
        exec("\n".join(map(ast.unparse, body)), names)
        return eval(last, names), printed.getvalue()


@pytest.fixture(scope="module")
def lesson():
    """What the cells define, with `outputs` for each cell and `shown` for its last line."""
    names = {"__name__": "lesson"}
    sources = ["".join(cell["source"]) for cell in CELLS]
    outputs = [run_cell(source, names) for source in sources]
    last_lines = [source.splitlines()[-1].strip() for source in sources]
    shown = {
        line: printed or value for line, (value, printed) in zip(last_lines, outputs, strict=True)
    }
    return SimpleNamespace(**names, outputs=outputs, shown=shown)


def test_the_stored_outputs_are_current(lesson):
    """If not: jupyter execute --inplace examples/lesson.ipynb"""
    for cell, (value, printed) in zip(CELLS, lesson.outputs, strict=True):
        stored = cell["outputs"]
        assert "".join(line for output in stored for line in output.get("text", [])) == printed
        results = [output["data"] for output in stored if "data" in output]
        assert len(results) == (value is not None)
        for forms in results:
            assert "".join(forms["text/plain"]) == repr(value)
            if hasattr(value, "_repr_html_"):
                assert "".join(forms["text/html"]) == value._repr_html_()


def test_the_rule_of_thumb_beats_random_but_can_be_beaten(lesson):
    assert 850 < lesson.shown['ttt.simulate(rule_of_thumb, "random", 1000, seed=1)'].x_wins < 950
    grade = lesson.shown["ttt.audit(rule_of_thumb)"]
    assert grade.as_x.beatable
    assert grade.as_o.beatable


def test_the_small_tree_is_as_described(lesson):
    assert ttt.values(lesson.endgame) == {3: 0, 6: -1, 8: -1}
    assert lesson.endgame.play(6).play(3).winner is ttt.Player.O
    _, valued, pruned = (value for value, _ in lesson.outputs if isinstance(value, lesson.Tree))
    assert valued.shapes.count(">value ") == 14
    assert pruned.shapes.count('opacity="0.2"') == 4


def test_the_exact_searches_are_perfect_and_do_the_known_work(lesson):
    assert lesson.shown["measure(minimax)"] == "value 0, after 549,945 visits to 5,477 positions\n"
    for search, visits in ("cached_minimax", 16_167), ("alpha_beta", 18_296):
        assert lesson.shown[f"measure({search})"].startswith(f"value 0, after {visits:,} visits")
        grade = lesson.shown[f"ttt.audit(bot_from({search}))"]
        assert (grade.accuracy, grade.exploitability, grade.sampled) == (1, 0, False)


def test_tree_search_improves_with_more_rounds(lesson):
    assert [move for move, value in ttt.values(lesson.root.board).items() if value == 0] == [4]
    assert lesson.root.children[4].playouts > lesson.root.playouts / 2
    grade = lesson.shown["ttt.audit(mcts_bot(20))"]
    assert not grade.sampled
    assert grade.as_o.beatable
    assert len(grade.blunders) < len(lesson.shown["ttt.audit(rule_of_thumb)"].blunders)
    assert lesson.grades[10].accuracy < lesson.grades[100].accuracy < lesson.grades[1000].accuracy


def test_tree_search_plays_connect_four(lesson):
    match = 'ttt.simulate(mcts_bot(50), "random", 10, board=connect_four, seed=1)'
    assert lesson.shown[match].x_wins == 10


def test_only_the_centre_loses_with_poisoned_diagonals(lesson):
    assert lesson.shown["ttt.values(start)"] == {**dict.fromkeys(range(9), 0), 4: -1}
    assert lesson.rule_of_thumb(lesson.start) == 4
    assert lesson.grade.rules is lesson.start.rules
    assert lesson.grade.accuracy == 1
    diagonal = ttt.Board.from_moves([0, 1, 4, 2, 8], lesson.start.rules)
    row_too = ttt.Board.from_moves([1, 3, 2, 5, 4, 6, 8, 7, 0], lesson.start.rules)
    assert (diagonal.winner, row_too.winner) == (ttt.Player.O, ttt.Player.X)
