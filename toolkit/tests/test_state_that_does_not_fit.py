"""A snapshot, a state or an id that does not fit this world is refused, and nothing changes."""

import copy
import pickle

import numpy as np
import pytest

import surefoot as sf

DT, FLOOR = 1 / 60, (5, 0.5, 5)


def pickled(state):
    return pickle.loads(pickle.dumps(state))


def sheet(height):
    return sf.CollisionComponent(sf.Mesh([(0, height, 0), (0, height, 1), (1, height, 0)], [(0, 1, 2)]))


def box_at(manager, position, half=FLOOR):
    return manager.add(sf.BoxCollisionComponent(half, position=position))


def placed(manager, position):
    manager.add(sf.BoxCollisionComponent(FLOOR)).position = position


def tiled(manager, position):
    manager.add_many(sf.Box(FLOOR), [position])


def state_on_floor(make_floor):
    server = sf.CollisionManager()
    make_floor(server, (0, -0.5, 0))
    player = server.add(sf.CharacterController(position=(0, 0.91, 0)))
    player.move((0, 0, 0), DT)
    return player.snapshot()


@pytest.mark.parametrize("send", [pickled, lambda state: sf.CharacterState.from_bytes(state.to_bytes())])
def test_a_state_whose_ground_is_another_kind_of_component_here_is_refused(send):
    client = sf.CollisionManager()
    box_at(client, (70, 0, 0), (1, 1, 1))
    player = client.add(sf.CharacterController(position=(0, 9, 0)))
    with pytest.raises(sf.InputError, match=r"component with id 1 .* differs"):
        player.restore(send(state_on_floor(box_at)))
    assert player.position == (0, 9, 0)


@pytest.mark.parametrize("make_floor", [box_at, placed, tiled])
def test_a_like_component_that_has_the_id_of_a_states_ground_carries_nobody_away(make_floor):
    client = sf.CollisionManager()
    for position in ((70, 0, 0), (0, -0.5, 0)):
        make_floor(client, position)
    player = client.add(sf.CharacterController())
    player.restore(sf.CharacterState.from_bytes(state_on_floor(make_floor).to_bytes()))
    player.move((0, 0, 0), DT)
    assert (*player.position, player.ground.id) == pytest.approx((0, 0.91, 0, 2))


def test_a_platform_with_the_servers_id_carries_a_state_as_far_as_it_has_gone():
    client = sf.CollisionManager()
    client.add(sf.BoxCollisionComponent(FLOOR, position=(2, -0.5, 0)), id=1)
    player = client.add(sf.CharacterController())
    player.restore(state_on_floor(box_at))
    player.move((0, 0, 0), DT)
    assert player.position == pytest.approx((2, 0.91, 0))


def test_like_boxes_that_were_added_in_the_other_order_are_refused():
    first, second = sf.CollisionManager(), sf.CollisionManager()
    for manager, places in ((first, (1, 2)), (second, (2, 1))):
        for x in places:
            box_at(manager, (x, 0, 0))
    with pytest.raises(sf.InputError, match="id 1 that has the id 2"):
        second.restore(pickled(first.snapshot()))


def test_a_coin_comes_back_after_its_id_has_had_other_holders():
    manager = sf.CollisionManager()
    empty, coin, bombs = manager.snapshot(), box_at(manager, (1, 0, 0)), []
    with_coin = pickled(manager.snapshot())
    for x in (8, 9):
        manager.restore(empty)
        bombs.append(box_at(manager, (x, 0, 0)))
    manager.restore(with_coin)
    assert manager.components == [coin]


def test_meshes_that_were_added_in_the_other_order_are_refused():
    first, second = sf.CollisionManager(), sf.CollisionManager()
    for manager, heights in ((first, (1, 2)), (second, (2, 1))):
        for height in heights:
            manager.add(sheet(height))
    with pytest.raises(sf.InputError, match=r"id 1.*another mesh"):
        second.restore(pickled(first.snapshot()))
    assert second.raycast((0.1, 9, 0.1), (0, -1, 0)).component.id == 1


