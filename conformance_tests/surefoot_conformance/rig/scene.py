"""A scene is described once, with y up and east along x, and built in any form, heading and place."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pytest
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig.oracle import Floats, box_triangles, grid_triangles, half_extents
from surefoot_conformance.rig.stage import Stage, turn
from surefoot_conformance.rig.walker import SHAPES, SKIN, UP, Walker


class Scene(Stage):
    """Builds its pieces as `"primitives"` or as one `"mesh"`, as `form` says."""

    def __init__(
        self,
        new_manager: Callable[..., sf.CollisionManager],
        slop: float,
        form: str,
        heading: float,
        offset: float = 0.0,
        up: str = "y",
        lean: float = 0.0,
    ) -> None:
        self._again = new_manager, slop, form, heading
        super().__init__(new_manager(up=up), slop, heading, offset, lean)
        self.form, self._heading, self._offset, self._up = form, heading, offset, up
        self._names: list[str] = []
        self._unbuilt: list[Floats] = []

    def __str__(self) -> str:
        place = f"{self.form}, heading {self._heading:g}°, {self._up} up, offset {self._offset:g}"
        place += f", leaning {self.lean:g}°" if self.lean else ""
        return f"{', '.join(dict.fromkeys(self._names)) or 'an empty scene'} ({place})"

    def another(self, **changes: Any) -> Scene:
        """An empty scene like this one, in a manager of its own."""
        return Scene(*self._again, **changes)

    def approx(self, value: Any, within: float = 1e-5) -> Any:
        return pytest.approx(value, abs=within + self.slop)

    def body(
        self, half: ArrayLike, centre: ArrayLike, tilt: Rotation | None = None, **options: Any
    ) -> sf.CollisionComponent:
        """A box that is a component of its own in every form, so that it can move."""
        rotation = (self.turn if tilt is None else self.turn * tilt).as_quat()
        return self.manager.add(
            sf.BoxCollisionComponent(
                np.asarray(half), position=self.world(centre), rotation=rotation, **options
            )
        )

    def box(
        self, half: ArrayLike, centre: ArrayLike, tilt: Rotation | None = None, name: str = "a box"
    ) -> None:
        corners = box_triangles(half).reshape(-1, 3)
        if self.form == "primitives":
            self.body(half, centre, tilt)
        self._note(
            name,
            ((corners if tilt is None else tilt.apply(corners)) + np.asarray(centre)).reshape(-1, 3, 3),
            self.form == "mesh",
        )

    def between(self, lower: Sequence[float], upper: Sequence[float], name: str = "a box") -> None:
        self.box((np.array(upper) - lower) / 2, (np.array(upper) + lower) / 2, name=name)

    def hull(self, points: ArrayLike, name: str = "a hull") -> None:
        cloud = np.asarray(points, float)
        if self.form == "primitives":
            self.manager.add(
                sf.CollisionComponent(sf.ConvexHull(self.world_vector(cloud)), position=self._origin)
            )
        self._note(name, cloud[ConvexHull(cloud).simplices], self.form == "mesh")

    def prism(
        self, outline: Sequence[tuple[float, float]], half_width: float = 3.0, name: str = "a prism"
    ) -> None:
        """A convex outline in x and y, drawn out along z."""
        self.hull([(x, y, z) for x, y in outline for z in (-half_width, half_width)], name)

    def round_thing(self, shape: sf.Sphere | sf.Cylinder, centre: ArrayLike, lying: bool = False) -> None:
        """A ball, a pillar, or a log that lies along z. As a mesh it is a polyhedron just inside the shape."""
        around = np.linspace(0, 2 * math.pi, 48, endpoint=False)
        if isinstance(shape, sf.Sphere):
            rings = [
                (shape.radius * math.cos(a), shape.radius * math.sin(a))
                for a in np.radians(np.arange(-82.5, 90, 7.5))
            ]
        else:
            rings = [(shape.radius, -shape.height / 2), (shape.radius, shape.height / 2)]
        tilt = turn("x", 90 if lying else 0)
        points = (
            tilt.apply([(r * math.cos(a), y, r * math.sin(a)) for r, y in rings for a in around]) + centre
        )
        if self.form == "primitives":
            rotation = self.turn * tilt * turn("x", -90 if self._up == "z" else 0)
            self.manager.add(
                sf.CollisionComponent(shape, position=self.world(centre), rotation=rotation.as_quat())
            )
        self._note(repr(shape), points[ConvexHull(points).simplices], self.form == "mesh")

    def sheet(self, *corners: ArrayLike, name: str = "a quad") -> None:
        """A convex polygon without thickness, which is a mesh in every form."""
        self.surface(np.array([(corners[0], b, c) for b, c in itertools.pairwise(corners[1:])], float), name)

    def surface(self, triangles: Floats, name: str) -> None:
        self._note(name, triangles, True)

    def terrain(self, heights: Floats, cell: float, corner: Sequence[float]) -> None:
        """A heightfield whose first sample is over `corner`."""
        if self.form == "primitives":
            shape, rotation = sf.Heightfield(heights, cell), self.turn.as_quat()
            self.manager.add(sf.CollisionComponent(shape, position=self.world(corner), rotation=rotation))
        self._note(
            f"terrain of {cell:g} m cells", grid_triangles(heights, cell) + corner, self.form == "mesh"
        )

    def floor(self, half: float = 60.0) -> None:
        self.between((-half, -1, -half), (half, 0, half), "a floor")

    def ledge(self, height: float, at: float = 1.0, depth: float = 40.0) -> None:
        self.between((at, -0.5, -50), (at + depth, height, 50), f"a ledge of {height:g}")

    def wall(self, at: float, thickness: float = 0.2, height: float = 6.0) -> None:
        self.between((at, -0.5, -50), (at + thickness, height, 50), f"a wall {thickness:g} thick")

    def slab(self, point: Sequence[float], degrees: float, before: float, after: float, name: str) -> None:
        """A thick plate whose top passes through `point` and rises to the east."""
        tilt = turn("z", degrees)
        self.box(
            ((before + after) / 2, 0.5, 50), tilt.apply(((after - before) / 2, -0.5, 0)) + point, tilt, name
        )

    def ramp(self, degrees: float, at: float = 1.0, length: float = 60.0) -> None:
        self.slab((at, 0, 0), degrees, 0.0, length, f"a ramp of {degrees:g}°")

    def stairs(self, steps: int, rise: float, run: float, at: float = 1.0, landing: float = 10.0) -> None:
        for step in range(steps):
            lower, upper = (
                (at + step * run, step * rise, -50),
                (at + steps * run + landing, (step + 1) * rise, 50),
            )
            self.between(lower, upper, f"{steps} stairs of {rise:g} by {run:g}")

    def corner(self, degrees: float, apex: float) -> None:
        """Two walls that meet on the x axis, and open to the west."""
        for side in (-1, 1):
            tilt = turn("y", side * degrees / 2)
            self.box(
                (10, 3, 0.1),
                tilt.apply((-9.5, 2.5, side * 0.1)) + np.array([apex, 0, 0]),
                tilt,
                f"a corner of {degrees:g}°",
            )

    def room(self, lower: ArrayLike, upper: ArrayLike) -> None:
        corners = np.where(box_triangles(1) < 0, lower, upper).astype(float)
        self.surface(corners, "a sealed room without thickness")

    def build(self) -> None:
        if self._unbuilt:
            vertices = self.world(np.concatenate(self._unbuilt).reshape(-1, 3))
            self.manager.add(
                sf.CollisionComponent(sf.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3)))
            )
            self._unbuilt = []

    def walker(self, at: Sequence[float] = (0, 0, 0), settle: bool = True, **settings: Any) -> Walker:
        """A character whose skin touches `at`. It first stands for a moment, to find the ground."""
        self.build()
        walker = Walker(self, at, **settings)
        if settle:
            walker.settle()
        return walker

    def crowd(self, at: ArrayLike, shape: str = "capsule", **settings: Any) -> sf.Crowd:
        """A crowd whose members' skins touch the points `at`, in a manager with y up. Boxes face east."""
        self.build()
        centres = self.world(np.add(at, (0, half_extents(SHAPES[shape])[1] + SKIN, 0)))
        crowd = self.manager.add(sf.Crowd(centres, SHAPES[shape], up=self.world_vector(UP), **settings))
        crowd.rotations = np.tile(self.turn.as_quat(), (len(crowd), 1))
        return crowd

    def _note(self, name: str, triangles: Floats, as_mesh: bool) -> None:
        self._names.append(name)
        self.triangles = np.concatenate([self.triangles, triangles])
        if as_mesh:
            self._unbuilt.append(triangles)
