"""Calls a bot as Kaggle's ConnectX does, so that one which Kaggle would forfeit fails here."""

import os
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from ttt.board import Board, x_first_state
from ttt.errors import UnreadableMoveError
from ttt.rules import Rules
from ttt.states import unpacked

# A move has these seconds. Whatever it takes beyond them comes out of the game's overage time.
_SECONDS_A_MOVE, _OVERAGE = 2, 60
KAGGLE_MOVE_TIME = _SECONDS_A_MOVE + _OVERAGE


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
        bot: Callable[..., object] | None = next(
            filter(callable, reversed(variables.values())), None
        )
        if bot is None:
            raise ValueError("it defines no function")
        return bot


def _call(bot: Callable[..., object], *arguments: object) -> object:
    """Kaggle passes a function only as many arguments as it names."""
    code = getattr(bot, "__code__", None)
    return bot(*arguments[: code.co_argcount] if code else arguments)


def _is_next_turn(before: Sequence[int], after: Sequence[int]) -> bool:
    """Return whether two marks have been added, and nothing else has changed."""
    changed = [old for old, new in zip(before, after, strict=False) if old != new]
    return len(before) == len(after) and changed == [0, 0]
