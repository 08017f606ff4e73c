"""The modules of whichever backend is active.

Type checkers see the Python side. A test holds the C side to the same signatures.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from ttt.backends import active

__all__ = ["bulk", "core", "mnk", "prover"]

if TYPE_CHECKING:
    import ttt.backends.python as core
    import ttt.backends.python._bulk as bulk
    import ttt.backends.python._mnk as mnk
    import ttt.backends.python._prover as prover
else:

    def __getattr__(name: str) -> ModuleType:
        """Load a module when it is first asked for, so that 3×3 does not pay for the rest."""
        if name not in __all__:
            raise AttributeError(name)
        part = "" if name == "core" else f"._{name}"
        return globals().setdefault(name, import_module(f"ttt.backends.{active()}{part}"))
