"""Subclasses of `Rules`, as far as boards, notation, saves and pickles."""

import copy
import dataclasses
import inspect
import itertools
import pickle
import random

import numpy as np
import pytest

import ttt
from ttt import Board, Game, IllegalMoveError, InvalidBoardError, InvalidRulesError, Player, Rules
from ttt.variants import Cube, Misere, Ultimate, named, names

X, O = Player


class Banned(Rules):
    def __init__(self, cells=(4,), size=3):
        super().__init__(size, size)
        self.cells = cells

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if move not in self.cells]


class OtherColumn(Rules):
    """A reply may not be in the column of the last move."""

    def next_extra(self, board, move):
        return 1 + move % self.cols

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if 1 + move % self.cols != board.extra]


def test_rules_are_equal_when_their_class_and_arguments_are():
    assert Misere() == Misere(3, 3, 3) == Misere(cols=3) != Rules()
    assert Cube() == Cube(n=4) != Cube(3)
    assert Banned() == Banned([4], size=3) == Banned(np.array([4])) != Banned([0])
    assert len({Banned({1, 2}), Banned({2, 1}), Banned({1: 2}), Ultimate(), Ultimate(True)}) == 4
    assert str(inspect.signature(Banned)) == "(cells=(4,), size=3)"


def test_what_makes_rules_equal_cannot_be_changed():
    for rules, name in (Banned(), "cells"), (Banned(), "rows"), (Ultimate(), "most_boards"):
        with pytest.raises(AttributeError, match="immutable"):
            setattr(rules, name, 5)


@pytest.mark.parametrize("kind", [list, set, dict.fromkeys, np.array])
@pytest.mark.parametrize("by_name", [False, True])
def test_a_later_change_to_an_argument_leaves_the_game_alone(kind, by_name):
    class Fresh(Banned):
        pass

    cells = kind([8])
    rules = Fresh(cells=cells) if by_name else Fresh(cells)
    cells.fill(0) if kind is np.array else cells.clear()
    assert rules is Fresh(kind([8])) is copy.copy(rules)
    assert Board(rules).legal_moves == tuple(range(8))


@pytest.mark.parametrize("name", ["rows", "cols", "k", "gravity", "exactly"])
def test_a_size_that_is_set_in_the_class_is_not_ignored(name):
    with pytest.raises(InvalidRulesError, match=f"^Faulty must pass {name} to super"):
        type("Faulty", (Rules,), {name: 4})()


@pytest.mark.parametrize("frozen", [False, True])
def test_rules_may_not_have_an_equality_of_their_own(frozen):
    with pytest.raises(InvalidRulesError, match=r"^Faulty must not define __eq__"):
        dataclasses.make_dataclass("Faulty", ["hole"], bases=(Rules,), frozen=frozen)(4)


def test_a_class_for_rules_or_rules_for_a_board_are_explained():
    with pytest.raises(TypeError, match=r"write Misere\(\)"):
        Board(Misere)
    with pytest.raises(TypeError, match=r"the empty one is Board\(Cube\(4\)\)"):
        ttt.solve(named("qubic"))


def test_a_move_against_the_rules_is_refused():
    board = Board(Banned())
    assert board.legal_moves == (0, 1, 2, 3, 5, 6, 7, 8)
    for attempt in board.play, board.cell_of:
        with pytest.raises(IllegalMoveError, match=r"rules do not allow cell 4 \(b2\)"):
            attempt(4)


def test_the_game_is_drawn_when_no_move_is_left():
    board = Board.from_moves([0, 1], Banned(range(2, 9)))
    assert (board.is_over, board.is_draw, board.winner) == (True, True, None)
    assert Board(Banned(range(9))).is_draw


def test_legal_moves_is_not_asked_after_a_win():
    class Strict(Rules):
        def legal_moves(self, board):
            assert not board.winning_line
            return super().legal_moves(board)

    assert Board.from_moves([0, 3, 1, 4, 2], Strict()).winner is X


def test_a_game_may_go_on_after_a_line():
    class Endless(Rules):
        def winner(self, board):
            return None

    board = Board.from_moves([6, 0, 7, 1, 8], Endless())
    assert (board.winning_line, board.is_over) == ((6, 7, 8), False)
    assert board.play(2).winning_line == (0, 1, 2)


