"""The state behind a manager, and how it is kept in step with the backends."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry.shapes import SURFACES, Shape
from surefoot._kernels import Direct
from surefoot._plugins.host import Host
from surefoot._world.bodies import ROW, Bodies, describe_dirty
from surefoot._world.event_buffer import EventBuffer
from surefoot._world.filters import are_candidates, are_hits
from surefoot._world.scratch import Scratch
from surefoot._world.shape_store import ShapeStore
from surefoot._world.workers import Workers
from surefoot.backend import BODY, QUERY, RAY, Capability

if TYPE_CHECKING:
    from surefoot._world.collider import Collider
    from surefoot._world.components import CollisionComponent
    from surefoot._world.groups import Handle
    from surefoot._world.motion import TimedMove

_DESCRIBE_DIRTY, _ARE_HITS, _ARE_CANDIDATES = Direct(describe_dirty), Direct(are_hits), Direct(are_candidates)


class World:
    """Changes are only noted as they are made. `flush` tells the backends, once, before the next question."""

    def __init__(self, host: Host, up: int, threads: int | None) -> None:
        self.host, self.up = host, up
        self.workers = Workers(threads if Capability.THREADS in host.capabilities else 1)
        self.bodies = Bodies(np.zeros(0, ROW))
        self.shapes = ShapeStore(host, up)
        self.events = EventBuffer()
        self.closed = False
        self.identity = object()
        self.revision = object()
        """Replaced whenever the broadphase is changed."""
        self.next_id = 1
        self.owners: dict[int, Collider] = {}
        self.groups: dict[int, Any] = {}
        self.former: weakref.WeakValueDictionary[int, Collider] = weakref.WeakValueDictionary()
        self.dirty: dict[Collider, None] = {}
        self.moved: dict[Collider, None] = {}
        self.reporters: dict[Collider, None] = {}
        self.timed: dict[CollisionComponent, TimedMove] = {}
        self.runner: Any = None
        self.boxes, self.motions = Scratch(np.float64, (2, 3)), Scratch(np.float64, (3,))
        self.queries, self.rays, self.candidates = Scratch(QUERY), Scratch(RAY), Scratch(np.int32)
        self._described = Scratch(BODY)

    def require_open(self) -> World:
        if self.closed:
            raise InputError("the manager is closed")
        return self

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            for name in ("in_broadphase", "in_narrowphase", "moved", "overlaps", "ground"):
                self.bodies.rows[name] = 0
            for owner in self.owners.values():
                owner._world = None
            self.owners, self.groups, self.dirty, self.moved, self.reporters, self.timed = (
                {},
                {},
                {},
                {},
                {},
                {},
            )
            self.events.undelivered.clear()
            self.shapes, self.runner = ShapeStore(self.host, self.up), None
            self.workers.close()
            self.host.close()

    def attach(self, owner: Collider, key: int | None = None, ids: NDArray[np.int64] | None = None) -> None:
        """Move a collider's rows into the table, under new ids unless a snapshot gives the old ones."""
        rows = owner._bodies.read(owner._slots)
        rows["shape"] = self.shapes.acquire(owner._shape)
        if key is None:
            key, self.next_id = self.next_id, self.next_id + max(len(rows), 1)
        rows["id"] = np.arange(key, key + len(rows)) if ids is None else ids
        owner._key, owner._world = key, self
        owner._live_in(self.bodies, self.insert(owner, rows))
        self.owners[key] = owner
        if not owner._single:
            self.groups[key] = owner
        self.track_reporting(owner)

    def insert(self, owner: Collider, rows: NDArray[Any]) -> NDArray[np.int32]:
        rows["owner"], rows["dirty"] = owner._key, True
        self.dirty[owner] = None
        return self.bodies.add(rows)

    def detach(self, owner: Collider) -> None:
        """Give a collider its rows back, so that it stays readable and can be added again."""
        rows = self.delete(owner._slots)
        owner._live_in(Bodies(rows), np.arange(len(rows), dtype=np.int32))
        owner._world = None
        self.former[owner._key] = self.owners.pop(owner._key)
        self.groups.pop(owner._key, None)
        trackers: tuple[dict[Any, Any], ...] = self.dirty, self.moved, self.reporters, self.timed
        for tracked in trackers:
            tracked.pop(owner, None)
        self.events.remember(owner)
        self.shapes.release(owner._shape)

    def delete(self, slots: NDArray[np.int32]) -> NDArray[Any]:
        """Free slots and end their overlaps. Returns their rows, as they would be in no manager."""
        self.events.end_overlaps(self.bodies.rows, slots)
        self.remove_from_broadphase(slots)
        rows = self.bodies.read(slots)
        if len(in_narrowphase := slots[rows["in_narrowphase"]]):
            self.host.call("remove_bodies", ids=in_narrowphase)
        self.bodies.free(slots)
        rows["in_narrowphase"] = rows["moved"] = rows["ground"] = 0
        return rows

    def remove_from_broadphase(self, slots: NDArray[np.int32]) -> None:
        """Take bodies out of the broadphase until their owner is next flushed."""
        in_broadphase = self.bodies.rows["in_broadphase"]
        if len(slots := slots[in_broadphase[slots]]):
            self.revision = object()
            self.host.call("remove_boxes", ids=slots)
            in_broadphase[slots] = False

    def reshape(self, owner: Collider, shape: Shape) -> None:
        number = self.shapes.acquire(shape)
        old, owner._shape = owner._shape, shape
        owner._write("shape", number)
        owner._write("mesh", isinstance(shape, SURFACES))
        self.flush()  # no body may still use the old shape when it is freed
        self.shapes.release(old)

    def track_reporting(self, owner: Collider) -> None:
        if owner._read("trigger") or owner._read("overlap_events") > 0:
            self.reporters[owner] = None
        else:
            self.reporters.pop(owner, None)

    def flush(self, leave_out: Collider | None = None) -> None:
        dirty = self.dirty
        if len(dirty) > (leave_out in dirty):
            owners = dict(dirty)
            owners.pop(leave_out, None)  # type: ignore[arg-type]
            self.flush_slots(slots_of(owners))
            self.dirty = {leave_out: None} if leave_out is not None and leave_out in dirty else {}
            self.moved |= owners

    def flush_slots(self, slots: NDArray[np.int32]) -> None:
        bodies, ids, boxes = self._described(len(slots)), self.candidates(len(slots)), self.boxes(len(slots))
        if count := _DESCRIBE_DIRTY.call(self.bodies.rows, self.shapes.bounds, slots, bodies, ids, boxes):
            self.revision = object()
            try:
                self.host.call("set_bodies", bodies=bodies[:count])
                self.host.call("set_boxes", ids=ids[:count], boxes=boxes[:count])
            except BaseException:
                self.bodies.rows["dirty"][slots] = True
                raise

    def handle(self, slot: int) -> Handle:
        rows = self.bodies.rows
        return self.owners[rows["owner"].item(slot)]._handle(rows["id"].item(slot))

    def find(self, number: int) -> Handle | None:
        owner = self.owners.get(number)
        if owner is not None and owner._single:
            return owner._handle(number)
        return next(
            (group._handle(number) for group in self.groups.values() if group._index(number) >= 0), None
        )

    def checked_hits(self, hook: str, queries: NDArray[Any], candidates: NDArray[np.int32]) -> NDArray[Any]:
        hits = getattr(self.host, hook)(queries, candidates)
        if not _ARE_HITS.call(self.bodies.rows, hits, len(queries)):
            raise self.host.malformed(hook)
        return hits

    def checked_candidates(
        self, boxes: NDArray[Any], motions: NDArray[Any] | None = None
    ) -> NDArray[np.int32]:
        found = self.host.find_in_boxes(boxes) if motions is None else self.host.find_along(boxes, motions)
        if not _ARE_CANDIDATES.call(self.bodies.rows, found, len(boxes)):
            raise self.host.malformed("find_in_boxes" if motions is None else "find_along")
        return found


def slots_of(owners: dict[Collider, None]) -> NDArray[np.int32]:
    parts = [owner._slots for owner in owners]
    return parts[0] if len(parts) == 1 else np.concatenate(parts) if parts else np.zeros(0, np.int32)
