"""Games in JSON: those that `Game.to_json` writes, and the episodes of Kaggle's ConnectX.

A file holds one, or one a line, or several within a document.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ttt._formats.notation import is_built_in
from ttt._formats.options import RulesOptions
from ttt._formats.records.common import DRAW, Record, contradicts, require_agreement, try_reading
from ttt._formats.text import Text, json_in
from ttt.board import Board, cells_of
from ttt.game import SAVE_MEMBERS, Game, game_from_json
from ttt.rules import Rules

_JSON = r"\A\s*[\[{]"
_SIGNS_OF_SAVES = (
    _JSON,
    r'"format"\s*:\s*[0-9]|"start"\s*:\s*"[XO.]+/',
    *(rf'"{name}"\s*:' for name in SAVE_MEMBERS),
)
_SIGNS_OF_EPISODES = (_JSON, r'"name"\s*:\s*"connectx"', r'"(steps|configuration)"\s*:')
_DEEPEST = 8


def holds_saves(top: str) -> bool:
    return all(re.search(sign, top) for sign in _SIGNS_OF_SAVES)


def holds_episodes(top: str) -> bool:
    return all(re.search(sign, top) for sign in _SIGNS_OF_EPISODES)


def read(text: Text, options: RulesOptions) -> Iterator[Record]:
    top = [json_in(line) for _, line in text.top_lines()[:3] if line.startswith("{")]
    if text.top.lstrip().startswith("{") and (top[1:] or any(map(_is_game, top))):
        values: Iterable[tuple[int, Any]] = (
            (number, json_in(line)) for number, line in text.lines() if line.strip()
        )
    else:
        document = text.document()
        values = enumerate(list(_games_in(document, _DEEPEST)) or [document], 1)
    for number, value in values:
        yield number, value if isinstance(value, ValueError) else try_reading(_game, value, options)


def write(game: Game) -> str:
    return game.to_json() + "\n"


def _is_episode(value: Any) -> bool:
    return isinstance(value, dict) and value.get("name") == "connectx" and not _is_save(value)


def _is_save(value: Any) -> bool:
    return isinstance(value, dict) and all(name in value for name in SAVE_MEMBERS)


def _is_game(value: Any) -> bool:
    return _is_save(value) or _is_episode(value)


def _games_in(value: Any, depth: int) -> Iterator[Any]:
    """Yield the games in a document, and the values beside them that were meant to be games."""
    if _is_game(value):
        yield value
    elif depth and isinstance(value, list | dict):
        parts = list(value.values()) if isinstance(value, dict) else value
        has_games = any(map(_is_game, parts))
        for part in parts:
            is_meant = isinstance(value, list) or (isinstance(part, dict) and "moves" in part)
            yield from [part] if has_games and is_meant else _games_in(part, depth - 1)


def _game(value: Any, options: RulesOptions) -> Game:
    if _is_episode(value):
        game = _episode(value, options)
    else:
        # A save names its rules, except for the code of a user's own class.
        own_rules = None if options.game is None or is_built_in(options.game) else options.rules()
        game = game_from_json(Game, value, own_rules)
    require_agreement(game.start.rules, options)
    return game


def _episode(episode: dict[str, Any], options: RulesOptions) -> Game:
    """Take the moves from the boards, since a step has an action even if nothing was played."""
    try:
        size = [episode["configuration"][name] for name in ("rows", "columns", "inarow")]
        game = Game(Board(Rules(*size, gravity=True)))
        boards = [list(step[0]["observation"]["board"]) for step in episode["steps"]]
    except (LookupError, TypeError):
        raise ValueError(
            "a ConnectX episode needs a configuration with rows, columns and inarow, "
            "and steps that each show the board"
        ) from None

    rules = game.start.rules
    for step, cells in enumerate(boards):
        pairs = zip(cells_of(game.board), cells, strict=False)
        if changed := [cell for cell, (old, new) in enumerate(pairs) if old != new]:
            game.try_push(changed[0] % rules.cols)
        if list(cells_of(game.board)) != cells:
            raise ValueError(f"the board of step {step} does not follow by one legal move")

    game.tags = _episode_tags(episode)
    if options.game is None and contradicts(game, game.tags.get("result")):
        raise ValueError(
            f"its rewards give the win to {game.tags['result']}, but on its board "
            f"{game.board.winner} has won; give --game connect4 to read it anyway"
        )
    return game


def _episode_tags(episode: dict[str, Any]) -> dict[str, Any]:
    left_out = ("steps", "specification", *SAVE_MEMBERS)
    tags = {name: value for name, value in episode.items() if name not in left_out}
    match episode:
        case {"info": {"TeamNames": [x, o]}}:
            tags |= {"x": x, "o": o}
    match episode:
        case {"statuses": [*statuses]} if "ACTIVE" in statuses:
            pass  # the game was not finished
        case {"rewards": [int() | float() as x, int() | float() as o]}:
            tags["result"] = DRAW if x == o else "X" if x > o else "O"
        case {"rewards": [x, o]} if (x is None) != (o is None):  # a forfeit gets no reward
            tags["result"] = "X" if o is None else "O"
    return tags
