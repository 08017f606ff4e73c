"""The choice between the C core and its pure-Python twin.

`ttt.backends.c` and `ttt.backends.python` both offer the seven functions of `ttt.core`, with no
argument checks.
"""

import os
import warnings
from importlib import import_module
from types import ModuleType

__all__ = ["active"]


def _choose() -> str:
    wanted = os.environ.get("TTT_BACKEND", "")
    if wanted not in ("", "c", "python"):
        raise ValueError(f"TTT_BACKEND must be 'c', 'python' or empty, not {wanted!r}")
    if wanted == "python":
        return "python"
    try:
        import_module("ttt.backends.c")
        import_module("ttt.backends.c.native_board")
    except ImportError as error:
        reason = f"ttt's C extension did not load ({error})"
        if wanted == "c":
            raise ImportError(f"{reason}, and TTT_BACKEND=c requires it") from error
        warnings.warn(
            f"{reason}, so ttt runs on pure Python. For speed, get a C compiler and repeat your "
            "pip install with --force-reinstall --no-cache-dir (in a checkout, with -e too). "
            "Or set TTT_BACKEND=python to silence this.",
            RuntimeWarning,
            stacklevel=1,
        )
        return "python"
    return "c"


_ACTIVE = _choose()


def active() -> str:
    """Return the backend in use: ``"c"`` or ``"python"``."""
    return _ACTIVE


def __getattr__(name: str) -> ModuleType:
    if name in ("c", "python"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
