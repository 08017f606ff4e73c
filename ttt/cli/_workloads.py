"""The work that ``ttt bench``, the benchmark suite and the manual all time.

It runs on the active backend. A process has only one, so each backend gets a `Worker`.
"""

import json
import os
import subprocess
import sys
import time
from array import array
from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib.util import find_spec
from itertools import product, starmap
from random import Random
from typing import NamedTuple

from ttt.agents.builtin import SKILLS
from ttt.backends.chosen import bulk, core, mnk
from ttt.board import Board
from ttt.rules import Rules
from ttt.simulation.alias_tables import builtin_table
from ttt.solver import solve
from ttt.states import CELLS, NONE, STATES, O, X, packed
from ttt.variants import Misere

CONNECT_FOUR = Rules(6, 7, gravity=True)

_CALLS = 2_000
_STATES = 1 << 15
_STEPPED = 1 << 10
_LONGEST_TICK_NS = 100_000


class Workload(NamedTuple):
    group: str
    unit: str
    items: int  # how many units one run does
    run: Callable[[], object]


@cache
def workloads() -> dict[str, Workload]:
    arrangements = list(map(packed, product((NONE, X, O), repeat=CELLS)))
    states = array("I", Random(0).choices(arrangements, k=_STATES))
    return _calls(states[:_CALLS]) | _bulk(states) | _play() | _search() | _rungs(states[:_CALLS])


def _calls(states: "array[int]") -> dict[str, Workload]:
    random = Random(0)
    arguments: dict[str, list[tuple[int, ...]]] = {
        "get_player": [(state, random.randrange(CELLS)) for state in states],
        "set_player": [(state, random.randrange(CELLS), X) for state in states],
        "other_player": [(random.choice((X, O)),) for _ in states],
        "checkwin_player": [(state, X) for state in states],
        "checkwin": [(state,) for state in states],
        "priority_grid": [(state,) for state in states],
        "ai_move": [(state, O) for state in states],
    }
    return {name: _calling("calls", getattr(core, name), each) for name, each in arguments.items()}


def _calling(
    group: str, function: Callable[..., object], calls: Sequence[tuple[object, ...]]
) -> Workload:
    return Workload(group, "call", len(calls), lambda: list(starmap(function, calls)))


def _bulk(states: "array[int]") -> dict[str, Workload]:
    results, cells = array("b", bytes(_STATES)), array("b", bytes(CELLS * _STATES))
    bulk.unpack(states, cells)
    on_states, games = partial(Workload, "bulk", "state", _STATES), range(1 << 12)
    play = partial(bulk.play_games, *builtin_table("random", "random", Board()), 0, games)
    return {
        "bulk checkwin": on_states(partial(bulk.checkwin, states, results)),
        "bulk unpack": on_states(partial(bulk.unpack, states, cells)),
        "bulk pack": on_states(partial(bulk.pack, cells, states[:])),
        "random games": Workload("bulk", "game", len(games), play),
        "random 7x7": _simulation("random", Rules(7, 7, 5), 256),
        "random 15x15": _simulation("random", Rules(15, 15), 128),
        "hard 7x7": _simulation("hard", Rules(7, 7, 5), 32),
        "step 6x6": _step(Rules(6, 6, 4)),
        "step 15x15": _step(Rules(15, 15)),
    }


def _simulation(agent: str, rules: Rules, count: int) -> Workload:
    skills = (SKILLS[agent].in_floats(),) * 2
    play = partial(mnk.play_games, rules, bytes(rules.cell_count), X, skills, 0, range(count))
    return Workload("bulk", "game", count, play)


def _step(rules: Rules) -> Workload:
    def zeros(kind: str, per_game: int) -> "array[int]":
        return array(kind, [0]) * (per_game * _STEPPED)

    size = rules.cell_count
    actions = array("q", Random(0).choices(range(size), k=_STEPPED))
    outputs = map(zeros, "bbbfbb", (2 * size, size, size, 1, 1, size))  # the fields of a Step
    step = partial(mnk.step, rules, False, zeros("b", size), actions, *outputs)
    return Workload("bulk", "game", _STEPPED, step)


