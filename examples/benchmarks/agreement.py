"""Checks that contenders gave the same answers, without which their times mean nothing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scenes import Floats
from scipy.spatial import KDTree

GRAZING_SHARE = 0.005
"""The peers work in 32 bits, so a few casts that graze a crest hit for one library and pass for another."""

TOUCHING = 1e-4
"""Spheres that are within so many metres of touching may be reported either way."""


class Disagreement(Exception):
    """A contender's answer is not the one that it should share with the others."""


def identical(what: str, answers: Mapping[str, Any]) -> None:
    (first, expected), *others = answers.items()
    for name, answer in others:
        if not np.array_equal(answer, expected):
            raise Disagreement(f"{what}: {name} and {first} differ")


def same_distances(what: str, expected: Floats, answers: Mapping[str, Floats], tolerance: float) -> None:
    """A miss is `inf`."""
    if not np.isfinite(expected).any():
        raise Disagreement(f"{what}: nothing was hit")
    for name, distances in answers.items():
        share = 1 - np.isclose(distances, expected, rtol=0, atol=tolerance).mean()
        if share > GRAZING_SHARE:
            raise Disagreement(f"{what}: {share:.1%} of {name}'s distances are over {tolerance} m out")


def similar_ends(what: str, expected: Floats, answers: Mapping[str, Floats], tolerance: float) -> None:
    """Controllers differ at obstacles, and then part for good, so only the median walk can be compared."""
    for name, ends in answers.items():
        gap = np.median(np.linalg.norm(ends - expected, axis=1))
        if not gap <= tolerance:
            raise Disagreement(f"{what}: {name}'s median walk ends {gap:.2f} m out")


def true_overlaps(name: str, pairs: set[tuple[int, int]], centres: Floats, radius: float) -> None:
    """`pairs` are of indices into `centres`, the lower first. A k-d tree says which spheres overlap."""
    tree = KDTree(centres)
    missing = tree.query_pairs(2 * radius - TOUCHING) - pairs
    extra = pairs - tree.query_pairs(2 * radius + TOUCHING)
    if missing or extra:
        raise Disagreement(f"{name}'s events leave out {len(missing)} overlaps and invent {len(extra)}")
