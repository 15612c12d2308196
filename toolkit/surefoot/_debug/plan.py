"""A level whose up axis is y, seen from above."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from surefoot._geometry.checks import Floats
from surefoot._survey.measures import Measures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STEEP_COLOUR = (0.62, 0.42, 0.36, 1.0)
_WALL_COLOUR = (0.15, 0.15, 0.18, 1.0)
_UPRIGHT = 0.05
"""A triangle whose normal rises less than this is a line from above."""


def flattened(points: Floats, up: str) -> Floats:
    """The picture's coordinates of (..., 3) points, in the axes of a file whose up axis was `up`."""
    return points[..., ::2] * (1, -1 if up == "z" else 1)


def draw_plan(axes: Axes, measures: Measures, up: str) -> None:
    """Floors in grey by height, slopes that are too steep in brown, walls as lines, and no ceilings."""
    from matplotlib import cm, collections, colors

    rise, heights = measures.normals[:, 1], measures.corners[:, :, 1].mean(axis=1)
    # A level with nothing that faces up is wound the other way round.
    rise = rise if (rise > _UPRIGHT).any() else -rise
    shown = np.flatnonzero((rise > -_UPRIGHT) & (measures.areas > 0))
    # Lowest first, and a wall after the floor at its top, which would hide its line.
    shown = shown[np.lexsort((rise[shown] < _UPRIGHT, measures.corners[shown, :, 1].max(axis=1)))]
    greys = colors.LinearSegmentedColormap.from_list("floors", ["0.94", "0.55"])
    shades = cm.ScalarMappable(colors.Normalize(measures.low.y, measures.high.y), greys)
    fills = np.where(measures.walkable[shown, None], shades.to_rgba(heights[shown]), _STEEP_COLOUR)
    edges = np.where(rise[shown, None] < _UPRIGHT, _WALL_COLOUR, fills)
    outlines = list(flattened(measures.corners[shown], up))
    # As vectors, a large level would make an SVG or a PDF of many megabytes.
    axes.add_collection(
        collections.PolyCollection(
            outlines, facecolors=fills, edgecolors=edges, linewidths=0.6, rasterized=True
        )
    )
    axes.figure.colorbar(shades, ax=axes, label="height of the ground, m", shrink=0.6)
    axes.set(aspect="equal", xlabel="x, m", ylabel="y, m" if up == "z" else "z, m")


def frame(axes: Axes, points: Floats, up: str) -> None:
    """Fit the view round (n, 3) points."""
    flat = flattened(points, up)
    margin = 0.02 * np.ptp(flat, axis=0).max() + 0.5
    (left, bottom), (right, top) = flat.min(axis=0) - margin, flat.max(axis=0) + margin
    axes.set_xlim(left, right)
    # Seen from above with x to the right, z runs down the page. Otherwise the level would be mirrored.
    axes.set_ylim((bottom, top) if up == "z" else (top, bottom))
