"""Cuts a stream of SGF into games, in one pass, and keeps the main line of each.

sgfmill's parser needs the whole file, stops at the first damaged game, refuses a property such as
``5A[]``, and knows no encoding in which the byte for a backslash can be half of a character.
"""

import codecs
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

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
    """Holds the bytes from the start of the current game to the last that have arrived."""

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
