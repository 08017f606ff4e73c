"""The engine's choice of one move: a search by estimates proposes, and an exact one overrules."""

import math
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from random import Random, SystemRandom
from threading import Event
from time import perf_counter
from typing import NamedTuple, TypeVar

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt.backends import LOGIT, PROVED, WIN, NodeCallback, SearchResult
from ttt.board import Board, require_unfinished
from ttt.rules import Rules
from ttt.solver import (
    engine_nodes_per_millisecond,
    engine_search_for,
    few_cells,
    has_prover,
    in_c,
    solver_for,
)
from ttt.solver.engine_searches import BoardSearch
from ttt.solver.lines import is_won_by_lines
from ttt.solver.search import Searcher, SearchPaused, count_free, has_in_play_at_most


class _Stages(NamedTuple):
    """The share of the time by which each stage ends, or 0 to skip it. The rest is a margin."""

    seeking_a_win: float
    choosing: float
    checking: float


_PROOFS_LIKELY, _PROOFS_POSSIBLE = _Stages(0.5, 0.65, 0.9), _Stages(0.2, 0.65, 0.9)
_SHORT_PROOFS, _NO_PROOFS = _Stages(0.05, 0.85, 0.95), _Stages(0, 0.96, 0)
_CHOOSING_ALONE = 0.98

_BYTES_PER_NODE, _MOST_MEMORY = 32, 64 << 20
_ENDGAME = 9  # with no more free cells, a proof is too quick to be worth stopping
_SLICE_SECONDS = 0.005
MOST_CERTAIN = 0.99  # of a score that is not proved, so that it is never printed as 1.00

_Answer = TypeVar("_Answer")


class Evaluation(NamedTuple):
    """The engine's `move`, the `line` of play that it expects from it, and the `nodes` searched.

    The `score` is for the mover, from -1 for a loss to 1 for a win. If `proved`, it is exact.
    """

    move: int
    score: float
    proved: bool
    line: tuple[int, ...]
    nodes: int


class SearchLimits(NamedTuple):
    """What one move may take: `seconds` from `start`, `nodes` a stage, and `memory` a table."""

    start: float  # by perf_counter, since on Windows the monotonic clock ticks 64 times a second
    seconds: float
    nodes: float = math.inf
    memory: int | None = None
    cancel: Event | None = None

    def time_left(self, stage: float) -> float:
        if self.cancel is not None and self.cancel.is_set():
            return 0
        return self.start + stage * self.seconds - perf_counter()

    def callback(self, stage: float, most_nodes: float, nodes_before: int = 0) -> NodeCallback:
        """Return what lets a search that starts now run to the end of a stage."""
        start = perf_counter()

        def callback(nodes: int, score: int) -> int:
            checkpoint(nodes_before + nodes)
            seconds = min(self.time_left(stage) / 2, _SLICE_SECONDS)
            if nodes >= most_nodes or not seconds > 0:
                return 0
            speed = nodes / max(perf_counter() - start, 1e-6)
            return 1 + int(min(speed * seconds, 4 * nodes, most_nodes - nodes - 1))

        return callback


class Analyst:
    """Thinks about boards of one `Rules`, for one thread at a time.

    It keeps a table from board to board, about as large as a move within `limits` can fill.
    """

    def __init__(self, rules: Rules, limits: SearchLimits) -> None:
        nodes = min(limits.nodes, 1000 * limits.seconds * engine_nodes_per_millisecond(rules))
        most_memory = min(_MOST_MEMORY, limits.memory or math.inf, 64 << rules.cell_count)
        self._search = engine_search_for(rules, int(min(_BYTES_PER_NODE * nodes, most_memory)))

    def evaluate(self, board: Board, limits: SearchLimits, seed: int = 0) -> Evaluation:
        return _Decision(board, self._search, limits, seed).evaluation()

    def move(self, board: Board, limits: SearchLimits, seed: int = 0) -> int:
        """Return the move that `evaluate` would, but at once if there is no choice."""
        return _Decision(board, self._search, limits, seed).move()


