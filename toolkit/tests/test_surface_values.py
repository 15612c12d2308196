"""Materials, holes and scale as values: what is read back, pickled and refused."""

import pickle

import numpy as np
import pytest

import surefoot as sf

CORNERS, FACES = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], [(0, 1, 2), (0, 1, 3), (0, 0, 1)]


def test_materials_are_copied_read_only_and_pickled_without_the_index():
    indices = np.array([1, -1, 0], np.int32)
    mesh = sf.Mesh(CORNERS, FACES, materials=["ice", "tar"], face_materials=indices)
    indices[:], before = 0, pickle.dumps(mesh)
    assert mesh._triangle_at((0.2, 0.2, 0), (0, 0, 1)) == 0
    assert pickle.dumps(mesh) == before
    for each in (mesh, pickle.loads(before)):
        assert (each.materials, each.face_materials.tolist()) == (("ice", "tar"), [1, -1, 0])
        assert not each.face_materials.flags.writeable
    assert [mesh._material_of(k) for k in (0, 1, 2, -1, None)] == ["tar", None, "ice", None, None]


def test_a_single_name_goes_to_every_face():
    assert sf.Mesh(CORNERS, FACES, materials=["ice"]).face_materials.tolist() == [0, 0, 0]


def test_the_normal_picks_the_triangle_on_an_edge_and_a_point_off_the_mesh_has_none():
    mesh = sf.Mesh(CORNERS, FACES)
    assert [mesh._triangle_at((0.5, 0, 0), normal) for normal in ((0, 0, -1), (0, 1, 0))] == [0, 1]
    assert [mesh._triangle_at(point, (0, 0, 1)) for point in ((0.6, 0.6, 0), (9, 9, 9))] == [-1, -1]


def test_holes_are_pickled():
    holes = pickle.loads(pickle.dumps(sf.Heightfield(np.zeros((2, 3)), 1, holes=[[0, 1]]))).holes
    assert (holes.tolist(), holes.flags.writeable) == ([[False, True]], False)


@pytest.mark.parametrize("given", [2, 2.0, np.float32(2), np.array(2), [2, 2, 2], np.full(3, 2)])
def test_a_scale_is_read_back_as_a_vector(given):
    scale = sf.BoxCollisionComponent((1, 1, 1), scale=given).scale
    assert (scale, type(scale), type(scale.x)) == ((2, 2, 2), sf.Vec3, float)


def test_a_round_shape_cannot_replace_one_that_is_scaled_unevenly():
    manager = sf.CollisionManager()
    crate = manager.add(sf.BoxCollisionComponent((1, 1, 1), scale=(1, 2, 1)))
    with pytest.raises(sf.InputError, match="uneven"):
        crate.shape = sf.Sphere(1)
    assert (crate.shape, manager.raycast((0, 5, 0), (0, -1, 0)).distance) == (sf.Box((1, 1, 1)), 3)


def test_a_snapshot_restores_a_shape_and_a_scale_together():
    manager = sf.CollisionManager()
    thing = manager.add(sf.SphereCollisionComponent(1, scale=2))
    state = manager.snapshot()
    thing.shape, thing.scale = sf.Box((1, 1, 1)), (1, 3, 1)
    manager.restore(state)
    assert (thing.shape, thing.scale) == (sf.Sphere(1), (2, 2, 2))
