"""Tells cffi how to compile ``csrc/``. Only ``setup.py`` runs this."""

import os
import re
from pathlib import Path

from cffi import FFI

SOURCES = Path("csrc")

# These headers hold plain declarations, so cffi reads them as they are.
EXPORTED_HEADERS = [
    "batch.h",
    "cpu.h",
    "mcts.h",
    "perfect.h",
    "playout.h",
    "prove.h",
    "selfplay.h",
]

# cffi cannot read ttt.h, but it calls a macro as it would a function.
CORE = """
    int GETPLAYER(uint32_t state, int cell);
    uint32_t SETPLAYER(uint32_t state, int cell, int player);
    int OTHERPLAYER(int player);
    int checkwin_player(uint32_t state, int player);
    int checkwin(uint32_t state);
    void ttt_priority_grid(uint32_t state, int *scores);
    int ttt_ai_move(uint32_t state, int player);
"""


def declarations(header: str) -> str:
    return re.sub(r"(?m)^#.*$", "", (SOURCES / header).read_text(encoding="utf-8"))


builder = FFI()
builder.cdef(CORE + "".join(map(declarations, EXPORTED_HEADERS)))
builder.set_source(
    "ttt.backends.c._native",
    "".join(f'#include "{header}"\n' for header in ["ttt.h", *EXPORTED_HEADERS]),
    sources=sorted(path.as_posix() for path in SOURCES.glob("*.c")),
    depends=sorted(path.as_posix() for path in SOURCES.glob("*.h")),
    include_dirs=[str(SOURCES)],
    optional=os.environ.get("TTT_REQUIRE_C") != "1",
)
