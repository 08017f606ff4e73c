import sys
from types import SimpleNamespace

import pytest

from ttt.cli import main


@pytest.fixture
def ttt(capsys, monkeypatch):
    """Runs the command in this process."""
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
