"""Reads boards as people write them.

A source may be cut up in more than one way, and its digits may mean more than one thing. Every
reading is tried, and the source is accepted only if they come to exactly one legal board.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby, product
from string import ascii_lowercase
from typing import Any

from ttt._formats.cells import (
    Grid,
    Marks,
    RankedGrids,
    Size,
    cell_grids,
    chosen_grids,
    has_size,
    is_board,
    normalised,
    one_line_grids,
)
from ttt._formats.notation import rules_from, split_words
from ttt._runtime.checks import flag, integer, short_repr
from ttt.board import Board
from ttt.errors import InvalidBoardError
from ttt.player import Player, as_player
from ttt.rules import LONGEST_SIDE, MOST_CELLS, SHORTEST_SIDE, Rules
from ttt.states import NONE, O, X, packed, unpacked

EITHER = "either"  # as `first`: whoever can have begun, and X where both can

_NOTATION = re.compile(r"[XO.]{3,}(/[XO.]{3,}){2,}")
_NOTATION_CELLS = bytes.maketrans(b".XO", bytes([0, 1, 2]))

_RulesOf = Callable[[int, int], Rules]  # of a board with so many rows and columns
_BoardOf = Callable[[int, Rules], Board]  # with that state


def read_board(
    source: object,
    k: int | None,
    first: int | str | None,
    marks: Sequence[object] | None,
    size: Size | None = None,
    gravity: bool = False,
    exactly: bool = False,
    rules: Rules | None = None,
) -> Board:
    """Read one board. A `size`, or that of the `rules`, takes the place of 3×3 as the usual one."""
    is_either = isinstance(first, str) and first.lower() == EITHER
    try:
        options: dict[str, Any] = {
            "k": None if k is None else integer(k, "k"),
            "first": None if first is None or is_either else as_player(first, "first"),
            "gravity": flag(gravity, "gravity"),
            "exactly": flag(exactly, "exactly"),
        }
        signs = Marks(marks)
        source = _without_words(source, options)
    except (TypeError, ValueError) as error:
        raise InvalidBoardError(str(error)) from None

    starter = options["first"] or (None if is_either else Player.X)
    rules_of = partial(rules_from, options=options, given=rules)
    board_of = partial(_reachable_board, first=starter, extra=options.get("extra", 0))
    if isinstance(source, str) and marks is None and _NOTATION.fullmatch(source):
        # Notation is a stored format, so no rule of thumb may get a say in it.
        rows = source.split("/")
        if len(set(map(len, rows))) == 1:
            return _from_notation(rows, rules_of, board_of)
    grids = _grids(source, signs, (rules.rows, rules.cols) if rules else size)
    return _only_legal_reading(grids, signs, rules_of, board_of)


def written_grid(source: object, signs: Marks, size: Size | None) -> Grid:
    """Return the tokens in the cells of a source, legal or not, or none if it has no grid."""
    try:
        return _grids(_without_words(source, {}), signs, size)[0]
    except ValueError:
        return []


def _without_words(source: object, options: dict[str, Any]) -> object:
    if not isinstance(source, str):
        return source
    _check_length(source)
    return split_words(normalised(source), options)


def _grids(source: object, signs: Marks, size: Size | None) -> list[Grid]:
    return chosen_grids(_grids_of(source, signs, size), signs, size or (3, 3))


def _from_notation(rows: list[str], rules_of: _RulesOf, board_of: _BoardOf) -> Board:
    try:
        rules = rules_of(len(rows), len(rows[0]))
    except ValueError as error:
        raise InvalidBoardError(str(error)) from None
    return board_of(packed("".join(rows).encode().translate(_NOTATION_CELLS)), rules)


def _reachable_board(state: int, rules: Rules, first: Player | None, extra: int) -> Board:
    """With no `first`, whoever can have begun did, and X where both can."""
    if first is not None:
        return Board.from_state(state, rules, first=first, extra=extra)
    cells = unpacked(state, rules.cell_count)
    lead = cells.count(Player.X) - cells.count(Player.O)
    if not lead:
        with suppress(InvalidBoardError):
            return _reachable_board(state, rules, Player.X, extra)
    return _reachable_board(state, rules, Player.X if lead > 0 else Player.O, extra)


def _only_legal_reading(
    grids: list[Grid], signs: Marks, rules_of: _RulesOf, board_of: _BoardOf
) -> Board:
    legal: dict[Board, str] = {}
    refusals: list[ValueError] = []
    for grid in grids:
        try:
            rules = rules_of(len(grid), len(grid[0]))
            readings = signs.readings([token for row in grid for token in row])
        except ValueError as error:
            refusals.append(error)
            continue
        for cells, assumption in readings:
            try:
                legal.setdefault(board_of(packed(cells), rules), assumption)
            except InvalidBoardError as error:
                refusals.append(ValueError(f"{error} (if {assumption})") if assumption else error)

    if not legal:
        raise InvalidBoardError(str(refusals[0]))
    if len(legal) > 1:
        assumptions = list(dict.fromkeys(legal.values()))
        cause = (
            f"either {assumptions[0]} or {assumptions[1]}; write O for O and . for an empty cell"
            if len(assumptions) > 1 and all(assumptions)
            else "its spaces or bars can be read in two ways; write . for each empty cell"
        )
        raise InvalidBoardError(f"the board is ambiguous: {cause}")
    return next(iter(legal))


# The grids that each kind of source may be: text, lists and arrays

LONGEST_TEXT = 16 * 1024

_LINE_END = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_CODE_FENCE = re.compile(r"`{1,3}(?:[ac-np-wyz][a-z]{0,15}\r?\n)?([^`]*)`{1,3}", re.DOTALL)
_BRACKETED = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_LIST_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?")
_BARS = str.maketrans(dict.fromkeys("│┃║¦╎╏┆┇┊┋", "|"))
_TOO_MANY = f"a board has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns"
_MOST_LINES = 8 * LONGEST_SIDE  # with grid lines, and tall cells


def _check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT or len(text.encode(errors="replace")) > LONGEST_TEXT:
        raise InvalidBoardError("a board's text is at most 16 KiB")


def _grids_of(source: Any, signs: Marks, size: Size | None) -> RankedGrids:
    if isinstance(source, str):
        return _text_grids(source, signs, size)
    items = _as_list(source)
    if items is None:
        raise InvalidBoardError(f"a board is text, a list or an array, not {type(source).__name__}")

    rows = [_as_list(item) for item in items]
    if sum(len(row or ()) for row in rows) > MOST_CELLS:
        raise InvalidBoardError(_TOO_MANY)
    _check_length(
        "".join(
            token[: LONGEST_TEXT + 1]
            for item, row in zip(items, rows, strict=True)
            for token in row or [item]
            if isinstance(token, str)
        )
    )
    if any(row is not None for row in rows):
        return [[[_row(item, row, signs) for item, row in zip(items, rows, strict=True)]]]
    if _are_row_strings(items, signs):
        return _diagram_grids(
            [normalised(item).translate(_BARS).rstrip("\r\n") for item in items], signs
        )
    return [[[items]]]


def _as_list(source: Any) -> list[Any] | None:
    """Return the items of a list, tuple or array, and ``None`` for anything else."""
    if getattr(source, "ndim", 0) and hasattr(source, "tolist"):
        if max(source.shape) > MOST_CELLS or source.size > MOST_CELLS:
            raise InvalidBoardError(_TOO_MANY)
        if source.ndim > 2:
            raise InvalidBoardError(f"a board is an array of 1 or 2 dimensions, not {source.ndim}")
        source = source.tolist()
    if not isinstance(source, list | tuple):
        return None
    if len(source) > MOST_CELLS:
        raise InvalidBoardError(_TOO_MANY)
    return list(source)


def _row(item: object, cells: list[Any] | None, signs: Marks) -> list[Any]:
    if cells is not None:
        return cells
    return signs.split(normalised(item)) if isinstance(item, str) else [item]


def _are_row_strings(items: list[Any], signs: Marks) -> bool:
    if not all(isinstance(item, str) for item in items):
        return False
    if len(items) >= 9 and sum(map(signs.is_sign, items)) >= len(items) - 1:
        return False
    return any(len(item) > 2 for item in items) and len(items) > 1


def _text_grids(text: str, signs: Marks, size: Size | None) -> RankedGrids:
    if fenced := _CODE_FENCE.fullmatch(text.strip()):
        text = fenced[1]
    if text.lstrip()[:1] in ("[", "(") and (items := _list_text(text)) is not None:
        return _grids_of(items, signs, size)
    if _DECIMAL.fullmatch(text.strip()) and "0" in text and not signs.is_own("."):
        raise InvalidBoardError(f"{short_repr(text)} is a number, not a board: save boards as text")

    lines = _LINE_END.split(text.translate(_BARS))
    if _are_several_diagrams(lines[:_MOST_LINES], signs):
        raise InvalidBoardError(
            "this is several diagrams: give one board, or in a file put blank lines between them"
        )
    written = [line for line in lines if line.strip()] or [line for line in lines if line]
    rows = [row for line in lines for row in line.removesuffix("/").split("/")]
    if sum(map(bool, rows)) > _MOST_LINES or text.count("/") > _MOST_LINES:
        raise InvalidBoardError(_TOO_MANY)
    if len(written) == 1 and "/" in written[0]:
        return cell_grids(written[0].removesuffix("/").split("/"), signs)
    ranked = _diagram_grids(rows, signs)
    if len(written) == 1:
        return one_line_grids(written[0], signs) + ranked
    is_export = any(separator in text for separator in ",;\t")
    return [[_unlabelled(grid, signs, size, is_export) for grid in group] for group in ranked]


def _diagram_grids(lines: list[str], signs: Marks) -> RankedGrids:
    return [group for rows in _choices_of_rows(lines, signs) for group in cell_grids(rows, signs)]


def _list_text(text: str) -> list[Any] | None:
    """Read a list as JSON, Python or NumPy prints it, or cells drawn as ``[X][O][ ]``."""
    with suppress(ValueError, RecursionError):
        return list(json.loads(text))
    if _BRACKETED.sub("", text).strip("[](), \t\r\n") or not _BRACKETED.search(text):
        return None
    groups = [_list_items(group) for group in _BRACKETED.findall(text)]
    if all(len(group) <= 1 for group in groups):
        return [cells for line in _LINE_END.split(text) if (cells := _BRACKETED.findall(line))]
    return groups[0] if len(groups) == 1 else groups


def _list_items(text: str) -> list[str]:
    quoted = "'" in text or '"' in text
    items = text.split(",") if "," in text and not quoted else _LIST_ITEM.findall(text)
    return [item[1:-1] if item[:1] in ("'", '"') else item.strip() for item in items]


# The labels along a diagram's sides

_WORD = re.compile(r"""[^\s|,;"'\u2500-\u257f]+""")
_NOT_A_ROW = re.compile(r"[-+=~#_–—|: \t\u2500-\u257f]*")
_NUMBERS = [str(number) for number in range(27)]
_ORDERS = (list(ascii_lowercase), _NUMBERS[1:], _NUMBERS, list(ascii_lowercase.replace("i", "")))


