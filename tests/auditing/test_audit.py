import itertools
import pickle
import random
import sys
from fractions import Fraction

import numpy as np
import pytest
from fake_agents import BAD_POLICIES, WithPolicy, first_free
from processes import python
from reference import cells_of, minimax

from ttt import Board, Player, Rules, agents, ai_move, audit, best_move, positions
from ttt.variants import Misere

pytestmark = pytest.mark.once


def games_against(agent, side, board=None, line=()):
    """Yield each final board with the opponent's moves and the boards that the agent met."""
    board = board or Board()
    if board.is_over:
        yield board, line, set()
    elif board.turn is side:
        for end, moves, met in games_against(agent, side, board.play(agent(board)), line):
            yield end, moves, met | {board}
    else:
        for move in board.legal_moves:
            yield from games_against(agent, side, board.play(move), (*line, move))


@pytest.mark.parametrize("agent", [ai_move, agents.classic(), "classic"])
def test_the_classic_ai(agent):
    result = audit(agent)
    assert (len(result.blunders), result.errors) == (243, ())
    assert result.as_x == (False, (), None, (Fraction(117, 128), Fraction(11, 128), 0))
    assert result.as_o.versus_random == (Fraction(736, 945), Fraction(38, 189), Fraction(19, 945))
    assert (result.as_o.beatable, len(result.as_o.losing_lines)) == (True, 19)
    assert (7, 2, 3, 8, 6) in result.as_o.losing_lines


@pytest.mark.parametrize("side", Player)
@pytest.mark.parametrize("agent", [ai_move, first_free])
def test_agrees_with_playing_every_game(agent, side):
    result, games = audit(agent, side=str(side)), list(games_against(agent, side))
    grade, other = (result.as_x, result.as_o) if side is Player.X else (result.as_o, result.as_x)
    lost = [line for end, line, _ in games if end.winner is side.other]
    assert list(grade.losing_lines) == sorted(lost, key=lambda line: (len(line), line))
    assert other is None
    if lost:
        assert Board.from_moves(grade.shortest_loss).winner is side.other
        assert grade.shortest_loss[side is Player.X :: 2] == grade.losing_lines[0]

    met, expected = set().union(*(met for *_, met in games)), set()
    for board in positions():
        winner, _, best_moves, outcomes = minimax(cells_of(board.state))
        if outcomes and board.turn is side and outcomes[agent(board)][0] != winner:
            expected.add((board, agent(board), best_moves, board in met))
    assert set(result.blunders) == expected


def test_perfect_play_has_nothing_to_fix():
    result = audit(best_move)
    assert (result.blunders, result.as_x.beatable, result.as_o.beatable) == ((), False, False)
    assert "No blunders." in str(result)


def test_weights_are_normalised_and_exact():
    def odds(weight):
        uniform = WithPolicy(lambda b: {c: weight * (c in b.legal_moves) for c in range(9)})
        return audit(uniform, side="X").as_x.versus_random

    exact = (Fraction(737, 1260), Fraction(8, 63), Fraction(121, 420))
    assert odds(7) == odds(np.int64(2**62)) == exact
    assert odds(np.float32(0.1)) == odds(1e308) == tuple(map(float, exact))


def test_a_rare_blunder_counts():
    nearly = WithPolicy(lambda b: {**dict.fromkeys(b.legal_moves, 1e-300), best_move(b): 1.0})
    assert audit(nearly, side="O").as_o.beatable


@pytest.mark.parametrize("cause", BAD_POLICIES)
def test_a_bad_policy_is_an_error(cause):
    result = audit(WithPolicy(BAD_POLICIES[cause]), side="X")
    assert cause in result.errors[0].cause
    assert (result.as_x.versus_random, result.as_x.losing_lines) == ((0, 0, 1), ((),))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: 4, "already taken"),
        (lambda: None, "not NoneType"),
        (lambda: sys.exit("\x1b[2J"), "SystemExit"),
    ],
)
def test_an_error_counts_as_a_loss(fault, cause):
    centre = Board().play(4)
    result = audit(lambda board: fault() if board == centre else best_move(board))
    (error,) = result.errors
    assert (error.board, cause in error.cause, error.reached) == (centre, True, True)
    assert (result.as_o.losing_lines, result.as_o.versus_random.loss) == (((4,),), Fraction(1, 9))
    assert "X 4, then it fails" in str(result)
    assert "\x1b" not in str(result)


def test_samples_and_what_they_assume():
    choice, calls = random.Random(0).choice, []
    steady = audit(lambda board: calls.append(board) or ai_move(board), samples=3)
    assert len(calls) == 3 * 4520
    assert steady.as_x.versus_random.win == Fraction(117, 128)
    assert "never varied" in str(steady)
    varying = audit(lambda board: choice(board.legal_moves), samples=3, side="x")
    assert isinstance(varying.as_x.versus_random.win, float)
    assert "estimates" in str(varying)
    assert "once a position" in str(audit(ai_move))


@pytest.mark.parametrize("draw", [random.random, np.random.random])
def test_a_bot_that_draws_random_numbers_is_never_called_unbeatable(draw):
    def agent(board):
        is_careless = board == Board().play(4) and draw() < 1e-12
        return 1 if is_careless else best_move(board)

    result = audit(agent, side="o")
    assert (result.sampled, result.as_o.beatable, type(result.accuracy)) == (True, None, float)
    assert "cannot be beaten" not in str(result)
    assert "sampled" in str(result)


def test_an_unbeaten_bot_must_repeat_its_moves():
    moves = itertools.cycle([0, 1])
    result = audit(lambda b: next(moves) if b == Board().play(4) else best_move(b), side="o")
    assert (result.sampled, result.as_o.beatable) == (True, True)


def test_printing_needs_no_solver():
    board = Board.from_moves([0, 4, 1, 5], Rules(4, 4, 3))
    stored = pickle.dumps(audit(lambda board: 15, boards=[board]))
    result = python("-c", f"import pickle, sys; print(pickle.loads({stored!r}), *sys.modules)")
    assert "It plays d4, which loses." in result.stdout
    assert "ttt.proof" not in result.stdout.split()


def test_a_move_that_is_not_proved_is_neither_right_nor_wrong():
    boards = [Board.parse("XX./.O./..."), Board(Rules(8, 8, 5))]
    result = audit(first_free, boards=boards, time_limit=0)
    assert (result.accuracy, result.blunders) == (None, ())
    assert "between 50.00% and 100.00%" in str(result)


def test_the_best_proved_move_is_not_right_while_another_may_be_better():
    board = Board.from_moves([0, 20, 1, 40], Misere(8, 8, 3))  # only 2, which loses, is proved
    result = audit(first_free, boards=[board], time_limit=0)
    assert (result.accuracy, result.blunders) == (None, ())


def test_the_report_shows_what_to_fix():
    report = str(audit(first_free))
    assert "The shortest: X 0, O 1, X 2, O 4, X 3, O 7." in report
    assert "X../.../..., O to move" in report
    assert "It plays 1, which loses." in report
    assert "Better: 4, which draws." in report


def test_bad_arguments():
    with pytest.raises(TypeError, match="callable"):
        audit(4)
    with pytest.raises(ValueError, match="samples"):
        audit(ai_move, samples=0)
    with pytest.raises(ValueError, match="side"):
        audit(ai_move, side="both")
