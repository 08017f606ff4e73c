"""The solver under gravity. tests/c/check_connect4.c takes far more positions, in C alone."""

import _thread
import threading
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_gravity import plain_outcomes, random_position
from strategies import gravity_rules

from ttt import Board, Player, Rules, agents, analyze, batch, best_move, prove, solve, values
from ttt._runtime.control import watching
from ttt.solver.general import GeneralSearcher

X, O = Player.X, Player.O
CONNECT_FOUR = Rules(6, 7, gravity=True)
ENDLESS = Board(Rules(7, 8, gravity=True))
LEAST_MEMORY = 64 << 10

pytestmark = pytest.mark.usefixtures("four_cores")


def check_against_minimax(board):
    outcomes = plain_outcomes(board)
    best = max(outcomes.values())
    best_moves = tuple(move for move in outcomes if outcomes[move] == best)
    assert analyze(board) == outcomes
    assert solve(board) == (*best, best_moves)
    assert best_move(board) == best_moves[0]
    assert tuple(agents.perfect().policy(board)) == best_moves
    assert values(board) == {move: outcome.value for move, outcome in outcomes.items()}
    winner, move, _ = prove(board)
    assert winner is best.winner is outcomes[move].winner


@cache
def every_position(rules):
    found, boards = [], {Board(rules)}
    while boards:
        found += sorted(boards, key=lambda board: board.state)
        boards = {board.play(move) for board in boards for move in board.legal_moves}
    return found


def test_every_position_of_the_smallest_board():
    for board in every_position(Rules(3, 3, gravity=True)):
        if board.is_over:
            assert (solve(board), analyze(board)) == ((board.winner, 0, ()), {})
        else:
            check_against_minimax(board)


def test_an_array_of_every_position():
    boards = every_position(Rules(4, 3, 3, gravity=True))
    expected = [
        -bool(board.winner) if board.is_over else max(plain_outcomes(board).values()).value
        for board in boards
    ]
    assert batch.value(boards).tolist() == expected


@settings(max_examples=60)
@given(gravity_rules(), st.integers(1, 9), st.integers(0, 999))
def test_endgames_of_any_rules(rules, free_cells, seed):
    if board := random_position(rules, free_cells, Random(seed)):
        check_against_minimax(board)


@pytest.mark.c_only
@settings(max_examples=20)
@given(gravity_rules(most_k=5), st.integers(0, 999))
def test_c_agrees_with_the_general_search(rules, seed):
    if board := random_position(rules, 14, Random(seed)):
        assert analyze(board) == GeneralSearcher(lambda: None).outcomes(board)


@pytest.mark.parametrize(
    ("rows", "cols", "winner", "plies"),
    [
        (4, 4, None, 16),
        *(
            pytest.param(*published, marks=pytest.mark.c_only)
            for published in [(4, 5, None, 20), (4, 6, O, 24), (5, 5, None, 25), (7, 4, None, 28)]
        ),
    ],
)
def test_published_results_of_empty_boards(rows, cols, winner, plies):
    assert solve(Board(Rules(rows, cols, gravity=True)))[:2] == (winner, plies)


@pytest.mark.c_only
@pytest.mark.parametrize("limits", [{"threads": 3}, {"memory": LEAST_MEMORY}, {"memory": 1 << 70}])
def test_threads_and_memory_leave_the_answers_alone(limits):
    board = Board.from_moves(map(int, "33333112244"), CONNECT_FOUR)
    assert analyze(board, **limits) == analyze(board)
    assert solve(board, **limits) == solve(board)


@pytest.mark.parametrize("call", [prove, solve, analyze])
@pytest.mark.parametrize("threads", [1, 3])
def test_the_time_limit_stops_every_thread(call, threads):
    before = threading.active_count()
    with pytest.raises(TimeoutError, match=r"0\.02 s"):
        call(ENDLESS, time_limit=0.02, threads=threads)
    assert threading.active_count() == before


def test_the_time_limit_stops_many_values():
    assert set(values(ENDLESS, time_limit=0.02).values()) == {None}
    with pytest.raises(TimeoutError):
        batch.value([ENDLESS] * 3, time_limit=0.02)


@pytest.mark.c_only
@pytest.mark.parametrize("call", [solve, analyze])
@pytest.mark.parametrize("board", [ENDLESS, Board(Rules(8, 8, 5))], ids=["gravity", "plain"])
def test_it_works_on_the_threads_asked_for_and_ctrl_c_stops_them(call, board):
    before = threading.active_count()

    def interrupt_once_all_run(nodes):
        if threading.active_count() == before + 2:
            _thread.interrupt_main()

    with watching(interrupt_once_all_run), pytest.raises(KeyboardInterrupt):
        call(board, time_limit=30, threads=3)
    assert threading.active_count() == before


@pytest.mark.parametrize("call", [solve, analyze])
@pytest.mark.parametrize(
    ("limits", "error", "cause"),
    [
        ({"threads": 0}, ValueError, "threads"),
        ({"threads": True}, TypeError, "threads"),
        ({"memory": LEAST_MEMORY - 1}, ValueError, "memory in bytes"),
    ],
)
def test_bad_limits_are_refused_even_where_the_answer_is_known(call, limits, error, cause):
    call(Board())
    with pytest.raises(error, match=cause):
        call(Board(), **limits)
