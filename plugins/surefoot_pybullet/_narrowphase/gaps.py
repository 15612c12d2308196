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

NUDGE = (0.7549e-7, 0.5698e-7, 0.3247e-7)
"""On round coordinates Bullet's search can stop at a flat simplex, metres from the answer."""

Gap = tuple[float, Vector, Vector]
"""A signed distance, the point on the body, and the normal from there towards the probe."""


class Probe(NamedTuple):
    """A convex shape, turned as it is in the frame of the body that it is tested against."""

    stage: Stage
    shape: Convex
    rotation: Quaternion

    def extent_against(self, normal: Vector) -> float:
        return self.shape.extent_along(rotate(inverse(self.rotation), (-normal[0], -normal[1], -normal[2])))

    def box_at(self, centre: Vector, margin: float) -> Floats:
        reach = self.shape.reach + margin
        return np.array([[x - reach for x in centre], [x + reach for x in centre]])


def gaps_to(part: Part, probe: Probe, centre: Vector, within: float) -> list[Gap]:
    """One gap for a solid, or one for each triangle of a patch, as far as they are `within` reach."""
    stage, shape, rotation = probe
    own = shape.solid
    for needed in (own, part):
        if needed.body_id < 0:
            stage.load(needed)
    # The probe is a shape and the part a body: between two bare shapes, Bullet flips some normals.
    points = bullet.getClosestPoints(
        -1,
        part.body_id,
        max(within, 0.0) + shape.blur + MARGIN,
        collisionShapeA=own.shape_id,
        collisionShapePositionA=add(sub(centre, part.centre), NUDGE),
        collisionShapeOrientationA=compose(rotation, own.turn),
        physicsClientId=stage.id,
    )
    # Bullet has a routine of its own for a sphere and a triangle, which pads nothing.
    padding = 0.0 if part.triangles and shape.kind == Kind.SPHERE else part.padding
    gaps = []
    for found in points:
        normal = found[7]
        point = advance(add(found[6], part.centre), normal, -padding)
        if shape.kind == Kind.HULL:  # measured to its true points, and not to Bullet's rounded ones
            distance = dot(sub(centre, point), normal) - probe.extent_against(normal)
        else:
            distance = found[8] + padding - dot(NUDGE, normal)
        if distance <= within:
            gaps.append((distance, point, normal))
    return gaps
