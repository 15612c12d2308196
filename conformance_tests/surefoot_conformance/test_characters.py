"""What games do with a character: crouch, climb, be knocked back, push a crate."""

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import EAST, STILL, WEST

cases = pytest.mark.cases
DT = 1 / 60


@cases(low=(sf.Capsule(0.3, 1), sf.Box((0.3, 0.5, 0.3)), sf.Sphere(0.3)))
def test_a_character_crouches_under_a_beam_and_cannot_stand_there(scene, low):
    scene.floor()
    scene.between((1, 1.2, -5), (3, 3, 5), "a beam")
    character = scene.walker().character
    tall, east = character.shape, scene.world_vector(EAST) * 4
    for can_stand, frames in ((True, 0), (False, 30), (True, 30)):
        assert character.try_set_shape(low)
        for _ in range(frames):
            character.move(east, DT)
        feet = character.foot_position
        assert character.try_set_shape(tall) == can_stand
        assert character.shape == (tall if can_stand else low)
        assert character.foot_position == pytest.approx(feet)
        assert character.grounded
    assert scene.local(character.foot_position) == scene.approx((4, 0.01, 0))


def test_a_ladder_is_climbed_with_gravity_off(scene):
    scene.floor()
    scene.ledge(3, at=0.31)
    walker = scene.walker(gravity=0)
    climb = walker.walk((0.5, 1, 0), 1, 2)
    assert climb.steps[:, 1] == scene.approx(2 * DT)
    assert walker.walk(STILL, 0.5).heights == scene.approx(2)
    walker.walk((0.5, 1, 0), 1, 2)
    walker.character.gravity = 9.81
    walker.walk(STILL, 1)
    assert walker.foot_height == scene.approx(3)


def test_a_knock_back_flies_until_the_wall_and_drops(scene):
    scene.floor()
    scene.wall(at=-2.2)
    walker = scene.walker()
    walker.character.jump(4)
    track = walker.walk(WEST, 1, 12)
    assert track.heights.max() == scene.approx(16 / (2 * 9.81), 1e-3)
    assert walker.feet == scene.approx((-1.69, 0, 0))
    assert walker.character.velocity == scene.approx((0, 0, 0), 60 * scene.slop + 1e-6)


def test_a_box_character_is_pushed_along_as_a_crate(scene):
    scene.floor()
    scene.wall(at=3)
    walker, crate = scene.walker(), scene.walker(at=(1, 0, 0), shape="box", step_height=0)
    east = scene.world_vector(EAST) * 2
    for _ in range(150):
        walker.character.move(east, DT)
        pushed = any(hit.component is crate.character for hit in walker.character.hits)
        crate.character.move(east * pushed, DT)
    assert (walker.x, crate.x) == scene.approx((2.08, 2.69))


def test_a_character_wedged_between_steep_slopes_can_jump_out(scene):
    scene.slab((0, 0, 0), 60, 1, 5, "a steep slope")
    scene.slab((0, 0, 0), -60, 5, 1, "its mirror image")
    walker = scene.walker(at=(0.1, 1, 0), settle=False)
    walker.walk(STILL, 1, displaced=True)
    rest = walker.walk(STILL, 1)
    assert rest.grounded.all()
    assert np.abs(rest.steps).max() < 1e-4 + scene.slop
    assert walker.character.vertical_speed == 0
    walker.character.jump(5)
    assert walker.walk(STILL, 0.5).heights[-1] > rest.heights[-1] + 1


def test_state_tells_what_the_last_move_did(scene):
    scene.slab((0, 0, 0), 30, 9, 9, "a slope")
    walker = scene.walker(at=(0, 0.1, 0))
    character = walker.character
    walker.walk(EAST, 0.1)
    assert scene.local_vector(character.velocity) == scene.approx((4, 4 / 3**0.5, 0), 60 * scene.slop + 1e-6)
    assert (character.vertical_speed, character.hits, character.crushed) == (0, [], False)
    character.jump(3)
    character.position = (0, 9, 0)
    assert (character.grounded, character.ground, character.ground_normal, character.vertical_speed) == (
        False,
        None,
        None,
        0,
    )


@pytest.mark.needs("surface_normals")
@cases(shape=("capsule", "box", "sphere", "cylinder"), cell=(20, 0.25), slope=(0, 0, 0.3), form=("mesh",))
@pytest.mark.parametrize("sunk", [1, 0.6])
def test_a_character_put_up_to_its_middle_in_terrain_comes_out_on_top(scene, sunk, shape, cell, slope):
    cuts = np.arange(-2, 2, cell) if cell < 4 else [-9]
    for x in cuts:
        for z in cuts:
            corners = [(x, z), (x + cell, z), (x + cell, z + cell), (x, z + cell)]
            scene.sheet(*[(a, a * slope, b) for a, b in corners], name="terrain")
    walker = scene.walker(
        at=(0, -0.01 - sunk * (0.3 if shape == "sphere" else 0.9), 0), shape=shape, settle=False
    )
    for _ in range(40):
        walker.character.move(STILL, DT)
    assert walker.character.grounded
    assert walker.foot_height == pytest.approx(walker.x * slope, abs=0.13)
    assert abs(walker.x) < 0.4


def test_a_character_falls_when_its_ground_is_removed(scene):
    floor = scene.body((5, 1, 5), (0, -1, 0))
    walker = scene.walker()
    scene.manager.remove(floor)
    assert walker.character.ground is None
    assert walker.walk(STILL, 0.5).heights[-1] == scene.approx(-9.81 / 8)