def are_labels(words: Sequence[str]) -> bool:
    """Letters, which a Go board has without i, or numbers from 0 or 1, in either direction."""
    plain = [word.strip("\"' ").lower() for word in words]
    return len(plain) > 1 and any(order[: len(plain)] in (plain, plain[::-1]) for order in _ORDERS)


def _labels_of(drawing: str, rows: int) -> tuple[list[str], list[str]]:
    """Return the labels of the columns and of the rows, of a diagram with so many rows."""
    lines = _words_by_line(drawing.split("\n"))
    ends = _labelled_ends(lines) if len(lines) > rows else []
    body = [words for i, words in lines.items() if i not in ends]
    columns = lines[ends[0]] if ends else []
    has_letters = any(not word.isdigit() for words in body for word in words)
    is_wider = not all(len(words) == len(columns) for words in body) if ends else has_letters
    sides = [side for side in (0, -1) if is_wider and are_labels([words[side] for words in body])]
    return columns, [words[sides[0]] for words in body] if sides else []


def note_on_labels(drawing: str, grid_of: Callable[[str], Grid]) -> str | None:
    """Return a word of warning if a diagram's labels are not the names that the answer uses."""
    if not ("\n" in drawing and re.search("[1cC]", drawing) and (grid := grid_of(drawing))):
        return None
    across, down = ([word.lower() for word in edge] for edge in _labels_of(drawing, len(grid)))
    if across == _ORDERS[0][: len(across)] and down == _ORDERS[1][: len(down)]:
        return None
    return (
        "the board is read as it is drawn: answers count from a1 at the top left, unlike its labels"
    )


