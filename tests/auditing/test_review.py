import dataclasses
import json
import math
import pickle
import random
import threading
from itertools import pairwise

import pytest
from plain_search import plain_outcomes
from reference import cells_of, minimax

from ttt import Board, Game, Player, Review, Rules, agents, analyze, review
from ttt.agents.engines import SearchLimits
from ttt.auditing import Verdict
from ttt.auditing.reviews import Judgement


def played(moves, board=None):
    game = Game(board)
    for move in moves:
        game.push(move)
    return game


def at_random(board, seed):
    game, choice = Game(board), random.Random(seed).choice
    while not game.board.is_over:
        game.push(choice(game.board.legal_moves))
    return game


KNOWN = played([7, 4, 2, 1, 3, 0, 8, 5, 6])


def test_the_known_game():
    result = review(KNOWN)
    assert [verdict[:2] for verdict in result.moves] == list(zip(KNOWN.boards, KNOWN.moves))  # noqa: B905
    assert [mistake[1:] for mistake in result.mistakes] == [
        (1, 0, -1, (3, 5, 6, 8)),
        (3, 1, 0, (8,)),
        (0, 0, -1, (6, 8)),
    ]
    assert result.scores == (0, 0, 0, 0, 1, 0, 1, 1, 1, 1)
    assert (result.doubts, result.unproved) == ((), 0)
    assert pickle.loads(pickle.dumps(result)) == result
    members = json.loads(result.to_json())
    assert members["mistakes"] == members["moves"][3:6]
    assert members["moves"][4] == {
        "number": 5,
        "board": ".OX/.O./.X.",
        "move": 3,
        "before": 1,
        "after": 0,
        "good_moves": [8],
    }


def test_it_agrees_with_plain_minimax():
    for seed in range(100):
        for board, move, before, after, good_moves in review(at_random(Board(), seed)).moves:
            winner, _, _, outcomes = minimax(cells_of(board.state))
            worth = {board.turn: 1, None: 0, board.turn.other: -1}
            assert (before, after) == (worth[winner], worth[outcomes[move][0]])
            assert good_moves == tuple(cell for cell in outcomes if outcomes[cell][0] == winner)


@pytest.mark.parametrize("seed", range(3))
def test_a_larger_game_that_o_began_from_a_position(seed):
    start = Board.from_moves([0, 5], Rules(3, 4, 3), first="O")
    for board, move, before, after, _ in review(at_random(start, seed)).moves:
        outcomes = analyze(board)
        assert (before, after) == (max(outcomes.values()).value, outcomes[move].value)


def test_what_time_does_not_allow_is_left_open():
    game = played([0, 63, 1, 62, 2, 61, 3, 47, 4], Board(Rules(8, 8, 5)))
    result = review(game, time_limit=0)
    assert result.moves[0][2:] == (None, None, ())
    assert [verdict[2:4] for verdict in result.moves[-2:]] == [(None, -1), (1, 1)]
    assert result.mistakes == ()
    assert "No proved mistakes. 8 moves could not be judged by proof" in str(result)
    assert (result.unproved, len(result.scores), result.scores[-2:]) == (8, 10, (1, 1))
    assert "Move 8: O plays h6." in str(result)


@pytest.mark.parametrize(
    "rules", [Rules(15, 15), Rules(15, 15, exactly=True), Rules(6, 7, gravity=True)], ids=str
)
@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_every_board_has_a_score_and_only_a_proof_is_certain(rules, time_limit):
    game, player = Game(Board(rules, first="O")), agents.medium(seed=1)
    while not game.board.is_over and len(game.moves) < 24:
        game.push(player(game.board))
    result = review(game, time_limit=time_limit)
    assert len(result.scores) == len(game.boards)
    assert result.unproved == sum(None in verdict[2:4] for verdict in result.moves) > 0
    assert "no mistakes" not in str(result).lower()
    for verdict, (before, after) in zip(result.moves, pairwise(result.scores), strict=True):
        sign = 1 if verdict.board.turn is Player.X else -1
        for value, score in (verdict.before, before), (verdict.after, after):
            assert abs(score) < 1 if value is None else score == sign * value
        if verdict in result.doubts:
            assert None in verdict[2:4]
            assert sign * (before - after) >= 0.3
            assert (
                set() < set(verdict.good_moves) <= set(verdict.board.legal_moves) - {verdict.move}
            )