def test_boards_with_the_same_marks_differ_in_their_extra():
    one, other = (Board.from_moves(moves, OtherColumn()) for moves in ([0, 1, 5], [5, 1, 0]))
    assert one.state == other.state
    assert one != other
    assert (one.legal_moves, other.legal_moves) == ((3, 4, 6, 7), (2, 4, 7, 8))
    with pytest.raises(InvalidBoardError, match="more than its marks"):
        Board.from_state(one.state, OtherColumn())
    assert Board.from_state(one.state, OtherColumn(), extra=3) == one
    with pytest.raises(InvalidBoardError, match="no order of legal moves"):
        Board.from_state(one.state, OtherColumn(), extra=2)


@pytest.mark.once
@pytest.mark.parametrize("rules", [Banned(), Misere()], ids=str)
def test_just_the_positions_that_play_reaches_are_accepted(rules):
    reached, boards = set(), {Board(rules)}
    while boards:
        reached |= {board.state for board in boards}
        boards = {board.play(move) for board in boards for move in board.legal_moves}
    for marks in itertools.islice(itertools.product(range(3), repeat=9), 0, None, 7):
        state = sum(mark << 2 * cell for cell, mark in enumerate(marks))
        if state in reached:
            assert Board.from_state(state, rules).state == state
        else:
            with pytest.raises(InvalidBoardError):
                Board.from_state(state, rules)


class Stacked(Misere):
    def winner(self, board):
        assert all(board[cell + 7] for cell in range(35) if board[cell]), "a mark floats"
        return super().winner(board)


@pytest.mark.once
@pytest.mark.parametrize("rules", [Cube(), Misere(7, 7, 4), Stacked(6, 7, gravity=True)], ids=str)
def test_play_after_the_end_is_refused_however_many_marks_there_are(rules):
    rng, board = random.Random(3), Board(rules)
    while not board.is_over:
        after = [board.play(move) for move in board.legal_moves]
        going_on = [other for other in after if not other.is_over]
        board = rng.choice(going_on if board.state.bit_count() < 30 else after)
    assert Board.from_state(board.state, rules) == board
    free = max(cell for cell, mark in enumerate(board) if not mark)
    with pytest.raises(InvalidBoardError):
        Board.from_state(board.state | board.turn << 2 * free, rules)


def test_a_long_game_with_an_extra_is_read_back():
    class Counted(Rules):
        """A board that has lost its `extra` allows no move."""

        def next_extra(self, board, move):
            return move + 1

        def legal_moves(self, board):
            is_open = board.extra or not board.state
            return super().legal_moves(board) if is_open else ()

    board = Board.from_moves(range(19, -1, -1), Counted(7, 7))
    assert Board.parse(board.notation, rules=board.rules) == board


def test_a_subclass_of_ultimate_may_reach_more_boards():
    class Anywhere(Ultimate):
        legal_moves = Rules.legal_moves

    board = Board.from_moves([0, 9, 1, 10, 2, 11], Anywhere())
    assert Board.parse(board.notation, rules=Anywhere()) == board


OWN = [Banned(), Banned((1, 2), 4), OtherColumn(4, 4, 3, exactly=True)]
BUILT_IN = [*map(named, names()), Cube(3), Misere(4, 5, 3, gravity=True), Rules(9, 9, gravity=True)]


@pytest.mark.parametrize("first", "xo")
@pytest.mark.parametrize("rules", OWN + BUILT_IN, ids=str)
def test_notation_saves_and_pickles_keep_the_game(rules, first):
    game, given = Game(Board(rules, first=first)), rules if rules in OWN else None
    for _ in range(3):
        game.push(game.board.legal_moves[-1])
    board = game.board
    assert Board.parse(board.notation, rules=given) == board
    assert Board.parse(board.notation, rules=rules) == board
    assert Game.from_json(game.to_json(), rules=given) == game
    assert eval(repr(board), globals()) == board
    for value in rules, board, game:
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value


