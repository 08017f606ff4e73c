"""Gravity and exactly, where they differ from the plain game."""

import copy
import pickle

import numpy as np
import pytest
import strategies
from hypothesis import given

import ttt
from ttt import (
    Board,
    Game,
    IllegalMoveError,
    InvalidBoardError,
    Player,
    Rules,
    UnreadableMoveError,
    agents,
    batch,
)

CONNECT_FOUR, GOMOKU = Rules(6, 7, gravity=True), Rules(15, 15, exactly=True)


def test_rules_are_shared_values():
    assert repr(CONNECT_FOUR) == "Rules(6, 7, 4, gravity=True)"
    assert repr(GOMOKU) == "Rules(15, 15, 5, exactly=True)"
    assert len({Rules(3, 3), Rules(gravity=True), Rules(exactly=True), Rules(gravity=False)}) == 3
    assert [Rules(*size, gravity=True).k for size in [(3, 9), (4, 4), (7, 8)]] == [3, 4, 4]
    for rules in CONNECT_FOUR, GOMOKU:
        assert pickle.loads(pickle.dumps(rules)) is copy.deepcopy(rules) is rules


@pytest.mark.parametrize(
    ("size", "options", "error", "cause"),
    [
        ((6, 7), {"gravity": True, "exactly": True}, ValueError, "do not combine"),
        ((6, 7), {"gravity": "no"}, TypeError, "True or False, not 'no'"),
        ((6, 7), {"exactly": 5}, TypeError, "True or False, not 5"),
    ],
)
def test_rules_that_cannot_be(size, options, error, cause):
    with pytest.raises(error, match=cause):
        Rules(*size, **options)


def test_a_move_is_a_column_and_all_else_stays_in_cells():
    board = Board.from_moves([3, "d", "4", " E ", np.int8(5), 5, 6], CONNECT_FOUR)
    assert board.notation == "......./......./......./......./...OOO./...XXXX gravity"
    assert (board.winning_line, board["d6"], board[4, 3]) == ((38, 39, 40, 41), Player.X, Player.O)
    assert (len(board.lines), board.move_name(3), board.legal_moves) == (69, "d", ())


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (0, IllegalMoveError, r"column 0 \(a\) is full"),
        (7, IllegalMoveError, "column 7 is off the board: the columns are 0 to 6, or a to g"),
        (-1, IllegalMoveError, "off the board"),
        ("h", IllegalMoveError, "column h is off the board"),
        ("d1", UnreadableMoveError, "not a move: the columns are"),
        ((5, 3), IllegalMoveError, "a move is a column"),
        (1.0, TypeError, "column"),
    ],
)
def test_what_is_no_column(move, error, cause):
    game = Game(Board.from_moves([0] * 6, CONNECT_FOUR))
    with pytest.raises(error, match=cause):
        game.push(move)
    assert game.board.legal_moves == (1, 2, 3, 4, 5, 6)


@given(strategies.boards(strategies.any_rules()))
def test_every_board_reads_back(board):
    rules = board.rules
    options = {"k": rules.k, "gravity": rules.gravity, "exactly": rules.exactly}
    assert Board.parse(board.to_list(), first=board.first, **options) == board
    assert Board.parse(board.notation) == pickle.loads(pickle.dumps(board)) == board
    assert Game.from_json(Game(board).to_json()).board == board


@given(strategies.boards(strategies.any_rules()))
def test_moves_turn_with_the_board(board):
    symmetries = board.symmetries()
    assert len(symmetries) == 2 or not board.rules.gravity
    for i, (turned, moves) in enumerate(symmetries):
        assert sorted(moves[move] for move in turned.legal_moves) == list(board.legal_moves)
        for move in turned.legal_moves[:2]:
            assert turned.play(move) == board.play(moves[move]).symmetries()[i][0]


def test_notation_names_the_variant_after_k():
    board = Board(Rules(4, 4, 3, gravity=True), first="O").play(0)
    assert board.notation == "..../..../..../O... k=3 gravity first=O"
    with pytest.raises(InvalidBoardError, match="do not combine"):
        Board.parse(board.notation, exactly=True)


@pytest.mark.parametrize(
    ("rows", "variant", "cause"),
    [
        ("..../.X../..../....", "gravity", "b2 floats"),
        ("..../..../..../XX..", "gravity", "take turns"),
        ("..../X.../OOO./XXX.", "gravity", "both players have a line"),
        ("...../...../X..../OO.../XXX.O", "gravity", None),
        ("...../...../X..../OOX../XXXOO", "gravity", "no mark .* is on top of a column"),
        ("XXXX/..../OO.O/....", "exactly", None),
        # Each mark of the line across the middle also ends an overline.
        ("O..X..O/O..X..O/O..X..O/O.XXX.O/O.X.X../O.X.X../O.X.X..", "exactly", "an overline was"),
    ],
)
def test_just_what_play_can_reach_is_read(rows, variant, cause):
    grid = [[".XO".index(mark) for mark in row] for row in rows.split("/")]
    rules = Rules(len(grid), len(grid[0]), 3, **{variant: True})
    for read in (
        lambda: Board.parse(f"{rows} k=3 {variant}"),
        lambda: batch.observe(grid, rules=rules),
    ):
        if cause:
            with pytest.raises(InvalidBoardError, match=cause):
                read()
        else:
            assert read()


def test_an_overline_does_not_win_but_a_five_across_it_does():
    others = ["a15", "c15", "e15", "g15", "i15", "k15", "m15", "o15", "a13"]

    def after(*own):
        moves = [move for pair in zip(own, others, strict=False) for move in pair]
        return Board.from_moves(moves, GOMOKU)

    gapped = "a1", "b1", "c1", "e1", "f1"
    assert after(*gapped).play("d1").winner is None
    assert agents.hard().policy(after(*gapped)).keys() > {3}
    crossed = after(*gapped, "d2", "d3", "d4", "d5")
    assert crossed.play("d1").winning_line == (3, 18, 33, 48, 63)
    assert agents.hard().policy(crossed).keys() == {3, 78}


def test_hard_never_sets_up_the_other_sides_win():
    board = Board.parse("......./......./......./......./.OOO.../.XXO.XX gravity")
    policy = agents.hard().policy(board)
    assert policy.keys().isdisjoint({0, 4})


@pytest.mark.parametrize("rules", [Rules(gravity=True), Rules(exactly=True)], ids=str)
@pytest.mark.parametrize(
    "ask",
    [
        ttt.ai_move,
        agents.classic(),
        agents.classic(vary=True),
        agents.tricky(),
        lambda board: board.index,
        batch.best_move,
        batch.unpack,
        lambda board: ttt.simulate("classic", "random", 1, board=board),
    ],
)
def test_what_is_for_3x3_refuses_a_variant_of_it(rules, ask):
    with pytest.raises(ValueError, match=r"does not know the rule .*; use "):
        ask(Board(rules))


@pytest.mark.parametrize("ask", [ttt.best_move, agents.perfect()])
def test_exact_answers_know_that_an_overline_does_not_win(ask):
    board = Board.parse("XX.X/O..O/O.X./..O.", rules=Rules(4, 4, 3, exactly=True))
    assert board.play(2).winner is None
    assert board.play(ask(board)).winner is Player.X
