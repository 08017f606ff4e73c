"""An exact grade for any agent."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from fractions import Fraction
from functools import partial
from math import fsum

from ttt._runtime.checks import at_least
from ttt._runtime.tasks import results_of
from ttt.agents.asking import Response, find_agent, interrupted_at, responses_of
from ttt.agents.networks import BatchedAgent
from ttt.agents.protocol import Agent, policy_of
from ttt.auditing._strategy import Strategy
from ttt.auditing.questions import PositionSet, exam_for
from ttt.auditing.report import Audit, Blunder, Failure, Odds, SideAudit
from ttt.board import Board
from ttt.player import Player, as_player

_new_tuple = tuple.__new__  # twice as fast as a named tuple's class, for thousands
_CERTAIN = [{cell: 1} for cell in range(9)]


def audit(
    agent: Agent | str,
    *,
    side: int | str | None = None,
    samples: int = 1,
    boards: Iterable[Board] | None = None,
    workers: int = 1,
) -> Audit:
    """Grade an agent, or a built-in one's name, on every unfinished 3×3 position that X began.

    Given `boards`, of any rules, it asks about those alone. The grade is exact for a `policy` or a
    deterministic agent. A plain callable is asked `samples` times a position. A position where the
    agent raises or plays illegally counts as lost. `workers` boards are asked at once, on threads,
    which suits an agent that waits for a server.

    >>> audit("classic").as_o.losing_lines[0]
    (0, 7, 6, 8)
    """
    agent, samples = find_agent(agent), at_least(1, samples, "samples")
    workers = at_least(1, workers, "workers")
    exam = exam_for(None if side is None else as_player(side, "side"), boards)
    return run_audit(agent, exam, samples, workers)


def run_audit(agent: Agent, exam: PositionSet, samples: int, workers: int = 1) -> Audit:
    if workers == 1 or isinstance(agent, BatchedAgent):
        answers = list(responses_of(agent, exam.boards, samples))
    else:
        answers = []
        tasks = [partial(next, responses_of(agent, [board], samples)) for board in exam.boards]
        try:
            with closing(results_of(tasks, workers)) as results:
                answers.extend(results)
        except KeyboardInterrupt as stop:
            if waiting := exam.boards[len(answers) :]:
                interrupted_at(stop, waiting[0], "the agent")
            raise
    return graded(exam, answers, samples, by_policy=policy_of(agent) is not None)


class _Unasked(Exception):
    """A game has led to a position that the agent was not asked about."""


def graded(
    exam: PositionSet, answers: Sequence[Response], samples: int, *, by_policy: bool
) -> Audit:
    """Return the audit for the answers to the exam's first boards. The others were not asked."""
    unasked = len(exam.boards) - len(answers)
    padded = [*answers, *[None] * unasked]

    def choices(board: Board) -> Mapping[int, int]:
        answer = padded[exam.place_of_state[board.state]]
        if isinstance(answer, int):
            return _CERTAIN[answer]
        if answer is None:
            raise _Unasked
        return {} if isinstance(answer, str) else answer.weights

    strategies = {}
    # Whether a board that no strategy leads to is reached, by the side to move. A given one is.
    otherwise: dict[Player, bool | None] = dict.fromkeys(Player, None if exam.whole_sides else True)
    for side in exam.whole_sides:
        with suppress(_Unasked):
            strategies[side], otherwise[side] = Strategy(choices, side), False
    reached = set().union(*(strategy.reached for strategy in strategies.values()))

    scored = exam.scored
    blunders, errors, exact = [], [], True
    misses = 0  # the questions that it is sure to get wrong
    slips = []  # the chance of that, on the others
    for (board, best, bad, doubtful), place in zip(exam.questions, exam.places, strict=True):
        answer = padded[place]
        if isinstance(answer, int):
            if answer in bad:
                is_reached = board.state in reached or otherwise[board.turn]
                blunders.append(_new_tuple(Blunder, (board, answer, best, is_reached)))
                misses += 1
            elif answer in doubtful:
                misses += 1
        elif answer is None:
            scored -= bool(bad or doubtful)
        elif isinstance(answer, str):
            errors.append(Failure(board, answer, board.state in reached or otherwise[board.turn]))
            misses += bool(bad or doubtful)
        else:
            weights, exact = answer.weights, exact and answer.exact
            if played := [cell for cell in bad if cell in weights]:
                likeliest = max(played, key=weights.__getitem__)
                blunders.append(
                    Blunder(board, likeliest, best, board.state in reached or otherwise[board.turn])
                )
            if wrong := sum(weights.get(cell, 0) for cell in bad + doubtful):
                slips.append(Fraction(wrong, sum(weights.values())))

    number = Fraction if exact else float
    right = scored - misses - (sum(slips, Fraction()) if exact else fsum(slips))
    gains = [strategy.exploitability for strategy in strategies.values()]
    is_whole = 0 < len(gains) == len(exam.whole_sides)
    as_x, as_o = (
        _side_audit(strategies[side], exact) if side in strategies else None for side in Player
    )
    return Audit(
        blunders=tuple(blunders),
        errors=tuple(errors),
        as_x=as_x,
        as_o=as_o,
        assumption=_method(by_policy, samples, exact) + _scope(exam),
        accuracy=right / scored if scored else None,
        exploitability=number(Fraction(sum(gains), len(gains))) if is_whole else None,
        unasked=unasked,
    )


def _side_audit(strategy: Strategy, exact: bool) -> SideAudit:
    chances = strategy.win, 1 - strategy.win - strategy.loss, strategy.loss
    return SideAudit(
        beatable=bool(strategy.losing_lines),
        losing_lines=strategy.losing_lines,
        shortest_loss=strategy.shortest_loss(),
        versus_random=Odds(*chances) if exact else Odds(*map(float, chances)),
    )


def _method(by_policy: bool, samples: int, exact: bool) -> str:
    if by_policy:
        return "Graded by its policy, exactly."
    if samples == 1:
        return "Asked once a position, and assumed always to answer the same."
    asked = f"Asked {samples} times a position"
    if exact:
        return f"{asked}. It never varied, and is assumed never to."
    return f"{asked}. Its answers varied, so the odds are estimates and rare moves may be missed."


def _scope(exam: PositionSet) -> str:
    given = "" if exam.whole_sides else f" Positions: {len(exam.boards):,}."
    doubts = " Some moves were not proved: these are no blunders, but add nothing to the accuracy."
    return given + doubts * exam.has_doubts
