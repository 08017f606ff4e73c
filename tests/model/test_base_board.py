"""The board in C against its definition in Python, and its use of memory."""

import contextlib
import gc
import inspect
import random
import sys
import tracemalloc
from array import array
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ttt.backends.c.native_board import BaseBoard as InC

from ttt import Board, IllegalMoveError, InvalidRulesError, Player, Rules
from ttt.backends.python.base_board import BaseBoard as InPython
from ttt.board import _make_empty, new_board
from ttt.variants import Ultimate

CONNECT_FOUR = Rules(6, 7, gravity=True)
FIELDS = [
    "extra",
    "first",
    "is_draw",
    "is_over",
    "legal_moves",
    "state",
    "turn",
    "winner",
    "winning_line",
]


class Same(Rules):
    """The usual game. As a subclass, it is played by Python on either backend."""


class Broken(Rules):
    def winner(self, board):
        return board[0] and "nonsense"


@st.composite
def arguments_of_rules(draw):
    rows, cols = (draw(st.integers(3, 8) | st.integers(3, 26)) for _ in range(2))
    k = draw(st.integers(3, min(6, max(rows, cols))) | st.integers(3, max(rows, cols)))
    variant = draw(st.sampled_from([{}, {"gravity": True}, {"exactly": True}]))
    return {"rows": rows, "cols": cols, "k": k, **variant}


def facts(board):
    return {name: getattr(board, name) for name in FIELDS}


@pytest.mark.once
@given(st.just({}) | arguments_of_rules(), st.sampled_from(Player), st.integers(0, 1000))
def test_c_plays_as_the_definition_does(arguments, first, seed):
    source = random.Random(seed)
    board, plain = (Board(kind(**arguments), first=first) for kind in (Rules, Same))
    while plain.legal_moves:
        move = source.choice(plain.legal_moves)
        board, plain = board.play(move), plain.play(move)
        assert facts(board) == facts(plain)
    assert [board[cell] for cell in range(len(board))] == list(board) == list(plain)
    rebuilt = Board.from_state(board.state, board.rules, first=first)
    assert (rebuilt, hash(rebuilt), facts(rebuilt)) == (board, hash(board), facts(board))


@pytest.mark.parametrize("run", [(1, 2, 4, 3, 5), (1, 2, 4, 3, 0)])
def test_making_an_overline_longer_is_no_win(run):
    moves = [move for pair in zip(run, (14, 16, 18, 20, 28), strict=True) for move in pair]
    assert not Board.from_moves(moves, Rules(7, 7, 3, exactly=True)).is_over


def test_boards_that_differ_only_in_extra_are_not_equal():
    board = Board(Ultimate()).play(0)
    assert board != new_board(board.state, board.rules, board.first, board.extra + 1)


@pytest.mark.once
def test_both_bases_have_the_same_documentation():
    for name in [*FIELDS, "rules"]:
        assert getattr(InC, name).__doc__ == inspect.getdoc(getattr(InPython, name))
    assert inspect.getdoc(InC.play) == inspect.getdoc(InPython.play)


def test_a_board_is_an_ordinary_object():
    assert type(Board(CONNECT_FOUR).play(move=3)) is Board
    assert "def from_moves" in inspect.getsource(Board)
    for mistake in (Board().play, lambda: Board().play(1, 1), lambda: Board().play(cell=1)):
        with pytest.raises(TypeError):
            mistake()
    with pytest.raises(TypeError):
        Board() < Board()  # noqa: B015


@pytest.mark.c_only
@pytest.mark.parametrize(
    "rules", [Rules(), Rules(4, 4), CONNECT_FOUR, Rules(15, 15, exactly=True)], ids=repr
)
def test_a_move_runs_no_python(rules):
    board, events = Board(rules, first="O"), []
    sys.setprofile(lambda frame, event, _: events.append(event))
    try:
        while board.legal_moves:
            board = board.play(board.legal_moves[0])
            assert board[0] in (None, 1, 2)
            assert {board: board.state}[board]
    finally:
        sys.setprofile(None)
    assert "c_call" in events
    assert "call" not in events


@pytest.mark.parametrize("rules", [CONNECT_FOUR, Rules(8, 8, 4), Rules(10, 10)], ids=repr)
def test_hashes_spread_over_a_dict(rules):
    boards = {Board(rules)}
    while len(boards) < 1000:
        boards = {board.play(move) for board in boards for move in board.legal_moves}
    assert len(set(map(hash, boards))) == len(boards)
    assert len({hash(board) % 256 for board in boards}) > 240


def use_boards():
    """Take every path through the C, the failing ones too."""
    starts = [Board(rules) for rules in (Rules(), Rules(17, 17, 3), CONNECT_FOUR, Same(4, 4))]
    starts.append(Board(Ultimate()))
    # Empty boards are cached, so this is the only quick way to see one freed.
    starts.append(_make_empty(Rules(17, 17, 3), Player.O))
    for start in starts:
        board = start.play("b" if start.rules.gravity else "b2")
        while board.legal_moves:
            board = board.play(board.legal_moves[-1])
        rebuilt = new_board(board.state, board.rules, board.first, board.extra)
        assert len({start, board, rebuilt}) == 2
        assert board["a1"] is board[0]
        for wrong in (-1, 1 << 70, "", None):
            for use in (start.play, start.__getitem__):
                with contextlib.suppress(IllegalMoveError, IndexError, TypeError):
                    use(wrong)
    with contextlib.suppress(InvalidRulesError):
        Board(Broken()).play(0)


@pytest.mark.once
def test_nothing_leaks():
    shared = [Board, Player.X, Player.O, CONNECT_FOUR, Same(4, 4), Broken()]
    shared += [Board(CONNECT_FOUR).legal_moves, Board(Rules(17, 17, 3)).legal_moves[-1]]

    def memory_after_use():
        use_boards()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    memory_after_use()  # fills the caches
    references = list(map(sys.getrefcount, shared))
    tracemalloc.start()
    try:
        memory = array("q", (memory_after_use() for _ in range(6)))
    finally:
        tracemalloc.stop()
    # Python's own caches grow now and then, but a leak would show every time.
    assert any(after <= before for before, after in pairwise(memory))
    assert list(map(sys.getrefcount, shared)) == references


@pytest.mark.c_only
def test_a_connect_four_board_takes_under_200_bytes():
    parent = Board(CONNECT_FOUR).play(3)
    tracemalloc.start()
    try:
        boards = [parent.play(3) for _ in range(1000)]
        assert tracemalloc.get_traced_memory()[0] / len(boards) < 200
    finally:
        tracemalloc.stop()


def test_threads_agree_on_what_is_worked_out_late():
    start = Board(CONNECT_FOUR)
    boards = [start.play(a).play(b).play(c) for a in range(7) for b in range(7) for c in range(7)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: [board.state for board in boards], range(4)))
    packed = [sum((mark or 0) << 2 * cell for cell, mark in enumerate(board)) for board in boards]
    assert answers == [packed] * 4
