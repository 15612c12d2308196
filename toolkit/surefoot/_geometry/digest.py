"""A checksum of a shape's geometry, by which a stored state knows the mesh that it does not hold."""

import hashlib
import weakref

import numpy as np

from surefoot._geometry.compound import Compound
from surefoot._geometry.shapes import Shape

_GEOMETRY = (
    "vertices",
    "faces",
    "points",
    "heights",
    "cell_size",
    "holes",
    "radius",
    "height",
    "half_extents",
)
_KNOWN: weakref.WeakKeyDictionary[Shape, str] = weakref.WeakKeyDictionary()


def digest_of(shape: Shape) -> str:
    if (known := _KNOWN.get(shape)) is None:
        digest = hashlib.sha256(shape._type.value.encode())
        for part, position, rotation in shape.parts if isinstance(shape, Compound) else ():
            digest.update(digest_of(part).encode() + np.array([*position, *rotation], "<f8").tobytes())
        for name in _GEOMETRY:
            if (value := getattr(shape, name, None)) is not None:
                digest.update(f"{name}{np.shape(value)}".encode() + np.asarray(value, "<f8").tobytes())
        known = _KNOWN[shape] = digest.hexdigest()[:16]
    return known
