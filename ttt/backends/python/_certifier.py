"""Walks a proof from the top, and writes the lemmas of its certificate from the bottom.

The prover only says which move to make. Every move of the opponent that the zones leave is followed
up, so the certificate needs none of the prover's other rules. ``docs/certificates.md`` has the
format. C adds smaller zones and mirror images, which only save lemmas.
"""

from collections.abc import Generator
from typing import NamedTuple

from ttt.backends.common import CONTRADICTION, Reply
from ttt.backends.python._gaps import cell_weights, each_of, lsb, stopping_pairs, union, wins
from ttt.backends.python._prover import Prover, _entries_within


class _Lemma(NamedTuple):
    own: int
    zone: int
    number: int


class Certifier:
    """Shows that a player wins or, if not `is_win`, does not lose, as `prover` has found."""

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
        elif not self._is_win and (pairs := stopping_pairs(gaps)) is not None:
            open_gaps = [gap for gap in gaps if all(gap & pair != pair for pair in pairs)]
            words = ["-".join(map(str, each_of(pair))) for pair in pairs]
            lemma = yield from self._write("pairs", mine, union(pairs + open_gaps), words)
        else:
            lemma = yield from self._replies(mine, theirs, gaps)

        if len(self._known) >= self._capacity:
            self._known.clear()
        self._known[key] = lemma
        return lemma

    def _replies(self, mine: int, theirs: int, gaps: list[int]) -> Generator[bytes, None, _Lemma]:
        unanswered = self._cells & ~mine & ~theirs
        if wins(gaps) or not unanswered:
            raise RuntimeError(CONTRADICTION)
        weights = cell_weights(gaps + [line & ~mine for line in self._lines if not line & theirs])
        zone, replies = 0, []
        while unanswered:
            strongest = max(each_of(unanswered), key=weights.__getitem__)
            move, lemma = yield from self._players_turn(mine, theirs | 1 << strongest)
            needs = (lemma.zone | 1 << move) & ~mine
            zone |= needs
            unanswered &= needs
            replies.append((move, lemma.number))

        for gap in gaps:  # none may be left for the opponent to complete in one move
            while (gap & zone).bit_count() < 2:
                zone |= 1 << lsb(gap & ~zone)
        words = [f"{move}:{self.count + 1 - number}" for move, number in replies]
        return (yield from self._write("replies", mine, zone, words))

    def _write(
        self, rule: str, own: int, zone: int, words: list[str]
    ) -> Generator[bytes, None, _Lemma]:
        self.count += 1
        yield " ".join([rule, f"{own:x}", f"{zone:x}", *words]).encode() + b"\n"
        return _Lemma(own, zone, self.count)
