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
from contextlib import ExitStack, closing
from importlib import import_module
from itertools import groupby, product
from typing import Any, TypeAlias

from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import Deadline, checkpoint
from ttt.cli import complain, progress, status_line
from ttt.cli._arguments import Parser, seconds
from ttt.cli._workloads import Worker, workloads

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
