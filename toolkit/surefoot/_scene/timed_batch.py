"""Advance, all at once, the timed moves that meet nothing in this frame.

Such a move raises no event and changes no other's result, so it does not matter when it is made.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._queries.clear_paths import clear_paths
from surefoot._scene.scene import Scene
from surefoot._scene.timed_moves import ARRIVAL
from surefoot._world.bodies import FRAME
from surefoot._world.poses import SET_POSITIONS
from surefoot._world.world import World


class Batch(NamedTuple):
    """One frame of every timed move, in the order of the ids. `free` marks those that meet nothing."""

    places: NDArray[np.intp]
    keys: NDArray[np.int64]
    movers: list[Any]
    slots: NDArray[np.int32]
    targets: Floats
    elapsed: Floats
    arrived: NDArray[np.bool_]
    free: NDArray[np.bool_]


def plan(scene: Scene, dt: float) -> Batch:
    """Find where each move goes, by the arithmetic of `TimedMoves.tick`, and which are free. Nothing is changed."""
    world, places = scene.world, scene.timed.places()
    moves = scene.timed.records.take(places)
    movers: list[Any] = [scene.owners[key] for key in moves["key"].tolist()]
    slots = np.array([mover._slot for mover in movers], np.int32)
    elapsed = moves["elapsed"] + dt
    arrived = elapsed >= moves["duration"] * ARRIVAL
    share = np.minimum(elapsed, moves["duration"]) / moves["duration"]
    targets = moves["start"] + (moves["end"] - moves["start"]) * share[:, None]
    targets[arrived] = moves["end"][arrived]
    linked = world.bodies.rows["is_linked"][slots]
    free = ~(world.bodies.rows["character"][slots] | linked)  # placing these does more than write a row
    if moves["sweep"].any():
        world.flush()
        free &= clear_paths(world, *_with_descendants(world, slots, targets, moves["sweep"], linked))[
            : len(slots)
        ]
    return Batch(places, moves["key"], movers, slots, targets, elapsed, arrived, free)


def _with_descendants(
    world: World,
    slots: NDArray[np.int32],
    targets: Floats,
    swept: NDArray[np.bool_],
    linked: NDArray[np.bool_],
) -> tuple[NDArray[np.int32], Floats, NDArray[np.bool_]]:
    """The slots, targets and sweep flags of the movers, and after them those of all that they bring along."""
    positions = world.bodies.position
    all_slots, all_targets, all_swept = [slots], [targets], [swept]
    for k in np.flatnonzero(linked).tolist():
        below = world.with_descendants(slots[k : k + 1])[1:]
        all_slots.append(below)
        all_targets.append(positions[below] + (targets[k] - positions[slots[k]]))
        all_swept.append(np.full(len(below), swept[k]))
    slots = np.concatenate(all_slots)
    has_shape = world.bodies.rows["part"][slots] != FRAME
    return slots, np.concatenate(all_targets), np.concatenate(all_swept) & has_shape


def commit(scene: Scene, batch: Batch) -> None:
    """Make the free moves."""
    free = batch.free
    scene.world.dirty.update(dict.fromkeys(itertools.compress(batch.movers, free.tolist())))
    scene.world.set_poses(SET_POSITIONS, batch.slots[free], batch.targets[free])
    scene.timed.records["elapsed"][batch.places[free]] = batch.elapsed[free]
    for key in batch.keys[free & batch.arrived].tolist():
        scene.timed.pop(key)
