"""A sweep that turns as it goes.

The hooks sweep only in straight lines, so the motion is cut into spans of time. A span is clear of a body if the
two are farther apart at its start than the shape can approach within it. The others are cut again, all in one
batch, until the shape moves less than the tolerance in each. Nothing can lie unseen between two samples.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from surefoot._geometry.checks import Floats
from surefoot._geometry.compound import Part
from surefoot._geometry.vectors import IDENTITY, Quat
from surefoot._queries.casts import pack_shapes
from surefoot._queries.filter import Filter, candidates_for
from surefoot._queries.inner_edges import face_normals, mend_starts, plane_slop
from surefoot._world.world import World
from surefoot.backend import HIT, QUERY

TOLERANCE = 1e-3
"""Metres. What the shape comes this near to may count as hit."""

_RELATIVE_TOLERANCE = 1e-4
"""The tolerance is at least this share of the shape's radius, which bounds the work for a huge one."""

_CUTS = 8
"""A span is cut into this many."""

_GLANCING = 0.01
"""An approach at less than this share of the shape's speed may be only the noise in a normal."""


class Swing(NamedTuple):
    """A motion from time 0 to 1. No point of the shape, but for its rounding, is over `radius` from its position."""

    shape: int
    start: Floats
    travel: Floats
    rotation: Quat
    axis: Floats
    angle: float
    radius: float
    part: Part
    """The shape's pose in the frame that turns."""

    @property
    def length(self) -> float:
        return math.hypot(*self.travel)

    @property
    def arc(self) -> float:
        """The farthest that turning takes any part of the surface."""
        return self.angle * self.radius

    def queries(self, times: Floats) -> NDArray[Any]:
        """The shape at each time, to be asked about one candidate each."""
        queries, half = np.zeros(len(times), QUERY), times[:, None] * self.angle / 2
        queries["first"], queries["count"], queries["shape"] = np.arange(len(times)), 1, self.shape
        queries["position"] = self.start + times[:, None] * self.travel
        opposite = Quat(*np.append(self.axis, 0.0).tolist()) * self.rotation
        queries["rotation"] = np.cos(half) * self.rotation + np.sin(half) * opposite
        if self.part.rotation != IDENTITY or any(self.part.position):
            from scipy.spatial.transform import Rotation  # slow to import

            frames = Rotation.from_quat(queries["rotation"].copy())
            queries["position"] += frames.apply(np.array(self.part.position))
            queries["rotation"] = (frames * Rotation.from_quat(self.part.rotation)).as_quat()
        return queries


def angle_between(first: Quat, last: Quat) -> float:
    """Radians along the shortest arc; 0 for what is only rounding."""
    *axis, w = last * first.inverse()
    return 0.0 if (sine := math.hypot(*axis)) < 1e-14 else 2 * math.atan2(sine, abs(w))


def swing_of(world: World, part: Part, start: Floats, end: Floats, first: Quat, last: Quat) -> Swing:
    """The motion by the shortest arc, between two rotations that differ."""
    *axis, w = last * first.inverse()
    shape = world.shapes.borrow(part.shape)
    bounds = world.shapes.bounds[shape]
    radius = math.hypot(*(np.abs(bounds["centre"]) + bounds["half"])) + part.position.length()
    unit = np.array(axis) / (math.hypot(*axis) * (1 if w >= 0 else -1))
    return Swing(shape, start, end - start, first, unit, angle_between(first, last), radius, part)


def cast_turning(world: World, swing: Swing, keep: Filter, every: bool) -> NDArray[Any]:
    """Rows of `HIT` in the order of time: the first, or with `every` one for each convex body and flat surface."""
    size = swing.radius + world.shapes.bounds["radius"][swing.shape]
    tolerance = max(TOLERANCE, _RELATIVE_TOLERANCE * size)
    bodies = around = _candidates(world, swing, size + tolerance, keep)
    times, span = np.zeros(len(bodies)), 1.0
    found, found_at = np.zeros(0, HIT), np.zeros(0)
    while len(bodies):
        times, bodies, span = (
            (times[:, None] + np.arange(_CUTS) * (span / _CUTS)).ravel(),
            bodies.repeat(_CUTS),
            span / _CUTS,
        )
        is_last = (swing.length + swing.arc) * span <= tolerance
        if swing.length * span > size and not is_last:
            left = _near_on_the_way(world, swing, times, bodies, span)
        else:
            hits, left = _sample(world, swing, times, bodies, span, is_last, around)
            found = np.concatenate([found, hits], dtype=HIT)
            found_at = np.concatenate([found_at, times[hits["query"]]])
        left = left[times[left] < _deadlines(world, found, found_at, bodies[left], every)]
        times, bodies = times[left], bodies[left]
    return _results(world, swing, found, found_at, every)


def _candidates(world: World, swing: Swing, reach: float, keep: Filter) -> NDArray[np.int32]:
    start = swing.start[None]
    query, boxes, motions = pack_shapes(
        world, swing.shape, swing.rotation, start, start + swing.travel, False
    )
    boxes[0] = swing.start - reach, swing.start + reach
    return candidates_for(world, query, world.checked_candidates(boxes, motions), keep).copy()


