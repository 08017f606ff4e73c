"""Fits the network of csrc/ultimate/network.h to the engine's own games."""

import re
from pathlib import Path

import numpy as np
import torch
from fitting import to_c, train
from torch import nn
from torch.nn import functional
from ultimate_games import examples_in

from ttt import Rules

WEIGHTS = Path(__file__).parent.parent / "csrc" / "ultimate" / "weights.c"

# As in network.h.
PLACE_FEATURES, BOARD_FEATURES, FILTERS, PHASES = 36, 50, 32, 6
IS_CLOSED, IS_NEXT = slice(36, 39), 45
HIDDEN_UNIT, OUTPUT_UNIT, LARGEST_OUTPUT = 255, 128, 63

EPOCHS, LEARNING_RATE = 2, 0.0007

SYMMETRIES = np.array(list(Rules().symmetries()))


def mirrored_inputs():
    """Return, for each of the eight symmetries, which weights each input meets."""
    images = []
    for places in SYMMETRIES:
        features = np.arange(BOARD_FEATURES)
        features[:PLACE_FEATURES] = features[:PLACE_FEATURES].reshape(-1, 9)[:, places].ravel()
        images.append((BOARD_FEATURES * places[:, None] + features).ravel())
    return torch.tensor(np.stack(images, axis=1))


def read_tables():
    tables = re.findall(r"\.(\w+) = ([^.]+)", WEIGHTS.read_text())
    return {
        name: torch.tensor([float(number) for number in re.findall(r"-?\d+", table)])
        for name, table in tables
    }


class Network(nn.Module):
    """It starts from the present weights, which plays better than a fit from nothing."""

    def __init__(self):
        super().__init__()
        self.images = mirrored_inputs()
        self.next_images = torch.tensor([[*places, 9] for places in SYMMETRIES]).T
        tables = read_tables()
        self.features = nn.Parameter(tables["features"].view(-1, FILTERS) / HIDDEN_UNIT)
        self.bias = nn.Parameter(tables["bias"].view(-1, FILTERS) / HIDDEN_UNIT)
        self.shared_output = nn.Parameter(torch.zeros(FILTERS))
        self.output_by_next = nn.Parameter(tables["output_by_next"].view(-1, FILTERS) / OUTPUT_UNIT)
        self.output_by_phase = nn.Parameter(
            tables["output_by_phase"].view(-1, FILTERS) / OUTPUT_UNIT
        )

    def output_weights(self):
        """The two tables share a part, which every position helps to fit."""
        most = LARGEST_OUTPUT / OUTPUT_UNIT
        tables = self.output_by_next, self.output_by_phase
        return [(table + self.shared_output / 2).clamp(-most, most) for table in tables]

    def forward(self, features, endings):
        """`features` holds nine sets of bits for each position."""
        bits = np.unpackbits(features[..., None].view(np.uint8), -1, BOARD_FEATURES, "little")
        inputs = torch.from_numpy(bits).float()
        is_next = inputs[..., IS_NEXT]
        nexts = torch.cat([is_next, 1 - is_next.sum(1, keepdim=True)], 1)
        phases = inputs[..., IS_CLOSED].sum((1, 2)).long().clamp(max=PHASES - 1)
        phases = functional.one_hot(PHASES * endings + phases, 2 * PHASES).float()
        by_next, by_phase = self.output_weights()
        output = torch.cat([nexts, phases], 1) @ torch.cat(
            [by_next[self.next_images].flatten(1), by_phase.repeat(1, len(SYMMETRIES))]
        )
        biases = functional.one_hot(endings, 2).float() @ self.bias.repeat(1, len(SYMMETRIES))
        sums = torch.addmm(biases, inputs.flatten(1), self.features[self.images].flatten(1))
        hidden = functional.hardtanh(sums, 0, 1)
        return (hidden * hidden * output).sum(1)

    def tables(self):
        by_next, by_phase = self.output_weights()
        return {
            "features": HIDDEN_UNIT * self.features.view(9, BOARD_FEATURES, FILTERS),
            "bias": HIDDEN_UNIT * self.bias,
            "output_by_next": OUTPUT_UNIT * by_next,
            "output_by_phase": OUTPUT_UNIT * by_phase.view(2, PHASES, FILTERS),
        }


def write_weights(games):
    """Fit the chances of the side to move, and rewrite the weights."""
    features, endings, chances = map(np.concatenate, zip(*map(examples_in, games), strict=True))
    torch.manual_seed(0)
    network, known = Network(), len(chances) - min(len(chances) // 30, 50_000)
    endings, chances = torch.tensor(endings).long(), torch.tensor(chances).float()

    def loss_of(rows):
        logits = network(features[rows.numpy()], endings[rows])
        return functional.mse_loss(logits.sigmoid(), chances[rows])

    train(network.parameters(), loss_of, known, EPOCHS, batch=1024, rate=LEARNING_RATE)
    unexplained = loss_of(torch.arange(known, len(chances))) / chances[known:].var()
    print(f"the network explains {1 - unexplained:.1%} of the variance")
    tables = "".join(f".{name} = {to_c(table)},\n" for name, table in network.tables().items())
    WEIGHTS.write_text(
        f"/* Written by bench/tune.py. The last round had {known:,} positions of self-play. */\n"
        '#include "ultimate/network.h"\n\n'
        f"const UltimateWeights ttt_ultimate_weights = {{\n{tables}}};\n"
    )
