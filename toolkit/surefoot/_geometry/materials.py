"""Check the materials of a mesh."""

from collections.abc import Iterable, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry import checks

NO_MATERIAL = -1


def as_names(materials: Any) -> tuple[str, ...]:
    if materials is None:
        return ()
    if isinstance(materials, Iterable) and not isinstance(materials, (str, bytes, Set)):
        names = tuple(materials)
        if all(isinstance(name, str) for name in names):
            return tuple(map(str, names))
    raise checks.refuse("materials", "a list of names", materials)


def as_indices(face_materials: Any, name_count: int, face_count: int) -> NDArray[np.int32] | None:
    """An index for each face, or `None` if there are neither names nor indices."""
    if face_materials is None:
        if name_count > 1:
            raise InputError(f"face_materials must say which of the {name_count} materials each face has")
        return np.zeros(face_count, np.int32) if name_count else None
    array = checks.numbers("face_materials", face_materials)
    if array.shape != (face_count,):
        raise InputError(
            f"face_materials must have the shape ({face_count},), an index for each face, not {array.shape}"
        )
    if (array != np.floor(array)).any():
        raise InputError("face_materials must hold whole numbers")
    if array.min() < NO_MATERIAL or array.max() >= name_count:
        row = np.flatnonzero((array < NO_MATERIAL) | (array >= name_count))[0]
        raise InputError(
            f"face_materials[{row}] is {array[row]:.0f}, out of range for {name_count} materials; -1 means none"
        )
    return array.astype(np.int32)
