"""Tell from a level's size and grain whether it is in metres."""

import math
from typing import NamedTuple

import numpy as np

from surefoot._survey.measures import Measures

UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254}

# Each tuple lists the likelier mistakes, then those that nothing in the geometry tells apart from them.
_SHRINKING = (0.01, 0.001), (0.0254,)
_ENLARGING = (100.0, 1000.0), (1 / 0.0254,)

_USUAL_BULK = 12.0
"""The geometric mean of span and grain in a usual level: 100 m across, in triangles of 1.5 m."""


class _Build(NamedTuple):
    """Lengths that change with the unit but not with the up axis or the origin.

    Attributes:
        extent: The longest side of the bounding box.
        span: The same for where the triangles are, which leaves out a vast ground plane.
        grain: The longest edge of the median triangle.
    """

    extent: float
    span: float
    grain: float

    def times(self, factor: float) -> "_Build":
        return _Build(self.extent * factor, self.span * factor, self.grain * factor)

    @property
    def too_large(self) -> bool:
        # A town may be wide and a hall may be coarse, but few levels are both.
        return self.span > 500 and self.grain > 15

    @property
    def too_small(self) -> bool:
        # The bound on the extent spares a real level whose triangles are nearly all in one statue.
        return self.extent < 2 or (self.extent < 25 and self.span < 5 and self.grain < 0.02)

    @property
    def oddness(self) -> float:
        """The powers of ten by which it is larger than a usual level."""
        return math.log10(math.sqrt(self.span * self.grain) / _USUAL_BULK)


def mending_factors(measures: Measures) -> list[float]:
    """Factors that would give the level a believable size, likeliest first. Empty if it has one already."""
    if not measures.areas.any():
        return []
    build = _build_of(measures)
    if _believable(build):
        return []
    likely, possible = _SHRINKING if build.too_large else _ENLARGING
    ranked = sorted(likely, key=lambda factor: abs(build.times(factor).oddness))
    factors = [factor for factor in (*ranked, *possible) if _believable(build.times(factor))]
    return factors or [10.0 ** -round(build.oddness)]


def _believable(build: _Build) -> bool:
    return not (build.too_large or build.too_small)


def _build_of(measures: Measures) -> _Build:
    corners = measures.corners[measures.areas > 0]
    low, high = np.percentile(corners.reshape(-1, 3), [1, 99], axis=0)
    edges = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    return _Build(max(measures.size), float((high - low).max()), float(np.median(edges.max(axis=1))))
