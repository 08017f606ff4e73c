"""Proves whether the attacker can force a win. The defender succeeds by drawing or by winning.

Every rule leans on one fact: an extra mark never harms its owner. This search goes depth first;
C adds proof numbers, relevancy zones, equal cells, forks and symmetry, which only save work.
"""

from collections.abc import Generator, Iterator

from ttt.backends.common import Buffer
from ttt.backends.python._gaps import cell_weights, each_of, lsb, stopping_pairs, union, wins
from ttt.rules import Rules, require_plain
from ttt.states import O, X

_BYTES_PER_ENTRY = 300  # at most, with the spare room of a dict
_MOST_ENTRIES = 500_000  # more would take too long to free when the time is up


class Prover:
    """Keeps one table of `memory` bytes across its searches. Only C can use more `threads`."""

    def __init__(self, rules: Rules, memory: int, threads: int) -> None:
        require_plain(rules, "the prover")
        self.nodes = 0  # the positions examined by all of its searches
        self.move: int | None = None
        self._lines = [sum(1 << cell for cell in line) for line in rules.lines()]
        self._size = rules.cell_count
        self._capacity = _entries_within(memory)
        self._table: dict[tuple[int, int, bool, int | None], int | None] = {}

    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]:
        """Set `move` to one that forces a win `within` so many moves, in one if it can.

        If not `attacking`, find one that keeps the other side from doing so. Bit i of `mine` and
        `theirs` is cell i. The game is not over, and `mine` moves next. ``None`` is no move.
        """
        free = (1 << self._size) - 1 & ~mine & ~theirs
        my_lines = [line for line in self._lines if not line & theirs]
        their_lines = [line for line in self._lines if not line & mine]
        moves_left = within if within < free.bit_count() else None
        self.move = yield from self._search(my_lines, their_lines, free, attacking, moves_left)

    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]:
        """Fill `results` with the mover's value in each position of a game that X began."""
        for i in range(len(results)):
            marks = [0, 0, 0]
            for cell, mark in enumerate(cells[i * self._size : (i + 1) * self._size]):
                marks[mark] |= 1 << cell
            mover, other = (X, O) if marks[X].bit_count() == marks[O].bit_count() else (O, X)
            results[i] = yield from self._value(marks[mover], marks[other])
            yield

    def close(self) -> None:
        """Free the table now, though a traceback may keep the prover alive. It is then useless."""
        self._table.clear()

    def _value(self, mine: int, theirs: int) -> Generator[None, None, int]:
        if any(line & theirs == line for line in self._lines):
            return -1
        if (mine | theirs).bit_count() == self._size:
            return 0
        for attacking, value in (True, 1), (False, 0):
            yield from self.search(mine, theirs, attacking, self._size)
            if self.move is not None:
                return value
        return -1

    def _search(
        self, mine: list[int], theirs: list[int], free: int, attacking: bool, moves_left: int | None
    ) -> Generator[None, None, int | None]:
        """Find a move with which the mover succeeds, given the lines still open to each side.

        The attacker must win within `moves_left` of its moves, if that is given.
        """
        self.nodes += 1
        yield

        if moves_left is not None:
            # A line matters only if it can be completed by the attacker's last move.
            mine = _within(mine, free, moves_left)
            theirs = _within(theirs, free, moves_left - attacking)
        my_gaps, their_gaps = [line & free for line in mine], [line & free for line in theirs]

        if winning := wins(my_gaps):
            return lsb(winning)
        if not (mine if attacking else theirs):
            return None if attacking else lsb(free)  # any move will do; -1 on a full board
        blocks = wins(their_gaps)
        if blocks.bit_count() > 1:
            return None

        # Cells on no line are left out, so positions that differ only there are equal.
        useful = union(my_gaps + their_gaps)
        key = union(mine) | useful, union(theirs) | useful, attacking, moves_left
        if key in self._table:
            return self._table[key]
        if attacking and not blocks and stopping_pairs(my_gaps) is not None:
            return None

        found = None
        for move in each_of(blocks) if blocks else _moves_to_try(my_gaps, their_gaps, attacking):
            unblocked = [line for line in theirs if not line >> move & 1]
            left = None if moves_left is None else moves_left - attacking
            reply = yield from self._search(unblocked, mine, free ^ 1 << move, not attacking, left)
            if reply is None:
                found = move
                break

        if len(self._table) >= self._capacity:
            self._table.clear()
        self._table[key] = found
        return found


def _entries_within(memory: int) -> int:
    return min(memory // _BYTES_PER_ENTRY, _MOST_ENTRIES)


def _within(lines: list[int], free: int, moves: int) -> list[int]:
    return [line for line in lines if (line & free).bit_count() <= moves]


def _moves_to_try(my_gaps: list[int], their_gaps: list[int], attacking: bool) -> list[int]:
    """Return the heaviest cells first, without those that another cell dominates.

    A cell is never better than one that is on all of its lines, and so serves and blocks them too.
    """
    companions: dict[int, int] = {}
    for gap in my_gaps + their_gaps:
        for cell in each_of(gap):
            companions[cell] = companions.get(cell, gap) & gap

    attack = cell_weights(my_gaps if attacking else their_gaps)
    defence = cell_weights(their_gaps if attacking else my_gaps)
    moves, taken = [], 0
    # A cell weighs no more than one that dominates it, which therefore comes first or is its equal.
    for cell in sorted(companions, key=lambda cell: -attack[cell] - 0.3 * defence[cell]):
        if not companions[cell] & taken:
            moves.append(cell)
            taken |= 1 << cell
    return moves
