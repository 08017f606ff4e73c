"""Learn three in a row on 4×4 by self-play with a small Q-network, scored on proved values."""

import numpy as np

from ttt import Rules, batch

RULES = Rules(4, 4, 3)
CELLS, HIDDEN, GAMES = RULES.cell_count, 256, 256
EXPLORATION, DISCOUNT, RATE = 0.4, 0.9, 0.003

random = np.random.default_rng(0)
shapes = (2 * CELLS + 1, HIDDEN), (HIDDEN, CELLS)
weights = [random.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]


def forward(observation):
    """Return the inputs, the hidden layer, and each move's value for the side that makes it."""
    inputs = np.insert(observation.reshape(-1, 2 * CELLS), 0, 1, axis=1).astype(np.float32)
    hidden = np.maximum(inputs @ weights[0], 0)
    return inputs, hidden, hidden @ weights[1]


def legal(values, mask):
    return np.where(mask, values, -np.inf)


def train(steps):
    games, rows = batch.SelfPlay(GAMES, rules=RULES), np.arange(GAMES)
    step, squares = games.reset(), [np.full_like(layer, 1e-2) for layer in weights]
    for done in range(steps):
        inputs, hidden, q = forward(step.observation)
        explores = random.random((GAMES, 1)) < EXPLORATION
        actions = legal(np.where(explores, random.random(q.shape), q), step.action_mask).argmax(1)

        step = games.step(actions)
        # The next position is the opponent's, so its value counts against this move.
        reply = legal(forward(step.observation)[2], step.action_mask).max(axis=1)
        error = np.zeros_like(q)
        error[rows, actions] = q[rows, actions] - np.where(
            step.done, step.reward, -DISCOUNT * reply
        )

        gradients = inputs.T @ (error @ weights[1].T * (hidden > 0)), hidden.T @ error
        for layer, square, gradient in zip(weights, squares, gradients, strict=True):  # RMSProp
            square += 0.01 * (gradient**2 - square)
            layer -= RATE * (1 - done / steps) * gradient / (np.sqrt(square) + 1e-3)


def score():
    """Return how often its move keeps a proved win, in positions from random play."""
    games, seen = batch.SelfPlay(200, rules=RULES), []
    step = games.reset()
    for _ in range(20):
        step = games.step(legal(random.random((200, CELLS)), step.action_mask).argmax(axis=1))
        seen.append(step.state)
    states = np.unique(np.concatenate(seen), axis=0)
    won = states[batch.value(states, rules=RULES) == 1]
    observation, mask = batch.observe(won, rules=RULES)
    moves = legal(forward(observation)[2], mask).argmax(axis=1)
    return (batch.values(won, rules=RULES)[np.arange(len(won)), moves] == 1).mean()


if __name__ == "__main__":
    print(f"Untrained, it keeps {score():.1%} of proved wins.")
    train(20_000)
    print(f"Trained, it keeps {score():.1%}.")
