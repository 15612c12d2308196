"""The one place where the pose of a body is written."""

from surefoot._kernels import Direct, Record, Table, Vector, inline, kernel, put, put_quaternion, row, vec


@inline
def put_position(body: Record, position: Vector) -> None:
    body.dirty |= position != vec(body.position)
    put(body.position, position)


@kernel
def _set_position(rows: Table, slot: int, x: float, y: float, z: float) -> None:
    put_position(rows[slot], (x, y, z))


@kernel
def _set_positions(rows: Table, slots: Table, positions: Table) -> None:
    for k in range(len(slots)):
        put_position(rows[slots[k]], row(positions, k))


@kernel
def _set_rotations(rows: Table, slots: Table, rotations: Table) -> None:
    for k in range(len(slots)):
        body = rows[slots[k]]
        for part in range(4):
            body.dirty |= body.rotation[part] != rotations[k, part]
        put_quaternion(body.rotation, rotations[k])


SET_POSITION, SET_POSITIONS, SET_ROTATIONS = map(Direct, (_set_position, _set_positions, _set_rotations))
