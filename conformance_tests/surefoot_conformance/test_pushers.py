"""Nothing that pushes a character sends it into or through what stands still."""

import itertools

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import SHAPES, STILL, oracle
from surefoot_conformance.rig.stage import turn

cases = pytest.mark.cases
DT = 1 / 60


def flat_surface(scene, kind):
    if kind == "terrain":
        scene.terrain(np.zeros((17, 17)), 0.25, (-2, 0, -2))
    elif kind == "two triangles":
        scene.sheet((-2, 0, -2), (2, 0, -2), (2, 0, 2), (-2, 0, 2))
    else:
        for (west, east), (near, far) in [((-2, 0), (-2, 2)), ((0, 2), (-2, 0.1)), ((0, 2), (0.1, 2))]:
            scene.sheet((west, 0, near), (east, 0, near), (east, 0, far), (west, 0, far), name=kind)
    scene.build()


def sunk_capsule(scene, x=0.0):
    return scene.manager.add(sf.CollisionComponent(SHAPES["capsule"], position=scene.world((x, 0.5, 0))))


@cases(shape=tuple(SHAPES), thin=(True, False))
def test_a_character_squeezed_past_a_post_stays_before_the_wall_and_is_crushed(scene, shape, thin):
    scene.floor()
    if thin:
        scene.sheet((-9, 0, 0), (9, 0, 0), (9, 6, 0), (-9, 6, 0), name="a wall")
    else:
        scene.between((-9, 0, -0.1), (9, 6, 0), "a wall")
    # The post's place would overlap a box's corner, so for a box it is further off.
    scene.round_thing(sf.Cylinder(0.3, 1.8), (0.63 if shape == "box" else 0.53, 0.91, 0.63))
    pusher, walker = scene.body((0.5, 3, 4), (-0.85, 3, 0)), scene.walker(at=(0, 0, 0.31), shape=shape)

    def push(time):
        pusher.position = scene.world((time - 0.85, 3, 0))

    track = walker.walk(STILL, 50 * DT, before=push, displaced=True)
    assert track.feet[:, 2].min() >= 0.299 - scene.slop
    assert track.crushed[-1]


@cases(shape=tuple(SHAPES), seed=(0, 1), heading=(0,))
def test_a_packed_crowd_pushes_no_member_into_a_wall(scene, shape, seed):
    scene.room((0, 0, 0), (8, 4, 8))
    scene.build()
    starts = np.random.default_rng(seed).uniform(0.32, 2, (25, 3))
    starts[:, 1] = oracle.half_extents(SHAPES[shape])[1] + 0.01
    crowd = scene.manager.add(sf.Crowd(starts, SHAPES[shape], collide_members=True))
    for _ in range(15):
        crowd.move(STILL, DT)
        assert crowd.positions.min() > 0
        assert oracle.depths(SHAPES[shape], crowd.positions, scene.triangles).max() < 1e-3
    assert np.abs(crowd.positions - starts).max() > 0.1


@cases(shape=tuple(SHAPES))
def test_a_character_sunk_in_fine_terrain_comes_up_and_stands(scene, shape):
    flat_surface(scene, "terrain")
    sunk = 0.61 * oracle.half_extents(SHAPES[shape])[1]
    walker = scene.walker(at=(0, -sunk, 0), shape=shape, settle=False)
    for _ in range(40):
        walker.character.move(STILL, DT)
    assert walker.character.grounded
    assert walker.foot_height == scene.approx(0)


@cases(kind=("terrain", "two triangles", "a T-junction"), heading=(0, 37))
def test_a_component_sunk_in_a_flat_surface_is_blocked_going_down(scene, kind):
    flat_surface(scene, kind)
    capsule = sunk_capsule(scene)
    assert capsule.move_to(scene.world((0, -2.5, 0))) is not None
    assert scene.local(capsule.position) == scene.approx((0, 0.5, 0))


@cases(kind=("terrain", "two triangles", "a T-junction"), heading=(0, 37))
def test_a_component_sunk_in_a_flat_surface_moves_freely_over_its_inner_edges(scene, kind):
    flat_surface(scene, kind)
    capsule = sunk_capsule(scene, x=-1)
    assert capsule.move_to(scene.world((1, 0.5, 0))) is None
    assert scene.local(capsule.position) == scene.approx((1, 0.5, 0))


@pytest.mark.needs("surface_normals")
@cases(kind=("terrain", "two triangles", "a T-junction"), heading=(0, 37))
def test_the_contact_with_a_flat_surface_points_up_at_its_inner_edges(scene, kind):
    flat_surface(scene, kind)
    (surface,) = scene.manager.overlap(sf.Sphere(0.1), scene.world((0, 0, 0)))
    contact = scene.manager.contact(sunk_capsule(scene), surface)
    assert scene.local_vector(contact.normal) == scene.approx((0, 1, 0))
    assert contact.distance == scene.approx(-0.4)


@cases(shape=tuple(SHAPES), travel=(0.34, 0.7, 1.2), heading=(37,))
def test_a_character_stays_ahead_of_a_thin_wall_on_a_fast_timed_move(scene, shape, travel):
    scene.floor()
    wall, walker = scene.body((0.025, 2, 3), (-0.5, 2, 0)), scene.walker(shape=shape)
    wall.move_to(scene.world((10 * travel - 0.5, 2, 0)), duration=10 * DT, sweep=False)
    track = walker.walk(STILL, 10 * DT, before=lambda _: scene.manager.update(DT), displaced=True)
    faces = -0.475 + travel * np.arange(11)
    assert (track.feet[:, 0] - faces).min() > 0.299 - scene.slop
    assert not track.crushed.any()


@cases(shape=tuple(SHAPES), mover=("press", "door", "paddle"), heading=(0,))
def test_a_character_inside_a_mover_is_crushed_and_stays_in_the_room(scene, shape, mover):
    scene.room((-1.5, 0, -1.5), (1.5, 4, 1.5))
    half, pose = {
        "press": ((2, 0.5, 2), lambda time: ((0, 2.6 - 2 * time, 0), turn("y", 0))),
        "door": ((0.1, 2, 2), lambda time: ((2.6 * time - 1.3, 2, 0), turn("y", 0))),
        "paddle": ((0.05, 2, 2.2), lambda time: ((0, 2, 0), turn("y", 170 * time))),
    }[mover]
    body, half = scene.body(half, pose(0)[0]), np.array(half)
    walkers = [scene.walker(at=(x, 0, z), shape=shape) for x, z in itertools.product((-0.7, 0.7), repeat=2)]
    starts, was_crushed = np.array([walker.centre for walker in walkers]), False
    faces = oracle.box_triangles(half).reshape(-1, 3)
    for frame in range(1, 61):
        centre, rotation = pose(frame * DT)
        body.position, body.rotation = centre, rotation.as_quat()
        triangles = (rotation.apply(faces) + centre).reshape(-1, 3, 3)
        for walker in walkers:
            walker.character.move(STILL, DT)
        centres = np.array([walker.centre for walker in walkers])
        crushed = np.array([walker.character.crushed for walker in walkers])
        assert np.abs(centres - (0, 2, 0)).max() < 2
        assert oracle.depths(SHAPES[shape], centres, scene.triangles).max() < 1e-3
        assert (oracle.depths(SHAPES[shape], centres, triangles) * ~crushed).max() < 1e-3 + scene.slop
        was_crushed |= crushed.any()
    assert was_crushed or np.abs(centres - starts).max() > 0.5
