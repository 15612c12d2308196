"""Where nodes, their instances and the joints of their skins stand."""

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry.checks import Floats
from surefoot._levels.gltf.accessors import Accessors
from surefoot._levels.gltf.document import Entry
from surefoot._levels.transforms import compose, compose_one

INSTANCING = "EXT_mesh_gpu_instancing"

_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_IDENTITY = np.eye(4)


def local_matrix(node: Entry) -> Floats:
    if "matrix" in node:
        matrix = node.numbers("matrix", [0] * 16).reshape(4, 4).T
        if np.abs(matrix[3] - _IDENTITY[3]).max() > 2e-5:
            raise node.refuse("matrix", "in column order, with a last row of 0, 0, 0, 1")
        # Some exporters write an identity matrix beside the translation that they mean.
        if (matrix != _IDENTITY).any():
            return matrix
    if not any(key in node for key in _AT_REST):
        return _IDENTITY
    return compose_one(*(node.numbers(key, rest) for key, rest in _AT_REST.items()))


def instance_count(node: Entry) -> int:
    counts = {accessor.whole("count") for accessor in _instance_accessors(node).values()}
    if len(counts) > 1:
        raise LevelError(f"the instance attributes of {node.place} differ in their counts")
    return counts.pop() if counts else 1


def instance_matrices(node: Entry, accessors: Accessors) -> Floats:
    if not (given := _instance_accessors(node)):
        return _IDENTITY[None]
    columns = {key: accessors.reals(accessor, f"VEC{len(_AT_REST[key])}") for key, accessor in given.items()}
    count = instance_count(node)
    return compose(
        *(np.broadcast_to(columns.get(key, rest), (count, len(rest))) for key, rest in _AT_REST.items())
    )


def _instance_accessors(node: Entry) -> dict[str, Entry]:
    if not (instancing := node.extension(INSTANCING)):
        return {}
    attributes = instancing.entry("attributes")
    return {key: attributes.link(key.upper(), "accessors") for key in _AT_REST if key.upper() in attributes}


class Skeletons:
    """The matrices of skins. A joint need not lie in the scene, so its parents are looked up here."""

    def __init__(self, root: Entry, accessors: Accessors) -> None:
        self._root = root
        self._accessors = accessors
        self._parents = parents(root)
        self._worlds: dict[int | None, Floats] = {None: _IDENTITY}

    def joint_matrices(self, skin: Entry) -> Floats:
        worlds = np.array([self._world(joint) for joint in skin.indices("joints", "nodes")]).reshape(-1, 4, 4)
        if "inverseBindMatrices" not in skin:
            return worlds
        binds = self._accessors.reals(skin.link("inverseBindMatrices", "accessors"), "MAT4")
        if len(binds) < len(worlds):
            raise LevelError(f"{skin.place} has more joints than matrices")
        return worlds @ binds[: len(worlds)].reshape(-1, 4, 4).transpose(0, 2, 1)

    def _world(self, joint: int) -> Floats:
        chain: list[int] = []
        above: int | None = joint
        while above is not None and above not in self._worlds:
            if len(chain) > len(self._parents):
                raise LevelError(f"its nodes form a cycle above nodes[{joint}]")
            chain.append(above)
            above = self._parents.get(above)
        for index in reversed(chain):
            self._worlds[index] = self._worlds[above] @ local_matrix(self._root.row("nodes", index))
            above = index
        return self._worlds[joint]


def parents(root: Entry) -> dict[int, int]:
    nodes = enumerate(root.entries("nodes"))
    return {child: index for index, node in nodes for child in node.indices("children", "nodes")}
