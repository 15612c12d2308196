"""A level as each peer holds it. All three want 32-bit arrays, which they are given outside the timed part."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import surefoot as sf

Arrays = tuple[NDArray[np.float32], NDArray[np.uint32]]
UNTURNED = (0.0, 0.0, 0.0, 1.0)


def narrow(level: sf.Mesh) -> Arrays:
    return level.vertices.astype(np.float32), level.faces.astype(np.uint32)


def rapier_world(arrays: Arrays | None = None) -> Any:
    import rapier3d as rp

    world = rp.PhysicsWorld()
    world.set_num_threads(1)
    if arrays is not None:
        world.add_collider(rp.Collider.trimesh(*arrays))
        world.update_query_pipeline()
    return world


def rapier_capsule(capsule: sf.Capsule) -> Any:
    import rapier3d as rp

    return rp.SharedShape.capsule_y(capsule.height / 2 - capsule.radius, capsule.radius)


def culverin_world(arrays: Arrays) -> Any:
    import culverin

    world = culverin.PhysicsWorld()
    world.create_mesh_body((0, 0, 0), UNTURNED, *arrays)
    world.step(0)  # a new body is queued until the next step
    return world


def embree_scene(arrays: Arrays) -> Any:
    """Embree builds its tree when the first ray is cast."""
    from embreex import mesh_construction, rtcore_scene

    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, arrays[0], arrays[1].view(np.int32))
    return scene
