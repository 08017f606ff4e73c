"""How ``ttt analyze`` writes an answer: as a picture, a line of text, JSON or CSV."""

import json
from functools import partial
from string import ascii_lowercase
from typing import TYPE_CHECKING, NamedTuple

from ttt._formats.moves import cell_name
from ttt.backends.fast_paths import is_solvable
from ttt.board import Board
from ttt.player import Player
from ttt.solver import Outcome, result_for

if TYPE_CHECKING:
    from ttt.agents import Evaluation

_MOST_MOVES_OF_A_LINE = 12


class Answer(NamedTuple):
    board: Board
    winner: Player | None
    plies: int | None
    best_moves: tuple[int, ...]
    outcomes: dict[int, Outcome] | None = None
    estimate: "Evaluation | None" = None  # if nothing is proved


def columns(scored: bool) -> list[str]:
    always = ["line", "board", "turn", "is_over", "winner", "plies", "best_moves"]
    return always + ["proved", "score"] * scored


# Each writer leaves a %d for the line number, so that one answer serves every row that asks it.


def as_json(answer: Answer, scored: bool) -> str:
    return '{"line": %d, ' + json.dumps(_fields(answer, scored))[1:]


def as_csv(answer: Answer, scored: bool) -> str:
    fields = _fields(answer, scored)
    fields |= {name: json.dumps(value) for name, value in fields.items() if type(value) is bool}
    fields["best_moves"] = " ".join(map(str, answer.best_moves))
    return ",".join(["%d", *("" if value is None else str(value) for value in fields.values())])


def as_text(answer: Answer) -> str:
    return f"%4d  {answer.board.notation}  {_verdict(answer)}"


def picture(answer: Answer) -> str:
    """Draw the board, with each move's result in its cell if it is known."""
    board, outcomes = answer.board, answer.outcomes or {}
    if not is_solvable(board.rules):
        return f"{chart(board, answer.best_moves)}\n\n{_verdict(answer)}"
    if board.rules.gravity:
        numbers = " ".join(str(column % 10) for column in range(board.rules.cols))
        results = "".join(f"{column}: {_result(at)}\n" for column, at in outcomes.items())
        return f"{board}\n{numbers}\n\n{results}{_verdict(answer)}"
    labels = [str(mark) if mark else str(cell) for cell, mark in enumerate(board)]
    for move, outcome in outcomes.items():
        labels[move] += f": {_result(outcome)}"
    width, cols = max(map(len, labels)) + 2, board.rules.cols
    rows = [
        "|".join(label.center(width) for label in labels[start : start + cols]).rstrip()
        for start in range(0, len(labels), cols)
    ]
    rule = "+".join(["-" * width] * cols)
    return f"\n{rule}\n".join(rows) + f"\n\n{_verdict(answer)}"


def _result(outcome: Outcome) -> str:
    return ("draw", f"win in {outcome.plies}", f"loss in {outcome.plies}")[outcome.value]


def chart(board: Board, starred: tuple[int, ...] = ()) -> str:
    """Draw a board whose cells are too many to number, with its columns and rows labelled."""
    cells, cols = board.to_list(".XO"), board.rules.cols
    for move in starred:
        cells[move // cols][move % cols] = "*"
    rows = [f"{number:2} {' '.join(row)}" for number, row in enumerate(cells, 1)]
    return "\n".join([f"   {' '.join(ascii_lowercase[:cols])}", *rows])


def _fields(answer: Answer, scored: bool) -> dict[str, object]:
    board, winner, plies, best_moves, _, estimate = answer
    values = (
        board.notation,
        str(board.turn),
        board.is_over,
        winner and str(winner),
        plies,
        best_moves,
        estimate is None,
        round(estimate.score, 3) if estimate else result_for(board.turn, winner),
    )
    return dict(zip(columns(scored)[1:], values, strict=False))


def _verdict(answer: Answer) -> str:
    board, winner, plies, best_moves, _, estimate = answer
    if board.is_over:
        return f"{winner} has won." if winner else "Drawn."
    result = f"{winner} wins" if winner else "a draw"
    if winner and plies:
        result += f" in {plies} move{'s' * (plies > 1)}"
    name = str if is_solvable(board.rules) else partial(cell_name, rules=board.rules)
    moves = " ".join(
        str(move) if is_solvable(board.rules) else f"{move} ({name(move)})" for move in best_moves
    )
    if estimate:
        line = " ".join(map(name, estimate.line[:_MOST_MOVES_OF_A_LINE]))
        result, moves = f"an estimate of {estimate.score:+.2f}", f"{moves}. Line: {line}"
    return f"{board.turn} to move: {result}. {'Best' if plies else 'Play'}: {moves}"
