"""What users stored with a release must open for good. Add to ``stored/``, but never rewrite it."""

import io
import json
import pkgutil
import shutil

import pytest
from stored import STORED, unpickled

import ttt
from ttt import Board, Game, Player, Rules, agents, variants
from ttt.cli import main
from ttt.variants import Cube, Misere, Ultimate


def samples(kind):
    return [json.loads(path.read_text()) for path in sorted(STORED.glob(f"*{kind}.json"))]


@pytest.mark.parametrize("sample", [each for some in samples("boards") for each in some])
def test_states_notation_indexes_and_saved_games(sample):
    kind = getattr(variants, sample["class"]) if "class" in sample else Rules
    rules, first = kind(*sample["rules"], **sample.get("variant", {})), sample["first"]
    board = Board.from_moves(sample["moves"], rules, first=first)
    assert (board.state, board.notation) == (sample["state"], sample["notation"])
    assert (
        Board.from_state(sample["state"], rules, first=first, extra=sample.get("extra", 0)) == board
    )
    assert Board.parse(sample["notation"]) == board
    if rules == Rules():
        assert board.index == sample["index"]
        assert Board.from_index(sample["index"], first=first) == board
    game = Game.from_json(sample["saved"])
    assert (game.board, list(game.moves)) == (board, sample["moves"][1:])
    assert game.to_json() == sample["saved"]


@pytest.fixture
def pickled():
    return unpickled("1.0.0.pickle")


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
    pickled = unpickled("1.0.0-envs.pickle")
    pickled["aec"].step(0)
    assert pickled["aec"].board == Board.from_moves([4, 0])
    assert [pickled["env"].step(action)[1] for action in (2, 3, 8, 6)] == [0, 0, 0, 1]
    assert pickled["vector_env"].step([2, 4])[1].tolist() == [0, -1]


@pytest.fixture
def more():
    return unpickled("1.0.0-more.pickle")


def test_functions_and_classes_pickled_by_name(more):
    assert len(more["names"]) > 60
    for path, value in more["names"].items():
        assert value is pkgutil.resolve_name(path), path


def test_pickled_agents_without_a_seed_and_their_methods(more):
    board = Board.from_moves([0, 3, 1])
    assert more["unseeded"](board) == more["clocked_engine"](board) == 2
    assert more["policy"](board) == agents.easy().policy(board)


def test_pickled_analyses(more):
    assert more["analysis"] == ttt.analyze(Board.parse("OOX/X../..."))
    assert more["larger_analysis"] == ttt.analyze(Board.from_moves([5, 0], Rules(4, 4, 3)))
    assert "Its answers varied" in str(more["sampled_audit"])
    assert isinstance(more["sampled_audit"].as_x.versus_random.win, float)


def test_a_pickled_self_play_still_raises(more):
    more["strict_self_play"].step([0, 0])
    with pytest.raises(ttt.IllegalMoveError):
        more["strict_self_play"].step([0, 1])


@pytest.mark.rl
def test_unstarted_environments_and_a_saved_spec():
    import gymnasium

    pickled = unpickled("1.0.0-more-envs.pickle")
    single, vector, aec = pickled["unstarted"]
    assert single.reset(seed=0)[0]["action_mask"].sum() == 8
    assert vector.reset(seed=0)[0]["observation"].shape == (2, 3, 3, 2)
    aec.reset()
    assert aec.render() == str(Board())
    assert type(pickled["aec_env"]()) is type(aec)
    spec = gymnasium.envs.registration.EnvSpec.from_json(pickled["spec"])
    assert type(gymnasium.make(spec)) is type(single)
    assert type(gymnasium.make_vec(spec, 2)) is type(vector)


def test_values_pickled_by_release_1_1():
    pickled = unpickled("1.1.0.pickle")
    assert pickled["gomoku"].board == Board.from_moves(["h8", "i9", "o15"], Rules(15, 15))
    assert pickled["largest"] == Board(Rules(26, 26, 6), first="O").play("z26")
    assert [verdict.move for verdict in pickled["review"].mistakes] == [1, 3, 0]
    tallies = {("a", "b"): ttt.Tally(3, 1, 0), ("b", "a"): ttt.Tally(1, 2, 1)}
    assert pickled["standings"].elo == ttt.Standings(tallies).elo
    boards = [Board.parse("X../.O./..X"), Board.parse("XX./O../...")]
    assert pickled["audit"].to_json() == ttt.audit("classic", boards=boards).to_json()
    assert pickled["values"] == {4: 1, 5: 1, 6: -1, 7: 1, 8: 1}
    assert pickled["evaluation"].line == (4, 0)
    assert type(pickled["error"]) is ttt.OutOfReachError

    board = Board.from_moves([0, 3, 1])
    assert pickled["careless"].policy(board) == agents.careless("perfect", 0.2).policy(board)
    assert pickled["careless"](board) in board.legal_moves
    assert pickled["engine"].search(board).move == 2
    assert pickled["self_play"].step([0, 0]).reward.tolist() == [-1, 0]


