"""What a finished move says of itself: walls, ceilings, sliding, and how far it stepped."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.channel import y_up
from surefoot._character.rules.measures import along_slope, flat, is_touching, is_walkable
from surefoot._character.rules.records import WALL
from surefoot._character.rules.travel import own_travel
from surefoot._kernels import Record, Vector, dot, each, inline, subkernel, vec


@subkernel
def take_readings(queries: Record, character: Record, contacts: Record, stood_on: Record) -> None:
    """Judge by what the move hit and what it now touches. `stood_on` is the ground at its start."""
    readings = character.readings
    readings.on_wall = readings.on_ceiling = readings.sliding = False
    for hit in each(queries.hits):
        _read_face(character, y_up(queries, vec(hit.normal)))
    for contact in each(contacts):
        if is_touching(character, contact) and (contact.role == WALL or not character.grounded):
            normal = vec(contact.normal)
            _read_face(character, normal)
            readings.sliding |= slides_down(character, normal)
    readings.step_offset = 0.0
    has_stepped = character.has_stepped or _is_on_edge(stood_on) or _is_on_edge(character.ground)
    if has_stepped and character.grounded and character.request.was_grounded:
        gone = own_travel(character)
        offset = gone[1] - along_slope(flat(gone), vec(stood_on.normal))[1]
        readings.step_offset = offset if abs(offset) > character.epsilon else 0.0


@inline
def slides_down(character: Record, normal: Vector) -> bool:
    """Whether a face is ground that is too steep, and nothing else holds the character up."""
    is_steep_ground = normal[1] > tol.WEDGED and not is_walkable(character, normal)
    return is_steep_ground and not (character.grounded or character.wedged)


@inline
def _read_face(character: Record, normal: Vector) -> None:
    character.readings.on_ceiling |= normal[1] < tol.CEILING
    character.readings.on_wall |= normal[1] >= tol.CEILING and not is_walkable(character, normal)


@inline
def _is_on_edge(ground: Record) -> bool:
    """Whether round feet are rolling over an edge, which takes them up or down a step without a sweep."""
    return dot(vec(ground.slope), vec(ground.normal)) < tol.SAME_FACE
