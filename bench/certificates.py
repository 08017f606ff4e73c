"""Certifies empty boards, checks each certificate, and fills in the table of docs/proofs.md.

With no sizes it tries every board that the page mentions. No certificate is kept.
"""

import tempfile
import time
from pathlib import Path

from proofs import format_seconds, require_stated_result, run

from ttt import Board, Rules, certify, verify


def format_bytes(size):
    unit, scale = next(
        (unit, scale) for unit, scale in [("MB", 10**6), ("kB", 10**3), ("B", 1)] if size >= scale
    )
    return f"{size / scale:,.{int(size < 10 * scale)}f} {unit}"


def checked_row(shape, **options):
    board = Board(Rules(*shape))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "certificate.gz")
        started = time.process_time()
        certify(board, path, **options)
        written = time.process_time()
        print(*shape, "written in", format_seconds(written - started), flush=True)
        checked_board, winner = verify(path)
        seconds, size = time.process_time() - written, path.stat().st_size
    if checked_board != board:
        raise SystemExit(f"{shape}: the certificate is for {checked_board.notation}")
    require_stated_result(shape, winner)
    return {"Certificate": format_bytes(size), "Time to check": format_seconds(seconds)}


if __name__ == "__main__":
    run(__doc__, checked_row, time_limit=180)
