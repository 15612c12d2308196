"""Build a plan in a manager, run it, and write down what the characters did."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig.generator.plan import Block, Hull, Piece, Plan, Terrain
from surefoot_conformance.rig.oracle import Floats
from surefoot_conformance.rig.walker import SHAPES, STILL


@dataclass(frozen=True)
class Recording:
    """Arrays by frame and character. Row 0 is the start, and row k is read right after the move of frame k.

    `company` has a third axis, for where all the characters were at that moment.
    """

    centres: Floats
    grounded: NDArray[np.bool_]
    crushed: NDArray[np.bool_]
    company: Floats


def play(plan: Plan, new_manager: Callable[[], sf.CollisionManager]) -> Recording:
    """In each frame the movers go first, then `update`, then the characters in their order."""
    with new_manager() as manager:
        for piece in plan.still:
            manager.add(_component(piece, plan.form))
        movers = [_add_mover(manager, block, plan) for block in plan.movers]
        move = (_add_crowd if plan.company == "crowd" else _add_controllers)(manager, plan)
        rows = np.zeros((plan.frames + 1, len(plan.characters), 5 + 3 * len(plan.characters)))
        rows[0, :, :3] = [character.centre for character in plan.characters]
        rows[0, :, 5:] = rows[0, :, :3].ravel()
        if plan.settles:
            rows[0] = move([STILL] * len(plan.characters))
        for frame, velocities in enumerate(plan.velocities().tolist(), 1):
            for advance in movers:
                advance(frame)
            manager.update(1 / plan.rate)
            rows[frame] = move(velocities)
    return Recording(
        rows[..., :3], rows[..., 3] > 0, rows[..., 4] > 0, rows[..., 5:].reshape(*rows.shape[:2], -1, 3)
    )


def _component(piece: Piece, form: str) -> sf.CollisionComponent:
    if form == "primitives":
        if isinstance(piece, Block):
            rotation = Rotation.from_rotvec(piece.tilt, degrees=True).as_quat()
            return sf.BoxCollisionComponent(piece.half, position=piece.centre, rotation=rotation)
        if isinstance(piece, Terrain):
            return sf.CollisionComponent(sf.Heightfield(piece.heights(), piece.cell), position=piece.corner)
        if isinstance(piece, Hull) and len(piece.points) > 3:
            return sf.CollisionComponent(sf.ConvexHull(piece.points))
    vertices = piece.triangles().reshape(-1, 3)
    return sf.CollisionComponent(sf.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3)))


def _add_mover(manager: sf.CollisionManager, block: Block, plan: Plan) -> Callable[[int], None]:
    """Returns what gives the block its pose for a frame."""
    body = manager.add(_component(block, "primitives"))
    rotations, centres = block.poses(plan.times)
    quaternions = rotations.as_quat()

    def advance(frame: int) -> None:
        if block.motion and block.motion.timed:
            body.move_to(centres[frame], duration=1 / plan.rate, sweep=False)
        else:
            body.position, body.rotation = centres[frame], quaternions[frame]

    return advance


def _add_controllers(manager: sf.CollisionManager, plan: Plan) -> Callable[[Any], Any]:
    """Returns what moves them all, and gives each one's centre, `grounded` and `crushed`, and everyone's centre."""
    layers: dict[str, Any] = {"layer": 2, "mask": 1} if plan.company == "alone" else {}
    controllers = [
        manager.add(sf.CharacterController(SHAPES[one.shape], position=one.centre, **layers, **one.settings))
        for one in plan.characters
    ]

    def move(velocities: Any) -> Any:
        rows = []
        for controller, velocity in zip(controllers, velocities, strict=True):
            controller.move(velocity, 1 / plan.rate)
            everyone = [part for other in controllers for part in other.position]
            rows.append((*controller.position, controller.grounded, controller.crushed, *everyone))
        return rows

    return move


def _add_crowd(manager: sf.CollisionManager, plan: Plan) -> Callable[[Any], Any]:
    first, centres = plan.characters[0], [character.centre for character in plan.characters]
    crowd = manager.add(sf.Crowd(centres, SHAPES[first.shape], collide_members=True, **first.settings))

    def move(velocities: Any) -> Any:
        crowd.move(velocities, 1 / plan.rate)
        return np.column_stack(
            [
                crowd.positions,
                crowd.grounded,
                crowd.crushed,
                np.tile(crowd.positions.ravel(), (len(crowd), 1)),
            ]
        )

    return move
