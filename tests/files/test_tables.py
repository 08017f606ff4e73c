import json
import pickle

import pytest

from ttt import Board, Game, Rules
from ttt.cli import main
from ttt.variants import Cube, Misere, Ultimate

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("no_search")]

A, B, C = "XO./.X./...", "X../.O./...", "XXX/OO./..."
WIDE = "X.../.O../..../...."
CELLS = "x,o,b,b,x,b,b,b,b"
COMPASS = "TL,TM,TR,ML,MM,MR,BL,BM,BR"
SIXTEEN = "x,b,b,b,b,o" + ",b" * 10
FALLEN = "......./" * 4 + "...O.../...XX.."
GOMOKU = Board.from_moves(["h8", "h9"], Rules(15, 15))
ULTIMATE = Board.from_moves(["e5", "d4"], Ultimate())
QUBIC = Board.from_moves([0, 27, 63], Cube())
NINE_BY_NINE = Board.from_moves(["e5", "e6"], Rules(9, 9))


def names(stem, numbers):
    return ",".join(f"{stem}{number}" for number in numbers)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def rows(separator=",", marks="bxo", after="", before=""):
    cells = ([marks[mark or 0] for mark in Board.parse(board)] for board in (A, B))
    return "".join(f"{before}{separator.join(row)}{after}\n" for row in cells)


