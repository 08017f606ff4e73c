"""Writes a file whole or not at all, and a device or a pipe in place."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, TypeAlias

from ttt._runtime.process import fatal_signals_delayed

FilePath: TypeAlias = str | os.PathLike[str]

_MOST_LINKS = 40


def is_stream(path: FilePath) -> bool:
    """Return whether this is a device, a pipe, or an open descriptor such as ``/dev/stdout``."""
    if _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def require_replaceable(path: FilePath) -> None:
    """Raise `OSError` for a folder, a pipe, a device or a file that is read-only."""
    # Asked first, since another writer may make the file between two looks.
    if os.path.exists(path) or os.path.exists(os.path.realpath(path)):  # "" is this folder
        if not os.path.isfile(path) or is_stream(path):
            raise OSError(errno.EINVAL, "it is not an ordinary file", os.fspath(path))
        open(path, "r+b").close()


@contextmanager
def replacing(path: FilePath) -> Iterator[IO[bytes]]:
    """Yield a draft, which takes the file's place in one step if the block ends well.

    A stream cannot be replaced, so it is written in place.
    """
    if is_stream(path):
        descriptor = _descriptor(path)
        # Opening /dev/stdout by name would lose the shell's place in a file that it redirects to.
        with open(path if descriptor is None else os.dup(descriptor), "wb") as stream:
            yield stream
        return

    import tempfile  # slow to load, and most commands write no file

    require_replaceable(path)
    target = os.path.realpath(path)  # a link stays a link
    with _errors_naming(path):
        # The draft has no name, so however the process ends, it leaves nothing behind.
        draft = tempfile.TemporaryFile(dir=os.path.dirname(target))  # noqa: SIM115
    with draft:
        yield draft
        with _errors_naming(path), fatal_signals_delayed():
            _install(draft, target)


def _install(draft: IO[bytes], target: str) -> None:
    copy = os.path.join(os.path.dirname(target), f".ttt-{os.urandom(6).hex()}.tmp")
    try:
        with open(copy, "xb") as file:
            with suppress(OSError):  # there may be no file yet, or no modes on this disk
                shutil.copymode(target, copy)
            draft.seek(0)
            shutil.copyfileobj(draft, file)
            file.flush()
            os.fsync(file.fileno())
        os.replace(copy, target)
    finally:
        with suppress(OSError):
            os.remove(copy)


@contextmanager
def _errors_naming(path: FilePath) -> Iterator[None]:
    """Report the user's path in an error, and not that of a temporary file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def _descriptor(path: FilePath) -> int | None:
    """Return the descriptor of this process that a path leads to, if it leads to one."""
    name = os.path.abspath(path)
    for _ in range(_MOST_LINKS):
        folder, number = os.path.split(name)
        if number.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(number) if os.path.exists(name) else None
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None
