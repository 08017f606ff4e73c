"""Plays every agent against every other, and rates them, each with its margin of error."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import combinations, permutations
from operator import mul
from random import Random
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ttt._runtime.checks import at_least, escaped, flag, optional_seed, short_repr
from ttt._runtime.control import checkpoint, cores, counting_from, results_from, results_of
from ttt.agents.protocol import Agent, brief
from ttt.agents.wrapper import wrap
from ttt.board import Board, require_unfinished
from ttt.game import Game
from ttt.player import Player
from ttt.simulation.matches import Match, PlayedGame, Tally, starting_boards, total_of

if TYPE_CHECKING:
    from concurrent.futures import Executor


Pair: TypeAlias = tuple[str, str]
_Matrix: TypeAlias = list[list[float]]

_NO_GAMES = Tally(0, 0, 0)
_ELO_PER_LOG_ODDS = 400 / math.log(10)
_MOST_STEPS = 1000
_SETTLED = 1e-9
_NORMAL_975 = 1.959964
_STUDENT_975 = (math.inf, 12.706, 4.303, 3.182, 2.776, 2.571)  # by degrees of freedom


class MatchResult(NamedTuple):
    """The `tally` of one ordered pair's games, and the games that are `rated`, by opening.

    A game that was only repeated is rated once. `forfeits` and `causes` are by name.
    """

    tally: Tally
    rated: Sequence[Tally]
    forfeits: Mapping[str, int] = {}
    causes: Mapping[str, str] = {}


class Standings:
    """A tournament's results. It prints as a table.

    ``tallies[x, o]`` is the `Tally` of one ordered pair. ``elo[name]`` is the likeliest rating,
    best first, with a mean of 0. ``Standings(tallies)`` rates results from elsewhere, taking each
    game as independent.
    """

    tallies: dict[Pair, Tally]
    """The results of each ordered pair ``(x, o)``, with every game counted."""

    def __init__(self, tallies: Mapping[Pair, Tally]) -> None:
        self.tallies = {pair: Tally(*tally) for pair, tally in tallies.items()}

    @classmethod
    def _of_matches(cls, matches: Mapping[Pair, MatchResult]) -> "Standings":
        standings = cls({pair: match.tally for pair, match in matches.items()})
        standings._matches = dict(matches)
        return standings

    @cached_property
    def elo(self) -> dict[str, float]:
        """Each name's rating, best first. One with no games comes last, and is only a guess."""
        ratings = {name: self._fit.elo(name) for name in self._names}
        order = sorted(ratings, key=lambda n: (not any(self._record(n)), -round(ratings[n], 6)))
        return {name: ratings[name] for name in order}

    @cached_property
    def margin(self) -> dict[str, float]:
        """Half the width of each rating's 95% interval. It is infinite if nothing is known."""
        return {n: self._fit.margin(n) if any(self._record(n)) else math.inf for n in self.elo}

    @property
    def repeated(self) -> tuple[Pair, ...]:
        """The ordered pairs that only repeated one game from a start, which is rated once."""
        matches = self._matches.items()
        return tuple(pair for pair, m in matches if sum(map(sum, m.rated)) < sum(m.tally))

    @property
    def forfeits(self) -> dict[str, int]:
        """How many games each name lost by failing to move."""
        matches = self._matches.values()
        return {name: sum(match.forfeits.get(name, 0) for match in matches) for name in self._names}

    @property
    def causes(self) -> dict[str, str]:
        """The first cause of a forfeit, for each name that has one."""
        matches = reversed(self._matches.values())
        return {name: cause for match in matches for name, cause in match.causes.items()}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Standings):
            return NotImplemented
        return self.tallies == other.tallies and self.repeated == other.repeated

    def __repr__(self) -> str:
        rows, causes = list(self._rows()), self.causes
        first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
        remarks = ["", *(brief(causes.get(name, "")) for name in self.elo)]
        lines = [
            "  ".join([name.ljust(first), *map(str.rjust, figures, others), remark]).rstrip()
            for (name, *figures), remark in zip(rows, remarks, strict=True)
        ]
        return "\n".join([*lines, "", self._note()] if self.repeated else lines)

    def _repr_html_(self) -> str:
        from html import escape

        from ttt._render.notebook import table_html

        header, *rows = self._rows()
        note = f"<p>{escape(self._note())}</p>" if self.repeated else ""
        return table_html(header, rows) + note

    @cached_property
    def _matches(self) -> dict[Pair, MatchResult]:
        return {pair: MatchResult(tally, [tally]) for pair, tally in self.tallies.items()}

    @cached_property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(name for pair in self.tallies for name in pair))

    @cached_property
    def _fit(self) -> "_BradleyTerry":
        return _BradleyTerry(self._names, {pair: m.rated for pair, m in self._matches.items()})

    def _record(self, name: str) -> tuple[int, int, int]:
        """Return the wins, draws and losses of one name, on both sides."""
        wins = draws = losses = 0
        for other in self._names:
            as_x = self.tallies.get((name, other), _NO_GAMES)
            as_o = self.tallies.get((other, name), _NO_GAMES)
            wins += as_x.x_wins + as_o.o_wins
            draws += as_x.draws + as_o.draws
            losses += as_x.o_wins + as_o.x_wins
        return wins, draws, losses

    def _rows(self) -> Iterator[list[str]]:
        forfeits = self.forfeits if self.causes else {}
        header = ["Agent", "Elo", "+/-", "Wins", "Draws", "Losses", "Score"]
        yield [*header, "Forfeits"] if forfeits else header
        for name, elo in self.elo.items():
            wins, draws, losses = record = self._record(name)
            rating = score = "-"
            if any(record):
                rating, score = f"{round(elo):+}", f"{(wins + draws / 2) / sum(record):.1%}"
            margin = f"{self.margin[name]:.0f}" if self.margin[name] < math.inf else "-"
            row = [escaped(name), rating, margin, f"{wins:,}", f"{draws:,}", f"{losses:,}", score]
            yield [*row, f"{forfeits[name]:,}"] if forfeits else row

    def _note(self) -> str:
        pairs = f"{len(self.repeated)} of the {len(self.tallies)} ordered pairs"
        if self._fit.openings > 1:
            return (
                f"{pairs} repeated a game from an opening, which the ratings count once.\n"
                "To learn more, give more openings rather than more games."
            )
        return (
            f"{pairs} played the same game every time, which the ratings count once.\n"
            "To vary the games, give openings: --openings N, or openings=ttt.openings(rules, n)."
        )


