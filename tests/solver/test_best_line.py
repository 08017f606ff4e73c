import pytest
from plain_search import endgames, plain_solution

from ttt import Board, OutOfReachError, Player, Rules, best_line, prove
from ttt.variants import Cube

GOMOKU = Rules(15, 15)


def test_a_line_follows_the_lowest_best_moves_to_the_end():
    for board in [*endgames()[::6], Board(), Board().play(0).play(1)]:
        for move in best_line(board):
            assert move == plain_solution(board)[2][0]
            board = board.play(move)
        assert board.is_over
        assert best_line(board) == ()


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        (GOMOKU, "f8 a1 g8 o1 h9 a15 h10 o15"),
        (GOMOKU, "f8 a1 g8 o1 h9 a15 h10 o15 h8"),
        pytest.param(GOMOKU, "h8 a1 h9 o1", marks=pytest.mark.c_only),
        pytest.param(Rules(6, 5, 4), "", marks=pytest.mark.c_only),
        (Cube(3), ""),
    ],
    ids=str,
)
def test_on_a_large_board_every_move_keeps_the_proved_win(rules, moves):
    board = Board.from_moves(moves.split(), rules)
    for move in best_line(board):
        assert prove(board).winner is Player.X
        board = board.play(move)
    assert board.winner is Player.X


def test_the_loser_holds_out_and_the_winner_hurries():
    board = Board.from_moves(["f8", "a1", "g8", "o1", "h9", "a15", "h10", "o15", "h8"], GOMOKU)
    assert len(best_line(board)) == 4
    with_a_three = Board.from_moves(["f8", "b2", "g8", "c2", "h8", "d2", "i8"], GOMOKU)
    assert [with_a_three.move_name(move) for move in best_line(with_a_three)] in (
        ["e8", "j8"],
        ["j8", "e8"],
    )


def test_there_is_no_line_without_a_proof():
    with pytest.raises(OutOfReachError):
        best_line(Board(Rules(3, 26, 5)))
