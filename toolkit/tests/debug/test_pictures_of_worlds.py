import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import surefoot as sf
from surefoot._debug.contents import exhibits

MANUAL = Path(__file__).parents[3] / "examples" / "manual" / "debugging.py"
CORNERS = [(0, 0, 0), (2, 0, 0), (0, 1, 0), (0, 0, 1.5)]
SHAPES = [
    sf.Sphere(0.5),
    sf.Box((0.5, 1, 1.5)),
    sf.Capsule(0.4, 2),
    sf.Cylinder(0.5, 2),
    sf.ConvexHull(CORNERS),
    sf.Mesh(CORNERS, [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]),
    sf.Heightfield([[0, 0.2, 0], [0.3, 0.5, 0.1]], (2, 1)),
]
each_shape = pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
each_up = pytest.mark.parametrize("up", ["y", "z"])


@pytest.fixture
def matplotlib():
    return pytest.importorskip("matplotlib")


def world_of(shape, up):
    manager = sf.CollisionManager(up=up)
    manager.add(sf.CollisionComponent(shape, position=(3, 4, 5), rotation=sf.Quat.from_euler(20, 30, 10)))
    return manager


@each_up
@each_shape
def test_exported_triangles_lie_on_the_shape_and_face_outwards(shape, up):
    manager = world_of(shape, up)
    mesh = sf.export_scene(manager).to_mesh()
    hits = manager.raycast_many(mesh.triangles_center + 0.1 * mesh.face_normals, -mesh.face_normals)
    assert hits.distance == pytest.approx(0.1, abs=0.01)
    assert mesh.is_watertight or (mesh.face_normals[:, "xyz".index(up)] > 0).all()


def test_members_are_nodes_that_share_a_geometry_and_triggers_are_clear():
    manager = sf.CollisionManager()
    coins = manager.add_many(sf.Sphere(0.5), [(0, 0, 0), (2, 0, 0), (4, 0, 0)], trigger=True)
    coins.leave(1)
    manager.add_many(sf.Sphere(1), [])
    scene = sf.export_scene(manager)
    assert [scene.graph[f"sphere {number}"][0][0, 3] for number in coins.ids] == [0, 4]
    assert [mesh.visual.material.alphaMode for mesh in scene.geometry.values()] == ["BLEND"]


@each_up
def test_a_glb_loads_back_as_the_same_world(tmp_path, up):
    scene = sf.export_scene(world_of(SHAPES[1], up), tmp_path / "world.glb")
    points = sf.load_mesh(tmp_path / "world.glb", to_up=up).vertices
    assert np.array([points.min(axis=0), points.max(axis=0)]) == pytest.approx(scene.bounds, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "words"), [("world.obj", ".glb"), ("nowhere/world.glb", "cannot write"), (3, "path must be")]
)
def test_a_bad_name_for_a_glb_is_refused(tmp_path, monkeypatch, name, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sf.InputError, match=words):
        sf.export_scene(world_of(SHAPES[0], "y"), name)


def test_an_empty_world_makes_an_empty_plot_and_no_glb(matplotlib, tmp_path):
    assert len(sf.plot(sf.CollisionManager(), tmp_path / "empty.png").axes[0].collections) == 0
    with pytest.raises(sf.InputError, match="empty"):
        sf.export_scene(sf.CollisionManager(), tmp_path / "world.glb")


@each_shape
@pytest.mark.parametrize(("up", "view", "columns"), [("y", "top", [0, 2]), ("z", "top", [0, 1])])
def test_a_plot_covers_the_shape(matplotlib, shape, up, view, columns):
    manager = world_of(shape, up)
    axes = sf.plot(manager, view=view).axes[0]
    bounds = sf.export_scene(manager).bounds[:, columns]
    assert axes.dataLim.get_points() == pytest.approx(bounds, abs=1e-6)
    assert axes.yaxis_inverted() == (up == "y")


@pytest.mark.parametrize(
    ("up", "view", "start"),
    [("y", "front", [1, 2]), ("y", "side", [3, 2]), ("z", "front", [1, 3]), ("z", "side", [2, 3])],
)
def test_one_path_or_several_are_drawn_in_the_views_axes(matplotlib, up, view, start):
    manager, path = world_of(SHAPES[6], up), [(1, 2, 3), (np.nan,) * 3, (4, 5, 6)]
    for paths, count in [(path, 1), (np.array([path] * 3), 3), ([path, path[:1], []], 2)]:
        lines = sf.plot(manager, paths=paths, view=view).axes[0].lines
        assert [line.get_xydata()[0].tolist() for line in lines] == [start] * count


def test_every_kind_of_contact_is_drawn_and_misses_are_not(matplotlib):
    manager = sf.CollisionManager()
    ball, other = (manager.add(sf.SphereCollisionComponent(1, position=(x, 0, 0))) for x in (0, 5))
    contacts = [
        manager.raycast((0, 0, 3), (0, 0, -1)),
        manager.raycast((0, 0, 3), (0, 0, 1)),
        manager.raycast_many((-3, 0, 0), [(1, 0, 0), (0, 1, 0)]),
        manager.contact(other, ball),
        sf.Event(ball, other, None, None),
    ]
    arrows = sf.plot(manager, contacts=contacts).axes[0].collections[-1]
    assert np.array(arrows.get_offsets()) == pytest.approx(np.array([(0, 1), (-1, 0), (1, 0)]), abs=1e-4)
    # From above, z runs down the page.
    assert pytest.approx(np.array([(0, -1), (-1, 0), (1, 0)]), abs=1e-4) == np.array([arrows.U, arrows.V]).T


@pytest.mark.parametrize(
    "wrong", [{"view": "below"}, {"paths": 3}, {"paths": [(1, 2)]}, {"contacts": [(1, 2, 3)]}, {"manager": 1}]
)
def test_a_wrong_argument_of_plot_is_named(wrong):
    with pytest.raises(sf.InputError, match=f"^{next(iter(wrong))} must be"):
        sf.plot(**{"manager": sf.CollisionManager(), **wrong})


def test_importing_surefoot_imports_nothing_that_draws():
    program = "import sys, surefoot._cli; print({'matplotlib', 'trimesh', 'panda3d'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


def test_the_examples_of_the_page_on_debugging_run(matplotlib, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(MANUAL))
    assert names["hits"]
    assert names["pose"][:3, 3] == pytest.approx(names["player"].position)
    assert {file.name for file in tmp_path.iterdir()} == {"walk.png", "close.png", "trace.png", "world.glb"}


@each_up
@each_shape
def test_a_scaled_shape_is_exported_at_its_scale(shape, up):
    scale = 2 if isinstance(shape, (sf.Sphere, sf.Capsule, sf.Cylinder)) else (2, 3, 0.5)
    manager = sf.CollisionManager(up=up)
    component = manager.add(sf.CollisionComponent(shape))
    (before,) = exhibits(manager)
    component.scale = scale
    (after,) = exhibits(manager)
    assert after.corners() == pytest.approx(before.corners() * scale)
    assert np.prod(sf.export_scene(manager).extents) == pytest.approx(
        np.prod(np.ptp(after.corners(), axis=(0, 1)))
    )


def test_holes_are_not_exported():
    manager = sf.CollisionManager()
    for holes in ([[True, False]], [[True, True]]):
        manager.add(sf.CollisionComponent(sf.Heightfield(np.zeros((2, 3)), 1, holes=holes)))
    triangles = sf.export_scene(manager).triangles
    assert (len(triangles), triangles[..., 2].min()) == (2, 1)
