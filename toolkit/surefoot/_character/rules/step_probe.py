"""The step probe: is a contact a step or a wall?

It is measured on the level itself, so no speed, frame rate or shape changes the answer. A thin probe capsule, one
tread long, is lowered just beyond the contact. It finds the top however thin that is, and starts inside anything
too tall. Three rays then find the surface at the step edge, the ground at its foot, and the ceiling over it.
"""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._character.rules.casts import Cast, aim_ray, cast_rays, lower_probe
from surefoot._character.rules.channel import remark
from surefoot._character.rules.measures import (
    at_height,
    flat,
    flat_length,
    ground_height,
    is_walkable,
    plane_height,
    slop,
)
from surefoot._character.rules.records import GROUND, STEP, UNKNOWN, WALL
from surefoot._character.rules.stages import Limit, Stage, Verdict
from surefoot._kernels import Record, Vector, advance, dot, inline, normalize, put, scale, subkernel, vec


@subkernel
def classify_contact(character: Record, contact: Record) -> int:
    """The role of a contact where that is plain without a probe, or else `UNKNOWN`."""
    normal, point, refused = vec(contact.normal), vec(contact.point), character.used.refused_steps
    if is_walkable(character, normal):
        is_face = (
            dot(normal, vec(contact.surface)) > tol.SAME_DIRECTION or flat_length(normal) < tol.NO_DIRECTION
        )
        is_low = point[1] - ground_height(character, point) <= character.step_height + character.epsilon
        return GROUND if is_face or is_low else UNKNOWN
    is_refused = (
        contact.is_pushable
        or refused > 1
        or (refused == 1 and dot(normal, vec(character.refused_normal)) > tol.SAME_STEP)
    )
    return (
        WALL
        if is_refused or normal[1] < tol.CEILING or point[1] > _highest_step(character, point)
        else UNKNOWN
    )


@subkernel
def probe_step(queries: Record, character: Record, contact: Record) -> None:
    """Give a contact its role. A step also gets its `top` and the `surface` of its tread."""
    queries.stage, contact.role = Stage.STEP_PROBE, WALL
    height, head = (
        _probe_height(character, vec(contact.point)),
        character.position[1] + character.shape.half[1],
    )
    verdict = _measure(queries, character, contact, height)
    if verdict == Verdict.A_WALL and contact.point[1] < head < height:
        verdict = _measure(queries, character, contact, head)  # so short a character may be under a roof
    if verdict == Verdict.A_SLOPE or verdict == Verdict.A_STEP:
        contact.role = GROUND if is_walkable(character, vec(contact.normal)) else STEP
    remark(queries, verdict)


@subkernel
def _measure(queries: Record, character: Record, contact: Record, height: float) -> Verdict:
    """Probe from `height` at the contact, and again farther in while a bevel or a leaning riser goes on rising."""
    edge, normal, epsilon = vec(contact.point), vec(contact.normal), character.epsilon
    inward, is_steep = scale(normalize(flat(normal)), -1.0), not is_walkable(character, normal)
    start = edge
    for attempt in range(tol.MAX_PROBES):
        above, drop = at_height(start, height), tol.PROBE_OVERRUN - min(start[1] - height, 0.0)
        peak = lower_probe(queries, advance(above, inward, tol.TREAD / 2 - tol.PAST_EDGE), inward, drop)
        has_top = peak.blocked and not peak.inside
        if is_steep and not (has_top and is_walkable(character, peak.normal)):
            # The probe capsule alone shows most walls for what they are.
            limit = _highest_ground(character, edge) + character.step_height + epsilon
        else:
            tread, foot, ceiling = _cast_at_edge(queries, character, edge, above, inward, drop)
            has_tread = tread.blocked and is_walkable(character, tread.normal)
            has_tread &= tread.point[1] >= start[1] - tol.PAST_EDGE * character.tan_max_slope - epsilon
            if attempt == 0 and has_tread and not is_steep and dot(tread.normal, normal) > tol.SAME_FACE:
                return Verdict.A_SLOPE
            # Over a gap or a ditch, a step is measured from where the character stands.
            standing = min(ground_height(character, edge), character.ground.point[1])
            limit = max(foot, standing) + character.step_height + epsilon
            is_on_tread = (
                has_tread
                and peak.point[1] <= plane_height(tread.point, tread.normal, peak.point) + tol.PAST_EDGE
            )
            is_on_rim = peak.point[1] <= start[1] + epsilon and is_walkable(character, peak.normal)
            if has_top and (is_on_tread or is_on_rim):
                top = plane_height(tread.point, tread.normal, start) if is_on_tread else peak.point[1]
                verdict = _judge_step(character, contact, top, limit, foot, ceiling)
                if verdict == Verdict.A_STEP:
                    contact.top = max(top, peak.point[1])
                    put(contact.surface, tread.normal if is_on_tread else peak.normal)
                return verdict
        if not (has_top and start[1] + epsilon < peak.point[1] <= limit):
            return Verdict.HIGHER_THAN_STEP_HEIGHT if has_top and peak.point[1] > limit else Verdict.A_WALL
        start = peak.point
    remark(queries, Limit.PROBES)
    return Verdict.A_WALL


