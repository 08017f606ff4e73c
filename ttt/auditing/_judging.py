"""Shares a review's time among a game's boards: proofs where it can, and estimates elsewhere.

Each pass works back from the end, where proofs are quick, and each one settles the move before.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from time import perf_counter

from ttt._runtime.control import Deadline
from ttt.agents.engines import MOST_CERTAIN, Decision, Evaluation, SearchLimits, new_search
from ttt.backends.chosen import engine
from ttt.backends.common import MOST_FREE, Search
from ttt.board import Board
from ttt.game import Game
from ttt.proof import values
from ttt.solver import result_for
from ttt.solver.search import free_cells

DOUBTFUL_LOSS = 0.3  # of a score from -1 to 1

# The share of the time left that goes to each pass. A second look has the rest.
_PROVING, _ESTIMATING, _LISTING_GOOD_MOVES = 0.75, 0.6, 0.25
# One board may take this share of the time for proofs. The earlier ones are harder still, so equal
# shares would spend most of it where nothing can be proved.
_ONE_PROOF = 1 / 4
_LEAST_SECONDS, _SPARE = 0.002, 0.03  # a second look needs this for a board, and this share in all
_UNTIMED_EFFORT = 100, 1000  # at a first and a second look, in milliseconds' worth of nodes


class Judgement:
    """What is known of one board, for its mover, and of the move `played` on it."""

    def __init__(self, board: Board, played: int | None) -> None:
        self.board, self.played = board, played
        self.value = result_for(board.turn, board.winner) if board.is_over else None
        self.by_move: dict[int, int] = {}  # the values that are proved
        self.found: Evaluation | None = None
        self.choice: int | None = None  # the engine's, if it had time for more than a glance
        self.score = 0.0
        self.loss = 0.0  # of the score, by the move played

    @property
    def good_moves(self) -> tuple[int, ...]:
        return tuple(sorted(move for move, value in self.by_move.items() if value == self.value))

    @property
    def after(self) -> int | None:
        return None if self.played is None else self.by_move.get(self.played)

    @property
    def better_moves(self) -> tuple[int, ...]:
        """If the move played loses much: the good moves, or else the engine's choice."""
        if self.loss < DOUBTFUL_LOSS:
            return ()
        if self.good_moves or (move := self.choice) is None:
            return self.good_moves
        return () if move == self.played or self.by_move.get(move) == -1 else (move,)

    def prove_moves(self, time_limit: float) -> None:
        proved = values(self.board, time_limit=time_limit)
        self.by_move |= {move: value for move, value in proved.items() if value is not None}

    def search(self, search: Search, effort: SearchLimits) -> None:
        found = Decision(self.board, search, effort, 0).evaluation()
        if found.proved or self.found is None or found.nodes >= self.found.nodes:
            self.found, self.choice = found, found.move if effort.seconds else None
        if found.proved:
            self.value = self.by_move[found.move] = int(found.score)

    def learn_from(self, following: "Judgement") -> None:
        """Draw what follows, either way, from the move played."""
        assert self.played is not None
        moves = self.board.legal_moves
        if following.value is not None:
            self.by_move[self.played] = -following.value
        if self.value == -1:
            self.by_move = dict.fromkeys(moves, -1)
        elif 1 in self.by_move.values() or len(self.by_move) == len(moves):
            self.value = max(self.by_move.values())
        if self.after is not None:
            following.value = -self.after

    def rate(self, following: "Judgement | None") -> None:
        after = -following.score if following else -1
        if self.value is not None:
            self.score = float(self.value)
        elif self.found is not None:
            # The next board's search saw further along the move that was played.
            is_same_line = self.found.move == self.played and self.after is None
            score = after if is_same_line else max(self.found.score, after, *self.by_move.values())
            self.score = max(-MOST_CERTAIN, min(score, MOST_CERTAIN))
        self.loss = self.score - after if following else 0


def judged(game: Game, deadline: Deadline) -> list[Judgement]:
    """Return a `Judgement` for each of the game's boards."""
    judgements = list(map(Judgement, game.boards, [*game.moves, None]))
    _prove(judgements, _part_of(deadline, _PROVING))
    if unknown := [each for each in judgements if each.value is None or _lacks_a_move(each)]:
        search = new_search(game.start.rules, _effort(deadline, 1, _UNTIMED_EFFORT[1]))
        _estimate(judgements, unknown, search, _part_of(deadline, _ESTIMATING), _UNTIMED_EFFORT[0])
        _list_good_moves(judgements, _part_of(deadline, _LISTING_GOOD_MOVES))
        _look_again(judgements, search, deadline)
    _conclude(judgements)
    return judgements


def _prove(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    """Ask for every move's value, where there are few enough."""
    plays = [pair for pair in pairwise(judgements) if free_cells(pair[0].board) <= MOST_FREE]
    while plays:
        share = max(_ONE_PROOF, 1 / len(plays))
        judgement, following = plays.pop()
        judgement.prove_moves(_part_of(deadline, share).seconds)
        judgement.learn_from(following)
    _conclude(judgements)


def _estimate(
    judgements: Sequence[Judgement],
    chosen: list[Judgement],
    search: Search,
    deadline: Deadline,
    untimed_effort: int,
) -> None:
    for done, judgement in enumerate(reversed(chosen)):
        if judgement.value is None or _lacks_a_move(judgement):
            judgement.search(search, _effort(deadline, 1 / (len(chosen) - done), untimed_effort))
            if judgement.value is not None:
                _conclude(judgements)
    _conclude(judgements)


def _list_good_moves(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    """The engine gives one good move, and a mistake's account should have the others too."""
    mistakes = [each for each in judgements if (each.value, each.after) == (1, -1)]
    for done, mistake in enumerate(mistakes):
        if free_cells(mistake.board) > MOST_FREE:
            mistake.prove_moves(_part_of(deadline, 1 / (len(mistakes) - done)).seconds)


def _look_again(judgements: Sequence[Judgement], search: Search, deadline: Deadline) -> None:
    """Search longer where the score falls or the proofs end, or if it never does, everywhere."""
    while unproved := [each for each in judgements if each.value is None]:
        critical = {
            each
            for pair in pairwise(judgements)
            if pair[0].loss >= DOUBTFUL_LOSS / 2 or pair[1].value is not None
            for each in pair
        }
        chosen = [each for each in unproved if each in critical] or unproved
        if deadline.remaining() < max(_LEAST_SECONDS * len(chosen), _SPARE * deadline.seconds):
            return
        _estimate(judgements, chosen, search, deadline, _UNTIMED_EFFORT[1])
        if not deadline.is_set:
            return


def _conclude(judgements: Sequence[Judgement]) -> None:
    plays = list(pairwise(judgements))
    for judgement, following in [*plays, *reversed(plays)]:
        judgement.learn_from(following)
    judgements[-1].rate(None)
    for judgement, following in reversed(plays):
        judgement.rate(following)


def _lacks_a_move(judgement: Judgement) -> bool:
    """Whether a value is known only from the move before, and the move played may not keep it."""
    return judgement.played is not None and not judgement.good_moves


def _part_of(deadline: Deadline, share: float) -> Deadline:
    return Deadline(share * max(deadline.remaining(), 0))


def _effort(deadline: Deadline, share: float, untimed: int) -> SearchLimits:
    nodes = math.inf if deadline.is_set else untimed * engine.NODES_PER_MILLISECOND
    return SearchLimits(perf_counter(), _part_of(deadline, share).seconds, nodes)
