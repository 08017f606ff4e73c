"""The terminal game, for your own curses program.

``curses.wrapper(ttt.tui.run)`` is a whole program. `GameView` is the same game in one window of
yours, driven by your own loop.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ttt._runtime.checks import short_repr
from ttt._runtime.files import FilePath, replacing, require_replaceable
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules
from ttt.tui.controls import builtin_opponents

__all__ = ["GameView", "SaveFile", "run"]

if TYPE_CHECKING:
    from ttt.tui.loop import run
    from ttt.tui.view import GameView
else:
    # Line mode lives in this package too, and must load where curses does not.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ttt.tui' has no attribute {name!r}")
        try:
            import curses  # noqa: F401
        except ImportError as error:
            raise ImportError(
                f"ttt.tui.{name} needs the curses module; on Windows, pip install windows-curses"
            ) from error
        from ttt.tui import loop, view

        return loop.run if name == "run" else view.GameView

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


_MOST_BYTES = 1 << 20  # enough for `Game.from_json` to see that a file is too long


class SaveFile:
    """A file in which a view keeps its game. If the file exists, the view resumes that game.

    A save never names code to run, so a game of your own needs its `rules`. Raises `ValueError`
    if the file holds anything but a saved game.

    What another process has written is never overwritten. The game is then kept beside it, as in
    ``game-2.json``, and `path` changes to that name. `problem` says when this has happened or the
    last write has failed, and is otherwise empty.
    """

    path: str
    """The full path of the file that the game is written to."""

    game: Game | None
    """The game that was last read or written, or ``None`` if there is no file yet."""

    side: Player | None
    """The person's side, if the file named one when it was opened."""

    opponent: str | None
    """The built-in opponent's name, if the file named one when it was opened."""

    def __init__(self, path: FilePath, rules: Rules | None = None) -> None:
        require_replaceable(path)
        self.path = self._first_path = os.path.realpath(path)  # a bot may change the folder
        self.game = self.side = self.opponent = None
        self._failure = ""
        self._content = _read(self.path)
        if self._content is not None:
            try:
                self._resume(Game.from_json(self._content, rules=rules))
            except ValueError as error:
                raise ValueError(f"cannot resume {os.fspath(path)}: {error}") from None

    @property
    def problem(self) -> str:
        """Why the game is not in the file that was asked for, or ``""`` if it is."""
        if self._failure or self.path == self._first_path:
            return self._failure
        asked, used = map(os.path.basename, (self._first_path, self.path))
        return f"another program changed {asked}, so this game is saved in {used}"

    def write(self, game: Game, side: Player, opponent: str) -> None:
        """Save a game. A failure only sets `problem`, so that play can go on."""
        tagged = game.copy()
        tagged.tags["side"] = side.name
        if opponent in builtin_opponents(game.start.rules):
            tagged.tags["opponent"] = opponent
        try:
            content = f"{tagged.to_json()}\n".encode()
            with _locked(self.path):
                if _read(self.path) not in (None, self._content):
                    self.path, self._content = _new_file_beside(self._first_path), b""
                with replacing(self.path) as file:
                    file.write(content)
        except (OSError, ValueError) as error:
            self._failure = f"cannot save to {self.path}: {getattr(error, 'strerror', error)}"
        else:
            self.game, self._content, self._failure = game.copy(), content, ""

    def _resume(self, game: Game) -> None:
        side, opponent = game.tags.pop("side", None), game.tags.pop("opponent", None)
        if side not in (None, "X", "O"):
            raise ValueError(f"its side must be X or O, not {short_repr(side)}")
        if opponent not in (None, *builtin_opponents(game.start.rules)):
            raise ValueError(f"no built-in opponent for its rules is named {short_repr(opponent)}")
        self.game, self.side, self.opponent = game, side and Player[side], opponent


def _read(path: str) -> bytes | None:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file.read(_MOST_BYTES)
    return None


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Keep another game from saving between our look at the file and our write."""
    if sys.platform == "win32" or not os.path.exists(path):
        yield
        return
    import fcntl

    with open(path, "r+b") as file:
        with suppress(OSError):  # some network disks have no locks
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _new_file_beside(path: str) -> str:
    """Create an empty file, so that no other game can choose the same name, and return that."""
    stem, suffix = os.path.splitext(path)
    number = 2
    while True:
        with suppress(FileExistsError), open(f"{stem}-{number}{suffix}", "xb") as file:
            return file.name
        number += 1
