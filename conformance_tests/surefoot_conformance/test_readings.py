"""What a move says of itself and of the ground; moves that ignore things; and where a new shape is anchored."""

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import EAST, SHAPES, STILL, WEST, oracle
from surefoot_conformance.rig.walker import KINDS

cases = pytest.mark.cases
DT = 1 / 60


def flags(character):
    return {name for name in ("grounded", "on_wall", "on_ceiling", "sliding") if getattr(character, name)}


@cases(kind=tuple(KINDS), lean=(0, 90), heading=(37,))
def test_a_wall_and_a_ceiling_are_flagged_while_they_are_met(scene, kind, lean):
    scene = scene.another(lean=lean)
    scene.floor()
    scene.wall(at=0.7)
    height = 2 * oracle.half_extents(SHAPES[KINDS[kind]["shape"]])[1]
    scene.between((-5, height + 0.3, -5), (5, height + 1, 5), "a ceiling")
    walker = scene.walker(**KINDS[kind])
    assert flags(walker.character) == {"grounded"}
    walker.walk(EAST, 0.2)
    assert flags(walker.character) == {"grounded", "on_wall"}
    walker.walk(WEST, 0.1)
    assert flags(walker.character) == {"grounded"}
    walker.character.jump(5)
    walker.walk(STILL, 2 * DT)
    assert flags(walker.character) == set()
    walker.walk(STILL, 0.2, until=lambda walker: walker.character.vertical_speed <= 0)
    assert flags(walker.character) == {"on_ceiling"}
    walker.walk(STILL, 0.4)
    assert flags(walker.character) == {"grounded"}


@cases(kind=tuple(KINDS), degrees=(40, 55), lean=(0, 180), heading=(37,))
def test_it_is_sliding_on_ground_that_is_too_steep(scene, kind, degrees, lean):
    scene = scene.another(lean=lean)
    scene.slab((0, 0, 0), degrees, 20, 20, "a slope")
    walker = scene.walker(at=(0, 0.45, 0), settle=False, **KINDS[kind])
    walker.walk(STILL, 0.4, displaced=True)
    for _ in range(5):
        walker.walk(STILL, DT, displaced=True)
        assert flags(walker.character) == ({"grounded"} if degrees < 45 else {"sliding", "on_wall"})


def offsets_and_rises(walker, direction, frames):
    """The `step_offset` of each frame, the height gained in it, and whether any was `on_wall`."""
    rows = []
    for _ in range(frames):
        rise = walker.walk(direction, DT).steps[0, 1]
        rows.append((walker.character.step_offset, rise, walker.character.on_wall))
    offsets, rises, walls = np.array(rows).T
    return offsets, rises, walls.any()


@cases(kind=tuple(KINDS), lean=(0, 50), heading=(37,))
def test_the_step_offset_is_all_the_height_that_stairs_add(scene, kind, lean):
    scene = scene.another(lean=lean)
    scene.floor()
    scene.stairs(2, 0.2, 0.5, at=0.5)
    walker = scene.walker(**KINDS[kind])
    for direction, height in ((EAST, 0.4), (WEST, -0.4)):
        offsets, rises, has_met_wall = offsets_and_rises(walker, direction, 22)
        assert rises.sum() == scene.approx(height)
        assert offsets == scene.approx(rises, 1e-4)
        assert not has_met_wall


@cases(kind=tuple(KINDS), heading=(37,))
def test_a_slope_and_a_jump_add_no_step_offset(scene, kind):
    scene.slab((0, 0, 0), 30, 20, 20, "a slope")
    walker = scene.walker(at=(0, 0.2, 0), **KINDS[kind])
    for direction, speed in ((EAST, 0), (WEST, 0), (STILL, 1)):
        walker.character.jump(speed)
        offsets, rises, _ = offsets_and_rises(walker, direction, 15)
        assert np.abs(rises).max() > 0.01
        assert offsets == scene.approx(0)


