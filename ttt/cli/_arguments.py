"""The argument parser, and the options that several commands share."""

import argparse
import functools
import os
import re
from typing import Any, NoReturn

from ttt._formats.options import MoveLabels, RulesOptions
from ttt._hosting import import_rules_file
from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.process import Terminated
from ttt.board import Board
from ttt.player import Player, as_player
from ttt.rules import Rules

# A word that starts with a dash is an option only if it holds a letter that no board does.
_OPTION = re.compile(r"--?(?=[a-z-]*[ac-np-wyz])[a-z][a-z-]*(=.*)?|--?", re.DOTALL)

# The names of `ttt.variants`, which most commands need not load.
_GAMES = "tic-tac-toe, connect4, gomoku, misere, qubic, ultimate, ultimate-codingame"


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, **options: Any) -> None:
        super().__init__(
            prog,
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # an abbreviation would break when an option is added
            **options,
        )

    def parse_words(self, words: list[str]) -> argparse.Namespace:
        """Parse, taking words such as ``--X-O----`` and ``-1,0,1`` as values, not options."""
        shield = "\0"  # no real argument holds it
        shielded = [
            shield + word if word.startswith("-") and not _OPTION.fullmatch(word) else word
            for word in words
        ]
        for action in self._actions:
            if action.nargs != 0:
                convert = action.type if callable(action.type) else str
                action.type = functools.wraps(convert, updated=())(
                    lambda word, convert=convert: convert(word.removeprefix(shield))
                )
        arguments = self.parse_args(shielded)
        arguments.parser = self
        return arguments

    def error(self, message: str) -> NoReturn:
        super().error(escaped(message.replace("\\x00", "").replace("\0", "")))

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help="print JSON")

    def add_first(self) -> None:
        self.add_argument("--first", type=player, metavar="x|o", help="who begins (default: x)")

    def add_rows_from(self, group: argparse._ArgumentGroup | None = None) -> None:
        (group or self).add_argument(
            "--rows-from",
            choices=("top", "bottom"),
            metavar="top|bottom",
            help="where row 1 is (default: top, but bottom for SGF and PlayOK records)",
        )

    def add_force(self) -> None:
        """Add the option that `require_free_path` reads."""
        self.add_argument("--force", action="store_true", help="replace a file that already exists")

    def add_rules(self) -> None:
        """Add the options that `rules_options` and `chosen_rules` read."""
        group = self.add_argument_group("choosing the game")
        group.add_argument(
            "--game", type=game, metavar="NAME", help=f"{_GAMES}, or your own as FILE.py:CLASS"
        )
        group.add_argument(
            "--size",
            type=size,
            metavar="ROWSxCOLS",
            help="the size of the board (default: 3x3; 6x7 with --gravity; 15x15 with --exactly)",
        )
        group.add_argument(
            "--k",
            type=int,
            help="how many marks in a row win (default: the shorter side, "
            "but at most 4 with --gravity, and 5 beyond 64 cells)",
        )
        flag = group.add_mutually_exclusive_group().add_argument
        flag("--gravity", action="store_true", help="a move is a column, as in Connect Four")
        flag("--exactly", action="store_true", help="a run longer than k does not win")


def rules_options(arguments: argparse.Namespace) -> RulesOptions:
    return RulesOptions(*(getattr(arguments, name) for name in RulesOptions._fields))


def chosen_rules(arguments: argparse.Namespace) -> Rules:
    """Return the rules that the options describe, which are those of 3×3 if there are none."""
    try:
        return rules_options(arguments).rules()
    except ValueError as error:
        parser: Parser = arguments.parser
        parser.error(str(error))


def move_labels(arguments: argparse.Namespace, rows_from: str = "top") -> MoveLabels:
    """Return how moves are written for this user. `rows_from` serves if they did not say."""
    given = vars(arguments)
    return MoveLabels(given.get("count_from") or 0, given.get("rows_from") or rows_from)


def require_free_path(arguments: argparse.Namespace, path: str | None) -> None:
    """Refuse an output file that holds something, unless ``--force`` was given."""
    if path is None or arguments.force or not os.path.isfile(path):
        return
    from ttt._runtime.files import is_stream  # few commands write a file

    if os.path.getsize(path) and not is_stream(path):
        raise ValueError(f"{path} already exists; give --force to replace it")


def first_board(arguments: argparse.Namespace) -> Board:
    return Board(chosen_rules(arguments), first=arguments.first or Player.X)


def player(word: str) -> Player:
    try:
        return as_player(word)
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose x or o, not {short_repr(word)}") from None


def game(word: str) -> Rules:
    """Return the rules for ``--game NAME`` or ``--game FILE.py:CLASS``."""
    from ttt import variants

    path, _, name = word.rpartition(":")
    if path.lower().endswith(".py"):
        return _own_rules(path, name)
    try:
        return variants.named(word)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{error}, or give FILE.py:CLASS") from None


def _own_rules(path: str, name: str) -> Rules:
    if not os.path.isfile(path):
        raise argparse.ArgumentTypeError(f"there is no file {path}")
    try:
        found = getattr(import_rules_file(path), name, None)
        rules = found() if isinstance(found, type) and issubclass(found, Rules) else found
    except Terminated:
        raise
    except (Exception, SystemExit) as error:
        raise argparse.ArgumentTypeError(
            f"cannot load {name} from {path}: {type(error).__name__}: {error}"
        ) from None
    if not isinstance(rules, Rules):
        raise argparse.ArgumentTypeError(
            f"{path} has no subclass of ttt.Rules named {short_repr(name)}"
        )
    return rules


def size(word: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:[xX×]([0-9]{1,9}))?", word)
    if not match:
        raise argparse.ArgumentTypeError(
            f"write rows and columns as in 5x5, not {short_repr(word)}"
        )
    return int(match[1]), int(match[2] or match[1])


def count(word: str) -> int:
    if not re.fullmatch(r"[0-9][0-9_]{0,24}", word) or int(word) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number from 1, not {short_repr(word)}")
    return int(word)


def seconds(word: str) -> float:
    if not float(word) > 0:
        raise argparse.ArgumentTypeError(
            f"give a number of seconds above 0, not {short_repr(word)}"
        )
    return float(word)
