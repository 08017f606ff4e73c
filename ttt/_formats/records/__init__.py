"""Files of whole games. Each format is known by how it begins, and has a module of its own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import fspath
from pathlib import Path
from typing import NamedTuple

from ttt._formats.options import MoveLabels, RulesOptions
from ttt._formats.records import pgn, psq, saved, sgf
from ttt._formats.records.common import Record, replay
from ttt._formats.text import Text, blocks_of
from ttt._runtime.checks import flag, short_repr
from ttt._runtime.files import FilePath, is_stream, replacing
from ttt.game import Game
from ttt.rules import Rules, as_rules

_MOST_FAULTS_LISTED = 10
_ONE_GAME = ".psq holds exactly one game: use .sgf or .jsonl"


class Format(NamedTuple):
    name: str
    matches: Callable[[str], object]  # given the top of the text
    records: Callable[[Text, RulesOptions], Iterator[Record]]
    rows_from: str = "top"  # where the programs that write it draw row 1
    names_its_cells: bool = False

    def as_drawn(self, game: Game, labels: MoveLabels) -> Game:
        """Return the game to show with these labels, so that its cells keep the record's names.

        A stored game has row 1 at the top, whereas PlayOK draws it at the bottom.
        """
        if not (self.names_its_cells and labels.rows_from == "bottom"):
            return game
        rows, cols = game.start.rules.rows, game.start.rules.cols
        moves = ((rows - 1 - move // cols) * cols + move % cols for move in game.moves)
        mirrored = replay(moves, game.start)
        mirrored.tags = game.tags
        return mirrored


_SAVED_GAMES = Format("saved games", saved.holds_saves, saved.read)
_FORMATS = (
    Format("a Piskvork record", psq.HEADER.match, psq.read),
    Format("PGN", pgn.SIGNATURE.match, pgn.read, "bottom", names_its_cells=True),
    Format("a ConnectX episode", saved.holds_episodes, saved.read),
    _SAVED_GAMES,
    Format("SGF", sgf.SIGNATURE.search, sgf.read, "bottom"),
)
_WRITERS = {".sgf": sgf.write, ".psq": psq.write, ".jsonl": saved.write}


def format_of(text: Text) -> Format | None:
    return next((known for known in _FORMATS if known.matches(text.top)), None)


def rules_in_words(rules: Rules) -> str:
    """Return what follows "the rules" in a sentence."""
    if type(rules) is not Rules:
        return str(rules)
    run = f"exactly {rules.k}" if rules.exactly else f"{rules.k} or more"
    gravity = " with gravity" if rules.gravity else ""
    return f"of a {rules.rows}x{rules.cols} board{gravity}, where {run} in a row win"


@contextmanager
def open_records(
    path: FilePath, options: RulesOptions, encoding: str | None = None
) -> Iterator[tuple[Format, Iterator[Record]]]:
    """Yield the format of a file of games, and its records."""
    with open(fspath(path), "rb") as stream:
        text = Text(blocks_of(stream), encoding)
        while not (found := format_of(text)) and not text.is_top_complete:
            text.extend_top()
        if found:
            yield found, found.records(text, options)
        elif text.top.lstrip().startswith("{"):  # a damaged save, whose reader names the fault
            yield _SAVED_GAMES, saved.read(text, options)
        elif text.has_ended and not text.top.strip():
            yield _SAVED_GAMES, iter(())
        else:
            raise ValueError(
                "the file is not SGF, a Piskvork record, PGN, a ConnectX episode or a saved game"
            )


def read_games(
    path: FilePath,
    *,
    rules: Rules | None = None,
    exactly: bool = False,
    encoding: str | None = None,
) -> Iterator[Game]:
    """Yield each game in a file, with the players, the result and other details in its `tags`.

    The file may hold SGF, Piskvork's ``.psq``, PlayOK's PGN, ConnectX episodes or saved games.

    A game is refused if it names rules that ttt does not play, such as renju, or if its result
    contradicts its board. `rules` says to read it under those rules anyway, and is also how a
    saved game of your own class is read. `exactly` says that a longer run does not win.

    Damaged and refused games are skipped. Once the others have been yielded, a `ValueError` gives
    their lines and causes.
    """
    options = RulesOptions(exactly=flag(exactly, "exactly"))
    if rules is not None:
        if not as_rules(rules).exactly and exactly:
            raise ValueError(f"exactly=True does not fit {rules}")
        size = rules.rows, rules.cols
        options = RulesOptions(rules, size, rules.k, rules.gravity, rules.exactly)
    faults, fault_count = [], 0
    with open_records(path, options, encoding) as (_, records):
        for line, game in records:
            if isinstance(game, Game):
                yield game
                continue
            fault_count += 1
            if fault_count <= _MOST_FAULTS_LISTED:
                faults.append(f"line {line}: {game}")
    if fault_count > len(faults):
        faults.append(f"and {fault_count - len(faults)} more")
    if faults:
        raise ValueError("\n".join(faults))


def write_games(path: FilePath, games: Iterable[Game]) -> None:
    """Write games and their tags as ``.sgf``, ``.psq`` or ``.jsonl``, whichever the name ends in.

    The file is replaced. Raises `ValueError`, and leaves it as it was, if the format cannot hold
    one of the games. A ``.psq`` file holds one game, and of its tags only those that Piskvork and
    Gomocup write.
    """
    with recording(path) as record:
        for game in games:
            if not isinstance(game, Game):
                raise TypeError(f"expected a Game, not {type(game).__name__}")
            record(game)


@contextmanager
def recording(path: FilePath, *expected: Game) -> Iterator[Callable[[Game], None]]:
    """Yield a function that adds a game.

    If the format cannot hold games like the `expected` ones, that is raised before any is played.
    """
    suffix, count = Path(path).suffix.lower(), 0
    if suffix not in _WRITERS and is_stream(path):
        suffix = ".jsonl"
    if suffix not in _WRITERS:
        raise ValueError(
            f"the file's name must end in .sgf, .psq or .jsonl, not {short_repr(suffix)}"
        )

    def encode(game: Game, earlier_games: int) -> bytes:
        if suffix == ".psq" and earlier_games:
            raise ValueError(_ONE_GAME)
        return _WRITERS[suffix](game).encode()

    def record(game: Game) -> None:
        nonlocal count
        file.write(encode(game, count))
        count += 1

    for earlier_games, game in enumerate(expected):
        encode(game, earlier_games)
    with replacing(path) as file:
        yield record
        if suffix == ".psq" and not count:
            raise ValueError(_ONE_GAME)
