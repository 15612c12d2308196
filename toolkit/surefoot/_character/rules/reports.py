"""Keep what a move has to report: what it hit, and the path that is later swept against the triggers."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import in_world, remark
from surefoot._character.rules.measures import flat, flat_length, is_walkable
from surefoot._character.rules.records import TRIAL
from surefoot._character.rules.stages import Limit
from surefoot._kernels import Record, Vector, dot, each, inline, length, normalize, put, sub, subkernel, vec


@subkernel
def record_hits(queries: Record, character: Record, contacts: Record) -> None:
    """Report the contacts that are marked as hits. In a trial, the distance of each is how far to push it."""
    for contact in each(contacts):
        if contact.is_hit:
            contact.is_hit, recorded = False, queries.hits.count
            record_hit(
                queries, character, contact.body, contact.triangle, vec(contact.point), vec(contact.normal)
            )
            if character.request.kind == TRIAL and queries.hits.count > recorded:
                queries.hits.items[recorded].distance = _push_needed(character, contact)


@inline
def _push_needed(character: Record, contact: Record) -> float:
    """How far a pushable wall would have to give way for the rest of the move to be free; or 0 for anything else."""
    normal = vec(contact.normal)
    if not contact.is_pushable or is_walkable(character, normal) or normal[1] < tol.CEILING:
        return 0.0
    into = -dot(vec(character.request.velocity), normalize(flat(normal))) * character.time_left
    return max(into - contact.separation / flat_length(normal), 0.0)


@subkernel
def record_hit(
    queries: Record, character: Record, body: int, triangle: int, point: Vector, normal: Vector
) -> None:
    """Report that something stopped or deflected the move, unless the same face of it has already."""
    hits, normal = queries.hits, in_world(queries, normal)
    for earlier in each(hits):
        if earlier.body == body and dot(vec(earlier.normal), normal) >= tol.SAME_HIT:
            return
    if hits.count == tol.MAX_HITS:
        remark(queries, Limit.HITS)
    elif not queries.halted:
        hit = hits.items[hits.count]
        hit.body, hit.triangle = body, triangle
        hit.distance = length(sub(vec(character.position), vec(character.request.start)))
        put(hit.point, in_world(queries, point))
        put(hit.normal, normal)
        hits.count += 1


@subkernel
def record_path(queries: Record, character: Record) -> None:
    """Add the character's position to its path. It must be one that will not be taken back."""
    if queries.trigger_count == 0 or queries.halted:
        return
    path, position = queries.path, in_world(queries, vec(character.position))
    if path.count > 0 and vec(path.items[path.count - 1].at) == position:
        return
    if path.count == tol.MAX_PATH_POINTS:
        remark(queries, Limit.PATH_POINTS)
    path.count = min(path.count + 1, tol.MAX_PATH_POINTS)
    put(path.items[path.count - 1].at, position)
