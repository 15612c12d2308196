"""Save and restore who is whose parent."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Quat, Vec3
from surefoot._scene.scene import Scene

LINK = np.dtype([("id", "i8"), ("parent", "i8"), ("position", "f8", 3), ("rotation", "f8", 4)])
"""A child's id, its parent's, and its local pose."""


def take_links(scene: Scene) -> NDArray[Any]:
    rows, history = scene.world.bodies.rows, scene.world.history
    slots = np.flatnonzero(history["parent"]) if scene.world.has_links else np.zeros(0, np.intp)
    slots = slots[rows["part"][slots] <= 0]
    slots = slots[rows["id"][slots].argsort()]
    links = np.zeros(len(slots), LINK)
    links["id"], links["parent"] = rows["id"][slots], rows["id"][history["parent"][slots] - 1]
    links["position"], links["rotation"] = history["local_position"][slots], history["local_rotation"][slots]
    return links


def cut_links(scene: Scene, owners: Iterable[Any]) -> None:
    """Take every component of the manager, and each of `owners`, from its parent. No world pose changes."""
    children: list[Any] = [scene.owners[number] for number in take_links(scene)["id"].tolist()]
    for child in [*children, *(owner for owner in owners if owner._scene is None)]:
        if getattr(child, "_parent", None) is not None:
            child.parent = None


def restore_links(scene: Scene, links: NDArray[Any]) -> None:
    for number, parent, position, rotation in links.tolist():
        child: Any = scene.owners[number]
        child._adopted_by(scene.find(parent))
        child._link((Vec3(*position.tolist()), Quat(*rotation.tolist())))
