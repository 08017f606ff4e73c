"""The menus, and the words that introduce each game and each opponent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ttt import agents, variants
from ttt._render.text import counted
from ttt._runtime.checks import escaped
from ttt.game import Game
from ttt.player import Player
from ttt.rules import Rules
from ttt.tui.files import HUMAN, RecordedGame

_GAMES = {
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
        is_kept = rules is current_rules or current_opponent == HUMAN
        selected = names.index(
            current_opponent if is_kept and current_opponent in names else "easy"
        )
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
        subject, selected = (
            f"{title_of(rules)} against {opponent}",
            list(Player).index(current_side),
        )
        return Menu("Choose your side", choices, partial(begin, rules, opponent), selected, subject)

    games = [Choice(*_GAMES[name], variants.named(name)) for name in variants.names()]
    if _builtin_name(current_rules) is None:
        size = f"{current_rules.rows}x{current_rules.cols}"
        explanation = f"The game that you are playing now, on a {size} board."
        games.append(Choice(title_of(current_rules), explanation, current_rules))
    selected = [game.value for game in games].index(current_rules)
    return Menu("Choose a game", games, ask_opponent, selected)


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


def ranked_opponents(rules: Rules, others: Sequence[str]) -> list[str]:
    """Return the built-in opponents from the weakest up, then the `others`, then a person."""
    able = {*agents.names(rules), "engine"}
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
        return _GAMES[name][0]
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
