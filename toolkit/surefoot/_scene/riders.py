"""Let the characters near timed moves be carried and pushed within the same update."""

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.vectors import Vec3
from surefoot._queries.paths import path_of
from surefoot._scene.scene import Scene
from surefoot._world.world import World

_RIDER_REACH = 0.25
"""Characters this near a timed move, in metres, may be carried or pushed by it."""

_TALLEST_STACK = 16


def carry_and_push(scene: Scene, travelled: list[tuple[int, Vec3, Vec3]]) -> None:
    """`travelled` holds the slot, start and end of each body that has just moved."""
    if not (travelled and scene.riders):
        return
    world, near = scene.world, []
    world.flush()
    for slot, start, end in travelled:
        _, boxes, motions = path_of(world, slot, start, end)
        boxes += np.array([[-_RIDER_REACH], [_RIDER_REACH]])
        slots = world.checked_candidates(boxes, motions)[:, 1]
        near.append(slots[world.bodies.rows["character"][slots] & (slots != slot)])
    slots = np.unique(np.concatenate(near))
    for _ in range(_TALLEST_STACK):
        if len(slots) == 0:
            return
        riders = _riders_of(world, slots)
        ids, keys = world.bodies.rows["id"][slots], world.bodies.rows["owner"][slots]
        for key in np.unique(keys).tolist():
            scene.riders[key]._follow_movers(np.sort(ids[keys == key]))
        slots = riders


def _riders_of(world: World, slots: NDArray[np.int32]) -> NDArray[np.int32]:
    """The characters that stand on these ones, as on a crate."""
    world.flush()
    rows, bounds = world.bodies.rows, world.shapes.bounds
    carriers = world.bodies.read(slots)
    reach = (
        np.linalg.norm(bounds["half"][carriers["shape"]], axis=1)
        + bounds["radius"][carriers["shape"]]
        + _RIDER_REACH
    )[:, None]
    near = np.unique(
        world.checked_candidates(
            np.stack([carriers["position"] - reach, carriers["position"] + reach], axis=1)
        )[:, 1]
    )
    return near[np.isin(rows["ground"][near], carriers["id"])]
