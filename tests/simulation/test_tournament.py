import math
import pickle
from itertools import permutations

import pytest
from fake_agents import first_free
from hypothesis import given
from hypothesis import strategies as st

from ttt import Board, Rules, Standings, Tally, agents, tournament


def expected_score(lead):
    return 1 / (1 + 10 ** (-lead / 400))


@pytest.mark.parametrize("drawn", [0, 0.8])
def test_ratings_recover_known_strengths(drawn):
    strengths = {"a": 900, "b": 30, "c": 0, "d": -130, "e": -800}

    def tally(x, o):
        points = 10**10 * expected_score(strengths[x] - strengths[o])
        halves = drawn * min(points, 10**10 - points)
        return Tally(round(points - halves), round(10**10 - points - halves), round(2 * halves))

    standings = Standings({pair: tally(*pair) for pair in permutations("cebad", 2)})
    assert list(standings.elo) == list(strengths)
    assert standings.elo == pytest.approx(strengths, abs=0.01)


COUNTS = st.sampled_from([0, 0, 1, 7, 100, 10**6, 10**9])


@given(st.lists(st.builds(Tally, COUNTS, COUNTS, COUNTS), min_size=12, max_size=12))
def test_ratings_expect_the_points_that_were_won(results):
    tallies = dict(zip(permutations("abcd", 2), results, strict=True))
    elo = Standings(tallies).elo
    surplus = dict.fromkeys(elo, 0)
    for (x, o), tally in tallies.items():
        points, games = tally.x_wins + tally.draws / 2 + 1 / 4, sum(tally) + 1 / 2
        surplus[x] += points - games * expected_score(elo[x] - elo[o])
        surplus[o] -= points - games * expected_score(elo[x] - elo[o])
    assert surplus == pytest.approx(dict.fromkeys(elo, 0), abs=1e-3)
    assert sum(elo.values()) == pytest.approx(0, abs=1e-6)


def test_a_clean_sweep_is_finite():
    standings = Standings({("a", "b"): Tally(50, 0, 0), ("b", "a"): Tally(0, 50, 0)})
    assert standings.elo["a"] == pytest.approx(200 * math.log10(201))
    assert str(standings).splitlines() == [
        "Agent   Elo  +/-  Wins  Draws  Losses   Score",
        "a      +461  171   100      0       0  100.0%",
        "b      -461  171     0      0     100    0.0%",
    ]


def test_each_ordered_pair_plays():
    field = {"first": first_free, "best": "perfect", "\x1b[2J": agents.random()}
    standings = tournament(field, 20, seed=1)
    assert list(standings.tallies) == list(permutations(field, 2))
    assert {sum(tally) for tally in standings.tallies.values()} == {20}
    assert standings.tallies["first", "best"].x_wins == 0
    assert next(iter(standings.elo)) == "best"
    assert "\x1b" not in str(standings)
    assert pickle.loads(pickle.dumps(standings)) == standings


def test_a_seed_decides_a_pairs_games_whoever_else_plays():
    two, three = (tournament(n, seed=5) for n in (["easy", "hard"], ["random", "hard", "easy"]))
    assert two.tallies.items() < three.tallies.items()
    assert two != tournament(["easy", "hard"], seed=6)


def test_from_a_position():
    standings = tournament(["hard", "medium"], 3, board=Board.parse("XXX./OO../O.../...."))
    assert set(standings.tallies.values()) == {Tally(3, 0, 0)}


@pytest.mark.parametrize(
    ("field", "options", "error", "cause"),
    [
        (["easy"], {}, ValueError, "at least 2"),
        (["easy", "easy"], {}, ValueError, "twice"),
        (["easy", "best"], {}, ValueError, "no agent named"),
        (["easy", first_free], {}, TypeError, "in a dict"),
        ("easy", {}, TypeError, "a list of names"),
        (["easy", "hard"], {"games": 0}, ValueError, "games"),
        (["easy", "hard"], {"board": Board.parse("XXX/OO./...")}, ValueError, "over"),
        (
            ["easy", "hard", "tricky"],
            {"games": 10**15, "board": Board(Rules(4, 4))},
            ValueError,
            "3x3 only",
        ),
    ],
)
def test_bad_arguments_are_refused_before_any_game(field, options, error, cause):
    with pytest.raises(error, match=cause):
        tournament(field, **options)
