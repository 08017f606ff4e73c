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
        board = pkg["board.Board"]
        board.bases = []
        for name, member in pkg["backends.python.base_board.BaseBoard"].members.items():
            if name not in board.members:
                board.set_member(name, member)
        board.members["__init__"] = board.members["__new__"]
        mark_up(pkg)


def mark_up(owner):
    """Fence the examples and link the names, in a docstring and in those of its members."""
    if owner.docstring:
        text = NAME.sub(lambda match: linked(match[1], owner), owner.docstring.value)
        owner.docstring.value = EXAMPLE.sub(r"```pycon\n\g<0>\n```", text)
    for member in owner.members.values():
        if not member.is_alias:
            mark_up(member)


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
