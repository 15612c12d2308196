"""Snapshots and views of the past, in a world with many still props beside one with few."""

from collections.abc import Iterator
from functools import partial

import agreement
import numpy as np
from measuring import Settings, Work, race_again, timed, weighed
from scenes import CAPSULE, DT
from table import Row, Within, against, scaled

import surefoot as sf

PLAYERS, FEW, DELAY, TICKS, KEPT = 16, 20, 6, 200, 600
PROP = sf.Box((0.3, 0.3, 0.3))


class Server:
    """Players walk in circles, clear of the props, and in each tick a shot is fired at where one of them was."""

    def __init__(self, props: int) -> None:
        self.manager = manager = sf.CollisionManager(threads=1)
        manager.add(sf.BoxCollisionComponent((500, 0.5, 500), position=(0, -0.5, 0)))
        for k in range(props):
            manager.add(sf.CollisionComponent(PROP, position=(2 * (k % 150), 0.3, 10 + 2 * (k // 150))))
        self.players = [
            manager.add(sf.CharacterController(CAPSULE, position=(5 * k, 1, 0))) for k in range(PLAYERS)
        ]
        self.history: list[tuple[sf.Snapshot, sf.Vec3]] = []
        self.run(2 * DELAY)

    def run(self, ticks: int) -> None:
        for _ in range(ticks):
            angle = len(self.history) / 10
            for player in self.players:
                player.move((5 * np.cos(angle), 0, 5 * np.sin(angle)), DT)
            self.manager.update(DT)
            self.history.append((self.manager.snapshot(), self.players[0].position))
            then, place = self.history[-DELAY:][0]
            hit = self.manager.at(then).raycast(place + (0, 5, 0), (0, -1, 0))
            if hit is None or abs(hit.distance - (5 - CAPSULE.height / 2)) > 1e-9:
                raise agreement.Disagreement("a shot into the past missed")


def ticking(props: int) -> Work:
    return partial(Server(props).run, TICKS)


def restoring(groups: int) -> Work:
    """Each restore brings all the groups back."""
    manager = sf.CollisionManager(threads=1)
    empty = manager.snapshot()
    for k in range(groups):
        manager.add_many(PROP, [(k, 0, 0), (k, 1, 0)])
    full = manager.snapshot()
    return lambda: (manager.restore(empty), manager.restore(full))


def rows(settings: Settings) -> Iterator[Row]:
    many, few = settings.size(20_000), f"among {FEW}"
    seconds, _ = race_again(
        {"surefoot": partial(ticking, many), few: partial(ticking, FEW)}, settings.repeats
    )
    work = f"A tick of {PLAYERS} players, with a snapshot and a shot into the past, among {many:,} props"
    yield against(few, work, "µs", scaled(seconds, 1e6 / TICKS), Within(2))

    kept = settings.size(KEPT)
    sizes = {name: weighed(partial(Server(n).run, kept))[0] for name, n in (("surefoot", many), (few, FEW))}
    yield against(few, f"{kept} kept snapshots of that world", "MB", scaled(sizes, 1e-6), Within(2))

    groups = settings.size(8000)
    costs = {
        name: timed(restoring(n))[0] / n
        for name, n in (("surefoot", groups), ("a tenth", max(groups // 10, 1)))
    }
    work = f"Restoring {groups:,} groups away and back"
    yield against("a tenth", work, "µs a group", scaled(costs, 1e6), Within(1.5))
