"""The shapes that a narrowphase holds: each one once, for as long as something uses it."""

from typing import Any

import numpy as np

from surefoot._geometry import checks
from surefoot._geometry.shapes import Box, Capsule, ConvexHull, Cylinder, Heightfield, Mesh, Shape, Sphere
from surefoot._kernels import grown
from surefoot._plugins.host import Host
from surefoot._world.bodies import BOUNDS
from surefoot.backend import Kind, ShapeData

_BORROWED = 32
"""How many of the shapes last used in queries are kept for the next query."""

_NO_VERTICES = checks.frozen(np.zeros((0, 3)))
_NO_FACES = checks.frozen(np.zeros((0, 3), np.int32))


class ShapeStore:
    def __init__(self, host: Host, up: int) -> None:
        self.bounds = np.zeros(16, BOUNDS)
        self._host, self._up = host, up
        self._numbers: dict[Shape, int] = {}
        self._users: dict[Shape, int] = {}
        self._free: list[int] = []
        self._borrowed: dict[Shape, int] = {}

    def acquire(self, shape: Shape) -> int:
        if shape not in self._numbers:
            number = self._free[-1] if self._free else len(self._numbers)
            data = shape_data(shape, self._up)
            self._host.call("add_shapes", ids=np.array([number], np.int32), shapes=[data])
            del self._free[-1:]
            self.bounds = grown(self.bounds, number + 1)
            self.bounds[number] = bounds_of(data)
            self._numbers[shape], self._users[shape] = number, 0
        self._users[shape] += 1
        return self._numbers[shape]

    def number_of(self, shape: Shape) -> int:
        return self._numbers[shape]

    def release(self, shape: Shape) -> None:
        self._users[shape] -= 1
        if self._users[shape] == 0:
            del self._users[shape]
            self._free.append(self._numbers.pop(shape))
            self._host.call("remove_shapes", ids=np.array(self._free[-1:], np.int32))

    def borrow(self, shape: Shape) -> int:
        """The number of a shape for a query, valid until many others have been borrowed."""
        number = self._borrowed.pop(shape, None)
        if number is None:
            number = self.acquire(shape)
            if len(self._borrowed) >= _BORROWED:
                oldest = next(iter(self._borrowed))
                del self._borrowed[oldest]
                self.release(oldest)
        self._borrowed[shape] = number
        return number


def shape_data(shape: Shape, up: int) -> ShapeData:
    fields: dict[str, Any] = {"radius": 0.0, "half_height": 0.0, "half_extents": (0.0, 0.0, 0.0)}
    fields |= {"up": up, "vertices": _NO_VERTICES, "faces": _NO_FACES}
    match shape._as_mesh(up) if isinstance(shape, Heightfield) else shape:
        case Sphere(radius=radius):
            fields |= {"kind": Kind.SPHERE, "radius": radius}
        case Capsule(radius=radius, height=height):
            fields |= {"kind": Kind.CAPSULE, "radius": radius, "half_height": height / 2 - radius}
        case Cylinder(radius=radius, height=height):
            fields |= {"kind": Kind.CYLINDER, "radius": radius, "half_height": height / 2}
        case Box(half_extents=half):
            fields |= {"kind": Kind.BOX, "half_extents": tuple(half)}
        case ConvexHull(points=points, _faces=faces):
            fields |= {"kind": Kind.HULL, "vertices": points, "faces": faces}
        case Mesh(vertices=vertices, faces=faces):
            fields |= {"kind": Kind.MESH, "vertices": vertices, "faces": faces}
    return ShapeData(**fields)


def bounds_of(data: ShapeData) -> tuple[Any, Any, float]:
    """A row of `BOUNDS`."""
    if len(data.vertices):
        # NumPy reduces one column at a time several times faster than three together.
        lower = np.array([column.min() for column in data.vertices.T])
        upper = np.array([column.max() for column in data.vertices.T])
        return (lower + upper) / 2, (upper - lower) / 2, 0.0
    if data.kind == Kind.BOX:
        return 0.0, data.half_extents, 0.0
    flat = data.kind == Kind.CYLINDER
    half = [data.radius if flat else 0.0] * 3
    half[data.up] = data.half_height
    return 0.0, half, 0.0 if flat else data.radius
