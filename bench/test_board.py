"""Play from a Python loop. Each peer is used in its quickest way."""

import inspect
from functools import partial
from random import Random

import pytest
from games import RULES, spiel_game

from ttt import Board
from ttt.cli._bench import alpha_beta, play_random_games

GAMES = {"3×3": 1000, "4,4,4": 200, "15,15,5": 20, "Connect Four": 200, "ultimate": 100}
CONNECT_FOUR = RULES["Connect Four"]


def new_spooky_game():
    return partial(pytest.importorskip("spooky_connect4").Game, 7, 6)


def new_pingv4_board():
    return pytest.importorskip("pingv4").ConnectFourBoard


@pytest.mark.parametrize("game", GAMES)
def test_random_games(race, game):
    work = partial(play_random_games, RULES[game], GAMES[game])
    race(f"random games {game}", "ttt", work, items=GAMES[game])


@pytest.mark.parametrize("game", GAMES)
def test_random_games_with_open_spiel(race, game):
    new_state = spiel_game(game).new_initial_state

    def work():
        choice = Random(0).choice
        for _ in range(GAMES[game]):
            state = new_state()
            while moves := state.legal_actions():
                state.apply_action(choice(moves))

    race(f"random games {game}", "OpenSpiel", work, items=GAMES[game])


def test_random_games_with_spooky(race):
    new_game, count = new_spooky_game(), GAMES["Connect Four"]

    def work():
        choice = Random(0).choice
        for _ in range(count):
            game = new_game()
            while moves := game.legal_action_indices():
                game.apply_action(choice(moves))

    race("random games Connect Four", "spooky-connect4", work, items=count)


def test_random_games_with_pingv4(race):
    new_board, count = new_pingv4_board(), GAMES["Connect Four"]

    def work():
        choice = Random(0).choice
        for _ in range(count):
            board = new_board()
            while moves := board.get_valid_moves():
                board = board.make_move(choice(moves))

    race("random games Connect Four", "pingv4", work, items=count)


def leaves(board, depth):
    if depth == 0:
        return 1
    count = 0
    for move in board.legal_moves:
        count += leaves(board.play(move), depth - 1)
    return count


def spooky_leaves(game, depth):
    if depth == 0:
        return 1
    count = 0
    for move in game.legal_action_indices():
        game.apply_action(move)
        count += spooky_leaves(game, depth - 1)
        game.unmake_move()
    return count


def pingv4_leaves(board, depth):
    if depth == 0:
        return 1
    count = 0
    for move in board.get_valid_moves():
        count += pingv4_leaves(board.make_move(move), depth - 1)
    return count


@pytest.mark.parametrize(
    ("contender", "walk", "maker"),
    [
        ("ttt", leaves, lambda: partial(Board, CONNECT_FOUR)),
        ("spooky-connect4", spooky_leaves, new_spooky_game),
        ("pingv4", pingv4_leaves, new_pingv4_board),
    ],
    ids=["ttt", "spooky", "pingv4"],
)
def test_connect_four_tree(race, contender, walk, maker):
    assert race("Connect Four tree", contender, partial(walk, maker()(), 6)) == 7**6


@pytest.mark.parametrize("contender", ["ttt", "OpenSpiel"])
def test_game_tree(race, contender):
    def ours(board):
        moves = board.legal_moves
        return sum([ours(board.play(move)) for move in moves]) if moves else 1

    def theirs(state):
        moves = state.legal_actions()
        return sum([theirs(state.child(move)) for move in moves]) if moves else 1

    walk, root = (
        (ours, Board()) if contender == "ttt" else (theirs, spiel_game("3×3").new_initial_state())
    )
    assert race("game tree", contender, lambda: walk(root), rounds=5) == 255_168


def test_alpha_beta(race):
    race("alpha-beta", "ttt", lambda: alpha_beta(Board(CONNECT_FOUR), 7, -1, 1, {}))


def test_alpha_beta_with_pingv4(race):
    """The very same search, under pingv4's names."""
    source = inspect.getsource(alpha_beta)
    for ours, theirs in [
        ("board.is_over", "not board.is_in_progress"),
        ("board.winner", "board.is_victory"),
        ("board.legal_moves", "board.get_valid_moves()"),
        ("board.play", "board.make_move"),
    ]:
        source = source.replace(ours, theirs)
    exec(source, scope := {"Board": new_pingv4_board()})

    def work():
        scope["alpha_beta"](scope["Board"](), 7, -1, 1, bounds := {})
        return len(bounds)

    alpha_beta(Board(CONNECT_FOUR), 7, -1, 1, our_bounds := {})
    assert race("alpha-beta", "pingv4", work) == len(our_bounds)
