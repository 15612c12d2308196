import runpy
from pathlib import Path

import surefoot as sf
from surefoot._plugins.registration import ALL_HOOKS

MANUAL = Path(__file__).parents[3] / "examples" / "manual" / "backends.py"


def test_the_profiler_counts_calls_and_items_and_changes_no_answer():
    profiler = sf.Profiler()
    with sf.CollisionManager(plugins=[profiler]) as manager:
        manager.add(sf.SphereCollisionComponent(1))
        hits = manager.raycast_many([(-3, 0, 0), (-4, 0, 0), (-5, 0, 0)], (1, 0, 0))
    assert hits.distance.tolist() == [2, 3, 4]
    assert (profiler.calls["raycast"], profiler.items["raycast"]) == (1, 3)
    assert {line.split()[0] for line in str(profiler).splitlines()[1:]} == set(profiler.calls)
    profiler.reset()
    assert str(profiler).split() == ["hook", "calls", "items", "ms", "µs/item"]


def test_the_profiler_wraps_every_hook():
    with sf.CollisionManager(plugins=[profiler := sf.Profiler()]) as manager:
        wrapped = manager._scene.world.host.plugins.get_hookcallers(profiler)
    assert sorted(caller.name for caller in wrapped) == sorted(ALL_HOOKS)


def test_the_examples_of_the_manual_run():
    names = runpy.run_path(str(MANUAL))
    assert names["profiler"].calls["contacts"] > 0
    assert names["counter"].rays == 1
