"""Primitives compressed with Draco."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import LevelError
from surefoot._levels.extras import require
from surefoot._levels.gltf.document import Entry

DRACO = "KHR_draco_mesh_compression"

_HEADER_SIZE = 11
_MESH, _EDGEBREAKER, _HAS_METADATA = 1, 1, 0x80


class DracoMesh:
    """The decoded faces and attributes of one primitive, which may have at most `triangles` faces."""

    def __init__(self, extension: Entry, data: bytes, triangles: int) -> None:
        decoder = require("DracoPy", "Draco compression")
        self._extension = extension
        try:
            # The decoder takes memory for whatever the header claims, before it finds the data missing.
            if _stated_faces(data) > triangles:
                raise ValueError(f"it states more faces than the {triangles:,} of its accessor")
            self._mesh = decoder.decode(data)
            self.faces: NDArray[Any] = np.asarray(self._mesh.faces).reshape(-1, 3)
        except Exception as error:  # DracoPy raises many types, with no common base.
            raise LevelError(f"the Draco data of {extension.place} is damaged: {error}") from None

    def attribute(self, name: str, width: int) -> NDArray[Any] | None:
        """Its values, or None when the attribute is stored outside the compressed data."""
        ids = self._extension.entry("attributes")
        if name not in ids:
            return None
        found = self._mesh.get_attribute_by_unique_id(ids.whole(name))
        if found is None or np.shape(found["data"])[1:] != (width,):
            raise LevelError(f"the Draco data of {self._extension.place} lacks its {name}")
        return np.asarray(found["data"])


def _stated_faces(data: bytes) -> int:
    """The face count in the header; 0 for the layouts that glTF exporters do not write."""
    if len(data) <= _HEADER_SIZE or not data.startswith(b"DRACO") or data[7] != _MESH:
        raise ValueError("it is not a Draco mesh")
    if data[5:7] != b"\2\2" or data[10] & _HAS_METADATA:
        return 0
    if data[8] != _EDGEBREAKER:
        return _varint(iter(data[_HEADER_SIZE:]))
    stream = iter(data[_HEADER_SIZE + 1 :])
    _varint(stream)  # The number of vertices comes first.
    return _varint(stream)


def _varint(stream: Iterator[int]) -> int:
    value = 0
    for shift, byte in zip(range(0, 35, 7), stream, strict=False):
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            break
    return value
