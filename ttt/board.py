"""An immutable position, in a game of any rules."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, wraps
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NoReturn, SupportsIndex, TypeVar, final, overload

from ttt._runtime.checks import integer, short_repr
from ttt.backends import active
from ttt.backends.chosen import core
from ttt.backends.fast_paths import FastPath, serves
from ttt.errors import IllegalMoveError, InvalidBoardError
from ttt.geometry import Cells, free_cells
from ttt.moves import Move, as_cell, as_move, move_name
from ttt.player import Player, as_player
from ttt.referee import (
    extra_after,
    legal_moves_of,
    line_index,
    mirrored_extra,
    symmetries_of,
    winner_of,
)
from ttt.rules import (
    MOST_EXTRA,
    STANDARD,
    Rules,
    as_rules,
    cell_for_move,
    has_extra,
    require_standard,
)
from ttt.states import CELLS, O, X, packed, swap_colours

if TYPE_CHECKING or active() == "python":
    from ttt.backends.python.base_board import BaseBoard, lean
else:
    from ttt.backends.c.native_board import BaseBoard, lean

__all__ = ["Board", "ai_move", "positions"]

_Answer = TypeVar("_Answer")
_Mark = TypeVar("_Mark")

_X = Player.X  # reading an enum's attribute costs as much as a move
_OCCUPANTS = (None, Player.X, Player.O)

# The games in csrc/board/games.c. The first that serves some rules makes their moves.
_PATHS_OF_PLAY: tuple[FastPath, ...] = ("core", "board", "most-boards", "ultimate")

# Loading these late keeps `import ttt` quick, and an import statement would cost more than a move.
_module = cache(import_module)


@final
@lean
class Board(BaseBoard):
    """A position in a game. ``Board()`` is the empty 3×3 board.

    Boards are immutable, hashable, picklable, and equal when their rules, marks, first player and
    `extra` are. ``board[cell]`` is a `Player` or ``None``, and iterating gives every cell in order.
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
            return _empty(rules, first)
        if isinstance(rules, str | list):
            raise TypeError("Board() takes Rules and is empty; Board.parse reads a position")
        return _empty(as_rules(rules), as_player(first, "first"))

    @classmethod
    def from_state(
        cls,
        state: SupportsIndex | Iterable[Iterable[Any]],
        rules: Rules = STANDARD,
        *,
        first: int | str = Player.X,
        extra: int | None = None,
    ) -> "Board":
        """Return the board for a packed state, or for a grid of 0, 1 and 2 as `ttt.batch` gives.

        A game whose position is more than its marks needs the board's `extra` too. Raises
        `InvalidBoardError` if play cannot reach the board.
        """
        rules, first = as_rules(rules), as_player(first, "first")
        if type(state) is not int:
            state = _module("ttt._formats.boards").as_state(state, rules)
        extra = _checked_extra(extra, rules)
        if rules is STANDARD and (known := _standard_boards.get((state, first))) is not None:
            return known
        reachability = _module("ttt.reachability")
        reachability.require_reachable(state, rules, first)
        board = new_board(state, rules, first, extra)
        if type(rules) is not Rules:
            reachability.require_order_of_play(_empty(rules, first), board)
        return board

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
        return board if first is _X else new_board(swap_colours(board.state), STANDARD, first)

    @classmethod
    def from_observation(cls, planes: Any, rules: Rules = STANDARD) -> "Board":
        """Return the board of a game that X began, from an environment's observation.

        `planes` has the shape ``(rows, cols, 2)``: the marks of the side to move, and then those
        of the other side. Raises `InvalidBoardError` if play cannot reach the board.
        """
        state = _module("ttt._formats.boards").observed_state(planes, as_rules(rules))
        return cls.from_state(state, rules)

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
        rules: Rules | None = None,
    ) -> "Board":
        """Read a board from text, row strings, nested or flat lists, or a NumPy array.

        `marks` gives your own signs for empty, X and O. ``first="either"`` is whoever can have
        begun, and X where both can. `rules` says which game it is, and so how large the board is.
        Raises `InvalidBoardError`, naming the cause, unless there is exactly one legal reading.

        >>> Board.parse([[1, -1, 0], [0, 1, 0], [0, 0, -1]], marks=(0, 1, -1))
        Board.parse('XO./.X./..O')
        """
        from ttt._formats.boards import read_board  # keeps `import ttt` quick

        rules = None if rules is None else as_rules(rules)
        return read_board(source, k, first, marks, None, gravity, exactly, rules)

    def cell_of(self, move: Move) -> int:
        """Return the cell that a legal move would fill. Raises `IllegalMoveError` as `play` does.

        >>> Board(Rules(6, 7, gravity=True)).cell_of("a")
        35
        """
        return cell_for_move(self.rules, self.state, legal_move(self, move))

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
        """Every set of cells that can win. The usual ones are rows, columns, then diagonals."""
        return line_index(self.rules).lines

    @property
    def index(self) -> int:
        """The board's place in `positions`; if O began, with the colours swapped.

        Raises `ValueError` beyond 3×3.
        """
        require_standard(self.rules, "index", "state")
        return _indexes()[x_first_state(self)]

    @property
    def notation(self) -> str:
        """The board as one line, such as ``"XO./.X./..O"``, which `parse` always reads back.

        For a class of your own, `parse` needs the `rules` too.
        """
        return _module("ttt._formats.notation").notation_of(self)  # type: ignore[no-any-return]

    def diagram(self) -> str:
        """Return the board as text, with labels that show what each move is called.

        >>> print(Board(Rules(3, 4)).play("b2").diagram())
          a b c d
        1 . . . .
        2 . X . .
        3 . . . .
        """
        from ttt._render.text import diagram

        return diagram(self)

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
        """Return each symmetry of the game as ``(board, moves)``, the identity first.

        New move ``i`` is old move ``moves[i]``, so ``policy[list(moves)]`` turns with the board.
        """
        rules, pairs = self.rules, []
        for cells in symmetries_of(rules):
            state, extra = self._mirrored(cells)
            pairs.append((new_board(state, rules, self.first, extra), cells[: rules.move_count]))
        return tuple(pairs)

    def canonical(self) -> "Board":
        """Return the one of `symmetries` with the lowest state."""
        state, extra = min(map(self._mirrored, symmetries_of(self.rules)))
        return new_board(state, self.rules, self.first, extra)

    def _mirrored(self, cells: Cells) -> tuple[int, int]:
        marks = cells_of(self)
        return packed([marks[old] for old in cells]), mirrored_extra(self, cells)

    # `BaseBoard` has the fields, `play`, indexing, hash and equality, and calls the methods below.
    # `play` calls `_legal_move` and then `_after`. That has `BaseBoard._with_marks` make the new
    # board, which calls `_judge` for its last two fields.

    def _legal_move(self, move: Move) -> int:
        return legal_move(self, move)

    def _cell_number(self, cell: Move) -> int:
        try:
            return as_cell(cell, self.rules)
        except IllegalMoveError as error:
            raise IndexError(str(error)) from None

    def _after(self, move: int) -> "Board":
        """Make a legal move. This defines play, and C does the same for the games that it knows."""
        rules, cell = self.rules, cell_for_move(self.rules, self.state, move)
        state = self.state | self.turn << 2 * cell
        if rules is STANDARD:  # the core judges these boards, and each is made only once
            return new_board(state, rules, self.first)
        index = line_index(rules)
        if self.winning_line:  # some games go on after a line
            line = index.first_full_line(state)
        else:
            line = index.line_through(state, self.turn, cell)
        return self._with_marks(state, extra_after(self, move), line, self._moves_left(move, cell))

    def _moves_left(self, move: int, cell: int) -> Cells | None:
        """Return the usual legal moves after a move, or ``None`` if the game has its own.

        Taking one move out of the old tuple is quicker than looking at every cell again.
        """
        if type(self.rules).legal_moves is not Rules.legal_moves:
            return None
        moves = self.legal_moves
        if cell != move:  # under gravity, a column stays open until its top cell is filled
            return moves
        place = moves.index(move)
        return moves[:place] + moves[place + 1 :]

    def _judge(self, moves: Cells | None) -> tuple[Player | None, Cells]:
        """Ask the rules who has won and, unless they are given, for the legal moves."""
        may_be_won = self.winning_line or type(self.rules).winner is not Rules.winner
        if may_be_won and (winner := winner_of(self)):
            return winner, ()
        return None, legal_moves_of(self) if moves is None else moves

    def __iter__(self) -> Iterator[Player | None]:
        return map(_OCCUPANTS.__getitem__, cells_of(self))

    def __len__(self) -> int:
        return self.rules.cell_count

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Board is immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("Board is immutable")

    def __init_subclass__(cls) -> NoReturn:
        raise TypeError(f"{cls.__name__} cannot inherit from Board; a new game subclasses Rules")

    def __reduce__(self) -> tuple[object, ...]:
        if type(self.rules) is Rules:
            return Board.parse, (self.notation,)
        return new_board, (self.state, self.rules, self.first, self.extra)

    def __str__(self) -> str:
        return "\n".join(map(" ".join, self.to_list(".XO")))

    def __repr__(self) -> str:
        is_built_in = _module("ttt._formats.notation").is_built_in(self.rules)
        rules = "" if is_built_in else f", rules={self.rules!r}"
        return f"Board.parse({self.notation!r}{rules})"

    def _repr_svg_(self) -> str:
        from ttt._render.notebook import board_svg

        return board_svg(self)

    def _repr_html_(self) -> str:  # a notebook that is not trusted shows no SVG
        from ttt._render.notebook import board_html

        return board_html(self)


