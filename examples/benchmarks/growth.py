"""Time and memory at ten times the size, and the orders of insertion that break a naive tree."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import agreement
import building
import casting
import numpy as np
import triggers
import walking
from measuring import Settings, Work, race, timed, weighed
from scenes import DT, Floats, directions, manager_with, scattered, terrain
from table import Row, Within

import surefoot as sf

LINEAR = Within(12.5)
"""Ten times the job. A tree costs n log n, which is a quarter more from 10,000 to 100,000."""

STEADY = Within(2)
"""The same job in ten times the world: a deeper tree and colder caches, where a rebuild would cost tenfold."""

LONGER = Within(2.7)
"""The same rays across ten times the volume: 2.15 times as far, in a tree a quarter deeper."""

CRATE = sf.Box((0.5, 0.5, 0.5))
MEGABYTE = 1e6
FRAMES = 10


class Cost(NamedTuple):
    of: str
    unit: str
    figure: float
    limit: Within


def characters(count: int) -> Iterator[Cost]:
    task = walking.wandering_on(terrain(50_000), count, FRAMES)
    yield from _frames_and_memory(partial(walking.surefoot_crowd, *task))


def movers(count: int) -> Iterator[Cost]:
    yield from _frames_and_memory(partial(triggers.surefoot, triggers.bouncing(count, FRAMES)))


def _frames_and_memory(set_up: Callable[[], Work]) -> Iterator[Cost]:
    seconds, _ = race({"surefoot": set_up}, 2)
    yield Cost("a frame", "ms", seconds["surefoot"] * 1e3 / FRAMES, LINEAR)
    yield Cost("memory", "MB", weighed(set_up)[0] / MEGABYTE, LINEAR)


def resting(count: int) -> Iterator[Cost]:
    random = np.random.default_rng(0)
    centres, side = scattered(count, random)
    yield Cost("memory", "MB", weighed(lambda: _crates_at(centres))[0] / MEGABYTE, LINEAR)
    seconds, manager = timed(lambda: _crates_at(centres))
    yield Cost("adding them all", "s", seconds, LINEAR)
    places = random.uniform(0, side, (100, 3))
    yield Cost("a frame with 100 moving", "µs", _best(_drifting(manager, places)) * 1e6, STEADY)
    yield Cost("a long ray", "µs", _seconds_per_long_ray(manager, side, random) * 1e6, LONGER)
    yield Cost("moving one platform", "µs", _best(_riding(manager, places[0])) * 1e6, STEADY)
    # The slowest call counts too: a table that grows or a tree that is rebuilt stalls a single frame.
    additions = [timed(partial(_add_one, manager, place))[0] for place in places]
    yield Cost("adding one more", "µs", float(np.median(additions)) * 1e6, STEADY)
    yield Cost("adding one more, slowest of 100", "µs", max(additions) * 1e6, STEADY)


def _crates_at(centres: Floats) -> sf.CollisionManager:
    manager = manager_with()
    for centre in centres.tolist():
        manager.add(sf.CollisionComponent(CRATE, position=centre))
    manager.update(DT)
    return manager


def _add_one(manager: sf.CollisionManager, place: Floats) -> None:
    manager.add(sf.CollisionComponent(CRATE, position=place))
    manager.update(DT)


def _drifting(manager: sf.CollisionManager, places: Floats) -> Work:
    spheres = manager.add_many(sf.Sphere(0.5), places, trigger=True)

    def frame() -> None:
        spheres.positions = spheres.positions + 0.05
        manager.update(DT)

    return frame


def _riding(manager: sf.CollisionManager, place: Floats) -> Work:
    platform = manager.add(sf.BoxCollisionComponent((2, 0.2, 2), position=place))

    def frame() -> None:
        platform.position += (0.05, 0, 0)
        manager.update(DT)

    return frame


def _seconds_per_long_ray(manager: sf.CollisionManager, side: float, random: np.random.Generator) -> float:
    headings = directions(500, random)
    origins = random.uniform(0, side, headings.shape) - 2 * side * headings
    return _best(lambda: manager.raycast_many(origins, headings), calls=1) / len(origins)


def triangles(count: int) -> Iterator[Cost]:
    ground = terrain(count)
    # Built once and timed under the scale, which costs little when the allocations are few and large.
    kept, peak, (seconds, (manager, _)) = weighed(lambda: timed(partial(building.first_ray, ground)))
    yield Cost("to the first ray", "s", seconds, LINEAR)
    yield Cost("memory", "MB", kept / MEGABYTE, LINEAR)
    yield Cost("most memory while building", "MB", peak / MEGABYTE, LINEAR)
    # As many rays for each triangle at both sizes, so that they share as much of the cache.
    _, origins, headings = casting.aimed_at(ground, max(count // 100, 100))
    seconds = _best(lambda: manager.raycast_many(origins, headings), calls=1)
    yield Cost("a ray", "ns", seconds * 1e9 / len(origins), STEADY)


def in_a_line(count: int) -> Iterator[Cost]:
    """An update after each addition keeps the backend from sorting them out in one batch."""
    centres, manager = np.arange(count).reshape(-1, 1) * np.array([2.0, 0, 0]), manager_with()
    yield Cost("adding them all", "s", timed(lambda: [_add_one(manager, at) for at in centres])[0], LINEAR)
    probe = partial(manager.raycast_many, centres + (0, 5, 0), building.DOWN)
    agreement.same_distances("boxes in a line", np.full(count, 4.5), {"surefoot": probe().distance}, 1e-9)
    yield Cost("a ray", "ns", _best(probe, calls=1) * 1e9 / count, STEADY)


def in_a_pile(count: int) -> Iterator[Cost]:
    seconds, manager = timed(lambda: _crates_at(np.zeros((count, 3))))
    yield Cost("adding them all", "s", seconds, LINEAR)
    through = partial(manager.overlap_many, CRATE, [(0.1, 0.1, 0.1)])
    agreement.identical("boxes in a pile", {"those found": len(through()), "those added": count})
    yield Cost("finding them all", "ms", _best(through, calls=1) * 1e3, LINEAR)
    yield Cost("adding one more", "µs", _best(partial(_add_one, manager, np.zeros(3))) * 1e6, STEADY)


def _best(work: Work, calls: int = 20) -> float:
    """The mean seconds of a call, in the best of three rounds."""
    return min(timed(lambda: [work() for _ in range(calls)])[0] for _ in range(3)) / calls


CASES: dict[str, tuple[Callable[[int], Iterator[Cost]], int]] = {
    "characters": (characters, 1000),
    "movers at one density": (movers, 10_000),
    "resting components": (resting, 10_000),
    "triangles": (triangles, 1_000_000),
    "boxes added in sorted order": (in_a_line, 2000),
    "identical boxes in a pile": (in_a_pile, 10_000),
}


def rows(settings: Settings) -> Iterator[Row]:
    for name, (case, full) in CASES.items():
        count = settings.size(full)
        list(case(min(count, 100)))  # loads the kernels
        for small, large in zip(list(case(count)), case(10 * count), strict=True):
            work = f"{10 * count:,} {name}: {large.of}"
            yield Row(work, large.unit, large.figure, "a tenth of the size", small.figure, large.limit)
