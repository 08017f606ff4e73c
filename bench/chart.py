"""Draws the comparisons with other libraries, as the tables of the performance page give them."""

import re

from matplotlib.figure import Figure

LIBRARIES = {"BitBully", "NumPy `take`", "OpenSpiel", "PettingZoo", "c4", "easyAI", "envpool"}
LIBRARIES |= {"pgx", "pingv4", "spooky-connect4"}
ROW = re.compile(r"^\| (.+) \| .+ \| (.+) \| ([\d,.]+)× \|$", re.MULTILINE)
COLOUR = "#2a55b8"


def draw(page, path):
    """Each piece of work gets one bar, beside the fastest of the libraries that did it."""
    closest = {}
    for work, baseline, figure in ROW.findall(page):
        if baseline in LIBRARIES:
            bar = float(figure.replace(",", "")), f"{work}, beside {baseline}".replace("`", "")
            closest[work] = min(bar, closest.get(work, bar))
    if not closest:
        return
    speeds, labels = zip(*sorted(closest.values()), strict=True)

    figure = Figure(figsize=(10, 8), layout="constrained")
    axes = figure.subplots()
    axes.barh(labels, [speed - 1 for speed in speeds], left=1, height=0.6, color=COLOUR)
    for label, speed in zip(labels, speeds, strict=True):
        text = f"{speed:,.{(speed < 1) + (speed < 10)}f}×"
        axes.text(max(speed, 1) * 1.15, label, text, va="center")
    axes.set(xscale="log", xlim=(min(speeds[0], 1), speeds[-1] * 4))
    axes.set_xlabel("times as fast")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
