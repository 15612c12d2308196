"""A bad argument raises an error that names it, and changes nothing."""

import pickle
from math import inf, nan
from types import SimpleNamespace

import pytest

import surefoot as sf

O, X, BALL = (0, 0, 0), (1, 0, 0), sf.Sphere(1)  # noqa: E741
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]

MISTAKES = [
    ("radius", lambda w: sf.Sphere(-1)),
    ("radius", lambda w: sf.Sphere(nan)),
    ("radius", lambda w: sf.SphereCollisionComponent("1")),
    ("half_extents", lambda w: sf.Box((1, 0, 1))),
    ("half_extents", lambda w: sf.Box((1, 1))),
    ("height", lambda w: sf.Capsule(1, 1.5)),
    ("height", lambda w: sf.Cylinder(1, inf)),
    ("points", lambda w: sf.ConvexHull([*TRIANGLE, (1, 1, 0)])),
    ("faces", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 3)])),
    ("faces", lambda w: sf.Mesh(TRIANGLE, [(0, 1, -1)])),
    ("faces", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 1.5)])),
    ("faces", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 2), (0, 1)])),
    (r"vertices\[1\]", lambda w: sf.Mesh([O, (nan, 0, 0), X], [(0, 1, 2)])),
    ("heights", lambda w: sf.Heightfield([1, 2, 3], 1)),
    ("cell_size", lambda w: sf.Heightfield([[0, 0], [0, 0]], 0)),
    ("materials must be a list", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 2)], materials="ice")),
    ("materials must be a list", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 2)], materials=[1])),
    ("face_materials must say", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 2)], materials=["ice", "tar"])),
    (r"face_materials\[0\] is 0", lambda w: sf.Mesh(TRIANGLE, [(0, 1, 2)], face_materials=[0])),
    *(
        (
            "face_materials",
            lambda w, bad=bad: sf.Mesh(TRIANGLE, [(0, 1, 2)], materials=["ice"], face_materials=bad),
        )
        for bad in ([1], [-2], [0.5], [nan], [inf], [0, 0], 0, ["ice"])
    ),
    *(
        ("holes", lambda w, bad=bad: sf.Heightfield([[0, 0], [0, 0]], 1, holes=bad))
        for bad in ([[0, 0], [0, 0]], True, [[2]], [[nan]], [["yes"]])
    ),
    *(
        (f"scale.*{cause}", lambda w, bad=bad: setattr(w.ball, "scale", bad))
        for cause, values in {
            "greater than zero": (0, -1, (1, 0, 1)),
            "finite": (nan, inf, (1, nan, 1), 1e10, 1e-300, 10**400),
            "one number or three": (None, "2", "222", b"222", (1, 2), [[1, 1, 1]]),
            "uneven": [(1, 2, 1)],
        }.items()
        for bad in values
    ),
    ("scale.*uneven", lambda w: sf.CollisionComponent(sf.Capsule(1, 3), scale=(1, 2, 1))),
    ("scale.*uneven", lambda w: sf.CollisionComponent(sf.Cylinder(1, 3), scale=(2, 1, 2))),
    ("scale.*too large", lambda w: sf.BoxCollisionComponent((1, 9, 1), scale=(1, 1e9, 1))),
    (
        "scale.*too large",
        lambda w: sf.CollisionComponent(sf.Mesh([O, X, (0, -9, 0)], [(0, 1, 2)]), scale=1e9),
    ),
    ("scale.*too large", lambda w: sf.CollisionComponent(sf.Heightfield([[0, 0], [0, 0]], 9), scale=1e9)),
    ("scale.*character", lambda w: setattr(w.walker, "scale", 2)),
    ("axis", lambda w: sf.Quat.from_axis_angle(O, 5)),
    ("shape", lambda w: sf.CollisionComponent("ball")),
    ("shape", lambda w: setattr(w.walker, "shape", sf.Mesh(TRIANGLE, [(0, 1, 2)]))),
    ("shape", lambda w: sf.DiscreteCharacterController(BALL)),
    ("position", lambda w: setattr(w.ball, "position", (0, nan, 0))),
    ("position", lambda w: setattr(w.walker, "position", "abc")),
    ("position", lambda w: w.ball.move_to((1e12, 0, 0))),
    ("rotation", lambda w: setattr(w.ball, "rotation", (0, 0, 0, 0))),
    ("rotation", lambda w: setattr(w.walker, "rotation", sf.Quat.from_euler(x=30))),
    ("layer", lambda w: setattr(w.ball, "layer", 2**32)),
    ("mask", lambda w: w.manager.raycast(O, X, mask=1.5)),
    ("trigger", lambda w: setattr(w.walker, "trigger", True)),
    ("enabled", lambda w: setattr(w.ball, "enabled", "no")),
    ("duration", lambda w: w.ball.move_to(X, duration=-1)),
    ("callback", lambda w: w.ball.on_hit.add(5)),
    ("direction", lambda w: w.manager.raycast(O, O)),
    (r"directions\[1\]", lambda w: w.manager.raycast_many([O, O], [X, O])),
    ("directions", lambda w: w.manager.raycast_many([O, O], [X, X, X, X])),
    ("max_distance", lambda w: w.manager.raycast(O, X, nan)),
    ("max_distance", lambda w: w.manager.raycast_many(O, [X, X], [1, -1])),
    (r"ends\[0\]", lambda w: w.manager.sweep_many(BALL, [O], [(inf, 0, 0)])),
    ("ignore", lambda w: w.manager.overlap(BALL, O, ignore=["ball"])),
    ("ignore", lambda w: w.manager.sweep(BALL, O, X, ignore=w.stranger)),
    ("end_rotation", lambda w: w.manager.sweep(BALL, O, X, end_rotation=(0, 0, 0, 0))),
    (
        "end_rotation",
        lambda w: w.manager.sweep_all(sf.Mesh(TRIANGLE, [(0, 1, 2)]), O, X, end_rotation=(0, 1, 0, 1)),
    ),
    ("margin", lambda w: w.manager.contacts(BALL, O, margin=-1)),
    ("shape", lambda w: w.manager.contacts(w.ball, O)),
    ("position", lambda w: w.manager.contacts(BALL, (nan, 0, 0))),
    ("point", lambda w: w.manager.closest_point((0, 0), 1)),
    ("max_distance", lambda w: w.manager.closest_point(O, -1)),
    ("max_distance", lambda w: w.manager.closest_point(O, nan)),
    ("point", lambda w: w.manager.overlap_point((inf, 0, 0))),
    ("velocity", lambda w: w.ball.move_and_slide((nan, 0, 0), 0.1)),
    ("velocity", lambda w: w.ball.move_and_slide((1e9, 0, 0), 10)),
    ("dt", lambda w: w.ball.move_and_slide(X, -1)),
    ("bounce", lambda w: w.ball.move_and_slide(X, 0.1, bounce=1.5)),
    ("friction", lambda w: w.ball.move_and_slide(X, 0.1, friction=-1)),
    ("character", lambda w: w.walker.move_and_slide(X, 0.1)),
    ("no manager", lambda w: sf.SphereCollisionComponent(1).move_and_slide(X, 0.1)),
    ("b ", lambda w: w.manager.contact(w.ball, w.stranger)),
    ("component", lambda w: w.manager.triangles(w.ball, BALL, O)),
    ("component", lambda w: w.manager.add(w.stranger)),
    ("component", lambda w: w.manager.add(w.ball)),
    ("component", lambda w: w.manager.add(BALL)),
    ("component", lambda w: w.manager.remove(w.stranger)),
    ("component", lambda w: w.manager.remove(sf.SphereCollisionComponent(1))),
    ("positions", lambda w: w.manager.add_many(BALL, [O, (nan, 0, 0)])),
    ("positions", lambda w: setattr(w.crowd, "positions", [O])),
    ("positions", lambda w: w.crowd.teleport([0, 1], [O, O, O, O])),
    ("which", lambda w: w.crowd.teleport(2, O)),
    ("which", lambda w: w.crowd.leave([0, 7])),
    ("which", lambda w: w.crowd.jump([True], 1)),
    ("speed", lambda w: w.crowd.jump(0, nan)),
    ("speed", lambda w: w.walker.jump(nan)),
    ("velocities", lambda w: w.crowd.move([X], 0.1)),
    ("velocity", lambda w: w.walker.move((1e9, 0, 0), 10)),
    ("dt", lambda w: w.walker.move(X, -0.1)),
    ("dt", lambda w: w.manager.update(nan)),
    ("step_height", lambda w: setattr(w.walker, "step_height", -1)),
    ("max_slope", lambda w: sf.Crowd([O], max_slope=91)),
    ("skin", lambda w: sf.CharacterController(skin=0)),
    ("half_size", lambda w: w.manager.rest_on_ground(O, (1, 1, 1))),
    ("state", lambda w: w.manager.restore(w.walker.snapshot())),
    (
        "state",
        lambda w: w.manager.restore(pickle.loads(pickle.dumps(sf.CollisionManager(up="z").snapshot()))),
    ),
    ("up", lambda w: sf.CollisionManager(up="x")),
    ("threads", lambda w: sf.CollisionManager(threads=0)),
    ("no manager", lambda w: sf.CharacterController().move(X, 0.1)),
]


