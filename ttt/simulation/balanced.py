"""Finds even positions to start games from, so that deterministic agents play different games."""

import math
from collections.abc import Iterator
from random import Random

from ttt._runtime.checks import at_least, optional_seed
from ttt._runtime.control import as_step
from ttt.agents.engines import engine
from ttt.backends import active
from ttt.backends.fast_paths import serves
from ttt.board import Board
from ttt.rules import Rules, as_rules

# A search of so many positions must find an opening this close to even. The first weeds out most.
_FILTERS_IN_C = ((2_000, 0.4), (20_000, 0.2))
_FILTERS_IN_PYTHON = ((100, 0.4), (1_000, 0.2))
_MOST_REJECTED_IN_A_ROW = 1000
_MOST_CELLS_TO_SCATTER_OVER = 64


def openings(rules: Rules, n: int, *, moves: int = 4, seed: int | None = None) -> list[Board]:
    """Return `n` positions after that many random `moves`, which the engine judges about even.

    They are distinct up to symmetry. The same `seed` gives the same ones on the same backend.
    Raises `ValueError` if it cannot find so many.

    >>> [board.state.bit_count() for board in openings(Rules(), 3, moves=2)]
    [2, 2, 2]
    """
    return openings_from(Board(as_rules(rules)), n, moves, seed)


def openings_from(empty: Board, n: int, moves: int, seed: int | None) -> list[Board]:
    n, moves = at_least(0, n, "n"), at_least(0, moves, "moves")
    candidates = _random_positions(empty, moves, Random(optional_seed(seed)))
    found: list[Board] = []
    rejected = 0
    while len(found) < n:
        board = next(candidates, None)
        if board is None or rejected == _MOST_REJECTED_IN_A_ROW:
            raise ValueError(
                f"found only {len(found)} even openings of {moves} moves under {empty.rules}, "
                f"not {n}; ask for fewer, or for another number of moves"
            )
        with as_step(len(found)):
            is_even = not board.is_over and _is_even(board)
        if is_even:
            found.append(board)
        rejected = 0 if is_even else rejected + 1
    return found


def _is_even(board: Board) -> bool:
    is_in_c = active() == "c" and serves("engine", board.rules)
    return all(
        abs(engine(simulations=positions, seed=0).search(board).score) < margin
        for positions, margin in (_FILTERS_IN_C if is_in_c else _FILTERS_IN_PYTHON)
    )


def _random_positions(empty: Board, moves: int, random: Random) -> Iterator[Board]:
    """Yield the ends of random games of at most so many moves, until there are no new ones."""
    exhausted: set[Board] = set()  # canonical boards, from which nothing new can be reached
    while empty not in exhausted:
        board, first_move = empty, None
        for _ in range(moves):
            choices = _candidate_moves(board, first_move, moves)
            shuffled = random.sample(choices, len(choices))
            move = next((m for m in shuffled if board.play(m).canonical() not in exhausted), None)
            if move is None:
                break
            board, first_move = board.play(move), move if first_move is None else first_move
        if board.is_over or board.state.bit_count() == moves:
            yield board
        exhausted.add(board.canonical())


def _candidate_moves(board: Board, first_move: int | None, moves: int) -> list[int]:
    """On a large open board the marks stay near the first, or they would hardly interact."""
    rules = board.rules
    is_open = type(rules) is Rules and not rules.gravity
    if first_move is None or not is_open or rules.cell_count <= _MOST_CELLS_TO_SCATTER_OVER:
        return list(board.legal_moves)
    reach, (row, col) = max(2, math.isqrt(moves)), divmod(first_move, rules.cols)
    near = [
        move
        for move in board.legal_moves
        if abs(move // rules.cols - row) <= reach and abs(move % rules.cols - col) <= reach
    ]
    return near or list(board.legal_moves)
