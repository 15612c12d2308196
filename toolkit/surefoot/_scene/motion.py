"""Kinematic moves: `move_to` along a straight line, at once or over a duration."""

import contextlib
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import SurefootError
from surefoot._geometry.checks import Floats, VectorLike
from surefoot._geometry.vectors import Vec3
from surefoot._queries import paths
from surefoot._queries.swapped import refuse_meshes
from surefoot._scene import timed_batch
from surefoot._scene.contact_events import events_for
from surefoot._scene.results import Hit, hit_from
from surefoot._scene.scene import Owner, Scene
from surefoot._scene.timed_moves import TimedMove

STOP_SHORT = 1e-3
_NO_CARRIERS = np.zeros(0, np.int64)

_SMALLEST_BATCH = 12
"""Fewer timed moves than this are quicker one by one."""

Travelled: TypeAlias = tuple[NDArray[np.int32], Floats, Floats]
"""The slots, starts and ends of the solid bodies that timed moves have just moved."""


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


def advance(scene: Scene, dt: float, errors: list[Exception]) -> Travelled | None:
    """Move each timed move on, as if one by one in the order of the ids. Returns what characters must follow."""
    if not scene.characters:
        _advance_all(scene, dt, errors)
        return None
    movers = [cast(Movable, scene.owners[key]) for key in scene.timed]
    slots = np.array([mover._slot for mover in movers if not mover._switches["trigger"]], np.int32)
    starts = scene.world.bodies.position[slots]
    _advance_all(scene, dt, errors)
    return (slots, starts, scene.world.bodies.position[slots]) if len(slots) else None


def _advance_all(scene: Scene, dt: float, errors: list[Exception]) -> None:
    batch = None
    if len(scene.timed) >= _SMALLEST_BATCH:
        with contextlib.suppress(SurefootError):  # the loop then finds whose move a backend fails on
            batch = timed_batch.plan(scene, dt)
    keys = list(scene.timed) if batch is None else batch.keys[~batch.free].tolist()
    for key, carriers in zip(keys, scene.timed.companions(keys), strict=True):
        move, target, is_over = scene.timed.tick(key, dt)
        try:
            is_over |= _go(scene, cast(Movable, scene.owners[key]), target, move, carriers) is not None
        except SurefootError as error:
            errors.append(error)
            is_over = True
        if is_over:
            scene.timed.pop(key)
    if batch is not None:
        timed_batch.commit(scene, batch)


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
            scene.events.crossings.extend(
                events_of(scene, slot, paths.crossings(world, slot, query, triggers))
            )
        if hit is not None:
            scene.events.hits.extend(events_of(scene, slot, blockers))
    component._place(end)
    return hit


def events_of(scene: Scene, slot: int, hits: NDArray[Any]) -> bytes:
    """The contact events of the body in `slot`, for its rows of `HIT`."""
    events = events_for(scene.world.bodies.rows, np.stack([np.full(len(hits), slot), hits["body"]], axis=1))
    for name in ("triangle", "distance", "point", "normal"):
        events[name] = hits[name]
    return events.tobytes()
