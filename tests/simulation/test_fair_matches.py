"""Openings, repeated games, margins, forfeits, records and executors."""

import itertools
import math
import multiprocessing
import os
import statistics
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from functools import partial
from itertools import combinations, permutations
from random import Random

import pytest
from fake_agents import WithPolicy, first_free, first_free_of_each

from ttt import Board, Rules, Standings, Tally, agents, openings, simulate, solve, tournament
from ttt.variants import Misere

STARTS = [Board.from_moves(moves) for moves in ([0, 4], [1, 4], [4, 0])]


def last_free(board):
    return board.legal_moves[-1]


def dies(board):
    os._exit(1)


@pytest.mark.parametrize("rules", [Rules(), Misere()], ids=str)
@pytest.mark.once
def test_openings_are_every_even_position_once(rules):
    boards = {Board.from_moves(moves, rules).canonical() for moves in permutations(range(9), 2)}
    even = {board for board in boards if solve(board).winner is None}
    found = openings(rules, len(even), moves=2, seed=1)
    assert {board.canonical() for board in found} == even
    assert found == openings(rules, len(even), moves=2, seed=1)
    with pytest.raises(ValueError, match=f"only {len(even)} even openings of 2 moves"):
        openings(rules, len(even) + 1, moves=2)


@pytest.mark.c_only
def test_openings_on_a_large_board_are_compact():
    found = openings(Rules(15, 15), 3, seed=1)
    assert len({board.canonical() for board in found}) == 3
    for board in found:
        cells = [divmod(cell, 15) for cell, mark in enumerate(board) if mark]
        assert len(cells) == 4
        assert all(math.dist(*pair) < 6 for pair in combinations(cells, 2))


@pytest.mark.parametrize("x", ["easy", first_free, agents.batched(first_free_of_each)])
@pytest.mark.parametrize("rules", [Rules(), Rules(4, 4, 3)], ids=str)
def test_games_start_from_the_openings_in_turn(x, rules):
    starts, games = [Board.from_moves(moves, rules) for moves in ([0], [1, 4], [4, 0])], []
    tally = simulate(x, "random", 8, openings=starts, seed=1, record=games.append)
    assert [game.start for game in games] == (starts * 3)[:8]
    assert all(game.board.is_over for game in games)
    winners = [game.board.winner for game in games]
    assert tally == tuple(map(winners.count, (1, 2, None)))
    assert tally == simulate(x, "random", 8, openings=starts, seed=1)


def test_each_opening_has_random_numbers_of_its_own():
    games = []
    simulate("random", "random", 20, openings=[Board()] * 2, seed=1, record=games.append)
    assert games[::2] != games[1::2]


