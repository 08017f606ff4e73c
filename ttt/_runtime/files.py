"""Writes a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


def require_replaceable(path: str | os.PathLike[str]) -> None:
    """Raise `OSError` for a folder, a pipe, a device or a file that is read-only."""
    # Asked first, since another writer may make the file between two looks.
    if os.path.exists(path) or os.path.exists(os.path.realpath(path)):  # "" is this folder
        if not os.path.isfile(path):
            raise OSError(errno.EINVAL, "it is not an ordinary file", os.fspath(path))
        open(path, "r+b").close()


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a draft, which takes the file's place in one step if the block ends well."""
    target = os.path.realpath(path)  # a link stays a link
    draft = os.path.join(os.path.dirname(target), f".ttt-{os.urandom(6).hex()}.tmp")
    require_replaceable(path)
    try:
        with open(draft, "xb") as file:
            with suppress(OSError):  # there may be no file yet, or no modes on this disk
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)
