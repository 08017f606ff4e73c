"""``ttt verify``, and ``ttt analyze --certificate``."""

import json
import os
import signal

import pytest
from processes import python

from ttt import Board, Player, certify, verify


@pytest.mark.parametrize(
    ("notation", "said", "winner"),
    [("XO./.../...", "X wins", "X"), ("..../..../..../....", "a draw", None)],
)
def test_it_says_what_was_verified(ttt, tmp_path, notation, said, winner):
    certify(Board.parse(notation), path := tmp_path / "proof.gz")
    result = ttt("verify", path)
    assert (result.status, result.out, result.err) == (0, f"verified: {notation}: {said}\n", "")
    assert json.loads(ttt("verify", path, "--json").out) == {"board": notation, "winner": winner}


def test_a_refusal_exits_with_1(ttt, tmp_path):
    certify(Board.parse("XO./.../..."), path := tmp_path / "proof")
    path.write_text(path.read_text().replace("winner X", "winner \x1b[2J"))
    result = ttt("verify", path)
    assert (result.status, result.out) == (1, "")
    assert result.err == "ttt: line 3: expected 'winner X', 'winner O' or 'winner draw'\n"


def test_a_file_that_stops_within_a_line_is_said_to(ttt, tmp_path):
    certify(Board.parse("XO./.../..."), path := tmp_path / "proof")
    path.write_text(path.read_text().rpartition("claim")[0][:-4])
    assert ttt("verify", path).err.endswith("; the file may be cut short\n")


def test_a_missing_file_is_named(ttt, tmp_path):
    result = ttt("verify", tmp_path / "nothing")
    assert result.status == 1
    assert "nothing: No such file" in result.err


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["drawn", "json"])
@pytest.mark.parametrize("notation", ["XO./.../...", "XXX/OO./...", "...../...../...../..... k=3"])
def test_analyze_writes_a_certificate_and_answers_as_before(ttt, tmp_path, notation, form):
    result = ttt("analyze", notation, "--certificate", tmp_path / "proof", *form)
    assert result == ttt("analyze", notation, *form)
    assert verify(tmp_path / "proof") == (Board.parse(notation), Player.X)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--file", "-"], 2, "for one board"),
        (["--gravity"], 1, "'gravity'; use"),
        (["--exactly", "--size", "4"], 1, "'exactly'; use"),
        (["--game", "misere"], 1, "'Misere'; use"),
        (["--size", "9"], 1, "at most 64 cells"),
        (["--size", "8", "--k", "5", "--time-limit", "0.01"], 1, "time limit"),
    ],
)
def test_analyze_says_why_it_writes_none(ttt, tmp_path, words, status, cause):
    result = ttt("analyze", *words, "--certificate", tmp_path / "proof")
    assert (result.status, result.out) == (status, "")
    assert cause in result.err
    assert not list(tmp_path.iterdir())


def test_a_certificate_replaces_a_file_only_by_force(ttt, tmp_path):
    (path := tmp_path / "boards").write_text("XO./.../...")
    words = "analyze", "XO./.../...", "--certificate", path
    refused = ttt(*words)
    assert (refused.status, "--force" in refused.err, path.read_text()) == (1, True, "XO./.../...")
    assert ttt(*words, "--force").status == 0
    assert verify(path)[1] is Player.X
    path.write_text("")
    assert ttt(*words).status == 0


@pytest.mark.once
@pytest.mark.posix
@pytest.mark.parametrize("mode", ["a", "r+"])
def test_a_certificate_on_standard_output_keeps_the_log(ttt, tmp_path, mode):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open(mode) as file:
        file.seek(0, os.SEEK_END)
        (link := tmp_path / "stdout").symlink_to(f"/dev/fd/{file.fileno()}")
        assert ttt("analyze", "XO./.../...", "--certificate", link).status == 0
        file.write("later\n")
    certify(Board.parse("XO./.../..."), tmp_path / "proof")
    assert log.read_text() == f"earlier\n{(tmp_path / 'proof').read_text()}later\n"


@pytest.mark.once
@pytest.mark.posix
def test_a_signal_leaves_no_draft_even_in_a_library_call(tmp_path):
    code = """if True:
        import signal, ttt
        def games():
            yield ttt.Game()
            signal.raise_signal(signal.SIGTERM)
        ttt.write_games("games.jsonl", games())
    """
    assert python("-c", code, cwd=tmp_path).returncode == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_fatal_signal_unwinds_any_command(ttt, monkeypatch, name):
    number = getattr(signal, name)
    monkeypatch.setattr("ttt.cli._verify.verify", lambda _: signal.raise_signal(number))
    assert ttt("verify", "proof").status == 128 + number
    assert signal.getsignal(number) is signal.SIG_DFL
