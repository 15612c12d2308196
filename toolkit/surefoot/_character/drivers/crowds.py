"""What both drivers do for a crowd."""

from surefoot._character.drivers.state import Order
from surefoot._character.drivers.workspace import Mover
from surefoot._character.rules.records import OWN
from surefoot._kernels import Table, kernel
from surefoot._world.world import World


def prepare_loose_crowd(world: World, crowd: Mover, order: Order) -> None:
    """Get ready to move members that pass through one another. They stay dirty until something else needs them."""
    world.flush(crowd)
    if order[1] == OWN:
        # In the broadphase, members would find one another: n² candidates where they crowd together.
        world.remove_from_broadphase(crowd._slots)
    world.dirty[crowd] = None


def joined_events(parts: list[tuple[bytes, bytes]]) -> tuple[bytes, bytes]:
    """The hits and the crossings of several batches."""
    return b"".join(hits for hits, _ in parts), b"".join(crossings for _, crossings in parts)


@kernel
def any_carries(rows: Table, slots: Table) -> bool:
    """Whether a character may be standing on any of these."""
    carries = False
    for slot in slots:
        carries |= rows[slot].carries
    return carries
