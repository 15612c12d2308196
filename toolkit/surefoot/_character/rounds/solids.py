"""Take bodies out of a move's solids: the ground while it carries, and one-way bodies that are passed."""

from surefoot._character.records import MAX_PASSING
from surefoot._character.rounds.job import candidates_of, rows_of, state_of, y_up
from surefoot._character.rules.measures import at_height, is_walkable
from surefoot._kernels import Record, Table, dot, inline, subkernel, vec


@subkernel
def place_of(job: Record, m: Record, body: int) -> int:
    candidates = candidates_of(job)
    for k in range(m.first, m.first + m.solids):
        if candidates[k] == body:
            return k
    return -1


@subkernel
def put_last(job: Record, m: Record, body: int) -> bool:
    """Move a body to the end of a move's solids, if it is among them."""
    candidates, place, last = candidates_of(job), place_of(job, m, body), m.first + m.solids - 1
    for k in range(place if place >= 0 else last, last):
        candidates[k], candidates[k + 1] = candidates[k + 1], body
    return place >= 0


@subkernel
def pass_through(job: Record, m: Record, body: int) -> bool:
    """A one-way body that is met from below or from the side is no obstacle for the rest of the move."""
    was_solid = put_last(job, m, body)
    m.solids -= was_solid
    if was_solid and m.passing_count < MAX_PASSING:
        m.passing[m.passing_count] = rows_of(job)[body].id
        m.passing_count += 1
    return was_solid


@subkernel
def pass_through_entered(job: Record, m: Record, contacts: Table, first: int, end: int) -> None:
    """Go on through each overlapped one-way body, unless it has just risen into the feet as a lift does."""
    for k in range(first, end):
        hit, body = contacts[k], rows_of(job)[contacts[k].body]
        if not body.one_way or hit.distance >= -m.hair:
            continue
        passes = not is_walkable(m, y_up(job, vec(hit.normal)))
        for j in range(first, end):  # the deepest contact speaks for a mesh
            passes &= contacts[j].body != hit.body or contacts[j].distance >= hit.distance
        for j in range(MAX_PASSING):
            passes |= state_of(job, m).passing[j] == body.id
        if passes:
            pass_through(job, m, hit.body)


@inline
def holds_up(job: Record, m: Record, contact: Record) -> bool:
    """Whether a contact with a one-way body counts. A top that the feet are just leaving must not lift them."""
    normal = y_up(job, vec(contact.normal))
    is_met = (
        m.grounded or contact.distance < -m.hair or dot(at_height(vec(m.wish), m.vertical), normal) <= 1e-9
    )
    return is_met and is_walkable(m, normal) and place_of(job, m, contact.body) >= 0
