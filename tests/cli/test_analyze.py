import csv
import io
import json
import re

import pytest

from ttt import Board, Player, Rules


def test_draws_each_moves_result(ttt):
    picture = ttt("analyze", "XOX/.O./X..").out
    assert all(
        text in picture for text in ("7: win in 1", "3: win in 3", "5: loss in 2", "Best: 7")
    )
    assert ttt("analyze", "XXX/OO./...").out.endswith("X has won.\n")


def test_json_and_csv_have_the_same_columns(ttt):
    assert json.loads(ttt("analyze", "XO./.../...", "--json").out) == {
        "line": 1,
        "board": "XO./.../...",
        "turn": "X",
        "is_over": False,
        "winner": "X",
        "plies": 5,
        "best_moves": [3, 4, 6],
    }
    assert ttt("analyze", "X../.O./..X", "--csv").out == (
        "line,board,turn,is_over,winner,plies,best_moves\n1,X../.O./..X,O,false,,6,1 3 5 7\n"
    )


@pytest.mark.parametrize(
    ("words", "board"),
    [
        (["--X-O----"], "..X/.O./..."),
        (["---------"], ".../.../..."),
        (["--x-o----", "--first", "o"], "..X/.O./... first=O"),
        (["-1,+1,0,0,0,0,0,0,0", "--marks", "0,1,-1"], "OX./.../..."),
        (["--marks", "-1,0,1", "0 -1 -1 -1 -1 -1 -1 -1 -1"], "X../.../..."),
        (["-X--/----/----", "--k", "4"], ".X../..../.... k=4"),
    ],
)
def test_a_leading_dash_is_no_option(ttt, words, board):
    assert json.loads(ttt("analyze", "--json", *words).out)["board"] == board


def test_above_16_free_cells_only_the_winner_is_proved(ttt):
    answer = json.loads(ttt("analyze", "/".join(["....."] * 5), "--k", 3, "--json").out)
    assert (answer["winner"], answer["plies"], len(answer["best_moves"])) == ("X", None, 1)
    slow = ttt("analyze", "/".join(["." * 8] * 8), "--k", 5, "--time-limit", 0.05)
    assert (slow.status, "time limit" in slow.err) == (1, True)


def test_a_size_alone_is_the_empty_board(ttt):
    words = "--size", "4x5", "--k", 3, "--first", "o", "--threads", 2, "--memory", "1.5M"
    answer = json.loads(ttt("analyze", "--json", *words).out)
    assert (answer["board"], answer["winner"]) == ("/".join(["....."] * 4) + " k=3 first=O", "O")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "a BOARD, --file, --game or --size is required"),
        (["--size", "27"], "at most 26"),
        (["--size", "3", "--memory", "2"], "at least 64K"),
        (["--size", "3", "--memory", "lots"], "as in 512M"),
        (["--file", "-", "--encoding", "hex"], "no text encoding"),
        (["X........", "--columns", "1"], "need --file"),
        (["X........", "--keep", "id"], "need --file"),
        (["--game", "chess"], "choose from tic-tac-toe"),
        (["--game", "absent.py:Game"], "there is no file"),
        (["--game", "gomoku", "--gravity"], "--gravity does not fit"),
        (["--game", "connect4", "--exactly"], "do not combine"),
        (["--game", "ultimate", "--size", "4"], "--size does not fit"),
        (["--game", "qubic", "--k", "3"], "--k does not fit"),
    ],
)
def test_bad_usage(ttt, words, cause):
    result = ttt("analyze", *words)
    assert (result.status, cause in result.err) == (2, True)


def test_a_hint_names_the_flag(ttt):
    assert "give --first o or --first either" in ttt("analyze", "O........").err
    assert "--marks EMPTY,X,O" in ttt("analyze", "1,-1,0,0,0,0,0,0,0").err
    assert "--count-from 1" in ttt("analyze", "--moves", "5 1 9").err


def test_under_gravity_each_column_has_a_result(ttt):
    drawn = ttt("analyze", "--gravity", "--size", "4x4", "--moves", "010101").out.splitlines()
    assert drawn[0] == "a b c d"
    assert drawn[4:7] == ["X O . .", "", "a: win in 1"]
    assert drawn[-3:] == ["d: loss in 2", "Winning line: a", "X to move: X wins in 1 move. Best: a"]


