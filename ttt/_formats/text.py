"""A file's bytes as text: its top, to plan from, and then its lines in constant memory."""

import codecs
import io
import json
from collections.abc import Iterator
from itertools import chain
from typing import Any, TypeAlias

Line: TypeAlias = tuple[int, str]

BLOCK = 32 << 10
LONGEST_LINE = 64 << 10
LINE_TOO_LONG = "a line is at most 64 KiB"

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_UNPACK, _SAVE = "unpack it first", "save its boards as CSV"
# By a word of the type that chardet finds, or else by how the file begins.
_BINARIES: dict[str | bytes, tuple[str, str]] = {
    "spreadsheet": ("a workbook", _SAVE),
    "document": ("an office document", _SAVE),
    "application/zip": ("a zip archive or a workbook", f"{_UNPACK}, or {_SAVE}"),
    **dict.fromkeys(["zip", "x-xz", "zstd", "7z", "vnd.rar", "x-tar"], ("an archive", _UNPACK)),
    "parquet": ("a Parquet file", _SAVE),
    "arrow": ("an Arrow file", _SAVE),
    "sqlite": ("an SQLite database", _SAVE),
    "pdf": ("a PDF", _SAVE),
    "image/": ("a picture", "write its boards as text"),
    b"\xd0\xcf\x11\xe0": ("an old workbook or office document", _SAVE),
    b"\x93NUMPY": ("a NumPy array", "write it with numpy.savetxt"),
    b"\x89HDF": ("an HDF5 file", _SAVE),
    b"MATLAB 5": ("a MATLAB file", _SAVE),
    **{bytes([0x80, protocol]): ("a pickle", _SAVE) for protocol in (2, 3, 4, 5)},
}
_LONGEST_DOCUMENT = 64 << 20
_LONGEST_TOP = 1 << 20
_FEWEST_TOP_LINES, _MOST_TOP_LINES = 400, 10_000
_ENDLESS_LINE = 64 << 20  # past this there is no hope of a next row


class Text:
    def __init__(self, blocks: Iterator[bytes], encoding: str | None) -> None:
        first = next(blocks, b"")
        detected = _detected(first)
        self.encoding = encoding or detected or "utf-8"  # a stray byte must cost only its row
        self.seems_binary = not (encoding or detected)
        self._is_raw = not (encoding or self.encoding.lower().startswith(("utf-16", "utf-32")))
        self._blocks, self._top_blocks = chain([first], blocks), list[bytes]()
        self._pieces = _decoded(self._remembered(), self.encoding)
        self.top = ""
        self.has_ended = self._is_past_top = False
        self._top_lines = _FEWEST_TOP_LINES
        self._document: list[Any] = []

    @property
    def is_top_complete(self) -> bool:
        if self._has_lines_unseen():
            return self._top_lines == _MOST_TOP_LINES
        return self.has_ended or len(self.top) > _LONGEST_TOP

    def _has_lines_unseen(self) -> bool:
        return self.top.count("\n") >= self._top_lines

    def extend_top(self) -> None:
        """Take in what has arrived, and wait for more only to finish a line."""
        if self._has_lines_unseen():
            self._top_lines = min(5 * self._top_lines, _MOST_TOP_LINES)
            return
        for piece in self._pieces:
            self.top += piece
            if piece.endswith("\n") or self._has_lines_unseen() or self.is_top_complete:
                return
        self.has_ended = True

    def top_lines(self) -> list[Line]:
        lines = self.top.split("\n", self._top_lines)
        is_all = self.has_ended and len(lines) <= self._top_lines
        whole = lines if is_all and lines[-1] else lines[:-1]
        return [line for line in enumerate(whole, 1) if len(line[1]) <= LONGEST_LINE]

    def lines(self) -> Iterator[Line]:
        """Yield every line from the first. One that is too long is cut, but stays too long."""
        return enumerate(chain.from_iterable(self._batches()), 1)

    def pieces(self) -> Iterator[str]:
        """Yield all the text from its start, as it arrives."""
        self._is_past_top = True
        return chain([self.top], self._pieces)

    def ascii_compatible_blocks(self) -> Iterator[bytes]:
        """Yield the file's own bytes, or UTF-8 if its encoding was given or is UTF-16 or UTF-32."""
        if self._is_raw:
            return chain(self._top_blocks, self._blocks)
        return (piece.encode(errors="replace") for piece in self.pieces())

    def _remembered(self) -> Iterator[bytes]:
        for block in self._blocks:
            if not self._is_past_top:
                self._top_blocks.append(block)
            yield block

    def document(self) -> Any:
        """Return all the text as one JSON value. Raises `ValueError` as soon as it is too long."""
        if not self._document:
            pieces, length = [], 0
            for piece in self.pieces():
                pieces.append(piece)
                length += len(piece) if piece.isascii() else len(piece.encode(errors="replace"))
                if length > _LONGEST_DOCUMENT:
                    raise ValueError("a JSON document is at most 64 MiB: save it as JSON Lines")
            self.has_ended, self._top_lines = True, _MOST_TOP_LINES  # so nothing more is awaited
            pieces[:] = ["".join(pieces)]
            self._document.append(json_in(pieces.pop(), is_line=False))
        if isinstance(self._document[0], ValueError):
            raise self._document[0]
        return self._document[0]

    def _batches(self) -> Iterator[list[str]]:
        unfinished, length = "", 0
        for piece in self.pieces():
            *lines, unfinished = (unfinished[: LONGEST_LINE + 1] + piece).split("\n")
            length = 0 if lines else length + len(piece)
            if length > _ENDLESS_LINE:
                raise ValueError(f"{LINE_TOO_LONG}, and one does not end, so the rest is not read")
            yield lines
        if unfinished:
            yield [unfinished]


def blocks_of(stream: io.BufferedIOBase) -> Iterator[bytes]:
    """Yield whatever has arrived, so that nothing need tell a pipe from a file."""
    return iter(lambda: stream.read1(BLOCK), b"")


def json_in(text: str, is_line: bool = True) -> Any:
    """Return the value, or the fault as a `ValueError`."""
    if is_line and len(text) > LONGEST_LINE:
        return ValueError(LINE_TOO_LONG)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"column {error.colno}" if is_line else f"line {error.lineno}, column {error.colno}"
        return ValueError(f"the JSON is faulty at {place}: {error.msg}")
    except ValueError:
        return ValueError("the JSON has a number that is too long")
    except RecursionError:
        return ValueError("the JSON is nested too deeply")


def _detected(block: bytes) -> str | None:
    """Return the encoding, or ``None`` for what seems to be no text. Refuse a known binary file."""
    import chardet  # slow to load, and only a file needs it

    found = chardet.detect(block, include_encodings=["ascii", *_ENCODINGS])
    for sign, (name, advice) in _BINARIES.items():
        if (
            block.startswith(sign)
            if isinstance(sign, bytes)
            else sign in (found["mime_type"] or "")
        ):
            raise ValueError(f"this is {name}, not text: {advice}")
    return "utf-8" if found["encoding"] == "ascii" else found["encoding"]  # it may go on as UTF-8


def _decoded(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    for block in chain(filter(None, blocks), [b""]):
        # Files that were joined have byte-order and end-of-file marks in the middle too.
        yield decoder.decode(block, not block).replace("\ufeff", "").replace("\x1a", "")
