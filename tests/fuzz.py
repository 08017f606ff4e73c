"""Fuzzes the parsers with atheris: ``python tests/fuzz.py board|save|file -max_total_time=60``."""

import contextlib
import io
import sys
from importlib import import_module

import atheris

with atheris.instrument_imports(include=["ttt"]):
    from helpers.parse_check import check_read_or_refused

    from ttt import Game
    from ttt.cli import main

    import_module("ttt.cli._analyze")  # it loads lazily, as do the parsers beneath it

FILE_OPTIONS = ["", "", "--moves", "--size 3x4", "--marks 0,1,-1", "--columns 2-10", "--columns a"]
FILE_OPTIONS += ["--gravity", "--gravity --moves", "--first either", "--moves --count-from 1"]
FILE_OPTIONS += ["--marks 0,1,-1 --relative", "--game misere", "--keep a", "--moves --game qubic"]


def board(data):
    text = data[1:].decode(errors="replace")
    marks = [None, None, (0, 1, -1), "+ab"][sum(data[:1]) % 4]
    for source in (text, text.split("\n")):
        check_read_or_refused(source, marks)


def save(data):
    try:
        game = Game.from_json(data)
    except ValueError:
        return
    assert Game.from_json(game.to_json()) == game


def file(data):
    options = FILE_OPTIONS[sum(data[:1]) % len(FILE_OPTIONS)].split()
    sys.stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(data[1:])))
    said = io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        assert main(["analyze", "--file", "-", "--time-limit", "0.01", *options]) in (0, 1)
    assert said.getvalue().replace("\n", "").isprintable()


if __name__ == "__main__":
    target = {"board": board, "save": save, "file": file}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
