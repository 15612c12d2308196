"""A second scene, with backends of its own, that is posed as any image of a manager and then queried."""

import weakref
from typing import Any

import numpy as np

from surefoot._scene.components import CollisionComponent
from surefoot._scene.groups import Group
from surefoot._scene.handle import Handle
from surefoot._scene.hierarchy import owner_of
from surefoot._scene.scene import Scene
from surefoot._snapshots.applying import apply_entries
from surefoot._snapshots.image import Entry
from surefoot._snapshots.trie import Trie


class Mirror(Scene):
    """Its owners are stand-ins, and its handles are the manager's own components."""

    def __init__(self, original: Scene) -> None:
        super().__init__(original.world.renewed(with_plugins=False), original.rebuild)
        self._shown: Trie[Entry] | None = Trie()
        """`None` in the middle of a change."""
        self._stand_ins: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        """By the `id()` of the original, which each keeps alive as its `user_data`."""

    def show(self, entries: Trie[Entry]) -> None:
        """Its cost is in proportion to the difference from what was last shown."""
        if self._shown is None:
            self.world.release()
            self.start_afresh(self.world.renewed())
            self._shown = Trie()
        if entries is not self._shown:
            shown, self._shown = self._shown, None
            apply_entries(self, shown, entries, self._stand_in)
            self._shown = entries

    def handle(self, slot: int) -> Handle:
        return self._original_of(super().handle(slot))

    def find(self, number: int) -> Handle | None:
        return None if (found := super().find(number)) is None else self._original_of(found)

    def stand_in_for(self, handle: Any) -> Any:
        """The stand-in of a component, a group or a member, or `None` if that was not in the manager then."""
        owner = owner_of(handle)
        stand_in = self._stand_ins.get(id(owner))
        if stand_in is None or stand_in._scene is None:
            return None
        if owner is handle:
            return stand_in
        return stand_in._handle(handle.id) if stand_in._index(handle.id) >= 0 else None

    def _original_of(self, stand_in: Handle) -> Handle:
        return stand_in.user_data._handle(stand_in.id)

    def _stand_in(self, key: int, entry: Entry) -> Any:
        present: Any = self.owners.get(key)
        if present is not None and present.user_data is entry.collider:
            return present
        shape: Any = entry.shape
        made = (
            CollisionComponent(shape)
            if entry.kind[0]
            else Group(shape, np.zeros((0, 3)), False, 1, 1, False, None)
        )
        made.user_data, self._stand_ins[id(entry.collider)] = entry.collider, made
        return made
