"""What notebooks show. Every text that comes in is escaped here, so it stays text."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ttt._formats.labels import DEFAULT_LABELS
from ttt._formats.notation import notation_of
from ttt._render.layout import layout_of
from ttt._render.svg import AMBER, GREEN, GREY, RED, graph, picture
from ttt._render.text import Frame
from ttt._runtime.checks import escaped
from ttt.board import Board, last_cell_of

_RESULTS = {1: ("win", GREEN), 0: ("draw", AMBER), -1: ("loss", RED), None: ("?", GREY)}
_MOST_CELLS_IN_A_STRIP = 10_000  # about a megabyte


def board_svg(board: Board) -> str:
    return picture(board, _pixels(board, 48, 560), {}, _labels(board, board.legal_moves))


def board_html(board: Board) -> str:
    return _image(board_svg(board), notation_of(board))


def moves_html(board: Board, moves: Mapping[int, tuple[int | None, int | None]]) -> str:
    """Colour each move by its value, and give its plies where they are known."""
    fills, remarks = {}, {}
    for move, (value, plies) in moves.items():
        cell = board.cell_of(move)
        result, fills[cell] = _RESULTS[value]
        remarks[cell] = f"{result} in {plies}" if value and plies else result
    drawing = picture(board, _pixels(board, 72, 720), fills, _labels(board, moves), remarks)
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


def graph_html(scores: Sequence[float], proved: Collection[int], ringed: Collection[int]) -> str:
    return _image(graph(scores, proved, ringed), "The score after each move")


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
    fills = {board.cell_of(move): GREEN for move in frame.good}
    if frame.last is not None and not board.winner:
        fills[last_cell_of(board, frame.last)] = GREY
    if frame.bad is not None:
        fills[board.cell_of(frame.bad)] = RED
    labels = {
        cell: DEFAULT_LABELS.label(cell % board.rules.move_count, board.rules) for cell in fills
    }
    drawing = picture(board, _pixels(board, 32, 300), fills, labels)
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
