import json
import os
import pickle
import random
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import python
from sgfmill import sgf

import ttt
from ttt import Board, Game, Rules, read_games, write_games
from ttt.cli import main
from ttt.cli._analyze import Answer
from ttt.variants import Cube, Misere

pytestmark = pytest.mark.once

CONNECTX = Rules(4, 5, 3, gravity=True)
PSQ = "Piskvorky 15x15, 0:0, 0\n"
GOMOKU, EXACTLY = Rules(15, 15), Rules(15, 15, exactly=True)
PGN = '[Event "?"]\n[GameType "61,15"]\n\n'
# X makes six in a row, and O goes on.
OVERLINE = "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1 k3"


def game_of(moves, rules=GOMOKU, first="X"):
    game = Game(Board(rules, first=first))
    for move in moves.split():
        game.push(move)
    return game


def episode(moves, **members):
    """As on Kaggle, each step has an action of 0 for the player who did not move."""
    game, idle = game_of(moves, CONNECTX), {"action": 0, "observation": {"mark": 2}}
    steps = [
        [{"action": 0, "observation": {"board": [mark or 0 for mark in board]}}, idle]
        for board in game.boards
    ]
    size = {"rows": 4, "columns": 5, "inarow": 3}
    return {"configuration": size, "name": "connectx", "steps": steps} | members


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "games").write_bytes(text.encode(encoding))
        return tmp_path / "games"

    return save


RECORDS = {
    "psq": (
        "Piskvorky 12x10, 6:5, 0\n12,1,0\n1,10,31\none.exe\ntwo.zip\n-1\n1,League\n",
        [game_of("l1 a10", Rules(10, 12))],
    ),
    "joined psq, one without times": (
        "Piskvorky 15x15, 0:0, 0\n8, 8\n-1\nPiskvorky 15x15, 0:0, 0\n-1\n",
        [game_of("h8"), game_of("")],
    ),
    "sgf with a variation, and a comment like a game": (
        "(;GM[4]C[é (;GM[4\\];B[aa\\])]SZ[15]\n;B[hg](;W[ao];B[bb])(;W[cc]))",
        [game_of("h7 a15 b2")],
    ),
    "indented sgf": ("    (;GM[4]SZ[15];B[hh])\nSent by mail", [game_of("h8")]),
    "several in sgf": (
        "Saved today\n(;GM[1]SZ[7:9];W[gi])(;B[ss])\n(\n;FF[4]SZ[15]RU[1])",
        [game_of("g9", Rules(9, 7, 5), "O"), game_of("s19", Rules(19, 19)), game_of("", EXACTLY)],
    ),
    "sgf too large for tt to be a pass, with its rule in words": (
        "(;GM[4]SZ[20]RU[Standard];B[tt])",
        [game_of("t20", Rules(20, 20, exactly=True))],
    ),
    "pgn": (
        f"{PGN}1. h8 h9 2. i8 white 3. -- 4.\ni9 1/2-1/2\n\n{PGN}{OVERLINE} 0-1\n{PGN}1. a1",
        [game_of(moves, EXACTLY) for moves in ("h8 h9 i8 i9", OVERLINE, "a1")],
    ),
    "psq that the second player began": (
        "Piskvorky 15x15, 0:3, 1\n8,8,0\n-1\n",
        [game_of("h8", first="O")],
    ),
    "psq of Gomocup's standard league": (
        f"{PSQ}8,8,0\na\nb\n-1\n2,Standard1\n",
        [game_of("h8", EXACTLY)],
    ),
    "sgf with a property that begins with a digit": ("(;5A[]SZ[15];B[hh];)", [game_of("h8")]),
    "sgf with its size in the second node": ("(;GM[4];SZ[15];B[hh])", [game_of("h8")]),
    "Gomoku Quest": (
        "(;GM[4]SZ[15];QPR[hh,hg,jf];QSLW[ig];B[gg])",
        [game_of("h8 h7 j6 i7 g7")],
    ),
    "connectx": (json.dumps(episode("a b a"), indent=1), [game_of("a b a", CONNECTX)]),
    "connectx, one a line": (f"{json.dumps(episode('e'))}\n" * 2, [game_of("e", CONNECTX)] * 2),
    "saved games": (f"{game_of('h8').to_json()}\n{Game().to_json()}", [game_of("h8"), Game()]),
}


