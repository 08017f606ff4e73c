"""What a player can choose, by a key or from a menu, and the words that explain each choice."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from ttt import agents, variants
from ttt._formats.options import MoveLabels, has_numbered_cells
from ttt._render.text import counted
from ttt._runtime.checks import escaped, short_repr
from ttt.board import Board
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules

# Actions and their keys, and the keys of the moves


class Action(NamedTuple):
    """An action's usual `key`, its `word` in the footer, and its `description` in the help.

    One that could lose something has a `question`, which is asked if its key may be a slip.
    """

    key: str
    word: str
    description: str
    question: str = ""


ACTIONS = {
    "mark": Action("", "mark", "the same as Enter"),
    "try": Action("t", "try moves", "try other moves"),
    "games": Action("g", "games", "list the games"),
    "new": Action("n", "new game", "choose a new game"),
    "undo": Action("u", "undo", "take back a turn", "Take back a turn?"),
    "restart": Action("r", "restart", "restart", "Restart the game?"),
    "hints": Action("a", "hints", "show hints"),
    "review": Action("v", "review", "review the game"),
    "opponent": Action("o", "opponent", "change opponent", "Change the opponent?"),
    "help": Action("?", "help", "show the keys"),
    "quit": Action("q", "quit", "quit", "Quit?"),
}
USUAL_BINDINGS = {name: action.key for name, action in ACTIONS.items()}

NUMBERINGS = ("0-8", "1-9", "numpad")
_NUMPAD = tuple("789456123")


def merged_bindings(defaults: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """Return the keys of every action. A key that `changes` uses no longer has its default job."""
    if not isinstance(changes, Mapping) or not all(isinstance(k, str) for k in changes.values()):
        raise TypeError("bindings must map actions to characters, as in {'undo': 'z'}")
    taken: dict[str, str] = {}
    for name, keys in changes.items():
        require_action(name)
        for key in keys:
            if taken.setdefault(key, name) != name:
                raise ValueError(f"the key {key!r} is bound to both {taken[key]!r} and {name!r}")
    return {
        name: changes.get(name, "".join(key for key in keys if key not in taken))
        for name, keys in defaults.items()
    }


def require_action(name: object) -> None:
    if name not in ACTIONS:
        raise ValueError(f"there is no action {short_repr(name)}; choose from {', '.join(ACTIONS)}")


class _NumpadLabels(MoveLabels):
    """Numbers the cells of a 3×3 board as the keys of a numeric keypad lie."""

    def label(self, move: int, rules: Rules) -> str:
        return _NUMPAD[move]

    def read(self, text: str, rules: Rules) -> int:
        return _NUMPAD.index(text) if text in _NUMPAD else super().read(text, rules)


def labels_for(numbering: str, rows_from: str, rules: Rules) -> MoveLabels:
    """Return what the moves are called. Under gravity the columns' keys always count from 1."""
    if numbering == "numpad" and has_numbered_cells(rules):
        return _NumpadLabels(1, rows_from)
    return MoveLabels(0 if numbering == "0-8" and not rules.gravity else 1, rows_from)


def check_numbering(numbering: str, rules: Rules) -> None:
    if numbering not in NUMBERINGS:
        raise ValueError(
            f"keys must be one of {', '.join(NUMBERINGS)}, not {short_repr(numbering)}"
        )
    if numbering == "numpad" and not (has_numbered_cells(rules) or rules.gravity):
        raise ValueError(
            f"the numpad layout is for 3x3 only, not {rules.rows}x{rules.cols}; "
            "use the keys 0-8 or 1-9"
        )


def has_digit_keys(rules: Rules) -> bool:
    """Return whether every move has a digit of its own, which plays it at once."""
    return rules.move_count <= 9


def is_column_letter(key: str, rules: Rules) -> bool:
    """Return whether a key, in either case, is the letter of a column."""
    letters = tuple(ascii_lowercase[: rules.cols])
    return key.isascii() and key.lower() in letters and not has_numbered_cells(rules)


def typed_range(labels: MoveLabels, rules: Rules) -> str:
    """Return what there is to type for a move, such as ``0-8`` or ``A1-O15``."""
    if has_numbered_cells(rules) or rules.gravity:
        return f"{labels.count_from}-{labels.count_from + rules.move_count - 1}"
    return f"A1-{labels.column_labels(rules)[-1].upper()}{rules.rows}"


