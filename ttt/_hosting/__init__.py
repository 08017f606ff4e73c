"""Loads the bots and the games that a command names, and runs each bot in a process of its own."""

import os
import re
import sys
from importlib.machinery import PathFinder
from types import ModuleType
from typing import NamedTuple

from ttt.rules import Rules


class SourceFile(NamedTuple):
    """A file's absolute `path`, and the `name` of its module, by which pickles find its classes."""

    name: str
    path: str

    @classmethod
    def at(cls, path: str) -> "SourceFile":
        """Name it by its whole path, since a file and a library may share a stem."""
        return cls(re.sub(r"\W", "_", path), os.path.abspath(path))

    def run(self) -> ModuleType:
        module = sys.modules[self.name] = ModuleType(self.name)
        module.__file__ = self.path
        try:
            with open(self.path, "rb") as file:
                exec(compile(file.read(), self.path, "exec"), vars(module))
        except BaseException:
            del sys.modules[self.name]
            raise
        return module


def import_rules_file(path: str) -> ModuleType:
    """Run a file under its stem, so that a bot can import it, unless that means another module."""
    file = SourceFile.at(os.path.abspath(path))
    folder, stem = os.path.split(os.path.splitext(file.path)[0])
    if folder not in sys.path:
        sys.path.append(folder)
    if _is_free(stem, file.path):
        file = file._replace(name=stem)
    return sys.modules.get(file.name) or file.run()


def _is_free(stem: str, path: str) -> bool:
    if stem in sys.modules:
        return getattr(sys.modules[stem], "__file__", None) == path
    if not stem.isidentifier() or stem in sys.stdlib_module_names:
        return False
    found = PathFinder.find_spec(stem)
    return found is None or found.origin in (None, path)


def file_of(rules: Rules) -> SourceFile | None:
    """Return the file that was run to define the rules, or ``None`` if an import finds them."""
    module = sys.modules[type(rules).__module__]
    if module.__spec__ is None and module.__file__:
        return SourceFile(module.__name__, module.__file__)
    return None
