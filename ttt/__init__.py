"""Exact, fast tic-tac-toe: a whole board in one integer.

>>> board = Board().play(6)
>>> board.play(ai_move(board))[1, 1]
Player.O
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from ttt._runtime import migrations as _migrations
from ttt.board import Board, ai_move, positions
from ttt.errors import (
    IllegalMoveError,
    InvalidBoardError,
    InvalidRulesError,
    OutOfReachError,
    UnreadableMoveError,
)
from ttt.player import Player
from ttt.rules import Rules
from ttt.solver import Outcome, Solution, analyze, best_move, solve

__version__ = "2.0.0"

_migrations.install()

__all__ = [
    "Audit",
    "Blunder",
    "Board",
    "Game",
    "IllegalMoveError",
    "InvalidBoardError",
    "InvalidCertificateError",
    "InvalidRulesError",
    "OutOfReachError",
    "Outcome",
    "Player",
    "Proof",
    "Review",
    "Rules",
    "Solution",
    "Standings",
    "Tally",
    "UnreadableMoveError",
    "Verdict",
    "ai_move",
    "analyze",
    "audit",
    "best_line",
    "best_move",
    "certify",
    "openings",
    "positions",
    "prove",
    "puzzles",
    "read_games",
    "review",
    "simulate",
    "solve",
    "tournament",
    "values",
    "verify",
    "write_games",
]

# The upper layers load when first used, so they cost nothing to a program that needs none.
_LAZY = {
    **dict.fromkeys(["agents", "batch", "core", "encodings", "envs", "tui", "variants"], ()),
    "proof.certificates": ("certify", "verify"),
    "_formats.records": ("read_games", "write_games"),
    "auditing": ("Audit", "Blunder", "Review", "Verdict", "audit", "puzzles", "review"),
    "checker": ("InvalidCertificateError",),
    "game": ("Game",),
    "proof": ("Proof", "best_line", "prove", "values"),
    "simulation": ("Standings", "Tally", "openings", "simulate", "tournament"),
}

if TYPE_CHECKING:
    from ttt._formats.records import read_games, write_games
    from ttt.auditing import Audit, Blunder, Review, Verdict, audit, puzzles, review
    from ttt.checker import InvalidCertificateError
    from ttt.game import Game
    from ttt.proof import Proof, best_line, prove, values
    from ttt.proof.certificates import certify, verify
    from ttt.simulation import Standings, Tally, openings, simulate, tournament
else:

    def __getattr__(name: str) -> object:
        if name in _LAZY:
            return _import_module(f"ttt.{name}")
        for home, names in _LAZY.items():
            if name in names:
                return globals().setdefault(name, getattr(_import_module(f"ttt.{home}"), name))
        raise AttributeError(f"module 'ttt' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
