"""`GameView` as a host uses it, in real curses windows that never reach a terminal."""

import asyncio
import queue
import re
import threading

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
    text_of,
    until,
)

import ttt.tui
from ttt import Board, Game, Player, Rules, Tally, agents, analyze
from ttt.variants import Cube, Ultimate

GameView = ttt.tui.GameView
pytestmark = [pytest.mark.posix, pytest.mark.once]


def score(view):
    return [int(count) for count in re.findall(r"(?:You|AI \(\w+\)|Drawn) +(\d+)", drawn(view))]


class SlowAgent:
    """Thinks until the test gives it an answer."""

    def __init__(self):
        self._questions = queue.Queue()

    def __call__(self, board):
        answers = queue.Queue()
        self._questions.put((answers, threading.current_thread()))
        return answers.get(timeout=20)

    def answer_oldest(self, move):
        answers, thread = self._questions.get(timeout=20)
        answers.put(move)
        thread.join()


class Unspeakable(Exception):
    def __str__(self):
        raise RuntimeError


def test_the_public_names():
    assert [name for name in dir(ttt.tui) if name in ttt.tui.__all__] == [
        "GameView",
        "SaveFile",
        "run",
    ]
    assert not hasattr(ttt.tui, "Match")


def test_a_built_in_agent_answers_within_update():
    view = new_view()
    assert not view.update()
    assert view.handle_key(ord("6"))
    assert view.game.moves == (6,)
    assert view.update()
    assert view.game.moves == (6, 4)
    assert not view.thinking
    assert not view.update()


def test_keys_come_as_codes_characters_or_names():
    view = new_view(agents={})
    press(view, [curses.KEY_DOWN, 10, "KEY_RIGHT", "\r", ord("l"), curses.KEY_ENTER])
    assert view.game.moves == (3, 4, 5)


@pytest.mark.parametrize("key", [*"q \téovntgyPb", "", "12", 27, -1, curses.KEY_RESIZE, 2**70])
def test_other_keys_are_left_to_the_host(key):
    assert not new_view().handle_key(key)
    assert not new_view(Game(Board(Rules(15, 15)))).handle_key(key)


def test_the_keypad_of_windows():
    view = new_view(agents={})
    press(view, ["KEY_C2", "KEY_B3", getattr(curses, "PADENTER", "PADENTER")])
    assert view.game.moves == (4,)


def test_clicks_are_in_screen_coordinates():
    view = GameView(new_window(24, 80, 10, 30), agents={})
    assert not any(view.handle_click(*place) for place in [(1, 1), (10, 30), (12, 100), (40, 35)])
    assert view.handle_click(11, 31)
    assert view.handle_click(30, 77)
    assert view.game.moves == (0, 8)


@pytest.mark.parametrize("key", "ur")
def test_an_answer_made_stale_is_dropped(key):
    agent = SlowAgent()
    view = new_view(agents={"o": agent})
    press(view, "01")
    assert view.thinking
    assert view.game.moves == (0,)
    press(view, key)
    assert not view.thinking
    agent.answer_oldest(8)
    press(view, "0")
    assert view.game.moves == (0,)
    agent.answer_oldest(5)
    assert view.update()
    assert view.game.moves == (0, 5)


def test_an_answer_is_dropped_when_the_host_has_changed_the_game():
    agent = SlowAgent()
    view = new_view(agents={Player.O: agent})
    press(view, "0")
    agent.answer_oldest(8)
    view.game.pop()
    view.game.push(1)
    assert not view.update()
    agent.answer_oldest(2)
    assert view.update()
    assert view.game.moves == (1, 2)


