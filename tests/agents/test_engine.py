import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from plain_search import (
    SHAPES,
    endgames,
    plain_outcomes,
    plain_solution,
    random_position,
    winning_cells,
)

from ttt import Board, IllegalMoveError, Player, Rules, agents, audit, values
from ttt._runtime.control import watching

OPEN_BOARD = Board(Rules(8, 8, 5))
GOMOKU = Board(Rules(15, 15))


def play_out(board, x, o):
    while not board.is_over:
        board = board.play((x if board.turn is Player.X else o)(board))
    return board


def moves_of(engine, count=6):
    board = Board(Rules(5, 5, 5)).play(12)
    return [engine(board) for _ in range(count)]


def test_it_plays_endgames_perfectly():
    """So it hurries when it wins, and holds out when it loses."""
    engine = agents.engine(simulations=1000, seed=1)
    for board in endgames():
        assert plain_outcomes(board)[engine(board)] == plain_solution(board)[:2], board


@pytest.mark.parametrize("effort", [{"time_limit": 0}, {"simulations": 1}], ids=str)
def test_it_never_misses_a_win_or_a_block(effort):
    engine, source, seen = agents.engine(**effort, seed=1), random.Random(4), set()
    for rules in SHAPES * 3:
        board = random_position(rules, rules.rows * rules.cols * 2 // 3, source, quiet=False)
        wins, blocks = winning_cells(board, board.turn), winning_cells(board, board.turn.other)
        assert engine(board) in (wins or blocks or board.legal_moves), board
        seen.add((bool(wins), bool(blocks)))
    assert len(seen) == 4


@pytest.mark.parametrize("shape", [(15, 15, 5), (26, 26, 26), (3, 26, 7), (26, 3, 6)], ids=str)
def test_nor_does_it_on_a_large_board(shape):
    engine, rules = agents.engine(0), Rules(*shape)
    step, across = (1, rules.cols) if rules.cols >= rules.k else (rules.cols, 1)
    line = range(0, rules.k * step, step)
    board = Board.from_moves([cell + aside for cell in line[:-1] for aside in (0, across)], rules)
    assert engine(board) == line[-1]
    assert engine(board.play(line[-1] + across)) == line[-1]


@pytest.mark.c_only
def test_it_never_loses_on_3x3_even_with_no_time():
    report = audit(agents.engine(0, seed=1))
    assert (report.blunders, report.errors) == ((), ())


def test_in_a_draw_it_leaves_the_most_ways_to_go_wrong():
    engine = agents.engine(simulations=100_000, seed=1)
    assert engine(Board()) in (0, 2, 6, 8)  # all replies but one lose
    board = Board.parse("X../.O./...")
    assert list(values(board.play(engine(board))).values()).count(-1) >= 2


def test_search_proves_small_games():
    engine = agents.engine(simulations=10_000, seed=1)
    for board in endgames()[::3]:
        found = engine.search(board)
        value = {board.turn: 1, None: 0, board.turn.other: -1}[plain_solution(board)[0]]
        assert (found.score, found.proved, found.line[0]) == (value, True, found.move), board


@pytest.mark.parametrize("budget", [1, 3, 10, 30])
def test_a_win_beyond_the_budget_is_not_called_a_proved_draw(budget):
    for won in "O...O/...../...../...../...XX k=4", "X..../X...O/...../.X.O./...O. k=4":
        found = agents.engine(simulations=budget, seed=1).search(Board.parse(won))
        assert found.score == 1 or not found.proved, won


def test_search_estimates_an_open_game_within_its_budget():
    board = Board.from_moves(["h8", "a1"], GOMOKU.rules)
    ahead, behind = (
        agents.engine(simulations=300, seed=1).search(each) for each in (board, board.play("h9"))
    )
    assert -1 <= behind.score < 0 < ahead.score < 1
    assert not ahead.proved
    assert 300 <= ahead.nodes < 600
    assert ahead.line[0] == ahead.move == agents.engine(simulations=300, seed=1)(board)
    assert len(ahead.line) > 1
    assert Board.from_moves(["h8", "a1", *ahead.line], GOMOKU.rules)
    assert pickle.loads(pickle.dumps(ahead)) == ahead


def test_search_proves_an_open_three():
    board = Board.from_moves(["f8", "a1", "g8", "o1", "h8", "a15"], GOMOKU.rules)
    won = agents.engine(simulations=100).search(board)
    lost = agents.engine(simulations=100).search(board.play(won.move))
    assert [(each.score, each.proved) for each in (won, lost)] == [(1, True), (-1, True)]


def test_it_beats_hard_at_gomoku_as_the_second_player():
    engine = agents.engine(simulations=300, seed=1)
    assert play_out(GOMOKU, agents.hard(seed=1), engine).winner is Player.O


def test_an_engine_with_a_clock_can_be_pickled_after_a_move_and_change_boards():
    engine = agents.engine(0.001)
    for board in GOMOKU, OPEN_BOARD, GOMOKU.play(112):
        assert engine(board) in board.legal_moves
    assert pickle.loads(pickle.dumps(engine))(GOMOKU) in GOMOKU.legal_moves


def test_it_does_not_waste_a_move_where_all_moves_draw():
    board = Board(Rules(5, 5, 5))
    assert agents.engine(simulations=200, seed=1)(board) == 12


@pytest.mark.c_only
@pytest.mark.parametrize("rules", [Rules(6, 6, 4), Rules(6, 5, 4)], ids=str)
def test_it_wins_a_won_game_against_itself(rules):
    engine = agents.engine(simulations=5000, seed=1)
    assert play_out(Board(rules), engine, engine).winner is Player.X


def test_it_beats_random_play_as_the_second_player():
    engine = agents.engine(simulations=20, seed=1)
    assert play_out(Board(Rules(6, 6, 4)), agents.random(seed=1), engine).winner is Player.O


def test_it_answers_when_it_can_prove_nothing():
    assert agents.engine(0.05)(OPEN_BOARD) in OPEN_BOARD.legal_moves


def test_the_seed_decides_the_moves():
    first, again, other = (
        moves_of(agents.engine(simulations=100, seed=seed)) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_simulations_replace_the_clock():
    hurried, unhurried = (agents.engine(limit, simulations=100, seed=1) for limit in (0, 100))
    assert moves_of(hurried) == moves_of(unhurried)


def test_a_pickled_engine_plays_on_alike():
    engine = agents.engine(simulations=100, seed=1)
    moves_of(engine, 1)
    assert moves_of(pickle.loads(pickle.dumps(engine))) == moves_of(engine)


def test_threads_can_share_an_engine():
    engine = agents.engine(simulations=1000, seed=1)
    won = [board for board in endgames() if plain_solution(board)[0] is board.turn]
    with ThreadPoolExecutor(4) as pool:
        for board, move in zip(won, pool.map(engine, won), strict=True):
            assert move in plain_solution(board)[2]


def test_it_leaves_the_global_random_state_alone():
    before = random.getstate()
    agents.engine(simulations=10)(OPEN_BOARD)
    assert random.getstate() == before


def test_a_watcher_can_cancel_it():
    def cancel(nodes):
        raise TimeoutError("cancelled")

    with watching(cancel), pytest.raises(TimeoutError, match="cancelled"):
        agents.engine(30)(OPEN_BOARD)


def test_it_has_a_name():
    assert "engine" in agents.names(Rules(4, 4))
    assert agents.named("engine", seed=1)(Board.parse("XXX./OO../..../....")) == 3


def test_a_finished_board_is_refused():
    with pytest.raises(IllegalMoveError, match="over"):
        agents.engine()(Board.parse("XXXX/OOO./..../...."))


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"time_limit": -1}, ValueError, "time_limit"),
        ({"time_limit": "1"}, TypeError, "time_limit"),
        ({"time_limit": None}, ValueError, "needs simulations"),
        ({"time_limit": float("inf")}, ValueError, "needs simulations"),
        ({"simulations": 0}, ValueError, "simulations"),
        ({"simulations": 1.5}, TypeError, "simulations"),
        ({"seed": "a"}, TypeError, "seed"),
    ],
    ids=str,
)
def test_bad_arguments_name_their_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        agents.engine(**arguments)
