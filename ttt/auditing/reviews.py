"""Reviews of games: where each went wrong, and the words that say so."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ttt._formats.labels import DEFAULT_LABELS, MoveLabels
from ttt._render.notebook import after_move, graph_html, strip_html, text_html
from ttt._render.text import Frame, any_of, counted, frame_text, graph_text
from ttt._runtime.checks import escaped
from ttt._runtime.control import Deadline
from ttt.board import Board
from ttt.game import Game
from ttt.player import Player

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
    from ttt.auditing._judging import judge_game  # an audit of 3×3 needs none of the search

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
