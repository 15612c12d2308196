"""The plane solver finds the nearest point that a set of planes allows, or says that there is none."""

import itertools
import math

import numba
import numpy as np
import pytest

from surefoot._character.rules.planes import PLANES, solve_planes
from surefoot._kernels.linking import KernelCompiler
from surefoot._kernels.options import OPTIONS

X, Y, Z = np.eye(3)
GIVE = 1e-5


@numba.njit(pipeline_class=KernelCompiler, **OPTIONS)
def _solve(target, records, give):
    return solve_planes(target, records[0], give)


def solve(target, planes, give=0.0):
    """The solver's point, or `None`. Each plane is a unit normal and the least dot product with it."""
    records = np.zeros(1, PLANES)
    records["count"] = len(planes)
    for k, plane in enumerate(planes):
        records["items"][0, k] = plane
    point, possible = _solve(tuple(map(float, target)), records, give)
    return point if possible else None


def assert_in_every_order(target, planes, expected, give=0.0, within=1e-9):
    for ordered in itertools.permutations(planes):
        found = solve(target, ordered, give)
        assert found == (None if expected is None else pytest.approx(expected, abs=within)), ordered


def wedge(degrees, least=0.0):
    """Two walls either side of the x axis that close towards +x. With no `least`, they meet at x = 0."""
    sin, cos = math.sin(math.radians(degrees / 2)), math.cos(math.radians(degrees / 2))
    return [((-sin, 0, cos), least), ((-sin, 0, -cos), least)]


def prism(least):
    """Three upright walls that face one another at 120°."""
    return [((math.cos(angle), 0, math.sin(angle)), least) for angle in np.radians([0, 120, 240])]


@pytest.mark.parametrize("planes", [[], [(Y, 0)], [(Y, 2)], [(X, -1), (-X, -4), (Z, 3)]])
def test_an_allowed_target_is_returned_as_it_is(planes):
    assert solve((1, 2, 3), planes) == (1, 2, 3)


def test_one_plane_moves_the_target_along_its_normal():
    assert solve((1, -2, 3), [(Y, 0.5)]) == pytest.approx((1, 0.5, 3))
    assert solve((0, 0, 7), [((0.6, 0.8, 0), 5)]) == pytest.approx((3, 4, 7))


def test_two_planes_leave_the_motion_along_their_crease():
    assert_in_every_order((-1, -2, 3), [(X, 0.25), (Y, 0.5)], (0.25, 0.5, 3))


def test_three_planes_leave_their_corner():
    assert_in_every_order((-1, -2, -3), [(X, 1), (Y, 2), (Z, 3)], (1, 2, 3))


def test_a_plane_that_the_target_breaks_need_not_hold_the_answer():
    assert_in_every_order((0, 0, 0), [(Y, 1), ((0.6, 0.8, 0), 5)], (3, 4, 0))


def test_a_plane_that_allows_the_target_still_stops_the_slide_along_another():
    """Alone, the slope would give (3, 4, 0). On it, x = 1.5 makes y = (5 - 0.9) / 0.8."""
    assert_in_every_order((0, 0, 0), [(-X, -1.5), ((0.6, 0.8, 0), 5)], (1.5, 5.125, 0))


def test_of_planes_that_face_the_same_way_the_strictest_holds():
    assert_in_every_order((1, 0, 3), [(Y, 1), (Y, 2), (Y, 2), (Y, -1)], (1, 2, 3))


@pytest.mark.parametrize("degrees", [90, 10, 1, 0.1])
def test_a_wedge_stops_at_its_apex_however_narrow_it_is(degrees):
    assert_in_every_order((5, 2, 0.001), wedge(degrees), (0, 2, 0), within=1e-8)


@pytest.mark.parametrize("degrees", [90, 10, 1, 0.1])
def test_a_wedge_is_backed_out_of_until_both_walls_are_clear(degrees):
    back = 0.01 / math.sin(math.radians(degrees / 2))
    assert_in_every_order((0, 0, 0), wedge(degrees, 0.01), (-back, 0, 0), GIVE, within=1e-8)


def test_a_corridor_of_no_width_is_slid_along():
    assert_in_every_order((1, 2, 3), [(Z, 0), (-Z, 0)], (1, 2, 0))


@pytest.mark.parametrize("floor", [[], [(Y, 0)]], ids=["in the air", "on a floor"])
def test_the_walls_of_a_corridor_may_overlap_by_the_give_and_no_more(floor):
    target, slid = (1, -2, 3), (1, 0 if floor else -2, 0)
    assert_in_every_order(target, [(Z, 0), (-Z, 0.9 * GIVE), *floor], slid, GIVE, within=GIVE)
    assert_in_every_order(target, [(Z, 0), (-Z, 1.1 * GIVE), *floor], None, GIVE)
    assert_in_every_order(target, [(Z, 0), (-Z, 0.9 * GIVE), *floor], None)


def test_planes_that_are_far_from_parallel_get_no_give():
    assert_in_every_order((-0.05, -0.05, -0.05), [(X, 0), (Y, 0), (Z, 0)], (0, 0, 0), give=0.1)


def test_three_walls_that_just_meet_leave_a_line():
    assert_in_every_order((1, 2, 3), prism(0), (0, 2, 0), GIVE)


@pytest.mark.parametrize(
    "planes",
    [
        [(Y, 1), (-Y, 0)],
        prism(0.1),
        [(X, 0), (Y, 0), (Z, 0), (-np.ones(3) / math.sqrt(3), 0.1)],
    ],
    ids=["a ceiling under a floor", "three walls", "a corner and a lid"],
)
def test_planes_that_leave_no_room_are_impossible(planes):
    assert_in_every_order((1, 2, 3), planes, None, GIVE)


def by_brute_force(target, normals, least):
    """The nearest allowed projection onto any three planes or fewer, and how many it took; or two `None`s."""
    candidates = [(target, 0)]
    for size in (1, 2, 3):
        for active in map(list, itertools.combinations(range(len(least)), size)):
            offset = np.linalg.lstsq(normals[active], least[active] - normals[active] @ target, rcond=None)[0]
            candidates.append((target + offset, size))
    allowed = [each for each in candidates if (normals @ each[0] >= least - 1e-9).all()]
    return min(allowed, key=lambda each: np.linalg.norm(each[0] - target), default=(None, None))


def test_random_planes_give_what_brute_force_does():
    random, kinds = np.random.default_rng(1), set()
    for case in range(400):
        count = random.integers(1, 9)
        normals = random.normal(size=(count, 3))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        target, least = random.normal(size=3), random.uniform(-1, 0.6, count)
        expected, active = by_brute_force(target, normals, least)
        found = solve(target, list(zip(normals, least, strict=True)))
        assert found == (None if expected is None else pytest.approx(tuple(expected), abs=1e-7)), case
        kinds.add(active)
    assert kinds == {None, 0, 1, 2, 3}
