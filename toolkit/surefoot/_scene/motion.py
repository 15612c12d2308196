"""Kinematic moves: `move_to` along a straight line, at once or over a duration."""

from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import SurefootError
from surefoot._geometry.checks import VectorLike
from surefoot._geometry.vectors import Vec3
from surefoot._queries import paths
from surefoot._queries.swapped import refuse_meshes
from surefoot._scene.contact_events import events_for
from surefoot._scene.results import Hit, hit_from
from surefoot._scene.scene import Owner, Scene, TimedMove

STOP_SHORT = 1e-3
_NO_CARRIERS = np.zeros(0, np.int64)


class Movable(Owner, Protocol):
    """A component, as a kinematic move sees it."""

    _slot: int

    @property
    def position(self) -> Vec3: ...

    def _place(self, position: VectorLike) -> None: ...


def begin(scene: Scene, component: Movable, move: TimedMove) -> Hit | None:
    """Make a move now if it has no duration, or else start it."""
    if move.duration == 0:
        hit = _go(scene, component, move.end, move, _NO_CARRIERS)
        scene.timed.pop(component._key, None)
        return hit
    if move.sweep and scene.world.bodies.rows["mesh"][component._slot]:
        # Better refused now than in the middle of some later update.
        for slots in _on_the_way(scene, component, move.end, move.ignored, _NO_CARRIERS)[1:]:
            refuse_meshes(scene.world, slots, "sweep")
    scene.timed[component._key] = move
    return None


def advance(scene: Scene, dt: float, errors: list[Exception]) -> list[tuple[int, Vec3, Vec3]]:
    """Move each timed move on, in the order of the ids. Returns the slot, start and end of each solid one."""
    travelled, together = [], _by_velocity(scene)
    for key in sorted(scene.timed):
        component = cast(Movable, scene.owners[key])
        move, start = scene.timed.pop(key), component.position
        move = move._replace(elapsed=move.elapsed + dt)
        arrived = move.elapsed >= move.duration * (1 - 1e-9)
        target = (
            move.end if arrived else move.start + (move.end - move.start) * (move.elapsed / move.duration)
        )
        try:
            if _go(scene, component, target, move, together[_velocity_of(move)]) is None and not arrived:
                scene.timed[key] = move
        except SurefootError as error:
            errors.append(error)
        if not component._switches["trigger"]:
            travelled.append((component._slot, start, component.position))
    return travelled


def _velocity_of(move: TimedMove) -> tuple[float, ...]:
    return tuple(
        round((end - start) / move.duration, 6) for start, end in zip(move.start, move.end, strict=True)
    )


def _by_velocity(scene: Scene) -> dict[tuple[float, ...], NDArray[np.int64]]:
    """The sorted ids of the timed moves that have each velocity, as the parts of one vehicle do."""
    ids: dict[tuple[float, ...], list[int]] = {}
    for key in sorted(scene.timed):
        ids.setdefault(_velocity_of(scene.timed[key]), []).append(key)
    return {velocity: np.array(keys, np.int64) for velocity, keys in ids.items()}


def _on_the_way(
    scene: Scene, component: Movable, end: Vec3, ignored: Any, carriers: Any
) -> tuple[Any, Any, Any]:
    world, slot = scene.world, component._slot
    world.flush(None if world.bodies.rows["mesh"][slot] else component)
    return paths.on_the_way(world, slot, component.position, end, ignored, carriers)


def _go(scene: Scene, component: Movable, end: Vec3, move: TimedMove, carriers: Any) -> Hit | None:
    world, start, slot, hit = scene.world, component.position, component._slot, None
    if move.sweep and end != start:
        query, solids, triggers = _on_the_way(scene, component, end, move.ignored, carriers)
        if len(solids) and len(blockers := paths.blockers(world, slot, query, solids)[:1]):
            hit = hit_from(scene, blockers[0])
            query["length"] = travel = max(hit.distance - STOP_SHORT, 0.0)
            end = start + query["direction"][0] * travel
        if len(triggers):
            scene.events.crossings.extend(_events(scene, slot, paths.crossings(world, slot, query, triggers)))
        if hit is not None:
            scene.events.hits.extend(_events(scene, slot, blockers))
    component._place(end)
    return hit


def _events(scene: Scene, slot: int, hits: NDArray[Any]) -> bytes:
    events = events_for(scene.world.bodies.rows, np.stack([np.full(len(hits), slot), hits["body"]], axis=1))
    for name in ("triangle", "distance", "point", "normal"):
        events[name] = hits[name]
    return events.tobytes()
