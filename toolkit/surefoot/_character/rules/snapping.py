"""Snap to ground: sweep down to follow a stair or a slope, so that the character does not leave it."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep_margin, sweep_with
from surefoot._character.rules.channel import remark
from surefoot._character.rules.contacts import collect_contacts
from surefoot._character.rules.measures import (
    NOTHING,
    feet,
    flat_length,
    ground_height,
    is_squeezed,
    is_touching,
    is_walkable,
    plane_height,
)
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.records import WALL
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.support import Support, find_support, highest_face, no_support
from surefoot._character.rules.travel import affordable_share, own_travel, progress_of
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    advance,
    each,
    inline,
    on_stack,
    put,
    scale,
    sub,
    subkernel,
    vec,
)


@inline
def snap_to_ground(queries: Record, character: Record, contacts: Record) -> Support:
    """Drop onto ground within `snap_distance`. If there is none, the character stays where it is."""
    if character.snap_distance == 0.0 or character.request.rise > 0.0:
        return no_support()
    start = vec(character.position)
    support = drop_to_ground(queries, character, contacts, False)
    if support.contact == NOTHING:
        put(character.position, start)
        queries.stage = Stage.SNAP_TO_GROUND
        remark(queries, Verdict.NO_GROUND_IN_REACH)
    return support


@subkernel
def drop_to_ground(queries: Record, character: Record, contacts: Record, is_step_up: bool) -> Support:
    """Sweep straight down, and then down any steep face, to ground that is not too far below the last.

    If it finds no support, the caller must put the character back.
    """
    deepest = max(character.snap_distance, character.step_height if is_step_up else 0.0)
    # On the side of an edge, the slop would be a long way down.
    margin = sweep_margin(character) if is_squeezed(character) else character.skin - character.epsilon
    motion, on_face, first_slide = (0.0, -_reach(character), 0.0), ZERO, ZERO
    for slides in range(tol.MAX_DROP_SLIDES + 1):
        queries.stage = Stage.STEP_UP if is_step_up else Stage.SNAP_TO_GROUND
        hit = sweep_with(queries, character, motion, margin, True)
        if not hit.blocked:
            break
        put(character.position, advance(vec(character.position), motion, hit.fraction))
        on_face = vec(character.position) if slides == 0 else on_face
        first_slide = scale(motion, hit.fraction) if slides == 1 else first_slide
        collect_contacts(queries, character, contacts)
        support = find_support(queries, character, contacts, False, True)
        if support.contact != NOTHING:
            if _depth_of(character, contacts.items[support.contact]) > deepest + character.epsilon:
                break
            character.has_stepped = True
            if slides == 0:
                return support
            return _limit_slide(queries, character, contacts, support, on_face, first_slide, is_step_up)
        motion, possible = _down_steep_faces(character, contacts, is_step_up)
        margin = sweep_margin(character)
        if not possible:
            break
    return no_support()


@inline
def _reach(character: Record) -> float:
    """How far down to sweep: enough to find any ground that would be accepted."""
    position, stood = character.position, character.ground.point
    moved = abs(position[0] - stood[0]) + abs(position[2] - stood[2])
    deepest = max(character.snap_distance, character.step_height)
    return (
        max(feet(character) - stood[1], 0.0)
        + deepest
        + moved * character.tan_max_slope
        + character.shape.radius
    )


@inline
def _down_steep_faces(character: Record, contacts: Record, is_step_up: bool) -> tuple[Vector, bool]:
    """The drop that slides down the walls that the character touches, if there are any.

    A steep slope counts only if the character walks against it. Down any other, it leaves the ground.
    """
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        normal = vec(contact.normal)
        is_against = not is_step_up and progress_of(character, normal) < 0.0
        if (
            contact.role == WALL
            and is_touching(character, contact)
            and (normal[1] < tol.UPRIGHT or is_against)
        ):
            add_plane(planes, normal, 0.0)
    motion, possible = solve_planes((0.0, -1.0, 0.0), planes, tol.NEGLIGIBLE)
    if not possible or planes.count == 0 or -motion[1] < tol.WEDGED:
        return ZERO, False
    return scale(motion, _reach(character) / -motion[1]), True


@inline
def _limit_slide(
    queries: Record,
    character: Record,
    contacts: Record,
    found: Support,
    start: Vector,
    first_slide: Vector,
    is_step_up: bool,
) -> Support:
    """Keep the slide from `start` to the ground that was `found`, if the move can afford it.

    If it cannot, the character goes as far down the `first_slide` as it can. The face holds it there, and it stays
    grounded, since the ground is near.
    """
    end = vec(character.position)
    put(character.position, start)
    if _allowed_share(character, sub(end, start), is_step_up) == 1.0:
        put(character.position, end)
        return found
    put(character.position, advance(start, first_slide, _allowed_share(character, first_slide, is_step_up)))
    remark(queries, Verdict.HELD_BY_A_WALL)
    collect_contacts(queries, character, contacts)
    support = find_support(queries, character, contacts, False, True)
    return (
        support if support.contact != NOTHING else Support(highest_face(character, contacts), support.heading)
    )


@subkernel
def _allowed_share(character: Record, slide: Vector, is_step_up: bool) -> float:
    """How much of a slide goes no farther across than was asked, and does not undo the move's progress."""
    share, lost = affordable_share(character, slide), -progress_of(character, slide)
    gained = max(progress_of(character, own_travel(character)), 0.0)
    if is_step_up:
        return share
    if lost <= tol.GLANCING * flat_length(slide) + character.epsilon:
        is_yet_to_walk = character.time_left > 0.0 and gained <= character.epsilon
        return affordable_share(character, scale(slide, 1.0 / tol.SLIDE_FIRST)) if is_yet_to_walk else share
    return min(share, tol.GIVEN_BACK * gained / lost)


@inline
def _depth_of(character: Record, support: Record) -> float:
    """How far a contact is below the ground last stood on, less what the slope of either explains.

    It is measured between the contact points, since round feet roll part of the way down an edge.
    """
    point, surface, stood = vec(support.point), vec(support.surface), vec(character.ground.point)
    depth = min(stood[1], ground_height(character, point)) - point[1]
    surface = surface if is_walkable(character, surface) else vec(support.normal)
    if is_walkable(character, surface):
        depth = min(depth, stood[1] - plane_height(point, surface, stood))
    return depth
