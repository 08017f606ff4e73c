"""Boards, graphs and lists in plain text. A board is labelled with the names of its moves."""

from collections.abc import Collection, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ttt._formats.notation import folded
from ttt._formats.options import DEFAULT_LABELS, MoveLabels, has_numbered_cells
from ttt.board import Board, cells_of

_MOST_CHOICES = 8
_GRAPH_ROWS, _GRAPH_COLUMNS = 7, 72


class Frame(NamedTuple):
    """A board with a caption, and its `last` move or else a `bad` move and the `good` ones."""

    board: Board
    caption: str
    last: int | None = None
    bad: int | None = None
    good: Sequence[int] = ()


def diagram(
    board: Board, labels: MoveLabels = DEFAULT_LABELS, signs: Mapping[int, str] | None = None
) -> str:
    """Draw a board. On 3×3 a free cell shows its number, and elsewhere the edges have labels.

    `signs` replaces what some cells show, with one character each.
    """
    rules = board.rules
    cells = [".XO"[mark] for mark in cells_of(board)]
    if has_numbered_cells(rules):
        for cell in board.legal_moves:
            cells[cell] = labels.label(cell, rules)
    for cell, sign in (signs or {}).items():
        cells[cell] = sign
    rows = folded(cells, rules.cols)
    if has_numbered_cells(rules):
        return "\n".join(map(" ".join, rows))

    numbers = [""] * rules.rows if rules.gravity else labels.row_labels(rules)
    height, letters = rules.rows // rules.layers, labels.column_labels(rules)
    layers = [
        _labelled(rows[top : top + height], letters, numbers[top : top + height], rules.block_size)
        for top in range(0, rules.rows, height)
    ]
    return "\n".join("    ".join(parts).rstrip() for parts in zip(*layers, strict=True))


def _labelled(
    rows: Sequence[Sequence[str]], letters: Sequence[str], numbers: Sequence[str], block: int | None
) -> list[str]:
    """Return the lines of one layer, with grid lines between its blocks."""
    width, side = max(map(len, numbers)), block or max(len(rows), len(letters))

    def line(number: str, cells: Sequence[str], between: str) -> str:
        margin = number.rjust(width) + " " if width else ""
        return margin + between.join(map(" ".join, folded(cells, side)))

    lines = [line("", letters, "   ")]
    for place, (number, cells) in enumerate(zip(numbers, rows, strict=True)):
        if place and place % side == 0:
            rule = line("", "-" * len(cells), "-+-")
            lines.append(rule.strip().replace(" ", "-").rjust(len(rule)))
        lines.append(line(number, cells, " | "))
    return lines


def frame_text(frame: Frame, labels: MoveLabels = DEFAULT_LABELS) -> str:
    """Return a diagram with the caption at its right, and a star where the bad move is played."""
    board = frame.board
    # The numbers of the free cells would hide the few marks of a 3×3 board.
    signs = dict.fromkeys(board.legal_moves, ".") if has_numbered_cells(board.rules) else {}
    if frame.bad is not None:
        signs[board.cell_of(frame.bad)] = "*"
    rows = diagram(board, labels, signs).splitlines()
    lines, width = zip_longest(rows, frame.caption.splitlines(), fillvalue=""), max(map(len, rows))
    return "\n".join(f"  {row:{width}}    {remark}".rstrip() for row, remark in lines)


def graph_text(scores: Sequence[float], proved: Collection[int]) -> str:
    """Draw each score as a ``#`` if its number is among the `proved`, and else as a ``*``."""
    stride = -(-len(scores) // _GRAPH_COLUMNS)
    numbers = range(0, len(scores), stride)
    middle = _GRAPH_ROWS // 2
    rows = [["-" if row == middle else " "] * len(numbers) for row in range(_GRAPH_ROWS)]
    for column, number in enumerate(numbers):
        rows[round(middle * (1 - scores[number]))][column] = "#" if number in proved else "*"
    sides = f"X{' ' * (_GRAPH_ROWS - 2)}O"
    lines = [f"{side} |{''.join(row)}" for side, row in zip(sides, rows, strict=True)]
    axis = "   " + "".join(f"{number:<10}" for number in numbers[::10])
    key = "   The score after each move: # is proved, * an estimate."
    return "\n".join(line.rstrip() for line in [*lines, axis, key])


def any_of(choices: Sequence[str]) -> str:
    """Return ``a, b or c``. A long list ends with how many more there are."""
    if len(choices) > _MOST_CHOICES:
        choices = [*choices[: _MOST_CHOICES - 1], f"{len(choices) - _MOST_CHOICES + 1} more"]
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
