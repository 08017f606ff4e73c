"""The game in one window of a host's curses program."""

import curses
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from string import ascii_letters, digits
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from ttt._formats.options import has_numbered_cells
from ttt._runtime.checks import at_least, escaped, integer, short_repr
from ttt.agents import Agent, Evaluation
from ttt.board import last_cell_of
from ttt.game import Game
from ttt.player import Player
from ttt.tui import SaveFile, _drawing
from ttt.tui._board import BoardPainter, Layout, Position, arrange, cell_at, cell_for, place_of
from ttt.tui._drawing import DEFAULT_COLORS, Box, Canvas, ColorPair, Status, longest_within
from ttt.tui.analysis import Analysis, Hint, Replay
from ttt.tui.controls import (
    ACTIONS,
    USUAL_BINDINGS,
    Menu,
    has_digit_keys,
    is_column_letter,
    merged_bindings,
    require_action,
    with_digit,
)
from ttt.tui.match import THINKING_SECONDS, Agents, Callback, Match, Refusal, checked_callback

if TYPE_CHECKING:
    from ttt.simulation import Tally

_ANALYSIS_SECONDS = 60.0
_PAIRS_IN_AN_ATTRIBUTE = 256
_DEFAULT_BINDINGS = USUAL_BINDINGS | {"review": "", "opponent": "", "new": "", "quit": "q "}

# Each key that has a name, under every name that curses has for it. Only the curses of Windows
# tells the numeric keypad apart.
_KEY_NAMES = {
    "Left": ("KEY_LEFT", "KEY_B1"),
    "Down": ("KEY_DOWN", "KEY_C2"),
    "Up": ("KEY_UP", "KEY_A2"),
    "Right": ("KEY_RIGHT", "KEY_B3"),
    "Enter": ("KEY_ENTER", "PADENTER", "\n", "\r"),
    "Escape": ("KEY_BACKSPACE", "\x1b", "\b", "\x7f"),
    "Home": ("KEY_HOME",),
    "End": ("KEY_END",),
    "PageUp": ("KEY_PPAGE",),
    "PageDown": ("KEY_NPAGE",),
}
_SYNONYMS = {synonym: name for name, synonyms in _KEY_NAMES.items() for synonym in synonyms}
_CODES = {getattr(curses, name): name for name in _SYNONYMS if hasattr(curses, name)}
_ARROWS = {"Left": (0, -1), "Down": (1, 0), "Up": (-1, 0), "Right": (0, 1)}
_STEPS = _ARROWS | dict(zip("hjkl", _ARROWS.values(), strict=True))
_JUMPS = {"PageUp": -10, "PageDown": 10, "Home": -(10**9), "End": 10**9}
_DIGITS, _LETTERS = frozenset(digits), frozenset(ascii_letters)


class _Letter(NamedTuple):
    """The last key, if a digit would show it to be a column. It may have `toggled` something."""

    key: str
    toggled: str | None
    place: tuple[int, Game | None]  # the review's step and variation, before the key


class _Progress(NamedTuple):
    """What the background work has found, as of the last `update`."""

    hints: dict[int, Hint] | None = None
    advice: Evaluation | None = None
    is_proving: bool = False
    is_reviewing: bool = False


