"""Depenetration: push the character out of what has moved into it."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import sweep_with
from surefoot._character.rules.channel import bring_back, remark, set_aside
from surefoot._character.rules.contacts import collect_at, overlaps
from surefoot._character.rules.measures import has_moved, longest_nudge, lowest_own_separation
from surefoot._character.rules.planes import PLANES, add_plane, clear, solve_planes
from surefoot._character.rules.stages import Limit, Stage
from surefoot._kernels import (
    ZERO,
    Record,
    Vector,
    add,
    advance,
    each,
    inline,
    length,
    on_stack,
    put,
    scale,
    subkernel,
    vec,
)


@subkernel
def displace(character: Record, offset: Vector) -> None:
    """Move the character by something other than its own will, which is no part of its velocity."""
    put(character.position, add(vec(character.position), offset))
    put(character.displaced, add(vec(character.displaced), offset))


@inline
def needs_push(character: Record) -> bool:
    """Whether the skin is to be restored by a push. What has come nearer since the last move is not its own doing."""
    lowest = lowest_own_separation(character)
    if not has_moved(character):
        lowest = max(character.request.separation - tol.PUSH_THRESHOLD * character.epsilon, lowest)
    return character.clearance - character.skin < lowest and character.used.pushes < tol.MAX_PUSHES


@subkernel
def depenetrate(queries: Record, character: Record, contacts: Record) -> bool:
    """Push the character by the shortest way that restores its skin, or else ease it. Returns whether it has moved.

    The push is swept against everything that the character is not in. What it is in is kept by the planes of its
    contacts, which are collected as far out as the push is long.
    """
    used, moved = character.used, False
    margin = usual_margin = tol.CONTACT_REACH * character.skin
    while needs_push(character):
        push, possible = _best_push(character, contacts)
        push = push if possible else _easing_push(character, contacts)
        allowed = tol.PUSH_RADII * character.shape.radius - used.push_distance
        size, queries.stage = min(length(push), allowed), Stage.DEPENETRATION
        if size <= character.epsilon:
            if length(push) > character.epsilon:
                remark(queries, Limit.PUSH_DISTANCE)
            used.pushes = tol.MAX_PUSHES
            break
        used.pushes += 1
        if used.pushes == tol.MAX_PUSHES:
            remark(queries, Limit.PUSHES)
        if size + character.skin <= margin:
            push = scale(push, size / length(push))
            share = 1.0 if size <= longest_nudge(character) else _free_share(queries, character, push)
            displace(character, scale(push, share))
            used.push_distance, margin, moved = used.push_distance + size * share, usual_margin, True
        else:
            margin = min(2.0 * size, allowed) + usual_margin
        collect_at(queries, character, contacts, vec(character.position), margin)
    return moved


@inline
def _free_share(queries: Record, character: Record, push: Vector) -> float:
    """How much of a push enters nothing new. What the character is in is left out, since its seams would catch."""
    hit = sweep_with(queries, character, push, 0.0, True)
    while hit.blocked and overlaps(queries, character, hit.body):
        set_aside(queries, hit.body)
        hit = sweep_with(queries, character, push, 0.0, True)
    bring_back(queries)
    return max(hit.fraction - 2.0 * character.epsilon / length(push), 0.0) if hit.blocked else 1.0


@inline
def _easing_push(character: Record, contacts: Record) -> Vector:
    """For a character that no push frees: the way out of all that it is in, as far as it goes no deeper into any."""
    planes, way_out = clear(on_stack(1, PLANES)[0]), ZERO
    for contact in each(contacts):
        distance = contact.separation + character.skin
        add_plane(planes, vec(contact.normal), min(2.0 * character.epsilon - distance, 0.0))
        if distance < 0.0:
            way_out = advance(way_out, vec(contact.normal), -contact.separation)
    push, possible = solve_planes(way_out, planes, tol.NEGLIGIBLE)
    return push if possible else ZERO


@inline
def _best_push(character: Record, contacts: Record) -> tuple[Vector, bool]:
    """The shortest push that restores the skin, or as much of it as fits, and whether any frees the character."""
    push, possible = shortest_push(character, contacts, character.skin)
    if possible:
        return push, True
    push, possible = shortest_push(character, contacts, 0.0)
    fits, too_much = 0.0, character.skin
    while possible and too_much - fits > character.epsilon:
        wider, works = shortest_push(character, contacts, (fits + too_much) / 2)
        if works:
            push, fits = wider, (fits + too_much) / 2
        else:
            too_much = (fits + too_much) / 2
    return push, possible


@subkernel
def shortest_push(character: Record, contacts: Record, clearance: float) -> tuple[Vector, bool]:
    """The shortest push that leaves `clearance` to every contact, and whether there is one."""
    planes = clear(on_stack(1, PLANES)[0])
    for contact in each(contacts):
        add_plane(planes, vec(contact.normal), clearance - character.skin - contact.separation)
    push, possible = solve_planes(ZERO, planes, character.epsilon)
    longest = tol.LEVERAGE * max(clearance - character.clearance, 0.0) + character.skin
    return push, possible and length(push) <= longest
