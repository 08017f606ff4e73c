"""Perfect play: exact results, with the winner hurrying and the loser holding out."""

from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ttt._runtime.checks import at_least
from ttt.backends import active
from ttt.backends.chosen import bulk
from ttt.backends.fast_paths import FastPath, serves
from ttt.board import Board, as_board, require_unfinished, x_first_state
from ttt.player import Player
from ttt.rules import STANDARD, Rules

if TYPE_CHECKING:
    from threading import Event

    from ttt.solver.engine_searches import BoardSearch
    from ttt.solver.search import Searcher

__all__ = ["Outcome", "Solution", "analyze", "best_move", "solve"]


class Outcome(NamedTuple):
    """Where one move leads: the `winner` (``None`` for a draw), in `plies`, that move counted.

    Outcomes order as the mover prefers them: a quick loss, a slower one, a draw of any length, a
    slow win, and then a quicker one.
    """

    winner: Player | None
    plies: int

    @property
    def value(self) -> int:
        """+1 if the mover wins, 0 for a draw and -1 if the mover loses."""
        # Here the winner makes the last move, and the odd plies are the mover's.
        return 0 if self.winner is None else 1 if self.plies % 2 else -1

    def __lt__(self, other: object) -> bool:
        return _merit(self) < _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __le__(self, other: object) -> bool:
        return _merit(self) <= _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return _merit(self) > _merit(other) if isinstance(other, Outcome) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return _merit(self) >= _merit(other) if isinstance(other, Outcome) else NotImplemented


class _LoserMovesLast(Outcome):
    """An outcome whose `value` is not the one that its plies suggest. It is the same tuple."""

    __slots__ = ()

    @property
    def value(self) -> int:
        return -super().value

    def __repr__(self) -> str:
        return repr(Outcome(*self))


def outcome_for(mover: Player, winner: Player | None, plies: int) -> Outcome:
    outcome = Outcome(winner, plies)
    return outcome if outcome.value == result_for(mover, winner) else _LoserMovesLast(*outcome)


def _merit(outcome: Outcome) -> tuple[int, int]:
    return outcome.value, -outcome.value * outcome.plies


class Solution(NamedTuple):
    """The `winner` (``None`` for a draw), the `plies` left, and the `best_moves` that give both.

    Every move that keeps a draw is a best move. Where drawn games differ in length, `plies` is the
    length of the one in which both sides always make their lowest best move.
    """

    winner: Player | None
    plies: int
    best_moves: tuple[int, ...]


_Result = TypeVar("_Result", bound=Outcome | int | None)


class _ByMove(dict[int, _Result]):
    __slots__ = ("board",)

    board: Board

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _repr_html_(self) -> str:
        from ttt._render.notebook import moves_html

        labels = {
            move: (result.value, result.plies) if isinstance(result, Outcome) else (result, None)
            for move, result in self.items()
        }
        return moves_html(self.board, labels)


def with_html(board: Board, results: dict[int, _Result]) -> dict[int, _Result]:
    """Return a copy that a notebook shows as a coloured board. It pickles as a plain `dict`."""
    copy = _ByMove(results)
    copy.board = board
    return copy


def solution_from(board: Board, outcomes: dict[int, Outcome]) -> Solution:
    best = max(outcomes.values(), default=Outcome(board.winner, 0))
    return Solution(*best, tuple(move for move, outcome in outcomes.items() if outcome >= best))


def result_for(player: Player, winner: Player | None) -> int:
    """Return +1 for a win, 0 for a draw and -1 for a loss."""
    return 0 if winner is None else 1 if winner is player else -1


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


# Which search serves which rules. Each one loads when it is first needed.

LEAST_MEMORY = 64 << 10


def checked_limits(memory: int | None, threads: int) -> tuple[int | None, int]:
    threads = at_least(1, threads, "threads")
    return None if memory is None else at_least(LEAST_MEMORY, memory, "memory in bytes"), threads


def in_c(path: FastPath, rules: Rules) -> bool:
    return serves(path, rules) and active() == "c"


def has_prover(rules: Rules) -> bool:
    """Return whether a backend's prover or Connect Four solver serves the rules."""
    # The Python backend keeps a prover only for the games that have certificates.
    return in_c("prover", rules) or in_c("connect4", rules) or serves("certifier", rules)


def few_cells(rules: Rules) -> int:
    """Return with how many cells in play the exact search still tells quickly how soon one wins."""
    return 26 if in_c("ultimate", rules) else 16


def solver_for(
    rules: Rules, check: Callable[[], None], memory: int | None = None, threads: int = 1
) -> "Searcher":
    """Return an exact search. It calls `check` between slices of work, which may raise to stop."""
    from ttt.solver.search import GravitySearcher, ProofNumberSearcher, UltimateSearcher

    if has_prover(rules):
        return (GravitySearcher if rules.gravity else ProofNumberSearcher)(check, memory, threads)
    if in_c("ultimate", rules):
        return UltimateSearcher(check, memory, threads)

    from ttt.solver.general import GeneralSearcher, ThreatSearcher

    return (ThreatSearcher if in_c("engine", rules) else GeneralSearcher)(check, memory, threads)


def engine_search_for(rules: Rules, memory: int) -> "BoardSearch":
    """Return a search that ranks moves, for one thread at a time. In C it keeps a table."""
    from ttt.solver.engine_searches import alpha_beta, monte_carlo, on_boards
    from ttt.solver.lines import is_won_by_lines

    if in_c("engine", rules):
        from ttt.backends.c import engine

        return on_boards(engine.new_search(rules, memory))
    if in_c("ultimate", rules):
        from ttt.backends.c import ultimate

        return ultimate.new_search(memory)
    return alpha_beta if is_won_by_lines(rules) else monte_carlo


def engine_nodes_per_millisecond(rules: Rules) -> int:
    """Return roughly how fast that search is, for budgets that must not depend on the clock."""
    if in_c("engine", rules):
        from ttt.backends.c.engine import NODES_PER_MILLISECOND
    elif in_c("ultimate", rules):
        from ttt.backends.c.ultimate import NODES_PER_MILLISECOND
    else:
        from ttt.solver.engine_searches import NODES_PER_MILLISECOND
    return NODES_PER_MILLISECOND
