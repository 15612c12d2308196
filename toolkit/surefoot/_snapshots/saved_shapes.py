"""The shapes of a saved game. Each is stored once, as JSON, with its arrays in two pools of numbers."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.compound import Compound
from surefoot._geometry.shapes import ConvexHull, Heightfield, Mesh, Shape
from surefoot._scene.stored import PRIMITIVES, to_sizes

POOLS: dict[str, np.dtype[Any]] = {"shapes.floats": np.dtype("<f8"), "shapes.integers": np.dtype("<i4")}
_FLOATS, _INTEGERS = POOLS


class ShapeWriter:
    def __init__(self) -> None:
        self.described: list[list[Any]] = []
        self._numbers: dict[Shape, int] = {}
        self._pools: dict[str, list[NDArray[Any]]] = {
            name: [np.zeros(0, kind)] for name, kind in POOLS.items()
        }

    def number_of(self, shape: Any) -> int:
        """Its place in `described`. The parts of a compound come before it."""
        if shape not in self._numbers:
            self.described.append(self._describe(shape))
            self._numbers[shape] = len(self.described) - 1
        return self._numbers[shape]

    def pools(self) -> dict[str, NDArray[Any]]:
        return {name: np.concatenate(arrays, dtype=POOLS[name]) for name, arrays in self._pools.items()}

    def _describe(self, shape: Shape) -> list[Any]:
        match shape:
            case ConvexHull():
                return ["ConvexHull", self._put(_FLOATS, shape.points), self._put(_INTEGERS, shape._faces)]
            case Mesh():
                arrays = self._put(_FLOATS, shape.vertices), self._put(_INTEGERS, shape.faces)
                return ["Mesh", *arrays, shape.materials, self._put(_INTEGERS, shape.face_materials)]
            case Heightfield():
                heights = self._put(_FLOATS, shape.heights)
                return ["Heightfield", heights, shape.cell_size, self._put(_INTEGERS, shape.holes)]
            case Compound():
                return ["Compound", [[self.number_of(part), *pose] for part, *pose in shape.parts]]
        return list(to_sizes(shape) or ())

    def _put(self, pool: str, array: NDArray[Any] | None) -> tuple[int, ...] | None:
        if array is None:
            return None
        self._pools[pool].append(array.ravel())
        return array.shape


class ShapeReader:
    """Every shape goes through its constructor's checks. The pools are read once, from front to back."""

    def __init__(self, described: list[Any], pools: dict[str, NDArray[Any]]) -> None:
        self._pools, self._shapes = dict(pools), list[Shape]()
        for kind, *fields in described:
            self._shapes.append(self._make(kind, fields))

    def shape_at(self, number: Any) -> Shape:
        return self._shapes[checks.whole("a shape's number", number, 0, len(self._shapes) - 1)]

    def _make(self, kind: str, fields: list[Any]) -> Shape:
        match kind, fields:
            case "ConvexHull", [points, faces]:
                return _hull(self._take(_FLOATS, points), self._take(_INTEGERS, faces))
            case "Mesh", [vertices, faces, materials, indices]:
                arrays = self._take(_FLOATS, vertices), self._take(_INTEGERS, faces)
                return Mesh(
                    *arrays, materials=materials or None, face_materials=self._take(_INTEGERS, indices)
                )
            case "Heightfield", [heights, cell_size, holes]:
                return Heightfield(
                    self._take(_FLOATS, heights), cell_size, holes=self._take(_INTEGERS, holes)
                )
            case "Compound", [parts]:
                return Compound(
                    [(self.shape_at(number), position, rotation) for number, position, rotation in parts]
                )
        return PRIMITIVES[kind](*fields)

    def _take(self, pool: str, shape: Any) -> Any:
        if shape is None:
            return None
        count = math.prod(checks.whole("an array's size", size, 0, 2**31) for size in shape[:2])
        array, self._pools[pool] = self._pools[pool][:count].reshape(shape), self._pools[pool][count:]
        return array


def _hull(points: NDArray[Any], faces: NDArray[Any]) -> ConvexHull:
    """The hull with exactly these corners and faces, since finding them again might put them in another order."""
    hull, surface = ConvexHull(points), Mesh(points, faces)
    is_closed = len(faces) == 2 * len(points) - 4 and len(np.unique(faces)) == len(points)
    if not (
        is_closed and math.isclose(_volume(points, faces), _volume(hull.points, hull._faces), rel_tol=1e-6)
    ):
        raise InputError("the faces of a hull do not enclose its points")
    hull._set(points=surface.vertices, _faces=surface.faces)
    return hull


def _volume(points: NDArray[Any], faces: NDArray[Any]) -> float:
    return float(np.linalg.det((points - points.mean(axis=0))[faces]).sum() / 6)
