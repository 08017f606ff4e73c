"""Draws the comparisons with other libraries."""

from matplotlib.figure import Figure

LIBRARIES = ("OpenSpiel", "pgx", "PettingZoo", "easyAI", "NumPy `take`")
MET, MISSED = "#2a55b8", "#e5605c"


def draw(comparisons, path):
    rows = [row for row in comparisons if row.baseline.startswith(LIBRARIES)]
    rows.sort(key=lambda row: row.speed)
    labels = [f"{row.work}, beside {row.baseline}".replace("`", "") for row in rows]
    colours = [MET if row.is_met else MISSED for row in rows]

    figure = Figure(figsize=(9, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.barh(labels, [row.speed - 1 for row in rows], left=1, height=0.6, color=colours)
    axes.scatter([row.target for row in rows], labels, 220, "black", "|", clip_on=False)
    for label, row in zip(labels, rows, strict=True):
        text = f"{row.speed:,.{int(row.speed < 10)}f}×"
        axes.text(max(row.speed, row.target) * 1.15, label, text, va="center")
    axes.set(xscale="log", xlim=(1, rows[-1].speed * 8))
    axes.set_xlabel("times as fast (a tick is the target, and red is a miss)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
