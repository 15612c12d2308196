"""Many timed moves in one update give exactly what they give one by one."""

import pickle

import numpy as np
import pytest

import surefoot as sf
from surefoot._scene import motion, timed_batch
from surefoot_conformance.rig import Recorder

SHAPES = (sf.Sphere(0.3), sf.Box((0.4, 0.1, 0.3)), sf.Capsule(0.2, 0.8))


def traffic(manager, seed):
    """Movers of every kind over a floor, among walls, triggers and one another, and a rider on a lift."""
    random = np.random.default_rng(seed)
    manager.add(sf.CollisionComponent(sf.Heightfield(np.zeros((4, 4)), 6), position=(-2, 0, -2)))
    manager.add(sf.BoxCollisionComponent((0.05, 2, 3), position=(7, 2, 7)))
    manager.add(sf.SphereCollisionComponent(2, position=(3, 1, 3), trigger=True))
    lift = manager.add(sf.BoxCollisionComponent((1, 0.1, 1), position=(20, 0, 20)))
    rider = manager.add(sf.CharacterController(position=(20, 1.1, 20)))
    rider.move((0, 0, 0), 0.5)
    lift.move_to((21, 3, 20), duration=1)
    movers = [lift, rider]
    for k in range(48):
        start = random.uniform((0, 0.6, 0), (12, 2, 12))
        movers.append(manager.add(sf.CollisionComponent(SHAPES[k % 3], position=start, trigger=k % 7 == 0)))
        end, seconds = start + random.normal(size=3) * (3, 0.7, 3), random.choice([0.3, 0.55, 2])
        movers[-1].move_to(end, duration=seconds, sweep=k % 4 != 0, ignore=movers[-2] if k % 5 == 0 else ())
    return movers


def play(manager, movers, frames):
    recorder, story = Recorder(*movers), []
    for _ in range(frames):
        manager.update(0.1)
        story.append([(mover.position, mover.moving) for mover in movers])
    return story, [(kind, e.component.id, e.other.id, e.point, e.normal) for kind, e in recorder.events]


@pytest.mark.parametrize("seed", range(3))
def test_a_batch_gives_the_bits_and_the_events_of_one_move_after_another(new_manager, monkeypatch, seed):
    batched, commit = [], timed_batch.commit
    monkeypatch.setattr(
        timed_batch, "commit", lambda s, batch: (batched.append(batch.free.sum()), commit(s, batch))
    )
    first, second = new_manager(), new_manager()
    together = play(first, traffic(first, seed), 8)
    monkeypatch.setattr(motion, "_SMALLEST_BATCH", 10**9)
    assert together == play(second, traffic(second, seed), 8)
    assert sum(batched) > 50
    assert {"begin", "end", "hit"} == {event[0] for event in together[1]}


def test_a_snapshot_keeps_the_time_of_each_move_of_a_batch(manager):
    movers = traffic(manager, 0)
    play(manager, movers, 2)
    state = pickle.dumps(manager.snapshot())
    expected = play(manager, movers, 4)
    manager.restore(pickle.loads(state))
    assert play(manager, movers, 4) == expected
