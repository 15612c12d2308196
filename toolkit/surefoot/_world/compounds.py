"""A compound in the table: a `FRAME` row with its pose, and below that a child row for each part.

Backends see only the parts, as plain bodies. All else names a compound by the slot of its frame.
"""

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.compound import Compound
from surefoot._geometry.scaling import unscaled
from surefoot._geometry.shapes import SURFACES
from surefoot._world.bodies import FRAME
from surefoot._world.poses import SET_LOCAL_POSES
from surefoot._world.world import World


def add_parts(world: World, frames: NDArray[np.int32], compound: Compound) -> None:
    """Make these bodies the frames of a compound whose shapes are in the store. The caller marks them as dirty."""
    world.has_compounds = True
    world.remove_from_backends(frames)
    world.bodies.rows["part"][frames] = FRAME
    shapes, positions, rotations = zip(*compound.parts, strict=True)
    parents = frames.repeat(len(shapes))
    rows = world.bodies.read(parents)
    rows["frame"], rows["part"] = parents, np.tile(np.arange(1, len(shapes) + 1), len(frames))
    rows["shape"] = np.tile([world.shapes.number_of(shape) for shape in shapes], len(frames))
    rows["mesh"] = np.tile([isinstance(unscaled(shape)[0], SURFACES) for shape in shapes], len(frames))
    rows["overlaps"] = rows["carries"] = 0
    slots = world.insert(rows)
    world.set_parents(slots, parents)
    each = len(frames), 1
    world.set_poses(SET_LOCAL_POSES, slots, np.tile(positions, each), np.tile(rotations, each))


def remove_parts(world: World, frames: NDArray[np.int32]) -> None:
    """Make plain bodies of those that are frames. The caller marks them as dirty, or deletes them."""
    if len(slots := part_slots(world, frames)):
        world.delete(slots)
        world.bodies.rows["part"][frames] = 0


def pose_parts(world: World, frames: NDArray[np.int32]) -> None:
    """Bring parts along with frames whose rows were written directly."""
    if len(slots := part_slots(world, frames)):
        local = world.history.take(slots)
        world.set_poses(
            SET_LOCAL_POSES, slots, local["local_position"].copy(), local["local_rotation"].copy()
        )


def part_slots(world: World, frames: NDArray[np.int32]) -> NDArray[np.int32]:
    """The slots of the parts of those bodies that are frames, each compound's in their order."""
    if not world.has_compounds:
        return frames[:0]
    rows, below = world.bodies.rows, world.with_descendants(frames)
    below = np.unique(below[(rows["part"][below] > 0) & np.isin(rows["frame"][below], frames)])
    return below[np.lexsort((rows["part"][below], rows["frame"][below]))]


def pieces_of(world: World, slot: int) -> list[int]:
    """The slots that the backends know one component by."""
    if world.bodies.rows["part"][slot] != FRAME:
        return [slot]
    return part_slots(world, np.array([slot], np.int32)).tolist()


def wholes_of(world: World, slots: NDArray[np.integer]) -> NDArray[np.integer]:
    """The slot of the component that each body belongs to."""
    rows = world.bodies.rows
    return np.where(rows["part"][slots] > 0, rows["frame"][slots], slots)
