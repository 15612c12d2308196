"""The two sets of hooks. Any broadphase works with any narrowphase."""

from collections.abc import Sequence

import numpy as np
import pluggy
from numpy.typing import NDArray

from surefoot.backend._records import ShapeData

hookimpl = pluggy.HookimplMarker("surefoot")
"""Marks a method as a hook. With `wrapper=True` it marks a wrapper around any backend's hook."""

_change = pluggy.HookspecMarker("surefoot")
_question = _change(firstresult=True)


class BroadphaseHooks:
    """Knows bodies as ids and bounding boxes, and says which may touch.

    Ids are small int32 numbers from 0, and one is used again after its removal. `boxes` is (n, 2, 3)
    float64, with the lower corner first. Arguments are contiguous, and valid only during the call, so copy
    what you keep.

    An answer is a (k, 2) integer array, empty and never `None` when nothing is found. It must hold every
    true candidate, touching boxes included, and may hold others and repeats. It must stay unchanged until
    the same thread calls the same hook again.
    """

    @_change
    def set_boxes(self, ids: NDArray[np.int32], boxes: NDArray[np.float64]) -> None:
        """Add each body, or move it if its id is present. No id comes twice."""

    @_change
    def remove_boxes(self, ids: NDArray[np.int32]) -> None:
        """Forget these bodies, which are all present."""

    @_question
    def find_in_boxes(self, boxes: NDArray[np.float64]) -> NDArray[np.int32]:
        """Rows of (query, id) for the bodies that meet each box, in the order of the queries."""
        raise NotImplementedError

    @_question
    def find_along(self, boxes: NDArray[np.float64], motions: NDArray[np.float64]) -> NDArray[np.int32]:
        """Rows of (query, id) for the bodies that each box meets as it moves by its (n, 3) motion.

        A ray is a box without size. A motion may be zero, or billions of metres long.
        """
        raise NotImplementedError

    @_question
    def find_pairs(self, ids: NDArray[np.int32]) -> NDArray[np.int32]:
        """Rows of two different bodies whose boxes meet and of which at least one is in `ids`, in any order."""
        raise NotImplementedError


class NarrowphaseHooks:
    """Knows shapes and poses, owns the tree inside each mesh, and does the exact geometry.

    Bodies have the ids that the broadphase sees. Shapes have small ids of their own, which are also used
    again. Arguments are valid only during the call.

    An answer is an array of `HIT` in the order of the queries, empty and never `None` when nothing is
    found, and never cut short. It must stay unchanged until the same thread calls the same hook again. It
    depends only on the query and the world, never on the rest of the batch or on earlier calls. Where one
    hit is wanted and several tie, the earliest candidate wins, and then the lowest triangle.
    """

    @_change
    def add_shapes(self, ids: NDArray[np.int32], shapes: Sequence[ShapeData]) -> None:
        """Store shapes, for any number of bodies and queries to use."""

    @_change
    def add_scaled_shapes(
        self, ids: NDArray[np.int32], sources: NDArray[np.int32], scales: NDArray[np.float64]
    ) -> None:
        """Store shapes that are the meshes `sources` with their vertices multiplied by (n, 3) positive `scales`.

        Each answers as such a copy would, with the same triangle numbers, and is freed by `remove_shapes`. A source
        came through `add_shapes`, and is removed only after all that were scaled from it, so they can share its tree.

        Since API version 2, and only with the `scaled_meshes` capability. Otherwise the copy is made and sent to
        `add_shapes`, as it also is when a wrapper or a subclass has an `add_shapes` of its own and not this hook.
        """

    @_change
    def remove_shapes(self, ids: NDArray[np.int32]) -> None:
        """Free shapes that no body uses any more."""

    @_change
    def set_bodies(self, bodies: NDArray[np.void]) -> None:
        """Add each `BODY`, or change its shape and pose if its id is present. No id comes twice."""

    @_change
    def remove_bodies(self, ids: NDArray[np.int32]) -> None:
        """Forget these bodies, which are all present."""

    @_question
    def contacts(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        """Where each convex `QUERY` is within `margin` of its candidates.

        `distance` is signed: below zero it is the depth, and `normal` is the shortest way out. A convex body
        gives one hit. A mesh gives one for each triangle if `every` is set, or else its nearest or deepest.
        """
        raise NotImplementedError

    @_question
    def sweep(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        """Where each convex `QUERY`, moving `length` along `direction`, first comes within `margin`.

        `distance` is how far it travelled. It gives its first hit, or with `every` one for each convex body
        and each triangle, in any order. A surface that it only touches, and leaves or runs along, is no hit.

        Starting nearer than `margin` is a hit at distance 0 with `inside` set and the normal of the
        shortest way out; of several, the deepest is first. With `escape`, such a body or triangle is a hit
        only if the motion goes deeper into it.
        """
        raise NotImplementedError

    @_question
    def raycast(self, rays: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.void]:
        """Where each `RAY` first hits, or with `every` where it enters each convex body and triangle.

        A ray passes out of a convex body that it starts inside. Triangles are hit from both sides, with
        the normal against the ray, and no ray slips between two that share an edge.
        """
        raise NotImplementedError

    @_question
    def intersect_meshes(self, queries: NDArray[np.void], candidates: NDArray[np.int32]) -> NDArray[np.int32]:
        """Rows of (query, body, the query's triangle, the body's triangle) that touch or cross.

        Both shapes are meshes. Without `every`, one row for each body is enough. Only a narrowphase with
        the `mesh_pairs` capability has this hook.
        """
        raise NotImplementedError
