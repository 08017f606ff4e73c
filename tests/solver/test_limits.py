"""A search's limits on time, memory and threads, and `cancel`."""

import _thread
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from plain_search import endgames

from ttt import Board, Player, Rules, analyze, best_line, prove, solve, values
from ttt._runtime.control import watching
from ttt.variants import Misere, Ultimate

LONG = Board(Rules(8, 8, 5))
LEAST_MEMORY = 64 << 10

pytestmark = pytest.mark.usefixtures("four_cores")


@pytest.mark.parametrize("threads", [1, 3])
def test_the_time_limit_stops_every_thread(threads):
    before = threading.active_count()
    with pytest.raises(TimeoutError, match=r"0\.05 s"):
        prove(LONG, time_limit=0.05, threads=threads)
    assert threading.active_count() == before


@pytest.mark.c_only
@pytest.mark.parametrize(("asked", "used"), [(1, 1), (3, 3), (1000, 4)])
def test_it_works_on_the_threads_asked_for_and_ctrl_c_stops_them(asked, used):
    before, running = threading.active_count(), []

    def interrupt_in_mid_search(nodes):
        if nodes > 5000 and not running:
            running.append(threading.active_count() - before + 1)
            _thread.interrupt_main()

    with watching(interrupt_in_mid_search), pytest.raises(KeyboardInterrupt):
        prove(LONG, time_limit=30, threads=asked)
    assert running == [used]
    assert threading.active_count() == before


def test_ctrl_c_stops_it():
    with watching(lambda nodes: _thread.interrupt_main()), pytest.raises(KeyboardInterrupt):
        prove(LONG, time_limit=30)


def test_the_least_memory_gives_the_same_endgames():
    for board in endgames():
        assert prove(board, memory=LEAST_MEMORY).winner is prove(board).winner, board


@pytest.mark.c_only
@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(
    ("shape", "winner"), [((5, 5, 4), None), ((6, 5, 4), Player.X), ((7, 7, 5), None)], ids=str
)
def test_threads_and_memory_leave_the_winner_alone(shape, winner, threads):
    board = Board(Rules(*shape))
    proof = prove(board, threads=threads, memory=LEAST_MEMORY)
    assert proof.winner is winner
    assert prove(board.play(proof.move), threads=threads).winner is winner


def test_progress_is_reported_as_it_is_made():
    reports = []
    with watching(reports.append):
        proof = prove(Board(Rules(4, 5, 4)))
    assert reports == sorted(reports)
    assert reports[-1] == proof.nodes


@pytest.mark.parametrize(
    ("board", "options", "error", "cause"),
    [
        ("XO./.../...", {}, TypeError, "expected a Board"),
        (Board(), {"time_limit": "1"}, TypeError, "time_limit"),
        (Board(), {"time_limit": -1}, ValueError, "time_limit"),
        (Board.parse("XXX/OO./..."), {"time_limit": float("nan")}, ValueError, "time_limit"),
        (Board(), {"threads": 0}, ValueError, "threads"),
        (Board(), {"threads": 1.5}, TypeError, "threads"),
        (Board(), {"memory": LEAST_MEMORY - 1}, ValueError, "memory in bytes"),
        (Board(), {"memory": "2G"}, TypeError, "memory in bytes"),
    ],
)
def test_bad_arguments_name_their_cause(board, options, error, cause):
    with pytest.raises(error, match=cause):
        prove(board, **options)


def test_more_memory_than_there_is_costs_nothing():
    assert prove(Board(Rules(4, 4, 3)), memory=1 << 70).winner is Player.X


def test_several_threads_prove_at_once():
    boards = [Board(Rules(4, 5, 4)).play(cell) for cell in (0, 1, 2, 7)]
    all_begun = threading.Barrier(len(boards))

    def prove_in_step(board):
        first_slice = iter([all_begun.wait])
        with watching(lambda nodes: next(first_slice, int)()):
            return prove(board)

    with ThreadPoolExecutor(len(boards)) as pool:
        assert list(pool.map(prove_in_step, boards)) == [prove(board) for board in boards]


def on_linux(test):
    test = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")(test)
    is_sanitized = "asan" in os.environ.get("LD_PRELOAD", "")
    return pytest.mark.c_only(
        pytest.mark.skipif(is_sanitized, reason="ASan has its own heap")(test)
    )


def output_of(program, *arguments):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


GROWTH_OF_A_PROOF = """
import re, sys
from ttt import Board, Rules, prove

def peak():
    with open("/proc/self/status") as status:
        return int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1]) << 10

for gravity in False, True:
    prove(Board(Rules(5, 5, 4, gravity=gravity)), threads=2)
before = peak()
prove(Board(eval(sys.argv[1])), memory=int(sys.argv[2]), threads=2)
print(peak() - before)
"""


@on_linux
@pytest.mark.parametrize("rules", [Rules(7, 8, 5), Rules(6, 6, gravity=True)], ids=str)
def test_it_keeps_to_its_memory(rules):
    little, ample = 2 << 20, 256 << 20
    growth = [int(output_of(GROWTH_OF_A_PROOF, rules, memory)) for memory in (little, ample)]
    assert growth[0] <= little < growth[1]


UNDER_A_MEMORY_CAP = """
import resource, sys
from ttt import Board, Rules, prove

with open("/proc/self/statm") as statm:
    in_use = int(statm.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + (2 << 20), resource.RLIM_INFINITY))

try:
    prove(Board(eval(sys.argv[1])))
except MemoryError:
    print("MemoryError", prove(Board(Rules(6, 5, 4))).winner)
"""


@on_linux
@pytest.mark.parametrize("rules", [Rules(8, 8, 5), Rules(6, 7, gravity=True)], ids=str)
def test_a_failed_allocation_is_a_memory_error_and_frees_the_rest(rules):
    assert output_of(UNDER_A_MEMORY_CAP, rules) == "MemoryError X\n"


HARD = [Rules(8, 8, 5), Rules(7, 8, gravity=True), Rules(15, 15), Misere(6, 6), Ultimate()]


@pytest.mark.parametrize("rules", HARD, ids=str)
def test_cancel_ends_a_search_that_has_begun(rules):
    def cancelled(call):
        cancel = threading.Event()
        with watching(lambda nodes: nodes and cancel.set()):
            return call(Board(rules), time_limit=600, cancel=cancel)

    for call in solve, analyze, prove, best_line:
        with pytest.raises(TimeoutError, match="cancelled"):
            cancelled(call)
    assert set(cancelled(values).values()) == {None}


def test_cancel_counts_as_a_limit_and_spares_3x3():
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(TimeoutError):
        solve(Board(Rules(15, 15)), cancel=cancel)
    assert solve(Board(), cancel=cancel) == solve(Board())


@pytest.mark.parametrize("call", [solve, analyze, prove, values, best_line])
def test_cancel_must_be_an_event(call):
    with pytest.raises(TypeError, match=r"cancel must be a threading\.Event"):
        call(Board(), cancel=True)
