"""Many instances of one mesh, each at its own scale, beside the same instances unscaled."""

from collections.abc import Iterator

import agreement
import numpy as np
from measuring import Settings, Work, race, race_again, weighed
from scenes import CAPSULE, Floats, manager_with, terrain
from table import Row, Within

import surefoot as sf

INSTANCES, QUERIES = 500, 20_000
ROCK = terrain(2_000)
SPACING = 40.0
CHECKED = 10
"""So many instances are compared with baked copies."""


def placed(components: list[sf.CollisionComponent]) -> sf.CollisionManager:
    manager = manager_with()
    for component in components:
        manager.add(component)
    manager.raycast((1, 20, 1), (0, -1, 0))
    return manager


def instanced(scales: Floats) -> sf.CollisionManager:
    return placed(
        [
            sf.CollisionComponent(ROCK, position=(SPACING * k, 0, 0), scale=scale)
            for k, scale in enumerate(scales.tolist())
        ]
    )


def unscaled(scales: Floats) -> sf.CollisionManager:
    return placed([sf.CollisionComponent(ROCK, position=(SPACING * k, 0, 0)) for k in range(len(scales))])


def baked(scales: Floats) -> sf.CollisionManager:
    meshes = [sf.Mesh(ROCK.vertices * scale, ROCK.faces) for scale in scales]
    return placed(
        [sf.CollisionComponent(mesh, position=(SPACING * k, 0, 0)) for k, mesh in enumerate(meshes)]
    )


def casts(manager: sf.CollisionManager, instances: int, count: int) -> Work:
    """Rays and capsules that come down on the instances, at any of their scales."""
    random = np.random.default_rng(1)
    starts = random.uniform((1, 20, 1), (7, 20, 7), (count, 3))
    starts[:, 0] += SPACING * random.integers(instances, size=count)
    ends = starts - (0, 40, 0)
    return lambda: np.append(
        manager.raycast_many(starts, (0, -1, 0)).distance, manager.sweep_many(CAPSULE, starts, ends).distance
    )


def rows(settings: Settings) -> Iterator[Row]:
    count, queries = settings.size(INSTANCES), settings.size(QUERIES)
    scales = 2 ** np.random.default_rng(0).uniform(-1, 1, (count, 3))
    found, expected = (casts(build(scales[:CHECKED]), CHECKED, queries)() for build in (instanced, baked))
    agreement.same_distances("casts at scaled instances", expected, {"surefoot": found}, 1e-6)

    def row(work: str, unit: str, figures: dict[str, float], factor: float, must: Within) -> Row:
        return Row(work, unit, figures["scaled"] * factor, "unscaled", figures["unscaled"] * factor, must)

    builders, work = {"scaled": instanced, "unscaled": unscaled}, f"{count} scaled instances of one mesh"
    adding = {name: lambda build=build: lambda: build(scales) for name, build in builders.items()}
    yield row(f"Adding {work}", "ms", race(adding, 3 * settings.repeats)[0], 1e3, Within(1.5))
    casting = {
        name: lambda build=build: casts(build(scales), count, queries) for name, build in builders.items()
    }
    seconds, _ = race_again(casting, settings.repeats)
    yield row(f"A ray and a sweep at {work}", "µs", seconds, 1e6 / queries, Within(1.5))
    kept = {name: float(weighed(set_up())[0]) for name, set_up in adding.items()}
    yield row(f"Kept for {work}", "MB", kept, 1e-6, Within(1.5))
