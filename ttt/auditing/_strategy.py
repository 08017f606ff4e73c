"""What an agent's choices come to, over whole games."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain, islice
from math import lcm
from operator import mul
from typing import TypeAlias

from ttt.board import Board
from ttt.player import Player

MOST_LOSING_LINES = 100_000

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
