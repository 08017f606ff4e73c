import json
import re

import pytest

from ttt.cli import main
from ttt.cli._analyze import Answer


class Result:
    def __init__(self, status, out, err):
        answers = list(map(json.loads, out.splitlines()))
        self.status, self.err, self.answers = status, err, answers
        self.boards, self.lines = ([row[key] for row in answers] for key in ("board", "line"))
        self.bad_lines = list(map(int, re.findall(r"(?m)^ttt: line (\d+):", err)))


@pytest.fixture
def read(capsys, tmp_path):
    """Runs ``ttt analyze`` on a file with this content."""

    def run(content, *options):
        path = tmp_path / "boards"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["analyze", "--json", "--file", str(path), *options])
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def no_search(monkeypatch):
    """For tests that ask which boards were read, since a proof on gomoku would never end."""
    monkeypatch.setattr("ttt.cli._analyze._answer", lambda board, _: Answer(board, None, 0, ()))
