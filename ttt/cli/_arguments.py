"""The argument parser, and the options that several commands share."""

import argparse
import functools
import re
from typing import NoReturn

from ttt._runtime.checks import escaped, short_repr
from ttt.board import Board
from ttt.player import Player, as_player
from ttt.rules import Rules, usual_size

# A word that starts with a dash is an option only if it holds a letter that no board does.
_OPTION = re.compile(r"--?(?=[a-z-]*[ac-np-wyz])[a-z][a-z-]*(=.*)?|--?", re.DOTALL)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # an abbreviation would break when an option is added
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

    def add_k_and_variants(self) -> None:
        """Add the options that say how a game is played and won, on whatever size."""
        self.add_argument(
            "--k", type=int, help="marks in a row that win (default: the shorter side, 4 or 5)"
        )
        flag = self.add_mutually_exclusive_group().add_argument
        flag("--gravity", action="store_true", help="a move is a column, as in Connect Four")
        flag("--exactly", action="store_true", help="a run longer than k does not win")

    def add_count_from(self) -> None:
        self.add_argument(
            "--count-from", type=int, choices=(0, 1), metavar="0|1", help="of moves (default: 0)"
        )

    def add_seed(self) -> None:
        self.add_argument("--seed", type=int, metavar="N", help="make the agents repeatable")

    def add_rules(self) -> None:
        """Add the options that `chosen_rules` reads."""
        self.add_argument(
            "--size",
            type=size,
            metavar="ROWSxCOLS",
            help="default: 3x3; 6x7 with --gravity, and 15x15 with --exactly",
        )
        self.add_k_and_variants()


def chosen_rules(arguments: argparse.Namespace) -> Rules:
    gravity, exactly = arguments.gravity, arguments.exactly
    rows, cols = arguments.size or usual_size(gravity, exactly)
    try:
        return Rules(rows, cols, arguments.k, gravity=gravity, exactly=exactly)
    except ValueError as error:
        parser: Parser = arguments.parser
        parser.error(str(error))


def first_board(arguments: argparse.Namespace) -> Board:
    return Board(chosen_rules(arguments), first=arguments.first or Player.X)


def player(word: str) -> Player:
    try:
        return as_player(word)
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose x or o, not {short_repr(word)}") from None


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
