"""C beside Python, on the workloads of ``ttt bench``."""

from contextlib import closing

import pytest

from ttt.cli._bench import Worker, workloads

NAMES = [name for name, workload in workloads().items() if workload.group != "ladder"]


@pytest.fixture(scope="module")
def python():
    with closing(Worker("python")) as worker:
        yield worker


@pytest.mark.parametrize("backend", ["C", "Python"])
@pytest.mark.parametrize("name", NAMES)
def test_workload(race, python, name, backend):
    times = []  # as the other process measures them, without the pipe
    if backend == "C":
        race(name, "C", workloads()[name].run, items=workloads()[name].items)
    else:
        race(name, "Python", lambda: times.append(python.time(name, 0) / 1e9), inner_seconds=times)
