"""Where there is barely room, a character neither sticks, nor hangs in the air, nor is thrown about."""

import math

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import EAST, SHAPES, STILL, towards
from surefoot_conformance.rig.stage import turn
from surefoot_conformance.rig.walker import SKIN

cases = pytest.mark.cases

REACH = 0.3 + SKIN
"""From a walker's axis to a wall that it touches."""

HEADROOM = 1.8 + 2 * SKIN
"""From the ground to a ceiling that a walker touches."""

GRAVITY = 9.81


def kerb_behind_a_beam(scene, short_by):
    """A kerb of 0.2 at x = 1, with open sky over it. A beam ends at x = 0.8, too low to step up under."""
    scene.floor()
    scene.ledge(0.2)
    scene.between((-5, 0.2 + HEADROOM - short_by, -50), (0.8, 4, 50), "a beam")


@cases(shape=("box", "cylinder"), speed=(4, 1, 10), rate=(60, 144, 30))
def test_a_kerb_that_cannot_be_climbed_is_slid_along_like_a_wall(scene, shape, speed, rate):
    kerb_behind_a_beam(scene, short_by=0.05)
    walker = scene.walker(shape=shape)
    track = walker.walk(towards(60), 2.5 / speed, speed, rate)
    along = speed * math.sin(math.radians(60)) * track.seconds
    assert walker.feet == scene.approx((1 - REACH, 0, along), 1e-3)


@cases(speed=(1, 2, 4), rate=(144, 30, 60))
def test_pushing_at_a_kerb_with_too_little_headroom_keeps_the_feet_down(scene, speed, rate):
    kerb_behind_a_beam(scene, short_by=SKIN / 2)
    walker = scene.walker(shape="box")
    walker.walk(EAST, 1 / speed, speed, rate)
    assert walker.x == scene.approx(1 - REACH)
    track = walker.walk(EAST, 0.5, speed, rate)
    assert track.heights.max() == scene.approx(0)
    assert track.grounded.all()


@cases(speed=(1, 4, 0.5), rate=(60, 30, 144))
def test_a_crawler_climbs_a_sill_in_a_low_duct(scene, monkeypatch, speed, rate):
    """The crawler is 0.34 tall, so the sill leaves it 0.01 to spare. The roof is only 0.1 over its step height."""
    monkeypatch.setitem(SHAPES, "crawler", sf.Box((0.3, 0.17, 0.3)))
    scene.floor()
    scene.ledge(0.03)
    scene.between((-5, 0.4, -5), (9, 1, 5), "the roof of a duct")
    walker = scene.walker(shape="crawler")
    track = walker.walk(EAST, 2 / speed, speed, rate)
    assert walker.feet == scene.approx((2, 0.03, 0), 0.005)
    assert track.grounded.all()


@cases(shape=("capsule", "sphere"), speed=(0.5, 1, 0.25), rate=(144, 240, 60))
def test_round_feet_do_not_cling_to_the_edge_of_a_cliff(scene, shape, speed, rate):
    """The edge is ground until it is `max_slope` round the feet, and no farther."""
    scene.between((-5, -9, -5), (0.5, 0, 5), "a cliff")
    walker = scene.walker(shape=shape, max_slope=45)
    track = walker.walk(EAST, 1 / speed, speed, rate, until=lambda w: not w.character.grounded)
    assert not track.grounded[-1]
    assert track.feet[-2, 0] - 0.5 == scene.approx(REACH * math.sin(math.radians(45)), 1.01 * speed / rate)


@cases(shape=("capsule", "sphere", "cylinder"), speed=(1, 4, 0.5))
def test_a_foothold_on_a_leaning_riser_is_no_way_up_where_it_is_too_tall(scene, shape, speed):
    """The bank leans at 55°. It is 0.47 tall at z = 0, and over the step height from z = 0.1 on."""
    scene.floor()
    run = 1 / math.tan(math.radians(55))
    ends = [(-0.5, 0.32), (4, 1.67)]
    outline = [[(1, 0, z), (1 + run * top, top, z), (9, top, z), (9, 0, z)] for z, top in ends]
    scene.hull(np.concatenate(outline), "a bank that grows taller")
    walker = scene.walker(shape=shape, step_height=0.5)
    walker.walk(EAST, 1 / speed, speed, 240, until=lambda w: w.foot_height > 0.03)
    assert 0.03 < walker.foot_height < 0.1
    track = walker.walk(towards(70), 1.5 / speed, speed, displaced=True)
    assert track.heights.max() < 0.5
    assert walker.x < 1


@cases(shape=("capsule", "box", "sphere"))
@pytest.mark.parametrize(("degrees", "crushes"), [(1, True), (20, False)])
def test_a_nearly_level_press_crushes_and_a_tilted_one_pushes_aside(scene, degrees, crushes, shape):
    """The press comes down by 0.1. The way out is 5.7 long under the first, and 0.27 under the second."""
    scene.floor()
    walker = scene.walker(shape=shape)
    tilt, angle = turn("z", degrees), math.radians(degrees)
    if shape == "box":
        touches = np.array([-0.3, 1.8 + SKIN, 0]) + tilt.apply((0, SKIN, 0))
    else:
        touches = np.array([0, REACH if shape == "sphere" else HEADROOM - REACH, 0]) + tilt.apply(
            (0, REACH, 0)
        )
    press = scene.body((9, 0.2, 3), touches + tilt.apply((0, 0.2, 0)), tilt)
    home = press.position

    def lower(time):
        press.position = home + scene.world_vector((0, -time, 0))

    track = walker.walk(STILL, 0.1, before=lower, displaced=True)
    if crushes:
        assert track.crushed[-1]
        assert np.abs(track.feet[:, 0]).max() < 0.3
    else:
        assert not track.crushed.any()
        assert walker.feet == scene.approx((0.1 / math.tan(angle), 0, 0), 1e-3)


@cases(shape=tuple(SHAPES), rate=(60, 144, 30))
def test_a_shaft_slightly_narrower_than_the_skin_is_fallen_down_freely(scene, shape, rate):
    scene.wall(at=REACH - SKIN / 10)
    scene.wall(at=-REACH + SKIN / 10 - 0.2)
    walker = scene.walker(at=(0, 3, 0), settle=False, shape=shape, gravity=GRAVITY)
    track = walker.walk(STILL, 0.5, rate=rate, displaced=True)
    assert walker.feet == scene.approx((0, 3 - GRAVITY * track.seconds**2 / 2, 0), 1e-3)
