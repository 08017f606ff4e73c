"""Calls ``csrc/bulk/``."""

from ttt.backends import Buffer, Tables
from ttt.backends.c._arguments import FLOAT, INT8, INT32, INT64, UINT32, reading, writing
from ttt.backends.c._native import ffi, lib
from ttt.states import STATES

GAMES_PER_SLICE = 1 << 19

_STEP_ARRAYS = (UINT32, INT64, INT8, INT8, UINT32, FLOAT, INT8, UINT32)

use_avx2: bool = lib.ttt_cpu_has_avx2()


def vector_instructions() -> str:
    return "avx2" if use_avx2 else "portable"


def checkwin(states: Buffer, results: Buffer) -> bool:
    return bool(
        lib.ttt_batch_checkwin(
            reading(UINT32, states), len(states), writing(INT8, results), use_avx2
        )
    )


def look_up(table: Buffer, states: Buffer, answers: Buffer) -> bool:
    narrow = table.itemsize == 1
    kernel, items = (lib.ttt_batch_lookup8, INT8) if narrow else (lib.ttt_batch_lookup32, INT32)
    return bool(
        kernel(reading(items, table), reading(UINT32, states), len(states), writing(items, answers))
    )


def pack(cells: Buffer, states: Buffer) -> bool:
    return bool(lib.ttt_batch_pack(reading(INT8, cells), len(states), writing(UINT32, states)))


def unpack(states: Buffer, cells: Buffer) -> bool:
    return bool(lib.ttt_batch_unpack(reading(UINT32, states), len(states), writing(INT8, cells)))


def scores() -> memoryview:
    table = memoryview(bytearray(STATES)).cast("b")
    lib.ttt_perfect_scores(writing(INT8, table))
    return table


def play_games(slots: Buffer, start: int, key: int, games: range, *records: Buffer) -> list[int]:
    tally = ffi.new("uint64_t[4]")
    outputs = (writing(INT8, record) for record in records) if records else (ffi.NULL, ffi.NULL)
    lib.ttt_play_policy_games(
        reading(UINT32, slots), start, key, games.start, len(games), tally, *outputs
    )
    return list(tally)


def tables(facts: Buffer, views: Buffer) -> Tables:
    return reading(UINT32, facts), reading(INT8, views)


def play(tables: Tables, states: Buffer, actions: Buffer, following: Buffer) -> bool:
    inputs = tables[0], reading(UINT32, states), reading(INT64, actions)
    return bool(lib.ttt_play(*inputs, len(states), writing(UINT32, following)))


def observe(tables: Tables, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    outputs = writing(INT8, observations), writing(INT8, masks)
    return bool(lib.ttt_observe(*tables, reading(UINT32, states), len(states), *outputs))


def step(tables: Tables, forfeit: bool, *arrays: Buffer) -> bool:
    # A thousand games take less time than this call, so it does as little as it can.
    buffers = map(ffi.from_buffer, _STEP_ARRAYS, arrays)
    return bool(lib.ttt_step(*tables, use_avx2, forfeit, len(arrays[1]), *buffers))
