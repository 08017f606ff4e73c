"""The functions of `ttt.core` as bare cffi calls, with no argument checks."""

from collections.abc import Callable

from ttt.backends.c._native import ffi as _ffi
from ttt.backends.c._native import lib as _lib

__all__ = [
    "ai_move",
    "checkwin",
    "checkwin_player",
    "get_player",
    "other_player",
    "priority_grid",
    "set_player",
]

get_player: Callable[[int, int], int] = _lib.GETPLAYER
set_player: Callable[[int, int, int], int] = _lib.SETPLAYER
other_player: Callable[[int], int] = _lib.OTHERPLAYER
checkwin_player: Callable[[int, int], int] = _lib.checkwin_player
checkwin: Callable[[int], int] = _lib.checkwin
ai_move: Callable[[int, int], int] = _lib.ttt_ai_move


def priority_grid(state: int) -> tuple[int, ...]:
    """Return the classic AI's score for each cell."""
    scores = _ffi.new("int[9]")
    _lib.ttt_priority_grid(state, scores)
    return tuple(_ffi.unpack(scores, 9))