def test_notation_names_the_variant():
    assert Board(Misere()).play(0).notation == "X../.../... misere"
    assert Board(Cube(3)).notation == "/".join(["..."] * 9) + " qubic"
    assert Board(Ultimate()).play("c1").notation.endswith(". ultimate next=2")
    assert Board(Ultimate(most_boards=True)).notation.endswith(". ultimate-codingame")


def test_a_game_of_your_own_is_never_read_as_another():
    game = Game(Board(Banned()))
    for read in (lambda: Board.parse(game.board.notation), lambda: Game.from_json(game.to_json())):
        with pytest.raises(ValueError, match="class Banned: give its rules"):
            read()
    for notation, rules in ("X../.../... misere", Rules()), (game.board.notation, Misere()):
        with pytest.raises(InvalidBoardError, match="does not fit"):
            Board.parse(notation, rules=rules)
    with pytest.raises(ValueError, match="under Misere"):
        Game.from_json(Game().to_json(), rules=Misere())


def test_rules_tell_the_parser_the_size():
    assert Board.parse("XO" + "." * 25, rules=Cube(3)) == Board.from_moves([0, 1], Cube(3))
    with pytest.raises(InvalidBoardError, match=r"is 3x3, but Cube\(3\) is 9x3"):
        Board.parse("XO./.../...", rules=Cube(3))


def test_a_subclass_has_only_the_symmetries_that_it_claims():
    class CornerlessMisere(Misere):
        def legal_moves(self, board):
            return [move for move in super().legal_moves(board) if move]

    class Renamed(Misere):
        pass

    class Forgetful(OtherColumn):
        def symmetries(self):
            return Rules().symmetries()[:2]

    class Blind(Ultimate):
        def small_boards(self, board):
            return [0, *super().small_boards(board)[1:]]

    counts = {Banned: 1, CornerlessMisere: 1, Forgetful: 1, Blind: 1, Renamed: 8, Misere: 8}
    assert {kind: len(Board(kind()).symmetries()) for kind in counts} == counts


@pytest.mark.parametrize("rules", [Misere(3, 4), Cube(3), Cube(4), Ultimate()], ids=str)
def test_play_commutes_with_each_symmetry(rules):
    board = Board(rules).play(1)
    move = board.legal_moves[1]
    pairs = zip(board.symmetries(), board.play(move).symmetries(), strict=True)
    for (image, moves), (expected, _) in pairs:
        assert image.play(moves.index(move)) == expected


def test_the_cubes():
    assert [len(Board(Cube(n)).lines) for n in (3, 4)] == [49, 76]
    assert [len(Board(Cube(n)).symmetries()) for n in (3, 4)] == [48, 192]
    board = Board.from_moves([(0, 0, 0), 1, "(1, 1, 1)", 2, np.array([2, 2, 2])], Cube(3))
    assert (board.winner, board.winning_line, board[1, 1, 1]) == (X, (0, 13, 26), X)
    with pytest.raises(IllegalMoveError, match=r"\(0, 3, 0\) is off the board"):
        Board(Cube(3)).play((0, 3, 0))
    with pytest.raises(ValueError, match="3 or 4"):
        Cube(5)


def test_diagrams_show_what_each_move_is_called():
    assert Board().play(4).diagram() == "0 1 2\n3 X 5\n6 7 8"
    assert (
        Board(Rules(3, 4, gravity=True)).play(1).diagram() == "a b c d\n. . . .\n. . . .\n. X . ."
    )
    assert Board(Cube(3)).play("b5").diagram().splitlines() == [
        "  a b c      a b c      a b c",
        "1 . . .    4 . . .    7 . . .",
        "2 . . .    5 . X .    8 . . .",
        "3 . . .    6 . . .    9 . . .",
    ]


def test_games_by_name():
    assert named("Connect4") == Rules(6, 7, gravity=True)
    with pytest.raises(ValueError, match="no game named 'chess'; choose from tic-tac-toe, conn"):
        named("chess")


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 5, gravity=True), Misere()], ids=str)
def test_an_observation_gives_its_board_back(rules):
    board = Board(rules)
    while True:
        planes = [[[mark is board.turn, mark is board.turn.other] for mark in board]]
        planes = np.array(planes, np.float32).reshape(rules.rows, rules.cols, 2)
        assert Board.from_observation(planes, rules) == board
        if board.is_over:
            break
        board = board.play(board.legal_moves[0])
    for wrong in np.ones_like(planes), planes[1:]:
        with pytest.raises(InvalidBoardError):
            Board.from_observation(wrong, rules)


