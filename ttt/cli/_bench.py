"""``ttt bench``: times C beside Python, on ttt's own workloads or on the user's script."""

import hashlib
import json
import math
import os
import subprocess
import sys
import textwrap
import time
from argparse import REMAINDER, Namespace
from array import array
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby, product, starmap
from random import Random
from typing import Any, NamedTuple, TypeAlias

from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt.agents import SKILLS
from ttt.backends.chosen import bulk, core, mnk
from ttt.board import Board
from ttt.cli import complain, progress, status_line
from ttt.cli._arguments import Parser, seconds
from ttt.rules import Rules
from ttt.simulation.matches import builtin_table
from ttt.solver import solve
from ttt.states import CELLS, NONE, STATES, O, X, packed
from ttt.variants import Misere

Row: TypeAlias = dict[str, Any]
Times: TypeAlias = dict[str, list[float]]  # by backend: the best nanoseconds of each round

GROUPS = {
    "calls": "Single calls. Crossing into C costs about as much as a line of Python, so C gains "
    "only where the function does more than that.",
    "bulk": "Bulk. One call does thousands of boards or games, so the cost of crossing vanishes, "
    "and C can work on several boards at once.",
    "play": "Play through Board. C makes the moves, but the loop round them is Python on both "
    "backends. A 3x3 move is looked up on both, and a subclass of Rules runs Python on both.",
    "search": "Search. The whole search stays in C. On 3x3 both run the same algorithm, and on "
    "larger boards C also has a better one.",
}

_NAMES = {"c": "C", "python": "Python"}
_LADDER = ["table", "bulk of one"]
_ROUNDS = 12
_WIDEST_SPREAD = 0.2
_FEWEST_SCRIPT_RUNS, _MOST_SCRIPT_RUNS = 3, 20
_BAR_PER_DECADE = 3
_WIDTH = 79


def configure_bench(parser: Parser) -> None:
    parser.usage = "%(prog)s [-h] [-k WORD] [--seconds S] [--json] [SCRIPT.py [ARGS ...]]"
    parser.add_argument(
        "-k", dest="word", metavar="WORD", help="time only the rows whose name or group has WORD"
    )
    parser.add_argument(
        "--seconds", type=seconds, default=8.0, metavar="S", help="time to measure for (default: 8)"
    )
    parser.add_json()
    parser.add_argument(
        "script",
        nargs=REMAINDER,
        metavar="SCRIPT.py [ARGS]",
        help="time this program on each backend instead, and compare its output",
    )


def bench_command(arguments: Namespace) -> int:
    if not Deadline(arguments.seconds).is_set:
        arguments.parser.error("--seconds needs a time that ends")
    if not arguments.script:
        _bench_workloads(arguments)
    elif arguments.word is not None:
        arguments.parser.error("-k chooses among ttt's own rows, so it does not go with a script")
    else:
        _bench_script(arguments)
    return 0


def _why_no_c() -> str | None:
    try:
        import_module("ttt.backends.c")
    except ImportError as error:
        return f"the C extension did not load ({error})"
    return None


def _bench_workloads(arguments: Namespace) -> None:
    names, backends = _matching_names(arguments.word or ""), ["c", "python"]
    if reason := _why_no_c():
        complain(f"only Python is timed, because {reason}")
        backends.remove("c")

    has_ladder = "c" in backends and {"checkwin", "bulk checkwin"} <= set(names)
    times = _take_turns(names + (_LADDER if has_ladder else []), backends, arguments.seconds)
    rows = {name: _row(name, times[name]) for name in names}
    ladder = _ladder(rows, *(min(times[name]["c"]) for name in _LADDER)) if has_ladder else None

    if arguments.json:
        print(json.dumps({"results": list(rows.values()), "checkwin": ladder}))
    else:
        print(_describe_rows(list(rows.values())))
        if ladder:
            print(_describe_ladder(ladder))
        sys.stdout.flush()
    if unsteady := sum(row["steady"] is False for row in rows.values()):
        complain(
            f"in {unsteady} of {len(rows)} rows the times varied too much to give a ratio; "
            "try a quieter machine, or more --seconds"
        )