@pytest.mark.c_only
def test_a_move_far_from_the_fight_is_doubted(monkeypatch):
    monkeypatch.setattr("ttt.auditing.reviews._UNTIMED_EFFORT", (5, 10))
    result = review(played(["h8", "h9", "a1"], Board(Rules(15, 15))))
    assert result.doubts == result.moves[2:]
    assert "Move 3: X plays a1." in str(result)
    assert "The engine prefers" in str(result)
    assert json.loads(result.to_json())["doubts"][0]["number"] == 3


@pytest.mark.parametrize(("first", "scores"), [("X", (0.5, -0.25)), ("O", (-0.5, 0.25))])
def test_a_doubt_is_told_in_the_movers_own_score(first, scores):
    doubts = (Verdict(Board(Rules(9, 9), first=first), 0, None, None, (40,)),)
    assert "falls from +0.50 to -0.25" in str(Review(doubts, scores, doubts))


def test_under_exactly_a_small_game_is_proved_throughout():
    game = at_random(Board(Rules(3, 4, 3, exactly=True)).play(0).play(5).play(3).play(4), 2)
    for board, move, before, after, _ in review(game).moves:
        worth = {board.turn: 1, None: 0, board.turn.other: -1}
        proved = {cell: worth[winner] for cell, (winner, _) in plain_outcomes(board).items()}
        assert (before, after) == (max(proved.values()), proved[move])


@pytest.mark.c_only
@pytest.mark.parametrize("time_limit", [0.02, 0.2])
def test_an_estimate_is_never_compared_with_a_proof(time_limit):
    game = played([3, 3, 4, 4, 2, 2, 5], Board(Rules(6, 7, gravity=True)))
    result = review(game, time_limit=time_limit)
    assert all(doubt[2:4] == (None, None) for doubt in result.doubts)
    assert result.moves[5] not in result.doubts  # every move loses by then


@pytest.mark.c_only
@pytest.mark.parametrize(("played", "choice", "preferred"), [(0, 112, 112), (112, 0, None)])
def test_the_engines_choice_must_beat_the_move_in_an_equal_search(played, choice, preferred):
    judgement = Judgement(Board(Rules(15, 15)), played)
    judgement.choice = choice
    judgement.compare_with_choice(SearchLimits(0, math.inf, nodes=2000))
    assert judgement.preferred == preferred


def test_cancel_ends_the_search():
    cancel = threading.Event()
    cancel.set()
    result = review(played([0, 1, 2], Board(Rules(8, 8, 5))), cancel=cancel)
    assert (result.unproved, result.doubts) == (3, ())


def test_the_account_names_the_players_marks_the_move_and_refutes_it():
    game = played([4, 1])
    game.tags = {"x": "Red", "o": "Blue\x1b[2J"}
    assert str(review(game)).splitlines() == [
        "X is Red, and O is Blue\\x1b[2J.",
        "Not over after 2 moves. Mistakes: X 0, O 1.",
        "",
        "  . * .    Move 2: O plays 1.",
        "  . X .    It turns a draw into a loss.",
        "  . . .    Better: 0, 2, 6 or 8.",
        "           X then wins by 0 8 3 2 5.",
    ]
    assert json.loads(review(game).to_json())["players"] == game.tags


def test_reviews_with_other_scores_differ():
    result = review(KNOWN)
    assert result != dataclasses.replace(result, scores=())


def test_short_accounts():
    assert str(review(Game())) == "No moves were played."
    assert str(review(played([4]))) == "Not over after 1 move. No mistakes."
    assert str(review(KNOWN)).startswith("X won in 9 moves. Mistakes: X 1, O 2.\n")


def test_bad_arguments():
    with pytest.raises(TypeError, match="expected a Game"):
        review(Board())
    with pytest.raises(ValueError, match="time_limit"):
        review(Game(), time_limit=-1)


@pytest.mark.parametrize(("tag", "mistakes"), [(1, 1), (2, 0), (99, 0), (-1, 1), ("2", 1)])
def test_the_first_move_after_an_opening_is_judged(tag, mistakes):
    game = played([4, 1, 0])
    game.tags["opening_moves"] = tag
    assert len(review(game).mistakes) == mistakes
