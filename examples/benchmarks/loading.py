"""Time `load_mesh` on a large OBJ beside plain trimesh, and at a tenth of the size to show how cost grows.

python examples/benchmarks/loading.py [--triangles 1000000] [--repeats 3]
"""

import argparse
import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from measuring import terrain

import surefoot as sf

LOADERS: dict[str, Callable[[Path], Any]] = {
    "surefoot": sf.load_mesh,
    # Without processing or materials, which is trimesh at its fastest.
    "trimesh": lambda path: trimesh.load_mesh(path, process=False, skip_materials=True),
}


def write_terrain(path: Path, triangles: int) -> int:
    """Write rolling ground of about so many triangles, and return their number."""
    ground = terrain(triangles)
    with path.open("w") as file:
        np.savetxt(file, ground.vertices, "v %.6f %.6f %.6f")
        np.savetxt(file, ground.faces + 1, "f %d %d %d")
    return len(ground.faces)


def best_seconds(path: Path, triangles: int, repeats: int) -> dict[str, float]:
    """The least CPU time of each loader. They take turns, so that a busy spell slows both."""
    best = dict.fromkeys(LOADERS, math.inf)
    for _ in range(repeats):
        for name, load in LOADERS.items():
            start = time.process_time()
            mesh = load(path)
            best[name] = min(best[name], time.process_time() - start)
            if len(mesh.faces) != triangles:
                raise SystemExit(f"{name} read {len(mesh.faces)} triangles of {triangles}")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description="Time load_mesh on a large OBJ beside plain trimesh.")
    parser.add_argument("--triangles", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if min(options.triangles, options.repeats) < 1:
        parser.error("--triangles and --repeats must be at least 1")

    print(f"{'triangles':>10} {'surefoot, s':>12} {'trimesh, s':>11} {'ratio':>6}")
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "terrain.obj")
        for wanted in (options.triangles // 10, options.triangles):
            triangles = write_terrain(path, wanted)
            ours, theirs = best_seconds(path, triangles, options.repeats).values()
            print(f"{triangles:>10,} {ours:>12.3f} {theirs:>11.3f} {ours / max(theirs, 1e-9):>6.2f}")
            runs.append((triangles, max(ours, 1e-9)))
    (few, quick), (many, slow) = runs
    print(f"{many / few:.1f} times the triangles cost surefoot {slow / quick:.1f} times as much")


if __name__ == "__main__":
    main()
