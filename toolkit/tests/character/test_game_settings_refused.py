"""A bad value for a character's game settings raises an error that names the cause, and changes nothing."""

import pickle
from math import inf, nan

import numpy as np
import pytest

import surefoot as sf

BAD_VALUES = [
    *(("up", "not zero", zero) for zero in ((0, 0, 0), (-0.0, 0.0, 0.0), np.zeros(3))),
    *(("up", "finite", vector) for vector in ((nan, 1, 0), (0, inf, 0), (0, 1e300, 0))),
    *(("up", "", value) for value in ("y", "abc", 1, (0, 1), (0, 1, 0, 0), [(0, 1, 0)] * 3)),
    *(("push_mask", "", value) for value in (2**32, -(2**31) - 1, 1.5, nan, "1", None, [1])),
    *(
        (name, "True or False", value)
        for name in ("inherit_velocity", "turn_with_ground")
        for value in (2, 0.5, "yes", None, [True])
    ),
]
MAKERS = {
    "controller": lambda **settings: sf.CharacterController(position=(0, 0.91, 0), **settings),
    "discrete": lambda **settings: sf.DiscreteCharacterController(position=(0, 0.91, 0), **settings),
    "crowd": lambda **settings: sf.Crowd([(0, 0.91, 0), (2, 0.91, 0)], **settings),
}
READINGS = (
    "ground_velocity", "ground_point", "ground_triangle", "ground_material", "on_wall", "on_ceiling", "sliding",
    "step_offset",
)  # fmt: skip


@pytest.fixture
def manager():
    with sf.CollisionManager() as manager:
        manager.add(sf.BoxCollisionComponent((9, 1, 9), position=(0, -1, 0), name="floor"))
        manager.add(sf.BoxCollisionComponent((0.3, 0.5, 0.3), position=(0.7, 0.51, 0), layer=2))
        yield manager


@pytest.fixture(params=MAKERS)
def who(request, manager):
    who = manager.add(MAKERS[request.param](push_mask=2, inherit_velocity=True, turn_with_ground=True))
    who.move((0, 0, 0), 0.1)
    return who


def refuses(manager, match, mistake):
    before = pickle.dumps(manager.snapshot())
    with pytest.raises(sf.InputError, match=match):
        mistake()
    assert pickle.dumps(manager.snapshot()) == before


@pytest.mark.parametrize(("name", "cause", "value"), BAD_VALUES)
def test_a_bad_setting_is_refused_when_given_and_when_assigned(manager, who, name, cause, value):
    refuses(manager, f"{name}.*{cause}", lambda: setattr(who, name, value))
    with pytest.raises(sf.InputError, match=f"{name}.*{cause}"):
        sf.Crowd(who.positions, **{name: value}) if isinstance(who, sf.Crowd) else type(who)(**{name: value})


def test_one_zero_among_a_crowds_ups_turns_no_member(manager):
    crowd = manager.add(MAKERS["crowd"]())
    refuses(manager, "up.*not zero", lambda: setattr(crowd, "up", [(1, 0, 0), (0, 0, 0)]))


def test_an_empty_crowd_refuses_a_zero_up_too():
    with pytest.raises(sf.InputError, match=r"up.*not zero"):
        sf.Crowd(np.zeros((0, 3)), up=(0, 0, 0))


@pytest.mark.parametrize("length", [1e-320, 1e-200, 1e8])
def test_an_up_of_any_length_is_a_direction(who, length):
    who.up = (length, 0, length)
    assert np.ravel(who.up)[:3] == pytest.approx((0.5**0.5, 0, 0.5**0.5))


def test_a_rotation_must_keep_the_characters_own_up(manager, who):
    who.up = (1, 0, 0)
    name = "rotations" if isinstance(who, sf.Crowd) else "rotation"
    refuses(manager, "rotation.*its own up", lambda: setattr(who, name, (0, 0, 0, 1)))


@pytest.mark.parametrize("ignore", ["floor", 1.5, [None], [[1]], object()])
def test_a_bad_ignore_moves_and_pushes_nothing(manager, who, ignore):
    refuses(manager, "ignore", lambda: who.move((4, 0, 0), 0.1, ignore=ignore))


@pytest.mark.parametrize("anchor", ["middle", "FEET", "", None, 0, ["feet"]])
def test_a_bad_anchor_keeps_the_shape(manager, anchor):
    character = manager.add(MAKERS["controller"]())
    refuses(manager, "anchor.*'feet' or 'head'", lambda: character.try_set_shape(sf.Sphere(0.3), anchor))


@pytest.mark.parametrize("velocity", [(nan, 0, 0), (0, inf, 0), (1, 0), 3, "abc", None])
def test_a_bad_surface_velocity_is_refused(manager, velocity):
    floor = manager.find("floor")
    refuses(manager, "surface_velocity", lambda: setattr(floor, "surface_velocity", velocity))
    refuses(manager, "surface_velocity", lambda: sf.SphereCollisionComponent(1, surface_velocity=velocity))


@pytest.mark.parametrize("name", READINGS)
def test_a_reading_cannot_be_assigned_and_can_be_read_without_ground_or_manager(manager, who, name):
    with pytest.raises(AttributeError):
        setattr(who, name, 0)
    shape = np.shape(getattr(who, name))
    for gone in (manager.find("floor"), who):
        manager.remove(gone)
        assert np.shape(getattr(who, name)) == shape
