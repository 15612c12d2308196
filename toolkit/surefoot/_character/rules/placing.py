"""A character that has been put part of the way up a step stands there, as if it had walked there."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import aim_ray, cast_rays
from surefoot._character.rules.measures import NOTHING, flat, is_walkable
from surefoot._character.rules.records import STEP
from surefoot._character.rules.stages import Stage
from surefoot._character.rules.support import find_support, highest_face
from surefoot._kernels import Record, advance, normalize, put, subkernel, vec


@subkernel
def stand_on_step_edge(queries: Record, character: Record, contacts: Record) -> bool:
    """Take the ground under the character as the one it came from, and see if a step holds it up from there."""
    face = highest_face(character, contacts)
    if face == NOTHING or is_walkable(character, vec(contacts.items[face].normal)):
        return False
    queries.stage, ground, centre = Stage.STEP_PROBE, character.ground, vec(character.position)
    reach = character.shape.half[1] + character.skin + character.step_height + tol.PROBE_OVERRUN
    aim_ray(queries, 0, centre, -reach)
    aim_ray(
        queries,
        1,
        advance(centre, normalize(flat(vec(contacts.items[face].normal))), character.shape.radius),
        -reach,
    )
    under, behind, _, _ = cast_rays(queries, 2)
    floor = under if is_walkable(character, under.normal) else behind
    if not is_walkable(character, floor.normal):
        return False
    ground.body, ground.triangle = floor.body, floor.triangle
    put(ground.point, floor.point)
    put(ground.normal, floor.normal)
    support = find_support(queries, character, contacts, False, False)
    character.grounded = support.contact != NOTHING and contacts.items[support.contact].role == STEP
    return character.grounded