def _matching_names(word: str) -> list[str]:
    groups = {name: work.group for name, work in workloads().items() if work.group in GROUPS}
    names = [name for name in groups if word.lower() in f"{groups[name]} {name}".lower()]
    if not names:
        raise ValueError(
            f"no row has {short_repr(word)} in its name; the groups are {', '.join(GROUPS)}, "
            f"and the rows are {', '.join(groups)}"
        )
    return names


def _take_turns(names: list[str], backends: list[str], seconds: float) -> dict[str, Times]:
    """Go round all of the work several times, so that a busy spell spoils no row."""
    times: dict[str, Times] = {name: {backend: [] for backend in backends} for name in names}
    share = seconds / (_ROUNDS * len(names) * len(backends))
    with ExitStack() as stack, progress("rounds", _ROUNDS):
        workers = {backend: stack.enter_context(closing(Worker(backend))) for backend in backends}
        end = time.perf_counter() + 1.5 * seconds  # on a slow machine, one run outlasts its share
        for done in range(_ROUNDS):
            if done >= 2 and time.perf_counter() > end:
                break
            for name, backend in product(names, backends):
                checkpoint(done)
                if backend == "c" or name not in _LADDER:
                    times[name][backend].append(workers[backend].time(name, share))
    return times


def _row(name: str, times: Times) -> Row:
    python, c, workload = times["python"], times.get("c"), workloads()[name]
    row: Row = {"name": name, "group": workload.group, "unit": workload.unit}
    row |= {"c_ns": None, "python_ns": min(python), "ratio": None, "spread": None, "steady": None}
    if c:
        # The best times give the ratio. It is steady if the odd and the even rounds agree on it.
        halves = min(python[::2]) / min(c[::2]), min(python[1::2]) / min(c[1::2])
        spread = max(halves) / min(halves) - 1
        row |= {"c_ns": min(c), "ratio": min(python) / min(c)}
        row |= {"spread": spread, "steady": spread <= _WIDEST_SPREAD}
    return row


def _ladder(rows: dict[str, Row], table_ns: float, bulk_call_ns: float) -> Row:
    """Return four ways to ask `checkwin`, and how many boards repay the cost of a call in bulk."""
    call, in_bulk = rows["checkwin"]["c_ns"], rows["bulk checkwin"]["c_ns"]
    return {
        "python_ns": rows["checkwin"]["python_ns"],
        "table_ns": table_ns,
        "c_call_ns": call,
        "bulk_ns": in_bulk,
        "bulk_pays_from": math.ceil(bulk_call_ns / (call - in_bulk)),
    }


def _describe_rows(rows: list[Row]) -> str:
    lines = [f"A bar grows by {'#' * _BAR_PER_DECADE} for each factor of ten."]
    for group, members in groupby(rows, lambda row: row["group"]):
        lines += ["", textwrap.fill(GROUPS[group], _WIDTH)]
        lines.append(f"{'C':>44}{'Python':>9}{'Python / C':>12}")
        for row in members:
            label = f"{row['name']}, a {row['unit']}"
            c, python = _duration(row["c_ns"]), _duration(row["python_ns"])
            no_ratio = "unsteady" if row["ratio"] else "-"
            ratio = _ratio(row["ratio"]) if row["steady"] else f"{no_ratio:>10}"
            lines.append(f"  {label:<34}{c:>8}{python:>9}  {ratio}")
    return "\n".join(lines)


def _describe_ladder(ladder: Row) -> str:
    rungs = {
        "plain Python": ladder["python_ns"],
        "a Python table": ladder["table_ns"],
        "one C call": ladder["c_call_ns"],
        "C in bulk": ladder["bulk_ns"],
    }
    lines = ["", "Four ways to ask checkwin, each beside plain Python."]
    for label, nanoseconds in rungs.items():
        ratio = _ratio(ladder["python_ns"] / nanoseconds)
        lines.append(f"  {label:<34}{_duration(nanoseconds):>17}  {ratio}")
    lines.append(f"One call in bulk beats single C calls from {ladder['bulk_pays_from']:,} boards.")
    return "\n".join(lines)