@pytest.mark.parametrize("form", RECORDS)
@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_reads(saved, form, end, encoding):
    text, games = RECORDS[form]
    path = saved(text.replace("\n", end), encoding)
    assert list(read_games(path)) == games


GOOD = {
    "(": "(;GM[4]SZ[15];B[hh])\n",
    "P": "Piskvorky 15x15, 0:0, 0\n8,8,0\n-1\n",
    "[": f"{PGN}1. h8 1-0\n",
    "{": f"{game_of('h8').to_json()}\n",
}


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        ("(;GM[4]SZ[15];B[hh];W[h", "game 2: unexpected end"),
        ("(;GM[4]SZ[15];B[hh];W[hh])", "move 2: .* taken"),
        ("(;GM[4]SZ[15]AB[aa];W[hh])", "setup stones"),
        ("(;GM[4]SZ[15];B[hh];W[])", "move 2 is a pass"),
        ("(;GM[4]SZ[15];B[tt])", "move 1 is a pass"),
        ("(;GM[4]SZ[15];B[hh];B[aa])", "B moves twice"),
        ("(;GM[4]SZ[15];B[pa])", "off the board"),
        ("(;GM[4];B[hh])", "no SZ"),
        ("(;GM[4]SZ[15];B[hh];ZW[aa];W[bb])", "ZW seems to place a stone"),
        ("(;GM[4]SZ[15];B[ha];W[ha])", "h15 is taken"),
        pytest.param("(;GM[4]SZ[15]" + "(;" * 11_000, "nested too deeply", id="nesting"),
        pytest.param(f"{PGN}1. h8 {{{' ' * 70_000}}} h9\n1-0", "64 KiB", id="a long line"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9,x,0\n7,7,0", "'9,x,0', in line 6"),
        ("(;GM[4]SZ[15];B[hh]);W[aa])", "moves follow its closing"),
        ("(;GM[4]SZ[15];B[hh];W[aa])(;W[bb])(;W[cc]))", "closes more parentheses"),
        ("(;GM[4]SZ[15];B[hh];w[aa])", "no capital"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0", "cut short"),
        *(
            (f"Piskvorky 15x15, 0:0, 0\n8,8,0\n{last}\none.exe\n-1", "is not x,y,milliseconds")
            for last in (
                "9;9;0",
                "9 9 0",
                "9\t9\t0",
                "1O,9,0",
                "1010,3",
                "-1,9,0",
                "10,1",
                "\0\0\0",
            )
        ),
        (f"{PGN}1. h8 2. i8 i9 0-1", "before '2.' do not fit"),
        (f"{PGN}1. h8 h9 3. i8 0-1", "before '3.' do not fit"),
        (f'[Result "1-0"]\n{PGN}1. h8 b1', "cut short"),
        ("Piskvorky 15x15, 0:0, 0\n16,8,0", "off the board"),
        ("Piskvorky 40x40, 0:0, 0", "at most 26"),
        (f"{PGN}1. h8 h8 0-1", "move 2: .* taken"),
        (f"{PGN}1. h8 9 0-1", "not the name of a cell"),
        ('[Event "?"]\n1. e4 e5 1-0', "no GameType"),
        ('{"format": 1, "start": ".../.../...", "moves": [4, ', "faulty"),
    ],
)
def test_a_damaged_game_costs_only_itself(saved, damaged, cause):
    good, games = GOOD[damaged[0]], []
    with pytest.raises(ValueError, match=f"^line {good.count(chr(10)) + 1}: .*{cause}"):
        games.extend(read_games(saved(f"{good}{damaged}\n{good}")))
    assert [game.moves for game in games] == [(112,)] * 2


def games_and_whether_refused(path):
    games = []
    try:
        games.extend(read_games(path))
    except ValueError:
        return games, True
    return games, False


