"""The base class of `ttt.Board`: its fields, play, indexing, hash and equality.

``csrc/board/module.c`` is the same class in C. Both leave the rest to the methods of `Board` that
are declared at the end.
"""

from typing import TYPE_CHECKING, TypeVar

from ttt._formats.moves import Move
from ttt.geometry import Cells
from ttt.player import Player
from ttt.rules import STANDARD, Rules
from ttt.states import CELLS, unpacked

_Board = TypeVar("_Board", bound="BaseBoard")

_OCCUPANTS = (None, Player.X, Player.O)
_PRIME = (1 << 61) - 31
_NO_SUCCESSORS = (None,) * CELLS

_set = object.__setattr__  # a Board refuses the usual assignment


class BaseBoard:
    __slots__ = {
        "_hash": None,
        "_successors": None,
        "extra": "The number that some games keep beside the marks, or else 0.",
        "first": "The `Player` who began.",
        "is_draw": "Whether the game has ended without a winner.",
        "is_over": "Whether the game has ended.",
        "legal_moves": "The cells, or columns under gravity, that may be played, rising.",
        "rules": "The `Rules` of the game.",
        "state": "The marks in one integer, two bits a cell.",
        "turn": "The `Player` who is next, or would be after the end.",
        "winner": "The `Player` who has won, or ``None``.",
        "winning_line": "The first full one of `lines`, or ``()``.",
    }

    rules: Rules
    first: Player
    state: int
    extra: int
    turn: Player
    legal_moves: Cells
    is_over: bool
    is_draw: bool
    winner: Player | None
    winning_line: Cells
    _hash: int  # 0 beyond 3×3
    _successors: tuple["BaseBoard | None", ...]  # on 3×3: the board after each move, once known

    def play(self: _Board, move: Move) -> _Board:
        """Return the board after a move: a cell, ``(row, col)``, or text such as ``"b2"``.

        Under gravity it is a column's number or letter. Raises `IllegalMoveError` if the move is
        taken, off the board or against the rules, or if the game is over.
        """
        if type(move) is int and 0 <= move < CELLS:
            known = self._successors[move]
            if known is not None:
                return known  # type: ignore[return-value]
        move = self._legal_move(move)
        after = self._after(move)
        if self.rules is STANDARD:
            successors = list(self._successors)
            successors[move] = after
            _set(self, "_successors", tuple(successors))
        return after

    @classmethod
    def _start(cls: type[_Board], rules: Rules, first: Player, *for_c: object) -> _Board:
        """Return the empty board. C also takes the players, the grid and a fast path's name."""
        return cls._create(rules, first, 0, 0, ())

    def _with_marks(self: _Board, state: int, extra: int, line: Cells) -> _Board:
        """Return another position of the same game, whose first full line is already known."""
        return self._create(self.rules, self.first, state, extra, line)

    @classmethod
    def _create(
        cls: type[_Board], rules: Rules, first: Player, state: int, extra: int, line: Cells
    ) -> _Board:
        board = object.__new__(cls)
        _set(board, "rules", rules)
        _set(board, "first", first)
        _set(board, "state", state)
        _set(board, "extra", extra)
        _set(board, "turn", first.other if state.bit_count() % 2 else first)
        _set(board, "winning_line", line)
        _set(board, "_hash", hash((state, int(first))) if rules is STANDARD else 0)
        _set(board, "_successors", _NO_SUCCESSORS)
        winner, moves = board._judge()
        _set(board, "winner", winner)
        _set(board, "legal_moves", moves)
        _set(board, "is_over", not moves)
        _set(board, "is_draw", not moves and not winner)
        return board

    def _cells(self) -> bytes:
        """Return 0, 1 or 2 for each cell."""
        return unpacked(self.state, self.rules.cell_count)

    def __getitem__(self, cell: Move) -> Player | None:
        if type(cell) is not int or not 0 <= cell < self.rules.cell_count:
            cell = self._cell_number(cell)
        return _OCCUPANTS[self.state >> 2 * cell & 3]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BaseBoard):
            return NotImplemented
        same_game = self.rules is other.rules and self.first is other.first
        return self.state == other.state and same_game and self.extra == other.extra

    def __hash__(self) -> int:
        # An integer's own hash takes bit 61 for bit 0, so large boards would often collide.
        return self._hash or hash((self.state % _PRIME, self.extra, int(self.first)))

    if TYPE_CHECKING:

        def _legal_move(self, move: Move) -> int: ...
        def _cell_number(self, cell: Move) -> int: ...
        def _after(self: _Board, move: int) -> _Board: ...
        def _judge(self) -> tuple[Player | None, Cells]: ...


def lean(board_class: type[_Board]) -> type[_Board]:
    """Return the class. C returns a copy of it whose objects are quicker to make and to free."""
    return board_class
