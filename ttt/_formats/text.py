"""A file's bytes as text: its top, which shows its layout, and then its lines as they arrive."""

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

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_LONGEST_DOCUMENT = 64 << 20
_LONGEST_TOP, _AMPLE_TOP_LINES, _MOST_TOP_LINES = 1 << 20, 400, 1000
_ENDLESS_LINE = 64 << 20  # past this there is no hope of a next row


class Text:
    """Decodes blocks of bytes. Raises `ValueError` for a kind of file that is not text."""

    def __init__(self, blocks: Iterator[bytes], encoding: str | None) -> None:
        import chardet  # slow to load, and only a file needs it

        first = next(blocks, b"")
        found = chardet.detect(first, include_encodings=_ENCODINGS)
        kind, detected = found["mime_type"] or "text/", found["encoding"]
        if not kind.startswith(("text/", "application/octet-stream")):
            raise ValueError(
                f"this is not text but {kind}: unpack an archive, or save a workbook as CSV"
            )
        # What begins as ASCII may go on as UTF-8.
        self.encoding = encoding or (detected if detected and detected != "ascii" else "utf-8")
        self.seems_binary = not (encoding or detected)
        self.top, self.has_ended = "", False
        self._is_raw = not (encoding or self.encoding.lower().startswith(("utf-16", "utf-32")))
        self._blocks, self._top_blocks = chain([first], blocks), list[bytes]()
        self._pieces, self._is_past_top = self._decoded(), False
        self._document: list[Any] = []

    @property
    def is_top_complete(self) -> bool:
        is_long = len(self.top) > _LONGEST_TOP or self.top.count("\n") >= _MOST_TOP_LINES
        return self.has_ended or self._is_past_top or is_long

    @property
    def is_top_ample(self) -> bool:
        return self.is_top_complete or self.top.count("\n") >= _AMPLE_TOP_LINES

    def extend_top(self) -> None:
        """Take in what has arrived, and wait for more only to finish a line."""
        while not self.is_top_complete:
            piece = next(self._pieces, None)
            self.top, self.has_ended = self.top + (piece or ""), piece is None
            if self.top.endswith("\n") or self.is_top_ample:
                return

    def top_lines(self) -> list[Line]:
        """Return the whole lines of the top, without any that are too long."""
        *lines, rest = self.top.split("\n", _MOST_TOP_LINES)
        if rest and self.has_ended and "\n" not in rest:
            lines.append(rest)
        return [line for line in enumerate(lines, 1) if len(line[1]) <= LONGEST_LINE]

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

    def document(self) -> Any:
        """Return all the text as one JSON value. Raises `ValueError` as soon as it is too long."""
        if not self._document:
            pieces, length = [], 0
            for piece in self.pieces():
                pieces.append(piece)
                length += len(piece) if piece.isascii() else len(piece.encode(errors="replace"))
                if length > _LONGEST_DOCUMENT:
                    raise ValueError("a JSON document is at most 64 MiB: save it as JSON Lines")
            pieces[:] = ["".join(pieces)]  # so that only one copy is held while it is parsed
            self._document.append(json_in(pieces.pop(), is_line=False))
        if isinstance(self._document[0], ValueError):
            raise self._document[0]
        return self._document[0]

    def _decoded(self) -> Iterator[str]:
        characters = codecs.getincrementaldecoder(self.encoding)("replace")
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        for block in chain(filter(None, self._blocks), [b""]):
            if not self._is_past_top:
                self._top_blocks.append(block)
            # Files that were joined have byte-order and end-of-file marks in the middle too.
            yield decoder.decode(block, not block).replace("\ufeff", "").replace("\x1a", "")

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
    """Yield whatever has arrived, without waiting for a block to fill."""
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
