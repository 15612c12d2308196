"""The nearest point that a set of planes allows, found exactly. Iteration would crawl in a narrow wedge."""

import numpy as np

from surefoot._kernels import Table, Vector, advance, cross, dot, put, scale, subkernel, vec

MAX_PLANES = 48

PLANE = np.dtype([("normal", "f8", 3), ("least", "f8")], align=True)
"""Allows the points whose dot product with the unit `normal` is at least `least`."""

_PARALLEL = 1e-14


@subkernel
def add_plane(planes: Table, count: int, normal: Vector, least: float) -> int:
    if count == len(planes):
        return count
    put(planes[count].normal, normal)
    planes[count].least = least
    return count + 1


@subkernel
def nearest_allowed(target: Vector, planes: Table, count: int, give: float) -> tuple[Vector, bool]:
    """The answer, and whether there is one. Planes may disagree by `give`, as a corridor's two walls do.

    When the best point so far breaks a further plane, the new best lies on that plane. That leaves the same
    problem in two dimensions, and then in one.
    """
    point = target
    for i in range(count):
        first = vec(planes[i].normal)
        if dot(first, point) >= planes[i].least - 1e-12:
            continue
        point = on_plane = advance(target, first, planes[i].least - dot(first, target))
        for j in range(i):
            second = vec(planes[j].normal)
            crease = cross(first, second)
            square = dot(crease, crease)
            if dot(second, point) >= planes[j].least - (give if square < 1e-4 else 1e-12):
                continue
            if square < _PARALLEL:
                return target, False
            point = advance(
                on_plane, cross(crease, first), (planes[j].least - dot(second, on_plane)) / square
            )
            along, possible = _along_crease(point, scale(crease, square**-0.5), planes, j, give)
            if not possible:
                return target, False
            point = along
    return point, True


@subkernel
def _along_crease(
    point: Vector, direction: Vector, planes: Table, count: int, give: float
) -> tuple[Vector, bool]:
    low, high = -np.inf, np.inf
    for k in range(count):
        normal = vec(planes[k].normal)
        rate, lack = dot(normal, direction), planes[k].least - dot(normal, point)
        if rate * rate < 1e-4:
            lack -= give
        if rate * rate < _PARALLEL:
            if lack > 0.0:
                return point, False
        elif rate > 0.0:
            low = max(low, lack / rate)
        else:
            high = min(high, lack / rate)
    return advance(point, direction, min(max(0.0, low), high)), low <= high + give
