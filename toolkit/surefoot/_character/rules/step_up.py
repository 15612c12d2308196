"""Step-up: sweep up, across and down again, and take it all back if that ends badly."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep
from surefoot._character.rules.channel import remark
from surefoot._character.rules.measures import NOTHING, along_slope, at_height, feet, flat, flat_length, slop
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.reports import record_path
from surefoot._character.rules.snapping import drop_to_ground
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.substeps import spend_substep
from surefoot._character.rules.support import Support, no_support
from surefoot._character.rules.travel import affordable_share, is_affordable
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    advance,
    dot,
    inline,
    length,
    normalize,
    on_stack,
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
        wall = _rise(queries, character, height + slop(character), normal)
        aside = flat(sub(vec(character.position), start))
        across, is_trial = _way_across(character, sub(motion, aside), wall)
        support = no_support()
        clears_edge = character.shape.rounding > 0.0 or feet(character) >= top - slop(
            character
        )  # round feet roll up
        if clears_edge and _cross(queries, character, across, duration, normal):
            support = drop_to_ground(queries, character, contacts, True)
        if support.contact != NOTHING and not is_trial and is_affordable(character, ZERO):
            character.is_making_way |= wall != ZERO and character.position[1] > start[1] + character.epsilon
            return support
        put(character.position, start)
        character.time_left, queries.stage = time_left, Stage.STEP_UP
        if support.contact != NOTHING and is_trial:
            _make_way(queries, character, scale(wall, dot(aside, wall)))
            return no_support()
        if height >= character.step_height:
            break
        height = character.step_height
    put(character.refused_normal, normal)
    character.used.refused_steps += 1
    remark(queries, Verdict.STEP_TAKEN_BACK)
    return no_support()


@inline
def _rise(queries: Record, character: Record, height: float, riser: Vector) -> Vector:
    """Go up by `height`, or until a ceiling is at the full skin. Overhangs nudge the character aside.

    Returns the horizontal normal of an overhanging wall beside the step, or zero.
    """
    overhangs, wall, motion = clear(on_stack(1, PLANES)[0]), ZERO, (0.0, height, 0.0)
    hit = sweep(queries, character, motion)
    for _ in range(tol.MAX_OVERHANGS):
        if not hit.blocked or hit.normal[1] <= tol.CEILING:
            break
        away, lean = normalize(flat(hit.normal)), flat_length(hit.normal)
        lacking = max(-dot(motion, hit.normal) * (1.0 - hit.fraction), 0.0) + slop(character)
        add_plane(overhangs, away, dot(motion, away) + lacking / lean)
        aside, possible = solve_planes(ZERO, overhangs, 0.0)
        if not possible or length(aside) > height:
            break
        slanted = sweep(queries, character, at_height(aside, height))
        if slanted.fraction < hit.fraction and dot(slanted.normal, hit.normal) < tol.OPPOSED:
            break  # there is no room to give way
        wall = away if dot(away, normalize(flat(riser))) < tol.BESIDE_STEP else wall
        motion, hit = at_height(aside, height), slanted
    fraction = max(hit.fraction - slop(character) / height, 0.0) if hit.blocked else 1.0
    put(character.position, advance(vec(character.position), motion, fraction))
    return wall


@inline
def _way_across(character: Record, rest: Vector, wall: Vector) -> tuple[Vector, bool]:
    """The `rest` of the way over the step, along any `wall` that the character gave way to; and if it is a trial.

    Where giving way takes all that the move can afford, the step is only tried, to see if that is worth it.
    """
    along = advance(rest, wall, max(-dot(rest, wall), 0.0))
    afforded = scale(along, affordable_share(character, along))
    is_trial = wall != ZERO and (
        length(afforded) <= character.epsilon or not is_affordable(character, afforded)
    )
    return along if is_trial else afforded, is_trial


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
