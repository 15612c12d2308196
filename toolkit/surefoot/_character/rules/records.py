"""The records that the rules work on. Their vectors are in axes with y up."""

import numpy as np

from surefoot._character.rules import tolerances as tol
from surefoot._kernels import list_of

VECTOR = ("f8", 3)

SETTINGS = np.dtype(
    [
        ("step_height", "f8"),
        ("cos_max_slope", "f8"),  # the upward part of the steepest walkable normal
        ("tan_max_slope", "f8"),  # rise over run of the steepest walkable slope
        ("snap_distance", "f8"),
        ("skin", "f8"),
        ("gravity", "f8"),
        ("slide_push", "f8"),  # for the discrete controller
        ("push_mask", "i8"),
        ("inherit_velocity", "?"),
        ("turn_with_ground", "?"),
    ],
    align=True,
)

_SHAPE = np.dtype(
    [
        ("half", *VECTOR),  # of the upright box around the character
        ("radius", "f8"),  # half its width where it is narrowest
        ("rounding", "f8"),  # the radius of its feet, or zero if they are flat
        ("edges", "f8", (2, 3)),  # its horizontal half edges, as it is turned
        ("longest_unswept", "f8"),  # a substep this short needs no sweep if it ends in the clear
    ],
    align=True,
)

OWN, TRIAL, PASSIVE, CARRIED = range(4)
"""The kinds of move.

A `TRIAL` is a character's `OWN` move, made only to see what it would push. A `CARRIED` one only follows its
platform, and a `PASSIVE` one also gets free and finds its ground.
"""

_REQUEST = np.dtype(
    [
        ("kind", "i8"),
        ("pusher_reach", "f8"),  # the farthest that a timed move has just gone
        ("dt", "f8"),
        ("velocity", *VECTOR),  # the desired horizontal velocity
        ("rise", "f8"),  # the desired vertical velocity
        ("start", *VECTOR),
        ("separation", "f8"),  # how far into its skin the last move left it, as zero or less
        ("was_grounded", "?"),
    ],
    align=True,
)

STOOD_ON = np.dtype(
    [
        ("body", "i4"),  # or -1
        ("triangle", "i4"),
        ("is_guessed", "?"),  # the backend gave no surface normal, so `normal` is the contact's
        ("tilt", "f8"),  # how far its normal has turned since the last move
        ("point", *VECTOR),
        ("normal", *VECTOR),  # of the surface
        ("slope", *VECTOR),  # the normal of the contact itself, which on an edge is not the surface's
    ],
    align=True,
)

_MOMENTUM = np.dtype(
    [
        ("carried", *VECTOR),  # by platforms since its own last move; in the air, how far they pushed it
        ("ground_velocity", *VECTOR),
        ("inherited", *VECTOR),  # the velocity of the ground that it has left
        ("climb_rate", "f8"),  # how fast it was walking up a slope
        ("belt", *VECTOR),  # the part of the desired velocity that is a conveyor's
        ("drift", *VECTOR),  # how far the inherited velocity takes it in this move
        ("ahead", *VECTOR),  # how much of the drift it has made already, with the riders
        ("lifted", "f8"),  # how much of this move's rise it has made already, with a lift
        ("last_ground", "i8"),  # the slot of what it stands on or has left, or -1
        ("epoch", "i8"),  # the world's at its own last move, or 0
    ],
    align=True,
)

READINGS = np.dtype(
    [("step_offset", "f8"), ("on_wall", "?"), ("on_ceiling", "?"), ("sliding", "?")], align=True
)
"""What a move says of itself, which no later move reads."""

_USED = np.dtype(
    [
        ("substeps", "i4"),
        ("stalls", "i4"),
        ("retreats", "i4"),
        ("corrections", "i4"),
        ("pushes", "i4"),
        ("refused_steps", "i4"),
        ("push_distance", "f8"),
    ],
    align=True,
)

CHARACTER = np.dtype(
    [
        # These stay as they are during a move.
        *((name, SETTINGS[name]) for name in SETTINGS.names or ()),
        ("epsilon", "f8"),  # a distance too small for the backend to be sure of
        ("shape", _SHAPE),
        ("request", _REQUEST),
        # The move changes these.
        ("position", *VECTOR),
        ("rotation", "f8", 4),  # in world axes
        ("carry", *VECTOR),  # how far its platform has still to carry it
        ("displaced", *VECTOR),  # by depenetration, which is no part of its velocity
        ("time_left", "f8"),
        ("vertical_speed", "f8"),  # at the end of the move
        ("mean_rise", "f8"),  # the mean vertical velocity over the time left, while it is in the air
        ("clearance", "f8"),  # the distance to the nearest thing, when contacts were last collected
        ("grounded", "?"),
        ("wedged", "?"),
        ("crushed", "?"),
        ("is_making_way", "?"),  # it went aside in order to climb a step, which counts as progress
        (
            "in_the_open",
            "?",
        ),  # it touched nothing but plain ground, so it may set off without collecting contacts
        ("has_stepped", "?"),  # up, or snapped down
        ("momentum", _MOMENTUM),
        ("readings", READINGS),
        ("ground", STOOD_ON),  # what it stands on, or last stood on
        ("refused_normal", *VECTOR),  # of the last step that it failed to climb
        ("used", _USED),  # how much of each limit
    ],
    align=True,
)
"""One character during one move."""

UNKNOWN, GROUND, WALL, STEP = range(4)
"""What a contact is to a walking character. It stands on ground, slides along a wall and climbs a step."""

CONTACT = np.dtype(
    [
        ("separation", "f8"),  # the distance less the skin
        ("point", *VECTOR),
        ("normal", *VECTOR),
        ("surface", *VECTOR),  # the normal of the face at `point`, or zero if the backend gives none
        ("top", "f8"),  # the height of a step
        ("body", "i4"),
        ("triangle", "i4"),
        ("role", "i4"),
        ("is_pushable", "?"),
        ("is_hit", "?"),  # it stops or deflects the move
    ],
    align=True,
)

CONTACTS = list_of(CONTACT, tol.MAX_CONTACTS)
"""What a character touches where it is. Whatever moves the character collects them again."""
