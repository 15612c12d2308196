"""Checksums that tell whether a component in a stored state is the one that has its id here."""

import functools
import zlib
from typing import Any, NamedTuple

from surefoot._geometry.shapes import Shape
from surefoot._scene.stored import PRIMITIVES, to_sizes


class Birth(NamedTuple):
    """What a component was, and where, when it was added. Managers that are built by the same calls agree on both."""

    make: int
    place: int


def birth_of(owner: Any) -> Birth:
    place = owner._bodies.position[owner._slot].tobytes() if owner._single else b""
    return Birth(make_of(owner._shape, owner._switches["trigger"], owner.name), zlib.crc32(place))


def make_of(shape: Shape | None, trigger: bool, name: str | None) -> int:
    """A checksum that counts all shapes but the primitives as alike, since a pickle does not hold them."""
    return _checksum(shape if type(shape).__name__ in PRIMITIVES else None, trigger, name)


@functools.lru_cache(maxsize=32)
def _checksum(primitive: Shape | None, trigger: bool, name: str | None) -> int:
    return zlib.crc32(ascii((to_sizes(primitive), trigger, name)).encode())
