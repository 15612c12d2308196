"""The memory for one batch of moves. Kernels get a single address, since each array argument costs time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character.records import MAX_RAYS, MAX_TOUCHES, MOVE, STATE, TOUCH
from surefoot._kernels import Record, Table, Vector, address_of, array_at, inline, view
from surefoot._scene.contact_events import (
    CONTACT_EVENT,
)
from surefoot._world.bodies import ROW
from surefoot.backend import QUERY, RAY

MAX_BUMPS = 6
MAX_TRAIL = 48

TRAIL_POINT = np.dtype([("at", "f8", 3)], align=True)

_PER_MOVE: dict[str, tuple[Any, int]] = {
    "moves": (MOVE, 1),
    "active": (np.int32, 1),
    "touches": (TOUCH, MAX_TOUCHES),
    "bumps": (CONTACT_EVENT, MAX_BUMPS),
    "trails": (TRAIL_POINT, MAX_TRAIL),
    "contact_queries": (QUERY, 1),
    "sweep_queries": (QUERY, 1),
    "rays": (RAY, MAX_RAYS),
}

JOB = np.dtype(
    [
        ("up", "i8"),
        ("blade", "i8"),
        ("tolerance", "f8"),
        ("knows_surfaces", "?"),
        ("sees_own_group", "?"),
        ("is_settling", "?"),  # an update is carrying and pushing, which leaves `velocity` alone
        ("is_gathered", "?"),
        ("count", "i8"),
        ("active_count", "i8"),
        ("asked", "i8", 3),  # contacts, sweeps and rays in this round
        ("read", "i8", 3),  # how many of the last round's answers have been handed out
        ("row_count", "i8"),
        *[(name, "i8") for name in ("rows", "bounds", "states", "candidates", *_PER_MOVE)],  # addresses
    ],
    align=True,
)

CONTACTS, SWEEPS, RAYS = range(3)
_ANY = 2**31
_TOUCHES_SIZE, _BUMPS_SIZE = MAX_TOUCHES * TOUCH.itemsize, MAX_BUMPS * CONTACT_EVENT.itemsize
_TRAIL_SIZE = MAX_TRAIL * TRAIL_POINT.itemsize


class Job:
    """Owns the arrays that one `JOB` record points to."""

    def __init__(self, capacity: int, constants: dict[str, Any]) -> None:
        self.capacity = capacity
        self._record = np.zeros(1, JOB)
        self.address = address_of(self._record)
        self._arrays = {name: np.zeros(capacity * each, dtype) for name, (dtype, each) in _PER_MOVE.items()}
        for name, value in (
            constants | {name: address_of(array) for name, array in self._arrays.items()}
        ).items():
            self._record[name] = value
        self.contact_queries, self.sweep_queries = (
            self._arrays["contact_queries"],
            self._arrays["sweep_queries"],
        )
        self.rays, self.bumps = self._arrays["rays"], self._arrays["bumps"].view(np.uint8).data
        self.boxes = self.all_boxes = np.zeros((capacity, 2, 3))
        self.make_room(64)

    def make_room(self, candidates: int) -> None:
        self.candidates: NDArray[np.int32] = np.zeros(2 * candidates, np.int32)
        self._record["candidates"] = address_of(self.candidates)


@inline
def job_at(address: int) -> Record:
    return array_at(address, 1, JOB)[0]


@view
def rows_of(job: Record) -> Table:
    return array_at(job.rows, job.row_count, ROW)


@inline
def state_of(job: Record, m: Record) -> Record:
    return array_at(job.states, _ANY, STATE)[m.index]


@inline
def move_of(job: Record, k: int) -> Record:
    return array_at(job.moves, _ANY, MOVE)[k]


@view
def candidates_of(job: Record) -> Table:
    return array_at(job.candidates, _ANY, np.int32)


@view
def touches_of(job: Record, k: int) -> Table:
    return array_at(job.touches + k * _TOUCHES_SIZE, MAX_TOUCHES, TOUCH)


@view
def bumps_of(job: Record, k: int) -> Table:
    return array_at(job.bumps + k * _BUMPS_SIZE, _ANY, CONTACT_EVENT)


@view
def trail_of(job: Record, k: int) -> Table:
    return array_at(job.trails + k * _TRAIL_SIZE, MAX_TRAIL, TRAIL_POINT)


@inline
def y_up(job: Record, v: Vector) -> Vector:
    """A world vector in the rules' axes. Turning the three round is exact, and keeps them right-handed."""
    return v if job.up == 1 else (v[1], v[2], v[0])


@inline
def in_world(job: Record, v: Vector) -> Vector:
    return v if job.up == 1 else (v[2], v[0], v[1])
