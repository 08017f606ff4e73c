"""What a player types: the table of actions and their keys, and the keys of the moves."""

from collections.abc import Mapping
from string import ascii_lowercase, digits
from typing import NamedTuple

from ttt._formats.labels import MoveLabels, has_numbered_cells
from ttt._runtime.checks import short_repr
from ttt.rules import Rules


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
