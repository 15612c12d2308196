"""The one place where the pose of a body is written. It keeps the last pose, and brings the children along."""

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
    subkernel,
    to_local,
    to_world,
    vec,
)
from surefoot._kernels.quaternions import Quaternion, compose, conjugate, quaternion

HISTORY = np.dtype(
    [
        ("epoch", "i8"),  # the world's, when the pose was last assigned; or 0
        ("position", "f8", 3),  # before that epoch
        ("rotation", "f8", 4),
        ("travel", "f8", 3),  # valid while its row `travels`
        ("surface_velocity", "f8", 3),
        ("parent", "i4"),  # this and the next three are slots plus one, so that 0 is none
        ("first_child", "i4"),
        ("next_sibling", "i4"),
        ("previous_sibling", "i4"),
        ("local_position", "f8", 3),
        ("local_rotation", "f8", 4),
    ],
    align=True,
)
"""How a body last moved, and its place in a hierarchy. Few bodies need these, so they are not in their rows."""

NO_HISTORY = np.zeros(0, HISTORY)
"""For bodies that are in no manager."""


@inline
def put_position(body: Record, position: Vector) -> None:
    body.dirty |= position != vec(body.position)
    put(body.position, position)


@inline
def put_rotation(body: Record, rotation: Quaternion) -> None:
    body.dirty |= rotation != quaternion(body.rotation)
    put_quaternion(body.rotation, rotation)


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
def next_below(history: Table, top: int, slot: int) -> int:
    """The slot after `slot` among the descendants of `top`, each parent before its children; or -1 after the last."""
    if history[slot].first_child:
        return history[slot].first_child - 1
    while slot != top:
        if history[slot].next_sibling:
            return history[slot].next_sibling - 1
        slot = history[slot].parent - 1
    return -1


@subkernel
def _follow_parent(rows: Table, history: Table, epoch: int, slot: int) -> bool:
    """Give a child the pose that its parent's and its local one make."""
    body, local, parent = rows[slot], history[slot], rows[history[slot].parent - 1]
    carries = _remember(body, history, slot, epoch)
    put(
        body.position,
        add(vec(parent.position), to_world(axes_of(parent.rotation), vec(local.local_position))),
    )
    put_quaternion(body.rotation, compose(quaternion(parent.rotation), quaternion(local.local_rotation)))
    body.dirty = True
    return carries


@subkernel
def pose_children(rows: Table, history: Table, epoch: int, top: int) -> bool:
    """Bring all descendants along with a body that has moved. Returns whether a character may stand on one."""
    carries, slot = False, next_below(history, top, top)
    while slot >= 0:
        carries |= _follow_parent(rows, history, epoch, slot)
        slot = next_below(history, top, slot)
    return carries


@subkernel
def _keep_links(rows: Table, history: Table, epoch: int, slot: int, has_turned: bool) -> bool:
    """After a linked body's position or rotation was assigned, bring its local one and its children into line."""
    if len(history) == 0:
        return False
    body, local = rows[slot], history[slot]
    if local.parent:
        parent = rows[local.parent - 1]
        if has_turned:
            put_quaternion(
                local.local_rotation,
                compose(conjugate(quaternion(parent.rotation)), quaternion(body.rotation)),
            )
        else:
            put(
                local.local_position,
                to_local(axes_of(parent.rotation), sub(vec(body.position), vec(parent.position))),
            )
    return pose_children(rows, history, epoch, slot)


@inline
def _assign_position(rows: Table, history: Table, epoch: int, slot: int, position: Vector) -> bool:
    body = rows[slot]
    if position == vec(body.position):
        return False
    carries = _remember(body, history, slot, epoch)
    put_position(body, position)
    return (body.is_linked and _keep_links(rows, history, epoch, slot, False)) or carries


@inline
def _assign_rotation(rows: Table, history: Table, epoch: int, slot: int, rotation: Quaternion) -> bool:
    body = rows[slot]
    if rotation == quaternion(body.rotation):
        return False
    carries = _remember(body, history, slot, epoch)
    put_rotation(body, rotation)
    return (body.is_linked and _keep_links(rows, history, epoch, slot, True)) or carries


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
        carries |= _assign_rotation(rows, history, epoch, slots[k], quaternion(rotations[k]))
    return carries


@kernel
def _set_local_poses(
    rows: Table, history: Table, epoch: int, slots: Table, positions: Table, rotations: Table
) -> bool:
    carries = False
    for k in range(len(slots)):
        put(history[slots[k]].local_position, row(positions, k))
        put_quaternion(history[slots[k]].local_rotation, rotations[k])
        carries |= _follow_parent(rows, history, epoch, slots[k]) | pose_children(
            rows, history, epoch, slots[k]
        )
    return carries


SET_POSITION, SET_POSITIONS, SET_ROTATIONS, SET_LOCAL_POSES = map(
    Direct, (_set_position, _set_positions, _set_rotations, _set_local_poses)
)
"""Each returns whether it has moved something that a character may be standing on.

Given `NO_HISTORY`, the first three write the poses and nothing else.
"""
