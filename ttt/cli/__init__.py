"""The ``ttt`` command. Each subcommand is a module with ``configure`` and ``run``."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ttt import __version__, backends
from ttt._runtime.checks import short_repr
from ttt._runtime.process import signals_as_exits
from ttt.cli._arguments import GAMES, Parser
from ttt.cli._output import complain, flush_or_discard, is_closed_pipe

__all__ = ["main"]

_COMMANDS = {
    "analyze": "solve a position, or a file of them",
    "review": "show the mistakes in a game",
    "audit": "grade bots on every position",
    "simulate": "play two bots against each other",
    "tournament": "play several bots against each other, and rate them",
    "verify": "check a certificate of who wins",
    "gomocup": "be an engine for a Gomocup match manager",
    "bench": "time C beside Python",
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
            flush_or_discard(sys.stdout)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if isinstance(error, OSError) and is_closed_pipe(error):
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
    games = {**GAMES, "FILE.py:CLASS": "a game of your own"}
    parser = Parser(
        "ttt",
        "Play tic-tac-toe and its relatives, solve their positions, and grade bots.\n\ngames:"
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
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    if words and words[0] in _COMMANDS:
        command, parser = import_module(f"ttt.cli._{words[0]}"), commands.choices[words[0]]
        command.configure(parser)
        return int(command.run(parser.parse_words(words[1:])))
    if "--version" in words:
        return _show_version(words)
    return _start_game(parser, words)


def _start_game(parser: Parser, words: list[str]) -> int:
    from ttt.cli import _play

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
