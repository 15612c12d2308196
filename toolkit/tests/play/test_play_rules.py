import pytest

import surefoot as sf
from surefoot._demo.game import props
from surefoot._demo.game.camera import BOOM, LENS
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
