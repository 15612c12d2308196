"""Whether two triangles touch, by looking for an axis that separates them."""

from surefoot._kernels import Axes, Vector, cross, dot, inline, sub, subkernel, to_local

_TOUCHING = 1e-10


@inline
def _separates(axis: Vector, a: Axes, b: Axes) -> bool:
    on_a, on_b = to_local(a, axis), to_local(b, axis)
    apart = max(min(on_a) - max(on_b), min(on_b) - max(on_a))
    return apart > 0.0 and apart * apart > _TOUCHING * _TOUCHING * dot(axis, axis)


@subkernel
def triangles_touch(a: Axes, b: Axes) -> bool:
    origin = a[0]
    a = (sub(a[0], origin), sub(a[1], origin), sub(a[2], origin))
    b = (sub(b[0], origin), sub(b[1], origin), sub(b[2], origin))
    normal_a, normal_b = cross(a[1], a[2]), cross(sub(b[1], b[0]), sub(b[2], b[0]))
    if _separates(normal_a, a, b) or _separates(normal_b, a, b):
        return False
    # Crossing the edges with the normals gives the axes that triangles in one plane need.
    of_a = (a[1], sub(a[2], a[1]), a[2], normal_a)
    of_b = (sub(b[1], b[0]), sub(b[2], b[1]), sub(b[2], b[0]), normal_b)
    for first in of_a:
        for second in of_b:
            if _separates(cross(first, second), a, b):
                return False
    return True