def test_each_opening_is_played_with_both_colours():
    games = []
    tournament({"a": first_free, "b": "easy"}, 3, openings=STARTS, record=games.append)
    assert [(game.tags["x"], game.start) for game in games] == [
        (name, start) for name in "ab" for start in STARTS
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"openings": []}, "at least one"),
        ({"openings": Board()}, "list of Boards"),
        ({"openings": [Board(), Board(Misere())]}, "same rules"),
        ({"openings": [Board.parse("XXX/OO./...")]}, "over"),
        ({"openings": STARTS, "board": STARTS[0]}, "only one"),
    ],
)
def test_bad_openings(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        simulate("easy", "easy", 1, **options)


@pytest.mark.parametrize("starts", [None, STARTS, STARTS * 2], ids=["none", "some", "twice"])
@pytest.mark.parametrize("kind", [lambda f: f, lambda f: WithPolicy(lambda b: {f(b): 1})])
def test_a_repeated_game_is_rated_once(kind, starts):
    field = {"first": kind(first_free), "last": kind(last_free), "classic": "classic"}
    once, often = (tournament(field, games, openings=starts) for games in (3 if starts else 1, 60))
    assert (often.elo, often.margin) == (once.elo, once.margin)
    assert {sum(tally) for tally in often.tallies.values()} == {60}
    assert (once.repeated, often.repeated) == ((), tuple(permutations(field, 2)))
    assert "openings" in str(often)
    assert "openings" not in str(once)


def test_different_games_with_one_result_all_count():
    for perfect in ("perfect", agents.perfect(seed=1).__call__):
        standings = tournament({"a": perfect, "b": perfect}, 50, seed=1)
        assert (set(standings.tallies.values()), standings.repeated) == ({(0, 0, 50)}, ())


def test_an_entrant_with_no_games_has_no_rating_to_show():
    standings = Standings({("a", "idle"): Tally(0, 0, 0), ("a", "b"): Tally(9, 1, 0)})
    assert standings.margin["idle"] == math.inf
    assert str(standings).splitlines()[-1].split() == ["idle", "-", "-", "0", "0", "0", "-"]
    assert Standings({}).elo == {}


@pytest.mark.once
@pytest.mark.parametrize(("players", "games"), [(2, 100), (3, 10)])
def test_95_percent_of_intervals_hold_the_rating_of_equal_players(players, games):
    field = dict.fromkeys("abc"[:players], "random")
    trials = [tournament(field, games, seed=seed) for seed in range(400)]
    assert 0.925 < sum(abs(s.elo["a"]) <= s.margin["a"] for s in trials) / 400 < 0.975


@pytest.mark.once
def test_the_games_of_one_opening_are_one_sample():
    """The players are equal, but in each opening one of the two, by chance, plays far better."""
    starts = [Board.from_moves([cell]) for cell in range(9)]
    perfect, random, luck = agents.perfect(seed=0), agents.random(seed=0), Random(0)
    experts, game = {}, {}

    def play(name, board):
        if board in experts:
            game["expert"] = experts[board]
        return (perfect if game["expert"] == name else random)(board)

    held = held_if_independent = 0
    for _ in range(100):
        experts.update({start: luck.choice("ab") for start in starts})
        standings = tournament({name: partial(play, name) for name in "ab"}, 36, openings=starts)
        held += abs(standings.elo["a"]) <= standings.margin["a"]
        held_if_independent += abs(standings.elo["a"]) <= Standings(standings.tallies).margin["a"]
    assert held_if_independent < 80
    assert held >= 90


@pytest.mark.parametrize(
    "bad",
    [
        lambda board: 1 / 0 if board.turn == 2 else first_free(board),
        WithPolicy(lambda board: {first_free(board): 1 if board.turn == 1 else 1 / 0}),
        agents.batched(lambda cells, masks: 1 / (masks[0].sum().item() % 2) and masks.argmax(1)),
    ],
)
def test_a_failure_stops_a_tournament_or_forfeits_a_game(bad):
    field, games = {"bad": bad, "easy": "easy"}, []
    with pytest.raises(ZeroDivisionError):
        tournament(field, 4)
    standings = tournament(field, 4, forfeit=True, record=games.append)
    assert (standings.tallies["easy", "bad"], standings.forfeits) == (
        (4, 0, 0),
        {"bad": 4, "easy": 0},
    )
    assert standings.causes["bad"].startswith("ZeroDivisionError")
    assert games[-1].tags == {"x": "easy", "o": "bad", "result": "X", "termination": "forfeit"}
    assert len(games[-1].moves) == 1


def test_a_long_error_is_cut_before_it_is_kept():
    def wordy(board):
        raise ValueError("x" * 10**6)

    cause = tournament({"a": wordy, "b": "easy"}, 1, forfeit=True).causes["a"]
    assert len(cause) < 600
    assert "test_fair_matches.py" in cause


def play_with(executor):
    field = {
        "first": first_free,
        "hard": "hard",
        "engine": agents.engine(simulations=20, seed=1),
        "careless": agents.careless(first_free, 0.5, seed=1),
    }
    games = []
    standings = tournament(
        field, 4, openings=STARTS, seed=1, executor=executor, record=games.append
    )
    return standings, standings.elo, standings.margin, games


@pytest.mark.once
def test_a_seed_gives_the_same_results_on_threads_and_processes():
    with ThreadPoolExecutor(3) as threads:
        assert play_with(threads) == play_with(None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as processes:
        assert play_with(processes) == play_with(None)
        with pytest.raises(BrokenExecutor, match="terminated abruptly"):
            tournament({"a": dies, "b": "easy"}, 1, executor=processes)


@pytest.mark.once
def test_a_seed_gives_the_same_results_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=2, processes=False, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        assert play_with(client.get_executor()) == play_with(None)


@pytest.mark.parametrize("error", [KeyboardInterrupt, ZeroDivisionError])
def test_pending_work_is_cancelled(error):
    futures = []

    class FirstFails(Executor):
        def submit(self, task):
            futures.append(Future())
            if len(futures) == 1:
                futures[0].set_exception(error())
            return futures[-1]

    with pytest.raises(error):
        tournament(["easy", "hard", "random"], executor=FirstFails())
    assert [future.cancelled() for future in futures] == [False, *[True] * 5]
    with pytest.raises(TypeError, match="executor must be"):
        tournament(["easy", "hard"], executor=4)


def test_the_margin_of_three_openings_by_hand():
    starts = [Board.from_moves(moves) for moves in ([4, 0], [0, 4], [1, 0])]
    players = {"classic": "classic", "first": first_free}
    points = []
    for start in starts:
        tallies = tournament(players, 1, board=start).tallies
        as_x, as_o = tallies["classic", "first"], tallies["first", "classic"]
        points.append(as_x.x_wins + as_o.o_wins + (as_x.draws + as_o.draws) / 2)
    assert len(set(points)) > 1
    share = (sum(points) + 0.5) / 7  # of six games, and the one that is granted
    elo_a_point = 400 / math.log(10) / (2 * 7 * share * (1 - share))
    deviation = elo_a_point * math.sqrt(3 * statistics.variance(points) + 1 / 4)
    margin = tournament(players, 3, openings=starts).margin["classic"]
    assert margin == pytest.approx(4.303 * deviation)  # Student's t for two degrees of freedom


def test_the_cause_of_the_first_forfeit_is_kept():
    calls = itertools.count()

    def failing(board):
        raise RuntimeError(f"call {next(calls)}")

    standings = tournament({"failing": failing, "easy": "easy"}, 3, forfeit=True)
    assert standings.forfeits["failing"] == 6
    assert standings.causes["failing"].startswith("RuntimeError: call 0")
