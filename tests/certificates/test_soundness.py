"""Whatever the checker accepts is true, by a search that prunes nothing."""

import re
from collections import Counter
from functools import cache
from itertools import product
from random import Random

import pytest
from plain_search import plain_solution, random_position

from ttt import Board, InvalidCertificateError, Player, Rules, backends, certify, checker, verify
from ttt.backends.python import _prover


def change_one(pattern, replacement):
    def change(text, random):
        if not (matches := list(re.finditer(pattern, text, re.MULTILINE))):
            return text
        match = random.choice(matches)
        return text[: match.start()] + str(replacement(match[0], random)) + text[match.end() :]

    return change


def change_winner(text, random):
    """Make the claims match it too, or the checker need not look at a lemma."""
    winner = random.choice(["X", "O", "draw"])
    replies = re.findall(r"claim . (.*)", text)
    claims = "".join(f"claim {p} {random.choice(replies)}\n" for p in winner.replace("draw", "XO"))
    return re.sub(r"winner .*", f"winner {winner}", text[: text.index("claim")]) + claims


def swap_two_cells(signs, random):
    signs = list(signs)
    a, b = random.sample([i for i, sign in enumerate(signs) if sign != "/"], 2)
    signs[a], signs[b] = signs[b], signs[a]
    return "".join(signs)


def nearby(number, random):
    return abs(int(number) + random.choice([-4, -3, -2, -1, 1, 2, 3, 4]))


CHANGES = {
    "winner": change_winner,
    "board": change_one(r"(?<=^board )\S+", swap_two_cells),
    "rules": change_one(
        r"(?<=[XO.])( k=\d)?( first=O)?(?=\nwinner)",
        lambda _, random: random.choice([" k=3", " k=4"]) + random.choice(["", " first=O"]),
    ),
    "move": change_one(r"\d+(?=:)", nearby),
    "pair": change_one(r"\d+(?=-)", nearby),
    "reference": change_one(r"(?<=:)\d+", nearby),
    "set": change_one(
        r"(?<=[esr] )[0-9a-f]+(?= )",
        lambda cells, random: f"{int(cells, 16) ^ 1 << random.randrange(12):x}",
    ),
    "lemma": change_one(r"^(line|pairs|replies|mirror).*\n", lambda *_: ""),
}


def test_a_changed_certificate_is_refused_or_still_true(tmp_path):
    random, path, accepted, refused = Random(1), tmp_path / "proof", Counter(), Counter()
    for shape, _ in product([(3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (4, 5, 4)], range(4)):
        certify(random_position(Rules(*shape), 7, random), path)
        original = path.read_text()
        for name, _ in product(CHANGES, range(6)):
            text = CHANGES[name](original, random)
            if random.random() < 0.5:  # so that it matters whether the rest is sound
                text = CHANGES[random.choice(["winner", "board"])](text, random)
            if text == original:
                continue
            path.unlink()  # to overwrite a file is to wait for the disk
            path.write_text(text)
            try:
                board, winner = verify(path)
            except InvalidCertificateError:
                refused[name] += 1
            else:
                accepted[name] += 1
                assert winner is (board.winner if board.is_over else plain_solution(board)[0]), text
    assert refused.keys() == CHANGES.keys()
    assert sum(accepted.values()) > 10


LINES = [sum(1 << cell for cell in line) for line in Board().lines]
GAME = checker.Game("board .../.../...")


@cache
def has_line(cells):
    return any(line & cells == line for line in LINES)


@cache
def value(mine, theirs):
    """For the mover on 3×3, who has no line. The counts of marks may be any."""
    if has_line(theirs):
        return -1
    free = [1 << cell for cell in range(9) if not (mine | theirs) >> cell & 1]
    return max((-value(theirs, mine | cell) for cell in free), default=0)


def random_lemma(random, accepted):
    """One that has a fair chance, and is often just short of being true."""

    def cells(share):
        return sum(1 << cell for cell in range(9) if random.random() < share)

    rule = random.choice(["pairs", "replies", "replies", "mirror"])
    if rule == "pairs":
        order = random.sample(range(9), 2 * random.randrange(4))
        own, zone = cells(0.3), cells(0.7) | sum(1 << cell for cell in order)
        words = [f"{a}-{b}" for a, b in zip(order[::2], order[1::2], strict=True)]
    elif rule == "mirror":
        distance, symmetry = random.randint(1, len(accepted)), random.randrange(8)
        own, zone = (GAME.image(s, symmetry) for s in accepted[-distance])
        words = [str(symmetry), str(distance)]
    else:
        own, zone, words = 0, cells(0.5), []
        for _ in range(random.randint(1, 3)):
            distance, move = random.randint(1, len(accepted)), random.randrange(9)
            own |= accepted[-distance][0] & ~(1 << move)
            zone |= accepted[-distance][1] | 1 << move
            words.append(f"{move}:{distance}")
    return rule, own & ~cells(0.05), zone & ~own & ~cells(0.05), words


@pytest.mark.once
@pytest.mark.parametrize("is_draw", [False, True], ids=["win", "draw"])
def test_every_lemma_that_is_admitted_is_true_of_every_position(is_draw):
    everything = [(own, other) for own in range(512) for other in range(512) if not own & other]
    failures = [
        (own, other)
        for own, other in everything
        if not has_line(other) and -value(other, own) < (0 if is_draw else 1)
    ]
    lemmas = checker.Lemmas(GAME, is_draw)
    for line in LINES:
        lemmas.admit(f"line {line:x} 0")

    random, accepted, used = Random(1), [(line, 0) for line in LINES], Counter()
    for _ in range(10_000):
        rule, own, zone, words = random_lemma(random, accepted)
        if any(not o & ~own and not z & ~zone & ~own for o, z in accepted):
            continue  # it would say nothing new
        try:
            lemmas.admit(" ".join([rule, f"{own:x}", f"{zone:x}", *words]))
        except checker.Fault:
            continue
        accepted.append((own, zone))
        used[rule] += 1
        assert not [(a, b) for a, b in failures if not own & ~a and not zone & b], (rule, words)
    assert used.keys() == {"replies", "mirror", *["pairs"] * is_draw}


@pytest.mark.skipif(backends.active() != "python", reason="C's rules cannot be changed from here")
def test_the_result_of_an_unsound_prover_is_refused(tmp_path, monkeypatch):
    board = Board.parse("XO./.../...")
    assert plain_solution(board)[0] is Player.X
    monkeypatch.setattr(_prover, "_weight", lambda gap: 0.5 ** (gap.bit_count() + 1))
    assert certify(board, tmp_path / "proof").winner is None
    with pytest.raises(InvalidCertificateError, match="weigh too much"):
        verify(tmp_path / "proof")
