"""Shares a review's time among a game's boards: proofs where it can, and estimates elsewhere.

Each pass works back from the end, where proofs are quick, and each one settles the move before.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from time import perf_counter

from ttt._runtime.control import Deadline
from ttt.agents.engines import MOST_CERTAIN, Analyst, Evaluation, SearchLimits
from ttt.board import Board
from ttt.errors import OutOfReachError
from ttt.game import Game
from ttt.proof import best_line, values
from ttt.rules import Rules
from ttt.solver import result_for
from ttt.solver.choice import engine_nodes_per_millisecond
from ttt.solver.search import has_in_play_at_most

DOUBTFUL_LOSS = 0.3  # of a score from -1 to 1

# The share of the time left that goes to each pass. The winning lines have the rest.
_PROVING, _ESTIMATING, _LISTING_GOOD_MOVES, _LOOKING_AGAIN, _COMPARING = 0.7, 0.5, 0.2, 0.5, 0.6
_MOST_CELLS_TO_PROVE = 64  # with more in play, only the engine is asked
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
        self.evaluation: Evaluation | None = None
        self.choice: int | None = None  # the engine's, if it had time for more than a glance
        self.score = 0.0
        self.loss = 0.0  # of the score, by the move played
        self.preferred: int | None = None  # a move that beat the one played, in equal searches
        self.line: tuple[int, ...] = ()

    @property
    def good_moves(self) -> tuple[int, ...]:
        return tuple(sorted(move for move, value in self.by_move.items() if value == self.value))

    @property
    def after(self) -> int | None:
        return None if self.played is None else self.by_move.get(self.played)

    def prove_moves(self, deadline: Deadline) -> None:
        proved = values(self.board, time_limit=deadline.seconds, cancel=deadline.cancel)
        self.by_move |= {move: value for move, value in proved.items() if value is not None}

    def search(self, analyst: Analyst, limits: SearchLimits) -> None:
        found = analyst.evaluate(self.board, limits)
        if found.proved or self.evaluation is None or found.nodes >= self.evaluation.nodes:
            self.evaluation, self.choice = found, found.move if limits.seconds else None
        if found.proved:
            self.value = self.by_move[found.move] = int(found.score)

    def compare_with_choice(self, limits: SearchLimits) -> None:
        """Search the move played and the engine's choice alike, and prefer that if it is better.

        The scores of a game's boards come from unequal searches, and from proofs that hindsight
        made easy. A fall between two of them shows only where to look.
        """
        assert self.played is not None
        assert self.choice is not None
        scores: dict[int, float] = {}
        for move in self.played, self.choice:
            after = self.board.play(move)
            if after.is_over:
                scores[move] = self.by_move[move] = result_for(self.board.turn, after.winner)
                continue
            analyst = Analyst(after.rules, limits)  # a table would favour the second search
            found = analyst.evaluate(after, limits._replace(start=perf_counter()))
            scores[move] = -found.score
            if found.proved:
                self.by_move[move] = -int(found.score)
        # A loss that only hindsight proved may still be the longest defence.
        is_alike = self.after in (None, scores[self.played]) and self.choice not in self.by_move
        if is_alike and scores[self.choice] - scores[self.played] >= DOUBTFUL_LOSS:
            self.preferred = self.choice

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
        elif self.evaluation is not None:
            # The next board's search saw further along the move that was played.
            is_same_line = self.evaluation.move == self.played and self.after is None
            score = (
                after if is_same_line else max(self.evaluation.score, after, *self.by_move.values())
            )
            self.score = max(-MOST_CERTAIN, min(score, MOST_CERTAIN))
        self.loss = self.score - after if following else 0


def judge_game(game: Game, deadline: Deadline) -> list[Judgement]:
    """Return a `Judgement` for each of the game's boards."""
    judgements, rules = list(map(Judgement, game.boards, [*game.moves, None])), game.start.rules
    _prove(judgements, deadline.part(_PROVING))
    if unknown := [each for each in judgements if each.value is None or _lacks_a_move(each)]:
        analyst = Analyst(rules, _limits(rules, deadline, _UNTIMED_EFFORT[1]))
        _estimate(judgements, unknown, analyst, deadline.part(_ESTIMATING), _UNTIMED_EFFORT[0])
        _list_good_moves(judgements, deadline.part(_LISTING_GOOD_MOVES))
        _look_again(judgements, analyst, deadline.part(_LOOKING_AGAIN))
        _compare_moves(judgements, deadline.part(_COMPARING))
    _conclude(judgements)
    _find_lines(judgements, deadline)
    return judgements


