"""Whole games as arrays."""

from collections.abc import Generator, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt._runtime.checks import at_least
from ttt.agents.protocol import Agent
from ttt.backends.threads import share
from ttt.board import Board, as_board
from ttt.simulation.matches import match_up, record_format

_EMPTY = Board()


def games(
    x: Agent | str, o: Agent | str, n: int, *, seed: int | None = None, board: Board = _EMPTY
) -> tuple[NDArray[np.signedinteger[Any]], NDArray[np.int8]]:
    """Return the games that `ttt.simulate` counts from `board`, as ``(moves, results)``.

    `moves` is padded with -1: ``(n, 9)`` int8 on 3×3, and beyond it int16 with a place for
    each free cell. `results` holds `checkwin` codes.
    """
    n, (width, dtype) = at_least(0, n, "n"), record_format(as_board(board))
    moves: NDArray[np.signedinteger[Any]] = np.empty((n, width), dtype)
    results = np.empty(n, np.int8)
    play, games_per_slice, is_parallel = match_up(x, o, board, seed)

    def record(slices: Iterator[range]) -> Generator[None, None, None]:
        for numbers in slices:
            part = slice(numbers.start, numbers.stop)
            play(numbers, moves[part].reshape(-1), results[part])
            yield

    share(record, n, games_per_slice, None if is_parallel else 1)
    return moves, results
