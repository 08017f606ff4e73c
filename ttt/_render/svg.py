"""A board as SVG. An image cannot know its page's theme, so its colours suit light and dark."""

from collections.abc import Mapping

from ttt._formats.notation import notation_of
from ttt.board import Board, cells_of
from ttt.player import Player

GREEN, AMBER, RED, GREY = "#b2ebc7", "#f8e4a9", "#f9bebe", "#dfdfdf"

_PLAIN, _INK, _INK_ON_A_FILL = "#8080800d", "#808080", "#1f2937"
_SIDE, _INSET = 48, 12  # of a cell, in the picture's own units


def picture(
    board: Board,
    pixels: int,
    fills: Mapping[int, str],
    labels: Mapping[int, str],
    remarks: Mapping[int, str] | None = None,
) -> str:
    """Draw cells of so many `pixels`. A free cell shows its label, over its remark if any."""
    rows, cols = board.rules.rows, board.rules.cols
    fills, remarks = {**dict.fromkeys(board.winning_line, GREEN), **fills}, remarks or {}
    squares, contents = [], []
    for cell, player in enumerate(cells_of(board)):
        x, y = cell % cols * _SIDE, cell // cols * _SIDE
        fill = f' fill="{fills[cell]}"' if cell in fills else ""
        squares.append(f'<rect x="{x}" y="{y}" width="{_SIDE}" height="{_SIDE}"{fill}/>')
        if player:
            contents.append(_mark(player, x, y))
        elif cell in remarks:
            contents.append(_text(labels[cell], x, y + 19, 13, _INK_ON_A_FILL))
            contents.append(_text(remarks[cell], x, y + 35, 9.5, _INK_ON_A_FILL))
        elif cell in labels:
            ink = _INK_ON_A_FILL if cell in fills else _INK
            contents.append(_text(labels[cell], x, y + 31, 20, ink))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{cols * pixels}" height="{rows * pixels}" '
        f'viewBox="-1 -1 {cols * _SIDE + 2} {rows * _SIDE + 2}" role="img" '
        f'aria-label="{notation_of(board)}" fill="{_PLAIN}" stroke="{_INK}" stroke-linecap="round" '
        f'font-family="sans-serif" text-anchor="middle">{"".join(squares + contents)}</svg>'
    )


def as_image(svg: str, description: str) -> str:
    """Return an ``<img>``, since an untrusted notebook would strip SVG that stood in the page."""
    from base64 import b64encode  # only notebooks need it

    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="{description}"/>'


def _mark(player: int, x: int, y: int) -> str:
    span = _SIDE - 2 * _INSET
    if player == Player.X:
        strokes = f"M{x + _INSET} {y + _INSET}l{span} {span}m0 -{span}l-{span} {span}"
        return f'<path d="{strokes}" stroke="#e5484d" stroke-width="5"/>'
    centre = f'cx="{x + _SIDE // 2}" cy="{y + _SIDE // 2}"'
    return f'<circle {centre} r="{span // 2 + 1}" stroke="#3b82f6" stroke-width="5"/>'


def _text(text: str, left: int, baseline: int, size: float, ink: str) -> str:
    from html import escape  # only notebooks need it

    place = f'x="{left + _SIDE // 2}" y="{baseline}"'
    return f'<text {place} font-size="{size}" fill="{ink}" stroke="none">{escape(text)}</text>'
