"""What the lines tell a search, in a game that the owner of a full line wins.

A line is *open* for a player while no mark spoils it: none of the opponent's in it and, under
`exactly`, none of the player's own just beyond an end. The names are gomoku's, for any `k`: a
*four* is a move that leaves an open line lacking one mark, and a *fork* is a four that can be
completed on two cells. Nothing here supposes that a mark helps its owner.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import dropwhile, islice
from operator import not_, or_

from ttt.board import Board, cells_of
from ttt.referee import line_index
from ttt.rules import Rules, overrides

_WORTH = (60, 30, 8, 1)  # of an open line that lacks one mark, two, three, or more
_THREAT_ON_OWN_ROW, _OPEN_LINE, _TEMPO = 150, 20, 50  # under gravity
_URGENCY_FALL = 4  # for each mark that a line lacks
_URGENT_LAYERS = 5
_MOST_FAILURES = 10_000  # of series of fours that are remembered, in about 1.5 MiB


def is_won_by_lines(rules: Rules) -> bool:
    return not overrides(rules, "winner") and not (rules.exactly and overrides(rules, "lines"))


class _LineBits:
    """Holds a player's open lines in one integer, so that a move costs a few operations.

    The integer has layers with a bit for each line. Layer n has the lines that lack n + 1 marks.
    """

    def __init__(self, rules: Rules) -> None:
        self.lines = lines = line_index(rules).lines
        self.cell_sets = [sum(1 << 2 * cell for cell in line) for line in lines]
        self.width = max(len(lines), 1)
        self.one_layer = (1 << self.width) - 1
        self.allows_any_move = not overrides(rules, "legal_moves")
        self.allows_any_cell = self.allows_any_move and not rules.gravity

        row = (1 << 2 * rules.cols) // 3
        self.row_step = 2 * rules.cols
        self.rows = [row << number * self.row_step for number in range(rules.rows)]
        self.all_cells, self.even_rows = sum(self.rows), sum(self.rows[::2])
        self.columns = [self.all_cells // row << 2 * col for col in range(rules.cols)]

        self.unmarked = 0
        self.through, beside = [0] * rules.cell_count, [0] * rules.cell_count
        by_head = {line[:-1]: number for number, line in enumerate(lines) if rules.exactly}
        for number, line in enumerate(lines):
            self.unmarked |= 1 << (len(line) - 1) * self.width + number
            for cell in line:
                self.through[cell] |= 1 << number
            if (following := by_head.get(line[1:])) is not None:
                beside[line[0]] |= 1 << following
                beside[lines[following][-1]] |= 1 << number

        depth = max(map(len, lines), default=0)
        self.through_in_layers = [self._in_layers(bits, depth) for bits in self.through]
        self.beside_in_layers = [self._in_layers(bits, depth) for bits in beside]

    def _in_layers(self, bits: int, depth: int) -> int:
        return sum(bits << layer * self.width for layer in range(depth)) if bits else 0

    def mark(self, own: int, other: int, cell: int) -> tuple[int, int]:
        """Return both players' open lines after the first has marked a cell."""
        through = self.through_in_layers[cell]
        advanced = own & through
        own ^= advanced | own & self.beside_in_layers[cell]
        return own | advanced >> self.width, other ^ other & through

    def gaps(self, bits: int, state: int) -> Iterator[list[int]]:
        """Yield the free cells of each line in the lowest layer."""
        layer = bits & self.one_layer
        while layer:
            number = layer.bit_length() - 1
            layer ^= 1 << number
            yield [cell for cell in self.lines[number] if not state >> 2 * cell & 3]

    def fours(self, bits: int, state: int) -> dict[int, set[int]]:
        """Return each four that forces the reply, with the cells on which it could be completed."""
        fours = defaultdict(set)
        if self.allows_any_cell:
            for one, other in self.gaps(bits >> self.width, state):
                fours[one].add(other)
                fours[other].add(one)
        return fours

    def layers(self, bits: int) -> Iterator[int]:
        while bits:
            yield bits & self.one_layer
            bits >>= self.width


_line_bits = lru_cache(8)(_LineBits)