@cases(kind=tuple(KINDS), lean=(0, 90), form=("mesh",), heading=(37,))
def test_the_ground_is_known_by_point_triangle_and_material(scene, kind, lean):
    scene = scene.another(lean=lean)
    corners = np.array([(0, 0, -4), (0, 0, 4), (-8, 0, 0), (8, 0, 0)])
    mesh = sf.Mesh(
        scene.world(corners), [(0, 1, 2), (0, 1, 3)], materials=["ice", "tar"], face_materials=[1, 0]
    )
    scene.manager.add(sf.CollisionComponent(mesh))
    has_ids = (
        scene.manager.raycast(scene.world((1, 1, 0)), scene.world_vector((0, -1, 0))).triangle is not None
    )
    walker = scene.walker(at=(-1, 0, 0), **KINDS[kind])
    crowd = scene.crowd([(-2, 0, 1), (2, 0, 1), (0, 9, 0)])
    character = walker.character
    for triangle, material in enumerate(("tar", "ice")):
        assert (character.ground_triangle, character.ground_material) == (
            triangle if has_ids else None,
            material,
        )
        reach = 0.3 if KINDS[kind]["shape"] in ("box", "cylinder") else 0
        assert (
            np.abs(scene.local(character.ground_point) - walker.feet)
            <= np.add((reach, 0, reach), 1e-4 + scene.slop)
        ).all()
        walker.walk(EAST, 0.1, 20)
    character.jump(3)
    character.move(STILL, DT)
    assert (character.ground_point, character.ground_triangle, character.ground_material) == (None,) * 3
    crowd.move(STILL, DT)
    assert crowd.ground_material.tolist() == ["tar", "ice", None]
    assert crowd.ground_triangle.tolist() == ([0, 1, -1] if has_ids else [-1] * 3)
    assert scene.local(crowd.ground_point) == scene.approx(np.array([(-2, 0, 1), (2, 0, 1), (0, 0, 0)]))


@cases(kind=("capsule", "discrete", "crowd"), form=("primitives",), heading=(37,))
def test_a_move_passes_through_what_it_ignores_and_the_next_does_not(scene, kind):
    scene.floor()
    door, wall = scene.body((0.1, 2, 2), (1, 2, 0)), scene.body((0.1, 2, 2), (3, 2, 0))
    scene.body((0.1, 2, 2), (1.5, 2, 0), parent=door)
    who = scene.crowd([(0, 0, 0)]) if kind == "crowd" else scene.walker(**KINDS[kind]).character

    def after(speed, **options):
        for _ in range(20):
            who.move(scene.world_vector((speed, 0, 0)), 0.05, **options)
        return scene.local(who.foot_position).ravel()[0]

    near = 0.21 if kind == "discrete" else 0.005  # it stops up to a substep short
    assert after(4, ignore=[door]) == scene.approx(2.59, near)
    assert after(-4, ignore=wall.id) == scene.approx(1.91, near)
    assert after(4) == scene.approx(2.59, near)


@cases(discrete=(False, True), up=("y", "z"), lean=(0, 130), heading=(37,))
def test_a_new_shape_keeps_the_feet_or_the_head_where_they_are(scene, discrete, up, lean):
    scene = scene.another(up=up, lean=lean)
    scene.floor()
    walker = scene.walker(shape="box", discrete=discrete)
    character, tall = walker.character, walker.character.shape
    short = sf.Box(np.minimum(tall.half_extents, 0.5))
    assert character.try_set_shape(short, anchor="head")
    assert scene.local(character.foot_position) == scene.approx((0, 0.81, 0))
    walker.settle()
    assert scene.local(character.foot_position) == scene.approx((0, 0.01, 0))
    assert not character.try_set_shape(tall, anchor="head")
    assert character.shape == short
    assert character.try_set_shape(tall)
    assert walker.feet == scene.approx((0, 0, 0))