def test_a_psq_cut_anywhere_is_no_shorter_game(saved):
    whole = "Piskvorky 20x20, 11:11, 0\n8,8,0\n12,19,25\n9,18,50\none.exe\ntwo.exe\n-1\n"
    found = [games_and_whether_refused(saved(whole[:end])) for end in range(1, len(whole))]
    refusals = whole.index("one")
    assert found[:refusals] == [([], True)] * refusals
    assert found[refusals:] == [([game_of("h8 l19 i18", Rules(20, 20))], False)] * 18


def test_a_psq_that_lost_the_end_of_its_header_keeps_its_first_move_or_is_refused(saved):
    moves = "8,8,0\n12,19,25\n-1\n"
    assert games_and_whether_refused(saved(f"Piskvorky 20x20, 11:11, 0{moves}")) == ([], True)
    for header in "Piskvorky 20x20,11:11,0", "Piskvorky 20x20, 11:11, 0,,":
        assert list(read_games(saved(f"{header}\n{moves}"))) == [game_of("h8 l19", Rules(20, 20))]


def test_a_finished_psq_needs_no_closing_line(saved):
    path = saved("Piskvorky 3x3, 0:0, 0\n1,1,0\n1,2,0\n2,1,0\n2,2,0\n3,1,0\n")
    assert list(read_games(path)) == [game_of("a1 a2 b1 b2 c1", Rules())]


def test_sgf_that_lost_a_delimiter_neither_gains_nor_drops_a_game_in_silence(saved):
    first = "(;GM[4]SZ[15];B[hh]\n(;W[aa](;B[bb])(;B[cc]))\n(;W[dd])\n(;W[ee]))\n"
    places = [at for at, sign in enumerate(first) if sign in "()"] + [first.index(";")]
    for at in places:
        path = saved(first[:at] + first[at + 1 :] + GOOD["("])
        assert games_and_whether_refused(path) == ([game_of("h8")], True), at


def test_exactly_is_the_callers_to_say(saved):
    game = game_of(OVERLINE, EXACTLY)
    moves = "".join(f"{move % 15 + 1},{move // 15 + 1},0\n" for move in game.moves)
    path = saved(f"Piskvorky 15x15, 0:0, 0\n{moves}-1")
    assert list(read_games(path, exactly=True)) == [game]
    with pytest.raises(ValueError, match=r"move 12: the game is over.*exactly"):
        list(read_games(path))


@st.composite
def games(draw):
    rows, cols = draw(st.integers(3, 26)), draw(st.integers(3, 26))
    rules = Rules(rows, cols, min(rows, cols, 5), exactly=draw(st.booleans()))
    game = Game(Board(rules, first=draw(st.sampled_from("XO"))))
    for move in draw(st.lists(st.integers(0, rows * cols - 1), max_size=30)):
        game.try_push(move)
    return game


@settings(max_examples=25)
@given(st.lists(games(), max_size=3))
def test_what_is_written_reads_back(tmp_path, written):
    plain = [game for game in written if not game.start.rules.exactly]
    for name, held in [("a.SGF", written), ("a.jsonl", written), *(("a.psq", [g]) for g in plain)]:
        write_games(tmp_path / name, iter(held))
        assert list(read_games(tmp_path / name)) == held


FIVE = ";B[ah];W[aa];B[bh];W[ca];B[ch];W[ea];B[dh];W[ga];B[eh]"  # X wins


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(;GM[4]SZ[15]RU[Renju];B[hh])", "renju"),
        ("(;GM[4]SZ[15]RU[Soosyrv-8];B[hh])", "renju"),
        ("(;GM[4]SZ[15]RU[4];B[hh])", "renju"),
        ("(;GM[4]SZ[15]RU[9];B[hh])", "caro"),
        ("(;GM[4]SZ[15]RU[Pente];B[hh])", "Pente"),
        ("(;GM[1]SZ[15]RU[Japanese];B[hh])", "Go"),
        ("(;GM[2]SZ[15];B[hh])", "Othello"),
        ("(;GM[11]SZ[15]RU[swap];B[hh])", "Hex"),
        ("(;GM[21]SZ[15];B[hh])", "GM.21"),
        ("(;GM[4]SZ[15]RU[Gomoku Ninuki];B[hh])", "Ninuki"),
        ("(;GM[4]SZ[15]RU[five, 3-3 forbidden];B[hh])", "forbidden"),
        ("(;GM[4]SZ[15]RU[五子棋 禁手];B[hh])", "禁手"),
        ("(;SZ[15]KM[6.5];B[hh])", "Go"),
        (f"{PSQ}8,8,0\na\nb\n-1\n1,Renju\n", "renju"),
        (f"{PSQ}8,8,0\na\nb\n-1\n0,Caro2\n", "caro"),
        (f"(;GM[4]SZ[15]RE[W+R]{FIVE})", "a win for O, but on its board X has won"),
        (f"{PGN}1. a8 a1 2. b8 c1 3. c8 e1 4. d8 g1 5. e8 0-1", "a win for O"),
    ],
)
def test_other_rules_are_refused_unless_the_caller_gives_the_rules(saved, text, cause):
    with pytest.raises(ValueError, match=f"{cause}.*--game gomoku"):
        list(read_games(saved(text)))
    [game] = read_games(saved(text), rules=GOMOKU)
    assert (game.start.rules, len(game.moves) in (1, 9)) == (GOMOKU, True)


