"""Format version 2 of the pickles, and version 1 of saved games and of states as bytes.

The files in `stored/` were written by the release that brought in their format, and must open for ever.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.rig import busy_world

STORED = Path(__file__).with_name("stored")
DT, STILL, DOWN = 0.1, (0, 0, 0), (0, -1, 0)
CUBE = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]


def build():
    manager, component = sf.CollisionManager(up="y"), sf.CollisionComponent
    tile = sf.Mesh([(0, 0, 0), (0, 0, 1), (1, 0, 0)], [(0, 1, 2)], materials=["grass"])
    things = [
        component(tile, position=(20, 0, 0), scale=(4, 1, 2), name="lawn"),
        component(
            sf.Heightfield(np.ones((3, 2)), 2, holes=[[True], [False]]), position=(30, 0, 0), name="hill"
        ),
        component(
            sf.Compound([(sf.Box((4, 0.5, 4)), DOWN, None), (sf.ConvexHull(CUBE), (9, 0, 0), None)]),
            name="ship",
        ),
        sf.CharacterController(position=(0, 0.41, 0), inherit_velocity=True, push_mask=4, name="sailor"),
        sf.SphereCollisionComponent(0.2, position=(2, -0.299, 2), name="ball"),
        sf.Crowd([(50, 0, 0)], up=(1, 0, 0), gravity=10, name="bots"),
        sf.SphereCollisionComponent(0.2, position=(0, 0.5, 0), trigger=True, name="coin"),
        sf.SphereCollisionComponent(0.1, trigger=True, name="hat"),
    ]
    return manager, [manager.add(thing) for thing in things]


def play():
    """What had happened when the stored files were made."""
    manager, (lawn, _, ship, sailor, ball, bots, coin, hat) = build()
    hat.parent, hat.local_position, lawn.surface_velocity = sailor, (0, 1, 0), (1, 2, 3)
    sailor.move(STILL, DT)
    ball.move_and_slide(DOWN, DT)
    ship.move_to((10, 0, 0), duration=10, sweep=False)
    manager.update(DT)
    sailor.move(STILL, DT)
    bots.move(STILL, 1)
    manager.remove(coin)
    return manager, sailor, coin


def assert_is_the_stored_game(manager):
    lawn, hill, ship, sailor, ball, bots, hat = manager.components
    assert [thing.name for thing in manager.components] == [
        "lawn",
        "hill",
        "ship",
        "sailor",
        "ball",
        "bots",
        "hat",
    ]
    assert (manager.raycast((23, 1, 0.1), DOWN).material, lawn.surface_velocity) == ("grass", (1, 2, 3))
    assert manager.raycast_many([(31, 5, 1), (33, 5, 1)], DOWN).id.tolist() == [-1, hill.id]
    assert manager.raycast((10.05, 5, 0), DOWN).part == 1
    assert (sailor.ground, sailor.push_mask, sailor.inherit_velocity, hat.parent) == (ship, 4, True, sailor)
    assert (*sailor.ground_velocity, *bots.up[0], *bots.positions[0]) == pytest.approx(
        (1, 0, 0, 1, 0, 0, 45, 0, 0)
    )
    ended = []
    sailor.on_end_overlap.add(lambda event: ended.append((event.other.name, event.other.id)))
    manager.update(DT)
    ball.move_and_slide(DOWN, DT)
    assert (ended, *hat.position, ball.position.x) == (
        [("coin", 7)],
        *map(pytest.approx, (0.2, 1.41, 0, 2.2)),
    )
    assert manager.add(sf.SphereCollisionComponent(1)).id == 9


def test_a_version_1_saved_game_opens_whole():
    assert_is_the_stored_game(sf.CollisionManager.load(STORED / "game-1.npz"))


def test_a_version_2_snapshot_restores_whole():
    manager, _things = build()
    manager.restore(pickle.loads((STORED / "snapshot-2.pickle").read_bytes()))
    assert_is_the_stored_game(manager)


@pytest.mark.parametrize(
    ("name", "read"),
    [("character-2.pickle", pickle.loads), ("character-1.bin", sf.CharacterState.from_bytes)],
)
def test_a_stored_character_state_restores_whole(name, read):
    manager, (_, _, ship, sailor, *_) = build()
    ship.position, state = (0.1, 0, 0), read((STORED / name).read_bytes())
    sailor.restore(state)
    assert (state.grounded, sailor.ground) == (True, ship)
    assert (*state.position, *sailor.ground_velocity) == pytest.approx((0.1, 0.41, 0, 1, 0, 0))
    manager.close()


def test_bytes_hold_every_field_that_a_pickle_does():
    state = play()[1].snapshot()
    state._state.view(np.uint8)[:] = 0
    for name in state._state.dtype.names:
        state._state[name] = {
            "separation": -0.5,
            "ground_slot": 0,
            "epoch": 0,
            "ground_id": 3,
            "ground_rotation": 0.5,
        }.get(name, 1)
    again = sf.CharacterState.from_bytes(state.to_bytes())
    assert again.__reduce__() == state.__reduce__()


def test_a_game_goes_on_bit_for_bit_in_another_process(tmp_path):
    manager = busy_world.build(sf.CollisionManager())
    busy_world.play(manager, range(10))
    manager.save(tmp_path / "game")
    program = (
        "import sys, surefoot as sf; from surefoot_conformance.rig.busy_world import play;"
        "print(play(sf.CollisionManager.load(sys.argv[1]), range(10, 50)))"
    )
    other = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "game"], capture_output=True, text=True, check=True
    )
    assert other.stdout.strip() == str(busy_world.play(manager, range(10, 50)))


def test_a_save_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "game.npz").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(sf.InputError, match=r"game\.npz: No space left"):
        play()[0].save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_the_up_axis_comes_from_the_file(tmp_path):
    sf.CollisionManager(up="z").save(tmp_path / "empty")
    assert sf.CollisionManager.load(tmp_path / "empty").up == "z"
    with pytest.raises(sf.InputError, match="up must be left out or be 'z'"):
        sf.CollisionManager.load(tmp_path / "empty", up="y")
