"""Boards and graphs as SVG. An image cannot know its page's theme, so it suits light and dark."""

from collections.abc import Collection, Mapping, Sequence

from ttt._formats.notation import notation_of
from ttt._render.layout import allowed_cells, closed_blocks, layout_of
from ttt.board import Board, cells_of
from ttt.states import DRAW, O, X

GREEN, AMBER, RED, GREY = "#b2ebc7", "#f8e4a9", "#f9bebe", "#dfdfdf"

_PLAIN, _ALLOWED, _INK, _INK_ON_A_FILL = "#8080800d", "#fff6cc", "#808080", "#1f2937"
_COLOURS = {X: "#e5484d", O: "#3b82f6", DRAW: _INK}
_SIDE = 48  # of a cell, in the picture's own units
_GRAPH_WIDTH, _GRAPH_HEIGHT, _GRAPH_MARGIN = 640, 170, 24


def picture(
    board: Board,
    cell_pixels: int,
    fills: Mapping[int, str],
    labels: Mapping[int, str],
    remarks: Mapping[int, str] | None = None,
) -> str:
    """Draw a board. A free cell shows its label, over its remark if it has one."""
    width, height, corners = layout_of(board.rules)
    corners = tuple((x * _SIDE, y * _SIDE) for x, y in corners)
    fills = {
        **dict.fromkeys(allowed_cells(board), _ALLOWED),
        **dict.fromkeys(board.winning_line, GREEN),
        **fills,
    }
    squares, contents = [], []
    for cell, ((x, y), mark) in enumerate(zip(corners, cells_of(board), strict=True)):
        fill = f' fill="{fills[cell]}"' if cell in fills else ""
        squares.append(f'<rect x="{x:g}" y="{y:g}" width="{_SIDE}" height="{_SIDE}"{fill}/>')
        middle, ink = x + _SIDE / 2, _INK_ON_A_FILL if cell in fills else _INK
        if mark:
            contents.append(_mark(mark, x, y, _SIDE))
        elif remarks and cell in remarks:
            contents.append(_text(labels[cell], middle, y + 19, 13, ink))
            contents.append(_text(remarks[cell], middle, y + 35, 9.5, ink))
        elif cell in labels:
            contents.append(_text(labels[cell], middle, y + 31, 20, ink))
    for cells, result in closed_blocks(board).items():
        (x, y), (right, _) = corners[cells[0]], corners[cells[-1]]
        contents.append(_closed_block(result, x, y, right + _SIDE - x))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{round(width * cell_pixels)}" '
        f'height="{round(height * cell_pixels)}" '
        f'viewBox="-1 -1 {width * _SIDE + 2:g} {height * _SIDE + 2:g}" role="img" '
        f'aria-label="{notation_of(board)}" fill="{_PLAIN}" stroke="{_INK}" stroke-linecap="round" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(squares + contents)}</svg>'
    )


def graph(scores: Sequence[float], proved: Collection[int], ringed: Collection[int]) -> str:
    """Draw a game's score from move to move, with X's wins at the top."""
    left, right = _GRAPH_MARGIN, _GRAPH_WIDTH - _GRAPH_MARGIN
    top, bottom = _GRAPH_MARGIN, _GRAPH_HEIGHT - _GRAPH_MARGIN
    middle, last = (top + bottom) // 2, max(len(scores) - 1, 1)
    points = [
        (round(left + (right - left) * number / last), round(middle - (middle - top) * score))
        for number, score in enumerate(scores)
    ]
    title = "The score after each move: a dot is proved, and the rest are estimates"
    shapes = [
        f'<path d="M{left} {top}V{bottom}H{right}M{left} {middle}H{right}" opacity="0.4"/>',
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}"/>',
        _text("X", left // 2, top + 4),
        _text("O", left // 2, bottom + 4),
        _text(title, _GRAPH_WIDTH // 2, 12),
    ]
    for number, (x, y) in enumerate(points):
        if number in proved:
            shapes.append(f'<circle cx="{x}" cy="{y}" r="2.5" fill="{_INK}"/>')
        if number in ringed:
            ring = f'r="6" stroke="{_COLOURS[X]}" stroke-width="2"'
            shapes.append(f'<circle cx="{x}" cy="{y}" {ring}/>')
        if number % (1 if last < 20 else 10 * (1 + last // 200)) == 0:
            shapes.append(_text(str(number), x, bottom + 19))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_GRAPH_WIDTH}" height="{_GRAPH_HEIGHT}" '
        f'fill="none" stroke="{_INK}" font-family="sans-serif" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )


def _mark(player: int, x: float, y: float, side: float) -> str:
    """Draw an X or an O in the square that has this corner and side."""
    half, stroke = side / 2, f'stroke="{_COLOURS[player]}" stroke-width="{5 * side / _SIDE:g}"'
    if player == X:
        lines = f"l{half:g} {half:g}m0 -{half:g}l-{half:g} {half:g}"
        return f'<path d="M{x + half / 2:g} {y + half / 2:g}{lines}" {stroke}/>'
    return f'<circle cx="{x + half:g}" cy="{y + half:g}" r="{half / 2 + 1:g}" {stroke}/>'


def _closed_block(result: int, x: float, y: float, side: float) -> str:
    """Tint a small board, and draw its winner's mark over it."""
    place = f'x="{x:g}" y="{y:g}" width="{side:g}" height="{side:g}"'
    tint = f'<rect {place} fill="{_COLOURS[result]}" opacity="0.22"/>'
    return tint if result == DRAW else f'{tint}<g opacity="0.6">{_mark(result, x, y, side)}</g>'


def _text(text: str, middle: float, baseline: float, size: float = 12, ink: str = _INK) -> str:
    from html import escape  # only notebooks need it

    place = f'x="{middle:g}" y="{baseline:g}"'
    return f'<text {place} font-size="{size}" fill="{ink}" stroke="none">{escape(text)}</text>'
