"""Random boards, written in random ways, are read exactly or refused. Other tables are refused."""

import csv
import io
import json
import os
import random

import pytest

from ttt import Board, Rules

pytestmark = pytest.mark.once

FILES = int(os.environ.get("TTT_RANDOM_FILES", "20"))  # of each kind
MARKS = [".XO", "bxo", "-xo", "_XO", ["", "X", "O"], [0, 1, 2], [0.0, 1.0, 2.0], ["", 1, 2]]
COMPASS = [height + side for height in "TMB" for side in "LMR"]
LABELS = {
    "id": lambda rng, i, board: i,
    "serial": lambda rng, i, board: 100 + 7 * i,
    "who": lambda rng, i, board: rng.choice(["ann", "bo b", "Lee, J", 'the "bot"', "#1 seed"]),
    "score": lambda rng, i, board: rng.choice(["0.25", "1,5", "-3.5"]),
    "date": lambda rng, i, board: f"2024-05-{i % 28 + 1:02}",
    "note": lambda rng, i, board: rng.choice(["good; very", "two\nlines", "a|b", "fine"]),
}
# With no names, these cannot be told from cells if they come first.
LABELS_LIKE_CELLS = {
    "turn": lambda rng, i, board: str(board.turn).lower(),
    "round": lambda rng, i, board: rng.randrange(3),
    "spare": lambda rng, i, board: "",
}


def random_boards(rng, rules):
    boards = []
    for _ in range(rng.choice([1, 2, 3, 4, 9, 12])):
        board = Board(rules)
        for _ in range(rng.randrange(1, len(board) + 1)):
            board = board if board.is_over else board.play(rng.choice(board.legal_moves))
        boards.append(board)
    return boards


def cell_names(rng, side):
    cells = range(side * side)
    return rng.choice(
        [
            [f"{'abcde'[cell % side]}{cell // side + 1}" for cell in cells],
            [f"c{cell}" for cell in cells],
            [f"Square {cell + 1}" for cell in cells],
            [f"r{cell // side}c{cell % side}" for cell in cells],
            [str(cell + 1) for cell in cells],
            *[COMPASS] * (side == 3),
        ]
    )


def random_table(rng, has_names, for_json=False):
    """Return boards, and each column's name with its values."""
    side = rng.choice([3, 3, 3, 4, 5])
    boards, marks = random_boards(rng, Rules(side, side)), rng.choice(MARKS)
    if rng.random() < 0.6:
        cells = [[cell for row in board.to_list(marks) for cell in row] for board in boards]
        columns = list(zip(cell_names(rng, side), zip(*cells, strict=True), strict=True))
    else:
        forms = [lambda board: board.notation, str, lambda board: str(board.to_list())]
        forms += [lambda board: "".join(map("".join, board.to_list(" XO")))] * (side == 3)
        forms += [lambda board: board.to_list(marks)] * 2 * for_json
        columns = [("board", list(map(rng.choice(forms), boards)))]
    labels = LABELS | LABELS_LIKE_CELLS
    for name in rng.sample(list(labels), rng.randrange(4)):
        column = name, [labels[name](rng, i, board) for i, board in enumerate(boards)]
        may_lead = has_names or (name in LABELS and (name != "id" or len(boards) > 3))
        columns.insert(0 if may_lead and rng.random() < 0.5 else len(columns), column)
    if has_names and rng.random() < 0.5:
        rng.shuffle(columns)
    return boards, columns


def as_csv(rng, has_names):
    boards, columns = random_table(rng, has_names)
    text = io.StringIO()
    writer = csv.writer(
        text,
        delimiter=rng.choice(",,;\t|"),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
        lineterminator=rng.choice(["\n", "\r\n"]),
    )
    text.write(rng.choice(["", "", "Club night\n\n", "# saved by a script\n"]))
    writer.writerows([[name for name, _ in columns]] * has_names)
    writer.writerows(zip(*(values for _, values in columns), strict=True))
    return boards, text.getvalue()


