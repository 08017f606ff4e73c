"""Training data, turned and reflected."""

import numpy as np
from numpy.typing import ArrayLike

from ttt.batch.arrays import Array
from ttt.referee import symmetries_of
from ttt.rules import STANDARD, Rules, as_rules


def symmetries(
    observations: ArrayLike, policies: ArrayLike, *, rules: Rules = STANDARD
) -> tuple[Array, Array]:
    """Return both arrays under each of `Board.symmetries`, along a new first axis.

    `observations` is ``(..., rows, cols, 2)``. `policies` is ``(..., moves)``, and may hold
    anything that goes by move, such as masks or visits. Both keep their types.

    >>> from ttt import Board, batch
    >>> observations, masks = symmetries(*batch.observe(Board().play(0)))
    >>> observations.shape, masks.argmin(axis=1).tolist()
    ((8, 3, 3, 2), [0, 2, 6, 8, 0, 6, 2, 8])
    """
    rules = as_rules(rules)
    planes, by_move = np.asarray(observations), np.asarray(policies)
    if planes.shape[-3:] != (rules.rows, rules.cols, 2):
        wanted = f"(..., {rules.rows}, {rules.cols}, 2) under {rules}"
        raise ValueError(f"observations must have the shape {wanted}, not {planes.shape}")
    leading = planes.shape[:-3]
    if by_move.shape != (*leading, rules.move_count):
        wanted = f"{(*leading, rules.move_count)} under {rules}"
        raise ValueError(f"policies must have the shape {wanted}, not {by_move.shape}")

    by_cell, turns = planes.reshape(*leading, rules.cell_count, 2), symmetries_of(rules)
    return (
        np.stack([by_cell.take(cells, axis=-2).reshape(planes.shape) for cells in turns]),
        np.stack([by_move.take(cells[: rules.move_count], axis=-1) for cells in turns]),
    )
