"""Audits, puzzles and reviews of games that only the general path serves."""

import pickle
from fractions import Fraction
from functools import cache
from itertools import islice

import pytest
from fake_agents import WithPolicy, first_free
from odd_games import Odd, every_board, plain_value, plain_values, random_game, worth

from ttt import Board, InvalidRulesError, Player, Rules, audit, puzzles, review
from ttt.variants import Cube, Misere, Ultimate

pytestmark = pytest.mark.once


def two_ends(board):
    return {board.legal_moves[0]: 1, board.legal_moves[-1]: 2}


@pytest.mark.parametrize("policy", [two_ends, lambda board: {first_free(board): 1}])
@pytest.mark.parametrize("rules", [*map(Odd, range(3)), Rules(3, 3, gravity=True)], ids=repr)
def test_an_audit_agrees_with_its_definitions(rules, policy):
    def chances(board):
        return {m: Fraction(w, sum(policy(board).values())) for m, w in policy(board).items()}

    @cache
    def outlook(board, side):
        """Return the chances of a win and a loss, the best opponent's gain, and its lines."""
        if board.is_over:
            result = worth(side, board.winner)
            return result == 1, result == -1, -result, {()} if result == -1 else set()
        uniform = dict.fromkeys(board.legal_moves, Fraction(1, len(board.legal_moves)))
        odds = chances(board) if board.turn is side else uniform
        after = {move: outlook(board.play(move), side) for move in odds}
        win, loss, gain = (sum(odds[move] * after[move][i] for move in odds) for i in range(3))
        if board.turn is side:
            return win, loss, gain, {line for move in odds for line in after[move][3]}
        lines = {(move, *line) for move in odds for line in after[move][3]}
        return win, loss, max(each[2] for each in after.values()), lines

    grade, start = audit(WithPolicy(policy), rules=rules), Board(rules)
    for side, found in zip(Player, (grade.as_x, grade.as_o), strict=True):
        win, loss, _, lines = outlook(start, side)
        assert found.versus_random == (win, 1 - win - loss, loss)
        assert list(found.losing_lines) == sorted(lines, key=lambda line: (len(line), line))
        if lines:
            assert Board.from_moves(found.shortest_loss, rules).winner is side.other
    assert grade.exploitability == Fraction(sum(outlook(start, side)[2] for side in Player), 2)

    kept = {
        board: sum(p for m, p in chances(board).items() if by_move[m] == plain_value(board))
        for board in every_board(rules)
        if len(set((by_move := plain_values(board)).values())) > 1
    }
    assert grade.accuracy == sum(kept.values()) / len(kept)
    assert {blunder.board for blunder in grade.blunders} == {b for b in kept if kept[b] < 1}
    assert grade.blunder_values == tuple(
        (plain_value(board), plain_values(board)[move]) for board, move, *_ in grade.blunders
    )
    assert str(pickle.loads(pickle.dumps(grade))) == str(grade)


def test_only_the_centre_keeps_the_draw_in_misere():
    assert audit(first_free, rules=Misere()).blunders[0] == (Board(Misere()), 0, (4,), True)


def test_losing_lines_are_limited(monkeypatch):
    lines = audit("random", rules=Odd(0)).as_o.losing_lines
    for module in ("auditing", "auditing.report"):
        monkeypatch.setattr(f"ttt.{module}.MOST_LOSING_LINES", 10)
    grade = audit("random", rules=Odd(0))
    assert grade.as_o.losing_lines == lines[:10]
    assert "by at least 10 lines" in str(grade)


def test_a_large_game_is_audited_on_given_boards_only():
    with pytest.raises(ValueError, match=r"more than 100,000 positions.*ttt\.puzzles"):
        audit("random", rules=Cube(4))
    games = (random_game(Ultimate(), seed) for seed in range(99))
    boards = [game.boards[-5] for game in islice(filter(lambda g: g.board.is_draw, games), 8)]
    board, grade = boards[0], audit("random", rules=Ultimate(), boards=boards)
    wrong = [b for b in boards if min(plain_values(b).values()) < plain_value(b)]
    assert [blunder.board for blunder in grade.blunders] == wrong != []
    with pytest.raises(ValueError, match="the rules given are Misere"):
        audit("random", rules=Misere(), boards=[board])


def test_a_fault_of_the_rules_is_not_the_bots():
    class Broken(Rules):
        def winner(self, board):
            return "X" if board.state.bit_count() == 3 else None

    with pytest.raises(InvalidRulesError, match=r"Broken\.winner"):
        audit(first_free, rules=Broken())


@pytest.mark.parametrize("rules", [Odd(1), Misere()], ids=repr)
def test_a_small_games_puzzles_are_all_found(rules):
    wanted = {
        board.canonical()
        for board in every_board(rules)
        if board.turn is Player.O and len(set(plain_values(board).values())) > 1
    }
    assert set(puzzles(rules, len(wanted), side="o")) == wanted
    with pytest.raises(ValueError, match=f"has {len(wanted)} puzzles with O to move"):
        puzzles(rules, len(wanted) + 1, side="o")


def test_a_large_games_puzzles_come_from_play(monkeypatch):
    monkeypatch.setattr("ttt.auditing.position_sets.MOST_POSITIONS", 100)
    for board in puzzles(Misere(3, 4, 3), 2, seed=0, side="x"):
        assert board.turn is Player.X
        assert len(set(plain_values(board).values())) > 1


@pytest.mark.parametrize("seed", range(6))
def test_a_review_and_its_lines(seed):
    result = review(random_game(Odd(seed), seed, first="XO"[seed % 2]))
    for (board, move, before, after, _), line in zip(result.moves, result.lines, strict=True):
        assert (before, after) == (plain_value(board), plain_values(board)[move])
        assert bool(line) == (after < before)
        if line:
            assert (line[0] == move) == (after == -1)
            end = board
            for each in line:
                end = end.play(each)
            assert end.winner is (board.turn.other if after == -1 else board.turn)


class Corridor(Rules):
    """Each move is forced, and whoever fills the last of 676 cells wins."""

    def __init__(self):
        super().__init__(26, 26, 26)

    def legal_moves(self, board):
        return [board.state.bit_count()]

    def winner(self, board):
        return board[675] or None


def test_the_longest_game_is_audited():
    grade = audit("random", rules=Corridor())
    assert (grade.as_x.shortest_loss, grade.as_o.beatable) == (tuple(range(676)), False)
    assert grade.as_x.losing_lines == (tuple(range(1, 676, 2)),)