def _near_on_the_way(
    world: World, swing: Swing, times: Floats, bodies: NDArray[np.int32], span: float
) -> NDArray[Any]:
    """The long spans that may not be clear, by straight sweeps with a margin for the turn."""
    queries = swing.queries(times)
    queries["direction"], queries["length"] = swing.travel / swing.length, swing.length * span
    queries["margin"] = swing.arc * span + plane_slop(world)
    return np.unique(world.checked_hits("sweep", queries, bodies)["query"])


def _sample(
    world: World,
    swing: Swing,
    times: Floats,
    bodies: NDArray[np.int32],
    span: float,
    is_last: bool,
    around: NDArray[np.int32],
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The hits at the starts of spans, and the spans that must be cut again. `around` holds every candidate."""
    queries, speed, slop = swing.queries(times), swing.length + swing.arc, _touching(world)
    queries["every"], queries["margin"] = True, speed * span
    near = world.checked_hits("contacts", queries, bodies).copy()
    gaps, normals = near["distance"], near["normal"]
    # No point of the shape moves against a normal faster than this.
    rates = swing.arc * np.linalg.norm(np.cross(swing.axis, normals), axis=1) - normals @ swing.travel
    near["inside"] = gaps < -slop
    doubtful = ~near["inside"] & (gaps - span * rates <= np.where(rates < _GLANCING * speed, -slop, 0.0))
    if not is_last:
        return near[near["inside"]], np.unique(near["query"][doubtful])
    closing = doubtful & (_approach(swing, near, times[near["query"]]) > _noise(world))
    closing[closing] = ~_are_seams(world, swing, near[closing], times[near["query"][closing]], around)
    return near[near["inside"] | closing], np.zeros(0, np.intp)


def _approach(swing: Swing, contacts: NDArray[Any], times: Floats) -> Floats:
    """How fast each contact closes, as a share of the shape's greatest speed."""
    levers = contacts["point"] - (swing.start + times[:, None] * swing.travel)
    velocities = swing.travel + swing.angle * np.cross(swing.axis, levers)
    return -np.einsum("ij,ij->i", velocities, contacts["normal"]) / (swing.length + swing.arc)


def _are_seams(
    world: World, swing: Swing, contacts: NDArray[Any], times: Floats, around: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Whether each contact lies in a surface that the shape runs along, of its own body or of a flush one."""
    seams, slop = np.zeros(len(contacts), np.bool_), _touching(world)
    if len(contacts):
        queries = swing.queries(times)
        queries["first"], queries["count"], queries["every"] = 0, len(around), True
        queries["margin"] = contacts["distance"].clip(0.0) + slop
        beside = world.checked_hits("contacts", queries, around)
        beside = beside[np.abs(_approach(swing, beside, times[beside["query"]])) <= _noise(world)]
        offsets = contacts["point"][beside["query"]] - beside["point"]
        seams[beside["query"][np.abs(np.einsum("ij,ij->i", offsets, beside["normal"])) <= slop]] = True
    return seams


def _deadlines(
    world: World, found: NDArray[Any], times: Floats, bodies: NDArray[np.int32], every: bool
) -> Floats | float:
    """For each body, the time from which nothing more is wanted of it."""
    if not every:
        return times.min(initial=math.inf)
    slots, which = np.unique(np.concatenate([bodies, found["body"]]), return_inverse=True)
    first = np.full(len(slots), math.inf)
    np.minimum.at(first, which[len(bodies) :], times)
    return np.where(world.bodies.rows["mesh"][slots], math.inf, first)[which[: len(bodies)]]


def _results(world: World, swing: Swing, found: NDArray[Any], times: Floats, every: bool) -> NDArray[Any]:
    rows = world.bodies.rows
    order = np.lexsort((found["triangle"], rows["id"][found["body"]], found["distance"], times))
    order = order[_first_of_each_surface(world, swing, found[order], times[order])] if every else order[:1]
    hits, times = found[order], times[order]
    hits["inside"] &= times == 0
    hits["query"], hits["distance"] = 0, times * (swing.length or swing.angle)
    return mend_starts(world, swing.queries(np.zeros(1)), hits)


def _first_of_each_surface(world: World, swing: Swing, hits: NDArray[Any], times: Floats) -> list[int]:
    kept, left = [], np.arange(len(hits))
    while len(left):
        first, left = left[:1], left[1:]
        kept.append(first.item())
        same = hits["body"][left] == hits["body"][first]
        if world.bodies.rows["mesh"][hits["body"][first[0]]]:
            face = face_normals(world, swing.queries(times[first]), hits[first])[0]
            normal = face if face.any() else hits["normal"][first[0]]
            same &= np.abs((hits["point"][left] - hits["point"][first]) @ normal) <= plane_slop(world)
        left = left[~same]
    return kept


def _touching(world: World) -> float:
    """The depth up to which two shapes only touch."""
    return max(world.host.tolerance, 1e-9)


def _noise(world: World) -> float:
    """How far a normal may be from the truth."""
    return min(10 * _touching(world), _GLANCING)