def test_close_stops_a_search_and_an_analysis():
    before = set(threading.enumerate())
    views = [new_view(Game(Board(Rules(8, 8, 5))), agents={s: agents.perfect()}) for s in "xo"]
    for view in views:
        press(view, "a")
        assert view.thinking
    threads = set(threading.enumerate()) - before
    assert len(threads) == 2
    for view in views:
        view.close()
        assert not view.update()
        assert not view.thinking
    until(lambda: not any(thread.is_alive() for thread in threads))


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (RuntimeError("no \x1b[2J\0 idea"), r"RuntimeError: no \x1b[2J\x00 idea"),
        (SystemExit(3), "SystemExit: 3"),
        (KeyboardInterrupt(), "KeyboardInterrupt"),
        (asyncio.CancelledError(), "CancelledError"),
        (Unspeakable(), "Unspeakable"),
        (0, "already taken"),
        (9, "off the board"),
        (None, "NoneType"),
    ],
)
def test_a_failing_agent_leaves_the_game_whole_and_is_asked_again_on_enter(fault, cause):
    replies = [4, fault]

    def agent(board):
        if isinstance(reply := replies.pop(), BaseException):
            raise reply
        return reply

    view = new_view(agents={"o": agent})
    press(view, "0")
    settle(view)
    assert not view.update()
    assert view.game.moves == (0,)
    assert cause in " ".join(drawn(view).split())
    press(view, "\n")
    settle(view)
    assert view.game.moves == (0, 4)
    assert cause not in drawn(view)


def test_two_agents_play_each_other():
    view = new_view(agents={"x": agents.perfect(), "o": agents.perfect()})
    settle(view)
    assert "Draw." in drawn(view)


def test_the_log_and_the_score_follow_the_hosts_changes():
    game = Game()
    view = new_view(game)
    press(view, "7238")
    game.push(6)
    assert "You win!" in drawn(view)
    view.game = game.copy()
    assert score(view) == [1, 0, 0]
    view.game = game
    game.pop()
    game.pop()
    assert score(view) == [0, 0, 0]
    assert "AI -> 5" not in drawn(view)
    view.update()
    press(view, "6")
    view.game = Game()
    assert score(view) == [1, 0, 0]


def test_restart_returns_the_hosts_game_to_its_own_start():
    start = Board.parse("X../.O./...")
    game = Game(start)
    press(new_view(game), "8r")
    assert game.board == start


def test_the_default_opponent_and_the_cursor_follow_a_game_of_another_size():
    view = new_view(Game(Board(Rules(5, 5))))
    press(view, "24")
    assert "AI (engine)" in drawn(view)
    view.game = Game()
    press(view, "\n")
    assert view.game.moves == (0, 4)


def test_typing_a_number_on_a_larger_board():
    view = new_view(Game(Board(Rules(5, 5))), agents={}, keys="1-9")
    press(view, "25\n3\n27\n")
    assert "'27' is off the board" in drawn(view)
    press(view, "1\x7f7\n")
    assert view.game.moves == (24, 2, 6)