class _BradleyTerry:
    """The likeliest strengths in the Bradley-Terry model, in which a draw is half a win.

    Each pair is granted one more drawn game, which keeps a rating finite after a clean sweep.
    """

    def __init__(self, names: list[str], games: Mapping[Pair, Sequence[Tally]]) -> None:
        """`games` has each ordered pair's results by opening."""
        self._places = {name: place for place, name in enumerate(names)}
        self._games = {(self._places[x], self._places[o]): each for (x, o), each in games.items()}
        self.openings = max(map(len, games.values()), default=1)
        self._size = len(names)
        self._points: Counter[tuple[int, int]] = Counter()  # in halves, that one took from another
        for (x, o), tallies in self._games.items():
            for x_wins, o_wins, draws in tallies:
                self._points.update({(x, o): 2 * x_wins + draws, (o, x): 2 * o_wins + draws})
        self._strengths = self._likeliest_strengths()

    def elo(self, name: str) -> float:
        mean = math.fsum(self._strengths) / self._size
        return (self._strengths[self._places[name]] - mean) * _ELO_PER_LOG_ODDS

    def margin(self, name: str) -> float:
        """Return the sandwich estimate, which measures the scatter of the games themselves.

        The model's own variance would ignore draws, and that one side or opening may be better.
        """
        effects = self._effects[self._places[name]]
        # The granted games keep the margin wide when few games all end alike.
        variance = sum((one - other) ** 2 for one, other in combinations(effects, 2)) / 4
        if self.openings > 1:
            samples = [sum(map(mul, effects, surpluses)) for surpluses in self._surpluses]
            variance += self.openings * _variance(samples)
            quantile = _student_quantile(self.openings - 1)
        else:
            for (x, o), (tally,) in self._games.items():
                variance += (effects[x] - effects[o]) ** 2 * _sum_of_squares(tally)
            quantile = _NORMAL_975
        return quantile * math.sqrt(variance) * _ELO_PER_LOG_ODDS

    @cached_property
    def _effects(self) -> _Matrix:
        """For each rating, what one more point for each player would add to it."""
        _, curvature = self._derivatives(self._strengths)
        places = range(self._size)
        from_the_mean = [[(i == j) - 1 / self._size for j in places] for i in places]
        return _solve(curvature, from_the_mean)

    @cached_property
    def _surpluses(self) -> _Matrix:
        """For each opening, how many more points each player took than its rating expects."""
        surpluses = [[0.0] * self._size for _ in range(self.openings)]
        for (x, o), tallies in self._games.items():
            expected = _chance(self._strengths[x] - self._strengths[o])
            for by_player, tally in zip(surpluses, tallies, strict=True):
                surplus = tally.x_wins + tally.draws / 2 - expected * sum(tally)
                by_player[x] += surplus
                by_player[o] -= surplus
        return surpluses

    def _likeliest_strengths(self) -> list[float]:
        """Newton's method, with steps of at most 1."""
        strengths = [0.0] * self._size
        for _ in range(_MOST_STEPS):
            slope, curvature = self._derivatives(strengths)
            (step,) = _solve(curvature, [slope])
            longest = max(map(abs, step))
            strengths = [
                old + gain / max(1, longest) for old, gain in zip(strengths, step, strict=True)
            ]
            if longest < _SETTLED:
                break
        return strengths

    def _derivatives(self, strengths: list[float]) -> tuple[list[float], _Matrix]:
        """Return the gradient of the log-likelihood, and minus its Hessian."""
        slope, curvature = [0.0] * self._size, [[0.0] * self._size for _ in strengths]
        for i, j in permutations(range(self._size), 2):
            won, lost = (self._points[i, j] + 1) / 2, (self._points[j, i] + 1) / 2
            lead = strengths[i] - strengths[j]
            wins, loses = _chance(lead), _chance(-lead)
            slope[i] += won * loses - lost * wins
            curvature[i][j] = -(won + lost) * wins * loses
            curvature[i][i] -= curvature[i][j]
        return slope, curvature


