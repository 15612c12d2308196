"""Turn a frame's events into arrays and, only where a handler listens, into `Event` objects."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry import checks
from surefoot._geometry.vectors import Vec3
from surefoot._world import pairs
from surefoot._world.event_buffer import joined, keys_of, order_by_pair, pairs_in

if TYPE_CHECKING:
    from surefoot._world.collider import Collider
    from surefoot._world.groups import Handle
    from surefoot._world.world import World


@dataclass(frozen=True, slots=True)
class Event:
    """What a handler is given.

    Attributes:
        component: The one whose delegate this is, or the member of it.
        other: The other party.
        point: Where they met. `None` for an end, and between two meshes.
        normal: The unit normal there, towards `component`.
    """

    component: Handle
    other: Handle
    point: Vec3 | None
    normal: Vec3 | None


@dataclass(frozen=True, slots=True, eq=False)
class FrameEvents:
    """What one `update` found, as (k, 2) arrays of ids with the lower first, in the order of delivery.

    Attributes:
        began: Pairs whose overlap began.
        ended: Pairs whose overlap ended. One that was crossed within the frame is in both.
        hits: Pairs in which one stopped or deflected the other.
    """

    began: NDArray[np.int64]
    ended: NDArray[np.int64]
    hits: NDArray[np.int64]


_NO_PAIRS = checks.frozen(np.zeros((0, 2), np.int64))
_QUIET = FrameEvents(_NO_PAIRS, _NO_PAIRS, _NO_PAIRS)


def collect(world: World) -> FrameEvents:
    """Commit the frame's overlaps and queue its events.

    The order is ends, crossings along their paths, other begins, and hits; each but the crossings by id.
    """
    buffer = world.events
    old, changes = buffer.pairs, pairs.find_changes(world)
    pairs.commit(world, changes)
    if not (len(changes.began) or len(changes.ended) or any(log.data for log in buffer.logs)):
        return _QUIET
    removals = buffer.ends.read()
    ended = _by_pair(joined([removals, changes.ended]) if len(removals) else changes.ended)
    began, hits = _by_pair(changes.began), _by_pair(buffer.hits.read())
    passed = np.zeros(len(began), np.bool_)
    if buffer.crossings.data:
        began, passed = _with_crossings(world, old, removals, began)
    listeners = _listeners(world, (ended, began, hits))
    if listeners:
        _queue(world, listeners, ended, "on_end_overlap")
        _queue(world, listeners, began, "on_begin_overlap", passed)
        _queue(world, listeners, hits, "on_hit")
    buffer.clear()
    all_ended = (
        np.concatenate([pairs_in(ended), pairs_in(began[passed])]) if passed.any() else pairs_in(ended)
    )
    return FrameEvents(pairs_in(began), all_ended, pairs_in(hits))


def deliver(world: World, errors: list[Exception]) -> None:
    """Run the handlers. What an interrupt leaves undelivered stays queued for the next update."""
    waiting = world.events.undelivered
    while waiting:
        delegate, event = waiting.popleft()
        try:
            delegate.broadcast(event)
        except Exception as error:
            errors.append(error)


def _by_pair(events: NDArray[Any]) -> NDArray[Any]:
    return events.take(order_by_pair(events)) if len(events) > 1 else events


def _with_crossings(
    world: World, old: NDArray[np.int64], removals: NDArray[Any], began: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Put the crossings that begin something first, and say which begins have ended already."""
    crossings = world.events.crossings.read()
    present = (world.bodies.rows["id"][crossings["slots"]] == crossings["ids"]).all(axis=1)
    keys = keys_of(crossings["slots"])
    fresh = ~(present & _among(keys, old))
    stays = (present & _among(keys, world.events.pairs))[fresh]
    # A pair that was overlapping until a removal ended it is in `removals`, and its crossing begins nothing.
    events = joined([removals, crossings[fresh], began])
    passed = np.concatenate([np.zeros(len(removals), np.bool_), ~stays, np.zeros(len(began), np.bool_)])
    first = np.sort(order_by_pair(events))[len(removals) :]
    return events[first], passed[first]


def _among(keys: NDArray[np.int64], sorted_keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.searchsorted(sorted_keys, keys, "right") > np.searchsorted(sorted_keys, keys)


def _owner(world: World, key: int) -> Collider | None:
    owner = world.owners.get(key)
    return owner if owner is not None else world.events.departed.get(key)


def _listeners(world: World, lists: tuple[NDArray[Any], ...]) -> list[int]:
    """The keys of the colliders that have a handler, among them all that these events name."""
    if len(world.owners) + len(world.events.departed) < sum(map(len, lists)) // 8:  # a few large groups
        keys = [*world.owners, *world.events.departed]
    else:
        keys = list({key for events in lists for key in events["owners"].ravel().tolist()})
    return [
        key for key in keys if (owner := _owner(world, key)) is not None and any(owner._delegates.values())
    ]


def _queue(world: World, listeners: list[int], events: NDArray[Any], name: str, passed: Any = None) -> None:
    if len(events) == 0:
        return
    for index in np.flatnonzero(np.isin(events["owners"], listeners).any(axis=1)).tolist():
        _queue_one(world, events[index], name)
        if passed is not None and passed[index]:
            _queue_one(world, events[index], "on_end_overlap")


def _queue_one(world: World, event: Any, name: str) -> None:
    ids = event["ids"].tolist()
    first, second = (_owner(world, key) for key in event["owners"].tolist())
    if (
        first is None or second is None
    ):  # only after restoring a pickled snapshot that names something long gone
        return
    owners = first, second
    located = name != "on_end_overlap" and not np.isnan(event["point"][0])
    for side in (0, 1) if ids[0] < ids[1] else (1, 0):
        delegate = owners[side]._delegates.get(name)
        if delegate and (name != "on_hit" or owners[side]._read("hit_events")):
            point = Vec3(*event["point"].tolist()) if located else None
            normal = Vec3(*event["normal"].tolist()) * (1 - 2 * side) if located else None
            event = Event(
                owners[side]._handle(ids[side]), owners[1 - side]._handle(ids[1 - side]), point, normal
            )
            world.events.undelivered.append((delegate, event))
