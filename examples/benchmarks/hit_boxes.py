"""Characters that carry hit boxes, beside the same characters without them."""

from collections.abc import Iterator
from functools import partial

import agreement
import numpy as np
from measuring import Settings, Work, race
from scenes import CAPSULE, DT, Floats, manager_with
from table import Row, Within, against, scaled
from walking import FRAMES, wandering_on

import surefoot as sf

CHARACTERS = 16
HIT_BOXES = 4
"""Their layer."""

BONES = [
    (0, 0.7, 0),
    (0, 0.3, 0),
    (0, -0.1, 0),
    (0.25, 0.3, 0),
    (-0.25, 0.3, 0),
    (0.12, -0.55, 0),
    (-0.12, -0.55, 0),
]


def walk(level: sf.Mesh, starts: Floats, velocities: Floats, armed: bool) -> Work:
    """If `armed`, each has a child for each bone, and a ray is shot at the first one's head in every frame."""
    manager, limb = manager_with(level), sf.Sphere(0.12)
    players = [manager.add(sf.CharacterController(CAPSULE, position=at, layer=2, mask=1)) for at in starts]
    for player in players if armed else ():
        for bone in BONES:
            manager.add(
                sf.CollisionComponent(limb, parent=player, local_position=bone, layer=HIT_BOXES, mask=0)
            )
    for player in players:
        player.move((0, 0, 0), DT)
    frames = [[tuple(velocity) for velocity in frame] for frame in velocities.tolist()]

    def work() -> Floats:
        for frame in frames:
            for player, velocity in zip(players, frame, strict=True):
                player.move(velocity, DT)
            if armed and not manager.raycast(
                players[0].position + (0, 1, 0), (0, -1, 0), 0.2, mask=HIT_BOXES
            ):
                raise agreement.Disagreement("a ray missed a hit box")
        return np.array([player.position for player in players])

    return work


def rows(settings: Settings) -> Iterator[Row]:
    for name, level in settings.levels.items():
        task = wandering_on(level, CHARACTERS, 5 * FRAMES)
        trials = {"surefoot": partial(walk, *task, True), "the moves alone": partial(walk, *task, False)}
        seconds, ends = race(trials, settings.repeats)
        work = f"{CHARACTERS} characters with {len(BONES)} hit boxes each, and a ray, on {name}"
        agreement.identical(work, ends)
        yield against("the moves alone", work, "µs a frame", scaled(seconds, 1e6 / (5 * FRAMES)), Within(3))
