"""Run the benchmarks, and write their tables and chart into docs/performance.md."""

import argparse
import json
import re
import subprocess
import sys
import textwrap
import time
from pathlib import Path

from chart import draw
from comparisons import PARTS, Races

BENCH = Path(__file__).resolve().parent
PAGE = BENCH.parent / "docs" / "performance.md"
RESULTS = BENCH.parent / "build" / "laps"
MOST_LAPS = 3
SLOW_PARTS = {"solving", "values"}  # all of their benchmarks are marked `once`


def run_lap(part, lap):
    """Time one part. Only its first lap has the slow benchmarks, which are marked `once`."""
    output = RESULTS / f"{part}-{lap}.json"
    options = ["--benchmark-quiet", "--benchmark-max-time=0.25", f"--benchmark-json={output}"]
    options += ["-m", "not once"] if lap > 1 else []
    command = [sys.executable, "-m", "pytest", "-q", BENCH / f"test_{part}.py", *options]
    subprocess.run(command, check=True)


def run_laps(parts, seconds):
    """Run every part once, and then the quicker ones again while there is time."""
    RESULTS.mkdir(parents=True, exist_ok=True)
    end, durations = time.monotonic() + seconds, {}
    for part in parts:
        for old in RESULTS.glob(f"{part}-*.json"):
            old.unlink()
        started = time.monotonic()
        run_lap(part, 1)
        durations[part] = time.monotonic() - started
    for lap in range(2, MOST_LAPS + 1):
        for part in sorted(set(parts) - SLOW_PARTS, key=durations.get):
            if time.monotonic() + durations[part] < end:
                run_lap(part, lap)


def best_times(laps):
    races = Races()
    for result in (result for lap in laps for result in lap["benchmarks"]):
        facts, race = result["extra_info"], races.setdefault(result["group"], {})
        seconds = min(facts.get("inner_seconds", [result["stats"]["min"]])) / facts["items"]
        race[facts["contender"]] = min(seconds, race.get(facts["contender"], seconds))
    return races


def machine(facts):
    cpu, python = facts["cpu"], f"{facts['python_implementation']} {facts['python_version']}"
    vectors = " with AVX2" if "avx2" in cpu.get("flags", ()) else ""
    peers = textwrap.fill(", ".join(facts["peers"]), 110)
    return (
        f"{cpu['count']} cores of {cpu.get('brand_raw', facts['machine'])}{vectors}, "
        f"{facts['system']}, {python}, {facts['python_compiler']};\n{peers}.\n"
    )


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def duration(seconds):
    if seconds is None:
        return "not run"
    units = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
    unit = next((unit for unit, size in units.items() if seconds >= size), "ns")
    return f"{figure(seconds / units[unit])} {unit}"


def speed(row):
    if row.ours and row.theirs:
        return f"{figure(row.theirs / row.ours)}×"
    return "not run" if row.baseline else ""


def table(part, rows):
    if part == "backends":
        lines = [["Work", "C", "Python", "Python / C"]]
        lines += [[row.work, duration(row.ours), duration(row.theirs), speed(row)] for row in rows]
    elif any(row.baseline for row in rows):
        lines = [["Work", "ttt", "Baseline", "Speed"]]
        lines += [[row.work, duration(row.ours), row.baseline, speed(row)] for row in rows]
    else:
        lines = [["Work", "Time"], *([row.work, duration(row.ours)] for row in rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def write_page(parts):
    blocks = {}
    for part in parts:
        laps = [json.loads(path.read_text()) for path in RESULTS.glob(f"{part}-*.json")]
        if not laps:
            sys.exit(f"{part} has no results in {RESULTS}")
        blocks[part] = table(part, PARTS[part](best_times(laps)))
        blocks["machine"] = machine(laps[0]["machine_info"])

    def refreshed(found):
        return found[1] + blocks[found[2]] if found[2] in blocks else found[0]

    page = re.sub(r"(<!-- (.+) -->\n\n)(.+\n)*", refreshed, PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page, encoding="utf-8")
    draw(page, PAGE.with_name("speed.png"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)"
    )
    parser.add_argument(
        "--minutes", type=float, default=6, help="repeat no part past this time (default: 6)"
    )
    parser.add_argument(
        "--no-run", action="store_true", help="take the results that are in build/laps/"
    )
    arguments = parser.parse_args()
    parts = list(dict.fromkeys(arguments.parts or PARTS))
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    if not arguments.no_run:
        run_laps(parts, 60 * arguments.minutes)
    write_page(parts)


if __name__ == "__main__":
    main()
