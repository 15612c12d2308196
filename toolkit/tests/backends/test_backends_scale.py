"""Who is given a scaled mesh as such, and who a baked copy."""

from dataclasses import replace

import numpy as np
import pytest

import surefoot as sf
from surefoot.backend import hookimpl
from surefoot_native import backend as native

ROOF = sf.Mesh([(-1, 1, -1), (0, 1, 1), (1, 1, -1)], [(0, 1, 2)])


class Subclass(native.narrowphase):
    @hookimpl
    def add_shapes(self, ids, shapes):
        super().add_shapes(ids, shapes)


class Wrapper:
    @hookimpl(wrapper=True)
    def add_shapes(self):
        return (yield)


class Refusal:
    @hookimpl(wrapper=True)
    def add_scaled_shapes(self):
        raise RuntimeError("no room")
        yield


@pytest.mark.parametrize(
    ("backend", "plugins", "meshes", "scales"),
    [
        (native, [], 1, 3),
        (replace(native, api_version=1), [], 3, 0),
        (replace(native, capabilities=["triangle_ids"]), [], 3, 0),
        (replace(native, narrowphase=Subclass), [], 3, 0),
        (native, [Wrapper()], 3, 0),
    ],
    ids=["native", "version 1", "undeclared", "subclass", "wrapper"],
)
def test_a_tree_is_shared_only_where_all_know_of_scale(backend, plugins, meshes, scales):
    profiler = sf.Profiler()
    manager = sf.CollisionManager(backend, plugins=[profiler, *plugins])
    roofs = [manager.add(sf.CollisionComponent(ROOF, scale=(1, height, 1))) for height in (2, 3, 4, 4)]
    assert [hit.distance for hit in manager.raycast_all((0, 0, 0), (0, 1, 0))] == [2, 3, 4, 4]
    assert (profiler.items["add_shapes"], profiler.items["add_scaled_shapes"]) == (meshes, scales)
    for roof in roofs:
        manager.remove(roof)
    assert profiler.items["remove_shapes"] == meshes + scales


def test_a_scale_that_the_backend_refuses_changes_nothing():
    profiler = sf.Profiler()
    manager = sf.CollisionManager("native", plugins=[profiler, Refusal()])
    roof = manager.add(sf.CollisionComponent(ROOF))
    with pytest.raises(sf.BackendError, match="no room"):
        roof.scale = 2
    assert (roof.scale, manager.raycast((0, 0, 0), (0, 1, 0)).distance) == ((1, 1, 1), 1)
    manager.remove(roof)
    assert profiler.items["remove_shapes"] == 1


@pytest.mark.parametrize("scale", [(1e-3, 1e-3, 1e-3), (1e5, 1e5, 1e5), (1e4, 1e-3, 1), (1e-2, 1e3, 1e2)])
def test_a_shared_tree_loses_no_triangle_at_an_extreme_scale(scale):
    random = np.random.default_rng(0)
    ground = sf.Heightfield(random.random((30, 30)), 1)
    starts = random.uniform((0, 2, 0), (29, 2, 29), (500, 3)) * scale
    ends = random.integers((1, 0, 1), (29, 1, 29), (500, 3)) * scale
    answers = []
    for backend in (native, replace(native, api_version=1)):
        manager, ball = sf.CollisionManager(backend), sf.Sphere(min(scale) / 4)
        manager.add(sf.CollisionComponent(ground, scale=scale))
        casts = manager.raycast_many(starts, ends - starts), manager.sweep_many(ball, starts, ends)
        answers.append(np.array([hits.distance for hits in casts]))
    assert np.isfinite(answers[0]).all()
    assert answers[0] == pytest.approx(answers[1], rel=1e-9)