def _words_by_line(lines: Sequence[str]) -> dict[int, list[str]]:
    found = {
        i: _WORD.findall(line) for i, line in enumerate(lines) if not _NOT_A_ROW.fullmatch(line)
    }
    return {i: words for i, words in found.items() if words}


def _labelled_ends(lines: dict[int, list[str]]) -> list[int]:
    """Return which of the first and the last line hold labels. Both do only if they are alike."""
    ends = [i for i in (min(lines), max(lines)) if len(lines[i]) > 2 and are_labels(lines[i])]
    return list(dict.fromkeys(i for i in ends if lines[i] == lines[ends[0]]))


def _without_labels(diagram: list[str]) -> Iterator[list[str]]:
    """Yield a drawn diagram without its labels, if it has some above or below."""
    lines = {} if any(re.search("[,;]", line) for line in diagram) else _words_by_line(diagram)
    if not lines or len(lines) <= len(ends := _labelled_ends(lines)) or not ends:
        return
    columns, body = lines[ends[0]], {i: words for i, words in lines.items() if i not in ends}
    left, right = ([words[side] for words in body.values()] for side in (0, -1))
    widths = set(map(len, body.values()))
    # Beside just as many words as there are columns, numbers are cells.
    are_numbers = columns[0].isdigit() or all(at.isdigit() for row in body.values() for at in row)
    has_left = are_labels(left) and (widths != {len(columns)} or not are_numbers)
    has_right = are_labels(right) and widths != {len(columns) + has_left} and widths != {1}
    has_right &= right == left or not has_left
    if not (has_left or has_right):
        # Labels that are cut as the cells are can wait for `_unlabelled`.
        is_unlike = "|" not in diagram[ends[0]] and all("|" in diagram[i] for i in body)
        if not is_unlike or any(at.isdigit() for row in body.values() for at in row):
            return
    rows = list(diagram)
    for i in body:
        # A tab beside a label goes with it, and so does a bar that is no part of a frame.
        bar = r"( *\|)?" * (rows[i].count("|") == len(columns))
        if has_left:
            label = rf"\A[\s|]*[^\s|]+\t?{bar}"
            rows[i] = re.sub(label, lambda match: " " * len(match[0]), rows[i])
        if has_right:
            rows[i] = re.sub(rf"{bar} *\t?[^\s|]+[\s|]*\Z", "", rows[i]) + " " * ("|" in rows[i])
    top = ends[0] + 1 if ends[0] == min(lines) else 0
    yield rows[top : ends[-1] if ends[-1] == max(lines) and ends[-1] >= top else None]


