"""Bullet's closest points between a convex probe and a part, with its known errors taken out."""

from typing import NamedTuple

import numpy as np

from surefoot.backend import Kind
from surefoot_pybullet._client import bullet
from surefoot_pybullet._narrowphase.parts import MARGIN, Part, Stage
from surefoot_pybullet._narrowphase.shapes import Convex
from surefoot_pybullet._narrowphase.vectors import (
    Quaternion,
    Vector,
    add,
    advance,
    compose,
    dot,
    inverse,
    rotate,
    sub,
)
from surefoot_pybullet._spans import Floats

NUDGES = (
    (0.7549e-7, 0.5698e-7, 0.3247e-7),
    (-3.247e-6, 7.549e-6, -5.698e-6),
    (5.698e-6, -3.247e-6, -7.549e-6),
    (-7.549e-6, -5.698e-6, 3.247e-6),
)
"""On round coordinates Bullet's search can stop at a flat simplex, metres from the answer."""

FLAT = 1 - 1e-10
"""Two directions whose product is above this are the same."""

_TRUSTED = 1e-3
_ON_FACE = 2.5e-7

Separation = tuple[float, Vector, Vector]
"""A signed distance, the point on the body, and the normal from there towards the probe."""


class Probe(NamedTuple):
    """A convex shape, turned as it is in the frame of the body that it is tested against."""

    stage: Stage
    shape: Convex
    rotation: Quaternion

    def extent_against(self, normal: Vector) -> float:
        return self.shape.extent_along(rotate(inverse(self.rotation), (-normal[0], -normal[1], -normal[2])))

    def is_flat_against(self, normal: Vector) -> bool:
        """Whether a face of a box, or an end of a cylinder, lies square to the normal."""
        if self.shape.kind not in (Kind.BOX, Kind.CYLINDER):
            return False
        own = rotate(inverse(self.rotation), normal)
        return (max(map(abs, own)) if self.shape.kind == Kind.BOX else abs(own[self.shape.data.up])) > FLAT

    def box_at(self, centre: Vector, margin: float) -> Floats:
        reach = self.shape.reach + margin
        return np.array([[x - reach for x in centre], [x + reach for x in centre]])


def separations_to(part: Part, probe: Probe, centre: Vector, within: float) -> list[Separation]:
    """One separation for a solid, or one for each triangle of a patch, as far as they are `within` reach.

    Close to touching and in overlap, Bullet now and then gives a normal or a point that belongs to no answer.
    That depends on the last digits of the pose, so it is asked again from a few microns away.
    """
    for needed in (probe.shape.solid, part):
        if needed.body_id < 0:
            probe.stage.load(needed)
    tries = []
    for nudge in NUDGES:
        separations, doubt = _ask(part, probe, centre, within, nudge)
        if doubt <= _TRUSTED + probe.shape.blur:
            return separations
        tries.append((doubt, separations))
    return min(tries)[1]


def _ask(
    part: Part, probe: Probe, centre: Vector, within: float, nudge: Vector
) -> tuple[list[Separation], float]:
    """The separations, and the most by which one disagrees with the probe's true extent along its normal."""
    stage, shape, rotation = probe
    # The probe is a shape and the part a body: between two bare shapes, Bullet flips some normals.
    points = bullet.getClosestPoints(
        -1,
        part.body_id,
        max(within, 0.0) + shape.blur + 2 * MARGIN,
        collisionShapeA=shape.solid.shape_id,
        collisionShapePositionA=add(sub(centre, part.centre), nudge),
        collisionShapeOrientationA=compose(rotation, shape.solid.turn),
        physicsClientId=stage.id,
    )
    # Bullet has a routine of its own for a sphere and a triangle, which pads nothing.
    padding = 0.0 if part.triangles and shape.kind == Kind.SPHERE else part.padding
    separations, doubt, has_edges = [], 0.0, shape.kind not in (Kind.SPHERE, Kind.CAPSULE)
    for found in points:
        normal = found[7]
        point = advance(add(found[6], part.centre), normal, -padding)
        distance = found[8] + padding - dot(nudge, normal)
        if has_edges or distance < 0.0:
            measured = dot(sub(centre, point), normal) - probe.extent_against(normal)
            doubt = max(doubt, abs(measured - distance))
            if shape.kind == Kind.HULL and abs(measured - distance) <= shape.blur:
                distance, normal = _to_true_hull(probe, sub(point, centre), measured, normal)
        if distance <= within:
            separations.append((distance, point, normal))
    return separations, doubt


def _to_true_hull(probe: Probe, offset: Vector, measured: float, normal: Vector) -> tuple[float, Vector]:
    """Bullet's hull is a little small, so an edge that a true face slides over seems to cut its corner."""
    if -probe.shape.blur < measured < 0.0:
        normals, offsets = probe.shape.planes
        unturn = inverse(probe.rotation)
        heights = normals @ add(rotate(unturn, offset), probe.shape.solid.centre) - offsets
        touched = -normals[np.abs(heights) < _ON_FACE]
        if len(touched):
            facing = touched[(touched @ rotate(unturn, normal)).argmax()]
            return 0.0, rotate(probe.rotation, facing.tolist())
    return measured, normal
