"""What notebooks show, as HTML and SVG. Every text that comes in is escaped, so it stays text."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ttt._formats.notation import notation_of
from ttt._formats.options import DEFAULT_LABELS
from ttt._render import allowed_cells, closed_blocks, layout_of
from ttt._render.text import Frame
from ttt._runtime.checks import escaped
from ttt.board import Board, cells_of, last_cell_of
from ttt.states import DRAW, O, X

_GREEN, _AMBER, _RED, _GREY = "#b2ebc7", "#f8e4a9", "#f9bebe", "#dfdfdf"
_RESULTS = {1: ("win", _GREEN), 0: ("draw", _AMBER), -1: ("loss", _RED), None: ("?", _GREY)}
_MOST_CELLS_IN_A_STRIP = 10_000  # about a megabyte


def board_svg(board: Board) -> str:
    return _picture(board, _pixels(board, 48, 560), {}, _labels(board, board.legal_moves))


def board_html(board: Board) -> str:
    return _image(board_svg(board), notation_of(board))


def moves_html(board: Board, moves: Mapping[int, tuple[int | None, int | None]]) -> str:
    """Colour each move by its value, and give its plies where they are known."""
    fills, remarks = {}, {}
    for move, (value, plies) in moves.items():
        cell = board.cell_of(move)
        result, fills[cell] = _RESULTS[value]
        remarks[cell] = f"{result} in {plies}" if value and plies else result
    drawing = _picture(board, _pixels(board, 72, 720), fills, _labels(board, moves), remarks)
    caption = "The game is over" if board.is_over else f"{board.turn} to move"
    return _figure(board, drawing, caption)


def game_html(boards: Sequence[Board], moves: Sequence[int]) -> str:
    plays = enumerate(zip(boards[1:], moves, strict=True), 1)
    frames = [after_move(number, board, move) for number, (board, move) in plays]
    return strip_html(frames or [Frame(boards[0], "No moves yet")])


def after_move(number: int, board: Board, move: int) -> Frame:
    name = DEFAULT_LABELS.label(move, board.rules)
    return Frame(board, f"{number}. {board.turn.other} {name}", last=move)


def strip_html(frames: Sequence[Frame]) -> str:
    """Set boards side by side. Of too many, keep the last ones and those with a bad move."""
    room = _MOST_CELLS_IN_A_STRIP // frames[0].board.rules.cell_count if frames else 0
    kept = [f for i, f in enumerate(frames) if f.bad is not None or i >= len(frames) - room]
    strip = f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(map(_frame, kept))}</div>'
    if left_out := len(frames) - len(kept):
        return text_html(f"Earlier boards left out: {left_out}.") + strip
    return strip


def text_html(text: str) -> str:
    # A notebook would take text between dollar signs for a formula, but for these classes.
    return f'<p class="tex2jax_ignore mathjax_ignore" style="margin:8px 0">{_lines(text)}</p>'


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        sides = ["left", *["right"] * (len(cells) - 1)]
        return "".join(
            f'<{tag} style="text-align:{side};padding:2px 10px">{_lines(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{line("th", header)}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )


def _frame(frame: Frame) -> str:
    board = frame.board
    fills = {board.cell_of(move): _GREEN for move in frame.good}
    if frame.last is not None and not board.winner:
        fills[last_cell_of(board, frame.last)] = _GREY
    if frame.bad is not None:
        fills[board.cell_of(frame.bad)] = _RED
    labels = {
        cell: DEFAULT_LABELS.label(cell % board.rules.move_count, board.rules) for cell in fills
    }
    drawing = _picture(board, _pixels(board, 32, 300), fills, labels)
    return _figure(board, drawing, frame.caption)


def _figure(board: Board, drawing: str, caption: str) -> str:
    style = "max-width:18em;font-size:90%;overflow-wrap:anywhere"
    image = _image(drawing, notation_of(board))
    return f'<div>{image}<div style="{style}">{text_html(caption)}</div></div>'


def _lines(text: str) -> str:
    from html import escape  # only notebooks need it

    return "<br>".join(escape(escaped(line)) for line in text.split("\n"))


def _image(svg: str, description: str) -> str:
    """Return an ``<img>``, since an untrusted notebook would strip SVG that stood in the page."""
    from base64 import b64encode  # only notebooks need it

    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="{description}"/>'


def _labels(board: Board, moves: Iterable[int]) -> dict[int, str]:
    return {board.cell_of(move): DEFAULT_LABELS.label(move, board.rules) for move in moves}


def _pixels(board: Board, usual: int, widest: int) -> int:
    """Return the side of a cell."""
    layout = layout_of(board.rules)
    return min(usual, int(widest / max(layout.width, layout.height)))


# SVG. An image cannot know its page's theme, so its colours suit light and dark.

_PLAIN, _ALLOWED, _INK, _INK_ON_A_FILL = "#8080800d", "#fff6cc", "#808080", "#1f2937"
_COLOURS = {X: "#e5484d", O: "#3b82f6", DRAW: _INK}
_SIDE = 48  # of a cell, in the picture's own units
_GRAPH_WIDTH, _GRAPH_HEIGHT, _GRAPH_MARGIN = 640, 170, 24


def _picture(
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
        **dict.fromkeys(board.winning_line, _GREEN),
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


def graph_html(scores: Sequence[float], proved: Collection[int], ringed: Collection[int]) -> str:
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
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_GRAPH_WIDTH}" height="{_GRAPH_HEIGHT}" '
        f'fill="none" stroke="{_INK}" font-family="sans-serif" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )
    return _image(svg, "The score after each move")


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
    place = f'x="{middle:g}" y="{baseline:g}"'
    return f'<text {place} font-size="{size}" fill="{ink}" stroke="none">{_lines(text)}</text>'
