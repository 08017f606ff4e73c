"""An immutable position, on a board of any size."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, wraps
from typing import Any, SupportsIndex, TypeVar, final, overload

from ttt._formats.moves import Move, as_cell, as_move, move_name
from ttt._runtime.checks import integer, short_repr
from ttt.backends.chosen import core
from ttt.errors import IllegalMoveError
from ttt.geometry import Cells
from ttt.player import Player, as_player
from ttt.reachability import Grid, as_state, require_reachable
from ttt.rules import STANDARD, Frozen, Rules, as_rules, default_k, require_standard, variant_name
from ttt.states import CELLS, X_BITS, O, X, packed, swap_colours, unpacked

_Answer = TypeVar("_Answer")
_X, _O = Player  # reading an enum's attribute costs as much as a move
_OPPONENTS = (_X, _O, _X)  # by player
_SIGNS = bytes.maketrans(bytes(range(3)), b".XO")


class BaseBoard:
    """Holds the slots for `Board` and `_Draft` both, so that one turns into the other quickly."""

    __slots__ = {
        "_hash": None,
        "_successors": None,
        "_tally": None,
        "first": "The `Player` who began.",
        "is_draw": "Whether the board is full and nobody has won.",
        "is_over": "Whether the game has ended.",
        "legal_moves": "The free cells, or columns under gravity, rising; empty after the end.",
        "rules": "The `Rules` of the game.",
        "state": "The marks in one integer, two bits a cell.",
        "turn": "The `Player` who is next, or would be after the end.",
        "winner": "The `Player` with a line, or ``None``.",
        "winning_line": "The first full one of `lines`, or ``()``.",
    }

    rules: Rules
    first: Player
    state: int
    turn: Player
    legal_moves: Cells
    is_over: bool
    is_draw: bool
    winner: Player | None
    winning_line: Cells
    _hash: int
    _tally: int  # as `Variant.tally` has it, or 0 if that is not yet known
    _successors: tuple[Any, ...]  # by cell: the board that follows, if it is known


_Board = TypeVar("_Board", bound=BaseBoard)  # in quotes, it would cost the import a millisecond


class _Draft(BaseBoard):
    """A board that can still be written to, which is ten times as fast as going round `Frozen`."""

    __slots__ = ()


# Each 3×3 position is one object, made when first met, that keeps the boards that follow it.
# Play is bound by the processor's cache, so they use tuples, and share the equal ones.
shared: dict[tuple[int, Player], Any] = {}
_shared_moves = cache(STANDARD._geometry.legal_moves)  # by the cells that are taken
_NONE_KNOWN = (None,) * CELLS


def make(kind: type[_Board], state: int, rules: Rules, first: Player) -> _Board:
    """Return the board for a state that is known to be reachable."""
    if rules is STANDARD and (known := shared.get((state, first))) is not None:
        return known  # type: ignore[no-any-return]
    turn = _OPPONENTS[first] if state.bit_count() % 2 else first
    if rules is STANDARD:
        mask = core.checkwin_player(state, _OPPONENTS[turn])
        line = tuple(cell for cell in range(CELLS) if mask >> cell & 1) if mask else ()
        moves = () if line else _shared_moves((state | state >> 1) & X_BITS)
    else:
        line = next(rules._geometry.full_lines(state, _OPPONENTS[turn]), ())
        moves = () if line else rules._geometry.legal_moves(state)
    board: Any = _Draft()
    board.state, board.rules, board.first, board.turn = state, rules, first, turn
    board.winning_line, board.winner = line, _OPPONENTS[turn] if line else None
    board.legal_moves, board.is_over, board.is_draw = moves, not moves, not moves and not line
    board._hash, board._tally, board._successors = 0, 0, _NONE_KNOWN
    if rules is STANDARD:
        board._hash = hash((state, int(first)))
    board.__class__ = kind
    made: _Board = shared.setdefault((state, first), board) if rules is STANDARD else board
    return made


def after(before: _Board, move: int) -> _Board:
    """Make a move, with work near it only. Its number is not negative, but may be illegal."""
    free, rules, state = before.legal_moves, before.rules, before.state
    variant: Any = rules._geometry
    cell = move
    if rules.gravity and free and move < rules.cols:
        marks, cells = variant.columns[move]  # as in `cell_of`, without the cost of a call
        cell = cells[(state & marks).bit_count()]
    if cell <= move:  # unless a column has room above this mark, the move is used up
        if (i := bisect_left(free, move)) == len(free) or free[i] != move:
            return after(before, legal_move(before, move))
        if rules is STANDARD:
            made = make(type(before), state | before.turn << 2 * move, rules, before.first)
            known = before._successors
            object.__setattr__(before, "_successors", (*known[:move], made, *known[move + 1 :]))
            return made
        free = free[:i] + free[i + 1 :]

    board: Any = _Draft()
    tally = before._tally or variant.tally(state)
    if (mover := before.turn) is _X:  # a list is slow to index by an enum
        mark, added = variant.additions[X][cell]
        board.turn = _O
    else:
        mark, added = variant.additions[O][cell]
        board.turn = _X
    state |= mark
    board._tally = tally = tally + added
    if tally & variant.full and (line := variant.line_through(state, mover, cell)):
        board.winning_line = line
        board.winner = mover
        board.legal_moves = ()
        board.is_over = True
        board.is_draw = False
    else:
        board.winning_line = ()
        board.winner = None
        board.legal_moves = free
        board.is_over = board.is_draw = not free
    board.state = state
    board.rules = rules
    board.first = before.first
    board._hash = 0
    board._successors = _NONE_KNOWN
    board.__class__ = type(before)
    return board  # type: ignore[no-any-return]


def cached_on_3x3(work_out: Callable[[_Board], _Answer]) -> Callable[[_Board], _Answer]:
    """Keep a function's answers where the positions are few enough."""
    table: dict[_Board, _Answer] = {}

    @wraps(work_out)
    def answer(board: _Board) -> _Answer:
        if board.rules is not STANDARD:
            return work_out(board)
        known = table.get(board)
        return table.setdefault(board, work_out(board)) if known is None else known

    return answer


