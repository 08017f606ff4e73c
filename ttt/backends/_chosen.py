"""The seam: the modules of whichever side is active.

Type checkers see the Python side. A test holds the C side to the same signatures.
"""

from typing import TYPE_CHECKING

from ttt.backends import active

__all__ = ["batch", "core", "perfect", "playout", "search", "selfplay"]

if TYPE_CHECKING or active() == "python":
    import ttt.backends.python as core
    import ttt.backends.python._batch as batch
    import ttt.backends.python._perfect as perfect
    import ttt.backends.python._playout as playout
    import ttt.backends.python._search as search
    import ttt.backends.python._selfplay as selfplay
else:
    import ttt.backends.c as core
    import ttt.backends.c._batch as batch
    import ttt.backends.c._perfect as perfect
    import ttt.backends.c._playout as playout
    import ttt.backends.c._search as search
    import ttt.backends.c._selfplay as selfplay
