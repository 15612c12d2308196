"""One character's saved state."""

from __future__ import annotations

from typing import Any

import numpy as np

from surefoot._character.drivers.state import STATE
from surefoot._geometry.vectors import as_rotation
from surefoot._scene import stored
from surefoot._world.poses import SET_ROTATIONS

STATE_FIELDS = tuple(name for name in STATE.names or () if name != "ground_slot")
"""A slot means nothing in another manager, or after a removal. It is found again from the ground's id."""

_OWN_FIELDS = tuple(name for name in STATE_FIELDS if name != "epoch")
"""An epoch means something only beside the rest of its world."""


class CharacterState:
    """A character's pose, shape and motion, from `CharacterController.snapshot`. It can be pickled."""

    _data: dict[str, Any]

    @property
    def version(self) -> int:
        """The version of the format that it is pickled in."""
        return self._data["version"]

    def __reduce__(self) -> tuple[Any, ...]:
        return CharacterState, (), self._data

    def __setstate__(self, data: dict[str, Any]) -> None:
        self._data = stored.require_version(data)

    @classmethod
    def _of(cls, character: Any) -> CharacterState:
        state = cls()
        state._data = {
            "version": stored.FORMAT_VERSION,
            "position": tuple(character.position),
            "rotation": tuple(character.rotation),
            "shape": stored.to_sizes(character.shape),
            "last_ground": int(character._bodies.rows["ground"][character._slot]),
            "state": stored.to_columns(character._states, _OWN_FIELDS),
        }
        return state

    def _put_into(self, character: Any) -> None:
        scene, data = character._managed(), self._data
        shape = character._allowed(stored.from_sizes(data["shape"]))
        rotation = np.array([as_rotation("the state's rotation", data["rotation"])])
        character._set_poses(SET_ROTATIONS, character._slots, rotation)
        if shape != character.shape:
            character.shape = shape
        character.position = data["position"]
        state = stored.from_columns(data["state"], STATE)
        state["epoch"] = scene.world.epoch
        character._use_states(state)
        ground = scene.find(int(state["ground_id"][0]) or data["last_ground"])
        state["ground_slot"] = 0 if ground is None else ground._slot
        character._bodies.rows["ground"][character._slot] = data["last_ground"]
        character._hits = b""
        character._mark_ground()


CharacterState.__module__ = "surefoot"  # pickles name the class, so they must not name a private module
