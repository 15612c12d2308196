import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
QUICKSTART = ROOT / "examples" / "quickstart.py"
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_readme_shows_the_quickstart_and_what_it_prints(capsys):
    assert f"```python\n{QUICKSTART.read_text()}```" in README
    runpy.run_path(str(QUICKSTART))
    assert f"`{capsys.readouterr().out.strip()}`" in README


@pytest.mark.parametrize("contender", ["surefoot_alone", "surefoot_crowd", "rapier"])
def test_each_contender_of_the_walking_benchmark_walks_its_routes(contender, monkeypatch):
    if contender == "rapier":
        pytest.importorskip("rapier3d")
    monkeypatch.syspath_prepend(ROOT / "examples" / "benchmarks")
    walking = importlib.import_module("walking")
    level, random = walking.terrain(5000), np.random.default_rng(0)
    starts, velocities = walking.starts_on(level, 20, random), walking.wandering(20, 40, random)
    ends = getattr(walking, contender)(level, starts, velocities)()
    asked = velocities.sum(axis=0) * walking.DT
    assert np.median(np.linalg.norm((ends - starts - asked)[:, ::2], axis=1)) < 0.3
