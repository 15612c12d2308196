"""The parts of a glTF file: what the nodes of its default scene draw."""

from functools import cached_property, partial
from pathlib import Path

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry.checks import Floats
from surefoot._levels.gltf import poses
from surefoot._levels.gltf.accessors import Accessors
from surefoot._levels.gltf.buffers import MESHOPT, Buffers
from surefoot._levels.gltf.document import Entry, parse
from surefoot._levels.gltf.draco import DRACO
from surefoot._levels.gltf.primitives import read_primitive, triangle_count
from surefoot._levels.graph import Drawing, Node, flatten
from surefoot._levels.limits import LevelLimits
from surefoot._levels.scene import Scene, Surface, merged, placed

_UNDERSTOOD = {DRACO, *MESHOPT, poses.INSTANCING, "KHR_mesh_quantization"}
_MOVES_NO_VERTEX = (
    "material texture image technique light audio animation interactivity physics xmp "
    "visibility selectability hoverability"
)
"""Words in the names of extensions that a collision mesh can do without."""


def read_gltf(data: bytes, path: Path, limits: LevelLimits) -> Scene:
    root, chunk = parse(data)
    _check_extensions(root)
    reader = _Reader(root, Accessors(Buffers(path, len(data), chunk, limits)))
    if not root.array("nodes") and not root.array("scenes"):
        return Scene(flatten(range(len(root.array("meshes"))), reader.bare_mesh, limits))
    return Scene(flatten(_roots(root), reader.node, limits))


def _check_extensions(root: Entry) -> None:
    for name in map(str, root.array("extensionsRequired")):
        if name not in _UNDERSTOOD and not any(word in name.lower() for word in _MOVES_NO_VERTEX.split()):
            raise LevelError(
                f"it requires the extension {name[:80]!r}, which may change its geometry; "
                "export it again without that extension"
            )


def _roots(root: Entry) -> list[int]:
    if "scene" in root or root.array("scenes"):
        scene = root.link("scene", "scenes") if "scene" in root else root.row("scenes", 0)
        return list(dict.fromkeys(scene.indices("nodes", "nodes")))
    parents = poses.parents(root)
    tops = [index for index in range(len(root.array("nodes"))) if index not in parents]
    reached, waiting = set(tops), list(tops)
    while waiting:
        fresh = set(root.row("nodes", waiting.pop()).indices("children", "nodes")) - reached
        reached |= fresh
        waiting += fresh
    # What no top node reaches hangs from a cycle, which flattening reports.
    return tops + [index for index in parents if index not in reached]


class _Reader:
    def __init__(self, root: Entry, accessors: Accessors) -> None:
        self._root = root
        self._accessors = accessors
        self._triangles: dict[str, int] = {}
        self._surfaces: dict[tuple[str, bytes, int | None], Surface] = {}

    def node(self, index: int) -> Node[int]:
        node = self._root.row("nodes", index)
        drawing = self._drawing(node, node.link("mesh", "meshes")) if "mesh" in node else None
        return Node(node.name(), poses.local_matrix(node), node.indices("children", "nodes"), drawing)

    def bare_mesh(self, index: int) -> Node[int]:
        """A file without nodes is a library of meshes, each of which stays where it is."""
        return Node("", np.eye(4), [], self._drawing(Entry({}), self._root.row("meshes", index)))

    def _drawing(self, node: Entry, mesh: Entry) -> Drawing:
        if mesh.place not in self._triangles:
            self._triangles[mesh.place] = sum(map(triangle_count, mesh.entries("primitives")))
        triangles = self._triangles[mesh.place] * poses.instance_count(node)
        return Drawing(mesh.name(), triangles, partial(self._build, node, mesh))

    def _build(self, node: Entry, mesh: Entry, matrix: Floats) -> Surface:
        instances = poses.instance_matrices(node, self._accessors)
        # A skinned mesh follows its joints alone, wherever its own node is.
        return placed(self._surface(node, mesh), instances if _is_skinned(node, mesh) else matrix @ instances)

    def _surface(self, node: Entry, mesh: Entry) -> Surface:
        owner = node if "weights" in node else mesh
        weights = owner.numbers("weights", [0] * len(owner.array("weights")))
        skin = node.whole("skin") if _is_skinned(node, mesh) else None
        key = mesh.place, weights.tobytes(), skin
        if key not in self._surfaces:
            joints = None if skin is None else self._skeletons.joint_matrices(node.link("skin", "skins"))
            solid = filter(triangle_count, mesh.entries("primitives"))
            self._surfaces[key] = merged(
                [read_primitive(one, self._accessors, weights, joints) for one in solid]
            )
        return self._surfaces[key]

    @cached_property
    def _skeletons(self) -> poses.Skeletons:
        return poses.Skeletons(self._root, self._accessors)


def _is_skinned(node: Entry, mesh: Entry) -> bool:
    return "skin" in node and any("JOINTS_0" in one.entry("attributes") for one in mesh.entries("primitives"))
