"""The compiled BVH beside the example plugin's grid and octree, all over the native narrowphase.

Those two are plain Python, written to be read, so the ratios measure the language as much as the structure.
"""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import agreement
import numpy as np
from measuring import Settings, timed
from scenes import DT, directions, scattered
from table import Row

import surefoot as sf

PLUGIN = Path(__file__).resolve().parents[1] / "grid_plugin"
BALL = sf.Sphere(1.0)


def example_plugin() -> Any:
    """It comes from the folder beside this one, unless it is installed."""
    sys.path.append(str(PLUGIN))
    try:
        return importlib.import_module("surefoot_grid")
    finally:
        sys.path.pop()


def jobs(broadphase: Any, count: int) -> dict[str, tuple[float, Any]]:
    """The seconds and the answer of each job in one world."""
    random, some = np.random.default_rng(0), count // 10
    centres, _ = scattered(count, random)
    headings = directions(some, random)
    with sf.CollisionManager(broadphase=broadphase, narrowphase="native", threads=1) as manager:
        manager.add_many(BALL, centres[some:])
        movers = manager.add_many(BALL, centres[:some], trigger=True)

        def move() -> Any:
            movers.positions = centres[:some] + 0.1 * headings
            return manager.update(DT).began

        return {
            "the first frame": timed(lambda: manager.update(DT).began),
            f"a frame with {some:,} moving": timed(move),
            f"{some:,} overlap queries": timed(lambda: manager.overlap_many(BALL, centres[:some])),
            f"{some:,} rays of 50 m": timed(lambda: manager.raycast_many(centres[:some], headings, 50).id),
        }


def rows(settings: Settings) -> Iterator[Row]:
    plugin, count = example_plugin(), settings.size(10_000)
    contenders = {"BVH": "native", "grid (plain Python)": plugin.grid, "octree (plain Python)": plugin.octree}
    jobs("native", count)  # loads the kernels, some of which only large batches use
    runs = {name: jobs(broadphase, count) for name, broadphase in contenders.items()}
    for job, (ours, _) in runs["BVH"].items():
        agreement.identical(job, {name: run[job][1] for name, run in runs.items()})
        for name in list(runs)[1:]:
            yield Row(f"BVH of {count:,} objects: {job}", "ms", ours * 1e3, name, runs[name][job][0] * 1e3)
