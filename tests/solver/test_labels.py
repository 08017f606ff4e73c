import _thread
import threading
from array import array
from itertools import groupby

import pytest
from plain_search import endgames

from ttt import Board, Player, Rules, positions, solve
from ttt._runtime.control import Deadline, watching
from ttt.proof.bulk import label


def labels(rules, boards, time_limit=None):
    cells = array("b", [mark or 0 for board in boards for mark in board])
    results = array("b", [9] * len(boards))
    label(rules, cells, results, Deadline(time_limit))
    return list(results)


def value(board):
    return {board.turn: 1, None: 0, board.turn.other: -1}[solve(board).winner]


def test_3x3_positions_have_the_values_in_the_tables():
    boards = positions()[::3]
    assert labels(Rules(), boards) == list(map(value, boards))


def test_every_shape():
    begun_by_x = [board for board in endgames() if board.first is Player.X]
    for rules, group in groupby(begun_by_x, key=lambda board: board.rules):
        boards = [b for board in group for b in (board, board.play(board.legal_moves[0]))]
        assert labels(rules, boards) == list(map(value, boards))


def test_no_positions():
    assert labels(Rules(4, 4), []) == []


def test_the_deadline_and_ctrl_c_stop_every_thread(four_cores):
    hard, threads = Board(Rules(8, 8, 5)), threading.active_count()
    with pytest.raises(TimeoutError):
        labels(hard.rules, [hard] * 4, time_limit=0.02)
    with watching(lambda done: _thread.interrupt_main()), pytest.raises(KeyboardInterrupt):
        labels(hard.rules, [hard] * 4)
    assert threading.active_count() == threads
