"""The files in `stored/` were pickled by the release that brought in their format, and must open for ever."""

import pickle
import pickletools
from pathlib import Path

import pytest

import surefoot as sf

STORED = Path(__file__).with_name("stored")


def build():
    manager = sf.CollisionManager()
    lift = manager.add(sf.BoxCollisionComponent((3, 0.5, 3), position=(0, -0.5, 0)))
    zone = manager.add(sf.SphereCollisionComponent(1, position=(0, 1, 0), trigger=True))
    coin = manager.add(sf.SphereCollisionComponent(0.2, position=(0, 1, 0), trigger=True))
    player = manager.add(sf.CharacterController(position=(0, 0.91, 0)))
    crowd = manager.add(sf.Crowd([(9, 9, 0), (9, 9, 2)], gravity=10))
    return manager, lift, zone, coin, player, crowd


def play():
    """What had happened when the stored files were made."""
    manager, lift, _, coin, player, crowd = build()
    player.move((0, 0, 0), 0.1)
    player.try_set_shape(sf.Capsule(0.3, 1.2))
    player.step_height = 0.2
    lift.move_to((0, 0.5, 0), duration=1)
    crowd.leave(0)
    crowd.move((0, 0, 0), 0.5)
    manager.update(0.25)
    manager.remove(coin)
    return manager.snapshot(), player.snapshot()


def test_a_version_1_snapshot_restores_whole():
    manager, lift, zone, coin, player, crowd = build()
    manager.restore(pickle.loads((STORED / "snapshot-1.pickle").read_bytes()))
    assert (player.shape, player.step_height, player.ground) == (sf.Capsule(0.3, 1.2), 0.2, lift)
    assert player.position == pytest.approx((0, 0.86, 0))
    assert (player.overlapping, manager.get(coin.id)) == ([zone], None)
    assert (crowd.positions.tolist(), crowd.vertical_speed.tolist()) == ([[9, 7.75, 2]], [-5])
    assert manager.update(0.25).ended.tolist() == [[zone.id, coin.id], [coin.id, player.id]]
    assert (lift.position, player.position.y) == ((0, 0, 0), pytest.approx(1.11))
    assert manager.add(sf.SphereCollisionComponent(1)).id == 7


def test_a_version_1_character_state_restores_whole():
    _, lift, _, _, player, _ = build()
    player.restore(pickle.loads((STORED / "character-1.pickle").read_bytes()))
    assert (player.shape, player.ground, player.grounded) == (sf.Capsule(0.3, 1.2), lift, True)
    assert player.position == pytest.approx((0, 0.86, 0))


@pytest.mark.parametrize("which", [0, 1])
def test_a_pickle_names_only_its_own_class_and_a_later_format_is_refused(which):
    state = play()[which]
    named = {
        argument for code, argument, _ in pickletools.genops(pickle.dumps(state, 3)) if code.name == "GLOBAL"
    }
    assert named == {f"surefoot {type(state).__name__}"}
    cls, _, data = state.__reduce__()
    assert state.version == data["version"] == 2
    with pytest.raises(sf.InputError, match="version 3"):
        cls().__setstate__(data | {"version": 3})


def test_a_pickle_that_cannot_bring_back_a_replaced_mesh_is_refused():
    manager = sf.CollisionManager()
    terrain = manager.add(sf.CollisionComponent(sf.Heightfield([[0, 0], [0, 0]], 1)))
    state, terrain.shape = pickle.dumps(manager.snapshot()), sf.Sphere(5)
    with pytest.raises(sf.InputError, match="mesh"):
        manager.restore(pickle.loads(state))
