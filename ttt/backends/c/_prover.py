"""Calls ``csrc/prover/``, a slice of time at a time."""

from collections.abc import Generator, Iterator

from ttt.backends.c._arguments import INT8, c_rules, reading, require_memory, usable, writing
from ttt.backends.c._native import ffi, lib
from ttt.backends.common import Buffer
from ttt.backends.threads import Pace, in_slices
from ttt.rules import Rules, require_plain

_PACE = Pace(500, 30_000, growth=1 + 1 / 128, slices_alone=20)  # in tenths of a microsecond


class Prover:
    def __init__(self, rules: Rules, memory: int, threads: int) -> None:
        require_plain(rules, "the prover")
        native = lib.ttt_prover_new(c_rules(rules), usable(memory), threads)
        require_memory(native)
        self._native = ffi.gc(native, lib.ttt_prover_free)
        self._threads = threads

    @property
    def nodes(self) -> int:
        nodes: int = lib.ttt_prover_nodes(self._native)
        return nodes

    @property
    def move(self) -> int | None:
        move: int = lib.ttt_prover_move(self._native)
        return move if move >= 0 else None

    def search(
        self, mine: int, theirs: int, attacking: bool, within: int
    ) -> Generator[None, None, None]:
        lib.ttt_prover_start(self._native, mine, theirs, attacking, within)
        return self._finish()

    def label(self, cells: Buffer, results: Buffer) -> Iterator[None]:
        progress = ffi.new("ttt_prover_progress *")
        arrays = reading(INT8, cells), writing(INT8, results), len(results)
        while _is_open(lib.ttt_prover_label(self._native, progress, *arrays, _PACE.longest)):
            yield

    def close(self) -> None:
        del self._native  # freed at once, unless a thread is still inside a call

    def _finish(self) -> Generator[None, None, None]:
        """See the last question through."""
        return in_slices(self._advance, self._threads, _PACE)

    def _advance(self, worker: int, effort: int) -> bool:
        return _is_open(lib.ttt_prover_run(self._native, worker, effort))


def _is_open(status: int) -> bool:
    require_memory(status != lib.TTT_PROVER_OUT_OF_MEMORY)
    return bool(status == lib.TTT_PROVING)
