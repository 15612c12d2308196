"""How far a move has gone along the ground, which may never be more than it was asked to."""

import math

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.measures import (
    flat,
    flat_length,
)
from surefoot._kernels import (
    Record,
    Vector,
    add,
    dot,
    inline,
    length,
    normalize,
    sub,
    subkernel,
    vec,
)


@inline
def own_travel(character: Record) -> Vector:
    """How far the character has gone in this move, without being carried or pushed."""
    return sub(sub(vec(character.position), vec(character.request.start)), vec(character.displaced))


@inline
def progress_of(character: Record, motion: Vector) -> float:
    """How far a motion goes in the desired direction."""
    return dot(motion, normalize(vec(character.request.velocity)))


@inline
def _asked(character: Record) -> float:
    return length(vec(character.request.velocity)) * character.request.dt + tol.NEGLIGIBLE


@inline
def is_affordable(character: Record, motion: Vector) -> bool:
    """Whether after a motion the character is no farther across from its start than was asked."""
    return flat_length(add(own_travel(character), motion)) <= _asked(character) + tol.NEGLIGIBLE


@subkernel
def affordable_share(character: Record, motion: Vector) -> float:
    """The largest share of a motion that `is_affordable`."""
    gone, across = flat(own_travel(character)), flat(motion)
    asked = _asked(character)
    square, along = dot(across, across), dot(gone, across)
    if square == 0.0 or is_affordable(character, motion):
        return 1.0
    root = math.sqrt(max(along * along - square * (dot(gone, gone) - asked * asked), 0.0))
    return min(max((root - along) / square, 0.0), 1.0)