def _prove(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    """Ask for every move's value, where there are few enough."""
    plays = [pair for pair in pairwise(judgements) if _is_small(pair[0].board)]
    while plays:
        share = max(_ONE_PROOF, 1 / len(plays))
        judgement, following = plays.pop()
        judgement.prove_moves(deadline.part(share))
        judgement.learn_from(following)
    _conclude(judgements)


def _estimate(
    judgements: Sequence[Judgement],
    chosen: list[Judgement],
    analyst: Analyst,
    deadline: Deadline,
    untimed_effort: int,
) -> None:
    for done, judgement in enumerate(reversed(chosen)):
        if judgement.value is None or _lacks_a_move(judgement):
            turn = deadline.part(1 / (len(chosen) - done))
            judgement.search(analyst, _limits(judgement.board.rules, turn, untimed_effort))
            if judgement.value is not None:
                _conclude(judgements)
    _conclude(judgements)


def _list_good_moves(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    """The engine gives one good move, and a mistake's account should have the others too."""
    mistakes = [each for each in judgements if (each.value, each.after) == (1, -1)]
    for done, mistake in enumerate(mistakes):
        if not _is_small(mistake.board):
            mistake.prove_moves(deadline.part(1 / (len(mistakes) - done)))


def _look_again(judgements: Sequence[Judgement], analyst: Analyst, deadline: Deadline) -> None:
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
        _estimate(judgements, chosen, analyst, deadline, _UNTIMED_EFFORT[1])
        if not deadline.is_set:
            return


def _compare_moves(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    suspects = [
        each
        for each in judgements
        if each.value is None
        and each.loss >= DOUBTFUL_LOSS
        and each.choice not in (None, each.played)
    ]
    for done, suspect in enumerate(suspects):
        turn = deadline.part(1 / (2 * (len(suspects) - done)))
        if turn.seconds:
            suspect.compare_with_choice(_limits(suspect.board.rules, turn, _UNTIMED_EFFORT[1]))


def _find_lines(judgements: Sequence[Judgement], deadline: Deadline) -> None:
    """Show how a losing move is punished, and how a missed win would have gone."""
    turning_points = [
        each
        for number, each in enumerate(judgements)
        if (each.value, each.after) == (1, 0)
        or (each.after == -1 and each.value != -1 and not _was_lost(judgements, number))
    ]
    for done, judgement in enumerate(reversed(turning_points)):
        board, start = judgement.board, tuple[int, ...]()
        if judgement.after == -1 and judgement.played is not None:
            board, start = board.play(judgement.played), (judgement.played,)
        seconds = deadline.part(1 / (len(turning_points) - done)).seconds
        with suppress(TimeoutError, OutOfReachError):
            judgement.line = start + best_line(board, time_limit=seconds, cancel=deadline.cancel)


def _was_lost(judgements: Sequence[Judgement], number: int) -> bool:
    """Whether the mover's last move lost already, and no proof says that it has had a reprieve."""
    return judgements[number].value is None and number >= 2 and judgements[number - 2].after == -1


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


def _is_small(board: Board) -> bool:
    return has_in_play_at_most(_MOST_CELLS_TO_PROVE, board)


def _limits(rules: Rules, deadline: Deadline, untimed_effort: int) -> SearchLimits:
    nodes = math.inf if deadline.is_set else untimed_effort * engine_nodes_per_millisecond(rules)
    return SearchLimits(perf_counter(), deadline.seconds, nodes, cancel=deadline.cancel)
