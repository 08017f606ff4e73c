"""Many games between agents, and even positions to start them from."""

import math
from collections.abc import Iterator
from random import Random

from ttt._runtime.checks import at_least, optional_seed
from ttt._runtime.control import as_step
from ttt.agents.engines import engine
from ttt.board import Board
from ttt.game import Game
from ttt.rules import Rules, as_rules
from ttt.simulation.matches import Tally, simulate
from ttt.simulation.tournaments import Standings, tournament
from ttt.solver import in_c

__all__ = ["Standings", "Tally", "openings", "simulate", "tournament"]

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
    return [game.board for game in opening_games(Board(as_rules(rules)), n, moves, seed)]


def opening_games(empty: Board, n: int, moves: int, seed: int | None) -> list[Game]:
    """Return the `openings` with the moves that lead to them."""
    n, moves = at_least(0, n, "n"), at_least(0, moves, "moves")
    candidates = _random_games(empty, moves, Random(optional_seed(seed)))
    found: list[Game] = []
    rejected = 0
    while len(found) < n:
        game = next(candidates, None)
        if game is None or rejected == _MOST_REJECTED_IN_A_ROW:
            raise ValueError(
                f"found only {len(found)} even openings of {moves} moves under {empty.rules}, "
                f"not {n}; ask for fewer, or for another number of moves"
            )
        with as_step(len(found)):
            is_even = _is_even(game.board)
        if is_even:
            found.append(game)
        rejected = 0 if is_even else rejected + 1
    return found


def _is_even(board: Board) -> bool:
    is_in_c = in_c("engine", board.rules) or in_c("ultimate", board.rules)
    return not board.is_over and all(
        abs(engine(simulations=positions, seed=0).search(board).score) < margin
        for positions, margin in (_FILTERS_IN_C if is_in_c else _FILTERS_IN_PYTHON)
    )


def _random_games(empty: Board, moves: int, random: Random) -> Iterator[Game]:
    """Yield random games of at most so many moves, until none ends in a new position."""
    exhausted: set[Board] = set()  # canonical boards, from which nothing new can be reached
    while empty.canonical() not in exhausted:
        game = Game(empty)
        for _ in range(moves):
            choices = _candidate_moves(game, moves)
            random.shuffle(choices)
            fresh = (move for move in choices if game.board.play(move).canonical() not in exhausted)
            if (move := next(fresh, None)) is None:
                break
            game.push(move)
        if game.board.is_over or len(game.moves) == moves:
            yield game
        exhausted.add(game.board.canonical())


def _candidate_moves(game: Game, moves: int) -> list[int]:
    """On a large open board the marks stay near the first, or they would hardly interact."""
    rules, legal = game.board.rules, list(game.board.legal_moves)
    is_open = type(rules) is Rules and not rules.gravity
    if not (game.moves and is_open and rules.cell_count > _MOST_CELLS_TO_SCATTER_OVER):
        return legal
    reach, (row, col) = max(2, math.isqrt(moves)), divmod(game.moves[0], rules.cols)
    return [
        move
        for move in legal
        if abs(move // rules.cols - row) <= reach and abs(move % rules.cols - col) <= reach
    ]
