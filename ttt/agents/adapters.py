"""What Kaggle's ConnectX hands a bot."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ttt._formats.moves import is_pair
from ttt._runtime.checks import integer, short_repr
from ttt.agents.protocol import Policy, as_agent, policy_of, read_move
from ttt.board import Board, require_unfinished, x_first_state
from ttt.errors import IllegalMoveError, UnreadableMoveError
from ttt.states import unpacked

# On Kaggle a move has these seconds, and whatever it takes beyond them comes out of a reserve.
_SECONDS_A_MOVE, _RESERVE = 2, 60
KAGGLE_MOVE_TIME = _SECONDS_A_MOVE + _RESERVE


class _Fields(dict[str, Any]):
    """Its keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no {name!r}, only {', '.join(self)}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def connectx_arguments(board: Board, move_time: float) -> tuple[_Fields, _Fields]:
    """Return the observation and the configuration. Bots count on it that mark 1 began."""
    rules = board.rules
    if not rules.gravity:
        raise ValueError("the connectx style is for rules with gravity=True")
    seconds = min(_SECONDS_A_MOVE, move_time / 2)
    reserve = min(_RESERVE, move_time - seconds)
    step = board.state.bit_count()
    observation = _Fields(
        board=list(unpacked(x_first_state(board), len(board))),
        mark=1 + step % 2,
        step=step,
        remainingOverageTime=reserve,
    )
    configuration = _Fields(
        rows=rules.rows,
        columns=rules.cols,
        inarow=rules.k,
        episodeSteps=1000,
        runTimeout=1200,
        actTimeout=seconds,
        timeout=seconds,  # this and the next are older names
        agentTimeout=reserve,
    )
    return observation, configuration


STYLES = ("rows", "flat", "text", "connectx")
MARKS = (" ", "X", "O")


def adapt(
    bot: Callable[..., Any],
    *,
    style: str = "rows",
    marks: Sequence[object] = MARKS,
    count_from: int = 0,
) -> "AdaptedAgent":
    """Make an agent of a bot that takes a list of ``"rows"``, a ``"flat"`` list or ``"text"``.

    `marks` are its signs for empty, X and O. If it requires a second argument, that is its own
    sign. The numbers that it returns, pairs included, count from `count_from`, 0 or 1. Its
    `policy`, if it has one, is adapted too. Under gravity, a ``"connectx"`` bot is called as Kaggle
    calls it: ``bot(observation, configuration)``.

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
    if style == "connectx" and signs not in (MARKS, (0, 1, 2)):
        raise ValueError("in the connectx style, the marks are always 0, 1 and 2")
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
        self._takes_two = self._wants_two(bot)

    def __call__(self, board: Board) -> int:
        """Return the bot's move. Raises `IllegalMoveError` if it is not legal."""
        given = self._ask(self._bot, self._takes_two, board)
        return self._read_from_one(given, board) if self._count_from else read_move(given, board)

    @property
    def policy(self) -> Policy:
        """The weight of each move. It is missing unless the bot has a policy too."""
        if (policy := policy_of(self._bot)) is None:
            raise AttributeError("an adapted bot has a policy only if the bot has one")
        return partial(self._weights, policy, self._wants_two(policy))

    def __repr__(self) -> str:
        return f"<ttt agent adapt({self._bot!r})>"

    def _weights(self, policy: Policy, takes_two: bool, board: Board) -> object:
        given = self._ask(policy, takes_two, board)
        if not (self._count_from and isinstance(given, Mapping)):
            return given
        return {self._read_from_one(move, board): w for move, w in given.items() if w != 0}

    def _wants_two(self, function: Callable[..., Any]) -> bool:
        if self._style == "connectx":  # it gets the configuration even if that has a default
            return _accepts(function, 2) or not _accepts(function, 1)
        return requires_two(function)

    def _ask(self, function: Callable[..., Any], takes_two: bool, board: Board) -> object:
        first, second = self._arguments(require_unfinished(board))
        return function(first, second) if takes_two else function(first)

    def _arguments(self, board: Board) -> tuple[object, object]:
        if self._style == "connectx":
            return connectx_arguments(board, self._move_time)
        seen: Any = board.to_list(self._marks) if self._style else board
        if self._style in ("flat", "text"):
            seen = [sign for row in seen for sign in row]
        return "".join(seen) if self._style == "text" else seen, self._marks[board.turn]

    @staticmethod
    def _read_from_one(given: object, board: Board) -> int:
        try:
            return read_move(_less_one(given), board)
        except UnreadableMoveError:
            return read_move(given, board)  # to quote the bot's own words
        except IllegalMoveError as error:
            told = tuple(map(int, given)) if is_pair(given) else given
            raise IllegalMoveError(f"it plays {told}, counting from 1; from 0, {error}") from None


def requires_two(function: Callable[..., Any]) -> bool:
    return _accepts(function, 2) and not _accepts(function, 1)


def _accepts(function: Callable[..., Any], arguments: int) -> bool:
    from inspect import signature  # slow to load

    try:
        signature(function).bind(*range(arguments))
    except (TypeError, ValueError):  # it does not, or it is written in C and does not tell
        return False
    return True


def _less_one(move: object) -> object:
    """Return a move as it counts from 0. A name such as b2 stays as it is."""
    if isinstance(move, str):
        is_name = any(map(str.isalpha, move))
        return move if is_name else re.sub(r"-?[0-9]{1,9}", lambda n: str(int(n[0]) - 1), move)
    if is_pair(move):
        return tuple(map(_less_one, move))
    with suppress(TypeError):
        return integer(move, "move") - 1
    return move
