"""Ultimate tic-tac-toe: its rules, and each fast path against the general one."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from processes import interrupted

import ttt
from ttt import Board, InvalidBoardError, Player, agents, batch
from ttt.variants import Ultimate

X, O = Player
each_ending = pytest.mark.parametrize("most_boards", [False, True])


class InPython(Ultimate):
    """No fast path knows a subclass."""


def random_game(rules, seed, first=X):
    random, boards, moves = Random(seed), [Board(rules, first=first)], []
    while not boards[-1].is_over:
        moves.append(random.choice(boards[-1].legal_moves))
        boards.append(boards[-1].play(moves[-1]))
    return boards, moves


def small_board_of(cell):
    return cell // 27 * 3 + cell % 9 // 3


def open_cells(board):
    results = board.rules.small_boards(board)
    return sum(not (mark or results[small_board_of(cell)]) for cell, mark in enumerate(board))


def endgame(most_boards, seed, cells):
    boards, _ = random_game(Ultimate(most_boards), seed)
    return next((board for board in boards[:-1] if open_cells(board) <= cells), boards[-2])


def test_the_number_of_short_games():
    counts, boards = [], [Board(Ultimate())]
    for _ in range(5 if ttt.backends.active() == "c" else 3):
        counts.append(sum(len(board.legal_moves) for board in boards))
        if len(counts) < 5:
            boards = [board.play(move) for board in boards for move in board.legal_moves]
    assert counts == [81, 720, 6336, 55_080, 473_256][: len(counts)]


def test_a_move_chooses_the_small_board_for_the_reply():
    board = Board(Ultimate()).play("i9")
    assert {small_board_of(move) for move in board.legal_moves} == {8}
    with pytest.raises(ttt.IllegalMoveError, match="rules do not allow cell 0"):
        board.play(0)


def test_a_player_who_is_sent_to_a_closed_board_may_play_in_any_open_one():
    board = Board.from_moves(["b1", "d1", "c1", "g1", "a1"], Ultimate())
    assert Ultimate().small_boards(board) == [X] + [0] * 8
    assert {small_board_of(move) for move in board.legal_moves} == set(range(1, 9))
    assert len(board.legal_moves) == 70
    with pytest.raises(ttt.IllegalMoveError):
        board.play("b2")


@pytest.mark.c_only
@each_ending
def test_c_moves_as_the_python_rules_do(most_boards):
    winners = set()
    for seed in range(40):
        first = (X, O)[seed % 2]
        fast, general = (
            random_game(kind(most_boards), seed, first) for kind in (Ultimate, InPython)
        )
        for one, other in zip(fast[0], general[0], strict=True):
            for name in (
                "state",
                "extra",
                "turn",
                "legal_moves",
                "winner",
                "is_draw",
                "winning_line",
            ):
                assert getattr(one, name) == getattr(other, name)
        winners.add(fast[0][-1].winner)
    assert winners == {X, O, None}


@pytest.mark.c_only
@each_ending
def test_a_seed_gives_the_same_random_games_in_c(most_boards):
    for opening in [], [40, 30, 0]:
        fast, general = (
            batch.games("random", "random", 20, seed=1, board=Board.from_moves(opening, rules))
            for rules in (Ultimate(most_boards), InPython(most_boards))
        )
        assert [array.tolist() for array in fast] == [array.tolist() for array in general]


@pytest.mark.c_only
@pytest.mark.parametrize(
    ("most_boards", "shares"), [(False, (41.2, 36.7, 22.2)), (True, (49.1, 43.6, 7.3))]
)
def test_the_odds_of_random_play(most_boards, shares):
    tally = ttt.simulate("random", "random", 200_000, board=Board(Ultimate(most_boards)), seed=0)
    assert [count / 2000 for count in tally] == pytest.approx(shares, abs=0.45)


@each_ending
def test_notation_reads_back(most_boards):
    boards, _ = random_game(Ultimate(most_boards), seed=3)
    for board in boards[:12] + boards[-1:]:
        assert Board.parse(board.notation) == board


@pytest.mark.parametrize(
    ("rows", "words", "cause"),
    [
        ("X........", "", "add next=N"),
        ("X........", "next=4", "can have sent O to small board 4"),
        ("X........", "next=9", "can have sent O to small board 9"),
        (".........", "next=0", "no last move"),
        ("XXX....../OOO......", "", "both players have a line on small board 0"),
        ("X...O....", "next=1", "no order of legal moves"),
    ],
)
def test_a_board_that_play_cannot_reach_is_refused(rows, words, cause):
    grid = "/".join([*rows.split("/"), *["." * 9] * 9][:9])
    with pytest.raises(InvalidBoardError, match=cause):
        Board.parse(f"{grid} ultimate {words}")


@cache
def minimax(board):
    """Return the mover's value, and minus the plies of a win or the plies of a loss."""
    if board.is_over:
        return 0 if board.is_draw else 1 if board.winner is board.turn else -1, 0
    return max(after_move(board, move) for move in board.legal_moves)


