"""What the names in a header say."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ttt._runtime.checks import short_repr
from ttt.rules import MOST_CELLS

_LABEL = re.compile(
    r"|#|unnamed: 0|(.*[ _]|game|row)?(id|index|no|number)|game|name|row|k"
    r"|turn|player|to[ _]?move|winner|result|outcome|class|label|target|score|reward|ply|step"
    r"|player[ _]?[12]|col|column|x|y"
)
_NUMBERED = re.compile(r"([^0-9]*)([0-9]{1,3})([^0-9]*)")
_LETTERED = re.compile(r"(|.*[ _])([a-j])")  # with j, ten or more are not taken for nine
_ROW, _COLUMN = "r(?:ow)?(?P<row>[0-9]{1,2})", "c(?:ol|olumn)?(?P<col>[0-9]{1,2})"
_PAIR = re.compile(r"(\D*)([0-9]{1,2})(?:[,_ ]+|_?y|_?c|_?col)([0-9]{1,2})\W?")
_CELL_STEM = re.compile(r"(c|cell|sq|square|board)[\W_]*")
_MIDDLE = ("m", "mid", "middle", "c", "center", "centre")
_HEIGHTS = (("t", "top", "u", "upper"), _MIDDLE, ("b", "bot", "bottom", "low", "lower"))
_SIDES = (("l", "left"), _MIDDLE, ("r", "right"))
_PLACES = {
    name: (row, col)
    for row, heights in enumerate(_HEIGHTS)
    for col, sides in enumerate(_SIDES)
    for height in heights
    for side in sides
    for name in (height + side, side + height)[: len(side)]  # rt is more likely a time
} | {"top": (0, 1), "left": (1, 0), "right": (1, 2), "bottom": (2, 1)}
_PLACES |= dict.fromkeys(["center", "centre", "middle"], (1, 1))
_WINDS = {
    north + west or "c": (row, col)
    for row, north in enumerate(("n", "", "s"))
    for col, west in enumerate(("w", "", "e"))
}


class Group(NamedTuple):
    """Columns whose names belong together, in the order that the names give."""

    columns: tuple[int, ...]
    cols: int  # 0 if the names do not tell the width
    is_certain: bool  # p0 to p8 might as well be a policy


def named(names: Sequence[str], *wanted: str) -> list[int]:
    return [i for i, name in enumerate(names) if name.lower() in wanted]


def is_label(name: str) -> bool:
    return bool(_LABEL.fullmatch(name.lower()))


def grids(names: Sequence[str]) -> Iterator[Group]:
    """Yield the columns that are named by row and column, such as a1 and top-left."""
    plain = [re.sub(r"square|cell|pos(ition)?|field|[\W_]", "", name.lower()) for name in names]
    are_placed = False
    for place_of in (_PLACES.get, _WINDS.get, _row_and_column, _letter_and_number(plain)):
        found = sorted((place, i) for i, name in enumerate(plain) if (place := place_of(name)))
        places = [place for place, _ in found]
        rows, cols = (len(set(axis)) for axis in zip(*places, strict=True)) if found else (0, 0)
        if min(rows, cols) < 3 or len(found) < 7:
            continue
        if len(set(places)) != len(places) or len(places) != rows * cols:
            raise ValueError(
                f"the header has {len(found)} names like {short_repr(names[found[0][1]])}, which "
                "do not name each cell once: choose the cells with --columns"
            )
        are_placed = True
        yield Group(tuple(i for _, i in found), cols, True)
    if not are_placed:
        _refuse_unsure_order(names)


def _refuse_unsure_order(names: Sequence[str]) -> None:
    """Sources disagree on x and y, and on a bare pair, so other pairs must run row by row."""
    pairs = [match for name in names if (match := _PAIR.fullmatch(name.lower()))]
    places = [(int(at[3]), int(at[2]))[:: 1 if at[1][-1:] == "x" else -1] for at in pairs]
    if len(set(places)) == len(places) >= 9 and places != sorted(places):
        cause = "may give the row or the column first: list the cells with --columns, row by row"
        raise ValueError(f"names like {short_repr(pairs[1][0])} {cause}")


def _row_and_column(name: str) -> tuple[int, int] | None:
    match = re.fullmatch(_ROW + _COLUMN, name) or re.fullmatch(_COLUMN + _ROW, name)
    return (int(match["row"]), int(match["col"])) if match else None


def _letter_and_number(plain: list[str]) -> Callable[[str], tuple[int, int] | None]:
    numbers = {name[1:] for name in plain if re.fullmatch("a[0-9]{1,2}", name)}
    places: dict[str, tuple[int, int]] = {}
    for col, letter in enumerate("abcdefghijklmnopqrstuvwxyz"):
        present = [number for number in numbers if letter + number in plain]
        if 2 * len(present) <= len(numbers):
            break
        places |= {letter + number: (int(number), col) for number in present}
    return places.get


def stems(names: Sequence[str]) -> Iterator[Group]:
    """Yield the columns of each stem that counts from 0, 1 or a, such as c0, c1 and so on."""
    numbered = defaultdict(list)
    for i, name in enumerate(names):
        if match := _NUMBERED.fullmatch(name.lower()):
            numbered[match[1], match[3]].append((int(match[2]), i))
        elif match := _LETTERED.fullmatch(name.lower()):
            numbered[match[1], "letter"].append((ord(match[2]) - ord("a"), i))
    for (stem, ending), found in numbered.items():
        numbers, columns = zip(*sorted(found), strict=True)
        if len(found) > 1 and counts_up(numbers):
            yield Group(
                columns, 0, bool(_CELL_STEM.fullmatch(stem + ending.removesuffix("letter")))
            )


def name_cells(names: Sequence[str]) -> bool:
    try:
        return any(len(group.columns) >= 9 for group in (*grids(names), *stems(names)))
    except ValueError:  # they are there, though faulty
        return True


def counts_up(numbers: Sequence[int | None]) -> bool:
    return any(list(numbers) == list(range(start, start + len(numbers))) for start in (0, 1))


def chosen(choice: str, names: Sequence[str]) -> tuple[int, ...]:
    """Return the columns that ``--columns`` lists."""
    columns: list[int] = []
    for part in map(str.strip, choice.split(",")):
        ends = [part] if named(names, part.lower()) else part.split("-", 1)
        first, last = (_column(end.strip(), part, names) for end in (ends[0], ends[-1]))
        columns += range(first, last + 1) if first <= last else range(first, last - 1, -1)
    if len(set(columns)) < len(columns) or len(columns) > MOST_CELLS:
        raise ValueError(f"--columns takes at most {MOST_CELLS} columns, each once")
    return tuple(columns)


def _column(word: str, part: str, names: Sequence[str]) -> int:
    if re.fullmatch("[0-9]{1,5}", word) and int(word):
        return int(word) - 1
    found = named(names, word.lower())
    if len(found) == 1 and word and not word.isdigit():
        return found[0]
    fault = "several columns are" if found[1:] else "no column is"
    raise ValueError(f"{fault} named {short_repr(part)}: --columns takes names, or numbers from 1")
