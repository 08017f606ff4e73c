"""The public names and options, and the direction of imports."""

import ast
import inspect
import re
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import get_origin

import pytest

from ttt import agents
from ttt.cli import main

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "ttt").rglob("*.py"))
}
PUBLIC_MODULES = [
    name
    for name, path in sorted(SOURCES.items())
    if "._" not in name
    and not name.endswith(".chosen")
    and "\n__all__ = " in path.read_text(encoding="utf-8")
]
SUBCOMMANDS = "analyze audit bench gomocup review simulate tournament verify --version"
COMMANDS = ["ttt", *(f"ttt {name}" for name in SUBCOMMANDS.split())]


def is_class(value):
    return inspect.isclass(value) and not get_origin(value)  # Python 3.10 takes an alias for one


def exports():
    """Yield each public name with its value, and with the members that this package defines."""
    seen = set()
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}", value
            if is_class(value) and value not in seen:
                seen.add(value)
                yield from members(name, value)
    yield from members("agents.random()", type(agents.random()))
    yield from members("agents.engine()", type(agents.engine()))
    yield from members("agents.careless()", type(agents.careless("easy", 0)))
    yield from members("agents.adapt()", type(agents.adapt(max)))
    yield from members("agents.batched()", type(agents.batched(max)))
    with agents.gomocup([sys.executable, "-c", ""]) as outside:
        yield from members("agents.gomocup()", type(outside))


def members(owner, kind):
    hidden_bases = [base for base in kind.__bases__ if base.__module__.startswith("ttt.backends")]
    names = {name for base in (kind, *hidden_bases) for name in vars(base)}
    for name in sorted({*names, *getattr(kind, "__members__", ())}):
        if not name.startswith("_") or name == "__call__":
            yield f"{owner}.{name}", getattr(kind, name)


def described(name, value):
    if is_class(value) and issubclass(value, Exception | int):
        return f"{name} < {value.__bases__[0].__name__}"
    if not callable(value) or inspect.isbuiltin(value) or get_origin(value):
        return f"{name} = {int(value)}" if isinstance(value, int) else name
    parameters = inspect.signature(value).parameters.values()
    signature = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f"{name}{signature}".replace("self, /", "self")  # as a method in C has it


def options(command):
    with redirect_stdout(StringIO()) as said, suppress(SystemExit):
        main([*command.split()[1:], "--help"])
    listed = re.findall(r"(?m)^  (--[a-z-]+)", said.getvalue())
    return f"$ {command}: {' '.join(sorted(listed))}"


@cache
def surface():
    return [*(described(name, value) for name, value in exports()), *map(options, COMMANDS)]


@pytest.mark.rl
def test_the_public_names_are_those_listed():
    """``python tests/test_surface.py`` prints the list."""
    assert surface() == (ROOT / "tests" / "public-names.txt").read_text().splitlines()


@pytest.mark.rl
@pytest.mark.once
def test_the_source_of_every_public_class_can_be_shown():
    for name, value in exports():
        if is_class(value):
            assert f"class {value.__name__}" in inspect.getsource(value), name


@cache
def statements_of(module):
    tree = ast.parse(SOURCES[module].read_text(encoding="utf-8"))
    return [node for node in ast.walk(tree) if isinstance(node, ast.Module | ast.stmt)]


@cache
def written_docstrings():
    kinds = ast.Module | ast.ClassDef | ast.FunctionDef
    nodes = [node for name in SOURCES for node in statements_of(name) if isinstance(node, kinds)]
    return {ast.get_docstring(node) for node in nodes} - {None}


@pytest.mark.rl
@pytest.mark.once
def test_every_public_name_has_a_docstring():
    """One that Python inherits or makes up, as for a named tuple, does not count."""
    everything = [*exports(), *((name, import_module(name)) for name in PUBLIC_MODULES)]
    for name, value in everything:
        kinds = inspect.isfunction, is_class, inspect.ismodule
        if any(is_a(inspect.unwrap(value)) for is_a in kinds) or isinstance(value, property):
            assert inspect.cleandoc(value.__doc__ or "") in written_docstrings(), name


LAYERS = [
    r"checker|errors|_runtime(?!\.upgrades)\b.*",
    r"player|states|geometry|rules|moves|referee|reachability|_formats(\.notation|\.text)?",
    r"backends\b.*",
    r"board|game|core|encodings|variants\b.*",
    r"(_render|_formats(?!$|\.notation$|\.text$))\b.*",
    r"(solver|proof)\b.*",
    r"agents\b.*",
    r"(_hosting|auditing|simulation|batch)\b.*",
    r"(envs|tui|_runtime\.upgrades)\b.*",
    r"cli\b.*|__main__",
]


def layer_of(module):
    (layer,) = (i for i, names in enumerate(LAYERS) if re.fullmatch(rf"ttt\.({names})", module))
    return layer


def imports_of(module, only_on_loading=False):
    """Python runs the others later, as `Board.parse` loads the parser, or never."""
    statements = statements_of(module)
    for node in statements[0].body if only_on_loading else statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (prefix + alias.name for alias in node.names)


def modules_used_by(module, only_on_loading=True):
    names = imports_of(module, only_on_loading)
    homes = {name if name in SOURCES else name.rpartition(".")[0] for name in names}
    return (homes & SOURCES.keys()) - {"ttt"}


@pytest.mark.once
def test_imports_point_one_way():
    for module in SOURCES.keys() - {"ttt"}:
        for name in imports_of(module):
            if "_native" in name or name.startswith("cffi"):
                assert module.startswith("ttt.backends.c"), module
        for home in modules_used_by(module):
            assert layer_of(home) <= layer_of(module), f"{module} imports {home}"


@pytest.mark.once
def test_no_imports_run_in_a_circle():
    uses = {module: modules_used_by(module) for module in SOURCES.keys() - {"ttt"}}
    assert set(TopologicalSorter(uses).static_order()) == uses.keys()


@pytest.mark.once
def test_no_package_reaches_into_the_private_modules_of_another():
    for module in SOURCES:
        for home in modules_used_by(module, only_on_loading=False):
            package, _, name = home.rpartition(".")
            if name.startswith("_") and package != "ttt" and module != "ttt.backends.chosen":
                assert module.startswith(package), f"{module} imports {home}"


if __name__ == "__main__":
    print(*surface(), sep="\n")
