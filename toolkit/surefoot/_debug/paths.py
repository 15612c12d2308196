"""A level with the paths of characters on it."""

from pathlib import Path

import numpy as np

from surefoot._debug.canvas import new_figure, save
from surefoot._debug.plan import draw_plan, flattened, frame
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Mesh
from surefoot._survey.measures import busy_region, measure


def draw_paths(file: Path, level: Mesh, paths: Floats, *, title: str, up: str) -> None:
    """Save a plan of `level` with (n, samples, 3) paths, which NaN breaks. A dot marks each start.

    The level and the paths have y up; `up` only names the axes as the level's file does.
    """
    figure, measures = new_figure(), measure(level)
    axes = figure.add_subplot()
    draw_plan(axes, measures, up)
    for path in flattened(paths, up):
        axes.plot(*path.T, linewidth=0.8, alpha=0.8, marker="o", markersize=3, markevery=[0])
    region = np.insert(np.array(busy_region(measures)), 1, 0.0, axis=1)
    # Those who fall off at speed fly far, and must not shrink the level to a dot.
    visited = np.clip(paths[np.isfinite(paths).all(axis=2)], measures.low, measures.high)
    frame(axes, np.concatenate([region, visited]), up)
    axes.set_title(f"Paths of {len(paths)} on {title}", parse_math=False)
    save(figure, file)
