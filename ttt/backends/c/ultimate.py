"""Calls ``csrc/ultimate/``. It has no Python twin, since the general path serves that backend."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ttt.backends import Buffer, NodeCallback, SearchResult
from ttt.backends.c import _bulk
from ttt.backends.c._arguments import (
    FLOAT,
    INT8,
    INT16,
    INT64,
    reading,
    require_memory,
    usable,
    writing,
)
from ttt.backends.c._native import ffi, lib
from ttt.backends.c.engine import run_search
from ttt.states import unpacked

if TYPE_CHECKING:
    from ttt.board import Board

GAMES_PER_SLICE = 1 << 13
NODES_PER_MILLISECOND = 6000

_STEP_ARRAYS = (INT8, INT64, INT8, INT8, INT8, FLOAT, INT8, INT8)

# Takes an unfinished board, a seed or a target, and what tells it how long to go on.
_Search = Callable[["Board", int, NodeCallback], SearchResult]


def play_games(start: "Board", key: int, games: range, *records: Buffer) -> list[int]:
    """Return the tally of random games, by checkwin code. `records` get the moves and results."""
    tally = ffi.new("uint64_t[4]")
    outputs = map(writing, (INT16, INT8), records) if records else (ffi.NULL, ffi.NULL)
    lib.ttt_ultimate_play_games(_c_board(start), key, games.start, len(games), tally, *outputs)
    return list(tally)


def observe(most_boards: bool, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    """Each state is 82 bytes: the cells of a reachable game that X began, and then its extra."""
    outputs = writing(INT8, observations), writing(INT8, masks)
    lib.ttt_ultimate_observe(most_boards, len(masks) // 81, reading(INT8, states), *outputs)
    return True


def step(most_boards: bool, forfeit: bool, *arrays: Buffer) -> bool:
    """The `arrays` are the states, the actions and the fields of a `Step`."""
    buffers = map(ffi.from_buffer, _STEP_ARRAYS, arrays)
    return bool(lib.ttt_ultimate_step(most_boards, forfeit, len(arrays[1]), *buffers))


def new_search(memory: int) -> _Search:
    """Return the engine's tree search, which takes a seed. It is for one thread at a time."""
    engine = lib.ttt_ultimate_engine_new(usable(memory), _bulk.use_avx2)
    require_memory(engine)
    return partial(_run, lib.ttt_ultimate_search, ffi.gc(engine, lib.ttt_ultimate_engine_free))


def new_exact_search(memory: int) -> _Search:
    """Return a search, for one ending, that tells whether the mover's score reaches a target."""
    solver = lib.ttt_ultimate_solver_new(usable(memory), _bulk.use_avx2)
    require_memory(solver)
    return partial(_run, lib.ttt_ultimate_solve, ffi.gc(solver, lib.ttt_ultimate_solver_free))


def features(board: "Board") -> list[int]:
    """Return the network's inputs, for tuning."""
    found = ffi.new("uint64_t[9]")
    lib.ttt_ultimate_features(_c_board(board), found)
    return list(found)


def _run(
    search: Any, owner: object, board: "Board", number: int, callback: NodeCallback
) -> SearchResult:
    return run_search(partial(search, owner, _c_board(board), number), callback)


def _c_board(board: "Board") -> object:
    rules: Any = board.rules
    fields = unpacked(board.state, len(board)), board.turn, board.extra, rules.most_boards
    return ffi.new("ttt_ultimate_board *", fields)
