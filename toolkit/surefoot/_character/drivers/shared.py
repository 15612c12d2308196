"""What both drivers do before and after their kernels."""

import numpy as np
from numpy.typing import NDArray

from surefoot._character.drivers.state import Order
from surefoot._character.drivers.workspace import Events, Mover
from surefoot._character.rules.records import OWN, PASSIVE, TRIAL
from surefoot._kernels import Direct, Table, kernel
from surefoot._scene.event_buffer import EventBuffer
from surefoot._world.world import World


def prepare_loose_crowd(world: World, crowd: Mover, order: Order) -> None:
    """Get ready to move members that pass through one another. They stay dirty until something else needs them."""
    world.flush(None if crowd._children else crowd)
    if order.kind in (OWN, TRIAL):
        # In the broadphase, members would find one another: n² candidates where they crowd together.
        world.remove_from_broadphase(crowd._slots)
    world.dirty[crowd] = None


def joined_events(parts: list[Events]) -> Events:
    return b"".join(hits for hits, _ in parts), b"".join(crossings for _, crossings in parts)


def buffer_events(buffer: EventBuffer, events: Events, kind: int = OWN) -> bytes:
    """Keep the events of moves for the next update, unless they were trials. Returns the hits."""
    hits, crossings = events
    if hits and kind != TRIAL:
        buffer.hits.extend(hits)
    if crossings and kind != TRIAL:
        buffer.crossings.extend(crossings)
    return hits


def may_carry(world: World, slots: NDArray[np.int32], kind: int) -> bool:
    """Whether these characters, or their children, may have left a rider behind in a move of this kind."""
    return kind in (OWN, PASSIVE) and _ANY_CARRIES.call(world.bodies.rows, world.with_descendants(slots))


@kernel
def _any_carries(rows: Table, slots: Table) -> bool:
    carries = False
    for slot in slots:
        carries |= rows[slot].carries
    return carries


_ANY_CARRIES = Direct(_any_carries)
