"""`move_and_slide`: a convex component that is carried, is pushed, and then slides and bounces.

It keeps the poses of the bodies near it. Those that differ at its next move have moved, however that was done.
"""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats, VectorLike
from surefoot._geometry.shapes import CONVEX
from surefoot._geometry.vectors import Quat, Vec3
from surefoot._kernels import Table, Vector, kernel, put_row
from surefoot._queries import paths
from surefoot._queries.swapped import queries_of
from surefoot._scene.light_path import LightPath, Touch
from surefoot._scene.light_state import NEIGHBOUR, LightState
from surefoot._scene.motion import Movable
from surefoot._scene.rebound import ROUNDING, STILL, clip, rebound
from surefoot._scene.scene import Scene
from surefoot._world.compounds import wholes_of
from surefoot._world.filters import block
from surefoot._world.poses import motion_at

_REACH = 4.0
"""Metres. What comes at a light body by up to this much between two of its moves pushes it, and cannot jump past."""

_IMPACTS = 16
"""After this many in one move, the rest of its time is dropped."""

_SLIDES = 4
"""How many surfaces one carry or push slides along, and how many overlaps one move leaves."""

_LEAST_HEADWAY = 0.02
"""A push that walls turn so far that its squared cosine is under this has crushed the body, which stays."""

_ALONG = 0.01
"""A body whose velocity is within this sine of a surface runs along it."""


class Light(Movable, Protocol):
    @property
    def rotation(self) -> Quat: ...

    @rotation.setter
    def rotation(self, rotation: VectorLike) -> None: ...


def move_and_slide(scene: Scene, body: Light, velocity: Any, dt: Any, bounce: Any, friction: Any) -> Vec3:
    velocity, dt = Vec3(*checks.vector("velocity", velocity)), checks.number("dt", dt, low=0)
    bounce, friction = checks.number("bounce", bounce, 0, 1), checks.number("friction", friction, low=0)
    if body._is_character:
        raise InputError("move_and_slide is not for a character; call its move instead")
    if not isinstance(body._shape, CONVEX):
        raise InputError(
            "move_and_slide needs a convex shape; use a ConvexHull for a mesh, heightfield or compound"
        )
    checks.vector("the position after velocity times dt", body.position + velocity * dt)

    scene.world.flush(body)
    path, last = LightPath(scene, body._slot, body.position), scene.light_bodies.get(body._key)
    acceleration = gravity = STILL
    if last is not None and last.position != path.position:
        last = None
    if last is not None:
        acceleration = (velocity - last.velocity) / dt if dt > 0 else last.acceleration
        gravity = min(acceleration, last.acceleration, key=Vec3.length)  # a kick comes only once
        _follow_neighbours(path, body, last, dt)
    _leave_overlaps(path)
    velocity = _slide(path, velocity, dt, bounce, friction, gravity, bool(last and last.ground))

    state = LightState(path.position, velocity, acceleration, _ground(path, velocity), _neighbours(path))
    body._place(path.position)
    scene.timed.pop(body._key)
    scene.light_bodies[body._key] = state
    return velocity


def _follow_neighbours(path: LightPath, body: Light, last: LightState, dt: float) -> None:
    """Go with the ground, and then stay ahead of whatever else has moved. Only what stands still blocks that."""
    rows, near = path.scene.world.bodies.rows, last.neighbours
    motions, (moved, solid) = np.zeros((len(near), 3)), np.zeros((2, len(near)), np.bool_)
    _find_motions(rows, path.slot, near, path.position[:], motions, moved, solid)
    moving = near["id"][moved]
    for k in np.flatnonzero(solid & (near["id"] == last.ground))[:1]:
        belt = path.scene.world.history["surface_velocity"][wholes_of(path.scene.world, near["slot"][k])]
        carry = Vec3(*(motions[k] + belt * dt).tolist())
        was, now = Quat(*near["rotation"][k].tolist()), Quat(*rows["rotation"][near["slot"][k]].tolist())
        if now != was:
            body.rotation = now * was.inverse() * body.rotation
        _carry(path, carry, moving)
    pushers = [
        k for k in np.flatnonzero(moved & solid).tolist() if near["id"][k] not in path.scene.light_bodies
    ]
    if pushers:
        _stay_ahead(path, near["slot"][pushers], motions[pushers] + last.position, moving)


@kernel
def _find_motions(
    rows: Table, slot: int, near: Table, point: Vector, motions: Table, moved: Table, solid: Table
) -> None:
    """For each neighbour that is still there: how it has moved a point, whether it has moved, and if it blocks."""
    for k in range(len(near)):
        was, now = near[k], rows[near[k].slot]
        if now.id == was.id and now.part == was.part:
            put_row(motions, k, motion_at(point, was.position, was.rotation, now))
            solid[k] = block(rows[slot], now)
            for part in range(4):
                moved[k] |= was.rotation[part] != now.rotation[part]
            for part in range(3):
                moved[k] |= was.position[part] != now.position[part]