@pytest.fixture
def world():
    manager = sf.CollisionManager()
    return SimpleNamespace(
        manager=manager,
        ball=manager.add(sf.SphereCollisionComponent(1)),
        walker=manager.add(sf.CharacterController(position=(5, 0, 0))),
        crowd=manager.add(sf.Crowd([(9, 0, 0), (9, 0, 5)])),
        stranger=sf.CollisionManager().add(sf.SphereCollisionComponent(1)),
    )


@pytest.mark.parametrize(("name", "mistake"), MISTAKES)
def test_a_mistake_is_named_and_changes_nothing(world, name, mistake):
    before = pickle.dumps(world.manager.snapshot())
    with pytest.raises(sf.InputError, match=name):
        mistake(world)
    assert pickle.dumps(world.manager.snapshot()) == before


def test_a_closed_manager_says_so_and_its_components_can_go_elsewhere(world):
    with world.manager as manager:
        manager.update(0)
    manager.close()
    for use in (
        lambda: manager.raycast(O, X),
        lambda: manager.add(sf.SphereCollisionComponent(1)),
        lambda: manager.update(0),
        lambda: world.walker.move(X, 0.1),
        lambda: world.ball.move_to(X),
    ):
        with pytest.raises(sf.InputError, match="closed"):
            use()
    other = sf.CollisionManager()
    assert other.add(world.ball) is other.raycast((-5, 0, 0), X).component


def test_the_shared_manager_is_one_until_it_is_closed():
    shared = sf.CollisionManager.instance()
    assert sf.CollisionManager.instance() is shared
    shared.close()
    assert sf.CollisionManager.instance() is not shared
