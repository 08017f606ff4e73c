"""What `certify` writes is accepted, and is written whole or not at all."""

import _thread
import gzip
import os
import threading
from itertools import cycle
from random import Random

import pytest
import strategies
from hypothesis import assume, given, settings
from plain_search import SHAPES, endgames, plain_outcomes, plain_solution, random_position
from processes import python

from ttt import Board, Player, Proof, Rules, certify, checker, positions, prove, verify
from ttt._runtime.control import watching

LONG = Board(Rules(8, 8, 5))
LEAST_MEMORY = 64 << 10

pytestmark = pytest.mark.usefixtures("four_cores")


@pytest.fixture(scope="module")
def certified(tmp_path_factory):
    """Certifies a board, and returns the proof if the checker agrees with it."""
    path = tmp_path_factory.mktemp("certificate") / "proof"

    def run(board, **options):
        path.unlink(missing_ok=True)  # to replace a file is to wait for the disk
        proof = certify(board, path, **options)
        assert verify(path) == (board, proof.winner)
        return proof

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)  # the disk would take most of the time
        yield run


def test_every_3x3_position_but_for_mirror_images(certified):
    for board in positions():
        if board.state == min(image.state for image, _ in board.symmetries()):
            assert certified(board)[:2] == prove(board)[:2]


def test_endgames_of_every_shape(certified):
    for board, memory in zip(endgames(), cycle([None, LEAST_MEMORY])):
        winner, move, _ = certified(board, memory=memory)
        assert winner is plain_solution(board)[0] is plain_outcomes(board)[move][0]


@settings(max_examples=40)
@given(strategies.boards())
def test_any_rules_and_either_beginner(certified, board):
    assume(board.is_over or len(board.legal_moves) <= 12 or board.rules.k > 7)
    assert certified(board).winner is prove(board).winner


@pytest.mark.c_only
def test_middle_games(certified):
    random = Random(1)
    boards = [random_position(rules, 24, random) for rules in SHAPES * 3 if len(Board(rules)) > 24]
    winners = [certified(board).winner for board in boards]
    assert winners == [prove(board).winner for board in boards]
    assert set(winners) == {Player.X, Player.O, None}


@pytest.mark.c_only
@pytest.mark.parametrize(("threads", "memory"), [(1, None), (1, LEAST_MEMORY), (3, LEAST_MEMORY)])
@pytest.mark.parametrize(
    ("shape", "winner"), [((5, 5, 4), None), ((6, 5, 4), Player.X), ((7, 7, 5), None)], ids=str
)
def test_published_values_with_any_threads_and_memory(certified, shape, winner, threads, memory):
    assert certified(Board(Rules(*shape)), threads=threads, memory=memory).winner is winner


@pytest.mark.parametrize(
    ("notation", "winner"), [("XXX/OO./...", Player.X), ("XOX/XOO/OXX", None)], ids=str
)
def test_a_finished_game(certified, notation, winner):
    assert certified(Board.parse(notation)) == Proof(winner, None, 0)


def test_the_file_is_text_or_the_same_as_gzip(tmp_path):
    board = Board(Rules(4, 4, 3), first="O")
    certify(board, tmp_path / "proof.txt")
    certify(board, str(tmp_path / "proof.gz"))
    text = (tmp_path / "proof.txt").read_bytes()
    assert text.startswith(b"ttt-certificate 1\nboard ..../..../..../.... k=3 first=O\nwinner O\n")
    assert gzip.decompress((tmp_path / "proof.gz").read_bytes()) == text
    assert verify(str(tmp_path / "proof.gz")) == (board, Player.O)


@pytest.fixture
def old_file(tmp_path):
    """A path whose file the test must leave as it was, with nothing beside it."""
    path, threads = tmp_path / "proof", threading.active_count()
    path.write_text("as it was")
    yield path
    assert [file.read_text() for file in tmp_path.iterdir()] == ["as it was"]
    assert threading.active_count() == threads


@pytest.mark.parametrize("threads", [1, 3])
def test_the_time_limit_leaves_the_old_file(old_file, threads):
    with pytest.raises(TimeoutError, match=r"0\.05 s"):
        certify(LONG, old_file, time_limit=0.05, threads=threads)


def test_ctrl_c_near_the_end_leaves_the_old_file(old_file, tmp_path_factory):
    reports = []
    with watching(reports.append):
        certify(Board(), tmp_path_factory.mktemp("whole") / "proof")

    def interrupt_before_the_claims(_):
        reports.pop()
        if len(reports) == 2:
            _thread.interrupt_main()

    with watching(interrupt_before_the_claims), pytest.raises(KeyboardInterrupt):
        certify(Board(), old_file)


def test_nothing_is_written_that_is_too_long_to_check(old_file, monkeypatch):
    monkeypatch.setattr(checker, "MOST_LEMMAS", 10)
    with pytest.raises(ValueError, match="more than 10 lemmas"):
        certify(Board(), old_file)


@pytest.mark.parametrize(
    ("board", "options", "error", "cause"),
    [
        ("XO./.../...", {}, TypeError, "expected a Board"),
        (Board(Rules(9, 9)), {}, ValueError, "at most 64 cells, not 9x9; use ttt.prove"),
        (Board(Rules(4, 4, gravity=True)), {}, ValueError, "'gravity'; use ttt.prove"),
        (Board(Rules(4, 4, exactly=True)), {}, ValueError, "'exactly'; use ttt.prove"),
        (Board(), {"time_limit": -1}, ValueError, "time_limit"),
        (Board(), {"threads": 0}, ValueError, "threads"),
        (Board(), {"memory": LEAST_MEMORY - 1}, ValueError, "memory in bytes"),
    ],
)
def test_bad_arguments_name_their_cause(old_file, board, options, error, cause):
    with pytest.raises(error, match=cause):
        certify(board, old_file, **options)


def test_a_bad_path_is_refused_before_the_search(tmp_path):
    with watching(pytest.fail):
        with pytest.raises(FileNotFoundError) as raised:
            certify(LONG, tmp_path / "nowhere" / "proof")
        assert raised.value.filename == str(tmp_path / "nowhere" / "proof")
        for folder in tmp_path, "":
            with pytest.raises(OSError, match="not an ordinary file"):
                certify(LONG, folder)
        with pytest.raises(TypeError, match="PathLike"):
            certify(LONG, 1)
    with pytest.raises(TypeError, match="PathLike"):
        verify(0)


def test_more_memory_than_there_is_costs_nothing(certified):
    assert certified(Board(Rules(4, 4, 3)), memory=1 << 70).winner is Player.X


@pytest.mark.c_only
def test_checking_reports_its_progress(tmp_path):
    certify(Board(Rules(4, 7, 4)), tmp_path / "proof")
    reports = []
    with watching(reports.append):
        verify(tmp_path / "proof")
    assert len(reports) > 1
    assert reports == sorted(set(reports))


def test_proving_loads_nothing_for_certificates():
    code = "import sys, ttt; ttt.prove(ttt.Board()); print(*sys.modules)"
    loaded = python("-c", code).stdout.split()
    assert "ttt.proof" in loaded
    assert not [name for name in loaded if "certif" in name or name in ("ttt.checker", "gzip")]