def test_analysis_of_a_larger_board_arrives_in_the_background():
    board = Board.from_moves([5, 0, 6, 4], Rules(3, 4, 3))
    view = new_view(Game(board), agents={})
    press(view, "a")
    settle(view)
    words = {None: "draw", Player.X: "win in {}", Player.O: "loss in {}"}
    expected = [words[winner].format(plies) for winner, plies in analyze(board).values()]
    assert re.findall(r"draw|(?:win|loss) in \d+", drawn(view)) == expected


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(5, 5),
        Rules(3, 21),
        Rules(21, 3),
        Rules(26, 26),
        Rules(9, 12, gravity=True),
        Cube(),
        Ultimate(),
    ],
    ids=str,
)
def test_any_window_shows_the_cursor_and_nothing_is_painted_outside(rules):
    last = rules.move_count - 1
    for height in (1, 2, 3, 4, 7, 12, 24):
        for width in (1, 2, 5, 13, 36, 40, 80):
            outer = new_window(height + 2, width + 2)
            outer.bkgd("~")
            window = outer.derwin(height, width, 1, 1)
            window.bkgdset(" ")
            view = GameView(window, Game(Board(rules)), agents={})
            for action in ("new", "new", "help"):
                view.perform(action)
                view.draw()
            press(view, "j" * rules.rows + "l" * rules.cols * rules.layers)
            view.draw()
            top, *middle, bottom = text_of(outer).splitlines()
            assert set(top + bottom + "".join(row[0] + row[-1] for row in middle)) == {"~"}
            places = ((y, x) for y in range(height) for x in range(width))
            y, x = next(place for place in places if window.inch(*place) & curses.A_REVERSE)
            assert view.handle_click(y + 1, x + 1)
            assert view.game.moves == (last,)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"game": Board()}, TypeError, "must be a Game"),
        ({"agents": [agents.easy()]}, TypeError, "must map sides to agents"),
        ({"agents": {"z": agents.easy()}}, ValueError, "X or O"),
        ({"agents": {"o": 4}}, TypeError, "callable"),
        ({"agents": {"o": "nobody"}}, ValueError, "no agent named"),
        ({"agents": {"o": agents.easy}}, TypeError, "parentheses"),
        ({"names": "Ada"}, TypeError, "must map sides to text"),
        ({"names": {"x": 1}}, TypeError, "must map sides to text"),
        ({"names": {"z": "Ada"}}, ValueError, "X or O"),
        ({"bindings": {"fly": "f"}}, ValueError, "no action 'fly'"),
        ({"bindings": {"undo": "z", "help": "z"}}, ValueError, "bound to both"),
        ({"bindings": {"undo": 5}}, TypeError, "characters"),
        ({"colors": {"board": 1}}, ValueError, "x, o and cursor"),
        ({"colors": {"x": "red"}}, TypeError, "integer"),
        ({"on_move": 1}, TypeError, "takes a Game"),
        ({"rows_from": "left"}, ValueError, "'top' or 'bottom'"),
        ({"save": "game.json"}, TypeError, "SaveFile"),
        ({"record": [Board()]}, TypeError, "list of Games"),
        ({"keys": "abc"}, ValueError, "0-8, 1-9, numpad"),
        ({"first_color_pair": 0}, ValueError, "at least 1"),
        ({"first_color_pair": 250}, ValueError, "at most"),
    ],
)
def test_bad_arguments(options, error, cause):
    with pytest.raises(error, match=cause):
        new_view(**options)


def test_a_refused_game_changes_nothing():
    view = new_view(keys="numpad")
    with pytest.raises(ValueError, match="3x3 only"):
        view.game = Game(Board(Rules(4, 4)))
    press(view, "1")
    assert view.game.moves == (6, 4)


def test_a_built_in_agent_may_be_named():
    view = new_view(agents={"o": "perfect"})
    press(view, "0")
    assert view.game.moves == (0, 4)


def test_an_async_agent_is_an_ordinary_failure():
    async def agent(board):
        return 4

    view = new_view(agents={"x": agent})
    settle(view)
    assert "async def" in drawn(view)


@pytest.mark.parametrize(
    ("size", "cell"), [((3, 3), 0), ((3, 4), 6), ((7, 7), 24), ((19, 19), 180)]
)
def test_beyond_3x3_the_cursor_starts_in_the_centre(size, cell):
    view = new_view(Game(Board(Rules(*size))), agents={})
    press(view, "\n")
    assert view.game.moves == (cell,)


def test_numbers_of_three_digits():
    view = new_view(Game(Board(Rules(26, 26))), agents={})
    press(view, "675")
    assert "Cell z26: Enter marks it" in drawn(view)
    press(view, "\n676\n1234\n")
    assert view.game.moves == (675, 4)


def test_a_part_of_a_board_follows_the_other_sides_move():
    view = GameView(new_window(24, 80), Game(Board(Rules(26, 26))), agents={})
    assert "26 ." not in drawn(view)
    view.game.push("c26")
    assert "26 . .[X]." in drawn(view)


def test_the_log_keeps_the_latest_moves_in_view():
    view = new_view(Game(Board(Rules(9, 9, 9))), agents={})
    for cell in range(61):
        view.game.push(cell)
    assert "X -> g7" in drawn(view)
    assert "X -> a1" not in drawn(view)


