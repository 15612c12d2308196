"""The loop between kernels and hooks. All the Python of a move is here, so it is kept short."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.rounds.begin import begin
from surefoot._character.rounds.finish import ask_crossings, note_crossings
from surefoot._character.rounds.job import Job
from surefoot._character.rounds.turns import HOOKS
from surefoot._character.rules.ledges import BLADE_RADIUS
from surefoot._character.rules.measures import TREAD
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Capsule
from surefoot._kernels import Direct
from surefoot._scene.contact_events import (
    CONTACT_EVENT,
)
from surefoot._world.world import World
from surefoot.backend import HIT, Capability

if TYPE_CHECKING:
    from surefoot._character.character import Character

BATCH = 1024
"""Moves are made this many at a time, so that their records stay in the processor's cache."""

_NO_HITS = np.zeros(0, HIT)
_AHEAD = np.array([[-1.5], [1.5]])
_BEGIN = Direct(begin)


class Nearby:
    """What the broadphase found around a lone character. It serves until the character leaves or anything changes."""

    def __init__(self) -> None:
        self.box, self.found = np.zeros((2, 3)), np.zeros((0, 2), np.int32)
        self.revision: object = None
        self._last_seen: object = None

    def look_again(self, world: World, boxes: Floats) -> NDArray[np.int32]:
        if self._last_seen is not world.revision:  # things are moving, so a wider look would soon be dirty
            self._last_seen = world.revision
            return world.host.find_in_boxes(boxes)
        box = boxes + _AHEAD
        self.found, self.box, self.revision = world.host.find_in_boxes(box).copy(), box[0], world.revision
        return self.found


class _PerThread(threading.local):
    job: Job | None = None


class Runner:
    def __init__(self, world: World) -> None:
        self._constants = {
            "up": world.up,
            "blade": world.shapes.acquire(Capsule(BLADE_RADIUS, TREAD)),
            "tolerance": world.host.tolerance,
            "knows_surfaces": Capability.SURFACE_NORMALS in world.host.capabilities,
        }
        self._local = _PerThread()

    def reach(
        self, world: World, who: Character, members: NDArray[np.int64], velocities: Floats, dt: float
    ) -> Floats:
        """The boxes that these members' moves could not leave."""
        job = self._job_for(len(members))
        _BEGIN.call(
            job.address, world.bodies.rows, world.shapes.bounds, who._states, who._settings_address, who._slots,
            members, velocities, dt, True, False, job.boxes, who._nearby.box,
        )  # fmt: skip
        return job.boxes.copy()

    def _job_for(self, count: int) -> Job:
        job = self._local.job
        if job is None or job.capacity < count:
            job = self._local.job = Job(min(2 * count, BATCH), self._constants)
        job.boxes = job.all_boxes[:count]
        return job

    def run(
        self,
        world: World,
        who: Character,
        members: NDArray[np.int64],
        velocities: Floats,
        dt: float,
        settling: bool,
    ) -> tuple[bytes, bytes]:
        """Move at most `BATCH` members. Returns the events of what they bumped and what they crossed."""
        job, host, rules, nearby = self._local.job, world.host, who._rules, who._nearby
        if job is None or len(job.boxes) != len(members):
            job = self._job_for(len(members))
        address = job.address
        is_known = _BEGIN.call(
            address, world.bodies.rows, world.shapes.bounds, who._states, who._settings_address, who._slots,
            members, velocities, dt, who._collides_with_own, settling, job.boxes, nearby.box,
        )  # fmt: skip
        if not who._single:
            found = host.find_in_boxes(job.boxes)
        elif is_known and nearby.revision is world.revision:
            found = nearby.found
        else:
            found = nearby.look_again(world, job.boxes)
        if len(found) > len(job.candidates):
            job.make_room(len(found))
        candidates = job.candidates
        contacts, sweeps, rays, bumps, segments = rules.call(address, found, _NO_HITS, _NO_HITS, _NO_HITS)
        while contacts or sweeps or rays:
            if contacts < 0:
                raise host.malformed(HOOKS[~contacts])
            contacts, sweeps, rays, bumps, segments = rules.call(
                address,
                found,
                host.contacts(job.contact_queries[:contacts], candidates) if contacts else _NO_HITS,
                host.sweep(job.sweep_queries[:sweeps], candidates) if sweeps else _NO_HITS,
                host.raycast(job.rays[:rays], candidates) if rays else _NO_HITS,
            )
        return (
            job.bumps[: bumps * CONTACT_EVENT.itemsize].tobytes() if bumps else b"",
            _crossings(world, job, segments) if segments else b"",
        )


def _crossings(world: World, job: Job, segments: int) -> bytes:
    queries, movers = world.queries(segments), world.candidates(segments)
    hits: Any = world.checked_hits(
        "sweep", queries[: ask_crossings(job.address, queries, movers)], job.candidates
    )
    if len(hits) == 0:
        return b""
    rows, events = world.bodies.rows, np.zeros(len(hits), CONTACT_EVENT)
    order = np.lexsort((rows["id"][hits["body"]], hits["distance"].round(6), hits["query"]))
    note_crossings(rows, movers, hits, order, events)
    return events.tobytes()
