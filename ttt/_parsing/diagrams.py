"""The ways in which lines of text may be cut into cells."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from ttt._parsing.layouts import Grid, Layouts, is_standard
from ttt._parsing.marks import Marks

_SEPARATORS = "|,;\t"
_BARS = str.maketrans(dict.fromkeys("│┃║¦╎╏┆┇┊┋", "|"))
_CERTAIN_RULE = re.compile(r"(?=.*[+=~#\u2500-\u257f])[-+=~#_|:. \t\u2500-\u257f]+")
_DASHES = re.compile(r"(?=.*[-_–—])[-_–—|: \t]+")
_LONG_DASH = re.compile(r"[-_–—]{2}|:-|-:")


def line_layouts(line: str, signs: Marks) -> Layouts:
    """Return the layouts of a board on one line: nine cells, or three groups of three."""
    line = line.translate(_BARS)
    grids = [grid for group in _cell_layouts([line], signs) for grid in group]
    for separator in (*_SEPARATORS, None):
        if len(rows := line.split(separator)) == 3:
            grids += filter(is_standard, (g for group in _cell_layouts(rows, signs) for g in group))
    return [grids]


def row_layouts(lines: list[str], signs: Marks, *, drawn: bool = True) -> Layouts:
    """Return the layouts of a row a line. A `drawn` board may have grid lines and labels too."""
    lines = [line.translate(_BARS) for line in lines]
    if not drawn:
        return _cell_layouts(lines, signs)
    layouts: Layouts = []
    for unlabelled in (*_without_labels(lines), lines):
        for rows in _without_grid_lines(unlabelled, signs):
            layouts += _cell_layouts(rows, signs)
    return layouts


def _without_labels(lines: list[str]) -> Iterator[list[str]]:
    """Yield the diagram without the letters or numbers along its top and left, if it has both."""
    written = [line for line in lines if line.strip() and not _CERTAIN_RULE.fullmatch(line)]
    if len(written) < 4 or not _are_labels(top := re.findall(r"[^\s|]+", written[0])):
        return
    body = lines[lines.index(written[0]) + 1 :]
    found = [re.match(r"[\s|]*(\w{1,2})(?=[\s|]|$)", line) for line in body]
    if _are_labels([label[1] for label in found if label]):
        rows = [
            line[label.end() :] if label else line for line, label in zip(body, found, strict=True)
        ]
        # Numbers over as many columns of numbers are a row of the board.
        if not top[0].isdigit() or len(re.findall(r"[^\s|]+", written[1])) != len(top):
            yield rows


def _are_labels(words: list[str]) -> bool:
    numbers = [str(number) for number in range(len(words) + 1)]
    letters = list(ascii_lowercase[: len(words)])
    return len(words) > 2 and [word.lower() for word in words] in (
        letters,
        numbers[1:],
        numbers[:-1],
    )


def _without_grid_lines(lines: list[str], signs: Marks) -> Iterator[list[str]]:
    """Yield each choice of the lines that are rows. A line of dashes may be cells or a rule."""
    barred = any("|" in line for line in lines)

    def is_rule(line: str) -> bool:
        if any(signs.is_own(char) for char in line if char not in "-_. \t"):
            return False
        return bool(
            _CERTAIN_RULE.fullmatch(line)
            or (barred and _DASHES.fullmatch(line) and _LONG_DASH.search(line))
        )

    if barred:
        # In `_X_|_O_|___` and in `___|___|___` with no row above it, the underline is the row.
        written = [line for line in lines if line.strip()]
        if all("__" in line or "_|_" in line for line in written[:-1]):
            yield [line.replace("_", " ") for line in written if "|" in line]
            return
    if any(map(is_rule, lines)):
        bands: list[list[str]] = [[]]
        for line in lines:
            if is_rule(line):
                bands.append([])
            elif line.strip():
                bands[-1].append(line)
        yield [row for band in bands for row in _rows_of_band(band, len(bands))]
        lines = [row for band in bands for row in band]
        if barred or not lines:
            return

    rows = [line for line in lines if line.strip()]
    yield rows
    if rows:
        # A line of spaces may be a row of empty cells, if it is as wide as the others.
        width = max(map(len, rows))
        spaced = [line for line in lines if line.strip() or len(line) == width]
        if spaced != rows:
            yield spaced
    elif any(lines):
        yield [line for line in lines if line]

    dashes = [bool(_DASHES.fullmatch(row)) for row in rows]
    if len(rows) % 2 and all(dashes[1::2]):
        yield rows[::2]
    if len(rows) % 2 and all(dashes[::2]):
        yield rows[1::2]
    if len(rows) > 2 and dashes[0] and dashes[-1]:
        yield rows[1:-1]


def _rows_of_band(band: list[str], bands: int) -> list[str]:
    """Return the rows between two rules. Tall cells pad their one row with lines of bars."""
    filled = [line for line in band if line.strip("| \t")]
    is_tall_row = len(filled) <= 1 and (bands > 3 or not _is_framed(band))
    return (filled or band[:1]) if is_tall_row and bands > 2 else band


def _is_framed(rows: list[str]) -> bool:
    return all(
        (re.fullmatch(r"\s*\|.+\|\s*", row) and row.count("|") != 2)
        or (re.fullmatch(r"\s*\|[^|]{5,}\|\s*", row) and not row.endswith("  "))
        for row in rows
    )


def _cell_layouts(rows: list[str], signs: Marks) -> Layouts:
    """Return the ways to cut each of these rows into cells."""
    layouts: Layouts = []
    separator = next((char for char in _SEPARATORS if any(char in row for row in rows)), None)
    if separator == "|" and all(re.fullmatch(r"\s*\|.*\|\s*", row) for row in rows):
        inside = [row.strip()[1:-1] for row in rows]
        layouts += _cell_layouts(inside, signs) if "|" not in inside[0] else [[_split(inside, "|")]]
        if all(len(row) > 4 and row[0] == row[-1] == " " and "|" not in row for row in inside):
            layouts += _spaced_layouts([row[1:-1] for row in inside], signs)
    if separator is not None:
        grid = _split(rows, separator)
        trimmed = [row[:-1] for row in grid]
        if all(not row[-1] for row in grid) and all(map(all, trimmed)):
            layouts.append([trimmed])  # each row ends with a separator
        layouts.append([grid])
    if separator in (None, "\t"):
        words = [row.split() for row in rows]
        packed = all(len(row) <= 1 for row in words)
        if packed or not all(map(signs.is_sign, (word for row in words for word in row))):
            layouts.append([[signs.split("".join(row)) for row in words]] if packed else [words])
        else:
            layouts.append([words])
        layouts += _spaced_layouts([row.expandtabs() for row in rows], signs)
    return layouts


def _split(rows: list[str], separator: str) -> Grid:
    return [[field.strip() for field in row.split(separator)] for row in rows]


def _spaced_layouts(rows: list[str], signs: Marks) -> Layouts:
    """Return the layouts in which a space is an empty cell."""
    if not any(" " in row for row in rows):
        return []
    shows_empties = any(signs.is_empty(char) for row in rows for char in row if char != " ")
    width = max(map(len, rows))
    indent = min((len(row) - len(row.lstrip()) for row in rows if row.strip()), default=width)
    even = all(len(row) == width for row in rows)
    if shows_empties or len(rows) == 1:
        exact = [list(row) for row in rows]
        return [[exact]] if len(rows) == 1 or is_standard(exact) else []

    # Editors drop trailing spaces, so short rows are filled out.
    rows = [row.ljust(width) for row in rows]
    spans = {width} if even else set()
    if len(rows) == 3:
        spans |= {
            span
            for span in (3, 5)
            if span <= width <= span + indent and (even or width in (span, span + indent))
        }
    grids: list[Grid] = []
    for span in sorted(spans):
        cut = [row[width - span :] for row in rows]
        if even or span == 3:
            grids.append([list(row) for row in cut])
        if span % 2 and not any(row[1::2].strip() for row in cut):
            grids.append([list(row[::2]) for row in cut])
    return [grids]
