"""Tells comments and titles from data."""

import re

from ttt._formats.tables.names import counts_up
from ttt._formats.tables.readers import Reader, whole_number

_COMMENT = re.compile(r'\s*"?(#+|%+|//|```)')
_SPREADSHEET_ERROR = re.compile(r'\s*"?#([^\s,;|"#]+)')
_NUMBERED_TITLE = re.compile(r" *\(?[0-9]{1,2}[.):]? *")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_DASHES = re.compile(r"[-_=:+*~| \t]+")


def is_empty(text: str) -> bool:
    return not text.strip(' \t,;"\xa0')


def is_rule(text: str) -> bool:
    return bool(_DASHES.fullmatch(text) and text.strip("| \t"))


def is_comment(text: str) -> bool:
    """A spreadsheet's error, such as #N/A in any language, is a bad cell and no comment."""
    if not _COMMENT.match(text):
        return False
    word = match[1] if (match := _SPREADSHEET_ERROR.match(text)) else ""
    is_notation = not word.strip("XO./-_0123456789")
    return is_notation or word != word.upper()


def are_column_numbers(fields: list[str]) -> bool:
    numbers = [whole_number(field) for field in fields if field.strip()]
    counted = list(dict.fromkeys(number for number in numbers if number is not None))
    return (
        len(counted) >= 9
        and len(counted) == len(numbers) - numbers.count(None)
        and (counts_up(sorted(counted)))
    )


def is_title(text: str, reader: Reader) -> bool:
    """Return whether a line is neither an attempt at a board nor a row of measurements."""
    words = re.findall(r"[^\s,;|\"']+", text)
    if is_comment(text) or is_rule(text) or are_column_numbers(words):
        return True
    numbers = list(filter(_NUMBER.fullmatch, words))
    if sum("." in number for number in numbers) > 1 or 3 * len(numbers) > max(6, 2 * len(words)):
        return False
    if numbers == words and any("." in number or len(number) > 8 for number in numbers):
        return False
    if any(len(word) >= 8 and _is_mostly_marks(word, reader) for word in words):
        return False
    if len(words) > 2:
        return 2 * sum(word == "?" or reader.is_cell(word) for word in words) <= len(words)
    return not _is_mostly_marks("".join(words), reader) or bool(_NUMBERED_TITLE.fullmatch(text))


def _is_mostly_marks(word: str, reader: Reader) -> bool:
    chars = word[:200].split("=")[0].translate(dict.fromkeys(map(ord, "/[]")))
    if re.search("[3-9]", word) and not re.search("[XOxo]", word) and "/." not in word:
        return False  # a date or a number
    return 2 * sum(map(reader.marks.is_sign, chars)) > len(chars)
