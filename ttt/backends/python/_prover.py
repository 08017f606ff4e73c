"""The prover and the certifier, for plain boards of up to 64 cells.

The prover decides whether the attacker can force a win. The defender succeeds by drawing or by
winning. Every rule leans on one fact: an extra mark never harms its owner. This search goes
depth first. C adds proof numbers, relevancy zones, twin cells, forks and symmetry, which only save
work.

In a set of cells, bit i is cell i. The *gap* of a line is the set of cells that it lacks.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from ttt.backends import CONTRADICTION, Buffer, Reply
from ttt.rules import Rules, require_plain
from ttt.states import O, X

_BYTES_PER_ENTRY = 300  # at most, with the spare room of a dict
_MOST_ENTRIES = 500_000  # more would take too long to free when the time is up
_MOST_POTENTIAL = 2  # beyond this a pairing is too rare to be worth the look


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

        if winning := _wins(my_gaps):
            return _lsb(winning)
        if not (mine if attacking else theirs):
            return None if attacking else _lsb(free)  # any move will do; -1 on a full board
        blocks = _wins(their_gaps)
        if blocks.bit_count() > 1:
            return None

        # Cells on no line are left out, so positions that differ only there are equal.
        useful = _union(my_gaps + their_gaps)
        key = _union(mine) | useful, _union(theirs) | useful, attacking, moves_left
        if key in self._table:
            return self._table[key]
        if attacking and not blocks and _stopping_pairs(my_gaps) is not None:
            return None

        found = None
        for move in _each_of(blocks) if blocks else _moves_to_try(my_gaps, their_gaps, attacking):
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


class _Lemma(NamedTuple):
    own: int
    zone: int
    number: int


class Certifier:
    """Shows that a player wins or, if not `is_win`, does not lose, as `prover` has found.

    It walks the proof from the top, and writes the lemmas from the bottom. The prover only says
    which move to make. Every reply that the zones leave is followed up, so the certificate needs
    none of the prover's other rules. C adds smaller zones and mirror images, which save lemmas.
    """

    def __init__(self, prover: Prover, is_win: bool, memory: int) -> None:
        self._prover, self._is_win = prover, is_win
        self._lines, self._cells = prover._lines, (1 << prover._size) - 1
        self._capacity = _entries_within(memory)
        self._known: dict[tuple[int, int], _Lemma] = {}
        self.count = 0  # of the lemmas written

    def lemmas(self, mine: int, theirs: int, is_next: bool) -> Generator[bytes, None, Reply]:
        """Yield text, which may be empty, and return the reply that applies to this position.

        The player has the cells `mine`, and the game is not over.
        """
        if is_next:
            move, lemma = yield from self._players_turn(mine, theirs)
            return move, lemma.number
        return None, (yield from self._opponents_turn(mine, theirs)).number

    def close(self) -> None:
        """Free its memory now. It is then useless."""
        self._known.clear()

    def _players_turn(self, mine: int, theirs: int) -> Generator[bytes, None, tuple[int, _Lemma]]:
        for _ in self._prover.search(mine, theirs, self._is_win, self._prover._size):
            yield b""
        if (move := self._prover.move) is None:
            raise RuntimeError(CONTRADICTION)
        return move, (yield from self._opponents_turn(mine | 1 << move, theirs))

    def _opponents_turn(self, mine: int, theirs: int) -> Generator[bytes, None, _Lemma]:
        line = next((line for line in self._lines if line & mine == line), 0)
        key = (line, 0) if line else (mine, theirs)
        if known := self._known.get(key):
            return known

        gaps = [line & ~theirs for line in self._lines if not line & mine]
        if line:
            lemma = yield from self._write("line", line, 0, [])
        elif not self._is_win and (pairs := _stopping_pairs(gaps)) is not None:
            open_gaps = [gap for gap in gaps if all(gap & pair != pair for pair in pairs)]
            words = ["-".join(map(str, _each_of(pair))) for pair in pairs]
            lemma = yield from self._write("pairs", mine, _union(pairs + open_gaps), words)
        else:
            lemma = yield from self._replies(mine, theirs, gaps)

        if len(self._known) >= self._capacity:
            self._known.clear()
        self._known[key] = lemma
        return lemma

    def _replies(self, mine: int, theirs: int, gaps: list[int]) -> Generator[bytes, None, _Lemma]:
        unanswered = self._cells & ~mine & ~theirs
        if _wins(gaps) or not unanswered:
            raise RuntimeError(CONTRADICTION)
        weights = _cell_weights(gaps + [line & ~mine for line in self._lines if not line & theirs])
        zone, replies = 0, []
        while unanswered:
            strongest = max(_each_of(unanswered), key=weights.__getitem__)
            move, lemma = yield from self._players_turn(mine, theirs | 1 << strongest)
            needs = (lemma.zone | 1 << move) & ~mine
            zone |= needs
            unanswered &= needs
            replies.append((move, lemma.number))

        for gap in gaps:  # none may be left for the opponent to complete in one move
            while (gap & zone).bit_count() < 2:
                zone |= 1 << _lsb(gap & ~zone)
        words = [f"{move}:{self.count + 1 - number}" for move, number in replies]
        return (yield from self._write("replies", mine, zone, words))

    def _write(
        self, rule: str, own: int, zone: int, words: list[str]
    ) -> Generator[bytes, None, _Lemma]:
        self.count += 1
        yield " ".join([rule, f"{own:x}", f"{zone:x}", *words]).encode() + b"\n"
        return _Lemma(own, zone, self.count)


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
        for cell in _each_of(gap):
            companions[cell] = companions.get(cell, gap) & gap

    attack = _cell_weights(my_gaps if attacking else their_gaps)
    defence = _cell_weights(their_gaps if attacking else my_gaps)
    moves, taken = [], 0
    # A cell weighs no more than one that dominates it, which therefore comes first or is its equal.
    for cell in sorted(companions, key=lambda cell: -attack[cell] - 0.3 * defence[cell]):
        if not companions[cell] & taken:
            moves.append(cell)
            taken |= 1 << cell
    return moves


def _stopping_pairs(gaps: list[int]) -> list[int] | None:
    """Look greedily for pairs with which to block all the lines of an attacker who moves next.

    Potential (Erdős and Selfridge): a defender who always takes the heaviest cell removes at least
    as much weight as the attacker's next mark adds. A complete line weighs 1, so there will be
    none if the sum is less than that after the attacker's first move.

    Pairing: the defender sets two cells aside, and answers a mark on either with the other. That
    stops each line through both. The other lines are treated as if the attacker had both.
    """
    pairs: list[int] = []
    while (potential := sum(map(_weight, gaps))) <= _MOST_POTENTIAL:
        weights = _cell_weights(gaps)
        if potential + max(weights.values(), default=0) < 1:
            return pairs
        shortest = min(gaps, key=int.bit_count)
        if shortest.bit_count() < 2:
            break
        pairs.append(pair := _cheapest_pair(shortest, gaps, weights))
        gaps = [gap & ~pair for gap in gaps if gap & pair != pair]
    return None


def _cheapest_pair(within: int, gaps: list[int], weights: dict[int, float]) -> int:
    neighbours = [gap for gap in gaps if (gap & within).bit_count() > 1]

    def rise_in_potential(pair: int) -> float:
        """The lines through both cells vanish, and those through one double."""
        shared = sum(_weight(gap) for gap in neighbours if gap & pair == pair)
        return sum(weights[cell] for cell in _each_of(pair)) - 3 * shared

    pairs = (1 << one | 1 << other for one, other in combinations(_each_of(within), 2))
    return min(pairs, key=rise_in_potential)


def _lsb(cells: int) -> int:
    return (cells & -cells).bit_length() - 1


def _each_of(cells: int) -> Iterator[int]:
    while cells:
        yield _lsb(cells)
        cells &= cells - 1


def _union(sets: Iterable[int]) -> int:
    cells = 0
    for members in sets:
        cells |= members
    return cells


def _wins(gaps: Iterable[int]) -> int:
    """Return the cells that complete a line."""
    return _union(gap for gap in gaps if gap.bit_count() == 1)


def _weight(gap: int) -> float:
    """Return the chance that coin tosses complete a line. Sums of these are exact as floats."""
    return 0.5 ** gap.bit_count()


def _cell_weights(gaps: Iterable[int]) -> defaultdict[int, float]:
    weights = defaultdict[int, float](float)
    for gap in gaps:
        share = _weight(gap)
        for cell in _each_of(gap):
            weights[cell] += share
    return weights