class OpenLines:
    """An unfinished `board`, with the lines that are open for the mover and for the opponent."""

    __slots__ = ("_bits", "board", "mine", "theirs")

    def __init__(self, bits: _LineBits, board: Board, mine: int, theirs: int) -> None:
        self._bits, self.board, self.mine, self.theirs = bits, board, mine, theirs

    def after(self, cell: int, board: Board) -> "OpenLines":
        """Return the lines of the board that follows when the mover fills this cell."""
        theirs, mine = self._bits.mark(self.mine, self.theirs, cell)
        return type(self)(self._bits, board, mine, theirs)

    def winning_moves(self) -> list[int]:
        return self._completions(self.mine)

    def forced_blocks(self) -> list[int]:
        """Return the moves by which the opponent would win next, if the rules are sure to allow."""
        return self._completions(self.theirs) if self._bits.allows_any_move else []

    def winning_fork(self) -> int | None:
        """Return a move that wins in three plies, given that neither side can win in one."""
        fours = self._bits.fours(self.mine, self.board.state)
        return next((move for move, cells in fours.items() if len(cells) > 1), None)

    def win_by_fours(
        self, most: int, failures: dict[int, int], visit: Callable[[], None]
    ) -> list[int]:
        """Return the play up to a fork, by at most so many fours and their blocks, or else nothing.

        This is gomoku's *victory by continuous fours* (VCF). The mover cannot win at once.
        `failures` keeps, by state, how many fours were not enough.
        """
        bits, mover, other = self._bits, self.board.turn, self.board.turn.other

        def search(mine: int, theirs: int, state: int, left: int) -> list[int]:
            fours = bits.fours(mine, state)
            for (threat,) in bits.gaps(theirs, state):
                fours = {threat: fours[threat]} if threat in fours else {}
            for move, cells in fours.items():
                if len(cells) > 1:
                    return [move]
            if left > 1:
                for move, (block,) in fours.items():
                    following = state | mover << 2 * move | other << 2 * block
                    if failures.get(following, 0) < left - 1:
                        visit()
                        my_lines, their_lines = bits.mark(mine, theirs, move)
                        their_lines, my_lines = bits.mark(their_lines, my_lines, block)
                        if rest := search(my_lines, their_lines, following, left - 1):
                            return [move, block, *rest]
                        if len(failures) >= _MOST_FAILURES:
                            failures.clear()
                        failures[following] = left - 1
            return []

        return search(self.mine, self.theirs, self.board.state, most)

    def defences(self) -> Sequence[int]:
        """Return the legal moves, less those that lose to a fork in four plies."""
        state = self.board.state
        fours = self._bits.fours(self.theirs, state)
        if stops := [{move, *cells} for move, cells in fours.items() if len(cells) > 1]:
            return sorted(set.intersection(*stops).union(self._bits.fours(self.mine, state)))
        return self.board.legal_moves

    def fewest_moves_to_win(self, lines: int) -> float:
        """Return at least how many moves the owner of these lines needs, if one is not enough."""
        if not lines:
            return math.inf
        return ((lines & -lines).bit_length() - 1) // self._bits.width + 1

    def highest_score(self, free: int) -> int:
        """Return the most that the mover can score, as `Negamax` counts."""
        return free

    def potential(self, lines: int) -> float:
        """Return the sum of Erdős and Selfridge: 1 for each line, halved for each mark it lacks."""
        if not self._bits.allows_any_cell:
            return math.inf
        layers = enumerate(self._bits.layers(lines), 1)
        return sum(layer.bit_count() / (1 << lacking) for lacking, layer in layers)

    def heaviest_cell(self, lines: int) -> tuple[float, int]:
        """Return the largest part of the `potential` that goes through one cell, and the cell."""
        through = self._bits.through_in_layers
        return max((self.potential(lines & through[cell]), cell) for cell in self.board.legal_moves)

    def by_urgency(self, moves: Sequence[int]) -> list[int]:
        """Sort moves by what the open lines through their cells are worth to both sides."""
        bits = self._bits
        throughs, urgencies = [bits.through[cell] for cell in moves], [0] * len(moves)
        for layer in islice(dropwhile(not_, bits.layers(self.mine | self.theirs)), _URGENT_LAYERS):
            urgencies = [
                urgency * _URGENCY_FALL - (layer & through).bit_count()
                for urgency, through in zip(urgencies, throughs, strict=True)
            ]
        return [moves[place] for place in sorted(range(len(moves)), key=urgencies.__getitem__)]

    def estimate(self) -> int:
        """Return the mover's score. Its own lines count for more, as it can add to them first."""
        return 3 * self._worth(self.mine) - 2 * self._worth(self.theirs)

    def _worth(self, lines: int) -> int:
        bits, worth = self._bits, 0
        lines ^= lines & bits.unmarked
        for value in _WORTH[:-1]:
            worth += value * (lines & bits.one_layer).bit_count()
            lines >>= bits.width
        return worth + _WORTH[-1] * lines.bit_count()

    def _completions(self, lines: int) -> list[int]:
        """Return the legal moves whose cells complete one of these lines."""
        if not lines & self._bits.one_layer:
            return []
        cells = {cell for (cell,) in self._bits.gaps(lines, self.board.state)}
        return sorted(cells.intersection(self.board.legal_moves))


