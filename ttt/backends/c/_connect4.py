"""The earlier name of `connect4`."""

from ttt.backends.c.connect4 import Solver

__all__ = ["Solver"]
