"""A rider keeps its place, beside other riders and the vehicle's parts, and never blocks what it stands on."""

import itertools
import math

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import EAST, SHAPES, STILL, oracle

cases = pytest.mark.cases
ORDERS = {"rear first": (0, 1, 2, 3, 4), "front first": (4, 3, 2, 1, 0), "mixed": (2, 0, 4, 1, 3)}


def drive_east(scene, parts, riders, speed, timed, frames=15, dt=1 / 30):
    """How far any rider ever is from its place on a vehicle."""
    places, step, drift = np.array([rider.feet for rider in riders]), np.array([speed * dt, 0, 0]), 0.0
    for part in parts if timed else ():
        part.move_to(part.position + scene.world_vector(step * frames), duration=frames * dt, sweep=False)
    for frame in range(1, frames + 1):
        for part in () if timed else parts:
            part.position += scene.world_vector(step)
        scene.manager.update(dt)
        for rider in riders:
            rider.character.move(STILL, dt)
        assert not any(rider.character.crushed for rider in riders)
        drift = max(drift, np.abs([rider.feet for rider in riders] - places - step * frame).max())
    return drift


@cases(shape=tuple(SHAPES), order=tuple(ORDERS), timed=(False, True), form=("primitives",), heading=(37,))
def test_riders_in_a_row_keep_their_places_in_any_order_of_moves(scene, shape, order, timed):
    deck = scene.body((5, 0.1, 2), (0, -0.1, 0))
    riders = [scene.walker(at=(0.65 * k, 0, 0), shape=shape) for k in ORDERS[order]]
    assert drive_east(scene, [deck], riders, 10, timed) == scene.approx(0, 1e-3)


@cases(shape=tuple(SHAPES), timed=(False, True), form=("primitives",), heading=(0,))
def test_members_of_a_colliding_crowd_keep_their_places_on_a_deck(scene, shape, timed):
    deck, height = scene.body((5, 0.1, 2), (0, -0.1, 0)), oracle.half_extents(SHAPES[shape])[1] + 0.01
    places = np.array([(0.65 * k, height, 0) for k in range(5)])
    crowd = scene.manager.add(sf.Crowd(places, SHAPES[shape], collide_members=True))
    crowd.move(STILL, 1 / 30)
    for frame in range(1, 16):
        deck.move_to((frame / 3, -0.1, 0), duration=1 / 30 if timed else None, sweep=False)
        scene.manager.update(1 / 30)
        crowd.move(STILL, 1 / 30)
        assert crowd.positions == scene.approx(places + (frame / 3, 0, 0), 1e-3)


@cases(shape=tuple(SHAPES), speed=(13, -13, 100), timed=(False, True), form=("primitives",), heading=(37,))
def test_a_rider_keeps_its_place_beside_a_wall_that_moves_with_the_deck(scene, shape, speed, timed):
    parts = [scene.body((3, 0.1, 2), (0, -0.1, 0)), scene.body((0.05, 1, 2), (-0.4, 1, 0))]
    assert drive_east(scene, parts, [scene.walker(shape=shape)], speed, timed) == scene.approx(0, 1e-3)


@cases(shape=tuple(SHAPES), degrees=(0, 5), rider_first=(False, True), heading=(37,))
def test_a_character_walks_on_and_carries_one_that_stands_on_its_head(scene, shape, degrees, rider_first):
    scene.floor()
    scene.ramp(degrees)
    lower = scene.walker(shape=shape)
    upper = scene.walker(at=(0.05, 2 * oracle.half_extents(SHAPES[shape])[1] + 0.02, 0), shape=shape)
    assert upper.character.ground is lower.character
    offset, moves = upper.feet - lower.feet, [(lower, scene.world_vector(EAST) * 2), (upper, STILL)]
    for _ in range(90):
        for walker, velocity in moves[:: -1 if rider_first else 1]:
            walker.character.move(velocity, 1 / 60)
    upper.character.move(STILL, 1 / 60)
    assert lower.x == scene.approx(3, 0.01)
    assert lower.foot_height == scene.approx(2 * math.tan(math.radians(degrees)), 0.03)
    assert upper.feet - lower.feet == scene.approx(offset, 1e-3)


@cases(shape=tuple(SHAPES), form=("primitives",), heading=(0,))
def test_an_overlapping_grid_of_members_spreads_out(scene, shape):
    scene.floor()
    height = oracle.half_extents(SHAPES[shape])[1] + 0.01
    starts = [(0.55 * i, height, 0.55 * j) for i, j in itertools.product(range(5), repeat=2)]
    crowd = scene.manager.add(sf.Crowd(starts, SHAPES[shape], collide_members=True))
    for _ in range(180):
        crowd.move(STILL, 1 / 60)
        if not crowd.crushed.any():
            break
    assert not crowd.crushed.any()
    first, second = np.triu_indices(25, 1)
    gaps = oracle.separations(SHAPES[shape], SHAPES[shape], crowd.positions[first] - crowd.positions[second])
    assert gaps.min() > -1e-3 - scene.slop
    assert crowd.positions[:, 1] == scene.approx(height, 1e-3)
