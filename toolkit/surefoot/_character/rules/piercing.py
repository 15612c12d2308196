"""A mesh that runs through the character's axis, as the ground does when it is put in up to its waist.

The shortest way out of one small triangle is then sideways, into the next. The way out of the surface is along its
normal.
"""

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import (
    Cast,
    aim_ray,
    cast_rays,
)
from surefoot._character.rules.channel import body_at
from surefoot._character.rules.measures import UP
from surefoot._kernels import (
    ZERO,
    Record,
    Table,
    Vector,
    advance,
    dot,
    inline,
    put,
    scale,
    sub,
    subkernel,
    vec,
)


@inline
def is_pierced(queries: Record, character: Record, rows: Table) -> bool:
    """Whether any of a backend's contacts is with a triangle that runs through the character's axis."""
    pierced = False
    for hit in rows:
        pierced |= hit.distance < -tol.PIERCED * character.shape.radius and body_at(queries, hit.body).mesh
    return pierced


@inline
def find_piercing_face(queries: Record, character: Record, position: Vector) -> Cast:
    """The surface that crosses the character's axis, by rays. A backend without surface normals needs this."""
    start, reach = advance(position, UP, tol.PAST_EDGE), character.shape.half[1] + tol.PAST_EDGE
    aim_ray(queries, 0, start, -reach)
    aim_ray(queries, 1, start, reach)
    below, above, _, _ = cast_rays(queries, 2)
    return below if below.blocked else above


@subkernel
def leave_by_the_face(
    queries: Record, character: Record, contact: Record, position: Vector, face: Cast
) -> None:
    """Make an overlapping contact with a piercing triangle point out of its face. `face` is what rays found, if any."""
    is_deep = contact.separation + character.skin < -tol.PIERCED * character.shape.radius
    if contact.body == face.body:
        put(contact.surface, face.normal)
        if is_deep:
            put(contact.point, face.point)
    normal, half, radius = vec(contact.surface), character.shape.half[1], character.shape.radius
    if not (is_deep and body_at(queries, contact.body).mesh and normal != ZERO):
        return
    height = dot(sub(position, vec(contact.point)), normal)
    if (normal[1] if abs(height) <= character.epsilon else height) < 0.0:  # from the very middle, go up
        normal = scale(normal, -1.0)
    put(contact.normal, normal)
    put(contact.surface, normal)
    contact.separation = (
        abs(height) - abs(normal[1]) * max(half - radius, 0.0) - min(radius, half) - character.skin
    )
