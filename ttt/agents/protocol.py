"""What an agent is, and how its answers are read."""

import math
import os
from collections.abc import Callable, Mapping
from fractions import Fraction
from numbers import Rational
from types import CoroutineType, FunctionType
from typing import Any, TypeAlias

from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.process import Terminated
from ttt.board import Board, legal_move
from ttt.errors import IllegalMoveError, InvalidRulesError, UnreadableMoveError
from ttt.moves import Move

Agent: TypeAlias = Callable[[Board], Move]
"""Any callable that takes a `Board` and returns a move."""

Policy: TypeAlias = Callable[[Board], object]


def as_agent(value: Any) -> Agent:
    if not callable(value):
        raise TypeError(f"an agent is a callable from a Board to a move, not {short_repr(value)}")
    is_named = isinstance(value, FunctionType) and value.__name__.isidentifier()
    if is_named and str(value.__module__).startswith("ttt.agents"):
        raise TypeError(f"agents.{value.__name__} makes an agent: call it, with parentheses")
    agent: Agent = value
    return agent


def read_move(given: object, board: Board) -> int:
    """Return the legal move that an agent's answer names."""
    _refuse_coroutine(given)
    return legal_move(board, given)


def policy_of(agent: object) -> Policy | None:
    policy = getattr(agent, "policy", None)
    return policy if callable(policy) else None


def read_policy(given: object, board: Board) -> tuple[dict[int, int], bool]:
    """Return a policy's answer as whole, positive weights by move, and whether it was rational.

    A float is a fraction too, so the proportions are kept exactly either way.
    """
    _refuse_coroutine(given)
    by_move = given if isinstance(given, Mapping) else _by_move(given, board)
    ratios = [(move, *_ratio(weight, move)) for move, weight in by_move.items()]
    scale = math.lcm(*(denominator for _, _, denominator, _ in ratios))
    weights: dict[int, int] = {}
    for move, numerator, denominator, _ in ratios:
        if numerator:
            legal = legal_move(board, move)
            weights[legal] = weights.get(legal, 0) + numerator * (scale // denominator)
    if not weights:
        raise ValueError("the policy gives no move a weight above zero")
    return dict(sorted(weights.items())), all(rational for *_, rational in ratios)


def chances_of(weights: dict[int, int]) -> dict[int, Fraction]:
    total = sum(weights.values())
    return {move: Fraction(weight, total) for move, weight in weights.items()}


def _refuse_coroutine(given: object) -> None:
    if isinstance(given, CoroutineType):
        given.close()  # or Python warns, later, that it was never awaited
        raise TypeError("an async def is not awaited: wrap it in a plain def, with asyncio.run")


def _by_move(array: Any, board: Board) -> dict[int, object]:
    # A plain list is refused because it may as well hold moves.
    if not hasattr(array, "tolist") or not hasattr(array, "shape"):
        raise TypeError(
            "a policy returns {move: weight} or an array with one weight a move, "
            f"not {type(array).__name__}"
        )
    moves, cols = board.rules.move_count, board.rules.cols
    flat, square = (moves,), (moves // cols, cols)
    if tuple(array.shape) not in (flat, square, (1, *flat)):
        raise ValueError(f"a policy's array has shape {flat} or {square}, not {tuple(array.shape)}")
    return dict(enumerate(array.reshape(-1).tolist()))


def _ratio(weight: Any, move: object) -> tuple[int, int, bool]:
    if not hasattr(weight, "__float__") or isinstance(weight, str):
        raise TypeError(
            f"the weight of move {short_repr(move)} must be a number, not {short_repr(weight)}"
        )
    rational = not isinstance(weight, float) and isinstance(weight, int | Fraction | Rational)
    if rational and weight.numerator >= 0:
        return int(weight.numerator), int(weight.denominator), True
    if not rational and 0 <= float(weight) < math.inf:
        return *float(weight).as_integer_ratio(), False
    fault = "negative" if weight < 0 else weight
    raise ValueError(
        f"the weight of move {short_repr(move)} is {fault}; it must be finite, 0 or more"
    )


KINDS = ("unreadable", "illegal", "late", "error")

# What is raised for each kind but the last. A cause begins with the name.
_KNOWN_ERRORS = (UnreadableMoveError, IllegalMoveError, TimeoutError)
_KINDS_BY_NAME = {error.__name__: kind for error, kind in zip(_KNOWN_ERRORS, KINDS, strict=False)}
_PLUMBING = ("ttt", "contextlib", "importlib")
_LONGEST_KEPT, _LONGEST_SHOWN = 500, 200  # characters of what an agent raised


class RelayedError(Exception):
    """The cause of a failure on a `board`, from an agent in another process."""

    def __init__(self, cause: str, board: Board) -> None:
        super().__init__(cause)
        self.board = board


def cause_of(error: BaseException) -> str:
    """Return what an agent raised, with the last line outside this package that it passed.

    Catch `BaseException` and pass it here. Anything is the agent's own failure, `SystemExit` and
    `asyncio.CancelledError` too. Only a signal and a fault of the rules are raised again.
    """
    from traceback import walk_tb  # slow to load, and most agents never fail

    if isinstance(error, KeyboardInterrupt | Terminated | InvalidRulesError):
        raise error
    if isinstance(error, RelayedError):
        return str(error)
    try:
        message = str(error)
    except KeyboardInterrupt:
        raise
    except BaseException:
        message = "its message cannot be shown"
    places = [
        f" ({os.path.basename(frame.f_code.co_filename)}:{line})"
        for frame, line in walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _PLUMBING
    ]
    known = [kind for kind in _KNOWN_ERRORS if isinstance(error, kind)]
    names = dict.fromkeys(kind.__name__ for kind in (*known[:1], type(error)))
    return _cut(": ".join(filter(None, [*names, message])), _LONGEST_KEPT) + "".join(places[-1:])


def kind_of(cause: str) -> str:
    return _KINDS_BY_NAME.get(cause.partition(":")[0].partition(" ")[0], KINDS[-1])


def brief(cause: str) -> str:
    """Return a failure's cause as one line that a terminal will show and not obey."""
    return _cut(escaped(cause), _LONGEST_SHOWN)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."
