"""`Scene`: the registry of what users have added to a manager."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from surefoot._errors import InputError
from surefoot._geometry.compound import Compound
from surefoot._geometry.shapes import Shape
from surefoot._scene.event_buffer import EventBuffer
from surefoot._scene.handle import Handle
from surefoot._scene.light_state import LightState
from surefoot._scene.marks import Birth
from surefoot._scene.pair_cache import PairCache
from surefoot._scene.timed_moves import TimedMoves
from surefoot._world import compounds
from surefoot._world.bodies import Bodies
from surefoot._world.world import World


class Owner(Protocol):
    """What the registry needs of a component or a group. Its key is the first id that it was given."""

    _single: ClassVar[bool]
    _is_character: ClassVar[bool]
    _scene: Scene | None
    _key: int
    _shape: Shape
    _solid: Shape
    _birth: Birth
    _bodies: Bodies
    _slots: NDArray[np.int32]
    _switches: dict[str, Any]
    _labels: Mapping[str, Any]
    _delegates: dict[str, Any]

    def _live_in(self, bodies: Bodies, slots: NDArray[np.int32]) -> None: ...

    def _leaving(self) -> None: ...

    def _handle(self, number: int) -> Handle: ...

    def _index(self, number: int) -> int: ...


class Scene:
    """Knows which object owns each body of a `World`, and what the next `update` has to do."""

    def __init__(self, world: World, rebuild: Callable[[Scene], None]) -> None:
        self.closed = False
        self.identity = object()
        self.next_id = 1
        self.former: weakref.WeakValueDictionary[tuple[int, ...], Owner] = weakref.WeakValueDictionary()
        """Removed owners by their key alone, and those that a restore has removed also by their key and birth."""
        self.events = EventBuffer()
        self.services: dict[type, Any] = {}
        """What higher layers keep for each manager, by its type."""
        self.rebuild = rebuild
        """Gives a scene new tables and backends, after a change to it has been cut short."""
        self.start_afresh(world)

    def start_afresh(self, world: World) -> None:
        """Forget every owner and body."""
        self._close_services()
        self.world = world
        self.owners: dict[int, Owner] = {}
        self.groups: dict[int, Owner] = {}
        self.characters: dict[int, Owner] = {}
        """Lone characters and crowds."""
        self.named: dict[str, dict[int, Owner]] = {}
        self.reporters: dict[Owner, None] = {}
        """Those that ask for overlap events."""
        self.timed = TimedMoves()
        self.light_bodies: dict[int, LightState] = {}
        """What each component keeps from its last `move_and_slide`, by its key."""
        self.pairs = PairCache()

    def require_open(self) -> Scene:
        if self.closed:
            raise InputError("the manager is closed")
        return self

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            for owner in self.owners.values():
                owner._leaving()
                owner._scene = None
            self.start_afresh(self.world)
            self.events.undelivered.clear()
            self.world.close()

    def _close_services(self) -> None:
        for service in self.services.values():
            if isinstance(service, Scene):
                service.close()
        self.services = {}

    def require_free(self, first: int, owner: Owner) -> None:
        """Raise unless an owner can have the ids from `first` on."""
        last = first + max(len(owner._slots), 1) - 1
        if first >= self.next_id:
            return
        if owner._single and not self.groups:
            taken = [first] if first in self.owners else []
        else:
            ids = self.world.bodies.rows["id"]
            taken = ids[(ids >= first) & (ids <= last)].tolist() + [
                key for key in self.groups if first <= key <= last
            ]
        if taken:
            raise InputError(
                f"id {min(taken)} is in use, by {self.find(min(taken)) or self.groups[min(taken)]!r}"
            )
        if self.events.departed.get(first, owner) is not owner and first in self.events.named_keys():
            raise InputError(
                f"id {first} is in use until the next update has raised its removed holder's last events"
            )

    def attach(self, owner: Owner, key: int | None = None, ids: NDArray[np.int64] | None = None) -> None:
        """Move an owner's rows into the world's table, under the next ids unless they are given."""
        rows = owner._bodies.read(owner._slots)
        rows["shape"] = self.world.shapes.acquire(owner._solid)
        key = self.next_id if key is None else key
        self.next_id = max(self.next_id, key + max(len(rows), 1))
        rows["id"] = np.arange(key, key + len(rows)) if ids is None else ids
        owner._key, owner._scene = key, self
        owner._live_in(self.world.bodies, self.insert(owner, rows))
        self.owners[key] = owner
        if not owner._single:
            self.groups[key] = owner
        if owner._is_character:
            self.characters[key] = owner
        self.track_reporting(owner)
        self.rename(owner, None, owner._labels.get("name"))

    def insert(self, owner: Owner, rows: NDArray[Any]) -> NDArray[np.int32]:
        """Put more rows of an owner into the table, and return their slots."""
        rows["owner"], rows["dirty"] = owner._key, True
        self.world.dirty[owner] = None
        slots = self.world.insert(rows)
        if "surface_velocity" in owner._labels:
            self.world.history["surface_velocity"][slots] = owner._labels["surface_velocity"]
        if isinstance(owner._solid, Compound):
            compounds.add_parts(self.world, slots, owner._solid)
        return slots

    def detach(self, owner: Owner) -> None:
        """Give an owner its rows back, so that it stays readable and can be added again."""
        owner._leaving()
        self.rename(owner, owner._labels.get("name"), None)
        rows = self.delete(owner._slots)
        owner._live_in(Bodies(rows), np.arange(len(rows), dtype=np.int32))
        owner._scene = None
        self.former[owner._key,] = self.owners.pop(owner._key)
        for by_key in (self.groups, self.characters, self.timed, self.light_bodies):
            by_key.pop(owner._key, None)
        for by_owner in (self.world.dirty, self.world.moved, self.reporters):
            by_owner.pop(owner, None)
        self.world.note_changed([owner])
        if self.world.changed is not None and len(self.world.changed) > 2 * len(self.owners) + 64:
            self.world.changed = None  # nobody takes snapshots any more, and the keys must not pile up
        self.events.remember(owner._key, owner)
        self.world.shapes.release(owner._solid)

    def delete(self, slots: NDArray[np.int32]) -> NDArray[Any]:
        """Free slots and end their overlaps. Returns their rows, as they would be in no manager."""
        if ended := self.pairs.remove(self.world.bodies.rows, slots):
            self.events.ends.extend(ended)
        compounds.remove_parts(self.world, slots)
        return self.world.delete(slots)

    def rename(self, owner: Owner, old: str | None, new: str | None) -> None:
        if old is not None:
            del self.named[old][owner._key]
            if not self.named[old]:
                del self.named[old]
        if new is not None:
            self.named.setdefault(new, {})[owner._key] = owner

    def track_reporting(self, owner: Owner) -> None:
        if owner._switches["trigger"] or owner._switches["overlap_events"] > 0:
            self.reporters[owner] = None
        else:
            self.reporters.pop(owner, None)

    def handle(self, slot: int) -> Handle:
        rows = self.world.bodies.rows
        return self.owners[rows["owner"].item(slot)]._handle(rows["id"].item(slot))

    def part_slot(self, slot: int, part: int) -> int:
        """The slot of the row with this `part` in the compound at `slot`; or `slot` itself, if it has none."""
        pieces = compounds.pieces_of(self.world, slot) if part > 0 else []
        return pieces[part - 1] if 0 < part <= len(pieces) else slot

    def find(self, number: int) -> Handle | None:
        """The component or member with an id."""
        owner = self.owners.get(number)
        if owner is not None and owner._single:
            return owner._handle(number)
        return next(
            (group._handle(number) for group in self.groups.values() if group._index(number) >= 0), None
        )
