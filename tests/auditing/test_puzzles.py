import pytest
from plain_search import winning_cells
from reference import cells_of, minimax

from ttt import Player, Rules, audit, positions, puzzles, values


@pytest.mark.once
def test_3x3_has_431():
    def choice_matters(board):
        return len({winner for winner, _ in minimax(cells_of(board.state))[3].values()}) > 1

    found = puzzles(n=431, seed=0)
    assert len(found) == 431
    assert set(found) == {board.canonical() for board in positions() if choice_matters(board)}
    with pytest.raises(ValueError, match="has 431"):
        puzzles(n=432)
    hard = {b for b in found if not any(list(winning_cells(b, side)) for side in Player)}
    assert set(puzzles(n=len(hard), easy=False)) == hard
    with pytest.raises(ValueError, match=f"has {len(hard)} puzzles that are not easy"):
        puzzles(easy=False)


@pytest.mark.parametrize(
    "rules", [Rules(3, 4, 3), pytest.param(Rules(6, 6, 4), marks=pytest.mark.c_only)], ids=repr
)
def test_larger_puzzles(rules):
    found = puzzles(rules, 12, seed=1)
    assert len({board.canonical() for board in found}) == len(found) == 12
    for board in found:
        assert board.rules is rules
        assert len(set(values(board).values())) > 1
        assert not any(list(winning_cells(board, side)) for side in Player)
    assert len(audit("random", boards=found).blunders) == 12


@pytest.mark.parametrize("rules", [Rules(), Rules(3, 4, 3)], ids=repr)
def test_a_seed_decides_them(rules):
    assert puzzles(rules, 5, seed=1) == puzzles(rules, 5, seed=1) != puzzles(rules, 5, seed=-1)
    assert puzzles(rules, 0) == []


def test_rules_without_puzzles_end_the_search(monkeypatch):
    monkeypatch.setattr("ttt.auditing.position_sets._FRUITLESS_EFFORT", 2000)
    with pytest.raises(ValueError, match="only 0 puzzles"):
        puzzles(Rules(3, 4, 4), 1, seed=0)  # its lines never cross, so nobody can fork


def test_bad_arguments():
    with pytest.raises(ValueError, match="n must be"):
        puzzles(n=-1)
    with pytest.raises(TypeError, match="Rules"):
        puzzles(10)
