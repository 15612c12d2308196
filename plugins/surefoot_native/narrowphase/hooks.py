"""The narrowphase hooks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._kernels import Direct, grown
from surefoot.backend import HIT, ShapeData, hookimpl
from surefoot_native.answers import Answers
from surefoot_native.narrowphase.contacts import find_contacts
from surefoot_native.narrowphase.mesh_pairs import find_triangle_pairs
from surefoot_native.narrowphase.rays import find_ray_hits
from surefoot_native.narrowphase.shapes import describe
from surefoot_native.narrowphase.store import POSED_BODY, SHAPE, place_bodies
from surefoot_native.narrowphase.sweeps import find_impacts

_PLACE = Direct(place_bodies)
_CONTACTS = Direct(find_contacts)
_IMPACTS = Direct(find_impacts)
_RAY_HITS = Direct(find_ray_hits)
_TRIANGLE_PAIRS = Direct(find_triangle_pairs)


class ExactNarrowphase:
    def __init__(self) -> None:
        self._shapes = np.zeros(16, SHAPE)
        self._bodies = np.zeros(64, POSED_BODY)
        self._kept_alive: dict[int, tuple[NDArray[Any], ...]] = {}
        self._contacts, self._impacts, self._ray_hits = (Answers(HIT) for _ in range(3))
        self._triangle_pairs = Answers(np.int32, (4,))

    @hookimpl
    def add_shapes(self, ids: NDArray[np.int32], shapes: Sequence[ShapeData]) -> None:
        for number, data in zip(ids.tolist(), shapes, strict=True):
            self._shapes = grown(self._shapes, number + 1)
            self._shapes[number : number + 1], self._kept_alive[number] = describe(data)

    @hookimpl
    def remove_shapes(self, ids: NDArray[np.int32]) -> None:
        self._shapes[ids] = 0
        for number in ids.tolist():
            del self._kept_alive[number]

    @hookimpl
    def set_bodies(self, bodies: NDArray[np.void]) -> None:
        while (needed := _PLACE.call(self._shapes, self._bodies, bodies)) > len(self._bodies):
            self._bodies = grown(self._bodies, needed)

    @hookimpl
    def remove_bodies(self, ids: NDArray[np.int32]) -> None:
        """A body's row holds no resource, and nothing reads it once the body is no candidate."""

    @hookimpl
    def contacts(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        return self._contacts.of(_CONTACTS, self._shapes, self._bodies, queries, candidates)

    @hookimpl
    def sweep(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        return self._impacts.of(_IMPACTS, self._shapes, self._bodies, queries, candidates)

    @hookimpl
    def raycast(self, rays: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        return self._ray_hits.of(_RAY_HITS, self._shapes, self._bodies, rays, candidates)

    @hookimpl
    def intersect_meshes(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.int32]:
        return self._triangle_pairs.of(_TRIANGLE_PAIRS, self._shapes, self._bodies, queries, candidates)
