"""What an audit finds, and how that reads: what is wrong, and what is better."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from ttt._formats.options import DEFAULT_LABELS, MoveLabels
from ttt._render.notebook import strip_html, text_html
from ttt._render.text import Frame, any_of, counted, frame_text
from ttt.agents.adapters import STYLES
from ttt.agents.protocol import KINDS, brief, kind_of
from ttt.board import Board
from ttt.player import Player
from ttt.rules import STANDARD, Rules

MOST_LOSING_LINES = 100_000

_FINDINGS_SHOWN = 3
_MOST_CELLS_IN_A_TITLE = 36
_VERBS = {1: "wins", 0: "draws", -1: "loses"}

# What a bot raises when it is handed a board in a form that it does not expect, and the remedy.
_ADVICE = {
    r"^(Type|Attribute)Error.*(\b(Board|Player)\b|is not subscriptable|indices must be)"
    r"|^IndexError: (list|string|tuple) index": (
        f"It seems to expect the board in another form: give --style {any_of(list(STYLES))}."
    ),
    r"^ValueError.*(not in list|substring not found)|empty sequence|not NoneType": (
        "It seems to find no free cell: give its signs for empty, X and O,\n"
        "as in --marks 0,1,2 or --marks None,X,O, and its --style."
    ),
    r"^IllegalMoveError.*(cell|column) [0-9]+ is off the board": (
        "If it counts its moves from 1, give --count-from 1."
    ),
}


class Blunder(NamedTuple):
    """A `board` where the agent may throw away a win or a draw.

    `move` is its likeliest such move. `best_moves` are `solve`'s, or beyond 3×3 all that keep the
    result. `reached` tells whether the agent's own play can lead there. It is always true for a
    board that you gave the audit, and ``None`` if it depends on a position which was not asked.
    """

    board: Board
    move: int
    best_moves: tuple[int, ...]
    reached: bool | None


class Failure(NamedTuple):
    """A `board` where the agent raised or chose an illegal move.

    `cause` is the message, and `reached` is as in `Blunder`.
    """

    board: Board
    cause: str
    reached: bool | None

    @property
    def kind(self) -> str:
        """One of ``"unreadable"``, ``"illegal"``, ``"late"`` and ``"error"``."""
        return kind_of(self.cause)


class Odds(NamedTuple):
    """The chances of a `win`, a `draw` and a `loss`: fractions when exact, else floats."""

    win: Fraction | float
    draw: Fraction | float
    loss: Fraction | float


class SideAudit(NamedTuple):
    """How the agent does as one side.

    `beatable` is ``None`` if the agent was sampled and no loss was found, since a rare move may
    have been missed. `losing_lines` holds the opponent's moves in each game that the agent can
    lose, shortest first, up to 100,000 of them. `shortest_loss` holds both sides' moves in the
    first of those games, or is ``None``.
    """

    beatable: bool | None
    losing_lines: tuple[tuple[int, ...], ...]
    shortest_loss: tuple[int, ...] | None
    versus_random: Odds


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit` found. It prints as a short report, and a notebook shows it in pictures."""

    blunders: tuple[Blunder, ...]
    """The positions where the agent may throw the result away, the earliest in the game first."""

    errors: tuple[Failure, ...]
    """The positions where it gave no legal move. Each counts as lost."""

    as_x: SideAudit | None
    """How it does over whole games as X, or ``None`` if that was not graded."""

    as_o: SideAudit | None
    """The same as O."""

    assumption: str
    """How the agent was asked, and what the grade takes for granted."""

    accuracy: Fraction | float | None = None
    """The mean chance that it keeps the result, over the positions where a move can throw it away.

    This is a fraction if it is exact. It is ``None`` if any position was not asked, if any of the
    agent's moves could not be judged, or if no position has a wrong move.
    """

    exploitability: Fraction | float | None = None
    """What the best opponent gains in a game, at +1 for a win and -1 for a loss.

    This is the mean over the sides, as in OpenSpiel. It is ``None`` unless whole games were graded.
    """

    unasked: int = 0
    """How many positions were left when the audit stopped asking a bot that kept failing."""

    blunder_values: tuple[tuple[int, int], ...] = ()
    """For each of the `blunders`, the value of its best moves and that of the move played."""

    sampled: bool = False
    """Whether the agent has no policy and plays at random, so that its figures are estimates."""

    rules: Rules = STANDARD
    """The game, or that of the first board asked."""

    def to_json(self) -> str:
        """Return the fields as JSON, with boards in notation and chances as floats."""
        import json  # keeps the first audit quick

        return json.dumps(members_of(self))

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Open a pickle, without the certainty that releases before 2.0 wrongly claimed."""
        if "sampled" not in fields and "answers varied" in fields["assumption"]:
            fields["sampled"] = True
            for side in "as_x", "as_o":
                if fields[side] and not fields[side].beatable:
                    fields[side] = fields[side]._replace(beatable=None)
        if fields.get("unasked"):
            fields["accuracy"] = None
        vars(self).update(fields)

    def __repr__(self) -> str:
        return report(self)

    def _repr_html_(self) -> str:
        html = []
        for _, run in groupby(_parts(self, DEFAULT_LABELS), type):
            parts = list(run)
            frames = [part for part in parts if isinstance(part, Frame)]
            html += [strip_html(frames)] if frames else [text_html(str(part)) for part in parts]
        return "".join(html)


def members_of(audit: Audit) -> dict[str, object]:
    return {
        "assumption": audit.assumption,
        "accuracy": None if audit.accuracy is None else float(audit.accuracy),
        "exploitability": None if audit.exploitability is None else float(audit.exploitability),
        "as_x": audit.as_x and _members_of_side(audit.as_x),
        "as_o": audit.as_o and _members_of_side(audit.as_o),
        "blunders": [{**b._asdict(), "board": b.board.notation} for b in audit.blunders],
        "errors": [
            {**e._asdict(), "board": e.board.notation, "kind": e.kind} for e in audit.errors
        ],
        "kinds": _count_kinds(audit),
        "unasked": audit.unasked,
        "sampled": audit.sampled,
    }


def _members_of_side(grade: SideAudit) -> dict[str, object]:
    odds = grade.versus_random._asdict()
    exact = isinstance(grade.versus_random.win, Fraction)
    return {
        **grade._asdict(),
        "versus_random": {name: float(chance) for name, chance in odds.items()},
        "exact_odds": {name: str(chance) for name, chance in odds.items()} if exact else None,
    }


def _count_kinds(audit: Audit) -> dict[str, int]:
    counts = Counter(error.kind for error in audit.errors)
    return {kind: counts[kind] for kind in KINDS}


def _always_fails_alike(audit: Audit) -> bool:
    """Return whether no answer counted, and all for one kind of error, from one line."""
    if audit.accuracy != 0 or audit.blunders or audit.unasked or len(audit.errors) < 2:
        return False
    sources = {
        (re.split(r"\W", cause)[0], *re.findall(r"\([^()]*:\d+\)$", cause))
        for cause in {error.cause for error in audit.errors}
    }
    return len(sources) == 1


def format_advice(audit: Audit) -> str | None:
    """Return the option that may mend a bot which always fails, if its error points to one."""
    cause = audit.errors[0].cause if _always_fails_alike(audit) else ""
    return next((advice for sign, advice in _ADVICE.items() if re.search(sign, cause)), None)


def report(audit: Audit, labels: MoveLabels = DEFAULT_LABELS, *, advises: bool = True) -> str:
    """Return the audit as text. If it `advises`, it may suggest another form of board."""
    return "\n\n".join(
        part if isinstance(part, str) else frame_text(part, labels)
        for part in _parts(audit, labels, advises)
    )


def _parts(audit: Audit, labels: MoveLabels, advises: bool = True) -> Iterator[str | Frame]:
    if _always_fails_alike(audit):
        yield f"It fails alike on all {len(audit.errors):,} positions. {_losses(audit)}"
        yield _failure(audit.errors[0])
        if advises and (advice := format_advice(audit)):
            yield f"{advice}\nIn Python, agents.adapt takes the same options."
        return
    if audit.unasked:
        yield (
            f"Not asked: {counted(audit.unasked, 'position')}, as it had to be stopped too often."
            "\nThey count as neither right nor wrong, so its accuracy is not known."
        )
    sides = {Player.X: audit.as_x, Player.O: audit.as_o}
    yield from (_side(side, grade, audit.rules, labels) for side, grade in sides.items() if grade)
    whole_games = any(sides.values()) and not audit.unasked
    if audit.blunders:
        yield _heading(audit.blunders, "blunder", whole_games)
        yield from (_blunder(audit, number, labels) for number in _most_urgent(audit.blunders))
    elif not audit.errors:
        is_complete = audit.accuracy is not None and not audit.sampled
        yield "No blunders." if is_complete else "No blunders were found."
    if audit.errors:
        yield f"{_heading(audit.errors, 'error', whole_games)} {_losses(audit)}"
        yield from (_failure(audit.errors[number]) for number in _most_urgent(audit.errors))
    yield "\n".join([*_measures(audit), audit.assumption])


def _losses(audit: Audit) -> str:
    kinds = ", ".join(f"{kind} {n:,}" for kind, n in _count_kinds(audit).items() if n)
    return f"Each counts as a loss.\nBy kind: {kinds}."


def _side(side: Player, grade: SideAudit, rules: Rules, labels: MoveLabels) -> str:
    odds = ", ".join(f"{name} {_chance(p)}" for name, p in grade.versus_random._asdict().items())
    if grade.shortest_loss is None:
        finding = "cannot be beaten" if grade.beatable is False else "no loss in the moves sampled"
        return f"As {side}: {finding}.\n  Against random: {odds}."
    plies = enumerate(grade.shortest_loss)
    moves = ", ".join(f"{'XO'[ply % 2]} {labels.label(move, rules)}" for ply, move in plies)
    if not Board.from_moves(grade.shortest_loss, rules).is_over:
        moves = f"{moves}, then it fails" if moves else "it fails on the empty board"
    lines = counted(len(grade.losing_lines), "line")
    if len(grade.losing_lines) == MOST_LOSING_LINES:
        lines = f"at least {lines}"
    finding = f"can be beaten, by {lines}.\n  The shortest: {moves}"
    return f"As {side}: {finding}.\n  Against random: {odds}."


def _measures(audit: Audit) -> Iterator[str]:
    if audit.accuracy is not None:
        yield f"Accuracy: {float(audit.accuracy):.2%}, where a move can throw the result away."
    if audit.exploitability is not None:
        yield f"Exploitability: {float(audit.exploitability):.4f}, what the best opponent gains."


def _chance(chance: Fraction | float) -> str:
    if isinstance(chance, Fraction) and 1 < chance.denominator < 10_000:
        return f"{float(chance):.1%} ({chance})"
    return f"{float(chance):.1%}"


def _heading(findings: Sequence[Blunder | Failure], noun: str, whole_games: bool) -> str:
    if not whole_games:
        return f"{counted(len(findings), noun)}."
    reached = sum(bool(finding.reached) for finding in findings)
    return f"{counted(len(findings), noun)}; its own play can lead to {reached:,}."


def _most_urgent(findings: Sequence[Blunder | Failure]) -> list[int]:
    numbers = sorted(range(len(findings)), key=lambda number: not findings[number].reached)
    return numbers[:_FINDINGS_SHOWN]


def _blunder(audit: Audit, number: int, labels: MoveLabels) -> Frame:
    board, move, best_moves, _ = blunder = audit.blunders[number]
    played = labels.label(move, board.rules)
    better = any_of([labels.label(best, board.rules) for best in best_moves])
    if audit.blunder_values:
        kept, left = audit.blunder_values[number]
        played, better = f"{played}, which {_VERBS[left]}", f"{better}, which {_VERBS[kept]}"
    caption = f"{_title(blunder)}\nIt plays {played}.\nBetter: {better}."
    return Frame(board, caption, bad=move, good=best_moves)


def _failure(failure: Failure) -> Frame:
    return Frame(failure.board, f"{_title(failure)}\n{brief(failure.cause)}")


def _title(finding: Blunder | Failure) -> str:
    title = f"{finding.board.turn} to move"
    if len(finding.board) <= _MOST_CELLS_IN_A_TITLE:
        title = f"{finding.board.notation}, {title}"
    return f"{title} (never reached)" if finding.reached is False else title
