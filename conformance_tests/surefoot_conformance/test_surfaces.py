"""Materials, holes in heightfields, and scale. Each is checked against a formula or a baked copy."""

import pickle

import numpy as np
import pytest

import surefoot as sf

cases = pytest.mark.cases
DT, DOWN = 1 / 60, (0, -1, 0)
POSE = {"position": (3, -2, 5), "rotation": sf.Quat.from_euler(20, 50, -10)}
SCALES = ((2.0, 2.0, 2.0), (3.0, 0.5, 1.5), (0.25, 4.0, 0.6))
NAMES = ("grass", "stone", "mud")
BALL = sf.Sphere(0.3)


def grid(heights, **options):
    """A mesh over cells of 1 m, whose triangles are numbered as a heightfield's are."""
    (x, z), columns = np.indices(heights.shape).reshape(2, -1), heights.shape[1]
    corners = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].reshape(-1, 1)
    faces = (corners + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    return sf.Mesh(np.column_stack([x, heights.ravel(), z]), faces, **options)


HEIGHTS = np.random.default_rng(0).random((9, 9)) * 0.6
HILLS = grid(HEIGHTS, materials=NAMES, face_materials=np.arange(128) % 4 - 1)


def baked(mesh, scale):
    return sf.Mesh(mesh.vertices * scale, mesh.faces)


def posed(points):
    return np.array([POSE["rotation"].rotate(point) + POSE["position"] for point in points])


def over_the_hills(scale, count, height):
    """Points at a height over the scaled and posed hills."""
    return posed(
        np.random.default_rng(count).uniform((1, 0.3, 1), (7, 0.3, 7), (count, 3)) * scale + (0, height, 0)
    )


def holding(new_manager, shape, **options):
    manager = new_manager()
    return manager, manager.add(sf.CollisionComponent(shape, **options))


@cases(scale=(1, *SCALES))
def test_a_ray_names_the_material_of_each_face(new_manager, scale):
    manager, _ = holding(new_manager, HILLS, scale=scale, **POSE)
    centres = posed(HILLS.vertices[HILLS.faces].mean(axis=1) * scale)
    down = POSE["rotation"].rotate(DOWN)
    found = [manager.raycast(centre - down * 5, down).material for centre in centres]
    assert found == [None, *NAMES] * 32


def test_a_sweep_and_a_move_name_a_small_face_beside_a_vast_one(manager):
    floor = [(-500, 0, -500), (0, 0, 500), (500, 0, -500)]
    sign = [(2, 0, -0.2), (2, 0, 0.2), (2, 0.5, 0)]
    mesh = sf.Mesh(floor + sign, [(0, 1, 2), (3, 4, 5)], materials=["sand", "tin"], face_materials=[0, 1])
    manager.add(sf.CollisionComponent(mesh))
    assert manager.sweep(BALL, (1.6, 2, 0), (1.6, -2, 0)).material == "sand"
    assert manager.sweep(BALL, (2, 2, 0), (2, -2, 0)).material == "tin"  # on its tip
    assert [hit.material for hit in manager.raycast_all((1, 0.3, 0), (1, -0.1, 0))] == ["tin", "sand"]
    ball = manager.add(sf.CollisionComponent(BALL, position=(0, 0.35, 0)))
    assert ball.move_to((5, 0.35, 0)).material == "tin"


def test_what_has_no_materials_names_none(new_manager):
    shapes = sf.Box((4, 1, 4)), sf.Heightfield(HEIGHTS, 1), grid(HEIGHTS)
    hits = [holding(new_manager, shape)[0].raycast((1.2, 5, 1.7), DOWN) for shape in shapes]
    assert [hit.material for hit in hits] == [None] * 3


@cases(up=("y", "z"), scale=(1, 2))
def test_rays_pass_through_holes_and_the_other_triangles_keep_their_numbers(new_manager, up, scale):
    holes = np.random.default_rng(1).random((8, 5)) < 0.4
    order = [0, 1, 2] if up == "y" else [0, 2, 1]
    starts = [(i + u, 5, j + 1 - u) for i, j in np.ndindex(holes.shape) for u in (0.3, 0.7)]
    answers = []
    for each in (holes, None):
        manager = new_manager(up=up)
        manager.add(sf.CollisionComponent(sf.Heightfield(HEIGHTS[:, :6], 1, holes=each), scale=scale))
        answers.append(manager.raycast_many(np.array(starts)[:, order] * scale, np.array(DOWN)[order]))
    holed, whole = answers
    assert whole.hit.all()
    assert holed.hit.tolist() == (~holes.repeat(2)).tolist()
    assert holed.triangle[holed.hit].tolist() == whole.triangle[holed.hit].tolist()
    assert holed.distance[holed.hit] == pytest.approx(whole.distance[holed.hit], abs=1e-4)


def test_shapes_and_characters_fall_through_a_hole_and_stand_beside_it(new_manager, slop):
    holes = np.zeros((6, 6), bool)
    holes[2:4, 2:4] = True
    manager, ground = holding(new_manager, sf.Heightfield(np.zeros((7, 7)), 1, holes=holes))
    assert manager.sweep(BALL, (3, 2, 3), (3, -2, 3)) is None  # through a corner that four holes share
    assert (manager.overlap(BALL, (3, 0, 3)), manager.overlap(BALL, (2.2, 0, 3))) == ([], [ground])
    assert manager.sweep(BALL, (3, 0, 3), (9, 0, 3)).distance == pytest.approx(0.7, abs=1e-5 + slop)
    crowd = manager.add(sf.Crowd([(3, 1, 3), (1, 1, 1)]))
    for _ in range(45):
        crowd.move((0, 0, 0), DT)
    assert crowd.grounded.tolist() == [False, True]
    assert crowd.positions[0, 1] < -1


def test_a_heightfield_that_is_all_holes_blocks_nothing(new_manager):
    manager, _ = holding(
        new_manager, sf.Heightfield(np.zeros((3, 3)), 1, holes=np.ones((2, 2), bool)), scale=2
    )
    assert manager.raycast((1, 1, 1), DOWN) is manager.sweep(BALL, (2, 1, 2), (2, -1, 2)) is None
    assert manager.overlap(BALL, (2, 0, 2)) == []


@cases(kind=("sphere", "capsule", "cylinder", "box", "hull"))
def test_a_convex_shape_grows_along_its_own_axes(new_manager, slop, kind):
    shape, scale, reach = {
        "sphere": (sf.Sphere(0.5), 3, (1.5, 1.5, 1.5)),
        "capsule": (sf.Capsule(0.5, 2), 0.5, (0.25, 0.5, 0.25)),
        "cylinder": (sf.Cylinder(0.5, 2), (2, 2, 2), (1, 2, 1)),
        "box": (sf.Box((1, 2, 3)), (2, 0.5, 1), (2, 1, 3)),
        "hull": (sf.ConvexHull(np.indices((2, 2, 2)).reshape(3, -1).T * 3 - 1), (2, 0.5, 1), (4, 1, 2)),
    }[kind]
    manager, component = holding(new_manager, shape, scale=scale, **POSE)
    starts = posed(np.eye(3) * 10)
    distances = manager.raycast_many(starts, POSE["position"] - starts).distance
    assert 10 - distances == pytest.approx(reach, abs=1e-5 + slop)
    assert component.shape is shape


@cases(scale=SCALES, kind=("mesh", "heightfield"))
def test_casts_at_a_scaled_surface_are_those_at_a_baked_copy(new_manager, scale, kind):
    shape = HILLS if kind == "mesh" else sf.Heightfield(HEIGHTS, 1)
    starts, ends = over_the_hills(scale, 40, 4), over_the_hills(scale, 41, -4)[1:]

    def cast_at(manager, _):
        probes = BALL, sf.Box((0.2, 0.3, 0.4)), sf.Capsule(0.2, 1)
        batches = [manager.sweep_many(probe, starts, ends) for probe in probes]
        batches.append(manager.raycast_many(starts, ends - starts))
        assert all(hits.hit.all() for hits in batches)
        every = [hit.distance for hit in manager.raycast_all(starts[0], ends[0] - starts[0])]
        return np.concatenate(
            [every, *(np.c_[h.distance, h.point, h.normal, h.triangle].ravel() for h in batches)]
        )

    found = cast_at(*holding(new_manager, shape, scale=scale, **POSE))
    assert found == pytest.approx(cast_at(*holding(new_manager, baked(HILLS, scale), **POSE)), abs=1e-6)


@cases(scale=SCALES)
def test_contacts_with_a_scaled_mesh_are_those_with_a_baked_copy(new_manager, scale):
    def contacts_with(manager, ground):
        balls = [
            manager.add(sf.CollisionComponent(BALL, position=at))
            for at in over_the_hills(scale, 30, 0.2 + 0.2 * scale[1])
        ]
        contacts = [manager.contact(ball, ground) for ball in balls]
        return np.array([(each.distance, *each.normal, *each.point_b) for each in contacts])

    found = contacts_with(*holding(new_manager, HILLS, scale=scale, **POSE))
    assert found == pytest.approx(contacts_with(*holding(new_manager, baked(HILLS, scale), **POSE)), abs=1e-6)
    assert found[:, 0].min() < 0 < found[:, 0].max()


@pytest.mark.needs("mesh_pairs")
@cases(scale=SCALES)
def test_scaled_meshes_cross_where_baked_copies_do(new_manager, scale):
    def crossings(make):
        manager = new_manager()
        ground = manager.add(make(scale, **POSE))
        pairs = manager.triangles(ground, HILLS, (3, -2.5, 4), rotation=sf.Quat.from_euler(0, 50, 10))
        for at in over_the_hills(scale, 60, 0) + np.linspace(-2, 2, 60)[:, None] * (0, 1, 0):
            manager.add(make((0.1, 0.7, 0.05), position=at, trigger=True))
        return pairs.tolist(), manager.update(0).began.tolist()

    pairs, began = crossings(lambda by, **options: sf.CollisionComponent(HILLS, scale=by, **options))
    assert (pairs, began) == crossings(
        lambda by, **options: sf.CollisionComponent(baked(HILLS, by), **options)
    )
    assert pairs
    assert 0 < sum(first == 1 for first, _ in began) < 60


def test_a_character_walks_over_a_scaled_mesh_as_over_a_baked_copy(new_manager):
    def walk(manager, _):
        walker = manager.add(sf.CharacterController(position=(2, 1.5, 2)))
        for _ in range(90):
            walker.move((4, 0, 2), DT)
        assert walker.grounded
        return walker.position

    end = walk(*holding(new_manager, HILLS, scale=(3, 0.5, 1.5)))
    assert end == pytest.approx(walk(*holding(new_manager, baked(HILLS, (3, 0.5, 1.5)))), abs=1e-6)
    assert end.x == pytest.approx(8, abs=0.05)


def test_instances_are_rescaled_and_removed_one_by_one(manager, slop):
    roof = grid(np.ones((2, 2)))
    roofs = [
        manager.add(sf.CollisionComponent(roof, position=(k, 0, 0), scale=(1, k, 1))) for k in range(1, 21)
    ]
    manager.remove(roofs[0])
    manager.remove(roofs[1])
    roofs[2].scale, roofs[3].scale = (1, 5, 1), (1, 0.5, 1)
    roofs[4].shape = sf.Box((0.5, 2, 1))
    heights = 30 - manager.raycast_many([(k + 0.4, 30, 0.5) for k in range(1, 21)], DOWN).distance
    assert heights == pytest.approx([-np.inf, -np.inf, 5, 0.5, 10, *range(6, 21)], abs=1e-5 + slop)


def test_a_trigger_that_grows_and_shrinks_begins_and_ends_an_overlap(manager):
    zone = manager.add(sf.SphereCollisionComponent(1, trigger=True))
    ball = manager.add(sf.CollisionComponent(BALL, position=(3, 0, 0)))
    seen = []
    for zone.scale in (2, 3, 1):
        manager.update(0)
        seen.append(zone.overlapping)
    assert seen == [[], [ball], []]


@cases(pickled=(False, True), kind=("box", "hull", "mesh"))
def test_a_snapshot_keeps_the_scale(new_manager, slop, pickled, kind):
    corners = np.indices((2, 2, 2)).reshape(3, -1).T
    shape = {"box": sf.Box((1, 1, 1)), "hull": sf.ConvexHull(corners), "mesh": grid(np.ones((2, 2)))}[kind]
    manager, thing = holding(new_manager, shape)
    states = {}
    for height in (1, 3, 2):
        thing.scale = (1, height, 1)
        states[height] = pickle.loads(pickle.dumps(manager.snapshot())) if pickled else manager.snapshot()
    manager.remove(thing)
    for height in (3, 1, 2):
        manager.restore(states[height])
        assert thing.scale == (1, height, 1)
        assert manager.raycast((0.3, 9, 0.6), DOWN).point.y == pytest.approx(height, abs=1e-5 + slop)