@pytest.mark.parametrize("size", [3, 5, 7])
@pytest.mark.parametrize("height", [30, 40, 50])
def test_the_board_fills_a_large_window(size, height):
    view = GameView(new_window(height, 150), Game(Board(Rules(size, size))), agents={})
    empty = drawn(view)
    status = next(y for y, row in enumerate(empty.splitlines()) if "X to move" in row)
    assert height - status <= size
    assert "Tic-tac-toe" in empty


def test_without_the_panel_the_board_has_the_whole_width():
    wide, narrow = (GameView(new_window(24, 49), panel=panel) for panel in (False, True))
    assert "Drawn" in drawn(narrow)
    assert "Drawn" not in drawn(wide)
    assert [view.handle_click(20, 47) for view in (wide, narrow)] == [True, False]
    wide.update()
    assert "AI -> 4  Your move" in drawn(wide)


def test_names_stand_in_the_score_the_log_and_the_status():
    view = new_view(names={"x": "Ada\x1b", Player.O: "Bot"})
    assert r"Ada\x1b to move" in drawn(view)
    press(view, "013")
    for text in (r"X  Ada\x1b", "O  Bot", r"Ada\x1b -> 0", "Bot -> 4", "Bot wins!"):
        assert text in drawn(view)


@pytest.mark.parametrize("name", ["n" * 99, "名" * 99, "", " "])
def test_no_name_reaches_the_board(name):
    def board(**options):
        view = new_view(**options)
        press(view, "0")
        return [row[:49] for row in drawn(view).splitlines()[:22]]

    assert board(names={"x": name, "o": name}) == board()


def test_only_a_focused_view_draws_its_cursor():
    view = new_view()
    assert view.focused
    for view.focused in (False, True):
        view.draw()
        assert bool(view.window.inch(1, 1) & curses.A_REVERSE) == view.focused


def test_analysis_shows_what_is_proved_while_the_rest_is_not():
    view = new_view(new_game(Rules(8, 8, 5), [1, 0, 2, 63, 3, 56, 4, 7]), agents={})
    press(view, "a")
    until(lambda: (view.update(), "│win│" in drawn(view))[1])
    assert view.thinking
    assert "of 56 proved..." in drawn(view)
    view.close()


def test_every_action_can_be_performed_without_a_key():
    view = new_view(bindings=dict.fromkeys(["undo", "restart", "hints", "help", "quit"], ""))
    assert not any(map(view.handle_key, "ura?"))
    assert drawn(view).splitlines()[-1].strip() == "arrows 0-8 Enter mark"
    press(view, "72")
    for action, shown in [
        ("hints", "win in"),
        ("review", "Move 1 of 4"),
        ("opponent", "AI (varied)"),
        ("help", "move the cursor"),
        ("new", "Connect Four"),
    ]:
        assert shown not in drawn(view)
        view.perform(action)
        assert shown in drawn(view)
    view.perform("undo")
    assert view.game.moves == (7, 4)
    view.perform("restart")
    assert view.game.moves == ()
    with pytest.raises(ValueError, match="no action 'resign'"):
        view.perform("resign")


@pytest.mark.parametrize("height", range(1, 15))
def test_the_help_says_how_to_quit_in_a_window_of_any_height(height):
    view = new_view("gomoku", (height, 40), bindings=ALL_KEYS)
    press(view, "?")
    assert re.search("q Space +quit", drawn(view))


def test_the_footer_and_the_help_show_the_hosts_bindings():
    view = new_view(bindings={"undo": "zZ", "review": "r", "hints": "", "quit": "x"})
    footer = drawn(view).splitlines()[-1].strip()
    assert footer == "arrows 0-8 Enter mark  z undo  r review  ? help  x quit"
    press(view, "72Z?")
    assert view.game.moves == (7, 4)
    entries = " ".join(row[50:] for row in drawn(view).splitlines()[3:22]).split()
    keys = "z Z take back a turn r review the game ? show the keys x quit"
    assert " ".join(entries) == f"{keys} Esc goes back"
    assert not any(map(view.handle_key, "uax"))


