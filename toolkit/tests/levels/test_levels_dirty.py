"""Flaws that leave a surface where it is must change no answer."""

import numpy as np
import pytest
from levels.level_files import obj, write
from numpy.testing import assert_allclose, assert_array_equal

import surefoot as sf

# A floor, a step, a ramp, a landing and a wall, as (x, y), drawn out along z.
PROFILE = [(-6, 0), (-2, 0), (-2, 0.25), (0, 0.25), (3, 1.25), (5, 1.25), (5, 5)]
VERTICES = np.array([(x, y, z) for x, y in PROFILE for z in (-6, 6)], float)
FACES = np.array([np.add(face, i) for i in range(0, 12, 2) for face in ((0, 1, 3), (0, 3, 2))])
SHAPES = [sf.Sphere(0.4), sf.Capsule(0.3, 1.2), sf.Box((0.3, 0.4, 0.5)), sf.Cylinder(0.3, 1.0)]


def degenerate():
    a, b, _ = FACES.T
    middles = len(VERTICES) + np.arange(len(FACES))
    slivers = [np.column_stack(corners) for corners in ((a, a, a), (a, b, b), (a, middles, b))]
    return np.vstack([VERTICES, (VERTICES[a] + VERTICES[b]) / 2]), np.vstack([*slivers, FACES])


def duplicate():
    return VERTICES, np.vstack([FACES, FACES, FACES[:, ::-1]])


def inverted():
    return VERTICES, np.vstack([FACES[::2, ::-1], FACES[1::2]])


def t_junctions():
    """Each triangle is cut in two at a point of an edge where its neighbour has no vertex."""
    a, b, c = FACES.T
    cuts = len(VERTICES) + np.arange(len(FACES))
    halves = [np.column_stack(corners) for corners in ((a, cuts, c), (cuts, b, c))]
    return np.vstack([VERTICES, 0.625 * VERTICES[a] + 0.375 * VERTICES[b]]), np.vstack(halves)


def unused_vertices():
    return np.vstack([[(0, 1, 0), (900, -900, 900)], VERTICES]), FACES + 2


@pytest.fixture(params=[degenerate, duplicate, inverted, t_junctions, unused_vertices])
def ask(request):
    """Puts one question to the clean level and to a flawed one."""

    def answer(question, mesh):
        with sf.CollisionManager("native") as manager:
            return question(manager, manager.add(sf.CollisionComponent(mesh)))

    meshes = sf.Mesh(VERTICES, FACES), sf.Mesh(*request.param())
    return lambda question: [answer(question, mesh) for mesh in meshes]


def points(seed, count=200):
    return np.random.default_rng(seed).uniform((-6, -1, -6), (6, 3, 6), (count, 3))


def assert_same_hits(clean, dirty):
    assert 0 < clean.hit.sum() < len(clean.hit)
    assert_array_equal(dirty.hit, clean.hit)
    assert_allclose(dirty.distance, clean.distance, atol=1e-5)
    moved = clean.hit & (clean.distance > 0)
    assert_allclose(dirty.normal[moved], clean.normal[moved], atol=1e-2)


def test_rays(ask):
    assert_same_hits(*ask(lambda manager, _: manager.raycast_many(points(1), points(2) - points(1), 20)))


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_sweeps(ask, shape):
    assert_same_hits(*ask(lambda manager, _: manager.sweep_many(shape, points(3), points(4))))


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_overlaps(ask, shape):
    clean, dirty = ask(lambda manager, _: manager.overlap_many(shape, points(5)))
    assert len(clean) > 0
    assert_array_equal(dirty, clean)


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_contacts(ask, shape):
    def distances(manager, level):
        probes = [manager.add(sf.CollisionComponent(shape, position=point)) for point in points(6, 60)]
        return np.array([manager.contact(probe, level).distance for probe in probes])

    clean, dirty = ask(distances)
    assert_array_equal(dirty < 0, clean < 0)
    # A depth is that of the deepest triangle, so cutting one up may lessen it unless the shape is a ball.
    comparable = (clean >= 0) | isinstance(shape, sf.Sphere)
    assert_allclose(dirty[comparable], clean[comparable], atol=1e-5)


@pytest.mark.parametrize("start", [-3.0, -1.5, 0.0])
def test_walks(ask, start):
    def path(manager, _):
        walker = manager.add(sf.CharacterController(position=(-5, 1, start)))
        states = []
        for velocity in [(4, 0, 1)] * 180 + [(-4, 0, -0.5)] * 130:
            walker.move(velocity, dt=1 / 60)
            states.append((*walker.position, walker.grounded))
        return np.array(states)

    clean, dirty = ask(path)
    assert clean[:, 0].max() > 4.6
    assert_allclose(dirty, clean, atol=1e-4)


def test_a_flawed_file_keeps_its_surface(tmp_path):
    mesh = sf.load_mesh(write(tmp_path, "a.obj", obj(*degenerate())))
    with sf.CollisionManager("native") as manager:
        manager.add(sf.CollisionComponent(mesh))
        assert manager.raycast((-4, 2, 0), (0, -1, 0), 5).distance == pytest.approx(2)