def _unlabelled(grid: Grid, signs: Marks, size: Size | None, is_export: bool) -> Grid:
    """Return a grid of text without its labels. A program's export often has some."""
    if not is_board(grid) or (size and has_size(grid, size)):
        return grid
    left, right = ([row[side] for row in grid] for side in (0, -1))
    edges = [grid[0], grid[-1], left, right]
    options = [
        (False, True) if are_labels([cell for cell in edge if cell.strip("\"' ")]) else (False,)
        for edge in edges
    ]
    for strips in sorted(product(*options), key=lambda at: (sum(at), at), reverse=True)[:-1]:
        top, bottom, first, last = strips
        rows, cols = slice(top, len(grid) - bottom), slice(first, len(grid[0]) - last)
        inner = [row[cols] for row in grid[rows]]
        spans = (cols, cols, rows, rows)
        labels = [
            edge[span] for edge, span, is_it in zip(edges, spans, strips, strict=True) if is_it
        ]
        corners = [grid[-i][-j] for i in (0, 1) for j in (0, 1) if strips[i] and strips[2 + j]]
        are_alike = (not (top and bottom) or grid[0] == grid[-1]) and (
            not (first and last) or left == right
        )
        if any(at.strip("\"' ") for at in corners) or not are_alike:
            continue
        if not is_board(inner) or not all(map(are_labels, labels)):
            continue
        if corners:
            return inner
        are_cells = signs.are_cells(cell for row in inner for cell in row)
        is_needed = are_cells and not signs.are_cells(cell for row in grid for cell in row)
        if has_size(inner, size) if size else is_needed:
            return inner
        if (
            is_export
            and not size
            and are_cells
            and not (bottom or last)
            and "2" not in labels[0][0]
        ):
            raise InvalidBoardError(
                f"the board is ambiguous: its {'top row' if top else 'left column'} may be cells "
                "or labels; remove the labels, or give the size"
            )
    return grid


