"""Kinematic moves: `move_to` along a straight line, at once or over a duration."""

import contextlib
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import SurefootError
from surefoot._geometry.checks import Floats, VectorLike
from surefoot._geometry.vectors import Vec3
from surefoot._queries import paths
from surefoot._queries.casts import nearest_first
from surefoot._queries.swapped import refuse_meshes
from surefoot._scene import timed_batch
from surefoot._scene.contact_events import events_for
from surefoot._scene.results import Hit, hit_from
from surefoot._scene.scene import Owner, Scene
from surefoot._scene.timed_moves import TimedMove
from surefoot._world.compounds import pieces_of
from surefoot.backend import HIT

STOP_SHORT = 1e-3
_NO_CARRIERS = np.zeros(0, np.int64)

_SMALLEST_BATCH = 12
"""Fewer timed moves than this are quicker one by one."""

Travelled: TypeAlias = tuple[NDArray[np.int32], Floats, Floats]
"""The slots, starts and ends of the solid bodies that timed moves have just moved."""


class Movable(Owner, Protocol):
    """A component, as a kinematic move sees it."""

    _slot: int
    _children: dict[Any, None] | None

    @property
    def position(self) -> Vec3: ...

    def _place(self, position: VectorLike) -> None: ...


def begin(scene: Scene, component: Movable, move: TimedMove) -> Hit | None:
    """Make a move now if it has no duration, or else start it."""
    if move.duration == 0:
        hit = _go(scene, component, move.end, move, _NO_CARRIERS)
        scene.timed.pop(component._key, None)
        return hit
    for piece in pieces_of(scene.world, component._slot) if move.sweep else ():
        # Better refused now than in the middle of some later update.
        if scene.world.bodies.rows["mesh"][piece]:
            for slots in _on_the_way(scene, component, piece, move.end, move.ignored, _NO_CARRIERS)[1:]:
                refuse_meshes(scene.world, slots, "sweep")
    scene.timed[component._key] = move
    return None


def advance(scene: Scene, dt: float, errors: list[Exception]) -> Travelled | None:
    """Move each timed move on, as if one by one in the order of the ids. Returns what characters must follow."""
    if not scene.characters:
        _advance_all(scene, dt, errors)
        return None
    slots = scene.world.with_descendants(
        np.array([cast(Movable, scene.owners[key])._slot for key in scene.timed], np.int32)
    )
    slots = slots[~scene.world.bodies.rows["trigger"][slots]]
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
    scene: Scene, component: Movable, piece: int, end: Vec3, ignored: Any, carriers: Any
) -> tuple[Any, Any, Any]:
    """`paths.on_the_way` for one of the bodies of a component that goes to `end`."""
    world, start = scene.world, component.position
    world.flush(None if world.bodies.rows["mesh"][piece] else component)
    if piece != component._slot:
        offset = Vec3(*world.bodies.position[piece].tolist()) - start
        start, end = start + offset, end + offset
    return paths.on_the_way(world, piece, start, end, ignored, carriers)


def _go(scene: Scene, component: Movable, end: Vec3, move: TimedMove, carriers: Any) -> Hit | None:
    hit = None
    if move.sweep and end != component.position:
        end, hit = _sweep(scene, component, end, move.ignored, carriers)
    component._place(end)
    return hit


def _sweep(
    scene: Scene, component: Movable, end: Vec3, ignored: Any, carriers: Any
) -> tuple[Vec3, Hit | None]:
    """Report what a component meets on its way to `end`. Returns where it must stop, and what stops it."""
    world, slot, hit = scene.world, component._slot, None
    if component._children:  # who rides on a child rides with the parent
        carriers = np.union1d(carriers, world.bodies.rows["id"][world.with_descendants(component._slots)])
    blockers, crossers = [], []
    for piece in pieces_of(world, slot):
        query, solids, triggers = _on_the_way(scene, component, piece, end, ignored, carriers)
        if len(solids) and len(blocker := paths.blockers(world, piece, query, solids)[:1]):
            blockers.append(blocker)
        if len(triggers):
            crossers.append((piece, query.copy(), triggers))
    if blockers:
        first = nearest_first(world, np.concatenate(blockers, dtype=HIT))[:1] if blockers[1:] else blockers[0]
        hit = hit_from(scene, first[0])
        travel = max(hit.distance - STOP_SHORT, 0.0)
        end = component.position + query["direction"][0] * travel
        for _, query, _ in crossers:
            query["length"] = travel
    if crossers:
        crossed = np.concatenate([paths.crossings(world, *crosser) for crosser in crossers], dtype=HIT)
        scene.events.crossings.extend(events_of(scene, slot, nearest_first(world, crossed)))
    if hit is not None:
        scene.events.hits.extend(events_of(scene, slot, first))
    return end, hit


def events_of(scene: Scene, slot: int, hits: NDArray[Any]) -> bytes:
    """The contact events of the body in `slot`, for its rows of `HIT`."""
    events = events_for(scene.world.bodies.rows, np.stack([np.full(len(hits), slot), hits["body"]], axis=1))
    for name in ("triangle", "distance", "point", "normal"):
        events[name] = hits[name]
    return events.tobytes()
