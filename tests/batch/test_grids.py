import copy
import pickle
from itertools import pairwise

import numpy as np
import pytest
from plain_grid import SHAPES, mask, move_between, planes, random_game

import ttt
from ttt import Board, IllegalMoveError, InvalidBoardError, OutOfReachError, Rules, backends, batch
from ttt.backends.c import _bulk

RULES = Rules(4, 4, 3)
each_shape = pytest.mark.parametrize("rules", SHAPES, ids=str)
FOR_POSITIONS = {
    "value": batch.value,
    "observe": lambda states, **rules: batch.observe(states, **rules)[0],
    "play": lambda states, **rules: batch.play(states, 15, **rules),
}
FUNCTIONS = {"checkwin": batch.checkwin, **FOR_POSITIONS}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def grids(boards):
    return [board.to_list() for board in boards]


def code(board):
    return board.winner or 3 * board.is_over


@each_shape
def test_the_functions_agree_with_board(rules):
    game = random_game(rules, seed=1)
    boards = game[:2] + game[-3:]
    assert batch.checkwin(grids(boards), rules=rules).tolist() == list(map(code, boards))
    observations, masks = batch.observe(grids(boards), rules=rules)
    assert (observations.tolist(), masks.tolist()) == ([*map(planes, boards)], [*map(mask, boards)])
    moves = [move_between(*pair) for pair in pairwise(game[-3:])]
    after = batch.play(game[-3:-1], moves)
    assert (after.tolist(), after.dtype) == (grids(game[-2:]), np.int8)


@pytest.mark.parametrize("variant", [{}, {"gravity": True}, {"exactly": True}], ids=str)
def test_just_the_reachable_arrangements_are_positions(variant):
    random, rules, seen = np.random.default_rng(0), Rules(4, 5, 3, **variant), set()
    for _ in range(1500):
        x_marks = random.integers(3, 9)
        marks = [1] * x_marks + [2] * (x_marks - random.choice([0, 0, 1, 1, 1, 2, -1]))
        grid = random.permutation(marks + [0] * (20 - len(marks))).reshape(4, 5)
        if rules.gravity and random.random() < 0.9:
            grid = np.take_along_axis(grid, (grid > 0).argsort(0, kind="stable"), 0)
        try:
            board = Board.parse(grid, k=3, **variant)
        except InvalidBoardError as error:
            seen.add(str(error).split()[2])
            with pytest.raises(InvalidBoardError):
                batch.observe(grid, rules=rules)
        else:
            assert batch.observe(grid, rules=rules)[1].tolist() == mask(board)
    assert seen >= {"have", "on", "won", "more"}


@each_shape
@pytest.mark.parametrize("illegal", ["raise", "lose"])
def test_selfplay_follows_board(rules, illegal):
    size = rules.rows * rules.cols
    n = 1 + (200 if backends.active() == "c" else 60) // size
    random, games = np.random.default_rng(0), batch.SelfPlay(n, illegal=illegal, rules=rules)
    step, boards, endings = games.reset(), [Board(rules)] * n, 0
    while endings < 2 * n - 1:
        if size < 100 or step.done.any() or random.random() < 0.03:
            assert step.state.tolist() == grids(boards)
            assert step.observation.tolist() == list(map(planes, boards))
            assert step.action_mask.tolist() == list(map(mask, boards))
        actions = random.random(step.action_mask.shape) * (step.action_mask | (illegal == "lose"))
        actions = actions.argmax(axis=1)
        step = games.step(actions)
        for i, action in enumerate(actions):
            legal = action in boards[i].legal_moves
            after = boards[i].play(action) if legal else boards[i]
            done, reward = after.is_over or not legal, bool(after.winner) if legal else -1
            assert (step.done[i], step.reward[i]) == (done, reward)
            assert step.final_state[i].tolist() == after.to_list()
            boards[i], endings = Board(rules) if done else after, endings + done
    assert " ".join(str(part.dtype) for part in step) == "int8 int8 int8 float32 bool int8"


@pytest.mark.c_only
@each_shape
def test_the_vector_kernel_agrees_with_the_portable_one(rules, monkeypatch):
    n, random = 40, np.random.default_rng(0)
    ours, portable = (batch.SelfPlay(n, illegal="lose", rules=rules) for _ in range(2))
    step, size = ours.reset(), rules.rows * rules.cols
    for _ in range(min(2 * size, 150)):
        slips = random.random((n, 1)) < 1 / size
        actions = (random.random(step.action_mask.shape) * (step.action_mask | slips)).argmax(1)
        step = ours.step(actions)
        with monkeypatch.context() as patch:
            patch.setattr(_bulk, "use_avx2", False)
            assert all(map(np.array_equal, step, portable.step(actions)))
    games = batch.SelfPlay(n, rules=rules)
    for _ in range(rules.rows if rules.gravity else 1):
        games.step([0] * n)
    for action in 0, -1, size:
        with pytest.raises(IllegalMoveError, match="at index 20: "):
            games.step(np.where(np.arange(n) == 20, action, 1))


