"""Arrays of games that no kernel knows."""

import pickle

import numpy as np
import pytest
from odd_games import Odd, plain_value, random_game, worth

from ttt import Board, IllegalMoveError, Player, Rules, batch, simulate
from ttt.variants import Cube, Misere, Ultimate

pytestmark = pytest.mark.once


class PlainUltimate(Ultimate):
    """C does not know this class."""


RULES = [Misere(), Cube(3), Odd(2), Rules(9, 9, gravity=True)]
RULES += [Ultimate(), Ultimate(most_boards=True), PlainUltimate()]


def seen(board):
    grid = np.array(board.to_list())
    planes = np.stack([grid == board.turn, grid == board.turn.other], axis=-1)
    return planes.tolist(), [move in board.legal_moves for move in range(board.rules.move_count)]


@pytest.mark.parametrize("rules", RULES, ids=repr)
def test_self_play_agrees_with_boards(rules):
    start, random = Board(rules).play(Board(rules).legal_moves[1]), np.random.default_rng(0)
    games, boards, endings = batch.SelfPlay(4, illegal="lose", rules=rules), [start] * 4, 0
    step = games.reset(start)
    while endings < 6:
        games = pickle.loads(pickle.dumps(games)) if endings == 3 else games
        moves = (random.random(step.action_mask.shape) * step.action_mask).argmax(axis=1).tolist()
        moves[0] = moves[0] if endings else step.action_mask[0].argmin()
        step = games.step(moves)
        for i, (board, move) in enumerate(zip(boards, moves, strict=True)):
            is_legal = move in board.legal_moves
            after = board.play(move) if is_legal else board
            assert step.final_state[i].tolist() == after.to_list()
            assert step.reward[i] == (worth(board.turn, after.winner) if is_legal else -1)
            assert step.done[i] == (after.is_over or not is_legal)
            boards[i] = start if step.done[i] else after
            assert (step.observation[i].tolist(), step.action_mask[i].tolist()) == seen(boards[i])
            assert step.state[i].tolist() == boards[i].to_list()
        assert games.boards == boards
        endings += step.done.sum()
    assert [array.dtype for array in step] == ["i1", "i1", "i1", "f4", "?", "i1"]


def test_a_move_that_the_rules_forbid_changes_no_game():
    games = batch.SelfPlay(2, rules=Ultimate())
    games.step([40, 40])
    with pytest.raises(IllegalMoveError, match="at index 1: the rules do not allow"):
        games.step([30, 0])
    assert games.boards == [Board(Ultimate()).play(40)] * 2


def test_ultimates_boards_stand_in_for_states():
    boards = random_game(Ultimate(), 0, first="O").boards
    planes, masks = batch.observe(boards)
    assert list(zip(planes.tolist(), masks.tolist(), strict=True)) == list(map(seen, boards))
    assert batch.checkwin(boards[-2:]).tolist() == [0, boards[-1].winner or 3]
    assert batch.value(boards[-1]) == plain_value(boards[-1])


def test_games_start_from_the_openings_in_turn():
    starts = [Board(Misere()).play(4), Board.from_moves([0, 1], Misere())]
    moves, results = batch.games("random", "easy", 6, seed=1, openings=starts)
    for number, (row, result) in enumerate(zip(moves.tolist(), results, strict=True)):
        board = starts[number % 2]
        for move in filter((-1).__ne__, row):
            board = board.play(move)
        assert (board.is_over, board.winner or 3) == (True, result)
    tally = simulate("random", "easy", 6, seed=1, openings=starts)
    assert tuple(np.bincount(results, minlength=4)[1:]) == tally


def test_grids_of_a_variant():
    boards = random_game(Misere(), 1).boards
    grids, options = np.array([board.to_list() for board in boards]), {"rules": Misere()}
    assert batch.checkwin(grids, **options).tolist() == [board.winner or 0 for board in boards]
    assert batch.value(grids, **options).tolist() == list(map(plain_value, boards))
    planes, masks = batch.observe(grids[None], **options)
    assert list(zip(planes[0].tolist(), masks[0].tolist(), strict=True)) == list(map(seen, boards))
    assert (batch.play(grids[:-1], random_game(Misere(), 1).moves, **options) == grids[1:]).all()
    assert batch.checkwin(np.full((3, 3), 1), **options) == Player.O
    assert batch.observe([], **options)[0].shape == (0, 3, 3, 2)
    with pytest.raises(ValueError, match="at index 1: X has 9 marks"):
        batch.observe([grids[0], np.full((3, 3), 1)], **options)
    with pytest.raises(ValueError, match="Misere"):
        batch.best_move(boards)


def test_colours_are_not_swapped_where_the_sides_differ():
    boards = random_game(Odd(2), 0, first="O").boards
    assert batch.value(boards).tolist() == list(map(plain_value, boards))


@pytest.mark.parametrize("function", [batch.checkwin, batch.observe, batch.value, batch.values])
def test_bare_grids_are_refused_where_a_position_is_more_than_its_marks(function):
    with pytest.raises(ValueError, match="more than its marks"):
        function(np.zeros((9, 9), int), rules=Ultimate())


def test_nothing_steps_such_grids_either():
    with pytest.raises(ValueError, match="more than its marks"):
        batch.play(Board(Ultimate()), 0)
    with pytest.raises(ValueError, match="more than its marks"):
        batch.SelfPlay(1, rules=Ultimate()).reset(np.zeros((9, 9), int))
