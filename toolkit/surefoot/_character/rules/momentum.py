"""Momentum: the ground's velocity, which a conveyor adds to and a character may keep when it leaves the ground."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import history_of, y_up
from surefoot._character.rules.measures import NOTHING, along_slope, flat
from surefoot._kernels import ZERO, Record, add, advance, dot, inline, length, normalize, put, scale, vec


@inline
def reckon_momentum(queries: Record, character: Record) -> None:
    """At the start of a move, work out the ground's velocity, and how far the character drifts besides its carry."""
    momentum, request, ground = character.momentum, character.request, character.ground
    carried = add(vec(momentum.carried), vec(character.carry))
    put(momentum.carried, carried)
    put(momentum.drift, ZERO)
    if request.dt <= tol.ROUNDING:
        return
    if character.grounded:
        belt = (
            y_up(queries, vec(history_of(queries, ground.body).surface_velocity))
            if ground.body != NOTHING
            else ZERO
        )
        belt = along_slope(flat(belt), vec(ground.normal)) if belt != ZERO else ZERO
        put(momentum.ground_velocity, advance(belt, carried, 1.0 / request.dt))
        put(momentum.drift, scale(belt, request.dt))
    elif character.inherit_velocity:
        # A wall of its vehicle, on a timed move, may have pushed it some of the way already.
        drift, pushed = scale(flat(vec(momentum.inherited)), request.dt), normalize(carried)
        put(momentum.drift, advance(drift, pushed, -min(max(dot(drift, pushed), 0.0), length(carried))))
    put(momentum.carried, ZERO)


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
