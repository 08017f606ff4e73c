import ast
import json
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from processes import ROOT

from ttt import Board, Game, Rules, Standings, Tally, analyze, audit, review, values
from ttt.variants import Cube, Ultimate

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "<script>&amp;</script>"

pytestmark = pytest.mark.once


def page(value):
    """Parse a picture strictly, so that a stray tag or entity is an error, and open its images."""
    body = ElementTree.fromstring(f"<body>{value._repr_html_().replace('<br>', '<br/>')}</body>")
    assert body.find(f".//{SVG}svg") is None  # an untrusted notebook would strip it
    for image in body.findall(".//img"):
        kind, data = image.get("src").split(",")
        assert kind == "data:image/svg+xml;base64"
        image.append(ElementTree.fromstring(b64decode(data)))
    return body


def boards_in(value):
    return list(map(Board.parse, filter(None, (e.get("aria-label") for e in page(value).iter()))))


def labels_in(element):
    return [text.text for text in element.iter(f"{SVG}text")]


def fills_in(element):
    return [cell.get("fill") for cell in element.iter(f"{SVG}rect")]


def played(moves, board=None):
    game = Game(board)
    for move in moves:
        game.push(move)
    return game


def test_a_board_numbers_its_free_cells():
    assert labels_in(page(Board.parse("OOX/X../..."))) == list("45678")
    assert len(labels_in(page(Board(Rules(26, 26))))) == 676


def test_moves_are_coloured_by_their_result():
    board = Board.parse("XOX/.O./X..")
    drawn = page(analyze(board))
    assert labels_in(drawn)[:4] == ["3", "win in 3", "5", "loss in 2"]
    fills = fills_in(drawn)
    assert fills[3] == fills[7] != fills[5] == fills[8] != fills[0]
    assert fills_in(page(values(board))) == fills
    assert set(labels_in(page(values(Board(Rules(8, 8, 5)), time_limit=0)))[1::2]) == {"?"}


def test_a_column_is_shown_where_its_mark_falls():
    game = played([0, 0, 0, 1], Board(Rules(3, 4, gravity=True)))
    *_, last = page(game).iter(f"{SVG}svg")
    assert [cell for cell, fill in enumerate(fills_in(last)) if fill] == [9]
    numbers = {text.text: int(text.get("y")) // 48 for text in page(game.board).iter(f"{SVG}text")}
    assert numbers == {"b": 1, "c": 2, "d": 2}


def test_a_cubes_layers_stand_side_by_side():
    cells = list(page(Board(Cube(3))).iter(f"{SVG}rect"))
    assert [(cells[n].get("x"), cells[n].get("y")) for n in (0, 8, 9, 26)] == [
        ("0", "0"),
        ("96", "96"),
        ("168", "0"),
        ("432", "96"),
    ]


def test_ultimate_shows_won_boards_and_where_to_play():
    board = Board.from_moves([30, 10, 31, 13, 40, 39, 37, 41, 43, 50, 70, 49, 67, 48], Ultimate())
    drawn = page(board)
    *cells, won = fills_in(drawn)
    assert tuple(cell for cell, fill in enumerate(cells) if fill) == board.legal_moves
    assert labels_in(drawn) == list(map(board.move_name, board.legal_moves))
    assert won == drawn.find(f".//{SVG}g/{SVG}circle").get("stroke")


def test_a_reviews_scores_are_a_graph():
    (line,) = page(review(played([4, 1, 0]))).iter(f"{SVG}polyline")
    first, second, third, last = (int(point.split(",")[1]) for point in line.get("points").split())
    assert first == second > third == last


def test_a_game_and_its_review_are_strips():
    game = played([4, 1, 0])
    assert boards_in(game) == list(game.boards[1:])
    assert boards_in(Game()) == [Board()]
    assert boards_in(review(Game())) == []
    _graph, _, mistake, _ = page(review(game)).iter(f"{SVG}svg")
    fills = fills_in(mistake)
    assert labels_in(mistake) == list("01268")
    assert fills[0] == fills[2] == fills[6] == fills[8] != fills[1] != fills[3]


def test_a_long_game_keeps_its_end():
    game = played(range(100), Board(Rules(26, 26, 26)))
    assert boards_in(game) == list(game.boards[-14:])
    assert "left out: 86" in game._repr_html_()


def test_names_and_messages_stay_text():
    def hostile(board):
        raise ValueError(HOSTILE)

    grade = audit(hostile, boards=[Board()])
    assert boards_in(grade) == [Board()]
    game = played([4])
    game.tags["o"] = HOSTILE
    for value in (grade, review(game), Standings({(HOSTILE, "other"): Tally(1, 2, 3)})):
        assert HOSTILE in "".join(page(value).itertext())


def test_each_cell_of_the_example_notebook_ends_in_a_picture():
    notebook, names = json.loads((ROOT / "examples/tour.ipynb").read_text("utf-8")), {}
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert len(cells) == 8
    for cell in cells:
        assert "text/html" in cell["outputs"][-1]["data"]  # for those who only browse it
        *statements, last = map(ast.unparse, ast.parse("".join(cell["source"])).body)
        exec("\n".join(statements), names)
        drawn = page(eval(last, names))
        assert fills_in(drawn) or drawn.find("table") is not None
