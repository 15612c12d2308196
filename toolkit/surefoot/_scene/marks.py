"""Checksums that tell whether a component in a stored state is the one that has its id here."""

import functools
import zlib
from typing import Any, NamedTuple

from surefoot._geometry.shapes import Shape
from surefoot._scene.stored import PRIMITIVES


class Birth(NamedTuple):
    """How a component was added. Managers that are built by the same calls agree on `make` and `place`."""

    make: int = 0
    """Of its kind and size of shape, whether it was a trigger, and its name."""
    place: int = 0
    epoch: int = 0
    has_given_id: int = 0


def birth_of(owner: Any, epoch: int, has_given_id: bool) -> Birth:
    shape, slots = owner._shape, owner._slots
    place = zlib.crc32(owner._bodies.position[slots.item(0)].tobytes() if len(slots) else b"")
    # The cache must keep no mesh alive.
    outline = shape if type(shape).__name__ in PRIMITIVES else repr(shape)
    return Birth(_checksum(outline, owner._switches["trigger"], owner.name), place, epoch, int(has_given_id))


@functools.lru_cache(maxsize=32)
def _checksum(outline: Shape | str, trigger: bool, name: str | None) -> int:
    return zlib.crc32(ascii((outline, trigger, name)).encode())
