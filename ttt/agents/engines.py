"""The engine's choice of one move: alpha-beta proposes, and up to 64 cells the prover overrules."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from random import Random, SystemRandom
from time import perf_counter
from typing import NamedTuple

from ttt._runtime.checks import at_least, optional_seed, short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt.backends.chosen import engine as engine_backend
from ttt.backends.common import LOGIT, PROVED, WIN, NodeCallback, Search, SearchResult
from ttt.board import Board, cells_of, require_unfinished
from ttt.rules import Rules
from ttt.solver.choice import solver_for
from ttt.solver.results import result_for
from ttt.solver.search import Searcher, SearchPaused, free_cells


class _Stages(NamedTuple):
    """The share of the time by which each stage ends. The rest is a margin."""

    seeking_a_win: float
    choosing: float
    checking: float


# Under gravity most positions can be proved, so the proofs get most of the time.
_STAGES, _GRAVITY_STAGES = _Stages(0.2, 0.65, 0.9), _Stages(0.5, 0.65, 0.9)
_CHOOSING_ALONE = 0.98

_BYTES_PER_NODE, _MOST_MEMORY = 32, 64 << 20
_ENDGAME = 9  # with no more free cells, a proof is too quick to be worth stopping
_MEMORY_FOR_AN_ENDGAME = 1 << 18
_SLICE_SECONDS = 0.005
MOST_CERTAIN = 0.99  # of a score that is not proved, so that it is never printed as 1.00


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

    def time_left(self, stage: float) -> float:
        return self.start + stage * self.seconds - perf_counter()

    def allowance(self, stage: float, most_nodes: float, nodes_before: int = 0) -> NodeCallback:
        """Return what lets a search that starts now run to the end of a stage."""
        start = perf_counter()

        def allowance(nodes: int, score: int) -> int:
            checkpoint(nodes_before + nodes)
            seconds = min(self.time_left(stage) / 2, _SLICE_SECONDS)
            if nodes >= most_nodes or not seconds > 0:
                return 0
            speed = nodes / max(perf_counter() - start, 1e-6)
            return 1 + int(min(speed * seconds, 4 * nodes, most_nodes - nodes - 1))

        return allowance


def new_search(rules: Rules, effort: SearchLimits) -> Search:
    """Return a search whose table is about as large as the effort can fill."""
    nodes = min(effort.nodes, 1000 * effort.seconds * engine_backend.NODES_PER_MILLISECOND)
    memory = effort.memory or math.inf
    size = min(_BYTES_PER_NODE * nodes, 64 << rules.rows * rules.cols, _MOST_MEMORY, memory)
    return engine_backend.new_search(rules, int(size))


def searched_move(search: Search, cells: bytes, mover: int, effort: SearchLimits, seed: int) -> int:
    """Return alpha-beta's move on unfinished cells, which need not come from a game."""
    found = search(cells, mover, seed, effort.allowance(_CHOOSING_ALONE, 0))
    if len(found.ranking) > 1:
        found = search(cells, mover, seed, effort.allowance(_CHOOSING_ALONE, effort.nodes))
    return found.ranking[0]


class _Proofs:
    """Lends one solver to each stage of a decision, so that each gains by the work before."""

    def __init__(self, rules: Rules, effort: SearchLimits) -> None:
        self._effort = effort
        self._stage, self._most_nodes = math.inf, math.inf
        judge = solver_for(rules, self._check, effort.memory)
        self._searcher = judge if isinstance(judge, Searcher) else None
        self.are_possible = self._searcher is not None

    @property
    def nodes(self) -> int:
        return self._searcher.nodes if self._searcher else 0

    @contextmanager
    def stage(self, stage: float, must_finish: bool = False) -> Iterator[Searcher]:
        """Give a block the solver, and leave the block when the stage is over."""
        assert self._searcher
        self._stage = math.inf if must_finish else stage
        self._most_nodes = math.inf if must_finish else self.nodes + self._effort.nodes
        with suppress(SearchPaused):
            yield self._searcher

    def close(self) -> None:
        if self._searcher:
            self._searcher.close()

    def _check(self) -> None:
        is_late = self._stage < math.inf and self._effort.time_left(self._stage) <= 0
        if is_late or self.nodes > self._most_nodes:
            raise SearchPaused


