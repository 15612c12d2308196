"""Make a change to some components happen whole or not at all, wherever an exception lands in it.

It costs little while nothing goes wrong: only what the change touches is noted. Afterwards nothing else in the tables
or the backends can be trusted, so the scene is built afresh from its components.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from surefoot._scene.scene import Scene

Result = TypeVar("Result")


def whole_or_nothing(
    scene: Scene | None, owners: list[Any], change: Callable[[], Result], alters_rows: bool
) -> Result:
    """Run `change`, which may add these owners or members of them, and if it `alters_rows`, move or remove them."""
    attributes = [dict(vars(owner)) for owner in owners]
    undo = (
        None
        if scene is None
        else _Undo(scene, [o for o in owners if o._scene is scene] if alters_rows else [])
    )
    try:
        return change()
    except BaseException:
        for owner, before in zip(owners, attributes, strict=True):
            owner.__dict__ = before
        for owner in owners:
            if (parent := getattr(owner, "_parent", None)) is not None:
                owner._adopted_by(parent)
        if undo is not None:
            undo.apply(owners)
        raise


class _Undo:
    def __init__(self, scene: Scene, altered: list[Any]) -> None:
        self._scene, self._next_id, self._pairs = scene, scene.next_id, scene.pairs.keys
        self._altered = altered
        if altered:
            self._ends, self._ends_length = scene.events.ends.data, len(scene.events.ends.data)
            self._slots = np.concatenate([owner._slots for owner in altered])
            self._rows, self._history = (
                scene.world.bodies.read(self._slots),
                scene.world.history.take(self._slots),
            )
            self._moves = [(o._key, scene.timed.get(o._key), scene.light_bodies.get(o._key)) for o in altered]

    def apply(self, owners: list[Any]) -> None:
        scene = self._scene
        scene.world.bodies.mend()
        scene.next_id, scene.pairs.keys = self._next_id, self._pairs
        scene.owners = {key: o for key, o in scene.owners.items() if o._scene is scene and o._key == key}
        scene.owners |= {owner._key: owner for owner in owners if owner._scene is scene}
        timed = dict(scene.timed)
        if self._altered:
            scene.events.ends.data = self._ends[: self._ends_length]
            scene.world.bodies.rows[self._slots], scene.world.history[self._slots] = self._rows, self._history
            timed |= {key: move for key, move, _ in self._moves if move is not None}
            scene.light_bodies |= {key: state for key, _, state in self._moves if state is not None}
        scene.timed = type(scene.timed)(timed)
        scene.rebuild(scene)
