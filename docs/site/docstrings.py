"""Prepares the docstrings for the reference. They are written for `help`, without markup."""

import ast
import re

import griffe

EXAMPLE = re.compile(r"^>>> .*(?:\n.+)*", re.MULTILINE)
NAME = re.compile(r"(?<!`)`([\w.]+)`(?!`)")


class PlainDocstrings(griffe.Extension):
    def on_class_members(self, *, cls, **_):
        """Make an attribute of each slot that is described in a dict of ``__slots__``."""
        slots = cls.members.get("__slots__")
        if slots and isinstance(slots.value, griffe.ExprDict):
            for name, text in ast.literal_eval(str(slots.value)).items():
                if text:
                    field = cls.members.get(name) or griffe.Attribute(name, lineno=slots.lineno)
                    field.docstring, field.value = griffe.Docstring(text, parent=field), None
                    cls.set_member(name, field)

    def on_package(self, *, pkg, **_):
        # Board's base is in C, which has no source to read here. Its Python twin stands in.
        board, twin = pkg["board.Board"], pkg["backends.python.base_board.BaseBoard"]
        board.bases, board.members = [], {**twin.members, **board.members}
        board.members["__init__"] = board.members.pop("__new__")
        twin.members = {}  # or they would be marked up twice
        for member in board.members.values():
            member.parent = board
        board["play"].returns = board["canonical"].returns
        for member in defined_in(pkg):
            mark_up(member)
            spell_out_defaults(member)
        for member in defined_in(pkg):  # only now, since the defaults needed these values
            if member.is_attribute and is_computed(member):
                member.value = None


def defined_in(owner):
    yield owner
    for member in owner.members.values():
        if not member.is_alias:
            yield from defined_in(member)


def mark_up(member):
    """Fence the examples in a docstring, and link its names."""
    if member.docstring:
        text = NAME.sub(lambda match: linked(match[1], member), member.docstring.value)
        member.docstring.value = EXAMPLE.sub(r"```pycon\n\g<0>\n```", text)


def spell_out_defaults(member):
    """Show what a default is, and not the name of its constant."""
    if member.is_function:
        for parameter in member.parameters:
            parameter.default = value_of(parameter.default, member.module)
    elif member.is_attribute and "dataclass" in member.parent.labels:
        member.value = value_of(member.value, member.module)


def is_computed(attribute):
    """Return whether its value is code that tells a reader nothing."""
    is_literal = isinstance(attribute.value, str)  # griffe keeps anything else as an Expr
    is_default = "dataclass" in attribute.parent.labels
    return not (is_literal or is_default or str(attribute.annotation) == "TypeAlias")


def value_of(expression, module):
    """Return the expression that a constant was given, or else this one."""
    if not isinstance(expression, griffe.ExprName | griffe.ExprAttribute):
        return expression
    try:
        constant = module.modules_collection[expression.canonical_path]
        return constant.value if constant.parent.is_module else str(expression)
    except (KeyError, AttributeError, griffe.AliasResolutionError):  # it is not ttt's own
        return expression


def linked(name, owner):
    """Return the name as code, which becomes a link if the reference has an entry for it."""
    first, dot, rest = name.partition(".")
    if first in getattr(owner, "parameters", ()):
        return f"`{name}`"
    try:
        target = name if first == "ttt" else owner.resolve(first) + dot + rest
    except griffe.NameResolutionError:
        target = f"ttt.{name}"
    return f'<autoref identifier="{target}" optional>`{name}`</autoref>'
