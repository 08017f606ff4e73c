"""The arguments, spaces, observations and rendering that all three environments share."""

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ttt import batch, variants
from ttt._render.rgb import pixels
from ttt._runtime.checks import integer, short_repr
from ttt.batch.stepping import playable_rules
from ttt.board import Board, as_board, cached_on_3x3
from ttt.moves import as_move
from ttt.player import Player
from ttt.rules import Rules

Observation: TypeAlias = dict[str, NDArray[np.int8]]
RulesLike: TypeAlias = Rules | tuple[int, int, int] | dict[str, Any] | str

METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 1}


def checked_rules(rules: object) -> Rules:
    if isinstance(rules, tuple | list) and len(rules) in (2, 3):  # a spec in JSON has a list
        return Rules(*rules)
    if isinstance(rules, dict):
        return Rules(**rules)
    if isinstance(rules, str):
        return variants.named(rules)
    if not isinstance(rules, Rules | type):
        choices = "a Rules, a game's name, (rows, cols, k) or a dict"
        raise TypeError(f"rules must be {choices}, not {short_repr(rules)}")
    return playable_rules(rules)


def checked_action(action: object, board: Board) -> int:
    move = action if type(action) is int else integer(action, "action")
    return move if move in board.legal_moves else as_move(move, board.rules)


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise ValueError(
            f"render_mode must be 'ansi', 'human', 'rgb_array' or None, not {short_repr(mode)}"
        )
    return mode


def given_board(options: dict[str, Any] | None, rules: Rules) -> Board | None:
    """Return the position from which `reset` is told to start, if it is."""
    if not options or options.get("board") is None:
        return None
    board = as_board(options["board"])
    if board.rules is not rules:
        raise ValueError(f"the board has {board.rules}, but the environment has {rules}")
    if board.is_over:
        raise ValueError(f"the game is already over on {board.notation}")
    return board


def action_space(rules: Rules) -> spaces.Space[Any]:
    return spaces.Discrete(rules.move_count)


def observation_space(rules: Rules) -> spaces.Space[Any]:
    planes, mask = (spaces.Box(0, 1, view.shape, np.int8) for view in batch.observe(Board(rules)))
    return spaces.Dict({"observation": planes, "action_mask": mask})


def observation(board: Board, side: Player, may_move: bool) -> Observation:
    movers, others, mask = _views(board)
    return {
        "observation": (movers if side is board.turn else others).copy(),
        "action_mask": mask.copy() if may_move else np.zeros(len(mask), np.int8),
    }


@cached_on_3x3
def _views(board: Board) -> tuple[NDArray[np.int8], ...]:
    """Return the planes of the side to move, those of the other side, and the mask."""
    planes, mask = batch.observe(board)
    if board.is_over and type(board.rules) is Rules:  # as in PettingZoo's games: the free moves
        mask = 1 - planes.sum(axis=-1, dtype=np.int8).ravel()[: len(mask)]
    return planes, planes[..., ::-1].copy(), mask


def render(
    board: Board, mode: str | None, height: int | None = None, width: int | None = None
) -> Any:
    if mode == "rgb_array":
        return pixels(board, height, width)
    text = board.diagram() if board.rules.layers > 1 or board.rules.block_size else str(board)
    if mode == "ansi":
        return text
    if mode == "human":
        print(text, end="\n\n")
    else:
        gymnasium.logger.warn("render() shows nothing without a render_mode")
    return None
