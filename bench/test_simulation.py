"""Whole games that never leave C, beside pgx and OpenSpiel's C++ bots."""

import itertools

import pytest
from games import RULES, pgx_game, spiel_game

from ttt import Board, agents, simulate

PAIRS = list(itertools.product(agents.names(), repeat=2))


@pytest.mark.parametrize(
    ("game", "agent", "games", "threads"),
    [
        ("3×3", "random", 10_000_000, 1),
        ("3×3", "random", 30_000_000, 2),
        ("7,7,5", "random", 1_000_000, 2),
        ("15,15,5", "random", 500_000, 2),
        ("15,15,5", "hard", 20_000, 2),
        ("Connect Four", "random", 3_000_000, 2),
        ("ultimate", "random", 200_000, 1),
    ],
)
def test_simulate(race, game, agent, games, threads):
    def work():
        return simulate(agent, agent, games, board=Board(RULES[game]), seed=0, threads=threads)

    race(f"simulate {agent} {game}", f"ttt, {threads}", work, items=games, rounds=4)


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_simulate_each_pair(race, pair):
    games = 10_000_000
    race("pairs", "-".join(pair), lambda: simulate(*pair, games), items=games, rounds=2)


@pytest.mark.parametrize("name", ["7,7,5", "15,15,5", "ultimate"])
def test_simulate_with_open_spiels_bots(race, name):
    game, pyspiel, games = spiel_game(name), pytest.importorskip("pyspiel"), 50
    bots = [pyspiel.make_uniform_random_bot(side, side) for side in (0, 1)]

    def work():
        for seed in range(games):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    race(f"simulate random {name}", "OpenSpiel", work, items=games, rounds=5)


@pytest.mark.parametrize("n", [1024, 8192, 65_536])
def test_3x3_with_pgx(race, n):
    jax, pgx_env = pytest.importorskip("jax"), pgx_game("3×3")
    step = jax.vmap(pgx_env.step)
    start = jax.vmap(pgx_env.init)(jax.random.split(jax.random.key(0), n))

    def move(state, uniform):
        # One uniform number a move is much cheaper than jax.random.categorical.
        ranks = state.legal_action_mask.cumsum(axis=1)
        state = step(state, (ranks > uniform[:, None] * ranks[:, -1:]).argmax(axis=1))
        return state, state.rewards[:, 0].sum()

    @jax.jit
    def play(state, key):
        return jax.lax.scan(move, state, jax.random.uniform(key, (9, n)))[1].sum()

    key = jax.random.key(1)
    race(
        "simulate random 3×3",
        f"pgx, batch {n}",
        lambda: play(start, key).block_until_ready(),
        items=n,
    )


@pytest.mark.parametrize("n", [1024, 8192])
def test_connect_four_with_pgx(race, n):
    """A game that ends starts again, so no step is spent on a finished one."""
    jax, env = pytest.importorskip("jax"), pgx_game("Connect Four")
    fresh = env.init(jax.random.key(0))
    start = jax.vmap(lambda _: fresh)(jax.numpy.arange(n))

    @jax.vmap
    def move(state, uniform):
        ranks = state.legal_action_mask.cumsum()
        after = env.step(state, (ranks > uniform * ranks[-1]).argmax())
        state = jax.tree.map(lambda a, b: jax.numpy.where(after.terminated, a, b), fresh, after)
        return state, after.terminated

    @jax.jit
    def play(state):
        return jax.lax.scan(move, state, jax.random.uniform(jax.random.key(1), (256, n)))[1].sum()

    def work():
        return int(play(start))

    race("simulate random Connect Four", f"pgx, batch {n}", work, items=work(), rounds=3)
