"""Turns each kind of source (text, list text, lists, arrays) into the grids that it may be."""

import json
import re
from typing import Any

from ttt._formats.boards.diagrams import are_several_diagrams, choices_of_rows, unlabelled
from ttt._formats.boards.grids import RankedGrids, Size, cell_grids, one_line_grids
from ttt._formats.boards.marks import Marks, normalised
from ttt._runtime.checks import short_repr
from ttt.errors import InvalidBoardError
from ttt.rules import LONGEST_SIDE, MOST_CELLS

LONGEST_TEXT = 16 * 1024

_LINE_END = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_CODE_FENCE = re.compile(r"`{1,3}(?:[ac-np-wyz][a-z]{0,15}\r?\n)?([^`]*)`{1,3}", re.DOTALL)
_BRACKETED = re.compile(r"[\[(]([^\[\]()]*)[\])]")
_LIST_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+([eE][-+]?[0-9]+)?")
_BARS = str.maketrans(dict.fromkeys("│┃║¦╎╏┆┇┊┋", "|"))
_TOO_MANY = f"a board has at most {LONGEST_SIDE} rows and {LONGEST_SIDE} columns"
_MOST_LINES = 8 * LONGEST_SIDE  # with grid lines, and tall cells


def check_length(text: str) -> None:
    if len(text) > LONGEST_TEXT or len(text.encode(errors="replace")) > LONGEST_TEXT:
        raise InvalidBoardError("a board's text is at most 16 KiB")


def grids_of(source: Any, signs: Marks, size: Size | None) -> RankedGrids:
    if isinstance(source, str):
        return _text_grids(source, signs, size)
    items = _as_list(source)
    if items is None:
        raise InvalidBoardError(f"a board is text, a list or an array, not {type(source).__name__}")

    rows = [_as_list(item) for item in items]
    if sum(len(row or ()) for row in rows) > MOST_CELLS:
        raise InvalidBoardError(_TOO_MANY)
    check_length(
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
        return _diagram_grids([_plain(normalised(item)).rstrip("\r\n") for item in items], signs)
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
        return grids_of(items, signs, size)
    if _DECIMAL.fullmatch(text.strip()) and "0" in text and not signs.is_own("."):
        raise InvalidBoardError(f"{short_repr(text)} is a number, not a board: save boards as text")

    lines = _LINE_END.split(_plain(text))
    if are_several_diagrams(lines[:_MOST_LINES], signs):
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
    return [[unlabelled(grid, signs, size, is_export) for grid in group] for group in ranked]


def _plain(text: str) -> str:
    return text.translate(_BARS)


def _diagram_grids(lines: list[str], signs: Marks) -> RankedGrids:
    return [group for rows in choices_of_rows(lines, signs) for group in cell_grids(rows, signs)]


def _list_text(text: str) -> list[Any] | None:
    """Read a list as JSON, Python or NumPy prints it, or cells drawn as ``[X][O][ ]``."""
    try:
        items: list[Any] = json.loads(text)
    except (ValueError, RecursionError):
        pass
    else:
        return items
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
