import _thread
import threading
from array import array
from itertools import groupby
from math import isnan

import pytest
from plain_search import endgames

from ttt import Board, Player, Rules, positions, solve, values
from ttt._runtime.control import Deadline, watching
from ttt.proof import label, move_values
from ttt.variants import Misere


def labels(rules, boards, time_limit=None):
    cells = array("b", [mark or 0 for board in boards for mark in board])
    results = array("b", [9] * len(boards))
    label(rules, cells, results, Deadline(time_limit))
    return list(results)


def value(board):
    return {board.turn: 1, None: 0, board.turn.other: -1}[solve(board).winner]


def test_3x3_positions_have_the_values_in_the_tables():
    boards = positions()[::9]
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


def test_labels_of_rules_that_no_prover_knows():
    boards = [Board.from_moves(moves, Misere()) for moves in ([], [0], [4], [0, 3, 1, 4, 2])]
    assert labels(Misere(), boards) == [0, 1, 0, 1]


def rows_of(boards, time_limit=None):
    found, width = move_values(boards, Deadline(time_limit)), boards[0].rules.move_count
    rows = (found[start : start + width] for start in range(0, len(found), width))
    return [{move: value for move, value in enumerate(row) if not isnan(value)} for row in rows]


@pytest.mark.parametrize("time_limit", [None, 600])
@pytest.mark.parametrize("rules", [Rules(3, 4, 3), Rules(3, 4, gravity=True), Misere()], ids=str)
def test_each_row_is_what_values_gives(rules, time_limit, four_cores):
    start = Board(rules, first="O").play(0).play(1)
    boards = [start, *map(start.play, start.legal_moves)]
    assert rows_of(boards, time_limit) == list(map(values, boards))


@pytest.mark.parametrize("rules", [Rules(8, 8, 5), Rules(15, 15)], ids=str)
def test_a_hard_board_keeps_no_easy_move_waiting(rules):
    far = rules.cell_count - 1
    boards = [
        Board.from_moves([0, far, 1, far - 2, 2, far - 4, 3, 20 + n], rules) for n in (0, 1, 2)
    ]
    assert [row[4] for row in rows_of(boards, time_limit=0.2)] == [1, 1, 1]
