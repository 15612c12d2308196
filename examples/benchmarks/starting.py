"""From the start of a new process to its first move, with and without compiled kernels on disk."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping

from agreement import Disagreement
from measuring import Settings
from table import AtMost, Row

PROGRAM = """
import time
import surefoot as sf

manager = sf.CollisionManager("native")
manager.add(sf.CollisionComponent(sf.Mesh([(-9, 0, -9), (0, 0, 9), (9, 0, -9)], [(0, 1, 2)])))
player = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
player.move((3, 0, 0), 1 / 60)
print(time.process_time(), player.position.x)
"""


def first_move(environment: Mapping[str, str]) -> tuple[float, bool]:
    """The CPU seconds of a new process up to its first move, and whether it said that it was compiling."""
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)
    if done.returncode:
        raise Disagreement(f"the first move failed:\n{done.stderr}")
    seconds, x = map(float, done.stdout.split())
    if abs(x - 3 / 60) > 1e-6:
        raise Disagreement(f"the first move went {x} m")
    return seconds, "compiling" in done.stderr


def rows(settings: Settings) -> Iterator[Row]:
    if not settings.full_size:
        # Compiling cannot be shrunk, so a quick run uses the kernels that are on disk.
        yield _later_run({}, settings.repeats)
        return
    with tempfile.TemporaryDirectory() as folder:
        environment = {"NUMBA_CACHE_DIR": folder}
        seconds, announced = first_move(environment)
        if not announced:
            raise Disagreement("a run with an empty cache did not say that it was compiling")
        yield Row("First run, with compiling and a message", "s", seconds, must=AtMost(30), aim=AtMost(15))
        yield _later_run(environment, settings.repeats)


def _later_run(environment: Mapping[str, str], repeats: int) -> Row:
    seconds = min(first_move(environment)[0] for _ in range(repeats))
    return Row("A later run, from start to the first move", "s", seconds, must=AtMost(1.5))
