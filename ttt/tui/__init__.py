"""The terminal game, for your own curses program.

``curses.wrapper(ttt.tui.run)`` is a whole program. `GameView` is the same game in one window of
yours, driven by your own loop.
"""

from typing import TYPE_CHECKING

from ttt.tui.files import SaveFile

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
        from ttt.tui.loop import run
        from ttt.tui.view import GameView

        globals().update(GameView=GameView, run=run)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
