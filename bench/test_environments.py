"""Stepping many games at once, and the environments, beside what else a user might run."""

import random

import numpy as np
import pytest
from games import RULES, pgx_game, spiel_game

from ttt import Rules, agents, batch

STEPS = 64
BESIDE_PGX = [("3×3", 1024), ("3×3", 65_536), ("Connect Four", 1024)]
BESIDE_OPEN_SPIEL = [("6,6,4", 1024), ("15,15,5", 1024)]


def random_actions(masks, random):
    return (random.uniform(0.1, 1, masks.shape) * masks).argmax(axis=1)


def actions_in_advance(game, n):
    """Play random moves in a `SelfPlay`, and return them with its last step."""
    games = batch.SelfPlay(n, rules=RULES[game])
    random, step, actions = np.random.default_rng(0), games.reset(), []
    for _ in range(STEPS):
        actions.append(random_actions(step.action_mask, random))
        step = games.step(actions[-1])
    return actions, step


@pytest.mark.parametrize(("game", "n"), BESIDE_PGX + BESIDE_OPEN_SPIEL)
def test_steps(race, game, n):
    games, (actions, last) = batch.SelfPlay(n, rules=RULES[game]), actions_in_advance(game, n)

    def work():
        games.reset()
        for action in actions:
            step = games.step(action)
        return step.observation

    assert (race(f"step {game} {n}", "ttt", work, items=n * STEPS) == last.observation).all()


@pytest.mark.parametrize(("game", "n"), BESIDE_OPEN_SPIEL)
def test_only_filling_the_outputs(race, game, n):
    _, last = actions_in_advance(game, n)

    def work():
        for _ in range(STEPS):
            step = [np.full(array.shape, 1, array.dtype) for array in last]
        return step

    race(f"step {game} {n}", "fresh arrays", work, items=n * STEPS)


@pytest.mark.parametrize(("game", "n"), BESIDE_OPEN_SPIEL)
def test_steps_with_open_spiel(race, game, n):
    theirs = spiel_game(game)
    view = pytest.importorskip("open_spiel.python.observation").make_observation(theirs)
    some_games = np.transpose(actions_in_advance(game, n)[0])[:16].tolist()
    new_state = theirs.new_initial_state

    def work():
        for moves in some_games:
            state = new_state()
            for move in moves:
                state.apply_action(move)
                state = new_state() if state.is_terminal() else state
                # This writes straight into a NumPy array, so it beats observation_tensor().
                view.set_from(state, 0)
                view.tensor.copy()

    race(f"step {game} {n}", "OpenSpiel", work, items=len(some_games) * STEPS)


@pytest.mark.parametrize(("game", "n"), BESIDE_PGX)
def test_steps_with_pgx(race, game, n):
    jax, pgx_env = pytest.importorskip("jax"), pgx_game(game)
    actions, last = actions_in_advance(game, n)
    actions = [jax.numpy.asarray(action) for action in actions]
    fresh = pgx_env.init(jax.random.key(0))
    start = jax.vmap(lambda _: fresh)(jax.numpy.arange(n))

    @jax.jit
    @jax.vmap
    def step(state, action):
        after = pgx_env.step(state, action)
        # A cheap reset: select a constant state, with no random key.
        state = jax.tree.map(lambda a, b: jax.numpy.where(after.terminated, a, b), fresh, after)
        return state, after.rewards, after.terminated

    def work():
        state = start
        for action in actions:
            state, *ending = step(state, action)
            arrays = [np.asarray(a) for a in (state.observation, state.legal_action_mask, *ending)]
        return arrays[0]

    assert (race(f"step {game} {n}", "pgx", work, items=n * STEPS) == last.observation).all()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(("game", "task"), [("3×3", "TicTacToe"), ("Connect Four", "ConnectFour")])
def test_steps_with_envpool(race, game, task, threads):
    """It spends a step on each reset, so its actions are prepared by playing its own games."""
    n, random, actions = 1024, np.random.default_rng(0), []
    envs = pytest.importorskip("envpool").make_gymnasium(
        f"{task}-v1", num_envs=n, num_threads=threads
    )

    def masks_of(info):  # its threads return the games in any order
        return info["legal_action_mask"][info["env_id"].argsort()]

    _, info = envs.reset()
    for _ in range(STEPS):
        actions.append(random_actions(masks_of(info), random).astype(np.int32))
        *_, info = envs.step(actions[-1])

    def work():
        envs.reset()
        for action in actions:
            *_, last = envs.step(action)
        return last

    last = race(f"step {game} {n}", f"envpool, {threads}", work, items=n * STEPS, rounds=3)
    assert (masks_of(last) == masks_of(info)).all()


@pytest.mark.parametrize("contender", ["ttt", "SelfPlay"])
@pytest.mark.parametrize("n", [64, 1024])
def test_a_network_as_the_opponent(race, n, contender):
    rules, random = Rules(6, 6, 4), np.random.default_rng(0)
    *hidden, last = (random.normal(size=s).astype("f") for s in [(72, 256), (256, 256), (256, 36)])
    layers = np.empty((2, n, 256), np.float32)  # fresh ones would time the allocator

    def network(observations, masks):
        features = observations.reshape(len(masks), -1).astype(np.float32)
        for weights, outputs in zip(hidden, layers[:, : len(masks)], strict=True):
            features = np.maximum(np.matmul(features, weights, out=outputs), 0, out=outputs)
        return np.where(masks, features @ last, -np.inf).argmax(axis=1)

    envs = pytest.importorskip("gymnasium").make_vec(
        "ttt.envs:ttt/TicTacToe-v0", n, rules=rules, opponent=agents.batched(network)
    )
    games, tastes = batch.SelfPlay(n, rules=rules), random.uniform(0.1, 1, (STEPS, n, 36))

    def environment():
        observation, _ = envs.reset()
        for taste in tastes:
            observation, *_ = envs.step((taste * observation["action_mask"]).argmax(axis=1))

    def by_hand():  # the least that a loop can do: it keeps no track of sides, rewards or endings
        step = games.reset()
        for taste in tastes:
            step = games.step((taste * step.action_mask).argmax(axis=1))
            step = games.step(network(step.observation, step.action_mask))

    race(f"network {n}", contender, environment if contender == "ttt" else by_hand, items=n * STEPS)


@pytest.mark.parametrize("contender", ["ttt", "tictactoe_v3"])
def test_aec(race, contender):
    if contender == "ttt":
        env = pytest.importorskip("ttt.envs").aec_env()
    else:
        env = pytest.importorskip("pettingzoo.classic.tictactoe.tictactoe").env()
    games = [random.Random(seed).sample(range(9), 9) for seed in range(100)]

    def work():
        for game in games:
            env.reset()
            cells = iter(game)
            for _ in env.agent_iter():
                _, _, terminated, truncated, _ = env.last()
                env.step(None if terminated or truncated else next(cells))

    race("aec", contender, work, items=len(games))
