"""Calls ``csrc/prover/`` and ``csrc/certifier/``, a slice of time at a time."""

import sys
from collections.abc import Generator, Iterator
from contextlib import closing

from ttt.backends import CONTRADICTION, Buffer, Reply
from ttt.backends.c._arguments import INT8, c_rules, reading, require_memory, usable, writing
from ttt.backends.c._native import ffi, lib
from ttt.backends.threads import Pace, in_slices
from ttt.rules import Rules

_PACE = Pace(500, 30_000, growth=1 + 1 / 128, slices_alone=20)  # in tenths of a microsecond


class Prover:
    def __init__(self, rules: Rules, memory: int, threads: int) -> None:
        native = lib.ttt_prover_new(c_rules(rules, "prover"), usable(memory), threads)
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
        while _is_running(lib.ttt_prover_label(self._native, progress, *arrays, _PACE.longest)):
            yield

    def close(self) -> None:
        del self._native  # freed at once, unless a thread is still inside a call

    def _finish(self) -> Generator[None, None, None]:
        """Run the search that was started last, to its end."""
        return in_slices(self._run, self._threads, _PACE)

    def _run(self, worker: int, effort: int) -> bool:
        return _is_running(lib.ttt_prover_run(self._native, worker, effort))


class Certifier:
    def __init__(self, prover: Prover, is_win: bool, memory: int) -> None:
        native = lib.ttt_certifier_new(prover._native, is_win, min(memory, sys.maxsize))
        require_memory(native)
        self._native = ffi.gc(native, lib.ttt_certifier_free)
        self._prover = prover

    @property
    def count(self) -> int:
        count: int = lib.ttt_certifier_count(self._native)
        return count

    def lemmas(self, mine: int, theirs: int, is_next: bool) -> Generator[bytes, None, Reply]:
        lib.ttt_certifier_start(self._native, mine, theirs, is_next)
        while True:
            status = lib.ttt_certifier_run(self._native, _PACE.longest)
            yield ffi.string(lib.ttt_certifier_text(self._native))
            if status == lib.TTT_CERTIFIED:
                move = lib.ttt_certifier_move(self._native)
                return move if move >= 0 else None, lib.ttt_certifier_lemma(self._native)
            if status == lib.TTT_CONTRADICTED:
                raise RuntimeError(CONTRADICTION)
            if status == lib.TTT_AWAITING_PROVER:
                with closing(self._prover._finish()) as slices:
                    yield from (b"" for _ in slices)

    def close(self) -> None:
        del self._native


def _is_running(status: int) -> bool:
    require_memory(status != lib.TTT_PROVER_OUT_OF_MEMORY)
    return bool(status == lib.TTT_PROVING)
