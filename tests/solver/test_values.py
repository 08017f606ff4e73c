import copy
import json
import pickle
from itertools import count, product
from types import SimpleNamespace

import pytest
from plain_search import endgames, plain_outcomes

from ttt import Board, Outcome, Player, Rules, analyze, best_move, positions, solve, values

X, O = Player.X, Player.O
TRAP = Board.parse("OOX/X../...")


def value_for(player, winner):
    return {player: 1, None: 0, player.other: -1}[winner]


def test_values_agree_with_a_search_that_prunes_nothing():
    for board in endgames():
        expected = {m: value_for(board.turn, o[0]) for m, o in plain_outcomes(board).items()}
        assert list(values(board).items()) == list(expected.items()), board


def test_every_3x3_outcome_has_its_value_and_the_greatest_is_best():
    for board in (*positions(), Board(first="O").play(0).play(1)):
        outcomes = analyze(board)
        expected = {move: value_for(board.turn, o.winner) for move, o in outcomes.items()}
        assert {move: o.value for move, o in outcomes.items()} == expected
        assert values(board, time_limit=0) == expected
        if outcomes:
            assert max(outcomes, key=outcomes.get) == best_move(board)


def test_outcomes_order_as_the_mover_prefers():
    rising = [Outcome(O, 2), Outcome(O, 4), Outcome(None, 5), Outcome(X, 3), Outcome(X, 1)]
    for (i, a), (j, b) in product(enumerate(rising), repeat=2):
        assert (a < b, a <= b, a == b, a >= b, a > b) == (i < j, i <= j, i == j, i >= j, i > j)


def test_an_outcome_is_still_a_pair():
    winner, plies = outcome = pickle.loads(pickle.dumps(analyze(TRAP)[6]))
    assert outcome == (winner, plies) == (O, 4)
    assert hash(outcome) == hash((O, 4))
    assert outcome.value == -1


@pytest.mark.parametrize("ask", [analyze, values])
def test_the_answer_is_a_dict_like_any_other(ask):
    answer = ask(TRAP)
    plain = dict(answer)
    assert (repr(answer), json.dumps(answer)) == (repr(plain), json.dumps(plain))
    for other in (pickle.loads(pickle.dumps(answer)), copy.deepcopy(answer)):
        assert (type(other), other) == (dict, answer)
    answer.clear()
    assert ask(TRAP) == plain


def test_at_the_limit_it_returns_what_it_has():
    board = Board.from_moves([1, 0, 2, 63, 3, 56, 4, 7], Rules(8, 8, 5))
    assert values(board, time_limit=0) == {m: 1 if m == 5 else None for m in board.legal_moves}
    assert set(values(Board(Rules(8, 8, 5)), time_limit=0.02).values()) == {None}


@pytest.mark.c_only
def test_a_hard_move_does_not_hold_up_the_rest(monkeypatch):
    clock = SimpleNamespace(monotonic=count(step=0.0002).__next__)  # a tick a look
    monkeypatch.setattr("ttt._runtime.control.time", clock)
    board = Board.from_moves(["c8", "d4", "d8", "e5", "e8", "h1"], Rules(8, 8, 5))
    by_move = values(board, time_limit=0.5)
    assert by_move[57] == by_move[61] == 1  # the open fours come last


def test_a_finished_board_has_no_values():
    assert values(Board.parse("XXXX/OOO./..../....")) == {}


@pytest.mark.parametrize(
    ("ask", "instead"), [(solve, "prove"), (analyze, "values"), (best_move, "engine")]
)
def test_a_hopeless_search_is_refused_unless_it_has_a_limit(ask, instead):
    board = Board(Rules(15, 15))
    with pytest.raises(ValueError, match=f"more than 64 cells.*15x15.*time limit.*{instead}"):
        ask(board)
    with pytest.raises(TimeoutError):
        ask(board, time_limit=0.01)
