"""The shapes that Bullet holds. It cannot free one that has been used, short of freeing them all."""

import hashlib
from collections import Counter
from collections.abc import Hashable

import numpy as np

from surefoot.backend import ShapeData
from surefoot_pybullet._narrowphase.parts import Stage
from surefoot_pybullet._narrowphase.shapes import Shape, shape_of

SPARE = 50_000
"""How much may be held for shapes out of use, counted in triangles: about 10 MB."""


class Store:
    """Equal shapes share their parts, and a removed shape is kept in case it comes back."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._shapes: dict[Hashable, Shape] = {}
        self._keys: dict[int, Hashable] = {}
        self._users: Counter[Hashable] = Counter()
        self._unused: dict[Hashable, int] = {}
        self._spare = 0
        self.by_id: dict[int, Shape] = {}

    def add(self, number: int, data: ShapeData) -> None:
        key = _content(data)
        if key not in self._shapes:
            self._shapes[key] = shape_of(data)
        self._spare -= self._unused.pop(key, 0)
        self._users[key] += 1
        self._keys[number], self.by_id[number] = key, self._shapes[key]

    def remove(self, number: int) -> None:
        key, shape = self._keys.pop(number), self.by_id.pop(number)
        self._users[key] -= 1
        if self._users[key]:
            return
        del self._users[key]
        if not any(part.weight for part in shape.parts):
            del self._shapes[key]
            return
        self._unused[key] = sum(part.weight or part.triangles for part in shape.parts)
        self._spare += self._unused[key]
        # Waiting until the unused outweigh the used keeps the cost of loading those again in proportion.
        if self._spare > SPARE and self._spare > self._weight_in_use():
            self._start_afresh()

    def _weight_in_use(self) -> int:
        return sum(part.weight for key in self._users for part in self._shapes[key].parts)

    def _start_afresh(self) -> None:
        self._stage.clear()
        self._shapes = {key: self._shapes[key] for key in self._users}
        self._unused, self._spare = {}, 0
        for shape in self._shapes.values():
            for part in shape.parts:
                part.shape_id = part.body_id = -1


def _content(data: ShapeData) -> Hashable:
    digest = hashlib.blake2b(np.ascontiguousarray(data.vertices).tobytes())
    digest.update(np.ascontiguousarray(data.faces).tobytes())
    sizes = data.radius, data.half_height, *data.half_extents, len(data.vertices)
    return data.kind, data.up, sizes, digest.digest()
