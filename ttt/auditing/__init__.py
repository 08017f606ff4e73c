"""Where an agent or a game went wrong: audits, reviews and puzzles."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, chain, compress, islice
from math import fsum, lcm
from operator import contains, mul, not_
from typing import TypeAlias

from ttt._runtime.checks import at_least
from ttt._runtime.control import Deadline
from ttt.agents.protocol import Agent
from ttt.agents.wrapper import Distribution, Survey, WrappedAgent, wrap
from ttt.auditing.position_sets import (
    SECONDS_A_BOARD,
    PositionSet,
    every_position,
    given_positions,
    puzzles,
    sides_of,
)
from ttt.auditing.report import MOST_LOSING_LINES, Audit, Blunder, Failure, Odds, SideAudit
from ttt.auditing.reviews import Review, Verdict, review
from ttt.board import Board
from ttt.player import Player
from ttt.rules import STANDARD, Rules, as_rules

__all__ = [
    "Audit",
    "Blunder",
    "Failure",
    "Odds",
    "Review",
    "SideAudit",
    "Verdict",
    "audit",
    "puzzles",
    "review",
]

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


def _strategies(positions: PositionSet, survey: Survey) -> dict[Player, "Strategy"]:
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
    positions: PositionSet, survey: Survey, strategies: dict[Player, "Strategy"], by_policy: bool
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


def _side_audit(strategy: "Strategy", is_exact: bool, is_sampled: bool) -> SideAudit:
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


# What an agent's choices come to, over whole games.

Chance: TypeAlias = int | Fraction

# The weight of each move on a board. No move at all means that the agent fails there, and loses.
Choices: TypeAlias = Callable[[Board], Mapping[int, int]]

# From some position: the chances of a win and of a loss against random moves, what the best
# opponent gains, and a mask whose bit n says that the opponent can win in a line of n moves.
Prospect: TypeAlias = tuple[Chance, Chance, Chance, int]

# One of the opponent's moves, that mask after it, and the boards on which it may move next.
Branch: TypeAlias = tuple[int, int, frozenset[Board]]


class Strategy:
    """One side's choices against every opponent, from the empty board `start`.

    `branching` has a number for each ply that every count of legal moves there divides. A chance
    is kept as a multiple of the product of those still to come. It is then a whole number for a
    deterministic agent, and whole numbers are many times as fast as fractions.
    """

    def __init__(
        self, choices: Choices, side: Player, start: Board, branching: Sequence[int]
    ) -> None:
        self._choices, self._side, self._start, self._branching = choices, side, start, branching
        certainty = list(accumulate(reversed(branching), mul, initial=1))[::-1]  # by ply
        self._endings: list[dict[Player | None, Prospect]] = [
            {side: (sure, 0, -1, 0), None: (0, 0, 0, 0), side.other: (0, sure, 1, 1)}
            for sure in certainty
        ]
        self._successors: dict[Board, list[Board]] = {}
        self._prospects: dict[Board, Prospect] = {}
        self._branches: dict[frozenset[Board], list[Branch]] = {}
        self.reached: list[Board] = []  # where the agent may have to move
        for ply, boards in reversed(list(enumerate(self._explore()))):
            self._judge(boards, ply)

        wins, losses, self.exploitability, lengths = self._prospects[start]
        self.win, self.loss = (Fraction(n, certainty[0]) for n in (wins, losses))
        first_boards = frozenset([start] if side is Player.O else self._successors.get(start, ()))
        lines = (
            self._lines(first_boards, length)
            for length in range(lengths.bit_length())
            if lengths >> length & 1
        )
        self.losing_lines = tuple(islice(chain.from_iterable(lines), MOST_LOSING_LINES))

    def _explore(self) -> list[Collection[Board]]:
        """Return the boards that can arise, ply by ply, and note the successors of each."""
        plies: list[Collection[Board]] = []
        boards = {self._start: None}
        while boards:
            plies.append(boards)
            following: list[Board] = []
            for board in boards:
                if board.is_over:
                    continue
                moves: Iterable[int] = board.legal_moves
                if board.turn is self._side:
                    moves = self._choices(board)
                    self.reached.append(board)
                self._successors[board] = successors = [*map(board.play, moves)]
                following += successors
            boards = dict.fromkeys(following)
        return plies

    def _judge(self, boards: Iterable[Board], ply: int) -> None:
        """Work out the prospects of one ply's boards from those of the next."""
        for board in boards:
            if board.is_over:
                self._prospects[board] = self._endings[ply][board.winner]
            elif board.turn is self._side:
                self._prospects[board] = self._before_own_move(board, ply)
            else:
                self._prospects[board] = self._before_opponents_move(board, ply)

    def _before_own_move(self, board: Board, ply: int) -> Prospect:
        successors, scale = self._successors[board], self._branching[ply]
        if len(successors) == 1:
            won, lost, gain, lengths = self._prospects[successors[0]]
            return scale * won, scale * lost, gain, lengths
        if not successors:
            return self._endings[ply][self._side.other]
        return _mean([self._prospects[after] for after in successors], self._choices(board), scale)

    def _before_opponents_move(self, board: Board, ply: int) -> Prospect:
        wins: Chance = 0
        losses: Chance = 0
        most_gain: Chance = -1
        all_lengths, successors = 0, self._successors[board]
        for after in successors:
            won, lost, gain, lengths = self._prospects[after]
            wins += won
            losses += lost
            all_lengths |= lengths
            if gain > most_gain:
                most_gain = gain
        scale = self._branching[ply] // len(successors)
        return scale * wins, scale * losses, most_gain, all_lengths << 1

    def _lines(self, boards: frozenset[Board], length: int) -> Iterator[tuple[int, ...]]:
        """Yield in order the opponent's lines of this length that can win from any of the boards.

        A line does not say what the agent played, so one line may lead to many boards.
        """
        if length == 0:
            yield ()
            return
        if boards not in self._branches:
            self._branches[boards] = self._branches_from(boards)
        for move, lengths, following in self._branches[boards]:
            if lengths >> (length - 1) & 1:
                for rest in self._lines(following, length - 1):
                    yield move, *rest

    def _branches_from(self, boards: frozenset[Board]) -> list[Branch]:
        lengths: dict[int, int] = {}
        following: dict[int, set[Board]] = {}
        for board in boards:
            for move, after in zip(board.legal_moves, self._successors.get(board, ()), strict=True):
                if mask := self._prospects[after][3]:
                    lengths[move] = lengths.get(move, 0) | mask
                    following.setdefault(move, set()).update(self._successors.get(after, ()))
        return [(move, lengths[move], frozenset(following[move])) for move in sorted(lengths)]

    def shortest_loss(self) -> tuple[int, ...] | None:
        """Return both sides' moves in the first of the shortest games that the agent can lose."""
        if not self.losing_lines:
            return None
        games: dict[Board, tuple[int, ...]] = {self._start: ()}
        while True:
            following: dict[Board, tuple[int, ...]] = {}
            for board, moves in games.items():
                if self._is_lost(board):
                    return moves
                if board.turn is not self._side:
                    turn = len(moves) // 2
                    choices = set(self.losing_lines[0][turn : turn + 1])
                else:
                    choices = set() if board.is_over else set(self._choices(board))
                for move in filter(choices.__contains__, board.legal_moves):
                    following.setdefault(board.play(move), (*moves, move))
            games = following

    def _is_lost(self, board: Board) -> bool:
        if board.is_over:
            return board.winner is self._side.other
        return board.turn is self._side and not self._choices(board)


def _mean(prospects: Sequence[Prospect], weights: Mapping[int, int], scale: int) -> Prospect:
    wins, losses, gains, masks = zip(*prospects, strict=True)
    all_lengths = 0
    for lengths in masks:
        all_lengths |= lengths

    def mean(values: Sequence[Chance], times: int) -> Fraction:
        # One common denominator is several times as fast as a sum of fractions.
        common = lcm(*[value.denominator for value in values])
        numerators = [value.numerator * (common // value.denominator) for value in values]
        total = sum(map(mul, numerators, weights.values()))
        return Fraction(times * total, common * sum(weights.values()))

    return mean(wins, scale), mean(losses, scale), mean(gains, 1), all_lengths
