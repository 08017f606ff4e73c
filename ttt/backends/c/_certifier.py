"""Calls ``csrc/certifier/``, a slice of time at a time."""

import sys
from collections.abc import Generator
from contextlib import closing

from ttt.backends.c._arguments import require_memory
from ttt.backends.c._native import ffi, lib
from ttt.backends.c._prover import Prover
from ttt.backends.common import CONTRADICTION, Reply

_SLICE = 30_000  # in tenths of a microsecond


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
            status = lib.ttt_certifier_run(self._native, _SLICE)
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
