"""Each kind of game in the view: its names, its drawing, the menu, reviews and records."""

import re
from random import Random
from string import ascii_lowercase
from types import SimpleNamespace

import pytest
from views import (
    ALL_KEYS,
    curses,
    drawn,
    new_game,
    new_view,
    new_window,
    place_of,
    press,
    settle,
    words,
)

from ttt import InvalidRulesError, Player, Rules, Tally, agents, variants
from ttt.auditing import Review, Verdict
from ttt.variants import Cube, Misere

pytestmark = [pytest.mark.posix, pytest.mark.once]

# These moves give O the centre board.
CENTRE_WON = ["e5", "d4", "b2", "f4", "h2", "e6", "e8", "f5", "h5", "d6", "b8", "d5"]


class NoCentre(Rules):
    """Nobody may open in the centre."""

    def legal_moves(self, board):
        return [cell for cell in super().legal_moves(board) if board.state or cell != 4]


def names(view):
    return [view.game.start.move_name(move) for move in view.game.moves]


def reversed_text(view):
    rows = drawn(view).splitlines()
    places = ((y, x) for y, row in enumerate(rows) for x in range(len(row)))
    return "".join(rows[y][x] for y, x in places if view.window.inch(y, x) & curses.A_REVERSE)


@pytest.mark.parametrize("letter", ascii_lowercase)
def test_a_name_marks_its_own_cell_in_either_case_and_does_nothing_else(letter):
    quits = []
    view = new_view(Rules(26, 26), agents={}, bindings=ALL_KEYS, on_quit=quits.append)
    press(view, f"A1\n{letter}5\n{letter.upper()}12\n")
    assert names(view) == ["a1", f"{letter}5", f"{letter}12"]
    assert (quits, view.agents, view.thinking) == ([], {}, False)
    assert "O to move" in drawn(view)


@pytest.mark.parametrize(
    ("typed", "notice"), [("Z5", "'z5' is off"), ("B", "now type the row"), ("B0", "'b0' is off")]
)
def test_half_a_name_or_one_off_the_board_plays_nothing(typed, notice):
    view = new_view("gomoku", agents={})
    press(view, f"{typed}\n")
    assert notice in drawn(view)
    assert not view.game.moves


@pytest.mark.parametrize("key", "roqu")
@pytest.mark.parametrize("answer", "yn\n\x1brq ")
def test_a_key_that_is_also_a_column_asks_first_and_only_y_confirms(key, answer):
    quits = []
    view = new_view(
        new_game(Rules(21, 21), [0, 1]), agents={}, bindings=ALL_KEYS, on_quit=quits.append
    )
    press(view, key)
    assert "y confirms" in drawn(view)
    press(view, answer)
    assert ((view.game.moves, view.agents, quits) != ((0, 1), {}, [])) == (answer == "y")
    assert "y confirms" not in drawn(view)


def test_a_key_that_is_no_column_acts_at_once():
    view = new_view(new_game("gomoku", [0, 1]), agents={})
    press(view, "r")
    assert not view.game.moves


@pytest.mark.parametrize("side", "xo")
def test_undo_brings_back_the_game_before_a_restart_in_the_hosts_own_object(side):
    game = new_game(Rules(), [0, 3, 1, 4, 2])
    game.tags["result"] = "X"
    view = new_view(game, side=side)
    press(view, "rr")
    assert (view.score, game.tags) == (Tally(1, 0, 0), {})
    press(view, "8uu")
    assert view.game is game
    assert (game.moves, game.tags, view.score) == ((0, 3, 1, 4, 2), {"result": "X"}, Tally(1, 0, 0))


def test_rows_may_count_from_the_bottom():
    view = new_view(Rules(9, 9), agents={}, rows_from="bottom")
    press(view, "A1\n")
    assert view.game.moves == (72,)
    assert re.search(r" 1 ║ X ║", drawn(view))
    assert "X -> a1" in drawn(view)


def test_a_column_shows_its_letter_and_its_key_and_takes_both():
    view = new_view("connect4", agents={})
    assert [row.split()[:7] for row in drawn(view).splitlines()[:2]] == [[*"abcdefg"], [*"1234567"]]
    press(view, "\njkl\nG\n111111")
    assert view.handle_click(*place_of(view, "b"))
    press(view, "1")
    assert "".join(names(view)) == "degaaaaaab"
    assert "Column a is full." in drawn(view)


def test_gravity_on_a_board_of_any_size():
    view = new_view(Rules(20, 26, gravity=True), agents={})
    press(view, "12\nZ\n27\n")
    assert names(view) == ["l", "z"]


def test_a_cell_that_the_rules_forbid_is_shaded_and_refused():
    view = new_view(NoCentre(), agents={})
    assert "NoCentre" in drawn(view)
    assert "Nobody may open" in drawn(view)
    assert drawn(view).count("░") == 15 * 6
    press(view, "4")
    assert "The rules do not allow cell 4 now." in drawn(view)
    press(view, "0")
    assert "░" not in drawn(view)


