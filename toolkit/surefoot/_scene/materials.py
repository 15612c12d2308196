"""The material of a body where something met it."""

import numpy as np

from surefoot._geometry.checks import VectorLike
from surefoot._geometry.scaling import unscaled
from surefoot._geometry.shapes import Mesh
from surefoot._geometry.vectors import Quat, Vec3
from surefoot._scene.scene import Scene

_TOLERANCES = 10
"""How far from its triangle a backend's point may lie, in multiples of the tolerance that it declares."""

_LEAST_SLOP = 1e-5


def material_at(
    scene: Scene, slot: int, triangle: int | None, point: VectorLike, normal: VectorLike
) -> str | None:
    """The name of the material at a hit on the body in `slot`, or `None`.

    Where the backend named no triangle (-1 or `None`), it is found from the point and the normal. They are in world
    space, and are taken to be on the body as it is posed now.
    """
    world = scene.world
    shape, scale = unscaled(world.shapes.shape_of(world.bodies.rows["shape"].item(slot)))
    if not (isinstance(shape, Mesh) and shape.materials):
        return None
    if triangle is None or triangle < 0:
        row = world.bodies.rows[slot]
        back = Quat(*row["rotation"].tolist()).inverse()
        local_point = np.divide(back.rotate(point - row["position"]), scale)
        # Shrinking a surface along an axis stretches its normals along that axis.
        local_normal = Vec3(*np.multiply(back.rotate(normal), scale).tolist()).normalized()
        slop = max(_TOLERANCES * world.host.tolerance, _LEAST_SLOP) / min(scale)
        triangle = shape._triangle_at(local_point, local_normal, slop)
    return shape._material_of(triangle)
