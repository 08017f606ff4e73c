"""Boards and moves in plain text."""

from itertools import zip_longest
from string import ascii_lowercase

from ttt._formats import moves
from ttt.board import BaseBoard, rows_of

_MOST_NUMBERED_CELLS = 9


def move_label(board: BaseBoard, move: int) -> str:
    """Return a move's number, or where cells are too many to count along, a name such as h8."""
    return str(move) if _is_numbered(board) else moves.move_name(move, board.rules)


def beside(board: BaseBoard, remarks: str) -> str:
    """Return a diagram with lines of text at its right, labelled to match `move_label`."""
    rows = list(map(" ".join, rows_of(board)))
    if not _is_numbered(board):
        rows.insert(0, " ".join(ascii_lowercase[: board.rules.cols]))
        if not board.rules.gravity:
            rows = [f"{number or '':2} {row}" for number, row in enumerate(rows)]
    lines = zip_longest(rows, remarks.splitlines(), fillvalue="")
    return "\n".join(f"  {row:{len(rows[0])}}    {remark}".rstrip() for row, remark in lines)


def _is_numbered(board: BaseBoard) -> bool:
    return board.rules.cell_count <= _MOST_NUMBERED_CELLS and not board.rules.gravity
