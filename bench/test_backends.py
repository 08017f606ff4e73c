"""C beside Python, on the workloads of ``ttt bench``."""

from contextlib import closing

import pytest

from ttt.cli._workloads import Worker, workloads

NAMES = [name for name, workload in workloads().items() if workload.group != "ladder"]


@pytest.fixture(scope="module")
def python():
    with closing(Worker("python")) as worker:
        yield worker


@pytest.mark.parametrize("name", workloads())
def test_c(race, name):
    race(name, "C", workloads()[name].run, items=workloads()[name].items)


@pytest.mark.parametrize("name", NAMES)
def test_python(race, python, name):
    times = []  # as the other process measures them, without the pipe
    race(name, "Python", lambda: times.append(python.time(name, 0) / 1e9), inner_seconds=times)
