"""An agent that answers for many games in one call, on arrays. NumPy loads when one is asked."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ttt._runtime.checks import require_extra, short_repr
from ttt.backends import chosen
from ttt.backends.fast_paths import serves
from ttt.board import Board, cells_of, legal_move, require_unfinished, x_first_state
from ttt.errors import IllegalMoveError
from ttt.states import unpacked

if TYPE_CHECKING:
    from numpy.typing import NDArray

BOARDS_A_CALL = 256


class BatchedAgent:
    """The agent that `batched` returns."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self._function = function

    def __call__(self, board: Board) -> int:
        """Return the move for one board. Raises `IllegalMoveError` on a finished one."""
        answer = self._function(*observe([require_unfinished(board)]))
        (action,) = checked_actions(answer, 1).tolist()
        return legal_move(board, action)

    def __repr__(self) -> str:
        return f"<ttt agent batched({self._function!r})>"


def batched(function: Callable[[Any, Any], Any]) -> BatchedAgent:
    """Make an agent of ``function(observations, masks) -> actions``, such as a network.

    It gets the arrays of `ttt.batch.observe` for `n` unfinished games, and returns `n` integers.
    The vector environment, `simulate`, `tournament` and `audit` give it many games at once.

    >>> from ttt import Board
    >>> first_free = batched(lambda observations, masks: masks.argmax(axis=1))
    >>> first_free(Board().play(0))
    1
    """
    require_extra("agents.batched", "numpy", "numpy")
    if not callable(function):
        raise TypeError(
            f"batched takes a function of observations and masks, not {short_repr(function)}"
        )
    return BatchedAgent(function)


def observe(boards: Sequence[Board]) -> "tuple[NDArray[Any], NDArray[Any]]":
    """Return the observations and the masks of some unfinished boards with the same rules."""
    import numpy as np

    n, rules = len(boards), boards[0].rules
    observations = np.empty((n, rules.rows, rules.cols, 2), np.int8)
    masks = np.zeros((n, rules.move_count), np.int8)
    if serves("grid", rules):
        cells = b"".join([unpacked(x_first_state(board), len(board)) for board in boards])
        chosen.mnk.observe(rules, cells, observations.ravel(), masks.ravel())
        return observations, masks
    for board, observation, mask in zip(boards, observations, masks, strict=True):
        marks = np.frombuffer(cells_of(board), np.int8).reshape(rules.rows, rules.cols, 1)
        observation[:] = marks == (board.turn, board.turn.other)
        mask[list(board.legal_moves)] = 1
    return observations, masks


def checked_actions(given: Any, n: int) -> "NDArray[Any]":
    """Return an answer for `n` games as a NumPy array. Its moves need not be legal."""
    import numpy as np

    # NumPy cannot read a tensor that is on another device, but `tolist` fetches it.
    is_foreign = hasattr(given, "tolist") and not isinstance(given, np.ndarray)
    try:
        actions = np.asarray(given.tolist() if is_foreign else given)
    except ValueError:  # ragged, as a pair of actions and something else is
        actions = np.asarray(None)
    if actions.shape != (n,):
        wanted = f"an action for each of its {n} games" if n > 1 else "an action for its one game"
        found = actions.shape if actions.ndim else short_repr(given)
        raise ValueError(f"a batched agent must return {wanted}, in the shape {(n,)}, not {found}")
    if actions.dtype.kind not in "iu":
        raise TypeError(f"a batched agent's actions must be integers, not {actions.dtype}")
    return actions


def legal_in_game(action: int, board: Board, game: int) -> int:
    """Return the action, or raise `IllegalMoveError`, naming the game."""
    try:
        return legal_move(board, action)
    except IllegalMoveError as error:
        culprit = f"{board.turn}'s agent, in game {game}, on {board.notation}"
        raise IllegalMoveError(f"{culprit}: {error}") from None
