"""The Smart Game Format, as gomoku programs write it. Black is X."""

import codecs
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from sgfmill import sgf_grammar

from ttt._formats.options import MoveLabels, RulesOptions
from ttt._formats.records.common import (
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
from ttt._formats.text import Text, json_in
from ttt._runtime.checks import escaped, short_repr
from ttt.board import Board
from ttt.game import Game, tags_as_json
from ttt.player import Player

# Syntax

Node: TypeAlias = dict[str, list[str]]  # each property's values, with their escapes


class Tree(NamedTuple):
    line: int
    main_line: list[Node]
    fault: str = ""


_LONGEST_GAME, _DEEPEST = 4 << 20, 10_000
_LONGEST_ROOT = 8 << 10  # how far ahead CA is sought, and how far back the start of a root
_ROOT_ONLY = {"GM", "FF", "SZ"}
_ROOT_PROPERTY = re.compile(rb"(?<![A-Za-z])(?:GM|FF|SZ)\[[0-9:]{1,20}\]")
_LAST_START = re.compile(rb".*(\(\s*;)", re.DOTALL)
_BETWEEN_GAMES = re.compile(
    rb"(?P<start>\(\s*;)|(?P<root>%b)|(?P<move>\b[BW]\[)" % _ROOT_PROPERTY.pattern
)
_STRAY_CLOSE, _END_OF_LINE = re.compile(rb"\s*\)"), re.compile(rb"\s*\n\Z")
_CHARSET = re.compile(rb"(?<![A-Z])CA\[\s*([-\w]{1,40})\s*\]|;\s*[BW]\[")
# A value that goes on past a character and "\]" into the next property has swallowed it.
_SWALLOWED = re.compile(r"[^\0-\x7f]\\\][\s;()]*\w+\[")
# Files use Windows' extensions of these encodings. Each has a range of bytes that begin a pair.
_EXTENDED = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950"}
_LEAD_BYTES = {"cp932": rb"\x81-\x9f\xe0-\xfc", "gb18030": rb"\x81-\xfe", "cp950": rb"\x81-\xfe"}
_ADVICE = "if it is in Shift-JIS, GBK or Big5, give --encoding"


@cache
def _token_pattern(encoding: str) -> re.Pattern[bytes]:
    pair = rb"\\" + _LEAD_BYTES.get(encoding, b"")  # the byte after one of these is never special
    value = rb"[^\]%b]*(?:[%b].[^\]%b]*)*" % (pair, pair, pair)
    return re.compile(
        rb"\s*(?:(?P<sign>[;()])|(?P<name>\w+)|\[(?P<value>%b)(?P<closed>\])?|)" % value, re.DOTALL
    )


@lru_cache
def _property_name(written: bytes) -> str:
    """Old files spell names out, and only the capitals count: AddBlack is AB."""
    if name := re.sub("[a-z]+", "", written.decode()):
        return name
    raise ValueError("a property's name has no capital letter")


class Scanner:
    """Cuts a stream into games, in one pass. It holds only the bytes from the current game on.

    sgfmill's parser needs the whole file, stops at the first damaged game, refuses a property such
    as ``5A[]``, and knows no encoding in which the byte for a backslash can be half of a character.
    """

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._data = blocks, bytearray()
        self._line = 1  # of the first byte held
        self._position = 0  # of the token being read

    def trees(self) -> Iterator[Tree]:
        """Yield each game. A damaged one has a `fault`, and reading goes on at the next root."""
        # A game is held back until what follows shows that it did not close too early.
        held: list[Tree] = []
        while True:
            if _END_OF_LINE.match(self._data):  # a pipe's writer may be waiting for these
                yield from held
                held = []
            kind = self._skip_to_content()
            if kind in ("move", "close"):
                fault = "it closes more parentheses than it opens"
                if kind == "move":
                    fault = "moves follow its closing parenthesis"
                yield Tree(held[0].line if held else self._line, [], fault)
                held = []
                self._skip_to_root(0)
                continue
            tree = self._tree() if kind else None
            may_be_variation = tree and tree.main_line and tree.main_line[0].keys() & {"B", "W"}
            if not may_be_variation or len(held) > _DEEPEST:
                yield from held
                held = []
            if tree is None:
                return
            if tree.fault:
                yield tree
                self._skip_to_root(self._position)
            else:
                held.append(tree)

    def _read_more(self) -> bool:
        block = next(self._blocks, None)
        self._data += block or b""
        return block is not None

    def _drop(self, length: int) -> None:
        self._line += self._data.count(b"\n", 0, length)
        del self._data[:length]

    def _skip_to_content(self) -> str | None:
        """Skip any text between games, and return what kind of SGF follows it."""
        while not _STRAY_CLOSE.match(self._data):
            if found := _BETWEEN_GAMES.search(self._data):
                kind = found.lastgroup
                self._drop(found.start())
                return kind
            self._drop(max(0, len(self._data) - 100))
            if not self._read_more():
                return None
        return "close"

    def _skip_to_root(self, position: int) -> None:
        """Skip a damaged game, up to the next whose root is not in doubt."""
        while True:
            if found := _ROOT_PROPERTY.search(self._data, position):
                if start := _LAST_START.match(self._data, 1, found.start()):
                    self._drop(start.start(1))
                    return
                self._drop(found.end() - 1)
                position = 0
                continue
            self._drop(max(0, len(self._data) - _LONGEST_ROOT))
            position = max(0, len(self._data) - 100)
            if not self._read_more():
                self._drop(len(self._data))
                return

    def _tree(self) -> Tree:
        line, encoding, self._position = self._line, "utf-8", 0
        if not self._data.startswith(b"("):
            return Tree(line, [], 'it does not begin with "(;"')
        try:
            try:  # first, because an editor may save as UTF-8 and leave CA as it was
                nodes = self._main_line(encoding, "strict")
            except UnicodeDecodeError:
                encoding = self._declared_encoding()
                nodes = self._main_line(encoding, "replace")
        except ValueError as error:
            return Tree(line, [], f"{error}; {_ADVICE}" if encoding == "cp1252" else str(error))
        self._drop(self._position)
        return Tree(line, nodes)

    def _declared_encoding(self) -> str:
        while not (found := _CHARSET.search(self._data, 0, _LONGEST_ROOT)):
            if len(self._data) > _LONGEST_ROOT or not self._read_more():
                break
        try:
            name = codecs.lookup(found[1].decode() if found and found[1] else "cp1252").name
            b"\xff".decode(name, "replace")  # not every codec is for text
        except (LookupError, ValueError):
            return "cp1252"
        return _EXTENDED.get(name, name)

    def _token(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        """Return the next token, once it has all arrived."""
        while True:
            token = pattern.match(self._data, self._position)
            assert token  # the pattern also matches nothing
            size = len(self._data)
            if token.end() > _LONGEST_GAME:
                raise ValueError("a game is at most 4 MiB")
            if token["sign"] or token["closed"] or token.end() < size - 1:
                return token
            # A long value is matched again only when it has doubled, which keeps the time linear.
            length = size - self._position
            while self._read_more() and length > _LONGEST_ROOT and len(self._data) < size + length:
                pass
            if len(self._data) == size:
                return token

    def _main_line(self, encoding: str, errors: str) -> list[Node]:
        """Read one game. Its main line is every node before the first closing parenthesis."""
        pattern, self._position = _token_pattern(encoding), 0
        nodes: list[Node] = []
        node: Node | None = None
        name, lacks_value, depth, in_main_line, in_root = "", False, 0, True, True
        while True:
            token = self._token(pattern)
            sign, value = token["sign"], token["value"]
            if value is not None:
                text = value.decode("ascii" if value.isascii() else encoding, errors)
                if errors != "strict" and _SWALLOWED.search(text):
                    raise ValueError(f"the text of {name} runs on into the next property")
                if not token["closed"] or (name in ("B", "W") and "(" in text):
                    raise ValueError("unexpected end of the game, inside a property")
                if node is None or not name:
                    raise ValueError("a value has no property")
                node.setdefault(name, []).append(text)
                lacks_value = False
            elif not (sign or token["name"]):
                is_cut = token.end() == len(self._data)
                raise ValueError("unexpected end of the game" if is_cut else "it is not valid SGF")
            elif lacks_value:
                raise ValueError(f"the property {name[:20]} has no value")
            elif not sign:
                name, lacks_value = _property_name(bytes(token["name"])), True
                if name in _ROOT_ONLY and not in_root:
                    raise ValueError("unexpected end of the game, where another begins")
                in_root = in_root and (len(nodes) == 1 or name not in ("B", "W"))
            elif sign == b";":
                node, name = {}, ""
                if in_main_line:
                    nodes.append(node)
            else:
                node, name = None, ""
                depth += 1 if sign == b"(" else -1
                in_main_line, in_root = in_main_line and sign == b"(", in_root and depth == 1
                if depth > _DEEPEST:
                    raise ValueError("its variations are nested too deeply")
            self._position = token.end()
            if not depth:
                return nodes


# What the properties mean for gomoku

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