def cells_of(board: BaseBoard) -> bytes:
    """Return 0, 1 or 2 for each cell, which is how C takes a board of any size."""
    return unpacked(board.state, board.rules.cell_count)


def x_first_state(board: BaseBoard) -> int:
    """Return a board's state, with the colours swapped if O began."""
    return board.state if board.first is _X else swap_colours(board.state, board.rules.cell_count)


def rows_of(board: BaseBoard) -> list[str]:
    text, cols = cells_of(board).translate(_SIGNS).decode(), board.rules.cols
    return [text[start : start + cols] for start in range(0, len(text), cols)]


def notation_of(board: BaseBoard) -> str:
    rules, text = board.rules, "/".join(rows_of(board))
    if rules.k != default_k(rules.rows, rules.cols, rules.gravity):
        text += f" k={rules.k}"
    if name := variant_name(rules):
        text += f" {name}"
    return text if board.first is _X else f"{text} first=O"


def _refuse_finished(board: BaseBoard) -> None:
    if board.is_over:
        ending = f"{board.winner} has won" if board.winner else "it is a draw"
        raise IllegalMoveError(f"the game is over: {ending}")


def legal_move(board: BaseBoard, given: object) -> int:
    """Return the number of a move in any of its forms, or raise `IllegalMoveError`."""
    if type(given) is int and given in board.legal_moves:
        return given
    _refuse_finished(board)
    move = as_move(given, board.rules)
    if owner := board.state >> 2 * move & 3:
        name = f"{move} ({move_name(move, board.rules)})"
        if board.rules.gravity:
            raise IllegalMoveError(f"column {name} is full")
        raise IllegalMoveError(f"cell {name} is already taken by {Player(owner)}")
    return move


__all__ = ["Board", "ai_move", "positions"]

_Mark = TypeVar("_Mark")
_X = Player.X  # reading an enum's attribute costs as much as a move
_OCCUPANTS = (None, Player.X, Player.O)
_PRIME = (1 << 61) - 31