def fail(*_):
    raise KeyError("oops")


IDENTITY = tuple(range(9))


@pytest.mark.parametrize(
    ("method", "answer", "cause"),
    [
        *((method, fail, "raised KeyError: 'oops'") for method in ("lines", "legal_moves")),
        *((method, fail, "raised KeyError") for method in ("winner", "symmetries", "next_extra")),
        ("lines", None, "not None"),
        ("lines", [0, 1, 2], "not 0"),
        ("lines", [(0, 1, 9)], r"one is \(0, 1, 9\)"),
        ("lines", [(0, -1)], "one is"),
        ("lines", [(0, 0)], "one is"),
        ("lines", [()], "one is"),
        ("lines", ["abc"], "not 'abc'"),
        ("lines", itertools.repeat((0, 1)), "there are more"),
        ("legal_moves", None, "not None"),
        ("legal_moves", [9], "9 is taken or off the board"),
        ("legal_moves", [0, 1], "0 is taken"),
        ("legal_moves", [1, 1], "1 is there twice"),
        ("legal_moves", [0.0], "not float"),
        ("legal_moves", [True], "not bool"),
        ("legal_moves", itertools.count(), "9 is taken or off"),
        ("winner", 1, "a Player or None, not 1"),
        ("winner", False, "not False"),
        ("winner", "X", "not 'X'"),
        ("next_extra", None, "not None$"),
        ("next_extra", 2**16, "not 65536"),
        ("next_extra", -1, "from 0 to 65,535"),
        ("symmetries", [], "the identity first"),
        ("symmetries", [IDENTITY[::-1]], "the identity first"),
        ("symmetries", [IDENTITY, (0,) * 9], "but one is"),
        ("symmetries", [IDENTITY, (1, 0, *IDENTITY[2:])], "take lines to lines"),
    ],
)
def test_a_faulty_method_is_named(method, answer, cause):
    faulty = type("Faulty", (Rules,), {method: answer if answer is fail else lambda *_: answer})
    with pytest.raises(InvalidRulesError, match=rf"^Faulty\.{method} .*{cause}"):
        Board(faulty()).play(0).symmetries()


@pytest.mark.parametrize("method", ["winner", "legal_moves"])
@pytest.mark.parametrize("name", ["winner", "legal_moves", "is_over", "is_draw", "play"])
def test_a_method_that_asks_the_board_for_its_own_answer_is_told_so(method, name):
    def ask(_, board):
        return board.play(0) if name == "play" else getattr(board, name)

    with pytest.raises(InvalidRulesError, match=rf"^Faulty\.{method} .*still being worked out"):
        Board(type("Faulty", (Rules,), {method: ask})())


@pytest.mark.parametrize("name", ["layers", "block_size"])
@pytest.mark.parametrize("value", [0, -1, 2, 1.0, "3"])
def test_a_layout_that_does_not_fit_is_named(name, value):
    with pytest.raises(InvalidRulesError, match=rf"^Faulty\.{name} must be a number that divides"):
        type("Faulty", (Rules,), {name: value})()


def test_symmetries_that_a_banned_cell_spoils_are_refused():
    class Lopsided(Banned):
        def symmetries(self):
            return Rules().symmetries()

    assert len(Board(Lopsided([4])).symmetries()) == 8
    with pytest.raises(InvalidRulesError, match="keep the first moves legal"):
        Board(Lopsided([0])).canonical()


def test_under_gravity_a_symmetry_must_keep_the_floor():
    class UpsideDown(Rules):
        def symmetries(self):
            return Rules().symmetries()

    with pytest.raises(InvalidRulesError, match="move whole columns"):
        Board(UpsideDown(gravity=True)).canonical()


def test_the_classic_ai_refuses_another_game():
    with pytest.raises(ValueError, match="does not know the rule 'Misere'"):
        ttt.ai_move(Board(Misere()))
