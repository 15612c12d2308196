"""The distances that follow from the skin, and small facts about contacts and the ground."""

import math

from surefoot._character.rules import tolerances as tol
from surefoot._kernels import (
    Record,
    Vector,
    dot,
    inline,
    vec,
)

UP: Vector = (0.0, 1.0, 0.0)

NOTHING = -1
"""In place of a body's slot, or of a contact's index."""


@inline
def slop(character: Record) -> float:
    """How far a sweep may enter the skin."""
    return tol.SLOP_SHARE * character.skin


@inline
def lowest_own_separation(character: Record) -> float:
    """The lowest separation that our own movement can cause. Anything deeper has moved into us."""
    return -tol.OWN_DEPTH * slop(character) - character.epsilon


@inline
def longest_nudge(character: Record) -> float:
    """The longest correction that needs no sweep, since nothing is that near."""
    return tol.NUDGE_SHARE * max(min(character.clearance, character.skin), 0.0)


@inline
def is_squeezed(character: Record) -> bool:
    """Whether something is nearer than the character's own movement can have brought it."""
    return character.clearance - character.skin < lowest_own_separation(character)


@inline
def has_moved(character: Record) -> bool:
    return character.used.substeps > 0


@inline
def is_touching(character: Record, contact: Record) -> bool:
    """Whether a contact is near enough to constrain a move. The plane of a farther edge would block where nothing is.

    In a corner, leaving one wall's slop opens as wide a separation from the other, which must still count.
    """
    return contact.separation <= slop(character) + 2.0 * character.epsilon


@inline
def restored_separation(contact: Record, lowest: float) -> float:
    """The separation to make good. One below `lowest` is left to depenetration, and only must not get deeper."""
    return contact.separation if contact.separation >= lowest else 0.0


@inline
def goes_into(contact: Record, motion: Vector) -> bool:
    """Whether a motion would take the character into a contact's skin."""
    into = dot(vec(contact.normal), motion)
    return into < -tol.NEGLIGIBLE and contact.separation + into < 0.0


@inline
def is_walkable(character: Record, normal: Vector) -> bool:
    return normal[1] >= character.cos_max_slope


@inline
def feet(character: Record) -> float:
    """The height of level ground that the character would rest on where it is."""
    return character.position[1] - character.shape.half[1] - character.skin


@inline
def flat(v: Vector) -> Vector:
    return v[0], 0.0, v[2]


@inline
def flat_length(v: Vector) -> float:
    return math.sqrt(v[0] * v[0] + v[2] * v[2])


@inline
def at_height(v: Vector, height: float) -> Vector:
    return v[0], height, v[2]


@inline
def along_slope(horizontal: Vector, slope: Vector) -> Vector:
    """A horizontal motion with the rise that keeps it on the plane whose normal is `slope`."""
    return at_height(horizontal, -dot(slope, horizontal) / slope[1])


@inline
def plane_height(point: Vector, normal: Vector, where: Vector) -> float:
    """The height, over or under `where`, of the plane through `point`."""
    return point[1] - (normal[0] * (where[0] - point[0]) + normal[2] * (where[2] - point[2])) / normal[1]


@inline
def ground_height(character: Record, where: Vector) -> float:
    """The height that the ground last stood on would have, if it went on to `where`."""
    return plane_height(vec(character.ground.point), vec(character.ground.normal), where)
