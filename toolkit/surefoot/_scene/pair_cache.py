"""The pairs of bodies whose overlap has begun and not ended."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._scene.contact_events import events_for

SLOT_BITS = 32
SLOT_MASK = (1 << SLOT_BITS) - 1


def keys_of(slots: NDArray[Any]) -> NDArray[np.int64]:
    """One number for each pair of slots, whichever way round it is."""
    first, second = slots[:, 0].astype(np.int64), slots[:, 1].astype(np.int64)
    return np.minimum(first, second) << SLOT_BITS | np.maximum(first, second)


def slots_in(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.stack([keys >> SLOT_BITS, keys & SLOT_MASK], axis=1)


def partners(keys: NDArray[np.int64], slot: int) -> NDArray[np.int64]:
    """The slots of what one body overlaps."""
    pairs = slots_in(keys)
    return pairs[:, ::-1][pairs == slot]


class PairCache:
    def __init__(self) -> None:
        self.keys = np.zeros(0, np.int64)
        """Sorted."""

    def remove(self, rows: NDArray[Any], slots: NDArray[np.int32]) -> bytes:
        """Forget the pairs of some bodies, and return an event for the end of each."""
        if not rows["overlaps"][slots].any():
            return b""
        pairs = slots_in(self.keys)
        ending = np.isin(pairs, slots).any(axis=1)
        np.subtract.at(rows["overlaps"], pairs[ending].ravel(), 1)
        self.keys = self.keys[~ending]
        return events_for(rows, pairs[ending]).tobytes()
