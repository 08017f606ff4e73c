"""Tic-tac-toe in three dimensions."""

from collections.abc import Iterator
from itertools import permutations, product

from ttt._runtime.checks import integer, short_repr
from ttt.rules import Rules


class Cube(Rules):
    """`n` in a line wins, in a cube of n×n×n, where `n` is 3 or 4. The larger game is Qubic.

    Cells count layer by layer, so `rows` is n² and `cols` is n. A move may be
    ``(layer, row, col)``.

    >>> len(Cube(3).lines()), len(Cube(4).lines())
    (49, 76)
    """

    def __init__(self, n: int = 4) -> None:
        n = integer(n, "n")
        if n not in (3, 4):
            raise ValueError(f"a cube has 3 or 4 cells a side, not {short_repr(n)}")
        super().__init__(n * n, n, n)
        self.n = self.layers = n

    def lines(self) -> tuple[tuple[int, ...], ...]:
        """Return the straight lines: along each, a coordinate rises, falls or stays the same."""
        rising = tuple(range(self.n))
        courses = [rising, rising[::-1], *((place,) * self.n for place in rising)]
        lines = {
            tuple(sorted(map(self._cell, layers, rows, cols)))
            for layers, rows, cols in product(courses, repeat=3)
        }
        return tuple(sorted(line for line in lines if line[0] != line[1]))

    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """Return the 48 turns and reflections, and for Qubic 144 more that turn it inside out."""
        points = list(product(range(self.n), repeat=3))
        found = (
            tuple(self._cell(*(renamings[axis][point[axis]] for axis in axes)) for point in points)
            for renaming in self._renamings()
            for renamings in product((renaming, renaming[::-1]), repeat=3)
            for axes in permutations(range(3))
        )
        return tuple(dict.fromkeys(found))

    def _renamings(self) -> Iterator[tuple[int, ...]]:
        """Yield the orders of a coordinate's values that keep opposite values opposite."""
        for order in permutations(range(self.n)):
            if all(near + far == self.n - 1 for near, far in zip(order, order[::-1], strict=True)):
                yield order

    def _cell(self, layer: int, row: int, col: int) -> int:
        return (layer * self.n + row) * self.n + col
