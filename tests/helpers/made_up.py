"""Games made up at random, and a minimax for them that prunes nothing and never asks a `Board`."""

from functools import cache
from random import Random

from ttt import Board, Player, Rules


class MadeUp(Rules):
    """A seed chooses the lines, which of them lose, some banned cells, and a rule of reply."""

    def __init__(self, seed):
        random = Random(seed)
        super().__init__(3, random.choice([3, 3, 4]))
        cells = range(self.cell_count)
        self.banned = random.sample(cells, self.cell_count - random.randint(5, 7))
        usable = [cell for cell in cells if cell not in self.banned]
        sizes = random.choices([2, 3], [1, 4], k=random.randint(2, 7))
        self.sets = list(dict.fromkeys(tuple(sorted(random.sample(usable, n))) for n in sizes))
        share_reversed = random.choice([0, 0.4, 1])
        self.reversed = [line for line in self.sets if random.random() < share_reversed]

    def lines(self):
        return self.sets

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if move not in self.banned]

    def winner(self, board):
        owner = super().winner(board)
        return owner.other if board.winning_line in self.reversed else owner


class MadeUpWithMemory(MadeUp):
    """A reply may not be in the column of the last move, so drawn games differ in length."""

    def next_extra(self, board, move):
        return 1 + move % self.cols

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if 1 + move % self.cols != board.extra]


def made_up(seed):
    return (MadeUpWithMemory if seed % 3 == 2 else MadeUp)(seed)


def outcomes(board):
    """Return ``{move: (value for the mover, plies to the end of a won or lost game)}``."""
    marks = [
        frozenset(cell for cell, mark in enumerate(board) if mark is side)
        for side in (board.turn, board.turn.other)
    ]
    return {} if board.is_over else _outcomes(board.rules, *marks, board.extra - 1)


@cache
def _outcomes(rules, mine, theirs, closed_column):
    found = {}
    for move in range(rules.cell_count):
        if move in (*mine, *theirs, *rules.banned) or move % rules.cols == closed_column:
            continue
        if line := next((line for line in rules.sets if {*line} <= mine | {move}), None):
            found[move] = (-1 if line in rules.reversed else 1), 1
        else:
            column = move % rules.cols if isinstance(rules, MadeUpWithMemory) else -1
            value, plies = best(_outcomes(rules, theirs, mine | {move}, column))
            found[move] = -value, (plies + 1 if value else None)
    return found


def best(by_move):
    return max(by_move.values(), key=lambda o: (o[0], -o[0] * (o[1] or 0)), default=(0, None))


def values(board):
    return {move: value for move, (value, _) in outcomes(board).items()}


def value(board):
    if board.is_over:
        return 0 if board.winner is None else 1 if board.winner is board.turn else -1
    return max(values(board).values())


def winner(board):
    return {1: board.turn, 0: None, -1: board.turn.other}[value(board)]


@cache
def every_position(rules):
    """Return the boards of a game that X began, earliest first."""
    found, boards = [], [Board(rules, first=Player.X)]
    while boards:
        found += boards
        boards = list({b.play(move): None for b in boards for move in b.legal_moves})
    return found
