"""Makes agents of bots that were written for other boards: lists, text, Kaggle's, or arrays."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ttt._formats.options import MoveLabels
from ttt._runtime.checks import integer, require_extra, short_repr
from ttt.agents.protocol import Policy, as_agent, policy_of, read_move
from ttt.backends import chosen
from ttt.backends.fast_paths import serves
from ttt.board import Board, cells_of, legal_move, require_unfinished, why_illegal, x_first_state
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.player import Player
from ttt.rules import Rules
from ttt.states import unpacked

if TYPE_CHECKING:
    from numpy.typing import NDArray


STYLES = ("rows", "flat", "text", "cs50", "connectx")
MARKS = (" ", "X", "O")

# On Kaggle, whatever a move takes beyond these seconds comes out of the game's overage time.
_SECONDS_A_MOVE, _OVERAGE = 2, 60
KAGGLE_MOVE_TIME = _SECONDS_A_MOVE + _OVERAGE

_FIXED_MARKS = {"cs50": (None, "X", "O"), "connectx": (0, 1, 2)}
_FROM_ONE = MoveLabels(count_from=1)


def adapt(
    bot: Callable[..., Any],
    *,
    style: str = "rows",
    marks: Sequence[object] = MARKS,
    count_from: int = 0,
) -> "AdaptedAgent":
    """Make an agent of a bot that takes a list of ``"rows"``, a ``"flat"`` list or ``"text"``.

    `marks` are its signs for empty, X and O. A bot that requires a second argument is passed its
    own sign. The numbers that it returns, pairs included, count from `count_from`, 0 or 1. Its
    `policy`, if it has one, is adapted too.

    A ``"cs50"`` bot gets rows of ``None``, ``"X"`` and ``"O"``, in which X always began. Under
    gravity, a ``"connectx"`` bot is called as Kaggle calls it: ``bot(observation, configuration)``.

    >>> from ttt import Board
    >>> adapt(lambda cells: cells.index(" ") + 1, style="text", count_from=1)(Board().play(0))
    1
    """
    if style not in STYLES:
        raise ValueError(f"style must be one of {', '.join(STYLES)}, not {short_repr(style)}")
    if integer(count_from, "count_from") not in (0, 1):
        raise ValueError(f"count_from must be 0 or 1, not {short_repr(count_from)}")
    return AdaptedAgent(bot, style, checked_marks(marks, style), count_from)


def checked_marks(marks: Sequence[object], style: str | None) -> tuple[object, ...]:
    signs = tuple(map(str, marks) if style == "text" else marks)
    if len(signs) != 3 or any(signs.count(sign) > 1 for sign in signs):
        raise ValueError("marks must be three signs that differ: for empty, X and O")
    if style == "text" and any(len(str(sign)) != 1 for sign in signs):
        raise ValueError("in the text style, each of the marks must be one character")
    if fixed := _FIXED_MARKS.get(style or ""):
        if signs not in (MARKS, fixed):
            empty, x, o = fixed
            raise ValueError(f"in the {style} style, the marks are always {empty}, {x} and {o}")
        return fixed
    return signs


class AdaptedAgent:
    """The agent that `adapt` returns."""

    def __init__(
        self,
        bot: Callable[..., Any],
        style: str | None,
        marks: tuple[object, ...],
        count_from: int,
        move_time: float = KAGGLE_MOVE_TIME,
    ) -> None:
        """With no `style`, the bot takes a `Board`. Only a ConnectX bot is told its `move_time`."""
        self._bot, self._style, self._marks = as_agent(bot), style, marks
        self._count_from, self._move_time = count_from, move_time
        self._takes_two = requires_two(bot)

    def __call__(self, board: Board) -> int:
        """Return the bot's move. Raises `IllegalMoveError` if it is not legal."""
        given = self._ask(self._bot, self._takes_two, board)
        if self._style == "connectx":
            given = as_column(given)
        return _read_from_one(given, board) if self._count_from else read_move(given, board)

    @property
    def policy(self) -> Policy:
        """The weight of each move. It is missing unless the bot has a policy too."""
        if (policy := policy_of(self._bot)) is None:
            raise AttributeError("an adapted bot has a policy only if the bot has one")
        return partial(self._weights, policy, requires_two(policy))

    def __repr__(self) -> str:
        return f"<ttt agent adapt({self._bot!r})>"

    @cached_property
    def _kaggle_clock(self) -> "KaggleClock":
        return KaggleClock(self._move_time)

    def _weights(self, policy: Policy, takes_two: bool, board: Board) -> object:
        given = self._ask(policy, takes_two, board)
        if not (self._count_from and isinstance(given, Mapping)):
            return given
        return {
            _read_from_one(move, board): weight for move, weight in given.items() if weight != 0
        }

    def _ask(self, function: Callable[..., Any], takes_two: bool, board: Board) -> object:
        if self._style == "connectx":
            return self._kaggle_clock.ask(function, require_unfinished(board))
        empty, x, o = self._marks
        swaps_sides = self._style == "cs50" and board.first is Player.O
        marks = (empty, o, x) if swaps_sides else self._marks
        seen: Any = require_unfinished(board)
        if self._style:
            seen = board.to_list(marks)
        if self._style in ("flat", "text"):
            seen = [sign for row in seen for sign in row]
        if self._style == "text":
            seen = "".join(seen)
        return function(seen, marks[board.turn]) if takes_two else function(seen)