@final
class Board(BaseBoard, Frozen):
    """A position that legal play can reach. ``Board()`` is the empty 3×3 board.

    Boards are immutable, hashable, picklable, and equal when their rules, marks and first player
    are. ``board[cell]`` is a `Player` or ``None``, and iterating gives every cell in order.
    Each has its `rules`, `first`, `state`, `turn` and `legal_moves`, and tells how the game stands
    in `is_over`, `is_draw`, `winner` and `winning_line`.

    >>> print(Board().play(4).play("a1").play((2, 2)))
    O . .
    . X .
    . . X
    """

    __slots__ = ()

    def __new__(cls, rules: Rules = STANDARD, *, first: int | str = Player.X) -> "Board":
        if rules is STANDARD and first is _X:
            return _EMPTY
        if type(rules) is Rules and first is _X:
            return _empty(rules, _X)
        if isinstance(rules, str | list):
            raise TypeError("Board() takes Rules and is empty; Board.parse reads a position")
        return _empty(as_rules(rules), as_player(first, "first"))

    @classmethod
    def from_state(
        cls, state: SupportsIndex | Grid, rules: Rules = STANDARD, *, first: int | str = Player.X
    ) -> "Board":
        """Return the board for a packed state, or for a grid of 0, 1 and 2 as `ttt.batch` gives.

        Raises `InvalidBoardError` if it is unreachable.
        """
        rules, first = as_rules(rules), as_player(first, "first")
        if type(state) is not int:
            state = as_state(state, rules)
        if rules is not STANDARD or (state, first) not in shared:
            require_reachable(state, rules, first)
        return make(Board, state, rules, first)

    @classmethod
    def from_moves(
        cls, moves: Iterable[Move], rules: Rules = STANDARD, *, first: int | str = Player.X
    ) -> "Board":
        """Return the board after these moves. Raises `IllegalMoveError` as `play` does."""
        board = cls(rules, first=first)
        for move in moves:
            board = board.play(move)
        return board

    @classmethod
    def from_index(cls, i: int, *, first: int | str = Player.X) -> "Board":
        """Return the 3×3 board with this `index`. Raises `ValueError` outside 0–5477."""
        i, first = integer(i, "index"), as_player(first, "first")
        if not 0 <= i < len(positions()):
            raise ValueError(f"index must be 0 to {len(positions()) - 1}, not {short_repr(i)}")
        board = positions()[i]
        return (
            board if first is Player.X else make(Board, swap_colours(board.state), STANDARD, first)
        )

    @classmethod
    def parse(
        cls,
        source: object,
        *,
        k: int | None = None,
        first: int | str | None = None,
        marks: Sequence[object] | None = None,
        gravity: bool = False,
        exactly: bool = False,
    ) -> "Board":
        """Read a board from text, row strings, nested or flat lists, or a NumPy array.

        `marks` gives your own signs for empty, X and O. ``first="either"`` is whoever can have
        begun, and X where both can. Raises `InvalidBoardError`, naming the cause, unless the
        source has exactly one legal reading.

        >>> Board.parse([[1, -1, 0], [0, 1, 0], [0, 0, -1]], marks=(0, 1, -1))
        Board.parse('XO./.X./..O')
        """
        from ttt._formats.boards import read_board  # keeps `import ttt` quick

        return make(Board, *read_board(source, k, first, marks, None, gravity, exactly))

    def play(self, move: Move) -> "Board":
        """Return the board after a move: a cell, ``(row, col)``, or text such as ``"b2"``.

        Under gravity it is a column's number or letter. Raises `IllegalMoveError` if the move is
        taken or off the board, or the game is over.
        """
        if type(move) is not int or move < 0:
            move = legal_move(self, move)
        if move < 9:
            board: Board | None = self._successors[move]
            if board is not None:
                return board
        return after(self, move)

    def parse_move(self, text: str) -> int:
        """Return the legal move in text such as ``"b2"``, ``"4"`` or ``"(1, 1)"``.

        Raises `IllegalMoveError` as `play` does: `UnreadableMoveError` if it names no move at all.
        """
        if not isinstance(text, str):
            raise TypeError(f"parse_move takes text, not {type(text).__name__}")
        return legal_move(self, text)

    def move_name(self, move: Move) -> str:
        """Return a name such as ``"b2"``, or ``"b"`` under gravity. The move need not be legal."""
        return move_name(as_move(move, self.rules), self.rules)

    @property
    def lines(self) -> tuple[Cells, ...]:
        """Every run of cells that can win: rows, columns, then diagonals."""
        return self.rules._geometry.lines()

    @property
    def index(self) -> int:
        """The board's place in `positions`; if O began, with the colours swapped.

        Raises `ValueError` beyond 3×3.
        """
        require_standard(self.rules, "index", "state")
        return _indexes()[x_first_state(self)]

    @property
    def notation(self) -> str:
        """The board as one line, such as ``"XO./.X./..O"``, which `parse` always reads back."""
        return notation_of(self)

    @overload
    def to_list(self) -> list[list[int]]: ...
    @overload
    def to_list(self, marks: Sequence[_Mark]) -> list[list[_Mark]]: ...
    def to_list(self, marks: Sequence[Any] = (0, 1, 2)) -> list[list[Any]]:
        """Return a fresh list of rows, in your signs for empty, X and O."""
        if len(marks) != 3:
            raise ValueError(f"marks must be 3 signs (empty, X, O), not {len(marks)}")
        cells, cols = [marks[mark] for mark in cells_of(self)], self.rules.cols
        return [cells[start : start + cols] for start in range(0, len(cells), cols)]

    def symmetries(self) -> tuple[tuple["Board", Cells], ...]:
        """Return each turn and reflection as ``(board, moves)``, the identity first.

        New move ``i`` is old move ``moves[i]``, so ``policy[list(moves)]`` turns with the board.
        """
        rules, variant = self.rules, self.rules._geometry
        return tuple(
            (make(Board, self._rearranged(cells), rules, self.first), cells[: variant.move_count])
            for cells in variant.symmetries()
        )

    def canonical(self) -> "Board":
        """Return the one of `symmetries` with the lowest state."""
        lowest = min(map(self._rearranged, self.rules._geometry.symmetries()))
        return make(Board, lowest, self.rules, self.first)

    def _rearranged(self, cells: Cells) -> int:
        marks = cells_of(self)
        return packed([marks[old] for old in cells])

    def __getitem__(self, move: Move) -> Player | None:
        if type(move) is not int or not 0 <= move < len(self):
            try:
                move = as_cell(move, self.rules)
            except IllegalMoveError as error:
                raise IndexError(str(error)) from None
        return _OCCUPANTS[self.state >> 2 * move & 3]

    def __iter__(self) -> Iterator[Player | None]:
        return map(_OCCUPANTS.__getitem__, cells_of(self))

    def __len__(self) -> int:
        return self.rules.cell_count

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self.state == other.state and self.rules is other.rules and self.first is other.first

    def __hash__(self) -> int:
        # An integer's own hash takes bit 61 for bit 0, so large boards would often collide.
        return self._hash or hash((self.state % _PRIME, self.rules, int(self.first)))

    def __reduce__(self) -> tuple[object, ...]:
        return Board.parse, (self.notation,)

    def __str__(self) -> str:
        return "\n".join(map(" ".join, rows_of(self)))

    def __repr__(self) -> str:
        return f"Board.parse({self.notation!r})"

    def _repr_svg_(self) -> str:
        from ttt._render.notebook import board_svg

        return board_svg(self)

    def _repr_html_(self) -> str:  # a notebook that is not trusted shows no SVG
        from ttt._render.notebook import board_html

        return board_html(self)


