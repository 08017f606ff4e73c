"""An exact grade for any agent."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from math import fsum
from operator import contains, not_

from ttt._runtime.checks import at_least
from ttt._runtime.control import Deadline
from ttt.agents.protocol import Agent
from ttt.agents.wrapper import Distribution, Survey, WrappedAgent, wrap
from ttt.auditing._strategy import Strategy
from ttt.auditing.position_sets import (
    SECONDS_A_BOARD,
    PositionSet,
    every_position,
    given_positions,
    sides_of,
)
from ttt.auditing.report import Audit, Blunder, Failure, Odds, SideAudit
from ttt.board import Board
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules

_new_tuple = tuple.__new__  # twice as fast as a named tuple's class, for thousands


def audit(
    agent: Agent | str,
    *,
    rules: Rules | None = None,
    side: int | str | None = None,
    samples: int = 1,
    boards: Iterable[Board] | None = None,
    workers: int = 1,
    time_limit: float | None = SECONDS_A_BOARD,
) -> Audit:
    """Grade an agent, or a built-in one's name, on every unfinished position that X began.

    The game is 3×3 unless `rules` are given. Raises `ValueError` if it has more than 100,000
    positions. Given `boards`, of any game, the audit asks about those alone, and searches each for
    up to `time_limit` seconds. With `side`, it asks only where that side is to move.

    The grade is exact for an agent that has a `policy` or is deterministic. A plain callable is
    called `samples` times for each position, and more often if it turns out to be random. A
    position where the agent raises or plays illegally counts as lost. `workers` boards are asked
    at once, on threads, which suits an agent that waits for a server.

    >>> audit("classic").as_o.losing_lines[0]
    (0, 7, 6, 8)
    """
    wrapped, rules = wrap(agent), None if rules is None else as_rules(rules)
    samples, workers = at_least(1, samples, "samples"), at_least(1, workers, "workers")
    sides, seconds = sides_of(side), Deadline(time_limit).seconds
    if boards is None:
        wrapped.require_can_play(rules or STANDARD)
        return run_audit(wrapped, every_position(rules or STANDARD, sides), samples, workers)
    positions = given_positions(boards, sides, seconds)
    for their_rules in {board.rules for board in positions.boards}:
        if rules not in (None, their_rules):
            raise ValueError(f"a board has {their_rules}, but the rules given are {rules}")
    return run_audit(wrapped, positions, samples, workers)


def run_audit(agent: WrappedAgent, positions: PositionSet, samples: int, workers: int = 1) -> Audit:
    survey = agent.survey(positions.boards, samples, workers)
    strategies = _strategies(positions, survey)
    # Before the report says that it cannot be beaten, the agent has to repeat those moves.
    unbeaten = [board for each in strategies.values() if not each.loss for board in each.reached]
    if unbeaten and not (agent.has_policy or survey.is_random):
        confirmed = agent.confirm(survey, [positions.place_of[b] for b in unbeaten], workers)
        if confirmed is not survey:
            survey, strategies = confirmed, _strategies(positions, confirmed)
    return _grade(positions, survey, strategies, agent.has_policy)


def _strategies(positions: PositionSet, survey: Survey) -> dict[Player, Strategy]:
    """Return the strategy of each side whose games lead only to positions that were asked."""

    def choices(board: Board) -> Mapping[int, int]:
        response = survey.responses[positions.place_of[board]]  # an `IndexError` if not asked
        if isinstance(response, int):
            return {response: 1}
        return {} if isinstance(response, str) else response.weights

    strategies, start = {}, Board(positions.boards[0].rules)
    for side in positions.whole_sides:
        with suppress(IndexError):
            strategies[side] = Strategy(choices, side, start, positions.branching)
    return strategies


def _grade(
    positions: PositionSet, survey: Survey, strategies: dict[Player, Strategy], by_policy: bool
) -> Audit:
    unasked = len(positions.boards) - len(survey.responses)
    responses = [*survey.responses, *[None] * unasked]
    reached = {board for strategy in strategies.values() for board in strategy.reached}
    # What `reached` is for the other boards, by the side to move. A board that was given counts.
    otherwise: dict[Player, bool | None] = dict.fromkeys(Player, True)
    otherwise |= {side: False if side in strategies else None for side in positions.whole_sides}

    blunders, blunder_values, errors = [], [], []
    certain_misses, is_exact = 0, not survey.is_random
    misses: list[Fraction] = []  # the chances of a wrong answer, where that is not certain
    unknowns: list[Fraction] = []  # the chances of an answer that cannot be judged
    # Most answers are right, and these iterators pass over them without running any Python.
    answers = list(map(responses.__getitem__, positions.places))
    are_suspect = map(not_, map(contains, positions.right_moves, answers))
    for question, response in compress(zip(positions.questions, answers, strict=True), are_suspect):
        board, value, best_moves, worse, unjudged = question
        is_reached = board in reached or otherwise[board.turn]
        blunder: int | None = None
        if isinstance(response, int):
            if response in worse:
                blunder, certain_misses = response, certain_misses + 1
            elif response in unjudged:
                unknowns.append(Fraction(1))
        elif isinstance(response, str):
            errors.append(Failure(board, response, is_reached))
            certain_misses += bool(worse or unjudged)
        elif isinstance(response, Distribution):
            weights, is_exact = response.weights, is_exact and response.exact
            for moves, chances in (worse, misses), (unjudged, unknowns):
                if weight := sum(weights.get(move, 0) for move in moves):
                    chances.append(Fraction(weight, sum(weights.values())))
            played = [move for move in worse if move in weights]
            blunder = max(played, key=weights.__getitem__, default=None)
        if blunder is not None:
            blunders.append(_new_tuple(Blunder, (board, blunder, best_moves, is_reached)))
            blunder_values.append((value, worse[blunder]))

    assumption, accuracy = _method(survey, by_policy), None
    if not positions.whole_sides:
        assumption += f" Positions: {len(positions.boards):,}."
    if positions.scored and not unasked:
        missed = certain_misses + (sum(misses, Fraction()) if is_exact else fsum(misses))
        accuracy = (positions.scored - missed) / positions.scored
        if unknowns:
            least = accuracy - sum(unknowns) / positions.scored
            assumption += (
                f"\nOn {len(unknowns):,} of them its move was proved neither right nor wrong, "
                f"so its accuracy lies between {abs(float(least)):.2%} and {float(accuracy):.2%}."
            )
            accuracy = None

    exploitability: Fraction | float | None = None
    if 0 < len(strategies) == len(positions.whole_sides):
        gain = Fraction(sum(each.exploitability for each in strategies.values()), len(strategies))
        exploitability = gain if is_exact else float(gain)
    sides = {
        side: _side_audit(strategy, is_exact, survey.is_random)
        for side, strategy in strategies.items()
    }
    return Audit(
        blunders=tuple(blunders),
        errors=tuple(errors),
        as_x=sides.get(Player.X),
        as_o=sides.get(Player.O),
        assumption=assumption,
        accuracy=accuracy,
        exploitability=exploitability,
        unasked=unasked,
        blunder_values=tuple(blunder_values),
        sampled=survey.is_random,
        rules=positions.boards[0].rules,
    )


def _side_audit(strategy: Strategy, is_exact: bool, is_sampled: bool) -> SideAudit:
    chances = strategy.win, 1 - strategy.win - strategy.loss, strategy.loss
    return SideAudit(
        beatable=True if strategy.losing_lines else None if is_sampled else False,
        losing_lines=strategy.losing_lines,
        shortest_loss=strategy.shortest_loss(),
        versus_random=Odds(*chances) if is_exact else Odds(*map(float, chances)),
    )


def _method(survey: Survey, by_policy: bool) -> str:
    if by_policy:
        return "Graded by its policy, exactly."
    if survey.is_random:
        return (
            f"It plays at random, so it was sampled, up to {survey.samples} times a position.\n"
            "The figures are estimates, and rare moves may have been missed."
        )
    asked = "once" if survey.samples == 1 else f"{survey.samples} times"
    return f"Asked {asked} a position. It never varied, and is assumed never to."
