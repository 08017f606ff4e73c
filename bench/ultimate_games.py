"""Games of ultimate tic-tac-toe that the engine plays against itself, and what they teach."""

import math
from functools import reduce
from itertools import accumulate

import numpy as np

from ttt import Board
from ttt.backends import LOGIT, PROVED
from ttt.backends.c import ultimate
from ttt.variants import Ultimate

SHARE_WITH_MOST_BOARDS = 0.75
LONGEST_RANDOM_OPENING = 6  # half of the games have none, so that the best openings are learnt
LAMBDA = 0.75  # as in TD(λ): how much of a position's label comes from the later searches


def self_play(search, nodes, random):
    """Return a game, with each turn's move, the search's first choices, and its score."""

    def think(board, budget):
        return search(board, random.getrandbits(64), lambda done, _: max(budget - done, 0))

    most_boards = random.random() < SHARE_WITH_MOST_BOARDS
    opening = random.choice([0, random.randint(1, LONGEST_RANDOM_OPENING)])
    boards, turns, side_lines = [Board(Ultimate(most_boards))], [], []
    while not (board := boards[-1]).is_over:
        found = think(board, nodes)
        # A side that is far ahead explores most, so that the game stays open.
        chance, draw = 0.15 if 1.5 * LOGIT < found.score < PROVED else 0.02, random.random()
        if len(turns) < opening or draw < chance:
            move = random.choice(board.legal_moves)
        else:
            move = found.ranking[:2][-1 if draw < chance + 0.1 else 0]
        turns.append((move, found.ranking[:2], found.score))
        boards.append(board.play(move))

    # Most positions that a search must estimate come after moves that nobody would play.
    for ply, board in enumerate(boards):
        moves, length = [], random.randint(1, 2)
        while len(moves) < length and not board.is_over:
            moves.append(random.choice(board.legal_moves))
            board = board.play(moves[-1])
        if not board.is_over:
            side_lines.append((ply, moves, think(board, nodes // 2).score))
    return {"most_boards": most_boards, "turns": turns, "side_lines": side_lines}


def chance_of(score):
    return 1 / (1 + math.exp(-score / LOGIT))


def labels_of(turns):
    """Return the mover's chance at each turn: the search's own, corrected by what came later."""
    labels, later_chance = [], None
    for move, choices, score in reversed(turns):
        label = chance = chance_of(score)
        if labels and abs(score) < PROVED and move in choices:
            # After a second choice, count only what went better or worse than that move promised.
            expected = chance if move == choices[0] else 1 - later_chance
            label += LAMBDA * (1 - labels[-1] - expected)
        labels.append(min(max(label, 0), 1))
        later_chance = chance
    return labels[::-1]


def examples_in(game):
    """Return each position's features, its ending, and the chance of the side to move."""
    start, moves = Board(Ultimate(game["most_boards"])), [move for move, _, _ in game["turns"]]
    boards, chances = [*accumulate(moves[:-1], Board.play, initial=start)], labels_of(game["turns"])
    for ply, line, score in game["side_lines"]:
        boards.append(reduce(Board.play, line, boards[ply]))
        chances.append(chance_of(score))
    features = np.array([ultimate.features(board) for board in boards], np.uint64)
    endings = np.full(len(boards), game["most_boards"], np.int8)
    return features, endings, np.array(chances, np.float32)
