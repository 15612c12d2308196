import numpy as np
import pytest

import surefoot as sf
from surefoot._demo.game import props
from surefoot._demo.game.camera import BOOM, LENS
from surefoot._demo.game.cargo import Crate
from surefoot._demo.game.harbour import WATER_LEVEL
from surefoot._demo.game.keys import each_step, parse_script
from surefoot._demo.game.rules import CROUCHING, STANDING, Game

DECK = pytest.approx(1.81, abs=0.01)


@pytest.fixture
def game():
    with sf.CollisionManager() as manager:
        yield Game(manager)


def play(game, script, start=None):
    if start is not None:
        game.player.position = sf.Vec3(*start) + (0, 0.91, 0)
    for keys in each_step(parse_script(script)):
        game.step(keys)
    return game.player.foot_position


def first(game, kind):
    return next(prop for prop in game.stage.props if isinstance(prop, kind))


@pytest.mark.parametrize(("keys", "speed"), [("w", 4), ("w+d", 4), ("w+shift", 8), ("w+shift+c", 2)])
def test_each_gait_has_its_speed(game, keys, speed):
    play(game, f"{keys}:0.1")
    assert game.player.velocity.length() == pytest.approx(speed)


def test_forward_is_where_the_camera_looks(game):
    assert play(game, "left:0.75 w:0.25") == pytest.approx((-1, 0.01, 7), abs=0.01)


def test_a_jump_is_just_over_a_metre_and_cannot_be_repeated_in_the_air(game):
    assert 1.0 < play(game, "space:0.35").y < 1.15
    assert game.state == "in the air"


@pytest.mark.parametrize("x", [-10.75, -6.75, -1.75, 2.25])
def test_stairs_and_gentle_ramps_lead_to_the_deck(game, x):
    assert play(game, "w:1.6", start=(x, 0, -2.4 if x > 0 or x < -2 else -1.9)).y == DECK


@pytest.mark.parametrize("x", [6.75, 10.75])
def test_steep_ramps_block(game, x):
    assert play(game, "w:1", start=(x, 0, -4)).y < 0.1


def test_the_platform_carries_the_player_to_the_deck(game):
    play(game, "wait:4.7", start=first(game, props.Platform).component.position + (0, 0.1, 0))
    assert play(game, "w:0.7").y == DECK


def test_the_player_stays_crouched_until_out_from_under_the_roof(game):
    assert play(game, "a:0.5", start=(-10, 0, 7)).x > -11
    play(game, "a+c:1 wait:0.1")
    assert (game.player.shape, game.collected) == (CROUCHING, 1)
    play(game, "d:1.5")
    assert game.player.shape == STANDING


def test_a_bumper_flashes_and_leaves_a_contact_for_a_while(game):
    bumper = first(game, props.Bumper)
    play(game, "tab d:0.7")
    assert (bumper.colour, game.showing_contacts) == (props.HIT, True)
    assert game.bumps[-1].component is bumper.component
    play(game, "tab:1.1")
    assert (bumper.colour, game.bumps, game.showing_contacts) == (props.UNTOUCHED, [], False)


def test_a_zone_changes_colour_on_begin_and_on_end(game):
    zone, colours = first(game, props.Zone), []
    for script in ("wait", "a:0.9", "a:0.6"):
        play(game, script)
        colours.append(zone.colour)
    assert colours == [props.UNVISITED, props.BEGUN, props.ENDED]


def test_the_camera_stays_out_of_a_wall_and_then_goes_back(game):
    play(game, "s:2.2")
    assert game.camera.distance < 0.5
    for keys in each_step(parse_script("left+up:1 left+down:2")):
        game.step(keys)
        assert game.manager.overlap(LENS, game.camera.position, ignore=game.player) == []
    play(game, "w:1.5")
    assert game.camera.distance == pytest.approx(BOOM)


def test_falling_off_a_level_leads_back_to_the_start():
    raft = sf.Mesh([(-2, 0, -2), (-2, 0, 2), (2, 0, 2), (2, 0, -2)], [(0, 1, 2), (0, 2, 3)])
    with sf.CollisionManager() as manager:
        game = Game(manager, raft)
        start = game.player.foot_position
        assert play(game, "w:1.1 wait:2") == pytest.approx(start, abs=1e-3)
        assert game.respawns == 1
        play(game, "f wait:1")
        assert game.stage.ball.component.enabled
        play(game, "wait:1")
        assert not game.stage.ball.component.enabled, "a ball that has left the level is out of play"


def board(game):
    """Stand amidships, and return a function that gives the player's place in the ship's frame."""
    hull = game.manager.find("ship")
    play(game, "wait:0.1", start=hull.position + (0, 0.01, 0))
    assert game.player.ground is hull
    return lambda: hull.rotation.inverse().rotate(game.player.foot_position - hull.position)


