"""The ground's velocity: reading it, keeping it in the air, turning with it, and conveyors."""

import math

import numpy as np
import pytest

from surefoot_conformance.rig import EAST, SHAPES, STILL, UP, WEST
from surefoot_conformance.rig.stage import turn
from surefoot_conformance.rig.walker import KINDS

cases = pytest.mark.cases
DT, GRAVITY = 1 / 30, 9.81
ROUND_AND_FLAT = ("capsule", "box", "discrete")
ONE = {"form": ("primitives",), "heading": (37,)}


def driving(scene, parts, velocity, timed=False):
    """What moves the parts of a vehicle before each frame of a walk."""
    step = scene.world_vector(velocity) * DT

    def advance(_time):
        for part in parts:
            part.move_to(part.position + step, duration=DT if timed else None, sweep=False)
        scene.manager.update(DT)

    return advance


def spinning(scene, deck, degrees_a_second):
    def advance(time):
        deck.rotation = (scene.turn * turn("y", degrees_a_second * time)).as_quat()

    return advance


def stand(walker, frames, before=None, **options):
    return walker.walk(STILL, frames * DT, rate=1 / DT, before=before, displaced=True, **options)


def jump(walker, speed, before=None):
    """The track from the take-off to the landing."""
    walker.character.jump(speed)
    track = stand(walker, 90, before, until=lambda walker: walker.character.grounded)
    assert track.grounded[-1]
    return track


def parabola(speed, frames):
    times = np.arange(frames) * DT
    return speed * times - GRAVITY * times**2 / 2


@cases(kind=tuple(KINDS), timed=(False, True), lean=(0, 90), **ONE)
def test_a_jump_on_a_fast_deck_lands_where_it_took_off(scene, kind, timed, lean):
    scene = scene.another(lean=lean)
    parts = [scene.body((1, 0.1, 1), (0, -0.1, 0)), scene.body((0.05, 2, 1), (-0.4, 2, 0))]
    parts.append(scene.body((0.05, 2, 1), (0.4, 2, 0)))
    walker, sail = (
        scene.walker(inherit_velocity=True, **KINDS[kind]),
        driving(scene, parts, (10, 0, 0), timed),
    )
    stand(walker, 2, sail)
    assert scene.local_vector(walker.character.ground_velocity) == scene.approx((10, 0, 0))
    track = jump(walker, 3, sail)
    assert len(track.grounded) == math.ceil(2 * 3 / GRAVITY / DT)
    assert track.steps[:, 0] == scene.approx(10 * DT)
    assert walker.character.ground is parts[0]
    assert stand(walker, 2, sail).steps == scene.approx(np.tile((10 * DT, 0, 0), (2, 1)))


@cases(shape=("capsule", "box"), timed=(False, True), jumpers=((1,), (0, 1, 2)), **ONE)
def test_jumpers_and_riders_in_a_row_keep_their_places(scene, shape, timed, jumpers):
    deck, places = scene.body((3, 0.1, 1), (0, -0.1, 0)), np.array([(0.65 * k, 0, 0) for k in range(3)])
    crew = scene.crowd(places, shape, collide_members=True, inherit_velocity=True)
    sail = driving(scene, [deck], (10, 1, 0), timed)
    crew.move(STILL, DT)
    for frame in range(1, 10):
        sail(frame * DT)
        if frame == 2:
            crew.jump(list(jumpers), 1)
        crew.move(STILL, DT)
        assert np.flatnonzero(~crew.grounded).tolist() == list(jumpers * (2 <= frame < 8))
        assert scene.local(crew.positions)[:, 0] == scene.approx(places[:, 0] + 10 * frame * DT)


@cases(kind=ROUND_AND_FLAT, then=(0, 20, -10), timed=(False, True), **ONE)
def test_a_jumper_does_not_follow_a_deck_that_changes_its_speed(scene, kind, then, timed):
    deck = scene.body((9, 0.1, 2), (0, -0.1, 0))
    walker, _ = scene.walker(inherit_velocity=True, **KINDS[kind]), scene.walker(at=(0, 0, 1))
    walker.character.jump(3)
    stand(walker, 2, driving(scene, [deck], (10, 0, 0), timed))
    track = stand(walker, 4, driving(scene, [deck], (then, 0, 0), timed))
    assert track.steps[:, 0] == scene.approx(10 * DT)


@cases(kind=ROUND_AND_FLAT, **ONE)
def test_by_default_a_jump_leaves_the_decks_velocity_behind(scene, kind):
    deck = scene.body((20, 0.1, 2), (0, -0.1, 0))
    walker, sail = scene.walker(**KINDS[kind]), driving(scene, [deck], (10, 0, 0))
    walker.character.jump(3)
    stand(walker, 1, sail)
    assert walker.character.ground_velocity == (0, 0, 0)
    track = stand(walker, 30, sail, until=lambda walker: walker.character.grounded)
    assert track.feet[:, 0] == scene.approx(10 * DT)
    assert scene.local_vector(walker.character.ground_velocity) == scene.approx((10, 0, 0))


