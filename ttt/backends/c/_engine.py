"""The earlier name of `engine`."""

from ttt.backends.c.engine import NODES_PER_MILLISECOND, new_exhaustive_search, new_search

__all__ = ["NODES_PER_MILLISECOND", "new_exhaustive_search", "new_search"]