def test_the_ship_carries_the_player_and_turns_the_view(game):
    place = board(game)
    aboard, ashore, yaw = place(), game.player.foot_position, game.camera.yaw
    assert (play(game, "wait:3") - ashore).length() > 9
    assert place() == pytest.approx(aboard, abs=0.005)
    assert game.camera.yaw - yaw == pytest.approx(60, abs=0.1)
    assert game.facing == pytest.approx(game.camera.heading.rotate((0, 0, -1)))


def test_a_jump_on_the_ship_lands_near_where_it_began(game):
    place = board(game)
    aboard, ashore = place(), game.player.foot_position
    assert play(game, "space wait:0.35").y > 1.2
    assert (play(game, "wait:0.4") - ashore).length() > 2.3
    assert game.player.ground is game.manager.find("ship")
    assert (place() - aboard).length() < 0.3, "only the ship's turn should have taken the deck from under it"


def test_the_ships_cabin_sails_with_it_and_blocks(game):
    place = board(game)
    game.camera.yaw = 72  # the ship's heading
    play(game, "s:1.5")
    assert place().z == pytest.approx(1.9 - 0.31, abs=0.01)


def test_the_player_can_jump_aboard_from_the_quay(game):
    play(game, "wait:4.8", start=(14.5, 0, 0.5))
    play(game, "d+space d:0.7")
    assert game.player.ground is game.manager.find("ship")


def test_the_player_can_wade_into_the_harbour_and_out_again(game):
    assert play(game, "d:0.6", start=(14, 0, 12)).y == pytest.approx(WATER_LEVEL + 0.01, abs=0.002)
    assert play(game, "a:0.6").y == pytest.approx(0.01, abs=0.002)


@pytest.mark.parametrize(("keys", "speed"), [("wait", 3), ("d", 7), ("a", -1)])
def test_the_conveyor_adds_to_the_players_speed(game, keys, speed):
    start = play(game, "wait:0.1", start=(6, 0.1, 1))
    assert play(game, f"{keys}:0.5") - start == pytest.approx((speed / 2, 0, 0), abs=0.01)


def crates(game):
    return [prop.component for prop in game.stage.props if isinstance(prop, Crate)]


def test_the_player_pushes_the_crates_in_a_row(game):
    x = play(game, "d:1.2", start=(4.2, 0, 5.7)).x
    assert x == pytest.approx(9, abs=0.05)
    assert [crate.position.x - x for crate in crates(game)] == pytest.approx([0.71, 1.51, 2.31], abs=0.02)


def test_a_crate_falls_off_the_quay(game):
    crate = crates(game)[0]
    crate.position = (14, 0.401, 12)
    play(game, "d:0.5 wait:0.5", start=(13, 0, 12))
    assert crate.position.y == pytest.approx(WATER_LEVEL + 0.4, abs=0.005)


def test_a_thrown_ball_bounces_and_comes_to_rest(game):
    ball, heights = game.stage.ball, []
    play(game, "f", start=(13, 0, 12))
    for _ in range(480):
        play(game, "wait")
        heights.append(ball.component.position.y)
    peaks = [b for a, b, c in zip(heights, heights[1:], heights[2:], strict=False) if a < b >= c]
    assert peaks[:2] == pytest.approx([1.9, 0.15 + 1.75 * 0.6**2], abs=0.06)
    assert (heights[-1], ball.velocity.length()) == pytest.approx((0.15, 0), abs=0.005)
    assert ball.component.position.z < 3


def test_the_ball_comes_back_from_a_wall_and_passes_through_the_player(game):
    play(game, "left:1.5 f wait:0.7", start=(0, 0, 14))
    assert game.stage.ball.component.position.z < 13
    assert game.player.foot_position == pytest.approx((0, 0.01, 14), abs=0.002)


@pytest.mark.parametrize(("key", "start"), [("w", (-6.75, 0, -4)), ("s", (-6.75, 1.8, -7.8))])
def test_the_camera_is_smooth_on_stairs(game, key, start):
    play(game, "wait:0.1", start=start)
    heights = []
    for _ in range(150):
        heights.append((play(game, key).y, game.camera.focus.y))
    feet, focus = np.transpose(heights)
    assert (np.ptp(feet), np.ptp(focus)) == pytest.approx((1.8, 1.8), abs=0.05)
    assert np.abs(np.diff(focus, 2)).max() < np.abs(np.diff(feet, 2)).max() / 5


def test_the_camera_lags_in_a_crouch_and_not_in_a_jump(game):
    play(game, "space:0.2")
    assert game.camera.focus == pytest.approx(game.camera.head())
    play(game, "wait:1 c")
    assert game.camera.focus.y - game.camera.head().y > 0.6
