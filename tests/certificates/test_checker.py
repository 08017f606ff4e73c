"""What the checker refuses, and that each of its conditions is needed for that."""

import ast
import gzip
import re
import shutil
import sys
from functools import cache
from pathlib import Path

import pytest
from plain_search import plain_solution
from processes import ROOT, python

from ttt import Board, InvalidCertificateError, Player, Rules, checker, verify

SOURCE = Path(checker.__file__).read_text(encoding="utf-8")


def certificate(board, winner, *lines):
    """In `lines`, a set is written as its cells, one digit each, in braces."""
    text = "".join(f"{line}\n" for line in [f"board {board}", f"winner {winner}", *lines])
    sets = re.sub(r"\{(\d*)\}", lambda cells: f"{sum(1 << int(c) for c in cells[1]):x}", text)
    return f"ttt-certificate 1\n{sets}"


EMPTY = ".../.../..."
FORKABLE = "X../.O./O.X"  # X wins by cell 2
FORK = "line {012} {}", "line {258} {}", "replies {028} {1357} 1:2 5:1"
GOOD = certificate(FORKABLE, "X", *FORK, "claim X 2:1")
THREATENED = "XX./.O./..."  # O blocks, and draws
TOO_LATE = "XX./X../.OO"  # X has a fork, but O wins first
LATE_FORK = "line {012} {}", "line {036} {}", "replies {013} {245678} 2:2 6:1"


def false_defence(lemma):
    return certificate(FORKABLE, "draw", *FORK, lemma, "claim X 2:2", "claim O 1")


# Each claims what is false, and has just one flaw.
FORGERIES = [
    ("4: the cells are not a line", certificate(EMPTY, "X", "line {} {}", "claim X 1")),
    ("4: pairs cannot show", certificate("XOX/XOO/OXX", "X", "pairs {02378} {}", "claim X 1")),
    ("7: the pair 0-1 leaves the zone", false_defence("pairs {46} {125} 0-1 2-5")),
    ("7: the pair 2-5 .* overlaps", false_defence("pairs {46} {125} 1-2 2-5")),
    ("7: .* weigh too much", false_defence("pairs {46} {125}")),
    ("7: .* weigh too much", false_defence("pairs {46} {125} 1-2")),
    ("7: .* weigh too much", false_defence("pairs {46} {1235} 2-3")),
    (
        "6: the opponent may be able to complete",
        certificate(TOO_LATE, "X", *LATE_FORK[:2], "replies {013} {2456} 2:2 6:1", "claim X 1"),
    ),
    (
        "5: no reply answers a move on cell 2",
        certificate(THREATENED, "X", "line {012} {}", "replies {01} {235678} 2:1", "claim X 1"),
    ),
    ("4: no reply answers", certificate(EMPTY, "X", "replies {} {012345678}", "claim X 1")),
    (
        "5: only a square board",
        certificate(".XX/X../.../.OO", "X", "line {369} {}", "mirror {123} {} 4 1", "claim X 1"),
    ),
    (
        "5: the player's cells are not the image",
        certificate(EMPTY, "X", "line {012} {}", "mirror {} {} 0 1", "claim X 1"),
    ),
    (
        "7: the zone is not the image",
        certificate(TOO_LATE, "X", *LATE_FORK, "mirror {013} {} 0 1", "claim X 1"),
    ),
    ("5: X has won already", certificate("XXX/OO./...", "O", "line {345} {}", "claim O 5:1")),
    ("5: it is not X's turn", certificate(THREATENED, "X", "line {012} {}", "claim X 2:1")),
    ("5: .* needs a mark", certificate(EMPTY, "X", "line {012} {}", "claim X 1")),
    ("5: .* needs a cell", certificate("XXO/.O./...", "X", "line {012} {}", "claim X 2:1")),
    ("7: .* needs a cell", certificate(TOO_LATE, "X", *LATE_FORK, "claim X 1")),
    ("8: .* needs a mark", certificate(FORKABLE, "draw", *FORK, "claim X 2:1", "claim O 1")),
    (
        "5: .* needs a mark",
        certificate(TOO_LATE, "draw", "line {678} {}", "claim X 1", "claim O 6:1"),
    ),
]

