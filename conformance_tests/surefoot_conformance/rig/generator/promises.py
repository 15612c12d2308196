"""Judge a recording by the five promises. Each check passes over what its promise does not cover."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import surefoot as sf
from surefoot_conformance.rig import oracle, rest
from surefoot_conformance.rig.generator.measuring import Path, separations, turned_depths, went_through
from surefoot_conformance.rig.generator.plan import Piece, Plan
from surefoot_conformance.rig.generator.playing import Recording
from surefoot_conformance.rig.oracle import Floats
from surefoot_conformance.rig.walker import DEEPEST, SHAPES, SKIN

PROMISES = {
    1: "no displacement is unchecked",
    2: "a rider keeps its place",
    3: "a ledge under the step height is climbed",
    4: "a steady input ends in progress or in rest",
    5: "no move goes further along the ground than was asked",
}
_DRIFT = 1e-3
_ROUNDING = 1e-6
_TOUCH = 0.01
"""What is within this of a rider's skin touches it."""

_NEAR = 0.5
"""What is further than this from all that a move covers cannot have pushed or carried it."""


@dataclass(frozen=True)
class Breach:
    promise: int
    character: int
    frame: int
    expected: str
    found: str

    def __str__(self) -> str:
        return (
            f"promise {self.promise} ({PROMISES[self.promise]}) is broken by character {self.character} "
            f"in frame {self.frame}: expected {self.expected}, found {self.found}"
        )


def breaches(plan: Plan, recording: Recording, slop: float) -> list[Breach]:
    """The first breach of each check by each character, the earliest first."""
    assert np.isfinite(recording.centres).all(), f"expected finite positions in\n{plan}"
    triangles, paths = plan.triangles(), [Path(block, plan.times) for block in plan.movers]
    asked, found = plan.velocities(), list[Breach]()
    for who in range(len(plan.characters)):
        judge = _Judge(plan, recording, who, asked[:, who], triangles, paths, slop)
        for check in (
            judge.still, judge.crushing, judge.pushing, judge.riding, judge.conveying, judge.climbing, judge.resting,
            judge.travel,
        ):  # fmt: skip
            found.extend(check())
    return sorted(found, key=lambda breach: (breach.frame, breach.promise))


