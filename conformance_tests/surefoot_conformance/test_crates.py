"""A character pushes what is on a layer of its `push_mask`, in rows too. What cannot move blocks."""

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import EAST, SHAPES, STILL, WEST, towards
from surefoot_conformance.rig.walker import KINDS

cases = pytest.mark.cases
CRATES, RATE = 4, 30


def crate(scene, x, z=0.0, half=(0.4, 0.4, 0.4), gap=0.002, **options):
    return scene.body(half, (x, half[1] + gap, z), **{"layer": CRATES} | options)


def places(scene, *crates):
    return scene.local([one.position for one in crates])


@cases(kind=tuple(KINDS), gap=(0, 0.002), lean=(0, 90), up=("y", "z"), heading=(37,))
def test_a_crate_is_pushed_at_the_walkers_speed_and_is_not_pulled(scene, kind, gap, lean, up):
    scene = scene.another(lean=lean, up=up)
    scene.floor()
    box, walker = crate(scene, 1, gap=gap), scene.walker(push_mask=CRATES, **KINDS[kind])
    track = walker.walk(EAST, 0.3, rate=RATE)
    assert track.steps == scene.approx(np.tile((4 / RATE, 0, 0), (9, 1)), 1e-4)
    assert places(scene, box)[0] == scene.approx((1.2 + 0.71, 0.4 + gap, 0), 0.002)
    pushed_to = box.position
    walker.walk(WEST, 0.1, rate=RATE)
    assert box.position == pushed_to


@cases(kind=tuple(KINDS), speed=(4, 40), heading=(0, 37))
def test_a_row_of_crates_closes_up_and_stops_at_a_wall(scene, kind, speed):
    scene.floor()
    scene.wall(at=3.6, thickness=0.002)
    row = [crate(scene, x) for x in (0.8, 1.7, 2.7)]
    walker = scene.walker(push_mask=CRATES, **KINDS[kind])
    walker.walk(EAST, 0.3, speed, RATE)
    before = places(scene, *row)
    assert before == scene.approx(np.array([(x, 0.402, 0) for x in (1.6, 2.4, 3.2)]), 0.005)
    assert (np.diff(before[:, 0]) >= 0.8).all()
    assert walker.walk(EAST, 0.1, speed, RATE).steps[1:] == scene.approx(0)
    assert places(scene, *row) == scene.approx(before)
    assert walker.x == scene.approx(0.885, 0.3 if kind == "discrete" else 0.006)
    assert walker.character.on_wall


@cases(why=("default", "another layer", "ignored", "a mesh"), form=("primitives",), heading=(37,))
def test_only_convex_things_on_the_mask_are_pushed(scene, why):
    scene.floor()
    box = crate(scene, 1, layer=2 if why == "another layer" else CRATES)
    if why == "a mesh":
        corners = [(-0.4, -0.4, -1), (-0.4, -0.4, 1), (-0.4, 2, 0)]
        box.shape = sf.Mesh(corners, [(0, 1, 2)])
    start, walker = box.position, scene.walker(**({} if why == "default" else {"push_mask": CRATES}))
    for _ in range(5):
        walker.character.move(scene.world_vector(EAST) * 4, 0.1, ignore=[box] * (why == "ignored"))
    assert box.position == start
    assert walker.x == scene.approx(2 if why == "ignored" else 0.29, 0.002)


@cases(shape=tuple(SHAPES), heading=(37,))
def test_a_crate_slides_along_a_slanting_wall(scene, shape):
    scene.floor()
    scene.between((-9, -1, 0.6), (9, 3, 0.7), "a wall")
    box = scene.manager.add(
        sf.CollisionComponent(sf.Cylinder(0.5, 1), position=scene.world((0.8, 0.502, 0.09)), layer=CRATES)
    )
    walker = scene.walker(at=(-0.1, 0, -0.05), shape=shape, push_mask=CRATES)
    walker.walk(towards(15), 0.2, rate=RATE)
    x, y, z = places(scene, box)[0]
    assert x > 1.3
    assert (y, z) == scene.approx((0.502, 0.1), 0.011)
    assert z <= 0.1 + scene.slop


@cases(kind=tuple(KINDS), heading=(37,))
def test_two_crates_side_by_side_are_both_pushed(scene, kind):
    scene.floor()
    pair = [crate(scene, 1, z) for z in (-0.401, 0.401)]
    walker = scene.walker(push_mask=CRATES, **KINDS[kind])
    walker.walk(EAST, 0.3, rate=RATE)
    assert walker.x == scene.approx(1.2, 0.01)
    assert (places(scene, *pair)[:, 0] > 1.7).all()


