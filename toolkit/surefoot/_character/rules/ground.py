"""What the character stands on."""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import aim_ray, cast_rays
from surefoot._character.rules.measures import UP, flat, is_walkable
from surefoot._character.rules.stages import Stage
from surefoot._kernels import ZERO, Record, Vector, advance, dot, normalize, put, subkernel, vec


@subkernel
def stand_on(character: Record, contact: Record) -> None:
    ground, surface = character.ground, vec(contact.surface)
    character.grounded, character.wedged = True, False
    ground.body, ground.triangle, ground.is_guessed = contact.body, contact.triangle, surface == ZERO
    put(ground.point, vec(contact.point))
    put(ground.normal, surface if is_walkable(character, surface) else vec(contact.normal))
    put(ground.slope, vec(contact.normal))


@subkernel
def find_ground_normal(queries: Record, character: Record, last_normal: Vector) -> None:
    """If the backend gave no surface normal and the character may be on an edge, cast a ray just beyond it."""
    ground, slope = character.ground, vec(character.ground.slope)
    if (
        character.grounded
        and ground.is_guessed
        and max(dot(slope, last_normal), slope[1]) < tol.SAME_DIRECTION
    ):
        queries.stage = Stage.GROUND_NORMAL
        beyond = advance(vec(ground.point), normalize(flat(slope)), -tol.PAST_EDGE)
        aim_ray(queries, 0, advance(beyond, UP, tol.PROBE_OVERRUN), -2.0 * tol.PROBE_OVERRUN)
        hit = cast_rays(queries, 1)[0]
        if hit.blocked and is_walkable(character, hit.normal):
            put(ground.normal, hit.normal)
            ground.triangle = hit.triangle if hit.body == ground.body else ground.triangle