def test_a_fault_in_the_rules_is_never_blamed_on_the_agent():
    class Broken(Rules):
        def winner(self, board):
            return "nobody" if board.state.bit_count() > 2 else None

    view = new_view(new_game(Broken(), [0]), agents={"o": "perfect"})
    with pytest.raises(InvalidRulesError, match=r"Broken\.winner"):
        settle(view)


def test_misere_shows_the_losers_line():
    view = new_view(new_game(Misere(), [0, 3, 1, 4, 2]), size=(9, 60), agents={})
    assert reversed_text(view).split() == ["X", "X", "X", "O", "wins!"]


def test_a_cubes_layers_lie_side_by_side():
    view = new_view(Cube(), agents={})
    assert re.findall(r"\d+", drawn(view).splitlines()[2]) == ["1", "5", "9", "13"]
    press(view, ["D", "2", "\n", "KEY_RIGHT", "\n", "KEY_DOWN", "KEY_DOWN", "KEY_DOWN", "\n"])
    assert names(view) == ["d2", "a6", "a8"]
    assert "Drawn" in drawn(view)


def test_ultimate_shows_the_won_boards_and_where_the_next_move_goes():
    view = new_view(new_game("ultimate", [*CENTRE_WON, "a6"]), agents={})
    rows = drawn(view).splitlines()
    assert (rows[1][3], rows[8][3], rows[15][3], drawn(view).count("╔")) == ("┌", "┌", "╔", 1)
    assert rows[11][17:30] == "│ ██     ██ │"
    assert drawn(view).count("·") == len(view.game.board.legal_moves)
    assert (rows[22].strip(), "q quit" in rows[23]) == ("O to move", True)


def test_in_ultimate_the_cursor_goes_where_the_next_move_must():
    view = new_view("ultimate", agents={})
    press(view, "A1\n\n\n\n")
    assert len(view.game.moves) == 4


@pytest.mark.parametrize("size", [(24, 80), (12, 40)])
@pytest.mark.parametrize("name", variants.names())
def test_the_menu_leads_to_every_game(name, size):
    view = new_view(size=size, bindings=ALL_KEYS, seed=1)
    assert "n new game" in drawn(view)
    press(view, "n" + "j" * variants.names().index(name) + "\n" + "k" * 9)
    assert re.search(r"> random.* Anyone can beat it", words(view))
    press(view, "\nj\n")
    settle(view)
    assert (view.game.start.rules, list(view.agents)) == (variants.named(name), [Player.X])
    assert len(view.game.moves) == 1


def test_the_menu_can_be_left_and_its_choice_undone():
    view = new_view(NoCentre(), agents={}, bindings=ALL_KEYS)
    game = view.game
    press(view, "0n")
    assert "> NoCentre" in drawn(view)
    press(view, "k\n\x1b\x1b1")
    press(view, "nk\nk\n\n")
    assert view.game is not game
    press(view, "u")
    assert (view.game is game, game.moves, view.agents) == (True, (0, 1), {})


def test_a_change_of_side_starts_the_score_again():
    view = new_view(bindings=ALL_KEYS)
    press(view, "72386n\n\n\n")
    assert view.score == Tally(1, 0, 0)
    press(view, "n\n\nj\n")
    assert view.score == Tally(0, 0, 0)


def test_moves_that_are_tried_in_a_review_never_reach_the_game():
    moves = []
    view = new_view(bindings=ALL_KEYS, on_move=moves.append)
    press(view, "723vja")
    assert "Move 4 of 6: AI -> 1. It turns a draw into a loss." in drawn(view)
    assert "win in 3" in drawn(view)
    press(view, "a856")
    assert "Trying other moves after move 4: X wins!" in drawn(view)
    press(view, "uuuuut")
    assert "Move 4 of 6" in drawn(view)
    press(view, "t\n\x1b\x1b")
    assert "Your move" in drawn(view)
    assert (view.game.moves, len(moves), view.score) == ((7, 4, 2, 1, 3, 0), 6, Tally(0, 0, 0))


def test_a_name_in_a_review_is_tried_from_the_step_on_show():
    view = new_view(new_game(Rules(3, 9, 3), [0, 9, 1, 10]), agents={}, bindings=ALL_KEYS)
    press(view, "vlh3\n")
    assert "Trying other moves after move 2" in drawn(view)
    view.close()


@pytest.mark.parametrize("letter", ascii_lowercase)
def test_a_name_keeps_the_moves_that_were_tried_before_it(letter):
    view = new_view(Rules(4, 26), agents={}, bindings=ALL_KEYS, on_quit=print)
    press(view, f"A1\nvB2\n{letter}3\n")
    text = drawn(view)
    view.close()
    assert "O -> b2" in text
    assert f"X -> {letter}3" in text


