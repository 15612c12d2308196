"""Triangles as Panda3D nodes. Light is baked into their colours, so the software renderer looks the same."""

import numpy as np
from numpy.typing import ArrayLike
from panda3d import core

from surefoot._debug.triangles import as_mesh, unit_normals
from surefoot._geometry.checks import Floats
from surefoot._geometry.shapes import Capsule, Cylinder, Shape, Sphere

SUN = np.array([-0.48, 0.80, 0.36])
"""The unit vector towards the sun."""

_VERTEX = np.dtype([("position", np.float32, 3), ("colour", np.uint8, 4), ("uv", np.float32, 2)])
_TILE = 1.0
_TILE_PIXELS = 64
_ALONG_FACE = np.array([(2, 1), (0, 2), (0, 1)])


def lit(colours: ArrayLike, normals: Floats) -> Floats:
    """RGB colours on surfaces with (..., 3) normals."""
    return np.asarray(colours) * (0.74 + 0.30 * normals @ SUN)[..., None]


def model(corners: Floats, colours: ArrayLike) -> core.NodePath:
    """A node of (m, 3, 3) triangles, with RGB colours that broadcast to the same shape."""
    rows = np.empty(corners.shape[:2], _VERTEX)
    rows["position"], rows["colour"] = corners, 255
    rows["colour"][..., :3] = np.clip(colours, 0, 1) * 255
    # Tiles lie in the plane that each triangle is nearest to, so a level needs no coordinates for them.
    plane = _ALONG_FACE[np.abs(unit_normals(corners)).argmax(axis=1)]
    tiles = np.take_along_axis(corners, plane[:, None], axis=2) / (2 * _TILE)
    rows["uv"] = tiles - np.floor(tiles[:, :1])
    data = core.GeomVertexData("triangles", core.GeomVertexFormat.get_v3c4t2(), core.Geom.UH_static)
    data.modify_array_handle(0).copy_data_from(rows.tobytes())
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.add_next_vertices(rows.size)
    geometry, node = core.Geom(data), core.GeomNode("model")
    geometry.add_primitive(triangles)
    node.add_geom(geometry, core.RenderState.make(core.ColorAttrib.make_vertex()))
    return core.NodePath(node)


def shape_model(shape: Shape) -> core.NodePath:
    """A white model, to be coloured by its colour scale."""
    mesh = as_mesh(shape)
    corners = mesh.vertices[mesh.faces]
    if isinstance(shape, (Sphere, Capsule)):
        reach = corners[..., 1].max() - shape.radius
        normals = (corners - np.clip(corners, (0, -reach, 0), (0, reach, 0))) / shape.radius
    elif isinstance(shape, Cylinder):
        # Coins spin, so both faces are lit alike and only the rim is darker.
        normals = np.abs(unit_normals(corners)[:, None, 1:2]) * SUN
    else:
        normals = unit_normals(corners)[:, None]
    return model(corners, lit((1.08, 1.08, 1.08), normals))


def chequer() -> core.Texture:
    """Faint tiles of a metre, which show size and speed on a bare surface."""
    odd = np.arange(2 * _TILE_PIXELS) // _TILE_PIXELS
    pixels = np.where(odd[:, None] == odd, 255, 240).astype(np.uint8)
    texture = core.Texture("chequer")
    texture.setup_2d_texture(*pixels.shape, core.Texture.T_unsigned_byte, core.Texture.F_rgb)
    texture.set_ram_image(pixels.repeat(3).tobytes())
    texture.set_minfilter(core.SamplerState.FT_linear_mipmap_linear)
    texture.set_anisotropic_degree(8)
    return texture
