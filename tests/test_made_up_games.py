"""Every layer on games that it has never seen, against a minimax that prunes nothing."""

import pickle
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np
import pytest
from made_up import MadeUp, best, every_position, made_up, outcomes, value, values, winner

import ttt
from ttt import Board, Game, Player, Rules, agents, batch
from ttt.variants import Cube, Misere

each_game = pytest.mark.parametrize("rules", list(map(made_up, range(12))), ids=str)


def some_boards(rules, count=12):
    unfinished = [board for board in every_position(rules) if not board.is_over]
    return [unfinished[0], *Random(0).sample(unfinished, min(count, len(unfinished)))]


def random_game(rules, seed):
    game, random = Game(Board(rules)), Random(seed)
    while not game.board.is_over:
        game.push(random.choice(game.board.legal_moves))
    return game


@each_game
def test_boards_agree_with_the_plain_rules(rules):
    for board in every_position(rules):
        assert board.is_over or board.legal_moves == tuple(outcomes(board))
    for board in some_boards(rules):
        assert Board.parse(board.notation, rules=rules) == board
        assert pickle.loads(pickle.dumps(board)) == board
        assert board._repr_html_().startswith("<img")


@each_game
def test_the_solvers(rules):
    for board in some_boards(rules):
        expected = outcomes(board)
        top = best(expected)
        best_moves = tuple(move for move in expected if expected[move] == top)
        found = {
            move: (outcome.value, outcome.plies if outcome.value else None)
            for move, outcome in ttt.analyze(board).items()
        }
        assert found == expected
        solution = ttt.solve(board)
        assert (solution.winner, solution.best_moves) == (winner(board), best_moves)
        assert solution.winner is None or solution.plies == top[1]
        assert ttt.best_move(board) == best_moves[0]
        assert ttt.values(board) == values(board)
        proof = ttt.prove(board)
        assert (proof.winner, values(board)[proof.move]) == (winner(board), top[0])


@each_game
def test_each_move_of_a_best_line_keeps_the_result(rules):
    for board in some_boards(rules, 4):
        result = winner(board)
        for move in ttt.best_line(board):
            board = board.play(move)
            assert winner(board) is result
        assert board.is_over


@each_game
def test_the_agents(rules):
    engine = agents.engine(simulations=2000, seed=0)
    for board in some_boards(rules):
        expected = outcomes(board)
        for name in "random", "easy", "medium", "hard", "perfect":
            policy = agents.named(name).policy(board)
            assert sum(policy.values()) == 1
            assert agents.named(name, seed=0)(board) in policy.keys() <= expected.keys()
        assert {expected[move] for move in agents.perfect().policy(board)} == {best(expected)}
        safe = {move for move in expected if expected[move] not in ((-1, 1), (-1, 2))}
        assert not safe or agents.hard().policy(board).keys() <= safe
        found = engine.search(board)
        assert (found.proved, found.score) == (True, value(board))
        assert values(board)[found.move] == values(board)[engine(board)] == value(board)


@cache
def chance_that_x_wins_at_random(board):
    if board.is_over:
        return Fraction(board.winner is Player.X)
    chances = [chance_that_x_wins_at_random(board.play(move)) for move in board.legal_moves]
    return sum(chances) / len(chances)


@each_game
def test_matches(rules):
    start = Board(rules)
    tally = ttt.simulate("perfect", "perfect", 5, board=start, seed=0)
    assert tally[(Player.X, Player.O, None).index(winner(start))] == 5
    tally = ttt.simulate("random", "random", 400, board=start, seed=0)
    assert tally.x_wins / 400 == pytest.approx(chance_that_x_wins_at_random(start), abs=0.1)
    standings = ttt.tournament(["perfect", "random"], 5, board=start, seed=0)
    assert value(start) < 0 or standings.tallies["perfect", "random"].o_wins == 0
    assert value(start) > 0 or standings.tallies["random", "perfect"].x_wins == 0


@each_game
def test_reviews(rules):
    game = random_game(rules, seed=1)
    review = ttt.review(game)
    for verdict, board, move in zip(review.moves, game.boards, game.moves, strict=False):
        good_moves = tuple(move for move in values(board) if values(board)[move] == value(board))
        assert verdict == (board, move, value(board), values(board)[move], good_moves)
    assert len(review.moves) == len(game.moves)


def first_move(board):
    return board.legal_moves[0]


