"""Every pair of shapes, from 1 cm to 5 km, against support functions written from the shapes' definitions.

A direction proves a lower bound on the signed distance, and two points on the shapes prove an upper one.
"""

import itertools

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import surefoot as sf

KINDS = ["sphere", "capsule", "box", "cylinder", "hull", "triangle"]
PAIRS = list(itertools.product(KINDS[:-1], KINDS))
DIRECTIONS = Rotation.random(4000, rng=np.random.default_rng(0)).apply((1, 0, 0))


class Solid:
    def __init__(self, kind, size, rng):
        self.kind, self.size = kind, size
        self.turn = Rotation.random(rng=rng) if rng.random() < 0.7 else Rotation.identity()
        self.position, self.half = np.zeros(3), size * rng.uniform(0.2, 1, 3)
        radius, height = self.half[0], 2 * self.half[1]
        self.points = rng.normal(0, size / 2, (3 if kind == "triangle" else 12, 3))
        self.shape = {
            "sphere": lambda: sf.Sphere(radius),
            "capsule": lambda: sf.Capsule(radius, height + 2 * radius),
            "box": lambda: sf.Box(self.half),
            "cylinder": lambda: sf.Cylinder(radius, height),
            "hull": lambda: sf.ConvexHull(self.points),
            "triangle": lambda: sf.Mesh(self.points, [[0, 1, 2]]),
        }[kind]()

    def component(self):
        return sf.CollisionComponent(self.shape, position=self.position, rotation=self.turn.as_quat())

    def reach(self, directions):
        local = np.atleast_2d(directions) @ self.turn.as_matrix()
        radius, along = self.half[0], self.half[1] * np.abs(local[:, 1])
        own = {
            "sphere": radius,
            "capsule": radius + along,
            "box": np.abs(local) @ self.half,
            "cylinder": along + radius * np.hypot(local[:, 0], local[:, 2]),
        }.get(self.kind, (local @ self.points.T).max(axis=1))
        return own + np.atleast_2d(directions) @ self.position

    def outside_by(self, point):
        x = (np.asarray(point) - self.position) @ self.turn.as_matrix()
        radius, beyond = self.half[0], abs(x[1]) - self.half[1]
        if self.kind in ("hull", "triangle"):
            normal = np.cross(*(self.points[1:3] - self.points[0]))
            normal /= np.linalg.norm(normal)
            flat = self.kind == "triangle"
            planes = ConvexHull(
                np.vstack([self.points, self.points + normal * self.size]) if flat else self.points
            ).equations
            return max((planes[:, :3] @ x + planes[:, 3]).max(), abs((x - self.points[0]) @ normal) * flat)
        return {
            "sphere": np.linalg.norm(x) - radius,
            "capsule": np.linalg.norm([x[0], max(beyond, 0), x[2]]) - radius,
            "box": (np.abs(x) - self.half).max(),
            "cylinder": max(beyond, np.hypot(x[0], x[2]) - radius),
        }[self.kind]


def apart_along(a, b, directions):
    return -a.reach(-np.asarray(directions)) - b.reach(directions)


def scenes(first, second, count):
    rng = np.random.default_rng([KINDS.index(first), KINDS.index(second)])
    for _ in range(count):
        size = 10 ** rng.uniform(-2, 3.7)
        a, b = (
            Solid(first, size, rng),
            Solid(second, np.clip(size * 10 ** rng.uniform(-2, 2), 0.01, 5000), rng),
        )
        scale = max(a.size, b.size)
        a.position = rng.normal(0, 0.7 * scale, 3) * (rng.random(3) < 0.8)
        yield a, b, scale, rng


@pytest.fixture(scope="module")
def manager():
    with sf.CollisionManager("native") as manager:
        yield manager


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_distance_and_depth(manager, first, second):
    for a, b, scale, _ in scenes(first, second, 25):
        parts = manager.add(a.component()), manager.add(b.component())
        contact, reverse = manager.contact(*parts), manager.contact(*parts[::-1])
        within = scale * (1e-5 if "cylinder" in (first, second) else 1e-9) + 1e-9
        assert apart_along(a, b, contact.normal)[0] == pytest.approx(contact.distance, abs=within)
        assert reverse.distance == pytest.approx(contact.distance, abs=within)
        assert max(a.outside_by(contact.point_a), b.outside_by(contact.point_b)) < 100 * within + 1e-6
        if contact.distance < 0:  # the points prove nothing about a depth, so look for a shorter way out
            start = DIRECTIONS[apart_along(a, b, DIRECTIONS).argmax()]
            search = minimize(
                lambda d, a=a, b=b: -apart_along(a, b, d / np.linalg.norm(d))[0],
                start,
                method="Nelder-Mead",
                options={"maxfev": 60},
            )
            assert -search.fun <= contact.distance + within
        for part in parts:
            manager.remove(part)


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_a_sweep_stops_where_the_shapes_first_touch(manager, first, second):
    hits = 0
    for a, b, scale, rng in scenes(first, second, 25):
        target, start = manager.add(b.component()), rng.normal(0, 4 * scale, 3)
        end = -start + rng.normal(0, 0.5 * scale, 3)
        hit = manager.sweep(a.shape, start, end, rotation=a.turn.as_quat())
        heading, within = (end - start) / np.linalg.norm(end - start), scale * 1e-5 + 1e-6
        if hit is None:
            for fraction in np.linspace(0.3, 0.7, 9):
                assert not manager.overlap(
                    a.shape, start + (end - start) * fraction, rotation=a.turn.as_quat()
                )
        elif not hit.started_inside:
            hits += 1
            a.position = start + heading * hit.distance
            assert apart_along(a, b, hit.normal)[0] == pytest.approx(0, abs=within)
            assert hit.normal.dot(heading) < 0
            assert max(a.outside_by(hit.point), b.outside_by(hit.point)) < within
        manager.remove(target)
    assert hits >= 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_ray_stops_on_the_surface(manager, kind):
    for _, b, _, rng in scenes("sphere", kind, 40):
        target, start = manager.add(b.component()), 10 * b.size * DIRECTIONS[rng.integers(1000)]
        inner = b.turn.apply(
            b.points.mean(axis=0) if kind in ("hull", "triangle") else b.half[0] * rng.uniform(-0.1, 0.1, 3)
        )
        hit = manager.raycast(start, inner - start)
        assert hit.point == pytest.approx(
            start + (inner - start) / np.linalg.norm(inner - start) * hit.distance
        )
        assert b.outside_by(hit.point) < 1e-9 * b.size
        assert b.reach(hit.normal)[0] == pytest.approx(hit.normal.dot(hit.point), abs=1e-9 * b.size)
        assert hit.normal.dot(inner - start) < 0
        assert manager.raycast(start, start - inner) is None
        manager.remove(target)
