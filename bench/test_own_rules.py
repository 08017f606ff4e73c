"""The general search on games of a user's own, beside easyAI's negamax with its table."""

import pytest

from ttt import Board, Player, Rules, prove, solve


class Misere(Rules):
    """It names no symmetries, and its lines tell the search nothing."""

    def winner(self, board):
        owner = super().winner(board)
        return owner and owner.other


class Usual(Rules):
    """The usual game, which no fast path knows under this name."""


GAMES = {
    "misere 3x3": (Misere(3, 3, 3), None),
    "misere 3x4": (Misere(3, 4, 3), Player.O),
    "own 3x4": (Usual(3, 4, 3), Player.X),
}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("call", [prove, solve])
def test_own_game(race, name, call):
    rules, winner = GAMES[name]
    assert race(name, call.__name__, lambda: call(Board(rules)), rounds=3).winner is winner


@pytest.mark.parametrize("name", GAMES)
def test_own_game_with_easyai(race, name):
    """It gives the result and one move, as `prove` does. `solve` gives every best move too."""
    easyai = pytest.importorskip("easyAI")
    rules, winner = GAMES[name]
    size, lines = rules.cell_count, [sum(1 << cell for cell in line) for line in rules.lines()]
    score_after_a_line = 100 if isinstance(rules, Misere) else -100

    class Game(easyai.TwoPlayerGame):
        """On bitboards and with moves taken back, which is easyAI at its quickest."""

        def __init__(self):
            self.marks, self.current_player = {1: 0, 2: 0}, 1

        def possible_moves(self):
            taken = self.marks[1] | self.marks[2]
            return [cell for cell in range(size) if not taken >> cell & 1]

        def make_move(self, cell):
            self.marks[self.current_player] ^= 1 << cell

        unmake_move = make_move

        def scoring(self):
            theirs = self.marks[self.opponent_index]
            return score_after_a_line if any(theirs & line == line for line in lines) else 0

        def is_over(self):
            return self.marks[1] | self.marks[2] == (1 << size) - 1 or self.scoring() != 0

        def ttentry(self):
            return self.marks[1], self.marks[2]

    def search():
        negamax = easyai.Negamax(size, tt=easyai.TranspositionTable())
        negamax(Game())
        return negamax.alpha

    score = race(name, "easyAI", search, rounds=3)
    assert winner is (None if score == 0 else Player.X if score > 0 else Player.O)