@pytest.mark.parametrize(
    ("words", "exactly"),
    [
        ("Free-style Gomoku (Swap2)", False),
        ("five or more in a row", False),
        ("五子棋 无禁手", False),
        ("Exactly five, long pro opening", True),
        ("GOMOKU_STANDARD rules", True),
    ],
)
def test_the_words_for_rules_that_ttt_plays(saved, words, exactly):
    [game] = read_games(saved(f"(;GM[4]SZ[15]RU[{words}];B[hh])"))
    assert game.start.rules is Rules(15, 15, exactly=exactly)


@pytest.mark.parametrize(("last", "helps"), [("ea", False), ("fa];W[oa];B[ea", True)])
def test_exactly_is_advised_only_where_it_helps(saved, last, helps):
    moves = f";B[aa];W[oo];B[ba];W[om];B[ca];W[ok];B[da];W[oi];B[{last}];W[og]"
    with pytest.raises(ValueError, match="the game is over") as caught:
        list(read_games(saved(f"(;GM[4]SZ[15]{moves})")))
    assert ("--exactly" in str(caught.value)) == helps


def test_a_renju_record_that_is_converted_still_names_renju(saved, tmp_path):
    games = read_games(saved("(;GM[4]SZ[15]RU[Renju];B[hh])"), rules=GOMOKU)
    write_games(tmp_path / "a.sgf", games)
    assert "RU[Renju]" in (tmp_path / "a.sgf").read_text()


@pytest.mark.parametrize(
    ("rules", "cause"), [(Rules(19, 19), "is 15x15"), (Misere(15, 15), "cannot hold")]
)
def test_given_rules_must_fit_the_record(saved, rules, cause):
    with pytest.raises(ValueError, match=cause):
        list(read_games(saved(GOOD["("]), rules=rules))


def test_a_game_of_ones_own_needs_its_rules_again(tmp_path):
    class Own(Rules):
        pass

    write_games(path := tmp_path / "a.jsonl", [game := game_of("b2", Own(4, 4))])
    assert list(read_games(path, rules=Own(4, 4))) == [game]
    with pytest.raises(ValueError, match="class Own"):
        list(read_games(path))


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (
            "(;GM[4]SZ[15]PB[Ann]PW[B\\]o]DT[2020-01-02]RE[W+R]ZZ[1][2];B[hh])",
            {"x": "Ann", "o": "B]o", "date": "2020-01-02", "result": "O", "RE": "W+R"}
            | {"ZZ": ["1", "2"]},
        ),
        (
            f'[Black "Ann"]\n[White "Bo"]\n[BlackElo "9"]\n{PGN}1. h8 h9 2. i8 white 3. -- i9 1-0',
            {"x": "Ann", "o": "Bo", "BlackElo": "9", "result": "X"},
        ),
        (
            f'[Black "Ann"]\n[White "Bo"]\n{PGN}1. h8 h9 2. i8 black 3. i9 1-0',
            {"x": "Bo", "o": "Ann", "result": "O"},
        ),
        (f'[Black "Ann"]\n{PGN}1. h8 h9 2. i8 white 0-1', {"x": "Ann", "result": "O"}),
        (  # as release 1.2 wrote it
            "Piskvorky 15x15, 8:8, 0\r\n8,8,0\r\nhard\r\nbot.py:play\r\n-1\r\n",
            {"x": "hard", "o": "bot.py:play", "levels": "8:8"},
        ),
        (
            f"{PSQ}8,8,0\n9,9,0\n7,7,0\n6,6,50\nwhite.zip\nblack.zip\n-1\n1,Fastgame\n",
            {"x": "black.zip", "o": "white.zip", "result": "X", "league": "Fastgame"}
            | {"milliseconds": [0, 0, 0, 50]},
        ),
    ],
)
def test_a_records_details_become_tags_and_survive(saved, tmp_path, text, tags):
    [game] = read_games(saved(text))
    assert game.tags == pickle.loads(pickle.dumps(game)).tags == tags
    for name in ["a.sgf", "a.jsonl", *(["a.psq"] if text.startswith("Pisk") else [])]:
        write_games(tmp_path / name, [game])
        assert [each.tags for each in read_games(tmp_path / name)] == [tags]


