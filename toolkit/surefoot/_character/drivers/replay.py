"""The replay driver: the loop between the kernels of `rounds.py` and the batched hooks."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers import rounds
from surefoot._character.drivers.shared import buffer_events, joined_events, may_carry, prepare_loose_crowd
from surefoot._character.drivers.state import Order
from surefoot._character.drivers.waves import waves_of
from surefoot._character.drivers.workspace import (
    BAD_ANSWER,
    DONE,
    HOOKS,
    NEEDS_ROOM,
    PENDING,
    Events,
    Mover,
    Workspace,
)
from surefoot._geometry.checks import Floats
from surefoot._kernels import Direct
from surefoot._scene.contact_events import CONTACT_EVENT
from surefoot._scene.scene import Scene
from surefoot._world.world import World
from surefoot.backend import HIT

BATCH = 1024
"""Moves are made this many at a time, so that their records stay in the processor's cache."""

_NO_HITS = np.zeros(0, HIT)
_AHEAD = np.array([[-1.5], [1.5]])
_BEGIN, _RUN_ROUND = Direct(rounds.begin), Direct(rounds.run_round)

Observer = Callable[[Workspace, NDArray[Any], NDArray[Any], NDArray[Any]], None]
"""Is shown each round's answers: to the contact queries, the sweeps and the rays."""


class Batch:
    """Moves that are made together, so that each round of their queries is one call of each hook."""

    def __init__(self, world: World, probe_shape: int) -> None:
        self._world = world
        self.work = Workspace(world, probe_shape, rounds.answer, rounds.REPLAY, rounds.ITEMS)

    def begin(self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order) -> Floats:
        """Start the moves, and return the boxes that they cannot leave."""
        world, work = self._world, self.work
        while not _BEGIN.call(
            work.address, who._rules.address, world.bodies.rows, world.history, world.shapes.bounds, who._settings,
            who._states, who._slots, members, velocities, order, who._collides_with_own,
        ):  # fmt: skip
            work.make_room()
        return work.arrays["boxes"][: len(members)]

    def finish(self, found: NDArray[np.int32], observer: Observer | None = None) -> Events:
        """Make the moves among what the broadphase `found` in their boxes. Returns their hits and crossings."""
        host, work, arrays = self._world.host, self.work, self.work.arrays
        answers = _NO_HITS, _NO_HITS, _NO_HITS
        while True:
            status, contacts, sweeps, rays, hits, crossings = _RUN_ROUND.call(work.address, found, *answers)
            if status == DONE:
                return work.events(hits, crossings)
            if status == NEEDS_ROOM:
                work.make_room()
                continue
            if status != PENDING:
                raise host.malformed(HOOKS[status - BAD_ANSWER])
            candidates = arrays["candidates"]
            answers = (
                host.contacts(arrays["contacts"][:contacts], candidates) if contacts else _NO_HITS,
                host.sweep(arrays["sweeps"][:sweeps], candidates) if sweeps else _NO_HITS,
                host.raycast(arrays["rays"][:rays], candidates) if rays else _NO_HITS,
            )
            if observer is not None:
                observer(work, *answers)


class ReplayDriver:
    def __init__(self, scene: Scene, probe_shape: int, carry_riders: Callable[[], None]) -> None:
        """`carry_riders` is called whenever a character may have moved under another."""
        self._world, self._events, self._probe_shape, self._carry_riders = (
            scene.world,
            scene.events,
            probe_shape,
            carry_riders,
        )
        self._batch = Batch(scene.world, probe_shape)
        self._idle: list[Batch] = []
        self._nearby = _Nearby()

    def shortcut_for(self, who: Mover) -> None:
        """Every move goes through `move`."""

    def move(self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order) -> bytes:
        """Move `members` as if in their order, and buffer their events unless it is a trial. Returns their hits."""
        world, batch = self._world, self._batch
        if who._single:
            world.flush(who)
            world.dirty[who] = None
            parts = [batch.finish(self._nearby.find(world, batch.begin(who, members, velocities, order)))]
        elif who._collides_with_own:
            return self._move_in_waves(who, members, velocities, order)
        else:
            prepare_loose_crowd(world, who, order)
            parts = self._move_together(who, members, velocities, order)
        hits = self._buffer(parts, order)
        if may_carry(world, who._slots, order.kind):
            self._carry_riders()
        return hits

    def _move_in_waves(
        self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order
    ) -> bytes:
        world, parts, hits = self._world, [], b""
        world.flush()
        boxes = [
            self._batch.begin(who, members[first : first + BATCH], velocities, order).copy()
            for first in range(0, len(members), BATCH)
        ]
        for wave in waves_of(world, who, members, np.concatenate(boxes)):
            world.dirty[who] = None
            parts += self._move_together(who, wave, velocities, order)
            world.flush_slots(world.with_descendants(who._slots[wave]))
            if may_carry(world, who._slots[wave], order.kind):
                hits, parts = hits + self._buffer(parts, order), []
                self._carry_riders()
        return hits + self._buffer(parts, order)

    def _buffer(self, parts: list[Events], order: Order) -> bytes:
        hits, crossings = parts[0] if len(parts) == 1 else joined_events(parts)
        return buffer_events(self._events, (_by_mover(hits), _by_mover(crossings)), order.kind)

    def _move_together(
        self, who: Mover, members: NDArray[np.int64], velocities: Floats, order: Order
    ) -> list[Events]:
        def run(first: int, end: int) -> Events:
            try:
                batch = self._idle.pop()
            except IndexError:
                batch = Batch(self._world, self._probe_shape)
            boxes = batch.begin(who, members[first:end], velocities, order)
            events = batch.finish(self._world.host.find_in_boxes(boxes))
            self._idle.append(batch)
            return events

        return self._world.workers.map(run, len(members), BATCH)


class _Nearby:
    """What the broadphase found around a lone character. It serves until that leaves, or anything changes."""

    def __init__(self) -> None:
        self._box, self._found = [0.0] * 6, np.zeros((0, 2), np.int32)
        self._revision: object = None
        self._last_seen: object = None

    def find(self, world: World, boxes: Floats) -> NDArray[np.int32]:
        if self._revision is world.revision:
            (x, y, z), (far_x, far_y, far_z) = boxes[0].tolist()
            box = self._box
            if (
                x >= box[0]
                and y >= box[1]
                and z >= box[2]
                and far_x <= box[3]
                and far_y <= box[4]
                and far_z <= box[5]
            ):
                return self._found
        elif (
            self._last_seen is not world.revision
        ):  # things are moving, so a wider search would soon be outdated
            self._last_seen = world.revision
            return world.host.find_in_boxes(boxes)
        wider = boxes + _AHEAD
        self._found = world.host.find_in_boxes(wider).copy()
        self._box, self._revision = wider.ravel().tolist(), world.revision
        return self._found


def _by_mover(events: bytes) -> bytes:
    """Events in the order of the members, which finish in any order."""
    if len(events) <= CONTACT_EVENT.itemsize:
        return events
    order = np.frombuffer(events, CONTACT_EVENT)["ids"][:, 0].argsort(kind="stable")
    return np.frombuffer(events, (np.void, CONTACT_EVENT.itemsize))[order].tobytes()