def after_move(board, move):
    value, delay = minimax(board.play(move))
    return -value, value - delay


@each_ending
def test_endgames_agree_with_a_minimax_that_prunes_nothing(most_boards):
    is_c, results = ttt.backends.active() == "c", Counter()
    for seed in range(40 if is_c else 12):
        board = endgame(most_boards, seed, cells=9 if is_c else 7)
        if open_cells(board) > 9:  # the game ended early
            continue
        value, delay = minimax(board)
        expected = {move: after_move(board, move) for move in board.legal_moves}
        solution = ttt.solve(board, memory=64 << 10 if seed % 2 else None)
        assert solution.winner is (None, board.turn, board.turn.other)[value]
        assert solution.best_moves == tuple(m for m in expected if expected[m] == (value, delay))
        assert not value or solution.plies == abs(delay)
        assert ttt.values(board) == {move: expected[move][0] for move in expected}
        found = agents.engine(simulations=100_000 if is_c else 1000, seed=0).search(board)
        assert (found.proved, found.score, expected[found.move][0]) == (True, value, value)
        results[value] += 1
    assert len(results) == 3 or not is_c


@pytest.mark.c_only
@each_ending
def test_what_the_tree_proves_the_exact_search_confirms(most_boards):
    engine, proofs = agents.engine(simulations=30_000, seed=0), 0
    for seed in range(16):
        board = endgame(most_boards, seed, cells=31)
        if (found := engine.search(board)).proved:
            assert ttt.values(board)[found.move] == found.score
            assert ttt.prove(board).winner is (None, board.turn, board.turn.other)[int(found.score)]
            proofs += 1
    assert proofs > 3


@pytest.mark.c_only
def test_the_tree_of_the_last_move_serves_only_the_same_position():
    engine, board = agents.engine(time_limit=0.005), Board(Ultimate()).play("e5")
    for move in board.legal_moves:
        engine(board)
        assert engine(board.play(move)) in board.play(move).legal_moves


@pytest.mark.c_only
def test_the_engine_beats_hard_with_either_colour():
    players = {"engine": agents.engine(simulations=1000, seed=0), "hard": "hard"}
    tallies = ttt.tournament(players, 3, board=Board(Ultimate()), seed=0).tallies
    assert (tallies["engine", "hard"].x_wins, tallies["hard", "engine"].o_wins) == (3, 3)


@pytest.mark.c_only
def test_the_network_scores_mirror_images_alike_on_any_processor(vector_path):
    board = random_game(Ultimate(), seed=5)[0][25]
    engine = agents.engine(simulations=1, seed=0)
    (score,) = {engine.search(image).score for image, _ in board.symmetries()}
    assert 0 < abs(score) < 1


def test_the_empty_board_is_not_claimed_to_be_solved():
    with pytest.raises(TimeoutError):
        ttt.prove(Board(Ultimate()), time_limit=0.05)
    assert set(ttt.values(Board(Ultimate()), time_limit=0.05).values()) == {None}


@pytest.mark.c_only
@pytest.mark.parametrize("call", ["ttt.solve(b, time_limit=100)", "ttt.agents.engine(100)(b)"])
def test_ctrl_c_stops_a_search(call):
    code, errors = interrupted(
        f"import ttt; b = ttt.Board(ttt.variants.Ultimate()); print(); {call}"
    )
    assert code != 0
    assert errors.endswith("KeyboardInterrupt\n")
