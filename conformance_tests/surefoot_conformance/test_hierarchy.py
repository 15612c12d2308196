"""Parents and children, names, and poses in bulk."""

import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import surefoot as sf

DT, STILL, DOWN = 1 / 60, (0, 0, 0), (0, -1, 0)
TURN = Rotation.from_rotvec((0.3, 0.9, -0.4))


def box(manager, half=(0.5, 0.5, 0.5), **options):
    return manager.add(sf.BoxCollisionComponent(half, **options))


def ball(manager, radius=0.2, **options):
    return manager.add(sf.SphereCollisionComponent(radius, **options))


def same_turn(quaternion, rotation):
    return (Rotation.from_quat(quaternion) * rotation.inv()).magnitude() < 1e-12


def test_descendants_follow_by_the_formula_and_queries_find_them_there(manager, slop):
    parent = box(manager)
    child = ball(manager, parent=parent, local_position=(2, 0, 0), local_rotation=TURN.as_quat())
    grandchild = ball(manager, parent=child, local_position=(0, 0, 3))
    parent.position, parent.rotation = (5, 6, 7), TURN.as_quat()
    expected = (5, 6, 7) + TURN.apply((2, 0, 0) + TURN.apply((0, 0, 3)))
    assert grandchild.position == pytest.approx(expected, abs=1e-12)
    assert same_turn(grandchild.rotation, TURN * TURN)
    hit = manager.raycast(expected + (0, 0.5, 0), DOWN)
    assert (hit.component, hit.distance) == (grandchild, pytest.approx(0.3, abs=1e-9 + slop))
    assert (parent.children, child.children, grandchild.parent) == ([child], [grandchild], child)


def test_world_and_local_poses_are_both_assignable_and_a_new_parent_moves_nothing(manager):
    parent, child = (
        box(manager, position=(1, 2, 3), rotation=TURN.as_quat()),
        ball(manager, position=(4, 0, 0)),
    )
    child.parent = parent
    assert child.position == (4, 0, 0)
    assert child.local_position == pytest.approx(TURN.inv().apply((3, -2, -3)))
    child.position = (1, 5, 3)
    assert child.local_position == pytest.approx(TURN.inv().apply((0, 3, 0)))
    child.local_position, child.local_rotation = (0, 0, 1), (0, 0, 0, 1)
    assert child.position == pytest.approx((1, 2, 3) + TURN.apply((0, 0, 1)))
    assert same_turn(child.rotation, TURN)
    here, child.parent, parent.position = child.position, None, (9, 9, 9)
    assert (child.position, parent.children) == (here, [])


@pytest.mark.parametrize("kind", ["controller", "discrete", "crowd", "colliding crowd"])
def test_a_hit_box_goes_with_its_character_and_never_blocks_it(manager, slop, kind):
    box(manager, (20, 0.5, 20), position=(0, -0.5, 0))
    if "crowd" in kind:
        mover = manager.add(sf.Crowd([(0, 0.91, 0)], collide_members=kind != "crowd"))
        parent = manager.get(int(mover.ids[0]))
    else:
        made = sf.CharacterController if kind == "controller" else sf.DiscreteCharacterController
        mover = parent = manager.add(made(position=(0, 0.91, 0)))
    shield = ball(manager, parent=parent, local_position=(0.4, 0, 0))
    for _ in range(30):
        mover.move((2, 0, 0), DT)
    assert parent.position.x == pytest.approx(1, abs=1e-6 + slop)
    assert manager.raycast((5, 0.91, 0), (-1, 0, 0)).component is shield
    assert manager.raycast((5, 0.91, 0), (-1, 0, 0)).distance == pytest.approx(3.4, abs=1e-4 + slop)


def test_a_family_reports_strangers_and_not_its_own(manager):
    parent, stranger = box(manager), ball(manager, position=(5, 0, 0))
    sensor = ball(manager, 1, parent=parent, trigger=True)
    ball(manager, parent=parent)
    assert manager.update(0).began.tolist() == []
    parent.position = (4, 0, 0)
    assert manager.update(0).began.tolist() == [[stranger.id, sensor.id]]
    stranger.parent = parent
    assert manager.update(0).ended.tolist() == [[stranger.id, sensor.id]]


