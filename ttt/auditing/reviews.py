"""Where a game went wrong."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ttt._render.graph import graph_html, graph_text
from ttt._render.notebook import Frame, after_move, strip_html, text_html
from ttt._render.text import move_label
from ttt._runtime.control import Deadline
from ttt.auditing._wording import any_of, counted, printed
from ttt.board import Board
from ttt.game import Game
from ttt.player import Player

_NOUNS = {1: "a win", 0: "a draw", -1: "a loss"}


class Verdict(NamedTuple):
    """A `move` on a `board`, and the mover's value `before` and `after` it, as in `values`.

    `good_moves` are those proved to keep the value `before`. Where that is not proved there are
    none, except that one of `Review.doubts` holds the engine's choice.
    """

    board: Board
    move: int
    before: int | None
    after: int | None
    good_moves: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class Review:
    """What `review` found: `moves` holds a `Verdict` for each. It prints as a short account.

    `scores` holds X's score on each of the game's boards, from -1 to 1. Where no verdict proves
    one it is the engine's estimate. `doubts` are the unproved moves that lose much of it.
    """

    moves: tuple[Verdict, ...]
    # The defaults serve the pickles of release 1.1.
    scores: tuple[float, ...] = field(default=(), compare=False)
    doubts: tuple[Verdict, ...] = field(default=(), compare=False)

    @property
    def mistakes(self) -> tuple[Verdict, ...]:
        """The moves proved to lower the mover's value."""
        return tuple(filter(_is_mistake, self.moves))

    @property
    def unproved(self) -> int:
        """How many moves are proved neither to be mistakes nor to be sound."""
        return sum(None in (verdict.before, verdict.after) for verdict in self.moves)

    def to_json(self) -> str:
        """Return all of these as JSON, with boards in notation and moves numbered."""
        import json  # keeps the first audit quick

        moves = {
            verdict: {"number": number, **verdict._asdict(), "board": verdict.board.notation}
            for number, verdict in enumerate(self.moves, 1)
        }
        lists = {
            name: [moves[verdict] for verdict in getattr(self, name)]
            for name in ("moves", "mistakes", "doubts")
        }
        return json.dumps({**lists, "unproved": self.unproved, "scores": self.scores})

    def __repr__(self) -> str:
        graphs = [graph_text(self.scores, _proved(self))] if self.unproved and self.scores else []
        return "\n\n".join([_summary(self), *graphs, *map(printed, _frames(self).values())])

    def _repr_html_(self) -> str:
        remarked = _frames(self)
        frames = [
            remarked.get(number) or after_move(number, board.play(move), move)
            for number, (board, move, *_) in enumerate(self.moves, 1)
        ]
        graph = graph_html(self.scores, _proved(self), remarked) if self.scores and frames else ""
        return text_html(_summary(self)) + graph + strip_html(frames)


def review(game: Game, *, time_limit: float | None = None) -> Review:
    """Judge each move of a game. What is not proved within `time_limit` seconds is estimated.

    >>> from ttt import Game
    >>> game = Game()
    >>> for move in (4, 1, 0):
    ...     game.push(move)
    >>> [(mistake.move, mistake.good_moves) for mistake in review(game).mistakes]
    [(1, (0, 2, 6, 8))]
    """
    from ttt.auditing._judging import judged  # an audit of 3×3 needs none of the search

    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type(game).__name__}; Game.push records each move")
    judgements = judged(game, Deadline(time_limit))
    verdicts, doubts = [], []
    for move, each in zip(game.moves, judgements, strict=False):
        verdict = Verdict(each.board, move, each.value, each.after, each.good_moves)
        if None in (each.value, each.after) and each.better_moves:
            verdict = verdict._replace(good_moves=each.better_moves)
            doubts.append(verdict)
        verdicts.append(verdict)
    scores = (each.score if each.board.turn is Player.X else 0 - each.score for each in judgements)
    return Review(tuple(verdicts), tuple(scores), tuple(doubts))


def _is_mistake(verdict: Verdict) -> bool:
    _, _, before, after, _ = verdict
    return before is not None and after is not None and after < before


def _summary(review: Review) -> str:
    if not review.moves:
        return "No moves were played."
    end = review.moves[-1].board.play(review.moves[-1].move)
    ending = (
        f"{end.winner} won in" if end.winner else "Drawn in" if end.is_over else "Not over after"
    )
    movers = [mistake.board.turn for mistake in review.mistakes]
    counts = ", ".join(f"{side} {movers.count(side)}" for side in Player)
    found = f"Mistakes: {counts}." if movers else f"No {'proved ' * bool(review.unproved)}mistakes."
    if review.unproved:
        found += f" {counted(review.unproved, 'move')} could not be judged by proof"
        found += f"; the engine doubts {len(review.doubts)}." if review.doubts else "."
    return f"{ending} {counted(len(review.moves), 'move')}. {found}"


def turning_points(review: Review) -> dict[int, Verdict]:
    """Return by number the mistakes, the doubts, and each first loss whose cause is not proved."""
    found, notable = {}, {*review.mistakes, *review.doubts}
    for number, verdict in enumerate(review.moves, 1):
        lost_already = number > 2 and review.moves[number - 3].after == -1
        first_loss = verdict.before is None and verdict.after == -1 and not lost_already
        if verdict in notable or first_loss:
            found[number] = verdict
    return found


def change_of_score(review: Review, number: int) -> str:
    """Return how a move changed its own side's score."""
    sign = 1 if review.moves[number - 1].board.turn is Player.X else -1
    before, after = (sign * score + 0 for score in review.scores[number - 1 : number + 1])
    return f"{before:+.2f} to {after:+.2f}"


def _proved(review: Review) -> set[int]:
    """Return the numbers of the boards whose scores are exact."""
    afters = {n for n, verdict in enumerate(review.moves, 1) if verdict.after is not None}
    return afters | {n for n, verdict in enumerate(review.moves) if verdict.before is not None}


def _frames(review: Review) -> dict[int, Frame]:
    return {number: _frame(review, number) for number in turning_points(review)}


def _frame(review: Review, number: int) -> Frame:
    board, move, before, after, good_moves = verdict = review.moves[number - 1]
    remarks = [f"Move {number}: {board.turn} plays {move_label(board, move)}."]
    if before is not None and after is not None:
        remarks.append(f"It turns {_NOUNS[before]} into {_NOUNS[after]}.")
    elif after == -1:
        remarks += ["It loses.", "Whether the game was lost already is not proved."]
    if verdict in review.doubts:
        remarks.append(f"Doubtful: the estimate falls from {change_of_score(review, number)}.")
    if good_moves:
        verb = "The engine prefers" if before is None else "Better:"
        remarks.append(f"{verb} {any_of(board, good_moves)}.")
    return Frame(board, "\n".join(remarks), bad=move, good=good_moves)
