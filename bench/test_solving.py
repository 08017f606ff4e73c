"""Solving Connect Four with no book, beside BitBully and c4, and two empty m,n,k boards.

`proofs.py` times every size.
"""

import shutil
import subprocess
from functools import cache
from random import Random

import pytest

from ttt import Board, Player, Rules, analyze, prove, solve

pytestmark = pytest.mark.once

RULES = Rules(6, 7, gravity=True)
SETS = {"middle games": (200, range(15, 25)), "openings": (30, range(8, 14))}


@cache
def games(name):
    """Return random games in which no move let the other side win at once."""
    (count, lengths), random, found = SETS[name], Random(0), []
    while len(found) < count:
        board, moves = Board(RULES), []
        for _ in range(random.choice(lengths)):
            safe = [move for move in board.legal_moves if is_safe(board.play(move))]
            if not safe:
                break
            moves.append(random.choice(safe))
            board = board.play(moves[-1])
        else:
            found.append(moves)
    return found


def is_safe(board):
    return not board.is_over and not any(board.play(move).winner for move in board.legal_moves)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("call", [prove, solve])
def test_positions(race, name, call):
    boards = [Board.from_moves(moves, RULES) for moves in games(name)]

    def work():
        return [call(board) for board in boards]

    race(f"{call.__name__} {name}", "ttt", work, items=len(boards), rounds=1)


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("call", [prove, solve])
def test_positions_with_bitbully(race, name, call):
    """It is asked for no move, and keeps its table from one position to the next."""
    bitbully = pytest.importorskip("bitbully")
    boards, solver = list(map(bitbully.Board, games(name))), bitbully.BitBully(opening_book=None)
    ask = solver.mtdf if call is solve else lambda board: solver.negamax(board, -1, 1)

    def work():
        return [ask(board) for board in boards]

    scores = race(f"{call.__name__} {name}", "BitBully", work, items=len(boards), rounds=1)
    for moves, score in zip(games(name), scores, strict=True):
        board = Board.from_moves(moves, RULES)
        winner = None if score == 0 else board.turn if score > 0 else board.turn.other
        assert prove(board).winner is winner


@pytest.mark.parametrize("threads", [1, 2])
def test_the_empty_board(race, threads):
    def work():
        return solve(Board(RULES), threads=threads)

    assert race(f"empty board {threads}", "ttt", work, rounds=1) == (Player.X, 41, (3,))


@pytest.mark.parametrize("threads", [1, 2])
def test_the_empty_board_with_c4(race, threads):
    """Its number of threads is fixed when it is built, so there is a program for each."""
    program = shutil.which(f"c4-{threads}") or pytest.skip(f"c4-{threads} is not on the path")

    def work():
        return subprocess.check_output([program], stdin=subprocess.DEVNULL)

    assert b"first player will win on move #41" in race(
        f"empty board {threads}", "c4", work, rounds=1
    )


@pytest.mark.parametrize(("threads", "mib"), [(1, 2048), (2, 2048), (2, 256)])
def test_prove(race, threads, mib):
    def work():
        return prove(Board(Rules(8, 8, 5)), threads=threads, memory=mib << 20)

    assert race("prove 8,8,5", f"{threads} threads, {mib} MiB", work, rounds=1).winner is None


def test_analyze(race):
    race("analyze 5,5,4", "ttt", lambda: analyze(Board(Rules(5, 5, 4))), rounds=3)
