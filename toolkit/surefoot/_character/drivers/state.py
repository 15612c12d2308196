"""What a character remembers between moves, and what a driver is asked to do."""

from typing import NamedTuple

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.measures import NOTHING
from surefoot._character.rules.records import VECTOR
from surefoot._kernels import ZERO, Record, Table, inline, subkernel, vec
from surefoot._kernels.quaternions import quaternion
from surefoot._world.filters import block

STATE = np.dtype(
    [
        ("vertical_speed", "f8"),
        ("velocity", *VECTOR),
        ("separation", "f8"),  # how far into its skin its own movement has left it, as zero or less
        ("grounded", "?"),
        ("crushed", "?"),
        ("in_the_open", "?"),
        ("on_wall", "?"),
        ("on_ceiling", "?"),
        ("sliding", "?"),
        ("ground_part", "i2"),  # as a row's `part`
        ("ground_slot", "i4"),  # of what it stands on, or last stood on
        ("ground_triangle", "i4"),  # plus one, so that 0 is none
        ("ground_id", "i8"),
        ("ground_point", *VECTOR),
        ("ground_normal", *VECTOR),
        ("slope", *VECTOR),
        ("ground_position", *VECTOR),  # where the ground's body was, which shows how it has moved since
        ("ground_rotation", "f8", 4),
        ("passing", "i8", tol.MAX_PASSING),  # the ids of the one-way bodies that it is passing through
        ("step_offset", "f8"),
        ("carried", *VECTOR),
        ("platform_velocity", *VECTOR),  # of the ground; in the air, what it has inherited of that
        ("epoch", "i8"),
        ("dt", "f8"),  # of its own last move
        ("ahead", *VECTOR),  # in the air, how much of its next drift it has made with its vehicle
    ],
    align=True,
)
"""All that a character remembers besides its pose, in world axes. The fields' names are part of the stored format."""


class Order(NamedTuple):
    """What is the same for all the moves of one call.

    `pusher_reach` is the farthest that a timed move has just gone. `ignored` is the address of sorted ids.
    """

    dt: float
    kind: int
    epoch: int
    pusher_reach: float = 0.0
    ignored: int = 0
    ignored_count: int = 0


@inline
def ground_of(rows: Table, state: Record) -> int:
    """The slot of what a character stands on, or `NOTHING` if it is in the air or that has been removed."""
    is_there = state.grounded and state.ground_id > 0 and state.ground_slot < len(rows)
    return state.ground_slot if is_there and rows[state.ground_slot].id == state.ground_id else NOTHING


@subkernel
def is_left_behind(rows: Table, body: Record, state: Record) -> bool:
    """Whether what a character stands on has moved since the character last did."""
    if ground_of(rows, state) == NOTHING:
        return False
    platform = rows[state.ground_slot]
    return _has_moved(platform, state) and block(body, platform)


@subkernel
def is_flying_behind(rows: Table, body: Record, state: Record) -> bool:
    """Whether a character in the air has the velocity of a vehicle that has moved since the character last did."""
    if state.grounded or vec(state.platform_velocity) == ZERO or state.ground_slot >= len(rows):
        return False
    return rows[state.ground_slot].id == body.ground and _has_moved(rows[state.ground_slot], state)


@inline
def _has_moved(platform: Record, state: Record) -> bool:
    has_turned = quaternion(platform.rotation) != quaternion(state.ground_rotation)
    return has_turned or vec(platform.position) != vec(state.ground_position)
