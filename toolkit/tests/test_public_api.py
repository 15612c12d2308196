"""What is listed in `public_api.txt` is promised for good. Add lines to it; never change or remove one.

Run this file as a script to print the present list.
"""

import dataclasses
import enum
import inspect
import types
from pathlib import Path

import numpy as np

import surefoot
import surefoot.backend
from surefoot._cli import _parser
from surefoot._plugins.config import KEYS


def parameters(function):
    signature = inspect.signature(function)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name not in ("self", "cls")
    ]
    return str(inspect.Signature(bare)).replace("(x=0.3, y=0.9, z=0.3)", "(0.3, 0.9, 0.3)")


def class_lines(name, cls):
    if issubclass(cls, enum.Enum):
        return [f"{name}.{member.name} = {member.value!r}" for member in cls]
    if issubclass(cls, Exception):
        return [f"{name}: {', '.join(base.__name__ for base in cls.__bases__)}"]
    lines = [name + (parameters(cls) if cls.__name__ not in RESULTS else "")]
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    ours = {member for base in cls.__mro__ if base.__module__.startswith("surefoot") for member in vars(base)}
    for member in sorted(member for member in {*fields, *ours} if not member.startswith("_")):
        value = inspect.getattr_static(cls, member, None)
        if isinstance(value, (types.FunctionType, classmethod)):
            lines.append(f"{name}.{member}{parameters(getattr(cls, member))}")
        else:
            lines.append(f"{name}.{member}{' (assignable)' if getattr(value, 'fset', None) else ''}")
    return lines


RESULTS = {
    "CharacterState", "Contact", "Event", "FrameEvents", "Ground", "Grounds", "Group", "Hit", "Hits", "Member",
    "Pose", "Poses", "Shape", "ShapeData", "Snapshot",
}  # fmt: skip
"""Users are given these and do not make them, so their constructors are no promise."""


def present():
    lines = []
    for module in (surefoot, surefoot.backend):
        for short in sorted(module.__all__):
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            if isinstance(value, type):
                lines += class_lines(name, value)
            elif isinstance(value, np.dtype):
                lines += [f"{name}[{field!r}]: {value[field]}" for field in value.names]
            else:
                lines.append(name + (parameters(value) if inspect.isfunction(value) else ""))
    (commands,) = (action.choices for action in _parser()._actions if action.dest == "command")
    for command, parser in commands.items():
        lines += [
            f"surefoot {command} {(action.option_strings or [action.dest])[-1]}" for action in parser._actions
        ]
    return lines + [f"config key {key}" for key in KEYS]


def test_the_public_names_and_signatures_are_the_promised_ones():
    assert present() == Path(__file__).with_name("public_api.txt").read_text().splitlines()


def test_nothing_else_looks_public():
    for module in (surefoot, surefoot.backend):
        assert {name for name in vars(module) if not name.startswith("_")} - {"backend"} == set(
            module.__all__
        )


if __name__ == "__main__":
    print(*present(), sep="\n")
