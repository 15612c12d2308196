"""A low ledge is climbed whatever its tilt and the walls beside it, and no step goes further than was asked."""

import math

import numpy as np
import pytest

from surefoot_conformance.rig import EAST, SHAPES, STILL, towards
from surefoot_conformance.rig.stage import turn

cases = pytest.mark.cases


def wall_beside(scene, foot, lean):
    """A wall along x whose face meets the floor at z = `foot`. It overhangs if `lean` is positive."""
    tilt = turn("x", -lean)
    scene.box((20, 4, 0.5), tilt.apply((0, 2, 0.5)) + np.array([0, 0, foot]), tilt, f"a wall at {lean}°")


@cases(shape=tuple(SHAPES), off=(0, 40, -60), grade=(0.05, -0.05), speed=(1, 6))
def test_a_ledge_whose_top_slopes_along_its_edge_is_climbed(scene, shape, off, grade, speed):
    scene.floor()
    scene.hull([(x, y, z) for x in (0.5, 6) for z in (-4, 4) for y in (-0.5, 0.1 + grade * z)], "a ramp")
    walker = scene.walker(at=(0, 0, -0.2 * math.tan(math.radians(off))), shape=shape)
    track = walker.walk(towards(off), 1 / (speed * math.cos(math.radians(off))), speed)
    assert walker.x > 0.85
    assert walker.foot_height == scene.approx(0.1 + grade * walker.feet[2], 0.017)
    assert track.grounded.all()


@cases(shape=tuple(SHAPES), lean=(1, 3), off=(0, 30))
def test_a_step_is_climbed_beside_a_wall_that_overhangs(scene, shape, lean, off):
    scene.floor()
    scene.ledge(0.17)
    head = 0.61 if shape == "sphere" else 1.81
    wall_beside(scene, 0.311 + head * math.tan(math.radians(lean)), lean)
    walker = scene.walker(shape=shape)
    walker.walk(towards(90), 0.1, 1)
    assert walker.character.hits
    track = walker.walk(towards(off), 1, 3)
    assert walker.x > 2
    assert walker.foot_height == scene.approx(0.17)
    assert track.grounded.all()


@cases(shape=tuple(SHAPES), x=(-0.25, -0.1))
def test_a_character_can_be_put_where_it_stood_on_a_steps_edge(scene, shape, x):
    scene.floor()
    scene.ledge(0.3, at=0)
    walker = scene.walker(at=(-1, 0, 0), shape=shape, step_height=0.35, snap_distance=0.35)
    walker.walk(EAST, 1, 1 + x)
    stood = walker.feet
    assert stood[0] == scene.approx(x, 0.01)
    assert stood[1] > 0.1
    walker.character.position = walker.character.position
    track = walker.walk(STILL, 0.25)
    assert track.grounded.all()
    assert walker.feet == scene.approx(stood, 1e-3)


@cases(shape=tuple(SHAPES), off=(0, 0.3, 3, 30))
def test_a_step_down_beside_a_leaning_wall_goes_no_further_than_was_asked(scene, shape, off):
    scene.floor()
    scene.ledge(0.3, at=-5, depth=5.5)
    wall_beside(scene, 0.22, -20)
    walker = scene.walker(at=(0, 0.3, -0.1), shape=shape, step_height=0.35, snap_distance=0.35)
    walker.walk(towards(90), 0.5, 1)
    assert walker.character.hits
    track = walker.walk(towards(off), 2, 1, displaced=True)
    on_ground = track.grounded & np.append(True, track.grounded[:-1])
    assert np.hypot(*track.steps[on_ground, ::2].T).max() <= 1 / 60 + 1e-6 + scene.slop
    assert walker.x > 1.2
    assert walker.foot_height == scene.approx(0)
