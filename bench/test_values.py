"""Every move's value for many Connect Four positions: a loop, threads and a Dask cluster."""

from random import Random

import numpy as np
import pytest

import ttt
from ttt import Board, Rules, batch

POSITIONS = 20_000

pytestmark = pytest.mark.once


@pytest.fixture(scope="module")
def boards():
    """Return distinct positions after 14 to 36 random moves, none of which ends the game."""
    random, found = Random(0), {}
    while len(found) < POSITIONS:
        board = Board(Rules(6, 7, gravity=True))
        for _ in range(random.randint(14, 36)):
            moves = [move for move in board.legal_moves if not board.play(move).is_over]
            if not moves:
                break
            board = board.play(random.choice(moves))
        else:
            found[board] = None
    return list(found)


def test_a_loop(race, boards):
    race("move values", "a loop", lambda: list(map(ttt.values, boards)), items=POSITIONS, rounds=3)


def test_threads(race, boards):
    race("move values", "ttt", lambda: batch.values(boards), items=POSITIONS, rounds=3)


def test_dask(race, boards):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.Client(n_workers=2, threads_per_worker=1, **options) as client:

        def work():
            return batch.values(boards, executor=client.get_executor())

        found = race("move values", "Dask", work, items=POSITIONS, rounds=3)
    assert np.array_equal(found, batch.values(boards), equal_nan=True)
