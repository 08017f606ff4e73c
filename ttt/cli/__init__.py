"""The ``ttt`` command. Each subcommand is a module with ``configure`` and ``run``."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ttt._runtime.checks import short_repr
from ttt._runtime.process import signals_as_exits
from ttt.cli._arguments import Parser
from ttt.cli._output import complain, discard, is_closed_pipe

__all__ = ["main"]

_COMMANDS = {
    "analyze": "show the result of each move on a board, or solve a file of boards",
    "verify": "check a certificate of who wins",
    "review": "show the mistakes in a game",
    "audit": "grade agents on every position",
    "simulate": "play two agents against each other",
    "tournament": "play several agents against each other, and rate them",
    "gomocup": "be an engine for a Gomocup match manager",
    "bench": "time C beside Python",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line. Return 0, or 1 for bad input, or 130 on Ctrl-C; bad usage exits 2."""
    _prepare_streams()
    status = 0
    try:
        try:
            with signals_as_exits():
                status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        complain("there is not enough memory")
    except (ValueError, ModuleNotFoundError) as error:
        complain(str(error))
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            discard(sys.stdout)
        if is_closed_pipe(error):
            return status
        complain(": ".join(filter(None, [error.filename, error.strerror or str(error)])))
    else:
        return status
    return 1


def _dispatch(words: list[str]) -> int:
    if words and words[0] in _COMMANDS:
        name = words.pop(0)
        summary = _COMMANDS[name]
        parser = Parser(f"ttt {name}", f"{summary[0].upper()}{summary[1:]}.")
    elif "--version" in words:
        name = "version"
        parser = Parser("ttt", "Show the version, the backend and the vector instructions.")
    else:
        name = "play"
        parser = Parser("ttt", "Play tic-tac-toe.", epilog=_list_of_commands())
        if words and not words[0].startswith("-"):
            parser.error(
                f"there is no command {short_repr(words[0])}; choose from {', '.join(_COMMANDS)}"
            )
    command = import_module(f"ttt.cli._{name}")
    command.configure(parser)
    status: int = command.run(parser.parse_words(words))
    return status


def _list_of_commands() -> str:
    commands = {**_COMMANDS, "--version": "show the version and the backend"}
    rows = "".join(f"\n  ttt {name:<12}{summary}" for name, summary in commands.items())
    return f"other commands, each with its own --help:{rows}"


def _prepare_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
        elif name == "stdout" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
