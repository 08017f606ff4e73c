import pickle
import tracemalloc
from itertools import pairwise, product

import pytest
from plain_grid import SHAPES, first_full_line, free_cells, random_game

import ttt
from ttt import Board, Game, InvalidBoardError, Player, Rules, agents

each_shape = pytest.mark.parametrize("rules", SHAPES, ids=str)


@each_shape
@pytest.mark.parametrize("first", "XO")
def test_random_games_agree_with_a_plain_scan(rules, first):
    for seed in range(1 + 300 // (rules.rows * rules.cols)):
        boards = random_game(rules, seed, first)
        # Marks stay, so a line that was missed earlier would still be on the last board but one.
        for board in boards[-2:]:
            line = first_full_line(board.to_list(), rules)
            free = tuple(sorted(free_cells(board.to_list(), rules)))
            assert (board.winning_line, board.legal_moves) == (line, () if line else free)
            assert board.winner is (board[line[0]] if line else None)
            assert board.is_draw == (not line and not free)
            for same in (
                Board.from_state(board.state, rules, first=first),
                Board.parse(board.notation),
                pickle.loads(pickle.dumps(board)),
            ):
                assert (same, hash(same), same.turn) == (board, hash(board), board.turn)
                assert (same.winning_line, same.legal_moves) == (line, board.legal_moves)
        assert all(after.turn is before.turn.other for before, after in pairwise(boards))


@pytest.mark.parametrize("rules", [Rules(3, 5, 3), Rules(6, 4, 3), Rules(26, 26, 3)], ids=str)
def test_evenly_spaced_cells_win_only_if_they_do_not_wrap(rules):
    size, cols, wins = rules.rows * rules.cols, rules.cols, 0
    for start, step in product(range(size), (1, cols - 1, cols, cols + 1)):
        if (run := range(start, start + 3 * step, step))[-1] < size:
            a, b = [cell for cell in range(5) if cell not in run][:2]
            board = Board.from_moves([run[0], a, run[2], b, run[1]], rules)
            columns = [cell % cols for cell in run]
            is_straight = all(abs(one - other) <= 1 for one, other in pairwise(columns))
            assert board.winning_line == (tuple(run) if is_straight else ())
            wins += is_straight
    assert wins == len(Board(rules).lines)


def test_k_is_at_most_five_by_default_beyond_64_cells():
    sizes = (8, 8), (3, 26), (4, 20), (5, 13), (9, 9), (26, 26)
    assert [Rules(*size).k for size in sizes] == [8, 3, 4, 5, 5, 5]
    assert Board(Rules(9, 9)).notation.endswith(".")
    assert Board(Rules(9, 9, 9)).notation.endswith(" k=9")


def test_the_far_corner():
    board = Board(Rules(26, 26)).play("z26")
    assert (board.state, board[675], board[25, 25]) == (1 << 1350, Player.X, Player.X)
    assert board.canonical() == Board(Rules(26, 26)).play(0)
    assert {turned.state.bit_length() // 2 for turned, _ in board.symmetries()} == {0, 25, 650, 675}
    with pytest.raises(InvalidBoardError, match="1352 bits"):
        Board.from_state(1 << 1352, board.rules)


@pytest.mark.parametrize("size", [(27, 3), (3, 27), (10**30, 10**30)])
def test_a_size_past_the_limit_is_refused(size):
    with pytest.raises(ValueError, match="at most 26 rows and 26 columns"):
        Rules(*size)


@pytest.mark.parametrize("ask", [ttt.solve, ttt.analyze, ttt.best_move, agents.perfect()])
def test_a_search_that_may_never_end_says_what_to_use(ask):
    with pytest.raises(ValueError, match=r"64 cells in play.*use "):
        ask(Board(Rules(5, 13)))


def test_large_boards_seldom_share_a_hash():
    empty = Board(Rules(15, 15))
    boards = [empty.play(x).play(o) for x in range(0, 225, 5) for o in range(225) if o != x]
    assert len(set(map(hash, boards))) > 0.99 * len(boards)


def test_many_rules_take_little_memory():
    tracemalloc.start()
    for rows, cols in product(range(24, 27), repeat=2):
        for k in range(3, 25, 3):
            Board.from_moves(range(2 * k - 1), Rules(rows, cols, k))
    in_use = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert in_use < 5 << 20


def test_a_game_knows_its_boards():
    boards = random_game(Rules(26, 26, 26), seed=0)[3:]
    game = Game(boards[0])
    assert (game.start, game.boards) == (boards[0], (boards[0],))
    for before, after in pairwise(boards):
        game.push((after.state ^ before.state).bit_length() - 1 >> 1)
    assert (game.start, game.boards) == (boards[0], tuple(boards))
    assert Game.from_json(game.to_json()) == game