def _make_empty(rules: Rules, first: Player) -> Board:
    path = next((path for path in _PATHS_OF_PLAY if serves(path, rules)), None)
    grid = rules.rows, rules.cols, rules.k, rules.gravity, rules.exactly
    return Board._start(rules, first, (Player.X, Player.O), grid, path)


@lru_cache(64)
def _empty(rules: Rules, first: Player) -> Board:
    return _standard_boards[0, first] if rules is STANDARD else _make_empty(rules, first)


# Each 3×3 position is one object, made when first met, which keeps what the C core said of it.
_standard_boards = {(0, first): _make_empty(STANDARD, first) for first in Player}
_EMPTY = _standard_boards[0, _X]


def new_board(state: int, rules: Rules, first: Player, extra: int = 0) -> Board:
    """Return the board for a position that is known to be reachable. Pickles name this."""
    if rules is not STANDARD:
        line = line_index(rules).first_full_line(state) if state else ()
        return _empty(rules, first)._with_marks(state, extra, line, None)
    if (known := _standard_boards.get((state, first))) is not None:
        return known
    mask = core.checkwin_player(state, X) or core.checkwin_player(state, O)
    line = tuple(cell for cell in range(CELLS) if mask >> cell & 1) if mask else ()
    board = _standard_boards[0, first]._with_marks(state, 0, line, None)
    return _standard_boards.setdefault((state, first), board)


