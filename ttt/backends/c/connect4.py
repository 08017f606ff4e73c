"""Calls ``csrc/connect4/``, a slice of work at a time."""

from collections.abc import Generator, Iterator

from ttt.backends import Buffer
from ttt.backends.c._arguments import INT8, c_rules, reading, require_memory, usable, writing
from ttt.backends.c._native import ffi, lib
from ttt.backends.threads import Pace, in_slices
from ttt.rules import Rules

_PACE = Pace(1000, 20_000, growth=1 + 1 / 32, slices_alone=10)  # in nodes, six a microsecond


class Solver:
    def __init__(self, rules: Rules, memory: int, threads: int) -> None:
        native = lib.ttt_connect4_new(c_rules(rules), usable(memory), threads)
        require_memory(native)
        self._native = ffi.gc(native, lib.ttt_connect4_free)
        self._threads = threads

    @property
    def nodes(self) -> int:
        nodes: int = lib.ttt_connect4_nodes(self._native)
        return nodes

    @property
    def move(self) -> int | None:
        move: int = lib.ttt_connect4_move(self._native)
        return move if move >= 0 else None

    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]:
        lib.ttt_connect4_start(self._native, mine, theirs, attacking, within)
        while True:
            yield from self._grow_table()
            yield from in_slices(self._run, self._threads, _PACE)
            if lib.ttt_connect4_run(self._native, 0, 0):
                return

    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]:
        progress = ffi.new("ttt_connect4_progress *")
        arrays = reading(INT8, cells), writing(INT8, results), len(results)
        while not lib.ttt_connect4_label(self._native, progress, *arrays, _PACE.longest):
            yield from self._grow_table()
            yield

    def close(self) -> None:
        del self._native  # freed at once, unless a thread is still inside a call

    def _run(self, worker: int, nodes: int) -> bool:
        """Return whether to go on: the search is unfinished, and the table need not grow."""
        is_finished = lib.ttt_connect4_run(self._native, worker, nodes)
        return not (is_finished or lib.ttt_connect4_must_grow(self._native))

    def _grow_table(self) -> Iterator[None]:
        while lib.ttt_connect4_must_grow(self._native):
            require_memory(lib.ttt_connect4_grow(self._native))
            yield