@cases(kind=ROUND_AND_FLAT, rise=(5, 1, -1, -5), timed=(False, True), **ONE)
def test_a_jump_on_a_lift_is_as_high_over_it_as_one_on_the_ground(scene, kind, rise, timed):
    lift = scene.body((2, 0.5, 2), (0, -0.5, 0))
    walker, go = (
        scene.walker(inherit_velocity=True, **KINDS[kind]),
        driving(scene, [lift], (0, rise, 0), timed),
    )
    stand(walker, 2, go)
    track = jump(walker, 3, go)
    over_lift = track.heights - rise * DT * (2 + np.arange(len(track.heights)))
    assert over_lift[:18] == scene.approx(parabola(3, 18))
    assert (len(track.grounded), over_lift[-1]) == (19, scene.approx(0))
    assert stand(walker, 3, go).grounded.all()


@cases(kind=ROUND_AND_FLAT, rise=(4, -4), timed=(False, True), **ONE)
def test_a_jump_into_the_roof_of_a_lift_falls_back_to_its_floor(scene, kind, rise, timed):
    cab = [scene.body((2, 0.5, 2), (0, -0.5, 0)), scene.body((2, 0.5, 2), (0, 2.52, 0))]
    walker, go = scene.walker(inherit_velocity=True, **KINDS[kind]), driving(scene, cab, (0, rise, 0), timed)
    stand(walker, 2, go)
    track = jump(walker, 4, go)
    over_floor = track.heights - rise * DT * (2 + np.arange(len(track.heights)))
    assert 0.12 < over_floor.max() < 0.221 + scene.slop
    assert len(track.grounded) in (7, 8, 9)  # two frames up, and a fall of about 0.2 m
    assert not track.crushed.any()


@cases(kind=ROUND_AND_FLAT, way=(1, -1), inherit=(True, False), heading=(37,))
def test_a_jump_adds_to_the_rate_of_a_climb(scene, kind, way, inherit):
    scene.slab((0, 0, 0), 30, 20, 20, "a slope")
    walker = scene.walker(at=(0, 0.2, 0), inherit_velocity=inherit, **KINDS[kind])
    walker.walk(EAST, 3 * DT, 4 * way, 1 / DT)
    walker.character.jump(5)
    track = walker.walk(EAST, 6 * DT, 4 * way, 1 / DT)
    climb = 4 * math.tan(math.radians(30)) if inherit and way > 0 else 0
    assert track.heights - track.heights[0] == scene.approx(parabola(5 + climb, 7), 1e-4)


@cases(kind=ROUND_AND_FLAT, **ONE)
def test_walking_off_a_deck_keeps_its_velocity_until_the_landing(scene, kind):
    scene.between((-50, -3, -50), (50, -2, 50))
    deck = scene.body((0.5, 0.1, 5), (0, -0.1, 0))
    walker, sail = scene.walker(inherit_velocity=True, **KINDS[kind]), driving(scene, [deck], (0, 0, 6))
    track = walker.walk(
        EAST, 2, rate=1 / DT, before=sail, displaced=True, until=lambda walker: walker.foot_height < -1.999
    )
    assert walker.foot_height == scene.approx(-2)
    assert track.steps[:, 2] == scene.approx(6 * DT)
    assert walker.character.ground_velocity == (0, 0, 0)
    assert jump(walker, 2, sail).steps[:, ::2] == scene.approx(0)


@cases(kind=tuple(KINDS), heading=(37,))
def test_inherited_velocity_ends_at_a_wall(scene, kind):
    scene.wall(at=3, thickness=0.002, height=9)
    deck = scene.body((50, 0.1, 2), (0, -0.1, 0))
    walker, sail = scene.walker(inherit_velocity=True, **KINDS[kind]), driving(scene, [deck], (30, 0, 0))
    track = jump(walker, 3, sail)
    assert track.heights[:18] == scene.approx(parabola(3, 18), 1e-4)
    assert walker.x == scene.approx(2.69, 0.011)


@cases(kind=ROUND_AND_FLAT, **ONE)
def test_a_teleport_ends_inherited_velocity(scene, kind):
    deck = scene.body((9, 0.1, 2), (0, -0.1, 0))
    walker, sail = scene.walker(inherit_velocity=True, **KINDS[kind]), driving(scene, [deck], (10, 0, 0))
    walker.character.jump(3)
    assert stand(walker, 3, sail).steps[:, 0] == scene.approx(10 * DT)
    walker.character.position = scene.world((0, 9, 0))
    assert stand(walker, 3, sail).steps[:, 0] == scene.approx(0)


