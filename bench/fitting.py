"""Fits the weights of csrc/engine/network.h to the games that tune.py plays."""

import math
import textwrap
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from ttt.backends.c._native import ffi, lib

from ttt import Rules
from ttt.backends import LOGIT, PROVED
from ttt.backends.c._arguments import c_rules
from ttt.backends.c.engine import new_search

WEIGHTS = Path(__file__).parent.parent / "csrc" / "engine" / "weights.c"

# As in csrc/engine.
PATTERNS, THREATS, FEATURES, HIDDEN_UNITS = 14, 8, 16, 32
FEATURE_UNIT, WEIGHT_UNIT, MAX_WEIGHT, URGENCY_PER_LOGIT = 512, 256, 1023, 16 * 12
PAIRS = [(high, low) for high in range(PATTERNS) for low in range(high + 1)]

TD_LAMBDA = 0.7  # the lambda of temporal-difference learning
GAMES_FOR_URGENCIES = 5000  # which are few weights, and need no more


def _kinds():
    """Number each choice of four patterns, whatever their order, and count the pairs in it."""
    digits = np.minimum(np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15, PATTERNS - 1)
    choices, kinds = np.unique(np.sort(digits), axis=0, return_inverse=True)
    counts = np.zeros((len(choices), len(PAIRS)), np.float32)
    for low, high in combinations(choices.T, 2):
        counts[np.arange(len(choices)), high * (high + 1) // 2 + low] += 1
    counts[:, 0] = 0  # two dead directions count for nothing, as a taken cell must
    return kinds.ravel(), torch.tensor(counts)


KIND_OF, PAIR_COUNTS = _kinds()

# A pair's weight is a small part of its own, and parts that it shares with the pairs that hold the
# same pattern or a stronger one. That steadies the rare pairs.
_SAME = torch.tensor([[pair.count(p) for p in range(1, PATTERNS)] for pair in PAIRS]).float()
BASIS = torch.hstack([torch.eye(len(PAIRS)), _SAME, _SAME.flip(1).cumsum(1).flip(1) / 3]) / 3
BASIS[0] = 0


class Positions(NamedTuple):
    pairs: torch.Tensor  # the mover's and the other side's, less those of the empty board
    threats: torch.Tensor
    chances: torch.Tensor


@cache
def engine_for(side, k):
    return ffi.gc(lib.ttt_engine_new(c_rules(Rules(side, side, k)), 0), lib.ttt_engine_free)


def chances_in(turns):
    """Return the mover's chance at each turn: the search's, corrected by how the game went on."""
    chances = []
    for _, move, best, score in reversed(turns):
        chance = 1 / (1 + math.exp(-score / LOGIT))
        if chances and move == best and abs(score) < PROVED:
            chance += TD_LAMBDA * (1 - chances[-1] - chance)
        chances.append(chance)
    return torch.tensor(chances[::-1])


def replay(game):
    """Return each cell's kind and the strongest threat, by turn and side."""
    engine, cells, turns = engine_for(game["side"], game["k"]), game["start"].copy(), game["turns"]
    patterns = np.empty((len(turns), 2, len(cells)), np.uint16)
    threats = np.empty((len(turns), 2), np.uint8)
    for turn, (mover, move, _, _) in enumerate(turns):
        into = (
            ffi.from_buffer("uint16_t[]", patterns[turn]),
            ffi.from_buffer("uint8_t[]", threats[turn]),
        )
        lib.ttt_engine_patterns(engine, cells, mover, *into)
        cells[move] = mover
    return torch.tensor(KIND_OF[patterns]), torch.tensor(threats).long()


def pairs_in(kinds):
    return functional.embedding_bag(kinds.flatten(0, 1), PAIR_COUNTS, mode="sum").short()


@cache
def pairs_when_empty(side, k):
    kinds, _ = replay({"side": side, "k": k, "start": [0] * side**2, "turns": [(1, 0, 0, 0)]})
    return pairs_in(kinds)[0]


def positions_in(game):
    kinds, threats = replay(game)
    pairs = pairs_in(kinds) - pairs_when_empty(game["side"], game["k"])
    is_quiet = (threats[:, 0] < THREATS - 2) & (threats[:, 1] < THREATS - 1)
    columns = pairs.unflatten(0, (-1, 2)), threats, chances_in(game["turns"])
    return Positions(*(column[is_quiet] for column in columns))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.shares = nn.Parameter(torch.randn(BASIS.shape[1], FEATURES) / 20)
        self.threats = nn.Parameter(torch.zeros(THREATS, FEATURES))
        self.hidden = nn.Linear(2 * FEATURES, HIDDEN_UNITS)
        self.output = nn.Linear(HIDDEN_UNITS, 1, bias=False)

    def pair_features(self):
        """Round them as C will, since hundreds of cells share a pair. The gradient goes through."""
        exact = BASIS @ self.shares / 16
        return exact + ((exact * FEATURE_UNIT).round() / FEATURE_UNIT - exact).detach()

    def forward(self, pairs, threats):
        features = pairs.float() @ self.pair_features() + self.threats[threats]
        return self.output(self.hidden(features.flatten(1)).relu())[:, 0]

    def tables(self):
        return {
            "pair_features": FEATURE_UNIT * self.pair_features(),
            "threat_features": FEATURE_UNIT * self.threats,
            "hidden": (WEIGHT_UNIT * self.hidden.weight).clamp(-MAX_WEIGHT, MAX_WEIGHT),
            "bias": WEIGHT_UNIT * self.hidden.bias,
            "output": (LOGIT * self.output.weight[0]).clamp(-MAX_WEIGHT, MAX_WEIGHT),
        }


def train(parameters, loss_of, size, epochs, batch, rate=0.01):
    batches = [rows for _ in range(epochs) for rows in torch.randperm(size).split(batch)]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(batches), pct_start=0.1)
    for rows in batches:
        optimizer.zero_grad()
        loss_of(rows).backward()
        optimizer.step()
        schedule.step()


