"""C against its twin, directly: a cache further up could hide either of them."""

import contextlib
import inspect
import itertools
import pkgutil
import re
from array import array
from importlib import import_module

import pytest
from reference import ARRANGEMENTS

from ttt import core
from ttt.backends import c, python

PATTERNS = range(1 << 18)
SEVEN = sorted(name for name in core.__all__ if name.islower())


def both(part):
    return [import_module(f"{side.__name__}.{part}") for side in (c, python)]


def test_both_offer_just_the_seven_functions():
    assert sorted(c.__all__) == sorted(python.__all__) == SEVEN
    assert len(SEVEN) == 7


def test_the_rest_of_the_seam_has_the_same_signatures():
    def signatures(module):
        ours = [v for v in vars(module).values() if getattr(v, "__module__", "") == module.__name__]
        ours += [method for v in ours if inspect.isclass(v) for method in vars(v).values()]
        return {
            f.__qualname__: [(p.name, p.kind) for p in inspect.signature(f).parameters.values()]
            for f in filter(inspect.isfunction, ours)
            if not re.search(r"\b_[a-z]", f.__qualname__, re.IGNORECASE)
            and "annotate" not in f.__qualname__  # Python 3.14 makes functions of annotations
        }

    parts = [{part.name for part in pkgutil.iter_modules(side.__path__)} for side in (c, python)]
    assert len(parts[0] & parts[1]) >= 3
    for part in parts[0] & parts[1]:
        in_c, in_python = map(signatures, both(part))
        assert in_c == in_python != {}


@pytest.mark.once
@pytest.mark.parametrize("name", sorted(set(SEVEN) - {"other_player"}))
def test_they_agree_on_every_bit_pattern(name):
    def answers(side):
        cells, marks = itertools.cycle(range(9)), itertools.cycle([0, 1, 2, 1, 2])
        calls = {
            "get_player": [[cells]],
            "set_player": [[cells, marks]],
            "checkwin_player": [[itertools.repeat(1)], [itertools.repeat(2)]],
            "ai_move": [[itertools.repeat(1)], [itertools.repeat(2)]],
        }
        return [list(map(getattr(side, name), PATTERNS, *more)) for more in calls.get(name, [[]])]

    assert answers(c) == answers(python)


@pytest.mark.once
def test_every_kernel_judges_or_refuses_every_bit_pattern(vector_path):
    in_c, in_python = both("_bulk")
    states, results = array("I", [0] * 32), array("b", [0] * 32)
    valid = set(ARRANGEMENTS)
    for pattern in PATTERNS:
        lane = pattern % 31
        states[lane] = pattern
        for accepted in (
            in_c.checkwin(states, results) and results[lane] + 1,
            in_python.checkwin(states[lane : lane + 1], results) and results[0] + 1,
        ):
            assert accepted == (pattern in valid and c.checkwin(pattern) + 1)
        states[lane] = 0


def test_they_find_the_same_perfect_scores():
    in_c, in_python = both("_bulk")
    assert in_c.scores() == in_python.scores()


@pytest.mark.parametrize("side", [c, python], ids=["c", "python"])
def test_no_argument_crashes(side):
    wild = [-(2**31), -1, 0, 16, 2**31 - 1, 2**32 - 1, 10**30, None]
    for name in SEVEN:
        for count in (1, 2, 3):
            for arguments in itertools.product(wild, repeat=count):
                with contextlib.suppress(TypeError, ValueError, OverflowError):
                    getattr(side, name)(*arguments)
    assert side.ai_move(0b01_01_10_10_10_01_01_10_01, 1) == 4  # a full board, as the original
