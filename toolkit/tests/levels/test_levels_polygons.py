import numpy as np
import pytest
from levels.level_files import L_SHAPE, VERTEX_INPUT, area, area_vectors, collada, obj, ply, spaced, text_stl
from numpy.testing import assert_allclose

from surefoot._levels import LevelLimits


def polylist(vertices, faces):
    lists = f"<vcount>{spaced([len(face) for face in faces])}</vcount><p>{spaced(np.concatenate(faces))}</p>"
    return collada(primitive=f"<polylist>{VERTEX_INPUT}{lists}</polylist>", vertices=vertices)


WRITERS = {
    "a.obj": obj,
    "text.ply": lambda vertices, faces: ply("ascii", vertices, faces),
    "binary.ply": lambda vertices, faces: ply("binary_little_endian", vertices, faces),
    "a.stl": lambda vertices, faces: text_stl("", [vertices[face] for face in faces]),
    "a.dae": polylist,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_concave_polygon_covers_only_itself_from_any_first_corner(load, name):
    faces = [np.roll(np.arange(6), shift) for shift in range(6)] + [np.array([5, 0, 1])]
    assert area(load(name, WRITERS[name](L_SHAPE, faces))) == pytest.approx(6 * 3 + 1)


def test_random_polygons_in_any_plane_keep_their_area_and_their_side(load):
    random = np.random.default_rng(2)
    for size in random.integers(4, 12, 150):
        angles = (np.arange(size) + random.uniform(0, 0.9, size)) * 2 * np.pi / size
        x, y = random.uniform(0.1, 3, size) * [np.cos(angles), np.sin(angles)]
        u, v, _ = np.linalg.qr(random.normal(size=(3, 3)))[0]
        mesh = load("a.obj", obj(np.outer(x, u) + np.outer(y, v) + 5000, [np.arange(size)]))
        expected = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
        assert area(mesh) == pytest.approx(expected)
        assert_allclose(area_vectors(mesh).sum(axis=0), expected * np.cross(u, v), atol=1e-8)


def test_a_hole_joined_to_the_outline_by_a_slit_stays_open(load):
    square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
    mesh = load("a.obj", obj([*(2 * square), *square], [[0, 1, 2, 3, 0, 4, 7, 6, 5, 4]]))
    assert area(mesh) == pytest.approx(16 - 4)


def test_a_concave_polygon_has_a_limit_on_its_corners(refusal):
    limits = LevelLimits(polygon_corners=5)
    assert "polygon_corners" in refusal("a.obj", obj(L_SHAPE, [range(6)]), limits=limits)