TAG_NAMES = st.sampled_from(["x", "o", "date", "id", "GN", "PB", "B", "SZ", "AB", "TAGS", "5A"])
TAG_VALUES = st.text("ab []\\();\n\té\x1b") | st.sampled_from(
    ["a\\", "];B[aa", "(;GM[4]", None, 7, [], ["a"], {"b": 1}]
)


@settings(max_examples=40)
@given(st.dictionaries(TAG_NAMES, TAG_VALUES))
def test_no_tag_is_lost_or_changes_the_game(tmp_path, tags):
    game = game_of("h8 a1")
    game.tags = tags
    for name in "a.sgf", "a.jsonl":
        write_games(tmp_path / name, [game])
        assert [(each, each.tags) for each in read_games(tmp_path / name)] == [(game, tags)]


@pytest.mark.parametrize("name", ["1,1,0", "-1", "7", "1 2", "2,Renju", PSQ, "a\nb", "Doe, J", ""])
def test_a_name_in_a_psq_stays_a_name(tmp_path, name):
    game = game_of("h8")
    game.tags = {"x": name, "o": "Bo"}
    write_games(tmp_path / "a.psq", [game])
    assert [(each, each.tags["o"]) for each in read_games(tmp_path / "a.psq")] == [(game, "Bo")]


def test_a_result_that_is_out_of_date_is_not_written(saved, tmp_path):
    [game] = read_games(saved(f"(;GM[4]SZ[15]RE[W+R]{FIVE[:-6]})"))
    game.push("e8")
    write_games(tmp_path / "a.sgf", [game])
    assert [each.tags for each in read_games(tmp_path / "a.sgf")] == [{"result": "X"}]


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("Shift_JIS", "shift_jis", "対戦表"),  # ends in the byte for a backslash
        ("Shift_JIS", "shift_jis", "ゾウ"),  # holds the byte for a closing bracket
        ("GB2312", "gbk", "黑誠"),
        ("Big5", "big5", "成功"),
        ("ISO-8859-2", "iso-8859-2", "Łukasz"),
        ("Shift_JIS", "utf-8", "表"),  # saved again by an editor
    ],
)
def test_each_sgf_game_is_read_in_its_own_encoding(tmp_path, declared, encoding, name):
    game = f"(;GM[4]SZ[15]PB[{name}]CA[{declared}]PW[{name}];B[hh];W[aa])\n".encode(encoding)
    (path := tmp_path / "a.sgf").write_bytes("(;GM[4]SZ[15]PB[é];B[hh];W[aa])".encode() + game)
    games = list(read_games(path))
    assert games == [game_of("h8 a1")] * 2
    assert [game.tags for game in games] == [{"x": "é"}, {"x": name, "o": name}]


def test_an_sgf_that_hides_its_encoding_loses_no_move(saved):
    path = saved("(;GM[4]SZ[15]EV[対戦表];B[hh];W[aa])", "shift_jis")
    with pytest.raises(ValueError, match="--encoding"):
        list(read_games(path))
    assert list(read_games(path, encoding="shift_jis")) == [game_of("h8 a1")]