def _chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead))


def _variance(samples: list[float]) -> float:
    mean = math.fsum(samples) / len(samples)
    return sum((sample - mean) ** 2 for sample in samples) / (len(samples) - 1)


def _sum_of_squares(tally: Tally) -> float:
    """Return how far the points of the games lie from their mean, squared and summed."""
    x_wins, o_wins, draws = tally
    return (x_wins * o_wins + draws * (x_wins + o_wins) / 4) / max(sum(tally), 1)


def _student_quantile(freedom: int) -> float:
    """Return the 97.5% point of Student's t, beyond the table by the Cornish-Fisher series."""
    if freedom < len(_STUDENT_975):
        return _STUDENT_975[freedom]
    z = _NORMAL_975
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def _solve(curvature: _Matrix, targets: _Matrix) -> _Matrix:
    """Return the vector that the matrix takes to each of `targets`, by Gauss-Jordan elimination.

    Only differences of strength count, so the last one is held at 0. What is left of the matrix is
    positive definite, so no rows need swapping.
    """
    rows = [[*row[:-1], *(target[i] for target in targets)] for i, row in enumerate(curvature[:-1])]
    for i, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                factor = row[i] / pivot[i]
                row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    columns = range(len(rows), len(rows) + len(targets))
    return [[*(row[column] / row[i] for i, row in enumerate(rows)), 0.0] for column in columns]


