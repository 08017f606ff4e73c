"""A board for the engine that counts each side's marks on every line. The sides are 1 and 2."""

from collections import Counter, defaultdict
from functools import lru_cache

from ttt.referee import line_index
from ttt.rules import Rules

_WORTH_BY_MARKS_LACKING = (0, 60, 30, 8)


class Tallies:
    """A line is *live* for a side while no mark spoils it: none of the other side's in it and,
    under `exactly`, none of its own just beyond an end."""

    def __init__(self, rules: Rules, cells: bytes, mover: int) -> None:
        self._k = rules.k
        self._lines, self._through = line_index(rules).lines, line_index(rules).through
        self._beside = _lines_beside(rules)
        self._worth = [_worth(self._k - marks) for marks in range(1, self._k + 1)]
        self._marks = {side: [0] * len(self._lines) for side in (1, 2)}
        self._spoilers = {side: [0] * len(self._lines) for side in (1, 2)}
        # For each side and number of its marks: the live lines that hold so many.
        self._live = {
            side: [set(range(len(self._lines))), *(set[int]() for _ in range(self._k))]
            for side in (1, 2)
        }
        self.mover, self.state = mover, 0
        self.free = set(range(len(cells)))
        for cell, side in enumerate(cells):
            if side:
                self._change(cell, side, +1)

    def play(self, cell: int) -> None:
        self._change(cell, self.mover, +1)
        self.mover = 3 - self.mover

    def undo(self, cell: int) -> None:
        self.mover = 3 - self.mover
        self._change(cell, self.mover, -1)

    def completions(self, side: int) -> list[int]:
        return sorted(cell for (cell,) in self._gaps(side, 1))

    def fours(self, side: int) -> set[int]:
        """Return the moves that leave a line lacking one mark."""
        return set().union(*self._gaps(side, 2))

    def forks(self, side: int) -> dict[int, set[int]]:
        """Return the moves that threaten to complete a line on several cells, with those cells."""
        partners = defaultdict(set)
        for one, other in self._gaps(side, 2):
            partners[one].add(other)
            partners[other].add(one)
        return {move: cells for move, cells in partners.items() if len(cells) > 1}

    def defences(self) -> set[int]:
        """Return the free cells, less those that are sure to lose to a fork."""
        stops = set(self.free)
        for move, cells in self.forks(3 - self.mover).items():
            stops &= {move, *cells}
        return stops | self.fours(self.mover)

    def potential(self, side: int) -> tuple[float, dict[int, float]]:
        """Return the weight of the live lines, in all and through each free cell.

        A line weighs 1, halved for each mark that it lacks.
        """
        total, weights = 0.0, dict.fromkeys(self.free, 0.0)
        for marks, lines in enumerate(self._live[side]):
            weight = 0.5 ** (self._k - marks)
            total += weight * len(lines)
            for line in lines:
                for cell in self.free.intersection(self._lines[line]):
                    weights[cell] += weight
        return total, weights

    def estimate(self) -> int:
        """Return the mover's score. Its own lines count for more, as it can add to them first."""
        mine, theirs = (
            sum(
                worth * len(lines)
                for worth, lines in zip(self._worth, self._live[side][1:], strict=True)
            )
            for side in (self.mover, 3 - self.mover)
        )
        return 3 * mine - 2 * theirs

    def urgencies(self) -> Counter[int]:
        """Return what the live lines through each cell are worth to both sides."""
        urgency = Counter[int]()
        for side, eagerness in (self.mover, 5), (3 - self.mover, 4):
            for worth, lines in zip(self._worth, self._live[side][1:], strict=True):
                for line in lines:
                    for cell in self._lines[line]:
                        urgency[cell] += eagerness * worth
        return urgency

    def room(self, cell: int) -> int:
        return len(self._through[cell])

    def _gaps(self, side: int, lacking: int) -> set[frozenset[int]]:
        """Return the free cells of each line that `side` would fill with so many more marks."""
        lines = self._live[side][self._k - lacking]
        return {frozenset(self.free.intersection(self._lines[line])) for line in lines}

    def _change(self, cell: int, side: int, step: int) -> None:
        self.free ^= {cell}
        self.state ^= side << 2 * cell
        marks, spoilers, live = self._marks[side], self._spoilers[side], self._live[side]
        for line in self._through[cell]:
            marks[line] += step
            if not spoilers[line]:
                live[marks[line] - step].remove(line)
                live[marks[line]].add(line)
        self._spoil(self._through[cell], 3 - side, step)
        self._spoil(self._beside[cell], side, step)

    def _spoil(self, lines: list[int], side: int, step: int) -> None:
        marks, spoilers, live = self._marks[side], self._spoilers[side], self._live[side]
        for line in lines:
            if not spoilers[line]:
                live[marks[line]].remove(line)
            spoilers[line] += step
            if not spoilers[line]:
                live[marks[line]].add(line)


@lru_cache(16)
def _lines_beside(rules: Rules) -> list[list[int]]:
    """Return, for each cell, the lines that a mark there would make too long to win."""
    found: list[list[int]] = [[] for _ in range(rules.rows * rules.cols)]
    if rules.exactly:
        lines = line_index(rules).lines
        by_head = {line[:-1]: place for place, line in enumerate(lines)}
        for place, line in enumerate(lines):
            if (following := by_head.get(line[1:])) is not None:
                found[line[0]].append(following)
                found[lines[following][-1]].append(place)
    return found


def _worth(lacking: int) -> int:
    return _WORTH_BY_MARKS_LACKING[lacking] if lacking < len(_WORTH_BY_MARKS_LACKING) else 1