@pytest.mark.rl
def test_larger_environments_carry_on():
    pickled = unpickled("1.1.0-envs.pickle")
    pickled["aec"].step(19)
    assert pickled["aec"].board == Board.from_moves([7, 19], Rules(4, 5, 3))
    assert pickled["env"].step(7)[1] == -1
    observation, reward, *_ = pickled["vector_env"].step([7, 0])
    assert (reward.tolist(), observation["action_mask"].sum()) == ([-1, -1], 40)


CONNECT_FOUR, EXACTLY_FIVE = Rules(6, 7, gravity=True), Rules(15, 15, exactly=True)
EXACTLY_THREE = Rules(3, 5, 3, exactly=True)


def played(rules, moves, first="X"):
    game = Game(Board(rules, first=first))
    for move in moves.split():
        game.push(move)
    return game


def test_values_pickled_by_release_1_2():
    pickled = unpickled("1.2.0.pickle")
    games = [played(CONNECT_FOUR, "d d a", "O"), played(EXACTLY_FIVE, "h8 o15")]
    assert pickled["rules"] == [CONNECT_FOUR, EXACTLY_FIVE]
    assert (pickled["games"], pickled["boards"]) == (games, [game.board for game in games])
    assert pickled["analysis"] == ttt.analyze(Board(Rules(3, 4, 3, gravity=True)))
    errors = [ttt.UnreadableMoveError, ttt.InvalidCertificateError]
    assert list(map(type, pickled["errors"])) == errors
    assert len(pickled["names"]) == 7
    for path, value in pickled["names"].items():
        assert value is pkgutil.resolve_name(path), path

    review, audit = pickled["review"], pickled["audit"]
    assert (review.doubts, review.unproved, len(review.scores)) == (review.moves[2:], 3, 4)
    assert "Move 3: X plays a1." in str(review)
    assert ([error.kind for error in audit.errors], audit.unasked) == (["unreadable"], 2)


def test_agents_and_games_pickled_by_release_1_2_carry_on():
    pickled = unpickled("1.2.0.pickle")
    assert pickled["adapted"](Board.from_moves([0, 1])) == 2  # it gives 3, counting from 1
    assert pickled["connectx"](Board(CONNECT_FOUR).play(0)) == 2
    assert pickled["batched"](Board.from_moves([0] * 6, CONNECT_FOUR)) == 1

    games = pickled["gravity_self_play"]
    *_, step = map(games.step, [[1, 3], [0, 3]])
    assert step.reward.tolist() == [1, 0]
    assert [Board.from_state(state, CONNECT_FOUR) for state in step.state] == [
        played(CONNECT_FOUR, "a b a b").board,  # the first game's own start
        played(CONNECT_FOUR, "d d d d").board,
    ]
    *_, step = map(games.step, [[6, 3]] * 3)
    assert step.reward.tolist() == [0, -1]
    overline, line = map(pickled["exactly_self_play"].step, [[2], [7]])
    assert (overline.reward.tolist(), line.reward.tolist()) == ([0], [1])


@pytest.mark.rl
@pytest.mark.parametrize(
    ("variant", "before", "move", "reward"),
    [
        ("gravity", played(CONNECT_FOUR, "d a d g d"), 3, 1),
        ("exactly", played(EXACTLY_THREE, "a3 e1 b3 e2 d3"), 12, 0),
    ],
    ids=["gravity", "exactly"],
)
def test_environments_with_other_rules_carry_on(variant, before, move, reward):
    aec, single, vector = unpickled("1.2.0-envs.pickle")[variant]
    aec.step(0)
    assert aec.board == before.board.play(0)
    assert aec.agent_selection == ("player_0" if variant == "gravity" else "player_1")
    observation, won, *_ = single.step(move)
    observations, rewards, *_ = vector.step([move, move])
    assert [won, *rewards] == [reward] * 3
    assert observation["observation"][..., 0].sum() == 4
    assert (observations["observation"] == observation["observation"]).all()


@pytest.mark.parametrize(("suffix", "count"), [(".psq", 1), (".sgf", 2), (".jsonl", 3)])
def test_records(suffix, count):
    games = [
        played(Rules(9, 12, 5), "a1 l9 c2"),
        played(EXACTLY_FIVE, "h8 a1 i8 a2 j8 a3 k8 a4 l8", "O"),
        played(CONNECT_FOUR, "d d a"),
    ]
    assert list(ttt.read_games(STORED / f"1.2.0{suffix}")) == games[:count]


