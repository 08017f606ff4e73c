"""What the formats share: choosing a record's rules, replaying its moves, and its result."""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from ttt._formats.options import DEFAULT_LABELS, MoveLabels, RulesOptions
from ttt._runtime.checks import short_repr
from ttt.board import Board
from ttt.errors import IllegalMoveError, InvalidRulesError
from ttt.game import Game
from ttt.rules import Rules

Record: TypeAlias = tuple[int, Game | ValueError]  # the line where it begins, and what it holds

DRAW = "draw"  # the tag "result" is this, "X" or "O"

# The words for each rule, in the order to try them. The numbers are Gomocup's.
_RULE_WORDS = {
    "renju": r"renju|\brif\b|yamaguchi|soosyrv|taraguchi|tarannikov|sakata|[连連]珠|有禁|^[2456]$",
    "caro": r"caro|^[89]$",
    "Go": r"japanese|chinese|korean|tromp|\b(go|aga|goe|ing|nz|jp|cn)\b",
    "exactly": r"standard|exact|^1$",
    "freestyle": r"free|fastgame|gomoku|gobang|swap|five|五[子目]|[无無]禁|^0?$",
}
# Any word beside these may change the game, as in "gomoku with captures".
_HARMLESS_WORDS = re.compile(
    r"standard|exact(ly)?|free|style|fastgame|gomoku|gomocup|gobang|swap|five|in.?a.?row|or.?more"
    r"|(long.?)?pro|opening|rules?|五子棋|五目(並べ)?|[无無]禁手?|[\W\d_]"
)
_PLAYED_RULES = ("exactly", "freestyle")
_READ_ANYWAY = "give --game gomoku, or rules= in Python, to read it as gomoku anyway"


def rule_named(words: str) -> str | None:
    """Return the key of `_RULE_WORDS` that a record's own words mean, if they mean one."""
    words = words.strip().lower()
    return next((rule for rule, pattern in _RULE_WORDS.items() if re.search(pattern, words)), None)


def is_played(words: str) -> bool:
    """Return whether the words name rules that ttt plays, and say nothing more."""
    return rule_named(words) in _PLAYED_RULES and not _HARMLESS_WORDS.sub("", words.lower())


def gomoku_rules(rows: int, cols: int, words: str, options: RulesOptions) -> Rules:
    """Return the rules of a gomoku record. The user's ``--game`` overrides its own `words`."""
    if options.game is None:
        rule = rule_named(words)
        if not is_played(words):
            name = "them" if rule in (None, *_PLAYED_RULES) else rule
            raise ValueError(
                f"its rules are {short_repr(words)}, and ttt does not play {name}; {_READ_ANYWAY}"
            )
        k = min(rows, cols, 5) if options.k is None else options.k
        rules = Rules(rows, cols, k, exactly=options.exactly or rule == "exactly")
    elif type(options.game) is not Rules or options.game.gravity:
        raise ValueError(f"a gomoku record cannot hold a game of {options.game}")
    else:
        rules = options._replace(size=(rows, cols)).rules()
    require_agreement(rules, options)
    return rules


def require_agreement(rules: Rules, options: RulesOptions) -> None:
    if conflict := options.conflict(rules):
        option, fact = conflict
        raise ValueError(f"{option} does not fit the game, which {fact}")


def replay(moves: Iterable[int], start: Board, labels: MoveLabels = DEFAULT_LABELS) -> Game:
    """Return the game of these moves. A message names a move with the `labels`."""
    game, rules = Game(start), start.rules
    for number, move in enumerate(moves, 1):
        if game.try_push(move):
            continue
        if not game.board.is_over:
            raise IllegalMoveError(f"move {number}: {labels.name(move, rules)} is taken")
        if not _ended_by_a_longer_run(game):
            raise IllegalMoveError(f"move {number}: the game is over")
        raise IllegalMoveError(
            f"move {number}: the game is over; if a longer run does not win, "
            "give --exactly, or exactly=True in Python"
        )
    return game


def _ended_by_a_longer_run(game: Game) -> bool:
    """Return whether a gomoku game would have gone on under the rule `exactly`."""
    rules = game.start.rules
    strict = Rules(rules.rows, rules.cols, rules.k, exactly=True)
    return not Board.from_moves(game.moves, strict, first=game.start.first).is_over


def with_tags(game: Game, tags: dict[str, Any], options: RulesOptions) -> Game:
    """Tag a game. A result that contradicts the board shows that its rules were not these."""
    game.tags = tags
    if options.game is None and contradicts(game, tags.get("result")):
        raise ValueError(
            f"its result is a win for {tags['result']}, but on its board {game.board.winner} has "
            f"won, so it may have been played under other rules; {_READ_ANYWAY}"
        )
    return game


def contradicts(game: Game, result: object) -> bool:
    winner = game.board.winner
    return winner is not None and result == winner.other.name


def try_reading(read: Callable[..., Game], *arguments: object) -> Game | ValueError:
    """Return the game, or what is wrong with it, so that it does not stop the games after it."""
    try:
        return read(*arguments)
    except InvalidRulesError:
        raise
    except ValueError as error:
        return error


def result_of(game: Game) -> str | None:
    """Return the result to write. A winner on the board overrides a tag that is out of date."""
    if winner := game.board.winner:
        return winner.name
    if game.tags.get("result") in ("X", "O", DRAW):
        return str(game.tags["result"])
    return DRAW if game.board.is_over else None


def require_gomoku(game: Game, suffix: str) -> None:
    """Refuse to write a game that a gomoku record would give back as another."""
    rules = game.start.rules
    usual_k = min(rules.rows, rules.cols, 5)
    if type(rules) is not Rules:
        fault = f"a game of {type(rules).__name__}"
    elif rules.gravity:
        fault = "gravity"
    elif rules.k != usual_k:
        fault = f"k={rules.k}, only k={usual_k}"
    elif game.start.state:
        fault = "a game that starts with marks on the board"
    else:
        return
    raise ValueError(f"{suffix} cannot hold {fault}: use .jsonl")