DAMAGED = [
    ("1: the file ends", ""),
    ("1: expected 'ttt-certificate 1'", GOOD.replace("certificate 1", "certificate 2")),
    ("2: expected a board", GOOD.replace(FORKABLE, FORKABLE.lower())),
    ("2: .* plain rules only; use", GOOD.replace(FORKABLE, f"{FORKABLE} gravity")),
    ("2: .* plain rules only; use", GOOD.replace(FORKABLE, f"{FORKABLE} k=3 exactly first=O")),
    ("2: the rows differ", GOOD.replace(FORKABLE, f"{FORKABLE}.")),
    ("2: .* more than 64 cells", certificate("/".join(["....."] * 13), "X")),
    ("2: .* at least 3 rows", certificate(".../...", "X")),
    ("2: k must lie", GOOD.replace(FORKABLE, f"{FORKABLE} k=2")),
    ("2: k must lie", GOOD.replace(FORKABLE, f"{FORKABLE} k=4")),
    ("2: X began", certificate("XX./.../...", "X")),
    ("2: O began", certificate("X../.../... first=O", "X")),
    ("3: expected 'winner X'", GOOD.replace("winner X", "winner x")),
    ("4: expected a lemma", certificate(EMPTY, "X", "line -7 0")),
    ("4: expected a lemma", certificate(EMPTY, "X", "")),
    ("4: .* off the board", certificate(EMPTY, "X", "line {012} {9}")),
    ("4: expected nothing after", certificate(EMPTY, "X", "line {012} {} 1")),
    ("4: expected a pair", certificate(EMPTY, "draw", "pairs {} {012} 1-1")),
    ("4: expected a pair", certificate(EMPTY, "draw", "pairs {} {012} 1-9")),
    ("4: the line is longer", certificate(EMPTY, "X", "line {012} {}" + " " * 2000)),
    ("5: expected a symmetry", certificate(EMPTY, "X", "line {012} {}", "mirror {012} {} 8 1")),
    ("6: expected a reply", GOOD.replace("1:2", "1:-2")),
    ("6: there is no lemma 3 back", GOOD.replace("1:2", "1:3")),
    ("6: there is no lemma 0 back", GOOD.replace("1:2", "1:0")),
    ("7: expected the claim for X", GOOD.replace("claim X", "claim O")),
    ("7: the file ends", certificate(FORKABLE, "X", *FORK)),
    ("8: the file ends", certificate(FORKABLE, "draw", *FORK, "claim X 2:1")),
    ("8: the file goes on", GOOD + GOOD),
    ("8: the file goes on", GOOD + "\n" * 3000),
]
MOST_LEMMAS = 5  # in the copies of the checker
TOO_MANY = certificate(FORKABLE, "X", *FORK, *FORK, "claim X 2:1")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    @cache
    def save(content, suffix=""):
        path = tmp_path_factory.mktemp("certificate") / f"proof{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(("message", "text"), FORGERIES + DAMAGED, ids=lambda value: value[:40])
def test_a_refusal_names_the_line_and_the_cause(saved, message, text):
    with pytest.raises(InvalidCertificateError, match=f"^line {message}"):
        verify(saved(text))


def test_every_forgery_claims_what_is_false():
    for _, text in FORGERIES:
        notation, claimed = re.search(r"board (.*)\nwinner (.*)", text).groups()
        board = Board.parse(notation)
        winner = board.winner if board.is_over else plain_solution(board)[0]
        assert (winner.name if winner else "draw") != claimed


def outcomes_of(source, paths):
    """What a copy of the checker says of each file."""
    names = {"__name__": "copy"}
    exec(compile(source, "copy", "exec"), names)
    names["MOST_LEMMAS"] = MOST_LEMMAS
    for path in paths:
        try:
            names["check"](path)
        except Exception as error:
            yield str(error)
        else:
            yield "accepted"


def without_each_condition():
    """Yield each ``if`` that refuses a file, and the checker without it."""
    lines = SOURCE.splitlines(keepends=True)
    for node in ast.walk(ast.parse(SOURCE)):
        if isinstance(node, ast.Raise) and "Fault" in ast.unparse(node):
            harmless = " " * node.col_offset + "pass\n"
            mutant = [*lines[: node.lineno - 1], harmless, *lines[node.end_lineno :]]
            yield ast.unparse(node), "".join(mutant)


