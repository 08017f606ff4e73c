"""Finds the agent that a command line names."""

import os
import sys
from functools import reduce
from importlib import import_module

from ttt._checks import shown
from ttt._policies import Agent, as_agent

HELP = "a built-in agent's name, module:callable or file.py:callable"


def load_agent(name: str) -> Agent | str:
    """Return the callable for ``module:callable``. Any other name is left to the library."""
    module, colon, path = name.rpartition(":")
    if not colon:
        if name.endswith(".py"):
            raise ValueError(f"name the callable too, as in {shown(name + ':play')}")
        return name
    folder, module = os.path.split(module.removesuffix(".py"))
    for place in (os.getcwd(), os.path.abspath(folder)):
        if place not in sys.path:
            sys.path.insert(0, place)
    try:
        found = reduce(getattr, path.split("."), import_module(module))
        # A class is not an agent, but its instance is.
        return as_agent(found() if isinstance(found, type) else found)
    except (Exception, SystemExit) as error:
        raise ValueError(f"cannot load {shown(name)}: {type(error).__name__}: {error}") from None
