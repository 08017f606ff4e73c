"""Calls ``csrc/engine/``, which calls back between slices of its work."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from ttt.backends import NodeCallback, Search, SearchResult
from ttt.backends.c._arguments import c_rules, require_memory
from ttt.backends.c._native import ffi, lib
from ttt.rules import Rules

NODES_PER_MILLISECOND = 1000

_pending = threading.local()  # holds what a callback raised, until C has returned


def new_search(rules: Rules, memory: int) -> Search:
    """Return an alpha-beta search, which keeps its transposition table between calls."""
    if rules.gravity:
        engine = lib.ttt_gravity_engine_new(c_rules(rules), memory)
        return _bind(engine, lib.ttt_gravity_engine_search, lib.ttt_gravity_engine_free)
    engine = lib.ttt_engine_new(c_rules(rules), memory)
    return _bind(engine, lib.ttt_engine_search, lib.ttt_engine_free)


def new_exhaustive_search(rules: Rules, memory: int) -> Search:
    """Return a search that also proves draws. It does not know gravity."""
    engine = lib.ttt_engine_new(c_rules(rules), memory)
    return _bind(engine, lib.ttt_engine_solve, lib.ttt_engine_free)


def _bind(allocated: object, run: Callable[..., None], free: Callable[..., None]) -> Search:
    require_memory(allocated)
    engine = ffi.gc(allocated, free)

    def search(cells: bytes, mover: int, seed: int, callback: NodeCallback) -> SearchResult:
        return run_search(partial(run, engine, cells, mover, seed), callback)

    return search


def run_search(call: Callable[..., object], callback: NodeCallback) -> SearchResult:
    """Call a C search, giving it its last three arguments: the callback, context and result."""
    found = ffi.new("ttt_search_result *")
    context = ffi.new_handle(lambda: callback(found.nodes, found.score))
    call(lib.ttt_python_callback, context, found)
    if vars(_pending):
        raise vars(_pending).pop("error")
    ranking, line = ffi.unpack(found.ranking, found.moves), ffi.unpack(found.line, found.plies)
    return SearchResult(found.score, ranking, line, found.nodes)


def _call_back(context: Any) -> int:
    more_nodes: int = ffi.from_handle(context)()
    return more_nodes


def _save_error(kind: object, error: BaseException, traceback: object) -> None:
    """No exception can pass through C, not even Ctrl-C's. So C is given a 0, and stops."""
    _pending.error = error


ffi.def_extern("ttt_python_callback", onerror=_save_error)(_call_back)
