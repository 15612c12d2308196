"""What a contact is to a walking character: at first sight, and once it has been probed."""

import math

import numba
import numpy as np
import pytest

import surefoot as sf
from surefoot._character.rules.records import CHARACTER, CONTACT, GROUND, UNKNOWN, WALL
from surefoot._character.rules.step_probe import classify_contact
from surefoot._kernels.linking import KernelCompiler
from surefoot._kernels.options import OPTIONS

STEP_HEIGHT = 0.3
UP, NO_SURFACE = (0, 1, 0), (0, 0, 0)


def facing(degrees, turned=0):
    """The normal of a slope that rises to the east, `turned` about the up axis. 90° is an upright wall."""
    slope, turn = math.radians(degrees), math.radians(turned)
    return -math.sin(slope) * math.cos(turn), math.cos(slope), math.sin(slope) * math.sin(turn)


@numba.njit(pipeline_class=KernelCompiler, **OPTIONS)
def _classify(characters, contacts):
    return classify_contact(characters[0], contacts[0])


def classify(normal, height, surface=UP, ground=UP, refused_steps=0):
    """The role of a contact 1 m east of a character that stands at the origin, and walks up to 45°."""
    character, contact = np.zeros(1, CHARACTER), np.zeros(1, CONTACT)
    character["step_height"], character["epsilon"] = STEP_HEIGHT, 1e-5
    character["cos_max_slope"], character["tan_max_slope"] = math.sqrt(0.5), 1
    character["ground"]["normal"] = ground
    character["used"]["refused_steps"], character["refused_normal"] = refused_steps, facing(90)
    contact["normal"], contact["point"], contact["surface"] = normal, (1, height, 0), surface
    return _classify(character, contact)


@pytest.mark.parametrize(("degrees", "role"), [(0, GROUND), (44, GROUND), (46, WALL)])
def test_a_face_is_ground_at_any_height_if_it_is_walkable(degrees, role):
    assert classify(facing(degrees), 2, surface=facing(degrees)) == role


def test_without_a_surface_normal_only_a_level_contact_is_taken_for_a_face():
    assert classify(UP, 2, surface=NO_SURFACE) == GROUND
    assert classify(facing(20), 2, surface=NO_SURFACE) == UNKNOWN


@pytest.mark.parametrize(("height", "role"), [(-1, GROUND), (STEP_HEIGHT, GROUND), (0.301, UNKNOWN)])
def test_an_edge_with_a_walkable_normal_is_ground_up_to_the_step_height(height, role):
    assert classify(facing(30), height) == role


@pytest.mark.parametrize("degrees", [20, -20])
def test_an_edge_is_measured_from_the_slope_that_leads_to_it(degrees):
    limit = math.tan(math.radians(degrees)) + STEP_HEIGHT
    assert classify(facing(30), limit - 0.001, ground=facing(degrees)) == GROUND
    assert classify(facing(30), limit + 0.001, ground=facing(degrees)) == UNKNOWN


@pytest.mark.parametrize(("degrees", "base"), [(0, 0), (20, math.tan(math.radians(20))), (-20, 0)])
def test_a_steep_contact_is_a_wall_above_the_highest_tread_that_a_step_could_have(degrees, base):
    """That is a step, 0.1 of tread at 45°, and 0.01 to spare. Ground that falls away does not lower it."""
    assert classify(facing(90), base + 0.409, ground=facing(degrees)) == UNKNOWN
    assert classify(facing(90), base + 0.411, ground=facing(degrees)) == WALL


@pytest.mark.parametrize(("degrees", "role"), [(46, UNKNOWN), (119, UNKNOWN), (121, WALL), (180, WALL)])
def test_a_low_contact_that_overhangs_by_over_30_degrees_is_no_step(degrees, role):
    assert classify(facing(degrees), 0.1) == role


@pytest.mark.parametrize(
    ("refused_steps", "turned", "role"),
    [(0, 0, UNKNOWN), (1, 0, WALL), (1, 10, WALL), (1, 13, UNKNOWN), (2, 90, WALL)],
)
def test_one_refusal_rules_out_that_step_and_a_second_rules_out_all(refused_steps, turned, role):
    assert classify(facing(90, turned), 0.1, refused_steps=refused_steps) == role