def _ratio(ratio: float) -> str:
    bar = "#" * max(1, 1 + round(_BAR_PER_DECADE * math.log10(ratio)))
    return f"{ratio:>9,.{0 if ratio >= 100 else 1}f}x {bar}"


def _duration(nanoseconds: float | None) -> str:
    if nanoseconds is None:
        return "-"
    for unit, size in (("s", 1e9), ("ms", 1e6), ("us", 1e3)):
        if nanoseconds >= size:
            return f"{nanoseconds / size:#.3g}".rstrip(".") + f" {unit}"
    return f"{nanoseconds:.{2 if nanoseconds < 10 else 0}f} ns"


def _bench_script(arguments: Namespace) -> None:
    script, *words = arguments.script
    as_json = arguments.json
    if words[:1] == ["--"]:
        del words[0]
    elif words[-1:] == ["--json"] and not as_json:  # where every other command takes it
        as_json = bool(words.pop())
    os.stat(script)  # names a missing file, before anything is run
    if reason := _why_no_c():
        raise ValueError(f"there is nothing to compare, because {reason}")

    times: dict[str, list[float]] = {backend: [] for backend in _NAMES}
    outputs: dict[str, set[bytes]] = {backend: set() for backend in _NAMES}
    end = time.perf_counter() + arguments.seconds
    with progress("runs on each backend"):
        for done in range(_MOST_SCRIPT_RUNS):
            if done >= _FEWEST_SCRIPT_RUNS and time.perf_counter() > end:
                break
            checkpoint(done)
            for backend in _NAMES:
                start = time.perf_counter()
                output = _run_script(script, words, backend)
                times[backend].append(time.perf_counter() - start)
                outputs[backend].add(hashlib.sha256(output).digest())

    c, python = min(times["c"]), min(times["python"])
    result: Row = {"c_seconds": c, "python_seconds": python, "ratio": python / c}
    result["same_output"] = len(outputs["c"] | outputs["python"]) == 1
    result["repeatable"] = len(outputs["c"]) == len(outputs["python"]) == 1
    result["runs"] = len(times["c"])
    print(json.dumps(result) if as_json else _describe_script(script, result))


def _run_script(script: str, words: list[str], backend: str) -> bytes:
    # With one seed for hashes, sets of strings are in the same order in every run.
    environment = {"PYTHONHASHSEED": "0", **os.environ, "TTT_BACKEND": backend}
    command = [sys.executable, "--", script, *words]
    ended = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if ended.returncode:
        status_line.clear()
        for line in ended.stderr.decode(errors="replace").splitlines()[-20:]:
            print(escaped(line), file=sys.stderr)
        raise ValueError(
            f"{script} failed on the {_NAMES[backend]} backend, with exit code {ended.returncode}"
        )
    return ended.stdout


def _describe_script(script: str, result: Row) -> str:
    if result["same_output"]:
        verdict = "The output was the same on both backends."
    elif result["repeatable"]:
        verdict = "The output differed between the backends."
    else:
        verdict = (
            "The output changed from run to run on one backend, so the two cannot be compared.\n"
            "Seed the program's random numbers, and print any times to standard error."
        )
    return (
        f"{escaped(script)}, the best of {result['runs']} runs each, with Python's start-up:\n"
        f"  C         {_duration(result['c_seconds'] * 1e9):>11}\n"
        f"  Python    {_duration(result['python_seconds'] * 1e9):>11}\n"
        f"  Python / C {_ratio(result['ratio'])}\n{verdict}"
    )


# The work that this command, the benchmark suite and the manual all time. It runs on the active
# backend. A process has only one, so each backend gets a `Worker`.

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
