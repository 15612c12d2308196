"""The one place where the pose of a body is written, and where its last pose is kept."""

import numpy as np

from surefoot._kernels import (
    Direct,
    Record,
    Table,
    Vector,
    add,
    axes_of,
    inline,
    kernel,
    put,
    put_quaternion,
    row,
    sub,
    to_local,
    to_world,
    vec,
)

HISTORY = np.dtype(
    [
        ("epoch", "i8"),  # the world's, when the pose was last assigned; or 0
        ("position", "f8", 3),  # before that epoch
        ("rotation", "f8", 4),
        ("travel", "f8", 3),  # valid while its row `travels`
    ],
    align=True,
)
"""How a body last moved. It is apart from the table of bodies, since only characters on platforms read it."""

NO_HISTORY = np.zeros(0, HISTORY)
"""For bodies that are in no manager."""


@inline
def put_position(body: Record, position: Vector) -> None:
    body.dirty |= position != vec(body.position)
    put(body.position, position)


@inline
def motion_at(point: Vector, position: Table, rotation: Table, body: Record) -> Vector:
    """How far a point that is fixed to a body has gone, since the body was at `position` and `rotation`."""
    motion, was, now = sub(vec(body.position), vec(position)), axes_of(rotation), axes_of(body.rotation)
    if was == now:
        return motion
    lever = sub(point, vec(position))
    return add(motion, sub(to_world(now, to_local(was, lever)), lever))


@inline
def _remember(body: Record, history: Table, slot: int, epoch: int) -> bool:
    """Keep the pose of a solid body that is about to change. Returns whether a character may be standing on it."""
    if len(history) > 0 and not body.trigger and history[slot].epoch != epoch:
        history[slot].epoch = epoch
        put(history[slot].position, vec(body.position))
        put_quaternion(history[slot].rotation, body.rotation)
    return body.carries


@inline
def _assign_position(rows: Table, history: Table, epoch: int, slot: int, position: Vector) -> bool:
    carries = position != vec(rows[slot].position) and _remember(rows[slot], history, slot, epoch)
    put_position(rows[slot], position)
    return carries


@kernel
def _set_position(rows: Table, history: Table, epoch: int, slot: int, x: float, y: float, z: float) -> bool:
    return _assign_position(rows, history, epoch, slot, (x, y, z))


@kernel
def _set_positions(rows: Table, history: Table, epoch: int, slots: Table, positions: Table) -> bool:
    carries = False
    for k in range(len(slots)):
        carries |= _assign_position(rows, history, epoch, slots[k], row(positions, k))
    return carries


@kernel
def _set_rotations(rows: Table, history: Table, epoch: int, slots: Table, rotations: Table) -> bool:
    carries = False
    for k in range(len(slots)):
        body, is_new = rows[slots[k]], False
        for part in range(4):
            is_new |= body.rotation[part] != rotations[k, part]
        carries |= is_new and _remember(body, history, slots[k], epoch)
        body.dirty |= is_new
        put_quaternion(body.rotation, rotations[k])
    return carries


SET_POSITION, SET_POSITIONS, SET_ROTATIONS = map(Direct, (_set_position, _set_positions, _set_rotations))
"""Each returns whether it has moved something that a character may be standing on."""
