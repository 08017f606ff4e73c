"""Proposes the columns of a sheet that may hold the board, by their names and how they look."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from math import isqrt
from operator import ge, gt

from ttt._formats.boards.marks import sign_of
from ttt._formats.tables import names as header
from ttt._formats.tables.plan import Plan, RefusalError, Sheet, Trust
from ttt._formats.tables.readers import (
    PLAYERS,
    Fields,
    GameReader,
    Reader,
    is_blank,
    unquoted,
    whole_number,
)
from ttt.player import Player
from ttt.rules import LONGEST_SIDE, SHORTEST_SIDE

MOST_LABELS = 64  # before cells that have no names
_TOO_MANY_LABELS = 3  # so many after the cells, if they look like cells, may be a larger board


def proposals(sheet: Sheet, reader: Reader) -> list[Plan | RefusalError]:
    """Return the sheet's plans, or why it has none."""
    try:
        plans = _Columns(sheet, reader).plans() if sheet.sample else []
        return [*plans, *(turned for plan in plans for turned in _from_the_floor(plan))]
    except ValueError as error:
        return [RefusalError(str(error))]


def _from_the_floor(plan: Plan) -> Iterator[Plan]:
    """Under gravity many data sets begin at the bottom, and marks that float show which do."""
    if plan.reader.options.gravity and plan.cols and plan.may_win:
        at, rows, cols = plan.columns, len(plan.columns) // plan.cols, plan.cols
        for order, up, across in (("row", cols, 1), ("column", 1, rows)):
            cells = (at[r * up + c * across] for r in reversed(range(rows)) for c in range(cols))
            told = f"by {order}, from the bottom"
            yield plan._replace(columns=tuple(cells), order=told, casts_doubt=ge)


def is_running(values: Fields) -> bool:
    numbers = list(map(whole_number, values))
    return len(numbers) > 1 and all(a is not None and b == a + 1 for a, b in pairwise(numbers))


def most(facts: Iterable[bool]) -> bool:
    found = list(facts)
    return any(found) and 2 * sum(found) >= len(found)