class _Decision:
    """The stages of one move. They share one exact search, so each gains by the work before."""

    def __init__(self, board: Board, search: BoardSearch, limits: SearchLimits, seed: int) -> None:
        self._board, self._search, self._limits, self._seed = board, search, limits, seed
        self._nodes = 0  # of the search by estimates
        self._is_endgame = count_free(board) <= _ENDGAME
        self._stage: float | None = None  # of the exact search, unless it must finish
        self._prover = solver_for(board.rules, self._check_the_clock, limits.memory)

    def move(self) -> int:
        glance = self._rank_moves(_CHOOSING_ALONE, most_nodes=0)
        # Of the wins that a glance sees, a long one may not be the quickest.
        is_long_win = PROVED < glance.score < WIN - 3
        if len(glance.ranking) == 1 and not is_long_win:
            return glance.ranking[0]
        return self.evaluation().move

    def evaluation(self) -> Evaluation:
        rules = self._board.rules
        if in_c("engine", rules) and not has_prover(rules) and not self._is_endgame:
            # This search sees short wins and losses far sooner than the general exact one.
            found = self._rank_moves(_CHOOSING_ALONE, self._limits.nodes)
            return self._as_found(found.ranking[0], found)
        with closing(self._prover):
            return self._with_proofs(_stages_for(self._board))

    def _with_proofs(self, stages: _Stages) -> Evaluation:
        # Step 1: try to prove a win.
        board, prover = self._board, self._prover
        if (win := prover.winning_move(board, 1)) is not None:
            return self._as_proved(win, 1)
        cannot_win = False
        with self._until(stages.seeking_a_win, self._is_endgame):
            win = prover.winning_move(board)
            cannot_win = win is None
        if win is not None:
            return self._as_proved(self._quickest_win(win, stages), 1)

        # Step 2: rank the moves. A small game has little to search, so nobody need wait.
        found = self._rank_moves(stages.choosing, min(32 << count_free(board), self._limits.nodes))
        if found.score > PROVED:
            return self._as_proved(self._quickest_win(found.ranking[0], stages), 1, found)

        # Step 3: drop the first moves for as long as they are proved to lose.
        moves, is_safe = self._without_losers(found.ranking, stages)
        if not moves or found.score < -PROVED:
            return self._as_proved(self._slowest_loss(found.ranking, stages), -1, found)
        if is_safe and cannot_win:
            return self._as_proved(self._trickiest_draw(moves, stages), 0, found)
        return self._as_found(moves[0], found)

    @contextmanager
    def _until(self, stage: float, must_finish: bool = False) -> Iterator[None]:
        """Leave the block when the exact search has used up the stage, or its nodes."""
        self._stage = None if must_finish else stage
        nodes = math.inf if must_finish else self._limits.nodes
        try:
            with suppress(SearchPaused), self._prover.at_most(nodes):
                yield
        finally:
            self._stage = None

    def _check_the_clock(self) -> None:
        if self._stage == 0 or (self._stage and self._limits.time_left(self._stage) <= 0):
            raise SearchPaused

    def _rank_moves(self, stage: float, most_nodes: float) -> SearchResult:
        callback = self._limits.callback(stage, most_nodes, self._nodes + self._prover.nodes)
        found = self._search(self._board, self._seed, callback)
        self._nodes += found.nodes
        return found

    def _quickest_win(self, win: int, stages: _Stages) -> int:
        with self._until(stages.checking):
            return self._prover.quickest_win(self._board)
        return win

    def _without_losers(self, moves: list[int], stages: _Stages) -> tuple[list[int], bool]:
        """Return the moves from the first that may not lose, and whether it is proved not to."""
        for place, move in enumerate(moves):
            if self._loses_at_once(move):
                continue
            with self._until(stages.checking, self._is_endgame):
                if self._prover.move_loses(self._board, move):
                    continue
                return moves[place:], True
            return moves[place:], False
        return [], False

    def _slowest_loss(self, ranking: list[int], stages: _Stages) -> int:
        moves = list(dict.fromkeys([*ranking, *self._board.legal_moves]))
        best = next((move for move in moves if not self._loses_at_once(move)), None)
        if best is None:
            return next(self._prover.slower_losses(self._board, moves), moves[0])
        with self._until(stages.checking):
            for move in self._prover.slower_losses(self._board, moves[moves.index(best) :]):
                best = move
        return best

    def _loses_at_once(self, move: int) -> bool:
        """Whatever the clock says, a loss within two plies is never overlooked."""
        return self._prover.move_loses(self._board, move, 2)

    def _trickiest_draw(self, moves: list[int], stages: _Stages) -> int:
        best, most_traps = moves[0], 0.0
        with self._until(stages.checking):
            for move in moves:
                if (traps := _share_of_traps(self._board, move, self._prover)) > most_traps:
                    best, most_traps = move, traps
        return best

    def _as_proved(self, move: int, value: int, found: SearchResult | None = None) -> Evaluation:
        nodes = self._nodes + self._prover.nodes
        return Evaluation(move, float(value), True, _line_from(move, found), nodes)

    def _as_found(self, move: int, found: SearchResult) -> Evaluation:
        if abs(found.score) > PROVED:
            return self._as_proved(move, 1 if found.score > 0 else -1, found)
        score, nodes = math.tanh(found.score / LOGIT / 2), self._nodes + self._prover.nodes
        return Evaluation(move, MOST_CERTAIN * score, False, _line_from(move, found), nodes)


