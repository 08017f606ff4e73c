import math
from functools import cache
from itertools import product

import numpy as np
import pytest
from plain_grid import SHAPES, random_game

from ttt import Board, Rules, agents, backends, batch, simulate

NAMES = ["random", "easy", "medium", "hard"]
MANY = 200_000 if backends.active() == "c" else 400


def assert_near(count, games, chance):
    assert abs(count - games * chance) <= 4.5 * math.sqrt(games * chance * (1 - chance)) + 1


@cache
def exact_odds(board, x, o):
    if board.is_over:
        return np.array([board.winner == 1, board.winner == 2, board.is_draw])
    policy = agents.named(x if board.turn == 1 else o).policy(board)
    return sum(float(p) * exact_odds(board.play(move), x, o) for move, p in policy.items())


@pytest.mark.parametrize("pair", [*zip(NAMES, NAMES[::-1], strict=True), ("random",) * 2], ids=str)
@pytest.mark.parametrize(
    "text",
    [
        "XO../.X.O/OX..",
        "O.X/.XO/.../XO. first=O",
        "..../O.X./XOXO gravity",
        "XX.X/O..O/.O.. exactly",
    ],
)
def test_results_agree_with_the_exact_odds(pair, text):
    board = Board.parse(text)
    tally = simulate(*pair, MANY, board=board, seed=1)
    for count, chance in zip(tally, exact_odds(board, *pair), strict=True):
        assert_near(count, MANY, chance)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "text",
    [
        "XX.O/.X../OO../.... k=3",
        "X..../.OO../.X.../....X k=4",
        "...../...../.OO../.XX.X k=3 gravity",
        "XX.X./...../OO.O. k=3 exactly",
    ],
)
def test_moves_agree_with_the_policy(name, text):
    board, agent, games = Board.parse(text), agents.named(name, seed=1), min(MANY, 20_000)
    simulated = batch.games(name, name, games, seed=2, board=board)[0][:, 0].tolist()
    policy = agent.policy(board)
    for moves in simulated, [agent(board) for _ in range(games // 4)]:
        assert set(moves) <= policy.keys()
        for cell, chance in policy.items():
            assert_near(moves.count(cell), len(moves), chance)


@pytest.mark.parametrize("rules", SHAPES, ids=str)
@pytest.mark.parametrize("pair", [("random", "random"), ("easy", "hard")], ids=str)
def test_games_are_legal_and_end_where_board_says(rules, pair):
    start, n = random_game(rules, seed=0, first="O")[3], 1 + MANY // 10_000
    moves, results = batch.games(*pair, n, seed=3, board=start)
    assert (moves.shape, moves.dtype) == ((n, len(start) - 3), np.int16)
    assert tuple(np.bincount(results, minlength=4)[1:]) == simulate(*pair, n, board=start, seed=3)
    for row, result in zip(moves, results, strict=True):
        board = start
        for cell in row[: (row >= 0).sum()]:
            board = board.play(cell)
        assert (board.is_over, board.winner or 3) == (True, result)


@pytest.mark.c_only
def test_both_backends_play_the_same_games(monkeypatch):
    from ttt.backends.python import _mnk

    def games():
        return [
            batch.games(x, o, 2, seed=4, board=random_game(rules, seed=1)[2])[0].tolist()
            for rules in [
                Rules(4, 5, 4),
                Rules(7, 7, 5),
                Rules(3, 26, 26),
                Rules(15, 15),
                *SHAPES[-9:-1],
            ]
            for x, o in product(NAMES, NAMES[::3])
        ]

    in_c = games()
    monkeypatch.setattr("ttt.backends.chosen.mnk", _mnk)
    assert games() == in_c


@pytest.mark.c_only
@pytest.mark.parametrize(
    ("shape", "percent"),
    [((4, 4, 4), 31.6), ((6, 6, 4), 53.7), ((7, 7, 5), 49.3), ((15, 15, 5), 50.8)],
)
def test_how_often_x_wins_at_random(shape, percent):
    board = Board(Rules(*shape))
    tally = simulate("random", "random", MANY, board=board, seed=5)
    assert 100 * tally.x_wins / MANY == pytest.approx(percent, abs=0.6)


def test_a_finished_start():
    won = Board.parse("XXXX/OOO./..../....")
    assert simulate("hard", "hard", 3, board=won) == (3, 0, 0)
    moves, results = batch.games("hard", "hard", 1, board=won)
    assert (moves.tolist(), results.tolist()) == ([[-1] * 9], [1])
