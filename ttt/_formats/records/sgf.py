"""The Smart Game Format: what its properties mean for gomoku. Black is X."""

import re
from collections.abc import Iterator
from typing import Any

from sgfmill import sgf_grammar

from ttt._formats.labels import MoveLabels
from ttt._formats.records.replay import (
    DRAW,
    Record,
    gomoku_rules,
    is_played,
    replay,
    require_gomoku,
    result_of,
    rule_named,
    try_reading,
    with_tags,
)
from ttt._formats.records.sgf_syntax import Node, Scanner, Tree
from ttt._formats.rules_options import RulesOptions
from ttt._formats.text import Text, json_in
from ttt._runtime.checks import escaped, short_repr
from ttt.board import Board
from ttt.game import Game, tags_as_json
from ttt.player import Player

SIGNATURE = re.compile(r"^[^\S\n]*\(\s*;[\s;]*[0-9A-Z]\w*\s*\[", re.MULTILINE)
_SIZE = re.compile(r"([0-9]{1,9})(?::([0-9]{1,9}))?")
_POINTS = re.compile(r"[a-z]{2}(,[a-z]{2})*")
_GO_SIDE = 19  # the default size; up to this size the point tt is a pass
_GOMOKU_KINDS = ("", "0", "1", "4", "5")  # GM should be 4, but gomoku programs write all of these
_OTHER_GAMES = {"2": "Othello", "3": "chess", "11": "Hex"}

_COLOURS = {"B": Player.X, "W": Player.O}
_MOVES = {"B": "B", "W": "W", "QSLB": "B", "QSLW": "W"}  # the last two are Gomoku Quest's
_OPENING = "QPR"  # Gomoku Quest's first stones, black and white in turn
_SETUP = {"AB", "AW", "AE"}
_TAG_NAMES = {"PB": "x", "PW": "o", "DT": "date", "EV": "event", "PC": "site", "RO": "round"}
_MARKUP = {"CR", "DD", "L", "M", "MA", "SL", "SQ", "TB", "TR", "TW", "VW"}
_NOT_STONES = {"C", "N", *_TAG_NAMES, *_MARKUP}
_OTHER_TAGS = "TAGS"  # ttt's own property: the tags that have no other, as JSON
_NOT_TAGS = {"FF", "GM", "CA", "SZ", "PL", _OTHER_TAGS, _OPENING, *_MOVES, *_SETUP}
_PROPERTIES = {tag: name for name, tag in _TAG_NAMES.items()}
_RESULTS = {"X": "B+", "O": "W+", DRAW: "0"}


def read(text: Text, options: RulesOptions) -> Iterator[Record]:
    for number, tree in enumerate(Scanner(text.ascii_compatible_blocks()).trees(), 1):
        game = try_reading(_game, tree, options)
        yield tree.line, game if isinstance(game, Game) else ValueError(f"game {number}: {game}")


def _game(tree: Tree, options: RulesOptions) -> Game:
    if tree.fault:
        raise ValueError(tree.fault)
    details = _details(tree.main_line)
    root = {name: values[0].strip() for name, values in details.items()}
    if "SZ" not in root and root.get("GM", "1") != "1":
        raise ValueError("there is no SZ to give the size")
    if not (size := _SIZE.fullmatch(root.get("SZ", str(_GO_SIDE)))):
        raise ValueError(f"SZ is {short_repr(root['SZ'])}, which is no size")
    cols, rows = int(size[1]), int(size[2] or size[1])
    rules = gomoku_rules(rows, cols, _rule_words(root), options)

    stones = [
        stone for node in tree.main_line for stone in _stones(node, node is tree.main_line[0])
    ]
    first = _COLOURS[stones[0][0] if stones else "W" if root.get("PL") == "W" else "B"]
    moves = []
    for number, (colour, point) in enumerate(stones, 1):
        if not point or (point == "tt" and max(rows, cols) <= _GO_SIDE):
            raise ValueError(f"move {number} is a pass")
        if _COLOURS[colour] is not (first if number % 2 else first.other):
            raise ValueError(f"move {number}: {colour} moves twice, as if after a pass")
        col, row = ord(point[0]) - ord("a"), ord(point[-1]) - ord("a")
        if len(point) != 2 or not (0 <= col < cols and 0 <= row < rows):
            raise ValueError(f"move {number}: {short_repr(point)} is off the board")
        moves.append(row * cols + col)
    game = replay(moves, Board(rules, first=first), MoveLabels(rows_from="bottom"))
    return with_tags(game, _tags(details), options)


def _details(nodes: list[Node]) -> Node:
    """Return the properties that describe the game: those before its first move, and its result."""
    details: Node = {}
    for node in nodes:
        if node is not nodes[0] and node.keys() & {_OPENING, *_MOVES}:
            break
        details |= {name: values for name, values in node.items() if name not in details}
    return details | {name: node[name] for node in nodes for name in ("RE", "RU") if name in node}


