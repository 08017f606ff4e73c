"""Which fast path knows which class of rules. Everything else takes the general path.

A fast path serves only the very class that is listed, since a subclass may be another game.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Literal, TypeAlias

from ttt.rules import STANDARD, Rules

FastPath: TypeAlias = Literal[
    "core", "board", "grid", "prover", "certifier", "connect4", "engine", "ultimate", "most-boards"
]

MOST_SOLVABLE_CELLS = 64  # the prover holds a board in one machine word


def _is_small_and_plain(rules: Rules) -> bool:
    return rules.cell_count <= MOST_SOLVABLE_CELLS and not (rules.gravity or rules.exactly)


def _columns_fit(rules: Rules) -> bool:
    """Under gravity, C keeps a board in one machine word, with a spare bit for each column."""
    return not rules.gravity or rules.cols * (rules.rows + 1) <= MOST_SOLVABLE_CELLS


# By the name of the class, so that `import ttt` need not load the variants.
_FAST_PATHS: dict[str, dict[FastPath, Callable[[Rules], bool]]] = {
    "ttt.rules.Rules": {
        "core": lambda rules: rules is STANDARD,
        "board": lambda _: True,
        "grid": _columns_fit,
        "prover": _is_small_and_plain,
        "certifier": _is_small_and_plain,
        "connect4": lambda rules: rules.gravity and _columns_fit(rules),
        "engine": _columns_fit,
    },
    "ttt.variants.cube.Cube": {"prover": lambda _: True},
    "ttt.variants.ultimate.Ultimate": {
        "ultimate": lambda _: True,
        "most-boards": attrgetter("most_boards"),
    },
}


def serves(path: FastPath, rules: Rules) -> bool:
    kind = type(rules)
    fits = _FAST_PATHS.get(f"{kind.__module__}.{kind.__qualname__}", {}).get(path)
    return fits is not None and fits(rules)