@dataclass
class _Judge:
    """The checks of one character. Arrays have a row for the start, and one for each frame."""

    plan: Plan
    recording: Recording
    who: int
    asked: Floats
    triangles: Floats
    paths: list[Path]
    slop: float

    def __post_init__(self) -> None:
        self.character = self.plan.characters[self.who]
        self.shape = SHAPES[self.character.shape]
        self.half = oracle.half_extents(self.shape)
        self.centres = self.recording.centres[:, self.who]
        self.grounded = self.recording.grounded[:, self.who]
        self.crates = self.recording.company[:, self.who, len(self.plan.characters) :]
        self.turns, turns = None, self.recording.turns
        if (
            turns is not None
            and isinstance(self.shape, sf.Box)
            and np.abs(turns[:, self.who, :3]).max() > 1e-9
        ):
            self.turns = Rotation.from_quat(turns[:, self.who]).as_matrix()

    def still(self) -> Iterator[Breach]:
        if self.turns is None:
            depths = oracle.depths(self.shape, self.centres, self.triangles)
        else:
            depths = turned_depths(self.shape, self.centres, self.turns, self.triangles[None])
        for frame in _first(depths > DEEPEST):
            yield self._breach(1, frame, "at most 0.001 m inside what stands still", f"{depths[frame]:.4f} m")
        for frame in _first(went_through(self.shape, self.centres, self.triangles)):
            start = self.centres[frame - 1].round(4).tolist()
            yield self._breach(1, frame, "no way through what stands still", f"a move from {start} m")

    def crushing(self) -> Iterator[Breach]:
        everyone = self.recording.centres
        depths = {"a mover": np.zeros(len(everyone)), "a character": np.zeros(len(everyone))}
        for path in self.paths:
            depths["a mover"] = np.maximum(
                depths["a mover"], path.depths(self.shape, self.centres, self.turns)
            )
        for _, gaps in separations(self.plan, self.who, self.centres, self.recording.company[:, self.who]):
            depths["a character"] = np.maximum(depths["a character"], -gaps)
        for k, crate in enumerate(self.plan.crates):
            gaps = oracle.separations(self.shape, sf.Box(crate.half), self.centres - self.crates[:, k])
            depths["a crate"] = np.maximum(depths.get("a crate", 0.0), -gaps)
        for what, depth in depths.items():
            for frame in _first((depth > DEEPEST + self.slop) & ~self.recording.crushed[:, self.who]):
                expected = f"`crushed` when over 0.001 m inside {what}"
                yield self._breach(1, frame, expected, f"{depth[frame]:.4f} m and not `crushed`")

    def pushing(self) -> Iterator[Breach]:
        """A crate is no more pushed into or through anything than a character is."""
        for k, crate in enumerate(self.plan.crates):
            shape, centres = sf.Box(crate.half), self.crates[:, k]
            depths = oracle.depths(shape, centres, self.triangles)
            for j, other in enumerate(self.plan.crates[:k]):
                depths = np.maximum(
                    depths, -oracle.separations(shape, sf.Box(other.half), centres - self.crates[:, j])
                )
            is_wrong = (depths > DEEPEST + self.slop) | oracle.crosses(
                _before(centres)[:, None], centres[:, None], self.triangles
            ).any(axis=1)
            for frame in _first(is_wrong):
                found = f"it {depths[frame]:.4f} m deep at {centres[frame].round(4).tolist()} m, with the character"
                yield self._breach(1, frame, f"crate {k} in and through nothing", found)

    def conveying(self) -> Iterator[Breach]:
        """On a level belt, an idle rider that nothing else touches goes at the belt's velocity."""
        everyone, is_idle = self.recording.centres, np.append(False, ~self.asked.any(axis=1))
        for belt in self.plan.belts:
            step, others = (
                np.divide(belt.belt, self.plan.rate),
                replace(self.plan, pieces=_without(belt, self.plan)),
            )
            reach = np.linalg.norm(step) + self._skin + _TOUCH
            places = np.abs(self.centres - belt.centre - (0, belt.half[1] + self.half[1] + self._skin, 0))
            is_on = (places < (belt.half[0] - 2 * self.half[0], _TOUCH, belt.half[2] - 2 * self.half[2])).all(
                axis=1
            )
            is_on &= self.grounded
            is_on &= (
                oracle.depths(
                    sf.Box(self.half + (reach, 2 * self._skin, reach)), self.centres, others.triangles()
                )
                == 0
            )
            for _, gaps in separations(self.plan, self.who, self.centres, everyone):
                is_on &= gaps > _NEAR + reach + np.abs(self.plan.velocities()).max() / self.plan.rate
            slip = np.linalg.norm(self.centres - _before(self.centres) - step, axis=1)
            for frame in _first(is_on & _before(is_on) & is_idle & (slip > _DRIFT + self.slop)):
                yield self._breach(
                    2, frame, "a rider that goes with its belt", f"a slip of {slip[frame]:.4f} m"
                )

    def riding(self) -> Iterator[Breach]:
        if self.asked.any() or not self.grounded[0]:
            return
        for deck in self.paths:
            # Its place is the point of the deck's top that is under its centre.
            normals, top = deck.matrices[:, :, 1], deck.block.half[1]
            if normals[:, 1].min() <= np.cos(np.radians(self.character.settings.get("max_slope", 45))):
                continue
            heights = (deck.local(self.centres)[:, 1] - top) / normals[:, 1]
            places = deck.local(self.centres - np.outer(heights, (0, 1, 0)))
            is_over = (np.abs(places[0, ::2]) + 2 * self.half[0] < deck.block.half[::2]).all()
            if not is_over or abs(heights[0] - self.half[1] - self._skin) > _TOUCH:
                continue
            # An upright shape rests on a tilted deck off its axis, so its place is only defined to within that.
            play = np.hypot(*self.half[::2]) * np.tan(np.arccos(normals[:, 1].clip(-1, 1)))
            drift, allowed = np.linalg.norm(places - places[0], axis=1), _DRIFT + self.slop + play
            is_free = ~np.logical_or.accumulate(self._is_touched(deck, places[0], play))
            if (
                self.character.jump
            ):  # it lands where it took off, for as long as the deck's velocity stays the same
                is_free &= self.character.settings.get("inherit_velocity", False) & deck.is_steady()
            for frame in _first(is_free & (drift > allowed)):
                yield self._breach(
                    2, frame, f"a drift of at most {allowed[frame]:.4f} m", f"{drift[frame]:.4f} m"
                )
            for frame in _first(is_free & ~self.grounded & (self.character.jump == 0)):
                yield self._breach(2, frame, "a rider on its deck", "it in the air")

    def climbing(self) -> Iterator[Breach]:
        goal = self.character.goal
        if goal and not ((self.centres[:, :2] > goal).all(axis=1) & self.grounded).any():
            expected = f"it to stand past x = {goal[0]:g} m and over y = {goal[1]:g} m"
            yield self._breach(3, self.plan.frames, expected, "it short of that")

    def resting(self) -> Iterator[Breach]:
        plan = self.plan
        is_undisturbed = not self.paths and (
            len(plan.characters) == 1 or (plan.company == "alone" and not plan.crates)
        )
        is_steady = (self.asked == self.asked[0]).all() and plan.frames > rest.WINDOW * plan.rate
        is_steady = is_steady and not self.character.jump
        if (
            is_undisturbed
            and is_steady
            and rest.is_shaking(self.centres, self.grounded, 1 / plan.rate, self.slop)
        ):
            span, airborne = rest.span(self.centres[-plan.rate :]), (~self.grounded[-plan.rate :]).sum()
            found = f"shaking over {span:.4f} m, airborne in {airborne} of the last {plan.rate} frames"
            yield self._breach(
                4, plan.frames, f"progress, or rest within {rest.AT_REST + self.slop:g} m", found
            )

    def travel(self) -> Iterator[Breach]:
        everyone = self.recording.centres
        asked = np.append(0, np.hypot(*self.asked[:, ::2].T)) / self.plan.rate
        asked += max((np.linalg.norm(belt.belt) for belt in self.plan.belts), default=0.0) / self.plan.rate
        steps = everyone - _before(everyone)
        is_judged = self.grounded & _before(self.grounded)
        for path in self.paths:
            reach = np.linalg.norm(self.half) + _NEAR + asked + path.travel
            is_judged &= _before(path.distances(self.centres)) > reach
        for other, gaps in separations(self.plan, self.who, self.centres, everyone):
            is_judged &= _before(gaps) > _NEAR + asked + np.linalg.norm(steps[:, other], axis=1)
        for k, crate in enumerate(self.plan.crates if len(self.plan.characters) > 1 else ()):
            # A crate that another character may have pushed is a mover.
            gaps = oracle.separations(self.shape, sf.Box(crate.half), self.centres - self.crates[:, k])
            shifts = np.linalg.norm(self.crates[:, k] - _before(self.crates[:, k]), axis=1)
            is_near = (shifts > 0) & (_before(gaps) < _NEAR + asked + shifts)
            is_judged &= ~(is_near | _before(is_near))
        across = np.hypot(*steps[:, self.who, ::2].T)
        for frame in _first(is_judged & (across > asked * (1 + _ROUNDING) + _ROUNDING + self.slop)):
            yield self._breach(5, frame, f"at most {asked[frame]:.6f} m across", f"{across[frame]:.6f} m")

    @property
    def _skin(self) -> float:
        return self.character.settings.get("skin", SKIN)

    def _is_touched(self, deck: Path, place: Floats, play: Floats) -> NDArray[np.bool_]:
        """Whether anything but the deck comes to where a rider should be, in each frame."""
        due = deck.matrices @ place + deck.centres + (0, self.half[1] + self._skin, 0)
        margin = self._skin + _TOUCH + 2 * play.max()
        if self.turns is not None:
            margin += np.hypot(*self.half[::2]) - self.half[0]
        around = sf.Box(self.half + margin)
        # What stands still may be met anywhere on the way from one frame's place to the next.
        is_touched = oracle.depths(sf.Box(self.half + margin + deck.travel.max()), due, self.triangles) > 0
        for path in self.paths:
            if path is not deck and path.block.motion == deck.block.motion:
                is_touched |= path.depths(around, due) > 0
            elif path is not deck:
                is_touched |= (
                    path.distances(due) < np.linalg.norm(self.half + margin) + path.travel + deck.travel
                )
        for other, gaps in separations(self.plan, self.who, due, self.recording.centres):
            walks = np.linalg.norm(self.plan.characters[other].velocities, axis=1).max() / self.plan.rate
            is_touched |= gaps < margin + walks
        return is_touched

    def _breach(self, promise: int, frame: int, expected: str, found: str) -> Breach:
        return Breach(
            promise, self.who, frame, expected, f"{found} at {self.centres[frame].round(4).tolist()} m"
        )


def _without(piece: Piece, plan: Plan) -> tuple[Piece, ...]:
    return tuple(other for other in plan.pieces if other is not piece)


def _before(rows: NDArray) -> NDArray:
    """Each row's predecessor. The start is its own."""
    return np.concatenate([rows[:1], rows[:-1]])


def _first(is_broken: NDArray[np.bool_]) -> list[int]:
    """The first frame that is marked, if any is. The start is not the controller's doing."""
    return (np.flatnonzero(is_broken[1:])[:1] + 1).tolist()
