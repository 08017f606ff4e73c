"""Calls ``csrc/mnk/``."""

from ttt.backends import Buffer, Skill
from ttt.backends.c import _bulk
from ttt.backends.c._arguments import FLOAT, INT8, INT16, INT64, UINT64, c_rules, reading, writing
from ttt.backends.c._native import ffi, lib
from ttt.rules import Rules

STEPS_PER_SLICE = 1 << 21

_STEP_ARRAYS = (INT8, INT64, INT8, INT8, INT8, FLOAT, INT8, INT8)


def play_games(
    rules: Rules,
    cells: bytes,
    mover: int,
    skills: tuple[Skill, Skill],
    key: int,
    games: range,
    *records: Buffer,
) -> list[int]:
    tally = ffi.new("uint64_t[4]")
    start = c_rules(rules), reading(INT8, cells), mover, skills, key, games.start, len(games)
    outputs = map(writing, (INT16, INT8), records) if records else (ffi.NULL, ffi.NULL)
    lib.ttt_play_games(*start, tally, *outputs)
    return list(tally)


def choose_moves(rules: Rules, skill: Skill, states: Buffer, keys: Buffer, moves: Buffer) -> None:
    inputs = reading(INT8, states), reading(UINT64, keys)
    lib.ttt_choose_moves(c_rules(rules), [skill], *inputs, len(keys), writing(INT64, moves))


def checkwin(rules: Rules, strict: bool, states: Buffer, results: Buffer) -> bool:
    buffers = reading(INT8, states), len(results), writing(INT8, results)
    return bool(lib.ttt_grids_checkwin(c_rules(rules), strict, *buffers))


def play(rules: Rules, states: Buffer, actions: Buffer, following: Buffer) -> bool:
    inputs = reading(INT8, states), reading(INT64, actions)
    return bool(lib.ttt_grids_play(c_rules(rules), *inputs, len(actions), writing(INT8, following)))


def observe(rules: Rules, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    count = len(states) // (rules.rows * rules.cols)
    outputs = writing(INT8, observations), writing(INT8, masks)
    return bool(lib.ttt_grids_observe(c_rules(rules), reading(INT8, states), count, *outputs))


def step(rules: Rules, forfeit: bool, *arrays: Buffer) -> bool:
    buffers, count = map(ffi.from_buffer, _STEP_ARRAYS, arrays), len(arrays[1])
    return bool(lib.ttt_grids_step(c_rules(rules), _bulk.use_avx2, forfeit, count, *buffers))
