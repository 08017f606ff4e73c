"""Runs the suite on the expected backend, and never lets a missing extension pass as C."""

import os

import pytest
from hypothesis import HealthCheck, settings

EXPECTED_BACKEND = os.environ.setdefault("TTT_BACKEND", "c") or "c"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_sessionstart():
    try:
        import ttt.backends.c  # the Python run compares itself with C too
    except ImportError as error:
        raise pytest.UsageError(f"{error}. Build it with: pip install -e '.[test]'") from error
    assert ttt.backends.active() == EXPECTED_BACKEND


def pytest_report_header():
    return f"ttt backend: {EXPECTED_BACKEND}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("c_only") and EXPECTED_BACKEND != "c":
        pytest.skip("too much work for the Python twin")
