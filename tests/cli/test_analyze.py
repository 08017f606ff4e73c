import csv
import gc
import io
import json
import re
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import python

from ttt import Board, Rules, positions

BOARDS = ["XO./.X./..O", "X../.../...", ".X./..X/OOX"]
HEADER = "TL,TM,TR,ML,MM,MR,BL,BM,BR,class"


def rows(separator=",", marks="bxo", after="", before=""):
    cells = ([marks[mark or 0] for mark in Board.parse(board)] for board in BOARDS)
    return "".join(f"{before}{separator.join(row)}{after}\n" for row in cells)


@pytest.fixture
def analyze_file(ttt, tmp_path):
    def run(content, *options):
        path = tmp_path / "boards"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = ttt("analyze", "--json", "--file", path, *options)
        answers = list(map(json.loads, result.out.splitlines()))
        result.boards, result.lines = ([row[key] for row in answers] for key in ("board", "line"))
        return result

    return run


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


FILES = {
    "notation": "\n".join(BOARDS),
    "quoted notation": "".join(f'"{board}"\n' for board in BOARDS),
    "notation and a remark": "".join(f"{board} k=3 a fine board\n" for board in BOARDS),
    "among other columns": "".join(f"120000000;{board};0,5\n" for board in BOARDS),
    "a named column": "before,board\n" + "".join(f".........,{board}\n" for board in BOARDS),
    "nine characters": rows("", "-XO"),
    "spaces as cells": rows("", " XO"),
    "columns": f"{HEADER}\n{rows(after=',true')}",
    "empty fields": rows(";", ["", "X", "O"]),
    "tabs": rows("\t", after="\tsome, text"),
    "spaces": rows("  ", "012", " -1"),
    "comma and space": rows(", ", after=", positive"),
    "markdown": rows(" | ", " XO", " |", "| "),
    "quotes": rows('","', after='","a ""b"", c"', before='"'),
    "a note of two lines": rows(after=',"one\ntwo"'),
    "a diagram in a field": "".join(f'"{Board.parse(board)}",1\n' for board in BOARDS),
    "cells in one field": rows(after='",1', before='"'),
    "json lines": "".join(f"{Board.parse(board).to_list()}\n" for board in BOARDS),
    "column numbers": "0,1,2,3,4,5,6,7,8\n" + rows(marks="012"),
    "column numbers from 1": "1 2 3 4 5 6 7 8 9 10\n" + rows(" ", after=" 1"),
    "an index column": f",{HEADER}\n{rows(before='0,')}",
    "a game column": f"Game ID,{HEADER}\n{rows(marks='012', before='1,')}",
    "numbered names": f"round,p1,c{',c'.join('012345678')}\n{rows(marks='012', before='1,0,')}",
    "cell names": f"round,a1,b1,c1,a2,b2,c2,a3,b3,c3\n{rows(marks='012', before='1,')}",
    "names made of marks": f"x{',x'.join('123456789')}\n{rows()}",
    "nine labels": f"{HEADER},m{',m'.join('12345678')}\n{rows(marks='012', after=',0' * 9)}",
    "turn and winner": rows(after=",x,o,,"),
    "a long comment": "# saved by Ann on the first of May at the club\n" + rows(",", "012", ",1"),
    "a long title": "Game results for the first club night of last week\n" + rows(",", "012", ",1"),
    "a header as a comment": f"# c{' c'.join('012345678')}\n{rows(' ', '012', ' 1')}",
    "a column named #": f"#,{HEADER}\n{rows(marks='012', before='1,')}",
    "an id and column numbers": f"id,{','.join('012345678')}\n{rows(marks='012', before='1,')}",
    "a board and a policy": f"state,p{',p'.join('012345678')}\n"
    + "".join(f"{board},1{',0' * 8}\n" for board in BOARDS),
    "a board and its moves": "".join(f"{board},a1,b1,c1,b2,a2,c2,b3,a3,c3\n" for board in BOARDS),
    "three named marks": f"{HEADER},turn,winner\n{rows(after=',x,o,x')}",
    "arff": "% note\n@RELATION t\n@attribute a {x,o,b}\n@data\n"
    + rows(marks=["'b'", "'x'", "'o'"]),
    "titles, blanks and comments": (
        f"sep=,\nMy boards,,,,,,,,,\n-----\n2024-05-17\n\n{HEADER}\n,,,,,,,,,\n"
        f"# one\n{rows()}# end\n"
    ),
    "a title that is the word board": "board\n" + rows(),
    "old mac": rows().replace("\n", "\r"),
    "windows-1252": f"Parties jouées\r\n{rows(';', '•×o')}".encode("cp1252"),
    **{
        encoding: f"{HEADER}\n{rows()}".replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}


@pytest.mark.parametrize("form", FILES)
def test_files_as_people_save_them(analyze_file, form):
    result = analyze_file(FILES[form])
    assert (result.boards, result.status) == (BOARDS, 0), result.err


@pytest.mark.parametrize(
    "diagram",
    [
        "X O .\n. X .\n. . O\n",
        "    X O .\n    . X .\n    . . O\n",
        "XO \n X \n  O",
        "x,o,\n,x,\n,,o\n",
        "My game\n\n X | O |   \n---+---+---\n   | X |   \n---+---+---\n   |   | O \n",
        "X | O |\n---------\n  | X |\n---------\n  |   | O\n",
        "---------\n| X O _ |\n| _ X _ |\n| _ _ O |\n---------\n",
        "[\n [1, 2, 0],\n [0, 1, 0],\n [0, 0, 2]\n]\n",
    ],
)
def test_a_file_of_one_diagram(analyze_file, diagram):
    result = analyze_file(diagram)
    assert (result.boards, result.status) == (BOARDS[:1], 0), result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [("X X .\n. X .\n. . .\n", "take turns"), ("X O .\n. Q .\n. . .\n", "'Q' is not a mark")],
)
def test_a_bad_diagram_is_one_mistake(analyze_file, content, cause):
    result = analyze_file(content)
    assert (result.status, result.err.count("ttt: line"), cause in result.err) == (1, 1, True)


