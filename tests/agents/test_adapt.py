import copy
import json
import pickle
from functools import partial

import numpy as np
import pytest
from fake_agents import WithPolicy, first_free
from hypothesis import given
from strategies import boards, gravity_rules

from ttt import Board, IllegalMoveError, Rules, UnreadableMoveError, audit
from ttt.agents import adapt

BOARD = Board.from_moves([0, 5, 11], Rules(3, 4, 3))
CONNECT_FOUR = Board.from_moves([0] * 6, Rules(6, 7, gravity=True))


def first_space(text):
    return text.index(" ")


@pytest.mark.parametrize(
    ("options", "seen", "sign"),
    [
        ({}, [list("X   "), list(" O  "), list("   X")], "O"),
        ({"style": "flat", "marks": (0, 1, -1)}, [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0, 1], -1),
        ({"style": "text", "marks": ".xo"}, "x....o.....x", "o"),
        ({"style": "text", "marks": (0, 1, 2)}, "100002000001", "2"),
    ],
)
def test_what_a_bot_is_handed(options, seen, sign):
    class Bot:
        def __call__(self, board, mine):
            return calls.append((board, mine)) or 1

    calls = []
    for bot in (Bot(), lambda board, depth=3: calls.append((board, depth)) or 1):
        assert adapt(bot, **options)(BOARD) == 1
    assert calls == [(seen, sign), (seen, 3)]


@pytest.mark.parametrize(
    "move", [7, np.int8(7), "7", (2, 3), [2, 3], np.array([2, 3]), "(2, 3)", "[2,3]", "c2"]
)
def test_counting_from_one(move):
    assert adapt(lambda rows: move, count_from=1)(BOARD) == 6


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        (0, IllegalMoveError, "counting from 1, '0' is off the board"),
        ((0, 2), IllegalMoveError, "off the board"),
        (6, IllegalMoveError, r"cell 6 \(b2\) is already taken"),
        ("1 2 3", UnreadableMoveError, "'1 2 3'"),
        (True, TypeError, "bool"),
    ],
)
def test_a_bad_move_is_told_in_the_bots_own_numbers(move, error, cause):
    with pytest.raises(error, match=cause):
        adapt(lambda rows: move, count_from=1)(BOARD)


def test_an_array_is_a_row_and_a_column():
    assert adapt(lambda rows: np.argwhere(np.array(rows) == " ")[0])(BOARD) == 1


def test_a_policy_is_adapted_too():
    bot = WithPolicy(lambda cells, sign: {i: cell == " " for i, cell in enumerate(cells, 1)})
    assert audit(adapt(bot, style="flat", count_from=1), side="x") == audit("random", side="x")
    assert not hasattr(adapt(first_space), "policy")


@pytest.mark.parametrize(
    ("style", "bot"),
    [
        ("rows", lambda rows: rows[0].index(" ") + 1),
        ("flat", lambda cells: cells.index(" ") + 1),
        ("text", lambda text: "abcdefg"[text.index(" ")]),
    ],
)
def test_under_gravity_a_bot_sees_the_top_row_first_and_returns_a_column(style, bot):
    assert adapt(bot, style=style, count_from=1)(CONNECT_FOUR) == 1
    for move, cause in [(1, r"1 \(a\) is full"), (8, "off the board"), ((6, 2), "not a move")]:
        with pytest.raises(IllegalMoveError, match=cause):
            adapt(lambda _, move=move: move, style=style, count_from=1)(CONNECT_FOUR)


@given(boards(of=gravity_rules()).filter(lambda board: not board.is_over))
def test_what_a_connectx_bot_is_handed(board):
    def bot(observation, configuration):
        marks = {None: 0, board.first: 1, board.first.other: 2}
        assert observation.board == observation["board"] == [marks[mark] for mark in board]
        assert observation.mark == marks[board.turn]
        size = configuration.rows, configuration["columns"], configuration.inarow
        assert Rules(*size, gravity=True) == board.rules
        return observation.board.index(0)

    assert adapt(bot, style="connectx")(board) == board.legal_moves[0]


def test_a_connectx_bot_may_copy_and_change_what_it_is_handed():
    def bot(observation, configuration):
        assert json.loads(json.dumps(configuration)) == pickle.loads(pickle.dumps(configuration))
        mine = copy.deepcopy(observation)
        mine.board[0], mine.mark = 0, 2
        assert (mine["mark"], observation.mark, observation.board[0]) == (2, 1, 2)
        assert not hasattr(observation, "turn")
        observation.board.clear()
        return vars(configuration)["timeout"]

    agent = adapt(bot, style="connectx")
    assert agent(CONNECT_FOUR) == agent(CONNECT_FOUR) == 2


@pytest.mark.parametrize(
    "bot",
    [
        lambda observation: observation.step - 2,
        lambda observation, configuration=None, depth=3: configuration.inarow,
        partial(lambda *both: both[1].inarow),
    ],
)
def test_a_connectx_bot_gets_the_configuration_if_it_can_take_it(bot):
    assert adapt(bot, style="connectx")(CONNECT_FOUR) == 4
    with pytest.raises(ValueError, match="gravity=True"):
        adapt(bot, style="connectx")(BOARD)


# What kaggle-environments 1.33 does with each of these.
@pytest.mark.parametrize(
    "answer", [np.int64(3), np.array(3), 3.0, 3.5, "3", "d", True, [3], -1, 7], ids=repr
)
def test_an_answer_that_kaggle_forfeits_fails(answer):
    with pytest.raises(IllegalMoveError, match=r"only a plain int|off the board"):
        adapt(lambda observation: answer, style="connectx")(CONNECT_FOUR)


def test_no_answer_plays_the_first_column_and_unnamed_arguments_are_not_passed():
    assert adapt(lambda: None, style="connectx")(Board(CONNECT_FOUR.rules)) == 0
    assert adapt(lambda *arguments: 1 + len(arguments), style="connectx")(CONNECT_FOUR) == 1


def test_the_overage_time_is_for_the_whole_game(monkeypatch):
    clock, told = [0], []
    monkeypatch.setattr("ttt.agents.adapters.perf_counter", lambda: clock[0])

    def bot(observation):
        told.append(observation.remainingOverageTime)
        clock[0] += 27
        return 1

    agent, start = adapt(bot, style="connectx"), Board(CONNECT_FOUR.rules)
    first, second, third = (Board.from_moves([1, 2] * n, start.rules) for n in range(3))
    assert agent(first) == agent(second) == 1
    with pytest.raises(TimeoutError, match="60 s of overage"):
        agent(third)
    assert (agent(first), told) == (1, [60, 35, 10, 60])


@pytest.mark.parametrize("first", "XO")
def test_a_cs50_bot_always_sees_a_game_that_x_began(first):
    def minimax(board):
        assert board == [["X", None, None], [None, "O", None], [None, None, "X"]]
        return 2, 1

    assert adapt(minimax, style="cs50")(Board.from_moves([0, 4, 8], first=first)) == 7


def test_it_pickles_under_a_public_name():
    stored = pickle.dumps(adapt(first_free))
    assert b"agents._" not in stored
    assert "first_free" in repr(pickle.loads(stored))


def test_bad_arguments():
    for wrong in ({"style": "grid"}, {"marks": "XO"}, {"marks": "XXO"}, {"count_from": 2}):
        with pytest.raises(ValueError, match=next(iter(wrong))):
            adapt(first_space, **wrong)
    with pytest.raises(TypeError, match="callable"):
        adapt("hard")
    with pytest.raises(IllegalMoveError, match="over"):
        adapt(first_space)(Board.parse("XXX/OO./..."))
