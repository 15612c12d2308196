"""`load_mesh` and `load_parts`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry import checks
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Mesh
from surefoot._levels.files import PathLike, as_path, reading
from surefoot._levels.limits import LevelLimits, as_limits, enforce
from surefoot._levels.naming import as_patterns, chosen_parts
from surefoot._levels.scene import Surface, merged

_NO_SURFACE = "it holds no triangles; points and lines have no surface to collide with"


class Level(NamedTuple):
    """A loaded file.

    Attributes:
        up: The axis of the file that was taken to point up.
        stated_up: The file's own up axis, where it names another than the usual y.
    """

    parts: dict[str, Surface]
    up: str = "y"
    stated_up: str | None = None

    def whole(self) -> Surface:
        return merged(list(self.parts.values()))


def load_mesh(
    path: PathLike,
    scale: float = 1.0,
    from_up: str | None = None,
    to_up: str | None = None,
    *,
    exclude: str | Iterable[str] = (),
    limits: LevelLimits | None = None,
) -> Mesh:
    """Read an OBJ, glTF, GLB, STL, PLY or Collada file as one mesh.

    Axes stay as stored unless `from_up` or `to_up` is given. The mesh has the names of the file's materials.

    Args:
        path: The file. Its extension, in any letter case, tells its format.
        scale: Multiplies every coordinate: 0.01 for a level in centimetres.
        from_up: "y" or "z", the file's up axis. By default the one that the file states, or else y.
        to_up: "y" or "z", the up axis wanted. By default y.
        exclude: Names of parts to leave out, with all that lies under them. `*` and `?` are wildcards.
        limits: The most that the file may ask for. By default `LevelLimits()`.

    Raises:
        LevelError: The file is missing, damaged, past a limit, or holds no surface.
        InputError: An argument is wrong, or `exclude` names a part that the level lacks.
    """
    return load_level(path, scale, from_up, to_up, exclude, limits).whole().as_mesh()


def load_parts(
    path: PathLike,
    scale: float = 1.0,
    from_up: str | None = None,
    to_up: str | None = None,
    *,
    exclude: str | Iterable[str] = (),
    limits: LevelLimits | None = None,
) -> dict[str, Mesh]:
    """Read a level as one mesh for each named part, in the file's order and the level's coordinates.

    Takes the arguments of `load_mesh`, and raises the same errors. Further nodes of one name are numbered
    ("door", "door#2"), and a part with no name takes that of the file.
    """
    level = load_level(path, scale, from_up, to_up, exclude, limits)
    return {name: surface.as_mesh() for name, surface in level.parts.items()}


def load_level(
    path: object, scale: object, from_up: object, to_up: object, exclude: object, limits: object
) -> Level:
    from surefoot._levels.formats import (
        read_scene,  # Programs that load no level need not import the readers.
    )

    file, factor = as_path(path), checks.size("scale", scale)
    source = None if from_up is None else checks.up_axis("from_up", from_up)
    target = 1 if to_up is None else checks.up_axis("to_up", to_up)
    patterns, allowed = as_patterns(exclude), as_limits(limits)
    with reading(file):
        scene = read_scene(file, allowed)
        if not scene.parts:
            raise LevelError(_NO_SURFACE)
        if source is None:
            source = target if to_up is None else scene.up
        surfaces = {}
        for name, parts in chosen_parts(scene, file.stem, patterns).items():
            vertices, faces, materials = merged([part.build() for part in parts])
            if len(faces):
                vertices = _turned(vertices * (factor * scene.unit), source, target)
                surfaces[name] = Surface(_within_reach(vertices, allowed), faces, materials)
        if not surfaces:
            raise LevelError(_NO_SURFACE)
        return Level(surfaces, "xyz"[source], None if scene.up == 1 else "xyz"[scene.up])


def _turned(vertices: Floats, source: int, target: int) -> Floats:
    """A quarter turn that takes one axis to another. Swapping the two would mirror the level."""
    if source == target:
        return vertices
    turned = vertices.copy()
    turned[:, target] = vertices[:, source]
    turned[:, source] = 0.0 - vertices[:, target]
    return turned


def _within_reach(vertices: Floats, limits: LevelLimits) -> Floats:
    reach = float(np.abs(vertices).max())
    if not np.isfinite(reach):
        raise LevelError("a transform takes a vertex to a position that is not finite")
    enforce(limits, "coordinate", reach)
    return vertices
