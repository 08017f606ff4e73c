"""Line mode: the game for pipes, and for terminals that curses cannot drive."""

from collections.abc import Iterator
from typing import Any, TextIO

from ttt._formats.options import has_numbered_cells
from ttt._render import allowed_cells
from ttt._render.text import diagram
from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.process import is_terminal
from ttt.board import Board
from ttt.player import Player
from ttt.tui.analysis import Analysis, Job, Replay
from ttt.tui.controls import ACTIONS, Menu, goal_of, is_column_letter, title_of, typed_range
from ttt.tui.match import Match, Refusal

_LONGEST_LINE = 64 * 1024
_ANALYSIS_SECONDS = 5.0
_WAIT_SECONDS = 0.1  # on Windows, Ctrl-C does not interrupt a wait
_MOST_MOVES_LISTED = 64
_STEPS = {"<": -1, ">": 1}
# A move is tried in a review simply by typing it.
_COMMANDS = {name: action for name, action in ACTIONS.items() if name not in ("mark", "try")}


class LineMode:
    """Plays a match with the words of `source`, until that ends or says ``q``."""

    def __init__(self, match: Match, source: TextIO, out: TextIO) -> None:
        self._match, self._source, self._out = match, source, out
        self._question = ""  # the action that waits for a yes

    def play(self) -> None:
        match = self._match
        try:
            self._say(self._position() if match.menu else self._introduction())
            while line := self._read_line():
                for word in self._words(line):
                    self._say(self._obey(word))
                    if match.closed:
                        return
        finally:
            match.close()

    def _say(self, lines: Iterator[str]) -> None:
        try:
            for line in lines:
                print(line, file=self._out)
        except Refusal as refusal:
            print(refusal, file=self._out)

    def _read_line(self) -> bytes:
        is_interactive = is_terminal(self._source)
        print(f"{self._prompt()}: " if is_interactive else "", end="", file=self._out, flush=True)
        line = self._source.buffer.readline(_LONGEST_LINE + len(b"\r\n"))
        if len(line.removesuffix(b"\n").removesuffix(b"\r")) > _LONGEST_LINE:
            raise ValueError("a line of moves is at most 64 KiB")
        if is_interactive and not line:
            print(file=self._out)
        return line

    def _prompt(self) -> str:
        match = self._match
        if match.menu or self._question:
            return "Your choice"
        if match.replay:
            return "< and > step, a move is tried out"
        return "v reviews, r plays again, q quits" if match.board.is_over else match.status()

    def _words(self, line: bytes) -> Iterator[str]:
        for word in line.decode("utf-8-sig", "replace").split():
            is_number = word.isascii() and word.isdigit()
            if is_number and has_numbered_cells(self._match.rules) and not self._match.menu:
                yield from word
            else:
                yield word

    def _obey(self, word: str) -> Iterator[str]:
        """Do what a word asks, and yield what there is to say."""
        match, question = self._match, self._question
        self._question = ""
        # A column's letter may be a move, or half of one, as in "r 5". Its capital is no command.
        is_column = is_column_letter(word, match.rules)
        name = None if is_column and word.isupper() else _action_for(word.lower())
        if question:
            if word.lower() in ("y", "yes"):
                yield from self._perform(question)
            else:
                yield "Nothing has changed."
        elif name and is_column and ACTIONS[name].question:
            self._question = name
            move = word.upper() if match.rules.gravity else f"a name such as {word}1"
            yield f"{ACTIONS[name].question} y confirms. For the column, type {move}."
        elif name and (name != "games" or match.record):
            if is_column and match.rules.gravity:
                yield f"For column {word}, type {word.upper()}."
            yield from self._perform(name)
        elif match.menu:
            yield from self._choose(match.menu, word)
        elif word in _STEPS:
            yield from self._step(_STEPS[word])
        else:
            match.play(match.read(word))
            yield from self._position()

    def _perform(self, name: str) -> Iterator[str]:
        match = self._match
        if name == "quit":
            match.close()
        elif name == "help":
            yield from self._help()
        elif name == "hints":
            yield from self._hints()
        elif name == "review":
            yield from self._mistakes()
        else:
            if message := match.perform(name):
                yield message
            if name == "restart":
                score = match.score()
                wins = ", ".join(f"{match.name(side)} {score[side]}" for side in Player)
                yield f"Score: {wins}, drawn {score[None]}"
            yield from self._position()

    def _choose(self, menu: Menu, word: str) -> Iterator[str]:
        numbers = [str(number + 1) for number in range(len(menu.choices))]
        if word not in numbers:
            raise Refusal(f"{short_repr(word)} is not in the menu: type 1 to {numbers[-1]}.")
        menu.selected = numbers.index(word)
        self._match.choose()
        yield from self._position() if self._match.menu else self._introduction()

    def _step(self, moves: int) -> Iterator[str]:
        """Step through the game. One step past its end, play goes on."""
        match = self._match
        replay = match.replay
        if replay and not replay.variation and replay.step + moves > len(replay.game.moves):
            match.perform("review")
        elif replay:
            replay.go(moves)
        else:
            match.perform("review")
            if match.replay:
                match.replay.go(len(match.game.moves))
                match.replay.go(moves)
        yield from self._position()

    def _introduction(self) -> Iterator[str]:
        match = self._match
        goal = goal_of(match.rules) or title_of(match.rules)
        moves = typed_range(match.labels, match.rules)
        yield f"{goal}. Type {moves}; n is the menu, and ? is help."
        if any(map(match.given_name, Player)):
            yield f"X is {match.name(Player.X)}, and O is {match.name(Player.O)}."
        yield from self._position()

    def _position(self) -> Iterator[str]:
        """Let any agent move, and then show the board, or the menu that is open."""
        match = self._match
        if menu := match.menu:
            yield f"{menu.title}:"
            for number, choice in enumerate(menu.choices, 1):
                name = choice.name.removeprefix(f"{number}. ")  # a record's games have numbers
                yield f"{number:3}  {name}: {choice.explanation}"
            yield "Type a number, or n to close the menu."
            return
        while match.agent_is_due:
            if match.advance(_WAIT_SECONDS):
                yield match.failure or match.entry(match.game, len(match.game.moves))
        replay = match.replay
        yield f"\n{self._diagram(match.shown_board)}\n"
        if match.save and match.save.problem:
            yield f"Warning: {escaped(match.save.problem)}"
        if replay and not replay.variation:
            _wait_for(replay.job)
            yield " ".join([match.status(), *replay.comment(replay.step, match.labels)])
        elif replay or match.board.is_over:
            yield match.status()

    def _diagram(self, board: Board) -> str:
        """Draw the board. Where the rules forbid some free cells, the others are marked."""
        rules, labels = board.rules, self._match.labels
        if has_numbered_cells(rules):
            if board.is_over:
                return str(board)
            keys = {cell: "." for cell in range(rules.cell_count) if cell not in board.legal_moves}
            rows = str(board).splitlines(), diagram(board, labels, keys).splitlines()
            return "\n".join(map("     ".join, zip(*rows, strict=True)))
        allowed = dict.fromkeys(allowed_cells(board), "+")
        text = diagram(board, labels, allowed)
        if allowed:
            text += "\nOnly a cell marked + may be played."
        if rules.gravity and rules.cols <= 9:
            return f"{' '.join(str(col + 1) for col in range(rules.cols))}\n{text}"
        return text

    def _help(self) -> Iterator[str]:
        match = self._match
        yield f"{typed_range(match.labels, match.rules):8}make a move"
        yield f"{'< >':8}step through the game"
        for name, action in _COMMANDS.items():
            if name != "games" or match.record:
                yield f"{action.key:8}{action.description}"

    def _hints(self) -> Iterator[str]:
        match = self._match
        board = match.shown_board
        if board.is_over:
            raise Refusal("The game is over.")
        analysis = Analysis(board, _ANALYSIS_SECONDS, match.think)
        _wait_for(analysis.job)
        if advice := analysis.advice:
            yield analysis.describe(advice, match.labels)
        moves_by_result: dict[str, list[str]] = {}
        for move in board.legal_moves:
            hint = analysis.hints.get(move)
            result = hint.wordings()[0] if hint else "not proved"
            moves_by_result.setdefault(result, []).append(match.labels.label(move, board.rules))
        for result, moves in moves_by_result.items():
            are_many = len(moves) > _MOST_MOVES_LISTED
            yield f"{result}: {len(moves)} cells" if are_many else f"{result}: {' '.join(moves)}"
        if analysis.job.failure:
            yield f"The analysis stopped: {analysis.job.failure}"

    def _mistakes(self) -> Iterator[str]:
        match = self._match
        replay = match.replay or Replay(match.game)
        _wait_for(replay.job)
        for step in replay.turning_points:
            yield " ".join([match.heading(replay, step), *replay.comment(step, match.labels)])
        yield replay.summary()


def _action_for(word: str) -> str | None:
    return next((name for name, action in _COMMANDS.items() if word in (name, action.key)), None)


def _wait_for(job: Job[Any]) -> None:
    while not job.is_done(_WAIT_SECONDS):
        pass
