"""Every move's value, on threads and on executors."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from odd_games import Odd, plain_values, random_game

from ttt import Board, Rules, batch


def endgames(rules, games=3):
    """Return the last boards of some games, which are small enough for plain minimax."""
    boards = [b for seed in range(games) for b in random_game(rules, seed, "XO"[seed % 2]).boards]
    return [board for board in boards if len(board) - board.state.bit_count() <= 7]


def expected(boards):
    moves = range(boards[0].rules.move_count)
    return [[plain_values(board).get(move, np.nan) for move in moves] for board in boards]


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(3, 4, 3), Rules(3, 4, 3, gravity=True), Odd(2)], ids=repr
)
def test_they_agree_with_plain_minimax(rules):
    boards = endgames(rules)
    found = batch.values(boards)
    assert found.dtype == np.float32
    assert_array_equal(found, expected(boards))
    assert_array_equal(batch.values(boards[0], threads=1), found[0])
    assert batch.values([], rules=rules).shape == (0, rules.move_count)


def test_grids_keep_their_shape_and_a_bad_one_is_named():
    rules = Rules(3, 4, 3)
    boards = endgames(rules, games=1)[:2]
    grids = np.array([[board.to_list() for board in boards]])
    assert_array_equal(batch.values(grids, rules=rules), [expected(boards)])
    grids[0, 1] = 1
    with pytest.raises(ValueError, match=r"at index \(0, 1\)"):
        batch.values(grids, rules=rules)
    with pytest.raises(ValueError, match="threads"):
        batch.values(boards, threads=0)
    with pytest.raises(TypeError, match="Executor"):
        batch.values(boards, executor=4)


@pytest.mark.c_only
@pytest.mark.parametrize("has_executor", [False, True])
def test_a_time_limit_keeps_what_is_finished(has_executor):
    rules = Rules(7, 8, 4, gravity=True)
    easy = Board.from_moves("aabbcc", rules)
    with ThreadPoolExecutor(1) as pool:
        executor = pool if has_executor else None
        found = batch.values([Board(rules), easy], time_limit=0.3, executor=executor)
    assert np.isnan(found[0]).all()
    assert found[1, 3] == 1


@pytest.mark.once
def test_a_process_pool_gives_the_same():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for boards in endgames(Rules(3, 4, 3, gravity=True)), endgames(Odd(1)):
            assert_array_equal(batch.values(boards, executor=pool), expected(boards))


@pytest.mark.once
def test_a_dask_cluster_gives_the_same():
    from distributed import Client

    boards = endgames(Rules(3, 4, 3, gravity=True))
    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, processes=False, **options) as client:
        assert client.scheduler.address.startswith("tcp://127.0.0.1")
        assert_array_equal(batch.values(boards, executor=client.get_executor()), expected(boards))
