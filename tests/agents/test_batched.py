import pickle

import numpy as np
import pytest
from fake_agents import first_free
from hypothesis import given, settings
from plain_grid import mask, planes
from processes import python
from strategies import any_rules, boards

import ttt
from ttt import Board, IllegalMoveError, Rules, agents, batch

ALL_RULES = [Rules(), Rules(4, 5, 3), Rules(4, 4, gravity=True), Rules(4, 5, 3, exactly=True)]


def first_moves(observations, masks):
    return masks.argmax(axis=1)


def counted(function):
    sizes = []

    def counting(observations, masks):
        sizes.append(len(masks))
        return function(observations, masks)

    return agents.batched(counting), sizes


@settings(max_examples=40)
@given(boards(of=any_rules()).filter(lambda board: not board.is_over))
def test_it_is_shown_the_board_as_the_mover_sees_it(board):
    def check(observations, masks):
        assert observations.dtype == masks.dtype == np.int8
        assert (observations.tolist(), masks.tolist()) == ([planes(board)], [mask(board)])
        return [board.legal_moves[-1]]

    assert agents.batched(check)(board) == board.legal_moves[-1]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_matches_ask_about_all_games_at_once(rules):
    (agent, sizes), start = counted(first_moves), Board(rules, first="O")
    moves, results = batch.games("random", agent, 40, board=start, seed=1)
    assert sizes[0] == 40
    assert len(sizes) <= (len(start) + 1) // 2
    for line, result in zip(moves.tolist(), results, strict=True):
        board = start
        while not board.is_over:
            assert board.turn == 1 or line[0] == first_free(board)
            board = board.play(line.pop(0))
        assert (board.winner or 3, set(line) - {-1}) == (result, set())
    tally = ttt.simulate("random", agent, 40, board=start, seed=1)
    assert tally == tuple(np.bincount(results, minlength=4)[1:])
    assert len(np.unique(moves, axis=0)) > 10


def test_a_tournament_of_batched_and_plain_agents():
    agent, sizes = counted(first_moves)
    batched, plain = (
        ttt.tournament({"it": it, "other": first_free}, 300) for it in (agent, first_free)
    )
    assert batched == plain
    assert set(sizes) == {256, 44}


def test_an_audit_gives_the_grade_of_the_plain_agent():
    agent, sizes = counted(first_moves)
    assert ttt.audit(agent).to_json() == ttt.audit(first_free).to_json()
    assert (sum(sizes), len(sizes)) == (4520 + 64, 18 + 1)  # some boards are asked twice
    mixed = [Board(), *(Board.from_moves([5, 0, 10, cell], Rules(3, 4, 3)) for cell in (1, 2))]
    options = {"boards": mixed, "samples": 2, "workers": 2}
    assert ttt.audit(agent, **options).to_json() == ttt.audit(first_free, **options).to_json()
    assert sizes[19:] == [1, 2, 1, 2]


def test_an_audit_samples_a_function_that_reuses_its_array():
    actions = np.array([1])

    def alternate(observations, masks):
        actions[:] = 5 - actions  # 4 holds the draw, and 1 loses
        return actions

    assert ttt.audit(agents.batched(alternate), boards=[Board().play(0)], samples=2).accuracy == 0.5


def test_an_audit_blames_only_the_boards_that_fail():
    def fussy(observations, masks):
        if not masks[:, 8].all():
            raise KeyError("a corner")
        return [4] * len(masks)

    some = [Board().play(cell) for cell in (0, 4, 8)]
    for function, expected in (fussy, ["illegal", "error"]), (lambda *_: [1], ["error"] * 3):
        errors = ttt.audit(agents.batched(function), boards=some).errors
        assert [(error.board, error.kind) for error in errors] == list(
            zip(some[-len(expected) :], expected, strict=True)
        )


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        ([0, 0, 4], IllegalMoveError, r"O's agent, in game 2, on \.\.\./\.X\./\.\.\.: .*taken"),
        (np.array([0, -1, 0]), IllegalMoveError, "in game 1, .*off the board"),
        (np.zeros((3, 1), int), ValueError, r"each of its 3 games, .*\(3,\), not \(3, 1\)"),
        ((np.zeros(3, int), None), ValueError, "each of its 3 games"),
        (None, ValueError, "not None"),
        (np.zeros(3), TypeError, "integers, not float64"),
        ([True] * 3, TypeError, "integers, not bool"),
    ],
)
def test_a_bad_answer_is_named(answer, error, cause):
    with pytest.raises(error, match=cause):
        ttt.simulate("easy", agents.batched(lambda *_: answer), 3, board=Board().play(4))


def test_it_behaves_as_other_agents_do():
    agent = pickle.loads(pickle.dumps(agents.batched(first_moves)))
    assert agents.careless(agent, 0)(Board()) == 0
    with pytest.raises(IllegalMoveError, match="over"):
        agent(Board.parse("XXX/OO./..."))
    with pytest.raises(TypeError, match="function"):
        agents.batched("easy")


def test_numpy_is_not_loaded_for_it():
    code = "import sys, ttt.agents; ttt.simulate('easy', 'easy', 1); print('numpy' in sys.modules)"
    assert python("-c", code).stdout == "False\n"
