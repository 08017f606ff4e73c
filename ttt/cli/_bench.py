"""``ttt bench``."""

import json
import time
from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ttt._runtime.control import checkpoint
from ttt.cli._arguments import Parser, seconds
from ttt.cli._output import complain, progress, status_line
from ttt.cli._workloads import Workload, workloads

_WIDEST_SPREAD = 0.2
_LONGEST_TICK_NS = 100_000


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--seconds", type=seconds, default=8.0, metavar="S", help="time to measure for (default: 8)"
    )
    parser.add_json()


def run(arguments: Namespace) -> int:
    sides = {"python": workloads("python")}
    try:
        sides["c"] = workloads("c")
    except ImportError as error:
        complain(f"only Python is timed, because the C extension did not load ({error})")

    if not arguments.json:
        print(f"{'':<25}{'C':>11}{'Python':>11}{'Python / C':>13}")
    rows, count, clock = [], len(sides["python"]), _finest_clock()
    with progress("workloads", count):
        for done, pair in enumerate(zip(*sides.values(), strict=True)):
            checkpoint(done)
            rows.append(row := _row(pair[0], *_race(pair, arguments.seconds / count, clock)))
            if not arguments.json:
                status_line.clear()
                print(_line(row), flush=True)
    if arguments.json:
        print(json.dumps({"results": rows}))
    if unsteady := sum(row["steady"] is False for row in rows):
        complain(
            f"in {unsteady} of {count} rows the spread is too wide for a ratio; "
            "try a quieter machine, or more --seconds"
        )
    return 0


def _finest_clock() -> Callable[[], int]:
    """Processor time leaves out other programs' turns, but some systems count it in long ticks."""
    start = time.thread_time_ns()
    while (now := time.thread_time_ns()) == start:
        pass
    return time.thread_time_ns if now - start < _LONGEST_TICK_NS else time.perf_counter_ns


def _race(
    contenders: tuple[Workload, ...], seconds: float, clock: Callable[[], int]
) -> list[list[float]]:
    """Return each one's times an item, in ns. They take turns, so noise hits them alike."""
    times: list[list[float]] = [[] for _ in contenders]
    end = time.perf_counter() + seconds
    while not times[0] or time.perf_counter() < end:
        for workload, own in zip(contenders, times, strict=True):
            start = clock()
            workload.run()
            own.append((clock() - start) / workload.items)
    return times


def _row(workload: Workload, python: list[float], c: list[float] | None = None) -> dict[str, Any]:
    """Compare the best times. The ratio is steady if each half of the runs gives much the same."""
    row = {"name": workload.name, "unit": workload.unit, "c_ns": c and min(c)}
    ratio = spread = steady = None
    if c:
        ratio, half = min(python) / min(c), len(c) // 2
        if half:
            halves = min(python[:half]) / min(c[:half]), min(python[half:]) / min(c[half:])
            spread = max(halves) / min(halves) - 1
        steady = spread is not None and spread <= _WIDEST_SPREAD
    return row | {"python_ns": min(python), "ratio": ratio, "spread": spread, "steady": steady}


def _line(row: dict[str, Any]) -> str:
    label = f"{row['name']}, a {row['unit']}"
    factor = f"{row['ratio']:,.1f}x" if row["steady"] else "unsteady" if row["ratio"] else "-"
    return f"{label:<25}{_time(row['c_ns']):>11}{_time(row['python_ns']):>11}{factor:>13}"


def _time(nanoseconds: float | None) -> str:
    if nanoseconds is None:
        return "-"
    for unit, size in (("ms", 1e6), ("us", 1e3)):
        if nanoseconds >= size:
            return f"{nanoseconds / size:.1f} {unit}"
    return f"{nanoseconds:.{2 if nanoseconds < 10 else 0}f} ns"
