"""Calls ``csrc/selfplay.c``."""

from ttt.backends._layout import Buffer
from ttt.backends.c._buffers import FLOAT, INT8, INT64, UINT16, UINT32, reading, writing
from ttt.backends.c._native import lib


def play(facts: Buffer, states: Buffer, actions: Buffer, following: Buffer) -> bool:
    inputs = reading(UINT16, facts), reading(UINT32, states), reading(INT64, actions)
    return bool(lib.ttt_play(*inputs, len(states), writing(UINT32, following)))


def observe(facts: Buffer, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    inputs = reading(UINT16, facts), reading(UINT32, states)
    outputs = writing(INT8, observations), writing(INT8, masks)
    return bool(lib.ttt_observe(*inputs, len(states), *outputs))


def step(
    facts: Buffer,
    states: Buffer,
    actions: Buffer,
    following: Buffer,
    rewards: Buffer,
    done: Buffer,
    final_states: Buffer,
    *,
    forfeit: bool,
) -> bool:
    return bool(
        lib.ttt_step(
            reading(UINT16, facts),
            reading(UINT32, states),
            reading(INT64, actions),
            len(states),
            forfeit,
            writing(UINT32, following),
            writing(FLOAT, rewards),
            writing(INT8, done),
            writing(UINT32, final_states),
        )
    )
