"""Perfect play: exact results, with the winner hurrying and the loser holding out."""

from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING

from ttt.backends.chosen import bulk
from ttt.board import Board, as_board, require_unfinished, x_first_state
from ttt.rules import STANDARD
from ttt.solver.choice import checked_limits, few_cells, has_prover, solver_for
from ttt.solver.results import Outcome, Solution, with_html
from ttt.solver.results import result_for as result_for
from ttt.solver.results import solution_from as solution_from

if TYPE_CHECKING:
    from threading import Event

    from ttt.solver.search import Searcher

__all__ = ["Outcome", "Solution", "analyze", "best_move", "solve"]

_NODES_ON_A_HUGE_BOARD = 50_000  # enough for a short win, and about a second's work in Python

_scores_on_3x3 = cache(bulk.scores)

# What has been answered on 3×3, so that asking again costs one look-up.
_solutions: dict[Board, Solution] = {}
_best_moves: dict[Board, int] = {}


def is_quick_to_solve(board: Board) -> bool:
    """Return whether a front end should ask how soon, which elsewhere costs far more than who."""
    return (board.rules.gravity and has_prover(board.rules)) or not may_take_long(board)


def may_take_long(board: Board) -> bool:
    """Return whether a search may well use up its time limit."""
    if board.is_over or board.rules is STANDARD:
        return False
    from ttt.solver.search import has_in_play_at_most

    return not has_in_play_at_most(few_cells(board.rules), board)


def analyze(
    board: Board,
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
    cancel: "Event | None" = None,
) -> dict[int, Outcome]:
    """Return the `Outcome` of each legal move under best play. The arguments are as in `solve`.

    >>> analyze(Board.parse("XOX/.O./X.."))[3]
    Outcome(winner=Player.O, plies=3)
    """
    if not (searcher := _searcher(board, "ttt.values", time_limit, threads, memory, cancel)):
        return with_html(board, _outcomes_on_3x3(board))
    with closing(searcher):
        return with_html(board, searcher.outcomes(board))


def solve(
    board: Board,
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
    cancel: "Event | None" = None,
) -> Solution:
    """Return who wins with best play, how soon, and by which moves.

    Raises `TimeoutError` after `time_limit` seconds, or once `cancel` is set. The usual 3×3 game is
    always answered. With neither of them, and more than 64 cells in play, it looks only for a short
    win, and raises `ValueError` if it finds none. `threads` and `memory` are as in `ttt.prove`.

    >>> solve(Board.parse("XO./.../..."))
    Solution(winner=Player.X, plies=5, best_moves=(3, 4, 6))
    """
    has_no_limits = time_limit is None and memory is None and cancel is None
    has_defaults = has_no_limits and type(threads) is int and threads == 1
    if has_defaults and type(board) is Board and (known := _solutions.get(board)):
        return known
    if not (searcher := _searcher(board, "ttt.prove", time_limit, threads, memory, cancel)):
        return _solution_on_3x3(board)
    with closing(searcher):
        winner, plies, best_moves = searcher.solution(board)
        return Solution(winner, plies, tuple(best_moves))


def best_move(board: Board, *, time_limit: float | None = None) -> int:
    """Return the lowest of `solve`'s best moves. Raises `IllegalMoveError` on a finished board."""
    if time_limit is None:
        try:
            return _best_moves[board]
        except (KeyError, TypeError):
            pass
    if not (searcher := _searcher(require_unfinished(board), "ttt.agents.engine()", time_limit)):
        return _solution_on_3x3(board).best_moves[0]
    with closing(searcher):
        _, _, best_moves = searcher.solution(board)
        return next(best_moves)


def _searcher(
    board: Board,
    instead: str,
    time_limit: float | None,
    threads: int = 1,
    memory: int | None = None,
    cancel: "Event | None" = None,
) -> "Searcher | None":
    """Check the arguments, and return a search unless the tables of 3×3 have the answer."""
    rules, limits = as_board(board).rules, checked_limits(memory, threads)
    if rules is STANDARD and time_limit is None and cancel is None:
        return None
    from ttt._runtime.control import Deadline  # keeps `import ttt` quick

    deadline = Deadline(time_limit, cancel)
    if rules is STANDARD:
        return None
    from ttt.solver.search import MOST_IN_PLAY, has_in_play_at_most

    if deadline.is_set or cancel is not None or has_in_play_at_most(MOST_IN_PLAY, board):
        return solver_for(rules, deadline.check, *limits)

    def refuse_a_long_search() -> None:
        if searcher.has_given_up or searcher.nodes > _NODES_ON_A_HUGE_BOARD:
            raise ValueError(
                f"with more than {MOST_IN_PLAY} cells in play and no short win, a search of this "
                f"{rules.rows}x{rules.cols} board may never end; "
                f"give a time limit, or use {instead}"
            )

    searcher = solver_for(rules, refuse_a_long_search, *limits)
    return searcher


def _outcomes_on_3x3(board: Board) -> dict[int, Outcome]:
    outcomes, free, scores = {}, len(board.legal_moves), _scores_on_3x3()
    mover, opponent = board.turn, board.turn.other
    for move in board.legal_moves:
        score = -scores[x_first_state(board.play(move))]
        winner = mover if score > 0 else opponent
        outcomes[move] = Outcome(winner, free + 1 - abs(score)) if score else Outcome(None, free)
    return outcomes


def _solution_on_3x3(board: Board) -> Solution:
    if board not in _solutions:
        _solutions[board] = found = solution_from(board, _outcomes_on_3x3(board))
        if found.best_moves:
            _best_moves[board] = found.best_moves[0]
    return _solutions[board]
