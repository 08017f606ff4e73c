import subprocess
import sys
import tracemalloc
from itertools import chain, repeat

import pytest
from processes import environment

from ttt import Board
from ttt._formats.tables import read_file
from ttt._formats.tables.readers import Options
from ttt._formats.text import BLOCK, Text

pytestmark = pytest.mark.once

BOARD = Board.parse("XO./.X./...")
# The top of a file, and a piece that must be answered before any more is asked for.
FEEDS = {
    "list": ("", "XO..X....\n"),
    "after the empty board": ("---------\n", "XO--X----\n"),
    "table": ("id,board\r\n", "1,XO..X....\r\n"),
    "cells": ("A title\n", "x,o,b,b,x,b,b,b,b,true\n"),
    "diagrams": ("", "XO.\n.X.\n...\n\n"),
    "json lines": ("", '{"id": 1, "at": "XO..X...."}\n'),
    "lists": ("", "[[1, 2, 0], [0, 1, 0], [0, 0, 0]]\n"),
}


def boards(blocks):
    return (row.board for row in read_file(Text(blocks, None), Options(), print))


@pytest.mark.parametrize("feed", FEEDS)
def test_each_row_is_answered_before_the_next_is_read(feed):
    top, row = FEEDS[feed]
    answers = []

    def blocks():
        yield from top.encode().splitlines(keepends=True)
        for sent in (1, 2, 3):
            yield from row.encode().splitlines(keepends=True)
            assert answers.count(BOARD) == sent

    for board in boards(blocks()):
        answers += [board]
    assert answers.count(BOARD) == 3


@pytest.mark.parametrize(
    "text",
    [
        '{\n "format": 1,\n "start": "XO./.../...",\n "moves": [4]\n}\n',
        "---------\n| X O _ |\n| _ X _ |\n| _ _ _ |\n---------\n",
        " X | O |   \n   | X |   \n   |   |   \n",
        "0,1,2,3,4,5,6,7,8\n1,2,0,0,1,0,0,0,0\n",
    ],
)
def test_a_slow_pipe_is_read_as_a_file_is(text):
    assert list(boards(iter(text.encode().splitlines(keepends=True)))) == [BOARD]


@pytest.mark.parametrize("line", ["4", "b2", "[4]", '{"moves": [4]}'])
def test_a_game_of_one_move_is_answered_at_once(line):
    def blocks():
        yield f"{line}\n".encode()
        pytest.fail("the next line was awaited")

    assert next(read_file(Text(blocks(), None), Options(moves=True), print)).board == Board().play(
        4
    )


def test_a_program_gets_each_answer_at_once():
    command = [sys.executable, "-m", "ttt", "analyze", "--file", "-"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as process:
        for board in (Board(), BOARD):
            print(board.notation, file=process.stdin, flush=True)
            assert board.notation in process.stdout.readline()


@pytest.mark.parametrize("feed", ["table", "diagrams", "json lines"])
def test_memory_does_not_grow_with_the_file(feed):
    top, row = FEEDS[feed]
    block = row.replace("\n", " " * 400 + "\n", 1).encode() * 20

    def peak(count):
        tracemalloc.start()
        read = sum(1 for _ in boards(chain([top.encode()], repeat(block, count))))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert read == 20 * count
        return most

    peak(1)  # loads what the first file needs
    assert peak(12) < peak(2) + 30_000


@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [(b"[", b'{"a": 1},', "at most 64 MiB"), (b"XO..X....\n", b"X", "does not end")],
)
def test_an_endless_file_is_refused(start, filler, cause):
    with pytest.raises(ValueError, match=cause):
        list(boards(chain([start], repeat(filler * BLOCK))))
