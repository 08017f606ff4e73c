"""The ``ttt`` command's view. It takes keys that a `GameView` must leave to its host."""

import curses
from string import ascii_lowercase, ascii_uppercase

from ttt._runtime.checks import escaped
from ttt.errors import IllegalMoveError
from ttt.rules import STANDARD
from ttt.tui._keyboard import DIGITS, ENTER, ERASE, STEPS, meaning_of
from ttt.tui._replay import Replay
from ttt.tui._scene import Scene, cell_for
from ttt.tui.command_match import CommandMatch
from ttt.tui.view import COMMANDS, GameView

_CAPITALS = frozenset(ascii_uppercase)
_IDLE_LETTERS = frozenset(ascii_lowercase) - {*COMMANDS, *"oqv"}
_LEAVING_A_REVIEW = frozenset("ruo?")  # and then doing what they always do
_AFTER_A_GAME = (
    "v review   r restart   u undo   o opponent   ? help   q quit",
    "v review  r restart  ? help  q quit",
    "? help",
)
_IN_A_REVIEW = (
    "left, right, Enter: moves   up, down: mistakes\n"
    "v back   u undo   r restart   o opponent   ? help   q quit",
    "h l move  j k mistake  v back  u undo  r restart  o opponent  ? help  q quit",
    "arrows step  v back  q quit",
    "v back",
)


class CommandView(GameView):
    """Adds ``o``, ``v``, and beyond 3×3 Space for Enter and capital letters for the columns."""

    _match: CommandMatch

    def __init__(self, window: "curses.window", match: CommandMatch) -> None:
        super().__init__(window, match.game, agents={})
        self._match = match
        self._replay: Replay | None = None
        self._reviewing = False  # whether the replay on the screen still lacks its verdicts
        self._in_lower_case = ""

    @property
    def thinking(self) -> bool:
        return super().thinking or self._reviewing

    def update(self) -> bool:
        self._reviewing = self._replay is not None and not self._replay.job.done.is_set()
        changed = super().update()
        if changed and self._match.opponent_is_foreign:
            self.window.clearok(True)  # its C code or its children may have written anywhere
        return changed

    def handle_key(self, key: int | str) -> bool:
        key = meaning_of(key)
        if key == " ":
            key = ENTER if self._takes_space else ""
        if not key:
            return False
        if self._replay and self._steer(self._replay, key):
            return True
        if self._is_name_in_lower_case(key):
            self._clear_messages()
            self._notice = f"Type the column as a capital: {self._in_lower_case.upper()}"
        elif key in ("o", "v") or (key in _CAPITALS and self._takes_names):
            self._clear_messages()
            try:
                self._obey_own(key)
            except IllegalMoveError as refusal:
                self._notice = f"{refusal}."
        else:
            return super().handle_key(key)
        return True

    def close(self) -> None:
        self._end_replay()
        super().close()

    @property
    def _takes_space(self) -> bool:
        return self.game.board.rules is not STANDARD

    @property
    def _takes_names(self) -> bool:
        return not (self._match.keys.are_single_digits or self.game.board.rules.gravity)

    def _obey_own(self, key: str) -> None:
        if key == "o":
            self._notice = escaped(self._match.change_opponent())
        elif key == "v":
            self._replay = Replay(self._match)
        else:
            self._typed = key  # even off the board, or its row would be taken for a cell's number
            if ascii_uppercase.index(key) >= self.game.board.rules.cols:
                raise IllegalMoveError(f"There is no column {key}")
            row = self._cursor // self.game.board.rules.cols
            self._cursor = self._match.keys.move(f"{key}{row + 1}")

    def _is_name_in_lower_case(self, key: str) -> bool:
        """Notice ``h8``, which would else be a step to the left and then cell 8."""
        keys, before = self._match.keys, self._in_lower_case
        is_idle = key in _IDLE_LETTERS and self._takes_names
        is_column = is_idle or (key.islower() and key.upper() in keys.columns)
        self._in_lower_case = key if is_column else ""
        if before and key in DIGITS:
            self._in_lower_case = keys.extended(before, key)
            return True
        if key == ENTER and before[-1:] in DIGITS:
            self._in_lower_case = before
            return True
        return False

    def _steer(self, replay: Replay, key: str) -> bool:
        """Return whether the replay has used up the key."""
        down, right = STEPS.get("l" if key == ENTER else key, (0, 0))
        if down:
            replay.go_to_turning_point(down)
        elif right:
            replay.go(right)
        elif key in _LEAVING_A_REVIEW or key in ("v", ERASE):
            self._end_replay()
        return key not in _LEAVING_A_REVIEW

    def _end_replay(self) -> None:
        if self._replay:
            self._replay.job.cancel()
            self._replay = None

    def _message(self) -> str:
        message, failure = super()._message(), self._match.save_failure
        return f"{message or self._match.status()} ({escaped(failure)})" if failure else message

    def _help(self) -> dict[str, str]:
        keys, entries = self._match.keys, list(super()._help().items())
        entries[-2:-2] = [("o", "change opponent"), ("v", "review the game")]
        if keys.has_coordinates:
            entries.insert(2, (f"{keys.labels[0]}-{keys.labels[-1]}", "pick, then Enter"))
        if self._takes_space:
            entries[1:2] = [("Enter Space", entries[1][1]), ("a click", "the same")]
            entries[-1] = "q", "quit"
        return dict(entries)

    def _footer(self) -> tuple[str, str, list[str]]:
        keys, (typed, marking, commands) = self._match.keys, super()._footer()
        commands.insert(-2, "o opponent")
        typed = keys.labels[keys.centre] if keys.has_coordinates else typed
        return typed, marking + " Space" * self._takes_space, commands

    def _scene(self) -> Scene:
        scene = super()._scene()
        if replay := self._replay:
            cell = replay.cells[replay.step - 1] if replay.step else None
            faults, before = replay.faults, replay.boards[replay.step - 1]
            fault = None if cell is None else faults.get(cell)
            better = [cell_for(before, move) for move in fault.good_moves] if fault else []
            is_estimate = fault is not None and fault.before is None
            return scene._replace(
                board=replay.boards[replay.step],
                last_cell=cell,
                cursor=None,
                notice=replay.comment(replay.step),
                reminders=_IN_A_REVIEW,
                mistakes=[cell for cell, v in faults.items() if None not in (v.before, v.after)],
                doubts=[cell for cell, v in faults.items() if None in (v.before, v.after)],
                good_cells=[] if is_estimate else better,
                starred=better[0] if is_estimate else None,
            )
        return scene._replace(reminders=_AFTER_A_GAME) if scene.board.is_over else scene