@cache
def positions() -> tuple[Board, ...]:
    """Return the 5,478 positions of a 3×3 game that X began, in rising order of state."""
    boards: list[Board] = []
    layer = {Board()}
    while layer:
        boards += layer
        layer = {board.play(move) for board in layer for move in board.legal_moves}
    _standard_boards.update({(board.state, _X): board for board in boards})
    return tuple(sorted(boards, key=attrgetter("state")))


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


def cells_of(board: Board) -> bytes:
    """Return 0, 1 or 2 for each cell, which is how C takes a board of any size."""
    return board._cells()


def x_first_state(board: Board) -> int:
    """Return a board's state, with the colours swapped if O began."""
    return board.state if board.first is _X else swap_colours(board.state, board.rules.cell_count)


def last_cell_of(board: Board, move: int) -> int:
    """Return the cell that a move has just filled."""
    rules = board.rules
    return cell_for_move(rules, board.state, move) + rules.cols if rules.gravity else move


def completing_moves(board: Board, player: Player) -> Iterator[int]:
    """Yield the free moves that would complete a line for the player, if that player were next."""
    index = line_index(board.rules)
    for move in free_cells(board.state, board.rules.move_count):
        cell = cell_for_move(board.rules, board.state, move)
        if index.line_through(board.state | player << 2 * cell, player, cell):
            yield move


def cached_on_3x3(work_out: Callable[[Board], _Answer]) -> Callable[[Board], _Answer]:
    """Keep a function's answers where the positions are few enough."""
    table: dict[Board, _Answer] = {}

    @wraps(work_out)
    def answer(board: Board) -> _Answer:
        if board.rules is not STANDARD:
            return work_out(board)
        known = table.get(board)
        return table.setdefault(board, work_out(board)) if known is None else known

    return answer


def as_board(value: object) -> Board:
    if not isinstance(value, Board):
        hint = "pass its .board" if hasattr(value, "board") else "Board.parse reads one"
        if isinstance(value, Rules):
            hint = f"the empty one is Board({value})"
        raise TypeError(f"expected a Board, not {type(value).__name__}; {hint}")
    return value


def require_unfinished(value: object) -> Board:
    """Return the board, or raise `IllegalMoveError` if its game is over."""
    board = as_board(value)
    if board.is_over:
        ending = f"{board.winner} has won" if board.winner else "it is a draw"
        raise IllegalMoveError(f"the game is over: {ending}")
    return board


def legal_move(board: Board, given: object) -> int:
    """Return the number of a move in any of its forms, or raise `IllegalMoveError`."""
    if type(given) is int and given in board.legal_moves:
        return given
    move = as_move(given, require_unfinished(board).rules)
    if move not in board.legal_moves:
        name = f"{move} ({move_name(move, board.rules)})"
        raise IllegalMoveError(why_illegal(board, move, name))
    return move


def why_illegal(board: Board, move: int, name: str) -> str:
    """Return why a move, which is on the board and is called `name`, cannot be played now."""
    noun = "column" if board.rules.gravity else "cell"
    if not board[move]:
        return f"the rules do not allow {noun} {name} now"
    if board.rules.gravity:
        return f"column {name} is full"
    return f"cell {name} is already taken by {board[move]}"


def _checked_extra(extra: int | None, rules: Rules) -> int:
    if extra is None and has_extra(rules):
        raise InvalidBoardError(
            f"under {rules} a position is more than its marks, so a grid or a state alone does not "
            "give the board; keep the Board or its notation"
        )
    extra = 0 if extra is None else integer(extra, "extra")
    if not 0 <= extra <= (MOST_EXTRA if has_extra(rules) else 0):
        raise InvalidBoardError(f"under {rules} no board has {short_repr(extra)} as its extra")
    return extra
