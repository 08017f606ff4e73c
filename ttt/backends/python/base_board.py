"""The base class of `ttt.Board`: its fields, play, indexing, hash and equality.

``csrc/board/module.c`` is the same class in C. Both leave the rest to the methods of `Board` that
are declared at the end.
"""

from typing import TYPE_CHECKING, TypeVar

from ttt.geometry import Cells
from ttt.moves import Move
from ttt.player import Player
from ttt.rules import STANDARD, Rules
from ttt.states import CELLS, unpacked

_Board = TypeVar("_Board", bound="BaseBoard")

_OCCUPANTS = (None, Player.X, Player.O)
_OPPONENTS = {player: player.other for player in Player}
_PRIME = (1 << 61) - 31
_NO_SUCCESSORS = (None,) * CELLS

_set = object.__setattr__  # a Board refuses the usual assignment


class BaseBoard:
    __slots__ = {
        "_successors": None,
        "extra": "The number that some games keep beside the marks, or else 0.",
        "first": "The `Player` who began.",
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
    winner: Player | None
    winning_line: Cells
    _successors: tuple["BaseBoard | None", ...]  # on 3×3: the board after each move, once known

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return not self.legal_moves

    @property
    def is_draw(self) -> bool:
        """Whether the game has ended without a winner."""
        return not self.legal_moves and not self.winner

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
        board = object.__new__(cls)
        _set(board, "rules", rules)
        _set(board, "first", first)
        return board._with_marks(0, 0, (), None)

    def _with_marks(
        self: _Board, state: int, extra: int, line: Cells, moves: Cells | None
    ) -> _Board:
        """Return another position of this game, given its first full line and perhaps its moves."""
        board, first = object.__new__(type(self)), self.first
        _set(board, "rules", self.rules)
        _set(board, "first", first)
        _set(board, "state", state)
        _set(board, "extra", extra)
        _set(board, "turn", _OPPONENTS[first] if state.bit_count() % 2 else first)
        _set(board, "winning_line", line)
        _set(board, "_successors", _NO_SUCCESSORS)
        winner, moves = board._judge(moves)  # the rules read the fields above
        _set(board, "winner", winner)
        _set(board, "legal_moves", moves)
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
        return hash((self.state % _PRIME, self.extra))

    if TYPE_CHECKING:

        def _legal_move(self, move: Move) -> int: ...
        def _cell_number(self, cell: Move) -> int: ...
        def _after(self: _Board, move: int) -> _Board: ...
        def _judge(self, moves: Cells | None) -> tuple[Player | None, Cells]: ...


def lean(board_class: type[_Board]) -> type[_Board]:
    """Return the class. C returns a copy of it whose objects are quicker to make and to free."""
    return board_class
