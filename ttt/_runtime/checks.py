"""Argument checks that every layer shares."""

from enum import Enum
from operator import index
from typing import Any

_LONGEST_ECHO = 40


def short_repr(value: object) -> str:
    """Return a value as an error message may echo it: short, with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a number of {value.bit_length()} bits"
    if isinstance(value, str):
        return repr(value[:_LONGEST_ECHO]) + "..." * (len(value) > _LONGEST_ECHO)
    if value is None or isinstance(value, int | float):
        return str(value)
    return f"a value of type {type(value).__name__}"


def escaped(text: str) -> str:
    """Return text that a terminal will show and not obey."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def integer(value: Any, name: str) -> int:
    """Return any integer type as an `int`. A bool or a `Player` is a mix-up, not a number."""
    if not isinstance(value, bool | Enum) and type(value).__name__ not in ("bool", "bool_"):
        try:
            return index(value)
        except TypeError:
            pass
    raise TypeError(f"{name} must be an integer, not {type(value).__name__}")


def flag(value: object, name: str) -> bool:
    if value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {short_repr(value)}")
    return bool(value)


def at_least(lowest: int, value: object, name: str) -> int:
    number = integer(value, name)
    if number < lowest:
        raise ValueError(f"{name} must be at least {lowest}, not {short_repr(number)}")
    return number


def optional_seed(seed: object) -> int | None:
    return None if seed is None else integer(seed, "seed")


def require_extra(module: str, extra: str, *packages: str) -> None:
    from importlib.util import find_spec  # keeps `import ttt` quick

    for package in packages:
        if find_spec(package) is None:
            raise ModuleNotFoundError(
                f"{module} needs {package}: install ttt's '{extra}' extra, "
                f"as with pip install -e '.[{extra}]' in a checkout",
                name=package,
            )
