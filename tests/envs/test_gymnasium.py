import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from operator import methodcaller

import gymnasium
import numpy as np
import pytest
from fake_agents import WithPolicy, first_free
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from ttt import IllegalMoveError, agents, audit
from ttt.envs import aec_env

ID = "ttt.envs:ttt/TicTacToe-v0"

pytestmark = pytest.mark.once


@pytest.mark.parametrize("side", ["X", "o", "random"])
def test_passes_gymnasiums_own_check(side):
    env = gymnasium.make(ID, opponent="easy", side=side, render_mode="ansi")
    check_env(env)
    assert env.observation_space == aec_env().observation_space("player_1")


@pytest.mark.parametrize(
    ("moves", "reward", "illegal"),
    [
        ([7, 2, 3, 8, 6], 1, False),
        ([0, 1, 3], -1, False),
        ([6, 4], -1, True),
        ([4, 1, 3, 2, 8], 0, False),
    ],
)
def test_endings(moves, reward, illegal):
    env = gymnasium.make(ID)
    env.reset()
    for move in moves[:-1]:
        observation, *rest = env.step(move)
        assert rest == [0, False, False, {"illegal": False}]
        assert (
            env.action_masks().tolist() == (observation["observation"].sum(2) == 0).ravel().tolist()
        )
    observation, *rest = env.step(moves[-1])
    assert rest == [reward, True, False, {"illegal": illegal}]
    assert set(np.flatnonzero(observation["observation"][..., 0])) == set(
        moves[: len(moves) - illegal]
    )
    assert not observation["action_mask"].any()
    with pytest.raises(ResetNeeded):
        env.step(5)


@pytest.mark.parametrize("make", [gymnasium.make, lambda *a, **k: gymnasium.make_vec(*a, 3, **k)])
def test_reset_seeds_the_opponent_and_the_side(make):
    def openings(seed):
        env = make(ID, opponent=agents.random(), side="random")
        env.reset(seed=seed)
        return [env.reset()[0]["action_mask"].tolist() for _ in range(30)]

    assert openings(1) == openings(1) != openings(2)
    assert set(np.sum(openings(1), axis=-1).flat) == {8, 9}


@pytest.mark.parametrize("side", "XO")
@pytest.mark.parametrize("opponent", ["classic", first_free, WithPolicy(agents.classic().policy)])
def test_the_vector_environment_matches_many_single_ones(opponent, side):
    options = {"opponent": opponent, "side": side, "render_mode": "ansi"}
    native = gymnasium.make_vec(ID, 12, **options)
    plain = gymnasium.make_vec(ID, 12, vectorization_mode="sync", **options)
    assert not isinstance(native, SyncVectorEnv)
    assert native.metadata["autoreset_mode"] is AutoresetMode.NEXT_STEP
    assert native.observation_space == plain.observation_space
    assert data_equivalence(native.reset(), plain.reset())
    random, rewards = np.random.default_rng(0), set()
    for _ in range(100):
        actions = (random.random((12, 9)) * (native.action_masks() + 0.2)).argmax(axis=1)
        ours, theirs = native.step(actions), plain.step(actions)
        assert data_equivalence(ours[0], theirs[0])
        assert np.array_equal(ours[1:4], theirs[1:4])
        assert (ours[4]["illegal"] == theirs[4].get("illegal", False)).all()
        assert (native.action_masks() == ours[0]["action_mask"]).all()
        assert native.render() == plain.render()
        rewards.update(ours[1].tolist())
    assert rewards >= {-1, 0}


def test_the_vector_opponent_keeps_to_its_policy():
    env = gymnasium.make_vec(ID, 4000, opponent="easy", side="X")
    observation, _ = env.reset(seed=0)
    random, playing, losses = np.random.default_rng(0), np.ones(4000, bool), 0
    for _ in range(5):
        actions = (random.random((4000, 9)) * observation["action_mask"]).argmax(axis=1)
        observation, rewards, ended, *_ = env.step(actions)
        losses += (rewards[playing] < 0).sum()
        playing &= ~ended
    assert abs(losses / 4000 - audit("easy", side="O").as_o.versus_random.win) < 0.03


@pytest.mark.parametrize("vector", [False, True])
def test_a_bad_action_or_opponent_changes_nothing(vector):
    answers = iter([4, 0])
    options = {"opponent": lambda board: next(answers), "render_mode": "ansi"}
    env = gymnasium.make_vec(ID, 1, **options) if vector else gymnasium.make(ID, **options)
    with pytest.raises(ResetNeeded):
        env.step([4] if vector else 4)
    env.reset()
    for action, error in ((9, IllegalMoveError), (4.0, TypeError), (4, IllegalMoveError)):
        with pytest.raises(error):
            env.step([action] if vector else action)
    assert env.action_masks().all()
    env.step([4] if vector else 4)
    assert "O . .\n. X .\n. . ." in env.render()


def test_environments_carry_on_in_a_spawned_process():
    envs = gymnasium.make(ID, opponent="easy"), gymnasium.make_vec(ID, 5, opponent="easy")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for env, action in zip(envs, (4, [4] * 5), strict=True):
            env.reset(seed=1)
            step = methodcaller("step", action)
            there = pool.submit(step, env).result()
            assert data_equivalence(there, step(pickle.loads(pickle.dumps(env))))