def test_gomoku_fits_a_terminal(ttt):
    won = ttt("analyze", "--size", 15, "--moves", "h8 g8 i8 a1 j8 a3 k8 a5").out.splitlines()
    assert (won[8], won[-1]) == (
        " 8 . . . . . . O X X X X * . . .",
        "X to move: X wins. Play: l8",
    )


@pytest.mark.parametrize("rules", ["--size 15", "--exactly", "--size 8 --k 5", "--gravity"])
def test_where_nothing_is_proved_there_is_an_estimate(ttt, rules):
    words = ["analyze", *rules.split(), "--time-limit", 0.02]
    drawn = ttt(*words)
    assert re.search(r"X to move: an estimate of [-+]0\.\d\d\. Play: \w+\. Line: \w", drawn.out)
    assert (drawn.status, "--estimate" in drawn.err) == (1, True)
    refused, accepted = ttt(*words, "--json"), ttt(*words, "--json", "--estimate")
    assert (refused.status, refused.out, accepted.status, accepted.err) == (1, "", 0, "")
    answer = json.loads(accepted.out)
    assert (answer["proved"], answer["winner"], len(answer["best_moves"])) == (False, None, 1)
    assert abs(answer["score"]) < 1


def test_estimates_and_proofs_share_a_files_columns(ttt, tmp_path):
    (path := tmp_path / "boards").write_text(f"XO./.../...\n{Board(Rules(15, 15)).notation}\n")
    words = ["analyze", "--file", path, "--time-limit", 0.02]
    header, proved, estimated = ttt(*words, "--csv", "--estimate").out.splitlines()
    assert header.endswith(",best_moves,proved,score")
    assert proved.endswith(",3 4 6,true,1")
    assert re.search(r",X,false,,,\d+,false,-?0\.\d+$", estimated)
    listed = ttt(*words)
    assert (listed.status, "an estimate" in listed.out, "line 2" in listed.err) == (1, True, True)


def test_the_winning_line_is_shown_for_either_side(ttt):
    assert "\nWinning line: 3 6 4 2 5\n" in ttt("analyze", "XO./.../...").out
    *_, line, result = ttt("analyze", "XO./X../...").out.splitlines()
    end = Board.from_moves([0, 1, 3, *map(int, line.split(": ")[1].split())])
    assert (end.winner, result.startswith("O to move: X wins")) == (Player.X, True)
    assert "line" not in ttt("analyze", "X../.../...").out


def test_text_counts_from_1_when_asked_and_json_never_does(ttt):
    words = "analyze", "XOX/.O./X..", "--count-from", 1
    assert "8: win in 1" in ttt(*words).out
    assert ttt(*words).out.endswith("Winning line: 8\nO to move: O wins in 1 move. Best: 8\n")
    assert json.loads(ttt(*words, "--json").out)["best_moves"] == [7]


def test_rows_from_the_bottom_are_typed_drawn_and_named_so(ttt):
    words = "analyze", "--size", 9, "--rows-from", "bottom", "--moves", "a1 a9 b1 c9 c1 e9 d1 g9"
    drawn = ttt(*words).out.splitlines()
    assert (drawn[9], drawn[-1]) == ("1 X X X X * . . . .", "X to move: X wins. Play: e1")
    assert json.loads(ttt(*words, "--json").out)["best_moves"] == [76]


@pytest.mark.parametrize(
    ("record", "stored_move"),
    [
        ("(;GM[4]SZ[4:3];B[ac];W[aa];B[bc];W[ba])", 10),
        ('[GameType "61,4"]\n1. a1 a3 2. b1 b3 *', 2),
    ],
    ids=["SGF", "PlayOK"],
)
def test_records_look_as_in_the_programs_that_wrote_them(ttt, tmp_path, record, stored_move):
    """X has a1 and b1, at the bottom, and passes up the win at c1."""
    (path := tmp_path / "record").write_text(record)
    assert ttt("analyze", "--file", path, "--k", 3).out.endswith("Best: c1\n")
    answer = json.loads(ttt("analyze", "--file", path, "--k", 3, "--json").out)
    assert answer["best_moves"] == [stored_move]
    path.write_text(record.replace(")", ";B[da])").replace("*", "3. d3 *"))
    review = ttt("review", "--file", path, "--k", 3).out
    assert all(text in review for text in ("X plays d3", "1 X X . .", "c3 or c1")), review


