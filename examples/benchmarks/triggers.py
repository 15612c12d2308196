"""Trigger spheres that all move in every frame, with the events of their overlaps."""

from collections.abc import Iterable, Iterator
from typing import Any

import agreement
import numpy as np
import peers
from measuring import Settings, Work, race
from scenes import DT, SPEED, Floats, directions, manager_with
from table import Faster, Row, against, scaled

import surefoot as sf

RADIUS = 0.5
FRAMES = 30
Pair = tuple[int, int]


def bouncing(count: int, frames: int) -> Floats:
    """(1 + frames, count, 3) centres in a cube, as dense as 10,000 are in one of 30 m."""
    random, side = np.random.default_rng(0), 30 * (count / 10_000) ** (1 / 3)
    travel = SPEED * DT * np.arange(1 + frames).reshape(-1, 1, 1) * directions(count, random)
    return side - np.abs((random.uniform(0, side, (count, 3)) + travel) % (2 * side) - side)


def surefoot(paths: Floats) -> Work:
    """The work returns the pairs of its events as an iterator, so that listing them is not timed."""
    manager = manager_with()
    spheres = manager.add_many(sf.Sphere(RADIUS), paths[0], trigger=True)
    frames = [manager.update(DT)]

    def work() -> Iterator[Iterable[int]]:
        for centres in paths[1:]:
            spheres.positions = centres
            frames.append(manager.update(DT))
        ids = (pairs for events in frames for pairs in (events.began, events.ended))
        return (pair for pairs in ids for pair in spheres.index_of(pairs.ravel()).reshape(-1, 2).tolist())

    return work


def rapier(paths: Floats) -> Work:
    import rapier3d as rp

    world, collector = peers.rapier_world(), rp.ChannelEventCollector()
    world.event_handler = collector
    first, *later = ([tuple(centre) for centre in centres] for centres in paths.tolist())
    spheres = [world.colliders.get(world.add_collider(_rapier_sensor(centre))) for centre in first]
    world.detect_collisions()
    frames = [collector.drain_collision_events()]

    def work() -> Iterator[Iterable[int]]:
        for centres in later:
            for sphere, centre in zip(spheres, centres, strict=True):
                sphere.translation = centre
            world.detect_collisions()
            frames.append(collector.drain_collision_events())
        return ((event.collider1.index, event.collider2.index) for events in frames for event in events)

    return work


def _rapier_sensor(centre: tuple[float, ...]) -> Any:
    import rapier3d as rp

    ball = rp.Collider.ball(RADIUS).translation(centre).sensor(True)
    return ball.active_events(rp.ActiveEvents.COLLISION_EVENTS).active_collision_types(
        rp.ActiveCollisionTypes.all()
    )


def still_overlapping(events: Iterable[Iterable[int]]) -> set[Pair]:
    """A pair's events begin and end in turn, so an odd number of them leaves it overlapping."""
    pairs: set[Pair] = set()
    for a, b in events:
        pairs ^= {(min(a, b), max(a, b))}
    return pairs


def rows(settings: Settings) -> Iterator[Row]:
    count = settings.size(10_000)
    paths = bouncing(count, FRAMES)
    trials = settings.entrants({"surefoot": surefoot, "rapier3d": rapier}, paths)
    seconds, answers = race(trials, settings.repeats)
    for name, events in answers.items():
        agreement.true_overlaps(name, still_overlapping(events), paths[-1], RADIUS)
    work, costs = f"{count:,} moving trigger spheres, with events", scaled(seconds, 1e3 / FRAMES)
    yield against("rapier3d", work, "ms a frame", costs, Faster(3), Faster(10))
