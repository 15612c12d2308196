"""The plane solver: the nearest point that a set of planes allows.

It is found exactly, because iteration would crawl in a narrow wedge.
"""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._kernels import (
    Record,
    Table,
    Vector,
    advance,
    cross,
    dot,
    each,
    inline,
    list_of,
    put,
    scale,
    subkernel,
    vec,
)

_PLANE = np.dtype([("normal", "f8", 3), ("least", "f8")], align=True)

PLANES = list_of(_PLANE, tol.MAX_PLANES)
"""Each allows the points whose dot product with its unit `normal` is at least `least`."""


@inline
def clear(planes: Record) -> Record:
    planes.count = 0
    return planes


@subkernel
def add_plane(planes: Record, normal: Vector, least: float) -> None:
    plane = planes.items[planes.count]
    put(plane.normal, normal)
    plane.least = least
    planes.count += 1


@subkernel
def solve_planes(target: Vector, planes: Record, give: float) -> tuple[Vector, bool]:
    """The allowed point nearest to `target`, and whether there is one. Nearly parallel planes may disagree by `give`.

    When the best point so far breaks a further plane, the new best lies on that plane. That leaves the same
    problem in two dimensions, and then in one.
    """
    point, items = target, each(planes)
    for i in range(len(items)):
        first = vec(items[i].normal)
        if dot(first, point) >= items[i].least - tol.ROUNDING:
            continue
        point = on_plane = advance(target, first, items[i].least - dot(first, target))
        for j in range(i):
            second = vec(items[j].normal)
            crease = cross(first, second)
            square = dot(crease, crease)
            if dot(second, point) >= items[j].least - (
                give if square < tol.NEARLY_PARALLEL else tol.ROUNDING
            ):
                continue
            if square < tol.PARALLEL:
                return target, False
            point = advance(on_plane, cross(crease, first), (items[j].least - dot(second, on_plane)) / square)
            point, possible = _along_crease(point, scale(crease, square**-0.5), items, j, give)
            if not possible:
                return target, False
    return point, True


@inline
def _along_crease(
    point: Vector, direction: Vector, planes: Table, count: int, give: float
) -> tuple[Vector, bool]:
    """The point of a line that the first `count` planes allow and that is nearest to `point`, if there is one."""
    low, high = -np.inf, np.inf
    for k in range(count):
        normal = vec(planes[k].normal)
        rate, lack = dot(normal, direction), planes[k].least - dot(normal, point)
        if rate * rate < tol.NEARLY_PARALLEL:
            lack -= give
        if rate * rate < tol.PARALLEL:
            if lack > 0.0:
                return point, False
        elif rate > 0.0:
            low = max(low, lack / rate)
        else:
            high = min(high, lack / rate)
    return advance(point, direction, min(max(0.0, low), high)), low <= high + give
