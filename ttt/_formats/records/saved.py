"""Games as `Game.to_json` writes them: one, or one a line, or several within a JSON document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ttt._formats.records.replay import Players, Record
from ttt._formats.text import Text, json_in
from ttt.game import Game, game_from_json

_MEMBERS = ("format", "start", "moves")
_SIGNATURE = (
    r"\A\s*[\[{]",
    r'"format"\s*:\s*[0-9]|"start"\s*:\s*"[XO.]+/',
    *(rf'"{name}"\s*:' for name in _MEMBERS),
)
_DEEPEST = 8


def announces(top: str) -> bool:
    return all(re.search(part, top) for part in _SIGNATURE)


def read(text: Text, k: int | None, exactly: bool) -> Iterator[Record]:
    top = [json_in(line) for _, line in text.top_lines()[:3] if line.startswith("{")]
    if text.top.lstrip().startswith("{") and (top[1:] or any(map(_is_save, top))):
        saves: Iterable[tuple[int, Any]] = (
            (number, json_in(line)) for number, line in text.lines() if line.strip()
        )
    else:
        document = text.document()
        saves = enumerate(list(_saves_in(document, _DEEPEST)) or [document], 1)
    for number, save in saves:
        try:
            yield number, save if isinstance(save, ValueError) else game_from_json(Game, save)
        except ValueError as error:
            yield number, error


def _is_save(value: Any) -> bool:
    return isinstance(value, dict) and all(name in value for name in _MEMBERS)


def _saves_in(value: Any, depth: int) -> Iterator[Any]:
    """An object that stands beside a saved game was meant to be one."""
    if _is_save(value):
        yield value
    elif depth and isinstance(value, list | dict):
        parts = list(value.values()) if isinstance(value, dict) else value
        has_saves = any(map(_is_save, parts))
        for part in parts:
            is_meant = isinstance(value, list) or (isinstance(part, dict) and "moves" in part)
            yield from [part] if has_saves and is_meant else _saves_in(part, depth - 1)


def written(game: Game, players: Players) -> str:
    names = {str(side).lower(): name for side, name in players.items()}
    return json.dumps(json.loads(game.to_json()) | names) + "\n"