@cases(kind=ROUND_AND_FLAT, lean=(0, 130), **ONE)
def test_the_grounds_velocity_includes_its_spin(scene, kind, lean):
    scene = scene.another(lean=lean)
    deck = scene.body((4, 0.1, 4), (0, -0.1, 0))
    walker = scene.walker(at=(2, 0, 0), inherit_velocity=True, **KINDS[kind])
    stand(walker, 4, spinning(scene, deck, 60))
    chord = (turn("y", 8).apply((2, 0, 0)) - turn("y", 6).apply((2, 0, 0))) / DT
    assert scene.local_vector(walker.character.ground_velocity) == scene.approx(chord)
    assert walker.character.velocity == scene.approx((0, 0, 0))


@cases(kind=tuple(KINDS), turns=(True, False), up=("y", "z"), lean=(0, 50), **ONE)
def test_it_turns_with_its_platform_if_told_to(scene, kind, turns, up, lean):
    scene = scene.another(up=up, lean=lean)
    deck = scene.body((4, 0.1, 4), (0, -0.1, 0))
    walker = scene.walker(at=(2, 0, 0), turn_with_ground=turns, **KINDS[kind])
    stand(walker, 10, spinning(scene, deck, 210))
    facing = scene.local_vector(walker.character.rotation.rotate(EAST))
    assert facing == scene.approx(turn("y", 70 * turns).apply(EAST))
    assert walker.feet == scene.approx(turn("y", 70).apply((2, 0, 0)))


@cases(kind=ROUND_AND_FLAT, **ONE)
def test_it_stays_upright_on_a_platform_that_turns_and_rocks(scene, kind):
    deck, walker = scene.body((4, 0.1, 4), (0, -0.1, 0)), scene.walker(turn_with_ground=True, **KINDS[kind])
    for frame in range(1, 11):
        deck.rotation = (scene.turn * turn("y", 5 * frame) * turn("x", frame)).as_quat()
        walker.character.move(STILL, DT)
    assert walker.character.up == UP
    facing = scene.local_vector(walker.character.rotation.rotate(EAST))
    assert facing == scene.approx(turn("y", 50).apply(EAST), 0.01)


@cases(kind=("box", "discrete"), heading=(37,))
def test_a_box_is_not_turned_into_a_wall(scene, kind):
    scene.between((0.32, 0.05, -5), (0.322, 3, 5))
    scene.between((-0.322, 0.05, -5), (-0.32, 3, 5))
    deck = scene.body((4, 0.1, 4), (0, -0.1, 0))
    walker = scene.walker(turn_with_ground=True, **KINDS[kind])
    for frame in range(1, 41):
        spinning(scene, deck, 30)(frame * DT)
        walker.character.move(STILL, DT)
        x, _, z = np.abs(scene.local_vector(walker.character.rotation.rotate(EAST)))
        assert abs(walker.x) + 0.3 * (x + z) < 0.321 + scene.slop
    assert z > 0.01


def conveyor(scene, velocity, half=(9, 0.1, 9), centre=(0, -0.1, 0), tilt=None):
    return scene.body(half, centre, tilt, surface_velocity=scene.world_vector(velocity))


@cases(kind=tuple(KINDS), up=("y", "z"), lean=(0, 90), **ONE)
def test_a_conveyor_adds_its_velocity(scene, kind, up, lean):
    scene = scene.another(up=up, lean=lean)
    belt = conveyor(scene, (2, 0, 1))
    walker = scene.walker(**KINDS[kind])
    assert stand(walker, 3).steps == scene.approx(np.tile((2 * DT, 0, DT), (3, 1)))
    assert scene.local_vector(walker.character.ground_velocity) == scene.approx((2, 0, 1))
    track = walker.walk(WEST, 3 * DT, 2, 1 / DT, displaced=True)
    assert track.steps == scene.approx(np.tile((0, 0, DT), (3, 1)))
    assert scene.local_vector(walker.character.velocity) == scene.approx((-2, 0, 0))
    belt.surface_velocity = STILL
    assert stand(walker, 2).steps == scene.approx(0)


@cases(kind=ROUND_AND_FLAT, way=(1, -1), **ONE)
def test_a_sloping_conveyor_carries_along_its_slope(scene, kind, way):
    velocity = turn("z", 25).apply((3 * way, 0, 0))
    conveyor(scene, velocity, tilt=turn("z", 25))
    walker = scene.walker(at=(0, 0.2, 0), **KINDS[kind])
    track = stand(walker, 10)
    assert walker.character.velocity == scene.approx((0, 0, 0), 1e-4 + scene.slop / DT)
    assert track.steps[1:] == scene.approx(np.tile(velocity * DT, (9, 1)), 1e-4)
    assert track.grounded.all()


