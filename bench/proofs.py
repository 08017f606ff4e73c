"""Proves empty boards, and writes the hard ones into the table of docs/proofs.md as they come.

With no sizes it tries every board that the page mentions. A board that is not settled in time
keeps the row that it had.
"""

import argparse
import re
import time
from pathlib import Path

from ttt import Board, Player, Rules, prove

PAGE = Path(__file__).parent.parent / "docs" / "proofs.md"
TABLE = re.compile(r"(?<=<!-- results -->\n\n)(\|.*\n)*")
SIZES = [(rows, cols) for rows in range(3, 9) for cols in range(max(rows, 4), 64 // rows + 1)]
SHAPES = [(rows, cols, k) for k in (4, 5, 6) for rows, cols in SIZES if k <= cols]
COLUMNS = ["Board", "Result", "Nodes", "Time", "Certificate", "Time to check"]
MIN_NODES = 100_000  # of a board in the table


def format_seconds(seconds):
    if seconds < 0.001:
        return "<1 ms"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:,.{int(seconds < 100)}f} s"


def require_stated_result(shape, winner):
    """Stop the script if a winner is not the one that the page's text gives."""
    rows, cols, k = shape
    x_wins = k == 4 and ((rows == 4 and cols >= 9) or (rows >= 5 and cols >= 6))
    if winner is not (Player.X if x_wins else None):
        raise SystemExit(f"{shape}: the winner is {winner}, which contradicts {PAGE.name}")


def proved_row(shape, **options):
    started = time.process_time()
    proof = prove(Board(Rules(*shape)), **options)
    seconds = time.process_time() - started
    require_stated_result(shape, proof.winner)
    result = f"{proof.winner} wins" if proof.winner else "draw"
    return {"Result": result, "Nodes": f"{proof.nodes:,}", "Time": format_seconds(seconds)}


def record(shape, measured):
    page = PAGE.read_text(encoding="utf-8")
    rows = {}
    for line in TABLE.search(page)[0].splitlines()[2:]:
        cells = [cell.strip() for cell in line.split("|")[1:-1]]
        rows[parse_shape(cells[0])] = dict(zip(COLUMNS, cells, strict=True))
    rows[shape] = {"Board": ",".join(map(str, shape)), **rows.get(shape, {}), **measured}
    if int(rows[shape].get("Nodes", "0").replace(",", "")) < MIN_NODES:
        del rows[shape]
    lines = [COLUMNS, ["---"] * len(COLUMNS)]
    lines += [[rows[key].get(column, "") for column in COLUMNS] for key in SHAPES if key in rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    PAGE.write_text(TABLE.sub(table, page), encoding="utf-8")


def parse_shape(text):
    rows, cols, k = map(int, text.split(","))
    if (found := (min(rows, cols), max(rows, cols), k)) not in SHAPES:
        raise ValueError(text)
    return found


def run(description, measure, time_limit):
    """Record the columns that `measure` gives for each board on the command line."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shapes", nargs="*", type=parse_shape, metavar="ROWS,COLS,K")
    parser.add_argument("--time-limit", type=float, default=time_limit, help="seconds a board")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--gib", type=float, default=2, help="of memory")
    args = parser.parse_args()
    for shape in args.shapes or SHAPES:
        memory = int(args.gib * 2**30)
        try:
            row = measure(shape, time_limit=args.time_limit, threads=args.threads, memory=memory)
        except TimeoutError as error:
            print(*shape, error, flush=True)
        else:
            print(*shape, *row.values(), flush=True)
            record(shape, row)


if __name__ == "__main__":
    run(__doc__, proved_row, time_limit=60)
