"""What users stored with a release must open for good. Add to ``stored/``, but never rewrite it."""

import json
import pickle
from pathlib import Path

import pytest

import ttt
from ttt import Board, Game, Player, Rules, agents

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("sample", json.loads((STORED / "boards.json").read_text()))
def test_states_notation_indexes_and_saved_games(sample):
    rules, first = Rules(*sample["rules"]), sample["first"]
    board = Board.from_moves(sample["moves"], rules, first=first)
    assert (board.state, board.notation) == (sample["state"], sample["notation"])
    assert Board.from_state(sample["state"], rules, first=first) == board
    assert Board.parse(sample["notation"]) == board
    if rules == Rules():
        assert board.index == sample["index"]
        assert Board.from_index(sample["index"], first=first) == board
    game = Game.from_json(sample["saved"])
    assert (game.board, list(game.moves)) == (board, sample["moves"][1:])
    assert game.to_json() == sample["saved"]


@pytest.fixture
def pickled():
    return pickle.loads((STORED / "1.0.0.pickle").read_bytes())


def test_pickled_values(pickled):
    board, game = Board.from_moves([0, 1]), Game(Board(Rules(5, 5, 4), first="O"))
    game.push(12)
    game.push(6)
    results = [
        ttt.solve(board),
        ttt.analyze(board)[4],
        ttt.Proof(Player.X, 4, 7),
        ttt.Tally(1, 2, 3),
    ]
    assert repr(pickled["values"]) == repr(
        [Player.O, Rules(5, 5, 4), board, game.board, game, *results]
    )
    assert list(map(type, pickled["errors"])) == [ttt.IllegalMoveError, ttt.InvalidBoardError]


def test_a_pickled_audit(pickled):
    fresh = ttt.audit(lambda board: 0 if board.state == 1 else ttt.ai_move(board), side="O")
    old = pickled["audit"]
    assert (old.blunders, old.as_x, old.as_o) == (fresh.blunders, None, fresh.as_o)
    assert [error.board for error in old.errors] == [Board().play(0)]


def test_pickled_agents(pickled):
    board = Board.from_moves([0, 3, 1])
    assert len(pickled["agents"]) == 8
    for name, agent in pickled["agents"].items():
        assert agent.policy(board) == agents.named(name).policy(board)
        assert agent(board) in agent.policy(board)
    assert pickled["engine"](board) == 2


def test_pickled_games_carry_on(pickled):
    assert pickled["step"].state.tolist() == [256]
    step = pickled["self_play"].step([4, 4])
    assert (step.reward.tolist(), step.state.tolist()) == ([-1, 0], [0, 513])


@pytest.mark.rl
def test_pickled_environments_carry_on():
    pickled = pickle.loads((STORED / "1.0.0-envs.pickle").read_bytes())
    pickled["aec"].step(0)
    assert pickled["aec"].board == Board.from_moves([4, 0])
    assert [pickled["env"].step(action)[1] for action in (2, 3, 8, 6)] == [0, 0, 0, 1]
    assert pickled["vector_env"].step([2, 4])[1].tolist() == [0, -1]
