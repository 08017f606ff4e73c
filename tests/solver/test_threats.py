"""The engine's proofs, which are all that `prove` has beyond 64 cells and under `exactly`."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from plain_search import endgames, plain_outcomes, plain_solution, random_position

from ttt import Board, OutOfReachError, Player, Rules, agents, backends, prove, values
from ttt._runtime.control import watching
from ttt.backends import PROVED
from ttt.solver import engine_nodes_per_millisecond, engine_search_for, solver_for
from ttt.solver.general import GeneralSearcher, ThreatSearcher

GOMOKU, EXACTLY_FIVE = Rules(15, 15), Rules(15, 15, exactly=True)


def by_threats(board):
    kind = ThreatSearcher if backends.active() == "c" else GeneralSearcher
    return kind(lambda: None).verdict(board)


def by_alpha_beta(board):
    """Return the winner if it is proved, and the move."""
    search = engine_search_for(board.rules, 1 << 16)
    found = search(board, 0, lambda nodes, _: 8000 * (nodes < 8000))
    winner = board.turn if found.score > 0 else board.turn.other
    return winner if abs(found.score) > PROVED else None, found.ranking[0]


def gomoku(x, o, rules=GOMOKU):
    x, o = x.split(), o.split()
    return Board.from_moves([move for pair in zip(x, o, strict=True) for move in pair], rules)


def test_it_agrees_with_minimax_on_endgames():
    for board in endgames():
        winner, move = by_threats(board)
        assert winner is plain_solution(board)[0], board
        assert (move is None) == (winner is board.turn.other)
        assert move is None or plain_outcomes(board)[move][0] is winner, board
        assert by_alpha_beta(board)[0] is winner, board


@cache
def exact_endgames():
    random = Random(3)
    shapes = [
        (3, 4, 3),
        (4, 4, 3),
        (3, 7, 3),
        (5, 5, 3),
        (3, 9, 4),
        (6, 6, 4),
        (4, 12, 5),
        (9, 9, 5),
    ]
    return [
        random_position(Rules(*shape, exactly=True), free_cells, random, quiet=free_cells > 6)
        for shape in shapes
        for free_cells in (2, 3, 4, 5, 6, 6, 7, 7, 8, 8)
    ]


def test_under_exactly_it_agrees_with_minimax():
    winners = Counter()
    for board in exact_endgames():
        outcomes, (winner, move, _) = plain_outcomes(board), prove(board)
        assert winner is plain_solution(board)[0] is outcomes[move][0], board
        assert by_alpha_beta(board)[0] is winner, board
        worth = {board.turn: 1, None: 0, board.turn.other: -1}
        assert values(board) == {move: worth[result] for move, (result, _) in outcomes.items()}
        assert agents.engine(simulations=1).search(board)[1:3] == (worth[winner], True), board
        winners[worth[winner]] += 1
    assert min(winners[value] for value in (-1, 0, 1)) >= 5


@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 4, 4), (3, 8, 4)], ids=str)
def test_small_boards_are_proved_drawn_from_the_start(shape):
    assert prove(Board(Rules(*shape, exactly=True))).winner is None


def test_an_overline_is_no_threat():
    x, o = "c8 d8 e8 g8 h8", "b8 a1 o1 a15 o15"
    assert prove(gomoku(x, o)).move == gomoku(x, o).parse_move("f8")
    board = gomoku(x, "b8 i8 b2 c2 d2", EXACTLY_FIVE)
    assert prove(board.play("f8")).winner is Player.O


def test_a_time_limit_is_used():
    class Enough(Exception):
        pass

    def until_far_beyond_one_attempt(nodes):
        if nodes > 64 * engine_nodes_per_millisecond(board.rules):
            raise Enough

    board = Board(Rules(3, 26, 5))
    with watching(until_far_beyond_one_attempt):
        with pytest.raises(OutOfReachError, match="with a time limit"):
            prove(board)
        with pytest.raises(Enough):
            prove(board, time_limit=600)


def test_the_next_attempt_tries_harder():
    searcher, totals = solver_for(Rules(3, 26, 5), lambda: None), []
    for _ in range(2):
        with pytest.raises(OutOfReachError):
            searcher.attempt(Board(Rules(3, 26, 5)))
        totals.append(searcher.nodes)
    assert totals[1] - totals[0] > 2 * totals[0]


@pytest.mark.c_only
def test_it_agrees_with_the_prover_on_middlegames():
    random, seen = Random(2), Counter()
    shapes = [Rules(5, 5, 4), Rules(6, 5, 4), Rules(4, 9, 4), Rules(7, 7, 5), Rules(8, 8, 5)]
    for rules in shapes * 14:
        board = random_position(rules, random.randint(14, 21), random)
        (winner, move), truth = by_alpha_beta(board), prove(board).winner
        assert by_threats(board)[0] is truth, board
        assert winner in (None, truth), board
        if winner is board.turn:
            assert prove(board.play(move)).winner is winner, board
            assert board.play(move).is_over or by_alpha_beta(board.play(move))[0] is winner, board
        seen["drawn" if truth is None else "missed" if winner is None else "found"] += 1
    assert min(seen["drawn"], seen["found"]) > 14 > 7 * seen["missed"]


def test_a_double_three_wins():
    board = gomoku("f8 g8 h9 h10", "a1 o1 a15 o15")
    proof = prove(board)
    assert proof.winner is Player.X
    assert prove(board.play(proof.move)).winner is Player.X


@pytest.mark.parametrize(
    ("o", "winner"),
    [("a1 o1 a15 o15", Player.X), ("b2 c2 d2 o15", Player.O)],
    ids=["idle", "three"],
)
def test_the_defenders_own_three_comes_before_a_double_three(o, winner):
    assert prove(gomoku("f8 g8 h9 h10", o).play("h8")).winner is winner


@pytest.mark.c_only
@pytest.mark.parametrize("rules", [GOMOKU, EXACTLY_FIVE, Rules(9, 9, 4), Rules(12, 10, 5)], ids=str)
def test_a_proved_win_is_won_against_the_engine(rules):
    attacker, defender = agents.engine(simulations=3000, seed=1), agents.hard(seed=1)
    board = Board(rules)
    while not attacker.search(board).proved:
        board = board.play(attacker(board))
        board = board.play(defender(board))
    while not board.is_over:
        proof = prove(board)
        assert proof.winner is Player.X
        board = board.play(proof.move if board.turn is Player.X else attacker(board))
    assert board.winner is Player.X


@pytest.mark.parametrize("rules", [Rules(9, 9, 7), Rules(26, 26, 26), Rules(3, 26, 5)], ids=str)
def test_a_quiet_board_is_out_of_reach(rules):
    with pytest.raises(OutOfReachError, match="threats"):
        prove(Board(rules).play(0).play(1))


def test_an_error_raised_between_slices_comes_through_and_leaves_nothing_behind():
    def cancel(nodes):
        if nodes:
            raise KeyboardInterrupt

    with watching(cancel), pytest.raises(KeyboardInterrupt):
        prove(Board(GOMOKU).play("h8"))
    assert prove(gomoku("f8 g8 h8", "a1 o1 a15")).winner is Player.X
