"""Single questions from Python: the core, perfect play and audits."""

import compileall
import subprocess
import sys

import pytest
from games import spiel_game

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


@pytest.mark.parametrize("contender", ["ttt", "bare cffi"])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_core_call(race, name, contender):
    # Written out, as `*arguments` would add the same cost to both and flatter the ratio.
    body = f"function{ARGUMENTS[name]};" * CALLS
    scope = {"function": getattr(core if contender == "ttt" else c, name)}
    exec(f"def calls(function=function): {body}", scope)
    race(f"core.{name}", contender, scope["calls"], items=CALLS)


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
    game = spiel_game("3×3")
    race("first best_move", "OpenSpiel", lambda: minimax.alpha_beta_search(game))


def test_first_best_move_with_easyai(race):
    easyai = pytest.importorskip("easyAI")
    lines = [sum(1 << cell for cell in line) for line in Board().lines]

    class TicTacToe(easyai.TwoPlayerGame):
        """On bitboards and with moves taken back, which is easyAI at its quickest."""

        def __init__(self):
            self.marks, self.current_player = {1: 0, 2: 0}, 1

        def possible_moves(self):
            taken = self.marks[1] | self.marks[2]
            return [cell for cell in range(9) if not taken >> cell & 1]

        def make_move(self, cell):
            self.marks[self.current_player] ^= 1 << cell

        unmake_move = make_move

        def scoring(self):
            theirs = self.marks[self.opponent_index]
            return -100 if any(theirs & line == line for line in lines) else 0

        def is_over(self):
            return self.marks[1] | self.marks[2] == 0x1FF or self.scoring() < 0

        def ttentry(self):
            return self.marks[1], self.marks[2]

    def solve():
        search = easyai.Negamax(9, win_score=100, tt=easyai.TranspositionTable())
        search(TicTacToe())
        return search.alpha

    assert race("first best_move", "easyAI", solve) == 0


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


def test_first_audit(race):
    time_in_new_process(race, "first audit", "ttt", "import ttt", "ttt.audit(ttt.ai_move)")
