"""What an audit finds, and how that reads: what is wrong, and what is better."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple, TypeVar

from ttt._formats.moves import DEFAULT_LABELS
from ttt._render.notebook import strip_html, text_html
from ttt._render.text import Frame, any_of, counted, frame_text
from ttt.agents.protocol import KINDS, brief, kind_of
from ttt.auditing.questions import known_values
from ttt.board import Board
from ttt.player import Player

FORMAT_ADVICE = (
    "If it has a board format of its own, give ttt audit its --style, --marks\n"
    "and --count-from, or in Python wrap it in agents.adapt."
)

_Finding = TypeVar("_Finding", "Blunder", "Failure")

_FINDINGS_SHOWN = 3
_MOST_CELLS_IN_A_TITLE = 36
_VERBS = {1: "wins", 0: "draws", -1: "loses", None: "is not proved"}


class Blunder(NamedTuple):
    """A `board` where the agent may throw away a win or a draw.

    `move` is its likeliest such move. `best_moves` are `solve`'s, or beyond 3×3 all that keep the
    result. `reached` tells whether the agent's own play can lead there, or it was given the board.
    It is ``None`` if that depends on a position which was not asked.
    """

    board: Board
    move: int
    best_moves: tuple[int, ...]
    reached: bool | None


class Failure(NamedTuple):
    """A `board` where the agent raised or chose an illegal move: the `cause`, and if `reached`."""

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

    `losing_lines` holds the opponent's moves in each game that it can lose, shortest first, and
    `shortest_loss` both sides' moves in the first of them, or ``None``.
    """

    beatable: bool
    losing_lines: tuple[tuple[int, ...], ...]
    shortest_loss: tuple[int, ...] | None
    versus_random: Odds


@dataclass(frozen=True, repr=False)
class Audit:
    """What `audit` found. It prints as a short report.

    `blunders` and `errors` list the positions to fix, earliest in the game first. `as_x` or `as_o`
    is ``None`` if that side was not graded. `assumption` says how the agent was read.

    `accuracy` is the mean chance that the agent keeps the result, where it can be thrown away.
    `exploitability` is what the best opponent gains a game: +1 a win, -1 a loss. Each is a fraction
    when exact, else a float, and ``None`` where it was not measured.

    `unasked` counts the positions that were left when a bot was given up. They are neither right
    nor wrong, and whatever depends on them is ``None``.
    """

    blunders: tuple[Blunder, ...]
    errors: tuple[Failure, ...]
    as_x: SideAudit | None
    as_o: SideAudit | None
    assumption: str
    # Release 1.0's pickles lack these two, and still equal a fresh audit of the same agent.
    accuracy: Fraction | float | None = field(default=None, compare=False)
    exploitability: Fraction | float | None = field(default=None, compare=False)
    unasked: int = 0

    def to_json(self) -> str:
        """Return the fields as JSON, with boards in notation and chances as floats."""
        import json  # keeps the first audit quick

        return json.dumps(members_of(self))

    def __repr__(self) -> str:
        return "\n\n".join(
            part if isinstance(part, str) else frame_text(part) for part in _parts(self)
        )

    def _repr_html_(self) -> str:
        html = []
        for _, run in groupby(_parts(self), type):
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


def always_fails_alike(audit: Audit) -> bool:
    """Return whether no answer counted, and all for one kind of error, from one line."""
    if audit.accuracy != 0 or audit.blunders or audit.unasked or len(audit.errors) < 2:
        return False
    sources = {
        (re.split(r"\W", cause)[0], *re.findall(r"\([^()]*:\d+\)$", cause))
        for cause in {error.cause for error in audit.errors}
    }
    return len(sources) == 1


def _parts(audit: Audit) -> Iterator[str | Frame]:
    if always_fails_alike(audit):
        yield f"It fails alike on all {len(audit.errors):,} positions. {_losses(audit)}"
        yield _failure(audit.errors[0])
        yield FORMAT_ADVICE
        return
    if audit.unasked:
        yield (
            f"Not asked: {counted(audit.unasked, 'position')}, as it had to be stopped too often."
            "\nThey count as neither right nor wrong."
        )
    sides = {Player.X: audit.as_x, Player.O: audit.as_o}
    yield from (_side(side, grade) for side, grade in sides.items() if grade)
    whole_games = any(sides.values()) and not audit.unasked
    if audit.blunders or not audit.errors:
        yield _heading(audit.blunders, "blunder", whole_games)
        yield from map(_blunder, _most_urgent(audit.blunders))
    if audit.errors:
        yield _heading(audit.errors, "error", whole_games) + f" {_losses(audit)}"
        yield from map(_failure, _most_urgent(audit.errors))
    yield "\n".join([*_measures(audit), audit.assumption])


def _losses(audit: Audit) -> str:
    kinds = ", ".join(f"{kind} {n:,}" for kind, n in _count_kinds(audit).items() if n)
    return f"Each counts as a loss.\nBy kind: {kinds}."


def _side(side: Player, grade: SideAudit) -> str:
    odds = ", ".join(f"{name} {_chance(p)}" for name, p in grade.versus_random._asdict().items())
    if grade.shortest_loss is None:
        return f"As {side}: cannot be beaten.\n  Against random: {odds}."
    moves = ", ".join(f"{'XO'[ply % 2]} {cell}" for ply, cell in enumerate(grade.shortest_loss))
    if not Board.from_moves(grade.shortest_loss).is_over:
        moves = f"{moves}, then it fails" if moves else "it fails on the empty board"
    return (
        f"As {side}: can be beaten, by {counted(len(grade.losing_lines), 'line')}.\n"
        f"  The shortest: {moves}.\n  Against random: {odds}."
    )


def _measures(audit: Audit) -> Iterator[str]:
    if audit.accuracy is not None:
        yield f"Accuracy: {float(audit.accuracy):.2%}, where a move can throw the result away."
    if audit.exploitability is not None:
        yield f"Exploitability: {float(audit.exploitability):.4f}, what the best opponent gains."


def _chance(chance: Fraction | float) -> str:
    short = isinstance(chance, Fraction) and 1 < chance.denominator < 10_000
    return f"{float(chance):.1%}" + (f" ({chance})" if short else "")


def _heading(findings: Sequence[Blunder | Failure], noun: str, whole_games: bool) -> str:
    if not findings:
        return f"No {noun}s."
    reach = f"; its own play can lead to {sum(bool(each.reached) for each in findings):,}"
    return f"{counted(len(findings), noun)}{reach * whole_games}."


def _most_urgent(findings: Sequence[_Finding]) -> list[_Finding]:
    return sorted(findings, key=lambda finding: not finding.reached)[:_FINDINGS_SHOWN]


def _blunder(blunder: Blunder) -> Frame:
    board, move, best_moves, _ = blunder
    by_move = known_values(board)
    name, *better = (DEFAULT_LABELS.label(each, board.rules) for each in (move, *best_moves))
    remarks = (
        f"{_title(blunder)}\nIt plays {name}, which {_VERBS[by_move[move]]}.\n"
        f"Better: {any_of(better)}, which {_VERBS[by_move[best_moves[0]]]}."
    )
    return Frame(board, remarks, bad=move, good=best_moves)


def _failure(failure: Failure) -> Frame:
    return Frame(failure.board, f"{_title(failure)}\n{brief(failure.cause)}")


def _title(finding: Blunder | Failure) -> str:
    board = finding.board
    notation = f"{board.notation}, " * (len(board) <= _MOST_CELLS_IN_A_TITLE)
    return f"{notation}{board.turn} to move" + " (never reached)" * (finding.reached is False)
