"""The game in one window of a host's curses program."""

import curses
from functools import partial
from typing import Final

from ttt._runtime.checks import at_least, integer
from ttt.agents.engines import Evaluation
from ttt.errors import IllegalMoveError
from ttt.game import Game
from ttt.rules import STANDARD
from ttt.tui._canvas import Canvas, ColorPair
from ttt.tui._drawing import paint
from ttt.tui._hints import Analysis, Hint
from ttt.tui._keyboard import DIGITS, ENTER, ERASE, STEPS, meaning_of
from ttt.tui._layout import Layout, arrange
from ttt.tui._scene import Scene, cell_for
from ttt.tui.match import Agents, Match, Names

_ANALYSIS_SECONDS = 60.0
_PAIRS_IN_AN_ATTRIBUTE = 256

COMMANDS = {*STEPS, *DIGITS, ENTER, *"rua?"}
_SHORT_REMINDERS = ("u undo  r restart  ? help  q quit", "? help")


class GameView:
    """A game in a curses `window` of any size and place.

    It never reads input, starts or ends curses, or paints outside the window. The host passes it
    keys and clicks, and calls `update` and `draw`.

    `agents` maps a side to an agent or its name: by default O is the default opponent, and ``{}``
    is two people. `keys` is ``"0-8"``, ``"1-9"`` or ``"numpad"``. The view takes `COLOR_PAIRS`
    colour pairs from `first_color_pair` on. Assign to `window` after a resize.

    `names` maps a side to what the view calls it. Without the `panel` of score and moves, the
    board has the whole width. While `focused` is set to false, no cursor is drawn.
    """

    COLOR_PAIRS: Final[int] = len(ColorPair)

    def __init__(
        self,
        window: "curses.window",
        game: Game | None = None,
        *,
        agents: Agents | None = None,
        keys: str = "0-8",
        first_color_pair: int = 1,
        panel: bool = True,
        names: Names | None = None,
    ) -> None:
        self._first_pair = at_least(1, first_color_pair, "first_color_pair")
        if self._first_pair > (highest := _PAIRS_IN_AN_ATTRIBUTE - self.COLOR_PAIRS):
            raise ValueError(f"first_color_pair must be at most {highest}")
        self.window = window
        self.focused = True
        self._has_panel = panel
        self._match = Match(game, agents, keys, names)
        self._board_seen = self._match.board
        self._cursor = self._first_cursor()  # a move
        self._corner = 0, 0  # the first row and column in view
        self._followed: int | None = None  # the mark that was last brought into view
        self._typed = self._notice = ""
        self._shows_help = self._shows_hints = False
        self._analysis: Analysis | None = None
        self._hints: dict[int, Hint] | None = None
        self._advice: Evaluation | None = None
        self._proving = False

    @property
    def game(self) -> Game:
        """The game on show. The host may push, pop or assign it between calls."""
        return self._match.game

    @game.setter
    def game(self, game: Game) -> None:
        self._match.load(game)

    @property
    def thinking(self) -> bool:
        """Whether a move or an analysis is on its way, so that `update` should be called soon."""
        self._catch_up()
        return self._match.agent_is_due or self._proving

    def update(self) -> bool:
        """Let an agent move if it is due, and return whether there is anything new to draw.

        It never blocks: any agent but a built-in one on 3×3 thinks in a background thread. If an
        agent raises or plays an illegal move, the game stays as it was and the view says why.
        """
        before = self._hints, self._advice, self._proving
        moved = self._match.advance()
        self._catch_up()
        if moved:
            self._notice = ""
        if self._analysis:
            self._collect(self._analysis)
        return moved or before != (self._hints, self._advice, self._proving)

    def draw(self) -> None:
        """Paint the window and call its ``noutrefresh``."""
        self._catch_up()
        scene = self._scene()
        paint(Canvas(self.window, self._first_pair), self._layout(scene), scene)
        self.window.noutrefresh()

    def handle_key(self, key: int | str) -> bool:
        """Take a key from ``getch``, ``get_wch`` or ``getkey``, and return whether it was used.

        Quitting and resizing are left to the host.
        """
        key = meaning_of(key)
        self._catch_up()
        if key not in COMMANDS and not (key == ERASE and (self._typed or self._shows_help)):
            return False
        typed, closes_help = self._typed, self._shows_help and key in ("?", ENTER)
        self._clear_messages()
        try:
            if not closes_help:
                self._obey(key, typed)
        except IllegalMoveError as refusal:
            self._notice = f"{refusal}."
        self._catch_up()
        return True

    def handle_click(self, y: int, x: int) -> bool:
        """Take a click in screen coordinates, and return whether it was used."""
        top, left = self.window.getbegyx()
        y, x = integer(y, "y") - top, integer(x, "x") - left
        self._catch_up()
        if self._shows_help and self.window.enclose(top + y, left + x):
            return self.handle_key("?")
        rules, layout = self._match.board.rules, self._layout(self._scene())
        if rules.gravity and 0 <= y < layout.grid.top + layout.grid.height:
            y = layout.box(layout.rows.start, 0).top  # its label and its lines are the column's too
        for cell, box in layout.cells(rules).items():
            if box.holds(y, x):
                self._clear_messages()
                self._cursor = cell % rules.move_count
                return self.handle_key(ENTER)
        return False

    def close(self) -> None:
        """Stop any thinking, for good, without waiting for it."""
        self._match.close()
        self._catch_up()

    def _obey(self, key: str, typed: str) -> None:
        match = self._match
        rules = match.board.rules
        if key in STEPS:
            (row, col), (down, right) = divmod(self._cursor, rules.cols), STEPS[key]
            rows = rules.move_count // rules.cols  # under gravity, one
            if 0 <= row + down < rows and 0 <= col + right < rules.cols:
                self._cursor += down * rules.cols + right
        elif key in DIGITS and not match.keys.are_single_digits:
            self._typed = match.keys.extended(typed, key)
            self._cursor = match.keys.move(self._typed)
        elif key in DIGITS or key == ENTER:
            if word := (typed if key == ENTER else key):
                self._cursor = match.keys.move(word)
            match.play(self._cursor)
        elif key == "u":
            match.undo()
        elif key == "r":
            match.restart()
        elif key == "a":
            self._shows_hints = not self._shows_hints
        elif key == "?":
            self._shows_help = True

    def _catch_up(self) -> None:
        """Drop what belongs to an earlier position, and start the analysis of this one."""
        match, board = self._match, self._match.board
        if board != self._board_seen:
            self._notice = ""
            if board.rules is not self._board_seen.rules:
                self._cursor, self._typed = self._first_cursor(), ""
            self._board_seen = board
        person_to_move = not (board.is_over or board.turn in match.agents or match.closed)
        wanted = self._shows_hints and person_to_move
        if self._analysis and not (wanted and self._analysis.board == board):
            self._analysis.job.cancel()
            self._analysis, self._hints, self._advice, self._proving = None, None, None, False
        if wanted and not self._analysis:
            self._analysis = Analysis(board, _ANALYSIS_SECONDS, match.think)
            self._collect(self._analysis)

    def _collect(self, analysis: Analysis) -> None:
        self._proving = not analysis.job.done.is_set()  # read first, so no last hint is missed
        self._hints, self._advice = analysis.hints, analysis.advice

    def _message(self) -> str:
        if self._notice:
            return self._notice
        if self._match.failure:
            return f"{self._match.failure} (Enter asks again)"
        if self._typed.isalpha():
            return f"Column {self._typed}: now type the row"
        if self._typed:
            keys = self._match.keys
            return f"{keys.noun.title()} {keys.labels[self._cursor]}: Enter marks it"
        if self._analysis and self._analysis.job.failure:
            return f"The analysis stopped: {self._analysis.job.failure}"
        if self._hints is None:
            return ""
        proved, free = len(self._hints), len(self._match.board.legal_moves)
        advice = f". {self._match.advice(self._advice)}" if self._advice else ""
        if proved == free and not self._proving:
            return advice and self._match.status() + advice
        return f"{self._match.status()}{advice} ({proved} of {free} proved{'...' * self._proving})"

    def _clear_messages(self) -> None:
        self._typed = self._notice = ""
        self._shows_help = False

    def _first_cursor(self) -> int:
        keys = self._match.keys
        return 0 if keys.are_single_digits and not keys.columns else keys.centre

    def _help(self) -> dict[str, str]:
        keys = self._match.keys
        return {
            "arrows hjkl": "move the cursor",
            "Enter click": f"mark a {keys.noun}",
            keys.span: f"mark that {keys.noun}" if keys.are_single_digits else "pick, then Enter",
            "u": "take back a turn",
            "r": "restart",
            "a": f"analyze {keys.noun}s",
            "?": "close this help",
            "q Space": "quit",
        }

    def _footer(self) -> tuple[str, str, list[str]]:
        """Return what to type for a move, the keys that mark the cursor's cell, and the rest."""
        analysis = "a analyze" if self._match.board.rules is STANDARD else "a hint"
        return self._match.keys.span, "Enter", ["u undo", "r restart", analysis, "? help", "q quit"]

    def _reminders(self) -> tuple[str, ...]:
        typed, marking, commands = self._footer()
        typing = f"{typed} {'mark' if self._match.keys.are_single_digits else 'pick'}"
        return (
            f"arrows hjkl move   {typing}   {marking} click mark\n{'   '.join(commands)}",
            "  ".join([f"arrows {typed} {marking} mark", *commands]),
            "  ".join([f"arrows {typed} {marking}", *commands]),
            *_SHORT_REMINDERS,
        )

    def _scene(self) -> Scene:
        match, hints = self._match, self._hints
        cell_of = partial(cell_for, match.board)
        return Scene(
            match,
            match.board,
            match.last_cell,
            cursor=cell_of(self._cursor) if self.focused else None,
            hints=None if hints is None else {cell_of(move): hint for move, hint in hints.items()},
            notice=self._message(),
            reminders=self._reminders(),
            starred=cell_of(self._advice.move) if self._advice else None,
            help=self._help() if self._shows_help else None,
        )

    def _layout(self, scene: Scene) -> Layout:
        """Where the window holds only part of the board, follow each new move and the cursor."""
        rules, coordinates = scene.board.rules, bool(scene.match.keys.columns)
        wanted = [None if scene.last_cell == self._followed else scene.last_cell, scene.cursor]
        layout = arrange(
            rules, *self.window.getmaxyx(), pane=self._has_panel, coordinates=coordinates
        ).scrolled(rules, self._corner, [cell for cell in wanted if cell is not None])
        self._corner, self._followed = (layout.rows.start, layout.cols.start), scene.last_cell
        return layout
