"""Many timed moves in each `update`, beside as many members of a crowd."""

import math
from collections.abc import Iterator
from functools import partial

import agreement
import numpy as np
from measuring import Settings, Work, race
from scenes import DT, Floats, directions, manager_with
from table import Row, Within, against, scaled
from walking import FRAMES, surefoot_crowd, wandering_on

import surefoot as sf

SPACING = 3.0


def paths_over(level: sf.Mesh, count: int) -> tuple[Floats, Floats]:
    """The starts and ends of moves of 1 m, on a grid over the level."""
    across, along = np.divmod(np.arange(count), math.ceil(math.sqrt(count)))
    corner = (level.vertices[:, 0].min(), level.vertices[:, 1].max() + 2, level.vertices[:, 2].min())
    starts = SPACING * np.column_stack([across, np.zeros(count), along]) + corner
    return starts, starts + directions(count, np.random.default_rng(0))


def surefoot_timed(level: sf.Mesh, starts: Floats, ends: Floats, sweep: bool) -> Work:
    """A ray in each frame makes the backend take the new poses, as it does those of a crowd."""
    manager, shape = manager_with(level), sf.Box((0.4, 0.1, 0.4))
    movers = [manager.add(sf.CollisionComponent(shape, position=start)) for start in starts]
    for mover, end in zip(movers, ends, strict=True):
        mover.move_to(end, duration=FRAMES * DT, sweep=sweep)
    manager.raycast(starts[0], (0, 1, 0))

    def work() -> list[sf.Vec3]:
        for _ in range(FRAMES):
            manager.update(DT)
            manager.raycast(starts[0], (0, 1, 0))
        return [mover.position for mover in movers]

    return work


def rows(settings: Settings) -> Iterator[Row]:
    count = settings.size(1000)
    for name, level in settings.levels.items():
        starts, ends = paths_over(level, count)
        for kind, sweep in (("unswept", False), ("swept", True)):
            work = f"{count:,} {kind} timed moves over {name}"
            trials = {
                "surefoot": partial(surefoot_timed, level, starts, ends, sweep),
                "a crowd": partial(surefoot_crowd, *wandering_on(level, count)),
            }
            seconds, answers = race(trials, settings.repeats)
            agreement.identical(work, {"their targets": ends, "their ends": answers["surefoot"]})
            yield against("a crowd", work, "µs a move", scaled(seconds, 1e6 / (count * FRAMES)), Within(2))