def test_sgf_reads_the_same_wherever_its_blocks_end(saved, monkeypatch):
    text = "(;GM[4]SZ[15]CA[SJIS]PB[表]C[\\]];B[hh](;W[aa])(;W[bb])) x (;SZ[9];B[a(;SZ[9];B[aa])"
    data = text.encode("shift_jis")
    for cut in range(9, len(data)):
        blocks = iter([data[:cut], *(bytes([byte]) for byte in data[cut:])])
        monkeypatch.setattr("ttt._formats.text.Text.ascii_compatible_blocks", lambda _, b=blocks: b)
        expected = [game_of("h8 a1"), game_of("a1", Rules(9, 9))], True
        assert games_and_whether_refused(saved(GOOD["("])) == expected, cut


def test_a_connectx_episode_keeps_its_players_and_a_forfeit(saved):
    forfeited = episode("a b", rewards=[None, 0], info={"TeamNames": ["Ann", "Bo"]})
    forfeited["steps"].append(forfeited["steps"][-1])
    [game] = read_games(saved(json.dumps(forfeited)))
    assert game == game_of("a b", CONNECTX)
    assert game.tags.items() >= {"x": "Ann", "o": "Bo", "result": "O"}.items()


@pytest.mark.parametrize(
    ("damaged", "cause"),
    [
        (episode("a b", steps=episode("a b")["steps"][::2]), "step 1 does not follow"),
        (episode("a", steps=[[]]), "steps that each show the board"),
        (episode("a", configuration={"rows": 4}), "rows, columns and inarow"),
        (episode("a b a b a", rewards=[-1, 1]), "rewards give the win to O"),
    ],
)
def test_a_damaged_episode_is_refused(saved, damaged, cause):
    with pytest.raises(ValueError, match=cause):
        list(read_games(saved(json.dumps(damaged))))


def test_mutated_records_are_read_or_refused(saved):
    rng, texts = random.Random(0), [text for text, _ in RECORDS.values()]
    pieces = [*'()[];\\,"{}0-\n\0é', "", "B[", "SZ[", "RE[", "null"]
    outcomes = set()
    for _ in range(300):
        text = rng.choice(texts)
        place = rng.randrange(len(text))
        text = text[:place] + rng.choice(pieces) + text[place + rng.randrange(3) :]
        outcomes.add(games_and_whether_refused(saved(text))[1])  # any other error fails the test
    assert outcomes == {False, True}


def test_sgfmill_alone_reads_it(tmp_path):
    write_games(tmp_path / "a.sgf", [game_of("a1 a3 b1 c3 c1 e3 e1 g3 d1")])
    game = sgf.Sgf_game.from_bytes((tmp_path / "a.sgf").read_bytes())
    moves = [node.get_move() for node in game.get_main_sequence()[1:3]]
    assert (game.get_winner(), moves) == ("b", [("b", (14, 0)), ("w", (12, 0))])  # from the bottom


@pytest.mark.parametrize(
    ("name", "held", "cause"),
    [
        ("a.sgf", [game_of("h8"), Game(Board(Rules(6, 7, gravity=True)))], "gravity"),
        ("a.sgf", [Game(Board(Rules(15, 15, 4)))], "k=4"),
        ("a.sgf", [Game(Board().play(4))], "starts with marks"),
        ("a.psq", [game_of("h8", EXACTLY)], "exactly"),
        ("a.sgf", [Game(Board(Misere()))], "Misere"),
        ("a.psq", [Game(Board(Cube(3)))], "Cube"),
        ("a.psq", [game_of("h8")] * 2, "one game"),
        ("a.psq", [], "one game"),
        ("a.pgn", [game_of("h8")], "must end in"),
    ],
)
def test_what_a_format_cannot_hold_leaves_the_file_as_it_was(tmp_path, name, held, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=cause):
        write_games(tmp_path / name, held)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.posix
def test_writing_through_a_link_keeps_the_link(tmp_path):
    (link := tmp_path / "link.jsonl").symlink_to(tmp_path / "games")
    write_games(link, [game_of("h8")])
    assert (link.is_symlink(), list(read_games(tmp_path / "games"))) == (True, [game_of("h8")])


