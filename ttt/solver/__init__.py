"""Perfect play: exact results, with the winner hurrying and the loser holding out."""

from typing import TYPE_CHECKING

from ttt.backends.fast_paths import is_solvable, require_solvable
from ttt.board import Board, as_board, require_unfinished
from ttt.solver._tables import Tables
from ttt.solver._tables import best_moves as _best_moves
from ttt.solver._tables import solutions as _solutions
from ttt.solver.choice import Check, checked_limits, solver_for
from ttt.solver.results import Outcome, Solution, with_html
from ttt.solver.results import result_for as result_for
from ttt.solver.results import solution_from as solution_from

if TYPE_CHECKING:
    from ttt.solver.search import Searcher

__all__ = ["Outcome", "Solution", "analyze", "best_move", "solve"]

_MOST_FREE_CELLS = 16


def is_quick_to_solve(board: Board) -> bool:
    """Return whether a front end should ask how soon, which elsewhere costs far more than who."""
    if board.rules.gravity:
        return True
    return is_solvable(board.rules) and len(board.legal_moves) <= _MOST_FREE_CELLS


def may_take_long(board: Board) -> bool:
    """Return whether a search may well use up its time limit."""
    return not board.is_over and sum(mark is None for mark in board) > _MOST_FREE_CELLS


def analyze(
    board: Board, *, time_limit: float | None = None, threads: int = 1, memory: int | None = None
) -> dict[int, Outcome]:
    """Return the `Outcome` of each legal move under best play.

    Raises `TimeoutError` after `time_limit` seconds, which 3×3 never takes, and `ValueError`
    beyond 64 cells. `threads` and `memory` are as in `ttt.prove`.

    >>> analyze(Board.parse("XOX/.O./X.."))[3]
    Outcome(winner=Player.O, plies=3)
    """
    solver = _exact_solver(board, "analyze", "ttt.values", time_limit, memory, threads)
    return with_html(board, solver.outcomes(board))


def solve(
    board: Board, *, time_limit: float | None = None, threads: int = 1, memory: int | None = None
) -> Solution:
    """Return who wins with best play, how soon, and by which moves.

    Raises `TimeoutError` after `time_limit` seconds, which 3×3 never takes, and `ValueError`
    beyond 64 cells. `threads` and `memory` are as in `ttt.prove`.

    >>> solve(Board.parse("XO./.../..."))
    Solution(winner=Player.X, plies=5, best_moves=(3, 4, 6))
    """
    has_defaults = time_limit is None and memory is None and type(threads) is int and threads == 1
    if has_defaults and (known := _solutions.get(as_board(board))):
        return known
    solver = _exact_solver(board, "solve", "ttt.prove", time_limit, memory, threads)
    winner, plies, best_moves = solver.solution(board)
    return Solution(winner, plies, tuple(best_moves))


def best_move(board: Board, *, time_limit: float | None = None) -> int:
    """Return the lowest of `solve`'s best moves. Raises `IllegalMoveError` on a finished board."""
    if time_limit is None:
        try:
            return _best_moves[board]
        except (KeyError, TypeError):
            pass
    solver = _exact_solver(
        require_unfinished(board), "best_move", "ttt.agents.engine()", time_limit
    )
    _, _, best_moves = solver.solution(board)
    return next(iter(best_moves))


def _exact_solver(
    board: Board,
    name: str,
    instead: str,
    time_limit: float | None,
    memory: int | None = None,
    threads: int = 1,
) -> "Tables | Searcher":
    require_solvable(as_board(board).rules, name, instead)
    check = _clock(time_limit)
    return solver_for(board.rules, check, *checked_limits(memory, threads), exact=True)


def _clock(time_limit: float | None) -> Check:
    if time_limit is None:
        return lambda: None
    from ttt._runtime.control import Deadline  # keeps `import ttt` quick

    return Deadline(time_limit).check
