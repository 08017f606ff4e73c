"""Python values as C takes them: buffers with no copy, and the rules as one struct."""

import sys
from functools import lru_cache

from ttt.backends import Buffer
from ttt.backends.c._native import ffi, lib
from ttt.backends.fast_paths import FastPath, serves
from ttt.rules import Rules

FLOAT = ffi.typeof("float[]")
INT8 = ffi.typeof("int8_t[]")
INT16 = ffi.typeof("int16_t[]")
INT32 = ffi.typeof("int32_t[]")
INT64 = ffi.typeof("int64_t[]")
UINT32 = ffi.typeof("uint32_t[]")
UINT64 = ffi.typeof("uint64_t[]")


def reading(array_type: object, buffer: Buffer) -> object:
    return ffi.from_buffer(array_type, buffer)


def writing(array_type: object, buffer: Buffer) -> object:
    return ffi.from_buffer(array_type, buffer, True)


def usable(memory: int) -> int:
    """Return a search's share of `memory`. The rest is for Python and the allocator."""
    return min(memory - memory // 16, sys.maxsize)


def require_memory(allocated: object) -> None:
    if not allocated:
        raise MemoryError("the search could not allocate the memory that it needs")


@lru_cache(64)
def c_rules(rules: Rules, path: FastPath = "grid") -> object:
    """Return the rules as C's struct. Refuse any that `path` would mistake for the plain game."""
    if not serves(path, rules):
        raise ValueError(f"the C code does not know the game {rules}")
    names = "rows", "cols", "k", "gravity", "exactly", "layers"
    struct = ffi.new("ttt_rules *", {name: getattr(rules, name) for name in names})
    lib.ttt_rules_init(struct)
    return struct