_Played: TypeAlias = tuple[MatchResult, list[PlayedGame]]

_EMPTY = Board()


def tournament(
    agents: Iterable[str] | Mapping[str, Agent | str],
    games: int = 100,
    *,
    board: Board = _EMPTY,
    openings: Iterable[Board] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    executor: "Executor | None" = None,
    forfeit: bool = False,
    record: Callable[[Game], object] | None = None,
) -> Standings:
    """Have each ordered pair play `games` games, as `simulate` does, and rate the agents.

    `agents` is a list of built-in names, or a dict of agents by name. Every pair starts from the
    same `openings`, so each is played with both colours. With `forfeit`, an agent that raises or
    plays illegally loses that game, where otherwise the tournament would stop. `record`, if given,
    is called with each `Game`, whose tags name the players.

    With an `executor`, each ordered pair's games are one task. The result is the same as without
    it, unless an agent of yours remembers earlier games or has random numbers of its own.

    >>> list(tournament(["random", "perfect", "easy"], seed=1).elo)
    ['perfect', 'easy', 'random']
    """
    starts = list(map(require_unfinished, starting_boards(board, openings)))
    field = entrants(agents.items() if isinstance(agents, Mapping) else _by_name(agents), starts)
    if record is not None and not callable(record):
        raise TypeError(f"record must be a function that takes a Game, not {short_repr(record)}")
    terms = _Terms(
        at_least(1, games, "games"),
        starts,
        optional_seed(seed),
        None if threads is None else at_least(1, threads, "threads"),
        flag(forfeit, "forfeit"),
        keeps_games=record is not None,
    )
    tasks = {
        (x, o): partial(_play_match, (x, o), field[x], field[o], terms)
        for x, o in permutations(field, 2)
    }
    if executor is not None:
        played = dict(zip(tasks, results_from(executor, list(tasks.values())), strict=True))
    elif hosted := {name for name, agent in field.items() if wrap(agent).is_hosted}:
        played = _play_on_threads(tasks, hosted, min(threads or cores(), cores()))
    else:
        played = _play_in_order(tasks, terms.games)

    if record is not None:
        for x, o in tasks:
            for game in map(PlayedGame.as_game, played[x, o][1]):
                game.tags.update(x=x, o=o)
                record(game)
    return Standings._of_matches({pair: played[pair][0] for pair in tasks})


def entrants(
    entries: Iterable[tuple[str, Agent | str]], starts: Sequence[Board]
) -> dict[str, Agent | str]:
    """Return the agents by name, having refused what would stop the tournament halfway."""
    field: dict[str, Agent | str] = {}
    for name, agent in entries:
        if not isinstance(name, str):
            raise TypeError(
                f"a name is text, not {short_repr(name)}; give your own agents in a dict"
            )
        if name in field:
            raise ValueError(f"{short_repr(name)} is entered twice")
        for start in starts:
            wrap(agent).require_can_play(start)
        field[name] = agent
    if len(field) < 2:
        raise ValueError(f"a tournament needs at least 2 agents, not {len(field)}")
    return field


def _by_name(agents: Iterable[str]) -> list[tuple[str, str]]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list of names or a dict, not {short_repr(agents)}")
    return [(name, name) for name in agents]


class _Terms(NamedTuple):
    """What every match of a tournament has in common."""

    games: int
    starts: list[Board]
    seed: int | None
    threads: int | None
    forfeit: bool
    keeps_games: bool