def with_digit(typed: str, digit: str, labels: MoveLabels, rules: Rules) -> str:
    """Return what is typed after one more digit. A number at its full length starts again."""
    letter = typed.rstrip(digits)
    highest = rules.rows if letter else labels.count_from + rules.move_count - 1
    return (typed if len(typed) < len(f"{letter}{highest}") else letter) + digit


# Menus

HUMAN = "human"

GAMES = {
    "tic-tac-toe": ("Tic-tac-toe", "The original: three in a row on a 3x3 board."),
    "connect4": ("Connect Four", "Drop your marks into columns. Four in a row wins."),
    "gomoku": ("Gomoku", "Five in a row wins, on a 15x15 board."),
    "misere": ("Misere", "Tic-tac-toe in reverse: three in a row loses."),
    "qubic": ("Qubic", "Four in a line in a 4x4x4 cube, shown as four layers."),
    "ultimate": ("Ultimate", "Nine boards in one. Each move picks the next board."),
    "ultimate-codingame": (
        "Ultimate CodinGame",
        "The same, but a tie goes to who won most boards.",
    ),
}

# From the weakest to the strongest.
_OPPONENTS = {
    "random": "Plays any legal move. Anyone can beat it.",
    "easy": "A beginner, who misses some wins and most threats.",
    "medium": "Takes every win, but overlooks some threats.",
    "classic": "The original game's AI. It can be trapped.",
    "varied": "The classic AI, with less predictable moves.",
    "hard": "Takes every win and blocks, but falls for a fork.",
    "engine": "Searches many moves ahead. It is very hard to beat.",
    "perfect": "Never makes a mistake.",
    "tricky": "Never makes a mistake, and sets traps for you.",
}
_MOST_CELLS_FOR_PERFECT = 12  # beyond that it may keep a player waiting
_LONGEST_TAG = 40


class Choice(NamedTuple):
    name: str
    explanation: str
    value: Any


@dataclass
class Menu:
    """A question with its `choices`. `then` takes the chosen value, and may return a next menu."""

    title: str
    choices: Sequence[Choice]
    then: Callable[[Any], "Menu | None"]
    selected: int = 0
    subject: str = ""  # what earlier menus have settled
    previous: "Menu | None" = None

    def move(self, steps: int) -> None:
        self.selected = max(0, min(self.selected + steps, len(self.choices) - 1))

    def choose(self) -> "Menu | None":
        if following := self.then(self.choices[self.selected].value):
            following.previous = self
        return following


def new_game_menu(
    current: tuple[Rules, str, Player],
    opponents_for: Callable[[Rules], list[str]],
    begin: Callable[[Rules, str, Player], None],
) -> Menu:
    """Ask for the game, the opponent and the side, offering the `current` ones, and `begin`."""
    current_rules, current_opponent, current_side = current

    def ask_opponent(rules: Rules) -> Menu:
        names = opponents_for(rules)
        choices = [Choice(name, describe_opponent(name), name) for name in names]
        # The engine is the default beyond 3×3, but it is no first opponent in an unknown game.
        stays = current_opponent in names and (rules is current_rules or current_opponent == HUMAN)
        selected = names.index(current_opponent if stays else "easy")
        title = "Choose an opponent, the weakest first"
        return Menu(title, choices, partial(ask_side, rules), selected, title_of(rules))

    def ask_side(rules: Rules, opponent: str) -> Menu | None:
        if opponent == HUMAN:
            begin(rules, opponent, current_side)
            return None
        choices = [
            Choice("X", "You move first.", Player.X),
            Choice("O", "Your opponent moves first.", Player.O),
        ]
        subject = f"{title_of(rules)} against {opponent}"
        selected = list(Player).index(current_side)
        return Menu("Choose your side", choices, partial(begin, rules, opponent), selected, subject)

    games = [Choice(*GAMES[name], variants.named(name)) for name in variants.names()]
    if _builtin_name(current_rules) is None:
        size = f"{current_rules.rows}x{current_rules.cols}"
        explanation = f"The game that you are playing now, on a {size} board."
        games.append(Choice(title_of(current_rules), explanation, current_rules))
    selected = [game.value for game in games].index(current_rules)
    return Menu("Choose a game", games, ask_opponent, selected)


