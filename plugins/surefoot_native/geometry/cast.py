"""Sweep one convex shape against another, by conservative advancement.

The plane between the two at their nearest points cannot be crossed early, so the shape may safely advance
to it. That is Newton's method on a convex function: it never overshoots, and a flat face takes one step.
"""

from typing import NamedTuple

import numpy as np

from surefoot._kernels import ZERO, Vector, dot, inline, scale, sub, subkernel
from surefoot_native.geometry.convex import ROUND, Convex, eroded, moved, support
from surefoot_native.geometry.distance import separation_between

GRAZE = 2e-8
"""A sweep must go this deep to count as a hit, so a shape that only touches can slide along and over seams."""

_ITERATIONS = 100


class Sweep(NamedTuple):
    """A moving shape. `slim` is it shrunk by 2 `GRAZE`: stopped one `GRAZE` away, it always has a normal."""

    shape: Convex
    slim: Convex
    direction: Vector
    length: float
    margin: float
    escape: bool


class Impact(NamedTuple):
    """`distance` is the travel. For a start in overlap it is below zero, and orders the deepest first."""

    distance: float
    normal: Vector
    point: Vector


@inline
def no_impact() -> Impact:
    return Impact(np.inf, ZERO, ZERO)


@inline
def sweep_of(shape: Convex, direction: Vector, length: float, margin: float, escape: bool) -> Sweep:
    return Sweep(shape, eroded(shape, 2.0 * GRAZE), direction, length, margin, escape)


@subkernel
def cast(sweep: Sweep, target: Convex, limit: float) -> Impact:
    """The first impact. One that is farther than `limit` may be reported as none."""
    travel, stop = 0.0, sweep.margin + GRAZE
    for iteration in range(_ITERATIONS):
        left = sweep.length - travel
        separation = separation_between(
            moved(sweep.slim, scale(sweep.direction, travel)), target, stop + GRAZE + left
        )
        clearance, closing = separation.distance - stop, -dot(separation.normal, sweep.direction)
        if iteration == 0 and clearance < 0.25 * GRAZE:
            if sweep.escape and closing * left <= GRAZE:
                break
            return Impact(min(clearance, 0.0) - GRAZE, separation.normal, separation.point)
        if clearance >= closing * left and (iteration == 0 or clearance >= 0.25 * GRAZE):
            break
        if clearance < 0.25 * GRAZE or iteration == _ITERATIONS - 1:
            # Step back to where the true shape is at the margin.
            excess = _trimmed(sweep, separation.normal) - GRAZE - clearance
            return Impact(max(travel - excess / max(closing, 1e-7), 0.0), separation.normal, separation.point)
        travel += clearance / closing
        if sweep.shape.kind == ROUND and (travel - limit) * closing > 4.0 * GRAZE:
            break
    return no_impact()


@inline
def _trimmed(sweep: Sweep, normal: Vector) -> float:
    """How much the slim shape lacks on the side that faces a surface."""
    if sweep.shape.kind == ROUND:
        return 2.0 * GRAZE
    inward = scale(normal, -1.0)
    return dot(sub(support(sweep.shape, inward), support(sweep.slim, inward)), inward)
