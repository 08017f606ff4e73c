"""The lines of a file as people save it, in constant memory."""

import codecs
import io
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_LINE = 64 * 1024

_ENDLESS_LINE = 1024 * LONGEST_LINE  # past this there is no hope of a next row
_LINES_IN_A_FIELD = 48  # enough for the tallest diagram
_OPEN_QUOTE = re.compile(r'(?:\A|[,;\t|])"(?:[^"]|"")*\Z')
_CLOSING_QUOTE = re.compile(r'(?:[^"]|"")*"(?:[,;\t|]|\Z)')
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Line(NamedTuple):
    number: int
    text: str | None  # None if it is too long


def read_lines(stream: io.BufferedReader) -> Iterator[Line]:
    """Yield each line. A quoted field with line ends in it stays in the line where it began."""
    lines = _physical_lines(stream)
    ahead: deque[Line] = deque()
    while line := ahead.popleft() if ahead else next(lines, None):
        if line.text and line.text.count('"') % 2 and _OPEN_QUOTE.search(line.text):
            while len(ahead) < _LINES_IN_A_FIELD and (following := next(lines, None)):
                ahead.append(following)
            line = _with_rest_of_field(line, ahead)
        yield line


def _with_rest_of_field(line: Line, ahead: deque[Line]) -> Line:
    """Join the lines up to the closing quote. A stray quote has none, and costs only its row."""
    for count, (_, text) in enumerate(ahead, 1):
        if text is None or '"' in text.replace('""', ""):
            if text is None or not _CLOSING_QUOTE.match(text):
                break
            parts = [line, *(ahead.popleft() for _ in range(count))]
            joined = "\n".join(part.text or "" for part in parts)
            return Line(line.number, joined if len(joined) <= LONGEST_LINE else None)
    return line


def _physical_lines(stream: io.BufferedReader) -> Iterator[Line]:
    start = stream.peek(4)[:4]
    if start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise ValueError("this is a workbook or an archive, not text: save or unpack it as CSV")
    encoding = _encoding(start)
    errors = "ttt.windows" if encoding == "utf-8" else "replace"
    text = io.TextIOWrapper(stream, encoding, errors)
    number = 0
    while line := text.readline(LONGEST_LINE + 1):
        number += 1
        if len(line) <= LONGEST_LINE or line.endswith("\n"):
            # Files that were joined have a byte-order mark in the middle too.
            yield Line(number, line.removesuffix("\n").strip("\ufeff\x1a"))
            continue
        yield Line(number, None)
        skipped = 0
        while (line := text.readline(LONGEST_LINE)) and not line.endswith("\n"):
            skipped += len(line)
            if skipped > _ENDLESS_LINE:
                raise ValueError(f"line {number} does not end, so the rest is not read")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKED_ENCODINGS.items():
        if start.startswith(mark):
            return encoding
    if start[:2].count(0) == 1:  # a plain letter in UTF-16 has one zero byte
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8"


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Read what is not UTF-8 as Excel's plain CSV, where × and • are single bytes."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("ttt.windows", _as_windows_text)
