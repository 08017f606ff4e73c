"""Reviews of games: where each went wrong, and the words that say so."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from ttt._formats.options import DEFAULT_LABELS, MoveLabels
from ttt._render.notebook import after_move, graph_html, strip_html, text_html
from ttt._render.text import Frame, any_of, counted, frame_text, graph_text
from ttt._runtime.checks import escaped
from ttt._runtime.control import Deadline
from ttt.agents.engines import MOST_CERTAIN, Analyst, Evaluation, SearchLimits
from ttt.board import Board
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules
from ttt.solver import engine_nodes_per_millisecond, result_for
from ttt.solver.search import has_in_play_at_most

if TYPE_CHECKING:
    from threading import Event


_RESULTS = {1: "win", 0: "draw", -1: "loss"}
_LONGEST_NAME, _MOST_MOVES_IN_A_LINE = 60, 12


class Verdict(NamedTuple):
    """A `move` on a `board`, and the mover's value `before` and `after` it, as in `ttt.values`.

    `good_moves` are those proved to keep the value `before`. Where that value is not proved, they
    hold the engine's choice if it is clearly better than the move played, and are otherwise empty.
    """

    board: Board
    move: int
    before: int | None
    after: int | None
    good_moves: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Review:
    """What `review` found. It prints as a short account, and a notebook shows it in pictures."""

    moves: tuple[Verdict, ...]
    """A `Verdict` for each move."""

    scores: tuple[float, ...] = ()
    """X's score on each of the game's boards, from -1 to 1: a proved value, or else an estimate."""

    doubts: tuple[Verdict, ...] = ()
    """The moves whose estimate is at least 0.3 below that of the engine's choice.

    Both moves were searched with the same effort, and neither is proved.
    """

    lines: tuple[tuple[int, ...], ...] = ()
    """For each move that loses the game or misses a win, the proved play that shows it.

    There is a line for every move, and most are empty. Each starts from the verdict's `board`:
    with the losing move and then its refutation, or else with the winning move that was missed.
    """

    players: tuple[str | None, str | None] = (None, None)
    """The names of X and O, from the game's `tags`."""

    opening_moves: int = 0
    """How many moves the players were given, by the tag of that name. They are blamed for none."""

    @property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The players' moves that are proved to lower the mover's value."""
        return tuple(filter(_is_mistake, self.moves[self.opening_moves :]))

    @property
    def unproved(self) -> int:
        """How many moves are proved neither to be mistakes nor to be sound."""
        return sum(None in (verdict.before, verdict.after) for verdict in self.moves)

    def to_json(self) -> str:
        """Return all of these as JSON, with boards in notation and each move's `number`."""
        import json  # keeps the first audit quick

        moves = {
            verdict: {"number": number, **verdict._asdict(), "board": verdict.board.notation}
            for number, verdict in enumerate(self.moves, 1)
        }
        members: dict[str, object] = {
            name: [moves[verdict] for verdict in getattr(self, name)]
            for name in ("moves", "mistakes", "doubts")
        }
        members |= {"unproved": self.unproved, "scores": self.scores, "lines": self.lines}
        members["players"] = dict(zip("xo", self.players, strict=True))
        return json.dumps(members | {"opening_moves": self.opening_moves})

    def __repr__(self) -> str:
        return report(self)

    def _repr_html_(self) -> str:
        remarked = _frames(self, DEFAULT_LABELS)
        frames = [
            remarked.get(number) or after_move(number, board.play(move), move)
            for number, (board, move, *_) in enumerate(self.moves, 1)
        ]
        graph = graph_html(self.scores, _proved(self), remarked) if self.scores and frames else ""
        return text_html(_heading(self)) + graph + strip_html(frames)