def _stages_for(board: Board) -> _Stages:
    rules = board.rules
    if has_prover(rules):
        return _PROOFS_LIKELY if rules.gravity else _PROOFS_POSSIBLE
    if has_in_play_at_most(few_cells(rules), board):
        return _PROOFS_LIKELY
    # Of the searches by estimates, only Monte Carlo in Python finds no short proofs for itself.
    return _NO_PROOFS if is_won_by_lines(rules) or in_c("ultimate", rules) else _SHORT_PROOFS


def _line_from(move: int, found: SearchResult | None) -> tuple[int, ...]:
    return tuple(found.line) if found and found.line[0] == move else (move,)


def _share_of_traps(board: Board, move: int, prover: Searcher) -> float:
    """Return the share of the replies that lose, to a move that draws. Nobody misses a block."""
    if prover.move_loses(board, move):
        return 0
    after = board.play(move)
    replies = [reply for reply in after.legal_moves if not prover.move_loses(after, reply, 2)]
    return sum(prover.move_loses(after, reply) for reply in replies) / max(len(replies), 1)


def engine(
    time_limit: float = 1.0, *, simulations: int | None = None, seed: int | None = None
) -> "Engine":
    """Play any board within `time_limit` seconds a move: by proof, or else by estimate.

    It never misses a win in one, and never allows a loss within two plies that it could avoid.
    Given `simulations`, a budget of positions, it ignores the clock, and the same `seed` gives the
    same moves on the same backend.

    >>> engine(simulations=100, seed=1)(Board.parse("XXX./OO../..../...."))
    3
    """
    return Engine(time_limit, simulations, seed)


class Engine:
    """The agent that `engine` returns."""

    def __init__(self, time_limit: float, simulations: int | None, seed: int | None) -> None:
        self._seconds = Deadline(time_limit).seconds
        self._simulations = math.inf
        if simulations is not None:
            self._seconds, self._simulations = math.inf, at_least(1, simulations, "simulations")
        elif self._seconds == math.inf:
            raise ValueError(
                f"the engine needs simulations if time_limit is {short_repr(time_limit)}"
            )
        seed = optional_seed(seed)
        self._random = None if seed is None else Random(seed)
        self._idle: dict[Rules, Analyst] = {}

    def __call__(self, board: Board) -> int:
        """Return a move. Raises `IllegalMoveError` on a finished board."""
        return self._think(Analyst.move, board)

    def search(self, board: Board) -> Evaluation:
        """Return what the engine thinks. Raises `IllegalMoveError` on a finished board."""
        return self._think(Analyst.evaluate, board)

    def __repr__(self) -> str:
        return "<ttt agent engine>"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_idle"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _idle={})

    def _think(
        self, ask: Callable[[Analyst, Board, SearchLimits, int], _Answer], board: Board
    ) -> _Answer:
        limits = SearchLimits(perf_counter(), self._seconds, self._simulations)
        rules = require_unfinished(board).rules
        # An analyst is taken out while it is used, so that no two threads share it.
        analyst = self._idle.pop(rules, None) or Analyst(rules, limits)
        answer = ask(analyst, board, limits, (self._random or SystemRandom()).getrandbits(64))
        # Its table helps with the next move, but would make a budget's moves depend on the past.
        if self._simulations == math.inf:
            self._idle = {rules: analyst}
        return answer