class RecordedGame(NamedTuple):
    """A game without the boards on its way, which would fill the memory for a long record."""

    start: Board
    moves: tuple[int, ...]
    tags: dict[str, Any]
    end: Board

    def replayed(self) -> Game:
        game = Game(self.start)
        game.tags = dict(self.tags)
        for move in self.moves:
            game.push(move)
        return game


def recorded(games: Iterable[Game | RecordedGame]) -> list[RecordedGame]:
    kept = []
    for game in games:
        if isinstance(game, Game):
            game = RecordedGame(game.start, game.moves, game.tags, game.board)
        elif not isinstance(game, RecordedGame):
            raise TypeError(f"a record is a list of Games, and cannot hold {short_repr(game)}")
        kept.append(game)
    return kept


def record_menu(record: Sequence[RecordedGame], selected: int, show: Callable[[int], None]) -> Menu:
    choices = []
    for number, game in enumerate(record):
        x, o = (player_name(game, side) or str(side) for side in Player)
        result = f"{game.end.winner} won" if game.end.winner else "drawn"
        if not game.end.is_over:
            result = recorded_result(game.tags) or "not finished"
        facts = [result, counted(len(game.moves), "move"), _tag(game.tags, "date")]
        choices.append(Choice(f"{number + 1}. {x} - {o}", ", ".join(filter(None, facts)), number))
    return Menu(f"Choose one of the record's {len(record):,} games", choices, show, selected)


def recorded_result(tags: Mapping[str, Any]) -> str:
    """Return how a record says that a game ended, as when a player resigned."""
    results = {"X": "recorded as X's win", "O": "recorded as O's win", "draw": "recorded as drawn"}
    return results.get(_tag(tags, "result"), "")


def player_name(game: Game | RecordedGame, side: Player) -> str:
    """Return the name that a game's tags give to a side, if they give one."""
    return _tag(game.tags, side.name.lower())


def _tag(tags: Mapping[str, Any], name: str) -> str:
    value = tags.get(name)
    return escaped(value.strip()[:_LONGEST_TAG]) if isinstance(value, str) else ""


def builtin_opponents(rules: Rules) -> set[str]:
    return {*agents.names(rules), "engine", HUMAN}


def ranked_opponents(rules: Rules, others: Sequence[str]) -> list[str]:
    """Return the built-in opponents from the weakest up, then the `others`, then a person."""
    able = builtin_opponents(rules)
    if rules.cell_count > _MOST_CELLS_FOR_PERFECT:
        able.discard("perfect")
    ranked = [name for name in _OPPONENTS if name in able or name in others]
    return list(dict.fromkeys([*ranked, *others, HUMAN]))


def describe_opponent(name: str) -> str:
    if name == HUMAN:
        return "Two people take turns at this keyboard."
    return _OPPONENTS.get(name, "The bot that this game was started with.")


def title_of(rules: Rules) -> str:
    if name := _builtin_name(rules):
        return GAMES[name][0]
    if type(rules) is not Rules:
        return escaped(type(rules).__name__)
    if rules.gravity:
        return "Connect Four" if rules.k == 4 else f"Connect {rules.k}"
    return "Gomoku" if rules.k == 5 and min(rules.rows, rules.cols) > 5 else "Tic-tac-toe"


def goal_of(rules: Rules) -> str:
    """Return how a game is won, in a few words. A class of the user's has its docstring for it."""
    line = f"Exactly {rules.k} in a row" if rules.exactly else f"{rules.k} in a row"
    goals = {
        Rules: f"{line} wins",
        variants.Misere: f"{line} loses",
        variants.Cube: f"{rules.k} in any straight line wins",
        variants.Ultimate: "3 small boards in a row win",
    }
    summary = (type(rules).__doc__ or "").strip().partition("\n")[0]
    return goals.get(type(rules), escaped(summary.removesuffix(".")))


def _builtin_name(rules: Rules) -> str | None:
    return next((name for name in variants.names() if variants.named(name) is rules), None)