@pytest.mark.once
def test_every_condition_is_missed_when_it_is_switched_off(saved):
    paths = [saved(text) for _, text in [*FORGERIES, *DAMAGED, ("", TOO_MANY)]]
    refusals = list(outcomes_of(SOURCE, paths))
    assert "accepted" not in refusals
    assert refusals[-1] == "line 9: there are more than 5 lemmas"

    mutants, ever_accepted = dict(without_each_condition()), set()
    assert len(mutants) == SOURCE.count("raise Fault")
    for condition, mutant in mutants.items():
        outcomes = list(outcomes_of(mutant, paths))
        assert outcomes != refusals, condition
        ever_accepted |= {i for i, outcome in enumerate(outcomes) if outcome == "accepted"}
    assert ever_accepted >= set(range(len(FORGERIES)))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("through[a] & through[b]", "through[a] | through[b]"),
        ("unpaired ^= cells", "pass"),
        ("cells & unpaired != cells", "not cells & unpaired"),
        ("line & unpaired", "line & zone"),
        ("gap & smaller == smaller", "gap & smaller"),
        ("potential + max(weights)", "potential"),
        ("potential + max(weights)", "max(weights)"),
        (">= complete", "> complete"),
        (".bit_count() < 2", ".bit_count() < 1"),
        ("unanswered = (1 << self.game.size) - 1", "unanswered = -1 if words else 0"),
        ("(earlier_zone | move)", "earlier_zone"),
        ("(earlier_zone | move)", "move"),
        (" - 1 & ~theirs", " - 1"),
        ('lemmas.check_claim("X", text)', "pass"),
        ('lemmas.check_claim("O", reader.next_line())', "reader.next_line()"),
    ],
)
def test_a_condition_that_is_only_weakened_lets_a_false_claim_through(saved, right, wrong):
    assert SOURCE.count(right) == 1
    paths = (saved(text) for _, text in FORGERIES)
    assert "accepted" in outcomes_of(SOURCE.replace(right, wrong), paths)


@pytest.mark.once
def test_it_derives_the_lines_of_every_board():
    for rows in range(3, 22):
        for cols in range(3, 64 // rows + 1):
            for k in range(3, max(rows, cols) + 1):
                lines = Board(Rules(rows, cols, k)).lines
                expected = sorted(sum(1 << cell for cell in line) for line in lines)
                assert sorted(checker.straight_lines(rows, cols, k)) == expected


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        GOOD.rstrip(),
        f"\ufeff{GOOD}\n".replace("\n", "\r\n"),
        GOOD.replace(FORKABLE, f"{FORKABLE} k=3 first=X"),
    ],
    ids=["clean", "no last newline", "from Notepad", "with the defaults"],
)
def test_a_file_is_read_however_it_was_saved(saved, text):
    assert verify(saved(text)) == (Board.parse(FORKABLE), Player.X)
    assert verify(saved(gzip.compress(text.encode()), ".gz")) == verify(saved(text))


def test_the_manuals_examples_are_accepted(saved):
    page = (ROOT / "docs" / "certificates.md").read_text(encoding="utf-8")
    examples = re.findall(r"```text\n(.*?)```", page, re.DOTALL)
    assert [verify(saved(text))[1] for text in examples] == [Player.X, None]


def test_a_board_that_no_game_reaches_is_refused(saved):
    played_on = certificate("XXX/OO./O..", "X", "line {012} {}", "claim X 1")
    with pytest.raises(InvalidCertificateError, match=r"^line 2"):
        verify(saved(played_on))


@pytest.mark.once
def test_a_file_cut_anywhere_is_refused(tmp_path):
    for name, data in ("proof", GOOD.rstrip().encode()), ("proof.gz", gzip.compress(GOOD.encode())):
        for length in range(len(data)):
            (tmp_path / name).write_bytes(data[:length])
            with pytest.raises(InvalidCertificateError, match=r"^line \d"):
                verify(tmp_path / name)


def test_damage_to_gzip_is_refused(saved):
    packed = gzip.compress(GOOD.encode())
    for place in (0, 12, len(packed) - 6):  # in the signature, the data and the checksum
        damaged = packed[:place] + bytes([packed[place] ^ 0xFF]) + packed[place + 1 :]
        with pytest.raises(InvalidCertificateError, match=r"^line \d: the gzip data"):
            verify(saved(damaged, ".gz"))
    with pytest.raises(InvalidCertificateError, match=r"^line 1: .* if the name ends in \.gz"):
        verify(saved(packed))


@pytest.mark.posix
def test_an_endless_file_is_refused():
    with pytest.raises(InvalidCertificateError, match=r"^line 1: the line is longer"):
        verify("/dev/zero")


@pytest.mark.once
def test_it_runs_alone(saved, tmp_path):
    imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", SOURCE)
    assert imported
    assert set(imported) <= sys.stdlib_module_names

    for script in checker.__file__, shutil.copy(checker.__file__, tmp_path):
        good = python("-S", script, saved(GOOD), PYTHONPATH="")
        assert (good.returncode, good.stdout) == (0, f"verified: {FORKABLE} k=3 first=X: X wins\n")
    bad = python("-S", script, saved(FORGERIES[0][1]), PYTHONPATH="")
    assert (bad.returncode, bad.stderr) == (1, "not verified: line 4: the cells are not a line\n")
