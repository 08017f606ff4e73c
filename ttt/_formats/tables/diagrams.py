"""Text with boards drawn in it, over several lines each."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from math import isqrt
from operator import ge, gt

from ttt._formats.boards.diagrams import are_labels, labels_of, note_on_labels
from ttt._formats.boards.sources import LONGEST_TEXT
from ttt._formats.tables.columns import proposals
from ttt._formats.tables.lines import is_comment, is_empty, is_rule, is_title
from ttt._formats.tables.plan import Plan, RefusalError, Row, Sheet, line_range
from ttt._formats.tables.readers import Fields, Reader
from ttt._formats.text import Line, Text

_WORD = re.compile(r'[^\s,;|"]+')
_EXPORTED = re.compile(r"[,;\t]")
_THREE_BY_THREE = re.compile(
    r"(?:(?:[ |]*[^\s|]){3}[ |]*(?:\n[-+ ]{5,}\n|\n|\Z)){3}"
)  # no need to ask
_MOST_TITLES = 8


def may_be_rows(width: int) -> bool:
    """Return whether a row of so many cells may be a whole board, perhaps with a label or two."""
    return width in (9, 10, 11) or isqrt(width) ** 2 == width > 9


def one_board_or_rows(subject: str, height: int, width: int) -> RefusalError:
    advice = f"give --size {height}x{width}, or the size of a row's board"
    return RefusalError(f"{subject} may be one board, or a board a row: {advice}", is_final=True)


def drawn_plans(text: Text, reader: Reader) -> tuple[list[Plan | RefusalError], bool]:
    """Return the plans that read diagrams, and whether they go before those that read rows."""
    diagrams = _Diagrams(text, reader)
    gaps = (1, 2, 3) if reader.options.size and diagrams.blank_is_row else (1,)
    sheets, first = list(map(diagrams.sheet, gaps)), diagrams.first
    if not reader.holds(first) and text.has_ended and len(text.top) <= LONGEST_TEXT:
        sheets.append(diagrams.sheet(0))
    height, width = diagrams.size_of(first)
    is_square = height == width and reader.is_legal(first)
    if is_square and diagrams.is_wide(first):
        rows = (row if width > 11 else row[:9] for row in reader.grid(first))
        if width == 9 or all(map(reader.is_legal, map(_folded, rows))):
            raise one_board_or_rows("the file", height, width)
    plans = [at for sheet in sheets for at in proposals(sheet, reader) if isinstance(at, Plan)]
    doubt = ge if height == width or reader.options.size else gt
    is_plain = reader.is_legal(first) and not _EXPORTED.search(first)
    is_narrow = not re.search(r"(\S[ |,;\t]*){9}", first) and not is_plain
    go_first = (height, width) == reader.size or (is_square and width > 9) or is_narrow
    found: list[Plan | RefusalError] = []
    found += (plan._replace(casts_doubt=doubt) if plan.may_win else plan for plan in plans)
    faults = ((number, at) for number, _, at in sheets[0].rows(True) if isinstance(at, ValueError))
    if is_narrow and not plans:
        found += [RefusalError(f"the diagram in line {n}: {at}") for n, at in islice(faults, 1)]
    return found * ("\n" in first or len(sheets) > len(gaps)), go_first or _is_evident(
        first, height
    )


def _folded(cells: Fields) -> list[Fields]:
    return [cells[i : i + isqrt(len(cells))] for i in range(0, len(cells), isqrt(len(cells)))]


def _is_evident(drawing: str, height: int) -> bool:
    """Return whether grid lines, or letters and numbers on two sides, show a diagram to be one."""
    columns, rows = labels_of(drawing, height) if height else ([], [])
    is_labelled = bool(columns and rows) and not (columns[0] + rows[0]).isdigit()
    is_ruled = drawing.count("\n") + 1 >= 2 * height - 1 > 0
    return (is_labelled or is_ruled) and not _EXPORTED.search(drawing)


class _Diagrams:
    def __init__(self, text: Text, reader: Reader) -> None:
        self._text, self._reader, self._top = text, reader, text.top_lines()
        # If empty cells have no sign, a row of separators may be a row of them.
        self.blank_is_row = not any(self._shows_empty(line) for _, line in self._top[:400])
        self.first = self._drawn(next(self._marked_on_top(1), []))[1]

    def _marked_on_top(self, gap: int) -> Iterator[list[Line]]:
        return (block for block in self._blocks(self._top, gap) if self._drawn(block)[1])

    def sheet(self, gap: int) -> Sheet:
        """Return the runs of lines between `gap` blank rows. With no gap, all is one diagram."""

        def rows(is_trial: bool) -> Iterator[Row]:
            told = None
            for block in self._blocks(self._top if is_trial else self._text.lines(), gap):
                titles, drawing = self._drawn(block)
                if skipped := [number for number, text in block[:titles] if text.strip()]:
                    yield skipped[0], "", f"skipped {line_range(skipped)} as a title"
                number = next((at for at, text in block[titles:] if text.strip()), block[0][0])
                if (note := note_on_labels(drawing, self._reader.grid)) and note != told:
                    yield number, "", (told := note)
                if drawing:
                    yield number, drawing, self._doubt(drawing, block[:titles], gap) or [drawing]

        kind = ("one diagram", "diagrams", f"diagrams, {gap} blank rows apart")[min(gap, 2)]
        is_open = next(self._marked_on_top(gap), [])[-1:] == self._top[-1:]
        sheet = Sheet(kind, rows)
        sheet.is_unfinished = is_open and not self._text.is_top_complete
        return sheet

    def size_of(self, drawing: str) -> tuple[int, int]:
        grid = self._reader.grid(drawing)
        return len(grid), len(grid[0]) if grid else 0

    def is_wide(self, drawing: str) -> bool:
        """Return whether each line of a drawing may as well hold a board."""
        (height, width), reader = self.size_of(drawing), self._reader
        is_expected = (height, width) == reader.size or reader.options.size
        if is_expected or "\n" not in drawing or width < 9 or _is_evident(drawing, height):
            return False
        is_parted = re.search(r"\S[,;\t| ]+\S", drawing) and may_be_rows(width)
        return bool(width == 9 or is_parted or (height != width and _EXPORTED.search(drawing)))

    def _doubt(self, drawing: str, titles: list[Line], gap: int) -> ValueError | None:
        """Return why this may be several boards, or a table that holds none."""
        if "/" not in drawing and (self._reader.options.size or _THREE_BY_THREE.fullmatch(drawing)):
            return None
        (height, width), lines = self.size_of(drawing), drawing.split("\n")
        if 1 < len(lines) < height:
            return ValueError("these are several boards: put blank lines between them")
        if self.is_wide(drawing) and (height != width or width == 9):
            return one_board_or_rows("this", height, width)
        if height > width and gap and any(map(is_empty, lines)):
            return ValueError("a blank row may be a gap or a row of empty cells: give --size")
        has_header = any(len(_EXPORTED.split(text)) == width for _, text in titles[-1:])
        is_oblong = height != width and (height, width) != self._reader.size
        is_table = is_oblong and (has_header or height > width + 2)
        if is_table and not self._reader.for_file([[drawing]]).in_letters:
            return ValueError(f"it may be any table: for a board, give --size {height}x{width}")
        return None

    def _is_row(self, text: str) -> bool:
        return not is_title(text, self._reader) and not are_labels(_WORD.findall(text))

    def _shows_empty(self, text: str) -> bool:
        words = _WORD.findall(text)
        cells = words[0] if words == [text.strip()] else words
        is_shown = words and any(map(self._reader.marks.is_empty, cells[cells[0].isdigit() :]))
        return bool(is_shown) and self._is_row(text)

    def _blocks(self, lines: Iterable[Line], gap: int) -> Iterator[list[Line]]:
        block: list[Line] = []
        length = gap_left = 0
        for number, text in lines:
            if is_comment(text) and not self._reader.marks.is_own(text.strip()[0]):
                continue
            if gap and is_empty(text) and (gap_left or not self._is_empty_row(text, block)):
                yield from [block] * (len(block) > 2 or not all(is_empty(at) for _, at in block))
                block, length, gap_left = [], 0, (gap_left or gap) - 1 if text else 0
            elif gap_left:  # the gap is too small, so this line stands alone and does not fit
                gap_left = 0
                yield [(number, text)]
            elif length <= 2 * LONGEST_TEXT:  # enough to be refused
                block.append((number, text))
                length += len(text) + 1
        if any(text.strip() if block[0][0] == 1 else not is_empty(text) for _, text in block):
            yield block

    def _is_empty_row(self, text: str, block: list[Line]) -> bool:
        if text.strip(" "):
            may_be = len(text) > 1 and self.blank_is_row
        else:
            is_like = (len(at) == len(text) and not re.search("[-._|]", at) for _, at in block[-1:])
            may_be = len(text) >= 3 and all(is_like)
        if may_be and (size := self._reader.options.size):
            return sum(is_empty(row) or self._is_row(row) for _, row in block) < size[0]
        return may_be

    def _drawn(self, block: list[Line]) -> tuple[int, str]:
        """Return how many lines are titles, and the drawing below them, which may have labels."""
        headings = list(takewhile(lambda line: is_title(line[1], self._reader), block))
        titles = [i + 1 for i, (_, text) in enumerate(headings) if any(map(str.isalnum, text))]
        ruled = [i + 1 for i in titles[-1:] for _, at in headings[i : i + 1] if is_rule(at)]
        for start in (0, *titles[-_MOST_TITLES:], *ruled):
            # A comment leaves a blank line, so that the diagrams around it do not become one.
            lines = {number + 1: "" for number, _ in block[start:-1]} | dict(block[start:])
            drawing = "\n".join(map(lines.__getitem__, sorted(lines)))
            if (block and not headings) or self._reader.holds(drawing):
                return start, drawing
        return (start, drawing) if len(headings) < len(block) else (len(block), "")
