"""``ttt analyze``."""

import json
import os
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from ttt._formats.notation import folded
from ttt._formats.options import MoveLabels
from ttt._formats.tables import BadRow, Row
from ttt._render.text import counted, diagram
from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import Deadline, as_step, checkpoint, cores, results_of
from ttt.board import Board
from ttt.cli import complain, print_or_discard, progress, status_line, warn_of_time
from ttt.cli._arguments import (
    Parser,
    chosen_rules,
    count,
    move_labels,
    require_free_path,
    rules_options,
    seconds,
)
from ttt.cli._input import add_reading_options, file_rows, typed_row
from ttt.errors import InvalidRulesError
from ttt.player import Player
from ttt.proof import best_line, prove, values
from ttt.rules import STANDARD, Rules
from ttt.solver import (
    LEAST_MEMORY,
    Outcome,
    analyze,
    in_c,
    is_quick_to_solve,
    may_take_long,
    result_for,
    solution_from,
    solve,
)
from ttt.solver.search import DEFAULT_MEMORY

if TYPE_CHECKING:
    from ttt.agents import Evaluation

_SECONDS, _SECONDS_FOR_GOMOKU, _FOREVER = 60, 10, 1e9
_SHARE_FOR_PROOF = 0.9  # of the time limit, where an estimate may follow
_CACHED_BOARDS = 1 << 14  # more than the 3×3 positions, whoever began
_ROWS_PER_BATCH, _ROWS_PER_CHECKPOINT = 1024, 64

_MOST_MOVES_OF_AN_ESTIMATE = 12
_WIDEST_GRID = 80
_VALUE_NAMES = {1: "Wins", 0: "Draws", -1: "Loses", None: "Not proved"}
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")  # East Asian spreadsheets take the wide ones too
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


# Writing an answer: as a picture, a line of text, JSON or CSV


class Answer(NamedTuple):
    board: Board
    winner: Player | None
    plies: int | None
    best_moves: tuple[int, ...]
    outcomes: dict[int, Outcome] | None = None
    estimate: "Evaluation | None" = None  # if nothing is proved
    values: dict[int, int | None] | None = None  # with --all-moves
    winning_line: tuple[int, ...] = ()


class TextRows:
    """Writes a row in two steps, so that one `body` serves every row that has the same board."""

    def __init__(self, *, scored: bool, all_moves: bool, keep: Sequence[str]) -> None:
        self.columns = ["line", "board", "turn", "is_over", "winner", "plies", "best_moves"]
        if scored:
            self.columns += ["proved", "score"]
        if all_moves:
            self.columns.append("values")
        self.kept_names: list[str] = []
        for name in keep:
            while name in self.columns or name in self.kept_names:
                name = f"file_{name}"
            self.kept_names.append(name)

    def heading(self) -> str:
        return ""

    def body(self, answer: Answer, labels: MoveLabels) -> str:
        sentences = [_result_sentence(answer, labels), *_value_sentences(answer, labels)]
        return f"{answer.board.notation}  {'. '.join(sentences)}"

    def row(self, line: int, body: str, kept: Sequence[Any]) -> str:
        if kept:
            pairs = zip(self.kept_names, kept, strict=True)
            body += "".join(escaped(f"  {name}={_as_text(value)}") for name, value in pairs)
        return f"{line:4}  {body}\n"

    def _fields(self, answer: Answer) -> dict[str, Any]:
        board, winner, estimate = answer.board, answer.winner, answer.estimate
        fields = {
            "board": board.notation,
            "turn": str(board.turn),
            "is_over": board.is_over,
            "winner": winner and str(winner),
            "plies": answer.plies,
            "best_moves": answer.best_moves,
            "proved": estimate is None,
            "score": round(estimate.score, 3) if estimate else result_for(board.turn, winner),
            "values": answer.values,
        }
        return {name: fields[name] for name in self.columns[1:]}


