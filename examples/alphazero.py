"""AlphaZero: a network learns from its own tree search, and is graded on proved positions.

    pip install -e '.[numpy]' torch matplotlib
    python examples/alphazero.py --size 6 6 4 --minutes 10

It writes the learning curves to alphazero.png, and the network's weights to alphazero.pt.
"""

import argparse
import time
from collections import deque

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from torch import nn

import ttt
from ttt import Board, Rules, agents, batch

CHANNELS, BLOCKS = 32, 2
GAMES, MOVES_A_ROUND = 128, 8
SIMULATIONS_TO_LEARN, SIMULATIONS_TO_PLAY = 32, 200
EXPLORATION, NOISE = 1.5, 0.25  # the weight of the priors in the search, and of chance in them
TD_LAMBDA = 0.7  # 1 learns from the results alone, and 0 from the search's values
ROUNDS_REMEMBERED, UPDATES_A_ROUND, POSITIONS_AN_UPDATE, LEARNING_RATE = 24, 64, 128, 3e-3
PUZZLES, REPORTS, OPENINGS = 300, 20, 20

random = np.random.default_rng(0)


def convolution(inputs):
    return nn.Sequential(nn.Conv2d(inputs, CHANNELS, 3, padding=1), nn.BatchNorm2d(CHANNELS))


class Network(nn.Module):
    """From observations and masks to each move's log chance, and the value for the side to move."""

    def __init__(self, rules):
        super().__init__()
        self.rules = rules
        self.stem = convolution(3)
        self.blocks = nn.ModuleList(
            nn.Sequential(convolution(CHANNELS), nn.ReLU(), convolution(CHANNELS))
            for _ in range(BLOCKS)
        )
        self.policy = nn.Linear(CHANNELS, 1)
        self.value = nn.Sequential(nn.Linear(2 * CHANNELS, 64), nn.ReLU(), nn.Linear(64, 1))
        self.to(memory_format=torch.channels_last).eval()  # as observations are laid out

    def forward(self, observations, masks):
        free = 1 - observations.sum(axis=-1, keepdims=True, dtype=np.int8)  # shows the edges too
        planes = torch.from_numpy(np.concatenate([observations, free], axis=-1)).float()
        features = self.stem(planes.permute(0, 3, 1, 2)).relu()
        for block in self.blocks:
            features = (features + block(features)).relu()
        cells = features.permute(0, 2, 3, 1).flatten(1, 2)
        scores = self.policy(cells).squeeze(2)
        if self.rules.gravity:  # a column has the score of the cell that it fills
            rows, cols = np.maximum(free.sum(axis=(1, 3)) - 1, 0), self.rules.cols
            scores = scores.gather(1, torch.from_numpy(rows * cols + np.arange(cols)))
        scores = scores.masked_fill(torch.from_numpy(masks == 0), -1e9)
        values = self.value(torch.cat([cells.mean(dim=1), cells.amax(dim=1)], dim=1))
        return scores.log_softmax(dim=1), values.tanh().squeeze(1)

    @torch.inference_mode()
    def predict(self, observations, masks):
        log_chances, values = self(observations, masks)
        return log_chances.exp().numpy(), values.numpy()