def test_sixteen_numbered_columns_are_not_cut_to_nine(analyze_file):
    result = analyze_file(",".join(f"c{cell}" for cell in range(16)) + "\nx" + ",b" * 15)
    assert result.boards == ["X.../..../..../...."]


def test_skipped_top_lines_are_mentioned(analyze_file):
    result = analyze_file(f"Endgames\n\n{HEADER}\n{rows()}")
    assert (result.lines, "skipped lines 1-3" in result.err) == ([4, 5, 6], True)


def test_columns_may_give_k_and_first(analyze_file):
    result = analyze_file("k,first,board\n4,O,O.../..../....\n")
    assert result.boards == ["O.../..../.... k=4 first=O"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("x,q,b,b,b,b,b,b,b,true", "'q' is not a mark"),
        ("#DIV/0!,o,b,b,b,b,b,b,b", "is not a mark"),
        ("x,o" + ",b" * 14, "more than nine cells"),
        ("XO..X...", "8 cells"),
        ("x,o,b,b,b,b,b,b", "8 cells"),
        ("XX./.../...", "take turns"),
        ("X........,.X.......", "several fields"),
        ('"X........', "10 cells|not a mark"),
        ("X\x1b.......", r"\\x1b"),
        ("X" * 70_000, "64 KiB"),
    ],
    ids=lambda text: text[:12],
)
@pytest.mark.parametrize("place", [0, 2])
def test_a_bad_row_costs_only_that_row(analyze_file, bad, cause, place):
    result = analyze_file("\n".join([*BOARDS[:place], bad, *BOARDS[place:]]))
    assert (result.boards, result.status) == (BOARDS, 1)
    assert re.fullmatch(f"ttt: reading .*\nttt: line {place + 1}: .*({cause}).*\n", result.err)


@pytest.mark.parametrize(
    ("content", "cause"), [("", "no board"), (HEADER, "no board"), (b"PK\3\4rest", "workbook")]
)
def test_a_file_with_no_boards(analyze_file, content, cause):
    result = analyze_file(content)
    assert (result.status, cause in result.err) == (1, True)


def test_every_finished_board_from_standard_input():
    finished = "".join(f"{board.notation}\n" for board in positions() if board.is_over)
    result = python("-m", "ttt", "analyze", "--file", "-", "--csv", stdin=finished)
    winners = [row["winner"] for row in csv.DictReader(io.StringIO(result.stdout))]
    assert (len(winners), winners.count("X"), result.returncode) == (958, 626, 0)


def test_rows_stream_in_constant_memory(ttt, tmp_path, monkeypatch):
    def peak(count):
        path = tmp_path / "boards"
        path.write_text("".join(f"x,o,b,b,b,b,b,b,b,{'game' * 20} {i}\n" for i in range(count)))
        gc.collect()
        tracemalloc.start()
        assert ttt("analyze", "--file", path).status == 0
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    with open(tmp_path / "answers", "w") as answers:
        monkeypatch.setattr("sys.stdout", answers)
        peak(1)  # the first file loads chardet, whose models are no part of the rows
        assert peak(6000) < peak(1500) + 100_000  # the rows between are 450,000 bytes


PIECES = [*BOARDS, *'xob.-012 ,;|\t"#\n\n\r\0\x1b', HEADER, "board", "k", "\ufeff", "---------"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.binary())
def test_any_file_is_answered_or_refused(analyze_file, content):
    result = analyze_file(content)
    assert result.status == 1 or result.boards
    assert all(line.isprintable() for line in result.err.splitlines())