@lru_cache(64)
def _empty(rules: Rules, first: Player) -> Board:
    return make(Board, 0, rules, first)


_EMPTY = make(Board, 0, STANDARD, _X)


@cache
def positions() -> tuple[Board, ...]:
    """Return the 5,478 positions of a 3×3 game that X began, in rising order of state."""
    found: dict[int, Board] = {}

    def visit(board: Board) -> None:
        found[board.state] = board
        for cell in board.legal_moves:
            state = core.set_player(board.state, cell, board.turn)
            if state not in found:
                visit(make(Board, state, STANDARD, _X))

    visit(Board())
    return tuple(found[state] for state in sorted(found))


@cache
def _indexes() -> dict[int, int]:
    return {board.state: i for i, board in enumerate(positions())}


def ai_move(board: Board) -> int:
    """Return the classic AI's cell: a win, else a block, else the busiest cell.

    Raises `IllegalMoveError` on a finished board, and `ValueError` beyond 3×3.
    """
    if type(board) is not Board or board.is_over or board.rules is not STANDARD:
        require_standard(require_unfinished(board).rules, "the classic AI", "the agent 'hard'")
    return core.ai_move(board.state, board.turn)


def as_board(value: object) -> Board:
    if not isinstance(value, Board):
        hint = "pass its .board" if hasattr(value, "board") else "Board.parse reads one"
        raise TypeError(f"expected a Board, not {type(value).__name__}; {hint}")
    return value


def require_unfinished(value: object) -> Board:
    """Return the board, or raise `IllegalMoveError` if its game is over."""
    _refuse_finished(board := as_board(value))
    return board
