"""Tells cffi how to compile ``csrc/``. Only ``setup.py`` runs this."""

import os
import re
from pathlib import Path

from cffi import FFI

SOURCES = Path("csrc")
BOARD = SOURCES / "board"  # the base type of Board, which setup.py builds without cffi
HEADERS = sorted(SOURCES.rglob("*.h"))

# A header with this line holds plain declarations, and Python may call them.
EXPORT_MARK = "/* cffi reads this header. */"
EXPORTED = [path for path in HEADERS if EXPORT_MARK in path.read_text(encoding="utf-8")]
EXPORTED.sort(key=lambda path: path.name != "rules.h")  # the others use its struct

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


def declarations(header: Path) -> str:
    return re.sub(r"(?m)^#.*$", "", header.read_text(encoding="utf-8"))


builder = FFI()
builder.cdef(CORE + "".join(map(declarations, EXPORTED)))
builder.set_source(
    "ttt.backends.c._native",
    "".join(
        f'#include "{path.relative_to(SOURCES).as_posix()}"\n'
        for path in [SOURCES / "ttt.h", *EXPORTED]
    ),
    sources=sorted(path.as_posix() for path in SOURCES.rglob("*.c") if path.parent != BOARD),
    depends=[path.as_posix() for path in HEADERS],
    include_dirs=[str(SOURCES)],
    optional=os.environ.get("TTT_REQUIRE_C") != "1",
)
