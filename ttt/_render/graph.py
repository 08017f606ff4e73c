"""A game's score from move to move, in text and as an image. X's wins are up."""

from collections.abc import Collection, Sequence

from ttt._render.svg import as_image

_TEXT_ROWS, _TEXT_COLUMNS = 7, 72
_WIDTH, _HEIGHT, _MARGIN = 640, 170, 24
_INK, _BAD = "#808080", "#e5484d"


def graph_text(scores: Sequence[float], proved: Collection[int]) -> str:
    """Draw each score as a ``#`` if its number is among the `proved`, and else as a ``*``."""
    stride = -(-len(scores) // _TEXT_COLUMNS)
    numbers = range(0, len(scores), stride)
    middle = _TEXT_ROWS // 2
    rows = [["-" if row == middle else " "] * len(numbers) for row in range(_TEXT_ROWS)]
    for column, number in enumerate(numbers):
        rows[round(middle * (1 - scores[number]))][column] = "#" if number in proved else "*"
    sides = f"X{' ' * (_TEXT_ROWS - 2)}O"
    lines = [f"{side} |{''.join(row)}" for side, row in zip(sides, rows, strict=True)]
    axis = "   " + "".join(f"{number:<10}" for number in numbers[::10])
    key = "   The score after each move: # is proved, * an estimate."
    return "\n".join(line.rstrip() for line in [*lines, axis, key])


def graph_html(scores: Sequence[float], proved: Collection[int], ringed: Collection[int]) -> str:
    left, right, top, bottom = _MARGIN, _WIDTH - _MARGIN, _MARGIN, _HEIGHT - _MARGIN
    middle, last = (top + bottom) // 2, max(len(scores) - 1, 1)
    points = [
        (round(left + (right - left) * number / last), round(middle - (middle - top) * score))
        for number, score in enumerate(scores)
    ]
    shapes = [
        f'<path d="M{left} {top}V{bottom}H{right}M{left} {middle}H{right}" opacity="0.4"/>',
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in points)}"/>',
        _text("X", left // 2, top + 4),
        _text("O", left // 2, bottom + 4),
        _text(
            "The score after each move: a dot is proved, and the rest are estimates",
            _WIDTH // 2,
            12,
        ),
    ]
    for number, (x, y) in enumerate(points):
        if number in proved:
            shapes.append(f'<circle cx="{x}" cy="{y}" r="2.5" fill="{_INK}"/>')
        if number in ringed:
            shapes.append(f'<circle cx="{x}" cy="{y}" r="6" stroke="{_BAD}" stroke-width="2"/>')
        if number % (1 if last < 20 else 10 * (1 + last // 200)) == 0:
            shapes.append(_text(str(number), x, bottom + 19))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" fill="none" '
        f'stroke="{_INK}" font-family="sans-serif" font-size="12" text-anchor="middle">'
        f"{''.join(shapes)}</svg>"
    )
    return as_image(svg, "The score after each move")


def _text(text: str, x: int, y: int) -> str:
    return f'<text x="{x}" y="{y}" fill="{_INK}" stroke="none">{text}</text>'
