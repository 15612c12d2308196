"""Whether a character would fit somewhere in another shape."""

from collections.abc import Sequence

import numpy as np

from surefoot._geometry.shapes import Shape
from surefoot._queries.casts import pack_shapes
from surefoot._queries.filter import Filter, candidates_for
from surefoot._scene.components import CollisionComponent
from surefoot._world.world import World


def has_room(world: World, character: CollisionComponent, shape: Shape, position: Sequence[float]) -> bool:
    """Whether the new shape overlaps nothing that blocks it, or nothing more deeply than the old one does."""
    world.flush(character)
    depths = _depths(world, character, shape, position)
    if not depths:
        return True
    present = _depths(world, character, character.shape, character.position)
    return all(depth <= present.get(slot, 0.0) + world.host.tolerance for slot, depth in depths.items())


def _depths(
    world: World, character: CollisionComponent, shape: Shape, position: Sequence[float]
) -> dict[int, float]:
    at = np.array([position])
    query, boxes, _ = pack_shapes(world, world.shapes.borrow(shape), character.rotation, at, at, False)
    keep = Filter(character.mask if character.enabled else 0, False, np.array([character.id]))
    hits = world.checked_hits(
        "contacts", query, candidates_for(world, query, world.checked_candidates(boxes), keep)
    )
    others, family = world.bodies.rows[hits["body"]], world.bodies.rows["family"][character._slot]
    others["mask"][(others["family"] == family) & (family != 0)] = 0
    hits = hits[(hits["distance"] < 0) & (others["mask"] & character.layer != 0) & ~others["one_way"]]
    return dict(zip(hits["body"].tolist(), (-hits["distance"]).tolist(), strict=True))