class _GravityLines(OpenLines):
    """A *threat* is a free cell that would complete a line, whether or not it can be played yet.

    Sets of cells are held as a state is, so a shift to the right moves them up.
    """

    __slots__ = ("_my_threats", "_playable", "_taken", "_their_threats")

    def __init__(self, bits: _LineBits, board: Board, mine: int, theirs: int) -> None:
        super().__init__(bits, board, mine, theirs)
        self._taken = taken = (board.state | board.state >> 1) & bits.all_cells
        self._playable = (taken >> bits.row_step | bits.rows[-1]) & ~taken
        self._my_threats, self._their_threats = self._threats(mine), self._threats(theirs)

    def winning_moves(self) -> list[int]:
        return self._moves_onto(self._my_threats)

    def forced_blocks(self) -> list[int]:
        return self._moves_onto(self._their_threats) if self._bits.allows_any_move else []

    def defences(self) -> Sequence[int]:
        """Return the legal moves, less those that let the opponent win on top of them."""
        if not self._bits.allows_any_move or not self._their_threats:
            return self.board.legal_moves
        return self._moves_onto(~(self._their_threats << self._bits.row_step))

    def by_urgency(self, moves: Sequence[int]) -> list[int]:
        """Make threats first. A move right under one's own lets it be blocked, so it comes last."""
        bits = self._bits
        wasteful = self._moves_onto(self._my_threats << bits.row_step)
        threes, lines = self.mine >> bits.width, self.mine | self.theirs

        def urgency(move: int) -> tuple[bool, int, int]:
            cell = (self._playable & bits.columns[move]).bit_length() // 2
            threats = (threes & bits.through[cell]).bit_count()
            return move not in wasteful, threats, (lines & bits.through_in_layers[cell]).bit_count()

        return sorted(moves, key=urgency, reverse=True)

    def highest_score(self, free: int) -> int:
        """Claimeven: by answering in the same column, the opponent gets every second cell.

        ``csrc/connect4/claimeven.h`` gives the reasons.
        """
        bits, threats = self._bits, self._their_threats
        if not bits.allows_any_move:
            return free
        later, claims = bits.all_cells ^ self._taken ^ self._playable, bits.even_rows
        if free % 2:
            if not (odd_threats := threats & later & ~claims):
                return free
            claims ^= next(column for column in bits.columns if column & odd_threats)
        claims &= later
        never_played, cells = 0, threats & claims
        while cells := cells >> bits.row_step:
            never_played |= cells
        denied = claims | never_played
        if any(not cells & denied for cells in self._cell_sets(self.mine)):
            return free
        if never_played:
            return -1 - never_played.bit_count()
        unclaimed = ~(claims | self._taken)
        return -any(not cells & unclaimed for cells in self._cell_sets(self.theirs))

    def estimate(self) -> int:
        """As the board fills up, whoever has the last move gets the even rows from the top."""
        even, free = self._bits.even_rows, (self._bits.all_cells ^ self._taken).bit_count()
        my_rows = even if free % 2 else ~even
        mine, theirs = self._my_threats & my_rows, self._their_threats & ~my_rows
        lead = _THREAT_ON_OWN_ROW * (mine.bit_count() - theirs.bit_count())
        lead += _OPEN_LINE * (self.mine.bit_count() - self.theirs.bit_count())
        return lead + self._worth(self.mine) - self._worth(self.theirs) + _TEMPO

    def _cell_sets(self, lines: int) -> Iterator[int]:
        while lines:
            bit = lines.bit_length() - 1
            lines ^= 1 << bit
            yield self._bits.cell_sets[bit % self._bits.width]

    def _threats(self, lines: int) -> int:
        lines &= self._bits.one_layer
        return lines and reduce(or_, self._cell_sets(lines)) & ~self._taken

    def _moves_onto(self, cells: int) -> list[int]:
        if not (cells := cells & self._playable):
            return []
        return [move for move in self.board.legal_moves if cells & self._bits.columns[move]]


def open_lines(board: Board) -> OpenLines:
    bits = _line_bits(board.rules)
    mine = theirs = bits.unmarked
    for cell, mark in enumerate(cells_of(board)):
        if mark == board.turn:
            mine, theirs = bits.mark(mine, theirs, cell)
        elif mark:
            theirs, mine = bits.mark(theirs, mine, cell)
    return (_GravityLines if board.rules.gravity else OpenLines)(bits, board, mine, theirs)
