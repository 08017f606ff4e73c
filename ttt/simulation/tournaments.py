"""Every agent against every other, and their ratings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from random import Random

from ttt._runtime.checks import at_least, escaped, optional_seed, short_repr
from ttt.agents.asking import require_able
from ttt.agents.protocol import Agent
from ttt.board import Board, as_board, require_unfinished
from ttt.simulation.matches import Tally, simulate

_EMPTY = Board()
_HEADER = ("Agent", "Elo", "Wins", "Draws", "Losses", "Score")

_ELO_PER_LOG_ODDS = 400 / math.log(10)
_MOST_STEPS = 1000
_SETTLED = 1e-9


class Standings:
    """A tournament's results. It prints as a table.

    ``tallies[x, o]`` is the `Tally` of one ordered pair. ``elo[name]`` is the likeliest rating,
    best first, with a mean of 0.
    """

    def __init__(self, tallies: Mapping[tuple[str, str], Tally]) -> None:
        self.tallies = dict(tallies)
        players = list(dict.fromkeys(name for pair in tallies for name in pair))
        points = [[self._points(one, other) for other in players] for one in players]
        rated = zip(players, _ratings(points), strict=True)
        self.elo = dict(sorted(rated, key=lambda entry: -round(entry[1], 6)))

    def __eq__(self, other: object) -> bool:
        return self.tallies == other.tallies if isinstance(other, Standings) else NotImplemented

    def __repr__(self) -> str:
        rows = [_HEADER, *self._rows()]
        first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, figures, others)])
            for name, *figures in rows
        )

    def _repr_html_(self) -> str:
        from ttt._render.notebook import table_html

        return table_html(_HEADER, self._rows())

    def _results(self, one: str, other: str) -> tuple[int, int, int]:
        """Return one's wins, draws and losses against the other, on both sides."""
        as_x, as_o = (self.tallies.get(p, Tally(0, 0, 0)) for p in [(one, other), (other, one)])
        return as_x.x_wins + as_o.o_wins, as_x.draws + as_o.draws, as_x.o_wins + as_o.x_wins

    def _points(self, one: str, other: str) -> float:
        wins, draws, _ = self._results(one, other)
        return wins + draws / 2

    def _rows(self) -> Iterable[tuple[str, ...]]:
        for name, elo in self.elo.items():
            results = [self._results(name, other) for other in self.elo]
            wins, draws, losses = map(sum, zip(*results, strict=True))
            score = (wins + draws / 2) / (wins + draws + losses)
            counts = (f"{count:,}" for count in (wins, draws, losses))
            yield escaped(name), f"{round(elo):+}", *counts, f"{score:.1%}"


def tournament(
    agents: Iterable[str] | Mapping[str, Agent | str],
    games: int = 100,
    *,
    board: Board = _EMPTY,
    seed: int | None = None,
) -> Standings:
    """Have each ordered pair play `games` games from `board`, as `simulate` does, and rate them.

    `agents` is a list of built-in names, or a dict of agents by name.

    >>> list(tournament(["random", "perfect", "easy"], seed=1).elo)
    ['perfect', 'easy', 'random']
    """
    games, seed, board = at_least(1, games, "games"), optional_seed(seed), as_board(board)
    field = entrants(agents.items() if isinstance(agents, Mapping) else _by_name(agents), board)
    return Standings(
        {
            (x, o): simulate(field[x], field[o], games, board=board, seed=pair_seed(seed, x, o))
            for x, o in permutations(field, 2)
        }
    )


def entrants(entries: Iterable[tuple[str, Agent | str]], board: Board) -> dict[str, Agent | str]:
    """Return the agents by name, having refused what would stop the tournament halfway."""
    require_unfinished(board)
    field: dict[str, Agent | str] = {}
    for name, agent in entries:
        if not isinstance(name, str):
            raise TypeError(
                f"a name is text, not {short_repr(name)}; give your own agents in a dict"
            )
        if name in field:
            raise ValueError(f"{short_repr(name)} is entered twice")
        require_able(agent, board)
        field[name] = agent
    if len(field) < 2:
        raise ValueError(f"a tournament needs at least 2 agents, not {len(field)}")
    return field


def pair_seed(seed: int | None, x: str, o: str) -> int | None:
    """A pair's games depend on their names, and not on who else takes part."""
    return None if seed is None else Random(ascii((hex(seed), x, o))).getrandbits(64)


def _by_name(agents: Iterable[str]) -> list[tuple[str, str]]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list of names or a dict, not {short_repr(agents)}")
    return [(name, name) for name in agents]


def _ratings(points: Sequence[Sequence[float]]) -> list[float]:
    """Return ratings with a mean of 0, given the ``points[i][j]`` that `i` took from `j`.

    They are the likeliest in the Bradley-Terry model, found by Newton's method. Each pair is
    granted one more drawn game, which keeps a rating finite after a clean sweep.
    """
    size = len(points)
    strengths = [0.0] * size
    for _ in range(_MOST_STEPS):
        slope, curvature = [0.0] * size, [[0.0] * size for _ in range(size)]
        for i, j in permutations(range(size), 2):
            won, lost = points[i][j] + 0.5, points[j][i] + 0.5
            lead = strengths[i] - strengths[j]
            wins, loses = _chance(lead), _chance(-lead)
            slope[i] += won * loses - lost * wins
            curvature[i][j] = -(won + lost) * wins * loses
            curvature[i][i] -= curvature[i][j]
        # Only differences count, so the last player stands still.
        step = [*_solved([row[:-1] for row in curvature[:-1]], slope[:-1]), 0.0]
        longest = max(map(abs, step))
        strengths = [
            old + gain / max(1, longest) for old, gain in zip(strengths, step, strict=True)
        ]
        if longest < _SETTLED:
            break
    mean = math.fsum(strengths) / size
    return [(strength - mean) * _ELO_PER_LOG_ODDS for strength in strengths]


def _chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead))


def _solved(matrix: list[list[float]], totals: list[float]) -> list[float]:
    """Gauss-Jordan elimination. The matrix is positive definite, so no rows need swapping."""
    rows = [[*row, total] for row, total in zip(matrix, totals, strict=True)]
    for i, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot:
                factor = row[i] / pivot[i]
                row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] / row[i] for i, row in enumerate(rows)]
