"""A stream of random numbers for each game of a vector environment."""

import numpy as np
from numpy.typing import NDArray

from ttt._runtime.checks import at_least
from ttt.backends.common import random_at

Seeds = int | list[int | None] | None


def seed_of_each(seed: Seeds, n: int) -> list[int | None]:
    """Read seeds as Gymnasium's own vector environments do."""
    if seed is None:
        return [None] * n
    if not isinstance(seed, list | tuple) and not np.ndim(seed):
        first = at_least(0, seed, "seed")
        return list(range(first, first + n))
    seeds = list(seed)  # type: ignore[arg-type]
    if len(seeds) != n:
        raise ValueError(f"a list of seeds must have one for each of {n} games, not {len(seeds)}")
    return [None if each is None else at_least(0, each, "seed") for each in seeds]


class Streams:
    """What a game draws depends on its own seed alone. Thousands of generators would be slow."""

    def __init__(self, n: int) -> None:
        self._keys = np.random.default_rng().integers(1 << 64, size=n, dtype=np.uint64)
        self._drawn = np.zeros(n, np.uint64)

    def seed(self, seeds: list[int | None]) -> None:
        for game, seed in enumerate(seeds):
            if seed is not None:
                self._keys[game], self._drawn[game] = random_at(seed, 1), 0

    def draw(self, games: NDArray[np.intp]) -> NDArray[np.float64]:
        """Return a number from [0, 1) for each of these games."""
        self._drawn[games] = places = self._drawn[games] + 1
        uniforms: NDArray[np.float64] = (random_at(self._keys[games], places) >> 11) / 2**53
        return uniforms
