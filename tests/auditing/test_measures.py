"""Accuracy and exploitability, and audits of given boards."""

import asyncio
import dataclasses
import json
import pickle
import random
import threading
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from fake_agents import WithPolicy, first_free
from reference import cells_of, minimax
from stored import unpickled

from ttt import (
    Audit,
    Board,
    Player,
    Rules,
    UnreadableMoveError,
    agents,
    audit,
    best_move,
    puzzles,
    simulate,
    values,
)

FORK = Board.parse("OOX/X../...")  # every move wins but 6
BLOCK = Board.parse("XX./.O./...")  # only 2 holds
LARGER = Board.from_moves([0, 4, 1, 5], Rules(4, 4, 3))


@pytest.mark.parametrize(
    ("name", "exploitability", "accuracy"),
    [
        ("random", Fraction(116101, 120960), 0.40458),
        ("classic", Fraction(1, 2), 0.92385),
        ("perfect", 0, 1),
    ],
)
def test_known_answers(name, exploitability, accuracy):
    grade = audit(name)
    assert (grade.exploitability, round(float(grade.accuracy), 5)) == (exploitability, accuracy)
    assert f"Accuracy: {float(grade.accuracy):.2%}" in str(grade)


@pytest.mark.parametrize("side", Player)
@pytest.mark.once
def test_they_agree_with_their_definitions(side):
    @cache
    def policy(board):
        draw = random.Random(board.state)
        weights = {m: 30 * (m == best_move(board)) + draw.randrange(2) for m in board.legal_moves}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    kept = []

    @cache
    def gain(board):
        if board.is_over:
            return {side: -1, None: 0, side.other: 1}[board.winner]
        gains = {move: gain(board.play(move)) for move in board.legal_moves}
        if board.turn is not side:
            return max(gains.values())
        winner, _, _, outcomes = minimax(cells_of(board.state))
        good = [move for move in gains if outcomes[move][0] == winner]
        if len(good) < len(gains):
            kept.append(sum(policy(board)[move] for move in good))
        return sum(chance * gains[move] for move, chance in policy(board).items())

    grade = audit(WithPolicy(policy), side=side)
    assert grade.exploitability == pytest.approx(gain(Board()), abs=1e-12)
    assert grade.accuracy == pytest.approx(sum(kept) / len(kept), abs=1e-12)


def test_an_error_scores_nothing():
    grade = audit(lambda board: 1 / 0 if board == BLOCK else best_move(board))
    assert (grade.accuracy, grade.exploitability) == (Fraction(3190, 3191), Fraction(1, 2))


def test_given_boards_are_all_that_is_asked():
    asked, boards = [], [FORK, LARGER, Board(first="O"), BLOCK]
    grade = audit(lambda b: asked.append(b) or b.legal_moves[-1], boards=iter([*boards, FORK]))
    assert list(dict.fromkeys(asked)) == boards
    assert (grade.as_x, grade.as_o, grade.exploitability) == (None, None, None)
    good = tuple(move for move, value in values(LARGER).items() if value == 1)
    assert grade.blunders == ((LARGER, 15, good, True), (BLOCK, 8, (2,), True))
    assert grade.accuracy == Fraction(1, 3)
    assert "It plays d4, which loses." in str(grade)
    assert "own play" not in str(grade)


def test_given_boards_with_a_policy_or_a_side():
    assert audit("random", boards=[FORK, BLOCK]).accuracy == (Fraction(4, 5) + Fraction(1, 6)) / 2
    assert audit("random", boards=[FORK, BLOCK], side="o").accuracy == Fraction(1, 6)
    assert audit("random", boards=[Board()]).accuracy is None


@pytest.mark.parametrize(
    ("boards", "error", "cause"),
    [
        (FORK, TypeError, "a list of Boards"),
        (["X../.../..."], TypeError, "Board.parse"),
        ([], ValueError, "no position"),
        ([Board.parse("XXX/OO./...")], ValueError, "over"),
    ],
)
def test_bad_boards(boards, error, cause):
    with pytest.raises(error, match=cause):
        audit(first_free, boards=boards)


@pytest.mark.parametrize("shape", [(9,), (3, 3), (1, 9)])
@pytest.mark.parametrize("kind", [np.float32, np.int64, bool])
def test_a_policy_may_be_an_array(shape, kind):
    uniform = WithPolicy(lambda board: (np.array(board.to_list()) == 0).astype(kind).reshape(shape))
    assert audit(uniform, boards=[FORK]).accuracy == pytest.approx(4 / 5)
    assert simulate(uniform, uniform, 50, board=FORK, seed=1) == simulate(
        "random", "random", 50, board=FORK, seed=1
    )


@pytest.mark.parametrize(("array", "cause"), [(np.ones(9), "taken"), (np.ones(5), "shape (9,)")])
def test_a_bad_array_is_an_error(array, cause):
    assert cause in audit(WithPolicy(lambda board: array), boards=[FORK]).errors[0].cause


class Unspeakable(Exception):
    def __str__(self):
        raise SystemExit


def raising(error):
    def agent(board):
        raise error

    return agent


async def awaitable(board):
    return 4


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        (raising(asyncio.CancelledError()), "CancelledError ("),
        (raising(Unspeakable()), "Unspeakable: its message cannot be shown"),
        (raising(StopIteration()), "StopIteration"),
        (raising(GeneratorExit()), "GeneratorExit"),
        (awaitable, "async def"),
        (WithPolicy(awaitable), "async def"),
    ],
)
def test_odd_failures_are_ordinary(agent, cause):
    errors = audit(agent, boards=[FORK, BLOCK]).errors
    assert [cause in error.cause for error in errors] == [True, True]


