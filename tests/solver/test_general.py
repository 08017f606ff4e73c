"""The general search and the general engine, on made-up games, against plain minimax."""

import pickle
from functools import cache
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from ttt import Board, Player, Rules, agents, analyze, best_move, prove, solve, values
from ttt.proof import best_line


class Drawn(Rules):
    """Random lines, of one to four cells."""

    def __init__(self, seed, gravity):
        super().__init__(3, 4, gravity=gravity)
        self.seed = seed

    def lines(self):
        random = Random(self.seed)
        lengths = random.choices([1, 2, 3, 4], [1, 12, 60, 20], k=random.randrange(18))
        return [tuple(random.sample(range(12), length)) for length in lengths]


class Restricted(Drawn):
    """Each move bans others for one turn, so drawn games differ in length."""

    def next_extra(self, board, move):
        return move % 3 + 1

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if move % 4 != board.extra]


class Mixed(Drawn):
    """Some lines win and others lose, and O may win on a full board."""

    def winner(self, board):
        if owner := super().winner(board):
            return owner.other if sum(board.winning_line) % 2 else owner
        return Player.O if self.seed % 2 and all(board) else None


class Both(Restricted, Mixed):
    pass


class Mirrored(Rules):
    def symmetries(self):
        return Rules(self.rows, self.cols, gravity=self.gravity).symmetries()


class Reversed(Rules):
    symmetries = Mirrored.symmetries

    def winner(self, board):
        owner = super().winner(board)
        return owner and owner.other


made_up_rules = st.builds(
    lambda kind, seed, gravity: kind(seed, gravity),
    st.sampled_from([Drawn, Restricted, Mixed, Both]),
    st.integers(0, 999),
    st.booleans(),
) | st.builds(
    lambda kind, size, flag: kind(*size, 3, **flag),
    st.sampled_from([Mirrored, Reversed]),
    st.sampled_from([(3, 3), (3, 4), (4, 3)]),
    st.sampled_from([{}, {"gravity": True}, {"exactly": True}]),
)


def endgame(rules, seed, free_cells=6):
    """Return a board with so many cells free, or the last unfinished one on the way there."""
    random, board = Random(seed), Board(rules, first="XO"[seed % 2])
    for _ in range(len(board) - free_cells - 2 * rules.gravity):
        following = [after for after in map(board.play, board.legal_moves) if not after.is_over]
        board = random.choice(following or [board])
    return board


def merit(board, outcome):
    value = {board.turn: 1, None: 0, board.turn.other: -1}[outcome[0]]
    return value, -value * outcome[1]


@cache
def minimax(board):
    """Return the winner, the plies left and the line of lowest best moves."""
    if board.is_over:
        return board.winner, 0, ()
    outcomes = outcomes_of(board)
    move = max(outcomes, key=lambda move: merit(board, outcomes[move]))
    return *outcomes[move], (move, *minimax(board.play(move))[2])


def outcomes_of(board):
    results = {move: minimax(board.play(move)) for move in board.legal_moves}
    return {move: (winner, plies + 1) for move, (winner, plies, _) in results.items()}


@settings(max_examples=120)
@given(made_up_rules, st.integers(0, 999))
def test_every_call_agrees_with_minimax(rules, seed):
    board = endgame(rules, seed)
    winner, plies, line = minimax(board)
    merits = {move: merit(board, outcome) for move, outcome in outcomes_of(board).items()}
    best_moves = tuple(move for move in merits if merits[move] == max(merits.values()))
    worth = {move: value for move, (value, _) in merits.items()}

    outcomes = pickle.loads(pickle.dumps(analyze(board)))
    assert outcomes == outcomes_of(board)
    assert {move: outcome.value for move, outcome in outcomes.items()} == values(board) == worth
    assert solve(board) == (winner, plies, best_moves)
    assert best_line(board) == line
    assert best_move(board) == max(outcomes, key=outcomes.get) == line[0]
    proof = prove(board)
    assert proof.winner is outcomes[proof.move].winner is winner

    found = agents.engine(simulations=2000, seed=seed).search(board)
    assert (found.proved, found.score) == (True, max(worth.values()))
    assert found.move in best_moves


@settings(max_examples=100)
@given(made_up_rules, st.integers(0, 999), st.sampled_from([1, 30]))
def test_the_engine_never_misses_a_win_in_one_or_a_loss_in_two(rules, seed, budget):
    def rank(move):
        after = board.play(move)
        ends = [after, *map(after.play, after.legal_moves)]
        return after.winner is board.turn, all(end.winner is not after.turn for end in ends)

    larger = type(rules)(5, 5, 3, gravity=rules.gravity) if isinstance(rules, Reversed) else rules
    board = endgame(larger, seed, free_cells=10)
    assert rank(agents.engine(simulations=budget, seed=seed)(board)) == max(
        map(rank, board.legal_moves)
    )
