"""Random scenes, and characters driven wildly through them."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig import oracle
from surefoot_conformance.rig.oracle import Floats
from surefoot_conformance.rig.scene import Scene

_LOWER, _UPPER = np.array([-6.0, 0, -6]), np.array([6.0, 5, 6])


def clutter(scene: Scene, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Fill a sealed room with boxes, plates, hulls, steps and loose triangles. Returns the room's corners."""
    scene.room(_LOWER, _UPPER)
    for _ in range(6):
        low, anywhere = rng.uniform(_LOWER, _UPPER, (3, 3)) * (1, 0.1, 1), rng.uniform(_LOWER, _UPPER, (2, 3))
        scene.box(10 ** rng.uniform(-3, 0.3, 3), anywhere[0], Rotation.from_quat(rng.normal(size=4)))
        scene.box(rng.uniform(0.2, 2, 3) * (1, 0.1, 1), low[0] * (1, 0.3, 1), name="steps")
        scene.box(rng.uniform(0.2, 1.5, 3), low[1] - (0, 0.5, 0), Rotation.from_quat(rng.normal(size=4)))
        scene.hull(rng.normal(0, 0.4, (8, 3)) + low[2])
        scene.sheet(*(rng.normal(0, 1.5, (3, 3)) + anywhere[1]), name="loose triangles")
    scene.build()
    return _LOWER, _UPPER


def drive(
    scene: Scene, shape: sf.Shape, rng: np.random.Generator, characters: int, moves: int
) -> tuple[Floats, float]:
    """The (characters * moves, 3) centres that moves at 0.1 to 10,000 m/s, in any direction, end at.

    With them comes the fraction of the moves that a wall or an obstacle stopped or deflected.
    """
    spots = rng.uniform(_LOWER + 1, _UPPER - 1, (20 * characters, 3))
    spots = spots[oracle.depths(sf.Box((0.45, 0.95, 0.45)), spots, scene.triangles) <= 0]
    spots = scene.world([spot for spot in spots if not scene.manager.overlap(shape, scene.world(spot))])[
        :characters
    ]
    # A crowd's members cannot be turned with the scene, so these are lone characters that ignore one another.
    options: dict[str, Any] = {"rotation": scene.turn.as_quat(), "layer": 2, "mask": 1}
    walkers = [scene.manager.add(sf.CharacterController(shape, position=spot, **options)) for spot in spots]
    centres, blocked = [], 0
    for move in range(moves):
        if move % 4 == 0:
            directions = rng.normal(size=(len(spots), 3))
            directions[rng.random(len(spots)) < 0.6, 1] = 0
            speeds = 10 ** rng.uniform(-1, 4, (len(spots), 1))
            velocities = directions / np.linalg.norm(directions, axis=1, keepdims=True) * speeds
        dt = 1 / rng.choice([30, 60, 240])
        for walker, velocity in zip(walkers, velocities, strict=True):
            walker.move(velocity, dt)
            blocked += any(abs(scene.local_vector(hit.normal)[1]) < 0.7 for hit in walker.hits)
        centres.append([walker.position for walker in walkers])
    return scene.local(np.concatenate(centres)), blocked / (len(walkers) * moves)