@each_game
def test_audits_and_puzzles(rules):
    unfinished = [board for board in every_position(rules) if not board.is_over]
    scored = [board for board in unfinished if len(set(values(board).values())) > 1]
    blunders = {board for board in scored if values(board)[first_move(board)] < value(board)}
    grade = ttt.audit(first_move, rules=rules)
    assert {blunder.board for blunder in grade.blunders} == blunders
    assert grade.accuracy == (1 - Fraction(len(blunders), len(scored)) if scored else None)
    assert ttt.audit("random", rules=rules).as_x.versus_random.win == (
        chance_that_x_wins_at_random(Board(rules))
    )
    perfect = ttt.audit("perfect", rules=rules)
    assert (perfect.blunders, perfect.exploitability) == ((), 0)
    assert perfect.as_x.beatable == (value(Board(rules)) < 0)
    if len(scored) > 10:
        assert set(ttt.puzzles(rules, 2, seed=0)) <= set(scored)


def observation_of(board):
    planes = [[mark is board.turn, mark is board.turn.other] for mark in board]
    return np.reshape(planes, (board.rules.rows, board.rules.cols, 2)).tolist()


@each_game
def test_self_play(rules):
    game, games = random_game(rules, seed=2), batch.SelfPlay(1, rules=rules)
    step = games.reset()
    for board, move in zip(game.boards, game.moves, strict=False):
        assert tuple(np.flatnonzero(step.action_mask[0])) == board.legal_moves
        assert step.observation[0].tolist() == observation_of(board)
        step = games.step([move])
        assert step.done[0] == board.play(move).is_over
    assert step.reward[0] == -value(game.board)


@each_game
def test_arrays_of_values(rules):
    boards = some_boards(rules, 4)
    grids = np.array([board.to_list() for board in boards])
    if type(rules) is not MadeUp:
        with pytest.raises(ValueError, match="more than its marks"):
            batch.value(grids, rules=rules)
        return
    assert batch.value(grids, rules=rules).tolist() == list(map(value, boards))
    rows = [[values(board).get(move, np.nan) for move in range(len(board))] for board in boards]
    np.testing.assert_array_equal(batch.values(grids, rules=rules), rows)


@pytest.mark.rl
@each_game
def test_environments(rules):
    import gymnasium

    from ttt.envs import aec_env

    game, env = random_game(rules, seed=3), aec_env(rules=rules)
    env.reset()
    for board, move in zip(game.boards, game.moves, strict=False):
        assert tuple(np.flatnonzero(env.last()[0]["action_mask"])) == board.legal_moves
        env.step(move)
    assert env.last()[1:3] == (value(game.board), True)

    options = {"rules": rules, "opponent": "perfect"}
    single = gymnasium.make("ttt.envs:ttt/TicTacToe-v0", **options)
    vector = gymnasium.make_vec("ttt.envs:ttt/TicTacToe-v0", 1, **options)
    single.reset(seed=0)
    reward, is_over = 0, False
    while not is_over:
        _, reward, is_over, *_ = single.step(ttt.best_move(single.board))
    assert reward == value(Board(rules))
    observation, is_over = vector.reset(seed=0)[0], [False]
    while not is_over[0]:
        (legal,) = observation["action_mask"].nonzero()[1:]
        observation, rewards, is_over, _, info = vector.step(legal[:1])
        assert not info["illegal"][0]
    assert rewards[0] <= value(Board(rules))


def test_what_cannot_serve_a_game_refuses_it(tmp_path):
    board = Board(Misere(15, 15))
    attempts = [
        lambda: agents.classic()(Board(Misere())),
        lambda: agents.tricky()(Board(Misere())),
        lambda: ttt.certify(Board(Misere()), tmp_path / "proof"),
        lambda: ttt.write_games(tmp_path / "game.sgf", [Game(board)]),
        lambda: ttt.write_games(tmp_path / "game.psq", [Game(board)]),
        lambda: batch.best_move(Board(Misere())),
        lambda: Board(Misere()).index,
    ]
    for attempt in attempts:
        with pytest.raises(ValueError, match=r"(?i)misere"):
            attempt()
    assert not list(tmp_path.iterdir())


class FailsLate(Rules):
    def winner(self, board):
        return 1 / (2 - board.state.bit_count()) and None


@pytest.mark.parametrize(
    "call",
    [
        *(ttt.solve, ttt.analyze, ttt.prove, ttt.values, ttt.best_line, agents.engine(0.1)),
        lambda board: ttt.simulate("random", "hard", 1, board=board),
        lambda board: ttt.tournament(["random", "easy"], 1, board=board),
        lambda board: ttt.audit("random", rules=board.rules),
        lambda board: ttt.puzzles(board.rules, 1),
        lambda board: batch.value(board),
    ],
)
def test_a_method_that_raises_is_named_by_every_layer(call):
    with pytest.raises(ttt.InvalidRulesError, match=r"FailsLate\.winner raised ZeroDivisionError"):
        call(Board(FailsLate()))


def test_known_answers():
    assert ttt.solve(Board(Misere())) == (None, 9, (4,))
    assert ttt.prove(Board(Cube(3))).winner is Player.X