def _carry(path: LightPath, motion: Vec3, moving: NDArray[np.int64]) -> None:
    normals = []
    for _ in range(_SLIDES):
        share, blocker = path.travel(motion, moving)
        if blocker is None:
            return
        normals.append(blocker.normal)
        motion = clip(motion * (1 - share), normals)


def _stay_ahead(path: LightPath, slots: NDArray[np.int32], starts: Floats, moving: NDArray[np.int64]) -> None:
    """Sweep the body as each mover has seen it go, from `starts` to where it is, and push it back to what it hit."""
    world, travels = path.scene.world, np.array(path.position) - starts
    lengths = np.linalg.norm(travels, axis=1)
    some = np.flatnonzero((lengths > ROUNDING) & (lengths <= _REACH))
    if len(some) == 0:
        return
    queries = queries_of(world.bodies.rows, np.full(len(some), path.slot))
    queries["first"], queries["escape"], queries["position"] = np.arange(len(some)), True, starts[some]
    queries["direction"], queries["length"] = travels[some] / lengths[some, None], lengths[some]
    hits = paths.without_passable(world, path.slot, world.checked_hits("sweep", queries, slots[some]))
    for k, hit in enumerate(hits):
        query, normal = queries[hit["query"]], Vec3(*hit["normal"].tolist())
        depth = normal.dot(query["position"] + query["direction"] * hit["distance"] - path.position)
        if depth > 0:
            path.report(Touch(normal, -depth, hits[k : k + 1]))
            _push(path, normal, depth + path.skin, [], moving)


def _leave_overlaps(path: LightPath) -> None:
    for _ in range(_SLIDES):
        touches, start = path.touches(), path.position
        if not touches or touches[0].gap >= path.least_gap:
            return
        walls = [touch.normal for touch in touches[1:]]
        _push(path, touches[0].normal, path.skin - touches[0].gap, walls, paths.NOBODY)
        if path.position == start:
            return


def _push(path: LightPath, normal: Vec3, depth: float, walls: list[Vec3], ignored: NDArray[np.int64]) -> None:
    """Gain `depth` along `normal`, sliding along `walls` and along what is met."""
    for _ in range(_SLIDES):
        way = clip(normal, walls)
        if (headway := way.dot(normal)) < _LEAST_HEADWAY:
            return
        share, blocker = path.travel(way * (depth / headway), ignored)
        if blocker is None:
            return
        walls, depth = [*walls, blocker.normal], depth * (1 - share)


def _slide(
    path: LightPath, velocity: Vec3, dt: float, bounce: float, friction: float, gravity: Vec3, rested: bool
) -> Vec3:
    """Use up the time, and return the velocity at its end. Each impact is with all that it touches at once."""
    left, up = 1.0, path.scene.world.up
    blockers: list[Touch] = []
    for _ in range(_IMPACTS if dt > 0 else 0):
        touches = path.touches() + blockers
        slide = clip(velocity, [touch.normal for touch in touches])
        if slide != velocity:
            after, bounced = rebound(velocity, slide, bounce, friction, gravity * dt, 1 - left)
            for touch in touches:
                is_ground = rested and not bounced and touch.normal[up] > paths.TOP
                if not is_ground and touch.normal.dot(velocity) < -ROUNDING * velocity.length():
                    path.report(touch)
            velocity = after
        share, blocker = path.travel(velocity * (dt * left))
        if blocker is None:
            break
        blockers, left = [blocker] if share > 0 else [*blockers, blocker], left * (1 - share)
    return velocity


def _ground(path: LightPath, velocity: Vec3) -> int:
    """The id of the most level surface that it lies on or runs along, or 0."""
    world, least = path.scene.world, _ALONG * velocity.length()
    under = [
        t for t in path.touches() if t.normal[world.up] > paths.TOP and abs(t.normal.dot(velocity)) <= least
    ]
    if not under:
        return 0
    return world.bodies.rows["id"][max(under, key=lambda touch: touch.normal[world.up]).hit["body"]].item()


def _neighbours(path: LightPath) -> NDArray[Any]:
    """The solids and triggers within reach, in the order of their ids."""
    world = path.scene.world
    slots = np.concatenate(paths.around(world, path.slot, path.position, _REACH)[1:])
    slots = slots[np.argsort(world.bodies.rows["id"][slots], kind="stable")]
    bodies, near = world.bodies.read(slots), np.zeros(len(slots), NEIGHBOUR)
    near["slot"] = slots
    for name in ("id", "part", "position", "rotation"):
        near[name] = bodies[name]
    return near