@cases(kind=tuple(KINDS), speed=(2, 60), heading=(37,))
def test_a_conveyor_slides_its_rider_along_a_wall(scene, kind, speed):
    conveyor(scene, (speed, 0, 1))
    scene.wall(at=0.8, thickness=0.002)
    walker = scene.walker(**KINDS[kind])
    track = stand(walker, 20)
    short = min(speed * DT, 0.3) if kind == "discrete" else 1e-5  # it stops up to a substep away
    assert track.feet[-8:, 0] == scene.approx(0.49, short)
    assert walker.character.velocity == scene.approx((0, 0, 0), 1e-3)
    assert track.steps[-8:] == scene.approx(np.tile((0, 0, DT), (8, 1)), 1e-4)
    assert track.grounded.all()
    assert not track.crushed.any()


@cases(kind=tuple(KINDS), heading=(37,))
def test_a_conveyor_delivers_onto_a_flush_floor_and_onto_the_next(scene, kind):
    conveyor(scene, (3, 0, 0), (1, 0.1, 1))
    conveyor(scene, (3, 0, 0), (0.5, 0.1, 1), (1.5, -0.1, 0))
    scene.between((2, -1, -5), (9, 0, 5))
    walker = scene.walker(**KINDS[kind])
    track = stand(walker, 30)
    assert 1.69 < walker.x < 2.42
    assert track.steps[:16, 0] == scene.approx(3 * DT)
    assert track.steps[-3:] == scene.approx(0)
    assert track.grounded.all()


@cases(shape=("capsule", "box"), heading=(37,))
def test_a_conveyor_does_not_drive_its_rider_up_a_steep_slope(scene, shape):
    conveyor(scene, (4, 0, 0))
    scene.ramp(50, at=0.6)
    walker = scene.walker(shape=shape)
    track = stand(walker, 15)
    assert walker.x > 0.25
    assert track.heights == scene.approx(0)


@cases(kind=ROUND_AND_FLAT, **ONE)
def test_a_conveyor_moves_only_along_its_surface(scene, kind):
    conveyor(scene, (2, 3, 0))
    walker = scene.walker(**KINDS[kind])
    assert scene.local_vector(walker.character.ground_velocity) == scene.approx((2, 0, 0))
    assert stand(walker, 2).steps == scene.approx(np.tile((2 * DT, 0, 0), (2, 1)))


@cases(shape=tuple(SHAPES), height=(0, 0.2, -0.2), **ONE)
def test_walking_against_a_faster_conveyor_ends_in_rest_at_its_end(scene, shape, height):
    scene.between((-9, -1, -5), (0, 0, 5))
    conveyor(scene, (-3, 0, 0), (2, 0.5, 2), (2, height - 0.5, 0))
    walker = scene.walker(at=(0.6, height, 0), shape=shape)
    walker.hold(EAST, 3, 1.9, rate=1 / DT, displaced=True)
    assert -0.4 < walker.x < 0.4
    walker.walk(EAST, 1, 5, 1 / DT, displaced=True)
    assert walker.x > 1.5


@cases(kind=ROUND_AND_FLAT, inherit=(True, False), **ONE)
def test_a_jump_keeps_a_conveyors_velocity_if_told_to(scene, kind, inherit):
    conveyor(scene, (3, 0, 0))
    track = jump(scene.walker(inherit_velocity=inherit, **KINDS[kind]), 2)
    assert track.steps[1:, 0] == scene.approx(3 * DT * inherit)


@cases(shape=tuple(SHAPES), crowd=(True, False), **ONE)
def test_riders_of_a_conveyor_keep_their_distances_and_queue_at_a_wall(scene, shape, crowd):
    conveyor(scene, (6, 0, 0))
    scene.wall(at=3.5)
    places = [0.85 * k for k in range(3)]
    if crowd:
        members = scene.crowd([(x, 0, 0) for x in places], shape=shape, collide_members=True)
    else:
        walkers = [scene.walker(at=(x, 0, 0), shape=shape, settle=False) for x in places]

    def after(frames):
        for _ in range(frames):
            for who in [members] if crowd else [walker.character for walker in walkers]:
                who.move(STILL, DT)
        return scene.local(members.positions)[:, 0] if crowd else np.array([walker.x for walker in walkers])

    start = after(2)
    assert after(3) - start == scene.approx(3 * 6 * DT)
    assert after(14) == scene.approx(3.19 - 0.61 * np.array([2, 1, 0]), 0.01)
