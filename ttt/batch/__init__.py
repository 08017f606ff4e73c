"""Many games at once, on NumPy arrays. Needs the ``numpy`` extra.

On 3×3 a state is one packed integer. With any other `rules` it is a ``(rows, cols)`` grid of 0, 1
and 2. Either way it is of a game that X began. States come as a list or an integer array of any
shape, type, stride or byte order. A `Board`, or a list of them, can stand in for states, and brings
its own rules. A game whose position is more than its marks, such as Ultimate, must come that way.
Floats and bools raise `TypeError`, and a bad state raises `ValueError` naming its index.

>>> checkwin([0, 88666]).tolist()
[0, 1]
"""

from ttt._runtime.checks import require_extra as _require_extra

_require_extra(__name__, "numpy", "numpy")

from ttt.batch._lookups import (  # noqa: E402
    ai_move,
    best_move,
    checkwin,
    checkwin_player,
    index,
    pack,
    unpack,
)
from ttt.batch._values import value, values  # noqa: E402
from ttt.batch.stepping import SelfPlay, Step, games, observe, play, symmetries  # noqa: E402

__all__ = [
    "SelfPlay",
    "Step",
    "ai_move",
    "best_move",
    "checkwin",
    "checkwin_player",
    "games",
    "index",
    "observe",
    "pack",
    "play",
    "symmetries",
    "unpack",
    "value",
    "values",
]
