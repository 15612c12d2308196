"""When the direct driver is used, and what it does with functions that misbehave."""

import ctypes
from dataclasses import replace

import numpy as np
import pytest

import surefoot as sf
from surefoot._character.drivers.direct import DirectDriver
from surefoot.backend import FunctionPointer, hookimpl
from surefoot_native import backend as native


def walk(backend=native, frames=30, **options):
    manager = sf.CollisionManager(backend, **options)
    manager.add(sf.BoxCollisionComponent((9, 1, 9), position=(0, -1, 0)))
    manager.add(sf.BoxCollisionComponent((1, 0.1, 9), position=(2, 0.1, 0)))
    player = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
    for _ in range(frames):
        player.move((4, 0, 0), 1 / 60)
    return manager, player


def with_pointers(phase, change):
    """The native backend, with one phase's pointers passed through `change`."""
    base = getattr(native, phase)
    offer = hookimpl(specname="function_pointers")(lambda self: change(base.function_pointers(self)))
    offer.__name__ = "function_pointers"
    return replace(native, name="odd", **{phase: type("Odd", (base,), {"function_pointers": offer})})


class CountsSweeps(native.narrowphase):
    @hookimpl
    def sweep(self, queries, candidates):
        return super().sweep(queries, candidates)


@pytest.mark.parametrize(
    ("backend", "plugins", "is_direct"),
    [
        (native, [], True),
        (with_pointers("broadphase", dict), [], True),
        (native, [sf.Profiler()], False),
        (replace(native, api_version=1), [], False),
        (replace(native, narrowphase=CountsSweeps), [], False),
        (with_pointers("narrowphase", lambda _: None), [], False),
    ],
    ids=["native", "own pointers", "wrapped", "version 1", "a hook replaced", "none offered"],
)
def test_pointers_are_used_only_where_they_speak_for_the_hooks(backend, plugins, is_direct):
    _, player = walk(backend, plugins=plugins)
    assert isinstance(player._driver, DirectDriver) == is_direct
    assert player.position == walk()[1].position


@pytest.mark.parametrize(
    "change",
    [
        lambda _: {},
        lambda _: 7,
        lambda given: given | {"sweep": 5},
        lambda given: given | {"sweep": FunctionPointer(0)},
    ],
)
def test_missing_or_malformed_pointers_are_refused(change):
    with pytest.raises(sf.BackendError, match=r"'odd', hook 'function_pointers'.*FunctionPointer"):
        walk(with_pointers("narrowphase", change))


def returning(name, result):
    function = ctypes.CFUNCTYPE(ctypes.c_int64)(lambda: result)
    phase = "broadphase" if name.endswith("boxes") else "narrowphase"
    return with_pointers(
        phase, lambda given: given | {name: FunctionPointer(ctypes.cast(function, ctypes.c_void_p).value)}
    )


@pytest.mark.parametrize("name", ["find_in_boxes", "set_boxes", "set_bodies", "contacts", "sweep", "raycast"])
def test_a_function_that_fails_is_named(name):
    with pytest.raises(sf.BackendError, match=f"backend 'odd', hook '{name}': its function pointer"):
        walk(returning(name, -1))


@pytest.mark.parametrize("name", ["set_boxes", "set_bodies"])
def test_a_body_that_a_function_does_not_take_goes_to_the_hook(name):
    manager, player = walk(returning(name, 0))
    assert player.position == walk()[1].position
    assert manager.raycast(player.position + (0, 5, 0), (0, -1, 0)).component is player


def test_answers_larger_than_the_first_buffers_are_whole():
    ends = []
    for plugins in ([], [sf.Profiler()]):
        manager = sf.CollisionManager(plugins=plugins)
        manager.add(sf.CollisionComponent(sf.Heightfield(np.zeros((300, 300)), 0.01), position=(-1, 0, -1)))
        coins = manager.add_many(
            sf.Sphere(0.01), np.linspace((1.5, 1, 0), (0.4, 1, 0), 500), trigger=True, layer=2, mask=1
        )
        box = manager.add(sf.CharacterController(sf.Box((0.3, 0.9, 0.3)), position=(0, 0.91, 0)))
        box.move((1.4, 0, 0), 1)
        assert manager.update(1).began[:, 0].tolist() == coins.ids[::-1].tolist()
        ends.append(box.position)
    assert ends[0] == ends[1] == pytest.approx((1.4, 0.91, 0))
