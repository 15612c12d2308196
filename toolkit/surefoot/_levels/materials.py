"""The materials of a level's faces, kept as runs, since files give them to many faces at once."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from surefoot._geometry.materials import NO_MATERIAL
from surefoot._levels.arrays import Ints

Runs: TypeAlias = Sequence[tuple[str, int]]
"""A material's name and how many faces in a row have it, for all faces or for none. An empty name is no material."""


def repeated(runs: Runs, copies: int) -> Runs:
    """The runs of so many copies of a surface."""
    return [(runs[0][0], runs[0][1] * copies)] if len(runs) == 1 else list(runs) * copies


def indexed(runs: Runs) -> tuple[list[str], Ints | None]:
    """The names that some face has, in the order of their first use, and an index into them for each face."""
    names = list(dict.fromkeys(name for name, count in runs if name and count))
    if not names:
        return [], None
    numbers = {name: number for number, name in enumerate(names)}
    return names, np.repeat(
        [numbers.get(name, NO_MATERIAL) for name, _ in runs], [count for _, count in runs]
    )
