"""Where a scene is built: a manager, and the scene's own axes within its world."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig.oracle import Floats


def turn(axis: str, degrees: float) -> Rotation:
    return Rotation.from_euler(axis, degrees, degrees=True)


class Stage:
    """`slop` is what a backend's declared tolerance adds to every allowance: nothing for an exact one.

    `triangles` holds all that stands still, in the scene's axes, for the oracle. `lean` tips the whole
    scene over by so many degrees, so that its characters need an `up` of their own.
    """

    def __init__(
        self, manager: sf.CollisionManager, slop: float, heading: float, offset: float, lean: float = 0.0
    ) -> None:
        self.manager, self.slop, self.lean = manager, slop, lean
        self.turn = (turn("x", 90) if manager.up == "z" else Rotation.identity()) * turn("y", heading)
        if lean:
            self.turn = self.turn * turn("z", lean) * turn("y", heading)
        self._matrix, self._origin = self.turn.as_matrix(), np.array([offset, offset / 2, -offset])
        self.triangles = np.zeros((0, 3, 3))

    def world(self, points: ArrayLike) -> Floats:
        return self.world_vector(points) + self._origin

    def world_vector(self, vectors: ArrayLike) -> Floats:
        return np.asarray(vectors, float) @ self._matrix.T

    def local(self, points: ArrayLike) -> Floats:
        return self.local_vector(np.asarray(points, float) - self._origin)

    def local_vector(self, vectors: ArrayLike) -> Floats:
        return np.asarray(vectors, float) @ self._matrix
