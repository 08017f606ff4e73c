"""The built-in agents, and matches between them, in games that C does not know."""

from random import Random

import pytest
from fake_agents import first_free, first_free_of_each
from hypothesis import given, settings
from hypothesis import strategies as st

from ttt import Board, InvalidRulesError, Rules, agents, simulate, solve, tournament
from ttt.variants import Cube, Misere, Ultimate


class MadeUp(Rules):
    """Random lines and banned cells. Making a line may lose, and a move may ban the next cell."""

    def __init__(self, seed):
        random = Random(seed)
        super().__init__(3, 3, gravity=random.random() < 0.2)
        self.sets = [tuple(random.sample(range(9), random.randint(2, 3))) for _ in range(5)]
        self.banned = random.sample(range(self.move_count), random.randint(0, 2))
        self.bans_neighbour = random.random() < 0.5

    def lines(self):
        return self.sets

    def legal_moves(self, board):
        return [m for m in super().legal_moves(board) if m not in (*self.banned, board.extra or -1)]

    def next_extra(self, board, move):
        return move + 1 if self.bans_neighbour else 0


class Reversed(MadeUp):
    def winner(self, board):
        owner = super().winner(board)
        return owner and owner.other


class Plain(Rules):
    pass


def boards_of_a_game(rules, seed):
    board, random = Board(rules), Random(seed)
    while not board.is_over:
        yield board
        board = board.play(random.choice(board.legal_moves))


def check_hard(board):
    def loses_in_two(move):
        after = board.play(move)
        return any(
            b.winner is board.turn.other for b in [after, *map(after.play, after.legal_moves)]
        )

    wins = {move for move in board.legal_moves if board.play(move).winner is board.turn}
    safe = {move for move in board.legal_moves if not loses_in_two(move)}
    hard = agents.hard(seed=0)
    if wins or safe:
        assert hard.policy(board).keys() == (wins or safe)
        assert {hard(board) for _ in range(5)} <= (wins or safe)


@pytest.mark.once
@settings(max_examples=40)
@given(st.sampled_from([MadeUp, Reversed]), st.integers(0, 10**6))
def test_made_up_games(kind, seed):
    for board in boards_of_a_game(kind(seed), seed):
        check_hard(board)
        for name in ("random", "easy"):
            assert tuple(agents.named(name).policy(board)) == board.legal_moves
        assert sum(agents.careless("medium", 0.1).policy(board).values()) == 1


@pytest.mark.parametrize(
    "rules", [Rules(4, 5, 3, gravity=True), Rules(4, 4, 4, gravity=True), Cube(3)], ids=str
)
def test_hard_allows_no_loss_in_two_plies(rules):
    for seed in range(12):
        for board in boards_of_a_game(rules, seed):
            check_hard(board)


@pytest.mark.once
def test_a_subclass_that_changes_nothing_has_the_same_odds():
    for moves in ([], [4], [4, 0, 8], [0, 3, 1]):
        for name in ("random", "easy", "medium", "hard", "perfect"):
            policy = agents.named(name).policy
            assert policy(Board.from_moves(moves, Plain())) == policy(Board.from_moves(moves))


def test_misere_is_played_as_misere():
    start = Board(Misere())
    assert agents.perfect().policy(start) == {4: 1} == dict.fromkeys(solve(start).best_moves, 1)
    assert simulate("perfect", "random", 20, board=start, seed=0).o_wins == 0
    # The suite runs on both backends, so each must give these tallies.
    assert simulate("random", "random", 200, board=start, seed=0) == (49, 118, 33)
    assert simulate("hard", "easy", 30, board=start, seed=0) == (6, 14, 10)


@pytest.mark.once
@pytest.mark.parametrize("rules", [Ultimate(), Reversed(3), Rules(9, 9, gravity=True)], ids=str)
def test_batched_and_adapted_agents(rules):
    def checked(observations, masks):
        assert observations.shape[1:] == (rules.rows, rules.cols, 2)
        assert set(observations[..., 1].sum((1, 2)) - observations[..., 0].sum((1, 2))) == {1}
        return first_free_of_each(observations, masks)

    games = {agent: [] for agent in (first_free, agents.batched(checked))}
    for agent, kept in games.items():
        simulate("random", agent, 3, board=Board(rules), seed=1, record=kept.append)
    plain, batched = games.values()
    assert plain == batched
    assert agents.adapt(lambda rows: Board(rules).legal_moves[0])(Board(rules)) in range(81)


def test_names_and_refusals():
    assert " ".join(agents.names(Misere())) == "random easy medium hard perfect engine"
    assert " ".join(agents.names(Ultimate())) == "random easy medium hard engine"
    for name in ("classic", "varied", "tricky"):
        with pytest.raises(ValueError, match="Misere"):
            simulate(name, "random", 1, board=Board(Misere()))
    with pytest.raises(ValueError, match="64 cells"):
        agents.perfect()(Board(Ultimate()))
    with pytest.raises(ValueError, match="Misere"):
        agents.adapt(lambda observation: 0, style="connectx")(Board(Misere()))


def test_a_fault_of_the_rules_is_no_forfeit():
    class Broken(Rules):
        def winner(self, board):
            return "X" if board.state.bit_count() == 3 else None

    with pytest.raises(InvalidRulesError, match=r"Broken\.winner"):
        tournament(["hard", "easy"], 1, board=Board(Broken()), forfeit=True)
