"""Small games that break every habit of the usual one, and plain answers for them."""

from functools import cache
from random import Random

from ttt import Board, Game, Player, Rules


class Odd(Rules):
    """Seven cells are in play, and a move bans the cell after it for a turn.

    A seed picks the lines, and whether they win, lose, or always count for O.
    """

    def __init__(self, seed):
        super().__init__()
        self.seed = seed

    def lines(self):
        random = Random(self.seed)
        return [random.sample(range(1, 8), random.choice([2, 3, 3])) for _ in range(5)]

    def legal_moves(self, board):
        return [cell for cell in range(1, 8) if not board[cell] and cell != board.extra]

    def winner(self, board):
        owner = super().winner(board)
        return owner and [owner, owner.other, Player.O][self.seed % 3]

    def next_extra(self, board, move):
        return move + 1


class SuddenDeath(Rules):
    """The first legal move loses at once."""

    def lines(self):
        return [(0,), (3, 4, 5)]

    def winner(self, board):
        owner = super().winner(board)
        return owner and owner.other


def worth(player, winner):
    return {player: 1, None: 0, player.other: -1}[winner]


@cache
def plain_values(board):
    """Return each move's value for the mover, by a minimax that prunes nothing."""
    return {move: -plain_value(board.play(move)) for move in board.legal_moves}


def plain_value(board):
    return worth(board.turn, board.winner) if board.is_over else max(plain_values(board).values())


def every_board(rules):
    found, boards = {}, [Board(rules)]
    while boards:
        found |= dict.fromkeys(boards)
        boards = list({board.play(move): None for board in boards for move in board.legal_moves})
    return list(found)


def random_game(rules, seed, first="X"):
    game, random = Game(Board(rules, first=first)), Random(seed)
    while not game.board.is_over:
        game.push(random.choice(game.board.legal_moves))
    return game
