import copy
import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import boards

from ttt import Board, Game, IllegalMoveError


def test_push_and_pop():
    game = Game()
    game.push("b2")
    assert game.try_push((0, 0))
    assert (game.moves, game.board) == ((4, 0), Board.from_moves([4, 0]))
    assert [game.pop(), game.pop(), game.board] == [0, 4, Board()]
    with pytest.raises(IndexError, match="no move"):
        game.pop()


def test_a_refused_move_changes_nothing():
    game = Game(Board().play(4))
    game.push(0)
    before = game.copy()
    assert not any(map(game.try_push, [4, 0, 9, "nonsense"]))
    with pytest.raises(IllegalMoveError):
        game.push(4)
    assert game == before != Game(game.board)


@pytest.mark.parametrize("duplicate", [Game.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_apart(duplicate):
    game = Game()
    duplicate(game).push(1)
    assert game.moves == ()


@given(boards(), st.lists(st.integers(0, 63)))
def test_any_game_is_saved_whole(start, moves):
    game = Game(start)
    for move in moves:
        game.try_push(move)
    saved = game.to_json()
    assert json.loads(saved) == {"format": 1, "start": start.notation, "moves": list(game.moves)}
    assert Game.from_json(saved) == pickle.loads(pickle.dumps(game)) == eval(repr(game)) == game


def save(**changes):
    return json.dumps({"format": 1, "start": ".../.../...", "moves": [4], **changes})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "JSON"),
        ("[" * 60_000, "JSON"),
        (b"\xff{}", "JSON"),
        ("[]", "an object"),
        ('{"format": 1, "moves": []}', "keys"),
        (save(format=2, more=1), "format 1, not 2"),
        (save(format=True), "format 1, not True"),
        (save(start="XX./.../..."), "take turns"),
        (save(start="---------"), "notation"),
        (save(start=[0] * 9), "notation"),
        (save(moves=["b2"]), "whole numbers"),
        (save(moves=[True]), "whole numbers"),
        (save(moves=4), "whole numbers"),
        (save(moves=[4, 4]), "move 2 .* taken"),
        (save() + " " * 65_536, "64 KiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_anything_else_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        Game.from_json(text)


@given(st.data())
def test_a_damaged_save_is_read_or_refused(data):
    text = save(moves=[4, 0, 8])
    cut = data.draw(st.integers(0, len(text)))
    damaged = text[:cut] + data.draw(st.text('XO.1-"[]{},e ', max_size=3)) + text[cut + 1 :]
    try:
        game = Game.from_json(damaged)
    except ValueError:
        return
    assert json.loads(game.to_json()) == json.loads(damaged)


def test_other_members_of_a_save_are_kept_as_tags():
    game = Game.from_json(text := save(moves=[4], side="O", more=[1]))
    assert game.to_json() == text
    assert game == Game.from_json(save(moves=[4]))
    for same in game, game.copy(), pickle.loads(pickle.dumps(game)):
        assert same.tags == {"side": "O", "more": [1]}
    game.copy().tags["more"].append(2)
    assert game.tags["more"] == [1]


@pytest.mark.parametrize(
    ("tags", "cause"),
    [({"moves": 1}, "own member"), ({"date": object()}, "JSON"), ({"C": "." * 70_000}, "64 KiB")],
    ids=["a clash", "no JSON", "too long"],
)
def test_a_save_that_could_not_be_read_back_is_not_written(tags, cause):
    game = Game()
    game.tags = tags
    with pytest.raises(ValueError, match=cause):
        game.to_json()
