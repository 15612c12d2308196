"""Momentum: the ground's velocity, which a conveyor adds to and a character may keep when it leaves the ground."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import history_of, y_up
from surefoot._character.rules.measures import NOTHING, along_slope, at_height, flat, flat_length
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    dot,
    inline,
    normalize,
    put,
    scale,
    sub,
    subkernel,
    vec,
)


@inline
def reckon_momentum(queries: Record, character: Record) -> None:
    """At the start of a move, work out the ground's velocity, and how far the character drifts besides its carry."""
    momentum, request, ground = character.momentum, character.request, character.ground
    carried = add(vec(momentum.carried), vec(character.carry))
    put(momentum.carried, carried)
    put(momentum.drift, ZERO)
    put(momentum.belt, ZERO)
    momentum.lifted = 0.0
    if request.dt <= tol.ROUNDING:
        return
    if character.grounded:
        belt = belt_velocity(queries, ground)
        put(momentum.ground_velocity, advance(belt, carried, 1.0 / request.dt))
        if belt != ZERO:  # as a part of the walk, it keeps all of the walk's promises
            put(momentum.belt, flat(belt))
            put(request.velocity, add(vec(request.velocity), flat(belt)))
    elif character.inherit_velocity:
        # A wall of its vehicle, on a timed move, may have pushed it some of the way already.
        ahead, pushed = vec(momentum.ahead), normalize(flat(carried))
        drift = sub(scale(vec(momentum.inherited), request.dt), ahead)
        across = advance(drift, pushed, -_within(dot(drift, pushed), flat_length(carried)))
        # A lift has made this frame's move already. To rise with it first keeps its floor and its roof clear.
        lift = drift[1] if has_moved_since(queries, character, momentum.last_ground) else 0.0
        raised = _within(carried[1], lift)
        momentum.lifted = ahead[1] + raised
        put(momentum.drift, at_height(across, lift - raised))
    put(momentum.carried, ZERO)
    put(momentum.ahead, ZERO)


@inline
def belt_velocity(queries: Record, ground: Record) -> Vector:
    """The `surface_velocity` of the ground, along its slope."""
    if ground.body == NOTHING:
        return ZERO
    belt = vec(history_of(queries, ground.body).surface_velocity)
    return along_slope(flat(y_up(queries, belt)), vec(ground.normal)) if belt != ZERO else ZERO


@subkernel
def without_belt(character: Record, achieved: Vector) -> Vector:
    """A velocity less a conveyor's part in it. What a wall has taken is shared as each of the two pressed into it."""
    desired, belt = vec(character.request.velocity), vec(character.momentum.belt)
    lost = sub(desired, flat(achieved))
    by_belt, by_walk = max(dot(belt, lost), 0.0), max(dot(sub(desired, belt), lost), 0.0)
    if by_belt > 0.0:
        belt = advance(belt, lost, -by_belt / (by_belt + by_walk))
    return sub(achieved, along_slope(belt, vec(character.ground.normal)) if character.grounded else belt)


@inline
def count_carry(character: Record, gone: Vector) -> None:
    """Take a carry through the air off the drift of the character's next move."""
    if not character.grounded:
        put(character.momentum.ahead, add(vec(character.momentum.ahead), gone))


@inline
def has_moved_since(queries: Record, character: Record, body: int) -> bool:
    """Whether a body has been posed since the character's own last move."""
    return body != NOTHING and 0 < character.momentum.epoch <= history_of(queries, body).epoch


@inline
def count_lift(character: Record, drift: Vector, gone: Vector) -> None:
    """Take the height that a drift has gained off the rest of the move."""
    character.momentum.lifted += _within(gone[1], drift[1])


@inline
def lift_speed(character: Record) -> float:
    """The part of its vertical speed that the drift has seen to in this move."""
    return character.momentum.lifted / character.request.dt if character.momentum.lifted != 0.0 else 0.0


@inline
def _within(value: float, bound: float) -> float:
    """The value, clamped between zero and a bound of either sign."""
    return min(max(value, min(bound, 0.0)), max(bound, 0.0))


@inline
def inherit_momentum(character: Record) -> float:
    """Keep the velocity of the ground that the character is leaving, and add the rate of its climb to a jump.

    Returns the ground's upward speed, which counts from the next move, since it has carried the character in this one.
    """
    momentum = character.momentum
    if not (character.inherit_velocity and character.grounded and character.request.was_grounded):
        return 0.0
    put(momentum.inherited, vec(momentum.ground_velocity))
    if character.vertical_speed > 0.0:
        character.vertical_speed += momentum.climb_rate
    return momentum.inherited[1]
