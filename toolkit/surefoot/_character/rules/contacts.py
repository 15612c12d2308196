"""Collect what the character touches, and reduce the backend's contacts to the few that matter."""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import miss
from surefoot._character.rules.channel import (
    ASK_CONTACTS,
    ask,
    body_at,
    in_world,
    knows_surfaces,
    prepare_query,
    remark,
    y_up,
)
from surefoot._character.rules.measures import NOTHING
from surefoot._character.rules.one_way import holds_up, pass_through_entered
from surefoot._character.rules.piercing import find_piercing_face, is_pierced, leave_by_the_face
from surefoot._character.rules.records import CONTACT, UNKNOWN
from surefoot._character.rules.stages import Limit, Stage
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    dot,
    each,
    inline,
    on_stack,
    put,
    sub,
    subkernel,
    vec,
)


@subkernel
def collect_contacts(queries: Record, character: Record, contacts: Record) -> None:
    """Fill `contacts` with what the character touches where it is."""
    queries.stage = Stage.CONTACTS
    collect_at(queries, character, contacts, vec(character.position), tol.CONTACT_REACH * character.skin)


@subkernel
def collect_at(queries: Record, character: Record, contacts: Record, position: Vector, margin: float) -> None:
    """Fill `contacts` with what is within `margin` of the character at `position`."""
    rows, face = _ask_contacts(queries, position, margin, NOTHING)[0], miss()
    if not knows_surfaces(queries) and is_pierced(queries, character, rows):
        face = find_piercing_face(queries, character, position)
        rows = _ask_contacts(queries, position, margin, NOTHING)[0]
    pass_through_entered(queries, character, rows)
    new, is_full = on_stack(1, CONTACT)[0], False
    contacts.count, character.clearance = 0, np.inf
    for hit in rows:
        if body_at(queries, hit.body).one_way and not holds_up(queries, character, hit):
            continue
        new.separation, new.body, new.triangle = hit.distance - character.skin, hit.body, hit.triangle
        new.role, new.is_hit = UNKNOWN, False
        new.is_pushable = is_pushable(queries, character, hit.body)
        put(new.point, y_up(queries, vec(hit.point)))
        put(new.normal, y_up(queries, vec(hit.normal)))
        put(new.surface, y_up(queries, vec(hit.surface)) if knows_surfaces(queries) else ZERO)
        if hit.distance < 0.0:
            leave_by_the_face(queries, character, new, position, face)
        character.clearance = min(character.clearance, new.separation + character.skin)
        is_full |= not _add_contact(character, contacts, new, queries.tolerance)
    if is_full:
        remark(queries, Limit.CONTACTS)


@inline
def is_pushable(queries: Record, character: Record, body: int) -> bool:
    """Whether the character pushes a body, and so does not step onto it. A mesh cannot be swept aside."""
    return body_at(queries, body).layer & character.push_mask != 0 and not body_at(queries, body).mesh


@inline
def overlaps(queries: Record, character: Record, body: int) -> bool:
    """Whether the character is inside one body by more than rounding."""
    deepest = 0.0
    for hit in _ask_contacts(queries, vec(character.position), 0.0, body)[0]:
        deepest = min(deepest, hit.distance)
    return deepest < -2.0 * character.epsilon


@subkernel
def _ask_contacts(queries: Record, position: Vector, margin: float, only: int) -> tuple[Table, int]:
    query = prepare_query(queries, margin, only)
    query.every = True
    put(query.position, in_world(queries, position))
    return ask(queries, ASK_CONTACTS, 1)


@inline
def _add_contact(character: Record, contacts: Record, new: Record, tolerance: float) -> bool:
    """Keep a contact unless a nearer one hides it, and drop those that it hides. False if there was no room."""
    items = contacts.items
    for kept in each(contacts):
        if kept.separation <= new.separation and _hides(character, kept, new, tolerance):
            _share_surface(kept, new)
            return True
    count, farthest = 0, 0
    for k in range(contacts.count):
        if new.separation < items[k].separation and _hides(character, new, items[k], tolerance):
            _share_surface(new, items[k])
            continue
        items[count] = items[k]
        farthest = count if items[count].separation > items[farthest].separation else farthest
        count += 1
    contacts.count = min(count + 1, tol.MAX_CONTACTS)
    if count < tol.MAX_CONTACTS:
        items[count] = new
    elif new.separation < items[farthest].separation:
        items[farthest] = new
    return count < tol.MAX_CONTACTS


@inline
def _hides(character: Record, near: Record, far: Record, tolerance: float) -> bool:
    """Whether the point of `far` lies on or behind the plane of `near`.

    That is how the edges between the triangles of a floor, or between two flush boxes, stop being obstacles. A
    pusher's face may have passed the wall behind the character, though. So a contact always counts if it opposes
    the nearer one, or if the character is inside that one and not inside this other body.
    """
    overlapping = -character.skin - character.epsilon
    if near.body != far.body and near.separation < overlapping <= far.separation:
        return False
    surface = vec(far.surface)
    is_seam = near.body == far.body and surface != ZERO and dot(surface, vec(far.normal)) < tol.FACE_CONTACT
    opposed = dot(vec(near.normal), vec(far.normal)) < tol.OPPOSED and not is_seam
    return (
        not opposed
        and dot(sub(vec(far.point), vec(near.point)), vec(near.normal)) <= tolerance + tol.NEGLIGIBLE
    )


@inline
def _share_surface(kept: Record, dropped: Record) -> None:
    """Keep the more upward surface of two contacts with one edge, since a tread and its riser both report it."""
    is_same = dropped.separation - kept.separation <= tol.NEGLIGIBLE
    is_same &= dot(vec(kept.normal), vec(dropped.normal)) > tol.SAME_DIRECTION
    if is_same and dropped.surface[1] > kept.surface[1]:
        put(kept.surface, vec(dropped.surface))
        kept.body, kept.triangle, kept.is_pushable = dropped.body, dropped.triangle, dropped.is_pushable