class JsonRows(TextRows):
    def body(self, answer: Answer, labels: MoveLabels) -> str:
        return json.dumps(self._fields(answer))[1:-1]

    def row(self, line: int, body: str, kept: Sequence[Any]) -> str:
        if kept:
            body += ", " + json.dumps(dict(zip(self.kept_names, kept, strict=True)))[1:-1]
        return f'{{"line": {line}, {body}}}\n'


class CsvRows(TextRows):
    def heading(self) -> str:
        return ",".join([*self.columns, *map(_csv_field, self.kept_names)]) + "\n"

    def body(self, answer: Answer, labels: MoveLabels) -> str:
        fields = self._fields(answer)
        fields["best_moves"] = " ".join(map(str, answer.best_moves))
        if answer.values is not None:
            fields["values"] = " ".join(
                f"{move}={'?' if value is None else value}" for move, value in answer.values.items()
            )
        return ",".join(map(_as_text, fields.values()))

    def row(self, line: int, body: str, kept: Sequence[Any]) -> str:
        if kept:
            body = ",".join([body, *map(_csv_field, kept)])
        return f"{line},{body}\n"


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value)


def _csv_field(value: object) -> str:
    """Return a user's value so that neither a spreadsheet nor a terminal will run it."""
    text = _CONTROL.sub(lambda control: escaped(control[0]), _as_text(value))
    if text.lstrip().startswith(_FORMULA_SIGNS) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    # Some spreadsheets cut a row at a semicolon or a tab, which `csv` would leave unquoted.
    return '"' + text.replace('"', '""') + '"' if re.search('[",;\t\n]', text) else text


def _picture(answer: Answer, labels: MoveLabels) -> str:
    """Draw the board, and say what is known of its moves. The last line gives the result."""
    board, lines = answer.board, list[str]()
    drawing = _grid_of_outcomes(answer, labels)
    if drawing is None:
        starred = () if board.rules.gravity else answer.best_moves
        drawing = diagram(board, labels, dict.fromkeys(starred, "*"))
        lines += _outcome_lines(answer, labels)
    if answer.outcomes is None:
        lines += _value_sentences(answer, labels)
    if answer.winning_line:
        lines.append(f"Winning line: {_names(answer.winning_line, board, labels)}")
    return "\n".join([drawing, "", *lines, _result_sentence(answer, labels)])


def _grid_of_outcomes(answer: Answer, labels: MoveLabels) -> str | None:
    """Draw each move's outcome in its cell, if the outcomes are known and the board is narrow."""
    board, rules = answer.board, answer.board.rules
    if answer.outcomes is None or rules.gravity or rules.layers > 1:
        return None
    cells = [str(mark) if mark else labels.label(cell, rules) for cell, mark in enumerate(board)]
    for move, outcome in answer.outcomes.items():
        cells[move] += f": {_describe(outcome)}"
    width = max(map(len, cells)) + 2
    divider = "+".join(["-" * width] * rules.cols)
    centred = [cell.center(width) for cell in cells]
    rows = ["|".join(row).rstrip() for row in folded(centred, rules.cols)]
    return f"\n{divider}\n".join(rows) if len(divider) <= _WIDEST_GRID else None


def _outcome_lines(answer: Answer, labels: MoveLabels) -> list[str]:
    """List each column's outcome, or else the cells that share each outcome."""
    board, outcomes = answer.board, answer.outcomes or {}
    groups: dict[object, list[int]] = {}
    for move, outcome in outcomes.items():
        groups.setdefault(move if board.rules.gravity else _describe(outcome), []).append(move)
    return [
        f"{_names(moves, board, labels)}: {_describe(outcomes[moves[0]])}"
        for moves in groups.values()
    ]


def _describe(outcome: Outcome) -> str:
    if outcome.value == 0:
        return "draw"
    return f"{'win' if outcome.value > 0 else 'loss'} in {outcome.plies}"