def test_ctrl_c_names_the_position():
    with pytest.raises(KeyboardInterrupt, match=FORK.notation):
        audit(raising(KeyboardInterrupt()), boards=[FORK])


@pytest.mark.parametrize(
    ("agent", "advice"),
    [
        (lambda rows: rows[0][0], "--style rows, flat"),  # its message differs with the mark
        (lambda board: board.count(0), "--style rows, flat"),
        (agents.adapt(lambda cells: cells.index(0), style="flat"), "--marks 0,1,2"),
        (lambda board: 9, "--count-from 1"),
        (lambda board: 1 / 0, None),
        (lambda board: int("four"), None),
    ],
)
def test_failing_alike_is_said_once_with_the_option_that_the_error_points_to(agent, advice):
    report = str(audit(agent, boards=puzzles(n=20, seed=0)))
    assert "fails alike on all 20 positions" in report
    assert report.count("Error") == 1
    assert advice in report if advice else "--" not in report


def test_json_and_pickles():
    grade = audit(agents.classic(), side="o")
    members = json.loads(grade.to_json())
    assert (members["accuracy"], members["exploitability"]) == (float(grade.accuracy), 1)
    stored = pickle.dumps(grade)
    assert dataclasses.astuple(pickle.loads(stored)) == dataclasses.astuple(grade)
    assert b"auditing._" not in stored


def test_an_audit_without_the_measures_is_whole():
    fresh = audit(first_free, side="x")
    built = Audit(fresh.blunders, fresh.errors, fresh.as_x, fresh.as_o, fresh.assumption)
    stored = unpickled("1.0.0.pickle")["audit"]
    assert built != fresh
    for grade in (built, stored):
        assert (grade.accuracy, grade.exploitability, grade.unasked) == (None, None, 0)
        assert json.loads(grade.to_json())["accuracy"] is None
        assert "can be beaten" in str(grade)
        assert "can be beaten" in grade._repr_html_()


class Refusal(UnreadableMoveError):
    pass


@pytest.mark.parametrize(
    ("agent", "kind"),
    [
        (lambda board: "I resign", "unreadable"),
        (lambda board: board.parse_move("?"), "unreadable"),
        (raising(Refusal()), "unreadable"),
        (lambda board: "a1", "illegal"),
        (lambda board: "(7, 7)", "illegal"),
        (raising(TimeoutError()), "late"),
        (raising(ValueError("IllegalMoveError: no")), "error"),
    ],
)
def test_failures_are_counted_by_kind(agent, kind):
    grade = pickle.loads(pickle.dumps(audit(agent, boards=[FORK, BLOCK])))
    assert [error.kind for error in grade.errors] == [kind, kind]
    assert f"By kind: {kind} 2." in str(grade)
    members = json.loads(grade.to_json())
    assert members["kinds"] == {"unreadable": 0, "illegal": 0, "late": 0, "error": 0, kind: 2}
    assert members["errors"][0]["kind"] == kind


@pytest.mark.once
def test_workers_ask_at_once_and_change_no_grade():
    def agent(board):
        return 1 / 0 if board.state % 7 == 0 else first_free(board)

    boards, together = puzzles(n=12, seed=0), threading.Barrier(4, timeout=60)
    grade = audit(lambda board: together.wait() * 0 + agent(board), boards=boards, workers=4)
    assert grade == audit(agent, boards=boards)
    assert audit(agent, side="x", workers=3).to_json() == audit(agent, side="x").to_json()
    with pytest.raises(KeyboardInterrupt, match=FORK.notation):
        audit(raising(KeyboardInterrupt()), boards=[FORK], workers=2)
    with pytest.raises(ValueError, match="workers"):
        audit(agent, workers=0)


def test_the_fullest_boards_come_first():
    marks = []
    audit(lambda board: marks.append(board.state.bit_count()) or best_move(board))
    assert marks[:4520] == sorted(marks[:4520], reverse=True)


def as_release_1_pickled(grade, **fields):
    old = object.__new__(type(grade))
    names = "blunders", "errors", "as_x", "as_o", "assumption", "accuracy", "exploitability"
    vars(old).update({name: getattr(grade, name) for name in names}, **fields)
    return pickle.loads(pickle.dumps(old))


def test_an_old_pickle_claims_no_more_than_was_shown():
    grade = audit("classic")
    varied = "Asked 5 times a position. Its answers varied, so the odds are estimates."
    sampled = as_release_1_pickled(grade, assumption=varied)
    assert (sampled.sampled, sampled.as_x.beatable, sampled.as_o.beatable) == (True, None, True)
    assert "cannot be beaten" not in str(sampled)
    assert "As X: cannot be beaten" in str(as_release_1_pickled(grade))
    assert as_release_1_pickled(grade, unasked=1).accuracy is None


def test_a_draw_is_not_right_while_another_move_may_win(monkeypatch):
    board = Board.from_moves(range(4), Rules(4, 4, 4))
    known = dict.fromkeys(board.legal_moves, -1) | {4: 0, 5: None}
    monkeypatch.setattr("ttt.proof.values", lambda *_, **__: known)
    grade = audit(lambda _: 4, boards=[board], time_limit=1.25)
    assert (grade.accuracy, grade.blunders) == (None, ())
