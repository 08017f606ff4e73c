"""Learn tic-tac-toe by self-play with tabular Q-learning, then prove the result unbeatable."""

import numpy as np

import ttt
from ttt import batch

GAMES = 1024
STEPS = 1200
EXPLORATION = 0.9

random = np.random.default_rng(0)
q = np.zeros((len(ttt.positions()), 9))  # each move's value for the side that makes it


def legal_values(rows, masks):
    return np.where(masks, q[rows], -np.inf)


def train():
    games = batch.SelfPlay(GAMES)
    step = games.reset()
    for _ in range(STEPS):
        rows, masks = batch.index(step.state), step.action_mask
        greedy = legal_values(rows, masks).argmax(axis=1)
        wild = np.where(masks, random.random(masks.shape), -1).argmax(axis=1)
        actions = np.where(random.random(GAMES) < EXPLORATION, wild, greedy)

        step = games.step(actions)
        # The next position is the opponent's, so its value counts against this move. The game has
        # no chance in it, so the learning rate can be 1.
        reply = legal_values(batch.index(step.state), step.action_mask).max(axis=1)
        q[rows, actions] = np.where(step.done, step.reward, -0.9 * reply)


def learnt(board):
    return max(board.legal_moves, key=lambda move: q[board.index, move])


if __name__ == "__main__":
    train()
    print(ttt.audit(learnt))
