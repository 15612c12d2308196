"""The records that describe a character, and one move of it."""

import numpy as np

_VECTOR = ("f8", 3)

SETTINGS = np.dtype(
    [
        ("step_height", "f8"),
        ("least_up", "f8"),  # the upward part of the steepest walkable normal
        ("grade", "f8"),  # rise over run of the steepest walkable slope
        ("snap_distance", "f8"),
        ("skin", "f8"),
        ("gravity", "f8"),
        ("slide_push", "f8"),  # for the discrete controller
    ],
    align=True,
)

MAX_PASSING = 4

STATE = np.dtype(
    [
        ("vertical_speed", "f8"),
        ("velocity", *_VECTOR),
        ("grounded", "?"),
        ("crushed", "?"),
        ("in_the_open", "?"),  # it touched nothing but plain ground, so it may set off without looking
        ("ground_slot", "i4"),
        ("ground_id", "i8"),
        ("ground_point", *_VECTOR),
        ("ground_normal", *_VECTOR),
        ("slope", *_VECTOR),  # the normal of the contact itself, which on an edge is not the ground's
        ("ground_position", *_VECTOR),  # where the ground's body was, which shows how it has moved since
        ("ground_rotation", "f8", 4),
        ("passing", "i8", MAX_PASSING),  # the ids of the one-way bodies that it is passing through
    ],
    align=True,
)
"""All that a character remembers between moves, besides its pose. Vectors are in world axes."""

UNKNOWN, GROUND, WALL, STEP = range(4)
"""What a touch is to a walking character. It stands on ground, slides along a wall and climbs a step."""

MAX_TOUCHES = 12

TOUCH = np.dtype(
    [
        ("gap", "f8"),  # the distance less the skin
        ("point", *_VECTOR),
        ("normal", *_VECTOR),
        ("surface", *_VECTOR),
        ("top", "f8"),  # of a step
        ("body", "i4"),
        ("triangle", "i4"),
        ("role", "i4"),
        ("bumped", "?"),  # it stopped or deflected the move
    ],
    align=True,
)

MAX_RAYS = 4

MOVE = np.dtype(
    [
        *SETTINGS.descr,
        ("hair", "f8"),  # a distance too small for the backend to be sure of
        ("tolerance", "f8"),
        ("knows_surfaces", "?"),
        ("half", *_VECTOR),  # of the upright box around the character
        ("radius", "f8"),  # half its width where it is narrowest
        ("glide", "f8"),  # the longest stride that needs no sweep if it ends in the clear
        ("edges", "f8", (2, 3)),  # its horizontal half edges, as it is turned
        # What was asked
        ("dt", "f8"),
        ("wish", *_VECTOR),  # horizontal velocity
        ("rise", "f8"),  # vertical velocity
        ("carry", *_VECTOR),
        ("start", *_VECTOR),
        ("was_grounded", "?"),
        # How far it has got
        ("step", "i4"),
        ("position", *_VECTOR),
        ("shoved", *_VECTOR),  # by carry and push-out, which are no part of the velocity
        ("time_left", "f8"),
        ("vertical", "f8"),  # the mean vertical velocity while it is in the air
        ("vertical_speed", "f8"),
        ("grounded", "?"),
        ("wedged", "?"),
        ("crushed", "?"),
        ("in_the_open", "?"),
        ("has_moved", "?"),
        ("has_landed", "?"),  # since the last stride, so the ground that it touches holds it up
        ("ground", "i4"),
        ("ground_point", *_VECTOR),
        ("ground_normal", *_VECTOR),
        ("ground_is_guessed", "?"),
        ("last_normal", *_VECTOR),
        ("slope", *_VECTOR),
        ("touch_count", "i4"),
        ("nearest", "f8"),
        ("strides", "i4"),
        ("stalls", "i4"),
        ("retreats", "i4"),
        ("corrections", "i4"),
        ("pushes", "i4"),
        ("push_left", "f8"),
        ("duration", "f8"),  # of the stride under way
        ("last_stride", *_VECTOR),  # as far as it went, or zero once it can no longer be taken back
        ("last_duration", "f8"),
        # A step or a drop that may yet be taken back
        ("fallback", *_VECTOR),
        ("fallback_time", "f8"),
        ("hop", *_VECTOR),
        ("hop_normal", *_VECTOR),
        ("hopping", "?"),
        ("drops", "i4"),
        ("refused", *_VECTOR),
        ("refusals", "i4"),
        ("probed", "i4"),
        ("probes", "i4"),
        ("probe_from", *_VECTOR),
        # For the discrete controller
        ("sub_step", *_VECTOR),
        ("trial", *_VECTOR),
        ("attempt", "i4"),
        ("standing_ray", "i4"),
        # Questions for the backend, and their answers
        ("asks_contacts", "?"),
        ("contacts_at", *_VECTOR),
        ("contacts_margin", "f8"),
        ("asks_sweep", "?"),
        ("may_need_sweep", "?"),
        ("sweeps_blade", "?"),
        ("escapes", "?"),
        ("skips_ground", "?"),
        ("sweep_from", *_VECTOR),
        ("motion", *_VECTOR),
        ("sweep_margin", "f8"),
        ("blade_direction", *_VECTOR),
        ("blocked", "?"),
        ("inside", "?"),
        ("fraction", "f8"),
        ("hit_point", *_VECTOR),
        ("hit_normal", *_VECTOR),
        ("ray_count", "i4"),
        ("ray_from", "f8", (MAX_RAYS, 3)),
        ("ray_reach", "f8", MAX_RAYS),  # upwards, or downwards if below zero
        ("ray_body", "i4", MAX_RAYS),  # -1 for a miss
        ("ray_point", "f8", (MAX_RAYS, 3)),
        ("ray_normal", "f8", (MAX_RAYS, 3)),
        # For the rounds
        ("index", "i8"),
        ("box", "f8", (2, 3)),  # that the move cannot leave, in world axes
        ("slot", "i4"),
        ("first", "i4"),
        ("solids", "i4"),
        ("first_trigger", "i4"),
        ("triggers", "i4"),
        ("asked", "i4", 3),
        ("passing", "i8", MAX_PASSING),
        ("passing_count", "i4"),
        ("rounds", "i4"),
        ("bump_count", "i4"),
        ("trail_count", "i4"),
        ("is_sure", "?"),  # the position will not be taken back, so it belongs to the path
    ],
    align=True,
)
"""One character during one move. Vectors are in axes with y up."""