# The content, the boards in it, and any options.
TABLES = {
    "cell names by column": ("a1,a2,a3,b1,b2,b3,c1,c2,c3\nx,b,b,o,x,b,b,b,b", [A]),
    "an oblong by its names": (
        "a1,b1,c1,d1,a2,b2,c2,d2,a3,b3,c3,d3\nx,b,b,b,b,o,b,b,b,b,b,b",
        ["X.../.O../...."],
        "--size=3x4",
    ),
    "cell names from the bottom": (
        "a1,b1,c1,a2,b2,c2,a3,b3,c3\nb,b,b,b,x,b,x,o,b",
        [A],
        "--rows-from=bottom",
    ),
    "pairs of numbers, row by row": (
        "won," + ",".join(f"cell_{r}_{c}" for r in "012" for c in "012") + "\n1,1,2,0,0,1,0,0,0,0",
        [A],
    ),
    "a numbered label": (f"{names('V', range(10, 0, -1))}\nwin,{CELLS[::-1]}", [A]),
    "a board and its values": (f"state,{names('q', range(9))}\n{A}{',0.5' * 9}", [A]),
    "a first row with blank cells and a note": (
        "X,,,,,,,,,note\nX,O,,,X,,,,,",
        ["X../.../...", A],
    ),
    "marks of the user's own": ("...XB....", [".../XO./..."], "--marks=.,X,B"),
    "the side to move": (
        "0,0,0,0,0,0,0,0,0\n1,0,0,0,-1,0,0,0,0\n-1,1,0,0,-1,0,0,0,0",
        [".../.../...", B, A],
        "--marks=0,1,-1",
        "--relative",
    ),
    "the side to move, where O began": (
        "-1,0,0,0,0,0,0,0,0\n-1,0,0,0,1,0,0,0,0",
        ["O../.../... first=O", f"{B} first=O"],
        *("--marks=0,1,-1", "--relative", "--first=o"),
    ),
    "a named game": (f"{CELLS}\n{B}", [f"{A} misere", f"{B} misere"], "--game=misere"),
    "notation that names its game": (
        f"id board\n1 {ULTIMATE.notation}\n2 {A} misere\n3 {QUBIC.notation}",
        [ULTIMATE.notation, f"{A} misere", QUBIC.notation],
    ),
    "a cube's cells": (",".join("".join(str(QUBIC).split())), [QUBIC.notation], "--game=qubic"),
    "sorted compass names": ("BL,BM,BR,ML,MM,MR,TL,TM,TR\nb,b,b,b,x,b,x,o,b", [A]),
    "winds": (f"nw,n,ne,w,c,e,sw,s,se\n{CELLS}", [A]),
    "column before row": (
        ",".join(f"c{col}r{row}" for col in "012" for row in "012") + "\nx,b,b,o,x,b,b,b,b",
        [A],
    ),
    "a time beside compass names": (f"rt,{COMPASS}\n0.4,{CELLS}", [A]),
    "values by column beside named cells": (
        f"{COMPASS},{','.join(f'q_{r}_{c}' for c in '012' for r in '012')}\n{CELLS}{',0.5' * 9}",
        [A],
    ),
    "cells with decimal commas": (f"{COMPASS.replace(',', ';')}\n1,0;2,0;;;1,00;;;;", [A]),
    "falling numbers": (f"{names('c', range(8, -1, -1))}\n{CELLS[::-1]}", [A]),
    "a header as NumPy writes it": (f"# {names('c', range(8, -1, -1))}\n{CELLS[::-1]}", [A]),
    "row numbers as R writes them": (f"{COMPASS}\n1,{CELLS}\n2,{CELLS}", [A, A]),
    "a mark before named cells": (f"turn,{COMPASS}\no,{CELLS}", [A]),
    "cells and a policy": (
        f"{names('p', range(9))},{names('c', range(9))}\n1{',0' * 8},1,2,0,0,1,0,0,0,0",
        [A],
    ),
    "a running index": ("".join(f"{i},{CELLS}\n" for i in range(4)), [A] * 4),
    "a blank first column": (f",{CELLS}\n", [A]),
    "blank cells first": ("1,,,,,,,,\n1,2,,,1,,,,\n", ["X../.../...", A]),
    "blank cells between tabs": ("\t\t\t\t1.0\t\t\t\t\n", [".../.X./..."]),
    "k as a spreadsheet shows it": (f"board;k\n{WIDE};3,00E+00", [f"{WIDE} k=3"]),
    "dashes under a header": ("board\n---------\nXO--X----", [".../.../...", A]),
    "an underlined title": (f"My boards\n---------\n{A}", [A]),
    "a long preamble": ("# a remark\n\n" * 300 + A, [A]),
    "ARFF's names": (
        "".join(f"@attribute c{i} {{x,o,b}}\n" for i in range(8, -1, -1)) + f"@data\n{CELLS[::-1]}",
        [A],
    ),
    "an empty board first": ("0,,,,,,,,,\n1,X,O,,,X,,,,\n", [".../.../...", A]),
    "sixteen numbered cells": (f"{names('c', range(16))}\n{SIXTEEN}", [WIDE], "--size=4"),
    "sixteen cells and a size": (SIXTEEN, [WIDE], "--size", "4"),
    "sixteen characters and a size": (WIDE.replace("/", ""), [WIDE], "--size", "4x4"),
    "k and first": (f"first;position;k\nO;{WIDE};3.0\n;{WIDE};", [f"{WIDE} k=3 first=O", WIDE]),
    "k between spaces": (f"board k\n{WIDE} 3", [f"{WIDE} k=3"]),
    "first names": (f"first,last,board\nAnn,Lee,{A}", [A]),
    "a chosen name": (f"before,after\n{B},{A}", [A], "--columns", "After"),
    "chosen numbers": (f"o,x,{CELLS}", [A], "--columns", "3-11"),
    "a chosen range of names": (f"x,{names('s', 'abcdefghi')}\no,{CELLS}", [A], "--columns=sa-si"),
    "labels like comments": (f"name,board\n#1 seed,{A}\n# a remark\n%2,{B}", [A, B]),
    "only labels like comments": (f"#1,{A}\n#2,{B}", [A, B]),
    "a commented row": (f"{COMPASS}\n{CELLS}\n# {CELLS}\n", [A]),
    "spaces as cells beside a quote": ('1,XO  X    ,"a, b"\n2,X   O    , "c"', [A, B]),
    "a decimal comma": (f"score;board\n1,5;{A}", [A]),
    "Python's bytes": (",".join(f"b'{cell}'" for cell in CELLS.split(",")), [A]),
    "Markdown": (f"| id | board |\n|---|:-:|\n| 1 | {A} |\n| 2 | {B} |", [A, B]),
    "joined files": (f"id,board\n1,{A}\n\ufeffid,board\n1,{B}", [A, B]),
    "UTF-8 after a long top of ASCII": (f"{A}\n" * 3000 + "×○..×....", [A] * 3001),
    "the side before the height": (
        ",".join(f"{a}_{b}" for a in ("left", "mid", "right") for b in ("top", "mid", "low"))
        + "\nx,b,b,o,x,b,b,b,b",
        [A],
    ),
    "a numbered list": (f"1. {A}\n2. {B}", [A, B]),
    "first as a number": (f"board,first\n{B},2\n{B},1.0", [f"{B} first=O", B]),
    "first in the user's marks": (
        "board;first\n-1 0 0 0 1 0 0 0 0;1\n-1 0 0 0 1 0 0 0 0;-1",
        [f"{B} first=O", B],
        "--marks=0,-1,1",
    ),
    "either side first": (
        f"O../.../...\nXXX/OO./O..\n{B}\n{B} first=O",
        ["O../.../... first=O", "XXX/OO./O.. first=O", B, f"{B} first=O"],
        "--first=either",
    ),
    "keys with bars": (",q\n   |   |   ,0.5\n X | O |   ,0.5", [".../.../...", ".X./.O./..."]),
    "a printed data frame": (
        f"  {names('c', range(9)).replace(',', ' ')}\n2 1 2 0 0 1 0 0 0 0",
        [A],
    ),
    "KEEL's ARFF": (
        "@relation t\n"
        + "".join(f"@attribute '{name}' {{x, o, b}}\n" for name in COMPASS.split(","))
        + f"@inputs {COMPASS}\n@DATA % the rows\n% a remark\n{CELLS.replace(',', ', ')}",
        [A],
    ),
    "gravity, with columns that are a small board too": (
        ",".join("XO" + "." * 10 + "X" + "." * 29),
        ["......./" * 4 + "O....../X.X.... gravity"],
        "--gravity",
    ),
    "gravity": (f"{FALLEN}\n{FALLEN.replace('/', '')}", [f"{FALLEN} gravity"] * 2, "--gravity"),
    **{
        f"gravity, {order}": (",".join(cells) + ",win", [f"{FALLEN} gravity"], "--gravity")
        for order, cells in {
            "from the top": FALLEN.replace("/", ""),
            "from the bottom": "".join(FALLEN.split("/")[::-1]),
            "by column": "".join(map("".join, zip(*FALLEN.split("/")[::-1], strict=True))),
        }.items()
    },
    "gravity, with names from the bottom": (
        ",".join(f"{col}{row}" for col in "abcdefg" for row in "123456")
        + "\n"
        + ",".join("." * 18 + "XO....X" + "." * 17),
        [f"{FALLEN} gravity"],
        "--game=connect4",
    ),
    "gravity, where the user must say": (
        ",".join("XO" + "." * 40),
        ["......./" * 5 + "XO..... gravity"],
        *("--gravity", "--rows-from=bottom"),
    ),
    "a named encoding": ("×○..×....".encode("shift_jis"), [A], "--encoding", "shift_jis"),
}
DIAGRAMS = {
    "with titles": (f"Board\n{Board.parse(A)}\n\nNext\n====\n{Board.parse(B)}\n", [A, B]),
    "a title as wide as a row": (f"My first board\n{Board.parse(A)}", [A]),
    "between blank rows of a sheet": ("X,O,.\n.,X,.\n.,.,.\n,,\nX,.,.\n.,O,.\n.,.,.", [A, B]),
    "with rows of blank cells": ("X,O,\n,X,\n,,\n\nX,,\n,O,\n,,\n", [A, B]),
    "with rows of spaces": ("XO \n X \n   \n\nX  \n O \n   \n", [A, B]),
    "underscores between bars": (
        "_|_|_|_|_\n_|_|X|_|_\n_|_|_|_|_",
        ["...../..X../....."],
        "--size=3x5",
    ),
    "with a comment inside": ("X...\n.O..\n....\n# the last row\n....", [WIDE], "--size=4"),
    "with blank lines inside": ("XO.\n\n.X.\n\n...", [A]),
    "a data frame": (",0,1,2\n0,1,2,0\n1,0,1,0\n2,0,0,0", [A]),
    "column numbers and a size": ("0,1,2\n1,2,0\n0,1,0\n0,0,0", [A], "--size", "3"),
    "column numbers over blank cells": ("0,1,2\nX,O,\n,X,\n,,\n", [A]),
    "printed rows": ("[1, 2, 0]\n[0, 1, 0]\n[0, 0, 0]\n", [A]),
    "a printed array": ("[[1 2 0]\n [0 1 0]\n [0 0 0]]\n", [A]),
    "rows nine characters wide": (
        "X O X O X\n. . . . .\n. . O . .\n",
        ["XOXOX/...../..O.."],
        "--size=3x5",
    ),
    "gomoku": (f"{GOMOKU}\n\n{GOMOKU}", [GOMOKU.notation] * 2, "--game=gomoku"),
    "nine by nine, with labels": (NINE_BY_NINE.diagram(), [NINE_BY_NINE.notation], "--size=9"),
    "between comments": ("# one\nXO.\n.X.\n...\n# two\nX..\n.O.\n...", [A, B]),
    "in a sheet, with blank cells": ("X,O,\n,X,\n,,\n,,\nX,,\n,O,\n,,", [A, B]),
    "indented": ("    X O .\n    . X .\n    . . .\n", [A]),
    "with grid lines": ("X | O |\n---------\n  | X |\n---------\n  |   |\n", [A]),
    "in a frame": ("---------\n| X O _ |\n| _ X _ |\n| _ _ _ |\n---------\n", [A]),
    "nine by nine, with its size": (str(NINE_BY_NINE), [NINE_BY_NINE.notation], "--size", "9"),
}
JSON = {
    "lines": (lines({"board": A, "k": 3}, {"reply": 8, "board": B}), [A, B]),
    "rules only in a late record": (
        lines(*[{"board": A}] * 100, {"board": WIDE, "k": 3, "first": "O"}),
        [A] * 100 + [f"{WIDE} k=3 first=O"],
    ),
    "by index, with an empty board": (
        json.dumps({0: dict(enumerate("XO  X    ")), 1: dict.fromkeys(range(9))}),
        [A, ".../.../..."],
    ),
    "lines of lists": (lines([7, A], [8, B]), [A, B]),
    "a list of boards": (json.dumps(["XO..X....", "X...O....", "X...O...."]), [A, B, B]),
    "a list of flat boards": (json.dumps([[1, 2, 0, 0, 1, 0, 0, 0, 0]] * 3), [A] * 3),
    "one board of row strings": (json.dumps(A.split("/")), [A]),
    "one large board": (
        json.dumps(GOMOKU.to_list(), indent=1),
        [GOMOKU.notation],
        "--size=15",
        "--marks=0,1,2",
    ),
    "numbers beside a board": (json.dumps([{"at": A, "id": 120000000}], indent=2), [A]),
    "a wrapper": (json.dumps({"version": 2, "data": {"games": [{"at": A}, {"at": B}]}}), [A, B]),
    "boards by name": (json.dumps({"one": A, "two": B, "three": C}), [A, B, C]),
    "values by board": (
        json.dumps({"XO  X    ": dict.fromkeys(range(9), 0), B: dict.fromkeys(range(9), 0)}),
        [A, B],
    ),
    "one value by board": (json.dumps({A: {"8": 0.5}}), [A]),
    "own signs in keys": ('{"591151111": 8}', [A], "--marks", "1,5,9"),
    "by column": (json.dumps({"id": {0: 5, 1: 6}, "at": {0: A, 1: B}}), [A, B]),
    "lists by column": (json.dumps({"id": [5, 6], "board": [A, B]}), [A, B]),
    "columns and data": (json.dumps({"columns": ["board"], "data": [[A], [B]]}), [A, B]),
    "schema and data": (json.dumps({"schema": {}, "data": [{"at": A}, {"at": B}]}), [A, B]),
    "saved games": (f"{Game(Board.parse(A)).to_json()}\n" * 2, [A, A]),
    "saved games with more members": (
        json.dumps({"games": [{"id": 7, "board": C, "format": 1, "start": B, "moves": []}]}),
        [B],
    ),
    "a saved game": ('{\n"format": 1, "start": "X../.../...",\n"moves": [4]}', [B]),
}
GAMES = {
    "numbered columns": ("id,m1,m2,m3,m4,m5,won\n7,0,1,4,?,,0\n9,0,3,1,4,2.0,1", [A, C]),
    "a first move": ("first,second,third,result\n0,1,4,2\n0,4,,2", [A, B], "--columns=1-3"),
    "one field": ("id,moves\n1,a1 b1 B2\n2,03142", [A, C]),
    "ragged rows": ("0,1,4\n0,3,1,4,2\n0,4", [A, C, B]),
    "spaces under a title": ("moves\n0 1 4\n0 3 1 4 2", [A, C]),
    "a running index": ("11,0,1,4\n12,0,4\n", [A, B], "--columns=2-10"),
    "printed lists": ('1,"[0, 1, 4]"\n2,"[0, 4, -1]"', [A, B], "--columns=2"),
    "json lines": (lines([0, 1, 4], [0, 3, 1, 4, 2]), [A, C]),
    "json pairs": (lines({"who": "ann", "moves": [[0, 0], [1, 1]]}), [B]),
    "a json list": (json.dumps([[0, 1, 4], [0, 3, 1, 4, 2]]), [A, C]),
    "numbered": ("1. a1 b1 2. b2 1-0\n1.a1 b2\n1. 0 2. 1 3. 4", [A, B, A]),
    "numbered, in a column": ("who,moves\nann,1. a1 b1 2. b2\nbo,1. a1", [A, "X../.../..."]),
    "run together": ("h8h9", [GOMOKU.notation], "--size=15"),
    "pairs": ("(0, 0) (0, 1) (1, 1)\n(0,0)(1,1)\n(0, 0)", [A, B, "X../.../..."]),
    "square pairs": ("[0, 0] [1, 1]\n[0, 0]", [B, "X../.../..."]),
    "printed tuples": ("(0, 1, 4)\n(0, 4)", [A, B]),
    "counted from 1": ("1 2 5\n1 5", [A, B], "--count-from=1"),
    "pairs counted from 1": ("(1, 1) (2, 2)", [B], "--count-from=1"),
    "columns and a score": (
        "445 12\n445 -1",
        [f"{FALLEN} gravity"] * 2,
        "--gravity",
        "--count-from=1",
    ),
    "columns as letters": ("dde", [f"{FALLEN} gravity"], "--gravity"),
    "joined by dashes": ("0-1-4", [A]),
    "joined by underscores": ("h8_h9", [GOMOKU.notation], "--size=15"),
    "rows from the bottom": ("a3 b3 b2", [A], "--rows-from=bottom"),
    "pairs that the header explains": (
        "Winner,Move 1-X (Row-Col),Move 2-O (Row-Col),Move 3-X (Row-Col)\n"
        "X,0-0,0-1,1-1\nO,0-0,1-1,---",
        [A, B],
    ),
    "a whole game first, which is no header": ("4,0,8,2,1,7,6,3,5", ["OXO/OXX/XOX"]),
    "cells that look like a header": (
        "m1 m2 a1",
        [Board.from_moves(["m1", "m2", "a1"], GOMOKU.rules).notation],
        "--size=15",
    ),
    "of a named game": ("e5 d4", [ULTIMATE.notation], "--game=ultimate"),
    "in a cube": ("(0, 0, 0) (1, 2, 3) (3, 3, 3)", [QUBIC.notation], "--game=qubic"),
    "a larger board": ("112 h9", [GOMOKU.notation], "--size", "15"),
}
SAVED = {
    "quoted notation": f'"{A}"\n"{B}"',
    "notation and a remark": f"{A} k=3 a fine board\n{B} k=3 so is this",
    "a named column beside another": f"before,board\n{C},{A}\n{C},{B}",
    "spaces as cells": rows("", " XO"),
    "a label in one row": f"{CELLS},true\nx,b,b,b,o,b,b,b,b,",
    "empty fields": rows(";", ["", "X", "O"]),
    "tabs": rows("\t", after="\tsome, text"),
    "comma and space": rows(", ", after=", positive"),
    "a frame of bars": rows(" | ", " XO", " |", "| "),
    "quotes": rows('","', after='","a ""b"", c"', before='"'),
    "a note of two lines": rows(after=',"one\ntwo"'),
    "a diagram in a field": f'"{Board.parse(A)}",1\n"{Board.parse(B)}",1\n',
    "cells in one field": rows(after='",1', before='"'),
    "column numbers": "0,1,2,3,4,5,6,7,8\n" + rows(marks="012"),
    "an index column": f",{COMPASS}\n{rows(before='0,')}",
    "an index before other names": "Game ID,p,q,r,s,t,u,v,w,z\n" + rows(",", "012", before="1,"),
    "a column named #": f"#,{COMPASS}\n{rows(marks='012', before='1,')}",
    "names made of marks": f"{names('x', range(1, 10))}\n{rows()}",
    "a board and its moves": f"{A},a1,b1,c1,b2,a2,c2,b3,a3,c3\n{B},a1,b1,c1,b2,a2,c2,b3,a3,c3",
    "titles, blanks and comments": (
        f"sep=,\nMy boards,,,,,,,,\n-----\n2024-05-17\n\n{COMPASS}\n"
        f",,,,,,,,\n# one\n{rows()}# end\n"
    ),
    "a title that is the word board": "board\n" + rows(),
    "old Mac line ends": rows().replace("\n", "\r"),
    "Windows-1252": f"Parties jouées\r\n{rows(';', '•×o')}".encode("cp1252"),
    **{
        encoding: f"{COMPASS}\n{rows()}".replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}
FILES = {
    **TABLES,
    **{form: (content, [A, B]) for form, content in SAVED.items()},
    **{f"diagrams: {form}": case for form, case in DIAGRAMS.items()},
    **{f"json: {form}": case for form, case in JSON.items()},
    **{f"games: {form}": (*case, "--moves") for form, case in GAMES.items()},
}


@pytest.mark.parametrize("form", FILES)
def test_reads(read, form):
    content, boards, *options = FILES[form]
    result = read(content, *options)
    assert (result.boards, result.status) == (boards, 0), result.err


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        # Which game?
        (SIXTEEN, [], "--gravity or --size"),
        ("X" + "." * 15 + "\nXO" + "." * 14 + "\nXOX" + "." * 13, [], "--size"),
        (str(GOMOKU), [], "--gravity or --size"),
        (str(NINE_BY_NINE), [], "--size 9, or --size 3"),
        (lines({"board": GOMOKU.to_list(".XO")}) * 2, [], "the board is 15x15"),
        (",".join(f"{c}{r}" for c in "abcdefg" for r in "123456") + "\nx" + ",b" * 41, [], "6x7"),
        (",".join("XO....XO....OX....OX" + "." * 22), ["--size=6x7"], "--game connect4"),
        (A, ["--size", "4"], "is 3x3, not 4x4"),
        (f"board,k\n{WIDE},3", ["--k", "4"], "both k=3 and k=4"),
        ("".join(str(ULTIMATE).split()), ["--game=ultimate"], "more than its marks"),
        ("O........\nXO.......\nOXO......\nXO..OX...", [], "--first o"),
        # Where is the board?
        (f"before,after\n{B},{A}", [], "column 'before' or column 'after': choose with --columns"),
        (lines({"before": B, "after": A}) * 2, [], "--columns"),
        (f"x,{CELLS}", [], "Line 1 has 10 columns (1: 'x', 2: 'x', 3: 'o',"),
        ("1,2,0,0,1,0,0,0,0,win", [], "--columns"),
        (",X,O,,,X,,,,\n" * 3, [], "--columns"),
        (f"state,{names('p', range(9))}\n{A},1{',0' * 8}", [], "'p0' to 'p8' or column 'state'"),
        (f"{COMPASS.replace('MM', 'middle bit')}\n{CELLS}", [], "does not name each cell once"),
        (",".join(f"b_r{r}c{c}" for c in "012" for r in "012") + f"\n{CELLS}", [], "row by row"),
        (",".join(f"x{x}y{y}" for x in "012" for y in "012") + f"\n{CELLS}", [], "row by row"),
        (f"id,board\n1,{A}", ["--columns", "state"], "named 'state'"),
        (f"id,board\n1,{A}", ["--columns", "3"], "no column 3"),
        (f"id,board\n1,{A}", ["--keep", "score"], "named 'score'"),
        (CELLS, ["--columns", "1-8"], "8 cells, not 9"),
        (",".join("XO" + "." * 40), ["--gravity"], "--rows-from"),
        ("X,O,\n,X,\n,,\n,,\n,,\n,,\nX,,\n,,O\n,,\n,,\nX,,\n,O,", [], "a gap or a row"),
        # Where are the moves?
        ('game,line,sequence\n1,"(0, 1, 2)","[0, 3, 1, 4, 2]"', ["--moves"], "--columns"),
        ("game,ply,move\n1,1,4\n1,2,0\n1,3,8", ["--moves"], "--columns"),
        ("id,moves,winner\n1,5,X\n2,6,O", ["--moves"], "counts or single moves"),
        ("player1,player2\n3,5\n7,2", ["--moves"], "--columns"),
        ("1,4,0\n2,4,0\n3,4,0\n4,8,0", ["--moves"], "their own numbers"),
        ("1. b2 a1\n2. c3 a3", ["--moves"], "their own numbers"),
        ("1,408\n2,403", ["--moves"], "a run of digits is a whole game"),
        ("1. b2 a1 3. c3", ["--moves"], "2. is missing"),
        ("0,1 2,0\n1,2 0,0", ["--moves"], "bare pair"),
        # What do numbers mean?
        ("1,2,0,0,0,0,0,0,0", [], "no board has more 1s than 2s"),
        ("1,0,0,0,0,0,0,0,0\n2,0,0,0,0,0,0,0,0", [], "more 2s than 1s"),
        ("1,2,0,0,1,0,0,0,0\n" * 9 + "-1,1,0,0,0,0,0,0,0", ["--columns=1-9"], "--relative"),
        ("100000000\n010000000\n001000000\n" * 2, [], "one-hot"),
        ("1,0,0,0,0,0,0,0,0", ["--marks=0,1,-1", "--relative"], "not the side to move"),
        ("...XB....", ["--marks=-,x,o"], "'.' and 'b' cannot both show an empty cell"),
        ("board\n120010000\n10000", [], "leading zeros"),
        ("board\n120010000.0", [], "is a number"),
        ("4453\n2252", ["--moves", "--gravity"], "give --count-from"),
        ("4 4 5 3", ["--moves", "--gravity"], "give --count-from"),
        ("4 4 7\n1 0 0", ["--moves", "--gravity"], "give --count-from"),
        ("5,1,9\n1,2,3", ["--moves"], "give --count-from 1"),
        # Is it a file of boards?
        (f"board\n#NV\n{A}\n#NV", [], "2 of the first 3 rows"),
        (f"{A}\nXX.......\n" * 60, [], "50 of the first 100 rows"),
        ("X O .\n. Q .\n. . .\n", [], "'Q' is not a mark"),
        ('{"rate": 0.1, "bias": [0, 0, 0, 0, 0, 0, 0, 0, 0]}', [], "nothing is answered"),
        ('[{"board": "XO..X...."},\n{"board": }]', [], "faulty at line 2"),
        ("[" * 200_000, [], "nested too deeply"),
        (json.dumps(dict.fromkeys(range(9), dict.fromkeys(range(9), 0))), [], "rows and columns"),
        ("", [], "no board"),
        (COMPASS, [], "no board"),
        (pickle.dumps([A, B]), [], "a binary file"),
        (b"PK\3\4rest", [], "workbook"),
        (b"\x1f\x8b\x08\0", ["--encoding", "utf-8"], "archive"),
        (b"Caf\xe9\n" + "×○..×....\n".encode() * 3, [], "read as Windows-1252, and --encoding"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_refuses_with_the_cause(read, content, options, cause):
    result = read(content, *options)
    assert (result.boards, result.status, cause in result.err) == ([], 1, True), result.err


@pytest.mark.parametrize(
    ("content", "options", "bad_lines"),
    [
        (f"id,board,next\n1,,{B}\n2,{A},{B}", [], [2]),
        (f"board\n#¿NOMBRE?\n{A}", [], [2]),
        (f"4,1,0,?,?,win\n{A}", [], [1]),
        (f"{COMPASS}\n-,-,-,-,-,-,-,-,-\n1,2,0,0,1,0,0,0,0", [], [2]),
        ("m1,m2,m3\n-,-,-\n0,1,4", ["--moves"], [2]),
        (f"XO..X...\n{A}", [], [1]),
        (f"X\x1b.......\n{A}", [], [1]),
        (f"{A}\n{'X' * 70_000}", [], [2]),
        (f"{CELLS}\nx,o,b,,b,b,b,b,b", [], [2]),
        ("board\n120010000\n170000000", [], [3]),
        (f"{COMPASS}\n1,2,0,0,1,0,0,0,0\n,2,0,0,1,0,0,0,0", [], [3]),
        (f"id,board,first\n1,{A},1\nTotal,,4", [], [3]),
        ("board\nXO./.X./...\nXX./.../...\nOO./.../...", ["--columns=board"], [3, 4]),
        (f"id,{COMPASS}\n1,{CELLS}\nTotal,,,,,,,,,", [], [3]),
        (f"{COMPASS},won\n1,2,0,0,1,0,0,0,0,0\n1,2,0,0,0,0,0,0,1", [], [3]),
        (f"who,{COMPASS}\nann,{CELLS}\nLee,x,{CELLS}", [], [3]),
        (f'id,board\n1,"{B}\n2,{A}', [], [2]),
        (f'{{"board": \n{lines({"board": A})}', [], [1]),
        *((lines({"board": A}, bad), [], [2]) for bad in ({"at": B}, [B], {"board": 1})),
        (json.dumps([{"board": "XX......."}, {"board": A}], indent=2), [], [1]),
        *((f"0,1,4\n{bad}", ["--moves"], [2]) for bad in ("4,4", "0,?,1", "0,1,x", "1,2,9")),
        *((f"id,moves\n1,0 1 4\n2,{lost}", ["--moves"], [3]) for lost in ("-", "n/a", "#N/A")),
        *((lines({"moves": [0, 1, 4]}, bad), ["--moves"], [2]) for bad in ({}, {"moves": None})),
        *((f"board,{name}\n{A},o\n{B},O", [], [3]) for name in ("Turn", "to_move", "nextPlayer")),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_a_row_that_does_not_fit_is_reported(read, content, options, bad_lines):
    result = read(content, *options)
    assert (result.boards, result.bad_lines, result.status) == ([A], bad_lines, 1), result.err


@pytest.mark.parametrize(
    ("header", "turns", "first", "boards"),
    [
        ("turn", "OO", "either", [A, f"{B} first=O"]),
        ("side to move", "OX", "either", [A, B]),
        ("turn", "XO", "x", [A, B]),  # it names whoever has just moved
        ("turn", "XO", "either", []),
        ("turn", "32", "either", [A, B]),
        ("player", "XO", "either", [A, B]),
    ],
)
def test_a_column_says_whose_turn_it_is(read, header, turns, first, boards):
    content = f"board,{header}\n{A},{turns[0]}\n{B},{turns[1]}"
    result = read(content, f"--first={first}")
    assert (result.boards, f"--first {first}" in result.err) == (boards, False)


def test_a_finished_game_has_no_turn_to_check(read):
    assert read(f"board,turn\n{C},X\n{C},O").boards == [C, C]


def test_json_rows_that_differ_only_at_the_end_are_told_apart(read):
    boards = ["XO./.../..X", "XO./.../.X.", "XO./.../..X"]
    assert read(lines(*({"board": board} for board in boards))).boards == boards


def test_a_game_of_no_moves_is_the_empty_board(read):
    result = read('id,moves\n1,0 1 4\n2,\n3,[]\n4,""', "--moves")
    assert result.boards == [A, *[".../.../..."] * 3]


def test_marks_are_advised_only_where_they_help(read):
    assert "--marks" not in read(f"{CELLS}\nx,o,b,,b,b,b,b,b").err
    assert "--marks if the other is a player's" in read("...XB....").err


@pytest.mark.parametrize("game", ["connect4", "gomoku", "ultimate"])
def test_a_board_of_another_game(read, game):
    assert "the board is 3x3, but --game is played on" in read(A, f"--game={game}").err


def test_another_header_ends_the_reading(read):
    result = read(f"{COMPASS}\n{CELLS}\nBL,BM,BR,ML,MM,MR,TL,TM,TR\n{CELLS}")
    assert (result.boards, "line 3 is another header" in result.err) == ([A], True)


def test_the_user_is_told_how_the_file_is_read(read):
    content = f"Résultats\nk;{COMPASS.replace(',', ';')}\n3;{CELLS.replace(',', ';')}"
    assert read(content.encode("utf-16")).err == (
        "ttt: reading a table with semicolons in UTF-16: the data in columns 'TL' to 'BR'; "
        "k in column 'k'; skipped lines 1-2 as a title or header\n"
    )


def test_the_rules_of_a_record_are_told_when_they_change(read):
    boards = [GOMOKU, GOMOKU, Board(Rules(6, 7, gravity=True)), Board(Misere())]
    assert read(
        "\n".join(Game(board).to_json() for board in boards), "--time-limit=1"
    ).err.splitlines()[1:] == [
        "ttt: using the rules of a 15x15 board, where 5 or more in a row win",
        "ttt: using the rules of a 6x7 board with gravity, where 4 or more in a row win",
        "ttt: using the rules Misere(3, 3, 3)",
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"Who;board;score\nann;{A};1\nbo;{A};2",
        lines({"Who": "ann", "board": A}, {"board": A, "Who": "bo"}),
        lines(*({"format": 1, "start": A, "moves": [], "who": who} for who in ("ann", "bo"))),
    ],
)
def test_kept_columns_go_with_their_rows(read, content):
    assert [answer["who"] for answer in read(content, "--keep=who").answers] == ["ann", "bo"]


def test_an_optional_member_may_be_absent_whatever_its_case(read):
    rows = [{"Board": A, "ID": 7, "K": 3, "First": "x"}, {"Board": B}]
    result = read("\n".join(map(json.dumps, rows)), "--keep=id")
    assert (result.boards, [answer["id"] for answer in result.answers]) == ([A, B], [7, None])


def test_a_game_of_your_own(read, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "cornered.py").write_text(
        "import ttt\n"
        "class Cornered(ttt.Rules):\n"
        "    def legal_moves(self, board):\n"
        "        return [cell for cell in range(8) if not board[cell]]\n"
    )
    game = f"--game={tmp_path / 'cornered.py'}:Cornered"
    boards, games = read(f"{CELLS}\n........X", game), read("0 1 4\n0 8", game, "--moves")
    for result in (boards, games):
        assert (result.boards, result.bad_lines) == ([f"{A} rules=Cornered"], [2])
    assert "move 2: the rules do not allow cell 8 now" in games.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("5 5|--count-from=1", "move 2: cell 5 is already taken by X"),
        ("0|--count-from=1", "move 1: '0' is off the board: the cells are 1 to 9"),
        ("a1 a1|--size=4|--rows-from=bottom", "move 2: cell a1 is already taken by X"),
        ("7777777|--gravity", "move 7: column g is full"),
        ("4 4 5|--gravity", "give --count-from"),
        ("0 3 1 4 2 5", "move 6: the game is over: X has won"),
    ],
)
def test_a_typed_move_is_named_as_the_user_names_it(capsys, words, cause):
    assert main(["analyze", "--moves", *words.split("|")]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("output", ["--json", "--csv"])
def test_the_command_reads_its_own_output(read, capsys, output):
    main(["analyze", output, f"{WIDE} k=3 first=O"])
    assert read(capsys.readouterr().out).boards == [f"{WIDE} k=3 first=O"]


@pytest.mark.parametrize("header", ["first", "k", "turn", "rules"])
def test_a_column_that_is_ignored_is_named(read, header):
    result = read(f"board,{header}\n{B},0\n{B},1\n{B},1")
    assert (result.boards, f"ignored column '{header}'" in result.err) == ([B] * 3, True)


@pytest.mark.parametrize(("other", "note"), [("0", False), ("7", True)])
def test_the_sample_shows_how_columns_count(read, other, note):
    result = read(f"{'445' if note else '334'} 5\n{other}{other} 1", "--moves", "--gravity")
    assert (result.boards[0], "counted from 1" in result.err) == (f"{FALLEN} gravity", note)


@pytest.mark.parametrize("sides", ["tl", "bl", "tr", "br", "tblr", "b"])
@pytest.mark.parametrize(("across", "down"), [("abcd", "1234"), ("ABCD", "4321"), ("0123", "3210")])
@pytest.mark.parametrize("gap", " ,")
def test_labels_on_any_side(read, sides, across, down, gap):
    left, right, corner = "l" in sides, "r" in sides, " " * (gap == " ")
    edge = [gap.join([corner] * left + list(across) + [corner] * right)]
    rows = zip(down, WIDE.split("/"), strict=True)
    drawn = [gap.join(label * left + row + label * right) for label, row in rows]
    result = read("\n".join(edge * ("t" in sides) + drawn + edge * ("b" in sides)), "--size=4")
    is_odd = across == "0123" or (down != "1234" and sides != "b")
    assert (result.boards, "as it is drawn" in result.err) == ([WIDE], is_odd), result.err


@pytest.mark.parametrize(("threes", "answers"), [(1, 30), (4, 0)])
def test_one_stray_number_is_a_slip_and_several_are_counts(read, threes, answers):
    result = read("1,0,2,0,0,1,0,0,0\n" * 30 + "0,0,3,0,0,0,0,0,0\n" * threes)
    assert (len(result.boards), result.status) == (answers, 1)