def review(game: Game, *, time_limit: float | None = None, cancel: "Event | None" = None) -> Review:
    """Judge each move of a game. What is not proved within `time_limit` seconds is estimated.

    Setting `cancel` ends the search as the time limit would. With no limit, the engine makes a
    short search of each board that is out of the solver's reach, and a longer one where the score
    falls.

    >>> from ttt import Game
    >>> game = Game()
    >>> for move in (4, 1, 0):
    ...     game.push(move)
    >>> [(mistake.move, mistake.good_moves) for mistake in review(game).mistakes]
    [(1, (0, 2, 6, 8))]
    """

    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type(game).__name__}; Game.push records each move")
    judgements = judge_game(game, Deadline(time_limit, cancel))
    verdicts: list[Verdict] = []
    doubts, given = [], _opening_moves(game)
    for move, each in zip(game.moves, judgements, strict=False):
        verdict = Verdict(each.board, move, each.value, each.after, each.good_moves)
        if each.value is None and each.preferred is not None:
            verdict = verdict._replace(good_moves=(each.preferred,))
            if each.after is None and len(verdicts) >= given:
                doubts.append(verdict)
        verdicts.append(verdict)
    scores = (each.score if each.board.turn is Player.X else 0 - each.score for each in judgements)
    lines = tuple(each.line for each in judgements[:-1])
    players = _name_in(game, "x"), _name_in(game, "o")
    return Review(tuple(verdicts), tuple(scores), tuple(doubts), lines, players, given)


def _opening_moves(game: Game) -> int:
    count = game.tags.get("opening_moves")
    return min(count, len(game.moves)) if type(count) is int and count > 0 else 0


def _name_in(game: Game, tag: str) -> str | None:
    name = game.tags.get(tag)
    return None if name in (None, "") else str(name)


def _is_mistake(verdict: Verdict) -> bool:
    _, _, before, after, _ = verdict
    return before is not None and after is not None and after < before


def turning_points(review: Review) -> dict[int, Verdict]:
    """Return by number the mistakes, the doubts, and each first loss whose cause is not proved."""
    found, notable = {}, {*review.mistakes, *review.doubts}
    for number, verdict in enumerate(review.moves, 1):
        lost_already = number > 2 and review.moves[number - 3].after == -1
        first_loss = verdict.before is None and verdict.after == -1 and not lost_already
        if verdict in notable or (first_loss and number > review.opening_moves):
            found[number] = verdict
    return found


def report(review: Review, labels: MoveLabels = DEFAULT_LABELS) -> str:
    """Return the whole review as text."""
    paragraphs = [_heading(review)]
    if review.unproved and review.scores:
        paragraphs.append(graph_text(review.scores, _proved(review)))
    paragraphs += [frame_text(frame, labels) for frame in _frames(review, labels).values()]
    return "\n\n".join(paragraphs)


def summary(review: Review) -> str:
    """Return one line on how the game ended, and who made how many mistakes."""
    if not review.moves:
        return "No moves were played."
    end, length = review.moves[-1].board.play(review.moves[-1].move), len(review.moves)
    if end.winner:
        sentences = [f"{end.winner} won in {counted(length, 'move')}."]
    else:
        sentences = [
            f"{'Drawn in' if end.is_over else 'Not over after'} {counted(length, 'move')}."
        ]
    if review.opening_moves:
        sentences.append(
            f"It began with a given opening of {counted(review.opening_moves, 'move')}."
        )
    if movers := [mistake.board.turn for mistake in review.mistakes]:
        sentences.append(f"Mistakes: X {movers.count(Player.X)}, O {movers.count(Player.O)}.")
    else:
        sentences.append("No proved mistakes." if review.unproved else "No mistakes.")
    if review.unproved:
        doubts = f"; the engine doubts {len(review.doubts)}" if review.doubts else ""
        sentences.append(
            f"{counted(review.unproved, 'move')} could not be judged by proof{doubts}."
        )
    return " ".join(sentences)


