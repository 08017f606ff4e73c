import pickle
import random

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.classic.tictactoe import tictactoe
from pettingzoo.test import api_test, seed_test

from ttt import IllegalMoveError, Rules
from ttt.envs import aec_env

pytestmark = pytest.mark.once


def snapshot(env):
    seen = {name: {k: v.tolist() for k, v in env.observe(name).items()} for name in env.agents}
    facts = env.rewards, env.terminations, env.truncations, env.infos, env.agents
    return seen, *facts, env.agent_selection, env.agents and env.last(observe=False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_passes_pettingzoos_own_tests():
    api_test(aec_env(), num_cycles=200)
    seed_test(aec_env, num_cycles=50)


@pytest.mark.parametrize(
    ("rules", "peer", "games"),
    [(Rules(), tictactoe, 200), (Rules(6, 7, gravity=True), connect_four, 30)],
)
def test_matches_pettingzoos_game_step_for_step(rules, peer, games):
    ours, theirs, choose = aec_env(rules=rules), peer.env(), random.Random(0)
    assert ours.possible_agents == theirs.possible_agents
    for name in ours.possible_agents:
        assert ours.observation_space(name) == theirs.observation_space(name)
        assert ours.action_space(name) == theirs.action_space(name)
    endings = set()
    for _ in range(games):
        ours.reset(), theirs.reset()
        for _ in theirs.agent_iter():
            assert snapshot(ours) == snapshot(theirs)
            observation, reward, terminated, truncated, _ = theirs.last()
            free = np.flatnonzero(observation["action_mask"]).tolist()
            if terminated:
                endings.add((reward, truncated, observation["observation"].any(axis=-1).all()))
            actions = free if choose.random() < 0.9 else range(len(observation["action_mask"]))
            action = None if terminated else choose.choice(actions)
            ours.step(action), theirs.step(action)
        assert snapshot(ours) == snapshot(theirs)
    assert endings >= {(-1, True, False), (1, False, False)}  # an illegal move, and a win
    assert rules.gravity or endings >= {(0, False, True), (1, False, True)}  # on the last cell


def test_misuse_changes_nothing():
    env = aec_env(render_mode="ansi")
    with pytest.raises(ResetNeeded):
        env.step(0)
    env.reset()
    env.step(np.array(4))
    env.observe("player_2")["observation"][:] = 1
    for action, error in (
        (9, IllegalMoveError),
        (-1, IllegalMoveError),
        (1.0, TypeError),
        (None, TypeError),
    ):
        with pytest.raises(error):
            env.step(action)
    env = pickle.loads(pickle.dumps(env))
    assert (env.render(), env.agent_selection) == (". . .\n. X .\n. . .", "player_2")
    assert env.observe("player_2")["observation"].sum() == 1
    with pytest.raises(ValueError, match="render_mode"):
        aec_env(render_mode="svg")


def test_human_rendering_prints(capsys):
    env = aec_env(render_mode="human")
    env.reset()
    env.step(0)
    assert capsys.readouterr().out == "X . .\n. . .\n. . .\n\n"