@pytest.mark.parametrize(
    "interruption",
    [
        lambda view: view.handle_click(*place_of(view, ".")),
        lambda view: view.perform("help"),
        lambda view: setattr(view, "game", view.game.copy()),
    ],
)
def test_only_a_digit_straight_after_a_letter_makes_a_name(interruption):
    view = new_view("gomoku", agents={}, bindings=ALL_KEYS)
    press(view, "b")
    interruption(view)
    press(view, "5")
    assert "Cell f1" in drawn(view)


def test_a_review_arrives_by_itself_and_ends_when_the_host_changes_the_game():
    view = new_view(new_game(Rules(3, 4, 3), [5, 0, 6, 1]), agents={})
    view.perform("review")
    settle(view)
    assert "Not over after 4" in drawn(view)
    view.game.pop()
    view.update()
    assert "O to move" in drawn(view)


def test_a_record_is_picked_from_and_stepped_through_and_its_names_stay_text():
    games = [new_game(Rules(), [4, 1, 0]) for _ in range(100)]
    games[-1].tags |= {"x": "Ada\x1b[2J", "o": "名" * 500, "result": "O", "date": 7}
    view = new_view(record=games)
    assert "> 1. X - O" in drawn(view)
    press(view, ["KEY_END"])
    assert "recorded as O's win, 3 moves" in drawn(view)
    press(view, "\n")
    assert r"Move 1 of 3: Ada\x1b[2J -> 4." in drawn(view)
    press(view, "\x1b8urg")
    assert r"> 100. Ada\x1b[2J - 名" in drawn(view)
    assert (games[-1].moves, games[-1].tags["result"]) == ((4, 1, 0), "O")


def test_undo_never_leads_from_one_recorded_game_into_another():
    view = new_view(record=[new_game(Rules(), [4, 1]), new_game(Rules(), [8])])
    press(view, "\nrgj\nuuu")
    assert (view.game.moves, "no move to take back" in drawn(view)) == ((), True)


@pytest.mark.parametrize(
    ("proofs", "advice"),
    [
        ({1: -1, 2: 0}, "Engine: a1, estimate +0.50"),
        ({0: -1, 2: 0}, None),
        ({0: -1, 2: 1}, "Engine: c1, a proved win"),
        (dict.fromkeys(range(16), -1) | {2: 0}, "Engine: c1, a proved draw"),
    ],
)
def test_a_proof_overrules_the_engine_and_only_a_whole_one_is_called_so(
    monkeypatch, proofs, advice
):
    guesser = SimpleNamespace(search=lambda board: agents.Evaluation(0, 0.5, False, (0,), 1))
    monkeypatch.setattr("ttt.tui.analysis.engine", lambda seconds: guesser)
    monkeypatch.setattr("ttt.tui.analysis.proved_values", lambda *_: proofs.items())
    monkeypatch.setattr("ttt.tui.analysis.is_quick_to_solve", lambda board: False)
    view = new_view(Rules(4, 4), agents={})
    press(view, "a")
    settle(view)
    assert advice in words(view) if advice else "Engine" not in words(view)


@pytest.mark.parametrize("before", [0, None])
def test_a_review_fills_a_proved_better_move_and_only_stars_a_guess(monkeypatch, before):
    game = new_game(Rules(4, 4), [0])
    verdict = Verdict(game.start, 0, before, None if before is None else -1, (5,))
    review = Review((verdict,), (0, -1), () if before == 0 else (verdict,), ((),))
    monkeypatch.setattr("ttt.review", lambda game, time_limit: review)
    view = new_view(game, agents={})
    view.perform("review")
    settle(view)
    is_filled, is_starred = bool(reversed_text(view)), "*" in drawn(view)
    assert (is_filled, is_starred) == (before is not None, before is None)


class Odd(Rules):
    """Layers, blocks and gravity at once, and a game that can end with cells to spare."""

    layers, block_size = 2, 2

    def legal_moves(self, board):
        return [move for move in super().legal_moves(board) if (move + board.turn) % 3]


@pytest.mark.parametrize(
    "rules", [Rules(), Odd(4, 6, 3), Odd(4, 12, 3, gravity=True), Cube(3), "ultimate"], ids=str
)
def test_no_keys_or_clicks_in_any_window_break_the_view(rules):
    random = Random(str(rules))
    keys = [*"0123456789abchjklnrtuvyBD?\n\n\n\x1b", "KEY_END", "KEY_UP"]
    view = new_view(rules, agents={"o": "random"}, think=0.001, bindings=ALL_KEYS)
    for _ in range(40):
        height, width = random.choice([1, 3, 5, 10, 24]), random.choice([1, 4, 13, 37, 80])
        view.window = new_window(height, width)
        press(view, random.choices(keys, k=4))
        view.handle_click(random.randrange(height), random.randrange(width))
        assert len(drawn(view).splitlines()) == height
    view.close()
    assert not view.thinking


def test_a_name_in_wide_characters_cuts_no_move_from_the_status_line():
    view = new_view(new_game(Rules(), [4, 1]), size=(24, 30), agents={}, names={"o": "名" * 6})
    view.perform("review")
    press(view, "l")
    assert "It turns a draw into a loss." in words(view)
