"""Large batches on two threads beside one. These alone are in wall-clock time, and need two idle cores."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import agreement
import casting
import walking
from measuring import Settings, Trial, Work, race, race_again
from scenes import TERRAIN_TRIANGLES, terrain
from table import AtMost, Faster, Row, scaled

FRAMES = 30
ONE, TWO = "one thread", "two threads"


def rows(settings: Settings) -> Iterator[Row]:
    count = settings.size(10_000)
    for name, level in settings.levels.items():
        trials = _both(walking.surefoot_crowd, walking.wandering_on(level, count, FRAMES))
        seconds, ends = race(trials, settings.repeats, time.perf_counter)
        agreement.identical(f"a crowd on {name}", ends)
        costs, work = scaled(seconds, 1e3 / FRAMES), f"Two threads: a crowd of {count:,} on {name}"
        yield Row(work, "ms a frame, wall clock", costs[TWO], ONE, costs[ONE], Faster(1.6), AtMost(16.7))
    ground = terrain(settings.size(TERRAIN_TRIANGLES))
    for kind, contender, count in (
        ("rays", casting.surefoot_rays, settings.size(casting.RAYS)),
        ("sweeps", casting.surefoot_sweeps, settings.size(casting.SWEEPS)),
    ):
        trials = _both(contender, casting.aimed_at(ground, count))
        seconds, distances = race_again(trials, settings.repeats, time.perf_counter)
        agreement.identical(kind, distances)
        costs = scaled(seconds, 1e3)
        yield Row(f"Two threads: {count:,} {kind}", "ms, wall clock", costs[TWO], ONE, costs[ONE])


def _both(contender: Callable[..., Work], task: tuple[Any, ...]) -> dict[str, Trial]:
    return {ONE: partial(contender, *task, threads=1), TWO: partial(contender, *task, threads=2)}
