"""`load_mesh` on a large OBJ beside plain trimesh, and at a tenth of the size to show how cost grows."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import agreement
import numpy as np
import trimesh
from growth import LINEAR
from measuring import Settings, Work, race
from scenes import TERRAIN_TRIANGLES, terrain
from table import Row, against

import surefoot as sf


def surefoot(path: Path) -> Work:
    return lambda: sf.load_mesh(path)


def plain_trimesh(path: Path) -> Work:
    """Without processing or materials, which is trimesh at its fastest."""
    return lambda: trimesh.load_mesh(path, process=False, skip_materials=True)


def loading_seconds(settings: Settings, ground: sf.Mesh) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "terrain.obj")
        with path.open("w") as file:
            np.savetxt(file, ground.vertices, "v %.6f %.6f %.6f")
            np.savetxt(file, ground.faces + 1, "f %d %d %d")
        trials = settings.entrants({"surefoot": surefoot, "trimesh": plain_trimesh}, path)
        seconds, meshes = race(trials, settings.repeats)
    corners = {name: mesh.vertices[mesh.faces].round(6) for name, mesh in meshes.items()}
    agreement.identical("the triangles loaded", corners)
    return seconds


def rows(settings: Settings) -> Iterator[Row]:
    few, many = (terrain(settings.size(TERRAIN_TRIANGLES // part)) for part in (10, 1))
    small, large = loading_seconds(settings, few), loading_seconds(settings, many)
    work = f"`load_mesh`: an OBJ of {len(many.faces):,} triangles"
    yield against("trimesh", work, "s", large)
    yield Row(work, "s", large["surefoot"], "a tenth of the size", small["surefoot"], LINEAR)