def test_a_bad_step_changes_no_game():
    games = batch.SelfPlay(3, rules=RULES)
    first = games.step([5, 5, 5])
    kept = copy.deepcopy(first)
    for action in (5, 16, -1, 2**40):
        with pytest.raises(IllegalMoveError, match="at index 2: "):
            games.step([0, 0, action])
    for stepper in (pickle.loads(pickle.dumps(games)), games):
        assert stepper.step([0] * 3).state.tolist() == grids([Board.from_moves([5, 0], RULES)] * 3)
    assert all(map(np.array_equal, first, kept))


@pytest.mark.c_only
def test_more_games_than_one_slice_holds():
    games, actions = batch.SelfPlay(5000, rules=Rules(15, 15)), np.arange(5000) % 225
    assert (games.step(actions).state.reshape(5000, -1).argmax(axis=1) == actions).all()
    with pytest.raises(IllegalMoveError, match="at index 4999: "):
        games.step(np.append((actions[:-1] + 1) % 225, actions[-1]))


@pytest.mark.parametrize("rules", [Rules(3, 4, 3), Rules(4, 4, 4), Rules(4, 5, 4)], ids=str)
def test_values_agree_with_solve(rules):
    boards = [b for seed in range(6) for b in random_game(rules, seed) if len(b.legal_moves) < 11]
    winners = [ttt.solve(board).winner for board in boards]
    values = [{None: 0, b.turn: 1}.get(w, -1) for w, b in zip(winners, boards, strict=True)]
    assert batch.value(grids(boards), rules=rules).tolist() == values
    assert set(values) >= {1, -1}


def test_value_keeps_its_limits():
    with pytest.raises(TimeoutError):
        batch.value([Board(Rules(8, 8, 5))] * 3, time_limit=0.05)
    with pytest.raises(OutOfReachError):
        batch.value(Board(Rules(9, 9)))


@each_function
def test_any_shape_type_and_stride(function):
    boards = [Board.from_moves([cell, 13, 14], RULES) for cell in range(6)]
    states, expected = np.array(grids(boards)), function(boards)
    for same in (states, states.astype(">u2"), np.asfortranarray(states, np.int8), grids(boards)):
        assert np.array_equal(function(same, rules=RULES), expected)
    folded = function(states.reshape(2, 3, 4, 4), rules=RULES)
    assert np.array_equal(folded, expected.reshape(2, 3, *expected.shape[1:]))
    assert np.array_equal(function(boards[4]), expected[4])
    assert function([], rules=RULES).shape == (0, *expected.shape[1:])


@each_function
def test_a_bad_cell_or_shape_is_named(function):
    for bad in (3, -1, 257, 1 << 40):
        states = np.zeros((2, 3, 4, 4), int)
        states[1, 2, 1, 1] = bad
        with pytest.raises(ValueError, match=r"at index \(1, 2\): cell 5 must be 0, 1 or 2"):
            function(states, rules=RULES)
    for shape in (16,), (2, 4, 5), ():
        with pytest.raises(ValueError, match=r"shape \(\.\.\., 4, 4\)"):
            function(np.zeros(shape, int), rules=RULES)
    with pytest.raises(TypeError, match="integers"):
        function(np.zeros((4, 4)), rules=RULES)


@pytest.mark.parametrize("name", FOR_POSITIONS)
def test_an_unreachable_position_is_named(name):
    states = np.zeros((2, 4, 4), int)
    states[1, 0, 0] = 2
    with pytest.raises(InvalidBoardError, match="at index 1: O has more marks"):
        FUNCTIONS[name](states, rules=RULES)


def test_boards_bring_their_own_rules():
    boards = ttt.positions()[::50]
    states = [board.state for board in boards]
    for function in (batch.checkwin, batch.value, batch.best_move, batch.index, batch.unpack):
        assert np.array_equal(function(boards), function(states))
    assert batch.ai_move(boards, "O").tolist() == batch.ai_move(states, "O").tolist()
    for function in (batch.best_move, batch.index, batch.unpack, lambda b: batch.ai_move(b, 1)):
        with pytest.raises(ValueError, match="3x3 only, not 4x4; use "):
            function([Board(RULES)])
    with pytest.raises(ValueError, match=r"agents\.engine"):  # ttt.best_move refuses it too
        batch.best_move([Board(Rules(exactly=True))])
    with pytest.raises(ValueError, match=r"at index 1: .*Rules\(4, 4, 4\)"):
        batch.checkwin([Board(RULES), Board(Rules(4, 4))])
    with pytest.raises(ValueError, match=r"at index 0: .*not Rules\(4, 4, 3\)"):
        batch.checkwin([Board()], rules=RULES)
    with pytest.raises(TypeError, match="at index 1: expected a Board"):
        batch.checkwin([Board(), 0])


@pytest.mark.parametrize("rules", [Rules(), RULES], ids=str)
def test_a_board_that_o_began_is_answered_for_itself(rules):
    moves = ["a1", "a2", "b1", "b2", "c1"]
    before, won = (Board.from_moves(moves[:n], rules, first="O") for n in (4, 5))
    assert (batch.checkwin(won), batch.value(won), batch.value(before)) == (2, -1, 1)
    assert batch.observe(won)[0].tolist() == planes(won)
    with pytest.raises(ValueError, match="O began"):
        batch.play(before, 2)