class Search:
    """Monte Carlo tree search, with a tree for each game. They all grow in step, as arrays.

    Node 0 is the root, and simulation `i` may add node `i`. A value is for the side to move.
    """

    def __init__(self, network, states, simulations, noise=0.0):
        self.network, self.games = network, np.arange(len(states))
        self.stepper = batch.SelfPlay(len(states), rules=network.rules)
        root = self.stepper.reset(states)
        nodes, moves = (len(states), simulations + 1), root.action_mask.shape[1]
        self.states = np.zeros(nodes + root.state.shape[1:], root.state.dtype)
        self.values = np.zeros(nodes, np.float32)
        self.priors, self.visits, self.totals = np.zeros((3, *nodes, moves), np.float32)
        self.children = np.zeros((*nodes, moves), np.int16)  # 0 where there is none
        self.legal = np.zeros((*nodes, moves), bool)

        self.add(0, root, self.games)
        dirichlet = random.gamma(10 / moves, size=root.action_mask.shape) * root.action_mask + 1e-9
        dirichlet /= dirichlet.sum(axis=1, keepdims=True)
        self.priors[:, 0] += noise * (dirichlet - self.priors[:, 0])
        for node in range(1, simulations + 1):
            self.simulate(node)

    def add(self, node, step, games):
        """Make a node of these games' positions, and have the network judge them."""
        observations, masks = step.observation[games], step.action_mask[games]
        self.states[games, node], self.legal[games, node] = step.state[games], masks
        self.priors[games, node], self.values[games, node] = self.network.predict(
            observations, masks
        )

    def simulate(self, new_node):
        # Walk down each tree, as far as a move that leads to no node.
        leaves, moves = np.zeros((2, len(self.games)), int)
        games, path = self.games, []
        while len(games):
            moves[games] = self.select(games, leaves[games])
            path.append(edges := (games, leaves[games], moves[games]))
            children = self.children[edges]
            games = games[children > 0]
            leaves[games] = children[children > 0]

        # Play those moves. The end of a game needs no node, since its reward is exact.
        self.stepper.reset(self.states[self.games, leaves])
        step = self.stepper.step(moves)
        going_on = np.flatnonzero(~step.done)
        self.add(new_node, step, going_on)
        self.children[going_on, leaves[going_on], moves[going_on]] = new_node

        # Walk back up. What is good for one side is as bad for the other.
        values = np.where(step.done, step.reward, -self.values[:, new_node])
        for edges in reversed(path):
            self.visits[edges] += 1
            self.totals[edges] += values[edges[0]]
            values[edges[0]] *= -1

    def select(self, games, nodes):
        """Return the move with the highest PUCT score. An untried one has its node's mean value."""
        visits, totals = self.visits[games, nodes], self.totals[games, nodes]
        count = 1 + visits.sum(axis=1, keepdims=True)
        mean = (self.values[games, nodes, None] + totals.sum(axis=1, keepdims=True)) / count
        scores = np.where(visits > 0, totals / np.maximum(visits, 1), mean)
        scores += EXPLORATION * self.priors[games, nodes] * np.sqrt(count) / (1 + visits)
        return np.where(self.legal[games, nodes], scores, -np.inf).argmax(axis=1)

    def results(self):
        """Return each root's share of visits by move, and the value of its most visited move."""
        visits = self.visits[:, 0]
        best = self.games, 0, visits.argmax(axis=1)
        return visits / visits.sum(axis=1, keepdims=True), self.totals[best] / self.visits[best]


def sample(weights):
    """Draw a move for each row, with chances in proportion to its weights."""
    return (weights / random.exponential(size=weights.shape)).argmax(axis=1)


def random_starts(rules):
    """Return a position for each game, after 0 to 3 random moves. No line is complete so soon."""
    games = batch.SelfPlay(GAMES // 4, rules=rules)
    steps = [games.reset()]
    for _ in range(3):
        steps.append(games.step(sample(steps[-1].action_mask)))
    return np.concatenate([step.state for step in steps])


def self_play(network):
    """Yield, round after round, arrays of observations and masks with the targets to learn."""
    games = batch.SelfPlay(GAMES, rules=network.rules)
    step = games.reset(random_starts(network.rules))
    while True:
        played = []
        for _ in range(MOVES_A_ROUND):
            policies, values = Search(network, step.state, SIMULATIONS_TO_LEARN, NOISE).results()
            before, step = step, games.step(sample(policies**2))
            played.append((before, policies, values, step))

        examples, targets = [], network.predict(step.observation, step.action_mask)[1]
        for before, policies, values, after in reversed(played):
            outcomes = np.where(after.done, after.reward, -targets)
            targets = values + TD_LAMBDA * (outcomes - values)
            examples.append((before.observation, before.action_mask, policies, targets))
        yield joined(examples)


def joined(parts):
    return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]


def learn(network, optimizer, observations, masks, policies, values):
    """Fit the network to random examples, each in a random one of the board's symmetries."""
    turned, turned_masks = batch.symmetries(observations, masks, rules=network.rules)
    _, turned_policies = batch.symmetries(observations, policies, rules=network.rules)
    network.train()
    for _ in range(UPDATES_A_ROUND):
        rows = random.integers(len(values), size=POSITIONS_AN_UPDATE)
        picks = random.integers(len(turned), size=POSITIONS_AN_UPDATE), rows
        log_chances, guesses = network(turned[picks], turned_masks[picks])
        policy_loss = -(torch.from_numpy(turned_policies[picks]) * log_chances).sum(dim=1)
        value_loss = (guesses - torch.from_numpy(values[rows])) ** 2
        optimizer.zero_grad()
        (policy_loss + value_loss).mean().backward()
        optimizer.step()
    network.eval()