def _rule_words(root: dict[str, str]) -> str:
    """Return what a game says of its rules, which may be nothing."""
    kind = root.get("GM", "")
    if kind.isdigit() and kind not in _GOMOKU_KINDS:
        return _OTHER_GAMES.get(kind, f"GM[{kind}]")
    if root.get("RU"):
        return root["RU"]
    if kind and not kind.isdigit():
        return kind
    # Gomoku programs that began as Go programs say GM[1] too, so it takes more to tell Go.
    has_komi = re.search("[1-9]", root.get("KM", ""))
    has_go_board = kind == "1" and root.get("SZ") in (None, str(_GO_SIDE))
    is_go = kind in ("", "1") and (has_komi or has_go_board)
    return "Go" if is_go else ""


def _stones(node: Node, is_root: bool) -> Iterator[tuple[str, str]]:
    """Yield the colour and point of each stone in a node. None is passed over in silence."""
    for name, values in node.items():
        if name in _SETUP:
            raise ValueError("it has setup stones, and only moves are read")
        if name in _MOVES:
            for point in values:
                yield _MOVES[name], point.strip()
        elif name == _OPENING:
            points = ",".join(values).split(",")
            yield from (("BW"[number % 2], point.strip()) for number, point in enumerate(points))
        elif not (is_root or name in _NOT_STONES) and any(map(_POINTS.fullmatch, values)):
            raise ValueError(f"the property {name[:20]} seems to place a stone, and is not known")


def _tags(details: Node) -> dict[str, Any]:
    tags: dict[str, Any] = {}
    for name, values in details.items():
        if name not in _NOT_TAGS:
            texts = list(map(_unescape, values))
            tags[_TAG_NAMES.get(name, name)] = texts if len(texts) > 1 else texts[0]
    if result := _result_in(tags.get("RE")):
        tags["result"] = result
        if tags["RE"] == _RESULTS[result]:
            del tags["RE"]
    if tags.get("RU") == "1":  # the game's rules say so
        del tags["RU"]
    if _OTHER_TAGS in details:
        others = json_in(_unescape(details[_OTHER_TAGS][0]), is_line=False)
        tags |= others if isinstance(others, dict) else {}
    return tags


def _result_in(value: object) -> str | None:
    text = str(value).strip().upper()
    if text in ("0", "DRAW", "JIGO"):
        return DRAW
    return _COLOURS[text[0]].name if re.match(r"(B|BLACK|W|WHITE)\b", text) else None


def _unescape(value: str) -> str:
    return str(sgf_grammar.text_value(value.encode(errors="replace")).decode())


def write(game: Game) -> str:
    require_gomoku(game, ".sgf")
    cols, colours = game.start.rules.cols, "BW" if game.start.first is Player.X else "WB"
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [{name: list(map(str.encode, values)) for name, values in _root(game).items()}]
    for number, move in enumerate(game.moves):
        point = bytes([ord("a") + move % cols, ord("a") + move // cols])
        tree.sequence.append({colours[number % 2]: [point]})
    return str(sgf_grammar.serialise_game_tree(tree).decode())


def _root(game: Game) -> Node:
    rules, result, tags = game.start.rules, result_of(game), dict(game.tags)
    if tags.get("result") in list(_RESULTS):
        del tags["result"]
    if _result_in(tags.get("RE")) not in (None, result):
        del tags["RE"]
    # A record of renju stays one, even if it was read as gomoku.
    words = str(tags.get("RU", ""))
    if is_played(words) and rules.exactly != (rule_named(words) == "exactly"):
        tags.pop("RU", None)

    size = str(rules.cols) if rules.rows == rules.cols else f"{rules.cols}:{rules.rows}"
    root = {"FF": ["4"], "GM": ["4"], "CA": ["UTF-8"], "SZ": [size]}
    if rules.exactly:
        root["RU"] = ["1"]
    if game.start.first is Player.O:
        root["PL"] = ["W"]
    for tag, value in tags.items():
        name = _PROPERTIES.get(tag, str(tag))
        if re.fullmatch("[A-Z]{1,20}", name) and name not in _NOT_TAGS and tag not in _TAG_NAMES:
            values = value if isinstance(value, list) and value else [value]
            root[name] = [_escape(str(each)) for each in values]
    if result and not _result_in(tags.get("RE")):
        root["RE"] = [_RESULTS[result]]

    read_back = _tags(root)
    if others := {tag: value for tag, value in tags.items() if read_back.get(tag, ...) != value}:
        root[_OTHER_TAGS] = [_escape(tags_as_json(others))]
    return root


def _escape(text: str) -> str:
    printable = "\n".join(map(escaped, text.split("\n")))
    return str(sgf_grammar.escape_text(printable.encode()).decode())
