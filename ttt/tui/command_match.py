"""What the ``ttt`` command adds to a match: a choice of opponents, and a file that keeps it."""

import json
import os
from collections.abc import Mapping
from typing import NamedTuple

from ttt._runtime.checks import short_repr
from ttt._runtime.files import replacing, require_replaceable
from ttt.agents import names
from ttt.agents.protocol import Agent
from ttt.game import Game, game_from_json, parsed_save
from ttt.player import Player
from ttt.rules import Rules
from ttt.tui.match import Match

HUMAN = "human"
_MOST_BYTES = 1 << 20  # enough for `parsed_save` to see that a file is too long


def builtin_opponents(rules: Rules) -> list[str]:
    return list(dict.fromkeys([*names(rules), "engine", HUMAN]))


class Save(NamedTuple):
    """A game, with the person's `side` and the `opponent` where the file names them."""

    game: Game
    side: Player | None
    opponent: str | None


class CommandMatch(Match):
    """A person plays `side` against `opponents` in turn. ``None`` is another person."""

    def __init__(
        self,
        game: Game,
        numbering: str,
        side: Player,
        opponents: Mapping[str, Agent | None],
        opponent: str,
        save: str | None,
    ) -> None:
        super().__init__(game, {}, numbering)
        self._side, self._opponents, self._save = side, opponents, save
        self.save_failure = ""
        self._face(opponent)

    def change_opponent(self) -> str:
        """Go on with the same game against the next opponent, and return the words for that."""
        order = list(self._opponents)
        self._face(order[(order.index(self._opponent) + 1) % len(order)])
        return f"Opponent: {self._opponent}"

    @property
    def opponent_is_foreign(self) -> bool:
        """Whether the agent comes from outside this package."""
        return any(Match.level(self, side) is None for side in self.agents)

    def level(self, side: Player) -> str:
        return self._opponent

    def _face(self, opponent: str) -> None:
        self._withdraw_question()
        agent = self._opponents[opponent]
        self._opponent, self.agents = opponent, {} if agent is None else {self._side.other: agent}
        self._changed()

    def _changed(self) -> None:
        if self._save is not None:
            try:
                with replacing(self._save) as file:
                    file.write(f"{self._as_json()}\n".encode())
                self.save_failure = ""
            except OSError as error:  # the game goes on, and the next move tries again
                self.save_failure = f"cannot save to {self._save}: {error.strerror}"

    def _as_json(self) -> str:
        members = json.loads(self.game.to_json()) | {"side": self._side.name}
        if self._opponent in builtin_opponents(self.board.rules):  # a save never names code to run
            members["opponent"] = self._opponent
        return json.dumps(members)


def read_save(path: str) -> Save | None:
    """Return what a file holds, or ``None`` if there is no such file."""
    if not os.path.exists(path):
        return None
    require_replaceable(path)
    try:
        with open(path, "rb") as file:
            members = parsed_save(file.read(_MOST_BYTES))
        game = game_from_json(Game, members)
        side, opponent = members.get("side"), members.get("opponent")
        if side not in (None, "X", "O"):
            raise ValueError(f"its side must be X or O, not {short_repr(side)}")
        if opponent not in (None, *builtin_opponents(game.start.rules)):
            raise ValueError(f"no built-in opponent for its rules is named {short_repr(opponent)}")
        return Save(game, side and Player[side], opponent)
    except ValueError as error:
        raise ValueError(f"cannot resume {path}: {error}") from None
