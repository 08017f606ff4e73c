"""``ttt --save``."""

import errno
import io
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from processes import python
from terminal import ttt

from ttt import Board, Game, Player, Rules
from ttt.cli import main
from ttt.tui import SaveFile

pytestmark = pytest.mark.once

# Dies without any cleaning up, at the Nth call or return of a built-in function that follows
# the first opening of a file for writing.
KILLED = """
import os, sys, ttt.cli
left = int(sys.argv.pop())

def count(frame, event, function):
    global left
    left -= event.startswith("c_")
    if left < 0:
        os._exit(9)

def start(event, arguments):
    if event == "open" and arguments[2] & os.O_WRONLY and not sys.getprofile():
        sys.setprofile(count)

ttt.Game.push = lambda *a, push=ttt.Game.push: (push(*a), a[1] == 8 and sys.addaudithook(start))
ttt.cli.main()
"""


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


def moves_in(save):
    return Game.from_json(save.read_bytes()).moves


def test_a_game_is_kept_and_resumed(play, save):
    for typed, moves in [("", ()), ("72", (7, 4, 2, 1)), ("u", (7, 4))]:
        play(typed, "--save", save)
        assert moves_in(save) == moves
    assert play("2386", "--save", save).endswith("You win!\n")
    assert play("", "--save", save).endswith("You win!\n")
    play("r 0", "--save", save)
    assert moves_in(save) == (0, 4)
    assert list(save.parent.iterdir()) == [save]


def test_the_full_screen_game_saves_each_move_at_once(save):
    with ttt("--save", save) as terminal:
        terminal.sees("Your move")
        terminal.send("7")
        terminal.sees("AI -> 4")
        assert moves_in(save) == (7, 4)


def test_a_save_brings_its_own_size_and_start(play, save):
    options = "--opponent", "human", "--save", save
    board = "O.../..../..../.... k=3 first=O"
    for typed, more in [("5", ["--board", board]), ("6", []), ("7", ["--board", board])]:
        play(typed, *options, *more)
    game = Game.from_json(save.read_text())
    assert (game.start, game.moves) == (Board.parse(board), (5, 6, 7))


def test_a_game_resumes_with_its_side_and_its_opponent(play, save):
    play("", "--save", save, "--side", "o", "--opponent", "perfect")
    (opening,) = moves_in(save)
    play("", "--save", save)
    assert moves_in(save) == (opening,)
    play(f"{(opening + 1) % 9}", "--save", save)
    assert len(moves_in(save)) == 3
    assert json.loads(save.read_text()).items() >= {("side", "O"), ("opponent", "perfect")}


def test_a_change_of_opponent_is_kept_and_options_come_before_the_file(play, save):
    changed = play("o", "--save", save).split("Opponent: ")[1].split(".")[0]
    assert json.loads(save.read_text())["opponent"] == changed != "classic"
    play("4", "--save", save, "--opponent", "human")
    play("0", "--save", save)
    assert moves_in(save) == (4, 0)
    play("", "--save", save, "--opponent", "classic", "--side", "o")
    assert len(moves_in(save)) == 3


def test_a_save_keeps_the_side_but_not_the_name_of_a_bot(play, save, tmp_path):
    (bot := tmp_path / "bot.py").write_text("def play(board): return board.legal_moves[-1]")
    play("", "--save", save, "--side", "o", "--opponent", f"{bot}:play")
    assert "bot" not in save.read_text()
    play("", "--save", save)
    assert moves_in(save) == (8,)


def test_a_save_that_names_neither_resumes_as_x_against_the_default(play, save):
    save.write_text('{"format": 1, "start": ".../.../...", "moves": [7]}')
    play("", "--save", save)
    assert moves_in(save) == (7, 4)


@pytest.mark.parametrize("option", ["--size 3", "--k 4", "--first o", "--board X../.../..."])
def test_an_option_that_contradicts_the_save_is_refused(save, capsys, option):
    save.write_text(before := Game(Board(Rules(4, 4, 3))).to_json())
    with pytest.raises(SystemExit, match="2"):
        main(["--save", str(save), *option.split()])
    assert f"{option.split()[0]} does not fit the game in" in capsys.readouterr().err
    assert save.read_text() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is JSON"),
        (b'{"format": 1, "start": ".../..', "is JSON"),
        (b"\x89PNG\xff\xfe", "is JSON"),
        (b'{"format": 2}', "format 1, not 2"),
        (b'{"format": 1, "start": ".../.../...", "moves": [4, 4]}', "move 2"),
        (b'{"format": 1, "start": ".../.../...", "moves": [], "side": 1}', "X or O"),
        (b'{"format": 1, "start": ".../.../...", "moves": [], "opponent": "os:abort"}', "built-in"),
        pytest.param(b" " * 2**21, "64 KiB", id="huge"),
    ],
)
def test_a_damaged_save_is_refused_and_left_alone(save, capsys, content, cause):
    save.write_bytes(content)
    assert main(["--save", str(save)]) == 1
    errors = capsys.readouterr().err
    assert "cannot resume" in errors
    assert cause in errors
    assert save.read_bytes() == content


@pytest.mark.parametrize(("name", "cause"), [(".", "not an ordinary file"), ("a/b", "cannot save")])
def test_a_place_that_can_hold_no_save_is_refused_before_the_game(tmp_path, capsys, name, cause):
    assert main(["--save", str(tmp_path / name)]) == 1
    output, errors = capsys.readouterr()
    assert cause in errors
    assert not output


