"""Ultimate tic-tac-toe: nine small boards in one."""

from collections.abc import Iterable

from ttt._runtime.checks import flag
from ttt.board import Board, new_board
from ttt.core import DRAW, NONE, checkwin, checkwin_player, set_player
from ttt.player import Player
from ttt.rules import Rules

# The cells of each small board, row by row.
_CELLS = [
    [27 * (small // 3) + 3 * (small % 3) + 9 * (place // 3) + place % 3 for place in range(9)]
    for small in range(9)
]


class Ultimate(Rules):
    """Nine small boards make a 9×9 grid, and three small boards in a line win.

    A move's place in its small board chooses the small board for the reply. A small board that is
    won or full is closed, and a player who is sent to a closed one may play in any open one. When
    no move is left the game is a draw, or with `most_boards` it goes to whoever has won more small
    boards, as on CodinGame.

    `board.extra` is 1 more than the number of the small board where the reply must go, or 0 if the
    reply may go anywhere.

    >>> Board(Ultimate()).play("b2").legal_moves
    (30, 31, 32, 39, 40, 41, 48, 49, 50)
    """

    block_size = 3

    def __init__(self, most_boards: bool = False) -> None:
        super().__init__(9, 9, 3)
        self.most_boards = flag(most_boards, "most_boards")

    def small_boards(self, board: Board) -> list[int]:
        """Return `ttt.core.checkwin` of each small board: 0 open, 1 X's, 2 O's, or 3 drawn."""
        return [_result(board.state, small) for small in range(9)]

    def lines(self) -> tuple[()]:
        """Return no lines, since no line of cells wins the game."""
        return ()

    def legal_moves(self, board: Board) -> list[int]:
        """Return the free cells of the chosen small board, or else of every open one."""
        smalls = [small for small in range(9) if board.extra in (0, small + 1)]
        are_open = [small for small in smalls if _result(board.state, small) == NONE]
        return sorted(cell for small in are_open for cell in _CELLS[small] if not board[cell])

    def winner(self, board: Board) -> Player | None:
        """Return who has three small boards in a line or, with `most_boards`, more at the end."""
        results, large_board = self.small_boards(board), 0
        for small, result in enumerate(results):
            if result not in (NONE, DRAW):
                large_board = set_player(large_board, small, result)
        if (owner := checkwin(large_board)) not in (NONE, DRAW):
            return Player(owner)
        lead = results.count(Player.X) - results.count(Player.O)
        if self.most_boards and NONE not in results and lead:
            return Player.X if lead > 0 else Player.O
        return None

    def next_extra(self, board: Board, move: int) -> int:
        """Return which small board the move sends the opponent to, unless that one is closed."""
        small = move // 9 % 3 * 3 + move % 3
        after = board.state | board.turn << 2 * move
        return small + 1 if _result(after, small) == NONE else 0

    def symmetries(self) -> Iterable[tuple[int, ...]]:
        """Return the eight turns and reflections."""
        return Rules(9, 9).symmetries()

    def mirror_extra(self, extra: int, cells: tuple[int, ...]) -> int:
        """Return where the chosen small board goes, by following its centre."""
        centres = [small[4] for small in _CELLS]
        return extra and centres.index(cells.index(centres[extra - 1])) + 1

    def _why_unreachable(self, board: Board) -> str:
        if type(self) is not Ultimate:  # a subclass may allow more
            return ""
        if not board.state and not board.extra:
            return ""
        for small in range(9):
            if all(checkwin_player(_small_state(board.state, small), side) for side in Player):
                return f"both players have a line on small board {small}"
        mover = board.turn.other
        for cell in (cell for cell, mark in enumerate(board) if mark is mover):
            before = new_board(board.state ^ mover << 2 * cell, self, board.first)
            if cell in before.legal_moves and self.next_extra(before, cell) == board.extra:
                return ""
        goal = f"small board {board.extra - 1}" if board.extra else "a closed small board"
        advice = "" if board.extra else "; add next=N if the reply must be in small board N"
        return f"no last move by {mover} can have sent {board.turn} to {goal}{advice}"


def _small_state(state: int, small: int) -> int:
    """Cut one small board out of the state, three cells at a time."""
    rows = state >> 2 * _CELLS[small][0]
    return rows & 0o77 | rows >> 12 & 0o7700 | rows >> 24 & 0o770000


def _result(state: int, small: int) -> int:
    return checkwin(_small_state(state, small))