def _play() -> dict[str, Workload]:
    def games(rules: Rules, count: int) -> Workload:
        return Workload("play", "game", count, partial(play_random_games, rules, count))

    def search() -> int:
        return alpha_beta(Board(CONNECT_FOUR), 7, -1, 1, {})

    return {
        "play 3x3": games(Rules(), 1000),
        "play Connect Four": games(CONNECT_FOUR, 200),
        "play 15x15": games(Rules(15, 15), 20),
        "play misere": games(Misere(), 200),
        "alpha-beta Connect Four": Workload("play", "search", 1, search),
    }


def play_random_games(rules: Rules, count: int) -> None:
    choice = Random(0).choice
    for _ in range(count):
        board = Board(rules)
        while moves := board.legal_moves:
            board = board.play(choice(moves))


def alpha_beta(
    board: Board, depth: int, alpha: int, beta: int, bounds: dict[Board, tuple[int, int]]
) -> int:
    """Search as a user might, with a dict as the table. The mover's value is -1, 0 or 1."""
    if board.is_over or depth == 0:
        return -1 if board.winner else 0
    lower, upper = bounds.get(board, (-1, 1))
    if lower >= beta or lower == upper:
        return lower
    if upper <= alpha:
        return upper
    best, floor = -1, alpha
    for move in board.legal_moves:
        value = -alpha_beta(board.play(move), depth - 1, -beta, -floor, bounds)
        if value > best:
            best = value
            if best >= beta:
                break
            if best > floor:
                floor = best
    bounds[board] = (best if best > alpha else lower, best if best < beta else upper)
    return best


def _search() -> dict[str, Workload]:
    return {
        "solving 3x3": Workload("search", "solve", 1, bulk.scores),
        "solving 3x4": Workload("search", "solve", 1, partial(solve, Board(Rules(3, 4)))),
    }


def _rungs(states: "array[int]") -> dict[str, Workload]:
    """The two ways to ask `checkwin` that are no race between the backends."""
    table = bytearray(STATES)
    for state in states:
        table[state] = core.checkwin(state)
    if find_spec("numpy"):
        import numpy

        from ttt.batch import checkwin

        one_state = _calling("ladder", checkwin, [(numpy.array(states[:1]),)] * 100)
    else:
        one_state = _calling("ladder", bulk.checkwin, [(states[:1], array("b", [0]))] * 100)
    look_up = Workload("ladder", "state", len(states), lambda: [table[state] for state in states])
    return {"table": look_up, "bulk of one": one_state}


class Worker:
    """A process on one backend, which times workloads when it is asked to."""

    def __init__(self, backend: str) -> None:
        code = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as work; work.serve()"
        self._backend = backend
        self._process = subprocess.Popen(
            [sys.executable, "-c", code, *sys.path],
            env={**os.environ, "TTT_BACKEND": backend},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def time(self, name: str, seconds: float) -> float:
        """Run a workload again and again for so long. Return its best nanoseconds a unit."""
        requests, answers = self._process.stdin, self._process.stdout
        assert answers is not None
        print(json.dumps([name, seconds]), file=requests, flush=True)
        said = ""
        for said in answers:
            if said.startswith("ns "):
                return float(said[3:])
        raise OSError(f"timing {name} on the {self._backend} backend failed: {said.strip()}")

    def close(self) -> None:
        with self._process:
            self._process.kill()


def serve() -> None:
    clock = _finest_clock()
    for request in sys.stdin:
        name, seconds = json.loads(request)
        workload = workloads()[name]
        times: list[int] = []
        end = time.perf_counter() + seconds
        while not times or time.perf_counter() < end:
            start = clock()
            workload.run()
            times.append(clock() - start)
        print("ns", min(times) / workload.items, flush=True)


def _finest_clock() -> Callable[[], int]:
    """Processor time leaves out other programs' turns, but some systems count it in long ticks."""
    start = time.thread_time_ns()
    while (now := time.thread_time_ns()) == start:
        pass
    return time.thread_time_ns if now - start < _LONGEST_TICK_NS else time.perf_counter_ns
