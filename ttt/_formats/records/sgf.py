"""The Smart Game Format. sgfmill does its grammar."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ttt._formats.records.replay import Players, Record, replayed, require_recordable, rules_of
from ttt._formats.text import Text
from ttt._runtime.checks import escaped, require_extra, short_repr
from ttt.game import Game
from ttt.player import Player

SIGNATURE = re.compile(r"^[^\S\n]*\(\s*;\s*[A-Z][A-Za-z]*\s*\[", re.MULTILINE)
# Cutting where a game's first node begins keeps a damaged game from swallowing the next.
_ROOT = re.compile(
    r"(?:\(\s*|^);\s*(?:[A-Za-z]+\s*(?:\[[^\]\\]*\]\s*)+)*?(?:GM|FF|SZ)\[[0-9:]+\]", re.MULTILINE
)
_SIZE = re.compile(r"\s*([0-9]{1,9})(?::([0-9]{1,9}))?\s*")
_MOVE = re.compile(r";\s*[BW]\[")
# After a game, where sgfmill ignores all.
_STRAY_MOVE, _STRAY_END = re.compile(rb"[^(]*?\b[BW]\["), re.compile(rb"\s*\)")
_LONGEST_GAME = 4 << 20
_COLOURS = {"B": Player.X, "W": Player.O}
_SETUP = {"AB", "AW", "AE"}
_EXACTLY = (b"1", b"standard")  # as RU, in Gomocup's terms
_GO_SIDE = 19  # the default; up to this size tt is a pass


def _grammar() -> Any:
    require_extra("SGF", "records", "sgfmill")
    from sgfmill import sgf_grammar

    return sgf_grammar


def read(text: Text, k: int | None, exactly: bool) -> Iterator[Record]:
    grammar, count = _grammar(), 0
    for number, source in _sources(text):
        try:
            trees = _trees(grammar, source.encode(errors="replace"))
        except ValueError as error:
            count += 1
            yield number, ValueError(f"game {count}: {str(error).rpartition(': ')[2]}")
            continue
        for tree in trees:
            count += 1
            try:
                yield number, _game(list(grammar.main_sequence_iter(tree)), k, exactly)
            except ValueError as error:
                yield number, ValueError(f"game {count}: {error}")


def _trees(grammar: Any, data: bytes) -> list[Any]:
    """A game that closes too early is refused whole, or its variations would pass for games."""
    trees: list[Any] = grammar.parse_sgf_collection(data)
    end = 0
    for _ in trees:
        end = grammar.tokenise(data, end)[1]
        if _STRAY_MOVE.match(data, end):
            raise ValueError("moves follow its closing parenthesis")
        if _STRAY_END.match(data, end):
            raise ValueError("it closes more parentheses than it opens")
    return trees


def _sources(text: Text) -> Iterator[tuple[int, str]]:
    """Yield the text of each game, with its line."""
    held, number, is_first = "", 1, True
    for piece in text.pieces():
        held, start = held + piece, 0
        for root in _ROOT.finditer(held):
            source, start = held[start : root.start()], root.start()
            is_title = is_first and not (SIGNATURE.search(source) or _MOVE.search(source))
            if source and not is_title:
                yield number, source
            number, is_first = number + source.count("\n"), False
        if len(held := held[start:]) > _LONGEST_GAME:
            raise ValueError(f"line {number}: a game is at most 4 MiB, so the rest is not read")
    yield number, held


def _game(nodes: list[dict[str, list[bytes]]], k: int | None, exactly: bool) -> Game:
    root = {name: values[0].strip() for name, values in nodes[0].items()}
    if "SZ" not in root and root.get("GM", b"1") != b"1":
        raise ValueError("there is no SZ to give the size")
    written_size = root.get("SZ", b"%d" % _GO_SIDE).decode()
    if not (size := _SIZE.fullmatch(written_size)):
        raise ValueError(f"SZ is {short_repr(written_size)}, which is no size")
    cols, rows = int(size[1]), int(size[2] or size[1])
    rules = rules_of(rows, cols, k, exactly or root.get("RU", b"").lower() in _EXACTLY)
    if not _SETUP.isdisjoint(chain(*nodes)):
        raise ValueError("it has setup stones, and only moves are read")
    if any("" in node for node in nodes):  # sgfmill drops small letters from a name
        raise ValueError("a property's name has no capital letter")

    stones = [
        (c, at.decode().strip()) for node in nodes for c in _COLOURS for at in node.get(c, ())
    ]
    first = _COLOURS[stones[0][0] if stones else "W" if root.get("PL") == b"W" else "B"]
    moves = []
    for number, (colour, point) in enumerate(stones, 1):
        if not point or (point == "tt" and max(rows, cols) <= _GO_SIDE):
            raise ValueError(f"move {number} is a pass")
        if (_COLOURS[colour] is first) != number % 2:
            raise ValueError(f"move {number}: {colour} moves twice, as if after a pass")
        col, row = ord(point[0]) - ord("a"), ord(point[-1]) - ord("a")
        if len(point) != 2 or not (0 <= col < cols and 0 <= row < rows):
            raise ValueError(f"move {number}: {short_repr(point)} is off the board")
        moves.append(row * cols + col)
    return replayed(moves, rules, first)


def written(game: Game, players: Players) -> str:
    require_recordable(game, ".sgf", holds_more=True)
    grammar, rules, end = _grammar(), game.start.rules, game.board
    colours = "BW" if game.start.first is Player.X else "WB"
    size = str(rules.cols) if rules.rows == rules.cols else f"{rules.cols}:{rules.rows}"
    root = {"FF": "4", "GM": "4", "CA": "UTF-8", "SZ": size}
    root |= {f"P{colour}": players[side] for colour, side in _COLOURS.items() if side in players}
    root |= {"RU": "1"} if rules.exactly else {}
    root |= {"PL": "W"} if game.start.first is Player.O else {}
    root |= {"RE": ("0", "B+", "W+")[end.winner or 0]} if end.is_over else {}
    tree = grammar.Coarse_game_tree()
    tree.sequence = [{at: [grammar.escape_text(escaped(v).encode())] for at, v in root.items()}]
    for i, move in enumerate(game.moves):
        point = bytes([ord("a") + move % rules.cols, ord("a") + move // rules.cols])
        tree.sequence.append({colours[i % 2]: [point]})
    return str(grammar.serialise_game_tree(tree).decode())