def _play_match(names: Pair, x: Agent | str, o: Agent | str, terms: _Terms) -> _Played:
    # A pair's games depend on their names, and not on who else takes part.
    seed = None if terms.seed is None else Random(ascii((hex(terms.seed), *names))).getrandbits(64)
    x, o = (
        wrap(agent).for_match(None if seed is None else f"{seed:x}{side}")
        for side, agent in zip(Player, (x, o), strict=True)
    )
    match = Match(x, o, terms.games, terms.starts, seed, forfeit=terms.forfeit)
    # An opening that is listed twice is still one sample, but it would be two series.
    are_distinct = len({series.start for series in match.series}) == len(match.series)
    if match.series and are_distinct and not terms.keeps_games:
        return _count_in_bulk(match, terms.threads), []
    return _count_game_by_game(match, dict(zip(Player, names, strict=True)), terms.keeps_games)


def _count_in_bulk(match: Match, threads: int | None) -> MatchResult:
    """Only where all games ended alike is it worth playing them again to compare their moves."""
    tallies = match.series_tallies(threads)
    rated = [
        _once(tally) if max(tally) == sum(tally) and series.is_one_game() else tally
        for series, tally in zip(match.series, tallies, strict=True)
    ]
    return MatchResult(total_of(tallies), rated)


def _count_game_by_game(match: Match, names: dict[Player, str], keeps_games: bool) -> _Played:
    winners: dict[Board, Counter[Player | None]] = {}
    first_games: dict[Board, PlayedGame] = {}
    varied: set[Board] = set()
    forfeits: Counter[str] = Counter()
    causes: dict[str, str] = {}
    kept = []
    for game in match.games():
        winners.setdefault(game.start, Counter())[game.winner] += 1
        if game.moves != first_games.setdefault(game.start, game).moves:
            varied.add(game.start)
        if game.forfeit and game.winner:
            loser = names[game.winner.other]
            forfeits[loser] += 1
            causes.setdefault(loser, game.forfeit)
        if keeps_games:
            kept.append(game)
    tallies = {start: Tally(n[Player.X], n[Player.O], n[None]) for start, n in winners.items()}
    rated = [tally if start in varied else _once(tally) for start, tally in tallies.items()]
    return MatchResult(total_of(tallies.values()), rated, forfeits, causes), kept


def _once(tally: Tally) -> Tally:
    """Return the tally of a game that was only repeated, as if it had been played once."""
    return Tally(*(min(count, 1) for count in tally))


def _play_in_order(tasks: Mapping[Pair, Callable[[], _Played]], games: int) -> dict[Pair, _Played]:
    played: dict[Pair, _Played] = {}
    for pair, task in tasks.items():
        with counting_from(games * len(played)):
            played[pair] = task()
    return played


def _play_on_threads(
    tasks: Mapping[Pair, Callable[[], _Played]], hosted: set[str], threads: int
) -> dict[Pair, _Played]:
    """Play several matches at once, since the `hosted` bots think in processes of their own.

    A bot may remember earlier games, so it plays one match at a time, in an order that depends on
    the names alone.
    """
    ranks = {name: rank for rank, name in enumerate(sorted({x for x, _ in tasks}))}

    def round_of(pair: Pair) -> tuple[object, ...]:
        """Within a round no bot plays twice, so neighbours in the queue seldom wait."""
        x, o = map(ranks.__getitem__, pair)
        return x > o, (x + o) % len(ranks), x

    def play_after(earlier: list[Event], pair: Pair, is_over: Event) -> _Played:
        try:
            for match in earlier:
                match.wait()
            result, games = tasks[pair]()
            checkpoint(sum(result.tally))
            return result, games
        finally:
            is_over.set()

    pairs, queue = sorted(tasks, key=round_of), []
    latest: dict[str, Event] = {}
    for pair in pairs:
        bots, is_over = hosted.intersection(pair), Event()
        queue.append(partial(play_after, [latest[b] for b in bots if b in latest], pair, is_over))
        latest.update(dict.fromkeys(bots, is_over))
    with closing(results_of(queue, min(threads, len(hosted)))) as results:
        return dict(zip(pairs, results, strict=True))
