import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import surefoot as sf


def build(threads=None, count=2500):
    rng, manager = np.random.default_rng(0), sf.CollisionManager(threads=threads)
    manager.add(sf.CollisionComponent(sf.Heightfield(rng.random((40, 40)) * 0.6, 1)))
    manager.add_many(sf.Sphere(0.8), rng.uniform((0, 0, 0), (39, 2, 39), (2000, 3)), trigger=True)
    return manager, manager.add(sf.Crowd(rng.uniform((3, 1.5, 3), (36, 1.6, 36), (count, 3))))


def play(manager, crowd):
    rng, results = np.random.default_rng(1), []
    for _ in range(4):
        crowd.move(rng.normal(0, 4, (len(crowd), 3)) * (1, 0, 1), 0.1)
        frame = manager.update(0.1)
        results += [crowd.positions, frame.began, frame.ended, frame.hits]
    starts = rng.uniform((0, 5, 0), (39, 9, 39), (5000, 3))
    results += [
        manager.raycast_many(starts, (0.1, -1, 0)).point,
        manager.sweep_many(sf.Sphere(0.2), starts, starts - 9).id,
    ]
    return [array.tobytes() for array in results]


def test_results_are_the_same_to_the_bit_for_any_thread_count():
    assert play(*build(threads=1)) == play(*build(threads=2)) == play(*build(threads=5))


def test_separate_managers_work_in_separate_threads():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: play(*build(count=200)), range(3))) == [play(*build(count=200))] * 3


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_manager_whose_threads_have_run_goes_on_in_a_forked_child():
    world, context = build(threads=2), multiprocessing.get_context("fork")
    play(*world)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(play(*world)), daemon=True)
    child.start()
    assert receiver.poll(120)
    assert receiver.recv() == play(*world)
    child.join()


def test_a_spawned_process_replays_a_pickled_snapshot():
    manager, crowd = build(count=50)
    play(manager, crowd)
    program = (
        "import pickle, runpy; tools = runpy.run_path(path); world = tools['build'](count=50);"
        "world[0].restore(pickle.loads(state)); sender.send(tools['play'](*world))"
    )
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    names = {"path": __file__, "state": pickle.dumps(manager.snapshot()), "sender": sender}
    child = context.Process(target=exec, args=(program, names), daemon=True)
    child.start()
    assert receiver.poll(120)
    assert receiver.recv() == play(manager, crowd)
    child.join()
