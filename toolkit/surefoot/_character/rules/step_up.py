"""Step-up: sweep up, across and down again, and take it all back if that ends badly."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep
from surefoot._character.rules.channel import remark
from surefoot._character.rules.measures import NOTHING, feet, slop
from surefoot._character.rules.reports import record_path
from surefoot._character.rules.snapping import drop_to_ground
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.substeps import spend_substep
from surefoot._character.rules.support import Support, no_support
from surefoot._kernels import Record, Vector, dot, inline, length, put, subkernel, vec


@subkernel
def step_up(
    queries: Record, character: Record, contacts: Record, step: Record, motion: Vector, duration: float
) -> Support:
    """Rise to the top of a `step`, go by the horizontal `motion`, and drop.

    If that finds no support, the character stays where it was, and the step is a wall for the rest of the move.
    """
    start, time_left, normal = vec(character.position), character.time_left, vec(step.normal)
    queries.stage = Stage.STEP_UP
    record_path(queries, character)
    _rise(queries, character, max(step.top - feet(character), 0.0) + slop(character))
    if _cross(queries, character, motion, duration):
        deepest = max(character.snap_distance, character.step_height)
        support = drop_to_ground(queries, character, contacts, deepest, Stage.STEP_UP)
        if support.contact != NOTHING:
            return support
    put(character.position, start)
    put(character.refused_normal, normal)
    character.time_left, queries.stage = time_left, Stage.STEP_UP
    character.used.refused_steps += 1
    remark(queries, Verdict.STEP_TAKEN_BACK)
    return no_support()


@inline
def _rise(queries: Record, character: Record, height: float) -> None:
    """Go up by `height`, or until a ceiling is at the full skin."""
    start = character.position[1]
    hit = sweep(queries, character, (0.0, height, 0.0))
    character.position[1] += height * hit.fraction
    if hit.blocked:
        character.position[1] = max(character.position[1] - slop(character), start)


@inline
def _cross(queries: Record, character: Record, motion: Vector, duration: float) -> bool:
    """Go by `motion` as far as is free. False if that is nowhere."""
    hit = sweep(queries, character, motion)
    fraction = hit.fraction
    if hit.blocked:
        # Stop at the full skin, or the drop would start in the slop of what was hit and go nowhere.
        fraction = max(fraction - slop(character) / max(-dot(hit.normal, motion), tol.ROUNDING), 0.0)
        if fraction * length(motion) <= character.epsilon:
            return False
    spend_substep(queries, character, motion, duration, fraction, hit.blocked)
    return True
