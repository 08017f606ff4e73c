"""Each race is a group of contenders that do the same work in one run. See docs/performance.md."""

from importlib.metadata import distributions

import pytest

import ttt.backends

# They hold no benchmarks, and need Matplotlib or PyTorch.
collect_ignore = ["chart.py", "fitting.py", "report.py", "ultimate_fitting.py"]

PEERS = "bitbully dask easyai envpool jax numpy open-spiel pettingzoo pgx pingv4 spooky-connect4"


def pytest_configure(config):
    config.addinivalue_line("markers", "once: so slow that report.py runs it in one lap only")


def pytest_benchmark_update_machine_info(machine_info):
    found = [one for one in distributions() if one.name.lower().replace("_", "-") in PEERS.split()]
    machine_info["peers"] = sorted({f"{one.name} {one.version}" for one in found}, key=str.lower)


def pytest_sessionstart():
    if ttt.backends.active() != "c":
        raise pytest.UsageError("the benchmarks need the C backend")


@pytest.fixture
def race(benchmark):
    """Time `work` as one contender of a race. `items` is how many things one call does.

    Slow work gives `rounds`, and other keywords (such as nodes) are kept with the result.
    """

    def run(name, contender, work, *, items=1, rounds=None, **facts):
        benchmark.group = name
        benchmark.extra_info.update(contender=contender, items=items, **facts)
        if rounds:
            return benchmark.pedantic(work, rounds=rounds)
        work()
        return benchmark(work)

    return run
