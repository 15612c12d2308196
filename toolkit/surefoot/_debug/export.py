"""`export_scene`: a manager's world, for a 3D viewer."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import numpy as np

from surefoot._debug.canvas import unwritable
from surefoot._debug.contents import Exhibit, as_path, exhibits
from surefoot._errors import InputError
from surefoot._manager.manager import CollisionManager

if TYPE_CHECKING:
    import trimesh

_Z_UP_TO_Y_UP = np.array([(1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)], np.float64)


def export_scene(manager: CollisionManager, path: str | os.PathLike[str] | None = None) -> trimesh.Scene:
    """Copy a manager's world, as it is now, into a trimesh scene.

    Each body is a node named for its shape and id, such as `"capsule 3"`, and coloured as `plot` colours it.

    Args:
        manager: The world to copy.
        path: A `.glb` file to write. glTF has y up, so a z-up world is turned in the file.

    Returns:
        The scene, in the manager's own axes.

    Raises:
        InputError: The file cannot be written, or the world is empty and so makes no GLB.
    """
    import trimesh

    scene = trimesh.Scene()
    for exhibit in exhibits(manager):
        _add(scene, exhibit)
    if path is not None:
        _write(scene, path, manager.up)
    return scene


def _add(scene: trimesh.Scene, exhibit: Exhibit) -> None:
    geometry = f"{exhibit.name} {exhibit.ids[0]}"
    scene.geometry[geometry] = _coloured(exhibit)
    for number, position in zip(exhibit.ids, exhibit.positions, strict=True):
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = exhibit.turn, position
        scene.graph.update(f"{exhibit.name} {number}", matrix=pose, geometry=geometry)


def _coloured(exhibit: Exhibit) -> trimesh.Trimesh:
    import trimesh

    material = trimesh.visual.material.PBRMaterial(
        name=exhibit.kind.name.lower(),
        baseColorFactor=exhibit.kind.value,
        metallicFactor=0.0,
        alphaMode="BLEND" if exhibit.kind.value[3] < 1 else "OPAQUE",
        doubleSided=True,  # as triangles block
    )
    visual = trimesh.visual.TextureVisuals(material=material)
    # Unprocessed, so that a hit's triangle is still the same row of the faces.
    return trimesh.Trimesh(exhibit.mesh.vertices.copy(), exhibit.mesh.faces, visual=visual, process=False)


def _write(scene: trimesh.Scene, path: str | os.PathLike[str], up: str) -> None:
    file = as_path(path)
    if file.suffix.lower() != ".glb":
        raise InputError(f"cannot write {file}: the name must end in .glb")
    if not scene.geometry:
        raise InputError(f"cannot write {file}: the manager is empty")
    upright = scene if up == "y" else scene.copy().apply_transform(_Z_UP_TO_Y_UP)
    try:
        file.write_bytes(upright.export(file_type="glb"))
    except OSError as error:
        raise unwritable(file, error) from error