def _value_sentences(answer: Answer, labels: MoveLabels) -> list[str]:
    if answer.values is None:
        return []
    sentences = []
    for value, name in _VALUE_NAMES.items():
        if moves := [move for move, its in answer.values.items() if its == value]:
            sentences.append(f"{name}: {_names(moves, answer.board, labels)}")
    return sentences


def _result_sentence(answer: Answer, labels: MoveLabels) -> str:
    board, winner, plies = answer.board, answer.winner, answer.plies
    if board.is_over:
        return f"{winner} has won." if winner else "Drawn."
    moves = _names(answer.best_moves, board, labels)
    if estimate := answer.estimate:
        line = _names(estimate.line[:_MOST_MOVES_OF_AN_ESTIMATE], board, labels)
        result, moves = f"an estimate of {estimate.score:+.2f}", f"{moves}. Line: {line}"
    elif winner:
        result = f"{winner} wins in {counted(plies, 'move')}" if plies else f"{winner} wins"
    else:
        result = "a draw"
    return f"{board.turn} to move: {result}. {'Best' if plies else 'Play'}: {moves}"


def _names(moves: Iterable[int], board: Board, labels: MoveLabels) -> str:
    return " ".join(labels.label(move, board.rules) for move in moves)


# The command


def configure_analyze(parser: Parser) -> None:
    parser.usage = "%(prog)s [BOARD | --file PATH] [options]"
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "board",
        nargs="?",
        metavar="BOARD",
        help="such as XO./.X./..O (default: the empty board of --game or --size)",
    )
    source.add_argument(
        "--file", metavar="PATH", help="answer for each board or game in a file, or - for a pipe"
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON Lines")
    output.add_argument("--csv", action="store_true", help="print the same columns as CSV")
    parser.add_argument(
        "--all-moves", action="store_true", help="say whether each move wins, draws or loses"
    )
    parser.add_rows_from()
    parser.add_argument(
        "--certificate", metavar="PATH", help="write a proof for ttt verify; .gz compresses it"
    )
    parser.add_force()
    parser.add_rules()
    add_reading_options(parser)

    search = parser.add_argument_group("searching").add_argument
    search(
        "--time-limit",
        type=seconds,
        metavar="S",
        help=f"seconds for each board (default: {_SECONDS}, "
        f"or {_SECONDS_FOR_GOMOKU} beyond 64 cells and with --exactly)",
    )
    search("--estimate", action="store_true", help="accept an estimate where nothing is proved")
    search(
        "--threads",
        type=count,
        default=1,
        metavar="N",
        help="how many cores to use, on one board or across the rows of a file (default: 1)",
    )
    search("--memory", type=_memory, metavar="BYTES", help="for all searches (default: 256M)")


def _memory(word: str) -> int:
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]{1,9})?) ?(?:([KMGT])I?)?B?", word.upper())
    amount = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")) if match else 0
    if amount < LEAST_MEMORY:
        raise ArgumentTypeError(
            f"give at least {LEAST_MEMORY >> 10}K, as in 512M or 2G, not {short_repr(word)}"
        )
    return amount


def analyze_command(arguments: Namespace) -> int:
    if arguments.size or arguments.game:
        chosen_rules(arguments)  # a contradiction is reported before anything is read
    style = JsonRows if arguments.json else CsvRows if arguments.csv else TextRows
    writer = style(scored=arguments.estimate, all_moves=arguments.all_moves, keep=arguments.keep)
    if arguments.file is None:
        return _answer_one(arguments, writer)
    if arguments.certificate is not None:
        arguments.parser.error("--certificate is for one board, not --file")
    return _FileAnalysis(arguments, writer).run()


