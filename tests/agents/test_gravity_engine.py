"""The engine under gravity."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_gravity import plain_outcomes, random_position
from strategies import boards, gravity_rules

from ttt import Board, Player, Rules, agents, values
from ttt.board import completing_moves

CONNECT_FOUR = Rules(6, 7, gravity=True)


def play_out(board, x, o):
    while not board.is_over:
        board = board.play((x if board.turn is Player.X else o)(board))
    return board


@settings(max_examples=40)
@given(gravity_rules(most_k=5), st.integers(1, 9), st.integers(0, 999))
def test_it_plays_endgames_perfectly_and_proves_them(rules, free_cells, seed):
    if board := random_position(rules, free_cells, Random(seed)):
        outcomes, engine = plain_outcomes(board), agents.engine(simulations=10_000, seed=1)
        found = engine.search(board)
        assert outcomes[found.move] == outcomes[engine(board)] == max(outcomes.values())
        assert (found.proved, found.score) == (True, outcomes[found.move].value)


@settings(max_examples=50)
@given(boards(of=gravity_rules()))
def test_with_no_time_it_never_misses_a_win_or_a_block(board):
    if not board.is_over:
        wins, blocks = (
            list(completing_moves(board, side)) for side in (board.turn, board.turn.other)
        )
        assert agents.engine(0)(board) in (wins or blocks or board.legal_moves)


def test_an_estimate_is_not_called_a_proof():
    board = Board.from_moves([3, 0, 3, 6], CONNECT_FOUR)
    found = agents.engine(simulations=500, seed=1).search(board)
    assert not found.proved
    assert 0 < found.score < 1
    assert found.line[0] == found.move
    assert Board.from_moves([3, 0, 3, 6, *found.line], CONNECT_FOUR)
    assert len(found.line) > 1


@pytest.mark.parametrize("budget", [1, 10, 100])
def test_what_it_calls_proved_is_true_on_any_budget(budget):
    random = Random(budget)
    for board in filter(None, (random_position(CONNECT_FOUR, 14, random) for _ in range(12))):
        found, truth = agents.engine(simulations=budget, seed=1).search(board), values(board)
        assert not found.proved or found.score == truth[found.move] == max(truth.values())


def test_it_opens_in_the_centre():
    assert agents.engine(simulations=300, seed=1)(Board(CONNECT_FOUR)) == 3


def test_it_beats_hard_as_the_second_player():
    engine = agents.engine(simulations=200, seed=1)
    assert play_out(Board(CONNECT_FOUR), agents.hard(seed=1), engine).winner is Player.O
