"""The choice between the C core and its pure-Python twin.

`ttt.backends.c` and `ttt.backends.python` both offer the seven functions of `ttt.core`, with no
argument checks.
"""

import os
import warnings
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias, TypeVar

from ttt.states import CELLS

__all__ = ["active"]


def _choose() -> str:
    wanted = os.environ.get("TTT_BACKEND", "")
    if wanted not in ("", "c", "python"):
        raise ValueError(f"TTT_BACKEND must be 'c', 'python' or empty, not {wanted!r}")
    if wanted == "python":
        return "python"
    try:
        import_module("ttt.backends.c")
        import_module("ttt.backends.c.native_board")
    except ImportError as error:
        reason = f"ttt's C extension did not load ({error})"
        if wanted == "c":
            raise ImportError(f"{reason}, and TTT_BACKEND=c requires it") from error
        warnings.warn(
            f"{reason}, so ttt runs on pure Python. For speed, get a C compiler and repeat your "
            "pip install with --force-reinstall --no-cache-dir (in a checkout, with -e too). "
            "Or set TTT_BACKEND=python to silence this.",
            RuntimeWarning,
            stacklevel=1,
        )
        return "python"
    return "c"


_ACTIVE = _choose()


def active() -> str:
    """Return the backend in use: ``"c"`` or ``"python"``."""
    return _ACTIVE


def __getattr__(name: str) -> ModuleType:
    if name in ("c", "python"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# What both backends share with csrc/.

REFUSED = -128  # a look-up table's entry for a state that has no answer

# The tables of csrc/bulk/selfplay.h.
LEGAL_MOVES, O_TO_MOVE, WON, REACHABLE = 0x1FF, 1 << 9, 1 << 10, 1 << 11
INDEX_SHIFT, VIEW_BYTES = 16, 3 * CELLS

# An `array.array` or a NumPy array: contiguous, aligned, and of the item type that C declares.
# The caller sees to that, since cffi checks none of it.
Buffer: TypeAlias = Any

Tables: TypeAlias = tuple[Any, Any]  # selfplay's facts and views, as one side likes them
Skill: TypeAlias = tuple[float, float, int]  # as in csrc/mnk/games.h
Reply: TypeAlias = tuple[int | None, int]  # a move if one is needed, and a lemma's number from 1

CONTRADICTION = "the prover contradicted its own verdict, which is a fault in ttt"

_Bits = TypeVar("_Bits", int, Any)  # a number, or an array of uint64
_64_BITS = (1 << 64) - 1


def random_at(key: _Bits, place: _Bits) -> _Bits:
    """Return one number of SplitMix64's stream, as ``csrc/mnk/random.h`` does."""
    bits = key + place * 0x9E3779B97F4A7C15 & _64_BITS
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _64_BITS
    return bits ^ bits >> 31


WIN = 30_000  # less one for each ply that the win takes
PROVED = 29_000  # a score beyond this, either way, is a proof
LOGIT = 200  # a lower score is an estimate, in which this much stands for odds of e to 1
MOST_FREE = 64  # cells, for an exhaustive search


class SearchResult:  # a NamedTuple would slow `import ttt`
    def __init__(self, score: int, ranking: list[int], line: list[int], nodes: int) -> None:
        self.score = score  # for the mover
        self.ranking = ranking  # the best first; a move that is left out is no better
        self.line, self.nodes = line, nodes


# Is told the nodes and the score so far. Returns how many more nodes to search before it is asked
# again, or 0 to stop. It may also raise.
NodeCallback: TypeAlias = Callable[[int, int], int]

# Takes the cells of an unfinished board, the mover, a seed that breaks ties, and the callback.
Search: TypeAlias = Callable[[bytes, int, int, NodeCallback], SearchResult]