# The lines of a diagram that are its rows

_RULE_CHARACTERS = re.compile(r"[-+=~#_–—|: \t\u2500-\u257f]+")
_NEVER_A_CELL = re.compile(r"[+=~#\u2500-\u257f]")
_DASH = re.compile(r"[-_–—]")
_LONG_DASH = re.compile(r"[-_–—]{2}|:-|-:")
_CELLS = re.compile(r"[^\s|,;]+")
_A_SIGN_A_CELL = re.compile(r"\s*[^\s|](\|[^\s|])+")
_SIDE_BY_SIDE = re.compile(r"\S \S \S {3,}\S \S \S")


def _are_several_diagrams(lines: list[str], signs: Marks) -> bool:
    """Return whether blank lines, a grid line or a wide gap has a board's worth on both sides."""
    if len(lines) < SHORTEST_SIDE:
        return False
    width = max(map(len, lines))
    # A line of spaces as wide as the rest may be a row of empty cells.
    runs = groupby(lines, lambda line: bool(line.strip(" ")) or len(line) == width > 0)
    partings = [[list(run) for are_rows, run in runs if are_rows]]
    written = [line for line in lines if line.strip("| \t")]  # without a tall cell's padding
    for rule in set(filter(_RULE_CHARACTERS.fullmatch, written)):
        others = [line for line in written if line != rule]
        if _is_rule(rule, signs) or (_is_dashes(rule) and not _is_like_rows(rule, others)):
            partings.append(
                [list(run) for is_it, run in groupby(written, rule.__eq__) if not is_it]
            )
    return any(sum(len(part) >= SHORTEST_SIDE for part in parts) > 1 for parts in partings) or (
        len(written) >= SHORTEST_SIDE and all(map(_SIDE_BY_SIDE.search, written))
    )


def _choices_of_rows(lines: list[str], signs: Marks) -> Iterator[list[str]]:
    """Yield each choice of the lines that are rows, the likeliest first."""
    for diagram in (*_without_labels(lines), lines):
        if any("|" in line for line in diagram):
            yield from _barred_rows([line for line in diagram if line.strip()], signs)
        else:
            yield from _bare_rows([line for line in diagram if not _is_rule(line, signs)])


def _is_rule(line: str, signs: Marks) -> bool:
    return bool(_RULE_CHARACTERS.fullmatch(line)) and any(
        not signs.is_own(char) for char in _NEVER_A_CELL.findall(line)
    )


def _is_dashes(line: str) -> bool:
    return bool(_RULE_CHARACTERS.fullmatch(line) and _DASH.search(line))


def _without_dashed_grid(lines: list[str]) -> list[str]:
    """A line of dashes is a row, unless it stands as a grid line does and is unlike the rows."""
    if len(lines) < 4:
        return lines
    places = [range(0, len(lines), 2), range(1, len(lines), 2)] if len(lines) % 2 else []
    places.append(range(0, len(lines), len(lines) - 1))  # a frame
    if "|" in lines[1]:
        places.append(range(1, 2))  # under a Markdown table's first row
    for place in places:
        grid = [lines[i] for i in place]
        rows = [line for i, line in enumerate(lines) if i not in place]
        is_grid = _is_dashes(grid[0]) and len({line.strip() for line in grid}) == 1
        if is_grid and len(rows) >= SHORTEST_SIDE and not _is_like_rows(grid[0], rows):
            return rows
    return lines


def _is_like_rows(dashes: str, rows: list[str]) -> bool:
    """Return whether the rows show an empty cell by that dash, and space their cells alike."""
    shape, *shapes = (list(map(len, _CELLS.findall(line))) for line in (dashes, *rows))
    is_cut_finer = all(_is_dashes(row) and len(_CELLS.findall(row)) < len(shape) for row in rows)
    is_alike = shape in shapes or (bool(rows) and is_cut_finer)
    return is_alike and set(_DASH.findall(dashes)) <= set("".join(rows))