def fit_network(training, validation):
    """Fit the network to the chances in some games, and say how it does on others."""
    network = Network()

    def loss_of(rows):
        logits = network(training.pairs[rows], training.threats[rows])
        return functional.binary_cross_entropy_with_logits(logits, training.chances[rows])

    train(network.parameters(), loss_of, len(training.chances), epochs=12, batch=1024)
    errors = network(validation.pairs, validation.threats).sigmoid() - validation.chances
    print(f"the network explains {1 - errors.var() / validation.chances.var():.1%} of the variance")
    return network.tables()


def positions_of(games):
    return Positions(*map(torch.cat, zip(*map(positions_in, games), strict=True)))


def choices_in(game, search):
    """Yield each turn's kinds of cell, the moves that it could choose from, and its best move."""
    cells = bytearray(game["start"])
    for kinds, (mover, move, best, score) in zip(replay(game)[0], game["turns"], strict=True):
        moves = search(bytes(cells), mover, 0, lambda *_: 0).ranking
        if score > -PROVED and best in moves:
            is_choice = np.zeros(len(cells), bool)
            is_choice[moves] = True
            yield kinds.numpy().astype(np.int16), is_choice, best
        cells[move] = mover


def fit_urgencies(games):
    """Softmax regression of the best move."""
    search = new_search(Rules(15, 15, 5), 0)
    games = [game for game in games if game["side"] == 15][-GAMES_FOR_URGENCIES:]
    choices = [choice for game in games for choice in choices_in(game, search)]
    kinds, is_choice, bests = (torch.tensor(np.array(each)) for each in zip(*choices, strict=True))
    shares, kind_basis = nn.Parameter(torch.zeros(2, BASIS.shape[1])), (PAIR_COUNTS @ BASIS).T

    def loss_of(rows):
        cells = kinds[rows].long().transpose(0, 1)
        logits = (shares @ kind_basis).gather(1, cells.flatten(1)).sum(0).view(len(rows), -1)
        return functional.cross_entropy(logits.where(is_choice[rows], -math.inf), bests[rows])

    train([shares], loss_of, len(bests), epochs=2, batch=256)
    return URGENCY_PER_LOGIT * shares @ BASIS.T


def to_c(table):
    if table.dim() > 1:
        return "{\n" + textwrap.indent("".join(f"{to_c(row)},\n" for row in table), "  ") + "}"
    numbers = ",".join(str(round(number)) for number in table.tolist())
    return "{" + textwrap.fill(numbers.replace(",", ", "), 94, subsequent_indent=" ") + "}"


def write_tables(tables, count):
    WEIGHTS.write_text(
        f"/* Written by bench/tune.py, from {count:,} positions of self-play. */\n"
        '#include "engine/network.h"\n\nconst Weights ttt_weights = {\n'
        + textwrap.indent("".join(f".{name} = {to_c(t)},\n" for name, t in tables.items()), "  ")
        + "};\n"
    )


def write_weights(games):
    torch.manual_seed(0)
    held_out = max(1, len(games) // 30)
    training, validation = (
        positions_of(games[:-held_out]),
        positions_of(games[-held_out:]),
    )
    write_tables(
        {**fit_network(training, validation), "urgency": fit_urgencies(games)},
        len(training.chances),
    )
