"""Reads a file of boards or games.

The layout is found from the top of the file: a record, diagrams, JSON, or rows of text. Each of
the last three gives a `Table`. The meaning is never inferred: `columns` says where the board is,
and `readers` what its signs mean, from the file's own words or from an option.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from ttt._formats.boards import EITHER
from ttt._formats.options import MoveLabels
from ttt._formats.records import Format, format_of, rules_in_words
from ttt._formats.tables import columns
from ttt._formats.tables.columns import SAMPLED_ROWS, Record, Table
from ttt._formats.tables.layouts import delimited_table, diagram_table, json_table
from ttt._formats.tables.readers import Fields, Options, Reader, UnsettledError, reader_for
from ttt._formats.text import Text
from ttt.board import Board
from ttt.errors import InvalidRulesError
from ttt.game import Game

_REMEMBERED = 1 << 14  # more than the 3×3 positions, whoever began
_LONGEST_REMEMBERED = 1 << 10


class Row(NamedTuple):
    """A board that was read, with its game if it comes from a record or games are kept."""

    line: int
    board: Board
    game: Game | None
    kept: tuple[Any, ...]  # the values of the columns that `--keep` names
    labels: MoveLabels


_new_row = partial(tuple.__new__, Row)  # twice as quick as calling the class


class BadRow(NamedTuple):
    line: int
    cause: str


def read_file(text: Text, options: Options, note: Callable[[str], None]) -> Iterator[Row | BadRow]:
    """Return the rows, and call `note` with what the user should know of how they are read.

    It waits for more text only while what has arrived settles too little, so a pipe is answered
    line by line. Raises `ValueError`, perhaps of several lines, if the whole file is refused.
    """
    encoding = "" if text.encoding.lower().startswith("utf-8") else f" in {text.encoding}"
    while True:
        text.extend_top()
        if recorded := format_of(text):
            note(f"reading {recorded.name}")
            return _recorded_rows(recorded, text, options, note)
        reader, table = reader_for(options), None
        try:
            table = diagram_table(text, reader) or json_table(text, reader)
            table = table or delimited_table(text, reader)
            rows = _TableReader(table, reader, text.encoding)
        except ValueError:
            if not (text.is_top_complete or (table and len(table.sample) == SAMPLED_ROWS)):
                continue
            if text.seems_binary:
                raise ValueError("this is a binary file: save its boards as CSV") from None
            raise
        findings = "; ".join([*columns.describe(table, rows.place), *reader.findings])
        note(f"reading {table.kind}{encoding}: {findings}".removesuffix(": "))
        return rows.read(table.records)


def _recorded_rows(
    recorded: Format, text: Text, options: Options, note: Callable[[str], None]
) -> Iterator[Row | BadRow]:
    labels, rules = options.labels(recorded.rows_from), None
    for line, game in recorded.records(text, options.rules):
        if isinstance(game, ValueError):
            yield BadRow(line, str(game))
        elif options.first not in (None, EITHER, game.start.first):
            yield BadRow(line, f"--first does not fit the game, which {game.start.first} began")
        else:
            if game.start.rules is not rules:
                rules = game.start.rules
                note(f"using the rules {rules_in_words(rules)}")
            kept = tuple(map(game.tags.get, options.keep))
            if options.is_for_people:
                game = recorded.as_drawn(game, labels)
            yield Row(line, game.board, game, kept, labels)


class _TableReader:
    """Reads the rows of a table. Making one raises `ValueError` if the sample cannot be read."""

    def __init__(self, table: Table, reader: Reader, encoding: str) -> None:
        self._table, self._reader, self._encoding = table, reader, encoding
        if not table.sample:
            raise ValueError("there is no board or game in the file")
        try:
            self.place, sources = columns.find(table, reader), []
            for fields in table.rows:
                with suppress(ValueError):
                    sources.append(self.place.source(self.place.evened(fields), reader))
            reader.settle(sources)
        except ValueError as error:
            raise self._refusal(table.sample[0][0], error) from None
        self._check_sample()

    def _check_sample(self) -> None:
        rows = list(self.read(self._table.sample, is_trial=True))
        bad = [row for row in rows if isinstance(row, BadRow)]
        boards = [row.board for row in rows if isinstance(row, Row)]
        # The empty board proves nothing: a row of zeros or of dashes reads as one.
        is_mostly_bad = len(bad) > sum(map(any, boards)) or 2 * len(bad) >= SAMPLED_ROWS
        if is_mostly_bad and not self._reader.options.columns:
            advice = f"{len(bad)} of the first {len(rows)} rows cannot be read: "
            advice += "give --columns to say which columns are meant"
            if not self._reader.options.moves:
                advice += ", or --moves if they hold games"
            raise self._refusal(bad[0].line, f"{bad[0].cause}\n{advice}")
        # If O began every game, boards with equal marks would get the wrong side to move.
        began_by_o = [row for row in bad if "--first o" in row.cause]
        if began_by_o[1:] and all(board.turn is board.first for board in boards):
            raise self._refusal(*began_by_o[0])

    def _refusal(self, line: int, cause: object) -> ValueError:
        """Return an error that shows a row and its columns, and says what to do."""
        lines = [f"nothing is answered. {self._table.show(line)}", str(cause)]
        given = self._reader.options.rules
        if not (given.size or given.game or "/" in lines[0]):
            size = "{}x{}".format(*self._reader.size)
            lines.append(
                f"for a game that is not {size}, "
                "give --game (such as connect4), --gravity or --size"
            )
        return ValueError(self._with_hint("\n".join(lines)))

    def _with_hint(self, cause: str) -> str:
        """One stray byte is enough to make a file of UTF-8 look like Windows-1252."""
        is_unicode = self._encoding.lower().startswith("utf") and "\ufffd" not in cause
        if is_unicode or cause.isascii() or "--encoding" in cause:
            return cause
        return f"{cause} (the file was read as {self._encoding}, and --encoding names another)"

    def read(self, records: Iterable[Record], is_trial: bool = False) -> Iterator[Row | BadRow]:
        table, place, reader = self._table, self.place, self._reader
        pick, width, kept = itemgetter(*place.data, *place.settings), place.width, place.kept
        labels, is_json = reader.options.labels(), table.kind.startswith("JSON")
        known: dict[object, Board] = {}
        for line, fields in records:
            if type(fields) is not list:
                yield BadRow(line, str(fields))
                continue
            try:
                row: Fields = fields if len(fields) == width else place.evened(fields)
                key = repr(pick(row)) if is_json else pick(row)
                game, board = None, known.get(key)
                if board is None and not table.is_header(fields):
                    settings = {name: row[index] for index, name in place.settings.items()}
                    board, game = reader.read(place.source(row, reader), **settings)
                    if len(known) == _REMEMBERED:
                        known.clear()
                    if game is None and len(str(key)) <= _LONGEST_REMEMBERED:
                        known[key] = board
            except InvalidRulesError:
                raise
            except (ValueError, RecursionError) as error:
                if is_trial and isinstance(error, UnsettledError):
                    raise self._refusal(line, error) from None
                if table.is_header(fields):
                    continue
                if table.names and not is_trial and columns.names_the_data(fields, reader):
                    raise ValueError(f"line {line} is another header: split the file") from None
                yield BadRow(line, self._with_hint(str(error)))
                continue
            if board is not None:
                values = tuple(row[index] for index in kept) if kept else ()
                yield _new_row((line, board, game, values, labels))