@cases(kind=tuple(KINDS), heading=(37,))
def test_the_crate_that_it_stands_on_stays(scene, kind):
    scene.floor()
    box = crate(scene, 0, half=(1, 0.4, 1))
    start, walker = box.position, scene.walker(at=(0, 0.9, 0), push_mask=CRATES, **KINDS[kind])
    assert walker.character.ground is box
    walker.walk(EAST, 0.8, rate=RATE)
    assert walker.foot_height == scene.approx(0)
    assert box.position == start


@cases(kind=tuple(KINDS), heading=(37,))
def test_a_low_crate_is_pushed_and_not_climbed(scene, kind):
    scene.floor()
    box = crate(scene, 1, half=(0.4, 0.125, 0.4))
    walker = scene.walker(push_mask=CRATES, **KINDS[kind])
    assert walker.walk(EAST, 0.3, rate=RATE).heights == scene.approx(0)
    assert walker.x == scene.approx(1.2, 0.005)
    assert places(scene, box)[0, 0] > 1.8


@cases(kind=tuple(KINDS), form=("mesh",), heading=(37,))
def test_the_steps_of_a_mesh_on_the_mask_are_still_climbed(scene, kind):
    scene.floor()
    scene.ledge(0.25, at=0.5)
    walker = scene.walker(push_mask=1, **KINDS[kind])
    walker.walk(EAST, 0.3, rate=RATE)
    assert walker.foot_height == scene.approx(0.25)


@cases(shape=tuple(SHAPES), heading=(37,))
def test_a_crate_is_pushed_up_a_ramp(scene, shape):
    scene.floor()
    scene.ramp(15, at=1.5)
    box, walker = crate(scene, 1), scene.walker(shape=shape, push_mask=CRATES)
    walker.walk(EAST, 0.6, rate=RATE)
    x, y, _ = places(scene, box)[0]
    assert walker.x == scene.approx(2.4, 0.05)
    assert y - 0.4 == scene.approx((x + 0.4 - 1.5) * np.tan(np.radians(15)), 0.005)


@cases(form=("primitives",), heading=(37,))
def test_a_pushed_crate_carries_its_rider_and_reports_the_triggers_it_crosses(scene):
    scene.floor()
    box, plate = crate(scene, 1), scene.body((0.01, 0.1, 1), (2, 0, 0), trigger=True)
    rider, walker = scene.walker(at=(1.2, 0.81, 0)), scene.walker(push_mask=CRATES)
    walker.walk(EAST, 0.3, rate=RATE, before=lambda _: rider.character.move(STILL, 1 / RATE))
    assert rider.x - places(scene, box)[0, 0] == scene.approx(0.2)
    assert walker.x == scene.approx(1.2)
    assert sorted((box.id, plate.id)) in np.sort(scene.manager.update(0).began).tolist()


@cases(form=("primitives",), heading=(37,))
def test_the_rider_of_a_crate_is_not_left_inside_the_next_in_the_row(scene):
    scene.floor()
    crate(scene, 0.71)
    tall = crate(scene, 1.61, half=(0.4, 1.5, 0.4))
    rider, walker = scene.walker(at=(0.9, 0.81, 0)), scene.walker(push_mask=CRATES)
    walker.walk(EAST, 1 / RATE, 9, RATE)
    assert places(scene, tall)[0, 0] > 1.8
    assert places(scene, tall)[0, 0] - rider.x > 0.7
    assert rider.x > 1


@cases(shape=("capsule", "box"), heading=(37,))
def test_a_character_on_the_mask_is_pushed_and_stays_on_its_feet(scene, shape):
    scene.floor()
    scene.wall(at=2)
    other, walker = (
        scene.walker(at=(0.8, 0, 0), shape="box", layer=CRATES),
        scene.walker(shape=shape, push_mask=CRATES),
    )
    walker.walk(EAST, 0.5, rate=RATE, before=lambda _: other.character.move(STILL, 1 / RATE))
    assert (walker.x, other.x) == scene.approx((1.08, 1.69), 0.011)
    assert other.character.grounded
    assert not other.character.crushed


@cases(collide=(False, True), heading=(37,))
def test_each_member_of_a_crowd_pushes(scene, collide):
    scene.floor()
    row = [crate(scene, 1, z) for z in (0, 4)]
    crowd = scene.crowd([(0, 0, z) for z in (0, 2, 4)], push_mask=CRATES, collide_members=collide)
    for _ in range(9):
        crowd.move(scene.world_vector(EAST) * 4, 1 / RATE)
    assert scene.local(crowd.positions)[:, 0] == scene.approx(1.2)
    assert places(scene, *row)[:, 0] == scene.approx(1.91, 0.002)
