"""Fits the network of csrc/ultimate/network.h to the engine's own games."""

from pathlib import Path

import numpy as np
import torch
from fitting import to_c, train
from torch import nn
from torch.nn import functional
from ultimate_games import examples_in

WEIGHTS = Path(__file__).parent.parent / "csrc" / "ultimate" / "weights.c"

# As in network.h.
PLACE_FEATURES, BOARD_FEATURES, FILTERS = 36, 50, 16
HIDDEN_UNIT, OUTPUT_UNIT = 128, 1024

EPOCHS = 6


def mirrored_inputs():
    """Return, for each of the eight symmetries, which weights each input meets."""
    grid, images = np.arange(9).reshape(3, 3), []
    for places in (np.rot90(side, turns).ravel() for side in (grid, grid.T) for turns in range(4)):
        features = np.arange(BOARD_FEATURES)
        features[:PLACE_FEATURES] = features[:PLACE_FEATURES].reshape(-1, 9)[:, places].ravel()
        images.append((BOARD_FEATURES * places[:, None] + features).ravel())
    return torch.tensor(np.stack(images, axis=1))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.images = mirrored_inputs()
        self.features = nn.Parameter(0.05 * torch.randn(9 * BOARD_FEATURES, FILTERS))
        self.bias = nn.Parameter(torch.zeros(2, FILTERS))
        self.output = nn.Parameter(0.02 * torch.randn(FILTERS).repeat(2, 1))

    def forward(self, features, endings):
        """`features` holds nine sets of bits for each position."""
        bits = np.unpackbits(features[..., None].view(np.uint8), -1, BOARD_FEATURES, "little")
        inputs = torch.from_numpy(bits).flatten(1).float()
        sums = (inputs @ self.features[self.images].flatten(1)).view(len(inputs), -1, FILTERS)
        endings = functional.one_hot(endings, 2).float()
        hidden = (sums + (endings @ self.bias)[:, None]).relu().sum(1)
        return (hidden * (endings @ self.output)).sum(1)

    def tables(self):
        return {
            "features": HIDDEN_UNIT * self.features.view(9, BOARD_FEATURES, FILTERS),
            "bias": HIDDEN_UNIT * self.bias,
            "output": OUTPUT_UNIT * self.output,
        }


def write_weights(games):
    fit(*map(np.concatenate, zip(*map(examples_in, games), strict=True)), EPOCHS)


def fit(features, endings, chances, epochs):
    """Fit the chances of the side to move, and rewrite the weights."""
    torch.manual_seed(0)
    network, known = Network(), len(chances) - min(len(chances) // 30, 50_000)
    endings, chances = torch.tensor(endings).long(), torch.tensor(chances).float()

    def loss_of(rows):
        logits = network(features[rows.numpy()], endings[rows])
        return functional.mse_loss(logits.sigmoid(), chances[rows])

    train(network.parameters(), loss_of, known, epochs, batch=1024)
    unexplained = loss_of(torch.arange(known, len(chances))) / chances[known:].var()
    print(f"the network explains {1 - unexplained:.1%} of the variance")
    tables = "".join(f".{name} = {to_c(table)},\n" for name, table in network.tables().items())
    WEIGHTS.write_text(
        f"/* Written by bench/tune.py, from {known:,} positions of self-play. */\n"
        '#include "ultimate/network.h"\n\n'
        f"const UltimateWeights ttt_ultimate_weights = {{\n{tables}}};\n"
    )
