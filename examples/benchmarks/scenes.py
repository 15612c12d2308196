"""Worlds that need no file."""

import math

import numpy as np
from numpy.typing import NDArray

import surefoot as sf
from surefoot.backend import Backend

Floats = NDArray[np.float64]

CAPSULE = sf.Capsule(0.3, 1.8)
DT = 1 / 60
SPEED = 5.0
TERRAIN_TRIANGLES = 1_000_000

_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T
_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def manager_with(
    level: sf.Mesh | None = None, threads: int = 1, backend: str | Backend = "native"
) -> sf.CollisionManager:
    """The default manager on so many cores, whatever backend the environment or a config file names."""
    manager = sf.CollisionManager(backend, threads=threads)
    if level is not None:
        manager.add(sf.CollisionComponent(level))
    return manager


def terrain(triangles: int) -> sf.Mesh:
    """Rolling ground of about so many triangles, in cells of half a metre."""
    cells = max(round(math.sqrt(triangles / 2)), 1)
    x, z = np.indices((cells + 1, cells + 1)).reshape(2, -1) * 0.5
    corners = np.arange(len(x)).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])).reshape(-1, 3)
    return sf.Mesh(np.column_stack([x, 3 * np.sin(x / 7) * np.cos(z / 9), z]), faces)


def blocks(bounds: Floats) -> sf.Mesh:
    """One mesh of boxes, from (n, 2, 3) lowest and highest corners."""
    vertices = np.where(_CORNERS, bounds[:, 1:], bounds[:, :1])
    faces = _SIDES[:, [0, 1, 2, 0, 2, 3]] + 8 * np.arange(len(bounds)).reshape(-1, 1, 1)
    return sf.Mesh(vertices.reshape(-1, 3), faces.reshape(-1, 3))


def ruins() -> sf.Mesh:
    """Rolling ground strewn with blocks, so that a walker meets slopes, steps and walls."""
    ground, random = terrain(20_000), np.random.default_rng(0)
    centres = random.choice(ground.vertices, 120)
    halves = random.uniform((0.3, 0.1, 0.3), (2, 1.5, 2), centres.shape)
    rubble = blocks(np.stack([centres - halves, centres + halves], axis=1))
    faces = np.vstack([ground.faces, rubble.faces + len(ground.vertices)])
    return sf.Mesh(np.vstack([ground.vertices, rubble.vertices]), faces)


def directions(count: int, random: np.random.Generator) -> Floats:
    """(count, 3) unit vectors, spread evenly."""
    vectors = random.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def scattered(count: int, random: np.random.Generator) -> tuple[Floats, float]:
    """(count, 3) points with 64 m³ for each, and the side of the cube that they fill."""
    side = 4 * count ** (1 / 3)
    return random.uniform(0, side, (count, 3)), side
