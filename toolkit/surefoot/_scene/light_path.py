"""A light body in the middle of a move: what it touches, and how far it can go."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Vec3
from surefoot._queries import paths
from surefoot._queries.contacts import distinct_surfaces
from surefoot._scene.motion import STOP_SHORT, events_of
from surefoot._scene.scene import Scene

_TOUCHING = 1.5
"""A surface within this many skins is touched."""

_TOO_NEAR = 0.25
"""A surface within this many skins pushes the body away. A point this near to a plane lies in it."""


class Touch(NamedTuple):
    """A surface, with its one row of `HIT`."""

    normal: Vec3
    gap: float
    hit: NDArray[Any]


class LightPath:
    """The body's row stays where it was until the move is over. `position` is where it has got to."""

    def __init__(self, scene: Scene, slot: int, position: Vec3) -> None:
        self.scene, self.slot, self.position = scene, slot, position
        self.skin = max(STOP_SHORT, 10 * scene.world.host.tolerance)
        """The gap that it keeps, so that seams in a floor are never in its way."""
        self.least_gap = _TOO_NEAR * self.skin
        self._touches: list[Touch] | None = None

    def touches(self) -> list[Touch]:
        """The surfaces that it touches, deepest first. A seam, which lies in a nearer surface, is none."""
        if self._touches is None:
            self._touches = []
            hits = self._contacts()
            for k in np.argsort(hits["distance"], kind="stable").tolist():
                point = hits["point"][k]
                if not any(t.normal.dot(point - t.hit["point"][0]) <= self.least_gap for t in self._touches):
                    normal = Vec3(*hits["normal"][k].tolist())
                    self._touches.append(Touch(normal, hits["distance"].item(k), hits[k : k + 1]))
        return self._touches

    def travel(self, motion: Vec3, ignored: NDArray[np.int64] = paths.NOBODY) -> tuple[float, Touch | None]:
        """Go straight until a skin from a blocker, and report triggers. Returns the share gone, and the blocker."""
        world, start, end = self.scene.world, self.position, self.position + motion
        if end == start:
            return 1.0, None
        query, solids, triggers = paths.on_the_way(world, self.slot, start, end, ignored, paths.NOBODY)
        share, blocker = 1.0, None
        if len(solids) and len(hit := paths.blockers(world, self.slot, query, solids)[:1]):
            blocker, length = Touch(Vec3(*hit["normal"][0].tolist()), self.skin, hit), motion.length()
            approach = max(-blocker.normal.dot(motion) / length, 1e-9)
            query["length"] = distance = max(hit["distance"].item() - self.skin / approach, 0.0)
            share = distance / length
        if len(triggers):
            crossed = paths.crossings(world, self.slot, query, triggers)
            self.scene.events.crossings.extend(events_of(self.scene, self.slot, crossed))
        if share > 0:
            self.position, self._touches = start + motion * share, None
        return share, blocker

    def report(self, touch: Touch) -> None:
        self.scene.events.hits.extend(events_of(self.scene, self.slot, touch.hit))

    def _contacts(self) -> NDArray[Any]:
        world = self.scene.world
        query, solids, _ = paths.around(world, self.slot, self.position, _TOUCHING * self.skin)
        query["first"], query["count"], query["every"] = 0, len(solids), True
        hits = world.checked_hits("contacts", query, solids).copy()
        if (hits["distance"] < self.least_gap).any():
            hits = distinct_surfaces(world, query, hits)
        if world.bodies.rows["one_way"][solids].any() or world.bodies.rows["one_way"][self.slot]:
            hits["inside"] = hits["distance"] < -self.least_gap
            hits = paths.without_passable(world, self.slot, hits)
        return hits