class Decision:
    def __init__(self, board: Board, search: Search, effort: SearchLimits, seed: int) -> None:
        self._board, self._search, self._effort, self._seed = board, search, effort, seed
        self._nodes = 0
        self._stages = _GRAVITY_STAGES if board.rules.gravity else _STAGES
        self._is_endgame = free_cells(board) <= _ENDGAME
        self._proofs = _Proofs(board.rules, effort)

    def move(self) -> int:
        """Return a move as `evaluation` does, but at once if there is no choice."""
        glance = self._alpha_beta(self._stages.choosing, most_nodes=0)
        # Of the wins that a glance sees, a long one may not be the quickest.
        is_long_win = PROVED < glance.score < WIN - 3
        if len(glance.ranking) == 1 and not is_long_win:
            return glance.ranking[0]
        return self.evaluation().move

    def evaluation(self) -> Evaluation:
        if not self._proofs.are_possible:
            alone = self._as_found(self._alpha_beta(_CHOOSING_ALONE, self._effort.nodes))
            return self._settled(alone) if self._is_endgame and not alone.proved else alone
        with closing(self._proofs):
            found = self._with_proofs()
        return found._replace(nodes=self._nodes + self._proofs.nodes)

    def _with_proofs(self) -> Evaluation:
        win, cannot_win = None, False
        with self._proofs.stage(self._stages.seeking_a_win, self._is_endgame) as prover:
            win = prover.winning_move(self._board)
            cannot_win = win is None
        if win is not None:
            return self._as_proved(self._quickest_win(win), 1)

        # A small game has little to search, and need not keep its player waiting.
        enough = min(32 << free_cells(self._board), self._effort.nodes)
        found = self._alpha_beta(self._stages.choosing, enough)
        if found.score > PROVED:
            return self._as_proved(self._quickest_win(found.ranking[0]), 1, found)

        moves, is_safe = self._without_losers(found.ranking)
        if not moves or found.score < -PROVED:
            return self._as_proved(self._slowest_loss(found.ranking), -1, found)
        if is_safe and cannot_win:
            return self._as_proved(self._trickiest_draw(moves), 0, found)
        return self._as_found(found)._replace(move=moves[0], line=_line_from(moves[0], found))

    def _alpha_beta(self, stage: float, most_nodes: float) -> SearchResult:
        allowance = self._effort.allowance(stage, most_nodes, self._nodes + self._proofs.nodes)
        found = self._search(cells_of(self._board), self._board.turn, self._seed, allowance)
        self._nodes += found.nodes
        return found

    def _quickest_win(self, win: int) -> int:
        with self._proofs.stage(self._stages.checking) as prover:
            wins = (prover.winning_move(self._board, within) for within in count(1))
            return next(move for move in wins if move is not None)
        return win

    def _without_losers(self, moves: list[int]) -> tuple[list[int], bool]:
        """Drop the first moves while they are proved to lose. Say if the next is proved not to."""
        left = deque(moves)
        with self._proofs.stage(self._stages.checking, self._is_endgame) as prover:
            while left and prover.move_loses(self._board, left[0]):
                left.popleft()
            return list(left), True
        return list(left), False

    def _slowest_loss(self, ranking: list[int]) -> int:
        best, within = ranking[0], 1
        with self._proofs.stage(self._stages.checking) as prover:
            for move in dict.fromkeys([*ranking, *self._board.legal_moves]):
                while not prover.move_loses(self._board, move, within):
                    best, within = move, within + 1
        return best

    def _trickiest_draw(self, moves: list[int]) -> int:
        best, most_traps = moves[0], 0.0
        with self._proofs.stage(self._stages.checking) as prover:
            for move in moves:
                if (traps := _share_of_traps(self._board, move, prover)) > most_traps:
                    best, most_traps = move, traps
        return best

    def _settled(self, guess: Evaluation) -> Evaluation:
        """Prove an endgame that is beyond the prover."""
        judge = solver_for(self._board.rules, lambda: None, _MEMORY_FOR_AN_ENDGAME)
        winner, move = judge.verdict(self._board)
        self._nodes += judge.nodes
        value = result_for(self._board.turn, winner)
        return self._as_proved(guess.move if move is None else move, value)

    def _as_proved(self, move: int, value: int, found: SearchResult | None = None) -> Evaluation:
        return Evaluation(move, float(value), True, _line_from(move, found), self._nodes)

    def _as_found(self, found: SearchResult) -> Evaluation:
        move = found.ranking[0]
        if abs(found.score) > PROVED:
            return self._as_proved(move, 1 if found.score > 0 else -1, found)
        score = MOST_CERTAIN * math.tanh(found.score / LOGIT / 2)
        return Evaluation(move, score, False, tuple(found.line), self._nodes)


def _line_from(move: int, found: SearchResult | None) -> tuple[int, ...]:
    return tuple(found.line) if found and found.line[0] == move else (move,)


def _share_of_traps(board: Board, move: int, prover: Searcher) -> float:
    """Return the share of the replies that lose, to a move that draws. Nobody misses a block."""
    if prover.move_loses(board, move):
        return 0
    after = board.play(move)
    replies = [reply for reply in after.legal_moves if not prover.move_loses(after, reply, 1)]
    return sum(prover.move_loses(after, reply) for reply in replies) / max(len(replies), 1)


def engine(
    time_limit: float = 1.0, *, simulations: int | None = None, seed: int | None = None
) -> "Engine":
    """Play any board within `time_limit` seconds a move: by proof, else by alpha-beta search.

    It never misses a win in one or a forced block. Given `simulations`, a budget of positions, it
    ignores the clock, and the same `seed` gives the same moves on the same backend.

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
        self._idle: dict[Rules, Search] = {}

    def __call__(self, board: Board) -> int:
        """Return a cell. Raises `IllegalMoveError` on a finished board."""
        with self._deciding(board) as decision:
            return decision.move()

    def search(self, board: Board) -> Evaluation:
        """Return what the engine thinks. Raises `IllegalMoveError` on a finished board."""
        with self._deciding(board) as decision:
            return decision.evaluation()

    def __repr__(self) -> str:
        return "<ttt agent engine>"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_idle"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _idle={})

    @contextmanager
    def _deciding(self, board: Board) -> Iterator[Decision]:
        effort = SearchLimits(perf_counter(), self._seconds, self._simulations)
        rules = require_unfinished(board).rules
        # A search is taken out while it is used, so that no two threads share it.
        search = self._idle.pop(rules, None) or new_search(rules, effort)
        yield Decision(board, search, effort, (self._random or SystemRandom()).getrandbits(64))
        # Its table helps with the next move, but would make a budget's moves depend on the past.
        if self._simulations == math.inf:
            self._idle = {rules: search}
