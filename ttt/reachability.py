"""Which arrangements of marks legal play can reach."""

from typing import TYPE_CHECKING

from ttt._runtime.checks import short_repr
from ttt.errors import InvalidBoardError
from ttt.geometry import floating_cell
from ttt.moves import cell_name
from ttt.player import Player
from ttt.referee import line_index
from ttt.rules import Rules, has_extra, overrides
from ttt.states import unpacked

if TYPE_CHECKING:
    from ttt.board import Board

# Enough to settle every position of up to 12 marks. Beyond that the orders of play are too many.
_MOST_BOARDS_TRIED = 2000


def require_reachable(state: int, rules: Rules, first: Player) -> None:
    """Raise `InvalidBoardError`, naming the cause, if play cannot lead to the state.

    For a subclass's game, `require_order_of_play` has more to check.
    """
    size = rules.cell_count
    if not 0 <= state < 1 << 2 * size:
        raise InvalidBoardError(
            f"a {rules.rows}x{rules.cols} state must fit {2 * size} bits, "
            f"and {short_repr(state)} does not"
        )
    cells = unpacked(state, size)
    if 3 in cells:
        raise InvalidBoardError(f"the state has the invalid bits 11 in cell {cells.index(3)}")
    if (floating := _floating(state, rules)) is not None:
        raise InvalidBoardError(f"the mark on {cell_name(floating, rules)} floats over a free cell")

    second = first.other
    lead = cells.count(first) - cells.count(second)
    if lead not in (0, 1):
        x_marks, o_marks = cells.count(Player.X), cells.count(Player.O)
        counts = f"X has {x_marks} {'mark' if x_marks == 1 else 'marks'} and O has {o_marks}"
        if lead == -1:
            raise InvalidBoardError(
                f"{second} has more marks, though {first} began ({counts}); "
                f"say first={second} if {second} began"
            )
        raise InvalidBoardError(f"{counts}, but the players take turns")
    if not overrides(rules, "winner"):
        _require_end_at_first_line(state, rules, last=first if lead else second)


def _require_end_at_first_line(state: int, rules: Rules, last: Player) -> None:
    index = line_index(rules)
    winning = list(index.full_lines(state, last))
    if any(index.full_lines(state, last.other)):
        raise InvalidBoardError(
            "both players have a line" if winning else f"play went on after {last.other} won"
        )
    if not winning:
        return
    # Some mark that all of the winner's lines share must have come last.
    cause = "its lines share no cell"
    for cell in set(winning[0]).intersection(*winning):
        before = state ^ last << 2 * cell
        if _floating(before, rules) is not None:
            cause = "no mark that completes its line is on top of a column"
        elif any(index.full_lines(before, last)):
            cause = "an overline was a line until then"
        else:
            return
    raise InvalidBoardError(f"{last} had won before its last move: {cause}")


def _floating(state: int, rules: Rules) -> int | None:
    return floating_cell(state, rules.rows, rules.cols) if rules.gravity else None


def require_order_of_play(start: "Board", target: "Board") -> None:
    """Search for moves from `start` to `target`, and raise `InvalidBoardError` if there are none.

    A search that grows too large has shown nothing, so the board is accepted if some last move
    leads to it.
    """
    if cause := start.rules._why_unreachable(target):
        raise InvalidBoardError(cause)
    seen, waiting = {start}, [(start, iter(start.legal_moves))]
    while waiting and target not in seen and len(seen) < _MOST_BOARDS_TRIED:
        board, moves = waiting[-1]
        move = next((at for at in moves if target[board.cell_of(at)] is board.turn), None)
        if move is None:
            waiting.pop()
        elif (after := board.play(move)) not in seen:
            seen.add(after)
            waiting.append((after, iter(after.legal_moves)))
    if target not in seen and not (waiting and _may_have_last_move(target)):
        raise InvalidBoardError(f"no order of legal moves leads to this board under {start.rules}")


def _may_have_last_move(board: "Board") -> bool:
    from ttt.board import new_board

    rules, mover = board.rules, board.turn.other
    if has_extra(rules):  # its value before the move is unknown
        return True
    for cell in (cell for cell, mark in enumerate(board) if mark is mover):
        state, move = board.state ^ mover << 2 * cell, cell % rules.move_count
        is_stacked = _floating(state, rules) is None
        if is_stacked and move in new_board(state, rules, board.first).legal_moves:
            return True
    return False
