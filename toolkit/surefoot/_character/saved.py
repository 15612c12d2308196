"""One character's saved state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot._character import wire
from surefoot._character.drivers.state import STATE
from surefoot._errors import InputError
from surefoot._geometry import checks
from surefoot._geometry.checks import MAX_COORDINATE, MAX_ID
from surefoot._geometry.vectors import Vec3, as_rotation
from surefoot._scene import stored
from surefoot._scene.hierarchy import descendants
from surefoot._scene.scene import Scene
from surefoot._scene.transaction import whole_or_nothing
from surefoot._world.poses import SET_POSITIONS, SET_ROTATIONS

STATE_FIELDS = tuple(name for name in STATE.names or () if name != "ground_slot")
"""A slot means nothing in another manager, or after a removal. It is found again from the ground's id."""

_OWN_FIELDS = tuple(name for name in STATE_FIELDS if name != "epoch")
"""An epoch means something only beside the rest of its world."""

_FASTEST = 1e21
"""No move is short enough to give a reading beyond this."""

_LIMITS = {
    "velocity": _FASTEST, "platform_velocity": _FASTEST, "vertical_speed": _FASTEST, "separation": 1e3,
    "ground_normal": 1.001, "slope": 1.001, "ground_rotation": 1.001, "ground_position": MAX_COORDINATE,
    "ground_point": 4 * MAX_COORDINATE, "carried": 4 * MAX_COORDINATE, "step_offset": 4 * MAX_COORDINATE,
    "ground_id": 2 * MAX_ID, "passing": 2 * MAX_ID, "ahead": 4 * MAX_COORDINATE, "dt": 1.001e3,
}  # fmt: skip

_SAME_PLACE = 1e-3


class CharacterState:
    """A character's pose, shape and motion, from `CharacterController.snapshot` or `Crowd.snapshot`.

    Send it with `to_bytes`. It can be pickled too, but never unpickle what a client has sent.
    """

    _data: dict[str, Any]
    _state: NDArray[Any]

    @property
    def version(self) -> int:
        """The version of the format that it is pickled in."""
        return self._data["version"]

    @property
    def position(self) -> Vec3:
        """Where the character was."""
        return Vec3(*self._data["position"])

    @property
    def velocity(self) -> Vec3:
        """What its last move had achieved, in m/s."""
        return Vec3(*self._state["velocity"][0].tolist())

    @property
    def grounded(self) -> bool:
        """Whether it stood on something."""
        return self._state["grounded"].item()

    def to_bytes(self) -> bytes:
        """At most 256 bytes, with a version and a checksum. Position and shape are always exact."""
        return wire.pack(self._data, self._state[0])

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> CharacterState:
        """Read what `to_bytes` gave. Any other data raises an `InputError`, so it is safe on what a stranger sent."""
        if not isinstance(data, (bytes, bytearray, memoryview)):
            raise checks.refuse("data", "bytes", data)
        if (size := memoryview(data).nbytes) > wire.MAX_BYTES:
            raise InputError(f"data has {size:,} bytes, and a character's state has at most {wire.MAX_BYTES}")
        fields, state = wire.unpack(bytes(data))
        try:
            require_sound(state)
            checks.vector("position", fields["position"])
            require_unit("rotation", np.array([fields["rotation"]]))
            stored.from_sizes(fields["shape"])
        except InputError as error:
            raise InputError(f"data is damaged: {error}") from None
        return cls._made({"version": stored.FORMAT_VERSION, **fields}, state)

    def __reduce__(self) -> tuple[Any, ...]:
        return CharacterState, (), self._data | {"state": stored.to_columns(self._state, _OWN_FIELDS)}

    def __setstate__(self, data: dict[str, Any]) -> None:
        self._data = dict(stored.require_version(data))
        self._state = stored.from_columns(self._data.pop("state"), STATE)

    @classmethod
    def _made(cls, data: dict[str, Any], row: NDArray[Any]) -> CharacterState:
        state = cls()
        state._data, state._state = data, row
        return state


CharacterState.__module__ = "surefoot"  # pickles name the class, so they must not name a private module


