"""What `CharacterController.trace` can say about a move: its stages, its verdicts, and the limits that it reached."""

import enum


class Stage(enum.IntEnum):
    PLATFORM = enum.auto()
    CONTACTS = enum.auto()
    DEPENETRATION = enum.auto()
    SUBSTEP = enum.auto()
    STEP_PROBE = enum.auto()
    STEP_UP = enum.auto()
    SNAP_TO_GROUND = enum.auto()
    REST = enum.auto()
    GROUND_NORMAL = enum.auto()
    TRIGGERS = enum.auto()


class Verdict(enum.IntEnum):
    """What a rule made of its answers."""

    A_STEP = enum.auto()
    A_SLOPE = enum.auto()
    A_WALL = enum.auto()
    HIGHER_THAN_STEP_HEIGHT = enum.auto()
    NO_HEADROOM = enum.auto()
    LEAVING_A_HIGH_EDGE = enum.auto()
    STEP_TAKEN_BACK = enum.auto()
    NO_GROUND_IN_REACH = enum.auto()
    MAKING_WAY = enum.auto()
    HELD_BY_A_WALL = enum.auto()
    TOO_STEEP_AHEAD = enum.auto()
    NO_PROGRESS = enum.auto()
    LANDED = enum.auto()
    WEDGED = enum.auto()
    CRUSHED = enum.auto()
    PASSING_A_ONE_WAY_BODY = enum.auto()


class Limit(enum.IntEnum):
    """Each is the `MAX_` of the same name in `tolerances.py`, or `PUSH_RADII`."""

    SUBSTEPS = 100
    STALLS = enum.auto()
    CORRECTIONS = enum.auto()
    ITERATIONS = enum.auto()
    CARRY_SLIDES = enum.auto()
    PUSHES = enum.auto()
    PUSH_DISTANCE = enum.auto()
    PROBES = enum.auto()
    CONTACTS = enum.auto()
    HITS = enum.auto()
    PASSING = enum.auto()
    PATH_POINTS = enum.auto()
    DISCRETE_SUBSTEPS = enum.auto()
    DISCRETE_PUSHES = enum.auto()
