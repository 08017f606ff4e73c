"""Finds the options under which a refused file would be read, by trying them."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations
from typing import Any

from ttt._formats.boards import EITHER
from ttt._formats.tables import evidence_for
from ttt._formats.tables.plan import Plan, RefusalError
from ttt._formats.tables.readers import Fields, Options, Reader
from ttt._formats.text import Text
from ttt.rules import LONGEST_SIDE, SHORTEST_SIDE

_Change = dict[str, Any]

_ENOUGH = 0.9  # of the rows must be legal
_SIDES_OF_GAMES = (4, 5, 15, 19, LONGEST_SIDE)


def advice(refusal: RefusalError, text: Text, options: Options) -> str:
    """Return the first options that would read the file: two sets, if either would."""

    def works(change: _Change) -> bool:
        try:
            return evidence_for(text, options._replace(**change)).legal_share >= _ENOUGH
        except ValueError:
            return False

    for changes in _changes(refusal, text, options):
        if working := list(map(_as_flags, islice(filter(works, changes), 2))):
            return f"it would be read with {', or with '.join(working)}"
    return ""


def _changes(refusal: RefusalError, text: Text, options: Options) -> Iterator[list[_Change]]:
    """Yield groups of alternatives, the likeliest first."""
    plans = refusal.closest
    places = dict.fromkeys(_columns_of(plan) for plan in plans[:5] if plan.sheet.width > 1)
    columns = [{"columns": place} for place in places]
    if refusal.is_final:
        yield columns * (len({plan.cols for plan in plans} - {0}) < 2)
    if not (options.gravity or options.exactly or options.size or options.moves):
        yield [{"gravity": True}]
    if options.moves:
        yield [{"count_from": start} for start in (0, 1) if options.count_from is None]
        if not (options.size or options.gravity):
            yield [{"gravity": True}]
            yield from ([{"size": (side, side)}] for side in _SIDES_OF_GAMES)
    else:
        either = {} if options.first else {"first": EITHER}
        has_two = not options.marks and any(2 in plan.reader.signs for plan in plans[:1])
        yield [either, *[{"marks": ("0", "2", "1")}] * has_two] if either else []
        sizes = _sizes(text, Reader(options), plans[0].sheet.sample if plans else [])
        yield [{"size": size} for size in sizes if not options.size]
        marks = [] if options.marks or not plans or plans[0].reader.sides == 2 else _marks(plans[0])
        yield marks
        yield [change | either for change in marks if either]
        yield [{"moves": True}]
        yield [{"moves": True, "count_from": 1}]
    yield [] if options.columns else columns


def _marks(plan: Plan) -> list[_Change]:
    """The commonest sign is the likeliest to be empty."""
    signs = [str(sign) for sign in plan.reader.signs]
    if set(signs) < {"0", "1", "2"}:
        return [{"marks": ("0", "1", "2")}] * bool(signs)
    if set(signs) <= {"0", "1", "-1"}:
        signs += [sign for sign in ("0", "1", "-1") if sign not in signs]
    orders = permutations(signs) if len(signs) == 3 and "," not in "".join(signs) else ()
    return [{"marks": order} for order in sorted(orders, key=lambda order: order[0] != "0")]


def _sizes(text: Text, reader: Reader, sample: list[Fields]) -> list[tuple[int, int]]:
    """Return the sizes that a row's cells would fill, and those of the top as diagrams."""
    lines = (line.strip(" []") for _, line in text.top_lines()[:20])
    rows = [re.split(r"[,;|\t]" if re.search(r"[,;|\t]", line) else " +", line) for line in lines]
    counts: Counter[int] = Counter()
    for fields in sample[:20] if sample and sample[0][1:] else rows:
        lengths = [len(field) for field in fields if isinstance(field, str | list)]
        counts[sum(map(reader.is_cell, fields)) if fields[2:] else max(lengths, default=0)] += 1
        counts.update(length for length in lengths if length > 9 and fields[2:])
    sides = range(SHORTEST_SIDE, LONGEST_SIDE + 1)
    sizes = []
    for count, height in counts.most_common(2):
        sizes += [(side, side) for side in sides if side == count or 0 <= count - side**2 <= 3]
        sizes += [(r, c) for r in sides for c in sides if r * c == count and r < c <= 2 * r]
        sizes += [(height, count)] * (height in sides and count in sides)
    return list(dict.fromkeys(sizes))[:5]


def _columns_of(plan: Plan) -> str:
    names, columns = plan.sheet.names, [i for i in plan.columns if i < plan.sheet.width]
    if len(columns) == 1 and any(names) and names[columns[0]].isidentifier():
        return names[columns[0]]
    if columns == list(range(columns[0], columns[-1] + 1)):
        return "-".join(str(i + 1) for i in dict.fromkeys([plan.columns[0], plan.columns[-1]]))
    return ",".join(str(i + 1) for i in columns)


def _as_flags(change: _Change) -> str:
    words = []
    for name, value in change.items():
        if isinstance(value, tuple):
            value = ("x" if name == "size" else ",").join(map(str, value))
        words += [f"--{name.replace('_', '-')}", *[str(value)] * (value is not True)]
    return shlex.join(words)
