"""One-way platforms: they hold what comes down on their top, and let everything else through."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import body_at, place_of, remark, solids_of, y_up
from surefoot._character.rules.measures import at_height, is_walkable
from surefoot._character.rules.stages import Limit
from surefoot._kernels import Record, Table, dot, inline, subkernel, vec


@subkernel
def pass_through(queries: Record, body: int) -> bool:
    """Make a one-way body no obstacle for the rest of the move. False if it was none already."""
    solids, place = solids_of(queries), place_of(queries, body)
    if place < 0 or queries.halted:
        return False
    for k in range(place, len(solids) - 1):
        solids[k], solids[k + 1] = solids[k + 1], body
    queries.solid_count -= 1
    passing = queries.passing
    if passing.count < tol.MAX_PASSING:
        passing.items[passing.count] = body_at(queries, body).id
        passing.count += 1
    else:
        remark(queries, Limit.PASSING)
    return True


@inline
def pass_through_entered(queries: Record, character: Record, rows: Table) -> None:
    """Go on through each one-way body that these contacts overlap, unless it has just risen into the feet."""
    for hit in rows:
        body = body_at(queries, hit.body)
        if not body.one_way or hit.distance >= -character.epsilon:
            continue
        passes = not is_walkable(character, y_up(queries, vec(hit.normal)))
        for other in rows:  # the deepest contact speaks for a mesh
            passes &= other.body != hit.body or other.distance >= hit.distance
        for k in range(tol.MAX_PASSING):
            passes |= queries.was_passing[k] == body.id
        if passes:
            pass_through(queries, hit.body)


@inline
def holds_up(queries: Record, character: Record, hit: Record) -> bool:
    """Whether a contact with a one-way body counts. A top that the feet are just leaving must not lift them."""
    normal, is_solid = y_up(queries, vec(hit.normal)), place_of(queries, hit.body) >= 0
    closing = dot(at_height(vec(character.request.velocity), character.mean_rise), normal) <= tol.NEGLIGIBLE
    is_met = character.grounded or hit.distance < -character.epsilon or closing
    return is_solid and is_met and is_walkable(character, normal)
