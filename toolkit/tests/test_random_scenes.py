"""Characters of every shape, driven wildly through random sealed scenes. `MOVES=1000000` makes a long run."""

import math
import os

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import SHAPES, Scene, oracle
from surefoot_conformance.rig.clutter import clutter, drive

CHARACTERS, MOVES_EACH = 20, 125
SCENES = math.ceil(int(os.environ.get("MOVES", "20000")) / (CHARACTERS * MOVES_EACH))


@pytest.mark.parametrize("seed", range(SCENES))
def test_nobody_ends_over_a_millimetre_deep_or_outside(seed):
    rng, shape = np.random.default_rng(1000 + seed), list(SHAPES.values())[seed % 4]
    form = ("mesh", "primitives")[seed // 4 % 2]
    scene = Scene(sf.CollisionManager, 0.0, form, heading=rng.uniform(0, 360), offset=rng.choice([0, 0, 1e5]))
    lower, upper = clutter(scene, rng)
    centres = drive(scene, shape, rng, CHARACTERS, MOVES_EACH)
    assert len(centres) == CHARACTERS * MOVES_EACH
    assert ((centres > lower) & (centres < upper)).all()
    assert oracle.depths(shape, centres, scene.triangles).max() < 1e-3
