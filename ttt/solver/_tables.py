"""Perfect play on 3×3, from the score of every position."""

from functools import cache

from ttt.backends.chosen import bulk
from ttt.board import Board, x_first_state
from ttt.solver.results import Outcome, Solution, solution_from

_scores = cache(bulk.scores)

# What has been answered, so that asking again costs one look-up.
solutions: dict[Board, Solution] = {}
best_moves: dict[Board, int] = {}


def outcomes(board: Board) -> dict[int, Outcome]:
    return {move: _looked_up(board, move) for move in board.legal_moves}


def solution(board: Board) -> Solution:
    if board not in solutions:
        solutions[board] = found = solution_from(board, outcomes(board))
        if found.best_moves:
            best_moves[board] = found.best_moves[0]
    return solutions[board]


def _looked_up(board: Board, move: int) -> Outcome:
    score, free = -_scores()[x_first_state(board.play(move))], len(board.legal_moves)
    if score == 0:
        return Outcome(None, free)
    return Outcome(board.turn if score > 0 else board.turn.other, free + 1 - abs(score))
