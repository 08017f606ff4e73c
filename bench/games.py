"""The games of the benchmarks, as ttt and its peers know them."""

import pytest

from ttt import Rules
from ttt.variants import Ultimate

RULES = {
    "3×3": Rules(),
    "4,4,4": Rules(4, 4, 4),
    "6,6,4": Rules(6, 6, 4),
    "7,7,5": Rules(7, 7, 5),
    "15,15,5": Rules(15, 15, 5),
    "Connect Four": Rules(6, 7, gravity=True),
    "ultimate": Ultimate(),
}
_NAMES = {"3×3": "tic_tac_toe", "Connect Four": "connect_four", "ultimate": "ultimate_tic_tac_toe"}


def spiel_game(game):
    rules, pyspiel = RULES[game], pytest.importorskip("pyspiel")
    if game in _NAMES:
        return pyspiel.load_game(_NAMES[game])
    return pyspiel.load_game("mnk", {"m": rules.cols, "n": rules.rows, "k": rules.k})


def pgx_game(game):
    return pytest.importorskip("pgx").make(_NAMES[game])
