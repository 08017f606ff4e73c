"""The array kernels beside NumPy, argument checks included."""

import random

import numpy as np
import pytest

from ttt import Board, Rules, batch, solve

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


def random_positions(count):
    """Return positions of 4,4,4 from random games, stopped at a random move."""
    source, boards = random.Random(0), []
    for _ in range(count):
        board = Board(Rules(4, 4))
        for cell in source.sample(range(16), source.randrange(16)):
            board = board if board.is_over else board.play(cell)
        boards.append(board)
    return boards


@pytest.mark.parametrize("contender", ["ttt", "solve"])
def test_value(race, contender):
    boards = random_positions(100_000 if contender == "ttt" else 2000)
    states = np.array([board.to_list() for board in boards], np.int8)
    work = {
        "ttt": lambda: batch.value(states, rules=boards[0].rules),
        "solve": lambda: list(map(solve, boards)),
    }
    race("value 4,4,4", contender, work[contender], items=len(boards), rounds=3)
