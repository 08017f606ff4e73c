"""The general search and the general engine, on made-up games, against plain minimax."""

import inspect
import pickle
import sys
import tracemalloc
from functools import cache
from random import Random

import plain_gravity
import plain_search
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ttt import (
    Board,
    InvalidRulesError,
    Outcome,
    Player,
    Rules,
    agents,
    analyze,
    best_line,
    best_move,
    prove,
    simulate,
    solve,
    values,
)
from ttt.variants import Cube, Misere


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


@pytest.mark.once
@settings(max_examples=80)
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


@pytest.mark.once
@settings(max_examples=70)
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


@pytest.mark.once
@pytest.mark.parametrize(
    ("rules", "free_cells"),
    [(Mirrored(5, 5, 4), 14), (Mirrored(4, 8, 4), 14), (Mirrored(5, 6, 4, gravity=True), 13)],
    ids=str,
)
def test_its_rules_about_lines_agree_with_the_solvers_in_c(rules, free_cells):
    plain, random = Rules(rules.rows, rules.cols, rules.k, gravity=rules.gravity), Random(1)
    positions = plain_gravity if rules.gravity else plain_search
    for known in filter(
        None, (positions.random_position(plain, free_cells, random) for _ in range(25))
    ):
        board = Board.from_state(known.state, rules, first=known.first)
        assert solve(board) == solve(known), known


class Alternating(Rules):
    """A reply may not be in the column of the last move."""

    def next_extra(self, board, move):
        return 1 + move % self.cols

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if 1 + move % self.cols != board.extra]


class Prize(Rules):
    """On a full board, whoever holds the bottom cell of the first move's column wins."""

    def next_extra(self, board, move):
        return board.extra or 1 + move % self.cols

    def winner(self, board):
        return board[2, board.extra - 1] if all(board) else None

    def symmetries(self):
        return Rules(self.rows, self.cols, gravity=True).symmetries()

    def mirror_extra(self, extra, cells):
        return extra and 1 + cells[extra - 1]


@pytest.mark.once
@pytest.mark.parametrize(
    "board",
    [
        Board.from_moves([0, 1, 2, 0, 3, 2, 1, 2], Alternating(3, 4, gravity=True)),
        Board.from_moves([0, 1, 2, 4], Prize()),
    ],
    ids=repr,
)
def test_shortcuts_are_not_taken_where_the_rules_spoil_them(board):
    assert analyze(board) == outcomes_of(board)


def test_known_results():
    assert solve(Board(Misere())) == (None, 9, (4,))
    assert solve(Board(Cube(3))) == (Player.X, 7, (13,))


def test_an_outcome_knows_its_value_when_the_loser_moves_last():
    outcomes = analyze(Board.parse("XX./OO./...", rules=Misere()))
    assert (outcomes[2], outcomes[2].value) == (Outcome(Player.O, 1), -1)
    assert repr(outcomes[2]) == "Outcome(winner=Player.O, plies=1)"
    assert min(outcomes, key=outcomes.get) == 2


class Corridor(Rules):
    def lines(self):
        return [(672, 674)]

    def legal_moves(self, board):
        return [board.state.bit_count()]


@pytest.mark.once
def test_the_longest_game_needs_no_deep_recursion():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + 200)
    try:
        assert prove(Board(Corridor(26, 26)), time_limit=60).winner is Player.X
    finally:
        sys.setrecursionlimit(limit)


class Corner(Misere):
    def legal_moves(self, board):
        return [cell for cell in (0, 1, 2, 10, 11, 12) if not board[cell]]


def test_a_large_board_with_few_cells_in_play_is_not_refused():
    assert solve(Board(Corner(10, 10, 3)))[:2] == (None, 6)


@pytest.mark.once
def test_it_keeps_to_its_memory():
    board, peaks = Board(Misere(3, 4, 3)).play(0).play(1), []
    for memory in (None, 64 << 10):
        tracemalloc.start()
        winner = prove(board, memory=memory).winner
        peaks.append((winner, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    assert peaks[0][0] is peaks[1][0]
    assert peaks[1][1] < 64 << 10 < peaks[0][1]


class Faulty(Rules):
    def winner(self, board):
        return 1 / 0 if board.state.bit_count() > 3 else None


@pytest.mark.parametrize("call", [solve, values, best_line, agents.engine(simulations=100)])
def test_an_error_in_the_rules_comes_through(call):
    with pytest.raises(InvalidRulesError, match=r"Faulty\.winner raised ZeroDivisionError"):
        call(Board(Faulty(5, 5)))


@pytest.mark.once
@pytest.mark.parametrize(
    ("rules", "budget"), [(Mirrored(12, 12, 5), 300), (Misere(4, 5, 3), 1500)], ids=str
)
def test_the_engine_beats_hard_as_the_second_player(rules, budget):
    engine = agents.engine(simulations=budget, seed=1)
    assert simulate("hard", engine, 2, board=Board(rules), seed=1).o_wins == 2
