"""Step-up: sweep up, across and down again, and take it all back if that ends badly."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep
from surefoot._character.rules.channel import remark
from surefoot._character.rules.measures import NOTHING, along_slope, feet, flat, flat_length, slop
from surefoot._character.rules.reports import record_path
from surefoot._character.rules.snapping import drop_to_ground
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.substeps import spend_substep
from surefoot._character.rules.support import Support, no_support
from surefoot._character.rules.travel import affordable_share, is_within_travel
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    advance,
    dot,
    inline,
    length,
    normalize,
    put,
    scale,
    sub,
    subkernel,
    vec,
)


@subkernel
def step_up(
    queries: Record, character: Record, contacts: Record, step: Record, motion: Vector, duration: float
) -> Support:
    """Rise to the top of a `step`, go by the horizontal `motion`, and drop.

    A top that slopes along its edge may be higher where it was not probed, so a second try rises by the whole
    `step_height`. If neither finds support, the character stays, and the step is a wall for the rest of the move.
    """
    start, time_left, normal = vec(character.position), character.time_left, vec(step.normal)
    top, height = step.top, max(step.top - feet(character), 0.0)
    record_path(queries, character)
    while True:
        queries.stage = Stage.STEP_UP
        wall = _rise(queries, character, height + slop(character))
        aside = flat(sub(vec(character.position), start))
        across, is_trial = _way_across(character, motion, aside, wall, normal)
        support = no_support()
        clears_edge = character.shape.rounding > 0.0 or feet(character) >= top - slop(
            character
        )  # round feet roll up
        if clears_edge and _cross(queries, character, across, duration, normal):
            support = drop_to_ground(queries, character, contacts, True)
        if support.contact != NOTHING and not is_trial:
            return support
        put(character.position, start)
        character.time_left, queries.stage = time_left, Stage.STEP_UP
        if support.contact != NOTHING:
            _make_way(queries, character, aside)
            return no_support()
        if height >= character.step_height:
            break
        height = character.step_height
    put(character.refused_normal, normal)
    character.used.refused_steps += 1
    remark(queries, Verdict.STEP_TAKEN_BACK)
    return no_support()


@inline
def _rise(queries: Record, character: Record, height: float) -> Vector:
    """Go up by `height`, or until a ceiling is at the full skin. An overhanging wall nudges the character aside.

    Returns that wall's horizontal normal, or zero.
    """
    start, wall = vec(character.position), ZERO
    motion = (0.0, height, 0.0)
    hit = sweep(queries, character, motion)
    if hit.blocked and hit.normal[1] > tol.CEILING:
        wall = normalize(flat(hit.normal))
        room = max(height * (1.0 - hit.fraction) * -hit.normal[1], 0.0) + slop(character)
        slanted = advance(motion, wall, room / flat_length(hit.normal))
        slanted_hit = sweep(queries, character, slanted)
        if slanted_hit.fraction > hit.fraction:
            motion, hit = slanted, slanted_hit
    fraction = max(hit.fraction - slop(character) / height, 0.0) if hit.blocked else 1.0
    put(character.position, advance(start, motion, fraction))
    return wall


@inline
def _way_across(
    character: Record, motion: Vector, aside: Vector, wall: Vector, riser: Vector
) -> tuple[Vector, bool]:
    """The motion over the step after a `wall` has nudged the character `aside`, and whether it is only a trial.

    Where going aside takes all that the move can afford, the step is only tried, to see if that is worth it.
    """
    if dot(wall, normalize(flat(riser))) >= tol.BESIDE_STEP:  # it was the step's own overhanging lip
        return sub(motion, aside), False
    along = advance(motion, wall, max(-dot(motion, wall), 0.0))
    share = affordable_share(character, along) if is_within_travel(character) else 0.0
    is_trial = aside != ZERO and share * length(along) <= character.epsilon
    return along if is_trial else scale(along, share), is_trial


@inline
def _cross(queries: Record, character: Record, motion: Vector, duration: float, riser: Vector) -> bool:
    """Go by `motion` as far as is free, or else along a wall beside the step. False if that is nowhere."""
    for is_sliding in (False, True):
        hit = sweep(queries, character, motion)
        fraction, wall = hit.fraction, normalize(flat(hit.normal))
        if hit.blocked:
            # Stop at the full skin, or the drop would start in the slop of what was hit and go nowhere.
            fraction = max(fraction - slop(character) / max(-dot(hit.normal, motion), tol.ROUNDING), 0.0)
        if not hit.blocked or fraction * length(motion) > character.epsilon:
            spend_substep(queries, character, motion, duration, fraction, hit.blocked)
            return True
        motion = advance(motion, wall, -dot(motion, wall))
        motion = scale(motion, affordable_share(character, motion))
        is_beside = (
            dot(wall, normalize(flat(riser))) < tol.BESIDE_STEP and dot(motion, riser) < -character.epsilon
        )
        if is_sliding or not is_beside:
            break
    return False


@inline
def _make_way(queries: Record, character: Record, aside: Vector) -> None:
    """Spend the rest of the move on going `aside` along the ground, so that a later one can climb."""
    motion = along_slope(scale(aside, affordable_share(character, aside)), vec(character.ground.slope))
    hit = sweep(queries, character, motion)
    put(character.position, advance(vec(character.position), motion, hit.fraction))
    character.time_left, character.is_making_way = 0.0, True
    character.used.refused_steps = 2  # no more steps in this move
    remark(queries, Verdict.MAKING_WAY)