def _answer_one(arguments: Namespace, writer: TextRows) -> int:
    board, labels = _given_board(arguments), move_labels(arguments)
    require_free_path(arguments, arguments.certificate)
    with progress("nodes"):
        answer = _answer(board, arguments)
    if arguments.json or arguments.csv:
        text = writer.heading() + writer.row(1, writer.body(answer, labels), ())
    else:
        text = _picture(answer, labels)
    print_or_discard(text.removesuffix("\n"))
    if fault := _missing_proof(answer, arguments):
        complain(fault)
    return 1 if fault else 0


def _given_board(arguments: Namespace) -> Board:
    if arguments.columns or arguments.encoding or arguments.keep:
        arguments.parser.error("--columns, --keep and --encoding need --file")
    if arguments.board is None:
        if not rules_options(arguments)._replace(k=None).any_given:
            arguments.parser.error("a BOARD, --file, --game or --size is required")
        first = Player.O if arguments.first is Player.O else Player.X
        return Board(chosen_rules(arguments), first=first)
    try:
        return typed_row(arguments.board, arguments).board
    except ValueError as error:
        if arguments.board == "-" or os.path.isfile(arguments.board):
            raise ValueError(
                f"to read a file, put --file before {short_repr(arguments.board)}"
            ) from error
        raise


class _Result(NamedTuple):
    """What serves every row that has the same board. Either part may be empty."""

    body: str
    fault: str


