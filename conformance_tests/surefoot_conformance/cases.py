"""Choose which combinations of a scenario's parameters to run."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

FORMS = ("primitives", "mesh")
HEADINGS = (0, 37, 200)


def combinations(axes: Mapping[str, Sequence[Any]], full: bool) -> list[tuple[Any, ...]]:
    """Every combination; or else the fewest in which each value of each axis comes up, taken side by side."""
    if full:
        return list(itertools.product(*map(dict.fromkeys, axes.values())))
    longest = max(map(len, axes.values()))
    return [tuple(values[k % len(values)] for values in axes.values()) for k in range(longest)]
