"""Line mode: the game for pipes, and for terminals that curses cannot drive."""

from collections.abc import Iterator
from typing import Any, TextIO

from ttt._runtime.checks import escaped
from ttt._runtime.process import is_terminal
from ttt.errors import IllegalMoveError
from ttt.player import Player
from ttt.tui._hints import Analysis
from ttt.tui._job import Job
from ttt.tui._replay import Replay
from ttt.tui.command_match import CommandMatch
from ttt.tui.match import Match

_LONGEST_LINE = 64 * 1024
_PAGE_WIDTH = 80
_ANALYSIS_SECONDS = 5.0
_WAIT_SECONDS = 0.1  # on Windows, Ctrl-C does not interrupt a wait
_MOST_CELLS_LISTED = 64
_COMMANDS = (
    "r restarts, u takes back a turn, a shows each move's result, q quits,\n"
    "o changes the opponent, v shows the mistakes of a finished game"
)


def play_lines(match: CommandMatch, source: TextIO, out: TextIO) -> None:
    """Play the words of `source`, until it ends or says ``q``."""

    def say(lines: Iterator[str]) -> None:
        try:
            for line in lines:
                print(line, file=out)
        except IllegalMoveError as refusal:
            print(f"{refusal}.", file=out)

    try:
        print(f"{match.goal} wins. Type {match.keys.choices()}; ? is help.", file=out)
        say(_rest_of_turn(match))
        while line := _read_line(match, source, out):
            for word in _words(match, line):
                if word.lower() in ("q", "quit"):
                    return
                say(_obey(match, word))
    finally:
        match.close()


def _read_line(match: Match, source: TextIO, out: TextIO) -> bytes:
    prompt = "v reviews, r plays again, q quits" if match.board.is_over else match.status()
    interactive = is_terminal(source)
    print(f"{prompt}: " if interactive else "", end="", file=out, flush=True)
    line = source.buffer.readline(_LONGEST_LINE + len(b"\r\n"))
    if len(line.removesuffix(b"\n").removesuffix(b"\r")) > _LONGEST_LINE:
        raise ValueError("a line of moves is at most 64 KiB")
    if interactive and not line:
        print(file=out)
    return line


def _words(match: Match, line: bytes) -> Iterator[str]:
    for word in line.decode("utf-8-sig", "replace").split():
        if match.keys.are_single_digits and word.isascii() and word.isdigit():
            yield from word
        else:
            yield word


def _obey(match: CommandMatch, word: str) -> Iterator[str]:
    """Do what a word asks, and yield what there is to say."""
    command = word.lower()
    if command in ("?", "help"):
        yield f"A move is {match.keys.choices()}.\n{_COMMANDS}."
        return
    if command in ("a", "v"):
        yield from _hints(match) if command == "a" else _mistakes(match)
        return
    if command == "o":
        yield escaped(match.change_opponent())
    elif command in ("r", "restart"):
        match.restart()
        score = match.score()
        wins = ", ".join(f"{match.name(side)} {score[side]}" for side in Player)
        yield f"Score: {wins}, drawn {score[None]}"
    elif command in ("u", "undo"):
        match.undo()
    else:
        match.play(_move(match, word))
    yield from _rest_of_turn(match)


def _move(match: Match, word: str) -> int:
    try:
        return match.keys.move(word)
    except IllegalMoveError as refusal:
        raise IllegalMoveError(f"{refusal}: type {match.keys.choices()}") from None


def _rest_of_turn(match: CommandMatch) -> Iterator[str]:
    while match.agent_is_due:
        if match.advance(_WAIT_SECONDS):
            yield match.failure or match.entry(match.marked_cells[-1])
    diagram = _under_labels if match.keys.columns else _with_numbers
    yield from ["", *diagram(match), ""]
    if match.save_failure:
        yield f"Warning: {escaped(match.save_failure)}"
    if match.board.is_over:
        yield match.status()


def _with_numbers(match: Match) -> list[str]:
    """Return the marks, and beside them (or below, if that is too wide) the free cells' keys."""
    board, labels = match.board, match.keys.labels
    marks = str(board).splitlines()
    if board.is_over:
        return marks
    width, cols = len(labels[-1]), board.rules.cols
    free = [("." if board[cell] else label).rjust(width) for cell, label in enumerate(labels)]
    keys = [" ".join(free[start : start + cols]) for start in range(0, len(free), cols)]
    rows = [f"{left}     {right}" for left, right in zip(marks, keys, strict=True)]
    return rows if len(rows[0]) <= _PAGE_WIDTH else [*marks, "", *keys]


def _under_labels(match: Match) -> list[str]:
    """Return the marks, the last in brackets, under the columns' labels and beside the rows'."""
    width = len(match.keys.columns[-1])
    rows = [f" {row} ".replace(" ", " " * width) for row in str(match.board).splitlines()]
    if match.last_cell is not None:
        y, x = divmod(match.last_cell, match.board.rules.cols)
        at = (width + 1) * x + width
        rows[y] = f"{rows[y][: at - 1]}[{match.board.turn.other}]{rows[y][at + 2 :]}"
    rows.insert(0, "".join(label.rjust(width + 1) for label in match.keys.columns))
    if match.keys.has_coordinates:
        rows = [f"{number or '':2}{row}" for number, row in enumerate(rows)]
    return [row.rstrip() for row in rows]


def _hints(match: Match) -> Iterator[str]:
    match.require_unfinished()
    analysis = Analysis(match.board, _ANALYSIS_SECONDS, match.think)
    _wait_for(analysis.job)
    if analysis.advice:
        yield match.advice(analysis.advice)
    labels_by_result: dict[str, list[str]] = {}
    for move in match.board.legal_moves:
        hint = analysis.hints.get(move)
        result = hint.wordings()[0] if hint else "not proved"
        labels_by_result.setdefault(result, []).append(match.keys.labels[move])
    for result, labels in labels_by_result.items():
        too_many = len(labels) > _MOST_CELLS_LISTED
        yield f"{result}: {f'{len(labels)} cells' if too_many else ' '.join(labels)}"
    if analysis.job.failure:
        yield f"The analysis stopped: {analysis.job.failure}"


def _mistakes(match: Match) -> Iterator[str]:
    replay = Replay(match)
    _wait_for(replay.job)
    yield from map(replay.comment, replay.turning_points)
    yield replay.summary()


def _wait_for(job: Job[Any]) -> None:
    while not job.done.wait(_WAIT_SECONDS):
        pass
