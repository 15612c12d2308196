import re
from pathlib import Path

import numpy as np
import pytest

import surefoot as sf
from surefoot._character.rules.stages import Limit

DT = 1 / 60


def yard(up="y", kind=sf.CharacterController, **options):
    def world(x, y, z):
        return (x, y, z) if up == "y" else (x, z, y)

    manager = sf.CollisionManager(up=up, **options)
    manager.add(sf.BoxCollisionComponent(world(50, 1, 50), position=world(0, -1, 0)))
    ledge = manager.add(sf.BoxCollisionComponent(world(1, 0.1, 5), position=world(2, 0.1, 0)))
    manager.add(sf.SphereCollisionComponent(0.3, position=world(2, 1, 0), trigger=True))
    return manager, ledge, manager.add(kind(position=world(0, 1, 0)))


@pytest.mark.parametrize("kind", [sf.CharacterController, sf.DiscreteCharacterController])
@pytest.mark.parametrize("up", ["y", "z"])
@pytest.mark.parametrize("plugins", [[], [sf.Profiler()]], ids=["direct", "replay"])
def test_a_trace_foretells_the_move_and_changes_nothing(plugins, up, kind):
    (manager, _, traced), (twin_manager, _, twin) = (yard(up, kind, plugins=plugins) for _ in range(2))
    for _ in range(60):
        traced.trace((-30, 0, 0), DT)
        before, trace = traced.position, traced.trace((4, 0, 0), DT)
        assert trace.start == traced.position == before
        for each in (traced, twin):
            each.move((4, 0, 0), DT)
        assert (
            (trace.position, trace.grounded)
            == (traced.position, traced.grounded)
            == (twin.position, twin.grounded)
        )
        assert not trace.limits
        ours, theirs = manager.update(DT), twin_manager.update(DT)
        assert (ours.began.tolist(), ours.hits.tolist()) == (theirs.began.tolist(), theirs.hits.tolist())
    assert traced.position.x == pytest.approx(4, abs=0.01)


def test_a_step_shows_its_probe_its_verdict_and_its_sweeps():
    _, ledge, player = yard()
    player.position = (0.7, 0.91, 0)
    trace = player.trace((4, 0, 0), DT)
    probe = next(row for row in trace.rows if row.stage == "step probe")
    assert (probe.kind, probe.hits[0].component, probe.hits[0].point.y) == (
        "sweep",
        ledge,
        pytest.approx(0.2),
    )
    assert "a step" in [row.note for row in trace.rows]
    directions = [np.sign(np.round(row.motion, 9)).tolist() for row in trace.rows if row.stage == "step up"]
    assert directions == [[0, 1, 0], [1, 0, 0], [0, -1, 0]]
    lines = str(trace).splitlines()
    assert (lines[0].split()[:2], len(lines)) == (["stage", "query"], len(trace.rows) + 2)


def test_reaching_a_limit_shows():
    manager = sf.CollisionManager()
    manager.add(sf.BoxCollisionComponent((9, 9, 9)))
    assert manager.add(sf.CharacterController(position=(0, 8, 0))).trace((0, 0, 0), DT).limits == [
        "push distance"
    ]
    for k in range(6):
        manager.add(sf.BoxCollisionComponent((1, 0.01, 1), position=(20, 0.1 * k, 0), one_way=True))
    assert manager.add(sf.CharacterController(position=(20, -0.3, 0))).trace((0, 1, 0), DT).limits == [
        "passing"
    ]


def test_the_manual_lists_every_limit():
    page = (Path(__file__).parents[3] / "docs" / "limits.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `([a-z ]+)` \|", page, re.MULTILINE) == [
        each.name.lower().replace("_", " ") for each in Limit
    ]


def test_bad_arguments_are_refused_as_by_move():
    with pytest.raises(sf.InputError, match="velocity"):
        yard()[2].trace((np.nan, 0, 0), DT)
    with pytest.raises(sf.InputError, match="no manager"):
        sf.CharacterController().trace((0, 0, 0), DT)


def test_a_plot_draws_each_stage_and_zooms_in():
    pytest.importorskip("matplotlib")
    manager, _, player = yard()
    player.position = (0.7, 0.91, 0)
    (axes,) = sf.plot(manager, view="front", trace=player.trace((4, 0, 0), DT)).axes
    assert {"step probe", "step up", "the move"} <= {
        text.get_text() for text in axes.get_legend().get_texts()
    }
    assert -1 < axes.get_xlim()[0] < 0.7 < axes.get_xlim()[1] < 3
    with pytest.raises(sf.InputError, match="trace"):
        sf.plot(manager, trace=[(0, 0, 0)])
