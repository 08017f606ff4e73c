"""Single questions from Python: the core, Board, perfect play and audits."""

import compileall
import random
import subprocess
import sys

import pytest

import ttt
from ttt import Board, core
from ttt.backends import c

STATE = 131337
CALLS = 1000
UNFINISHED = [board for board in ttt.positions() if not board.is_over]
ARGUMENTS = {
    "get_player": (STATE, 4),
    "set_player": (STATE, 2, 1),
    "other_player": (1,),
    "checkwin_player": (STATE, 1),
    "checkwin": (STATE,),
    "priority_grid": (STATE,),
    "ai_move": (STATE, 1),
}


def new_spiel_state():
    return pytest.importorskip("pyspiel").load_game("tic_tac_toe").new_initial_state


@pytest.mark.parametrize("contender", ["ttt", "bare cffi"])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_core_call(race, name, contender):
    # Written out, as `*arguments` would add the same cost to both and flatter the ratio.
    body = f"function{ARGUMENTS[name]};" * CALLS
    scope = {"function": getattr(core if contender == "ttt" else c, name)}
    exec(f"def calls(function=function): {body}", scope)
    race(f"core.{name}", contender, scope["calls"], items=CALLS)


@pytest.mark.parametrize("contender", ["ttt", "OpenSpiel"])
def test_random_games(race, contender):
    choice = random.Random(0).choice

    def ours():
        for _ in range(CALLS):
            board = Board()
            while moves := board.legal_moves:
                board = board.play(choice(moves))

    def theirs():
        for _ in range(CALLS):
            state = new_state()
            while moves := state.legal_actions():
                state.apply_action(choice(moves))

    new_state = contender == "OpenSpiel" and new_spiel_state()
    race("random games", contender, theirs if new_state else ours, items=CALLS)


@pytest.mark.parametrize("contender", ["ttt", "OpenSpiel"])
def test_game_tree(race, contender):
    def ours(board):
        moves = board.legal_moves
        return sum([ours(board.play(move)) for move in moves]) if moves else 1

    def theirs(state):
        moves = state.legal_actions()
        return sum([theirs(state.child(move)) for move in moves]) if moves else 1

    walk, root = (ours, Board()) if contender == "ttt" else (theirs, new_spiel_state()())
    assert race("game tree", contender, lambda: walk(root), rounds=5) == 255_168


def time_in_new_process(race, name, contender, setup, statement):
    """Race by the time that a fresh interpreter reports, which leaves its start-up out."""
    code = f"{setup}\nfrom time import perf_counter as t\ns = t()\n{statement}\nprint(t() - s)"
    compileall.compile_dir(ttt.__path__[0], quiet=1)  # as an install does
    times = []

    def run():
        times.append(float(subprocess.check_output([sys.executable, "-c", code])))

    race(name, contender, run, rounds=15, inner_seconds=times)


@pytest.mark.parametrize("module", ["ttt", "pyspiel"])
def test_import(race, module):
    pytest.importorskip(module)
    time_in_new_process(race, "import", module, "", f"import {module}")


def test_first_best_move(race):
    time_in_new_process(race, "first best_move", "ttt", "import ttt", "ttt.best_move(ttt.Board())")


def test_open_spiel_alpha_beta(race):
    minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")
    game = new_spiel_state()().get_game()
    race("first best_move", "OpenSpiel", lambda: minimax.alpha_beta_search(game))


@pytest.mark.parametrize("contender", ["ttt", "dict"])
def test_later_best_moves(race, contender):
    table = {board: ttt.best_move(board) for board in UNFINISHED}

    def look_up(board):
        return table[board]

    ask = ttt.best_move if contender == "ttt" else look_up
    race("later best_move", contender, lambda: [ask(b) for b in UNFINISHED], items=len(UNFINISHED))


def first_free_cell(board):
    return board.legal_moves[0]


@pytest.mark.parametrize("contender", ["ttt", "calls alone"])
@pytest.mark.parametrize("agent", [ttt.ai_move, first_free_cell], ids=lambda agent: agent.__name__)
def test_audit(race, agent, contender):
    work = {"ttt": lambda: ttt.audit(agent), "calls alone": lambda: [agent(b) for b in UNFINISHED]}
    race(f"audit {agent.__name__}", contender, work[contender])