def test_refused_steps_leave_the_ground_as_it_is():
    assert classify(facing(30), 0.1, refused_steps=2) == GROUND


def block(manager, west, top, bottom=-1, east=9):
    half, centre = ((east - west) / 2, (top - bottom) / 2, 5), ((east + west) / 2, (top + bottom) / 2, 0)
    manager.add(sf.BoxCollisionComponent(half, position=centre))


def standing(manager, x=0.65, **settings):
    """A capsule 1.8 tall and 0.3 in radius, with its feet at height 0."""
    settings = {"step_height": STEP_HEIGHT, "snap_distance": STEP_HEIGHT} | settings
    character = manager.add(sf.CharacterController(sf.Capsule(0.3, 1.8), position=(x, 0.91, 0), **settings))
    character.move((0, 0, 0), 1 / 60)
    assert character.grounded
    return character


def verdicts(character, distance=0.12):
    """What the step probe concludes in a move that goes this far east."""
    rows = character.trace((distance * 60, 0, 0), 1 / 60).rows
    return {row.note for row in rows if row.stage == "step probe" and row.kind == "verdict"}


@pytest.fixture
def level():
    manager = sf.CollisionManager()
    block(manager, west=-9, top=0)
    yield manager
    manager.close()


@pytest.mark.parametrize(
    ("height", "verdict"), [(0.2, "a step"), (0.299, "a step"), (0.301, "higher than step height")]
)
def test_a_ledge_is_judged_by_its_height(level, height, verdict):
    block(level, west=1, top=height)
    assert verdicts(standing(level)) == {verdict}


def test_neither_the_floor_nor_a_tall_wall_is_probed(level):
    block(level, west=1, top=2)
    trace = standing(level).trace((6, 0, 0), 1 / 60)
    assert trace.position.x == pytest.approx(0.69)
    assert "step probe" not in {row.stage for row in trace.rows}


@pytest.mark.parametrize(("spare", "verdict"), [(0.005, "a step"), (-0.005, "no headroom")])
def test_a_step_needs_room_for_the_character_and_both_skins(level, spare, verdict):
    block(level, west=1, top=0.2)
    block(level, west=-9, bottom=0.2 + 1.82 + spare, top=3)
    assert verdicts(standing(level)) == {verdict}


@pytest.mark.parametrize(("tread", "verdict"), [(0.11, "a step"), (0.09, "a wall")])
def test_a_step_needs_a_tread_of_ten_centimetres(level, tread, verdict):
    block(level, west=1, top=0.2)
    block(level, west=1 + tread, top=2)
    assert verdicts(standing(level)) == {verdict}


@pytest.mark.parametrize(("height", "verdict"), [(0.29, "a step"), (0.31, "higher than step height")])
def test_a_leaning_riser_is_followed_to_its_top(level, height, verdict):
    outline = [(1, 0), (1 + height / math.tan(math.radians(50)), height), (4, height), (4, 0)]
    level.add(sf.CollisionComponent(sf.ConvexHull([(x, y, z) for x, y in outline for z in (-5, 5)])))
    assert verdicts(standing(level, x=0.8)) == {verdict}


@pytest.mark.parametrize(
    ("drop", "settings", "verdict"),
    [
        (0.29, {}, "a step"),
        (0.31, {}, "leaving a high edge"),
        (0.4, {"snap_distance": 0.5}, "a step"),
        (0.4, {"step_height": 0.5}, "a step"),
    ],
)
def test_an_edge_that_is_walked_off_is_a_step_only_if_the_drop_could_be_one(drop, settings, verdict):
    """The edge is 45° round the feet at x = 0.22, and the move ends at 0.25."""
    with sf.CollisionManager() as manager:
        block(manager, west=-9, east=0, top=0)
        block(manager, west=-9, top=-drop)
        character = standing(manager, x=0, **settings)
        character.move((12, 0, 0), 1 / 60)
        assert verdicts(character, 0.05) == {verdict}