def test_a_bot_that_changes_the_folder_does_not_move_the_save(play, save, monkeypatch):
    monkeypatch.chdir(save.parent)
    (save.parent / "bot.py").write_text(
        "import os\nos.mkdir('mine')\nos.chdir('mine')\ndef play(board): return 0"
    )
    play("4", "--opponent", "bot.py:play", "--save", save.name)
    assert moves_in(save) == (4, 0)


@pytest.mark.posix
def test_a_link_and_a_files_mode_are_kept(play, save, tmp_path):
    save.write_text(Game().to_json())
    save.chmod(0o600)
    (link := tmp_path / "link").symlink_to(save)
    play("7", "--save", link)
    assert link.is_symlink()
    assert (moves_in(save), save.stat().st_mode & 0o777) == ((7, 4), 0o600)


def test_a_full_disk_keeps_the_old_save_and_the_game_goes_on(save, monkeypatch, capsys):
    writes = iter(range(3))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"72386")))
    assert main(["--save", str(save)]) == 1
    output, errors = capsys.readouterr()
    assert output.endswith("No space left\nYou win!\n")
    assert "No space left" in errors
    assert moves_in(save) == (7, 4)
    assert list(save.parent.iterdir()) == [save]


@pytest.mark.c_only
def test_a_kill_in_mid_save_leaves_the_old_game_or_the_new_one(save):
    for calls in range(0, 200, 3):
        save.write_text('{"format": 1, "start": ".../.../...", "moves": [7, 4]}')
        assert python("-c", KILLED, "--save", save, calls, stdin="8").returncode == 9
        if moves_in(save) != (7, 4):
            break
    assert calls > 0
    assert moves_in(save) == (7, 4, 8)


@pytest.mark.parametrize("typed", ["", "a v ? 4 9", "r", "r o r", "r u", "n 2 1 2"])
@pytest.mark.parametrize("side", "xo")
def test_a_save_is_left_alone_until_the_game_changes(play, save, typed, side):
    moves = [4, 0] if side == "x" else [4]
    save.write_text(
        before := json.dumps({"moves": moves, "start": ".../.../...", "format": 1}, indent=1)
    )
    play(typed, "--save", save, "--side", side, "--opponent", "perfect")
    assert save.read_text() == before


def test_undo_after_the_first_move_of_a_new_game_saves_the_old_one_again(play, save):
    play("72 r 0 u u", "--save", save)
    assert moves_in(save) == (7, 4, 2, 1)


def test_undo_after_the_menu_brings_back_a_position_that_had_no_moves_yet(play, save):
    play("n 2 6 4 u u", "--board", "X../.O./...", "--save", save)
    assert Game.from_json(save.read_text()).board == Board.parse("X../.O./...")


def test_tags_and_unknown_members_survive_a_resume(play, save):
    tags = {"x": "Ada", "o": "Bot", "notes": {"a": [1, None]}}
    save.write_text(json.dumps(json.loads(Game().to_json()) | tags))
    assert "Bot -> 4" in play("0", "--save", save)
    assert json.loads(save.read_text()).items() >= tags.items()


def test_a_recorded_result_never_contradicts_the_board(play, save):
    save.write_text('{"format": 1, "start": ".../.../...", "moves": [0, 4], "result": "X"}')
    play("13", "--save", save)
    assert json.loads(save.read_text())["result"] == "O"
    play("u", "--save", save)
    assert "result" not in json.loads(save.read_text())


def test_another_programs_changes_are_kept_and_so_is_this_game(save, monkeypatch, capsys):
    theirs = '{"format": 1, "start": ".../.../...", "moves": [8, 4]}'
    (taken := save.with_name("game-2.json")).write_text("mine")

    class Keyboard(io.BytesIO):
        def readline(self, size):
            if self.tell():
                save.write_text(theirs)
            return super().readline(size)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Keyboard(b"7\n2\n3\n")))
    assert main(["--save", str(save)]) == 1
    for said in capsys.readouterr():
        assert "another program changed game.json, so this game is saved in game-3.json" in said
    assert (save.read_text(), taken.read_text()) == (theirs, "mine")
    assert moves_in(save.with_name("game-3.json")) == (7, 4, 2, 1, 3, 0)


@pytest.mark.posix
def test_of_several_writers_at_one_moment_none_is_lost(save):
    def write(cell):
        game = Game()
        game.push(cell)
        files[cell].write(game, Player.X, "human")

    save.write_text(Game().to_json())
    files = [SaveFile(save) for _ in range(9)]
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(write, range(9)))
    assert sorted(map(moves_in, save.parent.iterdir())) == [(cell,) for cell in range(9)]


def test_a_game_of_ones_own_is_resumed_by_naming_it_again(play, save, tmp_path, capsys):
    (source := tmp_path / "own_game.py").write_text("import ttt\nclass Mine(ttt.Rules): pass")
    options = f"{source}:Mine", "--size", "3x4", "--opponent", "human", "--save", save
    play("a1", *options)
    play("b1", *options)
    assert json.loads(save.read_text())["moves"] == [0, 1]
    assert "own_game" not in save.read_text()
    assert main(["--save", str(save)]) == 1
    assert "--game FILE.py:Mine" in capsys.readouterr().err


@pytest.mark.parametrize("game", ["--gravity", "--exactly", "ultimate", "qubic", "misere"])
def test_a_save_keeps_its_game_and_takes_no_other(play, save, capsys, game):
    play("", game, "--save", save)
    assert play("", "--save", save) == play("", game) != play("")
    save.write_text(Game().to_json())
    with pytest.raises(SystemExit, match="2"):
        main([game, "--save", str(save)])
    assert "does not fit the game in" in capsys.readouterr().err