def train(network, seconds):
    """Learn for so much processor time. Yield the seconds used so far, first and now and then."""
    optimizer = torch.optim.AdamW(network.parameters())
    rounds, memory = self_play(network), deque(maxlen=ROUNDS_REMEMBERED)
    start, reported = time.process_time(), 0.0
    yield 0.0
    while (used := time.process_time() - start) < seconds:
        if used - reported >= seconds / REPORTS:
            yield (reported := used)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(1, 2 * (1 - used / seconds))
        memory.append(next(rounds))
        learn(network, optimizer, *joined(memory))
    yield used


def greedy(network):
    """Return an agent that plays the network's favourite move, with no search."""
    return agents.batched(lambda *arrays: network.predict(*arrays)[0].argmax(axis=1))


def player(network, simulations=SIMULATIONS_TO_PLAY):
    """Return an agent that searches."""

    def choose(observations, masks):
        boards = [Board.from_observation(planes, network.rules) for planes in observations]
        return Search(network, boards, simulations).results()[0].argmax(axis=1)

    return agents.batched(choose)


def scores_against_hard(agent, rules, games):
    """Return its share of the points as X and as O, with a draw as half a win."""
    as_x = ttt.simulate(agent, "hard", games, board=Board(rules), seed=0)
    as_o = ttt.simulate("hard", agent, games, board=Board(rules), seed=0)
    return (as_x.x_wins + as_x.draws / 2) / games, (as_o.o_wins + as_o.draws / 2) / games


def standings(network, games):
    """Rate it with and without its search. Without openings, those two would repeat one game."""
    entrants = {"search": player(network), "network": greedy(network), "hard": "hard"}
    try:
        starts = ttt.openings(network.rules, min(OPENINGS, games), seed=0)
    except ValueError as error:  # in some games one side wins from nearly every position
        return f"There is no tournament: {error}"
    return ttt.tournament(entrants, len(starts), openings=starts, seed=0)


def graded_positions(rules):
    """Return positions with every move proved. The best moves are those that keep the result."""
    if rules == Rules():
        return [board for board in ttt.positions() if not board.is_over]
    try:
        return ttt.puzzles(rules, PUZZLES, seed=0)
    except ValueError as error:
        print(f"Best moves will not be counted: {error}")
        return []


def plot(minutes, curves, rules, path):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name in curves[0]:
        axes.plot(minutes, [point[name] for point in curves], marker=".", label=name)
    axes.set(title=f"{rules}: the network alone", xlabel="minutes of training", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend()
    figure.savefig(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, nargs=3, metavar=("ROWS", "COLS", "K"))
    parser.add_argument("--gravity", action="store_true", help="alone, this is Connect Four")
    parser.add_argument("--exactly", action="store_true", help="a run longer than K does not win")
    parser.add_argument("--minutes", type=float, default=2, help="of processor time (default: 2)")
    parser.add_argument("--games", type=int, default=200, help="of each match (default: 200)")
    options = parser.parse_args()
    size = options.size or ((6, 7) if options.gravity else (3, 3))
    try:
        rules = Rules(*size, gravity=options.gravity, exactly=options.exactly)
    except ValueError as error:
        parser.error(str(error))

    torch.manual_seed(0)
    torch.set_num_threads(1)
    network, positions, minutes, curves = Network(rules), graded_positions(rules), [], []
    for seconds in train(network, 60 * options.minutes):
        as_x, as_o = scores_against_hard(greedy(network), rules, options.games)
        exact = (
            {"best moves": ttt.audit(greedy(network), boards=positions).accuracy}
            if positions
            else {}
        )
        minutes.append(seconds / 60)
        curves.append({**exact, "as X against hard": as_x, "as O against hard": as_o})
        shares = (f"{name} {float(share):6.1%}" for name, share in curves[-1].items())
        print(f"{minutes[-1]:5.1f} min", *shares, sep="   ", flush=True)
        plot(minutes, curves, rules, "alphazero.png")
        torch.save(network.state_dict(), "alphazero.pt")

    as_x, as_o = scores_against_hard(player(network), rules, options.games)
    print(f"With its search, it scores {as_x:.1%} as X and {as_o:.1%} as O against hard.")
    print(standings(network, options.games), end="\n\n")
    if rules == Rules():
        print(ttt.audit(player(network)))


if __name__ == "__main__":
    main()