def _bare_rows(lines: list[str]) -> Iterator[list[str]]:
    rows = [line for line in lines if line.strip()]
    width = max(map(len, rows or lines), default=0)
    tabs = max((line.count("\t") for line in rows or lines), default=0)
    # A blank line is a row of empty cells if it has as many spaces or tabs as a row needs.
    with_blanks = [
        line
        for line in lines
        if line.strip() or len(line) == width > 0 or line.count("\t") == tabs > 1
    ]
    if with_blanks != rows:
        yield with_blanks
    yield _without_dashed_grid(rows)


def _barred_rows(lines: list[str], signs: Marks) -> Iterator[list[str]]:
    barred = [line for line in lines if "|" in line]
    is_underlined = all("_|_" in line for line in barred[:-1] or barred)
    is_underlined &= not all(map(_A_SIGN_A_CELL.fullmatch, barred))
    if is_underlined and not any(_is_rule(line, signs) or "-" in line for line in lines):
        # In `_X_|_O_|___` the line under a row is drawn within it.
        yield [line.replace("_", " ") for line in lines if line.strip("_ ")]
        return

    width = max(map(len, lines))
    marked = [line for line in lines if not _RULE_CHARACTERS.fullmatch(line)]

    def is_grid_line(line: str) -> bool:
        is_long = bool(_is_dashes(line) and _LONG_DASH.search(line))
        is_row = is_long and "|" in line and _is_like_rows(line, marked)
        return _is_rule(line, signs) or (is_long and not is_row)

    runs = groupby(lines, is_grid_line)
    # Editors drop trailing spaces.
    bands = [[line.ljust(width) for line in run] for is_grid, run in runs if not is_grid]
    filled = [[line for line in band if line.strip("| \t")] for band in bands]
    if len(bands) >= 3 and all(len(rows) <= 1 for rows in filled):
        # A tall cell pads its one row with lines of bars.
        yield [(rows or band)[0] for rows, band in zip(filled, bands, strict=True)]
        return
    rows = _without_dashed_grid([line for band in bands for line in band])
    is_markdown = len(rows) == len(lines) - 1 > 0 and _is_dashes(lines[1])
    if is_markdown and not lines[0].strip("| \t"):
        yield rows[1:]  # it must have a header, here an empty one
    yield rows


# Packed states, from a grid of numbers or an environment's observation


def as_state(value: Any, rules: Rules) -> int:
    """Return an integer as it is, and pack a grid."""
    rows = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(rows, list | tuple):
        return integer(value, "state")
    marks = _cells_of_grid(rows, rules)
    for cell, mark in enumerate(marks):
        if not isinstance(mark, Player) and integer(mark, "a cell") not in (NONE, X, O):
            raise InvalidBoardError(f"cell {cell} must be 0, 1 or 2, not {short_repr(mark)}")
    return packed(marks)


def observed_state(planes: Any, rules: Rules) -> int:
    """Return the state of a game that X began, from the mover's marks and the other side's."""
    rows = planes.tolist() if hasattr(planes, "tolist") else planes
    if not isinstance(rows, list | tuple):
        hint = "; pass its 'observation'" if isinstance(rows, dict) else ""
        raise TypeError(f"planes must be an array or a list, not {type(rows).__name__}{hint}")
    cells = _cells_of_grid(rows, rules)
    for number, cell in enumerate(cells):
        if not isinstance(cell, list | tuple) or list(cell) not in ([0, 0], [1, 0], [0, 1]):
            raise InvalidBoardError(f"cell {number} must be observed as [0, 0], [1, 0] or [0, 1]")
    own, others = ([int(cell[plane]) for cell in cells] for plane in (0, 1))
    # X has the extra mark or, if the counts are equal, is to move.
    x_marks, o_marks = (others, own) if sum(others) > sum(own) else (own, others)
    return packed([X * x + O * o for x, o in zip(x_marks, o_marks, strict=True)])


def _cells_of_grid(rows: Sequence[Any], rules: Rules) -> list[Any]:
    widths = [len(row) if isinstance(row, list | tuple) else None for row in rows]
    if widths != [rules.cols] * rules.rows:
        raise InvalidBoardError(
            f"under {rules} a grid must have {rules.rows} rows of {rules.cols} cells; "
            "give the rules of its game"
        )
    return [cell for row in rows for cell in row]
