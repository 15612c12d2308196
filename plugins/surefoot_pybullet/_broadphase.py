"""The broadphase hooks, over Bullet's tree of bounding boxes.

Bullet takes no bare boxes, and can neither resize a shape nor free a used one. So each box has a stand-in:
a body whose sides are rounded up to powers of two, which lets a few shapes serve every size.
"""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from surefoot.backend import hookimpl
from surefoot_pybullet._client import Client, bullet
from surefoot_pybullet._spans import spans

Size = tuple[int, ...]
"""A stand-in's half extents, as exponents of two."""

_SMALLEST = 0.05
_SHORTEST_PIECE = 2.0
_MOST_PIECES = 32
_NO_TURN = (0.0, 0.0, 0.0, 1.0)


class BulletBroadphase:
    def __init__(self) -> None:
        self._client = Client()
        self._shapes: dict[Size, int] = {}
        self._stand_ins: dict[int, tuple[int, Size]] = {}
        self._owners: dict[int, int] = {}
        # Bullet keeps some memory for each body that it ever made, so they are used again and not removed.
        self._idle: dict[Size, list[int]] = defaultdict(list)
        self._boxes = np.zeros((16, 2, 3))
        self._extent: NDArray[np.float64] | None = None

    def close(self) -> None:
        self._client.close()

    @hookimpl
    def set_boxes(self, ids: NDArray[np.int32], boxes: NDArray[np.float64]) -> None:
        if (needed := int(ids.max(initial=0)) + 1) > len(self._boxes):
            self._boxes = np.concatenate([self._boxes, np.zeros((needed, 2, 3))])
        self._boxes[ids], self._extent = boxes, None
        centres = (boxes[:, 0] + boxes[:, 1]) / 2
        sizes = np.frexp(np.maximum(boxes[:, 1] - centres, _SMALLEST))[1]
        for number, centre, size in zip(ids.tolist(), centres.tolist(), sizes.tolist(), strict=True):
            self._place(number, centre, tuple(size))

    @hookimpl
    def remove_boxes(self, ids: NDArray[np.int32]) -> None:
        self._extent = None
        for number in ids.tolist():
            self._release(number)

    @hookimpl
    def find_in_boxes(self, boxes: NDArray[np.float64]) -> NDArray[np.int32]:
        rows = _rows(enumerate(self._near(*box) for box in boxes.tolist()))
        return rows[_meet(boxes[rows[:, 0]], self._boxes[rows[:, 1]])]

    @hookimpl
    def find_along(self, boxes: NDArray[np.float64], motions: NDArray[np.float64]) -> NDArray[np.int32]:
        rows = _rows(enumerate(map(self._near_path, boxes, motions)))
        enters, leaves = spans(boxes[rows[:, 0]], motions[rows[:, 0]], 1.0, self._boxes[rows[:, 1]])
        return rows[enters <= leaves]

    @hookimpl
    def find_pairs(self, ids: NDArray[np.int32]) -> NDArray[np.int32]:
        rows = self.find_in_boxes(self._boxes[ids])
        rows[:, 0] = ids[rows[:, 0]]
        return rows[rows[:, 0] != rows[:, 1]]

    def _place(self, number: int, centre: list[float], size: Size) -> None:
        if number in self._stand_ins and self._stand_ins[number][1] != size:
            self._release(number)
        if number not in self._stand_ins:
            idle = self._idle[size]
            body = idle.pop() if idle else self._client.new_body(self._shape(size), basePosition=centre)
            self._stand_ins[number], self._owners[body] = (body, size), number
        body = self._stand_ins[number][0]
        bullet.resetBasePositionAndOrientation(body, centre, _NO_TURN, self._client.id)

    def _release(self, number: int) -> None:
        body, size = self._stand_ins.pop(number)
        del self._owners[body]
        self._idle[size].append(body)

    def _shape(self, size: Size) -> int:
        if size not in self._shapes:
            halves = [2.0**exponent for exponent in size]
            self._shapes[size] = self._client.new_shape(bullet.GEOM_BOX, halfExtents=halves)
        return self._shapes[size]

    def _near(self, lower: list[float], upper: list[float]) -> set[int]:
        found = bullet.getOverlappingObjects(lower, upper, self._client.id) or ()
        return {self._owners[body] for body, _ in found if body in self._owners}

    def _near_path(self, box: NDArray[np.float64], motion: NDArray[np.float64]) -> set[int]:
        """A slanting path is asked in pieces, since its one bounding box would hold most of the world."""
        if not self._stand_ins:
            return set()
        # Along one axis a path fills its bounding box, so it is the second longest side that counts.
        slant, first, last = sorted(map(abs, motion.tolist()))[1], 0.0, 1.0
        if slant > _SHORTEST_PIECE:
            first, last = map(float, spans(box, motion, 1.0, self._whole_extent()))
            if first > last:
                return set()
        pieces = min(max(math.ceil(slant * (last - first) / _SHORTEST_PIECE), 1), _MOST_PIECES)
        stops = (first + np.arange(pieces + 1)[:, None] * ((last - first) / pieces)) * motion
        lowers, uppers = (
            box[0] + np.minimum(stops[:-1], stops[1:]),
            box[1] + np.maximum(stops[:-1], stops[1:]),
        )
        return set().union(*map(self._near, lowers.tolist(), uppers.tolist()))

    def _whole_extent(self) -> NDArray[np.float64]:
        if self._extent is None:
            boxes = self._boxes[list(self._stand_ins)]
            self._extent = np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
        return self._extent


def _rows(found: Iterable[tuple[int, set[int]]]) -> NDArray[np.int32]:
    """Sorted, because the order in Bullet's tree depends on its history."""
    rows = [(query, number) for query, numbers in found for number in sorted(numbers)]
    return np.array(rows, np.int32).reshape(-1, 2)


def _meet(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.bool_]:
    return np.all((a[:, 0] <= b[:, 1]) & (b[:, 0] <= a[:, 1]), axis=1)
