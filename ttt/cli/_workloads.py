"""The work that ``ttt bench`` and the benchmark suite give to both backends.

In each, C and Python run the same algorithm, and neither has a cache.
"""

from array import array
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import starmap
from random import Random
from types import ModuleType
from typing import NamedTuple

from ttt.agents.builtin import SKILLS
from ttt.board import Board
from ttt.rules import Rules
from ttt.simulation.alias_tables import builtin_walk
from ttt.states import CELLS, NONE, O, X

_CALLS = 2_000
_STATES = 1 << 16
_GAMES = 1 << 13
_STEPPED = 1 << 10
_MATCHES = (
    ("random", Rules(7, 7, 5), 256),
    ("random", Rules(15, 15), 128),
    ("hard", Rules(7, 7, 5), 32),
)


class Workload(NamedTuple):
    name: str
    unit: str
    items: int
    run: Callable[[], object]


def workloads(backend: str) -> list[Workload]:
    core, bulk, mnk = (import_module(f"ttt.backends.{backend}{p}") for p in ("", "._bulk", "._mnk"))
    random = Random(0)
    states = array("I", (_arrangement(random) for _ in range(_STATES)))
    some = states[:_CALLS]
    arguments: dict[str, list[tuple[int, ...]]] = {
        "get_player": [(state, random.randrange(CELLS)) for state in some],
        "set_player": [(state, random.randrange(CELLS), X) for state in some],
        "other_player": [(random.choice((X, O)),) for _ in some],
        "checkwin_player": [(state, X) for state in some],
        "checkwin": [(state,) for state in some],
        "priority_grid": [(state,) for state in some],
        "ai_move": [(state, O) for state in some],
    }
    results, cells = array("b", bytes(_STATES)), array("b", bytes(CELLS * _STATES))
    bulk.unpack(states, cells)
    walk = builtin_walk("random", "random", Board())

    return [
        *(
            Workload(name, "call", _CALLS, partial(_call_each, getattr(core, name), calls))
            for name, calls in arguments.items()
        ),
        Workload("bulk checkwin", "state", _STATES, partial(bulk.checkwin, states, results)),
        Workload("bulk unpack", "state", _STATES, partial(bulk.unpack, states, cells)),
        Workload("bulk pack", "state", _STATES, partial(bulk.pack, cells, states[:])),
        Workload("random games", "game", _GAMES, partial(bulk.play_games, *walk, 0, range(_GAMES))),
        Workload("solving 3x3", "solve", 1, bulk.scores),
        *(_games(mnk, *match) for match in _MATCHES),
        *(_steps(mnk, rules) for rules in (Rules(6, 6, 4), Rules(15, 15))),
    ]


def _games(mnk: ModuleType, name: str, rules: Rules, count: int) -> Workload:
    rows, cols = rules.rows, rules.cols
    skills = (SKILLS[name].in_floats(),) * 2
    play = partial(mnk.play_games, rules, bytes(rows * cols), X, skills, 0, range(count))
    return Workload(f"{name} {rows}x{cols}", "game", count, play)


def _steps(mnk: ModuleType, rules: Rules) -> Workload:
    size = rules.rows * rules.cols

    def zeros(kind: str, per_game: int) -> "array[int]":
        return array(kind, [0] * per_game * _STEPPED)

    actions = array("q", Random(0).choices(range(size), k=_STEPPED))
    outputs = map(zeros, "bbbfbb", (2 * size, size, size, 1, 1, size))
    step = partial(mnk.step, rules, False, zeros("b", size), actions, *outputs)
    return Workload(f"step {rules.rows}x{rules.cols}", "game", _STEPPED, step)


def _arrangement(random: Random) -> int:
    marks = random.choices((NONE, X, O), k=CELLS)
    return sum(mark << 2 * cell for cell, mark in enumerate(marks))


def _call_each(function: Callable[..., object], calls: list[tuple[int, ...]]) -> list[object]:
    return list(starmap(function, calls))