def require_sound(states: NDArray[Any]) -> None:
    """Refuse rows of `STATE` that no move could have left."""
    for name, limit in _LIMITS.items():
        if not (np.abs(states[name]) <= limit).all():
            raise InputError(f"a character's {name} must be finite and within ±{limit:g}")
    if (states["separation"] > 0).any() or min(
        states[n].min(initial=0) for n in ("ground_triangle", "ground_part")
    ) < 0:
        raise InputError("a character's separation, triangle or part has the wrong sign")
    require_unit("a character's ground_rotation", states["ground_rotation"][states["ground_id"] != 0])


def require_unit(name: str, rotations: NDArray[Any]) -> None:
    if not (
        (np.abs(rotations) <= 1.001).all() and (np.abs(np.square(rotations).sum(axis=1) - 1) <= 1e-5).all()
    ):
        raise InputError(f"{name} must be a finite unit quaternion")


def states_of(character: Any, members: Sequence[int]) -> list[CharacterState]:
    """The state of each of these members of a crowd, or of a lone character's member 0."""
    scene, shape, states = character._scene, stored.to_sizes(character.shape), []
    for member in members:
        row, state = (
            character._bodies.rows[character._slots[member]],
            character._states[member : member + 1].copy(),
        )
        ground = _ground_of(scene, state) if scene is not None else None
        data = {
            "version": stored.FORMAT_VERSION,
            "position": tuple(row["position"].tolist()),
            "rotation": tuple(row["rotation"].tolist()),
            "shape": shape,
            "last_ground": int(row["ground"]),
            "ground_birth": ground and tuple(ground._birth),
        }
        states.append(CharacterState._made(data, state))
    return states


def put_states(character: Any, members: NDArray[np.intp], states: Sequence[Any]) -> None:
    """Give each of these members its state. All are checked before any is changed."""
    scene = character._managed()
    for state in states:
        if not (isinstance(state, CharacterState) and vars(state)):
            raise checks.refuse("state", "what a character's snapshot() returned", state)
    if not states:
        return
    shapes = [character._allowed(stored.from_sizes(state._data["shape"])) for state in states]
    if not character._single and (other := next((s for s in shapes if s != character.shape), None)):
        raise InputError(
            f"state is of a {other!r}, and the members of this crowd are each a {character.shape!r}"
        )
    positions = np.array([checks.vector("the state's position", state._data["position"]) for state in states])
    rotations = np.array([as_rotation("the state's rotation", state._data["rotation"]) for state in states])
    rows = np.concatenate([state._state for state in states], dtype=STATE)
    rows["epoch"], rows["ground_slot"] = (
        scene.world.epoch,
        [_ground_slot_for(scene, state) for state in states],
    )

    def change() -> None:
        if shapes[0] != character.shape:
            character.shape = shapes[0]
        slots = character._slots[members]
        character._set_poses(SET_ROTATIONS, slots, rotations)
        character._set_poses(SET_POSITIONS, slots, positions)
        character._use_states(character._states.copy())
        character._states[members], character._hits = rows, b""
        scene.world.bodies.rows["ground"][slots] = [state._data["last_ground"] for state in states]
        scene.timed.pop(character._key)
        character._mark_ground()

    whole_or_nothing(scene, descendants([character]), change, alters_rows=True)


def _ground_of(scene: Scene, state: NDArray[Any]) -> Any:
    """The component or group that a character stands on."""
    rows, slot = scene.world.bodies.rows, state["ground_slot"].item()
    is_there = slot < len(rows) and rows["id"][slot] == state["ground_id"].item() != 0
    return scene.owners[rows["owner"].item(slot)] if is_there else None


def _ground_slot_for(scene: Scene, state: CharacterState) -> int:
    """The next move carries a character as far as its ground has gone, so that must be the same ground."""
    row, birth = state._state[0], state._data.get("ground_birth")
    ground: Any = scene.find(int(row["ground_id"]) or state._data["last_ground"])
    if ground is None:
        return 0
    own_birth = getattr(ground, "group", ground)._birth
    if birth is not None and tuple(birth) != own_birth:
        gap = np.abs(
            np.array([*ground.position, *ground.rotation])
            - [*row["ground_position"], *row["ground_rotation"]]
        )
        has_moved = scene.world.history["epoch"][ground._slot] != 0
        if gap.max() > _SAME_PLACE and not (has_moved and birth[0] == own_birth.make):
            raise InputError(
                f"state stands on a component with id {ground.id} at {tuple(row['ground_position'].tolist())}, which "
                f"differs from this manager's {ground!r}: build both by the same calls, or give ids with add(id=)"
            )
    return ground._slot
