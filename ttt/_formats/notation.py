"""Notation: a board on one line. Its rows are joined by ``/``, and words for its rules follow.

The words are ``k=4``, ``gravity`` or ``exactly``, a built-in variant's name or ``rules=Class``,
``first=O``, and ``next=N`` in ultimate or ``extra=N`` in another game that keeps such a number.
"""

import re
from typing import TYPE_CHECKING, Any

from ttt.player import Player, as_player
from ttt.rules import Rules, default_k, overrides
from ttt.states import unpacked

if TYPE_CHECKING:
    from ttt.board import Board

_SIGNS = bytes.maketrans(bytes(range(3)), b".XO")
# Only one space goes with a word, because any others may be cells.
_LAST_WORD = re.compile(
    r"(?:\r\n|\s)(?:(k|first|next|extra) ?= ?([0-9]{1,9}|[a-z])|(rules)=(\w{1,100})"
    r"|(gravity|exactly)|(misere|qubic|ultimate(?:-codingame)?))\s*\Z",
    re.IGNORECASE,
)
_LONGEST_WORD = 110


def folded(cells: Any, cols: int) -> list[Any]:
    """Cut a text, a list or a range into rows."""
    return [cells[start : start + cols] for start in range(0, len(cells), cols)]


def notation_of(board: "Board") -> str:
    signs = unpacked(board.state, board.rules.cell_count).translate(_SIGNS).decode()
    words = ["/".join(folded(signs, board.rules.cols)), *_words_for(board.rules)]
    if board.first is Player.O:
        words.append("first=O")
    if board.extra:
        is_ultimate = built_in_name(board.rules).startswith("ultimate")
        words.append(f"next={board.extra - 1}" if is_ultimate else f"extra={board.extra}")
    return " ".join(words)


def built_in_name(rules: Rules) -> str:
    """Return the name of a class in `ttt.variants`, or nothing for any other class."""
    if type(rules) is Rules:
        return ""
    from ttt.variants import Cube, Misere, Ultimate

    if type(rules) is Ultimate:
        return "ultimate-codingame" if rules.most_boards else "ultimate"
    return "misere" if type(rules) is Misere else "qubic" if type(rules) is Cube else ""


def is_built_in(rules: Rules) -> bool:
    """Return whether notation alone tells these rules, without the code of their class."""
    return type(rules) is Rules or bool(built_in_name(rules))


def _words_for(rules: Rules) -> list[str]:
    words = []
    if not overrides(rules, "__init__"):
        if rules.k != default_k(rules.rows, rules.cols, rules.gravity):
            words.append(f"k={rules.k}")
        words += [name for name in ("gravity", "exactly") if getattr(rules, name)]
    if type(rules) is not Rules:
        words.append(built_in_name(rules) or f"rules={_class_name(rules)}")
    return words


def _class_name(rules: Rules) -> str:
    from unicodedata import normalize  # as the parser does to all that it reads

    return re.sub(r"\W", "_", normalize("NFKC", type(rules).__name__))[:100]


def split_words(text: str, options: dict[str, Any]) -> str:
    """Move the words that end a text into `options`, and return the text before them."""
    while match := _LAST_WORD.search(text, max(0, len(text.rstrip()) - _LONGEST_WORD)):
        text = text[: match.start()]
        name, value = _meaning(match)
        if options.get(name) not in (None, False, value):
            raise ValueError(f"both {name}={value} and {name}={options[name]} are given")
        options[name] = value
    return text


def _meaning(match: re.Match[str]) -> tuple[str, object]:
    name, word, _, class_name, keyword, variant = match.groups()
    if class_name:
        return "rules", class_name
    if keyword or variant:
        return (keyword.lower(), True) if keyword else ("game", variant.lower())
    name = name.lower()
    if name == "first":
        return name, as_player(word, "first")
    if not word.isdigit():
        raise ValueError(f"{name} must be a number, not {word}")
    return ("extra", int(word) + 1) if name == "next" else (name, int(word))


def rules_from(rows: int, cols: int, options: dict[str, Any], given: Rules | None) -> Rules:
    """Return the rules that the words name on a grid of this size, or else the `given` ones."""
    k, game, class_name = options.get("k"), options.get("game"), options.get("rules")
    keywords = {name: bool(options.get(name)) for name in ("gravity", "exactly")}
    if given is None and class_name:
        raise ValueError(
            f"this is a game of the class {class_name}: give its rules, "
            f"with rules= in Python or --game FILE.py:{class_name}"
        )
    if given is None and not game:
        return Rules(rows, cols, k, **keywords)
    rules = given or _built_in(str(game), rows, cols, k, keywords)
    if (rows, cols) != (rules.rows, rules.cols):
        raise ValueError(f"the board is {rows}x{cols}, but {rules} is {rules.rows}x{rules.cols}")
    clashes = {
        f"k={k}": k not in (None, rules.k),
        str(game): game not in (None, built_in_name(rules)),
        f"rules={class_name}": class_name not in (None, _class_name(rules)),
        **{name: is_set and not getattr(rules, name) for name, is_set in keywords.items()},
    }
    for word, clashes_with_rules in clashes.items():
        if clashes_with_rules:
            raise ValueError(f"the board has {word}, which does not fit {rules}")
    return rules


def _built_in(game: str, rows: int, cols: int, k: int | None, keywords: dict[str, bool]) -> Rules:
    from ttt.variants import Cube, Misere, named

    if game == "misere":
        return Misere(rows, cols, k, **keywords)
    return Cube(cols) if game == "qubic" else named(game)
