import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

import surefoot as sf

ALL = [sf.bounding_sphere, sf.bounding_cylinder, sf.bounding_box, sf.oriented_bounding_box]


def is_smallest_ball(points, centre, radius):
    """It is if its centre lies among the points on its surface."""
    distances = np.linalg.norm(points - centre, axis=1)
    holders = (points[distances > radius * (1 - 1e-8)] - centre) / radius
    _, miss = nnls(np.vstack([holders.T, np.ones(len(holders))]), np.append(np.zeros(len(centre)), 1))
    return distances.max() <= radius * (1 + 1e-12) and miss < 1e-6


@pytest.mark.parametrize("seed", range(20))
def test_the_sphere_and_the_cylinder_are_the_smallest(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(2, 300), 3)) * 10 ** rng.uniform(-1, 1, 3) + rng.normal(0, 100, 3)
    points = points.round() if seed % 4 == 0 else points
    sphere, cylinder = sf.bounding_sphere(points), sf.bounding_cylinder(points, up="z")
    assert is_smallest_ball(points, np.array(sphere.position), sphere.shape.radius)
    assert is_smallest_ball(points[:, :2], np.array(cylinder.position[:2]), cylinder.shape.radius)
    assert cylinder.shape.height == pytest.approx(np.ptp(points[:, 2]), abs=2e-6)


@pytest.mark.parametrize("half", [(3, 1, 0.5), (3, 1, 0), (3, 0, 0)])
def test_the_oriented_box_finds_a_turned_box_or_sheet_or_line(half):
    rng = np.random.default_rng(1)
    local = np.vstack([np.sign(rng.normal(size=(60, 3))), rng.uniform(-1, 1, (60, 3))]) * half
    points = Rotation.random(rng=rng).apply(local) + (5, 6, 7)
    box = sf.oriented_bounding_box(points)
    assert sorted(box.shape.half_extents) == pytest.approx(sorted(half), abs=1e-5)
    inside = Rotation.from_quat(box.rotation).inv().apply(points - box.position)
    assert (np.abs(inside) <= np.add(box.shape.half_extents, 1e-9)).all()


def test_shrink_scales_about_the_centre_and_unused_vertices_do_not_count():
    mesh = sf.Mesh([(0, 0, 0), (4, 0, 0), (2, 2, 1), (99, 99, 99)], [(0, 1, 2)])
    assert sf.bounding_box(mesh, shrink=0.5) == (sf.Box((1, 0.5, 0.25)), (2, 1, 0.5), sf.Quat())
    for bound in (sf.bounding_sphere, sf.bounding_cylinder):
        whole, tight = bound(mesh), bound(mesh, shrink=0.6)
        assert (tight.position, tight.shape.radius) == (
            whole.position,
            pytest.approx(0.6 * whole.shape.radius),
        )


@pytest.mark.parametrize("bound", ALL)
def test_one_point_has_a_volume_and_bad_input_is_named(bound):
    assert bound([(1, 2, 3)]).position == pytest.approx((1, 2, 3))
    for points, shrink, name in (
        ([], 1, "points"),
        ([(0, np.nan, 0)], 1, "points"),
        ([(0, 0, 0)], 0, "shrink"),
    ):
        with pytest.raises(sf.InputError, match=name):
            bound(points, shrink=shrink)