def test_ignoring_or_removing_a_parent_covers_its_descendants(manager):
    parent, behind = box(manager), ball(manager, position=(9, 0, 0))
    child = ball(manager, parent=parent, local_position=(2, 0, 0))
    grandchild = ball(manager, parent=child, local_position=(2, 0, 0))
    assert manager.raycast((-5, 0, 0), (1, 0, 0), ignore=parent).component is behind
    assert manager.raycast((1, 0, 0), (1, 0, 0), ignore=grandchild).component is child
    manager.remove(parent)
    assert manager.components == [behind]
    parent.position = (0, 1, 0)
    manager.add(parent)
    assert manager.overlap_point((4, 1, 0)) == [grandchild]


@pytest.mark.parametrize("how", ["assigned", "timed", "swept"])
def test_a_rider_keeps_its_place_on_a_child_and_does_not_block_the_parent(manager, slop, how):
    hull = box(manager, (0.5, 2, 2), position=(-0.85, 1, 0))
    box(manager, (3, 0.1, 3), parent=hull, position=(0, -0.1, 0))
    rider = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
    rider.move(STILL, DT)
    if how != "assigned":
        hull.move_to(hull.position + (10, 0, 0), duration=20 * DT, sweep=how == "swept")
    for _ in range(20):
        if how == "assigned":
            hull.position += (0.5, 0, 0)
        manager.update(DT)
        rider.move(STILL, DT)
    assert rider.position == pytest.approx((10, 0.91, 0), abs=1e-3 + slop)


def test_the_child_of_a_fast_timed_parent_pushes_a_character(manager, slop):
    box(manager, (50, 0.5, 5), position=(0, -0.5, 0))
    parent = ball(manager, position=(-2, 9, 0))
    box(manager, (0.05, 1, 2), parent=parent, position=(-2, 1.05, 0))
    character = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
    parent.move_to((8, 9, 0), duration=DT, sweep=False)
    manager.update(DT)
    assert character.position.x == pytest.approx(8.36, abs=0.011 + slop)


@pytest.mark.parametrize("pickled", [False, True])
def test_a_snapshot_keeps_parents_local_poses_and_names(manager, pickled):
    first, second = box(manager, name="first"), box(manager, position=(0, 5, 0))
    child = ball(manager, parent=first, local_position=(1, 0, 0))
    state = pickle.loads(pickle.dumps(manager.snapshot())) if pickled else manager.snapshot()
    child.parent, first.name, second.parent = second, "renamed", first
    manager.remove(second)
    manager.restore(state)
    assert (child.parent, second.parent, manager.find("first"), manager.find("renamed")) == (
        first,
        None,
        first,
        None,
    )
    first.position = (0, 0, 7)
    assert (child.position, second.position) == ((1, 0, 7), (0, 5, 0))
    assert manager.overlap_point((1, 0, 7)) == [child]


def test_set_poses_gives_world_poses_in_any_order_of_parents_and_children(manager):
    parent = box(manager)
    child, follower = ball(manager, parent=parent), ball(manager, parent=parent, local_position=(0, 0, 2))
    manager.set_poses([child, parent], [(7, 0, 0), (1, 0, 0)], [(0, 0, 0, 1), TURN.as_quat()])
    assert (child.position, parent.position) == (pytest.approx((7, 0, 0)), (1, 0, 0))
    assert same_turn(child.rotation, Rotation.identity())
    assert manager.overlap_point((1, 0, 0) + TURN.apply((0, 0, 2))) == [follower]


def test_members_of_a_group_turn_and_teleport_one_by_one(manager):
    rods = manager.add_many(sf.Box((2, 0.1, 0.1)), [(0, 0, 0), (0, 5, 0)], name="rods")
    rods.rotations = [(0, 0, 0, 1), TURN.as_quat()]
    rods.teleport([0], [(0, -5, 0)])
    tips = np.array([(1.9, -5, 0), (0, 5, 0) + TURN.apply((1.9, 0, 0)), (1.9, 5, 0), (1.9, 0, 0)])
    assert manager.overlap_many(sf.Sphere(0.01), tips).tolist() == [[0, rods.ids[0]], [1, rods.ids[1]]]
    assert manager.find("rods") is rods
