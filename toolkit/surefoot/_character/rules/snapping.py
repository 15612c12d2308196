"""Snap to ground: sweep down to follow a stair or a slope, so that the character does not leave it."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep_margin, sweep_with
from surefoot._character.rules.channel import remark
from surefoot._character.rules.contacts import collect_contacts
from surefoot._character.rules.measures import (
    NOTHING,
    feet,
    ground_height,
    is_squeezed,
    is_touching,
    is_walkable,
    plane_height,
)
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.records import WALL
from surefoot._character.rules.stages import Stage, Verdict
from surefoot._character.rules.support import Support, find_support, no_support
from surefoot._kernels import Record, Vector, advance, each, inline, on_stack, put, subkernel, vec


@subkernel
def snap_to_ground(queries: Record, character: Record, contacts: Record) -> Support:
    """Drop onto ground within `snap_distance`. If there is none, the character stays where it is."""
    if character.snap_distance == 0.0 or character.request.rise > 0.0:
        return no_support()
    start = vec(character.position)
    support = drop_to_ground(queries, character, contacts, character.snap_distance, Stage.SNAP_TO_GROUND)
    if support.contact == NOTHING:
        put(character.position, start)
        queries.stage = Stage.SNAP_TO_GROUND
        remark(queries, Verdict.NO_GROUND_IN_REACH)
    return support


@subkernel
def drop_to_ground(
    queries: Record, character: Record, contacts: Record, deepest: float, stage: Stage
) -> Support:
    """Sweep straight down, and then once more along any wall, to ground at most `deepest` below the last.

    If it finds no support, the caller must put the character back.
    """
    motion = (0.0, -_reach(character), 0.0)
    # On the side of an edge, the slop would be a long way down.
    margin = sweep_margin(character) if is_squeezed(character) else character.skin - character.epsilon
    for is_last_try in (False, True):
        queries.stage = stage
        hit = sweep_with(queries, character, motion, margin, True, NOTHING)
        if not hit.blocked:
            break
        put(character.position, advance(vec(character.position), motion, hit.fraction))
        collect_contacts(queries, character, contacts)
        support = find_support(queries, character, contacts, False, True)
        if support.contact != NOTHING:
            is_near = _depth_of(character, contacts.items[support.contact]) <= deepest + character.epsilon
            return support if is_near else no_support()
        motion, possible = _down_the_walls(character, contacts)
        margin = sweep_margin(character)
        if is_last_try or not possible:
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
def _down_the_walls(character: Record, contacts: Record) -> tuple[Vector, bool]:
    """The drop that slides along the nearly upright walls that the character touches, if there are any."""
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        if contact.role == WALL and is_touching(character, contact) and contact.normal[1] < tol.UPRIGHT:
            add_plane(planes, vec(contact.normal), 0.0)
    motion, possible = solve_planes((0.0, -_reach(character), 0.0), planes, tol.NEGLIGIBLE)
    return motion, possible and planes.count > 0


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