def as_json(rng, has_names):
    boards, columns = random_table(rng, has_names, for_json=True)
    names, rows = [name for name, _ in columns], zip(*(v for _, v in columns), strict=True)
    records = [dict(zip(names, row, strict=True)) if has_names else row for row in rows]
    if rng.random() < 0.4:
        return boards, "".join(json.dumps(record) + "\n" for record in records)
    keyed = {f"game {chr(97 + i)}": record for i, record in enumerate(records)}
    document = rng.choice([records, {"games": records}, *[keyed] * has_names])
    return boards, json.dumps(document, indent=rng.choice([None, 2]))


def as_diagrams(rng, has_names):
    boards = random_boards(rng, Rules(rng.choice([3, 3, 4, 5, 7]), rng.choice([3, 3, 4, 5, 8])))
    gap, marks = rng.choice(["", " ", "|", " | ", ",", "\t"]), rng.choice([".XO", "-xo", "_XO"])
    rule = rng.choice(["\n", "\n---+---+---\n"]) if "|" in gap else "\n"
    drawn = (
        f"Game {i}\n" * has_names + rule.join(map(gap.join, board.to_list(marks)))
        for i, board in enumerate(boards)
    )
    return boards, "\n\n".join(drawn) + rng.choice(["", "\n", "\n\n"])


@pytest.mark.usefixtures("no_search")
@pytest.mark.parametrize("has_names", [True, False])
@pytest.mark.parametrize("write", [as_csv, as_json, as_diagrams])
def test_no_wrong_board_and_no_lost_row(read, write, has_names):
    refused = 0
    for seed in range(FILES):
        boards, text = write(random.Random(seed), has_names)
        rules, expected = boards[0].rules, ([board.notation for board in boards], 0)
        result = read(text)
        assert (result.boards, result.status) in (expected, ([], 1)), (text, result.err)
        if not result.boards:
            result = read(text, f"--size={rules.rows}x{rules.cols}", "--marks=0,1,2")
        if (result.boards, result.status) != expected:
            refused += 1
            may_be_refused = not has_names and write is not as_diagrams
            assert (may_be_refused, result.boards) == (True, []), (text, result.err)
            assert "--columns" in result.err, (text, result.err)
    assert refused < FILES / 2


def one_hot(rng, width):
    hot = rng.randrange(width)
    return [int(i == hot) for i in range(width)]


def planes(rng, _):
    board = rng.choice(random_boards(rng, Rules()))
    return [int(mark == side) for side in (1, 2) for mark in board]


def values_of_moves(rng, width):
    return [rng.choice([0.0, rng.random()]) * is_seen for is_seen in [rng.random() < 0.3] * width]


NO_BOARDS = {
    "rewards": lambda rng, width: rng.choices([0, 1, -1], [4, 1, 1], k=width),
    "counts": lambda rng, width: [int(rng.expovariate(1.5)) for _ in range(width)],
    "values of moves": values_of_moves,
    "zeros": lambda rng, width: [0] * width,
    "a survey": lambda rng, width: rng.choices([0, 1, 2], k=width),
    "ratings": lambda rng, width: rng.choices([1, 2, 3, 4, 5], k=width),
    "ticks": lambda rng, width: rng.choices(["x", ""], k=width),
    "one-hot moves": one_hot,
    "one-hot planes": planes,
}


@pytest.mark.parametrize("kind", NO_BOARDS)
def test_a_table_of_something_else_gets_no_answer(read, kind):
    for seed in range(FILES // 2):
        rng = random.Random(seed)
        width = rng.choice([4, 9, 9, 9, 10, 16])
        rows = [NO_BOARDS[kind](rng, width) for _ in range(rng.choice([30, 40]))]
        stem, separator = rng.choice(["", "q", "c"]), rng.choice(",;\t")
        header = [[f"{stem}{i}" for i in range(len(rows[0]))]] * rng.randrange(2)
        table = "".join(separator.join(map(str, row)) + "\n" for row in header + rows)
        text = rng.choice([table, table, json.dumps(rows)])
        result = read(text)
        assert (result.boards, result.status) == ([], 1), (text, result.err)
