"""The environments, on games that only the general path serves."""

import pickle

import gymnasium
import numpy as np
import pytest
from fake_agents import first_free
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from odd_games import Odd, SuddenDeath, random_game, worth
from pettingzoo.test import api_test

from ttt import Board, Player, Rules
from ttt.envs import aec_env
from ttt.variants import Misere, Ultimate

ID = "ttt.envs:ttt/TicTacToe-v0"

pytestmark = pytest.mark.once


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_ultimate_passes_both_projects_checks():
    env = gymnasium.make(ID, rules="ultimate", opponent="random", render_mode="rgb_array")
    check_env(env)
    api_test(aec_env(rules=Ultimate()), num_cycles=20)
    env.reset(seed=0)
    observation, *_ = env.step(40)
    assert observation["observation"].shape == (9, 9, 2)
    assert tuple(observation["action_mask"].nonzero()[0]) == env.board.legal_moves


@pytest.mark.parametrize("rules", [Misere(), Odd(2), Ultimate()], ids=repr)
def test_the_winner_is_rewarded_whoever_moved_last(rules):
    game, env = random_game(rules, 1), aec_env(rules=rules)
    env.reset()
    for board, move in zip(game.boards, game.moves, strict=False):
        assert tuple(env.last()[0]["action_mask"].nonzero()[0]) == board.legal_moves
        env.step(move)
    assert list(env.rewards.values()) == [worth(side, game.board.winner) for side in Player]
    assert not env.last()[0]["action_mask"].any()


def illegal_in(info):
    return list(info.get("final_info", info).get("illegal", [False] * 3))


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(
    ("rules", "side"), [(Misere(), "X"), (Odd(2), "O"), (SuddenDeath(), "X"), (Ultimate(), "O")]
)
def test_the_vector_environment_matches_gymnasiums_own(rules, side, mode):
    options, random = (
        {"opponent": first_free, "side": side, "rules": rules},
        np.random.default_rng(0),
    )
    ours = gymnasium.make_vec(ID, 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(ID, 3, "sync", {"autoreset_mode": mode}, **options)
    starts = {"board": Board(rules, first=side)}
    observation, _ = ours.reset(options=starts)
    assert data_equivalence(observation, theirs.reset(options=starts)[0])
    for _ in range(30):
        masks = observation["action_mask"]
        actions = (random.random(masks.shape) * (masks + 0.2)).argmax(axis=1)
        ours = pickle.loads(pickle.dumps(ours)) if actions[0] == 4 else ours
        observation, *results, info = ours.step(actions)
        wanted_observation, *wanted, wanted_info = theirs.step(actions)
        assert data_equivalence(observation, wanted_observation)
        assert np.array_equal(results, wanted)
        assert illegal_in(info) == illegal_in(wanted_info)


def test_a_random_opponent_draws_evenly_from_the_legal_moves():
    envs = gymnasium.make_vec(ID, 800, rules=Ultimate(), opponent="random")
    envs.reset(seed=0)
    replies = envs.step([40] * 800)[0]["observation"][..., 1].sum(axis=0).ravel()
    assert tuple(replies.nonzero()[0]) == Board(Ultimate()).play(40).legal_moves
    assert replies.max() < 135


def test_games_in_which_you_might_never_move_are_refused():
    class Stillborn(Rules):
        def legal_moves(self, board):
            return ()

    with pytest.raises(ValueError, match="could end the game before your first step"):
        gymnasium.make_vec(ID, 2, rules=SuddenDeath(), side="random", opponent="random")
    with pytest.raises(ValueError, match="over before the first move"):
        aec_env(rules=Stillborn())


def test_screen_scaling_is_pettingzoos():
    env = aec_env("rgb_array", rules="connect4", screen_scaling=2)
    env.reset()
    assert env.render().shape == (172, 198, 3)
    with pytest.raises(ValueError, match="screen_scaling"):
        aec_env(screen_scaling=1000)


def test_ultimates_pixels_show_won_boards_and_where_to_play():
    board = Board.from_moves([30, 10, 31, 13, 40, 39, 37, 41, 43, 50, 70, 49, 67, 48], Ultimate())
    env = aec_env("rgb_array", rules=Ultimate(), screen_height=380)
    env.reset(options={"board": board})
    picture = env.render()
    papers = [tuple(picture[5 + 130 * (n // 3), 5 + 130 * (n % 3)]) for n in range(9)]
    assert (Ultimate().small_boards(board)[4], board.extra) == (Player.O, 7)
    assert {papers[n] for n in (0, 1, 2, 3, 5, 7, 8)} == {(255, 255, 255)}
    assert len({papers[0], papers[4], papers[6]}) == 3