class _FileAnalysis:
    """Answers the rows of a file in order. With several threads, it searches a batch at a time."""

    def __init__(self, arguments: Namespace, writer: TextRows) -> None:
        self._arguments, self._writer = arguments, writer
        self._is_on_terminal = sys.stdout.isatty()
        self._batch: list[Row | BadRow] = []
        self._results: dict[Board, _Result] = {}
        self._done = self._status = 0
        self._warn_once = cache(warn_of_time)

    def run(self) -> int:
        take = self._write if self._arguments.threads == 1 else self._add_to_batch
        with progress("rows"):
            try:
                for row in file_rows(self._arguments, self._catch_up):
                    take(row)
            except ValueError:  # the rest of the file is refused
                self._catch_up()
                raise
            self._catch_up()
        if not self._done:
            sys.stdout.write(self._writer.heading())
        return self._status

    def _add_to_batch(self, row: Row | BadRow) -> None:
        self._batch.append(row)
        if len(self._batch) == _ROWS_PER_BATCH:
            self._catch_up()

    def _catch_up(self) -> None:
        """Answer every row that has been read."""
        rows, self._batch = self._batch, []
        searches = {
            row.board: row
            for row in rows
            if isinstance(row, Row)
            and row.board not in self._results
            and _frees_the_gil(row.board.rules)
        }
        memory = self._arguments.memory or DEFAULT_MEMORY
        threads = min(self._arguments.threads, cores(), len(searches), memory // LEAST_MEMORY)
        tasks = []
        if threads > 1:  # otherwise each search has all the threads to itself
            share = Namespace(**vars(self._arguments) | {"threads": 1, "memory": memory // threads})
            tasks = [partial(self._search, row, share) for row in searches.values()]
        with closing(results_of(tasks, threads)) as results:
            for row in rows:
                if tasks and isinstance(row, Row) and row.board in searches:
                    del searches[row.board]
                    self._wait_for(row.board, partial(next, results))
                self._write(row)
        sys.stdout.flush()

    def _write(self, row: Row | BadRow) -> None:
        if not self._done % _ROWS_PER_CHECKPOINT:
            checkpoint(self._done)
            if not self._done:
                sys.stdout.write(self._writer.heading())
        if isinstance(row, Row):
            body, fault = self._results.get(row.board) or self._wait_for(
                row.board, partial(self._search, row, self._arguments)
            )
            if self._is_on_terminal:
                status_line.clear()
            if body:
                sys.stdout.write(self._writer.row(row.line, body, row.kept))
        else:
            fault = row.cause
        if fault:
            complain(f"line {row.line}: {fault}")
            self._status = 1
        self._done += 1

    def _wait_for(self, board: Board, search: Callable[[], _Result]) -> _Result:
        """Return a search's result, and remember it for later rows."""
        if len(self._results) == _CACHED_BOARDS:
            self._results.clear()
        if board.rules is STANDARD:
            return self._results.setdefault(board, search())
        sys.stdout.flush()  # the search may be long
        if self._arguments.time_limit is None and may_take_long(board):
            self._warn_once("board", _time_limit(board.rules, self._arguments))
        with as_step(self._done):
            return self._results.setdefault(board, search())

    def _search(self, row: Row, arguments: Namespace) -> _Result:
        try:
            answer = _answer(row.board, arguments)
        except InvalidRulesError:
            raise
        except (ValueError, TimeoutError) as error:
            return _Result("", str(error))
        return _Result(self._writer.body(answer, row.labels), _missing_proof(answer, arguments))


def _frees_the_gil(rules: Rules) -> bool:
    """Searches in Python would only take each other's time, and so miss their limits."""
    return rules is not STANDARD and (in_c("prover", rules) or in_c("engine", rules))


def _time_limit(rules: Rules, arguments: Namespace) -> float:
    usual = _SECONDS_FOR_GOMOKU if rules.cell_count > 64 or rules.exactly else _SECONDS
    return float(min(arguments.time_limit or usual, _FOREVER))


def _answer(board: Board, arguments: Namespace) -> Answer:
    """Prove the result or else estimate it, and then spend the time that is left on details."""
    deadline = Deadline(_time_limit(board.rules, arguments))
    is_text = not (arguments.json or arguments.csv)
    is_picture = is_text and arguments.file is None
    if arguments.certificate is not None or not (is_text or arguments.estimate):
        answer = _proved(board, arguments, deadline.seconds, is_picture)
    else:
        try:
            answer = _proved(board, arguments, _SHARE_FOR_PROOF * deadline.seconds, is_picture)
        except TimeoutError:
            answer = _estimated(board, (1 - _SHARE_FOR_PROOF) * deadline.seconds)

    if is_picture and answer.winner:
        with suppress(TimeoutError):
            line = best_line(board, **_limits(arguments, deadline.remaining()))
            answer = answer._replace(winning_line=line)
    if arguments.all_moves and answer.outcomes is None:
        found = values(board, **_limits(arguments, deadline.remaining()))
        answer = answer._replace(values=found)
    return answer


def _limits(arguments: Namespace, time_limit: float) -> dict[str, Any]:
    return {"time_limit": time_limit, "threads": arguments.threads, "memory": arguments.memory}


def _proved(board: Board, arguments: Namespace, time_limit: float, each_move: bool) -> Answer:
    limits, proof = _limits(arguments, time_limit), None
    if arguments.certificate is not None:
        from ttt.proof.certificates import certify, require_certifiable

        require_certifiable(board.rules, "--certificate", "ttt analyze without it")
        proof = certify(board, arguments.certificate, **limits)
    if not is_quick_to_solve(board):
        winner, move, _ = proof or prove(board, **limits)
        return Answer(board, winner, None, () if move is None else (move,))
    if not each_move:
        return Answer(board, *solve(board, **limits))
    outcomes = analyze(board, **limits)
    return Answer(board, *solution_from(board, outcomes), outcomes)


def _estimated(board: Board, time_limit: float) -> Answer:
    from ttt.agents import engine  # most boards need no estimate

    found = engine(time_limit).search(board)
    if not found.proved:
        return Answer(board, None, None, (found.move,), estimate=found)
    winner = board.turn if found.score > 0 else board.turn.other if found.score else None
    return Answer(board, winner, None, (found.move,))


def _missing_proof(answer: Answer, arguments: Namespace) -> str:
    if answer.estimate is None or arguments.estimate:
        return ""
    limit = _time_limit(answer.board.rules, arguments)
    return f"no proof within the time limit of {limit:g} s; --estimate accepts an estimate"