def requires_two(function: Callable[..., Any]) -> bool:
    return _accepts(function, 2) and not _accepts(function, 1)


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    from inspect import signature  # slow to load

    try:
        signature(function).bind(*range(arguments))
    except (TypeError, ValueError):  # it does not, or it is written in C and does not tell
        return False
    return True


def _read_from_one(given: Any, board: Board) -> int:
    """Return the legal move that a bot means. An error counts from 1, as the bot does."""
    rules = board.rules
    if isinstance(given, str):
        text = given
    elif getattr(given, "shape", ()) != () or isinstance(given, tuple | list):
        text = f"({', '.join(short_repr(integer(part, 'each part of a move')) for part in given)})"
    elif hasattr(given, "__index__"):
        text = short_repr(integer(given, "move"))
    else:
        return read_move(given, board)  # which says what a move is
    try:
        move = _FROM_ONE.read(text, rules)
    except IllegalMoveError as error:
        raise type(error)(f"counting from 1, {error}") from None
    if move not in board.legal_moves:
        name = f"{move + 1} ({_FROM_ONE.name(move, rules)})"
        raise IllegalMoveError(why_illegal(board, move, name))
    return move


# A ConnectX bot is called as Kaggle calls it, so one which Kaggle would forfeit fails here too.


class _Struct(dict[str, Any]):
    """Its keys are attributes too. As on Kaggle, a key that is set later is not."""

    def __init__(self, **fields: object) -> None:
        super().__init__(fields)
        vars(self).update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = vars(self)[name] = value


def require_connectx(rules: Rules) -> None:
    if type(rules) is not Rules:
        raise ValueError(f"a ConnectX bot cannot play {type(rules).__name__}")
    if not rules.gravity:
        raise ValueError("the connectx style is for rules with gravity=True")


class KaggleClock:
    """Calls a bot, and keeps each side's overage time. No move may take more than `move_time`."""

    def __init__(self, move_time: float) -> None:
        self._seconds = min(_SECONDS_A_MOVE, move_time / 2)
        self._overage = min(_OVERAGE, move_time - self._seconds)
        self._games: dict[int, tuple[bytes, float]] = {}  # by mark: the last board, and time left

    def ask(self, bot: Callable[..., object], board: Board) -> object:
        """Return the bot's answer. Raises `TimeoutError` when it has used up its overage time."""
        require_connectx(rules := board.rules)
        cells, step = unpacked(x_first_state(board), len(board)), board.state.bit_count()
        mark = 1 + step % 2  # bots count on it that mark 1 began
        last, left = self._games.get(mark, (cells, 0))
        if not _is_next_turn(last, cells):
            left = self._overage
        observation = _Struct(board=list(cells), mark=mark, step=step, remainingOverageTime=left)
        configuration = _Struct(
            rows=rules.rows,
            columns=rules.cols,
            inarow=rules.k,
            episodeSteps=1000,
            runTimeout=1200,
            actTimeout=self._seconds,
            timeout=self._seconds,  # this and the next are older names
            agentTimeout=self._overage,
        )
        start = perf_counter()
        answer = _call(bot, observation, configuration)
        left -= max(perf_counter() - start - self._seconds, 0)
        if left < 0:
            raise TimeoutError(
                f"it used up the game's {self._overage:g} s of overage time, "
                f"beyond {self._seconds:g} s a move"
            )
        self._games[mark] = cells, left
        return answer


def as_column(answer: object) -> int:
    """Return the column that Kaggle would take an answer for."""
    if answer is None:
        return 0
    if isinstance(answer, bool) or not isinstance(answer, int):
        raise UnreadableMoveError(
            f"Kaggle takes only a plain int, not {type(answer).__name__}: return int(column)"
        )
    return int(answer)


