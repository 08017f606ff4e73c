"""How ``ttt analyze`` writes an answer: as a picture, a line of text, JSON or CSV."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ttt._formats.labels import MoveLabels
from ttt._formats.notation import folded
from ttt._render.text import counted, diagram
from ttt._runtime.checks import escaped
from ttt.board import Board
from ttt.player import Player
from ttt.solver import Outcome, result_for

if TYPE_CHECKING:
    from ttt.agents import Evaluation

_MOST_MOVES_OF_AN_ESTIMATE = 12
_WIDEST_GRID = 80
_VALUE_NAMES = {1: "Wins", 0: "Draws", -1: "Loses", None: "Not proved"}
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")  # East Asian spreadsheets take the wide ones too
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f]")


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


def picture(answer: Answer, labels: MoveLabels) -> str:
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
