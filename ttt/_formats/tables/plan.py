"""One way to read a file: how it is cut into rows of fields, and which fields hold the board."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from ttt._formats.tables.readers import Fields, Reader, is_blank
from ttt._runtime.checks import short_repr
from ttt.board import Board
from ttt.game import Game

# A row's number and what is written there, with its fields, its fault, or a note for the user.
Row: TypeAlias = tuple[int, Any, Fields | ValueError | str]
Found: TypeAlias = tuple[int, Board | Game | ValueError | str]

SAMPLED_ROWS = 100
_REMEMBERED = 1 << 14  # more than the 3×3 positions, whoever began
_LONGEST_REMEMBERED = 1 << 10
_BEARS_ON_THE_ANSWER = re.compile(
    r"k|(first|start|next).*|.*(player|(?<!re)turn|to.?move|win.?len).*"
)


class RefusalError(ValueError):
    """Nothing in the file is answered. Unless it `is_final`, more lines might change that."""

    def __init__(self, cause: str, *closest: "Plan", is_final: bool = False) -> None:
        super().__init__(cause)
        self.closest, self.is_final = closest, is_final


class AnotherHeaderError(ValueError):
    """The plan holds no further."""


class Sheet:
    """A file, cut into rows of fields. For a trial, ``rows(True)`` gives only those on top."""

    titles: tuple[int, ...] = ()  # the lines above the rows, a header among them
    excuse: Callable[[int, Fields], str | None] | None = None  # a note in place of a row's fault
    is_unfinished = False  # whether its only row may go on

    def __init__(self, kind: str, rows: Callable[[bool], Iterable[Row]], *names: str) -> None:
        self.kind, self.rows, self.names, self.is_json = kind, rows, names, kind.startswith("JSON")

    @cached_property
    def sample(self) -> list[Fields]:
        return list(islice((at for *_, at in self.rows(True) if type(at) is list), SAMPLED_ROWS))

    @cached_property
    def width(self) -> int:
        return max(map(len, [self.names, *self.sample]))

    def column(self, i: int) -> Fields:
        return [row[i] if i < len(row) else None for row in self.sample]

    def filled(self, i: int) -> Fields:
        return [field for field in self.column(i) if not is_blank(field)]

    def column_name(self, i: int) -> str:
        return short_repr(self.names[i]) if any(self.names[i : i + 1]) else str(i + 1)


class Trust(Enum):
    """What a row must be, to speak for a plan."""

    WRITTEN = auto()  # written as a board: letters or the user have shown what the signs are
    LEGAL = auto()  # a legal board or game
    CONTESTED = auto()  # a legal board with marks of both sides, since any table has 0s and 1s


class Plan(NamedTuple):
    sheet: Sheet
    reader: Reader
    columns: tuple[int, ...]  # one that holds it all, or one for each cell or move
    cols: int  # the cells in a row of the board, if each has a column
    settings: dict[str, int]  # the columns that give k and first
    is_named: bool  # by the header or the user
    trust: Trust
    order: str = ""  # of the cells, if it is unusual
    may_win: bool = True
    # Given its share of legal rows and the winner's, whether it leaves the file in doubt.
    casts_doubt: Callable[[float, float], bool] | None = None

    def read(self, is_trial: bool = False) -> Iterator[Found]:
        sheet, columns, settings = self.sheet, self.columns, self.settings
        width = len(sheet.names) or Counter(map(len, sheet.sample)).most_common(1)[0][0]
        after, pick = max(columns) + 1, itemgetter(*columns, *settings.values())
        is_exact = after - min(columns) > len(columns) or self._pass_for_it(sheet.column(after))
        is_key, padded = len(columns) == 1 < width, max(width, after)
        known: dict[object, Board] = {}
        for number, _, row in sheet.rows(is_trial):
            if not isinstance(row, list):
                yield number, row
                continue
            try:
                if len(row) != padded:
                    row = self._evened(row, width, is_exact) + [None] * (padded - len(row))
                key = repr(pick(row)) if sheet.is_json else pick(row)
                if (found := known.get(key)) is None:
                    given = {name: row[i] for name, i in settings.items()}
                    new = self.reader.read([row[i] for i in columns], self.cols, is_key, **given)
                    if len(known) == _REMEMBERED:
                        known.clear()
                    if isinstance(new, Board) and len(str(key)) <= _LONGEST_REMEMBERED:
                        known[key] = new
                yield number, new if found is None else found
            except ValueError as error:
                yield number, (sheet.excuse and sheet.excuse(number, row)) or error
            except RecursionError:
                yield number, ValueError("the JSON is nested too deeply")

    def _evened(self, row: Fields, width: int, is_exact: bool) -> Fields:
        """Return a row of too few or too many fields, unless that may have shifted the board."""
        after = max(self.columns) + 1
        if len(row) < width:
            is_doubtful = is_exact or (len(row) < after and not self.reader.options.moves)
        else:
            is_shifted = is_exact or self._pass_for_it(row[after : after + 1])
            is_doubtful = is_shifted and not all(map(is_blank, row[width:]))
        if is_doubtful:
            raise ValueError(f"the row has {len(row)} field{'s' * (len(row) != 1)}, not {width}")
        return row

    def _pass_for_it(self, neighbours: Fields) -> bool:
        """Return whether any would go unnoticed, were it shifted into the board's columns."""
        if len(self.columns) == 1 and not self.reader.options.moves:
            return any(map(self.reader.holds, neighbours))
        return any(self.reader.is_cell(field) and not is_blank(field) for field in neighbours)

    def place(self, between: str = " to ") -> str:
        """Return the board's columns as the user knows them: by name if they have one."""
        columns = [i for i in self.columns if i < self.sheet.width] or self.columns
        ends = (min(columns), max(columns)) if self.order else (columns[0], columns[-1])
        return between.join(map(self.sheet.column_name, dict.fromkeys(ends)))

    def told(self, encoding: str = "") -> str:
        sheet, used = self.sheet, [*self.columns, *self.settings.values()]
        held = "moves" if self.reader.options.moves else "cells" if self.cols else "boards"
        parts = [f"{held} in column{'s' * (len(self.columns) > 1)} {self.place()}"]
        parts *= bool(sheet.names) or sheet.width > 1
        parts += filter(None, [self.order, self.reader.assumption])
        for i, name in enumerate(sheet.names):
            if _BEARS_ON_THE_ANSWER.fullmatch(name.lower()) and sheet.filled(i):
                use = f"{name.lower()} in" if i in used else "ignored"
                parts += [f"{use} column {short_repr(name)}"] * (i not in self.columns)
        titles = sheet.titles and f"; skipped {line_range(sheet.titles)} as a title or header"
        return sheet.kind + encoding + ": " * bool(parts) + ", ".join(parts) + (titles or "")


def line_range(lines: tuple[int, ...] | list[int]) -> str:
    return f"line {lines[0]}" if lines[0] == lines[-1] else f"lines {lines[0]}-{lines[-1]}"