def test_another_writer_may_make_the_file_meanwhile(tmp_path, monkeypatch):
    path, look = tmp_path / "games.jsonl", os.stat

    def look_and_be_overtaken(*arguments, **options):
        try:
            return look(*arguments, **options)
        finally:
            path.write_text("theirs")

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", look_and_be_overtaken)
        write_games(path, [Game()])
    assert list(read_games(path)) == [Game()]


@pytest.mark.parametrize("kind", GOOD)
def test_memory_does_not_grow_with_the_file(saved, kind):
    def peak(count):
        path = saved((GOOD[kind] + " " * 2000 + "\n") * count)
        tracemalloc.start()
        assert sum(1 for _ in read_games(path)) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)  # loads what the first file needs
    assert peak(800) < peak(400) + 100_000  # the first 400 lines are read ahead


def test_review_goes_through_a_file(saved, capsys):
    path = saved("(;GM[4]SZ[3];B[bb];W[ba])\n(;GM[4]SZ[3];B[dd])\n(;GM[4]SZ[3];B[bb])\n")
    assert main(["review", "--json", "--file", str(path)]) == 1
    out, err = capsys.readouterr()
    reviews = [(row["line"], len(row["mistakes"])) for row in map(json.loads, out.splitlines())]
    assert (reviews, "line 2: game 2" in err) == ([(1, 1), (3, 0)], True)

    assert main(["review", "--gravity", "--size=4", "--file", str(saved("0101012 3\n00 1"))]) == 0
    assert "The game in line 2:" in capsys.readouterr().out


@pytest.mark.parametrize(("command", "item"), [("analyze", "board"), ("review", "game")])
def test_a_file_of_long_searches_says_so_once(saved, capsys, monkeypatch, command, item):
    monkeypatch.setattr("ttt.cli._analyze._answer", lambda board, _: Answer(board, None, 0, ()))
    monkeypatch.setattr("ttt.cli._review.review", lambda *_, **__: ttt.review(Game()))

    def warnings(text, *options):
        assert main([command, "--file", str(saved(text)), *options]) == 0
        return capsys.readouterr().err.count(f"each {item} may take up to 10 s; --time-limit")

    quiet = "(;SZ[15];B[hh])\n(;SZ[15];B[aa])\n"
    assert warnings(quiet) == 1
    assert warnings(quiet, "--time-limit=10") == warnings("(;SZ[4];B[aa])") == 0


@pytest.mark.parametrize(
    "words",
    [
        "simulate easy hard",
        "simulate random easy --gravity",
        "simulate classic BOT",
        "tournament easy BOT",
    ],
)
def test_a_match_is_recorded_as_it_was_counted(tmp_path, capsys, monkeypatch, words):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    bot, path = tmp_path / "lowest.py", tmp_path / "games.jsonl"
    bot.write_text("def move(board): return board.legal_moves[0]")
    words = [f"{bot}:move" if word == "BOT" else word for word in words.split()]
    assert main([*words, "--games=12", "--seed=1", "--json"]) == 0
    unrecorded = capsys.readouterr().out
    assert main([*words, "--games=12", "--seed=1", "--json", "--record", str(path)]) == 0
    assert capsys.readouterr().out == unrecorded

    saves = list(map(json.loads, path.read_text().splitlines()))
    results = [(s["x"], g.board.winner) for s, g in zip(saves, read_games(path), strict=True)]
    for tally in json.loads(unrecorded).get("tallies", [json.loads(unrecorded)]):
        counts = [results.count((tally["x"], winner)) for winner in (1, 2, None)]
        assert counts == [tally["x_wins"], tally["o_wins"], tally["draws"]]


def test_a_record_that_cannot_be_written_is_refused_before_the_match(tmp_path, capsys):
    path = str(tmp_path / "a.sgf")
    assert main(["simulate", "no such agent", "easy", "--gravity", "--record", path]) == 1
    assert "cannot hold gravity" in capsys.readouterr().err


def test_importing_the_package_loads_none_of_it():
    assert "read_games" in dir(ttt)
    loaded = python("-c", "import sys, ttt; print(*sys.modules)").stdout
    assert not any(name in loaded for name in (".records", "sgfmill", "chardet"))
