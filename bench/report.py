"""Run the benchmarks, and write their tables and chart into docs/performance.md."""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from chart import draw
from targets import PROOF_TARGETS, TRIAL_RATE, comparisons

BENCH = Path(__file__).resolve().parent
PAGE = BENCH.parent / "docs" / "performance.md"
LAPS = 3


def run_laps():
    """Return the best seconds an item of each contender in each race, and each proof's nodes."""
    races, nodes = defaultdict(dict), {}
    for _ in range(LAPS):
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "lap.json")
            options = ["-q", "--benchmark-quiet", f"--benchmark-json={output}"]
            subprocess.run([sys.executable, "-m", "pytest", BENCH, *options], check=True)
            lap = json.loads(output.read_text())
        for result in lap["benchmarks"]:
            facts, race = result["extra_info"], races[result["group"]]
            seconds = min(facts.get("inner_seconds", [result["stats"]["min"]])) / facts["items"]
            race[facts["contender"]] = min(seconds, race.get(facts["contender"], seconds))
            if "nodes" in facts:
                nodes[result["group"].removeprefix("prove ")] = facts["nodes"]
    return races, nodes


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def duration(seconds):
    units = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
    unit = next((unit for unit, size in units.items() if seconds >= size), "ns")
    return f"{figure(seconds / units[unit])} {unit}"


def verdict(target, is_met):
    return target if is_met else f"**{target}, missed**"


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def peers_table(rows):
    return table(
        ["Work", "ttt", "Baseline", "Its time", "Speed", "Target"],
        [
            [
                row.work,
                duration(row.ours),
                row.baseline,
                duration(row.theirs),
                f"{figure(row.speed)}×",
                verdict(f"{round(row.target, 2):,}×", row.is_met),
            ]
            for row in rows
        ],
    )


def proofs_table(races, nodes):
    rows = []
    for shape, count in nodes.items():
        seconds = races[f"prove {shape}"]["ttt"]
        rate, (most_nodes, most_seconds) = count / seconds, PROOF_TARGETS.get(shape, (0, 0))
        targets = []
        if most_nodes:
            targets.append(verdict(f"{most_nodes:,} nodes", count <= most_nodes))
            targets.append(verdict(f"{TRIAL_RATE // 2:,} a second", rate >= TRIAL_RATE / 2))
        if most_seconds:
            targets.append(verdict(f"{most_seconds} s", seconds <= most_seconds))
        shown_rate = f"{round(rate, -3):,.0f}"
        rows.append([shape, f"{count:,}", duration(seconds), shown_rate, "; ".join(targets)])
    return table(["Rows, columns, k", "Nodes", "Time", "Nodes a second", "Target"], rows)


def twins_table(races):
    return table(
        ["Work", "C", "Python", "Python / C"],
        [
            [
                name.removeprefix("twin: "),
                duration(times["C"]),
                duration(times["Python"]),
                f"{figure(times['Python'] / times['C'])}×",
            ]
            for name, times in races.items()
            if name.startswith("twin: ")
        ],
    )


def main():
    races, nodes = run_laps()
    rows = comparisons(races)
    tables = {
        "peers": peers_table(rows),
        "proofs": proofs_table(races, nodes),
        "twins": twins_table(races),
    }
    page = PAGE.read_text(encoding="utf-8")
    for name, text in tables.items():
        page = re.sub(rf"(?<=<!-- {name} -->\n\n)(\|.*\n)*", text, page)
    PAGE.write_text(page, encoding="utf-8")
    draw(rows, PAGE.with_name("speed.png"))


if __name__ == "__main__":
    main()
