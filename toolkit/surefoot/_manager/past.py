"""`PastView`: a manager's queries, answered as its world stood at a snapshot."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._manager.terrain import TerrainMethods
from surefoot._scene.ignoring import Ignore, ignored_ids
from surefoot._scene.scene import Scene
from surefoot._snapshots.image import Image
from surefoot._snapshots.mirror import Mirror


class PastView(TerrainMethods):
    """What `CollisionManager.at` returns. It has all the query methods, and changes nothing.

    Results name the manager's own components, whose attributes are those of the present.
    """

    def __init__(self, present: Scene, image: Image) -> None:
        self._present, self._entries = present, image.entries

    @property
    def _scene(self) -> Mirror:  # type: ignore[override]
        """All the views of a manager share one mirror."""
        services = self._present.require_open().services
        if Mirror not in services:
            services[Mirror] = Mirror(self._present)
        services[Mirror].show(self._entries)
        return services[Mirror]

    def _ignored(self, ignore: Ignore) -> NDArray[np.int64]:
        if ignore is None or isinstance(ignore, np.ndarray):
            return super()._ignored(ignore)
        mirror, items = self._scene, ignore if isinstance(ignore, Iterable) else [ignore]
        then = [mirror.stand_in_for(item) if self._is_own(item) else item for item in items]
        return ignored_ids(mirror, [item for item in then if item is not None])

    def _located(self, name: str, handle: Any) -> Any:
        if not self._is_own(handle):
            return super()._located(name, handle)
        if (stand_in := self._scene.stand_in_for(handle)) is None:
            raise InputError(f"{name} was not in the manager at the time of the snapshot: {handle!r}")
        return super()._located(name, stand_in)

    def _is_own(self, item: Any) -> bool:
        """Whether it is a collider or a member that no other manager holds."""
        return getattr(item, "_scene", ...) in (None, self._present)
