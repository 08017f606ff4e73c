"""Games of ultimate tic-tac-toe that the engine plays against itself, and what they teach."""

import math

import numpy as np

from ttt import Board
from ttt.backends import LOGIT, PROVED
from ttt.backends.c import ultimate
from ttt.variants import Ultimate

SHARE_WITH_MOST_BOARDS = 0.7
LONGEST_RANDOM_OPENING = 6
LAMBDA = 0.7  # as in TD(λ): how much of a position's label comes from the later searches


def self_play(search, nodes, random):
    """Return a game, with each turn's move, whether that was the search's choice, and its score."""
    most_boards = random.random() < SHARE_WITH_MOST_BOARDS
    board, opening = Board(Ultimate(most_boards)), random.randint(0, LONGEST_RANDOM_OPENING)
    turns = []
    while not board.is_over:
        found = search(board, random.getrandbits(64), lambda done, _: max(nodes - done, 0))
        # A side that is far ahead explores most, so that the game stays open.
        chance, draw = 0.2 if found.score > 1.5 * LOGIT else 0.04, random.random()
        if len(turns) < opening or draw < chance:
            move = random.choice(board.legal_moves)
        else:
            move = found.ranking[:2][-1 if draw < chance + 0.1 else 0]
        turns.append((move, move == found.ranking[0], found.score))
        board = board.play(move)
    return {"most_boards": most_boards, "turns": turns}


def examples_in(game):
    """Return each position's features, its ending, and the chance of the side to move."""
    board, features, chances = Board(Ultimate(game["most_boards"])), [], []
    for move, _, _ in game["turns"]:
        features.append(ultimate.features(board))
        board = board.play(move)
    for _, is_best, score in reversed(game["turns"]):
        chance = 1 / (1 + math.exp(-score / LOGIT))
        if chances and is_best and abs(score) < PROVED:
            chance = (1 - LAMBDA) * chance + LAMBDA * (1 - chances[-1])
        chances.append(chance)
    endings = np.full(len(features), game["most_boards"], np.int8)
    return np.array(features, np.uint64), endings, np.array(chances[::-1], np.float32)
