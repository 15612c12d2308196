"""Rays. Bullet's own test serves for triangles only: on convex shapes it stops up to 1 mm short."""

import numpy as np

from surefoot.backend import Kind, ShapeData
from surefoot_pybullet._client import bullet
from surefoot_pybullet._narrowphase.parts import MARGIN, Part
from surefoot_pybullet._narrowphase.separations import Probe, separations_to
from surefoot_pybullet._narrowphase.shapes import Convex, Shape, Surface
from surefoot_pybullet._narrowphase.sweeps import PARALLEL, Impact, Path, patches_along
from surefoot_pybullet._narrowphase.vectors import Vector, advance, dot, sub

TIP = ShapeData(
    kind=Kind.SPHERE,
    up=2,
    radius=MARGIN,
    half_height=0.0,
    half_extents=(0.0, 0.0, 0.0),
    vertices=np.zeros((0, 3)),
    faces=np.zeros((0, 3), np.int32),
)
"""The probe that stands for a point on a ray."""

_ON = 1e-9
"""A point this near a surface is on it."""

_OVERSHOOT = 1e-3
_BESIDE = 5e-7
_MOST_STEPS = 64


def cast_against(shape: Shape, tip: Probe, ray: Path, limit: float) -> list[Impact]:
    """The hits up to `limit`. Without `ray.every`, the first is among them but others may be missing."""
    if isinstance(shape, Surface):
        return _through_surface(shape, tip, ray, limit)
    if shape.kind not in (Kind.BOX, Kind.HULL):
        return _into_round(shape, tip, ray, limit)
    if shape.depth_of(ray.start) > _ON:
        return []
    hits = sorted(_through_surface(shape.skin, tip, ray._replace(every=False), limit))[:1]
    # From a start on the surface, the face that is met may be the one that the ray leaves by.
    return [hit for hit in hits if dot(hit[2], sub(hit[1], shape.solid.centre)) > 0]


def _into_round(shape: Convex, tip: Probe, ray: Path, limit: float) -> list[Impact]:
    """Advance a point over closest points, as a sweep does."""
    travel = max(dot(sub(shape.solid.centre, ray.start), ray.direction) - 2 * shape.reach, 0.0)
    for _ in range(_MOST_STEPS):
        at = advance(ray.start, ray.direction, travel)
        separations = separations_to(shape.solid, tip, at, limit - travel) if travel <= limit + _ON else []
        if not separations:
            break
        distance, normal = separations[0][0] + TIP.radius, separations[0][2]
        closing = -dot(normal, ray.direction)
        if closing <= PARALLEL or (travel == 0.0 and distance < -_BESIDE):
            break
        if distance <= _ON:
            return [(min(travel, limit), at, normal)]
        travel += distance / closing
    return []


def _through_surface(surface: Surface, tip: Probe, ray: Path, limit: float) -> list[Impact]:
    hits: list[Impact] = []
    for enters, leaves, patch in patches_along(surface, np.array([ray.start, ray.start]), ray, limit):
        if enters > limit:
            break
        hits += _through_patch(patch, tip, ray, enters, min(leaves, limit))
        if hits and not ray.every:
            limit = min(hit[0] for hit in hits)
    return hits


def _through_patch(patch: Part, tip: Probe, ray: Path, enters: float, leaves: float) -> list[Impact]:
    """Bullet misses a triangle at either end of a ray, so the ray that it gets is a little longer."""
    tip.stage.show_only(patch)
    entry, span = advance(ray.start, ray.direction, enters), leaves - enters
    origin, near, far = sub(entry, patch.centre), -_OVERSHOOT, span + _OVERSHOOT
    hits: list[Impact] = []
    while ray.every or not hits:
        ends = advance(origin, ray.direction, near), advance(origin, ray.direction, far)
        ((body, _, fraction, _, normal),) = bullet.rayTest(*ends, physicsClientId=tip.stage.id)
        along = near + fraction * (far - near)
        if body < 0 or along > span + _ON:
            break
        point = advance(entry, ray.direction, along)
        if along >= -_ON and _is_on(patch, tip, point):
            hits.append((enters + min(max(along, 0.0), span), point, normal))
        near = along + _ON * max(1.0, along * 1e-5)
    return hits


def _is_on(patch: Part, tip: Probe, point: Vector) -> bool:
    """Bullet's rays take a triangle for 0.01% larger than it is: 1 cm on one of 100 m."""
    return bool(separations_to(patch, tip, point, _BESIDE - TIP.radius))
