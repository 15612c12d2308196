"""How snapshots are pickled: as plain data with a format version, so that later releases can open them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry.shapes import Box, Capsule, Cylinder, Shape, Sphere

FORMAT_VERSION = 2

Columns: TypeAlias = dict[str, tuple[str, tuple[int, ...], bytes]]
"""Records by field name, each as its type, its shape and its bytes. Nothing in it depends on NumPy's pickles."""

PRIMITIVES: dict[str, Any] = {"Sphere": Sphere, "Box": Box, "Capsule": Capsule, "Cylinder": Cylinder}


def require_version(data: dict[str, Any]) -> dict[str, Any]:
    if data.get("version") not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"this snapshot has format version {data.get('version')!r}, and this surefoot reads "
            f"versions 1 to {FORMAT_VERSION}; open it with the release that saved it, or a later one"
        )
    return data


def to_columns(records: NDArray[Any], names: tuple[str, ...]) -> Columns:
    return {name: (records[name].dtype.str, records[name].shape, records[name].tobytes()) for name in names}


def from_columns(columns: Columns, dtype: np.dtype[Any]) -> NDArray[Any]:
    records = np.zeros(next(iter(columns.values()))[1][0], dtype)
    for name, (kind, shape, data) in columns.items():
        records[name] = np.frombuffer(data, kind).reshape(shape)
    return records


def to_sizes(shape: Any) -> tuple[Any, ...] | None:
    """A primitive's few numbers, which change when a character crouches. Other shapes are not stored."""
    if type(shape).__name__ not in PRIMITIVES:
        return None
    return type(shape).__name__, *(
        tuple(size) if isinstance(size, tuple) else size for size in vars(shape).values()
    )


def from_sizes(sizes: tuple[Any, ...] | None) -> Shape | None:
    return None if sizes is None else PRIMITIVES[sizes[0]](*sizes[1:])
