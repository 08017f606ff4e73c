"""The ``ttt`` command: which subcommand runs, how it fails, and what it says meanwhile."""

import errno
import io
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TextIO

from ttt import __version__, backends
from ttt._runtime.checks import escaped, short_repr
from ttt._runtime.control import watching
from ttt._runtime.process import signals_as_exits
from ttt.cli._arguments import Parser

__all__ = ["main"]

# The module of each command, which has ``configure_NAME`` and ``NAME_command``, and its summary.
_COMMANDS = {
    "analyze": ("_analyze", "solve a position, or a file of them"),
    "review": ("_review", "show the mistakes in a game"),
    "audit": ("_audit", "grade bots on every position"),
    "simulate": ("_matches", "play two bots against each other"),
    "tournament": ("_matches", "play several bots against each other, and rate them"),
    "verify": ("_verify", "check a certificate of who wins"),
    "gomocup": ("_gomocup", "be an engine for a Gomocup match manager"),
    "bench": ("_bench", "time C beside Python"),
}

_SPARE_BYTES = 8 << 20
_NO_MEMORY = "there is not enough memory"
_SHORTAGES = {
    errno.ENOMEM: _NO_MEMORY,
    errno.EMFILE: "too many files are open; raise the limit, as with ulimit -n",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code: 0, 1 for bad input, or 130 after Ctrl-C.

    Wrong options raise `SystemExit` with 2.
    """
    try:
        _prepare_streams()
        try:
            with signals_as_exits():
                return _dispatch(list(sys.argv[1:] if argv is None else argv))
        finally:
            _flush_or_discard(sys.stdout)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if isinstance(error, OSError) and _is_closed_pipe(error):
            return 0
        message = _explain(error)
        if message is None:
            raise
    # By now the failed work has been freed, which leaves memory to say why it failed.
    for line in message.split("\n"):
        complain(line)
    return 1


def _explain(error: Exception) -> str | None:
    """Return what to tell the user, or ``None`` if the error is a bug that needs its traceback."""
    if isinstance(error, MemoryError):
        return _NO_MEMORY
    if isinstance(error, OSError):
        cause = ": ".join(map(str, filter(None, [error.filename, error.strerror or error])))
        return _SHORTAGES.get(error.errno or 0, cause)
    if isinstance(error, ValueError | ModuleNotFoundError):
        return str(error)
    if isinstance(error, RuntimeError) and "start new thread" in str(error):
        return "cannot start a thread; the limit on memory or on processes is too low"
    # The loader reports a shortage in its own words, and numpy wraps those in a page of advice.
    if isinstance(error, ImportError):
        if "failed to map segment" in str(error) or os.strerror(errno.ENOMEM) in str(error):
            return _NO_MEMORY
        if os.strerror(errno.EMFILE) in str(error):
            return _SHORTAGES[errno.EMFILE]
    try:  # a library that could not load a part of itself may fail later, in any way
        bytes(_SPARE_BYTES)
    except MemoryError:
        return _NO_MEMORY
    return None


def _dispatch(words: list[str]) -> int:
    """Load only the module of the command that was named, which keeps start-up quick."""
    if not (words and words[0] in _COMMANDS):
        return _show_version(words) if "--version" in words else _start_game(words)
    name, *options = words
    home, summary = _COMMANDS[name]
    module = import_module(f"ttt.cli.{home}")
    parser = Parser(f"ttt {name}", f"{summary[0].upper()}{summary[1:]}.")
    getattr(module, f"configure_{name}")(parser)
    return int(getattr(module, f"{name}_command")(parser.parse_words(options)))


def _start_game(words: list[str]) -> int:
    from ttt.cli import _play
    from ttt.tui.controls import GAMES

    games = {name: summary for name, (_, summary) in GAMES.items()}
    games["FILE.py:CLASS"] = "A game of your own."
    parser = Parser(
        "ttt",
        "Play tic-tac-toe and its relatives, solve their positions, and grade bots.\n\n"
        "games (ttt alone starts the first):"
        + "".join(f"\n  ttt {name:<20}{summary}" for name, summary in games.items()),
        usage="ttt [GAME] [options]\n       ttt COMMAND [options]",
        add_help=False,
    )
    commands = parser.add_subparsers(
        title="commands, each with its own --help",
        dest="command",
        metavar="ttt COMMAND",
        prog="ttt",
    )
    for name, (_, summary) in _COMMANDS.items():
        commands.add_parser(name, help=summary, description=summary)
    add = parser.add_argument_group("about ttt").add_argument
    add("-h", "--help", action="help", help="show this help")
    add("--version", action="store_true", help="show the version and the backend")
    _play.configure(parser)
    if words and not words[0].startswith("-"):
        if words[0].lower() not in GAMES and ".py:" not in words[0].lower():
            parser.error(
                f"there is no command {short_repr(words[0])}; choose from {', '.join(_COMMANDS)}, "
                f"or a game: {', '.join(GAMES)}"
            )
        if any(word.partition("=")[0] == "--game" for word in words):
            parser.error("name the game only once")
        words = ["--game", *words]
    arguments = parser.parse_words(words)
    if arguments.command:
        parser.error(f"put {arguments.command} before its options")
    return _play.run(arguments)


def _show_version(words: list[str]) -> int:
    import json

    from ttt.backends.chosen import bulk

    parser = Parser("ttt", "Show the version, the backend and the vector instructions.")
    parser.add_argument("--version", action="store_true")
    parser.add_json()
    backend, vector = backends.active(), bulk.vector_instructions()
    if parser.parse_words(words).json:
        print(json.dumps({"version": __version__, "backend": backend, "vector": vector}))
    else:
        print(f"ttt {__version__} (backend: {backend}, vector instructions: {vector})")
    return 0


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        elif name == "stdout" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


# Progress, complaints, and output whose reader has gone

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_UPDATES = 0.1
_ECHO_WIDTH = len("^C")  # a terminal echoes Ctrl-C after the line, which must not wrap
_COUNT_FORMAT = "{n:,} {unit} [{elapsed}]"
_BAR_FORMAT = "{percentage:3.0f}%|{bar}| {n:,} of {total:,} {unit} [{elapsed}, {remaining} left]"


class _StatusLine:
    """The one line of progress, which is wiped before anything else is printed."""

    def __init__(self) -> None:
        self._width = 0

    def show(self, done: int, total: int | None, unit: str, seconds: float) -> None:
        # Both are slow to load. A live tqdm object would also start a thread and make a semaphore.
        from shutil import get_terminal_size

        from tqdm import tqdm

        text = tqdm.format_meter(
            done,
            total or 0,
            seconds,
            ncols=min(get_terminal_size().columns, 80) - 1 - _ECHO_WIDTH,
            ascii=True,
            unit=unit,
            bar_format=_BAR_FORMAT if total and done <= total else _COUNT_FORMAT,
        )
        self._width = max(self._width, len(text))  # first, since Ctrl-C may interrupt the print
        print(f"\r{text:<{self._width}}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            with suppress(OSError):  # the terminal may have hung up
                print(f"\r{'':<{self._width + _ECHO_WIDTH}}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


status_line = _StatusLine()


@contextmanager
def progress(unit: str, total: int | None = None) -> Iterator[None]:
    """Show the work's checkpoints once it has taken a second, if standard error is a terminal."""
    start = time.monotonic()
    due = start + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")

    def update(done: int) -> None:
        nonlocal due
        now = time.monotonic()
        if now >= due:
            due = now + _SECONDS_BETWEEN_UPDATES
            status_line.show(done, total, unit, now - start)

    try:
        with watching(update):
            yield
    finally:
        if time.monotonic() - start >= _QUIET_SECONDS:
            status_line.clear()


def complain(message: str) -> None:
    print_or_discard(f"ttt: {escaped(message)}", sys.stderr)


def warn_of_time(item: str, seconds: float) -> None:
    """Warn at the start of a file, where a default that suits one item adds up to hours."""
    complain(f"each {item} may take up to {seconds:g} s; --time-limit S sets that")


def print_or_discard(text: str, stream: TextIO | None = None) -> None:
    """Print a line, and go on even if its reader has gone, so that the exit code stays true."""
    stream = stream or sys.stdout
    status_line.clear()
    with _discarding_on_error(stream):
        print(text, file=stream, flush=True)


def _flush_or_discard(stream: TextIO) -> None:
    with _discarding_on_error(stream):
        stream.flush()


@contextmanager
def _discarding_on_error(stream: TextIO) -> Iterator[None]:
    """Send the rest of a broken stream nowhere, or Python's last flush would fail again."""
    try:
        yield
    except OSError as error:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if not _is_closed_pipe(error):
            raise


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None  # a name that no file may have is EINVAL too
    return isinstance(error, BrokenPipeError)
