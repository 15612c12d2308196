"""The motion of a stride on the ground.

The ground decides the height, so only the horizontal motion is free. Putting the ground's height into an
obstacle's plane leaves an upright plane along the line where the two meet. No wall, however it leans, can
then lift the character, and the horizontal speed is the same on every walkable slope.
"""

import numpy as np

from surefoot._character.records import GROUND, UNKNOWN, WALL
from surefoot._character.rules.measures import (
    UP,
    at_height,
    deepest_own,
    flat,
    flat_length,
    is_touching,
    restored_gap,
)
from surefoot._character.rules.planes import MAX_PLANES, PLANE, add_plane, nearest_allowed
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    advance,
    dot,
    inline,
    length,
    on_stack,
    scale,
    subkernel,
    vec,
)


@inline
def is_obstacle(m: Record, touch: Record) -> bool:
    return touch.role in (WALL, UNKNOWN) and is_touching(m, touch)


@subkernel
def along_the_ground(m: Record, touches: Table, wish: Vector, perched: bool) -> Vector:
    """The nearest motion to `wish`. It restores the skin all round, or where that cannot be, as far as it can."""
    deepest = deepest_own(m)
    for attempt in range(3):
        of_walls, of_ground = deepest if attempt == 0 else 0.0, deepest if attempt < 2 else 0.0
        planes, count = on_stack(MAX_PLANES, PLANE), 0
        slope, clearance, _ = _ground_under(m, touches, wish, perched, of_ground)
        for k in range(m.touch_count):
            if is_obstacle(m, touches[k]):
                normal, gap = vec(touches[k].normal), restored_gap(touches[k], of_walls)
                count = _add_crease(planes, count, normal, gap, slope, clearance)
                for j in range(m.touch_count if normal[1] < 0.0 else 0):
                    if touches[j].role == GROUND:  # whichever ground it ends on, the head must fit
                        count = _add_crease(
                            planes,
                            count,
                            normal,
                            gap,
                            vec(touches[j].normal),
                            restored_gap(touches[j], of_ground),
                        )
        motion, possible = nearest_allowed(wish, planes, count, m.hair)
        if possible and length(motion) <= length(wish) + 30.0 * m.skin:
            return at_height(motion, _ground_under(m, touches, motion, perched, of_ground)[2])
    return ZERO


@subkernel
def _ground_under(
    m: Record, touches: Table, motion: Vector, perched: bool, deepest: float
) -> tuple[Vector, float, float]:
    """The normal and gap of the ground that is highest after a horizontal motion, and the rise to rest on it."""
    slope, clearance, rise = UP, 0.0, 0.0 if perched else -np.inf
    for k in range(m.touch_count):
        if touches[k].role == GROUND:
            normal, gap = vec(touches[k].normal), restored_gap(touches[k], deepest)
            needed = -(gap + dot(flat(normal), motion)) / normal[1]
            if needed > rise:
                slope, clearance, rise = normal, gap, needed
    return slope, clearance, rise


@subkernel
def _add_crease(
    planes: Table, count: int, normal: Vector, gap: float, slope: Vector, clearance: float
) -> int:
    share = normal[1] / slope[1]
    upright, least = flat(advance(normal, slope, -share)), share * clearance - gap
    size = flat_length(upright)
    if size > 1e-6:
        return add_plane(planes, count, scale(upright, 1.0 / size), least / size)
    # A ceiling parallel to the ground allows every motion, or none.
    return add_plane(planes, count, ZERO, 1.0) if least > 1e-9 else count
