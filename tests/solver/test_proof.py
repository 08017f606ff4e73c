from random import Random

import pytest
from plain_search import (
    SHAPES,
    endgames,
    plain_outcomes,
    plain_solution,
    random_position,
    winning_cells,
)

import ttt
import ttt.backends.chosen
from ttt import Board, Player, Proof, Rules, prove
from ttt.backends.c import _prover as c_search
from ttt.backends.python import _prover as python_search

X, O = Player.X, Player.O


def c_only(*values):
    return pytest.param(*values, marks=pytest.mark.c_only)


def test_endgames_agree_with_a_search_that_prunes_nothing():
    results = set()
    for board in endgames():
        winner, move, _ = prove(board)
        assert winner is plain_solution(board)[0], board
        assert winner is plain_outcomes(board)[move][0], board
        if wins := winning_cells(board, board.turn):
            assert move in wins, board
        results.add(winner and winner is board.turn)
    assert results == {True, False, None}


def test_3x3_agrees_with_solve():
    for board in ttt.positions()[::7]:
        winner, move, _ = prove(board)
        assert winner is ttt.solve(board).winner, board
        assert move is None if board.is_over else ttt.analyze(board)[move].winner is winner


@pytest.mark.parametrize(
    ("shape", "winner"),
    [
        ((3, 4, 3), X),
        ((4, 4, 3), X),
        ((3, 3, 3), None),
        ((4, 4, 4), None),
        ((4, 5, 4), None),
        ((5, 5, 5), None),
        ((6, 6, 5), None),
        c_only((5, 6, 4), X),
        c_only((6, 5, 4), X),
        c_only((6, 6, 4), X),
        c_only((4, 6, 4), None),
        c_only((4, 7, 4), None),
        c_only((5, 5, 4), None),
        c_only((6, 7, 5), None),
        c_only((7, 7, 5), None),
    ],
    ids=str,
)
def test_published_values(shape, winner):
    board = Board(Rules(*shape))
    proof = prove(board)
    assert proof.winner is winner
    assert prove(board.play(proof.move)).winner is winner


@pytest.mark.c_only
@pytest.mark.parametrize(
    ("shape", "most"),
    [((5, 5, 4), 2_500), ((6, 5, 4), 1_000), ((7, 7, 5), 5_000), ((7, 8, 5), 150_000)],
    ids=str,
)
def test_pruning_keeps_proofs_small(shape, most):
    assert 0 < prove(Board(Rules(*shape))).nodes < most


@pytest.mark.c_only
def test_a_result_is_the_best_of_its_moves_results():
    """Openings are beyond minimax, but a wrong verdict would contradict those that follow it."""
    random = Random(2)
    for rules in [Rules(5, 5, 4), Rules(4, 6, 4), Rules(7, 4, 4), Rules(6, 6, 5), Rules(6, 5, 4)]:
        for marks in range(4, 10):
            board = random_position(rules, rules.rows * rules.cols - marks, random)
            winners = {prove(board.play(move)).winner for move in board.legal_moves}
            best = next(w for w in (board.turn, None, board.turn.other) if w in winners)
            assert prove(board).winner is best, board


@pytest.mark.c_only
@pytest.mark.parametrize(
    ("size", "opening"),
    [
        (7, "d4 c3"),
        (7, "d4 c4 e5 c3"),
        (7, "d4 a1 e4 g7"),
        (8, "d4 e5 d5 d6 e4 c4 f4 c6"),
        (8, "d4 a1 e5 c3 e4 h8 d5 a8"),
    ],
)
def test_openings_of_five_in_a_row_agree_with_their_moves_and_mirror_images(size, opening):
    board = Board.from_moves(opening.split(), Rules(size, size, 5))
    winner = prove(board).winner
    assert {prove(image).winner for image, _ in board.symmetries()} == {winner}
    assert max(ttt.values(board).values()) == {board.turn: 1, None: 0, board.turn.other: -1}[winner]


@pytest.mark.once
def test_c_agrees_with_its_twin(monkeypatch):
    random = Random(3)
    boards = [random_position(rules, min(15, 2 * rules.rows + 4), random) for rules in SHAPES * 3]
    answers = []
    for side in (c_search, python_search):
        monkeypatch.setattr(ttt.backends.chosen, "prover", side)
        answers.append([(prove(board).winner, ttt.analyze(board)) for board in boards])
    assert answers[0] == answers[1]


@pytest.mark.parametrize(
    ("text", "winner"), [("XXXX/OOO./..../....", X), ("XOX/XOO/OXX", None), ("OOO/XX./X..", O)]
)
def test_a_finished_board_has_no_move(text, winner):
    assert prove(Board.parse(text)) == Proof(winner, None, 0)


@pytest.mark.parametrize("run", [(3, 4, 5, 6), (2, 8, 14, 20), (1, 5, 9, 13)], ids=str)
def test_lines_do_not_wrap_round_an_edge(run):
    moves = [cell for turn in zip(run, (22, 28, 30, 34), strict=True) for cell in turn]
    assert prove(Board.from_moves(moves, Rules(7, 5, 5))).winner is None


def test_a_run_longer_than_k_wins():
    board = Board.parse("XX.XX/OO.OO/..... k=4")
    assert prove(board)[:2] == (X, 2)


def test_the_64th_cell_wins_and_blocks():
    board = Board.from_moves([59, 58, 60, 0, 61, 2, 62], Rules(8, 8, 5))
    assert prove(board.play(4))[:2] == (X, 63)
    last_three = Board.from_moves([61, 60, 62], Rules(8, 8, 3))
    assert prove(last_three).move == 63


def test_the_longest_line():
    moves = [cell for col in range(20) for cell in (42 + col, col)]
    assert prove(Board.from_moves(moves, Rules(3, 21, 21)))[:2] == (X, 62)
    assert prove(Board(Rules(21, 3, 21))).winner is None


def test_a_lost_position_still_blocks():
    assert prove(Board.parse("XO./.X./..."))[:2] == (X, 8)


@pytest.mark.c_only
def test_the_prover_knows_qubic():
    assert prove(Board.from_moves([0, 1, 12, 63], ttt.variants.Cube())).winner is Player.X
