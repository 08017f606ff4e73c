"""The array kernels beside NumPy, argument checks included."""

import numpy as np
import pytest

from ttt import batch

ARRANGEMENTS = batch.pack(np.indices((3,) * 9).reshape(9, -1).T)


def random_states(count):
    return np.random.default_rng(0).choice(ARRANGEMENTS, count)


def table_of(answers):
    table = np.zeros(1 << 18, np.int8)
    table[ARRANGEMENTS] = answers
    return table


@pytest.mark.parametrize("contender", ["ttt", "table.take"])
def test_checkwin(race, contender):
    states, table = random_states(1 << 20), table_of(batch.checkwin(ARRANGEMENTS))
    judge = batch.checkwin if contender == "ttt" else table.take
    results = race("checkwin 2^20", contender, lambda: judge(states), items=len(states))
    assert (results == table[states]).all()


@pytest.mark.parametrize("contender", ["ttt", "astype"])
def test_checkwin_beyond_the_cache(race, contender):
    states = random_states(1 << 24)
    work = {"ttt": lambda: batch.checkwin(states), "astype": lambda: states.astype("u1")}
    race("checkwin 2^24", contender, work[contender], items=len(states))


@pytest.mark.parametrize("contender", ["ttt", "table.take"])
def test_ai_move(race, contender):
    states, table = random_states(1 << 20), table_of(batch.ai_move(ARRANGEMENTS, "O"))
    work = {"ttt": lambda: batch.ai_move(states, "O"), "table.take": lambda: table.take(states)}
    moves = race("ai_move 2^20", contender, work[contender], items=len(states))
    assert (moves == table[states]).all()
