"""Characters of every shape in random scenes, on the native backend.

`MOVES=1000000` makes a long run, with that many moves among movers and as many in still scenes.
`SEED=7` starts from that seed, and `-k press` chooses a kind of scene: with `MOVES=1` only that one scene runs.
"""

import functools
import itertools
import math
import os
from dataclasses import replace

import numpy as np
import pytest

import surefoot as sf
from surefoot_conformance.cases import combinations
from surefoot_conformance.rig import SHAPES, Scene, oracle, rest
from surefoot_conformance.rig.clutter import clutter, drive
from surefoot_conformance.rig.generator import KINDS, generate, verify
from surefoot_conformance.rig.generator.plan import Block, Character, Hull, Motion, Plan, Room, Terrain
from surefoot_conformance.rig.generator.playing import Recording
from surefoot_conformance.rig.generator.promises import breaches
from surefoot_conformance.rig.generator.shrinking import shrink

CHARACTERS, MOVES_EACH = 20, 125
MOVES, SEED = int(os.environ.get("MOVES", "20000")), int(os.environ.get("SEED", "100"))
STILL_KINDS = ("clutter", "ledge", "terrain")
SCENES = math.ceil(MOVES / (CHARACTERS * MOVES_EACH))


@pytest.mark.parametrize("seed", range(SCENES))
def test_nobody_ends_over_a_millimetre_deep_or_outside(seed):
    rng, shape = np.random.default_rng(1000 + seed), list(SHAPES.values())[seed % 4]
    form = ("mesh", "primitives")[seed // 4 % 2]
    scene = Scene(sf.CollisionManager, 0.0, form, heading=rng.uniform(0, 360), offset=rng.choice([0, 0, 1e5]))
    lower, upper = clutter(scene, rng)
    centres, blocked = drive(scene, shape, rng, CHARACTERS, MOVES_EACH)
    assert len(centres) == CHARACTERS * MOVES_EACH
    assert blocked > 0.1
    assert ((centres > lower) & (centres < upper)).all()
    assert oracle.depths(shape, centres, scene.triangles).max() < 1e-3


@pytest.mark.parametrize("kind", KINDS)
def test_the_promises_hold_in_generated_scenes(kind, capsys):
    share = MOVES / (len(STILL_KINDS) if kind in STILL_KINDS else len(KINDS) - len(STILL_KINDS))
    new_manager, seed, moves = functools.partial(sf.CollisionManager, "native"), SEED, 0
    while moves < share:
        try:
            moves += verify(generate(kind, seed), new_manager, slop=0.0)
        except AssertionError as error:
            error.add_note(f"in the {kind} scene of seed {seed}, after {moves:,} moves")
            raise
        seed += 1
    if "MOVES" in os.environ:
        with capsys.disabled():
            print(f"\n{kind}: {moves:,} moves in {seed - SEED:,} scenes")


WALL = Block((0.001, 2, 9), (1, 2, 0))
PUSHER = Block((0.5, 2, 2), (-1, 2, 0), motion=Motion(shift=(1, 0, 0)))
DECK = Block((3, 0.1, 3), (0, -0.1, 0), motion=Motion(shift=(1, 0, 0), period=8))
IDLE = Character("cylinder", (0, 0.91, 0))
FRAMES = np.arange(151)


def judge(plan, x=0.0, y=0.0, grounded=True, crushed=False):
    """The breaches of characters that are put this far from their starts in each frame."""
    offsets = np.stack(np.broadcast_arrays(x, y, 0.0 * FRAMES), axis=1)
    centres = offsets[:, None] + [character.centre for character in plan.characters]
    company = centres[:, None].repeat(centres.shape[1], axis=1)
    flags = [np.broadcast_to(flag, centres.shape[1::-1]).T for flag in (grounded, crushed)]
    return breaches(plan, Recording(*(rows[: plan.frames + 1] for rows in (centres, *flags, company))), 0.0)


def planned(*pieces, characters=(IDLE,), **options):
    return Plan(pieces, characters, 150, **options)


WALKING = planned(characters=(replace(IDLE, velocities=((6, 0, 0),)),))
CLIMBING = planned(characters=(replace(IDLE, velocities=((6, 0, 0),), goal=(1, 1)),))
PAIR = planned(characters=(IDLE, replace(IDLE, shape="box", centre=(0.59, 0.91, 0))), company="together")
FAULTS = {
    "in a wall": (1, planned(WALL), {"x": 0.701, "grounded": False, "crushed": True}, {"x": 0.6995}),
    "through a wall": (
        1,
        planned(WALL),
        {"x": 2.0 * (FRAMES > 9), "grounded": False},
        {"x": -2.0 * (FRAMES > 9)},
    ),
    "in a mover": (1, planned(PUSHER), {}, {"crushed": True}),
    "in a character": (1, PAIR, {}, {"crushed": True}),
    "adrift": (2, planned(DECK), {"x": FRAMES / 241}, {"x": FRAMES / 240}),
    "stuck": (3, CLIMBING, {"x": FRAMES / 10}, {"y": 0.2 * (FRAMES > 5)}),
    "bobbing": (4, planned(), {"y": FRAMES % 2 * 2e-4}, {"y": FRAMES % 2 * 5e-5}),
    "flickering": (4, planned(), {"grounded": FRAMES % 9 > 0}, {"grounded": FRAMES > 120}),
    "too far": (5, WALKING, {"x": FRAMES * 0.1001}, {"x": FRAMES * 0.1}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_and_its_mending_passes(fault):
    promise, plan, faulty, mending = FAULTS[fault]
    assert {breach.promise for breach in judge(plan, **faulty)} == {promise}
    assert judge(plan, **faulty | mending) == []


def test_a_failure_shrinks_to_its_cause_and_prints_as_python():
    others = (Room(9, 5), Hull(((5, 0, 5), (6, 0, 5), (5, 1, 5))), Terrain(2, 1, 0, 0, 0))
    plan = planned(*others, PUSHER, WALL, characters=(replace(IDLE, centre=(5, 0.91, -5)), IDLE))
    small, breach = shrink(plan, judge(plan)[0], judge)
    assert (small.pieces, small.characters, small.frames) == ((PUSHER,), (IDLE,), 13)
    assert "character 0 in frame 13" in str(breach)
    assert "found 0.0167 m" in str(breach)
    assert eval(str(small)) == small


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_always_gives_the_same_scene(kind):
    assert generate(kind, 1) == generate(kind, 1) != generate(kind, 2)


@pytest.mark.parametrize(("reach", "depth"), [(0.29, 0.01), (0.301, 0)])
def test_the_oracle_sees_a_spike_in_a_cylinders_rim(reach, depth):
    spike = np.array([[(reach, -0.88, 0), (1, -0.88, 0.1), (1, -0.87, -0.1)]])
    assert oracle.depths(SHAPES["cylinder"], np.zeros((1, 3)), spike) == pytest.approx([depth], abs=1e-5)


def test_slow_progress_and_a_late_stop_are_not_shaking():
    paths = np.stack([FRAMES * 1e-5, np.minimum(FRAMES, 140) * 0.1], axis=1)[..., None] * (1, 0, 0)
    assert not rest.is_shaking(paths, np.ones((151, 2), bool), 1 / 60, 0.0).any()


@pytest.mark.parametrize("sizes", [(3,), (2, 3), (4, 3, 3, 2, 3), (1, 5, 2, 2)], ids=str)
def test_the_default_cases_hold_every_pair_of_values(sizes):
    axes = {f"axis {k}": range(size) for k, size in enumerate(sizes)}
    chosen, every = combinations(axes, full=False), combinations(axes, full=True)
    assert len(every) == math.prod(sizes)
    assert len(chosen) <= 1.5 * math.prod(sorted(sizes)[-2:])
    for a, b in itertools.combinations(range(len(sizes)), 2):
        assert {(case[a], case[b]) for case in chosen} == {(case[a], case[b]) for case in every}
