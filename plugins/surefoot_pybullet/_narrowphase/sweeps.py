"""Sweeps, by conservative advancement over Bullet's closest points.

The probe cannot reach a convex thing before it reaches the plane through their nearest points. So it may
advance to the first such plane and ask again. A flat face takes one step, and nothing is ever stepped over.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from surefoot_pybullet._narrowphase.contacts import separation_to_convex
from surefoot_pybullet._narrowphase.parts import Part
from surefoot_pybullet._narrowphase.separations import Probe, Separation, separations_to
from surefoot_pybullet._narrowphase.shapes import Convex, Shape, Surface
from surefoot_pybullet._narrowphase.vectors import Vector, advance, dot
from surefoot_pybullet._spans import Floats, spans

GRAZE = 1e-6
"""A sweep must go this deep to count as a hit, so a shape that only touches can slide along and over seams."""

_ARRIVED, _PASSED = -0.75 * GRAZE, -1.5 * GRAZE
PARALLEL = 1e-7
"""A slower approach, for each metre travelled, is noise in Bullet's normal."""

_TOUCHING, _FIRST_WARY_STEP = 1e-4, 0.01
"""This near, a normal can be degrees out, so a surface that seems to be left is looked at again soon."""

_SIGHT = 0.5
"""How far ahead a sweep looks among many triangles, each of which costs Bullet a search."""

_FEW, _MANY = 8, 48

Impact = tuple[float, Vector, Vector]
"""The travel, the point and the normal. A start in overlap has its depth, below zero, for the travel."""

Look = Callable[[Vector, float], list[Separation]]


class Path(NamedTuple):
    start: Vector
    direction: Vector
    length: float
    margin: float = 0.0
    escape: bool = False
    every: bool = False


def sweep_against(shape: Shape, probe: Probe, path: Path, limit: float) -> list[Impact]:
    """The impacts up to `limit`. Without `path.every`, the first is among them but others may be missing."""
    if isinstance(shape, Convex):
        look = partial(separation_to_convex, shape, probe)
        return _advance(look, path._replace(every=False), 0.0, limit, math.inf)
    impacts: list[Impact] = []
    for enters, leaves, patch in patches_along(shape, probe.box_at(path.start, path.margin), path, limit):
        if enters > limit:
            break
        impacts += _advance(partial(separations_to, patch, probe), path, enters, min(leaves, limit), _SIGHT)
        if impacts and not path.every:
            limit = max(min(impact[0] for impact in impacts), 0.0)
    return impacts


def patches_along(
    surface: Surface, box: Floats, path: Path, limit: float
) -> Iterator[tuple[float, float, Part]]:
    """Each patch that a moving box meets, in order, with the travel at which it enters and leaves."""
    enters, leaves = spans(box, np.array(path.direction), limit, surface.boxes)
    met = np.flatnonzero(enters <= leaves)
    for first, last, k in sorted(zip(enters[met].tolist(), leaves[met].tolist(), met.tolist(), strict=True)):
        yield first, last, surface.parts[k]


def _advance(look: Look, path: Path, travel: float, end: float, sight: float) -> list[Impact]:
    impacts: list[Impact] = []
    arrived: list[Impact] = []
    wary_step = _FIRST_WARY_STEP
    while True:
        ahead = min(sight, max(end - travel, 0.0))
        separations = look(advance(path.start, path.direction, travel), path.margin + ahead)
        before, (arrived, step) = arrived, _judge(separations, path, travel)
        impacts += [impact for impact in arrived if not _is_among(impact, before)]
        if impacts and not path.every:
            return impacts
        if travel + ahead < end:
            step = min(step, ahead)
        if step > wary_step and any(abs(separation[0]) < _TOUCHING for separation in separations):
            step, wary_step = wary_step, 4 * wary_step
        # Far along a path, a step can be too small for a float.
        travel = max(travel + step, math.nextafter(travel, math.inf))
        if travel > path.length or (travel > end and not _may_step_back(separations, path, travel - end)):
            return impacts
        sight = _next_sight(sight, len(separations))


def _judge(separations: list[Separation], path: Path, travel: float) -> tuple[list[Impact], float]:
    """What the probe has arrived at, and how far it can safely go on."""
    arrived: list[Impact] = []
    step, left = math.inf, path.length - travel
    for distance, point, normal in separations:
        clearance, closing = distance - path.margin, -dot(normal, path.direction)
        if clearance >= _ARRIVED:
            if closing > 0.0:
                step = min(step, (clearance + GRAZE) / closing)
            continue
        deepens = closing > PARALLEL and closing * path.length > GRAZE
        if travel == 0.0:
            if deepens or not path.escape:
                arrived.append((clearance, point, normal))
        elif deepens and (clearance > _PASSED or not path.every):
            # Step back to where it was just at the margin.
            arrived.append((max(travel + clearance / closing, 0.0), point, normal))
        # Bullet names no triangles. One that was reported is known by being well behind the margin.
        if path.every and deepens and clearance > _PASSED:
            step = min(step, (clearance + 2 * GRAZE) / closing, left + GRAZE)
    return arrived, step


def _may_step_back(separations: list[Separation], path: Path, excess: float) -> bool:
    """Whether an impact found this far past the end could be stepped back to before it."""
    return any(0.0 < -dot(normal, path.direction) * excess <= GRAZE for _, _, normal in separations)


def _is_among(impact: Impact, others: list[Impact]) -> bool:
    _, point, normal = impact
    return any(dot(normal, other[2]) > 1 - 1e-9 and math.dist(point, other[1]) < 1e-3 for other in others)


def _next_sight(sight: float, seen: int) -> float:
    """Open space is crossed in ever longer steps, so a sweep of kilometres takes only a few more."""
    if seen <= _FEW:
        return 2 * sight
    return max(sight / 2, _SIGHT) if seen > _MANY else sight
