import copy
import pickle

import numpy as np
import pytest
from fake_agents import first_free

from ttt import Board, IllegalMoveError, agents, batch, core, positions, simulate


def planes(board):
    marks = np.array(board.to_list())
    return np.stack([marks == board.turn, marks == board.turn.other], axis=-1).tolist()


def mask(board):
    return [int(cell in board.legal_moves) for cell in range(9)]


def test_play_makes_every_move():
    moves = [(board, move) for board in positions() for move in board.legal_moves]
    after = batch.play([board.state for board, _ in moves], [move for _, move in moves])
    assert after.tolist() == [board.play(move).state for board, move in moves]
    assert batch.play(0, [0, 1]).tolist() == [1, 4]


@pytest.mark.parametrize(
    ("state", "action", "cause"),
    [(1, 0, "taken"), (88666, 0, "over"), (0, 9, "off"), (0, -1, "off"), (0, 2**32, "off")],
)
def test_play_refuses_an_illegal_move(state, action, cause):
    with pytest.raises(IllegalMoveError, match=f"at index 1: .*{cause}"):
        batch.play([0, state], [0, action])


def test_observe_shows_every_position():
    observations, masks = batch.observe([board.state for board in positions()])
    assert observations.dtype == masks.dtype == np.int8
    assert observations.tolist() == list(map(planes, positions()))
    assert masks.tolist() == list(map(mask, positions()))


@pytest.mark.parametrize("illegal", ["raise", "lose"])
@pytest.mark.parametrize("n", [1, 8, 9, 43])
def test_selfplay_follows_board(n, illegal, vector_path):
    random, games, boards = (
        np.random.default_rng(n),
        batch.SelfPlay(n, illegal=illegal),
        [Board()] * n,
    )
    step, handed_out = games.reset(), []
    for _ in range(60):
        assert step.state.tolist() == [board.state for board in boards]
        assert step.observation.tolist() == list(map(planes, boards))
        assert step.action_mask.tolist() == list(map(mask, boards))
        slips = 0.3 * (illegal == "lose")
        actions = (random.random((n, 9)) * (step.action_mask + slips)).argmax(axis=1)
        step = games.step(actions)
        handed_out.append((step, copy.deepcopy(step)))
        for i, action in enumerate(actions):
            legal = action in boards[i].legal_moves
            after = boards[i].play(action) if legal else boards[i]
            done, reward = after.is_over or not legal, bool(after.winner) if legal else -1
            assert (step.final_state[i], step.done[i], step.reward[i]) == (
                after.state,
                done,
                reward,
            )
            boards[i] = Board() if done else after
    assert " ".join(str(part.dtype) for part in step) == "int8 int8 uint32 float32 bool uint32"
    assert all(np.array_equal(*parts) for pair in handed_out for parts in zip(*pair, strict=True))


@pytest.mark.parametrize("illegal", ["raise", "lose"])
def test_a_bad_step_changes_no_game(illegal, vector_path):
    games = batch.SelfPlay(20, illegal=illegal)
    games.step([4] * 20).state[:] = 3  # what was handed out is the caller's to spoil
    for action in (9, -1, 2**32, -(2**32), 2**70, *[4] * (illegal == "raise")):
        for place in (3, 19):
            with pytest.raises(IllegalMoveError, match=f"at index {place}: "):
                games.step([action if i == place else 0 for i in range(20)])
    for actions in ([0] * 19, [[0] * 20], 0):
        with pytest.raises(ValueError, match="shape"):
            games.step(actions)
    with pytest.raises(TypeError):
        games.step(np.zeros(20))
    for stepper in (pickle.loads(pickle.dumps(games)), games):
        assert set(stepper.step([0] * 20).state.tolist()) == {Board.from_moves([4, 0]).state}
    assert not games.reset().state.any()


def test_selfplay_checks_its_arguments():
    with pytest.raises(ValueError, match="illegal must be"):
        batch.SelfPlay(1, illegal="ignore")
    with pytest.raises(ValueError, match="n must be"):
        batch.SelfPlay(-1)


@pytest.mark.parametrize("x", ["medium", first_free])
def test_games_are_legal_and_are_those_that_simulate_counts(x):
    moves, results = batch.games(x, "tricky", 1100, seed=9)
    assert (moves.shape, moves.dtype) == ((1100, 9), np.int8)
    assert tuple(np.bincount(results, minlength=4)[1:]) == simulate(x, "tricky", 1100, seed=9)
    assert np.array_equal(batch.games(x, "tricky", 70, seed=9)[0], moves[:70])
    for row, result in zip(moves.tolist(), results, strict=True):
        board = Board()
        while not board.is_over:
            assert board.turn == 1 or row[0] in agents.tricky().policy(board)
            board = board.play(row.pop(0))
        assert (core.checkwin(board.state), set(row) - {-1}) == (result, set())


@pytest.mark.c_only
def test_games_beyond_one_slice():
    moves, results = batch.games("random", "random", 1_200_000, seed=0)
    assert tuple(np.bincount(results)[1:]) == simulate("random", "random", 1_200_000, seed=0)
    assert len(np.unique(moves.astype(np.int64) @ 10 ** np.arange(9))) > 220_000