class GameView:
    """A game in a curses `window` of any size and place.

    It never reads input, starts or ends curses, or paints outside the window. The host passes it
    keys and clicks, and calls `update` and `draw`. Assign to `window` after a resize. While
    `focused` is set to false, no cursor is drawn.

    **Players.** `agents` maps a side to an agent or its name, and ``{}`` is two people. By default
    a person plays `side`, or else X, against the default opponent. `opponents` maps names to more
    agents for the menu to offer in this game. The engine has `think` seconds for a move or a hint,
    and `seed` is for the agents that are given by name. `names` maps a side to what the view calls
    it, in place of any name in the game's tags.

    **Keys.** `bindings` maps an action to the characters that do it, and ``""`` unbinds it. By
    default ``"review"``, ``"opponent"`` and ``"new"`` are unbound. The keys of ``"quit"`` are only
    shown, unless there is an `on_quit` to call. `keys` is ``"0-8"``, ``"1-9"`` or ``"numpad"``.
    `rows_from` is ``"top"`` or ``"bottom"``, and says where row 1 is.

    **Looks.** `colors` maps ``"x"``, ``"o"`` and ``"cursor"`` to curses colour numbers. The view
    takes `COLOR_PAIRS` colour pairs from `first_color_pair` on. Without the `panel` of score and
    moves, the board has the whole width.

    **Files.** The game is kept in a `save`, and resumed from it unless a `game` is given. A
    `record` is a list of games to look through, in place of a `game`. They are never changed.

    **Callbacks.** `on_move` is called after each move that a person or an agent makes in the view,
    and `on_end` when a game ends. Both get the `Game`, and run inside the host's own call to the
    view. What they raise comes out of that call, and the game stays whole.
    """

    COLOR_PAIRS: Final[int] = len(ColorPair)
    """How many colour pairs a view takes, which is 9."""

    def __init__(
        self,
        window: "curses.window",
        game: Game | None = None,
        *,
        agents: Agents | None = None,
        side: Player | str | None = None,
        opponents: Mapping[str, Agent] | None = None,
        think: float = THINKING_SECONDS,
        seed: int | None = None,
        names: Mapping[Any, str] | None = None,
        bindings: Mapping[str, str] | None = None,
        keys: str = "0-8",
        rows_from: str = "top",
        colors: Mapping[str, int] | None = None,
        first_color_pair: int = 1,
        panel: bool = True,
        save: SaveFile | None = None,
        record: Iterable[Game] = (),
        on_move: Callback | None = None,
        on_end: Callback | None = None,
        on_quit: Callback | None = None,
    ) -> None:
        self._first_pair = at_least(1, first_color_pair, "first_color_pair")
        if self._first_pair > (highest := _PAIRS_IN_AN_ATTRIBUTE - self.COLOR_PAIRS):
            raise ValueError(f"first_color_pair must be at most {highest}")
        self.window, self.focused = window, True
        self.bindings = {} if bindings is None else bindings
        self._colors = _checked_colors({} if colors is None else colors)
        self._has_panel, self._on_quit = panel, checked_callback(on_quit, "on_quit")
        self._match = Match(
            game,
            agents=agents,
            side=side,
            opponents=opponents,
            think=think,
            seed=seed,
            keys=keys,
            rows_from=rows_from,
            names=names,
            save=save,
            record=record,
            on_move=on_move,
            on_end=on_end,
        )
        self._board_seen = self._match.shown_board
        self._cursor = self._first_cursor()  # a move
        self._corner = 0, 0  # the first row and column in view
        self._followed: int | None = None  # the mark that was last brought into view
        self._typed = self._notice = ""
        self._question = ""  # the action that waits for a yes
        self._letter: _Letter | None = None
        self._shows_help = self._shows_hints = False
        self._analysis: Analysis | None = None
        self._progress = _Progress()

    # What a host uses

    @property
    def game(self) -> Game:
        """The game being played. The host may push, pop or assign it between calls."""
        return self._match.game

    @game.setter
    def game(self, game: Game) -> None:
        self._match.load(game)
        self._letter = None

    @property
    def agents(self) -> Agents:
        """The agent of each side that has one. Assign a new mapping, and the score is kept."""
        return MappingProxyType(self._match.agents)

    @agents.setter
    def agents(self, agents: Agents | None) -> None:
        self._match.set_agents(agents)

    @property
    def bindings(self) -> Mapping[str, str]:
        """The keys of each action. Assigning is like passing `bindings` to a new view."""
        return MappingProxyType(self._bindings)

    @bindings.setter
    def bindings(self, bindings: Mapping[str, str]) -> None:
        self._bindings = merged_bindings(_DEFAULT_BINDINGS, bindings)

    @property
    def score(self) -> "Tally":
        """The finished games so far. A game whose last move is taken back no longer counts."""
        from ttt.simulation import Tally  # so that the game starts sooner

        score = self._match.score()
        return Tally(score[Player.X], score[Player.O], score[None])

    @property
    def thinking(self) -> bool:
        """Whether a move, a hint or a review is on its way, so that `update` is due soon."""
        self._catch_up()
        return self._match.agent_is_due or self._progress.is_proving or self._progress.is_reviewing

    def update(self) -> bool:
        """Let an agent move if it is due, and return whether there is anything new to draw.

        It never blocks: any agent but a built-in one on 3×3 thinks in a background thread. If an
        agent raises or plays an illegal move, the game stays as it was and the view says why.
        """
        before, has_moved = self._progress, self._match.advance()
        self._catch_up()
        if self._match.failure and has_moved:
            self._notice = ""
        self._collect()
        return has_moved or before != self._progress

    def draw(self) -> None:
        """Paint the window and call its ``noutrefresh``."""
        self._catch_up()
        canvas, match = Canvas(self.window, self._first_pair, self._colors), self._match
        bindings, panel = self._usable_bindings(), None
        if match.menu:
            _drawing.paint_menu(canvas, match.menu)
        else:
            position = self._position()
            layout = self._layout(position)
            BoardPainter(canvas, layout, position).paint()
            if panel := layout.panel:
                _drawing.paint_panel(canvas, panel, match, bindings)
            footer = [] if self._question else _drawing.footer_for(match, bindings, self._box.width)
            _drawing.paint_status(canvas, layout.status, self._status(layout, position), footer)
        if self._shows_help:
            _drawing.paint_help(canvas, panel, match, bindings)
        self.window.noutrefresh()

    def handle_key(self, key: int | str) -> bool:
        """Take a key from ``getch``, ``get_wch`` or ``getkey``, and return whether it was used.

        Resizing is left to the host, and so is quitting unless the view has an `on_quit`.
        """
        if not isinstance(key, str):
            code = integer(key, "key")
            key = chr(code) if 0 <= code < 128 else _CODES.get(code, "")
        if len(key) != 1 and key not in _SYNONYMS:
            return False
        actions = {each: name for name, keys in self._usable_bindings().items() for each in keys}
        with self._showing_refusals():
            return self._press(_SYNONYMS.get(key, key), actions.get(key))
        return True

    def handle_click(self, y: int, x: int) -> bool:
        """Take a click in screen coordinates, and return whether it was used."""
        top, left = self.window.getbegyx()
        y, x, match = integer(y, "y") - top, integer(x, "x") - left, self._match
        if not self._box.holds(y, x):
            return False
        self._letter = None
        with self._showing_refusals():
            if self._shows_help or self._question:
                self._clear()
            elif match.menu:
                if (choice := _drawing.menu_rows(match.menu, self._box).get(y)) is None:
                    return False
                match.menu.selected = choice
                match.choose()
            elif (move := self._move_at(y, x)) is not None:
                self._clear()
                self._cursor = move
                match.play(move)
            else:
                return False
        return True

    def perform(self, action: str) -> None:
        """Do an action, whatever its keys are, and without asking first.

        The actions are ``"undo"``, ``"restart"``, ``"hints"``, ``"review"``, ``"opponent"``,
        ``"new"``, ``"help"``, ``"mark"`` (as Enter does), ``"try"`` (other moves, in a review),
        ``"games"`` (of the record) and ``"quit"`` (which calls `on_quit`). If one cannot be done
        now, the status line says why. Raises `ValueError` for any other name.
        """
        require_action(action)
        self._letter = None
        with self._showing_refusals():
            self._perform(action)

    def close(self) -> None:
        """Stop any thinking, for good, without waiting for it."""
        self._match.close()
        self._catch_up()

    # Keys

    @contextmanager
    def _showing_refusals(self) -> Iterator[None]:
        self._catch_up()
        try:
            yield
        except Refusal as refusal:
            self._notice = str(refusal)
        self._catch_up()

    def _usable_bindings(self) -> dict[str, str]:
        """Return the keys of the actions that have a key, and a meaning now."""
        has_meaning = {"try": bool(self._match.replay), "games": len(self._match.record) > 1}
        return {
            name: keys
            for name, keys in self._bindings.items()
            if keys and has_meaning.get(name, True)
        }

    def _press(self, key: str, action: str | None) -> bool:
        match, letter, self._letter = self._match, self._letter, None
        if letter and key in _DIGITS and not action:
            self._take_as_column(letter)
        elif question := self._question:
            self._clear()
            if key in ("y", "Y"):
                self._perform(question)
            return True
        is_column = is_column_letter(key, match.rules)
        if key in _LETTERS and not (match.menu or match.rules.gravity):
            # A capital that is off the board counts too, or its row would pass for a cell's number.
            is_stray = key.isupper() and not (action or has_numbered_cells(match.rules))
            if is_column or is_stray:
                toggled = action if action and not ACTIONS[action].question else None
                place = (match.replay.step, match.replay.variation) if match.replay else (0, None)
                self._letter = _Letter(key, toggled, place)

        if action == "quit" and not self._on_quit:
            return False
        if match.menu and key == " ":
            self._perform("mark")
        elif action and is_column and ACTIONS[action].question:
            self._clear()
            self._question, match.menu = action, None
        elif action or key == "Enter":
            self._perform(action or "mark")
        elif key == "Escape":
            return self._escape()
        elif match.menu:
            return self._steer_menu(match.menu, key)
        elif match.replay and not match.replay.variation and (key in _STEPS or key in _JUMPS):
            self._steer_review(match.replay, key)
        elif key in _STEPS:
            self._move_cursor(*_STEPS[key])
        elif key in _DIGITS or (is_column and key.isupper()):
            self._type(key.lower())
        else:
            return False
        return True

    def _take_as_column(self, letter: _Letter) -> None:
        """Undo what a letter did as a command, now that it has turned out to begin a name."""
        match = self._match
        if letter.toggled and letter.toggled != "mark" and not self._notice:
            self._perform(letter.toggled)
        if match.replay:
            match.replay.step, match.replay.variation = letter.place
        self._catch_up()
        self._clear()
        self._typed = letter.key.lower()

    def _perform(self, action: str) -> None:
        match, typed, showed_help = self._match, self._typed, self._shows_help
        self._clear()
        if action == "help":
            self._shows_help = not showed_help
        elif action == "hints":
            self._shows_hints = not self._shows_hints
        elif action == "quit":
            if self._on_quit:
                self._on_quit(match.game)
        elif action != "mark":
            message = match.perform(action)
            self._catch_up()
            self._notice = message
        elif not showed_help:
            self._mark(typed)

    def _mark(self, typed: str) -> None:
        match = self._match
        if match.menu:
            match.choose()
        elif typed.isalpha() and not match.rules.gravity:
            self._typed = typed  # the row is still to come
        elif match.replay and not (match.replay.variation or typed):
            match.replay.go(1)
        else:
            match.play(match.read(typed) if typed else self._cursor)

    def _escape(self) -> bool:
        """Close whatever was opened last, and return whether anything was open."""
        match = self._match
        if self._typed or self._shows_help:
            self._clear()
        elif match.menu:
            match.menu = match.menu.previous
        elif match.replay:
            self._perform("try" if match.replay.variation else "review")
        else:
            return False
        return True

    def _steer_menu(self, menu: Menu, key: str) -> bool:
        if key not in _STEPS and key not in _JUMPS:
            return False
        self._clear()
        down, right = _STEPS.get(key) or (_JUMPS[key], 0)
        menu.move(down)
        if right > 0:
            self._match.choose()
        elif right < 0 and menu.previous:
            self._match.menu = menu.previous
        return True

    def _steer_review(self, replay: Replay, key: str) -> None:
        self._clear()
        down, right = _STEPS.get(key) or (0, _JUMPS[key])
        if down:
            replay.go_to_turning_point(down)
        else:
            replay.go(right)

    def _move_cursor(self, down: int, right: int) -> None:
        self._clear()
        rules = self._match.rules
        row, col = place_of(rules, self._cursor)
        rows = 1 if rules.gravity else rules.rows // rules.layers
        cols = rules.cols if rules.gravity else rules.cols * rules.layers
        if 0 <= row + down < rows and 0 <= col + right < cols:
            self._cursor = cell_at(rules, row + down, col + right)

    def _type(self, key: str) -> None:
        """Take a column's letter or a digit. Where each move has a digit, that plays it at once."""
        match, rules, typed = self._match, self._match.rules, self._typed
        self._clear()
        if key not in _DIGITS:
            self._typed = key
            self._cursor += ord(key) - ord("a") - self._cursor % rules.cols
        elif has_digit_keys(rules):
            self._cursor = match.read(key)
            match.play(self._cursor)
        else:
            typed = "" if rules.gravity and typed.isalpha() else typed
            self._typed = with_digit(typed, key, match.labels, rules)
            self._cursor = match.read(self._typed)

    def _move_at(self, y: int, x: int) -> int | None:
        rules, layout = self._match.rules, self._layout(self._position())
        if rules.gravity and y < sum(layout.rows.span(layout.rows.shown)):
            y = layout.rows.position(layout.rows.shown.start)  # labels and lines count too
        cells = (cell for cell, box in layout.cells().items() if box.holds(y, x))
        return next((cell % rules.move_count for cell in cells), None)

    def _clear(self) -> None:
        self._typed = self._notice = self._question = ""
        self._shows_help = False

    # Following the position

    @property
    def _box(self) -> Box:
        return Box(0, 0, *self.window.getmaxyx())

    def _catch_up(self) -> None:
        """Drop what belongs to an earlier position, and start the analysis of this one."""
        match, board = self._match, self._match.shown_board
        if board != self._board_seen:
            self._notice = ""
            if board.rules is not self._board_seen.rules:
                self._cursor, self._typed, self._letter = self._first_cursor(), "", None
            elif board.rules.block_size and self._cursor not in board.legal_moves:
                self._cursor = self._cursor if self._typed else self._first_cursor()
            self._board_seen = board
        is_persons_turn = match.replay or board.turn not in match.agents
        is_wanted = self._shows_hints and is_persons_turn and not (board.is_over or match.closed)
        before = self._analysis
        if self._analysis and not (is_wanted and self._analysis.board == board):
            self._analysis.job.cancel()
            self._analysis = None
        if is_wanted and not self._analysis:
            self._analysis = Analysis(board, _ANALYSIS_SECONDS, match.think)
        if self._analysis is not before:
            self._collect()
        if not match.replay or not match.replay.job.is_done():
            self._progress = self._progress._replace(is_reviewing=bool(match.replay))

    def _collect(self) -> None:
        analysis, replay = self._analysis, self._match.replay
        is_reviewing = bool(replay and not replay.job.is_done())
        if analysis:
            is_proving = not analysis.job.is_done()  # read first, so that no last hint is missed
            self._progress = _Progress(analysis.hints, analysis.advice, is_proving, is_reviewing)
        else:
            self._progress = _Progress(is_reviewing=is_reviewing)

    def _first_cursor(self) -> int:
        """Return the first cell on 3×3, and elsewhere the legal move amid all the others."""
        rules, moves = self._match.rules, self._match.shown_board.legal_moves
        if has_numbered_cells(rules) or not moves:
            return 0
        places = {move: complex(*divmod(move, rules.cols)) for move in reversed(moves)}
        middle = sum(places.values()) / len(moves)
        return min(places, key=lambda move: round(abs(places[move] - middle), 6))

    # What is drawn

    def _position(self) -> Position:
        match, replay, board = self._match, self._match.replay, self._match.shown_board
        is_stepping = replay and not replay.variation
        game = replay.variation or replay.game if replay else match.game
        moves = game.moves[: replay.step] if replay and is_stepping else game.moves
        hints, advice = self._progress.hints, self._progress.advice
        cell_of = partial(cell_for, board)
        has_cursor = self.focused and (self._typed or not is_stepping)
        position = Position(
            board,
            match.labels,
            match.is_lost(board),
            last_cell=last_cell_of(board, moves[-1]) if moves else None,
            cursor=cell_of(self._cursor) if has_cursor else None,
            hints=None if hints is None else {cell_of(move): hint for move, hint in hints.items()},
            starred=cell_of(advice.move) if advice else None,
        )
        return _with_verdicts(position, replay) if replay and is_stepping else position

    def _layout(self, position: Position) -> Layout:
        """Where the window holds only part of the board, follow each new move and the cursor."""
        new_move = None if position.last_cell == self._followed else position.last_cell
        wanted = [cell for cell in (new_move, position.cursor) if cell is not None]
        layout = arrange(
            self._match.rules,
            self._box,
            panel=self._has_panel,
            is_wordy=bool(self._match.replay),
            corner=self._corner,
            wanted=wanted,
        )
        self._corner = layout.rows.shown.start, layout.cols.shown.start
        self._followed = position.last_cell
        return layout

    def _status(self, layout: Layout, position: Position) -> Status:
        match, replay, findings = self._match, self._match.replay, self._findings()
        message = self._message()
        if match.save and match.save.problem:
            problem = f"({escaped(match.save.problem)})"
            return Status([message or match.status(), problem], is_urgent=True)
        if message:
            return Status([message], is_urgent=True)
        if match.failure:
            return Status([match.failure, "(Enter asks again)"], ColorPair.BAD, is_urgent=True)
        if replay and not replay.variation:
            comment = replay.comment(replay.step, match.labels)
            return Status([match.status(), *filter(None, [findings]), *comment])
        if position.board.is_over:
            return Status([match.status()], position.result_color)
        if findings:
            return Status([f"{match.status()}.", findings])
        if match.game.moves and not (layout.panel or replay):
            both = f"{match.entry(match.game, len(match.game.moves))}  {match.status()}"
            return Status([longest_within(layout.status.width, both, match.status())])
        return Status([match.status()])

    def _message(self) -> str:
        """Return the answer to what the player has just typed, if it needs one."""
        rules = self._match.rules
        if self._question:
            return f"{ACTIONS[self._question].question} y confirms, and any other key cancels."
        if self._notice or not self._typed:
            return self._notice
        if self._typed.isalpha() and not rules.gravity:
            return f"Column {self._typed}: now type the row"
        name = self._match.labels.label(self._cursor, rules)
        return f"{'Column' if rules.gravity else 'Cell'} {name}: Enter marks it"

    def _findings(self) -> str:
        """Return the engine's move, and how far the hints are proved."""
        analysis, (hints, advice, is_proving, _) = self._analysis, self._progress
        if analysis is None or hints is None:
            return ""
        if analysis.job.failure:
            return f"The analysis stopped: {analysis.job.failure}"
        parts = [analysis.describe(advice, self._match.labels)] if advice else []
        moves = len(analysis.board.legal_moves)
        if len(hints) < moves or is_proving:
            parts.append(f"({len(hints)} of {moves} proved{'...' if is_proving else ''})")
        return " ".join(parts)


def _with_verdicts(position: Position, replay: Replay) -> Position:
    """Add the mistakes so far, and the moves that were better than the last one."""
    verdicts = replay.turning_points
    signs = replay.signs()
    mistakes = [n for n, sign in signs.items() if sign == "?" and n <= replay.step]
    position = position._replace(
        mistakes=[cell_for(verdicts[n].board, verdicts[n].move) for n in mistakes]
    )
    verdict = verdicts.get(replay.step)
    if verdict is None or not verdict.good_moves or position.hints is not None:
        return position
    better = [cell_for(verdict.board, move) for move in verdict.good_moves]
    if verdict.before is None:  # it is only the engine's opinion
        return position._replace(starred=better[0])
    return position._replace(good_cells=better)


def _checked_colors(colors: Mapping[str, int]) -> dict[str, int]:
    if not isinstance(colors, Mapping):
        raise TypeError("colors must map parts to colour numbers, as in {'x': curses.COLOR_RED}")
    checked = {}
    for part, color in colors.items():
        if (name := str(part).lower()) not in DEFAULT_COLORS:
            raise ValueError(f"colors has the keys x, o and cursor, not {short_repr(part)}")
        checked[name] = at_least(-1, color, f"the colour of {name}")
    return checked