def test_certificates():
    assert ttt.verify(STORED / "1.2.0-draw.certificate") == (Board(), None)
    won = Board(Rules(4, 4, 3), first="O")
    assert ttt.verify(STORED / "1.2.0-win.certificate.gz") == (won, Player.O)


@pytest.mark.parametrize(("release", "typed", "move"), [("1.2.0", "2", 1), ("2.0.0", "e1", 4)])
def test_the_commands_save_keeps_its_rules_side_and_opponent(
    tmp_path, monkeypatch, release, typed, move
):
    old, save = STORED / f"{release}-save.json", tmp_path / "save"
    shutil.copyfile(old, save)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{typed}\n".encode())))
    assert main(["--save", str(save)]) == 0
    before, after = (json.loads(path.read_text()) for path in (old, save))
    assert after == before | {"moves": [*before["moves"], move, after["moves"][-1]]}


PLAYERS = {"x": "Zoë", "o": "B]o"}
TAGS = PLAYERS | {"result": "O", "date": "2024-05-17", "notes": [1, {"a": None}]}
TAGGED_GAMES = [
    (played(Rules(9, 12, 5), "a1 l9 c2", "O"), PLAYERS),
    (played(EXACTLY_FIVE, "h8 a1"), TAGS),
    (played(Ultimate(), "e5 d4"), TAGS),
    (played(Cube(), "a1 d16"), {}),
    (played(Misere(), "b2", "O"), {}),
]
MISERE, ULTIMATE = Board(Misere()), played(Ultimate(), "e5 d4").board


@pytest.mark.parametrize(("suffix", "count"), [(".psq", 1), (".sgf", 2), (".jsonl", 5)])
def test_records_with_tags_and_variants(suffix, count):
    games = ttt.read_games(STORED / f"2.0.0{suffix}")
    assert [(game, game.tags) for game in games] == TAGGED_GAMES[:count]


def test_values_pickled_by_release_2_0():
    pickled = unpickled("2.0.0.pickle")
    assert [(game, game.tags) for game in pickled["games"]] == TAGGED_GAMES
    assert pickled["analysis"] == ttt.analyze(MISERE)
    assert type(pickled["error"]) is ttt.InvalidRulesError
    assert len(pickled["names"]) == 9
    for path, value in pickled["names"].items():
        assert value is pkgutil.resolve_name(path), path

    audit, review, standings = pickled["audit"], pickled["review"], pickled["standings"]
    assert (audit.rules, audit.accuracy) == (Misere(), pytest.approx(1 / 9))
    assert (review.players, review.mistakes[0].move) == (("Zoë", "B]o"), 0)
    assert "X is Zoë, and O is B]o." in str(review)
    assert sum(map(sum, standings.tallies.values())) == 20
    assert standings.elo == pytest.approx({"a": 222.8, "b": -222.8}, abs=0.1)


def test_agents_and_games_pickled_by_release_2_0_carry_on():
    pickled, board = unpickled("2.0.0.pickle"), Board.from_moves([0, 3, 1, 4])
    assert len(pickled["agents"]) == 6
    for name, agent in pickled["agents"].items():
        assert agent.policy(board) == agents.named(name).policy(board)
        assert agent(board) in agent.policy(board)
    assert pickled["careless"].policy(board) == agents.careless("perfect", 0.2).policy(board)
    assert pickled["engine"](ULTIMATE) in ULTIMATE.legal_moves

    assert pickled["misere_self_play"].step([2]).reward.tolist() == [-1]
    masks = pickled["self_play"].step([30, 30]).action_mask
    assert [tuple(mask.nonzero()[0]) for mask in masks] == [ULTIMATE.legal_moves] * 2


@pytest.mark.rl
@pytest.mark.parametrize(
    ("variant", "before", "move", "reward"),
    [("ultimate", ULTIMATE, 0, 0), ("misere", Board.from_moves([0, 3, 1, 4], Misere()), 2, -1)],
    ids=["ultimate", "misere"],
)
def test_environments_of_variants_carry_on(variant, before, move, reward):
    aec, single, vector = unpickled("2.0.0-envs.pickle")[variant]
    assert aec.board == single.unwrapped.board == before
    aec.step(move)
    assert (aec.board, aec.rewards["player_1"]) == (before.play(move), reward)
    _, won, _, _, info = single.step(move)
    assert (won, info["illegal"]) == (reward, False)
    assert vector.step([move, move])[1].tolist() == [reward] * 2
