"""Build a plan in a manager, run it, and write down what the characters did."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig.generator.plan import (
    CRATES,
    ZERO,
    Block,
    Crate,
    Hull,
    Piece,
    Plan,
    Terrain,
    Vector,
)
from surefoot_conformance.rig.oracle import Floats
from surefoot_conformance.rig.walker import SHAPES, STILL, UP


@dataclass(frozen=True)
class Recording:
    """Arrays by frame and character, in the plan's axes. Row 0 is the start, and row k follows the move of frame k.

    `company` has a third axis, for where all the characters and then all the crates were at that moment. `turns` are
    the characters' rotations, as quaternions; without them none has turned.
    """

    centres: Floats
    grounded: NDArray[np.bool_]
    crushed: NDArray[np.bool_]
    company: Floats
    turns: Floats | None = None


def play(plan: Plan, new_manager: Callable[[], sf.CollisionManager]) -> Recording:
    """In each frame the movers go first, then `update`, then the characters in their order."""
    lean, count = Rotation.from_rotvec(plan.lean, degrees=True), len(plan.characters)
    with new_manager() as manager:
        for piece in plan.still:
            manager.add(_component(piece, plan.form, lean))
        movers = [_add_mover(manager, block, plan, lean) for block in plan.movers]
        crates = [manager.add(_crate(crate, lean)) for crate in plan.crates]
        move = (_add_crowd if plan.company == "crowd" else _add_controllers)(manager, plan, lean, crates)
        starts = lean.apply([one.centre for one in plan.characters] + [one.centre for one in plan.crates])
        rows = np.zeros((plan.frames + 1, count, 9 + starts.size))
        rows[0, :, :3], rows[0, :, 5:9], rows[0, :, 9:] = starts[:count], lean.as_quat(), starts.ravel()
        jumps, no_jumps = [one.jump for one in plan.characters], [0.0] * count
        if plan.settles:
            rows[0] = move([STILL] * count, no_jumps)
        for frame, velocities in enumerate((plan.velocities() @ lean.as_matrix().T).tolist(), 1):
            for advance in movers:
                advance(frame)
            manager.update(1 / plan.rate)
            rows[frame] = move(velocities, jumps if frame % plan.leg == plan.leg // 2 else no_jumps)
    back, turns = lean.as_matrix(), lean.inv() * Rotation.from_quat(rows[..., 5:9].reshape(-1, 4))
    return Recording(
        rows[..., :3] @ back,
        rows[..., 3] > 0,
        rows[..., 4] > 0,
        rows[..., 9:].reshape(*rows.shape[:2], -1, 3) @ back,
        turns.as_quat().reshape(-1, count, 4),
    )


def _pose(lean: Rotation, centre: Any = ZERO, tilt: Vector = ZERO) -> dict[str, Any]:
    rotation = lean * Rotation.from_rotvec(tilt, degrees=True)
    return {"position": lean.apply(centre), "rotation": rotation.as_quat()}


def _component(piece: Piece, form: str, lean: Rotation) -> sf.CollisionComponent:
    belt = lean.apply(piece.belt if isinstance(piece, Block) else ZERO)
    if form == "primitives":
        if isinstance(piece, Block):
            pose = _pose(lean, piece.centre, piece.tilt)
            return sf.BoxCollisionComponent(piece.half, **pose, surface_velocity=belt)
        if isinstance(piece, Terrain):
            return sf.CollisionComponent(
                sf.Heightfield(piece.heights(), piece.cell), **_pose(lean, piece.corner)
            )
        if isinstance(piece, Hull) and len(piece.points) > 3:
            return sf.CollisionComponent(sf.ConvexHull(piece.points), **_pose(lean))
    vertices = lean.apply(piece.triangles().reshape(-1, 3))
    mesh = sf.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
    return sf.CollisionComponent(mesh, surface_velocity=belt)


def _crate(crate: Crate, lean: Rotation) -> sf.CollisionComponent:
    return sf.BoxCollisionComponent(crate.half, **_pose(lean, crate.centre), layer=CRATES)


def _add_mover(
    manager: sf.CollisionManager, block: Block, plan: Plan, lean: Rotation
) -> Callable[[int], None]:
    """Returns what gives the block its pose for a frame."""
    body = manager.add(_component(block, "primitives", lean))
    rotations, centres = block.poses(plan.times)
    quaternions, centres = (lean * rotations).as_quat(), lean.apply(centres)

    def advance(frame: int) -> None:
        if block.motion and block.motion.timed:
            body.move_to(centres[frame], duration=1 / plan.rate, sweep=False)
        else:
            body.position, body.rotation = centres[frame], quaternions[frame]

    return advance


def _add_controllers(
    manager: sf.CollisionManager, plan: Plan, lean: Rotation, crates: list[sf.CollisionComponent]
) -> Callable[[Any, Any], Any]:
    """Returns what moves them all. That gives each one's centre, flags and rotation, and everyone's centre."""
    options: dict[str, Any] = {"layer": 2, "mask": 1 | CRATES} if plan.company == "alone" else {}
    options["up"] = None if plan.lean == ZERO else lean.apply(UP)
    controllers = [
        manager.add(
            sf.CharacterController(SHAPES[one.shape], **_pose(lean, one.centre), **options, **one.settings)
        )
        for one in plan.characters
    ]

    def move(velocities: Any, jumps: Any) -> Any:
        rows = []
        for one, velocity, jump in zip(controllers, velocities, jumps, strict=True):
            if jump and one.grounded:
                one.jump(jump)
            one.move(velocity, 1 / plan.rate)
            everyone = [part for other in (*controllers, *crates) for part in other.position]
            rows.append((*one.position, one.grounded, one.crushed, *one.rotation, *everyone))
        return rows

    return move


def _add_crowd(
    manager: sf.CollisionManager, plan: Plan, lean: Rotation, crates: list[sf.CollisionComponent]
) -> Callable[[Any, Any], Any]:
    first, centres = plan.characters[0], lean.apply([character.centre for character in plan.characters])
    crowd = manager.add(sf.Crowd(centres, SHAPES[first.shape], collide_members=True, **first.settings))
    if plan.lean != ZERO:
        crowd.up = lean.apply(UP)
        crowd.rotations = lean.as_quat()

    def move(velocities: Any, jumps: Any) -> Any:
        if any(jumps):
            jumping = crowd.grounded & np.greater(jumps, 0)
            crowd.jump(jumping, np.compress(jumping, jumps))
        crowd.move(velocities, 1 / plan.rate)
        everyone = np.append(crowd.positions, [crate.position for crate in crates])
        own = crowd.positions, crowd.grounded, crowd.crushed, crowd.rotations
        return np.column_stack([*own, np.tile(everyone, (len(crowd), 1))])

    return move
