"""The parts of a Collada file: what the nodes of its scene draw."""

from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from surefoot._errors import LevelError
from surefoot._geometry.checks import Floats
from surefoot._levels import transforms
from surefoot._levels.collada.document import Document, child, label, reals
from surefoot._levels.collada.geometry import Geometries
from surefoot._levels.collada.materials import bound
from surefoot._levels.graph import Drawing, Node, flatten
from surefoot._levels.limits import LevelLimits
from surefoot._levels.scene import Scene, Surface, merged, placed

_UP_AXES = {"X_UP": 0, "Y_UP": 1, "Z_UP": 2}


def read_collada(data: bytes, path: Path, limits: LevelLimits) -> Scene:
    document = Document(data)
    up = _UP_AXES.get(document.root.findtext("asset/up_axis", "").strip().upper(), 1)
    parts = flatten(_roots(document), _Reader(document, limits).node, limits)
    return Scene(parts, up=up, unit=_unit(document))


def _unit(document: Document) -> float:
    if (unit := document.root.find("asset/unit")) is None:
        return 1.0
    # No unit has thousands, so here a comma is always a decimal one.
    metres = float(reals(unit, 1, unit.get("meter", "1").replace(",", "."))[0])
    if metres <= 0:
        raise LevelError(f"its unit must be a positive length, not {metres:g} m")
    return metres


def _roots(document: Document) -> list[Element]:
    if (chosen := document.root.find("scene/instance_visual_scene")) is not None:
        return document.follow(chosen, "url", "visual_scene").findall("node")
    if (first := document.root.find("library_visual_scenes/visual_scene")) is not None:
        return first.findall("node")
    return document.root.findall("library_geometries/geometry")


class _Reader:
    def __init__(self, document: Document, limits: LevelLimits) -> None:
        self._document = document
        self._geometries = Geometries(document, limits)

    def node(self, element: Element) -> Node[Element]:
        matrix, children = np.eye(4), []
        drawn = [(element, element, np.eye(4))] if element.tag == "geometry" else []
        for item in element:
            if item.tag == "node":
                children.append(item)
            elif item.tag == "instance_node":
                children.append(self._document.follow(item, "url", "node"))
            elif item.tag == "instance_geometry":
                drawn.append((item, self._document.follow(item, "url", "geometry"), np.eye(4)))
            elif item.tag == "instance_controller":
                drawn.append((item, *self._bind_pose(self._document.follow(item, "url", "controller"))))
            elif (step := _transform(item)) is not None:
                matrix = matrix @ step
        return Node(element.get("name") or element.get("id", ""), matrix, children, self._drawing(drawn))

    def _drawing(self, drawn: list[tuple[Element, Element, Floats]]) -> Drawing | None:
        """Each of `drawn` is an instance, its geometry and its matrix."""
        if not drawn:
            return None
        surfaces = [
            (bound(self._geometries.surface(geometry), instance, self._document), matrix)
            for instance, geometry, matrix in drawn
        ]
        triangles = sum(len(surface.faces) for surface, _ in surfaces)
        return Drawing(drawn[0][1].get("name", ""), triangles, partial(_build, surfaces))

    def _bind_pose(self, controller: Element) -> tuple[Element, Floats]:
        """The geometry under a skin or a morph, as it was when it was bound."""
        target, matrix, seen = controller, np.eye(4), set()
        while target.tag == "controller":
            if target in seen:
                raise LevelError(f"its controllers form a cycle through {label(target)}")
            seen.add(target)
            deformer = child(target, "morph" if target.find("skin") is None else "skin")
            if (bind := deformer.find("bind_shape_matrix")) is not None:
                matrix = matrix @ _matrix(bind)
            target = self._document.follow(deformer, "source", "geometry", "controller")
        return target, matrix


def _build(surfaces: list[tuple[Surface, Floats]], above: Floats) -> Surface:
    return merged([placed(surface, (above @ matrix)[None]) for surface, matrix in surfaces])


def _transform(item: Element) -> Floats | None:
    match item.tag:
        case "matrix":
            return _matrix(item)
        case "translate":
            return transforms.affine(np.eye(3), reals(item, 3))
        case "scale":
            return transforms.affine(np.diag(reals(item, 3)))
        case "rotate":
            values = reals(item, 4)
            return transforms.rotation(values[:3], values[3])
        case "lookat":
            return transforms.look_at(*reals(item, 9).reshape(3, 3))
        case "skew":
            values = reals(item, 7)
            return transforms.skew(values[0], values[1:4], values[4:])
    return None


def _matrix(element: Element) -> Floats:
    matrix = reals(element, 16).reshape(4, 4)
    if not np.allclose(matrix[3], (0, 0, 0, 1), atol=1e-5):
        raise LevelError(f"{label(element)} must be in row order, with a last row of 0 0 0 1")
    return matrix
