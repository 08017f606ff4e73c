"""The earlier home of `Certifier`."""

from ttt.backends.c._prover import Certifier

__all__ = ["Certifier"]
