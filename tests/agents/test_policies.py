import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from plain_search import winning_cells
from strategies import boards

from ttt import Board, IllegalMoveError, Rules, agents, ai_move, audit, positions, simulate, solve

UNFINISHED = [board for board in positions() if not board.is_over]
graded = cache(audit)


def test_names():
    assert " ".join(agents.names()) == "classic varied random easy medium hard perfect tricky"
    assert " ".join(agents.names(Rules(4, 4))) == "random easy medium hard perfect engine"
    with pytest.raises(ValueError, match=r"no agent named 'best'.*tricky"):
        agents.named("best")
    with pytest.raises(TypeError, match="seed"):
        agents.easy(seed=1.5)


@pytest.mark.parametrize("name", agents.names())
def test_each_agent_keeps_to_its_policy(name):
    factory = getattr(agents, name, None)
    agent = factory(seed=1) if factory else agents.classic(vary=True, seed=1)
    assert agent.policy(Board().play(4)) == agents.named(name).policy(Board().play(4))
    assert graded(name).errors == ()
    board = Board.from_moves([4, 0])
    policy, moves = agent.policy(board), Counter(agent(board) for _ in range(4000))
    assert sum(policy.values()) == 1
    assert moves.keys() <= policy.keys()
    assert all(abs(moves[cell] / 4000 - chance) < 0.03 for cell, chance in policy.items())
    for ask in (agent, agent.policy):
        with pytest.raises(IllegalMoveError, match="over"):
            ask(Board.parse("XXX/OO./..."))


@pytest.mark.parametrize("name", agents.names())
def test_a_seed_decides_the_moves_and_survives_a_pickle(name):
    before = random.getstate()
    agent = agents.named(name, seed=7)
    agent(Board())
    twin, fresh = pickle.loads(pickle.dumps(agent)), agents.named(name, seed=7)
    fresh(Board())
    moves = [[player(board) for board in UNFINISHED[:200]] for player in (agent, twin, fresh)]
    assert moves[0] == moves[1] == moves[2]
    assert random.getstate() == before


def test_copies_of_an_unseeded_agent_play_apart():
    agent = agents.random()
    copies = [pickle.loads(pickle.dumps(agent)) for _ in range(2)]
    assert len({tuple(copy(Board()) for _ in range(40)) for copy in copies}) == 2


def test_a_changed_policy_harms_no_agent():
    agents.perfect().policy(Board()).clear()
    assert len(agents.perfect().policy(Board())) == 9


def test_classic_varied_and_perfect():
    classic, varied, perfect = agents.classic(), agents.classic(vary=True), agents.perfect()
    for board in UNFINISHED:
        assert classic(board) == ai_move(board) == min(varied.policy(board))
        best = solve(board).best_moves
        assert perfect.policy(board) == dict.fromkeys(best, Fraction(1, len(best)))
        assert agents.tricky().policy(board).keys() <= set(best)
    assert varied.policy(Board().play(4)).keys() == {0, 1, 2, 3, 5, 6, 7, 8}


def test_tricky_beats_random_as_often_as_can_be():
    tricky = graded("tricky")
    assert tricky.as_x.versus_random == (Fraction(191, 192), Fraction(1, 192), 0)
    assert tricky.as_o.versus_random == (Fraction(866, 945), Fraction(79, 945), 0)


@pytest.mark.parametrize("side", ["as_x", "as_o"])
def test_skill_rises_but_each_level_can_be_beaten(side):
    grades = [getattr(graded(name), side) for name in ("random", "easy", "medium", "hard")]
    losses = [grade.versus_random.loss for grade in grades]
    assert losses[0] > losses[1] > losses[2] > losses[3] > 0


def check_wins_and_blocks(board):
    wins, blocks = (set(winning_cells(board, side)) for side in (board.turn, board.turn.other))
    assert agents.easy().policy(board).keys() == set(board.legal_moves)
    assert agents.medium().policy(board).keys() == (wins or set(board.legal_moves))
    assert agents.hard().policy(board).keys() == (wins or blocks or set(board.legal_moves))


def test_wins_and_blocks_on_3x3():
    for board in UNFINISHED:
        check_wins_and_blocks(board)


@given(boards().filter(lambda board: not board.is_over))
def test_wins_and_blocks_on_any_board(board):
    check_wins_and_blocks(board)


def test_skill_rises_on_a_larger_board():
    for weaker, stronger in (("random", "easy"), ("easy", "medium"), ("medium", "hard")):
        tally = simulate(weaker, stronger, 60, board=Board(Rules(6, 6, 4)), seed=0)
        assert tally.o_wins > tally.x_wins


@pytest.mark.parametrize("name", ["classic", "varied", "tricky"])
def test_3x3_agents_say_so(name):
    with pytest.raises(ValueError, match="3x3 only"):
        agents.named(name)(Board(Rules(4, 4)))


def test_threads_share_an_agent():
    agent = agents.hard(seed=0)
    with ThreadPoolExecutor(8) as pool:
        moves = list(pool.map(agent, UNFINISHED[:500]))
    assert all(move in agent.policy(b) for move, b in zip(moves, UNFINISHED, strict=False))
