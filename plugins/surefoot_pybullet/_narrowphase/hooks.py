"""The narrowphase hooks: they move each query into its candidates' frames, and the answers back out."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot.backend import HIT, ShapeData, hookimpl
from surefoot_pybullet._narrowphase.contacts import centred, contacts_with
from surefoot_pybullet._narrowphase.parts import Stage
from surefoot_pybullet._narrowphase.rays import TIP, cast_against
from surefoot_pybullet._narrowphase.separations import Probe, Separation
from surefoot_pybullet._narrowphase.shapes import Convex, Shape
from surefoot_pybullet._narrowphase.store import Store
from surefoot_pybullet._narrowphase.sweeps import Impact, Path, sweep_against
from surefoot_pybullet._narrowphase.vectors import (
    NO_TURN,
    ZERO,
    Quaternion,
    Vector,
    add,
    compose,
    inverse,
    rotate,
    sub,
)

Row = tuple[int, int, int, bool, float, Vector, Vector, Vector]
"""The fields of a `HIT`."""

Cast = Callable[[Shape, Probe, Path, float], list[Impact]]

_TIP_ID = -1
_TIE = 1e-9


class Body(NamedTuple):
    id: int
    shape: Shape
    position: Vector
    rotation: Quaternion
    unturn: Quaternion

    def local(self, point: Vector) -> Vector:
        return rotate(self.unturn, sub(point, self.position))

    def row(self, query: int, separation: Separation, inside: bool = False) -> Row:
        point, normal = (
            add(rotate(self.rotation, separation[1]), self.position),
            rotate(self.rotation, separation[2]),
        )
        return query, self.id, -1, inside, 0.0 if inside else separation[0], point, normal, ZERO


class BulletNarrowphase:
    def __init__(self) -> None:
        self._stage = Stage()
        self._store = Store(self._stage)
        self._store.add(_TIP_ID, TIP)
        self._tip = Probe(self._stage, self._placed(_TIP_ID, ZERO, NO_TURN)[0], NO_TURN)
        self._bodies: dict[int, Body] = {}

    def close(self) -> None:
        self._stage.close()

    @hookimpl
    def add_shapes(self, ids: NDArray[np.int32], shapes: Sequence[ShapeData]) -> None:
        for number, data in zip(ids.tolist(), shapes, strict=True):
            self._store.add(number, data)

    @hookimpl
    def remove_shapes(self, ids: NDArray[np.int32]) -> None:
        for number in ids.tolist():
            self._store.remove(number)

    @hookimpl
    def set_bodies(self, bodies: NDArray[np.void]) -> None:
        for number, shape, position, rotation in _columns(bodies, "id shape position rotation"):
            self._bodies[number] = Body(
                number, self._store.by_id[shape], position, rotation, inverse(rotation)
            )

    @hookimpl
    def remove_bodies(self, ids: NDArray[np.int32]) -> None:
        for number in ids.tolist():
            del self._bodies[number]

    @hookimpl
    def contacts(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        rows: list[Row] = []
        asked = _columns(queries, "first count shape position rotation margin every")
        for query, (first, count, number, position, rotation, margin, every) in enumerate(asked):
            shape, centre = self._placed(number, position, rotation)
            for body in self._among(candidates, first, count):
                probe = Probe(self._stage, shape, compose(body.unturn, rotation))
                local = body.local(centre)
                for separation in contacts_with(body.shape, probe, local, margin, every):
                    rows.append(body.row(query, centred(separation, body.shape, probe, local, self._tip)))
        return np.array(rows, HIT)

    @hookimpl
    def sweep(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        rows: list[Row] = []
        asked = _columns(queries, "first count shape position rotation direction length margin escape every")
        for query, (first, count, number, position, rotation, *motion) in enumerate(asked):
            shape, centre = self._placed(number, position, rotation)
            probe, bodies = Probe(self._stage, shape, rotation), self._among(candidates, first, count)
            rows += _impacts(sweep_against, query, probe, Path(centre, *motion), bodies)
        return np.array(rows, HIT)

    @hookimpl
    def raycast(self, rays: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        rows: list[Row] = []
        asked = _columns(rays, "first count origin direction length every")
        for query, (first, count, origin, direction, length, every) in enumerate(asked):
            ray = Path(origin, direction, length, every=every)
            rows += _impacts(cast_against, query, self._tip, ray, self._among(candidates, first, count))
        return np.array(rows, HIT)

    def _placed(self, number: int, position: Vector, rotation: Quaternion) -> tuple[Convex, Vector]:
        """A query's shape and where its centre is, which for a hull is not its position."""
        shape = self._store.by_id[number]
        if not isinstance(shape, Convex):
            raise TypeError("a query's shape must be convex")
        return shape, add(position, rotate(rotation, shape.solid.centre))

    def _among(self, candidates: NDArray[np.int32], first: int, count: int) -> list[Body]:
        return [self._bodies[number] for number in candidates[first : first + count].tolist()]


def _columns(records: NDArray[np.void], names: str) -> Iterable[tuple[Any, ...]]:
    return zip(*(records[name].tolist() for name in names.split()), strict=True)


def _impacts(cast: Cast, query: int, probe: Probe, path: Path, bodies: list[Body]) -> list[Row]:
    """Every impact on the bodies, or the first. Of two that tie, the earlier body's is kept."""
    kept: list[tuple[Body, Impact]] = []
    limit = path.length
    for body in bodies:
        turned = Probe(probe.stage, probe.shape, compose(body.unturn, probe.rotation))
        local = Path(body.local(path.start), rotate(body.unturn, path.direction), *path[2:])
        for impact in cast(body.shape, turned, local, limit):
            if path.every:
                kept.append((body, impact))
            elif not kept or impact[0] < kept[0][1][0] - _TIE:
                kept, limit = [(body, impact)], max(impact[0], 0.0)
    return [body.row(query, impact, inside=impact[0] < 0.0) for body, impact in kept]
