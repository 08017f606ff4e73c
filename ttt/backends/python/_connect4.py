"""Solves games with gravity, by a depth-first search for whether the mover scores a target.

A draw scores 0. A win scores 1, and 1 more for each move that the winner has to spare. A loss is
the negative. C adds mirror images, a finer order of moves and threads, which only save time.
"""

from collections.abc import Generator, Iterator

from ttt.backends.common import Buffer
from ttt.backends.python._columns import Position, Shape
from ttt.rules import Rules
from ttt.states import O, X

_BYTES_PER_ENTRY = 200  # at most, with the spare room of a dict
_MOST_ENTRIES = 1_000_000  # more would take too long to free when the time is up
_NODES_A_SLICE = 16
_BEYOND = 64  # any score


class Solver:
    """Keeps one table of `memory` bytes across its searches. Only C can use more `threads`."""

    def __init__(self, rules: Rules, memory: int, threads: int) -> None:
        self.nodes = 0  # the positions visited by all of its searches
        self.move: int | None = None
        self._shape, self._size = Shape(rules), rules.rows * rules.cols
        self._capacity = min(memory // _BYTES_PER_ENTRY, _MOST_ENTRIES)
        self._bounds: dict[int, tuple[int, int]] = {}

    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]:
        """Set `move` to a column, as the prover's `search` sets it to a cell."""
        cells = ((mine >> cell & 1) + 2 * (theirs >> cell & 1) for cell in range(self._size))
        root = self._shape.position_of(cells, 1)
        spare = max((root.free + attacking) // 2 - within, 0)  # of the attacker's moves
        self.move = yield from self._move_that_scores(root, 1 + spare if attacking else -spare)

    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]:
        """Fill `results` with the mover's value in each position of a game that X began."""
        for i in range(len(results)):
            marks = bytes(cells[i * self._size : (i + 1) * self._size])
            mover = X if marks.count(X) == marks.count(O) else O
            results[i] = yield from self._value(self._shape.position_of(marks, mover))
            yield

    def close(self) -> None:
        """Free the table now, though a traceback may keep the solver alive."""
        self._bounds.clear()

    def _value(self, position: Position) -> Generator[None, None, int]:
        if self._shape.has_line(position.mine ^ position.taken):
            return -1
        if not position.free:
            return 0
        for target in 1, 0:
            if (yield from self._move_that_scores(position, target)) is not None:
                return target
        return -1

    def _move_that_scores(self, root: Position, target: int) -> Generator[None, None, int | None]:
        if wins := self._shape.playable(root.taken) & root.my_threats:
            return self._shape.column_of(wins)
        self.nodes += 1
        return (yield from self._try(root, self._shape.safe_moves(root), target))

    def _scores(self, position: Position, target: int) -> Generator[None, None, bool]:
        """Return whether the mover, who cannot win at once, scores the target."""
        self.nodes += 1
        if self.nodes % _NODES_A_SLICE == 0:
            yield
        if not (moves := self._shape.safe_moves(position)):
            return -(position.free // 2) >= target
        key = position.mine + position.taken
        unknown = min(1 - position.free // 2, 0), (position.free - 1) // 2
        least, most = self._bounds.get(key, unknown)
        if not least < target <= most:
            return least >= target
        scores = (yield from self._try(position, moves, target)) is not None
        if len(self._bounds) >= self._capacity:
            self._bounds.clear()
        self._bounds[key] = (target, most) if scores else (least, target - 1)
        return scores

    def _try(
        self, position: Position, moves: int, target: int
    ) -> Generator[None, None, int | None]:
        """Return a column that scores the target, of some safe moves."""
        options = list(self._shape.following(position, moves))
        for column, after in options:
            if _follow_up_bound(self._shape, after) >= target:
                return column
        options.sort(key=lambda option: _urgency(position, option[1]), reverse=True)
        for column, after in options:
            if not (yield from self._scores(after, 1 - target)):
                return column
        return None


def _urgency(before: Position, after: Position) -> int:
    """Make threats, and do not play under one, which lets it be blocked."""
    wastes = (after.taken ^ before.taken) << 1 & before.my_threats
    return after.their_threats.bit_count() - 3 * bool(wastes)


def _follow_up_bound(shape: Shape, position: Position) -> int:
    """Return the least that the side which has just moved scores by answering in the same column.

    ``csrc/connect4/follow_up.h`` gives the reasons.
    """
    mine, taken, _, threats, free = position
    later, claims = shape.cells ^ taken ^ shape.playable(taken), shape.even
    if free % 2:
        if not (odd_threats := threats & later & ~claims):
            return -_BEYOND
        claims ^= (1 << shape.rows) - 1 << shape.column_of(odd_threats) * shape.height
    claims &= later
    beyond = shape.above(threats & claims)
    if shape.has_line(mine | shape.cells & ~(taken | claims | beyond)):
        return -_BEYOND
    return 1 + beyond.bit_count() // 2 if beyond else shape.has_line(mine ^ taken | claims)
