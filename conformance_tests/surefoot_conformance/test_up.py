"""Gravity, slopes, steps and the shape follow a character's own up direction."""

import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import surefoot as sf
from surefoot_conformance.rig import EAST, SHAPES, STILL, UP, oracle
from surefoot_conformance.rig.walker import KINDS

cases = pytest.mark.cases
DT = 1 / 30
LEANS = {"lean": (35, 90, 180), "up": ("y", "z"), "heading": (37,)}


@cases(kind=tuple(KINDS), **LEANS)
def test_it_falls_along_its_up_and_rests(scene, kind, lean, up):
    scene = scene.another(lean=lean, up=up)
    scene.floor()
    walker = scene.walker(at=(0, 0.5, 0), settle=False, **KINDS[kind])
    track = walker.walk(STILL, 0.5, rate=1 / DT)
    heights = np.maximum(0.5 - 9.81 * (np.arange(16) * DT) ** 2 / 2, 0)
    assert track.feet == scene.approx(np.outer(heights, UP))
    assert scene.local_vector(walker.character.ground_normal) == scene.approx(UP)
    assert scene.local(walker.character.foot_position) == scene.approx((0, 0.01, 0))


@cases(kind=tuple(KINDS), **LEANS)
def test_it_climbs_a_step_under_the_limit_and_no_higher(scene, kind, lean, up):
    scene = scene.another(lean=lean, up=up)
    scene.floor()
    scene.ledge(0.29, at=0.5)
    scene.ledge(0.29 + 0.31, at=1.5)
    walker = scene.walker(**KINDS[kind])
    assert walker.walk(EAST, 0.6, rate=1 / DT).grounded.all()
    assert walker.foot_height == scene.approx(0.29)
    assert walker.x == scene.approx(1.19, 4 * DT if kind == "discrete" else 0.005)


@cases(kind=tuple(KINDS), degrees=(43, 47), **LEANS)
def test_it_walks_up_a_slope_under_the_limit_and_no_steeper(scene, kind, degrees, lean, up):
    scene = scene.another(lean=lean, up=up)
    scene.floor()
    scene.ramp(degrees, at=0.5)
    walker = scene.walker(**KINDS[kind])
    assert walker.walk(EAST, 0.5, rate=1 / DT).grounded.all()
    if degrees < 45:
        assert walker.x == scene.approx(2, 0.01)
        assert walker.foot_height > 1.5 * math.tan(math.radians(degrees))
    else:
        assert 0.1 < walker.x < 0.5
        assert walker.foot_height == scene.approx(0)


def planet(manager, form, radius):
    """Returns the least distance of its surface from its centre."""
    if form == "primitives":
        manager.add(sf.SphereCollisionComponent(radius))
        return radius
    k = np.arange(400) + 0.5
    height, angle = 1 - k / 200, k * math.pi * (3 - math.sqrt(5))
    ring = np.sqrt(1 - height**2)
    hull = ConvexHull(radius * np.stack([ring * np.cos(angle), height, ring * np.sin(angle)], axis=1))
    manager.add(sf.CollisionComponent(sf.Mesh(hull.points, hull.simplices)))
    return -hull.equations[:, 3].max()


@cases(kind=tuple(KINDS), form=("primitives", "mesh"), up=("y", "z"))
def test_it_walks_right_round_a_planet(new_manager, slop, kind, form, up):
    manager, shape = new_manager(up=up), SHAPES[KINDS[kind]["shape"]]
    lowest, half = planet(manager, form, 3.0), oracle.half_extents(shape)[1]
    if isinstance(shape, sf.Box) and up == "z":
        shape = sf.Box((0.3, 0.3, 0.9))
    controller = sf.DiscreteCharacterController if kind == "discrete" else sf.CharacterController
    character = manager.add(controller(shape, position=(0, 3.01 + half, 0), up=UP))
    character.move(STILL, 0.5)
    axis, angle = sf.Vec3(0.6, 0, 0.8), 0.0
    frames = math.ceil(2 * math.pi * (3.01 + half) / (8 * DT))
    for _ in range(frames):
        character.up = before = character.position.normalized()
        character.move(axis.cross(before) * 8, DT)
        angle += math.asin(before.cross(character.position.normalized()).dot(axis))
        assert character.grounded
        assert not character.crushed
        assert lowest - slop < character.position.length() - half < 3.04
    assert angle == pytest.approx(2 * math.pi, rel=0.03)
    assert character.up == pytest.approx(before)


def test_members_of_a_crowd_stand_all_round_a_planet(manager, slop):
    manager.add(sf.SphereCollisionComponent(3))
    ups = np.concatenate([np.eye(3), -np.eye(3), [(0.6, -0.8, 0)]])
    crowd = manager.add(sf.Crowd(4.2 * ups, up=5 * ups))
    for _ in range(10):
        crowd.move(STILL, DT)
    assert crowd.grounded.all()
    assert crowd.up == pytest.approx(ups)
    assert crowd.foot_position == pytest.approx(3.01 * ups, abs=1e-5 + slop)


@cases(kind=tuple(KINDS), heading=(37,))
def test_a_new_up_takes_it_onto_a_wall_and_then_the_ceiling(scene, kind):
    scene.room((-3, 0, -3), (1, 4, 3))
    walker = scene.walker(**KINDS[kind])
    character = walker.character
    walker.walk(EAST, 0.3, rate=1 / DT)
    for up, ahead, axis, plane in (((-1, 0, 0), UP, 0, 0.99), ((0, -1, 0), (-1, 0, 0), 1, 3.99)):
        character.up = scene.world_vector(up)
        for _ in range(14):
            character.move(scene.world_vector(ahead) * 8, DT)
            assert (np.abs(scene.local(character.position) - (-1, 2, 0)) < (2, 2, 3)).all()
        assert character.grounded
        assert not character.crushed
        assert scene.local(character.foot_position)[axis] == scene.approx(plane)


@cases(kind=("capsule", "discrete"), heading=(37,))
def test_turning_its_up_over_drops_it_off_the_floor(scene, kind):
    scene.floor()
    walker = scene.walker(**KINDS[kind])
    walker.character.up = (0, -2, 0)
    track = walker.walk(STILL, 5 * DT, rate=1 / DT)
    assert track.heights == scene.approx(9.81 * (np.arange(6) * DT) ** 2 / 2)
    assert not track.grounded.any()