def test_callbacks_hear_of_each_move_and_each_end_once_on_the_hosts_thread():
    heard = []

    def listener(event):
        return lambda game: heard.append((event, len(game.moves), threading.current_thread()))

    agent = lambda board: board.legal_moves[0]  # noqa: E731
    view = new_view(agents={"o": agent}, on_move=listener("move"), on_end=listener("end"))
    for key in "8766":
        press(view, key)
        settle(view)
    press(view, "ru")
    events = [*(("move", n) for n in range(1, 6)), ("end", 5)]
    assert heard == [(*event, threading.current_thread()) for event in events]


def test_a_game_that_the_host_finishes_ends_once_and_one_that_came_finished_does_not():
    ends = []
    view = new_view(new_game(Rules(), [0, 3, 1, 4]), agents={}, on_end=ends.append)
    view.game.push(2)
    view.update()
    view.game = new_game(Rules(), [3, 0, 4, 1, 5])
    view.update()
    assert [game.moves[-1] for game in ends] == [2]


@pytest.mark.parametrize("error", [RuntimeError, ttt.IllegalMoveError])
def test_a_callback_that_raises_leaves_the_game_whole(error):
    def fail(game):
        raise error("mine")

    ends = []
    view = new_view(new_game(Rules(), [0, 3, 1, 4]), agents={}, on_move=fail, on_end=ends.append)
    with pytest.raises(error, match="mine"):
        view.handle_key("2")
    press(view, "hh")
    assert (view.game.moves, view.score, len(ends)) == ((0, 3, 1, 4, 2), Tally(1, 0, 0), 1)
    assert "X wins!" in drawn(view)


def test_a_callback_may_start_the_next_game():
    view = new_view(on_end=lambda game: view.perform("restart"))
    press(view, "72386" + "013")
    assert (view.score, view.game.moves) == (Tally(1, 1, 0), ())


def test_assigning_agents_keeps_the_score_and_drops_the_old_agents_answer():
    view, slow = new_view(), SlowAgent()
    press(view, "72386r")
    view.agents = {"o": slow}
    press(view, "0")
    with pytest.raises(ValueError, match="nobody"):
        view.agents = {"o": "nobody"}
    assert view.agents == {Player.O: slow}
    view.agents = {"o": "perfect"}
    slow.answer_oldest(8)
    view.update()
    assert (view.game.moves, view.score) == ((0, 4), Tally(1, 0, 0))


def test_changing_the_opponent_goes_from_weak_to_strong_and_comes_back_to_the_hosts_own():
    bot = lambda board: board.legal_moves[0]  # noqa: E731
    view, names = new_view(agents={"o": bot}, bindings=ALL_KEYS), []
    for _ in range(11):
        press(view, "o")
        names += re.findall(r"Opponent: (\w+)\. \w", drawn(view))
    assert (
        " ".join(names)
        == "human random easy medium classic varied hard engine perfect tricky custom"
    )
    assert view.agents == {Player.O: bot}


def test_a_player_who_is_named_you_or_ai_is_still_only_a_name():
    view = new_view(new_game(Rules(), [0, 3, 1, 4, 2]), agents={}, names={"x": "AI"})
    assert "AI wins!" in drawn(view)


def test_a_click_chooses_from_the_menu():
    view = new_view(bindings=ALL_KEYS)
    press(view, "n")
    for choice in ("Qubic", "human"):
        assert view.handle_click(*place_of(view, choice))
    assert (view.game.board.rules, view.agents) == (Cube(), {})


def test_moves_that_the_host_makes_after_a_restart_are_a_game_of_their_own():
    view = new_view(agents={})
    press(view, "01r")
    view.game.push(8)
    press(view, "ru")
    assert view.game.moves == (8,)


def test_a_host_keeps_and_resumes_a_game_as_the_command_does(tmp_path):
    path = tmp_path / "game.json"
    press(new_view(agents={"x": "classic"}, save=ttt.tui.SaveFile(path)), "h0")
    view = new_view(save=ttt.tui.SaveFile(path))
    assert (view.game.moves, list(view.agents)) == ((4, 0, 1), [Player.X])
