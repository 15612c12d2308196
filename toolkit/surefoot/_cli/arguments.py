"""Argument parsing that subcommands share."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from surefoot._demo.course import course_mesh
from surefoot._geometry.shapes import Mesh
from surefoot._levels import load_mesh


class UsageError(Exception):
    """The command line is wrong."""


class Parser(argparse.ArgumentParser):
    """Raises its errors, where argparse would print a paragraph of usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see '{self.prog} --help'")


def within(kind: type[int] | type[float], low: float, high: float) -> Callable[[str], float]:
    """An argument type for an `int` or a `float` from `low` to `high`."""
    wanted = (
        f"a whole number from {low:,} to {high:,}" if kind is int else f"a number from {low:g} to {high:g}"
    )

    def parse(text: str) -> float:
        try:
            if low <= (value := kind(text)) <= high:
                return value
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {text!r}")

    return parse


def add_level_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "level",
        nargs="?",
        metavar="LEVEL",
        help="an OBJ, glTF, GLB, STL, PLY or Collada file (default: a built-in obstacle course)",
    )
    parser.add_argument(
        "--scale",
        type=within(float, 1e-6, 1e6),
        default=1.0,
        help="multiplies the level's coordinates: 0.01 for one in centimetres (default: 1)",
    )
    parser.add_argument(
        "--up",
        type=str.lower,
        choices=("y", "z"),
        help="the level file's up axis (default: the one that it states, or else y)",
    )


def chosen_level(options: argparse.Namespace) -> Mesh:
    """The level that `add_level_arguments` asked for, in metres and turned so that y is up."""
    if options.level is None:
        return course_mesh(options.scale)
    return load_mesh(options.level, options.scale, from_up=options.up, to_up="y")