@inline
def _highest_ground(character: Record, where: Vector) -> float:
    """The higher of where the character stands, and of that ground carried on to `where`."""
    return max(ground_height(character, where), character.ground.point[1])


@inline
def _highest_step(character: Record, where: Vector) -> float:
    """The height above which nothing can be a step, nor the tread beyond one."""
    rise_of_tread = tol.TREAD * character.tan_max_slope
    return _highest_ground(character, where) + character.step_height + rise_of_tread + tol.PROBE_HEADROOM


@inline
def _probe_height(character: Record, edge: Vector) -> float:
    """Where the probe starts: over any step, but under any ceiling that the character itself is under."""
    highest, head = _highest_step(character, edge), character.position[1] + character.shape.half[1]
    return head if highest - tol.TREAD * character.tan_max_slope < head < highest else highest


@inline
def _cast_at_edge(
    queries: Record, character: Record, edge: Vector, above: Vector, inward: Vector, drop: float
) -> tuple[Cast, float, float]:
    """The surface just beyond a step edge, and the heights of the ground at its foot and of the ceiling over it."""
    beyond = advance(above, inward, tol.PAST_EDGE)
    before = advance(at_height(edge, above[1]), inward, -min(tol.TREAD, character.shape.radius))
    below = (
        max(character.step_height, character.snap_distance)
        + tol.TREAD * character.tan_max_slope
        + tol.PROBE_OVERRUN
    )
    aim_ray(queries, 0, beyond, -drop)
    aim_ray(queries, 1, before, edge[1] - above[1] - below)
    aim_ray(queries, 2, beyond, 2.0 * (character.shape.half[1] + character.skin))
    tread, foot, ceiling, _ = cast_rays(queries, 3)
    has_foot = foot.blocked and is_walkable(character, foot.normal)
    return (
        tread,
        plane_height(foot.point, foot.normal, edge) if has_foot else -np.inf,
        ceiling.point[1] if ceiling.normal[1] < tol.CEILING else np.inf,
    )


@inline
def _judge_step(
    character: Record, contact: Record, top: float, limit: float, foot: float, ceiling: float
) -> Verdict:
    if top > limit:
        return Verdict.HIGHER_THAN_STEP_HEIGHT
    if ceiling - top < 2.0 * (character.shape.half[1] + character.skin) - slop(character):
        return Verdict.NO_HEADROOM
    return Verdict.LEAVING_A_HIGH_EDGE if _is_leaving(character, contact, top - foot) else Verdict.A_STEP


@inline
def _is_leaving(character: Record, contact: Record, drop: float) -> bool:
    """Whether the character is moving off an edge whose drop exceeds both `step_height` and `snap_distance`.

    Such an edge no longer supports it.
    """
    normal = vec(contact.normal)
    is_moving_off = dot(vec(character.request.velocity), normal) >= 0.0 and not is_walkable(character, normal)
    return is_moving_off and drop > max(character.step_height, character.snap_distance) + character.epsilon
