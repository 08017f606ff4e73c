"""Calls ``csrc/engine``, which calls back between slices of its work."""

from ttt.backends.c._arguments import c_rules
from ttt.backends.c._native import ffi, lib
from ttt.backends.c.engine import _pending
from ttt.backends.common import NodeCallback, Search, SearchResult
from ttt.rules import Rules

NODES_PER_MILLISECOND = 1000


def new_search(rules: Rules, memory: int) -> Search:
    return _new(rules, memory, "search")


def new_exhaustive_search(rules: Rules, memory: int) -> Search:
    return _new(rules, memory, "solve")


def _new(rules: Rules, memory: int, verb: str) -> Search:
    prefix = "ttt_gravity_engine" if rules.gravity else "ttt_engine"
    new, run, free = (getattr(lib, f"{prefix}_{name}") for name in ("new", verb, "free"))
    allocated = new(c_rules(rules), memory)
    if not allocated:
        raise MemoryError("the engine could not allocate the memory that it needs")
    engine = ffi.gc(allocated, free)

    def search(cells: bytes, mover: int, seed: int, allowance: NodeCallback) -> SearchResult:
        found = ffi.new("ttt_search_result *")
        context = ffi.new_handle(lambda: allowance(found.nodes, found.score))
        run(engine, cells, mover, seed, lib.ttt_python_callback, context, found)
        if vars(_pending):
            raise vars(_pending).pop("error")
        ranking, line = ffi.unpack(found.ranking, found.moves), ffi.unpack(found.line, found.plies)
        return SearchResult(found.score, ranking, line, found.nodes)

    return search
