"""The separations between a probe and a whole shape."""

from operator import itemgetter

import numpy as np

from surefoot.backend import Kind
from surefoot_pybullet._narrowphase.parts import Part
from surefoot_pybullet._narrowphase.separations import FLAT, Probe, Separation, separations_to
from surefoot_pybullet._narrowphase.shapes import Convex, Shape, Surface
from surefoot_pybullet._narrowphase.vectors import Vector, advance, dot, sub

_HOVER = 1e-4
_SHALLOW = 1e-4
_distance = itemgetter(0)


def contacts_with(shape: Shape, probe: Probe, centre: Vector, within: float, every: bool) -> list[Separation]:
    if isinstance(shape, Convex):
        return separation_to_convex(shape, probe, centre, within)
    if not every:
        return _nearest_triangle(shape, probe, centre, within)
    patches = _patches_near(shape, probe, centre, within)
    return [separation for _, patch in patches for separation in separations_to(patch, probe, centre, within)]


def centred(separation: Separation, shape: Shape, probe: Probe, centre: Vector, tip: Probe) -> Separation:
    """Where two flat faces meet, prefer the point under the probe's middle.

    Bullet gives any corner of the area that they share, which jumps about and may be buried in another body.
    """
    distance, _, normal = separation
    if not probe.is_flat_against(normal):
        return separation
    middle = advance(centre, normal, -probe.extent_against(normal) - distance)
    under = contacts_with(shape, tip, advance(middle, normal, _HOVER), 2 * _HOVER, every=False)
    if (
        under
        and abs(under[0][0] + tip.shape.data.radius - _HOVER) < _HOVER / 10
        and dot(under[0][2], normal) > FLAT
    ):
        return distance, middle, normal
    return separation


def separation_to_convex(shape: Convex, probe: Probe, centre: Vector, within: float) -> list[Separation]:
    """One separation or none. Bullet's hull is only roughly right, so its true faces have the last word."""
    rough = separations_to(shape.solid, probe, centre, within + shape.blur)
    if shape.kind != Kind.HULL or not rough:
        return rough
    exact = _nearest_triangle(
        shape.skin, probe, centre, max(rough[0][0], 0.0) + shape.blur + probe.shape.blur
    )
    if exact and exact[0][0] > -_SHALLOW and shape.depth_of(centre) < 0:
        separation = exact[0]
    else:
        separation = _way_out_of_hull(shape, probe, centre, rough + exact)
    return [separation] if separation[0] <= within else []


def _way_out_of_hull(hull: Convex, probe: Probe, centre: Vector, hints: list[Separation]) -> Separation:
    """The shortest of Bullet's ways and those through the likeliest faces, measured on the true hull."""
    (distance, point, normal), (normals, offsets) = hints[0], hull.planes
    faces = normals[[(normals @ normal).argmax(), (normals @ centre - offsets).argmax()]].tolist()
    offset, ways = sub(centre, hull.solid.centre), []
    for _, near, way in [(distance, point, face) for face in faces] + hints:
        surface = hull.extent_along(way)
        on_surface = advance(near, way, surface - dot(sub(near, hull.solid.centre), way))
        ways.append((dot(offset, way) - surface - probe.extent_against(way), on_surface, way))
    return max(ways, key=_distance)


def _nearest_triangle(surface: Surface, probe: Probe, centre: Vector, within: float) -> list[Separation]:
    nearest: list[Separation] = []
    for at_least, patch in _patches_near(surface, probe, centre, within):
        if at_least > max(within, 0.0):
            break
        if separations := separations_to(patch, probe, centre, within):
            nearest = [min(nearest + separations, key=_distance)]
            within = nearest[0][0]
    return nearest


def _patches_near(surface: Surface, probe: Probe, centre: Vector, within: float) -> list[tuple[float, Part]]:
    """Nearest first, each with a distance that none of its triangles is under, unless it overlaps."""
    if len(surface.parts) == 1:
        return [(0.0, surface.parts[0])]
    outside = np.maximum(surface.boxes[:, 0] - centre, centre - surface.boxes[:, 1]).clip(0.0)
    apart = np.linalg.norm(outside, axis=1) - probe.shape.reach
    near = np.flatnonzero(apart <= max(within, 0.0))
    return [(float(apart[k]), surface.parts[k]) for k in near[apart[near].argsort(kind="stable")]]
