"""The seam: the modules of whichever side is active.

Type checkers see the Python side. A test holds the C side to the same signatures.
"""

from typing import TYPE_CHECKING

from ttt.backends import active

__all__ = ["batch", "core", "perfect", "search"]

if TYPE_CHECKING or active() == "python":
    import ttt.backends.python as core
    import ttt.backends.python._batch as batch
    import ttt.backends.python._perfect as perfect
    import ttt.backends.python._search as search
else:
    import ttt.backends.c as core
    import ttt.backends.c._batch as batch
    import ttt.backends.c._perfect as perfect
    import ttt.backends.c._search as search