def comment(review: Review, number: int, labels: MoveLabels = DEFAULT_LABELS) -> list[str]:
    """Return short sentences on a move, which counts from 1. The most important comes first."""
    board, move, before, after, good_moves = verdict = review.moves[number - 1]
    sentences = _finding(review, number)
    if good_moves and move not in good_moves:
        choices = any_of([labels.label(good, board.rules) for good in good_moves])
        if before is None:
            sentences.append(f"The engine prefers {choices}.")
        elif _is_mistake(verdict):
            sentences.append(f"Better: {choices}.")
        else:
            sentences.append(f"The {_RESULTS[before]} is proved for {choices}.")
    if review.lines and (line := review.lines[number - 1][after == -1 :]):
        names = [labels.label(each, board.rules) for each in line]
        if len(names) > _MOST_MOVES_IN_A_LINE:
            names[_MOST_MOVES_IN_A_LINE - 2 :] = [
                f"and {len(line) - _MOST_MOVES_IN_A_LINE + 2} more"
            ]
        winner = f"{board.turn.other} then wins" if after == -1 else f"{board.turn} could win"
        sentences.append(f"{winner} by {' '.join(names)}.")
    return sentences


def _finding(review: Review, number: int) -> list[str]:
    """Say what a move did to the game, and keep what is proved apart from what is estimated."""
    board, _, before, after, _ = verdict = review.moves[number - 1]
    if before is not None and after is not None:
        if after < before:
            return [f"It turns a {_RESULTS[before]} into a {_RESULTS[after]}."]
        return ["The game was lost already." if after == -1 else f"It keeps the {_RESULTS[after]}."]
    if after == -1:
        return ["It loses.", "Whether the game was lost already is not proved."]
    if after == 0:
        return ["It draws.", "Whether there was a win is not proved."]
    if before is not None:
        return [f"Whether it keeps the {_RESULTS[before]} is not proved."]
    if verdict in review.doubts:
        sign = 1 if board.turn is Player.X else -1
        old, new = (sign * score + 0 for score in review.scores[number - 1 : number + 1])
        return [f"Doubtful: the estimate falls from {old:+.2f} to {new:+.2f}."]
    return [f"The estimate for X is {review.scores[number]:+.2f}."]


def _heading(review: Review) -> str:
    if not any(review.players):
        return summary(review)
    x, o = (escaped((name or "an unnamed player")[:_LONGEST_NAME]) for name in review.players)
    return f"X is {x}, and O is {o}.\n{summary(review)}"


def _proved(review: Review) -> set[int]:
    """Return the numbers of the boards whose scores are exact."""
    afters = {n for n, verdict in enumerate(review.moves, 1) if verdict.after is not None}
    return afters | {n for n, verdict in enumerate(review.moves) if verdict.before is not None}


def _frames(review: Review, labels: MoveLabels) -> dict[int, Frame]:
    frames = {}
    for number, (board, move, _, _, good_moves) in turning_points(review).items():
        title = f"Move {number}: {board.turn} plays {labels.label(move, board.rules)}."
        caption = "\n".join([title, *comment(review, number, labels)])
        frames[number] = Frame(board, caption, bad=move, good=good_moves)
    return frames


# A review's time is shared among the boards: proofs where it can, and estimates elsewhere. Each
# pass works back from the end, where proofs are quick, and each one settles the move before.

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
        from ttt.proof import values  # an audit of 3×3 needs no proofs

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
    from ttt.proof import best_line

    lapses = [
        each
        for number, each in enumerate(judgements)
        if (each.value, each.after) == (1, 0)
        or (each.after == -1 and each.value != -1 and not _was_lost(judgements, number))
    ]
    for done, judgement in enumerate(reversed(lapses)):
        board, start = judgement.board, tuple[int, ...]()
        if judgement.after == -1 and judgement.played is not None:
            board, start = board.play(judgement.played), (judgement.played,)
        seconds = deadline.part(1 / (len(lapses) - done)).seconds
        with suppress(TimeoutError):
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
