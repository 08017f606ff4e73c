"""Files of whole games. Each format is known by its signature, and has a module of its own."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ttt._formats.records import pgn, psq, saved, sgf
from ttt._formats.records.replay import Players, Record
from ttt._formats.rules_options import RulesOptions
from ttt._formats.text import Text, blocks_of
from ttt._runtime.checks import flag, short_repr
from ttt._runtime.files import replacing
from ttt.game import Game
from ttt.player import Player

_MOST_FAULTS_TOLD = 10
_ONE_GAME = ".psq holds exactly one game: use .sgf or .jsonl"


class Format(NamedTuple):
    name: str
    announces: Callable[[str], object]  # given the top of the text
    read: Callable[[Text, int | None, bool], Iterator[Record]]  # given `k` and `exactly`
    rows_from: str = "top"  # as the programs that write the format draw a board

    def records(self, text: Text, options: RulesOptions) -> Iterator[Record]:
        """Yield each game's line, with the game or the `ValueError` that says what is wrong."""
        return self.read(text, options.k, options.exactly)


_SAVED_GAMES = Format("saved games", saved.announces, saved.read)
_FORMATS = (
    Format("a Piskvork record", psq.HEADER.match, psq.read),
    Format("SGF", sgf.SIGNATURE.search, sgf.read, "bottom"),
    Format("PGN", pgn.SIGNATURE.match, pgn.read, "bottom"),
    _SAVED_GAMES,
)
_WRITERS = {".sgf": sgf.written, ".psq": psq.written, ".jsonl": saved.written}


def format_of(text: Text) -> Format | None:
    return next((known for known in _FORMATS if known.announces(text.top)), None)


@contextmanager
def open_records(
    path: str | os.PathLike[str], options: RulesOptions
) -> Iterator[tuple[Format, Iterator[Record]]]:
    """Yield the format of a file of games, and its records."""
    with open(os.fspath(path), "rb") as stream:
        text = Text(blocks_of(stream), None)
        text.extend_top()
        known = format_of(text) or (_SAVED_GAMES if text.top.lstrip()[:1] in "{" else None)
        if known is None:
            raise ValueError("the file is not SGF, a Piskvork record, PGN or a saved game")
        yield known, known.records(text, options) if text.top.strip() else iter(())


def read_games(path: str | os.PathLike[str], *, exactly: bool = False) -> Iterator[Game]:
    """Yield each game in a file of SGF, Piskvork's ``.psq``, PlayOK's PGN or saved games.

    `exactly` sets that rule where the record names none. Damaged games are passed over, and once
    the others have been yielded, a `ValueError` gives their lines and causes.
    """
    exactly, faults, count = flag(exactly, "exactly"), [], 0
    with open_records(path, RulesOptions(exactly=exactly)) as (_, records):
        for number, game in records:
            if isinstance(game, Game):
                yield game
            elif (count := count + 1) <= _MOST_FAULTS_TOLD:
                faults.append(f"line {number}: {game}")
    if count > len(faults):
        faults.append(f"and {count - len(faults)} more")
    if faults:
        raise ValueError("\n".join(faults))


def write_games(path: str | os.PathLike[str], games: Iterable[Game]) -> None:
    """Write games as ``.sgf``, ``.psq`` (one game) or ``.jsonl``, whichever the name ends in.

    Raises `ValueError`, and leaves the file as it was, if the format cannot hold one of them.
    """
    with recording(path) as record:
        for game in games:
            if not isinstance(game, Game):
                raise TypeError(f"expected a Game, not {type(game).__name__}")
            record(game)


@contextmanager
def recording(path: str | os.PathLike[str], *expected: Game) -> Iterator[Callable[..., None]]:
    """Yield a function that adds a game. Games like the `expected` ones are refused at once."""
    suffix, count = Path(path).suffix.lower(), 0
    if suffix not in _WRITERS:
        raise ValueError(
            f"the file's name must end in .sgf, .psq or .jsonl, not {short_repr(suffix)}"
        )

    def text_of(game: Game, players: Players, number: int) -> bytes:
        if suffix == ".psq" and number:
            raise ValueError(_ONE_GAME)
        return _WRITERS[suffix](game, players).encode(errors="replace")

    def record(game: Game, players: Players | None = None) -> None:
        nonlocal count
        players = players or {
            side: game.tags[side.name.lower()] for side in Player if side.name.lower() in game.tags
        }
        file.write(text_of(game, players, count))
        count += 1

    for number, game in enumerate(expected):
        text_of(game, {}, number)
    with replacing(path) as file:
        yield record
        if suffix == ".psq" and not count:
            raise ValueError(_ONE_GAME)