class Submission:
    """The last callable of a file. Kaggle runs the file afresh for each game, and so does this."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        self._bot = self._load()
        self._last: list[int] | None = None  # the board that it was last asked about

    def __call__(self, observation: _Struct, configuration: _Struct) -> object:
        if self._last is not None and not _is_next_turn(self._last, observation["board"]):
            self._bot = self._load()
        self._last = observation["board"].copy()
        configuration["__raw_path__"] = self._path
        return _call(self._bot, observation, configuration)

    def _load(self) -> Callable[..., object]:
        variables: dict[str, Any] = {}  # Kaggle sets neither __file__ nor __name__
        with open(self._path, "rb") as file:
            exec(compile(file.read(), self._path, "exec"), variables)
        callables: list[Callable[..., object]] = list(filter(callable, variables.values()))
        if not callables:
            raise ValueError("it defines no function")
        return callables[-1]


def _call(bot: Callable[..., object], *arguments: object) -> object:
    """Kaggle passes a function only as many arguments as it names."""
    code = getattr(bot, "__code__", None)
    return bot(*arguments[: code.co_argcount] if code else arguments)


def _is_next_turn(before: Sequence[int], after: Sequence[int]) -> bool:
    """Return whether two marks have been added, and nothing else has changed."""
    changed = [old for old, new in zip(before, after, strict=False) if old != new]
    return len(before) == len(after) and changed == [0, 0]


# A batched agent answers for many games in one call, on arrays. NumPy loads when one is asked.

BOARDS_A_CALL = 256


class BatchedAgent:
    """The agent that `batched` returns."""

    def __init__(self, function: Callable[[Any, Any], Any]) -> None:
        self._function = function

    def __call__(self, board: Board) -> int:
        """Return the move for one board. Raises `IllegalMoveError` on a finished one."""
        answer = self._function(*observe([require_unfinished(board)]))
        (action,) = checked_actions(answer, 1).tolist()
        return legal_move(board, action)

    def __repr__(self) -> str:
        return f"<ttt agent batched({self._function!r})>"


def batched(function: Callable[[Any, Any], Any]) -> BatchedAgent:
    """Make an agent of ``function(observations, masks) -> actions``, such as a network.

    It gets the arrays of `ttt.batch.observe` for `n` unfinished games, and returns `n` integers.
    The vector environment, `simulate`, `tournament` and `audit` give it many games at once.

    >>> from ttt import Board
    >>> first_free = batched(lambda observations, masks: masks.argmax(axis=1))
    >>> first_free(Board().play(0))
    1
    """
    require_extra("agents.batched", "numpy", "numpy")
    if not callable(function):
        raise TypeError(
            f"batched takes a function of observations and masks, not {short_repr(function)}"
        )
    return BatchedAgent(function)


def observe(boards: Sequence[Board]) -> "tuple[NDArray[Any], NDArray[Any]]":
    """Return the observations and the masks of some unfinished boards with the same rules."""
    import numpy as np

    n, rules = len(boards), boards[0].rules
    observations = np.empty((n, rules.rows, rules.cols, 2), np.int8)
    masks = np.zeros((n, rules.move_count), np.int8)
    if serves("grid", rules):
        cells = b"".join([unpacked(x_first_state(board), len(board)) for board in boards])
        chosen.mnk.observe(rules, cells, observations.ravel(), masks.ravel())
        return observations, masks
    for board, observation, mask in zip(boards, observations, masks, strict=True):
        marks = np.frombuffer(cells_of(board), np.int8).reshape(rules.rows, rules.cols, 1)
        observation[:] = marks == (board.turn, board.turn.other)
        mask[list(board.legal_moves)] = 1
    return observations, masks


def checked_actions(given: Any, n: int) -> "NDArray[Any]":
    """Return an answer for `n` games as a NumPy array. Its moves need not be legal."""
    import numpy as np

    # NumPy cannot read a tensor that is on another device, but `tolist` fetches it.
    is_foreign = hasattr(given, "tolist") and not isinstance(given, np.ndarray)
    try:
        actions = np.asarray(given.tolist() if is_foreign else given)
    except ValueError:  # ragged, as a pair of actions and something else is
        actions = np.asarray(None)
    if actions.shape != (n,):
        wanted = f"an action for each of its {n} games" if n > 1 else "an action for its one game"
        found = actions.shape if actions.ndim else short_repr(given)
        raise ValueError(f"a batched agent must return {wanted}, in the shape {(n,)}, not {found}")
    if actions.dtype.kind not in "iu":
        raise TypeError(f"a batched agent's actions must be integers, not {actions.dtype}")
    return actions


def legal_in_game(action: int, board: Board, game: int) -> int:
    """Return the action, or raise `IllegalMoveError`, naming the game."""
    try:
        return legal_move(board, action)
    except IllegalMoveError as error:
        culprit = f"{board.turn}'s agent, in game {game}, on {board.notation}"
        raise IllegalMoveError(f"{culprit}: {error}") from None