class _Columns:
    def __init__(self, sheet: Sheet, reader: Reader) -> None:
        self._sheet, self._reader, self._options = sheet, reader, reader.options
        self._names, self._width = sheet.names, sheet.width
        self._settings, self._players = dict[str, int](), PLAYERS
        self._find_settings()

    def plans(self) -> list[Plan]:
        if self._options.columns:
            columns = header.chosen(self._options.columns, self._names)
            if max(columns) >= self._width and not self._options.moves:
                raise ValueError(f"there is no column {max(columns) + 1}, only {self._width}")
            return [self._plan(columns, Trust.LEGAL)]
        if named := header.named(self._names, "moves" if self._options.moves else "board"):
            return self._unless_single_moves([self._plan([i], Trust.WRITTEN) for i in named])
        wholes = [i for i in range(self._width) if self._look_right([i])]
        if isinstance(self._reader, GameReader):
            return self._games(wholes) or [self._likeliest()]
        cells, others = self._named_cells(), [self._plan([i]) for i in wholes]
        if cells and cells[0].is_named:
            return cells
        is_alone = not any(plan.reader.in_letters for plan in others)
        return others + (cells or self._runs_of_cells(is_alone)) or [self._likeliest()]

    def _likeliest(self) -> Plan:
        """Where nothing looks like a board, return a plan that can at least say why not."""
        wholes = sorted(range(self._width or 1), key=lambda i: -len(str(self._sheet.column(i)[0])))
        plans = [self._plan(columns) for columns in (*self._spans()[:4], wholes[:1])]
        return max(plans, key=lambda plan: 1 < len(plan.reader.signs) <= 3)._replace(may_win=False)

    def _named_cells(self) -> list[Plan]:
        grids = list(header.grids(self._names))
        found = [self._plan(grid.columns, Trust.LEGAL, grid.cols) for grid in grids]
        for columns, _, is_certain in header.stems(self._names):
            if len(columns) < 9 or any(set(grid.columns) & set(columns) for grid in grids):
                continue
            # A few too many, in their order, may be labels, and are left to be found by place.
            cols, is_shuffled = self._cols(len(columns)), list(columns) != sorted(columns)
            is_whole = cols or is_shuffled or len(columns) >= self._reader.cells + _TOO_MANY_LABELS
            if (is_certain and cols) or (is_whole and self._look_right(columns[1:-1])):
                found.append(self._plan(columns, Trust.CONTESTED if is_certain else None))
        return [plan for plan in found if plan.is_named] or found

    def _spans(self) -> list[Sequence[int]]:
        count = self._reader.cells
        starts = range(min(self._width - count + 1, MOST_LABELS))
        return [range(start, start + count) for start in starts if not self._is_label(start)]

    def _runs_of_cells(self, is_alone: bool) -> list[Plan]:
        runs = self._first_run(list(filter(self._look_right, self._spans())))
        if not runs or not is_alone:
            return runs
        start, end = runs[0].columns[0], runs[0].columns[-1] + 1
        beyond = range(end, end + _TOO_MANY_LABELS)
        are_cells = (all(map(self._is_letter, fields)) for fields in self._at(beyond))
        if self._are_free(beyond) and most(are_cells):
            count = "nine" if end - start == 9 else end - start
            raise ValueError(f"a row has more than {count} cells: give --size or --columns")
        may_be_larger = end - start == 9 and not self._options.size
        sides = range(4, isqrt(self._width - start) + 1 if may_be_larger else 0)
        larger = (range(start, start + side * side) for side in sides)
        rivals = (self._plan(at) for at in larger if self._are_free(at) and self._look_right(at))
        return runs + [plan._replace(may_win=False, casts_doubt=ge) for plan in rivals]

    def _games(self, wholes: list[int]) -> list[Plan]:
        wholes = [i for i in wholes if not is_running(self._sheet.column(i))]
        # A score or a length, such as 12, is no game of two moves.
        long = [i for i in wholes if any(len(str(at).strip()) > 2 for at in self._sheet.filled(i))]
        games = set(long) & set(header.named(self._names, "game"))
        wholes = [i for i in wholes if i in games or not self._is_label(i)]
        groups = ([*group.columns] for group in header.stems(self._names))
        stems = [at for at in groups if self._are_free(at) and self._look_right(at)]
        if found := stems or [[i] for i in wholes if i in long] or [[i] for i in wholes]:
            return list(map(self._plan, found))
        return self._unless_single_moves(self._first_run(list(self._runs_of_moves())))

    def _unless_single_moves(self, plans: list[Plan]) -> list[Plan]:
        """Such a column is a log of moves, or counts them."""
        reader = self._reader
        if plans and isinstance(reader, GameReader):
            rows = self._at(plans[0].columns)
            games = [at for at in rows if reader.are_cells(at) or reader.holds(at[0])]
            if games[1:] and all(len(reader.style.written(at)) == 1 for at in games):
                cause = "each row has only one move"
                raise ValueError(f"{cause}: put a game in a row, or give --columns")
        return plans

    def _runs_of_moves(self) -> Iterator[Sequence[int]]:
        def holds_moves(i: int) -> bool:
            # A run must not stop short of a long game's last moves, whatever pads the others.
            has_move = any(self._reader.are_cells([field]) for field in self._sheet.filled(i))
            is_padding = most(map(self._reader.is_cell, self._sheet.column(i)))
            return not self._is_label(i) and (is_padding or (has_move and i > start))

        end = len(self._names) or self._width + self._reader.cells  # a later game may be longer
        for start in range(min(self._width, MOST_LABELS)):
            span = list(takewhile(holds_moves, range(start, end)))
            if span and most(map(self._reader.are_cells, self._at(span[:1]))):
                yield span
                if not is_running(self._sheet.column(start)):
                    return

    def _first_run(self, spans: Sequence[Sequence[int]]) -> list[Plan]:
        """Only the first run, or the one after a running index, may win. The others cast doubt."""
        winners = spans[:1]
        if spans[1:] and is_running(self._sheet.column(spans[0][0])):
            winners = spans[:2] if len(self._sheet.sample) <= 3 else spans[1:2]
        # Of equally legal runs the first is the board, but only on 3×3: elsewhere most are legal.
        is_first = self._reader.cells == 9 and not self._options.moves
        is_margin = len(self._sheet.sample) > 2 and not self._sheet.filled(0)
        doubt = gt if is_first and not is_margin else ge
        rivals = (self._plan(at) for at in spans if at not in winners and self._are_free(at))
        doubters = [plan._replace(may_win=False, casts_doubt=doubt) for plan in rivals]
        return [*map(self._plan, winners), *doubters]

    def _plan(self, at: Sequence[int], by_name: Trust | None = None, cols: int = 0) -> Plan:
        """If the header or the user names the columns, `by_name` is the trust that this earns."""
        options, reader = self._options, self._reader.for_file(list(self._at(at)))
        reader.players, trust = self._players, by_name or Trust.CONTESTED
        if options.moves:
            trust = by_name or Trust.LEGAL
        elif len(at) > 1 and not (cols := cols or self._cols(len(at))):
            shape = "x".join(map(str, options.size)) if options.size else "square"
            raise ValueError(f"{len(at)} columns of cells make no {shape} board: give --size")
        elif options.marks or reader.in_letters:
            # An x among blanks may be a ticked box, and only legal boards show where the floor is.
            are_ticks = reader.sides == 1 and not (reader.shows_empty or options.marks)
            may_be_turned = options.gravity and by_name is not Trust.WRITTEN
            trust = Trust.LEGAL if are_ticks or may_be_turned else Trust.WRITTEN
        return Plan(self._sheet, reader, tuple(at), cols, self._settings, bool(by_name), trust)

    def _find_settings(self) -> None:
        """Columns named k and first count if they hold such values."""
        for i in header.named(self._names, "k"):
            numbers = [whole_number(field) or 0 for field in self._sheet.filled(i)]
            if not numbers or most(SHORTEST_SIDE <= k <= LONGEST_SIDE for k in numbers):
                self._settings["k"] = i
        marks = dict(zip(map(sign_of, (self._options.marks or ())[1:]), Player, strict=False))
        for i in header.named(self._names, "first"):
            signs = [sign_of(unquoted(field)) for field in self._sheet.filled(i)]
            self._players = PLAYERS | marks if set(signs) <= marks.keys() else PLAYERS
            # 0 and 1 may mean anything, and beside `second` a number is a move.
            numbers = [sign for sign in signs if isinstance(sign, int)]
            is_move = numbers and self._options.moves and header.named(self._names, "second")
            are_players = not signs or most(sign in self._players for sign in signs)
            if are_players and not ({0, -1} & set(numbers) - self._players.keys()) and not is_move:
                self._settings["first"] = i

    def _cols(self, count: int) -> int:
        """Return the width of a board with so many cells, or 0 if there is none."""
        if count == self._reader.cells:
            return self._reader.size[1]
        return isqrt(count) if isqrt(count) ** 2 == count >= 9 and not self._options.size else 0

    def _look_right(self, columns: Sequence[int]) -> bool:
        """Return whether most of the sampled rows that are not blank there look like boards."""
        pairs = zip(self._sheet.sample, self._at(columns), strict=True)
        rows = [at for row, at in pairs if len(row) <= min(columns) or not all(map(is_blank, at))]
        reader = self._reader
        return most(reader.are_cells(at) if at[1:] else reader.holds(at[0]) for at in rows)

    def _at(self, columns: Sequence[int]) -> Iterator[Fields]:
        return ([row[i] if i < len(row) else None for i in columns] for row in self._sheet.sample)

    def _is_letter(self, field: object) -> bool:
        return self._reader.is_cell(field) and not (is_blank(field) or type(sign_of(field)) is int)

    def _is_label(self, i: int) -> bool:
        is_named = i < len(self._names) and header.is_label(self._names[i])
        return is_named or i in self._settings.values()

    def _are_free(self, columns: Sequence[int]) -> bool:
        return not any(self._is_label(i) and self._names[i] for i in columns)