@pytest.mark.parametrize("radius", [0.2, 1])
@pytest.mark.parametrize("is_kept", [True, False])
def test_a_bomb_that_has_the_id_of_a_coin_is_not_taken_for_it(radius, is_kept):
    manager = sf.CollisionManager()
    empty, coin = (
        manager.snapshot(),
        manager.add(sf.SphereCollisionComponent(0.2, position=(1, 0, 0), trigger=True)),
    )
    with_coin = pickled(manager.snapshot())
    manager.restore(empty)
    bomb = manager.add(sf.SphereCollisionComponent(radius))
    if is_kept:
        manager.restore(with_coin)
        assert manager.components == [coin]
    else:
        manager.snapshot()
        del coin
        with pytest.raises(sf.InputError, match=r"id 1.*differs"):
            manager.restore(with_coin)
        assert manager.components == [bomb]
    assert (bomb.shape, bomb.position) == (sf.Sphere(radius), (0, 0, 0))


def test_one_object_cannot_stand_for_two_ids():
    manager, twin = sf.CollisionManager(), sf.CollisionManager()
    for _ in range(2):
        twin.add(sf.SphereCollisionComponent(1))
    ball = manager.add(sf.SphereCollisionComponent(1))
    manager.remove(ball)
    manager.add(ball)
    with pytest.raises(sf.InputError, match="ids 1 and 2"):
        manager.restore(pickled(twin.snapshot()))
    assert (manager.components, ball.id) == ([ball], 2)


def test_a_crowd_takes_all_of_its_states_or_none():
    manager = sf.CollisionManager()
    crowd, tall = (
        manager.add(sf.Crowd(np.zeros((2, 3)))),
        manager.add(sf.CharacterController(sf.Capsule(0.3, 3))),
    )
    states, crowd.positions = crowd.snapshot(), np.ones((2, 3))
    for bad, cause in (
        ([states[0], tall.snapshot()], "height=3"),
        ([states[0], None], "snapshot"),
        (states[:1], "2 members"),
    ):
        with pytest.raises(sf.InputError, match=cause):
            crowd.restore(bad)
    assert (crowd.positions == 1).all()


def test_ids_from_a_server_are_taken_in_any_order_unless_in_use():
    manager = sf.CollisionManager()
    high, low = (manager.add(sf.SphereCollisionComponent(1), id=number) for number in (2**40, 7))
    crowd, spare = manager.add(sf.Crowd(np.zeros((3, 3))), id=10), sf.SphereCollisionComponent(1)
    assert (manager.get(2**40), manager.get(7), crowd.ids.tolist()) == (high, low, [10, 11, 12])
    crowd.leave(0)
    for thing, number in ((spare, 7), (spare, 12), (spare, 10), (sf.Crowd(np.zeros((3, 3))), 5)):
        with pytest.raises(sf.InputError, match="in use"):
            manager.add(thing, id=number)
    for number in (0, -1, 1.5, 2**53 + 1):
        with pytest.raises(sf.InputError, match="id must be"):
            manager.add(spare, id=number)
    state = manager.snapshot()
    manager.remove(low)
    assert manager.add(spare, id=7).id == 7
    manager.restore(state)
    assert (manager.components, manager.add(spare).id) == ([low, crowd, high], 2**40 + 1)


def test_a_character_that_falls_for_hours_stops_at_the_limit():
    manager = sf.CollisionManager()
    player = manager.add(sf.CharacterController())
    for _ in range(18):
        player.move((0, 0, 0), 1000)
    assert player.position == (0, -1e9, 0)
    player.restore(sf.CharacterState.from_bytes(player.snapshot().to_bytes()))
    manager.restore(pickled(manager.snapshot()))
    assert player.position == (0, -1e9, 0)


def test_a_copy_is_a_twin_in_no_manager_and_a_live_component_refuses_to_be_pickled():
    manager = sf.CollisionManager()
    player = manager.add(sf.CharacterController(position=(0, 5, 0), step_height=0.2, name="player"))
    twin = copy.copy(player)
    twin.step_height, twin.position, twin.vertical_speed = 0.1, (3, 5, 0), 4
    twin.on_hit.add(print)
    assert manager.add(twin).id == 2
    assert (player.step_height, player.position, player.vertical_speed, len(player.on_hit)) == (
        0.2,
        (0, 5, 0),
        0,
        0,
    )
    for thing in (player, manager.raycast((0, 9, 0), (0, -1, 0))):
        for make in (pickle.dumps, copy.deepcopy):
            with pytest.raises(TypeError, match="is in a manager"):
                make(thing)