def test_all_moves_gives_each_moves_value(ttt):
    words = "analyze", "XOX/.O./X..", "--all-moves"
    assert json.loads(ttt(*words, "--json").out)["values"] == {"3": 1, "5": -1, "7": 1, "8": -1}
    assert ttt(*words, "--csv").out.endswith(",7,3=1 5=-1 7=1 8=-1\n")
    words = "analyze", "--game", "gomoku", "--moves", "h8 g8 i8 a1 j8 a3 k8 a5", "--all-moves"
    found = json.loads(ttt(*words, "--json", "--time-limit", 0.1).out)["values"]
    assert (len(found), found["116"], None in found.values()) == (217, 1, True)


def test_kept_columns_are_copied_and_stay_text(ttt, tmp_path):
    notes = ["=1+1", "-1.5", " @x", 'a,"b";c', "\x1b[2J", "100%d", "＝1"]
    with open(path := tmp_path / "boards", "w", encoding="utf-8", newline="") as file:
        rows = ([note, "XO./.../...", "O"] for note in notes)
        csv.writer(file).writerows([["note", "board", "winner"], *rows])
    words = "analyze", "--file", path, "--keep", "note,winner"
    rows = list(csv.DictReader(io.StringIO(ttt(*words, "--csv").out)))
    safe = ["'=1+1", "-1.5", "'@x", 'a,"b";c', "\\x1b[2J", "100%d", "'＝1"]
    assert [row["note"].replace("' ", "'") for row in rows] == safe
    assert (rows[0]["winner"], rows[0]["file_winner"]) == ("X", "O")
    assert json.loads(ttt(*words, "--json").out.splitlines()[0])["note"] == "=1+1"
    assert "note=\\x1b[2J" in ttt(*words).out


@pytest.mark.c_only
def test_threads_across_rows_change_neither_answers_nor_order(ttt, tmp_path):
    start = Board(Rules(4, 5, 4, gravity=True))
    boards = [start.play(a).play(b).notation for a in range(5) for b in range(3)]
    (path := tmp_path / "boards").write_text("\n".join([*boards, "bad", ".../.X./...", *boards]))
    words = "analyze", "--file", path, "--json", "--all-moves", "--memory", "2M"
    alone = ttt(*words)
    assert (alone.status, len(alone.out.splitlines())) == (1, 31)
    assert ttt(*words, "--threads", 2) == alone


@pytest.mark.parametrize(
    ("words", "board"),
    [
        ("--game misere", ".../.../... misere"),
        ("--game misere --size 3x4 --k 4", "..../..../.... k=4 misere"),
        ("--game connect4 --size 4", "..../..../..../.... gravity"),
        ("--game gomoku --size 5x6", "/".join(["......"] * 5)),
        ("--game qubic --size 3", "/".join(["..."] * 9) + " qubic"),
    ],
)
def test_other_options_adjust_a_named_game(ttt, words, board):
    result = ttt("analyze", *words.split(), "--json", "--estimate", "--time-limit", 0.05)
    assert json.loads(result.out)["board"] == board


def test_a_game_of_ones_own(ttt, tmp_path):
    (path := tmp_path / "reversed_game.py").write_text(
        "import ttt\n"
        "class Reversed(ttt.Rules):\n"
        "    def winner(self, board):\n"
        "        owner = super().winner(board)\n"
        "        return owner and owner.other\n"
        "class Broken(ttt.Rules):\n"
        "    def winner(self, board):\n"
        "        return board.state and 1 / 0 or None\n"
    )
    assert ttt("analyze", "--game", f"{path}:Reversed").out.endswith("a draw. Best: 4\n")
    assert "X plays 0" in ttt("review", "--game", f"{path}:Reversed", "0").out
    broken = ttt("analyze", "--game", f"{path}:Broken")
    assert (broken.status, "Broken.winner" in broken.err) == (1, True)
    assert "no subclass of ttt.Rules named 'ttt'" in ttt("analyze", "--game", f"{path}:ttt").err


@pytest.mark.parametrize(
    ("options", "top_row"), [([], "." * 15), (["--rows-from=top"], ".XXXX" + "." * 10)]
)
def test_a_playok_game_keeps_its_names_whichever_way_up(ttt, tmp_path, options, top_row):
    moves = "1. b1 h8 2. c1 h10 3. d1 h12 4. e1 a9 *"
    (path := tmp_path / "game").write_text(f'[GameType "61,15"]\n\n{moves}')
    answer = ttt("analyze", "--file", path, *options).out.split()
    assert (answer[1][:15], answer[-1] in ("a1", "f1")) == (top_row, True)
